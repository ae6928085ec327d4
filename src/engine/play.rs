//! Choosing a move in a match.

use super::{Engine, Played};
use crate::effort;
use crate::error::{Error, Result};
use crate::eval::Evaluator;
use crate::ir::{Part, Position};
use crate::theory::Outcome;

/// Of more moves than this in one part, the rest are not weighed.
const MOST_WEIGHED: usize = 1 << 12;

impl Engine {
    /// A winning move if there is one, or else one that keeps a draw. Where remoteness is in
    /// reach, it wins fastest or loses slowest. `None` if there is no move.
    pub fn best_move(&mut self, position: &Position) -> Result<Option<Played>> {
        let outcome = self.outcome(position)?;
        let mut moves = match outcome {
            Outcome::N => self.winning_moves(position, Some(MOST_WEIGHED))?.shown,
            Outcome::P => self.moves(position, MOST_WEIGHED)?.0,
            Outcome::D => return self.drawing_move(position).map(Some),
        };
        if moves.len() > 1 {
            // Where play can repeat, only remoteness turns winning moves into a win.
            let may_circle = outcome == Outcome::N && self.can_repeat(position)?;
            let effort = effort::FASTEST_WIN << if may_circle { 6 } else { 0 };
            let best = self.if_in_reach(effort, |engine| {
                engine.remoteness(position)?;
                let lengths = moves
                    .iter()
                    .map(|played| engine.remoteness(&played.to).map(i64::from));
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
        for played in self.moves(position, usize::MAX)?.0 {
            if self.outcome(&played.to)? == Outcome::D {
                return Ok(played);
            }
        }
        Err(Error::limit(format!(
            "no move was found that keeps the draw at {position}"
        )))
    }

    /// The options that `typed` may mean, however many moves there are. A `last` of 0 may have been left out.
    pub fn options_meant(&mut self, part: &Part, typed: &Part) -> Result<Vec<Part>> {
        let mut meant = self.solver.options_like(part, typed, true, &self.budget)?;
        if meant.is_empty() && typed.last() == Some(0) {
            meant = self.solver.options_like(part, typed, false, &self.budget)?;
        }
        let mut evaluator = Evaluator::for_rules(&self.budget);
        meant
            .iter_mut()
            .try_for_each(|option| evaluator.note_if_spent(option))?;
        Ok(meant)
    }
}
