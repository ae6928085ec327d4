//! The values of one-pile games whose moves may leave two piles, without looking at every split.
//!
//! In most such games a mask makes nearly all heaps *common* and a few *rare* (`mask`). A heap's
//! value is then found in three steps:
//!
//! 1. Only splits with a rare part have common values, so the least common value that no option
//!    has is cheap to find (`sparse`, `planes`).
//! 2. Witnesses show that most rare values below it belong to some option (`witnesses`).
//! 3. The rest are searched for, and the first that is missing is the heap's value (`scan`).
//!
//! Without a good mask, every value counts as rare. Nothing is guessed, so nothing is taken back.

mod mask;
mod meter;
mod planes;
mod scan;
mod sparse;
#[cfg(test)]
mod tests;
mod window;
mod witnesses;

use fearless_simd::{Level, Simd, dispatch};

use self::mask::Census;
use self::meter::Meter;
use self::scan::Scanner;
use self::sparse::Sparse;
use self::witnesses::Witnesses;
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::solve::shape::kernel::SplitRules;

/// The kernel stops short of a value of this size.
const VALUE_LIMIT: usize = 1 << 14;
/// Keeps a heap plus an amount within 32 bits.
const HEAP_LIMIT: usize = i32::MAX as usize;
/// A mask pays while its rare heaps, times the planes, are fewer than this many times all heaps.
const PLANE_WORK_PER_HEAP: u64 = 8;

impl SplitRules {
    /// The fewest values that a table starts from. It exceeds every amount, so no later move takes all.
    pub fn first_heaps(&self) -> usize {
        let splits = self.splits.iter().map(|split| split.amount);
        let amounts = splits.chain(self.singles.iter().copied());
        amounts.fold(planes::BLOCK, |heaps, amount| heaps.max(amount + 1))
    }
}

/// Given a heap and the values below it, pushes the values of the heap's further options.
/// `Ok(false)` means that it cannot. After a failure, the same heap may be asked for again.
pub type OtherMoves<'a> = dyn FnMut(usize, &[u16], &mut Vec<u32>) -> Result<bool> + 'a;

pub struct SplitTable {
    rules: SplitRules,
    level: Level,
    values: Vec<u16>,
    /// Exceeds the value of every heap but heap 0.
    ceiling: usize,
    census: Census,
    /// The mask is chosen again at this many heaps, or this many rare heaps.
    next_review: (usize, usize),
    sparse: Option<Sparse>,
    witnesses: Witnesses,
    scanner: Scanner,
    /// The values that `OtherMoves` gave for the next heap.
    other_options: Vec<u32>,
    /// For each value, the last heap that was seen to reach it without a split.
    last_reached: Vec<u32>,
}

impl SplitTable {
    /// `first_values` are those of at least the heaps below `rules.first_heaps()`.
    pub fn new(rules: SplitRules, first_values: Vec<u16>) -> SplitTable {
        SplitTable::with_level(Level::new(), rules, first_values)
    }

    fn with_level(level: Level, rules: SplitRules, first_values: Vec<u16>) -> SplitTable {
        assert!(!rules.splits.is_empty() && first_values.len() >= rules.first_heaps());
        let largest = first_values[1..].iter().copied().fold(0, u16::max);
        SplitTable {
            rules,
            level,
            values: first_values,
            ceiling: ceiling_above(largest.into()),
            census: Census::default(),
            next_review: (0, 0),
            sparse: None,
            witnesses: Witnesses::default(),
            scanner: Scanner::new(level),
            other_options: Vec::new(),
            last_reached: Vec::new(),
        }
    }

    pub fn values(&self) -> &[u16] {
        &self.values
    }

    pub fn into_values(self) -> Vec<u16> {
        self.values
    }

    /// The method now in use, for users.
    pub fn method(&self) -> String {
        let instructions = instruction_set(self.level);
        match &self.sparse {
            Some(sparse) => format!("sparse space with mask {}, {instructions}", sparse.mask),
            None => format!("dense witnesses, {instructions}"),
        }
    }

    /// Grows to `len` values. False if a value is too large, or `others` cannot go on.
    /// Whatever the result, the values are right and the table can be asked again.
    pub fn extend_to(
        &mut self,
        len: usize,
        mut others: Option<&mut OtherMoves>,
        budget: &Budget,
    ) -> Result<bool> {
        let meter = &mut Meter::new(budget);
        let mut can_go_on = true;
        self.other_options.clear();
        while can_go_on && self.values.len() < len {
            can_go_on = self.ceiling <= VALUE_LIMIT
                && self.values.len() < HEAP_LIMIT
                && dispatch!(self.level, simd => self.fill_block(simd, len, &mut others, meter))?;
        }
        meter.settle()?;
        Ok(can_go_on)
    }

    /// Adds values up to `len`, the end of the witnesses' block, or one that raises the ceiling.
    #[inline(always)]
    fn fill_block<S: Simd>(
        &mut self,
        simd: S,
        len: usize,
        others: &mut Option<&mut OtherMoves>,
        meter: &mut Meter,
    ) -> Result<bool> {
        if self.values.len() >= self.witnesses.block_end() {
            self.begin_block(meter)?;
        }
        let steps_per_heap = 12 + 2 * self.rules.singles.len();
        for heap in self.values.len()..len.min(self.witnesses.block_end()) {
            if let Some(others) = others {
                self.other_options.clear();
                if !others(heap, &self.values, &mut self.other_options)? {
                    return Ok(false);
                }
            }
            let candidate = self.candidate(heap, meter)?;
            if candidate < self.witnesses.first_open_value(heap)
                && let Some(sparse) = &mut self.sparse
            {
                self.values.push(candidate.narrow::<u16>());
                sparse.add_common(simd, heap, candidate);
            } else {
                let value = self.least_missing(candidate, meter)?;
                if value >= self.ceiling {
                    return Ok(self.raise_ceiling(value));
                }
                self.values.push(value.narrow::<u16>());
                match &mut self.sparse {
                    Some(sparse) if value == candidate => sparse.add_common(simd, heap, value),
                    Some(sparse) => sparse.add_rare(&self.values, &self.rules.splits),
                    None => {}
                }
            }
            meter.charge_between_heaps(steps_per_heap)?;
        }
        Ok(true)
    }

    #[inline(never)]
    fn begin_block(&mut self, meter: &mut Meter) -> Result<()> {
        meter.budget.grow(&mut self.values, witnesses::BLOCK)?;
        let width = self.ceiling.next_power_of_two();
        self.census.catch_up(&self.values, width);
        let rare_heaps = self.sparse.as_ref().map_or(0, |sparse| sparse.rare_heaps);
        if self.values.len() >= self.next_review.0 || rare_heaps >= self.next_review.1 {
            self.review_mask(meter)?;
        }
        let mask = self.sparse.as_ref().map(|sparse| sparse.mask);
        self.witnesses
            .cover_block(self.level, &self.values, (mask, self.ceiling), meter)
    }

    fn review_mask(&mut self, meter: &mut Meter) -> Result<()> {
        let (heaps, splits) = (self.values.len(), &self.rules.splits);
        let (mask, rare) = self.census.best_mask(splits);
        meter.charge(32 * self.ceiling)?;
        let pays = rare as u64 * (self.ceiling / 16) as u64 <= PLANE_WORK_PER_HEAP * heaps as u64;
        // A change costs a pass over all values, so a small gain is not worth it.
        let is_nearly_best = |old: &Sparse| old.rare_heaps - old.rare_heaps / 16 <= rare;
        self.sparse = self.sparse.take().filter(|old| pays && is_nearly_best(old));
        if pays && self.sparse.is_none() {
            let offset_bytes = rare.saturating_mul(splits.len() * 2 * size_of::<u32>());
            meter.budget.reserve(offset_bytes)?;
            self.sparse = Some(Sparse::new(
                mask,
                splits,
                &self.values,
                self.ceiling,
                meter,
            )?);
        }
        let rare = self.sparse.as_ref().map_or(0, |sparse| sparse.rare_heaps);
        self.next_review = (heaps + heaps / 8, rare + rare / 16 + 4);
        Ok(())
    }

    /// The least common value that no option has. Above the ceiling, `others` may be overlooked.
    #[inline(always)]
    fn candidate(&mut self, heap: usize, meter: &mut Meter) -> Result<usize> {
        let Some(sparse) = &mut self.sparse else {
            return Ok(usize::MAX);
        };
        sparse.prepare(self.level, &self.values, meter)?;
        for amount in &self.rules.singles {
            sparse.mark_option(heap, self.values[heap - amount].into());
        }
        for &value in &self.other_options {
            sparse.mark_option(heap, value as usize);
        }
        Ok(sparse.candidate(heap))
    }

    /// The next heap's value, where witnesses alone do not settle it. At most `VALUE_LIMIT`.
    #[inline(never)]
    fn least_missing(&mut self, candidate: usize, meter: &mut Meter) -> Result<usize> {
        let heap = self.values.len();
        let width = self.ceiling.next_power_of_two();
        self.last_reached.resize(width, 0);
        let singles = self.rules.singles.iter();
        let singles = singles.map(|amount| self.values[heap - amount].into());
        for value in singles.chain(self.other_options.iter().copied()) {
            if let Some(last) = self.last_reached.get_mut(value as usize) {
                *last = heap.narrow::<u32>();
            }
        }
        let game = (&self.rules.splits[..], &self.values[..], &self.census);
        let mut is_reached = |value: usize, witnesses: &mut Witnesses| -> Result<bool> {
            Ok(self.last_reached[value] == heap.narrow::<u32>()
                || self.scanner.has_split(game, value, witnesses, meter)?)
        };
        let (mut place, end) = (
            self.witnesses.first_place(heap),
            candidate.min(self.ceiling),
        );
        while let Some(value) = self.witnesses.next_open_value(heap, &mut place, end) {
            if !is_reached(value, &mut self.witnesses)? {
                return Ok(value);
            }
        }
        for value in self.ceiling..candidate.min(width) {
            if !is_reached(value, &mut self.witnesses)? {
                return Ok(value);
            }
        }
        if candidate < width {
            return Ok(candidate);
        }
        // The xor of two values stays below the width, so only `others` go higher.
        self.other_options.sort_unstable();
        let is_missing = |&value: &usize| {
            self.other_options
                .binary_search(&value.narrow::<u32>())
                .is_err()
        };
        Ok((width..VALUE_LIMIT).find(is_missing).unwrap_or(VALUE_LIMIT))
    }

    /// Adds a value that outgrows the present structures. False if it is too large.
    #[cold]
    fn raise_ceiling(&mut self, value: usize) -> bool {
        if value >= VALUE_LIMIT {
            return false;
        }
        self.values.push(value.narrow::<u16>());
        self.ceiling = ceiling_above(value);
        self.sparse = None;
        self.next_review = (0, 0);
        self.witnesses.forget_block();
        true
    }
}

/// Rounds up by about a sixteenth, so that the ceiling is seldom raised.
fn ceiling_above(value: usize) -> usize {
    let step = ((value + 1).next_power_of_two() / 16).max(16);
    (value + 1).next_multiple_of(step)
}

fn instruction_set(level: Level) -> &'static str {
    match level {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => "AVX-512",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => "AVX2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(_) => "SSE4.2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse2(_) => "SSE2",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "Neon",
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Level::WasmSimd128(_) => "WebAssembly SIMD",
        _ => "portable code",
    }
}
