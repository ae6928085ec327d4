//! The period of a partizan game. It is proved as a column for each starter, and shown as one column of outcomes.

use itertools::Itertools;
use num_integer::Integer;

use super::periodic::{Column, Periodic};
use crate::answer::PPositions;
use crate::casts::ToIndex;
use crate::ir::ILLEGAL;
use crate::theory::{Outcome, Periodicity};

/// In the order of their codes. The lower bit says that Left wins by starting, and the higher that Right does.
const CLASSES: [Outcome; 4] = [Outcome::P, Outcome::L, Outcome::R, Outcome::N];

/// From 0 or 1 for each starter.
pub fn class_code(left: i64, right: i64) -> i64 {
    if left == ILLEGAL {
        ILLEGAL
    } else {
        left + 2 * right
    }
}

impl Periodic {
    /// For a stand-in, the codes of the outcomes. It has a column for each starter if `has_turn`.
    pub fn classes(&self, has_turn: bool) -> Column {
        let [left, right] = [0, usize::from(has_turn)].map(|turn| &self.columns[turn]);
        let shape = Periodicity {
            period: left.shape.period.lcm(&right.shape.period),
            preperiod: left.shape.preperiod.max(right.shape.preperiod),
            saltus: 0,
        };
        let codes = (0..shape.preperiod + shape.period).map(|n| {
            left.at(n)
                .zip(right.at(n))
                .map_or(ILLEGAL, |(left, right)| class_code(left, right))
        });
        Column::new(&codes.collect_vec(), shape)
    }
}

impl Column {
    fn mapped(&self, change: impl Fn(i64) -> i64) -> Column {
        let codes = self
            .values
            .iter()
            .map(|&code| if code == ILLEGAL { code } else { change(code) });
        Column::new(&codes.collect_vec(), self.shape)
    }

    /// From a column of codes, the one for each starter.
    pub fn starts(&self) -> Vec<Column> {
        vec![self.mapped(|code| code % 2), self.mapped(|code| code / 2)]
    }

    /// Those of the first piles. An illegal pile has none.
    pub fn letters(&self, count: usize) -> Vec<Option<Outcome>> {
        (0..count as i64)
            .map(|n| CLASSES.get(self.at(n)?.to_index()).copied())
            .collect()
    }

    /// Each outcome that occurs, with a column that is 0 just there.
    pub fn by_class(&self) -> Vec<(Outcome, Column)> {
        let occurring = (0..)
            .zip(CLASSES)
            .filter(|(code, _)| self.values.contains(code));
        occurring
            .map(|(own, class)| (class, self.mapped(|code| i64::from(code != own))))
            .collect()
    }

    /// The same as the piles of each.
    pub fn piles_by_class(&self, pile: &str) -> Vec<(Outcome, PPositions)> {
        self.by_class()
            .into_iter()
            .map(|(class, column)| (class, column.p_positions(pile)))
            .collect()
    }
}
