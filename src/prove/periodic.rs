//! Sequences that repeat from some point on, perhaps rising by a fixed amount each time.

use itertools::Itertools;

use super::beyond;
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::error::Result;
use crate::ir::ILLEGAL;
use crate::linear::{Cond, Term};
use crate::theory::Periodicity;

/// The most remainders, or early exceptions, that are spelled out as a condition.
const MOST_CASES: usize = 1 << 15;

#[derive(Clone)]
pub struct Column {
    pub shape: Periodicity,
    /// The values before the period starts, and then one period.
    pub values: Vec<i64>,
}

pub struct Periodic {
    /// One for each value of `last`, or just one.
    pub columns: Vec<Column>,
    /// Otherwise the values are 0 for P and 1 for N.
    pub has_values: bool,
}

/// Visits each period up to `longest` with the least start from which a table repeats with it. It
/// leaves out those with which not even the last item repeats.
pub fn each_repeat(
    len: usize,
    item: impl Fn(usize) -> i64,
    longest: usize,
    budget: &Budget,
    mut visit: impl FnMut(usize, usize),
) -> Result<()> {
    // The Z algorithm, on the table read backwards.
    let at = |index: usize| item(len - 1 - index);
    let (mut matched, mut left, mut right) = (vec![0u32; longest + 1], 0, 0usize);
    for period in 1..len.min(longest + 1) {
        budget.spend(6)?;
        let mut length = if period < right {
            (right - period).min(matched[period - left] as usize)
        } else {
            0
        };
        while period + length < len && at(length) == at(period + length) {
            length += 1;
        }
        if period + length > right {
            (left, right) = (period, period + length);
        }
        if length > 0 {
            matched[period] = length.try_into().unwrap_or(u32::MAX);
            visit(period, len - period - length);
        }
    }
    Ok(())
}

impl Column {
    /// The table must reach past the first period. The result has the least period and preperiod.
    pub fn new(table: &[i64], shape: Periodicity) -> Column {
        let loose = Column {
            shape,
            values: table[..(shape.preperiod + shape.period).to_index()].to_vec(),
        };
        let repeats = |n: i64, period: i64, saltus: i64| {
            loose.at(n).map(|value| {
                if value == ILLEGAL {
                    value
                } else {
                    value + saltus
                }
            }) == loose.at(n + period)
                && (saltus == 0 || loose.at(n) != Some(ILLEGAL) || n >= shape.preperiod)
        };
        let mut divisors = (1..=shape.period).filter(|period| {
            shape.period % period == 0 && shape.saltus % (shape.period / period) == 0
        });
        let saltus_for = |period: i64| shape.saltus / (shape.period / period);
        let holds = |&period: &i64| {
            (shape.preperiod..shape.preperiod + shape.period)
                .all(|n| repeats(n, period, saltus_for(period)))
        };
        let period = divisors.find(holds).unwrap_or(shape.period);
        let saltus = saltus_for(period);
        let preperiod = (0..shape.preperiod)
            .rfind(|&n| !repeats(n, period, saltus))
            .map_or(0, |n| n + 1);
        Column {
            shape: Periodicity {
                period,
                preperiod,
                saltus,
            },
            values: table[..(preperiod + period).to_index()].to_vec(),
        }
    }

    /// The simplest pattern that fills at least the last two thirds of a table, three times over.
    pub fn guess(table: &[i64], budget: &Budget) -> Result<Option<Column>> {
        let simplest = |len: usize, item: &dyn Fn(usize) -> i64| {
            let mut best: Option<(usize, usize)> = None;
            each_repeat(len, item, table.len() / 3, budget, |period, start| {
                let convinces = 3 * start <= table.len() && start + 3 * period <= table.len();
                if convinces && best.is_none_or(|best| period + start < best.0 + best.1) {
                    best = Some((period, start));
                }
            })
            .map(|()| best)
        };
        let step = |n: usize| {
            if table[n..n + 2].contains(&ILLEGAL) {
                i64::MIN
            } else {
                table[n + 1] - table[n]
            }
        };
        let found = match simplest(table.len(), &|n| table[n])? {
            None => simplest(table.len().saturating_sub(1), &step)?
                .filter(|&(_, start)| !table[start..].contains(&ILLEGAL)),
            plain => plain,
        };
        let shape = found.map(|(period, start)| Periodicity {
            period: period as i64,
            preperiod: start as i64,
            saltus: table[start + period] - table[start],
        });
        Ok(shape
            .filter(|shape| shape.saltus >= 0)
            .map(|shape| Column::new(table, shape)))
    }

    /// `None` if the value overflows.
    pub fn at(&self, n: i64) -> Option<i64> {
        let Periodicity {
            period,
            preperiod,
            saltus,
        } = self.shape;
        let turns = (n - preperiod).max(0) / period;
        self.values[(n - turns * period).to_index()].checked_add(turns.checked_mul(saltus)?)
    }

    /// For each remainder by the period, the value that the pattern gives at that remainder itself.
    pub fn pattern(&self) -> Vec<i64> {
        let Periodicity {
            period,
            preperiod,
            saltus,
        } = self.shape;
        let extended = |remainder: i64| {
            let n = preperiod + (remainder - preperiod).rem_euclid(period);
            self.values[n.to_index()] - n / period * saltus
        };
        (0..period).map(extended).collect()
    }

    /// The legal piles whose values break the pattern.
    pub fn exceptions(&self) -> Vec<i64> {
        let (
            pattern,
            Periodicity {
                period,
                preperiod,
                saltus,
            },
        ) = (self.pattern(), self.shape);
        let breaks = |&n: &i64| {
            ![
                ILLEGAL,
                pattern[(n % period).to_index()] + n / period * saltus,
            ]
            .contains(&self.values[n.to_index()])
        };
        (0..preperiod).filter(breaks).collect()
    }

    /// The same sequence as 0 for P and 1 for N.
    pub fn outcomes(&self) -> Column {
        let Periodicity {
            period,
            preperiod,
            saltus,
        } = self.shape;
        // Values that rise can be 0 only in their first period.
        let preperiod = if saltus == 0 {
            preperiod
        } else {
            preperiod + period
        };
        let table = (0..preperiod + period)
            .map(|n| self.at(n).map_or(1, |value| value.min(1)))
            .collect_vec();
        Column::new(
            &table,
            Periodicity {
                period,
                preperiod,
                saltus: 0,
            },
        )
    }

    /// That the pile `n` has the given value.
    fn relation(&self, n: &Term, value: &Term, budget: &Budget) -> Result<Cond> {
        let Periodicity { period, saltus, .. } = self.shape;
        let exceptions = self.exceptions();
        let too_long = || Err(beyond("the period is too long for an automaton"));
        if exceptions.len() > MOST_CASES {
            return too_long();
        }
        let is_among = |term: &Term, numbers: &[i64]| {
            Cond::any(
                numbers
                    .iter()
                    .map(|&number| Cond::equal(term.clone(), Term::constant(number))),
            )
        };
        let remainder = n.modulo(period.into());
        // With a saltus, `period * value - saltus * n` is the same for all piles of one remainder.
        let scale = if saltus == 0 { 1 } else { period };
        let level = value.clone() * scale.into() - n.clone() * saltus.into();
        let by_level = self
            .pattern()
            .into_iter()
            .zip(0..)
            .map(|(value, remainder)| (value * scale - saltus * remainder, remainder));
        let by_value = exceptions
            .iter()
            .map(|&pile| (self.values[pile.to_index()], pile));
        let cases = |mut pairs: Vec<(i64, i64)>, term: &Term, place: &Term| {
            pairs.retain(|&(key, _)| term.as_constant().is_none_or(|only| only == key.into()));
            if pairs.len() > MOST_CASES {
                return too_long();
            }
            budget.spend(256 * pairs.len() as u64)?;
            let groups = pairs.into_iter().into_group_map().into_iter().sorted();
            Ok(Cond::any(groups.map(|(key, places)| {
                Cond::all([is_among(term, &[key]), is_among(place, &places)])
            })))
        };
        let (regular, early) = (
            cases(by_level.collect(), &level, &remainder)?,
            cases(by_value.collect(), value, n)?,
        );
        Ok(Cond::any([
            Cond::all([!is_among(n, &exceptions), regular]),
            early,
        ]))
    }
}

impl Periodic {
    /// Without `values`, only 0 or not. `None` if it overflows.
    pub fn value(&self, numbers: &[i64], values: bool) -> Option<i64> {
        let value = self.columns[numbers.get(1).map_or(0, |&last| last.to_index())].at(numbers[0]);
        value.or((!values).then_some(1))
    }

    /// That the position has the given value, or else is P.
    pub fn relation(&self, value: Option<Term>, has_last: bool, budget: &Budget) -> Result<Cond> {
        let case = |(last, column): (usize, &Column)| {
            budget.spend(8 * column.values.len() as u64)?;
            let relation = match &value {
                Some(value) => column.relation(&Term::var(0), value, budget)?,
                None => column
                    .outcomes()
                    .relation(&Term::var(0), &Term::default(), budget)?,
            };
            let is_own = has_last.then(|| Cond::equal(Term::var(1), Term::constant(last as i64)));
            Ok(Cond::all(is_own.into_iter().chain([relation])))
        };
        let cases: Result<Vec<Cond>> = self.columns.iter().enumerate().map(case).collect();
        cases.map(Cond::any)
    }
}
