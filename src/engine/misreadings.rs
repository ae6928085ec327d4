//! Ways in which a refuted statement may not say what its writer meant.

use super::Statement;
use crate::answer::Misreading;
use crate::ir::{Expr, ExprKind, Slot};
use crate::operators::{Arithmetic, Connective, Relation};

/// Names that a reader takes for constants, though here they range like any other.
const CONSTANTS: [&str; 2] = ["pi", "π"];

fn descendants(expr: &Expr) -> Vec<&Expr> {
    let (mut found, mut next) = (vec![expr], 0);
    while let Some(inner) = found.get(next) {
        found.extend(inner.children());
        next += 1;
    }
    found
}

fn count(expr: &Expr, slot: Slot) -> usize {
    descendants(expr)
        .iter()
        .filter(|inner| matches!(inner.kind, ExprKind::Local(own) if own == slot))
        .count()
}

fn varies(expr: &Expr) -> bool {
    descendants(expr)
        .iter()
        .any(|inner| matches!(inner.kind, ExprKind::Local(_) | ExprKind::Ask(..)))
}

/// For `n == 8*k + 2`, the side `n`.
fn side_described(expr: &Expr, slot: Slot) -> Option<&Expr> {
    let ExprKind::Compare(left, rest, _) = &expr.kind else {
        return None;
    };
    let [(Relation::Equal | Relation::Unequal, right)] = &rest[..] else {
        return None;
    };
    let is_pattern = |side: &Expr| {
        let parts = descendants(side);
        parts
            .iter()
            .all(|part| !matches!(part.kind, ExprKind::Ask(..)))
            && parts.iter().any(|part| {
                matches!(
                    part.kind,
                    ExprKind::Arithmetic(Arithmetic::Multiply | Arithmetic::Power, ..)
                ) && count(part, slot) > 0
            })
    };
    [(&**left, right), (right, &**left)]
        .into_iter()
        .find(|(described, pattern)| {
            is_pattern(pattern) && varies(described) && count(described, slot) == 0
        })
        .map(|(described, _)| described)
}

/// The smallest condition that holds every use of the name, short of the statement's own `iff`.
fn condition_about(condition: &Expr, slot: Slot) -> &Expr {
    let ExprKind::Logic(connective, left, right) = &condition.kind else {
        return condition;
    };
    match (count(left, slot), count(right, slot), connective) {
        (0, ..) => condition_about(right, slot),
        (_, 0, _) | (.., Connective::Iff | Connective::Implies) => condition_about(left, slot),
        _ => condition,
    }
}

fn every(condition: &Expr, name: &str, slot: Slot) -> Option<Misreading> {
    let equations = descendants(condition)
        .into_iter()
        .filter_map(|part| Some((part, side_described(part, slot)?)));
    let equations: Vec<_> = equations.collect();
    let is_constant = CONSTANTS.contains(&name.to_lowercase().as_str());
    let only_describes = equations
        .iter()
        .map(|(equation, _)| count(equation, slot))
        .sum::<usize>()
        == count(condition, slot);
    let end = equations
        .first()
        .map_or("100".to_string(), |(_, described)| {
            described.span.one_line()
        });
    (is_constant || only_describes).then(|| Misreading::Every {
        name: name.to_string(),
        some: format!(
            "any({} for {name} in 0..{end})",
            condition_about(condition, slot).span.one_line()
        ),
        is_constant,
    })
}

pub fn misreadings(statement: Statement) -> Vec<Misreading> {
    let condition = statement.condition();
    let is_doubtful_power = |expr: &&Expr| matches!(&expr.kind, ExprKind::Arithmetic(Arithmetic::Power, base, exponent) if varies(base) && varies(exponent));
    let power = descendants(condition)
        .into_iter()
        .find(is_doubtful_power)
        .map(|power| Misreading::Power(power.span.one_line()));
    let unknowns = match statement {
        Statement::Prove(proposition) => &proposition.unknowns[..],
        Statement::Claim(..) => &[],
    };
    power
        .into_iter()
        .chain(
            unknowns
                .iter()
                .filter_map(|(name, slot)| every(condition, name, *slot)),
        )
        .collect()
}
