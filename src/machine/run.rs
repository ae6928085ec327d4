//! Options that lie evenly along a line, handed over together.

use std::rc::Rc;

use smallvec::SmallVec;

use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::eval::{Flow, GO_ON, STOP};
use crate::ir::{Instance, Part};

pub type Numbers = SmallVec<[i64; 16]>;

/// A narrower range is quicker to mark afresh.
const NARROWEST_WINDOW: u64 = 48;

/// The options `first + turn * step`, for each turn below `count`.
pub struct Run<'r> {
    /// The game of each part of the option, and how many of the numbers are its own.
    pub parts: &'r [(Rc<Instance>, usize)],
    pub first: &'r [i64],
    /// It may be empty if `count` is 1.
    pub step: &'r [i64],
    pub count: u64,
    /// If present, only these turns are options. Each is given plus the number that follows, and
    /// those that are out of range do not count.
    pub picks: Option<(&'r [i64], i64)>,
}

impl<'r> Run<'r> {
    pub fn single(parts: &'r [(Rc<Instance>, usize)], first: &'r [i64]) -> Run<'r> {
        Run {
            parts,
            first,
            step: &[],
            count: 1,
            picks: None,
        }
    }

    /// Whether its options are many, and side by side in a table.
    #[inline]
    pub fn is_window(&self) -> bool {
        self.count >= NARROWEST_WINDOW
            && self.picks.is_none()
            && self.parts.len() == 1
            && matches!(self.step.split_last(), Some((1 | -1, others)) if others.iter().all(|&step| step == 0))
    }

    /// At least the count of its options.
    #[inline]
    pub fn size(&self) -> u64 {
        self.picks
            .map_or(self.count, |(picks, _)| picks.len() as u64)
    }

    #[inline(always)]
    pub fn fold_turns<A>(&self, mut so_far: A, mut add: impl FnMut(A, u64) -> A) -> A {
        let count = self.count;
        match self.picks {
            None => {
                for turn in 0..count {
                    so_far = add(so_far, turn);
                }
            }
            Some((picks, origin)) => {
                for pick in picks {
                    let turn = pick.wrapping_sub(origin) as u64;
                    if turn < count {
                        so_far = add(so_far, turn);
                    }
                }
            }
        }
        so_far
    }

    /// Visits the numbers of each option.
    #[inline]
    pub fn each(&self, mut visit: impl FnMut(&[i64]) -> Result<Flow>) -> Result<Flow> {
        if self.count == 1 && self.picks.is_none() {
            return visit(self.first);
        }
        let mut numbers = Numbers::from_slice(self.first);
        for place in 0..self.size() {
            let turn = self.picks.map_or(place, |(picks, origin)| {
                picks[place.to_index()].wrapping_sub(origin) as u64
            });
            if turn >= self.count {
                continue;
            }
            for ((number, first), step) in numbers.iter_mut().zip(self.first).zip(self.step) {
                *number = first.wrapping_add(step.wrapping_mul(turn as i64));
            }
            if visit(&numbers)?.is_break() {
                return STOP;
            }
        }
        GO_ON
    }

    /// The first two options whose numbers begin with these.
    pub fn starting_with(&self, start: &[i64]) -> Vec<Numbers> {
        let step = |place: usize| i128::from(self.step.get(place).copied().unwrap_or(0));
        let gap = |place: usize| i128::from(start[place]) - i128::from(self.first[place]);
        if start.len() > self.first.len() {
            return Vec::new();
        }
        let turns: Box<dyn Iterator<Item = i128>> = match self.picks {
            Some((picks, origin)) => Box::new(
                picks
                    .iter()
                    .map(move |&pick| i128::from(pick) - i128::from(origin)),
            ),
            None => match (0..start.len()).find_map(|place| gap(place).checked_div(step(place))) {
                Some(only) => Box::new(std::iter::once(only)),
                None => Box::new(0..2),
            },
        };
        let fits = |turn: &i128| {
            (0..self.count.into()).contains(turn)
                && (0..start.len()).all(|place| gap(place) == turn * step(place))
        };
        let numbers = |turn: i128| {
            (0..self.first.len())
                .map(|place| (i128::from(self.first[place]) + turn * step(place)).narrow::<i64>())
                .collect()
        };
        turns.filter(fits).take(2).map(numbers).collect()
    }

    /// The option that has these numbers.
    pub fn parts_at(&self, mut numbers: &[i64]) -> SmallVec<[Part; 2]> {
        let part = |(game, arity): &(Rc<Instance>, usize)| {
            Part::new(game, numbers.split_off(..*arity).unwrap_or_default())
        };
        self.parts.iter().map(part).collect()
    }
}
