//! A match that is stepped move by move, by whoever plays it.

use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::definitions::Text;
use super::typed_move::{self, Meaning};
use super::{PositionHandle, Session};
use crate::answer::{Drawing, Mistake, Outcome, Review, Spot};
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::engine::{self, Analyst, Played, Scene};
use crate::error::{Error, Result};
use crate::ir::{Game, Position, Value};
use crate::{Diagnostic, MoveHandle, syntax};

/// Of more moves than this in one part, the rest are checked when they are typed.
const MOST_LISTED: usize = 5000;
/// A solver that errs looks at this many moves for one that loses.
const MOST_TRIED: usize = 64;

/// One of the two who play a [`Match`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    /// Makes the first move.
    First,
    /// The other.
    Second,
}

/// What a typed line means in a [`Match`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reading {
    /// One legal move.
    Move(Box<MoveHandle>),
    /// Any of these places in [`Match::moves`].
    Several(Vec<usize>),
    /// None, for this reason.
    Refused(String),
}

/// The positions of one play of a game.
///
/// ```
/// use grundy::{Match, Seat, Session};
///
/// let mut session = Session::default();
/// let start = session.position("nim(3, 4, 5)")?;
/// let mut game = Match::new(&mut session, start)?;
/// while let Some(best) = session.best_move(game.position())? {
///     game.play(&mut session, &best)?;
/// }
/// assert_eq!(game.winner(), Some(Seat::First));
/// # Ok::<(), grundy::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Match {
    position: PositionHandle,
    earlier: Vec<MoveHandle>,
    /// The first moves of each part, and whether those are all.
    listed: (Vec<Played>, bool),
    /// The named ending that holds, and how it goes for the player to move.
    ending: Option<(String, Outcome)>,
}

fn listed(position: &PositionHandle, session: &Session) -> Result<(Vec<Played>, bool)> {
    engine::choices(position.to_move()?, MOST_LISTED, &session.engine.budget)
}

impl Match {
    /// With no move made so far. A partizan position needs its [mover](PositionHandle::with_mover).
    pub fn new(session: &mut Session, start: PositionHandle) -> Result<Match, Diagnostic> {
        session.call(|session| Match::starting(start, session))
    }

    /// Where it stands.
    pub fn position(&self) -> &PositionHandle {
        &self.position
    }

    /// How many moves have been made.
    pub fn moves_made(&self) -> usize {
        self.earlier.len()
    }

    /// The moves so far.
    pub fn history(&self) -> &[MoveHandle] {
        &self.earlier
    }

    /// The solver's move, or `None` if there is none. In `errs` of 100 turns it looks for one that
    /// throws a win away. `luck` is any number; the same one gives the same moves.
    pub fn solvers_move(
        &self,
        session: &mut Session,
        errs: u8,
        luck: u64,
    ) -> Result<Option<MoveHandle>, Diagnostic> {
        session.call(|session| self.reply(session, errs, luck))
    }

    /// Where the match was decided. `None` until it is over, or if no move was made.
    pub fn review(&self, session: &mut Session) -> Result<Option<Review>, Diagnostic> {
        session.call(|session| self.reviewed(session))
    }

    /// Who is to move.
    pub fn turn(&self) -> Seat {
        [Seat::First, Seat::Second][self.earlier.len() % 2]
    }

    /// Whether there is no move.
    pub fn is_over(&self) -> bool {
        self.listed.0.is_empty()
    }

    /// The named ending that has decided it, as it is written.
    pub fn ending(&self) -> Option<&str> {
        self.ending.as_ref().map(|(words, _)| words.as_str())
    }

    /// `None` while there is a move, and after a draw.
    pub fn winner(&self) -> Option<Seat> {
        let stuck = if self.position.0.misere {
            Outcome::N
        } else {
            Outcome::P
        };
        let outcome = self.ending.as_ref().map_or(stuck, |(_, outcome)| *outcome);
        let turns = self.earlier.len() + usize::from(outcome == Outcome::P);
        (self.is_over() && outcome != Outcome::D).then_some([Seat::First, Seat::Second][turns % 2])
    }

    /// The moves to pick from, unless they are thousands.
    pub fn moves(&self) -> Vec<MoveHandle> {
        MoveHandle::all(&self.position.0, self.listed.0.iter().cloned())
    }

    /// Whether [`Match::moves`] leaves some out. [`Match::read`] finds those too.
    pub fn has_more_moves(&self) -> bool {
        !self.listed.1
    }

    /// What to draw.
    pub fn drawing(&self) -> Drawing {
        self.scene(&Budget::default()).drawing()
    }

    /// For each of [`Match::moves`], what it touches in [`Match::drawing`].
    pub fn spots(&self) -> Vec<Vec<Spot>> {
        let budget = Budget::default();
        let scene = self.scene(&budget);
        self.listed
            .0
            .iter()
            .map(|played| scene.spots(played))
            .collect()
    }

    /// Whether [`Match::set_up`] has a board to work on.
    pub fn has_board(&self) -> bool {
        self.scene(&Budget::default()).has_board()
    }

    /// Puts another piece on a cell of a board, and starts afresh from there. False if the spot is no such cell.
    pub fn set_up(&mut self, session: &mut Session, spot: Spot) -> Result<bool, Diagnostic> {
        session.call(|session| {
            let Some(start) = self.scene(&session.engine.budget).with_next_piece(spot)? else {
                return Ok(false);
            };
            *self = Match::starting(
                PositionHandle(start.with_mover(self.position.0.mover)),
                session,
            )?;
            Ok(true)
        })
    }

    fn scene<'s>(&'s self, budget: &'s Budget) -> Scene<'s> {
        let earlier: Vec<_> = self.earlier.iter().map(|made| &*made.from).collect();
        Scene::new(&self.position.0, &earlier, budget)
    }

    /// Reads a move as a person types it, such as `take 3 from pile 2` or `1 4 5`.
    pub fn read(&self, session: &mut Session, line: &str) -> Result<Reading, Diagnostic> {
        session.call(|session| self.reading(line, session))
    }

    /// Makes a move, which must be one from the present position.
    pub fn play(&mut self, session: &mut Session, chosen: &MoveHandle) -> Result<(), Diagnostic> {
        session.call(|session| self.advance(chosen, session))
    }

    /// Takes the latest move back. False if none has been made.
    pub fn undo(&mut self, session: &mut Session) -> Result<bool, Diagnostic> {
        session.call(|session| self.go_back(1, session))
    }

    pub(super) fn starting(position: PositionHandle, session: &Session) -> Result<Match> {
        Ok(Match {
            listed: listed(&position, session)?,
            ending: session.engine.ending_for_mover(&position.0)?,
            position,
            earlier: Vec::new(),
        })
    }

    pub(super) fn reply(
        &self,
        session: &mut Session,
        errs: u8,
        luck: u64,
    ) -> Result<Option<MoveHandle>> {
        let roll = |sides: u64| {
            xxh3_64_with_seed(
                &[sides, self.earlier.len() as u64]
                    .map(u64::to_le_bytes)
                    .concat(),
                luck,
            ) % sides
        };
        let (position, moves, mut chosen) = (&self.position.0, &self.listed.0, None);
        if !moves.is_empty() && roll(100) < u64::from(errs) {
            for played in moves
                .iter()
                .cycle()
                .skip(roll(moves.len() as u64).to_index())
                .take(moves.len().min(MOST_TRIED))
            {
                if session.engine.outcome(&played.to)? == Outcome::N {
                    chosen = Some(played.clone());
                    break;
                }
            }
        }
        let chosen = match chosen {
            None => Analyst::new(&mut session.engine).best_move(position)?,
            slip => slip,
        };
        Ok(MoveHandle::all(position, chosen).pop())
    }

    pub(super) fn reviewed(&self, session: &mut Session) -> Result<Option<Review>> {
        let Some(winner) = self.winner().filter(|_| !self.earlier.is_empty()) else {
            return Ok(None);
        };
        let losers = self
            .earlier
            .iter()
            .enumerate()
            .skip(usize::from(winner == Seat::First))
            .step_by(2);
        for (place, made) in losers.rev() {
            let outcome = session.engine.outcome(&made.from)?;
            if outcome != Outcome::P
                && let Some(better) = Analyst::new(&mut session.engine).best_move(&made.from)?
            {
                let mistake = Mistake {
                    number: place + 1,
                    from: made.from.to_string(),
                    outcome,
                    played: made.described(),
                    better: better.shown(&made.from),
                };
                return Ok(Some(Review {
                    mistake: Some(mistake),
                }));
            }
        }
        Ok(Some(Review { mistake: None }))
    }

    pub(super) fn advance(&mut self, chosen: &MoveHandle, session: &Session) -> Result<()> {
        if *chosen.from != self.position.0 || chosen.from.mover != self.position.0.mover {
            return Err(Error::input(format!(
                "that is a move from {}, but the position is {}",
                chosen.from, self.position
            )));
        }
        self.stand_at(chosen.to(), session)?;
        self.earlier.push(chosen.clone());
        Ok(())
    }

    fn stand_at(&mut self, position: PositionHandle, session: &Session) -> Result<()> {
        let Match {
            position,
            listed,
            ending,
            ..
        } = Match::starting(position, session)?;
        (self.position, self.listed, self.ending) = (position, listed, ending);
        Ok(())
    }

    pub(super) fn go_back(&mut self, moves: usize, session: &Session) -> Result<bool> {
        let Some(place) = self.earlier.len().checked_sub(moves) else {
            return Ok(false);
        };
        let position = PositionHandle((*self.earlier[place].from).clone());
        self.stand_at(position, session)?;
        self.earlier.truncate(place);
        Ok(true)
    }

    pub(super) fn reading(&self, line: &str, session: &mut Session) -> Result<Reading> {
        let value = syntax::expression("<move>", line)
            .and_then(|expr| session.value_of(&expr, &Text::new("", &[])?));
        let written = match value {
            Ok(Value::Position(position)) => Some((*position).clone()),
            Ok(value)
                if self.position.0.as_value().is_some()
                    && let Ok(value) = value.canonical() =>
            {
                Some(Position::of_value(value, &session.engine.budget)?)
            }
            Ok(object @ (Value::Board(_) | Value::Graph(_) | Value::Set(_)))
                if let [part] = &self.position.0.parts[..]
                    && part.game.rules.has_objects() =>
            {
                let game = Game {
                    misere: self.position.0.misere,
                    ..Game::of(part.game.clone())
                };
                session
                    .engine
                    .evaluate(|evaluator| evaluator.position_of(&game, vec![object]))
                    .ok()
            }
            Err(error) if error.is_stop() => return Err(error),
            _ => None,
        };
        let (position, (moves, is_complete)) = (&self.position.0, &self.listed);
        Ok(
            match typed_move::read(
                line,
                written,
                position,
                moves,
                *is_complete,
                &mut session.engine,
            )? {
                Meaning::Move(played) => Reading::Move(Box::new(MoveHandle {
                    from: Rc::new(position.clone()),
                    played: *played,
                })),
                Meaning::Several(places) => Reading::Several(places),
                Meaning::Refused(reason) => Reading::Refused(reason),
            },
        )
    }
}
