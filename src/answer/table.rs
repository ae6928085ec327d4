//! The values of many positions.

use std::sync::Arc;

use serde::Serialize;
use smallvec::SmallVec;

use super::{Grundy, Outcome, Periodicity};
use crate::casts::ToIndex;

const MOST_P_POSITIONS: usize = 500;
/// Stands in `Grid::codes` for a position that is not legal.
const NO_VALUE: i64 = -1;

/// What `table` lists and `plot` draws.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(untagged)]
pub enum Table {
    /// The positions in a box.
    Grid(Grid),
    /// The positions that play can reach.
    Reach(Reach),
    /// Either, for a game that is partizan or has named endings.
    Outcomes(super::Outcomes),
}

/// Some positions, closed under moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reach {
    /// The position or graph that they come from.
    pub title: String,
    /// Nearest first.
    pub nodes: Vec<Node>,
    /// Some label lists parts whose order does not matter, and so lists them sorted.
    pub(crate) is_sorted: bool,
}

/// One position of a [`Reach`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// In full.
    pub position: String,
    /// Its numbers or its vertex, where that says all.
    pub label: String,
    /// Its value.
    pub value: Grundy,
    /// Places in [`Reach::nodes`]. A terminal position has none.
    pub options: Vec<usize>,
}

/// The numbers that one field of a [`Grid`] takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// The field.
    pub name: String,
    numbers: Numbers,
    size: u64,
}

#[derive(Clone, Debug, PartialEq)]
enum Numbers {
    Stepping { low: i64, step: i64 },
    Listed(Arc<[i64]>),
}

/// A stretch of the combinations of the axes' numbers, in which the last axis runs fastest.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// Whose positions they are.
    pub game: String,
    /// One for each number of a position.
    pub axes: Vec<Axis>,
    /// The game has a `last`, and it is 0 throughout.
    pub(crate) is_opening: bool,
    /// A short, proved period of the one pile.
    pub(crate) period: Option<Periodicity>,
    /// How many cells came before this stretch.
    pub(crate) start: u64,
    /// A finite value; `NO_VALUE`; or below that, a place in `infinite`.
    pub(crate) codes: Vec<i64>,
    infinite: Vec<Grundy>,
    /// The first P-positions so far, and their count.
    pub(crate) p_positions: Vec<Vec<i64>>,
    pub(crate) p_count: u64,
}

impl Table {
    /// How many a picture of its positions has.
    pub(crate) fn arrow_count(&self) -> usize {
        match self {
            Table::Grid(_) => 0,
            Table::Reach(reach) => reach.nodes.iter().map(|node| node.options.len()).sum(),
            Table::Outcomes(outcomes) => outcomes
                .entries
                .iter()
                .flatten()
                .map(|entry| entry.arrows().count())
                .sum(),
        }
    }
}

impl Axis {
    pub(crate) fn up_to(name: &str, end: i64) -> Axis {
        Axis::stepping(name, (0, 1), u64::try_from(end).map_or(0, |end| end + 1))
    }

    pub(crate) fn stepping(name: &str, (low, step): (i64, i64), size: u64) -> Axis {
        Axis {
            name: name.to_string(),
            numbers: Numbers::Stepping { low, step },
            size,
        }
    }

    pub(crate) fn listing(name: &str, numbers: Vec<i64>) -> Axis {
        Axis {
            name: name.to_string(),
            size: numbers.len() as u64,
            numbers: Numbers::Listed(numbers.into()),
        }
    }

    /// How many numbers it has.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The number at a place below [`Axis::size`].
    #[inline]
    pub fn at(&self, place: u64) -> i64 {
        match &self.numbers {
            Numbers::Stepping { low, step } => low + step * place as i64,
            Numbers::Listed(numbers) => numbers[place.to_index()],
        }
    }

    pub(crate) fn end(&self) -> i64 {
        self.at(self.size() - 1)
    }

    pub(crate) fn is_consecutive(&self) -> bool {
        matches!(self.numbers, Numbers::Stepping { step: 1, .. })
    }
}

impl Grid {
    pub(crate) fn new(game: String, axes: Vec<Axis>, is_opening: bool) -> Grid {
        Grid {
            game,
            axes,
            is_opening,
            period: None,
            start: 0,

            codes: Vec::new(),
            infinite: Vec::new(),
            p_positions: Vec::new(),
            p_count: 0,
        }
    }

    /// The count of cells in all stretches.
    pub(crate) fn total(&self) -> u64 {
        self.axes
            .iter()
            .fold(1, |total, axis| total.saturating_mul(axis.size()))
    }

    /// The cells of this stretch.
    pub(crate) fn places(&self) -> std::ops::Range<u64> {
        self.start..self.start + self.codes.len() as u64
    }

    /// Whether no stretch follows.
    pub fn is_last(&self) -> bool {
        self.places().end == self.total()
    }

    pub(crate) fn numbers(&self, mut place: u64) -> SmallVec<[i64; 4]> {
        let mut numbers = SmallVec::from_elem(0, self.axes.len());
        for (number, axis) in numbers.iter_mut().zip(&self.axes).skip(1).rev() {
            *number = axis.at(place % axis.size());
            place /= axis.size();
        }
        numbers[0] = self.axes[0].at(place);
        numbers
    }

    /// `None` for an illegal position.
    pub(crate) fn value(&self, place: u64) -> Option<Grundy> {
        match self.codes[(place - self.start).to_index()] {
            NO_VALUE => None,
            value @ 0.. => Some(Grundy::Finite(value)),
            code => Some(self.infinite[(NO_VALUE - 1 - code).to_index()].clone()),
        }
    }

    /// The axes that have more than one number, or else the first.
    pub(crate) fn varying(&self) -> Vec<&Axis> {
        let varying: Vec<&Axis> = self.axes.iter().filter(|axis| axis.size() > 1).collect();
        if varying.is_empty() {
            vec![&self.axes[0]]
        } else {
            varying
        }
    }

    /// The numbers and the value of each legal position of this stretch.
    pub fn rows(&self) -> impl Iterator<Item = (impl AsRef<[i64]>, Grundy)> {
        self.places()
            .filter_map(|place| Some((self.numbers(place), self.value(place)?)))
    }

    pub(crate) fn begin_next_stretch(&mut self) {
        self.start = self.places().end;
        self.codes.clear();
        self.infinite.clear();
    }

    pub(crate) fn push(&mut self, value: Option<Grundy>) {
        if value
            .as_ref()
            .is_some_and(|value| value.outcome() == Outcome::P)
        {
            self.p_count += 1;
            if self.p_positions.len() < MOST_P_POSITIONS {
                self.p_positions
                    .push(self.numbers(self.places().end).to_vec());
            }
        }
        self.codes.push(match value {
            None => NO_VALUE,
            Some(Grundy::Finite(value)) => value,
            Some(infinite) => {
                self.infinite.push(infinite);
                NO_VALUE - self.infinite.len() as i64
            }
        });
    }
}
