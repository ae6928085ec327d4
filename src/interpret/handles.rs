//! Games, positions and moves for a program to hold and to ask about, with no text in between.

use std::fmt;
use std::rc::Rc;

use super::Session;
use super::definitions::Text;
use crate::answer::{Evaluated, Move};
use crate::engine::{self, Analyst, Played};
use crate::error::{At, ErrorKind, Result};
use crate::ir::{Part, Position, Value};
use crate::theory::{Grundy, Outcome, Player};
use crate::{Diagnostic, limits, syntax};

/// What errors call the text of an expression.
const EXPRESSION: &str = "<expression>";

/// A game. It keeps its rules when its name is defined again.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct GameHandle(Value);

/// A legal position. Sums are equal whatever the order of their parts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PositionHandle(pub(super) Position);

/// A legal move.
#[derive(Clone)]
pub struct MoveHandle {
    pub(super) from: Rc<Position>,
    pub(super) played: Played,
}

impl GameHandle {
    /// Whether a position of it can be drawn in quotes, as a board or as coins.
    pub fn takes_pictures(&self) -> bool {
        let families = super::questions::families(&self.0).unwrap_or_default();
        let mut rules = families.iter().filter_map(|family| family.rules().ok());
        rules.any(|rules| {
            rules.coins.is_some()
                || rules
                    .fields
                    .iter()
                    .any(|field| field.kind == crate::operators::FieldKind::Board)
        })
    }
}

impl PositionHandle {
    /// The numbers of each part of the sum. A token's number is its vertex's place in its graph,
    /// and that of a board, set or graph only tells it from the others of its game.
    pub fn parts(&self) -> impl Iterator<Item = &[i64]> {
        self.0.parts.iter().map(Part::declared)
    }

    /// Whether whoever cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.0.misere
    }

    /// Whether the players can have different moves. Its moves are then asked for through [`PositionHandle::with_mover`].
    pub fn is_partizan(&self) -> bool {
        self.0.nature().is_partizan
    }

    /// Whether a named ending can decide it.
    pub fn has_endings(&self) -> bool {
        self.0.nature().has_endings
    }

    /// The same position with this player to move. Its outcome is then N, P or D, its moves are that player's,
    /// and each leaves the other to move.
    pub fn with_mover(&self, mover: Player) -> PositionHandle {
        PositionHandle(self.0.with_mover(mover))
    }

    /// Who is to move, if that has been said. It has no bearing on which handles are equal.
    pub fn mover(&self) -> Option<Player> {
        self.0.mover
    }

    /// The position, if its moves are clear.
    pub(super) fn to_move(&self) -> Result<&Position> {
        match self.is_partizan() && self.0.mover.is_none() {
            true => Err(crate::error::Error::input(format!(
                "{self} is partizan, so its moves depend on the player"
            ))
            .help("say who is to move, with `with_mover`")),
            false => Ok(&self.0),
        }
    }

    /// The source of its games, as `show` gives it.
    pub fn rules(&self) -> String {
        super::questions::rules_of(&self.0.clone().into()).unwrap_or_default()
    }
}

impl MoveHandle {
    pub(super) fn all(from: &Position, moves: impl IntoIterator<Item = Played>) -> Vec<MoveHandle> {
        let from = Rc::new(from.clone());
        moves
            .into_iter()
            .map(|played| MoveHandle {
                from: from.clone(),
                played,
            })
            .collect()
    }

    /// The position that it leaves.
    pub fn to(&self) -> PositionHandle {
        PositionHandle(self.played.to.clone())
    }

    /// The move as an answer gives it.
    pub fn described(&self) -> Move {
        self.played.shown(&self.from)
    }
}

/// A handle is shown as text of the language, or for a move in words.
macro_rules! shown_as {
    ($handle:ty, $text:expr) => {
        impl fmt::Display for $handle {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&$text(self))
            }
        }

        impl fmt::Debug for $handle {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

shown_as!(GameHandle, |game: &GameHandle| game.0.to_string());
shown_as!(PositionHandle, |position: &PositionHandle| position
    .0
    .to_string());
shown_as!(MoveHandle, |own: &MoveHandle| own.described().words);

/// Asking through handles.
///
/// ```
/// use grundy::{Session, answer::{Grundy, Outcome}};
///
/// let mut session = Session::default();
/// let game = session.game("subtraction[1, 3, 4]")?;
/// let pile = session.position_of(&game, &[100])?;
/// assert_eq!(session.value(&pile)?, Grundy::Finite(0));
/// for option in session.options(&pile, 10)? {
///     assert_eq!(session.outcome(&option.to())?, Outcome::N);
/// }
/// # Ok::<(), grundy::Diagnostic>(())
/// ```
impl Session {
    /// The value of an expression.
    pub fn evaluate(&mut self, expression: &str) -> Result<Evaluated, Diagnostic> {
        self.with_value(expression, |value| Ok(engine::evaluated(&value)))
    }

    /// The game that an expression such as `kayles` or `subtraction[1, 4]` stands for.
    pub fn game(&mut self, expression: &str) -> Result<GameHandle, Diagnostic> {
        self.with_value(expression, |value| match value {
            Value::Game(_) | Value::Family(..) => Ok(GameHandle(value)),
            other => Err(other.mismatch("a game")),
        })
    }

    /// The game that was last defined or chosen with `use`.
    pub fn current_game(&self) -> Option<GameHandle> {
        self.state.scope.current_game().map(GameHandle)
    }

    /// The user's games with their names, oldest first.
    pub fn games(&self) -> Vec<(String, GameHandle)> {
        let scope = &self.state.scope;
        scope
            .games()
            .map(|(name, game)| (name.to_string(), GameHandle(scope.played(game.clone()))))
            .collect()
    }

    /// The position that an expression such as `nim(3) + kayles(5)` stands for, as `solve` reads it.
    pub fn position(&mut self, expression: &str) -> Result<PositionHandle, Diagnostic> {
        self.call(|session| {
            let expr = syntax::expression(EXPRESSION, expression)?;
            session
                .position_meant(Some(&expr), &Text::new(EXPRESSION, &[])?)
                .map(PositionHandle)
        })
    }

    /// A game's position with these numbers, or with none its start.
    pub fn position_of(
        &mut self,
        game: &GameHandle,
        numbers: &[i64],
    ) -> Result<PositionHandle, Diagnostic> {
        self.call(|Session { engine, .. }| {
            let numbers = numbers.iter().copied().map(Value::Int).collect();
            let position =
                engine.evaluate(|evaluator| evaluator.position_of(game.0.game()?, numbers))?;
            engine
                .check_legal(&position)
                .map(|()| PositionHandle(position))
        })
    }

    /// Its Grundy value.
    pub fn value(&mut self, position: &PositionHandle) -> Result<Grundy, Diagnostic> {
        self.call(|session| session.engine.grundy(&position.0))
    }

    /// Its canonical form, as `value(p)` gives it.
    pub fn canonical_form(&mut self, position: &PositionHandle) -> Result<Evaluated, Diagnostic> {
        self.call(|session| {
            Ok(engine::evaluated(&Value::Canonical(
                session.engine.canonical(&position.0)?,
            )))
        })
    }

    /// Who wins. This may be in reach where the value is not.
    pub fn outcome(&mut self, position: &PositionHandle) -> Result<Outcome, Diagnostic> {
        self.call(|session| session.engine.outcome(&position.0))
    }

    /// Its moves, but no more than `most` in each part.
    pub fn options(
        &mut self,
        position: &PositionHandle,
        most: usize,
    ) -> Result<Vec<MoveHandle>, Diagnostic> {
        self.call(|session| {
            Ok(MoveHandle::all(
                &position.0,
                engine::moves(position.to_move()?, most, &session.engine.budget)?.0,
            ))
        })
    }

    /// Its first `most` moves to P-positions.
    pub fn winning_moves(
        &mut self,
        position: &PositionHandle,
        most: usize,
    ) -> Result<Vec<MoveHandle>, Diagnostic> {
        self.call(|session| {
            Ok(MoveHandle::all(
                &position.0,
                Analyst::new(&mut session.engine)
                    .winning_moves(position.to_move()?, Some(most))?
                    .shown,
            ))
        })
    }

    /// The move that the solver would play, or `None` if there is no move.
    pub fn best_move(
        &mut self,
        position: &PositionHandle,
    ) -> Result<Option<MoveHandle>, Diagnostic> {
        self.call(|session| {
            Ok(MoveHandle::all(
                &position.0,
                Analyst::new(&mut session.engine).best_move(position.to_move()?)?,
            )
            .pop())
        })
    }

    /// What the answers through handles have assumed since the last call of this. Show them to the user.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        let warnings = self.engine.budget.assumptions.warnings();
        warnings
            .into_iter()
            .map(|warning| Diagnostic::from(warning).into_warning())
            .collect()
    }

    fn with_value<T>(
        &mut self,
        expression: &str,
        work: impl FnOnce(Value) -> Result<T>,
    ) -> Result<T, Diagnostic> {
        self.call(|session| {
            let expr = syntax::expression(EXPRESSION, expression)?;
            work(session.value_of(&expr, &Text::new(EXPRESSION, &[])?)?).at(&expr.span)
        })
    }

    /// Runs work that stands outside any statement.
    pub(super) fn call<T>(
        &mut self,
        work: impl FnOnce(&mut Session) -> Result<T>,
    ) -> Result<T, Diagnostic> {
        self.engine.budget.begin_call();
        self.engine.budget.begin_statement();
        let result = limits::with_stack(|| work(self));
        if result
            .as_ref()
            .is_err_and(|error| error.kind == ErrorKind::Memory)
        {
            self.engine.forget();
        }
        self.engine.save_tables();
        Ok(result?)
    }
}
