//! A table of one pile in which independent choices are combined as sets of values, and no sum is listed.

use std::rc::Rc;

use smallvec::SmallVec;

use super::saved::Saved;
use super::table::Table;
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::eval::{GO_ON, STOP};
use crate::solve::shape::independent::Choices;
use crate::solve::shape::moves::Shapes;

/// Values as bits. Its last word is never 0.
#[derive(Clone, Default, PartialEq)]
struct ValueSet(SmallVec<[u64; 2]>);

impl ValueSet {
    #[inline]
    fn add_word(&mut self, place: usize, bits: u64) {
        if self.0.len() <= place {
            self.0.resize(place + 1, 0);
        }
        self.0[place] |= bits;
    }

    #[inline]
    fn insert(&mut self, value: u32) {
        self.add_word(value as usize / 64, 1 << (value % 64));
    }

    /// Adds the nim-sum of a value with each member of another set.
    #[inline]
    fn add_shifted(&mut self, other: &ValueSet, value: u32) {
        const HALVES: [u64; 6] = [
            0x5555_5555_5555_5555,
            0x3333_3333_3333_3333,
            0x0f0f_0f0f_0f0f_0f0f,
            0x00ff_00ff_00ff_00ff,
            0x0000_ffff_0000_ffff,
            0xffff_ffff,
        ];
        for (place, &word) in other.0.iter().enumerate().filter(|(_, word)| **word != 0) {
            let swapped = HALVES.iter().enumerate().fold(word, |word, (bit, half)| {
                // The bit of the value is also the distance between the halves that it exchanges.
                let distance = value & 1 << bit;
                (word & half) << distance | (word & !half) >> distance
            });
            self.add_word(place ^ (value as usize / 64), swapped);
        }
    }

    fn members(&self) -> impl Iterator<Item = u32> {
        let bits = |word: u64| {
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
        };
        (0..)
            .zip(&self.0)
            .flat_map(move |(place, &word): (u32, _)| {
                bits(word).map(move |rest| 64 * place + rest.trailing_zeros())
            })
    }

    fn mex(&self) -> u32 {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full.narrow::<u32>() + self.0.get(full).map_or(0, |word| word.trailing_ones())
    }
}

/// For each total so far, the values of its ways to be shared among `fewest` to `most` piles, where `fewest` is at least 2.
struct Sharings {
    fewest: usize,
    most: usize,
    /// The level `i` is for `i + 2` piles; from `fewest` on, for any count from that up to `i + 2`. A level is
    /// added only once it differs from the last, which for a wide range of counts few ever do.
    levels: Vec<Vec<ValueSet>>,
}

impl Sharings {
    /// For the next total, the set of the level after the first `count`.
    fn next_set(&self, count: usize, values: &[Option<u32>], row: &[ValueSet]) -> ValueSet {
        let total = self.levels[0].len();
        let mut set = row.get(self.fewest - 2).cloned().unwrap_or_default();
        // The smallest pile is no more than half of the total.
        for (size, value) in (1..=total / 2).filter_map(|size| Some((size, values[size]?))) {
            match count.checked_sub(1) {
                Some(level) => set.add_shifted(&self.levels[level][total - size], value),
                None => values[total - size]
                    .into_iter()
                    .for_each(|other| set.insert(value ^ other)),
            }
        }
        set
    }

    /// The values of all smaller piles must be known.
    fn of(
        &mut self,
        total: usize,
        values: &[Option<u32>],
        budget: &Budget,
    ) -> Result<Option<&ValueSet>> {
        while let next = self.levels[0].len()
            && next <= total
        {
            let words = self
                .levels
                .iter()
                .map(|level| 1 + level.last().map_or(0, |set| set.0.len()))
                .sum::<usize>();
            budget.spend(16 + 4 * (next * words) as u64)?;
            let mut row = Vec::new();
            for count in 0..(self.levels.len() + 1).min(self.most - 1) {
                row.push(self.next_set(count, values, &row));
            }
            if let [.., last, new] = &row[..]
                && row.len() > self.levels.len()
            {
                let is_exact = row.len() < self.fewest;
                if if is_exact {
                    next > row.len()
                } else {
                    last != new
                } {
                    let earlier = if is_exact {
                        vec![ValueSet::default(); next]
                    } else {
                        self.levels[row.len() - 2].clone()
                    };
                    self.levels.push(earlier);
                }
            }
            self.levels
                .iter_mut()
                .zip(row)
                .for_each(|(level, set)| level.push(set));
        }
        Ok(self
            .levels
            .last()
            .filter(|_| self.levels.len() + 1 >= self.fewest)
            .map(|level| &level[total]))
    }
}

pub struct ValueSets {
    shapes: Rc<Shapes>,
    choices: Rc<Choices>,
    /// `None` for an illegal pile.
    values: Vec<Option<u32>>,
    /// For each split, one for each of its runs of counts that goes above 1.
    sharings: Vec<Vec<Sharings>>,
}

impl ValueSets {
    pub fn new(shapes: Rc<Shapes>, choices: Rc<Choices>) -> ValueSets {
        let sharings = |&(fewest, most): &(i64, i64)| {
            (most > 1).then(|| Sharings {
                fewest: fewest.max(2).to_index(),
                most: most.to_index(),
                levels: vec![Vec::new()],
            })
        };
        let sharings = choices
            .splits
            .iter()
            .map(|(_, counts)| counts.iter().filter_map(sharings).collect())
            .collect();
        ValueSets {
            shapes,
            choices,
            values: Vec::new(),
            sharings,
        }
    }

    /// The values of some moves' targets, whose numbers are `shift` more than their piles. `None` if one is not in the table.
    fn targets(&self, moves: &Shapes, shift: i64, budget: &Budget) -> Result<Option<ValueSet>> {
        let (mut set, games) = (
            ValueSet::default(),
            [moves.form.game.id, self.shapes.form.game.id],
        );
        let flow = moves
            .all
            .each_run(&[self.values.len() as i64], budget, &mut |run| {
                if !run
                    .parts
                    .iter()
                    .all(|(game, arity)| games.contains(&game.id) && *arity == 1)
                {
                    return STOP;
                }
                budget.spend(2 * run.size().min(1 << 32))?;
                if let ([first], [step]) = (run.first, run.step) {
                    let value = |turn: u64| {
                        self.values
                            .get((first - shift + step * turn.cast_signed()).to_index())
                    };
                    let (small, is_inside) =
                        run.fold_turns((0, true), |(small, is_inside), turn| match value(turn) {
                            Some(&Some(value @ ..64)) => (small | 1 << value, is_inside),
                            Some(large) => {
                                large.iter().for_each(|&value| set.insert(value));
                                (small, is_inside)
                            }
                            None => (small, false),
                        });
                    set.add_shifted(&ValueSet([small].into_iter().collect()), 0);
                    return if is_inside { GO_ON } else { STOP };
                }
                run.each(|piles| {
                    let sum = piles.iter().try_fold(Some(0), |sum: Option<u32>, pile| {
                        Some(
                            sum.zip(*self.values.get((pile - shift).to_index())?)
                                .map(|(a, b)| a ^ b),
                        )
                    });
                    sum.map_or(STOP, |sum| {
                        sum.into_iter().for_each(|sum| set.insert(sum));
                        GO_ON
                    })
                })
            })?;
        Ok(flow.is_continue().then_some(set))
    }

    /// The values of the next pile's options. `None` if a move leaves the table.
    fn options(&mut self, budget: &Budget) -> Result<Option<ValueSet>> {
        let (choices, pile) = (self.choices.clone(), self.values.len());
        let Some(mut options) = self.targets(&choices.rest, 0, budget)? else {
            return Ok(None);
        };
        for factors in &choices.sums {
            let (mut sums, mut own) = (ValueSet([1].into_iter().collect()), None);
            for (place, factor) in factors.iter().enumerate() {
                if place == 0 || !Rc::ptr_eq(&factor.moves, &factors[place - 1].moves) {
                    own = self.targets(&factor.moves, factor.shift, budget)?;
                }
                let (Some(own), earlier) = (&own, std::mem::take(&mut sums)) else {
                    return Ok(None);
                };
                for value in earlier.members() {
                    budget.spend(4 * own.0.len() as u64)?;
                    sums.add_shifted(own, value);
                }
            }
            options.add_shifted(&sums, 0);
        }
        for ((totals, counts), sharings) in choices.splits.iter().zip(&mut self.sharings) {
            let (values, allows) = (&self.values, |count: i64| {
                counts
                    .iter()
                    .any(|&(fewest, most)| (fewest..=most).contains(&count))
            });
            let flow = totals.all.each_run(&[pile as i64], budget, &mut |run| {
                run.each(|total| {
                    let total = total[0].to_index();
                    match (total, values.get(total)) {
                        (0, _) if allows(0) => options.insert(0),
                        (1.., Some(&Some(value))) if allows(1) => options.insert(value),
                        (_, None) if total > pile || total > 0 && allows(1) => return STOP,
                        _ => {}
                    }
                    for sharing in sharings.iter_mut() {
                        sharing
                            .of(total, values, budget)?
                            .into_iter()
                            .for_each(|set| options.add_shifted(set, 0));
                    }
                    GO_ON
                })
            })?;
            if flow.is_break() {
                return Ok(None);
            }
        }
        Ok(Some(options))
    }
}

impl Table for ValueSets {
    fn len(&self) -> u64 {
        self.values.len() as u64
    }

    fn index(&self, fields: &[i64]) -> Option<u64> {
        Some(fields[0] as u64)
    }

    fn get(&self, fields: &[i64]) -> Option<u32> {
        *self.values.get(fields[0].to_index())?
    }

    fn bytes_for(&self, cells: u64) -> u64 {
        cells.saturating_mul(8 + 64 * self.sharings.len() as u64)
    }

    fn steps_per_cell(&self, corner: &[i64], budget: &Budget) -> Result<u64> {
        let mut games = self
            .choices
            .sums
            .iter()
            .flatten()
            .map(|factor| &factor.moves)
            .chain([&self.choices.rest]);
        let splits = (corner[0] as u64).saturating_mul(4 * self.sharings.len() as u64);
        games.try_fold(splits, |steps, moves| {
            Ok(steps.saturating_add(moves.steps_per_cell(corner, budget)?))
        })
    }

    fn fill_to(&mut self, len: u64, budget: &Budget) -> Result<bool> {
        let (first, task) = (self.len(), budget.filling(self.len(), len));
        while self.len() < len {
            task.reach(self.len() - first);
            let value = self
                .shapes
                .is_legal(&[self.len() as i64], budget)
                .and_then(|is_legal| match is_legal {
                    true => Ok(self.options(budget)?.map(|options| Some(options.mex()))),
                    false => Ok(Some(None)),
                });
            let Some(value) = super::dense::unless_stuck(value)?.flatten() else {
                return Ok(false);
            };
            budget.spend(16)?;
            budget.push(&mut self.values, value)?;
        }
        Ok(true)
    }

    fn resume(&mut self, saved: &Saved, budget: &Budget) -> Result<()> {
        saved
            .values()
            .try_for_each(|value| budget.push(&mut self.values, value))
    }

    fn method(&self) -> String {
        "a table, from sets of values for choices that are independent".to_string()
    }
}
