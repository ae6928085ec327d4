//! Looking for a period in ever longer tables, and proving it.

use std::rc::Rc;

use itertools::Itertools;

use crate::answer::{Repeat, Theorem};
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{ILLEGAL, Part};
use crate::prove::classes::class_code;
use crate::prove::fact::{Description, Fact, Facts, Grounds, with_digits};
use crate::prove::periodic::{Column, Periodic, each_repeat};
use crate::prove::system::System;
use crate::prove::{Inquiry, Subject, beyond, unless_beyond};
use crate::theory::Periodicity;

/// The longest table that is searched for a period, unless the user says otherwise.
const LONGEST_TABLE: usize = 1 << 25;

/// How far a search for a period has come.
#[derive(Default)]
pub struct PeriodSearch {
    /// The largest pile to look at.
    pub max_heap: Option<usize>,
    /// The piles below this have been looked at.
    pub looked: usize,
    /// The pattern that they show.
    pub guess: Option<Column>,
    /// Why that is only a guess.
    pub obstacle: Option<Error>,
}

impl Inquiry<'_> {
    /// Without a theorem it takes an induction, which needs play to end, and no `last`.
    pub(in crate::prove) fn may_prove_period(&mut self, system: &System) -> Result<bool> {
        Ok(system.subject.one_pile().is_some()
            && (self.theorem(system)?.is_some()
                || (system.arity == 1 || system.subject.has_turn())
                    && self.ranks(system).map(|_| true)?))
    }

    pub(in crate::prove) fn theorem(&mut self, system: &System) -> Result<Option<Theorem>> {
        if let Some(theorem) = Theorem::by_shape(system) {
            return Ok(Some(theorem));
        }
        let find = || {
            with_digits(
                &system.conditions(),
                &Facts::default(),
                self.budget,
                |translator| Theorem::by_automata(system, translator),
            )
        };
        Ok(
            unless_beyond(self.budget.attempt(effort::PERIOD_THEOREM, find))?
                .flatten()
                .flatten(),
        )
    }

    fn breaks_out_of_reach(&mut self, system: &System, longest: usize) -> Result<bool> {
        let Some(fact) = self.prover.entry(&system.subject).disproved.clone() else {
            return Ok(false);
        };
        let breach = unless_beyond(
            self.budget
                .attempt(effort::PERIOD_THEOREM, || self.least_breach(system, &fact)),
        )?;
        Ok(breach
            .flatten()
            .flatten()
            .is_some_and(|(position, _)| position[0] > longest as i128))
    }

    /// Grows a table to `length` rows, each with a value for every `last` below `width`.
    fn sample_piles(
        &mut self,
        subject: &Subject,
        values: bool,
        (length, width): (usize, usize),
        table: &mut Vec<i64>,
    ) -> Result<()> {
        let part = |cell: usize| {
            Part::new(
                &subject.parts[0].0,
                &[(cell / width) as i64, (cell % width) as i64][..subject.arity()],
            )
        };
        self.budget.grow(table, length * width - table.len())?;
        if subject.arity() == 1 {
            // The far end comes first, so that the solver fills its table in one go.
            self.samples
                .value(&[part(length - 1)], subject.misere, values)?;
            self.samples.read(
                &part(table.len()),
                subject.misere,
                values,
                length - table.len(),
                table,
            );
        }
        for cell in table.len()..length * width {
            table.push(
                self.samples
                    .value(&[part(cell)], subject.misere, values)?
                    .unwrap_or(ILLEGAL),
            );
        }
        Ok(())
    }

    /// Goes on until a period is proved, or the budget or the longest table is used up.
    pub(in crate::prove) fn period(
        &mut self,
        subject: &Subject,
        values: bool,
        progress: &mut PeriodSearch,
    ) -> Result<Rc<Fact>> {
        subject
            .one_pile()
            .ok_or_else(|| beyond("it has more than one pile"))?;
        let system = self.system(subject);
        progress.obstacle = system.as_ref().err().cloned();
        let system = unless_beyond(system)?;
        let theorem = system
            .as_ref()
            .map(|system| self.theorem(system))
            .transpose()?
            .flatten();
        let width = theorem
            .as_ref()
            .map_or(1 + usize::from(subject.has_turn()), Theorem::columns);
        let (mut table, mut refuted, began) = (Vec::new(), None, self.budget.steps());
        let longest = progress
            .max_heap
            .map_or(LONGEST_TABLE / width, |heap| heap.saturating_add(1));
        while progress.looked < longest {
            let looked = progress.looked;
            let length = longest.min(
                looked
                    + if looked < 4096 {
                        looked.max(48)
                    } else {
                        looked / 4
                    },
            );
            self.sample_piles(subject, values, (length, width), &mut table)?;
            self.budget.reserve(table.len() * 20)?;
            progress.looked = length;
            if let Some(fact) = theorem
                .as_ref()
                .map(|theorem| by_theorem(subject, theorem, &table, values, self.budget))
                .transpose()?
                .flatten()
            {
                return Ok(fact);
            }
            progress.guess = match width {
                1 => Column::guess(&table, self.budget)?,
                _ if subject.has_turn() => {
                    let classes = table
                        .chunks(2)
                        .map(|starts| class_code(starts[0], starts[1]))
                        .collect_vec();
                    Column::guess(&classes, self.budget)?.filter(|guess| guess.shape.saltus == 0)
                }
                _ => Column::guess(
                    &table.iter().copied().step_by(width).collect_vec(),
                    self.budget,
                )?,
            };
            let guess = progress.guess.as_ref().filter(|guess| {
                Some(guess.shape) != refuted && (subject.arity() == 1 || subject.has_turn())
            });
            if let (Some(guess), Some(system)) = (guess, &system)
                && !theorem
                    .as_ref()
                    .is_some_and(|theorem| will_settle(theorem, guess.shape, longest))
            {
                let periodic = Periodic {
                    columns: if subject.has_turn() {
                        guess.starts()
                    } else {
                        vec![guess.clone()]
                    },
                    has_values: values,
                };
                let effort =
                    effort::PERIOD_INDUCTION.min((1 << 23) + 4 * (self.budget.steps() - began));
                match self.budget.attempt(effort, || {
                    self.verify(system, Description::Periodic(Rc::new(periodic)), None)
                }) {
                    Ok(Some(fact)) => return Ok(fact),
                    Ok(None) => {
                        progress.obstacle =
                            Some(beyond("the automata that would prove it grow too large"));
                        // A longer table would most likely only repeat the guess.
                        if effort == effort::PERIOD_INDUCTION && progress.max_heap.is_none() {
                            break;
                        }
                    }
                    Err(error) if error.is_stop() => return Err(error),
                    // A table that could never reach the break would only repeat the guess.
                    Err(error)
                        if error.kind == ErrorKind::Disproved
                            && self.breaks_out_of_reach(system, longest)? =>
                    {
                        progress.obstacle = Some(error);
                        break;
                    }
                    Err(error) => (refuted, progress.obstacle) = (Some(guess.shape), Some(error)),
                }
            }
        }
        Err(beyond(format!(
            "no period was proved among the first {} piles",
            progress.looked
        )))
    }
}

/// Whether a table within reach would let the theorem prove this pattern.
fn will_settle(theorem: &Theorem, shape: Periodicity, longest: usize) -> bool {
    let multiple = if let Theorem::Window { modulus, .. } = theorem {
        *modulus
    } else {
        1
    };
    let stretch = theorem.stretch(
        shape.period.to_index() * multiple,
        shape.preperiod.to_index(),
    );
    shape.saltus == 0 && stretch.is_some_and(|end| end + shape.period.to_index() < longest)
}

fn by_theorem(
    subject: &Subject,
    theorem: &Theorem,
    table: &[i64],
    values: bool,
    budget: &Budget,
) -> Result<Option<Rc<Fact>>> {
    let width = theorem.columns();
    let (rows, mut least) = (table.len() / width, None);
    each_repeat(
        table.len(),
        |cell| table[cell],
        table.len(),
        budget,
        |period, start| {
            let in_rows = (period % width == 0 && least.is_none())
                .then(|| (period / width, start.div_ceil(width)));
            least = least.or(in_rows.filter(|&(period, start)| {
                theorem
                    .stretch(period, start)
                    .is_some_and(|end| end + period <= rows)
            }));
        },
    )?;
    let Some((period, start)) = least else {
        return Ok(None);
    };
    let shape = Periodicity {
        period: period as i64,
        preperiod: start as i64,
        saltus: 0,
    };
    let column = |last: usize| {
        Column::new(
            &table[last..].iter().copied().step_by(width).collect_vec(),
            shape,
        )
    };
    let periodic = Periodic {
        columns: (0..width).map(column).collect(),
        has_values: values,
    };
    let fact = Rc::new(Fact::new(
        subject,
        Description::Periodic(Rc::new(periodic)),
        None,
        Facts::default(),
    ));
    fact.grounds.replace(Grounds::Theorem(Repeat {
        period,
        seen: start..theorem.stretch(period, start).unwrap_or_default(),
        theorem: *theorem,
    }));
    Ok(Some(fact))
}
