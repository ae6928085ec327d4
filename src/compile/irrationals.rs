//! The names of a `prove` that range over the irrational numbers.

use crate::error::{Error, Result};
use crate::ir::{Expr, ExprKind, Slot};
use crate::operators::{Connective, Property};

fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Logic(Connective::And, left, right) => {
            [conjuncts(left), conjuncts(right)].concat()
        }
        _ => vec![expr],
    }
}

fn hypotheses(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Logic(Connective::Implies, given, then) => {
            [conjuncts(given), hypotheses(then)].concat()
        }
        _ => Vec::new(),
    }
}

/// Those of which a hypothesis says so. Anywhere else, the test would be false for every whole number, and so is a slip.
pub fn declared(condition: &Expr, unknowns: &[(String, Slot)]) -> Result<Vec<Slot>> {
    let tested = |expr: &Expr| match &expr.kind {
        ExprKind::Is(subject, Property::Irrational) => unknowns
            .iter()
            .find(|(_, slot)| matches!(subject.kind, ExprKind::Local(own) if own == *slot)),
        _ => None,
    };
    let slots: Vec<Slot> = hypotheses(condition)
        .into_iter()
        .filter_map(tested)
        .map(|(_, slot)| *slot)
        .collect();
    let mut pending = vec![condition];
    while let Some(expr) = pending.pop() {
        if let Some((name, _)) = tested(expr).filter(|(_, slot)| !slots.contains(slot)) {
            return Err(Error::input(format!("here `{name}` ranges over whole numbers, none of which is irrational"))
                .at(&expr.span)
                .help(format!("make it a hypothesis of all the rest: `prove {name} is irrational and … implies (…)`")));
        }
        pending.extend(expr.children());
    }
    Ok(slots)
}
