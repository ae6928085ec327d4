//! Text that has a meaning, but probably not the one that its writer had in mind.

use std::rc::Rc;

use crate::budget::Budget;
use crate::effort;
use crate::error::Error;
use crate::eval::{Evaluator, GO_ON, Offer, STOP};
use crate::ir::{Instance, Part};
use crate::operators::Relation;
use crate::source::Span;
use crate::syntax::ast::{Expr, ExprKind};

/// The piles at which a game with `last` is tried for a first move.
const OPENING_PILES: std::ops::RangeInclusive<i64> = 0..=64;

/// About an expression that stands as a statement.
pub fn about_value(expr: &Expr) -> Option<Error> {
    let asks_value = |expr: &Expr| match &expr.kind {
        ExprKind::Call(callee, _) => callee
            .as_name()
            .is_some_and(|name| name.eq_ignore_ascii_case("g")),
        _ => false,
    };
    match &expr.kind {
        ExprKind::Compare(left, rest)
            if asks_value(left)
                && matches!(rest[..], [(Relation::Equal, _)])
                && !expr.span.text().contains("==")
                && !left.contains(&|inner| inner.as_name() == Some("n")) =>
        {
            Some(
                Error::input("this compares two values; it sets nothing")
                    .at(&expr.span)
                    .help(format!(
                        "values follow from the moves alone; to test an answer, write `check {}`",
                        expr.span.one_line()
                    )),
            )
        }
        ExprKind::Call(_, items)
            if asks_value(expr)
                && matches!(&items[..], [only] if matches!(only.value.kind, ExprKind::Range { .. })) =>
        {
            let range = items[0].value.span.one_line();
            Some(
                Error::input("this is one value, that of all these piles together")
                    .at(&expr.span)
                    .help(format!(
                        "for the value of each, write `table {range}` or `[g(n) for n in {range}]`"
                    )),
            )
        }
        _ => None,
    }
}

pub fn about_game(game: &Rc<Instance>, definition: &Span, budget: &Budget) -> Option<Error> {
    let rules = &game.rules;
    let may_open = |pile: i64| {
        let opening = Part::new(game, &[&vec![pile; rules.fields.len()][..], &[0]].concat());
        !matches!(
            budget.attempt(effort::WARNING, || Evaluator::for_rules(budget)
                .has_move(&opening)),
            Ok(Some(false))
        )
    };
    if rules.has_last()
        && !rules.has_objects()
        && !rules.has_first
        && !OPENING_PILES.into_iter().any(may_open)
    {
        let error = Error::input(
            "these rules allow no first move, since `last` is 0 until somebody has moved",
        );
        return Some(
            error
                .at(rules
                    .clauses
                    .first()
                    .map_or(definition, |clause| &clause.span))
                .help("say how play starts, as in `first take 1..n-1`"),
        );
    }
    // A rule that lets every pile pass is meant to.
    let passes =
        |pile: i64| passing_clause(&Part::new(game, &[pile]), budget).map(|clause| (pile, clause));
    let is_plain = rules.is_plain_pile() && rules.requires.is_empty();
    let (pile, clause) = (0..2)
        .filter(|_| is_plain)
        .find_map(passes)
        .filter(|_| (10..12).all(|pile| passes(pile).is_none()))?;
    let error = Error::input(format!(
        "this lets the pile {pile} move to itself, so play need never end"
    ))
    .at(&clause);
    Some(error.help(format!(
        "`move to` gives the new pile, and `take` the amount; to rule this move out, end the \
         clause with `if {} > {pile}`",
        rules.fields[0].name
    )))
}

fn passing_clause(part: &Part, budget: &Budget) -> Option<Span> {
    let mut found = None;
    let mut look = |option: &Offer| {
        found = Some(option.clause)
            .filter(|_| option.result == std::slice::from_ref(part))
            .map(|clause| clause.span.clone());
        if found.is_some() { STOP } else { GO_ON }
    };
    let _ = budget.attempt(effort::WARNING, || {
        Evaluator::for_rules(budget).each_move(part, &mut look)
    });
    found
}
