//! A position as its moves, each of which does nothing but rule some of them out; and mirror strategies there.

use itertools::Itertools;

use crate::budget::Budget;
use crate::error::Result;

/// A search for partners goes one call deeper for each pair.
const MOST_PAIRED: usize = 400;

pub struct Conflicts {
    /// For each move, those that it rules out, rising. It is among them itself.
    pub kills: Vec<Vec<usize>>,
}

/// The partner of each move that is still open.
pub type Pairing = Vec<Option<usize>>;

pub fn mix(number: u64) -> u64 {
    let product = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

impl Conflicts {
    pub fn new(mut kills: Vec<Vec<usize>>) -> Conflicts {
        for killed in &mut kills {
            killed.sort_unstable();
            killed.dedup();
        }
        Conflicts { kills }
    }

    fn kills(&self, one: usize, other: usize) -> bool {
        self.kills[one].binary_search(&other).is_ok()
    }

    /// Which moves are open, after one or none.
    pub fn open_after(&self, opening: Option<usize>) -> Vec<bool> {
        let mut is_open = vec![true; self.kills.len()];
        opening
            .iter()
            .flat_map(|&played| &self.kills[played])
            .for_each(|&killed| is_open[killed] = false);
        is_open
    }

    /// Whether the second player can always answer a move with its partner: no move rules out its
    /// partner, and partners rule out partners, so the two leave the open moves paired as before.
    pub fn is_mirror(&self, pairing: &[Option<usize>], is_open: &[bool]) -> bool {
        let partner = |one: usize| {
            pairing[one].filter(|&other| is_open[other] && pairing[other] == Some(one))
        };
        let open = || is_open.iter().positions(|&is_open| is_open);
        open().all(|one| partner(one).is_some_and(|other| !self.kills(one, other)))
            && open().all(|one| {
                let mut killed = self.kills[one].iter().filter(|&&killed| is_open[killed]);
                killed.all(|&killed| {
                    partner(one)
                        .zip(partner(killed))
                        .is_some_and(|(a, b)| self.kills(a, b))
                })
            })
    }

    /// Tries the moves that look alike as partners.
    pub fn find_mirror(&self, is_open: &[bool], budget: &Budget) -> Result<Option<Pairing>> {
        let open = is_open.iter().positions(|&is_open| is_open).collect_vec();
        if open.len() % 2 == 1 || open.len() > MOST_PAIRED {
            return Ok(None);
        }
        let near = |one: usize| {
            self.kills[one]
                .iter()
                .copied()
                .filter(|&other| is_open[other])
        };
        let mut looks = vec![1; is_open.len()];
        for _ in 0..4 {
            budget.spend(self.kills.iter().map(|killed| killed.len() as u64).sum())?;
            looks = (0..looks.len())
                .map(|one| {
                    mix(near(one).fold(looks[one] >> 7, |sum: u64, other| {
                        sum.wrapping_add(looks[other])
                    }))
                })
                .collect();
        }
        if open
            .iter()
            .map(|&one| looks[one])
            .counts()
            .values()
            .any(|count| count % 2 == 1)
        {
            return Ok(None);
        }
        // Each move then comes soon after one that it touches, so a wrong choice fails early.
        let mut order = indexmap::IndexSet::<usize, rustc_hash::FxBuildHasher>::default();
        for next in 0..open.len() {
            if next == order.len() {
                order.extend(open.iter().copied().find(|one| !order.contains(one)));
            }
            order.extend(near(order[next]));
        }
        let mut search = Search {
            conflicts: self,
            is_open,
            looks,
            pairing: vec![None; is_open.len()],
            budget,
        };
        Ok(search
            .pair(&order.into_iter().collect_vec())?
            .then_some(search.pairing))
    }
}

struct Search<'s> {
    conflicts: &'s Conflicts,
    is_open: &'s [bool],
    /// Partners have the same.
    looks: Vec<u64>,
    pairing: Pairing,
    budget: &'s Budget,
}

impl Search<'_> {
    fn pair(&mut self, waiting: &[usize]) -> Result<bool> {
        let Some(place) = waiting.iter().position(|&one| self.pairing[one].is_none()) else {
            return Ok(self.conflicts.is_mirror(&self.pairing, self.is_open));
        };
        let (one, rest, conflicts) = (waiting[place], &waiting[place + 1..], self.conflicts);
        for &other in rest {
            self.budget.spend(8)?;
            let agrees = |from: usize, to: usize| {
                conflicts.kills[from]
                    .iter()
                    .filter_map(|&killed| self.pairing[killed])
                    .all(|partner| conflicts.kills(to, partner))
            };
            if self.pairing[other].is_none()
                && self.looks[other] == self.looks[one]
                && !conflicts.kills(one, other)
                && agrees(one, other)
                && agrees(other, one)
            {
                (self.pairing[one], self.pairing[other]) = (Some(other), Some(one));
                if self.pair(rest)? {
                    return Ok(true);
                }
                (self.pairing[one], self.pairing[other]) = (None, None);
            }
        }
        Ok(false)
    }
}
