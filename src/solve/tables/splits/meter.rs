//! Counts the kernel's work, in steps of about a nanosecond.

use crate::budget::Budget;
use crate::error::Result;

/// The steps that may be owed between two heaps, where stopping loses nothing.
const OWED_BETWEEN_HEAPS: u64 = 1 << 14;
/// Stopping within a heap throws work away, so it waits longer. Thus even a small allowance
/// makes progress.
const OWED_WITHIN_A_HEAP: u64 = 1 << 22;

pub struct Meter<'b> {
    pub budget: &'b Budget,
    owed: u64,
}

impl Meter<'_> {
    pub fn new(budget: &Budget) -> Meter<'_> {
        Meter { budget, owed: 0 }
    }

    #[inline]
    pub fn charge(&mut self, steps: usize) -> Result<()> {
        self.owe(steps, OWED_WITHIN_A_HEAP)
    }

    #[inline]
    pub fn charge_between_heaps(&mut self, steps: usize) -> Result<()> {
        self.owe(steps, OWED_BETWEEN_HEAPS)
    }

    #[inline]
    fn owe(&mut self, steps: usize, limit: u64) -> Result<()> {
        self.owed += steps as u64;
        if self.owed < limit {
            return Ok(());
        }
        self.settle()
    }

    pub fn settle(&mut self) -> Result<()> {
        self.budget.spend(std::mem::take(&mut self.owed))
    }
}
