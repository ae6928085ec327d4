//! A question whose kind a front end has chosen, and whose operands the user has written.

use itertools::Itertools;

use super::ast::{Statement, StatementKind};
use super::{Builder, Pair, Rule, Span};
use crate::error::Result;

/// What [`Session::ask`](crate::Session::ask) asks. Each is the statement of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Request {
    /// Takes a condition.
    Prove,
    /// Takes a game.
    Show,
    /// Takes a game.
    Period,
    /// Takes a game, or a position with names for its numbers.
    Formula {
        /// Whether to show the proofs.
        is_explained: bool,
    },
    /// Takes a game and ranges, or a position.
    Table,
    /// Takes the same.
    Plot,
    /// Takes a position.
    Explain {
        /// Whether to leave nothing out.
        is_full: bool,
    },
    /// Takes a position, and perhaps `as left` or `as right`.
    Play {
        /// Whether the player goes second.
        solver_starts: bool,
    },
}

impl Request {
    /// Its keyword, and the grammar of what follows that.
    pub(super) fn syntax(self) -> (&'static str, Rule) {
        match self {
            Request::Prove => ("prove", Rule::asked_condition),
            Request::Show => ("show", Rule::asked_game),
            Request::Period => ("period", Rule::asked_game),
            Request::Formula { .. } => ("formula", Rule::asked_game),
            Request::Table => ("table", Rule::asked_operands),
            Request::Plot => ("plot", Rule::asked_operands),
            Request::Explain { .. } => ("explain", Rule::asked_subject),
            Request::Play { .. } => ("play", Rule::asked_match),
        }
    }
}

impl Builder {
    pub(super) fn request(&mut self, request: Request, operands: Vec<Pair>) -> Result<Statement> {
        let span = operands
            .iter()
            .map(|pair| self.span(pair))
            .reduce(|first, last| first.to(&last));
        let subject = operands
            .iter()
            .find(|pair| pair.as_rule() == Rule::subject)
            .map(|pair| self.subject(pair))
            .transpose()?
            .flatten();
        let side = operands
            .iter()
            .find(|pair| pair.as_rule() == Rule::player)
            .map(super::players::player);
        let mut exprs: Vec<_> = operands
            .into_iter()
            .filter(|pair| pair.as_rule() == Rule::expr)
            .map(|pair| self.expr(pair))
            .try_collect()?;
        let kind = match request {
            Request::Prove => StatementKind::Prove(exprs.remove(0)),
            Request::Show => StatementKind::Show(exprs.pop()),
            Request::Period => StatementKind::Period(exprs.pop()),
            Request::Formula { is_explained } => StatementKind::Formula(exprs.pop(), is_explained),
            Request::Table => StatementKind::Table(exprs),
            Request::Plot => StatementKind::Plot(exprs),
            Request::Explain { is_full } => StatementKind::Explain(subject, is_full),
            Request::Play { solver_starts } => StatementKind::Play(
                subject,
                super::ast::Seating {
                    solver_starts,
                    side,
                },
            ),
        };
        Ok(Statement {
            kind,
            span: span.unwrap_or_else(|| Span::new(&self.source, 0..0)),
            notes: Vec::new(),
            has_keyword: false,
        })
    }
}
