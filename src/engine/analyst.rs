//! All that is worth saying about one position, and the move to play from it.

use super::strategy::has_large_pile;
use super::winning::WinningMoves;
use super::{Concern, Engine, Played, Scene, moves};
use crate::answer::{Basis, Report};
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Part, Position};
use crate::solve::Want;
use crate::theory::{Grundy, Outcome, Player};

/// A longer list of winning moves is cut down to its first few.
const LONGEST_LIST: usize = 1000;
const FIRST_FEW: usize = 10;
/// Of more moves than this in one part, the rest are not weighed.
const MOST_WEIGHED: usize = 1 << 12;

/// Asks an engine for values, and remembers what they rested on.
pub struct Analyst<'e> {
    pub(super) engine: &'e mut Engine,
    pub(super) basis: Basis,
}

impl Concern for Analyst<'_> {
    fn engine(&mut self) -> &mut Engine {
        self.engine
    }
}

impl Analyst<'_> {
    pub fn new(engine: &mut Engine) -> Analyst<'_> {
        Analyst {
            engine,
            basis: Basis::Search,
        }
    }

    pub(super) fn value(&mut self, parts: &[Part], misere: bool, want: Want) -> Result<Grundy> {
        let (value, basis) = self.engine.value(parts, misere, want)?;
        self.basis = self.basis.max(basis);
        Ok(value)
    }

    /// The same for a position that may not be legal.
    pub(super) fn ask(&mut self, position: &Position, want: Want) -> Result<Grundy> {
        self.engine.check_legal(position)?;
        self.value(&position.parts, position.misere, want)
    }

    pub(super) fn outcome(&mut self, position: &Position) -> Result<Outcome> {
        self.engine.check_legal(position)?;
        self.outcome_of_legal(position)
    }

    /// With a mover it is N, P or D, even in a partizan game.
    pub(super) fn outcome_of_legal(&mut self, position: &Position) -> Result<Outcome> {
        let nature = position.nature();
        if nature.is_ordinary() {
            return Ok(self
                .value(&position.parts, position.misere, Want::Outcome)?
                .outcome());
        }
        let mut starting = |mover: Player| {
            let (outcome, basis) = self.engine.outcome_for(position, mover)?;
            self.basis = self.basis.max(basis);
            Ok(outcome)
        };
        match position.mover.is_none() && nature.is_partizan {
            true => Ok(Outcome::of_starts([
                starting(Player::Left)?,
                starting(Player::Right)?,
            ])),
            false => starting(position.starter()),
        }
    }

    /// As a report lists them. `None` if they are out of reach.
    pub(super) fn listed_winning(&mut self, position: &Position) -> Result<Option<WinningMoves>> {
        let mut moves = match self.winning_moves(position, Some(LONGEST_LIST)) {
            Err(error) if error.kind == ErrorKind::Limit => return Ok(None),
            moves => moves?,
        };
        if moves.count > LONGEST_LIST as u128 {
            moves.shown.truncate(FIRST_FEW);
        }
        if !position.nature().is_ordinary() {
            self.mark_progress(position, &mut moves.shown)?;
        }
        Ok(Some(moves))
    }

    pub fn report(&mut self, position: &Position) -> Result<Report> {
        if !position.nature().is_ordinary() {
            return self.report_with_sides(position);
        }
        let outcome = self.outcome(position)?;
        // A mirror strategy can win a board whose other moves are far beyond search.
        let opening = if outcome == Outcome::N {
            self.engine.mirror_opening(position)?
        } else {
            None
        };
        let mut winning = match opening {
            Some(_) => self
                .if_in_reach(effort::REPORT_EXTRA / 4, |analyst| {
                    analyst.listed_winning(position)
                })?
                .flatten(),
            None => self.listed_winning(position)?,
        };
        let is_large = self.basis != Basis::Search && position.parts.iter().any(has_large_pile);
        let effort = effort::REPORT_EXTRA
            / if is_large || opening.is_some() && winning.is_none() {
                10
            } else {
                1
            };
        let grundy = self.if_in_reach(effort, |analyst| analyst.ask(position, Want::Value))?;
        let sum = position
            .parts
            .chunks(1)
            .filter(|_| position.parts.len() > 1 && !position.misere);
        let parts = sum
            .map(|part| {
                Ok((
                    Position::of(part, false).to_string(),
                    self.value(part, false, Want::Value)?,
                ))
            })
            .collect::<Result<_>>()?;
        // Only the search for the value is sure to have met any cycle.
        if let Some(moves) = &mut winning {
            self.mark_progress(position, &mut moves.shown)?;
        }
        Ok(Report {
            position: position.to_string(),
            grundy,
            outcome,
            large_grundy: None,
            sides: None,
            valueless: None,
            ending: None,
            basis: self.basis,
            one_winning: opening
                .filter(|_| winning.is_none())
                .map(|played| played.shown(position)),
            figures: Scene::new(position, &[], &self.engine.budget).pictures(),
            winning_count: winning
                .as_ref()
                .and_then(|moves| (moves.count > moves.shown.len() as u128).then_some(moves.count)),
            winning: winning.map(|moves| {
                moves
                    .shown
                    .iter()
                    .map(|played| played.shown(position))
                    .collect()
            }),
            parts,
            misere: position.misere,
        })
    }

    fn mark_progress(&mut self, position: &Position, moves: &mut [Played]) -> Result<()> {
        let mark = |analyst: &mut Self| {
            moves.iter_mut().try_for_each(|played| {
                played.makes_progress = Some(
                    analyst.engine.remoteness(position)? > analyst.engine.remoteness(&played.to)?,
                );
                Ok(())
            })
        };
        if self.engine.can_repeat(position)? {
            self.if_in_reach(effort::REPORT_EXTRA, mark).map(drop)
        } else {
            Ok(())
        }
    }

    /// A winning move if there is one, or else one that keeps a draw. Where remoteness is in
    /// reach, it wins fastest or loses slowest. `None` if there is no move.
    pub fn best_move(&mut self, position: &Position) -> Result<Option<Played>> {
        let outcome = self.outcome(position)?;
        let mut moves = match outcome {
            Outcome::N if let Some(opening) = self.engine.mirror_opening(position)? => {
                return Ok(Some(opening));
            }
            Outcome::N => self.winning_moves(position, Some(MOST_WEIGHED))?.shown,
            Outcome::P => moves::moves(position, MOST_WEIGHED, &self.engine.budget)?.0,
            Outcome::D => return self.drawing_move(position),
            Outcome::L | Outcome::R => return Err(super::sides::no_mover(position)),
        };
        if moves.len() > 1 {
            // Where play can repeat, only remoteness turns winning moves into a win.
            let may_circle = outcome == Outcome::N && self.engine.can_repeat(position)?;
            let effort = effort::FASTEST_WIN << if may_circle { 6 } else { 0 };
            let best = self.if_in_reach(effort, |analyst| {
                analyst.engine.remoteness(position)?;
                let lengths = moves
                    .iter()
                    .map(|played| analyst.engine.remoteness(&played.to).map(i64::from));
                let (lengths, sign) = (
                    lengths.collect::<Result<Vec<_>>>()?,
                    if outcome == Outcome::N { 1 } else { -1 },
                );
                Ok((0..moves.len()).min_by_key(|&index| sign * lengths[index]))
            })?;
            moves.swap(0, best.flatten().unwrap_or(0));
        }
        Ok(moves.into_iter().next())
    }

    /// `None` if the game has ended in a draw.
    fn drawing_move(&mut self, position: &Position) -> Result<Option<Played>> {
        let (moves, _) = moves::moves(position, usize::MAX, &self.engine.budget)?;
        for played in &moves {
            if self.outcome(&played.to)? == Outcome::D {
                return Ok(Some(played.clone()));
            }
        }
        match moves.is_empty() {
            true => Ok(None),
            false => Err(Error::limit(format!(
                "no move was found that keeps the draw at {position}"
            ))),
        }
    }
}
