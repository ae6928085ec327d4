//! Shows that many heaps at once have an option of some value, from splits that searches found.
//!
//! Suppose that a split takes `k`, has value `w`, and leaves parts `a` and `b`, with `a` the smaller.
//! Then every later heap `n` with `g(n - k - a) == g(b)` has an option of value `w` too. The *witness*
//! is the distance `k + a` and the value `g(b)`, and a bitmap of the heaps with that value tests it
//! for a whole block. The larger part only grows, so a split that was unequal stays so.
//!
//! Where the parts may be equal, `a` and `b` can change roles. A witness holds as often as the value of
//! its growing part occurs, so the part with the commoner value is the better one to grow.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use super::mask::Mask;
use super::meter::Meter;
use super::window::Window;
use crate::casts::Narrow;
use crate::error::Result;
use crate::solve::tables::bitmaps::{self, Block as Cover, union_of};

/// The heaps that are covered at once. A shorter distance would point into the unfinished block.
pub const BLOCK: usize = bitmaps::BLOCK;
const FIRST_REACH: usize = 4096;
/// Keeps the places in the bitmaps within 32 bits.
const GREATEST_REACH: usize = 1 << 20;
/// The bitmaps reach further only while they need no more than this for each known heap.
const BITS_PER_HEAP: usize = 128;
/// With no mask there are no planes, whose memory can go to the bitmaps.
const BITS_PER_HEAP_WITH_NO_MASK: usize = 256;
/// With no mask, searches take most of the time, and even a short table gains from this much.
const LEAST_BYTES_WITH_NO_MASK: usize = 12 << 20;

#[derive(Default)]
pub struct Witnesses {
    /// A row for each value.
    bitmaps: Window<8>,
    layout: Layout,
    /// The greatest distance that a witness would have liked to have.
    wanted_reach: usize,
    has_mask: bool,
    /// For each value, where its witnesses point in the bitmaps: bytes, by the bit within the byte.
    places: Vec<[Vec<u32>; 8]>,
    block_end: usize,
    /// For each value, the heaps that need no search for it.
    covers: Vec<Cover>,
    /// The values that some heap of the block lacks a witness for, rising, and then the ceiling.
    open: Vec<u16>,
    /// For each heap of the block, where in `open` its first such value is.
    first_open: Vec<u16>,
    /// What searching for each value has cost in this block.
    pub costs: Vec<isize>,
}

/// What the witnesses' places count by.
#[derive(Clone, Copy, Default, PartialEq)]
struct Layout {
    stride: usize,
    reach: usize,
}

impl Witnesses {
    /// The end of the heaps that are covered.
    #[inline(always)]
    pub fn block_end(&self) -> usize {
        self.block_end
    }

    /// Call when the mask or the ceiling changes.
    pub fn forget_block(&mut self) {
        self.block_end = 0;
    }

    /// Covers the next heap's block, for the rare values below `ceiling`.
    #[inline(never)]
    pub fn cover_block(
        &mut self,
        level: Level,
        values: &[u16],
        (mask, ceiling): (Option<Mask>, usize),
        meter: &mut Meter,
    ) -> Result<()> {
        let start = values.len() / BLOCK * BLOCK;
        self.update_bitmaps(values, start, (mask, ceiling), meter)?;
        self.places.resize_with(ceiling, Default::default);
        self.covers.resize(ceiling, Cover::default());
        self.costs.clear();
        self.costs.resize(ceiling, 0);
        let bytes = self.bitmaps.bytes_from(start, self.layout.reach);
        dispatch!(level, simd => {
            for (value, (cover, places)) in self.covers.iter_mut().zip(&self.places).enumerate() {
                let common = common_heaps(mask, value);
                let mut covered = u64x8::splat(simd, common);
                if common != u64::MAX {
                    for (bit, places) in places.iter().enumerate() {
                        covered |= union_of(simd, bytes, places.iter().map(|&place| place as usize), bit);
                    }
                    meter.charge(64 + 3 * places.iter().map(Vec::len).sum::<usize>())?;
                }
                covered.store_array(cover);
            }
            Ok(())
        })?;
        self.list_open_values();
        self.block_end = start + BLOCK;
        Ok(())
    }

    fn update_bitmaps(
        &mut self,
        values: &[u16],
        start: usize,
        (mask, ceiling): (Option<Mask>, usize),
        meter: &mut Meter,
    ) -> Result<()> {
        self.has_mask = mask.is_some();
        let bits = mask.map_or(BITS_PER_HEAP_WITH_NO_MASK, |_| BITS_PER_HEAP);
        let mut affordable = (values.len() / ceiling).saturating_mul(bits);
        if !self.has_mask && meter.budget.has_room(4 * LEAST_BYTES_WITH_NO_MASK) {
            affordable = affordable.max(8 * LEAST_BYTES_WITH_NO_MASK / ceiling);
        }
        let mut reach = self.layout.reach.max(FIRST_REACH);
        let further = (reach + reach / 2).next_multiple_of(8);
        if self.wanted_reach > reach && further <= affordable.min(GREATEST_REACH) {
            reach = further;
        }
        // A witness that starts within a byte reads one byte more.
        self.bitmaps
            .hold(ceiling, (reach, start, BLOCK + 8), meter)?;
        self.change_layout(Layout {
            stride: self.bitmaps.stride(),
            reach,
        });
        self.bitmaps
            .catch_up(values, meter, |heap, value| (value, 1 << (heap % 8)))
    }

    fn change_layout(&mut self, new: Layout) {
        let old = std::mem::replace(&mut self.layout, new);
        if old == new {
            return;
        }
        for place in self.places.iter_mut().flatten().flatten() {
            let (row, column) = (*place as usize / old.stride, *place as usize % old.stride);
            *place = (row * new.stride + column + (new.reach - old.reach) / 8).narrow::<u32>();
        }
    }

    fn list_open_values(&mut self) {
        self.open.clear();
        self.first_open.resize(BLOCK, 0);
        let mut pending = [u64::MAX; BLOCK / 64];
        // Nothing covers the ceiling, so every heap gets an open value.
        let covers = self.covers.iter().chain([&[0; BLOCK / 64]]);
        for (value, cover) in covers.enumerate() {
            if cover.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX {
                continue;
            }
            let words = pending.iter_mut().zip(cover);
            for ((pending, cover), first_open) in words.zip(self.first_open.chunks_exact_mut(64)) {
                let mut opened = *pending & !cover;
                *pending &= cover;
                while opened != 0 {
                    first_open[opened.trailing_zeros() as usize] = self.open.len().narrow::<u16>();
                    opened &= opened - 1;
                }
            }
            self.open.push(value.narrow::<u16>());
        }
    }

    /// The heap has an option of each rare value below this one, which is at most the ceiling.
    #[inline(always)]
    pub fn first_open_value(&self, heap: usize) -> usize {
        self.open[self.first_place(heap)].into()
    }

    /// Where `next_open_value` begins.
    #[inline(always)]
    pub fn first_place(&self, heap: usize) -> usize {
        self.first_open[heap % BLOCK].into()
    }

    /// The next rare value below `end` that the heap has no witness for. `end` is at most the ceiling.
    #[inline]
    pub fn next_open_value(&self, heap: usize, place: &mut usize, end: usize) -> Option<usize> {
        loop {
            let value = usize::from(self.open[*place]);
            if value >= end {
                return None;
            }
            *place += 1;
            if self.covers[value][heap % BLOCK / 64] >> (heap % 64) & 1 == 0 {
                return Some(value);
            }
        }
    }

    /// Whether a witness whose smaller part grows may have this distance. If not, a later one may.
    /// With a mask, the long bitmaps that they need cost more than they save.
    pub fn allow_far(&mut self, distance: usize) -> bool {
        if self.has_mask {
            return false;
        }
        self.wanted_reach = self.wanted_reach.max(distance);
        (BLOCK..=self.layout.reach).contains(&distance)
    }

    /// Keeps a split of the next heap as a witness for `value`, if the bitmaps reach its growing part.
    pub fn add(&mut self, level: Level, values: &[u16], value: usize, growing_part: usize) {
        let Layout { stride, reach } = self.layout;
        let distance = values.len() - growing_part;
        self.wanted_reach = self.wanted_reach.max(distance);
        let Some(column) = reach.checked_sub(distance) else {
            return;
        };
        let place = (usize::from(values[growing_part]) * stride + column / 8).narrow::<u32>();
        self.places[value][column % 8].push(place);
        let bytes = self.bitmaps.bytes_from(self.block_end - BLOCK, reach);
        let cover = &mut self.covers[value];
        dispatch!(level, simd => {
            let covered = union_of(simd, bytes, std::iter::once(place as usize), column % 8);
            (covered | u64x8::load_array_ref(simd, cover)).store_array(cover);
        });
    }
}

/// The heaps, of 64 from an even one, for which the value is common.
#[inline(always)]
fn common_heaps(mask: Option<Mask>, value: usize) -> u64 {
    const EVEN_HEAPS: u64 = u64::MAX / 3;
    let is_common = |heap| u64::from(mask.is_some_and(|mask| mask.is_common(value, heap)));
    (is_common(0) | is_common(1) << 1) * EVEN_HEAPS
}
