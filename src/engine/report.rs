//! All that is worth saying about one position.

use super::strategy::has_large_pile;
use super::{Engine, Moves, Played};
use crate::effort;
use crate::error::{ErrorKind, Result};
use crate::ir::Position;
use crate::solve::Want;
use crate::theory::{Grundy, Outcome};

/// A longer list of winning moves is cut down to its first few.
const LONGEST_LIST: usize = 1000;
const FIRST_FEW: usize = 10;

/// What an answer rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Search,
    Period,
    Proof,
}

pub struct Report {
    pub position: Position,
    pub outcome: Outcome,
    /// Absent if it is out of reach.
    pub grundy: Option<Grundy>,
    /// For a sum in normal play.
    pub part_values: Vec<Grundy>,
    /// Absent if they are out of reach.
    pub winning: Option<Moves>,
    pub basis: Basis,
}

impl Engine {
    pub fn report(&mut self, position: &Position) -> Result<Report> {
        self.basis = Basis::Search;
        let outcome = self.outcome(position)?;
        let mut winning = match self.winning_moves(position, Some(LONGEST_LIST)) {
            Err(error) if error.kind == ErrorKind::Limit => None,
            moves => Some(moves?),
        };
        if let Some(moves) = winning
            .as_mut()
            .filter(|moves| moves.count > LONGEST_LIST as u128)
        {
            moves.shown.truncate(FIRST_FEW);
        }
        let is_large = self.basis != Basis::Search && position.parts.iter().any(has_large_pile);
        let effort = if is_large {
            effort::REPORT_EXTRA / 10
        } else {
            effort::REPORT_EXTRA
        };
        let grundy = self.if_in_reach(effort, |engine| engine.grundy(position))?;
        let sum = position
            .parts
            .chunks(1)
            .filter(|_| position.parts.len() > 1 && !position.misere);
        let part_values = sum
            .map(|part| self.value(part, false, Want::Value))
            .collect::<Result<_>>()?;
        if let Some(moves) = &mut winning
            && self.can_repeat(position)?
        {
            self.if_in_reach(effort::REPORT_EXTRA, |engine| {
                engine.mark_progress(position, &mut moves.shown)
            })?;
        }
        Ok(Report {
            position: position.clone(),
            outcome,
            grundy,
            part_values,
            winning,
            basis: self.basis,
        })
    }

    pub(super) fn can_repeat(&mut self, position: &Position) -> Result<bool> {
        let group = if position.misere {
            position.parts.len().max(1)
        } else {
            1
        };
        for parts in position.parts.chunks(group) {
            if self
                .solver
                .can_repeat(parts, position.misere, &self.budget)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn mark_progress(&mut self, position: &Position, moves: &mut [Played]) -> Result<()> {
        for played in moves {
            played.makes_progress = Some(self.remoteness(position)? > self.remoteness(&played.to)?);
        }
        Ok(())
    }
}
