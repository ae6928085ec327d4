//! What every kind of table can do, and which kind a game gets.

use std::rc::Rc;

use super::Want;
use super::dense::Dense;
use super::kernel::{Kernel, has_fixed_amounts};
use super::outcomes::OutcomeBits;
use super::shapes::Shapes;
use super::stored::Saved;
use super::thresholds::Thresholds;
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::ILLEGAL;

/// A new box may be this many cells larger than it need be, and then eight times.
const SLACK: u64 = 1 << 18;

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

/// The kind of table that serves a question.
pub fn kind(shapes: &Shapes, want: Want) -> Want {
    let values_cost_the_same = matches!(
        (&shapes.kernel, shapes.form.arity),
        (Kernel::Offsets { .. } | Kernel::Thresholds(_), 2..)
    );
    if shapes.outcomes_suffice() && !values_cost_the_same {
        want
    } else {
        Want::Value
    }
}

/// An empty table for a box of these sizes. `None` if its cells cannot even be numbered.
pub fn empty(
    shapes: &Rc<Shapes>,
    sizes: &[i64],
    (want, misere): (Want, bool),
    budget: &Budget,
) -> Result<Option<Box<dyn Table>>> {
    Ok(match &shapes.kernel {
        Kernel::Thresholds(caps) => Some(Box::new(Thresholds::new(caps.clone(), misere))),
        Kernel::Offsets { .. } | Kernel::Sieve
            if want == Want::Outcome && has_fixed_amounts(shapes, budget)? =>
        {
            Some(Box::new(OutcomeBits::new(shapes.clone(), misere)))
        }
        _ => Dense::new(shapes.clone(), sizes, want, misere).map(|table| Box::new(table) as _),
    })
}

/// What it takes to cover a position.
pub struct Plan {
    /// Present if the old table cannot simply go on.
    pub fresh: Option<Box<dyn Table>>,
    pub missing: u64,
}

pub fn has_room(table: &dyn Table, cells: u64, budget: &Budget) -> bool {
    usize::try_from(table.bytes_for(cells)).is_ok_and(|bytes| budget.has_room(bytes))
}

/// `None` if no table that reaches the position fits in memory.
pub fn plan(
    old: Option<&dyn Table>,
    shapes: &Rc<Shapes>,
    fields: &[i64],
    play: (Want, bool),
    budget: &Budget,
) -> Result<Option<Plan>> {
    let exact: Vec<i64> = fields.iter().map(|field| field.saturating_add(1)).collect();
    // Layers that are far wider than the question needs cost more than a new box.
    let least = exact
        .iter()
        .fold(1u64, |cells, &size| cells.saturating_mul(size as u64));
    let missing = |table: &dyn Table| {
        let missing = table
            .index(fields)?
            .checked_add(1)?
            .saturating_sub(table.len());
        (missing / 8 <= least.saturating_add(SLACK) && has_room(table, missing, budget))
            .then_some(missing)
    };
    if let Some(missing) = old.and_then(missing) {
        return Ok(Some(Plan {
            fresh: None,
            missing,
        }));
    }
    // Questions tend to creep outwards, so a box that must grow grows by half.
    let grow = |(&needed, &size): (&i64, &i64)| {
        if needed <= size {
            size
        } else {
            needed.max(size.saturating_add(size / 2))
        }
    };
    let roomy = old
        .filter(|old| !old.sizes().is_empty())
        .map(|old| exact.iter().zip(old.sizes()).map(grow).collect());
    for sizes in roomy.into_iter().chain([exact.clone()]) {
        if let Some(fresh) = empty(shapes, &sizes, play, budget)?
            && let Some(missing) = missing(&*fresh)
        {
            return Ok(Some(Plan {
                fresh: Some(fresh),
                missing,
            }));
        }
    }
    Ok(None)
}
