//! Shared decision diagrams, with a child for each digit and states as leaves.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Track;
use crate::casts::Narrow;

const LEAF: u32 = 1 << 31;

/// Leaves sort after inner nodes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(u32);

pub type Children = SmallVec<[Node; 8]>;

impl Node {
    pub fn leaf(state: usize) -> Node {
        Node(state.narrow::<u32>() | LEAF)
    }

    #[inline]
    pub fn state(self) -> Option<usize> {
        (self.0 & LEAF != 0).then_some((self.0 ^ LEAF) as usize)
    }

    /// For an inner node. Its children have lower indices.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub struct Diagrams {
    pub radix: usize,
    tracks: Vec<Track>,
    children: Vec<Node>,
    unique: HashTable<u32>,
}

impl Diagrams {
    pub fn new(radix: usize) -> Diagrams {
        Diagrams {
            radix,
            tracks: Vec::new(),
            children: Vec::new(),
            unique: HashTable::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.tracks.len()
    }

    /// Children before their parents.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + use<> {
        (0..self.len().narrow::<u32>()).map(Node)
    }

    /// The track that a node tests; for a leaf, one after all others.
    #[inline]
    pub fn track(&self, node: Node) -> Track {
        self.tracks.get(node.index()).copied().unwrap_or(Track::MAX)
    }

    #[inline]
    pub fn children(&self, node: Node) -> &[Node] {
        &self.children[node.index() * self.radix..][..self.radix]
    }

    /// Where a node goes on one digit of a track that is not after its own.
    #[inline]
    pub fn follow(&self, node: Node, track: Track, digit: usize) -> Node {
        if self.track(node) == track {
            self.children(node)[digit]
        } else {
            node
        }
    }

    /// The state that a node reaches on a whole letter.
    pub fn reach(&self, mut node: Node, digit_of: impl Fn(Track) -> usize) -> usize {
        loop {
            match node.state() {
                Some(state) => return state,
                None => node = self.children(node)[digit_of(self.track(node))],
            }
        }
    }

    /// The children must test only later tracks.
    #[inline]
    pub fn make(&mut self, track: Track, children: &[Node]) -> Node {
        if children.iter().all(|&child| child == children[0]) {
            return children[0];
        }
        let Diagrams {
            radix,
            tracks,
            children: stored,
            unique,
        } = self;
        let key_of = |&index: &u32| {
            (
                tracks[index as usize],
                &stored[index as usize * *radix..][..*radix],
            )
        };
        let entry = unique.entry(
            FxBuildHasher.hash_one((track, children)),
            |index| key_of(index) == (track, children),
            |index| FxBuildHasher.hash_one(key_of(index)),
        );
        let index = *entry.or_insert(tracks.len().narrow::<u32>()).get();
        if index as usize == tracks.len() {
            tracks.push(track);
            stored.extend_from_slice(children);
        }
        Node(index)
    }

    /// The same diagrams with each leaf renamed, and the new node for each old one.
    pub fn relabelled(&self, state_for: &[usize]) -> (Diagrams, impl Fn(Node) -> Node) {
        let mut result = Diagrams::new(self.radix);
        result.unique.reserve(self.len(), |_| 0);
        let mut new_nodes: Vec<Node> = Vec::with_capacity(self.len());
        let renamed = |node: Node, new_nodes: &[Node]| {
            node.state().map_or_else(
                || new_nodes[node.index()],
                |state| Node::leaf(state_for[state]),
            )
        };
        for node in self.nodes() {
            let children: Children = self
                .children(node)
                .iter()
                .map(|&child| renamed(child, &new_nodes))
                .collect();
            new_nodes.push(result.make(self.track(node), &children));
        }
        (result, move |node| renamed(node, &new_nodes))
    }
}
