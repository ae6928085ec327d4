//! Reading numbers out of an automaton: membership, counting, listing and the least of them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::diagram::Node;
use super::{Automaton, Digits, NODE_STEPS, Track};
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;

/// The tuples on some tracks that an automaton accepts, among those of a given length.
pub struct Words<'w> {
    automaton: &'w Automaton,
    digits: &'w Digits,
    /// Rising. They include all that the automaton depends on.
    tracks: Vec<Track>,
    /// For each count of letters left, how many accepted ways each inner node and each state has.
    ways: Vec<(Vec<u128>, Vec<u128>)>,
}

impl Automaton {
    /// The states that some run is in after each letter, with one track's digits left open.
    fn layers(&self, given: &[Vec<usize>], length: usize) -> Vec<FxHashMap<usize, (usize, usize)>> {
        let mut layers = vec![FxHashMap::from_iter([(0, (0, 0))])];
        for place in 0..length {
            let mut next = FxHashMap::default();
            for (&state, digit) in layers[place]
                .keys()
                .cartesian_product(0..self.diagrams.radix)
            {
                let digit_of = |track: Track| {
                    given
                        .get(track.to_index())
                        .map_or(digit, |word| word[place])
                };
                next.entry(self.diagrams.reach(self.transitions[state], digit_of))
                    .or_insert((state, digit));
            }
            layers.push(next);
        }
        layers
    }

    /// The state after one digit on each of the tracks 0, 1 and so on.
    pub fn step(&self, state: usize, letter: &[usize]) -> usize {
        self.diagrams
            .reach(self.transitions[state], |track| letter[track.to_index()])
    }

    pub fn is_accepting(&self, state: usize) -> bool {
        self.accepting[state]
    }

    /// Whether it accepts these numbers on the tracks 0, 1 and so on.
    pub fn accepts(&self, numbers: &[i64], digits: &Digits) -> bool {
        let length = digits.length_of(numbers.iter().copied().max().unwrap_or(0).into());
        let words = numbers
            .iter()
            .map(|&number| digits.write(number.into(), length))
            .collect_vec();
        let step = |state: usize, place: usize| {
            self.diagrams.reach(self.transitions[state], |track| {
                words[track.to_index()][place]
            })
        };
        self.accepting[(0..length).fold(0, step)]
    }

    /// A number below 2^64 that it accepts on the track after those of the given ones.
    pub fn completion(&self, numbers: &[i64], digits: &Digits) -> Option<i128> {
        let length = digits.length_of(1 << 64);
        let words = numbers
            .iter()
            .map(|&number| digits.write(number.into(), length))
            .collect_vec();
        let layers = self.layers(&words, length);
        let mut state = *layers[length]
            .keys()
            .find(|&&state| self.accepting[state])?;
        let mut word = Vec::new();
        for layer in layers[1..].iter().rev() {
            word.push(layer[&state].1);
            state = layer[&state].0;
        }
        word.reverse();
        digits.read(word)
    }

    /// The least length at which it accepts something.
    pub fn shortest(&self) -> Option<usize> {
        let (mut seen, mut seen_nodes) = (
            vec![false; self.state_count()],
            vec![false; self.diagrams.len()],
        );
        let mut layer = vec![0];
        for length in 0.. {
            if layer.is_empty() || layer.iter().any(|&state| self.accepting[state]) {
                return (!layer.is_empty()).then_some(length);
            }
            let mut nodes = layer
                .drain(..)
                .map(|state| self.transitions[state])
                .collect_vec();
            while let Some(node) = nodes.pop() {
                match node.state() {
                    Some(state) if !std::mem::replace(&mut seen[state], true) => layer.push(state),
                    None if !std::mem::replace(&mut seen_nodes[node.index()], true) => {
                        nodes.extend(self.diagrams.children(node))
                    }
                    _ => {}
                }
            }
        }
        None
    }

    /// The automaton must reject what is no number's own digits on every one of the tracks.
    pub fn words<'w>(
        &'w self,
        tracks: &[Track],
        length: usize,
        digits: &'w Digits,
        budget: &Budget,
    ) -> Result<Words<'w>> {
        let mut words = Words {
            automaton: self,
            digits,
            tracks: tracks.iter().copied().sorted().collect(),
            ways: Vec::new(),
        };
        let mut by_state = self
            .accepting
            .iter()
            .map(|&accepts| u128::from(accepts))
            .collect_vec();
        for left in 0..=length {
            budget.spend((self.diagrams.len() + self.state_count()) as u64 * NODE_STEPS / 2)?;
            words
                .ways
                .push((Vec::with_capacity(self.diagrams.len()), by_state));
            for node in self.diagrams.nodes() {
                let below = words.level(node) + 1;
                let ways = self
                    .diagrams
                    .children(node)
                    .iter()
                    .map(|&child| words.ways_from(left, below, child));
                let total = ways.fold(0, u128::saturating_add);
                words.ways[left].0.push(total);
            }
            by_state = self
                .transitions
                .iter()
                .map(|&node| words.ways_from(left, 0, node))
                .collect();
        }
        Ok(words)
    }
}

impl Words<'_> {
    fn level(&self, node: Node) -> usize {
        self.tracks
            .partition_point(|&track| track < self.automaton.diagrams.track(node))
    }

    /// The ways on from a node reached at `level`, with `left` letters after this one.
    fn ways_from(&self, left: usize, level: usize, node: Node) -> u128 {
        let (by_node, by_state) = &self.ways[left];
        let own = node
            .state()
            .map_or_else(|| by_node[node.index()], |state| by_state[state]);
        own.saturating_mul(
            (self.digits.radix() as u128)
                .saturating_pow((self.level(node) - level).narrow::<u32>()),
        )
    }

    /// It stops at `u128::MAX`.
    pub fn count(&self) -> u128 {
        self.ways[self.ways.len() - 1].1[0]
    }

    /// The tuple with this rank, in the order of its letters. For one track read from the top,
    /// that is the rising order. The numbers come in the order of `tracks`.
    pub fn nth(&self, mut rank: u128, tracks: &[Track]) -> Option<Vec<i128>> {
        let diagrams = &self.automaton.diagrams;
        let (mut state, mut words) = (0, vec![Vec::new(); self.tracks.len()]);
        if rank >= self.count() {
            return None;
        }
        for left in (0..self.ways.len() - 1).rev() {
            let mut node = self.automaton.transitions[state];
            for (level, &track) in self.tracks.iter().enumerate() {
                let mut digit = 0;
                while let Some(rest) = rank.checked_sub(self.ways_from(
                    left,
                    level + 1,
                    diagrams.follow(node, track, digit),
                )) {
                    (rank, digit) = (rest, digit + 1);
                }
                words[level].push(digit);
                node = diagrams.follow(node, track, digit);
            }
            state = node.state()?;
        }
        let word_of = |track: &Track| Some(words[self.tracks.binary_search(track).ok()?].clone());
        tracks
            .iter()
            .map(|track| self.digits.read(word_of(track)?))
            .collect()
    }
}
