//! Which kind of table a game gets, and how large.

use std::rc::Rc;

use super::dense::Dense;
use super::lines::Lines;
use super::outcomes::OutcomeBits;
use super::table::Table;
use super::thresholds::Thresholds;
use super::value_sets::ValueSets;
use crate::budget::Budget;
use crate::error::Result;
use crate::solve::shape::kernel::{Kernel, has_fixed_amounts};
use crate::solve::{Profile, Want};

/// A new box may be this many cells larger than it need be, and then eight times.
const SLACK: u64 = 1 << 18;

/// The kind of table that serves a question.
pub fn kind(Profile { shapes, kernel }: &Profile, want: Want) -> Want {
    let values_cost_the_same = matches!(
        (kernel, shapes.form.arity),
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
    profile: &Rc<Profile>,
    sizes: &[i64],
    (want, misere): (Want, bool),
    budget: &Budget,
) -> Result<Option<Box<dyn Table>>> {
    let shapes = &profile.shapes;
    Ok(match &profile.kernel {
        Kernel::Thresholds(caps) => Some(Box::new(Thresholds::new(caps.clone(), misere))),
        Kernel::Offsets { .. } | Kernel::Sieve
            if want == Want::Outcome && has_fixed_amounts(shapes, budget)? =>
        {
            Some(Box::new(OutcomeBits::new(shapes.clone(), misere)))
        }
        Kernel::ValueSets(choices) if !misere => {
            Some(Box::new(ValueSets::new(shapes.clone(), choices.clone())))
        }
        Kernel::General
            if want == Want::Outcome
                && !misere
                && let Some(lines) = Lines::new(shapes, sizes) =>
        {
            Some(Box::new(lines))
        }
        _ => Dense::new(profile.clone(), sizes, want, misere).map(|table| Box::new(table) as _),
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
    profile: &Rc<Profile>,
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
        if let Some(fresh) = empty(profile, &sizes, play, budget)?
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
