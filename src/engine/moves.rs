//! A position's options, its winning moves, and all that it can reach.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Engine;
use super::strategy::has_large_pile;
use crate::budget::Budget;
use crate::effort;
use crate::error::{Error, Result};
use crate::eval::{Evaluator, GO_ON, STOP};
use crate::ir::{Part, Position, Way};
use crate::prove::{FoundMove, MoveRequest};
use crate::solve::{VAST_PILE, Want};
use crate::theory::{Grundy, Outcome};

/// With no more options than this, the prover gets only a short try at finding the winning ones.
const FEW_OPTIONS: u64 = 1 << 21;

/// `winning` lists no more moves than this when a proof finds them.
const LONGEST_PROVED_LIST: usize = 1 << 16;

/// A move, with what it takes to put it in words.
#[derive(Clone)]
pub struct Played {
    /// Which part moved.
    pub part: usize,
    pub way: Way,
    /// What that part became.
    pub result: Vec<Part>,
    pub to: Position,
    /// Where play can repeat: whether the move brings the end nearer.
    pub makes_progress: Option<bool>,
}

#[derive(Default)]
pub struct Moves {
    pub count: u128,
    pub shown: Vec<Played>,
}

/// Remembers results, so that each is given once.
#[derive(Default)]
struct Distinct(FxHashSet<Position>);

impl Distinct {
    fn is_new(&mut self, result: &[Part], budget: &Budget) -> Result<bool> {
        budget.spend(32)?;
        budget.before_insert(self.0.len(), self.0.capacity(), size_of::<Position>())?;
        Ok(self.0.insert(Position::of(result, false)))
    }
}

impl Engine {
    /// One for each part and distinct result, in order of part and then of clause.
    pub fn options(&self, position: &Position) -> Result<Vec<Position>> {
        self.check_legal(position)?;
        let (moves, _) = self.moves(position, usize::MAX)?;
        Ok(moves.into_iter().map(|played| played.to).collect())
    }

    /// The first `most` moves of each part, and whether those are all.
    pub fn moves(&self, position: &Position, most: usize) -> Result<(Vec<Played>, bool)> {
        let (mut moves, mut is_complete) = (Vec::new(), true);
        for (index, part) in position.parts.iter().enumerate() {
            let (mut distinct, before) = (Distinct::default(), moves.len());
            let flow = Evaluator::for_rules(&self.budget).each_move(part, &mut |option| {
                if distinct.is_new(option.result, &self.budget)? {
                    if moves.len() - before == most {
                        return STOP;
                    }
                    self.budget.spend(position.parts.len() as u64)?;
                    self.budget.push(
                        &mut moves,
                        Played::new(position, index, option.way(), option.result),
                    )?;
                }
                GO_ON
            })?;
            is_complete &= flow.is_continue();
        }
        Ok((moves, is_complete))
    }

    /// Every position that play can reach, nearest first. It may stop once there are over `most`.
    pub fn positions(&self, start: &Position, most: usize) -> Result<Vec<Position>> {
        self.check_legal(start)?;
        let mut reached = IndexSet::<Position, FxBuildHasher>::from_iter([start.clone()]);
        let mut next = 0;
        while let Some(position) = reached.get_index(next).filter(|_| reached.len() <= most) {
            for option in self.moves(position, most)?.0 {
                self.budget.before_insert(
                    reached.len(),
                    reached.capacity(),
                    size_of::<Position>() + 16,
                )?;
                reached.insert(option.to);
            }
            next += 1;
        }
        Ok(reached.into_iter().collect())
    }

    /// Counts the moves to P-positions, and keeps the first `most` of them, or else all.
    pub(super) fn winning_moves(
        &mut self,
        position: &Position,
        most: Option<usize>,
    ) -> Result<Moves> {
        let mut moves = Moves::default();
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
    ) -> Result<Moves> {
        let budget = self.budget.clone();
        if let Some(moves) = budget.attempt(effort::LISTING_MOVES, || {
            self.search_winning(position, index, others, most)
        })? {
            return Ok(moves);
        }
        let part = &position.parts[index];
        let is_vast = part.fields.iter().any(|&field| field >= VAST_PILE);
        let options = budget.attempt(effort::LISTING_MOVES, || {
            self.solver.most_options(part, &budget)
        })?;
        if has_large_pile(part) || self.basis != super::Basis::Search {
            let effort = if options.is_some_and(|count| count <= FEW_OPTIONS) {
                effort::PROVING_FEW_MOVES
            } else {
                u64::MAX
            };
            match budget.attempt(effort, || self.prove_winning(position, index, others, most)) {
                Ok(Some(Some(moves))) => return Ok(moves),
                Err(error)
                    if error.is_stop()
                        || error.is_overflow()
                        || error.kind == crate::error::ErrorKind::Limit =>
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
    ) -> Result<Option<Moves>> {
        let (parts, offset) = if position.misere {
            (&position.parts[..], 0)
        } else {
            (&position.parts[index..=index], index)
        };
        let value = match others {
            Some(Grundy::Infinite(_)) => return Ok(Some(Moves::default())),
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
            self.inquire(effort::UNASKED_PROOF, |inquiry| {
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
        Ok(Some(Moves {
            count,
            shown: found.into_iter().map(played).collect(),
        }))
    }

    /// For each part of a sum in normal play, the value of all the other parts.
    fn values_of_others(&mut self, position: &Position) -> Result<Vec<Option<Grundy>>> {
        if position.misere || position.parts.len() == 1 {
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
    ) -> Result<Moves> {
        let (budget, mut distinct, mut moves) =
            (self.budget.clone(), Distinct::default(), Moves::default());
        let _ = Evaluator::for_rules(&budget).each_move(&position.parts[index], &mut |option| {
            let value = match others {
                Some(others) => self.value(option.result, false, Want::Value)?.plus(others),
                None => self.value(
                    &position.replacing(index, option.result).parts,
                    position.misere,
                    Want::Outcome,
                )?,
            };
            if value.outcome() == Outcome::P && distinct.is_new(option.result, &budget)? {
                moves.count += 1;
                if most.is_none_or(|most| moves.shown.len() < most) {
                    budget.push(
                        &mut moves.shown,
                        Played::new(position, index, option.way(), option.result),
                    )?;
                }
            }
            GO_ON
        })?;
        Ok(moves)
    }
}

impl Played {
    pub fn new(position: &Position, part: usize, way: Way, result: &[Part]) -> Played {
        Played {
            part,
            way,
            result: result.to_vec(),
            to: position.replacing(part, result),
            makes_progress: None,
        }
    }
}
