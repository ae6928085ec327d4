//! All that is worth saying about one position, and the move to play from it.

use super::strategy::has_large_pile;
use super::{Concern, Engine, Played, Scene, moves};
use crate::answer::{Basis, Report};
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Part, Position};
use crate::solve::Want;
use crate::theory::{Grundy, Outcome};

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
        Ok(self.ask(position, Want::Outcome)?.outcome())
    }

    pub fn report(&mut self, position: &Position) -> Result<Report> {
        let outcome = self.outcome(position)?;
        // A mirror strategy can win a board whose other moves are far beyond search.
        let opening = if outcome == Outcome::N {
            self.engine.mirror_opening(position)?
        } else {
            None
        };
        let list = |analyst: &mut Self| analyst.winning_moves(position, Some(LONGEST_LIST));
        let listed = match opening {
            Some(_) => self.if_in_reach(effort::REPORT_EXTRA / 4, list),
            None => list(self).map(Some),
        };
        let mut winning = match listed {
            Err(error) if error.kind == ErrorKind::Limit => None,
            moves => moves?,
        };
        if let Some(moves) = winning
            .as_mut()
            .filter(|moves| moves.count > LONGEST_LIST as u128)
        {
            moves.shown.truncate(FIRST_FEW);
        }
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
        if let Some(moves) = &mut winning
            && self.engine.can_repeat(position)?
        {
            self.if_in_reach(effort::REPORT_EXTRA, |analyst| {
                analyst.mark_progress(position, &mut moves.shown)
            })?;
        }
        Ok(Report {
            position: position.to_string(),
            grundy,
            outcome,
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
        for played in moves {
            played.makes_progress =
                Some(self.engine.remoteness(position)? > self.engine.remoteness(&played.to)?);
        }
        Ok(())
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
            Outcome::D => return self.drawing_move(position).map(Some),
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

    fn drawing_move(&mut self, position: &Position) -> Result<Played> {
        for played in moves::moves(position, usize::MAX, &self.engine.budget)?.0 {
            if self.outcome(&played.to)? == Outcome::D {
                return Ok(played);
            }
        }
        Err(Error::limit(format!(
            "no move was found that keeps the draw at {position}"
        )))
    }
}
