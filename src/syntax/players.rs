//! The syntax of the two players, named endings and values, from the parser's pairs.

use super::ast::{Bracket, ClauseKind, Expr, ExprKind, Seating};
use super::{Builder, Pair, Rule, child, optional};
use crate::error::{Error, Result};
use crate::operators::{Arithmetic, Ending};
use crate::theory::Player;

/// The advice for a star that follows a value directly, as textbooks write it.
pub const TEXTBOOK_STAR: &str = "a star is added with `+`: `2 + *` for 2*, `↑ + *` for ↑*, and `↑ + *2` for ↑*2; a multiple is `2*up`";

/// From `left` or `right`, or from `-L-` or `-R-`.
pub fn player(word: &Pair) -> Player {
    if word.as_str().contains(['l', 'L']) {
        Player::Left
    } else {
        Player::Right
    }
}

pub fn seating(play: &Pair) -> Seating {
    Seating {
        solver_starts: optional(play, Rule::kw_second).is_some(),
        side: optional(play, Rule::player).as_ref().map(player),
    }
}

fn is_spelt_out(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Name => ["up", "down"].contains(&expr.span.text()),
        ExprKind::Negate(_)
        | ExprKind::Switch(_)
        | ExprKind::Arithmetic(Arithmetic::Divide | Arithmetic::Multiply, ..) => {
            expr.kind.children().into_iter().all(is_spelt_out)
        }
        other => matches!(
            other,
            ExprKind::Number(_) | ExprKind::Ups(_) | ExprKind::Form(_)
        ),
    }
}

/// Refuses a product that a textbook would read as a sum with a star. Outside a form, only an arrow can start one.
pub fn check_product(expr: &Expr, is_in_form: bool) -> Result<()> {
    let ExprKind::Arithmetic(Arithmetic::Multiply, left, right) = &expr.kind else {
        return Ok(());
    };
    let sign = &expr.span.source.text[left.span.range().end..right.span.range().start];
    let is_doubtful = match is_in_form {
        true => {
            is_spelt_out(left)
                && right
                    .span
                    .text()
                    .starts_with(|c: char| c.is_ascii_digit() || "-−–±".contains(c))
                && (sign.starts_with('*') || is_spelt_out(right))
        }
        false => left.span.text().ends_with(['↑', '↓', '⇑', '⇓']) && sign.starts_with('*'),
    };
    match is_doubtful && sign.contains('*') {
        true => Err(Error::input("this `*` could be a star or a product")
            .at(&expr.span)
            .help(TEXTBOOK_STAR)),
        false => Ok(()),
    }
}

fn check_option(option: &Expr) -> Result<()> {
    check_product(option, true)?;
    match &option.kind {
        ExprKind::Compare(..) | ExprKind::Logic(..) | ExprKind::Is(..) | ExprKind::Not(_) => Err(
            Error::input("`{… | …}` is a game's value, so a condition cannot stand in it")
                .at(&option.span)
                .help("for a set, write `{k for k in S if c}`"),
        ),
        ExprKind::Arithmetic(..) | ExprKind::Negate(_) | ExprKind::Switch(_) => option
            .kind
            .children()
            .into_iter()
            .try_for_each(check_option),
        _ => Ok(()),
    }
}

impl Builder {
    pub(super) fn owned(&mut self, pair: &Pair) -> Result<ClauseKind> {
        let inner = pair
            .clone()
            .into_inner()
            .next_back()
            .expect("a player is followed by moves");
        let has_braces = inner.as_rule() == Rule::block;
        Ok(ClauseKind::Owned {
            player: player(&child(pair, Rule::player)),
            clauses: if has_braces {
                self.block(inner)?
            } else {
                vec![self.clause(inner)?]
            },
            has_braces,
        })
    }

    pub(super) fn ending(&mut self, pair: &Pair) -> Result<ClauseKind> {
        let has = |rule| optional(pair, rule).is_some();
        let ending = match (
            optional(pair, Rule::player).as_ref().map(player),
            has(Rule::kw_wins),
        ) {
            _ if has(Rule::kw_draw) => Ending::Draw,
            (Some(winner), true) => Ending::Wins(winner),
            (Some(loser), false) => Ending::Wins(loser.opponent()),
            (None, true) => Ending::MoverWins,
            (None, false) => Ending::MoverLoses,
        };
        Ok(ClauseKind::Ending(ending, self.inner_expr(pair)?))
    }

    /// `pair` holds Left's options, and `right` those of Right.
    pub(super) fn form(&mut self, pair: &Pair, right: &Pair) -> Result<ExprKind> {
        let mut side =
            |pair: &Pair| super::expressions::unlabelled(self.items(pair, Bracket::Square)?);
        let sides = [side(pair)?, side(right)?];
        sides.iter().flatten().try_for_each(check_option)?;
        Ok(ExprKind::Form(sides))
    }

    pub(super) fn star(&mut self, pair: &Pair) -> Result<ExprKind> {
        let size = pair
            .clone()
            .into_inner()
            .next()
            .map(|size| self.expr(size))
            .transpose()?;
        Ok(ExprKind::Star(size.map(Box::new)))
    }
}

pub fn ups(arrow: &str) -> ExprKind {
    ExprKind::Ups(match arrow {
        "↑" => 1,
        "↓" => -1,
        "⇑" => 2,
        _ => -2,
    })
}
