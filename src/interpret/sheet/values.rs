//! Answers that are values, as students write them. None may work anything out for itself.

use itertools::Itertools;

use super::key::Fault;
use crate::compile::{Compiler, Scope, Siblings};
use crate::effort;
use crate::engine;
use crate::error::{Error, Result};
use crate::eval::Evaluator;
use crate::interpret::Session;
use crate::ir::{Position, Set, Value};
use crate::operators::Arithmetic;
use crate::syntax;
use crate::syntax::ast::{Expr, ExprKind};
use crate::theory::{Outcome, Periodicity};

/// From here up, a number may be written as a calculation, such as `10^18 - 1`.
const LARGE: u64 = 1_000_000;

pub fn words(answer: &str) -> Vec<String> {
    syntax::words(answer).map(str::to_lowercase).collect()
}

/// Whether it says that there is none.
pub fn is_none(answer: &str) -> bool {
    let (words, is_one_of) = (words(answer), |word: &String, known: &str| {
        known.split(' ').any(|own| own == word)
    });
    let is_denial = |word| is_one_of(word, "none no nothing empty nil");
    match words.is_empty() {
        true => ["{}", "[]", "()", "∅", "-", "−", "–"].contains(&&*answer.replace(' ', "")),
        false => {
            words.iter().any(is_denial)
                && words.iter().all(|word| {
                    is_denial(word)
                        || is_one_of(word, "there is are the winning move moves set exists exist")
                })
        }
    }
}

pub fn truth(answer: &str) -> Option<bool> {
    match &words(answer).join(" ")[..] {
        "yes" | "true" | "y" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}

/// `None` unless its words say one thing.
fn outcome_meant(answer: &str) -> Option<Outcome> {
    let words = words(
        &answer
            .to_lowercase()
            .replace("to move", "mover")
            .replace("player 1", "first")
            .replace("player 2", "second")
            .replace("player one", "first")
            .replace("player two", "second"),
    );
    let has = |known: &str| {
        words
            .iter()
            .any(|word| known.split(' ').any(|own| own == word))
    };
    let sides = [
        ("l left positive", Outcome::L),
        ("r right negative", Outcome::R),
    ]
    .into_iter()
    .filter(|(names, _)| has(names));
    if let Some(sides) = Some(sides.map(|(_, side)| side).collect_vec()).filter(|sides| {
        !sides.is_empty() && !has("first 1st next mover starter second 2nd previous n p")
    }) {
        return sides
            .into_iter()
            .exactly_one()
            .ok()
            .filter(|_| !has("not t cannot or lose loses losing lost loss d draw drawn"));
    }
    let (wins, loses) = (
        has("win wins winning won"),
        has("lose loses losing lost loss"),
    );
    let player = match (
        has("first 1st next mover starter"),
        has("second 2nd previous"),
    ) {
        _ if wins && loses && !has("n p") || has("not t cannot or") => return None,
        (true, true) => return None,
        (false, true) => Some(loses),
        (true, false) => Some(!loses),
        (false, false) => (wins != loses && !has("nobody neither")).then_some(wins),
    };
    let by_player = player.map(|first_wins| if first_wins { Outcome::N } else { Outcome::P });
    let named = [
        ("n fuzzy", Outcome::N),
        ("p", Outcome::P),
        ("d draw drawn tie nobody neither", Outcome::D),
    ]
    .into_iter()
    .filter(|(names, _)| has(names));
    named
        .map(|(_, outcome)| outcome)
        .chain(by_player)
        .all_equal_value()
        .ok()
}

pub fn outcome(answer: &str, right: Outcome) -> Result<Fault> {
    let given = outcome_meant(answer)
        .ok_or_else(|| Error::input("write the outcome's letter, or say which player wins"))?;
    Ok((given != right).then(|| {
        match right {
            Outcome::P => "It is a P-position: the player to move loses.",
            Outcome::N => "It is an N-position: the player to move wins.",
            Outcome::D => "It is a draw: neither player can force a win.",
            Outcome::L => "It is an L-position: Left wins, whoever starts.",
            Outcome::R => "It is an R-position: Right wins, whoever starts.",
        }
        .to_string()
    }))
}

/// The first player is the one who starts.
pub fn winner(answer: &str, right: Outcome, starter: crate::theory::Player) -> Result<Fault> {
    let given = outcome_meant(answer)
        .ok_or_else(|| Error::input("write Left or Right, or that it is a draw"))?;
    let truth = right.player().map_or("it is a draw".to_string(), |winner| {
        format!("{winner} wins")
    });
    Ok((given.winner(starter) != right).then(|| format!("If {starter} starts, {truth}.")))
}

/// The period, and perhaps the pile from which it holds.
pub fn period(answer: &str, right: Periodicity) -> Result<Fault> {
    let words = words(&answer.to_lowercase().replace("pre-period", "preperiod"));
    let mut numbers = words
        .iter()
        .filter_map(|word| word.parse::<i64>().ok())
        .collect_vec();
    if numbers.len() == 2
        && words
            .iter()
            .find(|word| word.ends_with("period"))
            .is_some_and(|word| word == "preperiod")
        && words[0].parse::<i64>().is_err()
    {
        numbers.reverse();
    }
    let expected = [right.period, right.preperiod, right.saltus];
    if numbers.is_empty() || numbers.len() > expected.len() || answer.contains(['+', '*', '^']) {
        return Err(Error::input("write the period as a number"));
    }
    Ok((!expected.starts_with(&numbers)).then(|| {
        format!(
            "The least period is {}, from the pile {} on.",
            right.period, right.preperiod
        )
    }))
}

/// Whether it only spells a value out.
fn is_literal(expr: &Expr, may_calculate: bool) -> bool {
    let inner = match &expr.kind {
        ExprKind::Number(_)
        | ExprKind::BigNumber(_)
        | ExprKind::Board
        | ExprKind::Graph(_)
        | ExprKind::Name
        | ExprKind::Ups(_) => return true,
        ExprKind::Call(callee, items)
            if may_calculate && matches!(callee.as_name(), Some("sqrt" | "star")) =>
        {
            items.iter().map(|item| &item.value).collect()
        }
        ExprKind::Arithmetic(
            Arithmetic::Add
            | Arithmetic::Subtract
            | Arithmetic::Multiply
            | Arithmetic::Divide
            | Arithmetic::Power,
            ..,
        ) if may_calculate => expr.kind.children(),
        ExprKind::Negate(_)
        | ExprKind::Form(_)
        | ExprKind::Star(_)
        | ExprKind::Switch(_)
        | ExprKind::Group(_)
        | ExprKind::Collection(..)
        | ExprKind::Range { .. }
        | ExprKind::Infinite(_) => expr.kind.children(),
        _ => return false,
    };
    inner.iter().all(|part| is_literal(part, may_calculate))
}

/// In a scope of its own, and with nobody to answer questions.
pub fn literal(written: &str, may_calculate: bool, session: &Session) -> Result<Value> {
    let expr = syntax::expression("the answer", written)?;
    if !is_literal(&expr, may_calculate) {
        return Err(Error::input(
            "an answer gives the value itself, and not a way to work it out",
        ));
    }
    value_of_literal(&expr, session)
}

pub fn value_of_literal(expr: &Expr, session: &Session) -> Result<Value> {
    let (scope, budget) = (
        Scope::new(session.state.scope.catalogue.clone()),
        &session.engine.budget,
    );
    let code = Compiler::new(&scope, &Siblings::default()).expr(expr)?;
    let value = budget.attempt(effort::READING_AN_ANSWER, || {
        Evaluator::for_rules(budget).eval(&code, &mut Vec::new())
    })?;
    value
        .filter(|value| !value.is_endless())
        .ok_or_else(|| Error::input("it does not end"))
}

/// In an answer, `0.25` is a quarter and no code.
pub fn decimal(written: &str) -> Option<Value> {
    let (whole, places) = written.split_once('.')?;
    let numerator: i64 = [whole, places].concat().parse().ok()?;
    let denominator = 10_i64.checked_pow(places.len().try_into().ok()?)?;
    let number = crate::ir::Exact::from(denominator)
        .reciprocal()
        .and_then(|unit| unit.multiply(&numerator.into()));
    number.ok().map(Value::from)
}

fn has_large_numbers(value: &Value) -> bool {
    match value {
        Value::Int(number) => number.unsigned_abs() >= LARGE,
        Value::List(items) => items.iter().any(has_large_numbers),
        other => {
            matches!(other, Value::Big(_) | Value::Exact(_) | Value::Canonical(_))
                || other
                    .listed_members()
                    .is_some_and(|members| members.iter().any(has_large_numbers))
        }
    }
}

/// A position as a student gives it: by its numbers alone.
fn without_games(value: &Value) -> Value {
    let numbers = |position: &Position| {
        let fields = position
            .parts
            .iter()
            .flat_map(|part| (0..part.declared().len()).map(|place| part.value_at(place)));
        fields
            .exactly_one()
            .unwrap_or_else(|several| several.collect_vec().into())
    };
    match value {
        Value::Position(position) => numbers(position),
        Value::List(items) => items.iter().map(without_games).collect_vec().into(),
        _ => value.listed_members().map_or(value.clone(), |members| {
            Set::of(members.iter().map(without_games).collect()).into()
        }),
    }
}

/// Commas in place of `;`, line ends, `and`, and the spaces between numbers.
pub fn with_commas(list: &str) -> String {
    let spaced = list
        .replace([';', '\n'], ", ")
        .replace(" and ", ", ")
        .replace(" or ", ", ")
        .replace(")(", ") (");
    let is_end = |word: &str| word.ends_with(|c: char| c.is_ascii_digit() || c == ')');
    let is_start = |word: &str| word.starts_with(|c: char| c.is_ascii_digit() || c == '(');
    let words = spaced.split_whitespace().chain([""]).tuple_windows();
    words
        .map(|(word, next)| {
            if is_end(word) && is_start(next) {
                format!("{word},")
            } else {
                word.to_string()
            }
        })
        .join(" ")
        .replace(",,", ",")
}

/// `g(100) = mex{0, 1} = 2` gives its value last. Anything that could offer a second value is left whole.
pub fn last_side(answer: &str) -> &str {
    let offers_a_value = |side: &str| {
        let first = side.split(',').next().unwrap_or(side);
        first.trim().parse::<i64>().is_ok()
            || side.contains([';', '<', '>', '!'])
            || side.contains(" or ")
    };
    answer
        .rsplit_once('=')
        .filter(|(sides, _)| !sides.split('=').any(offers_a_value))
        .map_or(answer, |(_, last)| last)
}

pub fn value(
    answer: &str,
    right: &Value,
    is_unordered: bool,
    session: &mut Session,
) -> Result<Fault> {
    let wrong = || {
        Some(format!(
            "The answer is {}.",
            right.brief().trim_matches('`')
        ))
    };
    if let Value::Bool(right) = right {
        return truth(answer)
            .map(|given| {
                (given != *right)
                    .then(|| format!("The answer is {}.", if *right { "yes" } else { "no" }))
            })
            .ok_or_else(|| Error::input("write yes or no"));
    }
    let (written, has_values) = (
        last_side(answer).trim(),
        crate::ir::Nature::of_value(right).is_partizan && !matches!(right, Value::Position(_)),
    );
    // For a Grundy value, `*2` is 2.
    let written = &if has_values && !written.contains('"') {
        super::forms::in_our_notation(written)
    } else {
        written.trim_start_matches('*').to_string()
    };
    if written.replace(' ', "") == right.to_string().replace(' ', "") {
        return Ok(None);
    }
    let right = &without_games(right);
    if !right.is_collection() {
        let given = match decimal(written) {
            Some(number) => number,
            None => literal(written, has_large_numbers(right), session)?,
        };
        return Ok(wrong().filter(|_| given != *right));
    }
    let listed = if is_none(written) {
        String::new()
    } else {
        with_commas(written)
    };
    let given = literal(&format!("[{listed}]"), has_large_numbers(right), session)?;
    let budget = session.engine.budget.clone();
    let read = budget.attempt(effort::READING_AN_ANSWER, || {
        let mut evaluator = Evaluator::for_rules(&budget);
        let (right, given) = (evaluator.items(right)?, evaluator.items(&given)?);
        // The brackets around the whole answer are its own, unless it is one item that is itself a list.
        let is_one_item =
            right.first().is_some_and(Value::is_collection) && written.starts_with('(');
        let given = match &given[..] {
            [only] if only.is_collection() && !is_one_item => evaluator.items(only)?,
            _ => given,
        };
        Ok([right, given].map(|items| {
            if is_unordered {
                Set::of(items.to_vec()).into()
            } else {
                Value::List(items)
            }
        }))
    })?;
    let [right, given] = read.ok_or_else(|| Error::input("it has too many members"))?;
    let remarks = engine::wrong_members(&mut session.engine, &right, &given)?;
    Ok((right != given).then(|| {
        if remarks.is_empty() {
            wrong().unwrap_or_default()
        } else {
            remarks.join(" ")
        }
    }))
}
