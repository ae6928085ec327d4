//! Linear inequalities between real numbers, by Fourier-Motzkin elimination.

use itertools::Itertools;
use num_integer::Integer;

use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::{Error, Result};
use crate::linear::{Atom, Cond, Term};
use crate::prove::beyond;

const MOST_INEQUALITIES: usize = 4096;

fn too_many() -> Error {
    beyond("it leads to too many inequalities")
}

/// The multiples of the unknowns and the constant add up to at least 0, or to more.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Inequality {
    factors: Vec<i128>,
    constant: i128,
    is_strict: bool,
}

impl Inequality {
    /// That the sum, times `sign`, is at least or above `bound` times `sign`.
    pub fn new(sum: &[i128], sign: i128, bound: i128, is_strict: bool) -> Inequality {
        Inequality {
            factors: sum.iter().map(|factor| factor * sign).collect(),
            constant: -bound * sign,
            is_strict,
        }
    }

    /// What a lower and an upper bound on one unknown say together about the others.
    fn without(&self, upper: &Inequality, unknown: usize) -> Option<Inequality> {
        let mix = |low: i128, high: i128| {
            low.checked_mul(-upper.factors[unknown])?
                .checked_add(high.checked_mul(self.factors[unknown])?)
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

/// Whether some `count` real numbers meet them all.
pub fn is_solvable(
    mut inequalities: Vec<Inequality>,
    count: usize,
    budget: &Budget,
) -> Result<bool> {
    for unknown in 0..count {
        let with_sign = |sign: i128| {
            inequalities
                .iter()
                .filter(move |each| each.factors[unknown].signum() == sign)
        };
        let pairs = with_sign(1)
            .cartesian_product(with_sign(-1))
            .map(|(lower, upper)| lower.without(upper, unknown));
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

/// Whether no whole numbers from 0 up meet a condition, as far as its cases and its linear comparisons show.
pub fn is_refuted(cond: &Cond, budget: &Budget) -> Result<bool> {
    let count = cond.vars().max().map_or(0, |var| var as usize + 1);
    let natural =
        (0..count).filter_map(|var| at_least_zero(&Term::var(var.narrow::<u32>()), count));
    refutes(natural.collect(), vec![cond.clone()], count, budget)
}

fn at_least_zero(term: &Term, count: usize) -> Option<Inequality> {
    let mut factors = vec![0; count];
    for (atom, times) in &term.parts {
        let Atom::Var(var) = atom else { return None };
        factors[*var as usize] = *times;
    }
    Some(Inequality::new(&factors, 1, -term.constant, false))
}

fn refutes(
    mut known: Vec<Inequality>,
    mut pending: Vec<Cond>,
    count: usize,
    budget: &Budget,
) -> Result<bool> {
    let mut choices = Vec::new();
    while let Some(cond) = pending.pop() {
        budget.spend(64)?;
        let choice = |atom: Atom| {
            if let Atom::If(test, ..) = atom {
                Some((*test).clone())
            } else {
                None
            }
        };
        let test = if matches!(cond, Cond::Zero(_) | Cond::AtLeastZero(_)) {
            cond.atoms().find_map(choice)
        } else {
            None
        };
        match cond {
            _ if let Some(test) = test => {
                let given = |truth: bool| {
                    cond.map_conds(&|own| (*own == test).then_some(Cond::Const(truth)))
                };
                choices.push(vec![
                    Cond::all([test.clone(), given(true)]),
                    Cond::all([!test.clone(), given(false)]),
                ]);
            }
            Cond::Const(false) => return Ok(true),
            Cond::All(conds) => pending.extend(conds),
            Cond::Any(conds) => choices.push(conds),
            Cond::AtLeastZero(term) => known.extend(at_least_zero(&term, count)),
            Cond::Zero(term) => known.extend(
                [-term.clone(), term]
                    .iter()
                    .filter_map(|term| at_least_zero(term, count)),
            ),
            Cond::Not(ref inner) if let Cond::Zero(term) = &**inner => choices.push(
                [1, -1]
                    .map(|sign| Cond::at_least_zero(term.clone() * sign - 1))
                    .to_vec(),
            ),
            // To leave a condition out can only lose a refutation.
            _ => {}
        }
    }
    if !is_solvable(known.clone(), count, budget)? {
        return Ok(true);
    }
    choices.sort_by_key(|cases| std::cmp::Reverse(cases.len()));
    let Some(cases) = choices.pop() else {
        return Ok(false);
    };
    for case in cases {
        if !refutes(
            known.clone(),
            choices
                .iter()
                .cloned()
                .map(Cond::Any)
                .chain([case])
                .collect(),
            count,
            budget,
        )? {
            return Ok(false);
        }
    }
    Ok(true)
}
