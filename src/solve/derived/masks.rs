//! Sets of cells or moves as the bits of one number, which is as narrow as a position allows.

use std::hash::Hash;

use num_traits::PrimInt;

pub type Wide = bnum::types::U512;

pub trait Mask: PrimInt + Hash + Default + 'static {
    const WIDTH: usize = 8 * size_of::<Self>();

    #[inline(always)]
    fn bit(place: usize) -> Self {
        Self::one() << place
    }

    fn of(places: impl IntoIterator<Item = usize>) -> Self {
        places
            .into_iter()
            .fold(Self::zero(), |mask, place| mask | Self::bit(place))
    }

    #[inline(always)]
    fn lowest(self) -> usize {
        self.trailing_zeros() as usize
    }

    #[inline(always)]
    fn highest(self) -> usize {
        Self::WIDTH - 1 - self.leading_zeros() as usize
    }

    /// Its bits, rising.
    #[inline(always)]
    fn places(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let lowest = (!self.is_zero()).then(|| self.lowest())?;
            self = self & (self - Self::one());
            Some(lowest)
        })
    }

    #[inline(always)]
    fn low_byte(self) -> usize {
        (self & !(!Self::zero() << 8)).to_usize().unwrap_or(0)
    }
}

impl Mask for u64 {}
impl Mask for u128 {}
impl Mask for Wide {}

const MOST_ORDERED: usize = 64;

/// An order of the vertices of a small connected graph that seldom depends on their names. Two graphs
/// that are the same in their orders are alike; two that are alike may still differ in them, which only costs time.
pub fn canonical_order(neighbours: &[u64]) -> smallvec::SmallVec<[usize; MOST_ORDERED]> {
    use super::conflicts::mix;
    let (mut looks, mut next) = ([0; MOST_ORDERED], [0; MOST_ORDERED]);
    looks
        .iter_mut()
        .zip(neighbours)
        .for_each(|(look, near)| *look = mix(near.count_ones().into()));
    for _ in 0..3 {
        for (vertex, near) in neighbours.iter().enumerate() {
            next[vertex] = mix(near.places().fold(looks[vertex] >> 7, |sum, other| {
                sum.wrapping_add(looks[other])
            }));
        }
        looks = next;
    }
    let mut order = smallvec::SmallVec::<[usize; MOST_ORDERED]>::from_iter(
        (0..neighbours.len()).min_by_key(|&vertex| looks[vertex]),
    );
    let mut met = u64::of(order.iter().copied());
    for place in 0..neighbours.len() {
        let (new, before) = (neighbours[order[place]] & !met, order.len());
        order.extend(new.places());
        order[before..].sort_by_key(|&vertex| looks[vertex]);
        met |= new;
    }
    order
}
