//! Finding the winning moves, by going through the options or by asking the prover.

use super::moves::Distinct;
use super::strategy::has_large_pile;
use super::{Analyst, Played};
use crate::answer::Basis;
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Evaluator, GO_ON};
use crate::ir::Position;
use crate::prove::{FoundMove, MoveRequest};
use crate::solve::{VAST_PILE, Want};
use crate::theory::{Grundy, Outcome};

/// With no more options than this, the prover gets only a short try at finding the winning ones.
const FEW_OPTIONS: u64 = 1 << 21;
/// `winning` lists no more moves than this when a proof finds them.
const LONGEST_PROVED_LIST: usize = 1 << 16;

#[derive(Default)]
pub struct WinningMoves {
    pub count: u128,
    pub shown: Vec<Played>,
}

impl Analyst<'_> {
    /// Counts the moves to P-positions, and keeps the first `most` of them, or else all.
    pub fn winning_moves(
        &mut self,
        position: &Position,
        most: Option<usize>,
    ) -> Result<WinningMoves> {
        let mut moves = WinningMoves::default();
        if self.outcome(position)? != Outcome::N {
            return Ok(moves);
        }
        for (index, others) in self.values_of_others(position)?.into_iter().enumerate() {
            let room = most.map(|most| most - moves.shown.len());
            let found = self.winning_in_part(position, index, others.as_ref(), room)?;
            moves.count = moves.count.saturating_add(found.count);
            moves.shown.extend(found.shown);
        }
        Ok(moves)
    }

    /// Goes through the part's options if they are few, and otherwise asks the prover first.
    fn winning_in_part(
        &mut self,
        position: &Position,
        index: usize,
        others: Option<&Grundy>,
        most: Option<usize>,
    ) -> Result<WinningMoves> {
        let budget = self.engine.budget.clone();
        if let Some(moves) = budget.attempt(effort::LISTING_MOVES, || {
            self.search_winning(position, index, others, most)
        })? {
            return Ok(moves);
        }
        let part = &position.parts[index];
        let is_vast = part.fields.iter().any(|&field| field >= VAST_PILE);
        let options = budget.attempt(effort::LISTING_MOVES, || {
            self.engine.solver.most_options(part, &budget)
        })?;
        if (has_large_pile(part) || self.basis != Basis::Search) && position.nature().is_ordinary()
        {
            let effort = if options.is_some_and(|count| count <= FEW_OPTIONS) {
                effort::PROVING_FEW_MOVES
            } else {
                u64::MAX
            };
            match budget.attempt(effort, || self.prove_winning(position, index, others, most)) {
                Ok(Some(Some(moves))) => return Ok(moves),
                Err(error)
                    if error.is_stop() || error.is_overflow() || error.kind == ErrorKind::Limit =>
                {
                    return Err(error);
                }
                _ => {}
            }
        }
        let effort = if is_vast {
            effort::UNASKED_PROOF / 4
        } else {
            u64::MAX
        };
        budget
            .attempt(effort, || {
                budget.foresee(options.filter(|_| is_vast).unwrap_or(0))?;
                self.search_winning(position, index, others, most)
            })?
            .ok_or_else(|| {
                Error::limit(format!(
                    "the winning moves of {part} are out of reach: it has too many options to go \
                     through"
                ))
                .help("its outcome is known: ask for that with `outcome(…)`")
            })
    }

    fn prove_winning(
        &mut self,
        position: &Position,
        index: usize,
        others: Option<&Grundy>,
        most: Option<usize>,
    ) -> Result<Option<WinningMoves>> {
        let (parts, offset) = if position.misere {
            (&position.parts[..], 0)
        } else {
            (&position.parts[index..=index], index)
        };
        let value = match others {
            Some(Grundy::Infinite(_)) => return Ok(Some(WinningMoves::default())),
            Some(Grundy::Finite(value)) => Some(*value),
            None => None,
        };
        let request = MoveRequest {
            parts,
            misere: position.misere,
            moving: index - offset,
            value,
        };
        let mut ask = |most| {
            self.engine.inquire(effort::UNASKED_PROOF, |inquiry| {
                inquiry.moves_to(&request, most)
            })
        };
        let Some((count, mut found)) = ask(most.unwrap_or(64))? else {
            return Ok(None);
        };
        if most.is_none() && count > found.len() as u128 {
            let all = if count <= LONGEST_PROVED_LIST as u128 {
                ask(count as usize)?
            } else {
                None
            };
            found = all
                .filter(|(_, all)| all.len() as u128 == count)
                .map(|(_, all)| all)
                .ok_or_else(|| {
                    Error::limit(format!(
                        "{} has {count} winning moves, which are too many to list",
                        position.parts[index]
                    ))
                    .help(
                        "write the position alone: its report gives their count and the first few",
                    )
                })?;
        }
        let played = |found: FoundMove| Played::new(position, index, found.way, &found.result);
        Ok(Some(WinningMoves {
            count,
            shown: found.into_iter().map(played).collect(),
        }))
    }

    /// For each part of a sum in normal play, the value of all the other parts.
    fn values_of_others(&mut self, position: &Position) -> Result<Vec<Option<Grundy>>> {
        if position.misere || position.parts.len() == 1 || !position.nature().is_ordinary() {
            return Ok(vec![None; position.parts.len()]);
        }
        let values = position
            .parts
            .chunks(1)
            .map(|part| self.value(part, false, Want::Value));
        let values: Vec<Grundy> = values.collect::<Result<_>>()?;
        let mut others = vec![Grundy::Finite(0); values.len()];
        let (mut before, mut after) = (Grundy::Finite(0), Grundy::Finite(0));
        for (early, late) in (0..values.len()).zip((0..values.len()).rev()) {
            others[early] = others[early].plus(&before);
            others[late] = others[late].plus(&after);
            (before, after) = (before.plus(&values[early]), after.plus(&values[late]));
        }
        Ok(others.into_iter().map(Some).collect())
    }

    fn search_winning(
        &mut self,
        position: &Position,
        index: usize,
        others: Option<&Grundy>,
        most: Option<usize>,
    ) -> Result<WinningMoves> {
        let (budget, mut distinct, mut moves) = (
            self.engine.budget.clone(),
            Distinct::default(),
            WinningMoves::default(),
        );
        let _ = Evaluator::for_rules(&budget).each_move_by(
            &position.parts[index],
            position.mover,
            &mut |option| {
                let outcome = match others {
                    Some(others) => self
                        .value(option.result, false, Want::Value)?
                        .plus(others)
                        .outcome(),
                    None => self.outcome_of_legal(&position.replacing(index, option.result))?,
                };
                if outcome == Outcome::P && distinct.is_new(option.result, &budget)? {
                    moves.count += 1;
                    if most.is_none_or(|most| moves.shown.len() < most) {
                        budget.push(
                            &mut moves.shown,
                            Played::new(position, index, option.way(), option.result),
                        )?;
                    }
                }
                GO_ON
            },
        )?;
        Ok(moves)
    }
}
