//! The ways in which sums of fractions can lie among the whole numbers.

use itertools::Itertools;

use crate::budget::Budget;
use crate::error::Result;
use crate::prove::beyond;
use crate::prove::logic::inequalities::{Inequality, is_solvable};

const MOST_CASES: usize = 4096;

/// Where a sum lies: its floor, and whether it is that very number.
#[derive(Clone, Copy, PartialEq)]
pub struct Carry {
    pub floor: i128,
    pub is_whole: bool,
}

fn too_many() -> crate::error::Error {
    beyond("its fractions can add up in too many ways")
}

/// The whole numbers between which a sum lies.
pub fn extremes(sum: &[i128]) -> (i128, i128) {
    (
        sum.iter().map(|&factor| factor.min(0)).sum(),
        sum.iter().map(|&factor| factor.max(0)).sum(),
    )
}

/// Each list of carries that some `count` fractions, from 0 up to but not 1, give these sums.
pub fn possible_carries(
    sums: &[Vec<i128>],
    count: usize,
    budget: &Budget,
) -> Result<Vec<Vec<Carry>>> {
    let alone = |fraction: usize| {
        (0..count)
            .map(|other| i128::from(other == fraction))
            .collect_vec()
    };
    let bounds = (0..count).flat_map(|fraction| {
        [
            Inequality::new(&alone(fraction), 1, 0, false),
            Inequality::new(&alone(fraction), -1, 1, true),
        ]
    });
    let mut cases = vec![(Vec::new(), bounds.collect_vec())];
    for sum in sums {
        let ((low, high), mut longer) = (extremes(sum), Vec::new());
        for (carries, inequalities) in &cases {
            for (floor, is_whole) in (low..=high).cartesian_product([true, false]) {
                let own = [
                    Inequality::new(sum, 1, floor, !is_whole),
                    Inequality::new(sum, -1, floor + i128::from(!is_whole), !is_whole),
                ];
                let inequalities = [&inequalities[..], &own].concat();
                if is_solvable(inequalities.clone(), count, budget)? {
                    longer.push((
                        [&carries[..], &[Carry { floor, is_whole }]].concat(),
                        inequalities,
                    ));
                }
                if longer.len() > MOST_CASES {
                    return Err(too_many());
                }
            }
        }
        cases = longer;
    }
    Ok(cases.into_iter().map(|(carries, _)| carries).collect())
}
