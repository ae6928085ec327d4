//! The whole graph of positions, and who wins each by backward analysis.

use std::collections::VecDeque;
use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::theory::Outcome;

/// Lists of numbers, stored end to end.
pub struct Lists {
    starts: Vec<usize>,
    pub items: Vec<u32>,
}

impl Lists {
    pub fn of(&self, node: usize) -> impl Iterator<Item = usize> + Clone {
        self.items[self.starts[node]..self.starts[node + 1]]
            .iter()
            .map(|&item| item as usize)
    }

    fn reversed(&self) -> Lists {
        let mut starts = vec![0; self.starts.len()];
        self.items
            .iter()
            .for_each(|&item| starts[item as usize] += 1);
        for node in 1..starts.len() {
            starts[node] += starts[node - 1];
        }
        let mut items = vec![0; self.items.len()];
        for node in 0..starts.len() - 1 {
            for item in self.of(node) {
                starts[item] -= 1;
                items[starts[item]] = node.narrow::<u32>();
            }
        }
        Lists { starts, items }
    }
}

/// Every position that the first one can reach.
pub struct Graph<State> {
    pub states: IndexSet<State, FxBuildHasher>,
    pub options: Lists,
    pub sources: Lists,
}

impl<State: Hash + Eq> Graph<State> {
    pub fn from(
        first: State,
        budget: &Budget,
        mut options_of: impl FnMut(&State) -> Result<Vec<State>>,
    ) -> Result<Graph<State>> {
        let mut states = IndexSet::<State, FxBuildHasher>::from_iter([first]);
        let mut options = Lists {
            starts: vec![0],
            items: Vec::new(),
        };
        while let Some(state) = states.get_index(options.starts.len() - 1) {
            for option in options_of(state)? {
                budget.before_insert(states.len(), states.capacity(), size_of::<State>() + 16)?;
                budget.push(
                    &mut options.items,
                    states.insert_full(option).0.narrow::<u32>(),
                )?;
            }
            budget.push(&mut options.starts, options.items.len())?;
        }
        budget.reserve(options.items.len() * 4 + states.len() * 64)?;
        Ok(Graph {
            states,
            sources: options.reversed(),
            options,
        })
    }

    fn option_counts(&self) -> Vec<usize> {
        self.options
            .starts
            .windows(2)
            .map(|ends| ends[1] - ends[0])
            .collect()
    }

    /// Each position's outcome, and its remoteness unless it is a draw.
    /// `stuck` gives the outcome of one that has no move.
    pub fn endings(
        &self,
        budget: &Budget,
        mut stuck: impl FnMut(&State) -> Result<Outcome>,
    ) -> Result<Vec<(Outcome, u32)>> {
        let mut undecided = self.option_counts();
        let mut endings = vec![(Outcome::D, 0); self.states.len()];
        let mut queue = VecDeque::new();
        for node in (0..endings.len()).filter(|&node| undecided[node] == 0) {
            endings[node].0 = stuck(&self.states[node])?;
            queue.extend((endings[node].0 != Outcome::D).then_some(node));
        }
        // Breadth first, so a winner meets the nearest end first, and a loser the farthest last.
        while let Some(node) = queue.pop_front() {
            let (outcome, remoteness) = endings[node];
            for source in self.sources.of(node) {
                budget.spend(2)?;
                undecided[source] -= 1;
                if endings[source].0 == Outcome::D
                    && (outcome == Outcome::P || undecided[source] == 0)
                {
                    endings[source] = (
                        if outcome == Outcome::P {
                            Outcome::N
                        } else {
                            Outcome::P
                        },
                        remoteness + 1,
                    );
                    queue.push_back(source);
                }
            }
        }
        Ok(endings)
    }

    pub fn reaches_cycle(&self) -> Vec<bool> {
        let mut left = self.option_counts();
        let mut ending: Vec<usize> = (0..left.len()).filter(|&node| left[node] == 0).collect();
        while let Some(node) = ending.pop() {
            for source in self.sources.of(node) {
                left[source] -= 1;
                ending.extend((left[source] == 0).then_some(source));
            }
        }
        left.into_iter().map(|left| left > 0).collect()
    }
}
