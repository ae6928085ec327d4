//! Finite automata that read several whole numbers at once, a digit of each at a time.
//!
//! Each number has a track. A state's transitions are a decision diagram over the tracks'
//! digits, so the alphabet is never listed.

mod arithmetic;
mod diagram;
mod digits;
mod operations;
mod pinned;
mod totals;
mod words;

use std::hash::Hash;

pub use arithmetic::{Comparison, Summand};
use diagram::{Diagrams, Node};
pub use digits::{Digits, Numeration};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::budget::Budget;
use crate::error::Result;

/// Diagrams test tracks in rising order.
pub type Track = u64;

/// The cost of making one node or state, in steps.
const NODE_STEPS: u64 = 48;

/// Deterministic and complete. State 0 is the start.
#[derive(Clone)]
pub struct Automaton {
    diagrams: Diagrams,
    transitions: Vec<Node>,
    accepting: Vec<bool>,
    /// The tracks that it may depend on, rising.
    tracks: Vec<Track>,
}

/// Numbers the states of a new automaton as they are found.
struct States<S>(IndexSet<S, FxBuildHasher>);

impl<S: Hash + Eq + Clone> States<S> {
    fn starting_at(start: S) -> States<S> {
        States(IndexSet::from_iter([start]))
    }

    fn leaf(&mut self, state: S) -> Node {
        Node::leaf(self.0.insert_full(state).0)
    }

    fn get(&self, index: usize) -> Option<S> {
        self.0.get_index(index).cloned()
    }
}

impl Automaton {
    fn empty(radix: usize, tracks: Vec<Track>) -> Automaton {
        Automaton {
            diagrams: Diagrams::new(radix),
            transitions: Vec::new(),
            accepting: Vec::new(),
            tracks,
        }
    }

    pub fn constant(digits: &Digits, truth: bool) -> Automaton {
        Automaton {
            transitions: vec![Node::leaf(0)],
            accepting: vec![truth],
            ..Automaton::empty(digits.radix(), Vec::new())
        }
    }

    pub fn state_count(&self) -> usize {
        self.transitions.len()
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// Every state is reachable, so this needs no search.
    pub fn is_empty(&self) -> bool {
        !self.accepting.contains(&true)
    }

    /// The automaton of a recogniser that sums up each letter, track by track, and then steps.
    pub fn of_recogniser<M: Recogniser>(
        recogniser: &M,
        tracks: &[Track],
        digits: &Digits,
        budget: &Budget,
    ) -> Result<Automaton> {
        debug_assert!(tracks.is_sorted_by(|a, b| a < b));
        let mut builder = RecogniserBuilder {
            recogniser,
            budget,
            states: States::starting_at(recogniser.start()),
            result: Automaton::empty(digits.radix(), tracks.to_vec()),
            known: Default::default(),
        };
        while let Some(state) = builder.states.get(builder.result.state_count()) {
            let node = builder.node(0, recogniser.open(&state))?;
            builder.result.transitions.push(node);
            builder.result.accepting.push(recogniser.accepts(&state));
        }
        builder.result.minimized(budget)
    }
}

/// A recipe for an automaton.
pub trait Recogniser {
    type State: Hash + Eq + Clone;
    /// What is known partway through a letter.
    type Partial: Hash + Eq + Clone;

    fn start(&self) -> Self::State;
    fn open(&self, state: &Self::State) -> Self::Partial;
    /// Takes in the digit of the track with this index.
    fn read(&self, partial: &Self::Partial, index: usize, digit: usize) -> Self::Partial;
    fn close(&self, partial: &Self::Partial) -> Self::State;
    fn accepts(&self, state: &Self::State) -> bool;
}

struct RecogniserBuilder<'b, M: Recogniser> {
    recogniser: &'b M,
    budget: &'b Budget,
    states: States<M::State>,
    result: Automaton,
    known: rustc_hash::FxHashMap<(usize, M::Partial), Node>,
}

impl<M: Recogniser> RecogniserBuilder<'_, M> {
    fn node(&mut self, index: usize, partial: M::Partial) -> Result<Node> {
        let Some(&track) = self.result.tracks.get(index) else {
            return Ok(self.states.leaf(self.recogniser.close(&partial)));
        };
        let key = (index, partial);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let mut children = diagram::Children::new();
        for digit in 0..self.result.diagrams.radix {
            self.budget.spend(NODE_STEPS)?;
            children.push(self.node(index + 1, self.recogniser.read(&key.1, index, digit))?);
        }
        let node = self.result.diagrams.make(track, &children);
        self.known.insert(key, node);
        Ok(node)
    }
}
