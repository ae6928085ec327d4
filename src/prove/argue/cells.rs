//! The cases of an argument: a point, and all that whole strides from it reach.

use itertools::Itertools;

use crate::casts::Narrow;
use crate::linear::{Cond, Term, Var};

/// No stride has a negative number.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cell {
    base: Vec<i64>,
    /// Each has a coordinate, its pivot, in which those after it do not move.
    strides: Vec<Vec<i64>>,
    pivots: Vec<usize>,
    /// For one stride, how many points there are if they end.
    pub length: Option<i64>,
}

/// A cell as a reader sees it: `8*k + 4`, or `(x, y)` with `x > y`.
#[derive(Clone)]
pub struct Chart {
    /// A coordinate that takes every number within its limits stands for itself.
    pub coordinates: Vec<Term>,
    pub limits: Vec<Cond>,
    /// How many times each stride is taken.
    pub counts: Vec<Term>,
}

impl Cell {
    pub fn point(base: &[i64]) -> Cell {
        Cell {
            base: base.to_vec(),
            strides: Vec::new(),
            pivots: Vec::new(),
            length: None,
        }
    }

    pub fn strides(&self) -> &[Vec<i64>] {
        &self.strides
    }

    /// The cell of these strides in this order, if each has a pivot.
    pub fn new(base: &[i64], strides: Vec<Vec<i64>>) -> Option<Cell> {
        let pivot = |place: usize| {
            let is_own = |&axis: &usize| {
                strides[place][axis] > 0
                    && strides[place + 1..].iter().all(|later| later[axis] == 0)
            };
            (0..base.len())
                .filter(is_own)
                .min_by_key(|&axis| strides[place][axis])
        };
        let pivots = (0..strides.len()).map(pivot).collect::<Option<_>>()?;
        Some(Cell {
            pivots,
            strides,
            ..Cell::point(base)
        })
    }

    pub fn at(&self, counts: &[i64]) -> Vec<i64> {
        moved(&self.base, &self.strides, counts)
    }

    /// Visits its points whose coordinates are all below `sides`.
    pub fn each_within(&self, sides: &[i64], visit: &mut dyn FnMut(&[i64])) {
        self.each_from(&self.base, 0, sides, visit)
    }

    fn each_from(&self, start: &[i64], depth: usize, sides: &[i64], visit: &mut dyn FnMut(&[i64])) {
        let (mut point, mut left) = (start.to_vec(), self.length.unwrap_or(i64::MAX));
        while left > 0 && point.iter().zip(sides).all(|(number, side)| number < side) {
            let Some(stride) = self.strides.get(depth) else {
                return visit(&point);
            };
            self.each_from(&point, depth + 1, sides, visit);
            point
                .iter_mut()
                .zip(stride)
                .for_each(|(number, step)| *number += step);
            left -= 1;
        }
    }

    /// Goes through the strides. `count` is given the pivot, what it is without this stride, and the step.
    fn laid_out(&self, mut count: impl FnMut(Term, Term, i128) -> Term) -> Chart {
        let mut chart = Chart {
            coordinates: self.base.iter().copied().map(Term::constant).collect(),
            limits: Vec::new(),
            counts: Vec::new(),
        };
        for (stride, &pivot) in self.strides.iter().zip(&self.pivots) {
            let count = count(
                Term::var(pivot.narrow::<Var>()),
                chart.coordinates[pivot].clone(),
                stride[pivot].into(),
            );
            for (coordinate, &step) in chart.coordinates.iter_mut().zip(stride) {
                *coordinate = coordinate.clone() + count.clone() * step.into();
            }
            chart.limits.push(Cond::at_least_zero(count.clone()));
            chart.limits.extend(
                self.length
                    .map(|length| Cond::less(count.clone(), Term::constant(length))),
            );
            chart.counts.push(count);
        }
        chart
    }

    /// It uses one of the letters for each stride that skips numbers.
    pub fn chart(&self, letters: &[Var]) -> Chart {
        let mut letters = letters.iter();
        self.laid_out(
            |pivot, start, step| match (step > 1).then(|| letters.next()).flatten() {
                Some(&letter) => Term::var(letter) - (start.constant / step).max(0),
                None => pivot - start,
            },
        )
    }

    /// That the first variables are one of its points.
    pub fn condition(&self) -> Cond {
        let mut on_step = Vec::new();
        let chart = self.laid_out(|pivot, start, step| {
            on_step.push(Cond::divisible(pivot.clone() - start.clone(), step));
            (pivot - start).div_floor(step)
        });
        let others = (0..self.base.len()).filter(|axis| !self.pivots.contains(axis));
        let follow = others.map(|axis| {
            Cond::equal(
                Term::var(axis.narrow::<Var>()),
                chart.coordinates[axis].clone(),
            )
        });
        super::notebook::telling(follow.chain(on_step).chain(chart.limits.clone()))
    }
}

/// `start`, and each stride as many times as its count says.
pub fn moved(start: &[i64], strides: &[Vec<i64>], counts: &[i64]) -> Vec<i64> {
    let gain = |axis: usize| {
        strides
            .iter()
            .zip(counts)
            .map(|(stride, count)| stride[axis] * count)
            .sum::<i64>()
    };
    start
        .iter()
        .enumerate()
        .map(|(axis, number)| number + gain(axis))
        .collect()
}

impl Chart {
    /// All points that meet some conditions.
    pub fn whole(dimension: usize, limits: Vec<Cond>) -> Chart {
        Chart {
            coordinates: (0..dimension.narrow::<Var>()).map(Term::var).collect(),
            limits,
            counts: Vec::new(),
        }
    }

    pub fn value_of(&self, var: Var) -> Option<Term> {
        self.coordinates.get(var as usize).cloned()
    }

    pub fn term(&self, term: &Term) -> Term {
        term.substitute(&|var| self.value_of(var))
    }

    pub fn cond(&self, cond: &Cond) -> Cond {
        cond.substitute(&|var| self.value_of(var))
    }

    /// That the first variables are one of its points, and that this is legal.
    pub fn hypotheses(&self, legal: &Cond) -> Vec<Cond> {
        let equations = self
            .coordinates
            .iter()
            .zip(0..)
            .map(|(term, var)| Cond::equal(Term::var(var), term.clone()));
        equations
            .chain(self.limits.clone())
            .chain([legal.clone()])
            .collect_vec()
    }
}
