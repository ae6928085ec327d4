//! The grammar: the terms that a formula may use, and the conditions on them. Simplest first.

use fixedbitset::FixedBitSet;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::sample::Sample;
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::ir::Sequence;
use crate::linear::{Atom, Binary, Cond, Term, Var};
use crate::prove::patterns::{among, remainder_among};

const LARGEST_MODULUS: i64 = 32;
const LARGEST_CONSTANT: i64 = 12;
/// With more fields than this, only the plainest terms are tried.
const FEW_FIELDS: usize = 4;
const RADICANDS: [i64; 9] = [5, 2, 3, 13, 17, 29, 10, 6, 21];

/// The fields that vary; one that is always 0 would only clutter a formula.
fn fields(sample: &Sample) -> Vec<Term> {
    let varying = sample.sides.iter().positions(|&side| side > 1);
    varying
        .map(|field| Term::var(field.narrow::<Var>()))
        .collect()
}

/// How hard a condition is to read: its length, and more for a remainder of a mixture of fields.
pub fn weight(cond: &Cond) -> usize {
    let mut penalty = 0;
    cond.any_atom(&mut |atom| {
        if matches!(atom, Atom::Mod(inner, 3..) if inner.parts.len() > 1) {
            penalty += 8;
        }
        false
    });
    cond.text(&[]).len() + penalty.min(24)
}

fn extreme(which: Binary, terms: &[Term]) -> Option<Term> {
    terms
        .iter()
        .cloned()
        .reduce(|a, b| Term::binary(which, a, b))
}

fn distance(a: &Term, b: &Term) -> Term {
    Term::binary(Binary::Max, a.clone() - b.clone(), b.clone() - a.clone())
}

/// Terms whose sizes and remainders may matter.
pub fn plain_terms(sample: &Sample) -> Vec<Term> {
    let fields = fields(sample);
    let halves = fields.iter().map(|field| field.div_floor(2)).collect_vec();
    let mut terms = fields.clone();
    terms.extend(fields.iter().cloned().reduce(|a, b| a + b));
    terms.extend(
        [Binary::Min, Binary::Max]
            .into_iter()
            .filter_map(|which| extreme(which, &fields)),
    );
    terms.extend(halves.iter().filter(|_| fields.len() <= 2).cloned());
    let views = if fields.len() <= FEW_FIELDS {
        vec![&fields, &halves]
    } else {
        vec![&fields]
    };
    for (a, b) in views
        .into_iter()
        .flat_map(|view| view.iter().tuple_combinations())
    {
        terms.extend([a.clone() - b.clone(), a.clone() + b.clone()]);
        terms.extend((fields.len() == 2).then(|| distance(a, b)));
    }
    if let [x, y] = &fields[..] {
        terms.extend(
            [2, 3]
                .into_iter()
                .flat_map(|times| [x.clone() - y.clone() * times, x.clone() * times - y.clone()]),
        );
    }
    if let [x, y, z] = &fields[..] {
        terms.extend(
            [(x, y, z), (y, x, z), (z, x, y)].map(|(a, b, c)| a.clone() - b.clone() - c.clone()),
        );
    }
    terms.into_iter().unique().collect()
}

/// Nim-sums of the fields, of the gaps between them, or of the same function of each.
pub fn nim_sums(sample: &Sample) -> Vec<Term> {
    let fields = fields(sample);
    let each = |change: &dyn Fn(&Term) -> Term| fields.iter().map(change).collect_vec();
    let gaps = |first: i128, less: i128| {
        let later = fields
            .iter()
            .tuple_windows()
            .map(|(a, b)| b.clone() - a.clone() - less);
        fields
            .iter()
            .take(1)
            .map(|field| field.clone() - first)
            .chain(later)
            .collect_vec()
    };
    let mut views = vec![
        fields.clone(),
        gaps(1, 1),
        gaps(0, 1),
        gaps(0, 0),
        each(&|field| field.clone() - 1),
        each(&|field| field.clone() + 1),
    ];
    views.extend([2, 3].map(|divisor| each(&|field| field.div_floor(divisor))));
    let subsets = views
        .iter()
        .filter(|view| view.len() <= 8)
        .flat_map(|view| {
            view.iter()
                .cloned()
                .powerset()
                .filter(|subset| subset.len() > 1)
        });
    // A field that is bounded below the modulus needs no remainder.
    let remainder = |term: &Term, side: i64, is_open: bool, modulus: i64| {
        if is_open || side > modulus {
            term.modulo(modulus.into())
        } else {
            term.clone()
        }
    };
    let remainders = [&views[0], &views[6]]
        .into_iter()
        .cartesian_product(2..=LARGEST_MODULUS.min(sample.reach()))
        .map(|(view, modulus)| {
            view.iter()
                .zip(
                    sample
                        .sides
                        .iter()
                        .zip(&sample.is_open)
                        .filter(|(side, _)| **side > 1),
                )
                .map(|(term, (&side, &is_open))| remainder(term, side, is_open, modulus))
                .collect_vec()
        });
    [fields.clone()]
        .into_iter()
        .chain(subsets)
        .chain(remainders)
        .filter(|terms| terms.len() > 1)
        .map(Term::xor)
        .unique()
        .collect()
}

/// That the smaller of two piles is a quadratic root times their difference, rounded down.
fn root_equations(sample: &Sample) -> Vec<Cond> {
    let mut equations = Vec::new();
    for divisor in [1, 2]
        .into_iter()
        .filter(|_| sample.is_open == [true, true])
    {
        let pairs = sample
            .p_positions()
            .map(|position| (position[0] / divisor, position[1] / divisor))
            .filter(|(x, y)| x < y);
        let far = pairs
            .map(|(x, y)| (x as f64, (y - x) as f64))
            .sorted_by(|a, b| b.1.total_cmp(&a.1))
            .dedup()
            .take(6)
            .collect_vec();
        let (x, y) = (
            Term::var(0).div_floor(divisor.into()),
            Term::var(1).div_floor(divisor.into()),
        );
        let fits = |&(under, radicand, whole): &(i128, i64, i128)| {
            let slope = (whole as f64 + (radicand as f64).sqrt()) / under as f64;
            far.len() >= 3
                && far
                    .iter()
                    .all(|(smaller, gap)| (gap * slope).floor() == *smaller)
        };
        let equation = |(under, radicand, whole): (i128, i64, i128)| {
            let gap = distance(&x, &y);
            Cond::equal(
                Term::binary(Binary::Min, x.clone(), y.clone()),
                (gap.clone() * whole + gap.times_root(radicand)).div_floor(under),
            )
        };
        // Of the slopes that fit, the one with the smallest radicand and then divisor is likeliest.
        let slopes = itertools::iproduct!(1..=12, RADICANDS, -6..=6).filter(fits);
        equations.extend(
            slopes
                .sorted_by_key(|&(under, radicand, whole)| {
                    under + whole.abs() + i128::from(radicand != 5)
                })
                .take(3)
                .map(equation),
        );
    }
    equations
}

/// Conditions with the positions at which each holds. Of those that agree, the first is kept.
pub struct Atoms {
    pub conds: IndexMap<FixedBitSet, Cond, FxBuildHasher>,
}

impl Atoms {
    fn add(&mut self, holds: FixedBitSet, cond: impl Fn() -> Cond) {
        let mut opposite = holds.clone();
        opposite.toggle_range(..);
        self.conds.entry(holds).or_insert_with(&cond);
        self.conds.entry(opposite).or_insert_with(|| !cond());
    }

    pub fn of(sample: &Sample, budget: &Budget) -> Result<Atoms> {
        let mut atoms = Atoms {
            conds: IndexMap::default(),
        };
        let count = sample.positions.len();
        let where_ = |test: &dyn Fn(usize) -> bool| {
            let mut holds = FixedBitSet::with_capacity(count);
            holds.extend((0..count).filter(|&index| test(index)));
            holds
        };
        let plain = plain_terms(sample)
            .into_iter()
            .map(|term| (sample.column(&term), term))
            .collect_vec();
        for constant in (0..=LARGEST_CONSTANT.min(sample.reach() / 3).max(2))
            .flat_map(|size| [size, -size])
            .dedup()
        {
            for (column, term) in &plain {
                budget.spend(4 * count as u64)?;
                atoms.add(where_(&|index| column[index] == constant), || {
                    among(term, [constant])
                });
                atoms.add(where_(&|index| column[index] >= constant), || {
                    Cond::at_least_zero(term.clone() - i128::from(constant))
                });
            }
        }
        for modulus in 2..=LARGEST_MODULUS.min(sample.reach() / 2) {
            for (column, term) in &plain {
                budget.spend(8 * count as u64)?;
                atoms.add_remainders(sample, column, term, modulus);
            }
        }
        for term in nim_sums(sample) {
            budget.spend(16 * count as u64)?;
            let column = sample.column(&term);
            (0..=1).for_each(|constant| {
                atoms.add(where_(&|index| column[index] == constant), || {
                    among(&term, [constant])
                })
            });
        }
        let sequences = [
            Sequence::Fibonacci,
            Sequence::Powers(2),
            Sequence::Powers(3),
        ];
        let members = itertools::iproduct!(0..=2, sequences, fields(sample))
            .map(|(shift, sequence, field)| Cond::member(field + shift, sequence));
        for cond in members
            .filter(|_| sample.arity() <= 2)
            .chain(root_equations(sample))
        {
            budget.spend(32 * count as u64)?;
            atoms.add(
                where_(&|index| cond.eval(&sample.positions[index]) == Some(true)),
                || cond.clone(),
            );
        }
        Ok(atoms)
    }

    /// Each remainder alone, the remainders at which some position is P, and those at which all are.
    fn add_remainders(&mut self, sample: &Sample, column: &[i64], term: &Term, modulus: i64) {
        let mut classes = vec![FixedBitSet::with_capacity(column.len()); modulus.to_index()];
        column.iter().enumerate().for_each(|(index, number)| {
            classes[number.rem_euclid(modulus).to_index()].insert(index)
        });
        let is_p = |index: usize| sample.values[index] == 0;
        let with = |test: &dyn Fn(&FixedBitSet) -> bool| {
            classes
                .iter()
                .positions(test)
                .map(|remainder| remainder as i64)
                .collect_vec()
        };
        let sets = [
            with(&|class| class.ones().any(is_p)),
            with(&|class| class.ones().all(is_p)),
        ];
        for remainders in (0..modulus)
            .filter(|_| modulus <= 8)
            .map(|remainder| vec![remainder])
            .chain([vec![0]])
            .chain(sets)
        {
            let mut holds = FixedBitSet::with_capacity(column.len());
            remainders
                .iter()
                .for_each(|&remainder| holds.union_with(&classes[remainder.to_index()]));
            self.add(holds, || remainder_among(term, modulus, &remainders));
        }
    }
}
