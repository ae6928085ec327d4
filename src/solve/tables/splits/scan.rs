//! Searches a heap's splits for one of a given value, and keeps the costly finds as witnesses.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask16x32, u8x64, u16x32};

use super::mask::Census;
use super::meter::Meter;
use super::window::CACHE_LINE;
use super::witnesses::{self, Witnesses};
use crate::casts::Narrow;
use crate::error::Result;
use crate::solve::shape::tail::Split;

const PAIRS_AT_ONCE: usize = 64;
/// The splits take turns, each with this many pairs at first, and more each time.
const FIRST_TURN: usize = 1024;
const LONGEST_TURN: usize = 1 << 20;
/// What a search costs before its first pair, counted in pairs.
const SEARCH_OVERHEAD: usize = 1024;
/// A witness is tested in every later block, so a value gets one only at this cost within a block.
const COST_OF_A_WITNESS: isize = 10_000;
/// How far to look for a witness when a search finds a part too small to be one.
const WITNESS_PARTS: Range<usize> = witnesses::BLOCK..4096;

pub struct Scanner {
    level: Level,
    /// The first values, last first, so that both parts of a split run the same way in memory.
    reversed: Vec<u16>,
    /// The unused places before them, which make each turn's loads start on a cache line.
    padding: usize,
}

impl Split {
    /// The end of the sizes that the smaller part may have.
    fn parts_end(&self, heap: usize) -> usize {
        (heap - self.amount + 2 - usize::from(self.unequal)) / 2
    }
}

impl Scanner {
    pub fn new(level: Level) -> Scanner {
        Scanner {
            level,
            reversed: Vec::new(),
            padding: 0,
        }
    }

    /// Whether the next heap has a split of this value.
    pub fn has_split(
        &mut self,
        (splits, values, census): (&[Split], &[u16], &Census),
        value: usize,
        witnesses: &mut Witnesses,
        meter: &mut Meter,
    ) -> Result<bool> {
        let heap = values.len();
        let mut parts = 1..1 + FIRST_TURN;
        while parts.start <= heap / 2 {
            for split in splits {
                let Some(mut part) = self.find(split, values, parts.clone(), value, meter)? else {
                    continue;
                };
                let Some(cost) = witnesses.costs.get_mut(value) else {
                    return Ok(true);
                };
                *cost = cost.saturating_add_unsigned(part * splits.len() + SEARCH_OVERHEAD);
                if *cost < COST_OF_A_WITNESS {
                    return Ok(true);
                }
                let larger_part = heap - split.amount - part;
                if !split.unequal
                    && census.count(values[part]) > census.count(values[larger_part])
                    && witnesses.allow_far(heap - part)
                {
                    witnesses.add(self.level, values, value, part);
                    return Ok(true);
                }
                if part + split.amount < witnesses::BLOCK {
                    let Some(larger) = self.find(split, values, WITNESS_PARTS, value, meter)?
                    else {
                        witnesses.costs[value] = -4 * COST_OF_A_WITNESS;
                        return Ok(true);
                    };
                    part = larger;
                }
                witnesses.add(self.level, values, value, heap - split.amount - part);
                return Ok(true);
            }
            parts = parts.end..parts.end + LONGEST_TURN.min(4 * parts.len());
        }
        Ok(false)
    }

    /// The least of these smaller parts that gives the next heap a split of this value.
    #[inline(always)]
    fn find(
        &mut self,
        split: &Split,
        values: &[u16],
        parts: Range<usize>,
        value: usize,
        meter: &mut Meter,
    ) -> Result<Option<usize>> {
        let parts = parts.start..parts.end.min(split.parts_end(values.len()));
        if parts.is_empty() {
            return Ok(None);
        }
        if self.reversed.len() < self.padding + parts.end {
            self.reverse(
                &values[..values.len().min(parts.end + parts.end / 2)],
                meter,
            )?;
        }
        let total = values.len() - split.amount;
        let smaller = &self.reversed[self.reversed.len() - parts.end..][..parts.len()];
        let larger = &values[total + 1 - parts.end..][..parts.len()];
        let misses = dispatch!(self.level, simd => misses_from_the_end(simd, smaller, larger, value.narrow::<u16>()));
        meter.charge(32 + misses / 16)?;
        Ok((misses < parts.len()).then_some(parts.start + misses))
    }

    #[cold]
    fn reverse(&mut self, values: &[u16], meter: &mut Meter) -> Result<()> {
        self.reversed = Vec::new();
        meter.budget.reserve(size_of_val(values))?;
        self.reversed.reserve_exact(values.len() + CACHE_LINE);
        let heap_zero = self.reversed.as_ptr().wrapping_add(values.len() - 1);
        self.padding = heap_zero.align_offset(CACHE_LINE) % CACHE_LINE;
        self.reversed.resize(self.padding, 0);
        self.reversed.extend(values.iter().rev());
        meter.charge(values.len() / 2)
    }
}

/// How many pairs come after the last whose xor is `value`; all of them if there is none.
#[inline(always)]
fn misses_from_the_end<S: Simd>(simd: S, left: &[u16], right: &[u16], value: u16) -> usize {
    let (left_rest, lefts) = left.as_rchunks::<PAIRS_AT_ONCE>();
    let (right_rest, rights) = right.as_rchunks::<PAIRS_AT_ONCE>();
    let mut misses = 0;
    for (left, right) in lefts.iter().zip(rights).rev() {
        let low = u16x32::from_slice(simd, &left[..32]) ^ u16x32::from_slice(simd, &right[..32]);
        let high = u16x32::from_slice(simd, &left[32..]) ^ u16x32::from_slice(simd, &right[32..]);
        let (low, high) = (low.simd_eq(value), high.simd_eq(value));
        if (low | high).any_true() {
            // A bit for each 16-bit lane would take `pext`, which older AMD processors run slowly.
            let bytes = |hits: mask16x32<S>| {
                let hits: u8x64<S> = hits
                    .select(u16x32::splat(simd, 0), u16x32::splat(simd, u16::MAX))
                    .bitcast();
                u128::from(hits.simd_eq(0).to_bitmask())
            };
            return misses + (bytes(high) << 64 | bytes(low)).leading_zeros() as usize / 2;
        }
        misses += PAIRS_AT_ONCE;
    }
    let rest = left_rest.iter().zip(right_rest).rev();
    misses + rest.take_while(|&(a, b)| a ^ b != value).count()
}
