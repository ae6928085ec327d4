//! A position's options, its winning moves, and all that it can reach.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Engine;
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::eval::{Evaluator, GO_ON, Move, Transfer};
use crate::ir::{Action, Grundy, Part, Position, Step, Value};
use crate::operators::Outcome;
use crate::solve::Want;

/// A move, with what it takes to put it in words.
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

pub enum Way {
    /// The transfers, and whether what is left is split.
    Take(Vec<Transfer>, bool),
    Split,
    /// With the values of the clause's `for` variables.
    To(Vec<(String, Value)>),
}

#[derive(Default)]
pub struct Moves {
    pub count: u128,
    pub shown: Vec<Played>,
}

impl Way {
    fn of(option: &Move) -> Way {
        let Some(clause) = option.clause else { return Way::To(Vec::new()) };
        match &clause.action {
            Action::Take(_, split) => Way::Take(option.transfers.to_vec(), split.is_some()),
            Action::Split(_) => Way::Split,
            Action::MoveTo(_) => {
                let variables = clause.steps.iter().flat_map(|step| match step {
                    Step::For(pattern, _) => pattern.variables(),
                    Step::Guard(..) => Vec::new(),
                });
                Way::To(variables.map(|(slot, name)| (name.text().to_string(), option.frame[slot].clone())).collect())
            }
        }
    }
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
        let mut options = Vec::new();
        for (index, part) in position.parts.iter().enumerate() {
            let mut distinct = Distinct::default();
            let _ = Evaluator::for_rules(&self.budget).each_move(part, &mut |option| {
                if distinct.is_new(option.result, &self.budget)? {
                    self.budget.spend(position.parts.len() as u64)?;
                    self.budget.push(&mut options, position.replacing(index, option.result))?;
                }
                GO_ON
            })?;
        }
        Ok(options)
    }

    /// Every position that play can reach, nearest first.
    pub fn positions(&self, start: &Position) -> Result<Vec<Position>> {
        let mut reached = IndexSet::<Position, FxBuildHasher>::from_iter([start.clone()]);
        let mut next = 0;
        while let Some(position) = reached.get_index(next) {
            for option in self.options(position)? {
                self.budget.before_insert(reached.len(), reached.capacity(), size_of::<Position>() + 16)?;
                reached.insert(option);
            }
            next += 1;
        }
        Ok(reached.into_iter().collect())
    }

    /// Counts the moves to P-positions, and keeps the first `most` of them, or else all.
    pub(super) fn winning_moves(&mut self, position: &Position, most: Option<usize>) -> Result<Moves> {
        let mut moves = Moves::default();
        if self.outcome(position)? != Outcome::N {
            return Ok(moves);
        }
        for (index, others) in self.values_of_others(position)?.into_iter().enumerate() {
            self.search_winning(position, index, others.as_ref(), most, &mut moves)?;
        }
        Ok(moves)
    }

    /// For each part of a sum in normal play, the value of all the other parts.
    fn values_of_others(&mut self, position: &Position) -> Result<Vec<Option<Grundy>>> {
        if position.misere || position.parts.len() == 1 {
            return Ok(vec![None; position.parts.len()]);
        }
        let values = position.parts.chunks(1).map(|part| self.value(part, false, Want::Value));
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

    fn search_winning(&mut self, position: &Position, index: usize, others: Option<&Grundy>, most: Option<usize>, moves: &mut Moves) -> Result<()> {
        let (budget, mut distinct) = (self.budget.clone(), Distinct::default());
        let _ = Evaluator::for_rules(&budget).each_move(&position.parts[index], &mut |option| {
            let value = match others {
                Some(others) => self.value(option.result, false, Want::Value)?.plus(others),
                None => self.value(&position.replacing(index, option.result).parts, position.misere, Want::Outcome)?,
            };
            if value.outcome() == Outcome::P && distinct.is_new(option.result, &budget)? {
                moves.count += 1;
                if most.is_none_or(|most| moves.shown.len() < most) {
                    budget.push(&mut moves.shown, Played::new(position, index, Way::of(option), option.result))?;
                }
            }
            GO_ON
        })?;
        Ok(())
    }
}

impl Played {
    pub(super) fn new(position: &Position, part: usize, way: Way, result: &[Part]) -> Played {
        Played { part, way, result: result.to_vec(), to: position.replacing(part, result), makes_progress: None }
    }
}
