//! Filling one pile's table while every value is below 64, so that a set of values is one word.
//! With only a few options for each pile, the filler's other bookkeeping would cost more than they do.

use std::rc::Rc;

use super::cells::Cell;
use super::runs;
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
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

impl<T: Cell> Seen<'_, T> {
    /// One test serves for both ends, as the table holds just the piles below this one.
    #[inline(always)]
    fn take_each(&mut self, amounts: &[i64]) {
        let (cells, pile) = (self.cells, self.cells.len() as u64);
        let left = amounts
            .iter()
            .filter_map(|&amount| cells.get(pile.wrapping_sub(amount as u64).to_index()));
        self.values = left.fold(self.values, |values, cell| values | 1 << cell.as_());
        self.options += amounts.len() as u64;
    }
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
    let game = &shapes.form.game;
    match shapes.others.only_machine() {
        // If it gives up, the filler has the evaluator decide.
        Some(mut machine) if machine.ends_in_amounts(game) => {
            let machine = &mut *machine;
            fill_from(cells, end, (game, amounts), budget, |pile, seen| {
                let listed = machine.amounts(pile, budget, seen)?;
                listed.map_or(STOP, |listed| {
                    seen.take_each(listed);
                    GO_ON
                })
            })
        }
        Some(mut machine) => {
            let machine = &mut *machine;
            fill_from(cells, end, (game, amounts), budget, |pile, seen| {
                Ok(machine
                    .run(&[pile], budget, seen)?
                    .unwrap_or(Flow::Break(())))
            })
        }
        None => fill_from(cells, end, (game, amounts), budget, |pile, seen| {
            shapes.others.give_to(&[pile], budget, seen)
        }),
    }
}

/// It is kept apart from the filler, whose many variables would crowd its own out of the registers.
#[inline(never)]
fn fill_from<T: Cell>(
    cells: &mut Vec<T>,
    end: usize,
    (game, amounts): (&Rc<Instance>, &[usize]),
    budget: &Budget,
    mut give: impl FnMut(i64, &mut Seen<T>) -> Result<Flow>,
) -> Result<bool> {
    for pile in cells.len()..end {
        let fixed = amounts
            .iter()
            .filter_map(|&amount| pile.checked_sub(amount));
        let mut seen = Seen {
            game,
            cells,
            values: fixed.fold(0, |values, left| values | 1 << cells[left].as_()),
            options: amounts.len() as u64,
        };
        let flow = give(pile as i64, &mut seen)?;
        budget.spend(1 + seen.options)?;
        match T::of(Some(seen.values.trailing_ones())) {
            Some(cell) if flow.is_continue() && seen.values != u64::MAX => cells.push(cell),
            _ => return Ok(false),
        }
    }
    Ok(true)
}
