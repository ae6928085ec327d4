//! A period as a formula in remainders.

use indexmap::IndexMap;
use itertools::Itertools;

use super::Column;
use crate::casts::ToIndex;
use crate::ir::ILLEGAL;
use crate::linear::{Cond, Term, Var};

pub fn among(term: &Term, numbers: impl IntoIterator<Item = i64>) -> Cond {
    Cond::any(
        numbers
            .into_iter()
            .map(|number| Cond::equal(term.clone(), Term::constant(number))),
    )
}

/// That a term's remainder is one of these, said through the shorter list.
pub fn remainder_among(term: &Term, modulus: i64, remainders: &[i64]) -> Cond {
    let (remainder, others) = (
        term.modulo(modulus.into()),
        (0..modulus)
            .filter(|other| !remainders.contains(other))
            .collect_vec(),
    );
    if others.len() + 1 < remainders.len() || others.is_empty() {
        !among(&remainder, others)
    } else {
        among(&remainder, remainders.iter().copied())
    }
}

pub fn is_at(position: &[i64], vars: impl IntoIterator<Item = Var>) -> Cond {
    Cond::all(
        vars.into_iter()
            .map(|var| among(&Term::var(var), [position[var as usize]])),
    )
}

/// Each line is a pile, its value, and the rise in one period. Remainders on one line share a case.
pub fn by_remainder(period: i64, lines: impl Iterator<Item = (i64, i64, i64)>) -> Term {
    let n = Term::var(0);
    let mut cases: IndexMap<Term, Vec<i64>> = IndexMap::new();
    for (pile, value, rise) in lines {
        let scaled = n.clone() * rise.into() + i128::from(value * period - rise * pile);
        cases
            .entry(scaled.div_floor(period.into()))
            .or_default()
            .push(pile % period);
    }
    let mut cases = cases
        .into_iter()
        .sorted_by_key(|(_, remainders)| remainders.len())
        .rev();
    let commonest = cases.next().map(|(term, _)| term).unwrap_or_default();
    cases.fold(commonest, |rest, (term, remainders)| {
        Term::choose(remainder_among(&n, period, &remainders), term, rest)
    })
}

impl Column {
    /// The P-positions of a column of outcomes, with the early exceptions apart.
    pub fn p_formula(&self, n: &Term) -> Cond {
        let remainders = self
            .pattern()
            .iter()
            .positions(|&value| value == 0)
            .map(|remainder| remainder as i64)
            .collect_vec();
        let (extra, missing): (Vec<i64>, Vec<i64>) = self
            .exceptions()
            .into_iter()
            .partition(|&pile| self.values[pile.to_index()] == 0);
        Cond::any([
            Cond::all([
                remainder_among(n, self.shape.period, &remainders),
                !among(n, missing),
            ]),
            among(n, extra),
        ])
    }

    /// In terms of the first variable.
    pub fn value_formula(&self) -> Term {
        let shape = self.shape;
        let lines = (shape.preperiod..)
            .zip(&self.values[shape.preperiod.to_index()..])
            .filter(|(_, value)| **value != ILLEGAL);
        let regular = by_remainder(
            shape.period,
            lines.map(|(pile, &value)| (pile, value, shape.saltus)),
        );
        let breaks = |&pile: &i64| ![Some(ILLEGAL), regular.eval(&[pile])].contains(&self.at(pile));
        let exceptions = (0..shape.preperiod)
            .filter(breaks)
            .into_group_map_by(|&pile| self.values[pile.to_index()]);
        exceptions
            .into_iter()
            .sorted()
            .fold(regular.clone(), |rest, (value, piles)| {
                Term::choose(among(&Term::var(0), piles), Term::constant(value), rest)
            })
    }
}
