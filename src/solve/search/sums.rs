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
}

impl PartGraph {
    pub fn state(&mut self, parts: &[Part], budget: &Budget) -> Result<State> {
        let mut state = State::new();
        for part in parts {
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
        Ok(state)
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
                budget.push(&mut options, others.merge(result).copied().collect())?;
            }
        }
        Ok(options)
    }
}
