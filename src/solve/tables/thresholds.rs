//! The table for one pile from which a move takes any amount up to a cap that rises with `last`.
//!
//! A larger cap only adds options, so a pile's value rises with it, in a few steps. The table holds
//! the cap at which each step comes. Seen from a growing pile, each smaller one is reached by a
//! growing amount, so its value as an option changes only at those steps.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::table::Table;
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::linear::Term;
use crate::solve::shape::caps::Caps;

/// Piles, amounts and caps are kept in 32 bits. This stands for one that is never reached.
const NEVER: u32 = u32::MAX;

fn least(caps: &[Term], fields: &[i64]) -> Option<i64> {
    caps.iter()
        .try_fold(i64::MAX, |least, cap| Some(least.min(cap.eval(fields)?)))
}

pub struct Thresholds {
    caps: Caps,
    misere: bool,
    /// For each pile in turn: the least cap that gives a value above 0, above 1, and so on.
    steps: Vec<u32>,
    /// Where each pile's steps start, and then their end.
    starts: Vec<usize>,
    /// For each pile, the most that its own size lets a move take.
    pile_caps: Vec<u32>,
    /// For each cap, the least `last` that allows it.
    least_lasts: Vec<u32>,
    /// The value that each pile has as an option of the newest one.
    option_values: Vec<u32>,
    /// For each value, the piles that have had it as options.
    holders: Vec<BinaryHeap<u32>>,
    /// The size of the newest pile at which an option's value next changes, and that option.
    changes: BinaryHeap<Reverse<(u32, u32)>>,
}

impl Thresholds {
    pub fn new(caps: Caps, misere: bool) -> Thresholds {
        Thresholds {
            caps,
            misere,
            steps: Vec::new(),
            starts: vec![0],
            pile_caps: Vec::new(),
            least_lasts: Vec::new(),
            option_values: Vec::new(),
            holders: Vec::new(),
            changes: BinaryHeap::new(),
        }
    }

    fn steps_of(&self, pile: usize) -> &[u32] {
        &self.steps[self.starts[pile]..self.starts[pile + 1]]
    }

    fn value(&self, pile: usize, cap: i64) -> u32 {
        match self.misere && cap.min(pile as i64) < 1 {
            true => 1,
            false => self
                .steps_of(pile)
                .partition_point(|&step| i64::from(step) <= cap)
                .narrow::<u32>(),
        }
    }

    /// `None` if a term overflows.
    fn least_last(&self, cap: i64) -> Option<u32> {
        let (mut low, mut high) = (self.least_lasts.last().copied().unwrap_or(1), NEVER);
        // The answer is usually the last one, or just after it.
        for probe in 0.. {
            if low >= high {
                break;
            }
            let middle = if probe < 2 {
                low
            } else {
                low + (high - low) / 2
            };
            (low, high) = if least(&self.caps.by_last, &[0, middle.into()])? >= cap {
                (low, middle)
            } else {
                (middle + 1, high)
            };
        }
        Some(low)
    }

    /// Brings an option's value up to date, and notes when it next changes.
    fn revalue(&mut self, option: usize, newest: usize) -> Option<()> {
        let pile_cap = self.pile_caps[option];
        let cap = least(&self.caps.by_last, &[0, (newest - option) as i64])?.min(pile_cap.into());
        let value = self.value(option, cap);
        let next_cap = if cap < 1 {
            Some(1)
        } else {
            self.steps_of(option).get(value as usize).copied()
        };
        if let Some(next_cap) = next_cap.filter(|&next_cap| next_cap <= pile_cap) {
            let time = self.least_lasts[next_cap as usize].saturating_add(option.narrow::<u32>());
            self.changes
                .extend((time < NEVER).then_some(Reverse((time, option.narrow::<u32>()))));
        }
        self.option_values[option] = value;
        if self.holders.len() <= value as usize {
            self.holders
                .resize_with(value as usize + 1, BinaryHeap::new);
        }
        self.holders[value as usize].push(option.narrow::<u32>());
        Some(())
    }

    /// Gives the count of changes that it dealt with.
    fn add_pile(&mut self) -> Option<u64> {
        let (pile, mut count) = (self.pile_caps.len(), 1);
        let (pile_cap, least_last) = (
            least(&self.caps.by_pile, &[pile as i64, 0])?,
            self.least_last(pile as i64)?,
        );
        while let Some(&Reverse((_, option))) = self
            .changes
            .peek()
            .filter(|change| change.0.0 as usize <= pile)
        {
            self.changes.pop();
            self.revalue(option as usize, pile)?;
            count += 1;
        }
        let mut needed = 0;
        for (value, holders) in (0..).zip(&mut self.holders) {
            while holders
                .peek()
                .is_some_and(|&option| self.option_values[option as usize] != value)
            {
                holders.pop();
            }
            let Some(&nearest) = holders.peek() else {
                break;
            };
            needed = needed.max(pile.narrow::<u32>() - nearest);
            self.steps.push(needed);
        }
        self.starts.push(self.steps.len());
        self.pile_caps
            .push(pile_cap.clamp(0, pile as i64).narrow::<u32>());
        self.least_lasts.push(least_last);
        self.option_values.push(NEVER);
        self.changes
            .push(Reverse((pile.narrow::<u32>() + 1, pile.narrow::<u32>())));
        Some(count)
    }
}

impl Table for Thresholds {
    fn len(&self) -> u64 {
        self.pile_caps.len() as u64
    }

    fn index(&self, fields: &[i64]) -> Option<u64> {
        (fields[0] < i64::from(NEVER / 2)).then_some(fields[0] as u64)
    }

    fn get(&self, fields: &[i64]) -> Option<u32> {
        let pile = usize::try_from(fields[0]).ok()?;
        let pile_cap = i64::from(*self.pile_caps.get(pile)?);
        let cap = match fields[1] {
            0 => least(self.caps.opening.as_ref()?, fields)?,
            _ => least(&self.caps.by_last, fields)?.min(pile_cap),
        };
        Some(self.value(pile, cap))
    }

    fn bytes_for(&self, cells: u64) -> u64 {
        cells.saturating_mul(256)
    }

    fn steps_per_cell(&self, _: &[i64], _: &Budget) -> Result<u64> {
        Ok(1024)
    }

    fn fill_to(&mut self, len: u64, budget: &Budget) -> Result<bool> {
        let (first, task) = (self.len(), budget.filling(self.len(), len));
        while self.len() < len {
            task.reach(self.len() - first);
            budget.grow(&mut self.steps, self.holders.len() + 1)?;
            let Some(changes) = self.add_pile() else {
                return Ok(false);
            };
            budget.spend(96 * changes + 4 * self.holders.len() as u64)?;
        }
        Ok(true)
    }

    fn method(&self) -> String {
        "a table of the caps at which each pile's value rises".to_string()
    }
}
