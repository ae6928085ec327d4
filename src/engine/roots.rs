//! The irrational numbers on which a statement is tried. Each whole number from 0 up stands for one.

use crate::casts::ToIndex;
use crate::error::Result;
use crate::ir::{Exact, Proposition, Value};

const RADICANDS: [i64; 3] = [2, 5, 3];
/// `(whole + times * sqrt(radicand)) / under`: the best known, and then some on each side of 0, 1 and 2.
const FIRST: [[i64; 4]; 12] = [
    [0, 1, 2, 1],
    [1, 1, 5, 2],
    [0, 1, 3, 1],
    [1, 1, 2, 1],
    [3, 1, 5, 2],
    [0, 1, 2, 2],
    [0, -1, 2, 1],
    [-1, 1, 2, 1],
    [2, 1, 2, 1],
    [0, 1, 5, 2],
    [3, 2, 3, 1],
    [1, -1, 5, 2],
];
/// `(p*a + q) / (r*a + s)`, for the first irrational `a` of a case. A hypothesis often ties a second to it in one of these ways.
const RELATED: [[i64; 4]; 14] = [
    [1, 0, 1, -1],
    [1, 0, 0, 1],
    [1, 1, 0, 1],
    [0, 1, 1, 0],
    [-1, 1, 0, 1],
    [2, 0, 0, 1],
    [1, -1, 0, 1],
    [1, 2, 0, 1],
    [2, 0, 1, -1],
    [1, 0, 1, -2],
    [1, 0, 2, -1],
    [1, 0, 1, 1],
    [-1, 0, 0, 1],
    [1, 0, 0, 2],
];

fn root([whole, times, radicand, under]: [i64; 4]) -> Result<Exact> {
    linear(&Exact::from(radicand).sqrt()?, times, whole)?
        .multiply(&Exact::from(under).reciprocal()?)
}

fn linear(number: &Exact, times: i64, whole: i64) -> Result<Exact> {
    number.multiply(&times.into())?.add(&whole.into())
}

fn spread(index: i64, radicand: i64) -> [i64; 4] {
    [
        [0, 3, -2, 7][(index / 15 % 4) as usize] + index / 60,
        1 + index % 3,
        radicand,
        1 + index % 5,
    ]
}

/// Only roots of one number can be combined exactly, so the others of a case follow the first.
fn irrational(index: i64, first: Option<&Exact>) -> Result<Exact> {
    match (first, RELATED.get(index.to_index())) {
        (None, _) => root(
            FIRST
                .get(index.to_index())
                .copied()
                .unwrap_or_else(|| spread(index / 3, RADICANDS[index.to_index() % 3])),
        ),
        (Some(first), Some(&[p, q, r, s])) => {
            linear(first, p, q)?.multiply(&linear(first, r, s)?.reciprocal()?)
        }
        (Some(first), None) => root(spread(index, first.radicand())),
    }
}

/// The value of each unknown in one case.
pub fn case(proposition: &Proposition, numbers: &[i64]) -> Vec<Value> {
    let mut first = None;
    let value = |((_, slot), &number): (&(String, _), &i64)| {
        if !proposition.irrationals.contains(slot) {
            return Value::Int(number);
        }
        // Far beyond any trial, the parts could overflow.
        let value = irrational(number % (1 << 20), first.as_ref())
            .expect("these numbers are small, and none is rational");
        first.get_or_insert_with(|| value.clone());
        value.into()
    };
    proposition
        .unknowns
        .iter()
        .zip(numbers)
        .map(value)
        .collect()
}
