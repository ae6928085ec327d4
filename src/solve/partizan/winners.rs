//! Who wins a whole position, by a search that stops at the first winning move. In normal play, the parts
//! whose values are known are put in as one value.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::nodes::{Node, Nodes, Sum};
use super::values::Values;
use crate::budget::Budget;
use crate::canonical::{Algebra, Canonical};
use crate::casts::Truncate;
use crate::error::Result;
use crate::theory::{Outcome, Player};

/// A piece of a covering game with no more cells than this is quicker to value than to search beside others.
const SMALL_PIECE: u32 = 16;
/// Adding forms that are deeper than this together may cost more than it saves.
const DEEPEST_SUM: usize = 24;

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// Never 0.
    known: Option<Canonical>,
    unknown: Sum,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mark {
    #[default]
    Unknown,
    /// On the path from the question.
    Open,
    Solved(Outcome),
}

/// For one kind of play: each state, with a mark for Left and for Right to move.
#[derive(Default)]
pub struct Winners(IndexMap<State, [Mark; 2], FxBuildHasher>);

struct Visit {
    place: usize,
    mover: Player,
    /// Those that are still to be tried, the likeliest last.
    options: Vec<State>,
    /// The best that the mover is sure of.
    best: Outcome,
}

pub struct Search<'s> {
    pub winners: &'s mut Winners,
    pub nodes: &'s mut Nodes,
    pub values: &'s mut Values,
    pub misere: bool,
    pub budget: &'s Budget,
}

impl Visit {
    fn meet(&mut self, option: Outcome) {
        match option {
            Outcome::P => (self.best, self.options) = (Outcome::N, Vec::new()),
            Outcome::D if self.best == Outcome::P => self.best = Outcome::D,
            _ => {}
        }
    }
}

impl Search<'_> {
    /// N, P or D. `None` if the search meets a cycle.
    pub fn outcome(&mut self, sum: Sum, mover: Player) -> Result<Option<Outcome>> {
        let mut path = Vec::new();
        let found = self.run(sum, mover, &mut path);
        path.iter()
            .for_each(|visit| self.winners.0[visit.place][visit.mover.index()] = Mark::Unknown);
        found
    }

    fn run(&mut self, sum: Sum, mover: Player, path: &mut Vec<Visit>) -> Result<Option<Outcome>> {
        let mut wanted = (self.state(None, sum)?, mover);
        loop {
            let mut solved = match self.mark(&wanted.0, wanted.1)? {
                Mark::Solved(outcome) => Some(outcome),
                Mark::Open => return Ok(None),
                Mark::Unknown => self.open(wanted.0, wanted.1, path).map(|()| None)?,
            };
            wanted = loop {
                let Some(visit) = path.last_mut() else {
                    return Ok(solved);
                };
                solved.into_iter().for_each(|outcome| visit.meet(outcome));
                if let Some(option) = visit.options.pop() {
                    break (option, visit.mover.opponent());
                }
                self.winners.0[visit.place][visit.mover.index()] = Mark::Solved(visit.best);
                solved = path.pop().map(|visit| visit.best);
            };
        }
    }

    fn mark(&self, state: &State, mover: Player) -> Result<Mark> {
        self.budget.spend(16)?;
        Ok(match &state.known {
            Some(value) if state.unknown.is_empty() => {
                let wins = Algebra::with(self.budget, |algebra| {
                    algebra.wins_starting(std::slice::from_ref(value), mover)
                })?;
                Mark::Solved(if wins { Outcome::N } else { Outcome::P })
            }
            _ => self
                .winners
                .0
                .get(state)
                .map_or(Mark::Unknown, |marks| marks[mover.index()]),
        })
    }

    fn state(&mut self, mut known: Option<Canonical>, sum: Sum) -> Result<State> {
        if self.misere {
            return self.nodes.check_misere(&sum).map(|()| State {
                known,
                unknown: sum,
            });
        }
        let mut unknown = Sum::new();
        for node in sum {
            let is_small = self
                .nodes
                .cell_count(node)
                .is_some_and(|cells| cells <= SMALL_PIECE)
                || self.nodes.given_value(node).is_some();
            let value = if is_small || self.values.is_known(node) {
                self.values.of(node, self.nodes, self.budget)?
            } else {
                None
            };
            match (value, &known) {
                (Some(value), None) => known = Some(value),
                (Some(value), Some(other)) if value.depth() + other.depth() <= DEEPEST_SUM => {
                    known = Some(Algebra::with(self.budget, |algebra| {
                        algebra.add(&value, other)
                    })?)
                }
                // A covering game always ends, so a piece and its negative come to 0.
                _ if node.space > 0
                    && unknown
                        .last()
                        .is_some_and(|last: &Node| last.is_opposite_of(node)) =>
                {
                    unknown.truncate(unknown.len() - 1)
                }
                _ => unknown.push(node),
            }
        }
        Ok(State {
            known: known.filter(|value| !value.is_zero()),
            unknown,
        })
    }

    fn options(&mut self, state: &State, mover: Player) -> Result<Vec<State>> {
        let mut options = Vec::new();
        // The unknown parts may add up to a number too, so even a move in a number cannot be left out.
        if let Some(known) = &state.known {
            for value in Algebra::with(self.budget, |algebra| algebra.options(known, mover))?.iter()
            {
                options.push(State {
                    known: (!value.is_zero()).then(|| value.clone()),
                    unknown: state.unknown.clone(),
                });
            }
        }
        for sum in self
            .nodes
            .options(&state.unknown, mover, state.known.is_none(), self.budget)?
            .into_iter()
            .rev()
        {
            options.push(self.state(state.known.clone(), sum)?);
        }
        Ok(options)
    }

    /// A guess at how good a state is for a player who has just moved to it.
    fn promise(&self, state: &State, player: Player) -> i64 {
        let stop = state.known.as_ref().map_or(0.0, |value| {
            value.stops()[player.opponent().index()].approximately()
        });
        let lead: i64 = state
            .unknown
            .iter()
            .map(|&node| self.nodes.lead(node))
            .sum();
        ((stop * 6.0).truncated::<i64>().saturating_add(2 * lead))
            .saturating_mul(player.sign() * if self.misere { -1 } else { 1 })
    }

    fn open(&mut self, state: State, mover: Player, path: &mut Vec<Visit>) -> Result<()> {
        let options = self.options(&state, mover)?;
        let best = if options.is_empty() {
            self.nodes
                .stuck(&state.unknown, mover, self.misere, self.budget)?
        } else {
            Outcome::P
        };
        let mut visit = Visit {
            place: 0,
            mover,
            options: Vec::new(),
            best,
        };
        for option in options {
            match self.mark(&option, mover.opponent())? {
                Mark::Solved(outcome) => visit.meet(outcome),
                _ => visit.options.push(option),
            }
            if visit.best == Outcome::N {
                break;
            }
        }
        visit.options = visit
            .options
            .into_iter()
            .sorted_by_cached_key(|option| self.promise(option, mover))
            .collect();
        let states = &mut self.winners.0;
        self.budget.count_position();
        self.budget
            .before_insert(states.len(), states.capacity(), size_of::<State>() + 24)?;
        self.budget.grow(path, 1)?;
        let entry = states.entry(state);
        visit.place = entry.index();
        entry.or_default()[mover.index()] = Mark::Open;
        path.push(visit);
        Ok(())
    }
}
