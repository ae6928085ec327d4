//! The P-positions of one pile with a fixed set of amounts, at a bit for each pile.

use std::rc::Rc;

use super::saved::Saved;
use super::sieve::{Amounts, BLOCK, Class};
use super::table::Table;
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::error::Result;
use crate::solve::shape::moves::Shapes;

/// The blocks between two reports of progress.
const BLOCKS_AT_ONCE: usize = 64;

pub struct OutcomeBits {
    shapes: Rc<Shapes>,
    misere: bool,
    p_positions: Class,
    /// A multiple of a block.
    len: usize,
}

impl OutcomeBits {
    pub fn new(shapes: Rc<Shapes>, misere: bool) -> OutcomeBits {
        OutcomeBits {
            shapes,
            misere,
            p_positions: Class::new(),
            len: 0,
        }
    }
}

impl Table for OutcomeBits {
    fn len(&self) -> u64 {
        self.len as u64
    }

    fn index(&self, fields: &[i64]) -> Option<u64> {
        Some(fields[0] as u64)
    }

    fn get(&self, fields: &[i64]) -> Option<u32> {
        (fields[0] < self.len as i64)
            .then(|| (!self.p_positions.contains(fields[0].to_index())).into())
    }

    fn bytes_for(&self, cells: u64) -> u64 {
        cells / 8
    }

    fn steps_per_cell(&self, corner: &[i64], budget: &Budget) -> Result<u64> {
        Ok(2 + self.shapes.steps_per_cell(corner, budget)? / 256)
    }

    fn fill_to(&mut self, len: u64, budget: &Budget) -> Result<bool> {
        let end = len.to_index().next_multiple_of(BLOCK);
        let Some(amounts) = Amounts::below(end, &self.shapes, budget)? else {
            return Ok(false);
        };
        self.p_positions.grow_to(end, budget)?;
        let (first, task) = (self.len, budget.filling(self.len as u64, end as u64));
        while self.len < end {
            task.reach((self.len - first) as u64);
            let mut open =
                vec![[u64::MAX; BLOCK / 64]; BLOCKS_AT_ONCE.min((end - self.len) / BLOCK)];
            // In misère play a pile with no move is N.
            for place in (0..amounts.least.saturating_sub(self.len)).take(if self.misere {
                open.len() * BLOCK
            } else {
                0
            }) {
                open.as_flattened_mut()[place / 64] ^= 1 << (place % 64);
            }
            self.p_positions
                .sift(self.len, &mut open, &amounts, budget, |_| {})?;
            self.len += open.len() * BLOCK;
            budget.spend((open.len() * BLOCK) as u64)?;
        }
        Ok(true)
    }

    fn resume(&mut self, saved: &Saved, budget: &Budget) -> Result<()> {
        let len = saved.values().len() / BLOCK * BLOCK;
        self.p_positions.grow_to(len, budget)?;
        let piles = saved.values().take(len).enumerate();
        piles
            .filter(|(_, value)| *value == Some(0))
            .for_each(|(pile, _)| self.p_positions.insert(pile));
        self.len = len;
        Ok(())
    }

    fn method(&self) -> String {
        "a sieve of outcomes, at a bit for each pile".to_string()
    }
}
