//! A position's options, and all that it can reach.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Engine;
use crate::budget::Budget;
use crate::error::Result;
use crate::eval::{Evaluator, GO_ON, STOP};
use crate::ir::{Part, Position, Way};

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

/// Remembers results, so that each is given once.
#[derive(Default)]
pub(super) struct Distinct(FxHashSet<Position>);

impl Distinct {
    pub fn is_new(&mut self, result: &[Part], budget: &Budget) -> Result<bool> {
        budget.spend(32)?;
        budget.before_insert(self.0.len(), self.0.capacity(), size_of::<Position>())?;
        let mut result = Position::of(result, false);
        crate::ir::cancel_coins(&mut result.parts);
        Ok(self.0.insert(result))
    }
}

pub fn check_legal(position: &Position, budget: &Budget) -> Result<()> {
    crate::ir::Nature::check_sum(&position.parts)?;
    for part in position.parts.iter().filter(|_| position.misere) {
        part.as_value()
            .map_or(Ok(()), |value| Err(Position::value_in_misere(value)))?;
        if part.game.nature().has_endings && !part.game.rules.misere {
            budget.assumptions.remark(crate::error::Error::input(format!("misère play leaves the named endings of `{}` as they are", part.game))
                .help("it changes only who wins when a player has no move; to reverse an ending, write `loses` for its `wins`"));
        }
    }
    let mut evaluator = Evaluator::for_rules(budget);
    position
        .parts
        .iter()
        .try_for_each(|part| evaluator.check_legal(part))
}

/// One for each part and distinct result, in order of part and then of clause.
pub fn options(position: &Position, budget: &Budget) -> Result<Vec<Position>> {
    check_legal(position, budget)?;
    let (moves, _) = moves(position, usize::MAX, budget)?;
    Ok(moves.into_iter().map(|played| played.to).collect())
}

/// The first `most` moves of each part, and whether those are all.
pub fn moves(position: &Position, most: usize, budget: &Budget) -> Result<(Vec<Played>, bool)> {
    listed(position, most, false, budget)
}

/// The same for a player, to whom taking one vertex or member is not taking another, even if both leave the same.
pub fn choices(position: &Position, most: usize, budget: &Budget) -> Result<(Vec<Played>, bool)> {
    listed(position, most, true, budget)
}

fn listed(
    position: &Position,
    most: usize,
    tells_picks_apart: bool,
    budget: &Budget,
) -> Result<(Vec<Played>, bool)> {
    let (mut moves, mut is_complete) = (Vec::new(), true);
    for (index, part) in position.parts.iter().enumerate() {
        let (mut distinct, before) = (Distinct::default(), moves.len());
        let flow =
            Evaluator::for_rules(budget).each_move_by(part, position.mover, &mut |option| {
                let is_new_pick = || {
                    let played = Played::new(position, index, option.way(), option.result);
                    let same = moves[before..]
                        .iter()
                        .filter(|other: &&Played| other.result == played.result);
                    same.into_iter()
                        .all(|other| other.touches(part, 0) != played.touches(part, 0))
                };
                if distinct.is_new(option.result, budget)?
                    || tells_picks_apart && part.game.rules.has_objects() && is_new_pick()
                {
                    if moves.len() - before == most {
                        return STOP;
                    }
                    budget.spend(position.parts.len() as u64)?;
                    budget.push(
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
pub fn positions(start: &Position, most: usize, budget: &Budget) -> Result<Vec<Position>> {
    let objects = start
        .parts
        .iter()
        .filter_map(|part| part.game.rules.layout.objects());
    // What was reached may be what has filled the memory.
    reached_from(start, most, budget)
        .inspect_err(|_| objects.for_each(crate::ir::Objects::release_unused))
}

fn reached_from(start: &Position, most: usize, budget: &Budget) -> Result<Vec<Position>> {
    check_legal(start, budget)?;
    let mut reached = IndexSet::<Position, FxBuildHasher>::from_iter([start.clone()]);
    let mut next = 0;
    while let Some(position) = reached.get_index(next).filter(|_| reached.len() <= most) {
        for option in moves(position, most, budget)?.0 {
            budget.before_insert(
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

/// The options that `typed` may mean, however many moves there are. A `last` of 0 may have been left out.
pub fn options_meant(
    engine: &mut Engine,
    part: (&Part, Option<crate::theory::Player>),
    typed: &Part,
) -> Result<Vec<Part>> {
    let mut meant = engine
        .solver
        .options_like(part, typed, true, &engine.budget)?;
    if meant.is_empty() && typed.last() == Some(0) {
        meant = engine
            .solver
            .options_like(part, typed, false, &engine.budget)?;
    }
    let mut evaluator = Evaluator::for_rules(&engine.budget);
    meant
        .iter_mut()
        .try_for_each(|option| evaluator.note_if_spent(option))?;
    Ok(meant)
}

impl Played {
    pub fn shown(&self, from: &Position) -> crate::answer::Move {
        crate::answer::Move {
            words: super::words::words(from, self),
            to: self.to.to_string(),
            player: from.mover,
            progress: self.makes_progress,
            part: self.part,
        }
    }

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
