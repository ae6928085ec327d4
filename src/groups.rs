//! Things that are joined, directly or through others.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// The things are the numbers below some count.
pub struct Groups(Vec<usize>);

impl Groups {
    pub fn new(count: usize) -> Groups {
        Groups((0..count).collect())
    }

    fn leader(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, members: impl IntoIterator<Item = usize>) {
        let mut first = None;
        for member in members {
            let leader = self.leader(member);
            self.0[leader] = *first.get_or_insert(leader);
        }
    }

    /// Each group's members, rising.
    pub fn members(mut self) -> Vec<Vec<usize>> {
        self.sort((0..self.0.len()).map(|member| (member, member)))
    }

    /// Sorts items by the group of the member that each comes with, in the order in which the groups are met.
    pub fn sort<T>(&mut self, items: impl IntoIterator<Item = (usize, T)>) -> Vec<Vec<T>> {
        let mut groups = IndexMap::<usize, Vec<T>, FxBuildHasher>::default();
        for (member, item) in items {
            groups.entry(self.leader(member)).or_default().push(item);
        }
        groups.into_values().collect()
    }
}
