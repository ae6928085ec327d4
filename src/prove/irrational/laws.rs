//! What ties the multiples of one irrational number together, once each is given a fraction of its own.

use itertools::Itertools;

use crate::linear::{Cond, Irrational, Multiples, Term};
use crate::prove::logic::translate::is_natural;

/// Each strength has all the laws of those before it, and makes more cases.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Strength {
    Irrationality,
    Signs,
    Sizes,
    Differences,
}

pub const STRENGTHS: [Strength; 4] = [
    Strength::Irrationality,
    Strength::Signs,
    Strength::Sizes,
    Strength::Differences,
];
const LARGEST_BOUND: i128 = 3;

/// True for every irrational number.
#[derive(Clone)]
pub enum Law {
    /// This multiple is 0 or is not whole.
    NotWhole(Irrational, Term),
    /// An inequality may be multiplied by a number from 0 up.
    Scaled { given: Cond, then: Cond },
}

impl Law {
    pub fn cond(&self) -> Cond {
        match self {
            Law::NotWhole(number, factor) => {
                let [up, down] = [1, -1].map(|sign| number.times(factor.clone() * sign).floor());
                let is_zero = Cond::zero(factor.clone());
                Cond::any([
                    Cond::all([!is_zero.clone(), Cond::zero(up.clone() + down.clone() + 1)]),
                    Cond::all([is_zero, Cond::zero(up), Cond::zero(down)]),
                ])
            }
            Law::Scaled { given, then } => Cond::implies(given.clone(), then.clone()),
        }
    }
}

fn scalings(number: Irrational, factor: &Term, largest: i128) -> Vec<Law> {
    let factors = [factor.clone(), -factor.clone()]
        .into_iter()
        .take(if is_natural(factor) { 1 } else { 2 });
    let bounds = (0..=largest).cartesian_product([1, -1]);
    let law = |(factor, (bound, sign)): (Term, (i128, i128))| {
        let passes = |factor: Term| {
            number
                .times(factor.clone() * sign)
                .at_least_zero_with(factor * (-sign * bound))
        };
        Law::Scaled {
            given: Cond::all([
                passes(Term::constant(1)),
                Cond::at_least_zero(factor.clone()),
            ]),
            then: passes(factor),
        }
    };
    factors.cartesian_product(bounds).map(law).collect()
}

/// The laws for the multiples whose floors a condition holds.
pub fn laws(cond: &Cond, strength: Strength) -> Vec<Law> {
    let upright = |multiples: Multiples| {
        if multiples.starts_negative() {
            multiples.negated()
        } else {
            multiples
        }
        .single()
    };
    let floors = cond
        .atoms()
        .filter_map(|atom| atom.as_floor().cloned())
        .collect_vec();
    let units = floors
        .iter()
        .flat_map(Multiples::parts)
        .map(|(number, _)| (number, Term::constant(1)));
    let mut multiples = units
        .chain(floors.iter().cloned().filter_map(upright))
        .unique()
        .collect_vec();
    if strength == Strength::Differences {
        let pairs = multiples
            .iter()
            .tuple_combinations()
            .filter(|((a, x), (b, y))| a == b && !x.parts.is_empty() && !y.parts.is_empty());
        let differences =
            pairs.filter_map(|((number, x), (_, y))| upright(number.times(x.clone() - y.clone())));
        multiples = multiples
            .iter()
            .cloned()
            .chain(differences)
            .unique()
            .collect();
    }
    let scaled = multiples
        .iter()
        .filter(|(_, factor)| strength > Strength::Irrationality && !factor.parts.is_empty());
    let largest = if strength == Strength::Signs {
        0
    } else {
        LARGEST_BOUND
    };
    let scalings = scaled
        .flat_map(|(number, factor)| scalings(*number, factor, largest))
        .collect_vec();
    multiples
        .into_iter()
        .map(|(number, factor)| Law::NotWhole(number, factor))
        .chain(scalings)
        .collect()
}
