//! Values of neighbouring positions, many at a time, for long comprehensions and tables.

use std::rc::Rc;

use super::Engine;
use crate::budget::Task;
use crate::casts::ToIndex;
use crate::error::Result;
use crate::eval::Frame;
use crate::ir::{Comprehension, Fields, Fold, ILLEGAL, Instance, Part, Value};
use crate::machine::{self, Client, Lanes, Query, any_bits, each_lane};
use crate::solve::Want;
use crate::theory::Grundy;

const LONGEST: usize = 1 << 12;

/// Remembers the values that follow the last one asked for. It looks further ahead each time that
/// it is used up.
#[derive(Default)]
pub struct Stretch {
    /// The first position; the others have a larger last number.
    first: Fields,
    values: Vec<i64>,
}

impl Stretch {
    #[inline]
    fn place(&self, fields: &[i64]) -> Option<usize> {
        let ((last, others), (own_last, own_others)) =
            (fields.split_last()?, self.first.split_last()?);
        others
            .iter()
            .eq(own_others)
            .then(|| usize::try_from(last - own_last).ok())?
    }

    /// False unless it has a legal position for every lane.
    #[inline]
    fn read_lanes(&self, fields: &[Lanes], values: &mut Lanes) -> bool {
        let (Some((last, others)), Some((own_last, own_others))) =
            (fields.split_last(), self.first.split_last())
        else {
            return false;
        };
        let value = |lane: usize| self.values.get((last[lane] - own_last).to_index()).copied();
        let is_own =
            |(field, own): (&Lanes, &i64)| any_bits(each_lane(|lane| field[lane] ^ own)) == 0;
        *values = each_lane(|lane| value(lane).unwrap_or(ILLEGAL));
        others.iter().zip(own_others).all(is_own) && !values.contains(&ILLEGAL)
    }

    /// A finite value, or `ILLEGAL`; `None` if it is infinite. Every call must be about the same
    /// game, play and `want`, and no number may be negative.
    #[inline]
    pub fn value(
        &mut self,
        engine: &mut Engine,
        game: (&Rc<Instance>, bool),
        want: Want,
        fields: &[i64],
    ) -> Result<Option<i64>> {
        match self.place(fields).and_then(|place| self.values.get(place)) {
            Some(&value) => Ok(Some(value)),
            None => self.move_on(engine, game, want, fields),
        }
    }

    #[inline(never)]
    fn move_on(
        &mut self,
        engine: &mut Engine,
        (game, misere): (&Rc<Instance>, bool),
        want: Want,
        fields: &[i64],
    ) -> Result<Option<i64>> {
        let is_near = self
            .place(fields)
            .is_some_and(|place| place <= 2 * self.values.len() + 8);
        let (most, part) = (
            if is_near {
                LONGEST.min(4 * self.values.len() + 8)
            } else {
                1
            },
            Part::new(game, fields),
        );
        self.values.clear();
        self.first = part.fields.clone();
        if !engine.evaluate(|evaluator| evaluator.is_legal(&part))? {
            self.values.push(ILLEGAL);
            return Ok(Some(ILLEGAL));
        }
        let (Grundy::Finite(value), _) = engine.value(std::slice::from_ref(&part), misere, want)?
        else {
            return Ok(None);
        };
        if most > 1 {
            engine.read_on(&part, misere, want, most, &mut self.values)?;
        }
        if self.values.is_empty() {
            self.values.push(value);
        }
        Ok(Some(value))
    }
}

struct Asker<'a> {
    engine: &'a mut Engine,
    /// One for each place that asks.
    stretches: Vec<Stretch>,
    task: &'a Task<'a>,
}

impl Client for Asker<'_> {
    #[inline]
    fn value(&mut self, question: &Query, fields: &[i64]) -> Result<Option<i64>> {
        let place = question.place;
        if self.stretches.len() <= place {
            self.stretches.resize_with(place + 1, Stretch::default);
        }
        let value = self.stretches[place].value(
            self.engine,
            (&question.game, question.misere),
            if question.needs_value {
                Want::Value
            } else {
                Want::Outcome
            },
            fields,
        )?;
        Ok(value.filter(|&value| value != ILLEGAL))
    }

    fn values(&mut self, question: &Query, fields: &[Lanes], values: &mut Lanes) -> Result<bool> {
        let stretch = self.stretches.get(question.place);
        if stretch.is_some_and(|stretch| stretch.read_lanes(fields, values)) {
            return Ok(true);
        }
        for (lane, slot) in values.iter_mut().enumerate() {
            let part: Fields = fields.iter().map(|field| field[lane]).collect();
            match self.value(question, &part)? {
                Some(value) => *slot = value,
                None => return Ok(false),
            }
        }
        Ok(true)
    }

    #[inline]
    fn progress(&mut self, done: u64) {
        self.task.reach(done);
    }
}

/// `None` if the evaluator must do it, which it also must to word a fault.
pub fn fold_by_machine(
    engine: &mut Engine,
    fold: Option<Fold>,
    code: &Comprehension,
    frame: &Frame,
    task: &Task,
) -> Result<Option<Value>> {
    let budget = engine.budget.clone();
    match machine::fold(
        fold,
        code,
        frame,
        &mut Asker {
            engine,
            stretches: Vec::new(),
            task,
        },
        &budget,
    ) {
        Err(error) if error.is_fault() || error.is_beyond() => Ok(None),
        other => other,
    }
}
