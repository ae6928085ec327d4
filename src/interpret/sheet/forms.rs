//! Answers that are canonical forms, in this language's notation or a textbook's.

use itertools::Itertools;

use super::key::Fault;
use super::values;
use crate::canonical::Canonical;
use crate::error::{Error, Result};
use crate::interpret::Session;
use crate::operators::Arithmetic;
use crate::syntax::{
    self,
    ast::{Expr, ExprKind},
};

/// `2*`, `↑*2` and `1↑` are sums, and in `{2 || 1 | 0}` the longer bar divides first.
pub fn in_our_notation(answer: &str) -> String {
    let text = answer
        .replace(['⋆', '★', '☆'], "*")
        .replace("+-", "±")
        .replace("+/-", "±")
        .replace("⇑", "2*↑")
        .replace("⇓", "2*↓");
    let mut sums = String::new();
    for (place, c) in text.char_indices() {
        let (before, after) = (
            text[..place].chars().next_back(),
            text[place + c.len_utf8()..].trim_start(),
        );
        let is_multiple = c == '*'
            && (after.starts_with(['↑', '↓', '{', '('])
                || after.starts_with("up")
                || after.starts_with("down"));
        if "*↑↓".contains(c)
            && !is_multiple
            && before.is_some_and(|before| before.is_alphanumeric() || "↑↓}".contains(before))
        {
            sums += " + ";
        }
        sums.push(c);
    }
    with_braces(&sums)
}

fn with_braces(text: &str) -> String {
    let mut open = vec![String::new()];
    for c in text.chars() {
        match (c, open.len()) {
            ('{', _) => open.push(String::new()),
            ('}', 2..) => {
                let inner = open.pop().unwrap_or_default();
                // Inner forms have been closed already, and their bars are hidden until the end.
                let hidden = format!("{{{}}}", divided(&inner)).replace('|', "\u{1}");
                open.last_mut()
                    .into_iter()
                    .for_each(|outer| *outer += &hidden);
            }
            _ => open.last_mut().into_iter().for_each(|own| own.push(c)),
        }
    }
    let whole = open.join("{");
    if whole.contains('|') {
        format!("{{{}}}", divided(&whole))
    } else {
        whole
    }
    .replace('\u{1}', "|")
}

/// With braces around each side that has a bar of its own.
fn divided(inner: &str) -> String {
    let bar = (1..=4)
        .rev()
        .map(|length| "|".repeat(length))
        .find(|bar| inner.contains(bar));
    let side = |side: &str| {
        if side.contains('|') {
            format!("{{{}}}", divided(side))
        } else {
            side.to_string()
        }
    };
    bar.filter(|bar| bar.len() > 1)
        .map_or(inner.to_string(), |bar| {
            inner.splitn(2, &bar).map(side).join("|")
        })
}

/// What a term of a sum may be.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Number,
    Ups,
    Star,
    Switch,
}

/// `None` if some term is none of those.
fn terms(expr: &Expr) -> Option<Vec<Term>> {
    let is_word =
        |word: &Expr, words: &[&str]| word.as_name().is_some_and(|name| words.contains(&name));
    let inner = || {
        let each = expr.kind.children().into_iter().map(terms);
        each.collect::<Option<Vec<_>>>().map(|lists| lists.concat())
    };
    match &expr.kind {
        ExprKind::Number(_) | ExprKind::BigNumber(_) => Some(vec![Term::Number]),
        ExprKind::Ups(_) => Some(vec![Term::Ups]),
        ExprKind::Star(_) => Some(vec![Term::Star]),
        ExprKind::Switch(_) => Some(vec![Term::Switch]),
        ExprKind::Call(callee, _) if is_word(callee, &["star"]) => Some(vec![Term::Star]),
        _ if is_word(expr, &["star"]) => Some(vec![Term::Star]),
        _ if is_word(expr, &["up", "down"]) => Some(vec![Term::Ups]),
        ExprKind::Group(_) | ExprKind::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, ..) => {
            inner()
        }
        ExprKind::Negate(_) | ExprKind::Arithmetic(..) => Some(vec![
            inner()?
                .into_iter()
                .max()
                .filter(|&term| term <= Term::Ups)?,
        ]),
        _ => None,
    }
}

/// Whether nothing is left to simplify: each form has just the options of its value, and a sum is of a number and either
/// a switch, or ups and a star.
fn is_simplest(expr: &Expr, session: &Session) -> Result<bool> {
    let own = match &expr.kind {
        ExprKind::Form(sides) => {
            let value = values::value_of_literal(expr, session)?.canonical()?;
            let mut is_canonical = true;
            for (player, side) in crate::theory::Player::BOTH.into_iter().zip(sides) {
                let written: Vec<Canonical> = side
                    .iter()
                    .map(|option| values::value_of_literal(option, session)?.canonical())
                    .try_collect()?;
                let options = crate::canonical::Algebra::with(&session.engine.budget, |algebra| {
                    algebra.options(&value, player)
                })?;
                is_canonical &= written.iter().sorted().eq(options.iter().sorted());
            }
            is_canonical
        }
        ExprKind::Negate(_) | ExprKind::Arithmetic(..) => terms(expr).is_some_and(|mut terms| {
            terms.retain(|&term| term != Term::Number);
            terms.sort();
            matches!(terms[..], [] | [_] | [Term::Ups, Term::Star])
        }),
        _ => true,
    };
    expr.kind
        .children()
        .into_iter()
        .try_fold(own, |so_far, inner| {
            Ok(so_far && is_simplest(inner, session)?)
        })
}

pub fn fault(answer: &str, right: &Canonical, session: &Session) -> Result<Fault> {
    let answer = values::last_side(answer).trim();
    let written = values::decimal(answer)
        .map_or_else(|| in_our_notation(answer), |number| number.to_string());
    let given = values::literal(&written, true, session)?
        .canonical()
        .map_err(|_| Error::input("write a value, such as `3/4`, `*2`, `↑` or `{2 | -1}`"))?;
    Ok(match given == *right {
        true if is_simplest(&syntax::expression("the answer", &written)?, session)? => None,
        true => Some(format!(
            "This is equal to the answer, but is not simplified: the canonical form is {right}."
        )),
        false => Some(format!("The answer is {right}.")),
    })
}
