//! Dense tables: every position in a box, filled in order, by a kernel where one applies.

mod cells;
mod filler;
mod layout;
mod narrow;
mod offsets;
mod runs;

use std::rc::Rc;

use cells::{Cell, Cells, any_width};
pub use filler::unless_stuck;
use filler::{Filled, Filler};
use layout::Layout;

use super::saved::Saved;
use super::sieve::{self, Amounts};
use super::splits::{OtherMoves, SplitTable};
use super::table::Table;
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::error::Result;
use crate::eval::{GO_ON, STOP};
use crate::ir::ILLEGAL;
use crate::solve::marks::Values;
use crate::solve::shape::kernel::{Kernel, Splitting};
use crate::solve::{Profile, Want};

/// Fewer cells than this are not worth a kernel's setting up.
const FEWEST_FOR_A_KERNEL: usize = 256;
/// The cells that a kernel fills between two reports of progress.
const SPLITS_AT_ONCE: usize = 1 << 12;

pub struct Dense {
    profile: Rc<Profile>,
    cells: Cells,
    /// Holds the values in place of `cells`, once it has begun.
    splits: Option<SplitTable>,
    filler: Filler,
    /// The kernel cannot go on, so only the filler does.
    is_kernel_spent: bool,
    has_used_kernel: bool,
}

impl Dense {
    pub fn new(profile: Rc<Profile>, sizes: &[i64], want: Want, misere: bool) -> Option<Dense> {
        Some(Dense {
            filler: Filler::new(profile.shapes.clone(), Layout::new(sizes)?, want, misere),
            cells: Cells::Narrow(Vec::new()),
            splits: None,
            is_kernel_spent: matches!(profile.kernel, Kernel::Splits(_)) && misere,
            has_used_kernel: false,
            profile,
        })
    }

    fn kernel(&self) -> &Kernel {
        if self.is_kernel_spent {
            &Kernel::General
        } else {
            &self.profile.kernel
        }
    }

    fn fill_cell_by_cell(&mut self, end: usize, budget: &Budget) -> Result<bool> {
        loop {
            match any_width!(&mut self.cells, cells => self.filler.fill(cells, end, budget)?) {
                Filled::Done => return Ok(true),
                Filled::TooNarrow if self.cells.widen(budget)? => {}
                _ => return Ok(false),
            }
        }
    }

    /// Each kernel goes as far as it can. What it leaves is for the filler.
    fn fill_by_kernel(&mut self, end: usize, budget: &Budget) -> Result<()> {
        let profile = self.profile.clone();
        let is_worth_it = |from: usize| end >= from + FEWEST_FOR_A_KERNEL;
        let went_on = match &profile.kernel {
            _ if self.is_kernel_spent => return Ok(()),
            Kernel::Offsets { from, deltas } if is_worth_it(self.cells.len().max(*from)) => {
                self.fill_cell_by_cell(*from, budget)?
                    && match &mut self.cells {
                        Cells::Narrow(cells) => offsets::fill(
                            cells,
                            (&self.filler.layout, deltas, self.filler.misere),
                            end,
                            budget,
                        )
                        .map(|()| true)?,
                        _ => false,
                    }
            }
            // Without the sieve, a clause with no linear form is run afresh for every pile.
            Kernel::Sieve
                if is_worth_it(self.cells.len().max(sieve::BLOCK))
                    || end > sieve::BLOCK && !profile.shapes.all.opaque().is_empty() =>
            {
                self.fill_by_sieve(end, budget)?
            }
            Kernel::Splits(splitting)
                if end > splitting.from.max(splitting.rules.first_heaps()) =>
            {
                self.fill_by_splits(splitting, end, budget)?
            }
            _ => return Ok(()),
        };
        (self.is_kernel_spent, self.has_used_kernel) = (!went_on, went_on);
        if let Some(table) = self.splits.take_if(|_| !went_on) {
            self.cells = Cells::Medium(table.into_values());
        }
        Ok(())
    }

    fn fill_by_sieve(&mut self, end: usize, budget: &Budget) -> Result<bool> {
        let end = end.next_multiple_of(sieve::BLOCK);
        let Some(amounts) = Amounts::below(end, &self.profile.shapes, budget)? else {
            return Ok(false);
        };
        // The piles with no move come first, since in misère play they are no mex.
        if !self.fill_cell_by_cell(
            self.cells
                .len()
                .max(amounts.least)
                .next_multiple_of(sieve::BLOCK),
            budget,
        )? {
            return Ok(false);
        }
        let (first, task) = (
            self.cells.len(),
            budget.filling(self.cells.len() as u64, end as u64),
        );
        while self.cells.len() < end {
            task.reach((self.cells.len() - first) as u64);
            let Some(values) =
                any_width!(&self.cells, cells => sieve::next_values(cells, end, &amounts, budget)?)
            else {
                return Ok(false);
            };
            self.cells
                .extend(values.iter().map(|&value| Some(value.into())), budget)?;
        }
        Ok(true)
    }

    fn fill_by_splits(
        &mut self,
        splitting: &Splitting,
        end: usize,
        budget: &Budget,
    ) -> Result<bool> {
        if self.splits.is_none() {
            if !self.fill_cell_by_cell(splitting.from.max(splitting.rules.first_heaps()), budget)? {
                return Ok(false);
            }
            if matches!(self.cells, Cells::Narrow(_)) {
                self.cells.widen(budget)?;
            }
            match &mut self.cells {
                Cells::Medium(values) if values[0] == 0 || !splitting.leaves_empty_piles => {
                    self.splits = Some(SplitTable::new(
                        splitting.rules.clone(),
                        std::mem::take(values),
                    ))
                }
                _ => return Ok(false),
            }
        }
        let (Some(table), game) = (&mut self.splits, self.profile.shapes.form.game.id) else {
            return Ok(false);
        };
        let mut others = |heap: usize, values: &[u16], options: &mut Vec<u32>| {
            let flow = splitting
                .others
                .each_run(&[heap as i64], budget, &mut |run| {
                    budget.spend(run.size().min(1 << 32))?;
                    let is_own = run
                        .parts
                        .iter()
                        .all(|(own, arity)| own.id == game && *arity == 1);
                    let Some(slices) =
                        runs::slices(run, &self.filler.layout, heap).filter(|_| is_own)
                    else {
                        return STOP;
                    };
                    budget.grow(options, run.size().to_index())?;
                    runs::RunValues(run, &slices, values).fold((), |(), value| options.push(value));
                    GO_ON
                });
            filler::unless_stuck(flow).map(|flow| flow.is_some_and(|flow| flow.is_continue()))
        };
        let (first, task) = (
            table.values().len(),
            budget.filling(table.values().len() as u64, end as u64),
        );
        for stretch_end in (first + SPLITS_AT_ONCE..end)
            .step_by(SPLITS_AT_ONCE)
            .chain([end])
        {
            let others = (!splitting.others.is_empty()).then_some(&mut others as &mut OtherMoves);
            if !table.extend_to(stretch_end, others, budget)? {
                return Ok(false);
            }
            task.reach(stretch_end.saturating_sub(first) as u64);
        }
        Ok(true)
    }
}

fn read_cells<T: Cell>(cells: &[T], start: usize, most: usize, values: &mut Vec<i64>) {
    let known = cells.get(start..).unwrap_or_default();
    values.extend(
        known[..most.min(known.len())]
            .iter()
            .map(|cell| cell.value().map_or(ILLEGAL, i64::from)),
    );
}

impl Table for Dense {
    fn len(&self) -> u64 {
        self.splits
            .as_ref()
            .map_or(self.cells.len(), |table| table.values().len()) as u64
    }

    fn index(&self, fields: &[i64]) -> Option<u64> {
        self.filler.layout.index(fields).map(|index| index as u64)
    }

    fn get(&self, fields: &[i64]) -> Option<u32> {
        let index = self.filler.layout.index(fields)?;
        match &self.splits {
            Some(table) => table.values().get(index)?.value(),
            None => any_width!(&self.cells, cells => cells.get(index)?.value()),
        }
    }

    fn read(&self, fields: &[i64], most: usize, values: &mut Vec<i64>) {
        let Some(start) = self.filler.layout.index(fields) else {
            return;
        };
        let most = most.min(self.filler.layout.rest_of_row(fields));
        match &self.splits {
            Some(table) => read_cells(table.values(), start, most, values),
            None => any_width!(&self.cells, cells => read_cells(cells, start, most, values)),
        }
    }

    fn bytes_for(&self, cells: u64) -> u64 {
        cells.saturating_mul(match self.kernel() {
            Kernel::Offsets { .. } => 1,
            _ if self.profile.shapes.rays.is_empty() => 2,
            _ => 4,
        })
    }

    fn steps_per_cell(&self, corner: &[i64], budget: &Budget) -> Result<u64> {
        match self.kernel() {
            Kernel::Offsets { deltas, .. } => Ok(offsets::steps_per_cell(deltas.len())),
            Kernel::Sieve => Ok(8 + self.profile.shapes.steps_per_cell(corner, budget)? / 4),
            Kernel::Splits(_) => Ok(64),
            _ => self.profile.shapes.steps_per_cell(corner, budget),
        }
    }

    fn fill_to(&mut self, len: u64, budget: &Budget) -> Result<bool> {
        self.fill_by_kernel(len.to_index(), budget)?;
        Ok(self.len() >= len || self.fill_cell_by_cell(len.to_index(), budget)?)
    }

    fn resume(&mut self, saved: &Saved, budget: &Budget) -> Result<()> {
        self.cells.extend(saved.values(), budget)
    }

    fn sizes(&self) -> &[i64] {
        &self.filler.layout.sizes
    }

    fn method(&self) -> String {
        match (&self.splits, &self.profile.kernel) {
            (Some(table), _) => format!("a table of splits in two, by {}", table.method()),
            (_, Kernel::Offsets { .. }) if self.has_used_kernel => {
                "a table of fixed offsets, in blocks".to_string()
            }
            (_, Kernel::Sieve) if self.has_used_kernel => "a sieve for each value".to_string(),
            _ => format!("a table, from {}", self.filler.method()),
        }
    }
}
