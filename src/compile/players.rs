//! What only games with two sides have: owners of moves, and values as they are written.

use super::Compiler;
use crate::canonical::Simple;
use crate::error::{Error, Result};
use crate::ir::Synthesis;
use crate::ir::{Builtin, Expr, ExprKind, Nature, Position, Value};
use crate::source::Span;
use crate::syntax::ast::{self, ClauseKind, ExprKind as Syntax};

/// The words that range in a `prove`, unless it is about players.
pub const PLAYERS_WORDS: [&str; 5] = ["L", "R", "up", "down", "star"];

pub fn simple(simple: Simple) -> Value {
    Value::Canonical(simple.into())
}

/// An unmarked move after `left:` looks like one more of Left's, so it may not stand there.
pub fn check_order<'c>(block: impl Iterator<Item = &'c ast::Clause>) -> Result<()> {
    let mut marked = None;
    for clause in block {
        if let ClauseKind::Owned {
            player,
            has_braces: false,
            ..
        } = &clause.kind
        {
            marked = Some(player.to_string().to_lowercase());
        } else if let (Some(word), Some(shared)) = (&marked, clause.shared_move()) {
            return Err(Error::input(format!("`{word}:` gives away only one move, so this one could be meant for either player or both"))
                .at(&shared.span)
                .help(format!("for several moves of one player, use braces: `{word} {{ take 1; take 3 }}`\nwrite a move that is open to both before any `left:` or `right:`")));
        }
    }
    Ok(())
}

pub fn coins_that_do_not_add() -> Error {
    Error::input("a game of `coins` is the sum of its heads only if it is impartial, and has no named ending")
        .help("play it on a board instead: `game t(b: board) { left: change \"H\" to \"T\"; … }`")
}

impl Compiler<'_> {
    pub(super) fn form(&mut self, sides: &[Vec<ast::Expr>; 2], span: &Span) -> Result<ExprKind> {
        let make = Synthesis(span);
        let side = |options: &Vec<ast::Expr>| {
            Ok(make.list(
                options
                    .iter()
                    .map(|option| self.number(option))
                    .collect::<Result<_>>()?,
            ))
        };
        Ok(make
            .call(
                "a form",
                sides.iter().map(side).collect::<Result<Vec<Expr>>>()?,
            )
            .kind)
    }

    /// Where every question is about misère play, no value may stand for a game.
    pub(super) fn check_not_misere_value(&self, kind: &ExprKind, span: &Span) -> Result<()> {
        let is_value = match kind {
            ExprKind::Constant(value) => matches!(value, Value::Canonical(_)),
            ExprKind::Builtin(builtin, _) => builtin.is_of_values(),
            _ => false,
        };
        match is_value && self.scope.misere && self.game.is_none() {
            true => Err(Position::value_in_misere(span.one_line()).at(span)),
            false => Ok(()),
        }
    }

    /// Whether a `prove` names a partizan game or a function of values, or asks about a current game that is partizan.
    pub(super) fn is_about_players(&self, condition: &ast::Expr) -> bool {
        let is_partizan =
            |value: Option<&Value>| value.is_some_and(|value| Nature::of_value(value).is_partizan);
        condition.contains(&|expr| match &expr.kind {
            Syntax::Name => is_partizan(self.scope.get(expr.span.text())),
            Syntax::Call(callee, _) | Syntax::Index(callee, _)
                if let Some(name) = callee.as_name().filter(|name| !self.is_users(name)) =>
            {
                let name = name.to_lowercase();
                ["value", "winner"].contains(&name.as_str())
                    || Builtin::named(&name).is_some_and(Builtin::is_of_values)
                    || name == "outcome" && is_partizan(self.scope.current.as_ref())
                    || is_partizan(self.scope.catalogue.game(&name).ok().flatten().as_ref())
            }
            other => matches!(
                other,
                Syntax::Form(_) | Syntax::Star(_) | Syntax::Ups(_) | Syntax::Switch(_)
            ),
        })
    }
}
