//! How many tuples an automaton accepts, and the sum of a linear term over them.

use itertools::Itertools;
use num_bigint::BigInt;

use super::diagram::Node;
use super::{Automaton, Digits, NODE_STEPS, Track};
use crate::budget::Budget;
use crate::error::Result;

#[derive(Clone, Default)]
pub struct Totals {
    pub count: BigInt,
    pub sum: BigInt,
}

impl Automaton {
    /// Of the tuples with `length` digits. Each track that it depends on needs a weight, and as for `words`, it must accept only numbers' own digits.
    pub fn totals(
        &self,
        weights: &[(Track, i128)],
        length: usize,
        digits: &Digits,
        budget: &Budget,
    ) -> Result<Totals> {
        let (weights, worths) = (
            weights.iter().copied().sorted().collect_vec(),
            digits.worths(length),
        );
        let level_of =
            |node: Node| weights.partition_point(|(track, _)| *track < self.diagrams.track(node));
        let mut by_state = self
            .accepting
            .iter()
            .map(|&accepts| Totals {
                count: u8::from(accepts).into(),
                sum: BigInt::ZERO,
            })
            .collect_vec();
        for left in 0..length {
            budget.spend(
                (self.diagrams.len() * digits.radix() + self.state_count()) as u64 * NODE_STEPS / 4,
            )?;
            let place = if digits.low_first {
                length - 1 - left
            } else {
                left
            };
            let all_worths: BigInt = worths.iter().map(|worth| BigInt::from(worth[place])).sum();
            // The tracks from `level` on that a node skips may hold any digit.
            let from = |level: usize, node: Node, by_node: &[Totals]| {
                let own = node
                    .state()
                    .map_or_else(|| &by_node[node.index()], |state| &by_state[state]);
                weights[level..level_of(node)].iter().fold(
                    own.clone(),
                    |Totals { count, sum }, (_, weight)| Totals {
                        sum: sum * digits.radix() + &count * &all_worths * weight,
                        count: count * digits.radix(),
                    },
                )
            };
            let mut by_node = Vec::with_capacity(self.diagrams.len());
            for node in self.diagrams.nodes() {
                let (level, mut total) = (level_of(node), Totals::default());
                for (&child, worth) in self.diagrams.children(node).iter().zip(&worths) {
                    let Totals { count, sum } = from(level + 1, child, &by_node);
                    total.sum += sum + &count * weights[level].1 * worth[place];
                    total.count += count;
                }
                by_node.push(total);
            }
            by_state = self
                .transitions
                .iter()
                .map(|&node| from(0, node, &by_node))
                .collect();
        }
        Ok(by_state.swap_remove(0))
    }
}
