//! Products, projections, renaming and minimisation.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::diagram::{Children, Diagrams, Node};
use super::{Automaton, Digits, NODE_STEPS, States, Track};
use crate::budget::Budget;
use crate::error::Result;

type NodeSet = SmallVec<[Node; 6]>;

/// Builds an automaton whose states stand for several nodes of older ones.
struct Builder<'b, Key> {
    budget: &'b Budget,
    states: States<Key>,
    known: FxHashMap<Key, Node>,
    result: Automaton,
}

impl<'b, Key: std::hash::Hash + Eq + Clone> Builder<'b, Key> {
    fn new(start: Key, radix: usize, tracks: Vec<Track>, budget: &'b Budget) -> Self {
        Builder {
            budget,
            states: States::starting_at(start),
            known: FxHashMap::default(),
            result: Automaton::empty(radix, tracks),
        }
    }

    fn next_state(&self) -> Option<Key> {
        self.states.get(self.result.state_count())
    }

    fn add_state(&mut self, transitions: Node, accepting: bool) {
        self.result.transitions.push(transitions);
        self.result.accepting.push(accepting);
    }
}

/// Two automata run side by side.
struct Product<'p> {
    sides: [&'p Automaton; 2],
    /// For each side, a state that it never leaves and that settles the verdict alone.
    settling: [Option<Node>; 2],
    settled: (Node, Node),
}

impl Builder<'_, (Node, Node)> {
    fn pair(&mut self, product: &Product, (a, b): (Node, Node)) -> Result<Node> {
        if product.settling[0] == Some(a) || product.settling[1] == Some(b) {
            return Ok(self.states.leaf(product.settled));
        }
        let [left, right] = product.sides.map(|side| &side.diagrams);
        let track = left.track(a).min(right.track(b));
        if track == Track::MAX {
            return Ok(self.states.leaf((a, b)));
        }
        if let Some(&known) = self.known.get(&(a, b)) {
            return Ok(known);
        }
        let mut children = Children::new();
        for digit in 0..left.radix {
            self.budget.spend(NODE_STEPS / 2)?;
            children.push(self.pair(
                product,
                (left.follow(a, track, digit), right.follow(b, track, digit)),
            )?);
        }
        let node = self.result.diagrams.make(track, &children);
        self.known.insert((a, b), node);
        Ok(node)
    }
}

/// An automaton that guesses one track's digits.
struct Projection<'p> {
    diagrams: &'p Diagrams,
    hidden: Track,
    dead: Option<Node>,
}

impl Projection<'_> {
    fn tidy(&self, mut nodes: NodeSet) -> NodeSet {
        nodes.retain(|node| Some(*node) != self.dead);
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// The states that a node can reach when every visible digit is 0.
    fn after_zeros(&self, node: Node, reached: &mut NodeSet) {
        match self.diagrams.track(node) {
            Track::MAX => reached.push(node),
            track if track == self.hidden => self
                .diagrams
                .children(node)
                .iter()
                .for_each(|&child| self.after_zeros(child, reached)),
            _ => self.after_zeros(self.diagrams.children(node)[0], reached),
        }
    }
}

impl Builder<'_, NodeSet> {
    fn subset(&mut self, projection: &Projection, nodes: NodeSet) -> Result<Node> {
        self.budget.spend(NODE_STEPS + 8 * nodes.len() as u64)?;
        let (nodes, diagrams) = (projection.tidy(nodes), projection.diagrams);
        let track = nodes
            .iter()
            .map(|&node| diagrams.track(node))
            .min()
            .unwrap_or(Track::MAX);
        if track == Track::MAX {
            return Ok(self.states.leaf(nodes));
        }
        if let Some(&known) = self.known.get(&nodes) {
            return Ok(known);
        }
        let after = |digit| {
            nodes
                .iter()
                .map(move |&node| diagrams.follow(node, track, digit))
        };
        let node = if track == projection.hidden {
            self.subset(projection, (0..diagrams.radix).flat_map(after).collect())?
        } else {
            let children: Children = (0..diagrams.radix)
                .map(|digit| self.subset(projection, after(digit).collect()))
                .try_collect()?;
            self.result.diagrams.make(track, &children)
        };
        self.known.insert(nodes, node);
        Ok(node)
    }
}

impl Automaton {
    pub fn complement(mut self) -> Automaton {
        self.accepting
            .iter_mut()
            .for_each(|accepts| *accepts = !*accepts);
        self
    }

    /// The state that is never left, and has this verdict.
    fn sink(&self, accepts: bool) -> Option<Node> {
        (0..self.state_count())
            .find(|&state| {
                self.accepting[state] == accepts && self.transitions[state] == Node::leaf(state)
            })
            .map(Node::leaf)
    }

    pub fn product(
        &self,
        other: &Automaton,
        join: fn(bool, bool) -> bool,
        budget: &Budget,
    ) -> Result<Automaton> {
        // For `and` a rejecting sink settles the verdict, and for `or` an accepting one.
        let decisive = [false, true].into_iter().find(|&one| {
            [false, true]
                .iter()
                .all(|&any| join(one, any) == one && join(any, one) == one)
        });
        let settling = [self, other].map(|side| decisive.and_then(|verdict| side.sink(verdict)));
        let start = Node::leaf(0);
        let product = Product {
            sides: [self, other],
            settling,
            settled: (settling[0].unwrap_or(start), settling[1].unwrap_or(start)),
        };
        let tracks = self
            .tracks
            .iter()
            .merge(&other.tracks)
            .dedup()
            .copied()
            .collect();
        let mut builder = Builder::new((start, start), self.diagrams.radix, tracks, budget);
        while let Some((a, b)) = builder.next_state() {
            let [a, b] = [a, b].map(|leaf| leaf.state().unwrap_or_default());
            let node = builder.pair(&product, (self.transitions[a], other.transitions[b]))?;
            builder.add_state(node, join(self.accepting[a], other.accepting[b]));
        }
        builder.result.minimized(budget)
    }

    pub fn and(&self, other: &Automaton, budget: &Budget) -> Result<Automaton> {
        self.product(other, |a, b| a && b, budget)
    }

    pub fn or(&self, other: &Automaton, budget: &Budget) -> Result<Automaton> {
        self.product(other, |a, b| a || b, budget)
    }

    /// Accepts where some number on the hidden track makes this accept, however long it is.
    pub fn project(&self, hidden: Track, digits: &Digits, budget: &Budget) -> Result<Automaton> {
        if !self.tracks.contains(&hidden) {
            return Ok(self.clone());
        }
        let projection = Projection {
            diagrams: &self.diagrams,
            hidden,
            dead: self.sink(false),
        };
        let padded = |state: usize| {
            let mut reached = NodeSet::new();
            projection.after_zeros(self.transitions[state], &mut reached);
            reached.into_iter().filter_map(Node::state)
        };
        // The hidden number may have more digits than the others, which are then padded with zeros.
        let (mut starts, mut accepting) = (vec![false; self.state_count()], self.accepting.clone());
        starts[0] = true;
        if digits.low_first {
            let mut sources = vec![Vec::new(); self.state_count()];
            (0..self.state_count())
                .for_each(|state| padded(state).for_each(|next| sources[next].push(state)));
            spread(&mut accepting, |state| sources[state].clone());
        } else {
            spread(&mut starts, padded);
        }
        let start = projection.tidy(
            starts
                .iter()
                .positions(|&is_start| is_start)
                .map(Node::leaf)
                .collect(),
        );
        let tracks = self
            .tracks
            .iter()
            .copied()
            .filter(|&track| track != hidden)
            .collect();
        let mut builder = Builder::new(start, self.diagrams.radix, tracks, budget);
        while let Some(leaves) = builder.next_state() {
            let states = || leaves.iter().filter_map(|leaf| leaf.state());
            let node = builder.subset(
                &projection,
                states().map(|state| self.transitions[state]).collect(),
            )?;
            builder.add_state(node, states().any(|state| accepting[state]));
        }
        builder.result.minimized(budget)
    }

    /// Moves each track to another. Two may become the same one.
    pub fn renamed(
        &self,
        track_for: impl Fn(Track) -> Track,
        budget: &Budget,
    ) -> Result<Automaton> {
        let tracks = self
            .tracks
            .iter()
            .map(|&track| track_for(track))
            .sorted()
            .dedup()
            .collect();
        let mut result = Automaton::empty(self.diagrams.radix, tracks);
        let (mut new_nodes, mut known) = (Vec::new(), FxHashMap::default());
        let new_node = |node: Node, new_nodes: &[Node]| {
            node.state()
                .map_or_else(|| new_nodes[node.index()], |_| node)
        };
        for node in self.diagrams.nodes() {
            let children = self
                .diagrams
                .children(node)
                .iter()
                .map(|&child| new_node(child, &new_nodes))
                .collect();
            new_nodes.push(select(
                &mut result.diagrams,
                track_for(self.diagrams.track(node)),
                children,
                &mut known,
                budget,
            )?);
        }
        result.transitions = self
            .transitions
            .iter()
            .map(|&node| new_node(node, &new_nodes))
            .collect();
        result.accepting = self.accepting.clone();
        result.trimmed(&(0..self.state_count()).collect_vec(), budget)
    }

    /// Merges the states that no input tells apart, by refining classes until they are stable.
    pub(super) fn minimized(self, budget: &Budget) -> Result<Automaton> {
        let mut classes: Vec<usize> = self
            .accepting
            .iter()
            .map(|&accepts| usize::from(accepts != self.accepting[0]))
            .collect();
        let mut count = 1 + usize::from(classes.contains(&1));
        while count < self.state_count() {
            budget.spend(
                (self.diagrams.len() * self.diagrams.radix / 2 + self.state_count()) as u64
                    * NODE_STEPS
                    / 3,
            )?;
            let mut signatures = FxHashMap::with_capacity_and_hasher(2 * count, Default::default());
            let refined = {
                let (_, renamed) = self.diagrams.relabelled(&classes);
                let class_of = |(&node, &class): (&Node, &usize)| {
                    let next = signatures.len();
                    *signatures.entry((class, renamed(node))).or_insert(next)
                };
                self.transitions
                    .iter()
                    .zip(&classes)
                    .map(class_of)
                    .collect()
            };
            if signatures.len() == count {
                return self.trimmed(&classes, budget);
            }
            (classes, count) = (refined, signatures.len());
        }
        Ok(self)
    }

    /// One state for each class, keeping only what the start can reach.
    fn trimmed(&self, classes: &[usize], budget: &Budget) -> Result<Automaton> {
        let mut member = vec![0; self.state_count()];
        classes
            .iter()
            .enumerate()
            .for_each(|(state, &class)| member[class] = state);
        let mut builder =
            Builder::new(classes[0], self.diagrams.radix, self.tracks.clone(), budget);
        let mut copies = vec![None; self.diagrams.len()];
        budget.spend(self.diagrams.len() as u64 * NODE_STEPS / 2)?;
        while let Some(class) = builder.next_state() {
            let node = builder.copy(
                &self.diagrams,
                self.transitions[member[class]],
                classes,
                &mut copies,
            );
            builder.add_state(node, self.accepting[member[class]]);
        }
        Ok(builder.result)
    }
}

impl Builder<'_, usize> {
    fn copy(
        &mut self,
        old: &Diagrams,
        node: Node,
        classes: &[usize],
        copies: &mut [Option<Node>],
    ) -> Node {
        if let Some(state) = node.state() {
            return self.states.leaf(classes[state]);
        }
        if let Some(copy) = copies[node.index()] {
            return copy;
        }
        let children: Children = old
            .children(node)
            .iter()
            .map(|&child| self.copy(old, child, classes, copies))
            .collect();
        *copies[node.index()].insert(self.result.diagrams.make(old.track(node), &children))
    }
}

/// Marks all that the marked states lead to.
fn spread<I: IntoIterator<Item = usize>>(marked: &mut [bool], next: impl Fn(usize) -> I) {
    let mut pending = marked
        .iter()
        .positions(|&is_marked| is_marked)
        .collect_vec();
    while let Some(state) = pending.pop() {
        pending.extend(
            next(state)
                .into_iter()
                .filter(|&other| !std::mem::replace(&mut marked[other], true)),
        );
    }
}

/// The diagram that picks a child by a track's digit, wherever that track falls in the order.
fn select(
    diagrams: &mut Diagrams,
    track: Track,
    children: Children,
    known: &mut FxHashMap<(Track, Children), Node>,
    budget: &Budget,
) -> Result<Node> {
    budget.spend(NODE_STEPS)?;
    let first = children
        .iter()
        .map(|&child| diagrams.track(child))
        .min()
        .unwrap_or(Track::MAX);
    if track <= first {
        let children: Children = children
            .iter()
            .enumerate()
            .map(|(digit, &child)| diagrams.follow(child, track, digit))
            .collect();
        return Ok(diagrams.make(track, &children));
    }
    let key = (track, children);
    if let Some(&node) = known.get(&key) {
        return Ok(node);
    }
    let mut branches = Children::new();
    for digit in 0..diagrams.radix {
        let narrowed = key
            .1
            .iter()
            .map(|&child| diagrams.follow(child, first, digit))
            .collect();
        branches.push(select(diagrams, track, narrowed, known, budget)?);
    }
    let node = diagrams.make(first, &branches);
    known.insert(key, node);
    Ok(node)
}
