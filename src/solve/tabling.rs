//! Choosing between a table and search for one part, and filling the table.

use super::shape::kernel::Kernel;
use super::space::Space;
use super::tables::choice;
use super::tables::table::Table;
use super::{Solver, Want, out_of_reach};
use crate::budget::Budget;
use crate::casts::Truncate;
use crate::effort;
use crate::error::Result;
use crate::ir::Part;

/// A table that lacks no more cells than this is filled without further thought.
const SMALL_TABLE: u64 = 1 << 12;
/// With a smaller share of legal cells, search is quicker than skipping the illegal ones.
const SPARSEST_TABLE: f64 = 1.0 / 128.0;

impl Solver {
    /// `None` if play can return to a position.
    pub(super) fn solve_part(
        &mut self,
        index: usize,
        fields: &[i64],
        want: Want,
        is_tabling: &mut bool,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        let space = &self.spaces[index];
        if let Some(known) = space.known(fields, want) {
            return Ok(Some(known));
        }
        let Some(profile) = space.profile.clone().filter(|_| !space.search_only) else {
            return self.search(index, fields, want, budget);
        };
        let (shapes, kind) = (&profile.shapes, choice::kind(&profile, want));
        let old = space.tables[kind as usize].as_deref();
        let Some(plan) = choice::plan(old, &profile, fields, (kind, space.misere), budget)? else {
            let positions = profile.least_positions(fields, want);
            if positions > effort::HOPELESS {
                return Err(out_of_reach(Part::new(&shapes.form.game, fields)));
            }
            budget.reserve(usize::try_from(positions).unwrap_or(usize::MAX))?;
            return self.search(index, fields, want, budget);
        };
        if let Some(table) = plan
            .fresh
            .as_deref()
            .or(old)
            .filter(|_| plan.missing > SMALL_TABLE)
        {
            let legal = shapes.legal_share(fields, budget)?;
            if legal < SPARSEST_TABLE {
                self.spaces[index].search_only = true;
                return self.search(index, fields, want, budget);
            }
            // An illegal cell costs only the test of its legality.
            let per_cell = table.steps_per_cell(fields, budget)?;
            let per_cell = per_cell.min(16 + (per_cell as f64 * legal).truncated::<u64>());
            let cost = plan.missing.saturating_mul(per_cell);
            // Few of the box's positions may be reachable, so search gets a share of the cost first.
            let share = match profile.kernel {
                Kernel::Splits(_) | Kernel::Thresholds(_) | Kernel::ValueSets(_)
                    if !space.misere =>
                {
                    0
                }
                _ => ((cost / 64).clamp(1 << 10, 1 << 24) + cost.min(effort::HOPELESS) / 4096)
                    .saturating_sub(space.rent),
            };
            let before = budget.steps();
            let found = match share {
                0 => Ok(None),
                _ => budget.attempt(share.min(1 << 27), || {
                    self.search(index, fields, want, budget)
                }),
            };
            self.spaces[index].rent += budget.steps() - before;
            *is_tabling = true;
            match found {
                Ok(Some(found)) => return Ok(found),
                Err(error) if error.is_stop() || error.is_fault() => return Err(error),
                _ if cost > effort::HOPELESS => {
                    return Err(out_of_reach(Part::new(&shapes.form.game, fields)));
                }
                _ => budget.foresee(cost)?,
            }
            self.spaces[index].rent = 0;
        }
        let space = &mut self.spaces[index];
        if plan.fresh.is_some() {
            space.tables[kind as usize] = plan.fresh;
        }
        space.search_only = !space.fill(kind, plan.missing, budget)?;
        match space.known(fields, want) {
            None => {
                *is_tabling = false;
                self.search(index, fields, want, budget)
            }
            known => Ok(known),
        }
    }
}

impl Space {
    fn table(&mut self, kind: Want) -> &mut dyn Table {
        self.tables[kind as usize]
            .as_deref_mut()
            .expect("a plan makes a table, or extends one")
    }

    /// Adds at least `missing` cells. False if the table got stuck.
    fn fill(&mut self, kind: Want, missing: u64, budget: &Budget) -> Result<bool> {
        let first = self.table(kind).len();
        // Questions tend to creep outwards, and kernels work on many cells at once.
        let ahead = Some(first / 16)
            .filter(|&ahead| missing > 0 && choice::has_room(self.table(kind), ahead, budget));
        let end = first + missing.max(ahead.unwrap_or(0));
        if !self.is_stored() {
            return self.table(kind).fill_to(end, budget);
        }
        let (task, mut saved_at) = (budget.filling(first, end), budget.steps());
        while let len = self.table(kind).len()
            && len < end
        {
            task.reach(len - first);
            if !self
                .table(kind)
                .fill_to(end.min(len + len / 16 + SMALL_TABLE), budget)?
            {
                return Ok(false);
            }
            if budget.steps() - saved_at > effort::BETWEEN_SAVES + 64 * len {
                self.save();
                saved_at = budget.steps();
            }
        }
        Ok(true)
    }
}
