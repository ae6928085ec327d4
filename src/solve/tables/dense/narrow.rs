//! Filling one pile's table while every value is below 64, so that a set of values is one word.
//! With only a few options for each pile, the filler's other bookkeeping would cost more than they do.

use std::rc::Rc;

use super::cells::Cell;
use super::runs;
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::eval::{Flow, GO_ON, STOP};
use crate::ir::Instance;
use crate::machine::{Client, Run};
use crate::solve::shape::moves::Shapes;

/// Takes a pile's options, and breaks at any that the filler must deal with.
struct Seen<'s, T> {
    game: &'s Rc<Instance>,
    cells: &'s [T],
    values: u64,
    options: u64,
}

impl<T: Cell> Client for Seen<'_, T> {
    #[inline(always)]
    fn visit(&mut self, run: &Run) -> Result<Flow> {
        let ([(game, 1)], &[first]) = (run.parts, run.first) else {
            return STOP;
        };
        let Some((start, stride)) = runs::pile_slice(first, run.step, run.count, self.cells.len())
            .filter(|_| Rc::ptr_eq(game, self.game) && !run.is_window())
        else {
            return STOP;
        };
        let cells = self.cells;
        self.values = run.fold_turns(self.values, |values, turn| {
            values | 1 << cells[start.wrapping_add_signed(stride * turn.narrow::<isize>())].as_()
        });
        self.options += run.size();
        GO_ON
    }
}

/// The amounts of the fixed moves, if the rules suit `fill`.
pub fn fixed_amounts(shapes: &Shapes) -> Option<Vec<usize>> {
    (shapes.form.arity == 1 && shapes.is_unrestricted() && shapes.rays.is_empty()).then_some(())?;
    let amounts = shapes.offsets.iter().map(|offset| {
        offset.guards.is_empty().then_some(())?;
        usize::try_from(offset.delta[0]).ok()
    });
    amounts.collect()
}

/// Adds Grundy values in normal play to `cells`, all of which must be below 64.
/// False if it meets a pile that it cannot do.
pub fn fill<T: Cell>(
    cells: &mut Vec<T>,
    end: usize,
    (shapes, amounts): (&Shapes, &[usize]),
    budget: &Budget,
) -> Result<bool> {
    budget.grow(cells, end - cells.len())?;
    for pile in cells.len()..end {
        let fixed = amounts
            .iter()
            .filter_map(|&amount| pile.checked_sub(amount));
        let mut seen = Seen {
            game: &shapes.form.game,
            cells,
            values: fixed.fold(0, |values, left| values | 1 << cells[left].as_()),
            options: amounts.len() as u64,
        };
        let flow = shapes.others.give_to(&[pile as i64], budget, &mut seen)?;
        budget.spend(1 + seen.options)?;
        match T::of(Some(seen.values.trailing_ones())) {
            Some(cell) if flow.is_continue() && seen.values != u64::MAX => cells.push(cell),
            _ => return Ok(false),
        }
    }
    Ok(true)
}
