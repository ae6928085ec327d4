//! An `if` in a rule that depends on one loop variable, and not on the position, is worked out once for each number.

use itertools::Itertools;

use super::{Evaluator, Frame};
use crate::error::Result;
use crate::ir::{
    Clause, ClauseStep, Expr, ExprKind, Filter, Instance, LAST_SLOT, Slot, Step, Value,
};

/// The verdicts on larger numbers are not kept.
const LARGEST_KEPT: usize = 1 << 26;

/// The one variable of the clause that a condition depends on, if it is costly enough to be worth keeping.
fn only_variable(condition: &Expr, clause: &Clause, game: &Instance) -> Option<Slot> {
    let is_costly = condition.contains(&|inner| {
        matches!(
            inner.kind,
            ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::Fold(..) | ExprKind::Find(_)
        )
    });
    let mut position = game
        .rules
        .fields
        .iter()
        .map(|field| field.slot)
        .chain([LAST_SLOT]);
    (is_costly && !position.any(|slot| condition.mentions(slot))).then_some(())?;
    clause
        .steps
        .iter()
        .flat_map(ClauseStep::slots)
        .filter(|&slot| condition.mentions(slot))
        .exactly_one()
        .ok()
}

impl Evaluator<'_> {
    pub(super) fn passes(
        &mut self,
        guard: &Step,
        (game, clause): (&Instance, &Clause),
        frame: &mut Frame,
    ) -> Result<bool> {
        let (condition, key) = (guard.expr(), std::ptr::from_ref(guard).addr());
        let new = || Filter {
            variable: only_variable(condition, clause, game),
            verdicts: Vec::new(),
        };
        let number = {
            let filters = &mut game.filters.borrow_mut();
            let filter = filters.entry(key).or_insert_with(new);
            let number = filter.variable.and_then(|slot| {
                if let Some(&Value::Int(number)) = frame.get(slot) {
                    usize::try_from(number).ok()
                } else {
                    None
                }
            });
            if let Some(&Some(verdict)) = number.and_then(|number| filter.verdicts.get(number)) {
                return Ok(verdict);
            }
            number.filter(|&number| number < LARGEST_KEPT)
        };
        let verdict = self.holds(condition, frame)?;
        if let Some(number) = number
            && let Some(Filter { verdicts, .. }) = game.filters.borrow_mut().get_mut(&key)
        {
            self.budget
                .grow(verdicts, (number + 1).saturating_sub(verdicts.len()))?;
            verdicts.resize(verdicts.len().max(number + 1), None);
            verdicts[number] = Some(verdict);
        }
        Ok(verdict)
    }
}
