//! The tables that formulas are fitted to.

use itertools::Itertools;

use super::Goal;
use crate::casts::{Narrow, Truncate};
use crate::error::Result;
use crate::linear::{Cond, Term};
use crate::prove::Inquiry;

const MOST_CELLS: f64 = 3e6;
/// A field with a larger bound than this is treated as having none.
const LARGEST_BOUND: i128 = 64;

/// Every legal position in a box.
pub struct Sample {
    pub sides: Vec<i64>,
    /// For each field, whether it goes on beyond the box.
    pub is_open: Vec<bool>,
    pub positions: Vec<Vec<i64>>,
    /// Or, if values were not asked for, 0 for P and 1 for N.
    pub values: Vec<i64>,
}

fn small_bound(extent: &Option<i128>) -> Option<i64> {
    extent
        .filter(|&extent| extent <= LARGEST_BOUND)
        .map(|extent| extent.narrow::<i64>())
}

/// The sides of ever larger boxes.
pub fn boxes(extents: &[Option<i128>]) -> impl Iterator<Item = Vec<i64>> {
    let open = extents
        .iter()
        .filter(|extent| small_bound(extent).is_none())
        .count();
    let (first, growth) = match open {
        0 | 1 => (72.0, 3.0),
        2 => (24.0, 1.8),
        3 => (10.0, 1.6),
        4 => (6.0, 1.4),
        _ => (4.0, 1.3),
    };
    let sides = move |side: f64| {
        extents
            .iter()
            .map(|extent| small_bound(extent).unwrap_or(side.truncated::<i64>()))
            .collect_vec()
    };
    let all = std::iter::successors(Some(first), move |side| (open > 0).then_some(side * growth))
        .map(sides);
    all.take_while(|sides| sides.iter().map(|&side| side as f64).product::<f64>() <= MOST_CELLS)
}

impl Inquiry<'_> {
    pub(super) fn sample(
        &mut self,
        goal: &Goal,
        sides: &[i64],
        extents: &[Option<i128>],
        values: bool,
    ) -> Result<Sample> {
        let is_open = extents
            .iter()
            .map(|extent| small_bound(extent).is_none())
            .collect();
        let mut sample = Sample {
            sides: sides.to_vec(),
            is_open,
            positions: Vec::new(),
            values: Vec::new(),
        };
        // The far corner comes first, so that one table serves the whole box.
        self.value_at(
            goal,
            &sides.iter().map(|side| (side - 1).max(0)).collect_vec(),
            values,
        )?;
        for numbers in sides.iter().map(|&side| 0..side).multi_cartesian_product() {
            if let Some(value) = self.value_at(goal, &numbers, values)? {
                self.budget.push(&mut sample.positions, numbers)?;
                sample.values.push(value);
            }
        }
        Ok(sample)
    }

    fn value_at(&mut self, goal: &Goal, numbers: &[i64], values: bool) -> Result<Option<i64>> {
        self.budget.spend(48)?;
        let part = |piece: &crate::linear::Piece| {
            let fields = piece
                .fields
                .iter()
                .map(|field| field.eval(numbers).filter(|&field| field >= 0));
            Some(crate::ir::Part::of(
                &piece.game,
                fields.collect::<Option<_>>()?,
            ))
        };
        let Some(parts) = goal.pieces.iter().map(part).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        if goal.misere || parts.len() == 1 {
            return self.samples.value(&parts, goal.misere, values);
        }
        let each = parts
            .chunks(1)
            .map(|part| self.samples.value(part, false, true))
            .collect::<Result<Option<Vec<_>>>>()?;
        Ok(each
            .map(|each| each.into_iter().fold(0, |sum, value| sum ^ value))
            .map(|sum| if values { sum } else { sum.min(1) }))
    }
}

impl Sample {
    pub fn arity(&self) -> usize {
        self.sides.len()
    }

    /// The side of the box along the fields that go on.
    pub fn reach(&self) -> i64 {
        self.size_of(&self.sides)
    }

    /// The largest of a position's numbers among the fields that go on.
    pub fn size_of(&self, position: &[i64]) -> i64 {
        position
            .iter()
            .zip(&self.is_open)
            .filter(|(_, is_open)| **is_open)
            .map(|(number, _)| *number)
            .max()
            .unwrap_or(0)
    }

    pub fn p_positions(&self) -> impl Iterator<Item = &Vec<i64>> {
        self.positions
            .iter()
            .zip(&self.values)
            .filter(|(_, value)| **value == 0)
            .map(|(position, _)| position)
    }

    pub fn first_p_positions(&self, count: usize) -> Vec<Vec<i64>> {
        self.p_positions()
            .k_smallest_by_key(count, |position| (position.iter().max(), *position))
            .cloned()
            .collect()
    }

    /// Whether a condition holds at just the P-positions.
    pub fn fits(&self, cond: &Cond) -> bool {
        let mut cases = self.positions.iter().zip(&self.values);
        cases.all(|(position, value)| cond.eval(position) == Some(*value == 0))
    }

    /// A term's value at each position.
    pub fn column(&self, term: &Term) -> Vec<i64> {
        self.positions
            .iter()
            .map(|position| term.eval(position).unwrap_or(i64::MIN))
            .collect()
    }
}
