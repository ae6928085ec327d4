//! Backward analysis of the whole graph of positions: draws, remoteness and generalised values.

use rustc_hash::FxHashMap;

use super::graph::Graph;
use super::sums::{PartGraph, State};
use crate::budget::Budget;
use crate::error::Result;
use crate::solve::Want;
use crate::theory::{Grundy, Outcome};

/// Results of backward analysis, for normal and for misère play.
#[derive(Default)]
pub struct Loopy {
    /// With whether a cycle can be reached.
    values: [FxHashMap<State, (Grundy, bool)>; 2],
    endings: [FxHashMap<State, (Outcome, u32)>; 2],
    has_met_cycle: bool,
}

impl Loopy {
    pub fn is_empty(&self) -> bool {
        !self.has_met_cycle
    }

    pub fn known(&self, state: &State, misere: bool, want: Want) -> Option<Grundy> {
        let ending = || {
            Some(standing_for(
                self.endings[usize::from(misere)]
                    .get(state)
                    .filter(|_| want == Want::Outcome)?
                    .0,
            ))
        };
        self.values[usize::from(misere)]
            .get(state)
            .map(|(value, _)| value.clone())
            .or_else(ending)
    }

    pub fn has_cycle_from(&self, state: &State, misere: bool) -> bool {
        self.values[usize::from(misere)]
            .get(state)
            .is_some_and(|(_, cyclic)| *cyclic)
    }

    pub fn solve(
        &mut self,
        parts: &mut PartGraph,
        state: State,
        misere: bool,
        want: Want,
        budget: &Budget,
    ) -> Result<Grundy> {
        self.has_met_cycle = true;
        if want == Want::Outcome {
            return Ok(standing_for(
                self.remoteness(parts, state, misere, budget)?.0,
            ));
        }
        let graph = reached(parts, state, budget)?;
        let (values, cyclic) = (graph.values(misere, budget)?, graph.reaches_cycle());
        budget.reserve(graph.states.len() * 128)?;
        let first = values[0].clone();
        self.values[usize::from(misere)]
            .extend(graph.states.into_iter().zip(values.into_iter().zip(cyclic)));
        Ok(first)
    }

    pub fn remoteness(
        &mut self,
        parts: &mut PartGraph,
        state: State,
        misere: bool,
        budget: &Budget,
    ) -> Result<(Outcome, u32)> {
        let known = &mut self.endings[usize::from(misere)];
        if let Some(&ending) = known.get(&state) {
            return Ok(ending);
        }
        let graph = reached(parts, state, budget)?;
        let endings =
            graph.endings(budget, |_| Ok(if misere { Outcome::N } else { Outcome::P }))?;
        budget.reserve(graph.states.len() * 64)?;
        let first = endings[0];
        known.extend(graph.states.into_iter().zip(endings));
        Ok(first)
    }
}

/// A value that has this outcome.
fn standing_for(outcome: Outcome) -> Grundy {
    match outcome {
        Outcome::P => Grundy::Finite(0),
        Outcome::N => Grundy::Finite(1),
        _ => Grundy::Infinite(Vec::new()),
    }
}

fn reached(parts: &mut PartGraph, first: State, budget: &Budget) -> Result<Graph<State>> {
    Graph::from(first, budget, |state| parts.options(state, budget))
}

impl Graph<State> {
    /// Smith's generalised values, by Fraenkel and Yesha's rounds: one for each finite value.
    fn values(&self, misere: bool, budget: &Budget) -> Result<Vec<Grundy>> {
        let count = self.states.len();
        let mut finite: Vec<Option<i64>> = vec![None; count];
        let mut unlabelled: Vec<bool> = vec![true; count];
        for value in 0.. {
            if !unlabelled.contains(&true) {
                break;
            }
            budget.spend((count + 3 * self.options.items.len()) as u64)?;
            // In misère play a position with no move acts as if it had one to a value of 0.
            let mut has_option: Vec<bool> = (0..count)
                .map(|node| misere && value == 0 && self.options.of(node).next().is_none())
                .collect();
            // Options that have no finite value yet, and from which this value cannot be restored.
            let blocks = |node: usize, finite: &[Option<i64>], has_option: &[bool]| {
                finite[node].is_none() && !has_option[node]
            };
            let mut blocking: Vec<usize> = (0..count)
                .map(|node| {
                    self.options
                        .of(node)
                        .filter(|&option| blocks(option, &finite, &has_option))
                        .count()
                })
                .collect();
            let mut ready: Vec<usize> = (0..count).filter(|&node| blocking[node] == 0).collect();
            while let Some(node) = ready.pop() {
                budget.spend(8)?;
                if !unlabelled[node] || has_option[node] {
                    continue;
                }
                (finite[node], unlabelled[node]) = (Some(value), false);
                for source in self.sources.of(node) {
                    let was_blocking = blocks(source, &finite, &has_option);
                    has_option[source] = true;
                    for earlier in self.sources.of(source).take_while(|_| was_blocking) {
                        blocking[earlier] -= 1;
                        ready.extend((blocking[earlier] == 0).then_some(earlier));
                    }
                }
            }
            (0..count).for_each(|node| unlabelled[node] &= has_option[node]);
        }
        let generalised = |node: usize| {
            finite[node].map(Grundy::Finite).unwrap_or_else(|| {
                let mut options: Vec<i64> = self
                    .options
                    .of(node)
                    .filter_map(|option| finite[option])
                    .collect();
                options.sort_unstable();
                options.dedup();
                Grundy::Infinite(options)
            })
        };
        Ok((0..count).map(generalised).collect())
    }
}
