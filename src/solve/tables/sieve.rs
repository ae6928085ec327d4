//! The kernel for one pile and a fixed set of amounts, however many.
//!
//! It finds all the piles of one value at a time. A pile gets the value if it has no smaller one,
//! and no amount leads to a pile that has it. A bitmap of those piles, shifted by an amount, tests
//! that for a whole block.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use num_traits::AsPrimitive;

pub use super::bitmaps::BLOCK;
use super::bitmaps::{BLOCK_BYTES, Block, union_of};
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::{ErrorKind, Result};
use crate::eval::{GO_ON, STOP};
use crate::solve::shape::moves::Shapes;

/// With more values than this, looking at each option is quicker.
const MOST_VALUES: usize = 600;
const FEWEST_AT_ONCE: usize = 1 << 15;
/// After this many amounts of each kind, and then four times as many, a block may be covered already.
const FIRST_ROUND: usize = 32;
const WORDS: usize = BLOCK / 64;

pub struct Amounts {
    pub least: usize,
    greatest: usize,
    /// Those below a block, as bits, without the words at the end that are 0.
    near: Vec<u64>,
    /// For the others: how many bytes back each lies, rising, by the bit within that byte.
    far: [Vec<u32>; 8],
}

impl Amounts {
    /// The options of the pile before `end` show them all. `None` if a rule fails there.
    pub fn below(end: usize, shapes: &Shapes, budget: &Budget) -> Result<Option<Amounts>> {
        let (pile, mut amounts) = (end as i64 - 1, Vec::new());
        let listed = shapes.all.each_run(&[pile], budget, &mut |run| {
            run.each(|option| {
                budget.spend(16)?;
                budget.push(&mut amounts, pile - option[0])?;
                if option[0] < pile { GO_ON } else { STOP }
            })
        });
        match listed {
            Err(error) if error.is_stop() || error.kind == ErrorKind::Memory => return Err(error),
            Ok(flow) if flow.is_continue() && end / 8 < u32::MAX as usize => {}
            _ => return Ok(None),
        }
        amounts.sort_unstable();
        amounts.dedup();
        let mut set = Amounts {
            least: amounts.first().map_or(end, |&least| least.to_index()),
            greatest: amounts.last().map_or(0, |&greatest| greatest.to_index()),
            near: Vec::new(),
            far: Default::default(),
        };
        for amount in amounts.into_iter().map(|amount| amount.to_index()) {
            if amount < BLOCK {
                set.near.resize(amount / 64 + 1, 0);
                set.near[amount / 64] |= 1 << (amount % 64);
            } else {
                budget.push(
                    &mut set.far[amount.wrapping_neg() % 8],
                    amount.div_ceil(8).narrow::<u32>(),
                )?;
            }
        }
        Ok(Some(set))
    }

    /// Marks the piles that a near amount takes to the one at this bit of the first word.
    #[inline(always)]
    fn spread(&self, covered: &mut [u64], bit: u32) {
        let mut carried = 0;
        for (covered, near) in covered.iter_mut().zip(self.near.iter().chain(&[0])) {
            *covered |= near << bit | carried;
            carried = near >> 1 >> (63 - bit);
        }
    }

    /// Adds the piles of the block at this byte from which a far amount reaches a member, or
    /// enough of them to cover all that are open.
    #[inline(always)]
    fn cover<S: Simd>(
        &self,
        simd: S,
        (members, start): (&[u8], usize),
        open: &Block,
        covered: &mut Block,
    ) -> u64 {
        let usable = self
            .far
            .each_ref()
            .map(|gaps| &gaps[..gaps.partition_point(|&gap| gap as usize <= start)]);
        let (mut round, mut steps) = (0..FIRST_ROUND, 32);
        while usable.iter().any(|gaps| gaps.len() > round.start)
            && open
                .iter()
                .zip(&*covered)
                .any(|(open, covered)| open & !covered != 0)
        {
            let mut union = u64x8::load_array_ref(simd, covered);
            for (bit, gaps) in usable
                .iter()
                .enumerate()
                .filter(|(_, gaps)| gaps.len() > round.start)
            {
                let gaps = &gaps[round.start..round.end.min(gaps.len())];
                union |= union_of(
                    simd,
                    members,
                    gaps.iter().map(|&gap| start - gap as usize),
                    bit,
                );
                steps += gaps.len() as u64;
            }
            union.store_array(covered);
            round = round.end..4 * round.end;
        }
        steps
    }
}

/// The piles that have one value, from some pile on. A block of zeros stands in front.
pub struct Class(Vec<u8>);

impl Class {
    pub fn new() -> Class {
        Class(Vec::new())
    }

    /// Makes room for the piles below a multiple of a block.
    pub fn grow_to(&mut self, piles: usize, budget: &Budget) -> Result<()> {
        let size = (piles / 8 + BLOCK_BYTES + 1).max(self.0.len());
        let missing = size - self.0.len();
        budget
            .grow(&mut self.0, missing)
            .map(|()| self.0.resize(size, 0))
    }

    #[inline]
    pub fn insert(&mut self, pile: usize) {
        self.0[BLOCK_BYTES + pile / 8] |= 1 << (pile % 8);
    }

    #[inline]
    pub fn contains(&self, pile: usize) -> bool {
        self.0[BLOCK_BYTES + pile / 8] >> (pile % 8) & 1 == 1
    }

    /// Takes in each open pile from `first` on that has no move to a member, and closes it. It
    /// calls `found` for each. Stopping leaves only true members.
    pub fn sift(
        &mut self,
        first: usize,
        open: &mut [Block],
        amounts: &Amounts,
        budget: &Budget,
        mut found: impl FnMut(usize),
    ) -> Result<()> {
        let mut covered = [0; 2 * WORDS + 1];
        for pile in (first.saturating_sub(BLOCK)..first).filter(|&pile| self.contains(pile)) {
            amounts.spread(&mut covered[pile % BLOCK / 64..], pile.narrow::<u32>() % 64);
        }
        dispatch!(Level::new(), simd => {
            for (open, start) in open.iter_mut().zip((first..).step_by(BLOCK)) {
                let mut own: Block = std::array::from_fn(|word| covered[WORDS + word]);
                budget.spend(amounts.cover(simd, (&self.0, BLOCK_BYTES + start / 8), open, &mut own))?;
                covered = [0; 2 * WORDS + 1];
                covered[..WORDS].copy_from_slice(&own);
                for (word, open) in open.iter_mut().enumerate() {
                    while let free @ 1.. = *open & !covered[word] {
                        let bit = free.trailing_zeros();
                        *open ^= 1 << bit;
                        amounts.spread(&mut covered[word..], bit);
                        self.insert(start + 64 * word + bit as usize);
                        found(start + 64 * word + bit as usize);
                    }
                }
            }
            budget.spend(64 * open.len() as u64)
        })
    }
}

/// The values of some more piles, not past `end`. Both the cells and `end` are whole blocks.
/// `None` if the values grow too large for this kernel.
pub fn next_values<T: AsPrimitive<u32>>(
    cells: &[T],
    end: usize,
    amounts: &Amounts,
    budget: &Budget,
) -> Result<Option<Vec<u16>>> {
    // Piles are counted from the first one that a move can reach.
    let earlier = &cells[cells.len().saturating_sub(amounts.greatest) / BLOCK * BLOCK..];
    let count = (earlier.len() / 2)
        .max(FEWEST_AT_ONCE)
        .next_multiple_of(BLOCK)
        .min(end - cells.len());
    budget.reserve(8 * earlier.len() + 3 * count)?;
    let mut members = vec![Vec::new(); MOST_VALUES];
    for (pile, value) in (0u32..).zip(earlier) {
        budget.spend(4)?;
        let Some(own) = members.get_mut(value.as_() as usize) else {
            return Ok(None);
        };
        own.push(pile);
    }
    let (mut values, mut open, mut class) = (
        vec![0; count],
        vec![[u64::MAX; WORDS]; count / BLOCK],
        Class::new(),
    );
    class.grow_to(earlier.len() + count, budget)?;
    for (value, members) in (0u16..).zip(members) {
        class.0.fill(0);
        members
            .into_iter()
            .for_each(|pile| class.insert(pile as usize));
        class.sift(earlier.len(), &mut open, amounts, budget, |pile| {
            values[pile - earlier.len()] = value
        })?;
        if open.as_flattened().iter().all(|&word| word == 0) {
            return Ok(Some(values));
        }
    }
    Ok(None)
}
