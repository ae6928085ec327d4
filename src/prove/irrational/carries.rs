//! The ways in which sums of fractions can lie among the whole numbers, by Fourier-Motzkin elimination.

use itertools::Itertools;
use num_integer::Integer;

use crate::budget::Budget;
use crate::error::Result;
use crate::prove::beyond;

const MOST_CASES: usize = 4096;
const MOST_INEQUALITIES: usize = 4096;

/// Where a sum lies: its floor, and whether it is that very number.
#[derive(Clone, Copy, PartialEq)]
pub struct Carry {
    pub floor: i128,
    pub is_whole: bool,
}

/// The multiples of the fractions and the constant add up to at least 0, or to more.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Inequality {
    factors: Vec<i128>,
    constant: i128,
    is_strict: bool,
}

fn too_many() -> crate::error::Error {
    beyond("its fractions can add up in too many ways")
}

impl Inequality {
    /// That the sum, times `sign`, is at least or above `bound` times `sign`.
    fn new(sum: &[i128], sign: i128, bound: i128, is_strict: bool) -> Inequality {
        Inequality {
            factors: sum.iter().map(|factor| factor * sign).collect(),
            constant: -bound * sign,
            is_strict,
        }
    }

    /// What a lower and an upper bound on one fraction say together about the others.
    fn without(&self, upper: &Inequality, fraction: usize) -> Option<Inequality> {
        let mix = |low: i128, high: i128| {
            low.checked_mul(-upper.factors[fraction])?
                .checked_add(high.checked_mul(self.factors[fraction])?)
        };
        let factors: Vec<i128> = self
            .factors
            .iter()
            .zip(&upper.factors)
            .map(|(&low, &high)| mix(low, high))
            .collect::<Option<_>>()?;
        let constant = mix(self.constant, upper.constant)?;
        let common = factors
            .iter()
            .fold(constant, |common, factor| common.gcd(factor))
            .max(1);
        Some(Inequality {
            factors: factors.iter().map(|factor| factor / common).collect(),
            constant: constant / common,
            is_strict: self.is_strict || upper.is_strict,
        })
    }
}

fn is_solvable(mut inequalities: Vec<Inequality>, count: usize, budget: &Budget) -> Result<bool> {
    for fraction in 0..count {
        let with_sign = |sign: i128| {
            inequalities
                .iter()
                .filter(move |each| each.factors[fraction].signum() == sign)
        };
        let pairs = with_sign(1)
            .cartesian_product(with_sign(-1))
            .map(|(lower, upper)| lower.without(upper, fraction));
        let rest: Vec<Inequality> = with_sign(0)
            .cloned()
            .map(Some)
            .chain(pairs)
            .unique()
            .collect::<Option<_>>()
            .ok_or_else(too_many)?;
        budget.spend(64 * rest.len() as u64)?;
        inequalities = Some(rest)
            .filter(|rest| rest.len() <= MOST_INEQUALITIES)
            .ok_or_else(too_many)?;
    }
    Ok(inequalities
        .iter()
        .all(|each| each.constant >= i128::from(each.is_strict)))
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
