//! Whole positions as sorted lists of numbered parts, for when values cannot simply be added.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::eval::{Evaluator, GO_ON};
use crate::ir::Part;
use crate::machine::Numbers;

/// The parts that still have a move, by number, rising.
pub type State = SmallVec<[u32; 4]>;

pub fn key(state: &State) -> Numbers {
    state.iter().map(|&id| id.into()).collect()
}

#[derive(Default)]
pub struct PartGraph {
    parts: IndexSet<Part, FxBuildHasher>,
    has_move: Vec<bool>,
    options: Vec<Option<Rc<[State]>>>,
    pub shortcuts: crate::solve::Shortcuts,
}

impl PartGraph {
    pub fn state(&mut self, parts: &[Part], budget: &Budget) -> Result<State> {
        let has_objects = parts.iter().any(|part| part.game.rules.has_objects());
        let reduced = has_objects
            .then(|| self.shortcuts.reduced(parts, budget))
            .transpose()?;
        let mut state = State::new();
        for part in reduced.as_deref().unwrap_or(parts) {
            budget.spend(8)?;
            let id = match self.parts.get_index_of(part) {
                Some(id) => id,
                None => {
                    let has_move = Evaluator::for_rules(budget).has_move(part)?;
                    budget.before_insert(
                        self.parts.len(),
                        self.parts.capacity(),
                        size_of::<Part>() + 40,
                    )?;
                    self.has_move.push(has_move);
                    self.options.push(None);
                    self.parts.insert_full(part.clone()).0
                }
            };
            state.extend(self.has_move[id].then_some(id.narrow::<u32>()));
        }
        state.sort_unstable();
        Ok(self.without_pairs_of_coins(state))
    }

    fn without_pairs_of_coins(&self, mut state: State) -> State {
        let is_pair = |pair: &[u32]| {
            pair[0] == pair[1] && self.parts[pair[0] as usize].game.rules.coins.is_some()
        };
        while let Some(place) = state.windows(2).position(is_pair) {
            state.drain(place..place + 2);
        }
        state
    }

    fn part_options(&mut self, id: u32, budget: &Budget) -> Result<Rc<[State]>> {
        if let Some(known) = &self.options[id as usize] {
            return Ok(known.clone());
        }
        let (part, mut options) = (self.parts[id as usize].clone(), Vec::new());
        let _ = Evaluator::for_rules(budget).each_move(&part, &mut |option| {
            budget.push(&mut options, self.state(option.result, budget)?)?;
            GO_ON
        })?;
        options.sort_unstable();
        options.dedup();
        Ok(self.options[id as usize].insert(options.into()).clone())
    }

    pub fn options(&mut self, state: &State, budget: &Budget) -> Result<Vec<State>> {
        let mut options = Vec::new();
        for (index, &id) in state.iter().enumerate().dedup_by(|a, b| a.1 == b.1) {
            for result in self.part_options(id, budget)?.iter() {
                budget.spend(4 + state.len() as u64)?;
                let others = state[..index].iter().chain(&state[index + 1..]);
                budget.push(
                    &mut options,
                    self.without_pairs_of_coins(others.merge(result).copied().collect()),
                )?;
            }
        }
        Ok(options)
    }
}
