//! Sets of values, from which the least missing one is taken.

use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;

/// The values along one line of a table.
#[derive(Clone, Default)]
pub struct Line {
    words: Vec<u64>,
    /// This many words at the start have every bit set.
    full: usize,
    has_zero: bool,
    has_any: bool,
}

impl Line {
    pub fn clear(&mut self) {
        self.words.clear();
        (self.full, self.has_zero, self.has_any) = (0, false, false);
    }

    /// Notes a value, but only as far as an outcome needs.
    #[inline]
    pub fn note(&mut self, value: u32) {
        self.has_zero |= value == 0;
        self.has_any = true;
    }

    #[inline]
    pub fn insert(&mut self, value: u32) {
        self.note(value);
        let word = value as usize / 64;
        if self.words.len() <= word {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= 1 << (value % 64);
        while self.words.get(self.full) == Some(&u64::MAX) {
            self.full += 1;
        }
    }

    pub fn has_zero(&self) -> bool {
        self.has_zero
    }

    pub fn has_any(&self) -> bool {
        self.has_any
    }
}

/// Values that come and go, each perhaps several times over.
#[derive(Default)]
pub struct Tally {
    counts: Vec<u32>,
    line: Line,
    /// Each has a bit for every full word of the one before it, the first for the line's.
    summaries: [Vec<u64>; 2],
    total: usize,
}

impl Tally {
    pub fn line(&self) -> &Line {
        &self.line
    }

    #[inline]
    pub fn add(&mut self, value: u32, budget: &Budget) -> Result<()> {
        let value = value as usize;
        if value >= self.counts.len() {
            let size = (value + 1).next_multiple_of(64);
            let missing = size - self.counts.len();
            budget.grow(&mut self.counts, missing)?;
            self.counts.resize(size, 0);
            self.line.words.resize(size / 64, 0);
            self.summaries[0].resize(size.div_ceil(64 * 64), 0);
            self.summaries[1].resize(size.div_ceil(64 * 64 * 64), 0);
        }
        (self.counts[value], self.total) = (self.counts[value] + 1, self.total + 1);
        self.update(value);
        Ok(())
    }

    #[inline]
    pub fn remove(&mut self, value: u32) {
        (self.counts[value as usize], self.total) =
            (self.counts[value as usize] - 1, self.total - 1);
        self.update(value as usize);
    }

    #[inline]
    fn update(&mut self, value: usize) {
        (self.line.has_zero, self.line.has_any) = (self.counts[0] > 0, self.total > 0);
        let set = |words: &mut [u64], place: usize, is_set: bool| {
            let (word, bit) = (&mut words[place / 64], 1 << (place % 64));
            let was_full = *word == u64::MAX;
            *word = if is_set { *word | bit } else { *word & !bit };
            (was_full != (*word == u64::MAX)).then_some(!was_full)
        };
        let Some(is_full) = set(&mut self.line.words, value, self.counts[value] > 0) else {
            return;
        };
        let [lower, upper] = &mut self.summaries;
        if let Some(is_full) = set(lower, value / 64, is_full) {
            set(upper, value / (64 * 64), is_full);
        }
        let first_gap = |words: &[u64], word: usize| {
            64 * word
                + words
                    .get(word)
                    .map_or(0, |word| word.trailing_ones() as usize)
        };
        self.line.full = first_gap(
            lower,
            first_gap(
                upper,
                upper.iter().take_while(|&&word| word == u64::MAX).count(),
            ),
        );
    }
}

/// The values of one position's options. Starting afresh costs nothing.
#[derive(Default)]
pub struct Marks {
    /// Values below 64 may be marked here, which needs no write to memory.
    low: u64,
    /// Any value is marked if its stamp is the present one.
    stamps: Vec<u32>,
    now: u32,
    has_stamped: bool,
    /// A value above 63 has been met, so `low` is no longer worth trying.
    is_wide: bool,
}

impl Marks {
    #[inline]
    pub fn clear(&mut self) {
        if self.now == u32::MAX {
            *self = Marks::default();
        }
        (self.low, self.now, self.has_stamped) = (0, self.now + 1, false);
    }

    #[inline]
    pub fn mark(&mut self, value: u32) {
        self.mark_all(&value);
    }

    #[inline(always)]
    pub fn mark_all(&mut self, values: &impl Values) {
        if !self.is_wide {
            let (low, all_bits) = values.fold((self.low, 0), |(low, all_bits), value| {
                (low | 1 << (value % 64), all_bits | value)
            });
            self.is_wide = all_bits >= 64;
            if !self.is_wide {
                self.low = low;
                return;
            }
        }
        self.stamp_all(values);
    }

    #[inline(never)]
    fn stamp_all(&mut self, values: &impl Values) {
        let (now, stamps) = (self.now, &mut self.stamps[..]);
        let size = values.fold(0, |size, value| {
            if let Some(stamp) = stamps.get_mut(value as usize) {
                *stamp = now;
            }
            size.max(value as usize + 1)
        });
        self.has_stamped |= size > 0;
        if size > self.stamps.len() {
            self.stamps.resize(size.next_power_of_two(), 0);
            self.stamp_all(values);
        }
    }

    #[inline]
    fn is_stamped(&self, value: u32) -> bool {
        self.has_stamped && self.stamps.get(value as usize) == Some(&self.now)
    }

    #[inline]
    pub fn has_zero(&self) -> bool {
        self.low & 1 == 1 || self.is_stamped(0)
    }

    pub fn has_any(&self) -> bool {
        self.low != 0 || self.has_stamped
    }

    #[inline]
    pub fn least_unmarked(&self) -> u32 {
        match (self.has_stamped, self.low) {
            (false, low) => low.trailing_ones(),
            (true, 0) => self
                .stamps
                .iter()
                .take_while(|&&stamp| stamp == self.now)
                .count()
                .narrow::<u32>(),
            _ => self.mex([].iter()),
        }
    }

    /// The least value that is neither marked nor on one of the lines.
    #[inline]
    pub fn mex<'l>(&self, lines: impl Iterator<Item = &'l Line> + Clone) -> u32 {
        let mut word = lines.clone().map(|line| line.full).max().unwrap_or(0);
        loop {
            let own = if word == 0 { self.low } else { 0 };
            let mut free = !lines
                .clone()
                .fold(own, |seen, line| seen | line.words.get(word).unwrap_or(&0));
            while free != 0 {
                let value = word.narrow::<u32>() * 64 + free.trailing_zeros();
                if !self.is_stamped(value) {
                    return value;
                }
                free &= free - 1;
            }
            word += 1;
        }
    }
}

/// Values that can be gone through more than once.
pub trait Values {
    fn fold<A>(&self, start: A, add: impl FnMut(A, u32) -> A) -> A;
}

impl Values for u32 {
    #[inline(always)]
    fn fold<A>(&self, start: A, mut add: impl FnMut(A, u32) -> A) -> A {
        add(start, *self)
    }
}
