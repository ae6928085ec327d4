//! What every kind of table can do.

use super::saved::Saved;
use crate::error::Result;
use crate::ir::ILLEGAL;
use crate::solve::Budget;

/// The values of all the positions that come before some position, in the order of their numbers.
pub trait Table {
    /// The cells that are filled.
    fn len(&self) -> u64;

    /// The cell of a position, filled or not. `None` if it is outside the box.
    fn index(&self, fields: &[i64]) -> Option<u64>;

    /// `None` also for an illegal position.
    fn get(&self, fields: &[i64]) -> Option<u32>;

    /// Adds the values of up to `most` positions: this one, and those with a last number that is
    /// larger. It stops at the first that is not in the table.
    fn read(&self, fields: &[i64], most: usize, values: &mut Vec<i64>) {
        let cells = (fields[0]..self.len() as i64).take(if fields.len() == 1 { most } else { 0 });
        values.extend(cells.map(|pile| self.get(&[pile]).map_or(ILLEGAL, i64::from)));
    }

    /// About how much memory this many more cells need.
    fn bytes_for(&self, cells: u64) -> u64;

    /// A rough cost of each cell on the way to this position.
    fn steps_per_cell(&self, corner: &[i64], budget: &Budget) -> Result<u64>;

    /// Fills at least this many cells. False if a move leaves the table, or a rule fails, on the way.
    fn fill_to(&mut self, len: u64, budget: &Budget) -> Result<bool>;

    /// Gives an empty table of one pile the values that were saved.
    fn resume(&mut self, _: &Saved, _: &Budget) -> Result<()> {
        Ok(())
    }

    /// How far each number after the first may go.
    fn sizes(&self) -> &[i64] {
        &[]
    }

    /// How it is filled, for users.
    fn method(&self) -> String;
}
