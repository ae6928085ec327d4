//! The mask, which sorts heaps into common and rare ones, and how the best mask is found.
//!
//! A split has a common value exactly when one part is common and the other is rare. Two equal
//! parts thus give a rare value, and `unequal` makes no difference to the common ones.

use std::fmt;

use crate::casts::ToIndex;
use crate::solve::shape::tail::Split;

#[derive(Clone, Copy, PartialEq)]
pub struct Mask {
    bits: usize,
    /// The bits below the lowest of `bits`.
    below: usize,
    /// Bit 0 is set if the classes change places on even heaps, and bit 1 if on odd heaps.
    flips: usize,
}

impl Mask {
    fn new(bits: usize, flips: usize) -> Mask {
        let below = (1 << bits.trailing_zeros()) - 1;
        Mask { bits, below, flips }
    }

    #[inline(always)]
    pub fn is_common(self, value: usize, heap: usize) -> bool {
        ((value & self.bits).count_ones() as usize ^ self.flips >> (heap & 1)) & 1 == 1
    }

    /// The value without the mask's lowest bit. This keeps xor, and numbers a heap's common
    /// values in rising order.
    #[inline(always)]
    pub fn index(self, value: usize) -> usize {
        value & self.below | value >> 1 & !self.below
    }

    #[inline(always)]
    pub fn common_value(self, index: usize, heap: usize) -> usize {
        let value = index & self.below | (index & !self.below) << 1;
        value | (usize::from(!self.is_common(value, heap)) * (self.below + 1))
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parity = if self.flips == 0 { "" } else { " and parity" };
        write!(out, "{:#x}{parity}", self.bits)
    }
}

/// How many even and odd heaps have each value. Heap 0 is left out.
#[derive(Default)]
pub struct Census {
    counts: Vec<[u32; 2]>,
    heaps: usize,
}

impl Census {
    /// Counts the values that are new. All lie below `width`, a power of two.
    pub fn catch_up(&mut self, values: &[u16], width: usize) {
        self.counts.resize(width, [0; 2]);
        for (heap, &value) in values.iter().enumerate().skip(self.heaps + 1) {
            self.counts[usize::from(value)][heap & 1] += 1;
        }
        self.heaps = values.len() - 1;
    }

    /// How many of the counted heaps have this value.
    pub fn count(&self, value: u16) -> u32 {
        let counts = self.counts.get(usize::from(value));
        counts.map_or(0, |[even, odd]| even + odd)
    }

    /// The mask with the fewest rare heaps, and their number.
    pub fn best_mask(&self, splits: &[Split]) -> (Mask, usize) {
        let plain = self.best_with(0);
        // The heap's parity can count only if every split changes it in the same way.
        let parity = splits[0].amount % 2;
        if splits.iter().any(|split| split.amount % 2 != parity) {
            return plain;
        }
        std::cmp::min_by_key(plain, self.best_with(0b10 >> parity), |&(_, rare)| rare)
    }

    fn best_with(&self, flips: usize) -> (Mask, usize) {
        let signed = |count: u32, flip: usize| i64::from(count) * (1 - 2 * flip as i64);
        let mut rare_less_common: Vec<i64> = self
            .counts
            .iter()
            .map(|&[even, odd]| signed(even, flips & 1) + signed(odd, flips >> 1))
            .collect();
        walsh_hadamard(&mut rare_less_common);
        let bits = (1..rare_less_common.len())
            .min_by_key(|&bits| rare_less_common[bits])
            .expect("the width exceeds 1");
        let rare = (self.heaps as i64 + rare_less_common[bits]) / 2;
        (Mask::new(bits, flips), rare.to_index())
    }
}

/// Makes entry `m` the sum of all entries, with entry `v` negated if `v & m` has an odd count of bits.
fn walsh_hadamard(entries: &mut [i64]) {
    for half in (0..entries.len().ilog2()).map(|bit| 1 << bit) {
        for pair in entries.chunks_exact_mut(2 * half) {
            let (low, high) = pair.split_at_mut(half);
            for (a, b) in low.iter_mut().zip(high) {
                (*a, *b) = (*a + *b, *a - *b);
            }
        }
    }
}
