//! Values and winners of positions that have two sides, or named endings.
//!
//! It runs the same moves as the impartial solver, and uses the same splitting and symmetry.

mod nodes;
mod values;
mod winners;

use rustc_hash::FxHashMap;

use nodes::{Nodes, Sum};
use values::Values;
use winners::{Search, Winners};

use super::search::graph::Graph;
use crate::budget::Budget;
use crate::canonical::Canonical;
use crate::error::Result;
use crate::ir::{Part, Position};
use crate::theory::{Outcome, Player};

/// What backward analysis has found for a position with its mover.
#[derive(Clone, Copy)]
pub struct Course {
    pub outcome: Outcome,
    pub remoteness: u32,
    pub reaches_cycle: bool,
}

/// Each array is for normal and for misère play.
#[derive(Default)]
pub struct Partizan {
    nodes: Nodes,
    values: Values,
    winners: [Winners; 2],
    courses: [FxHashMap<(Sum, Player), Course>; 2],
    has_met_cycle: bool,
}

impl Partizan {
    /// Those of the independent parts, in normal play. `None` if play can return to a position.
    pub fn values(&mut self, parts: &[Part], budget: &Budget) -> Result<Option<Vec<Canonical>>> {
        let sum = self.nodes.sum_of(parts, budget)?;
        sum.into_iter()
            .map(|node| self.values.of(node, &mut self.nodes, budget))
            .collect()
    }

    /// N, P or D.
    pub fn outcome(
        &mut self,
        parts: &[Part],
        mover: Player,
        misere: bool,
        budget: &Budget,
    ) -> Result<Outcome> {
        let mut sum = self.nodes.sum_of(parts, budget)?;
        sum.sort_unstable();
        if let Some(known) = self.known_course(parts, mover, misere, budget)? {
            return Ok(known.outcome);
        }
        let (winners, nodes, values) = (
            &mut self.winners[usize::from(misere)],
            &mut self.nodes,
            &mut self.values,
        );
        let found = Search {
            winners,
            nodes,
            values,
            misere,
            budget,
        }
        .outcome(sum, mover)?;
        self.has_met_cycle |= found.is_none();
        found.map_or_else(
            || Ok(self.course(parts, mover, misere, budget)?.outcome),
            Ok,
        )
    }

    fn whole(&mut self, parts: &[Part], budget: &Budget) -> Result<Sum> {
        let sum = self.nodes.sum_of(parts, budget)?;
        self.nodes.tidied(sum, budget)
    }

    /// Only if a cycle has made backward analysis necessary.
    pub fn known_course(
        &mut self,
        parts: &[Part],
        mover: Player,
        misere: bool,
        budget: &Budget,
    ) -> Result<Option<Course>> {
        let whole = self
            .has_met_cycle
            .then(|| self.whole(parts, budget))
            .transpose()?;
        Ok(whole.and_then(|whole| {
            self.courses[usize::from(misere)]
                .get(&(whole, mover))
                .copied()
        }))
    }

    /// From the graph of all whole positions that can follow.
    pub fn course(
        &mut self,
        parts: &[Part],
        mover: Player,
        misere: bool,
        budget: &Budget,
    ) -> Result<Course> {
        let first = (self.whole(parts, budget)?, mover);
        let (known, nodes) = (&mut self.courses[usize::from(misere)], &mut self.nodes);
        if let Some(&course) = known.get(&first) {
            return Ok(course);
        }
        let graph = Graph::from(first, budget, |(sum, mover)| {
            nodes.check_misere(if misere { sum } else { &[] })?;
            Ok(nodes
                .options(sum, *mover, true, budget)?
                .into_iter()
                .map(|option| (option, mover.opponent()))
                .collect())
        })?;
        let endings = graph.endings(budget, |(sum, mover)| {
            nodes.stuck(sum, *mover, misere, budget)
        })?;
        let courses: Vec<Course> = endings
            .into_iter()
            .zip(graph.reaches_cycle())
            .map(|((outcome, remoteness), reaches_cycle)| Course {
                outcome,
                remoteness,
                reaches_cycle,
            })
            .collect();
        budget.reserve(courses.len() * 96)?;
        known.extend(graph.states.into_iter().zip(courses.iter().copied()));
        Ok(courses[0])
    }

    pub fn method(&self) -> Option<String> {
        let masks = if self.nodes.shortcuts.covers.is_empty() {
            ""
        } else {
            ", with shapes as bit masks"
        };
        let backward = if self.has_met_cycle {
            ", and backward analysis"
        } else {
            ""
        };
        (self.nodes.count() > 0).then(|| {
            format!(
                "games with two sides or named endings: search of {} parts{masks}{backward}",
                self.nodes.count()
            )
        })
    }
}

/// Values and objects are shared beyond the solver, so what only it has held must be let go of.
impl Drop for Partizan {
    fn drop(&mut self) {
        let games = std::mem::take(&mut self.nodes).shortcuts.games();
        (self.values, self.winners) = Default::default();
        games
            .iter()
            .filter_map(|game| game.rules.layout.objects())
            .for_each(crate::ir::Objects::release_unused);
        Position::release_values();
    }
}
