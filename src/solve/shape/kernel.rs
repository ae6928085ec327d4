//! Choosing a way to fill a whole table at once, from the shape of all the moves together.

use super::caps::Caps;
use super::generator::Generator;
use super::independent::Choices;
use super::moves::{Shapes, follows_from_bounds};
use super::tail::{Split, Tail};
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::{ClauseStep, Expr, ExprKind, Pattern, Rules, Slot, Step, Target, Value};
use crate::linear::{Cond, Move, Term};
use crate::operators::Arithmetic;

/// With more offsets than this, a value might not be a bit of one word.
const MOST_OFFSETS: usize = 62;

pub enum Kernel {
    /// Each move in its own way, cell by cell.
    General,
    /// Nothing but fixed vectors, from this cell on.
    Offsets {
        from: usize,
        deltas: Vec<Vec<i64>>,
    },
    /// One pile, and amounts that are the same for every pile that holds them.
    Sieve,
    Splits(Box<Splitting>),
    Thresholds(Caps),
    /// One pile, and moves whose parts are chosen independently.
    ValueSets(std::rc::Rc<Choices>),
}

#[derive(Clone, Debug)]
pub struct SplitRules {
    /// Never empty.
    pub splits: Vec<Split>,
    /// Amounts of at least 1 that leave one pile.
    pub singles: Vec<usize>,
}

/// The moves of one pile, from the pile `from` on.
pub struct Splitting {
    pub from: usize,
    pub rules: SplitRules,
    /// Some moves leave an empty pile too, which must be worth nothing.
    pub leaves_empty_piles: bool,
    pub others: Generator,
}

impl Kernel {
    pub fn of(shapes: &Shapes, budget: &Budget) -> Result<Kernel> {
        let (form, opaque) = (&shapes.form, shapes.all.opaque());
        if let Some(choices) = Choices::of(form, budget)? {
            return Ok(Kernel::ValueSets(choices.into()));
        }
        if !shapes.is_unrestricted()
            || !form.game.rules.layout.is_numeric()
            || !shapes.rays.is_empty() && !form.game.rules.has_last()
        {
            return Ok(Kernel::General);
        }
        if form.game.rules.has_last() {
            return Ok(Caps::of(form)
                .filter(|_| opaque.is_empty())
                .map_or(Kernel::General, Kernel::Thresholds));
        }
        let is_plain = shapes.others.is_empty()
            && shapes.offsets.iter().all(|offset| offset.guards.is_empty());
        if is_plain && shapes.offsets.len() <= MOST_OFFSETS {
            return Ok(Kernel::Offsets {
                from: 0,
                deltas: shapes
                    .offsets
                    .iter()
                    .map(|offset| offset.delta.clone())
                    .collect(),
            });
        }
        if form.arity != 1 {
            return Ok(Kernel::General);
        }
        let Tail {
            from,
            singles,
            splits,
            leaves_empty_piles,
            others,
        } = Tail::of(form, shapes.all.moves(), budget)?;
        if !splits.is_empty() {
            let (rules, others) = (
                SplitRules { splits, singles },
                Generator::new(form, opaque, others),
            );
            return Ok(Kernel::Splits(Box::new(Splitting {
                from,
                rules,
                leaves_empty_piles,
                others,
            })));
        }
        if others.is_empty() && opaque.is_empty() && singles.len() <= MOST_OFFSETS {
            return Ok(Kernel::Offsets {
                from,
                deltas: singles.iter().map(|&amount| vec![amount as i64]).collect(),
            });
        }
        // Wide ranges are quicker by a running mex.
        let is_range = |each: &Move| {
            each.vars.len() == 1
                && each
                    .guards
                    .iter()
                    .all(|guard| matches!(guard, Cond::AtLeastZero(_)))
        };
        let is_ranges =
            !is_plain && opaque.is_empty() && shapes.others.moves().iter().all(is_range);
        Ok(if !is_ranges && has_fixed_amounts(shapes, budget)? {
            Kernel::Sieve
        } else {
            Kernel::General
        })
    }
}

/// Whether the one pile's moves take amounts from one set, whatever its size.
pub fn has_fixed_amounts(shapes: &Shapes, budget: &Budget) -> Result<bool> {
    let is_fixed = |each: &Move| match each.pieces() {
        [piece] if shapes.form.is_own(piece) => {
            let is_about_amount =
                |guard: &Cond| !guard.mentions(0) || follows_from_bounds(guard, &piece.fields, 1);
            !(Term::var(0) - piece.fields[0].clone()).mentions(0)
                && each.conditions().all(is_about_amount)
        }
        _ => false,
    };
    if shapes.form.arity != 1
        || !shapes.is_unrestricted()
        || !shapes.all.moves().iter().all(is_fixed)
    {
        return Ok(false);
    }
    budget.spend(64)?;
    Ok(shapes
        .all
        .opaque()
        .iter()
        .all(|&clause| ignores_pile(&shapes.form.game.rules, clause)))
}

/// Whether an amount is at least the variable in `slot`, so long as that is not negative.
fn is_at_least(amount: &Expr, slot: Slot) -> bool {
    let is_positive = |expr: &Expr| matches!(expr.kind, ExprKind::Constant(Value::Int(1..)));
    match &amount.kind {
        ExprKind::Arithmetic(Arithmetic::Multiply | Arithmetic::Add, a, b) => {
            [a, b]
                .iter()
                .all(|side| is_at_least(side, slot) || is_positive(side))
                && !(is_positive(a) && is_positive(b))
        }
        ExprKind::Arithmetic(Arithmetic::Power, base, exponent) => {
            is_at_least(base, slot) && is_positive(exponent)
        }
        _ => amount.is_local(slot),
    }
}

/// Whether a loop does not name the pile, or only to stop there, when its amounts are too large anyway.
fn is_free_of_pile(step: &Step, amounts: &[Expr], pile: Slot) -> bool {
    match step {
        Step::For(Pattern::Slot(slot, _), source)
            if let ExprKind::Range {
                low,
                high: Some(high),
                step: None,
            } = &source.kind
                && high.is_local(pile) =>
        {
            matches!(low.kind, ExprKind::Constant(Value::Int(0..)))
                && amounts.iter().all(|amount| is_at_least(amount, *slot))
        }
        _ => !step.expr().mentions(pile),
    }
}

/// Whether a clause takes an amount from the one pile, and would choose the same ones for any pile that holds them.
fn ignores_pile(rules: &Rules, clause: usize) -> bool {
    let (clause, pile) = (&rules.clauses[clause], rules.fields[0].slot);
    let (Target::Numbers(target) | Target::Written(target)) = &clause.target;
    let [
        Expr {
            kind: ExprKind::Arithmetic(Arithmetic::Subtract, from, taken),
            ..
        },
    ] = &target[..]
    else {
        return false;
    };
    let (steps, amounts) = match &clause.steps[..] {
        [earlier @ .., ClauseStep::ForAmount { slot, listed, .. }] if taken.is_local(*slot) => {
            (earlier, &listed[..])
        }
        steps => (steps, std::slice::from_ref(&**taken)),
    };
    let is_free = |amount: &Expr| match &amount.kind {
        ExprKind::SetOf(code) | ExprKind::ListOf(code) => {
            !code.value.mentions(pile)
                && code
                    .steps
                    .iter()
                    .all(|step| is_free_of_pile(step, std::slice::from_ref(&code.value), pile))
        }
        _ => !amount.mentions(pile),
    };
    from.is_local(pile)
        && amounts.iter().all(is_free)
        && steps.iter().all(|step| match step {
            ClauseStep::Plain(step) => is_free_of_pile(step, amounts, pile),
            ClauseStep::ForRising(rising) => is_free_of_pile(rising.step(), amounts, pile),
            other => !other.exprs().iter().any(|expr| expr.mentions(pile)),
        })
}
