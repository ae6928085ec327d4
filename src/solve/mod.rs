//! Values and outcomes from moves: dense tables, search, and backward analysis.

mod generator;
mod marks;
mod memo;
mod retrograde;
mod search;
mod shapes;
mod sums;
mod table;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::eval::{GO_ON, STOP};
use crate::ir::{Grundy, Instance, Part};
use crate::linear::Form;
use crate::operators::Outcome;
use memo::Memo;
use retrograde::Loopy;
use shapes::Shapes;
use sums::PartGraph;
use table::Table;

/// A table that lacks no more cells than this is filled without further thought.
const SMALL_TABLE: u64 = 1 << 12;
/// About three hours of work. A question that plainly needs more is refused.
const HOPELESS_STEPS: u64 = 10_000_000_000_000;

/// A pile this large is taken to have too many options to go through, if it has more than a few.
pub const VAST_PILE: i64 = 1 << 36;

/// How much of a position's value is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// Only whether it is 0; any other value may be given as 1.
    Outcome,
    Value,
}

/// The positions of one game that have the same count of numbers and the same way of ending.
struct Space {
    /// Absent for sums that are searched whole, whose numbers identify their parts.
    rules: Option<Rc<Shapes>>,
    arity: usize,
    misere: bool,
    memo: Memo,
    /// One for each `Want`.
    tables: [Option<Table>; 2],
    /// A table has met a move that it cannot follow, so only search can go further.
    search_only: bool,
    /// Steps spent on search since the last table was filled.
    rent: u64,
}

#[derive(Default)]
pub struct Solver {
    spaces: Vec<Space>,
    space_index: FxHashMap<(Option<u64>, usize, bool), usize>,
    shapes: FxHashMap<(u64, usize), Rc<Shapes>>,
    parts: PartGraph,
    loopy: Loopy,
}

impl Space {
    #[inline]
    fn known(&self, fields: &[i64], want: Want) -> Option<u32> {
        let tabled = |want: Want| self.tables[want as usize].as_ref()?.get(fields);
        tabled(Want::Value)
            .or_else(|| tabled(want))
            .or_else(|| self.memo.get(fields).answer(want))
    }
}

impl Solver {
    fn shapes(&mut self, game: &Rc<Instance>, arity: usize, budget: &Budget) -> Result<Rc<Shapes>> {
        if let Some(known) = self.shapes.get(&(game.id, arity)) {
            return Ok(known.clone());
        }
        let shapes = Rc::new(Shapes::of(Rc::new(Form::new(game, arity, budget)?)));
        self.shapes.insert((game.id, arity), shapes.clone());
        Ok(shapes)
    }

    pub fn form(&mut self, game: &Rc<Instance>, arity: usize, budget: &Budget) -> Result<Rc<Form>> {
        Ok(self.shapes(game, arity, budget)?.form.clone())
    }

    fn space(
        &mut self,
        game: Option<&Rc<Instance>>,
        arity: usize,
        misere: bool,
        budget: &Budget,
    ) -> Result<usize> {
        let key = (game.map(|game| game.id), arity, misere);
        if let Some(&index) = self.space_index.get(&key) {
            return Ok(index);
        }
        let rules = game
            .map(|game| self.shapes(game, arity, budget))
            .transpose()?;
        self.spaces.push(Space {
            search_only: !rules.as_ref().is_some_and(|rules| rules.may_fit_table()),
            rules,
            arity,
            misere,
            memo: Memo::new(arity),
            tables: [None, None],
            rent: 0,
        });
        self.space_index.insert(key, self.spaces.len() - 1);
        Ok(self.spaces.len() - 1)
    }

    /// The value of one part, or of a misère sum. With `Want::Outcome` only its outcome is right.
    pub fn solve(
        &mut self,
        parts: &[Part],
        misere: bool,
        want: Want,
        budget: &Budget,
    ) -> Result<Grundy> {
        if !self.loopy.is_empty()
            && let Some(known) = self
                .loopy
                .known(&self.parts.state(parts, budget)?, misere, want)
        {
            return Ok(known);
        }
        let value = match parts {
            [part] => {
                let space = self.space(Some(&part.game), part.fields.len(), misere, budget)?;
                self.solve_part(space, &part.fields, want, budget)?
            }
            _ => {
                let key = sums::key(&self.parts.state(parts, budget)?);
                let space = self.space(None, key.len(), misere, budget)?;
                self.search(space, &key, want, budget)?
            }
        };
        if let Some(value) = value {
            return Ok(Grundy::Finite(value.into()));
        }
        let state = self.parts.state(parts, budget)?;
        self.loopy
            .solve(&mut self.parts, state, misere, want, budget)
    }

    /// Whether finding this position's value met a way for play to return to a position.
    pub fn can_repeat(&mut self, parts: &[Part], misere: bool, budget: &Budget) -> Result<bool> {
        Ok(!self.loopy.is_empty()
            && self
                .loopy
                .has_cycle_from(&self.parts.state(parts, budget)?, misere))
    }

    /// The outcome and the moves left with best play, from the graph of whole positions.
    pub fn remoteness(
        &mut self,
        parts: &[Part],
        misere: bool,
        budget: &Budget,
    ) -> Result<(Outcome, u32)> {
        let state = self.parts.state(parts, budget)?;
        self.loopy
            .remoteness(&mut self.parts, state, misere, budget)
    }

    /// `None` if play can return to a position.
    fn solve_part(
        &mut self,
        index: usize,
        fields: &[i64],
        want: Want,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        let space = &mut self.spaces[index];
        if let Some(known) = space.known(fields, want) {
            return Ok(Some(known));
        }
        let Some(shapes) = space.rules.clone().filter(|_| !space.search_only) else {
            return self.search(index, fields, want, budget);
        };
        let kind = if shapes.outcomes_suffice() {
            want
        } else {
            Want::Value
        };
        let plan = table::plan(
            space.tables[kind as usize].as_ref(),
            &shapes,
            fields,
            budget,
        );
        let Some(plan) = plan else {
            return self.search(index, fields, want, budget);
        };
        if plan.missing > SMALL_TABLE {
            // Few of the box's positions may be reachable, so search gets a share of the cost first.
            let cost = plan
                .missing
                .saturating_mul(shapes.steps_per_cell(fields, budget)?);
            let share = ((cost / 16).min(1 << 24) + cost.min(HOPELESS_STEPS) / 4096)
                .saturating_sub(space.rent);
            let before = budget.steps();
            let found = budget.attempt(share.min(1 << 27), || {
                self.search(index, fields, want, budget)
            });
            self.spaces[index].rent += budget.steps() - before;
            match found {
                Ok(Some(found)) => return Ok(found),
                Err(error) if error.is_stop() || error.is_fault() => return Err(error),
                _ if cost > HOPELESS_STEPS => {
                    return Err(out_of_reach(Part::new(&shapes.form.game, fields)));
                }
                _ => budget.foresee(cost)?,
            }
        }
        let space = &mut self.spaces[index];
        if plan.missing > SMALL_TABLE {
            space.rent = 0;
        }
        let slot = &mut space.tables[kind as usize];
        if let Some(sizes) = plan.new_box {
            *slot = Some(Table::new(shapes, &sizes, kind, space.misere));
        }
        let table = slot
            .as_mut()
            .expect("a plan without a new box extends a table");
        space.search_only = !table.fill_to(fields, budget)?;
        match space.known(fields, want) {
            None => self.search(index, fields, want, budget),
            known => Ok(known),
        }
    }

    /// Whether a move leaves just this one part, found without listing the options.
    pub fn has_option(&mut self, part: &Part, option: &Part, budget: &Budget) -> Result<bool> {
        let shapes = self.shapes(&part.game, part.fields.len(), budget)?;
        let found = shapes.all.each_run(&part.fields, budget, &mut |run| {
            let is_like = matches!(run.parts, [(game, _)] if game.id == option.game.id);
            if is_like && run.contains(&option.fields) {
                STOP
            } else {
                GO_ON
            }
        });
        Ok(found?.is_break())
    }

    /// How the value of a part, or of a misère sum, has been found.
    pub fn method(&self, parts: &[Part], misere: bool) -> String {
        let [part] = parts else {
            return "search of the whole sum".to_string();
        };
        let space = self
            .space_index
            .get(&(Some(part.game.id), part.fields.len(), misere));
        let tables = space
            .into_iter()
            .flat_map(|&space| self.spaces[space].tables.iter().rev().flatten());
        let mut covering = tables.filter(|table| table.get(&part.fields).is_some());
        covering
            .next()
            .map_or_else(|| "search".to_string(), |_| "a table".to_string())
    }

    /// Drops every table, to make room.
    pub fn forget(&mut self) {
        *self = Solver::default();
    }
}

pub fn out_of_reach(position: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("{position} is out of reach: it is too large to search"),
    )
    .help("ask about a smaller position")
}
