//! The working for a board, set or graph: its independent parts, or a mirror strategy.

use super::{Engine, Played, moves};
use crate::answer::{Mirror, Reason, Reflection};
use crate::error::Result;
use crate::ir::{Part, Position, Symmetry};
use crate::theory::Grundy;

/// The part, if it is all of a position in normal play, and not made of numbers alone.
fn only_part(position: &Position) -> Option<&Part> {
    match &position.parts[..] {
        [part]
            if !position.misere
                && part.game.rules.has_objects()
                && part.game.nature().is_ordinary() =>
        {
            Some(part)
        }
        _ => None,
    }
}

fn reflection(symmetry: Symmetry) -> Reflection {
    match (
        symmetry.transposes,
        symmetry.flips_rows,
        symmetry.flips_columns,
    ) {
        (true, false, _) => Reflection::FallingDiagonal,
        (true, true, _) => Reflection::RisingDiagonal,
        (false, true, true) => Reflection::HalfTurn,
        (false, true, false) => Reflection::TopToBottom,
        (false, false, _) => Reflection::LeftToRight,
    }
}

fn move_to(moves: &[Played], result: &Part) -> Option<Played> {
    moves
        .iter()
        .find(|played| played.result == std::slice::from_ref(result))
        .cloned()
}

impl Engine {
    /// A part's independent pieces, as they lie.
    pub(super) fn pieces(&mut self, part: &Part) -> Result<Vec<Part>> {
        self.solver.shortcuts().parts(part, &self.budget)
    }

    /// A first move after which the mover can mirror every other.
    pub(super) fn mirror_opening(&mut self, position: &Position) -> Result<Option<Played>> {
        let Some(part) = only_part(position) else {
            return Ok(None);
        };
        let Some(opening) = self
            .solver
            .shortcuts()
            .mirror(part, true, &self.budget)?
            .and_then(|mirror| mirror.opening)
        else {
            return Ok(None);
        };
        Ok(move_to(
            &moves(position, usize::MAX, &self.budget)?.0,
            &opening,
        ))
    }

    /// With `may_open`, working that shows only who wins will do.
    pub(super) fn shortcut_reason(
        &mut self,
        position: &Position,
        may_open: bool,
    ) -> Result<Option<Reason>> {
        let Some(part) = only_part(position) else {
            return Ok(None);
        };
        let parts = self.pieces(part)?;
        if parts.len() > 1 {
            let valued = |part: Part| {
                Ok(match self.grundy(&Position::single(part.clone(), false))? {
                    Grundy::Finite(value) => Some((part.to_string(), value)),
                    Grundy::Infinite(_) => None,
                })
            };
            return Ok(parts
                .into_iter()
                .map(valued)
                .collect::<Result<Option<_>>>()?
                .map(Reason::Parts));
        }
        let Some(mirror) = self
            .solver
            .shortcuts()
            .mirror(part, may_open, &self.budget)?
            .filter(|mirror| mirror.pair_count > 0)
        else {
            return Ok(None);
        };
        let (all, _) = moves(position, usize::MAX, &self.budget)?;
        let shown = |result: &Part| Some(move_to(&all, result)?.shown(position));
        Ok(Some(Reason::Mirror(Mirror {
            opening: mirror.opening.as_ref().and_then(shown),
            symmetry: mirror.symmetry.map(reflection),
            pairs: mirror
                .pairs
                .iter()
                .filter_map(|[one, other]| Some([shown(one)?.words, shown(other)?.words]))
                .collect(),
            pair_count: mirror.pair_count,
        })))
    }
}
