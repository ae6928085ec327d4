//! `sum`, `product`, `count`, `histogram`, `all`, `any`, `min`, `max`, `nimsum` and `find`.

use num_bigint::BigInt;

use super::accumulator::Accumulator;
use super::residues::Modulus;
use super::{Evaluator, Frame, STOP};
use crate::casts::ToIndex;
use crate::error::{At, Error, Result};
use crate::ir::{Comprehension, Fold, Pattern, Range, Set, Step, Value};
use crate::limits;

/// A fold of a range that is not empty, if a formula gives it.
fn of_range(fold: Fold, range: Range) -> Option<Value> {
    let (count, high) = (range.exact_len().filter(|&count| count > 0)?, range.high?);
    match fold {
        Fold::Count => Some(BigInt::from(count).into()),
        Fold::Sum => Some(((BigInt::from(range.low) + high) * count / 2_i32).into()),
        Fold::Nimsum if range.step == 1 && range.low >= 0 => {
            let up_to = |n: i64| [n, 1, n | 1, 0][(n & 3).to_index()];
            Some(Value::Int(up_to(high) ^ up_to(range.low) ^ range.low))
        }
        Fold::Min => Some(Value::Int(range.low)),
        Fold::Max => Some(Value::Int(high)),
        _ => None,
    }
}

impl Evaluator<'_> {
    /// A fold of several values, or of the members of one collection.
    pub(super) fn fold(
        &mut self,
        fold: Fold,
        values: &[Value],
        default: Option<Value>,
        modulus: Option<&Modulus>,
    ) -> Result<Value> {
        let mut accumulator = Accumulator::new(fold, modulus);
        match values {
            [Value::Set(set)]
                if let Set::Range(range) = **set
                    && let Some(result) = of_range(fold, range) =>
            {
                return Ok(result);
            }
            [only @ Value::Unlisted(_)] => {
                return self
                    .count_of(only, modulus.map(Modulus::used).as_ref())
                    .map(Value::from);
            }
            [only]
                if only.is_collection()
                    || matches!(fold, Fold::Count | Fold::All | Fold::Any | Fold::Histogram) =>
            {
                super::members::check_finite(only)?;
                if self.rough_size(only)? > limits::LONGEST_LOOP
                    && !matches!(fold, Fold::All | Fold::Any)
                {
                    return Err(super::loops::too_long("no formula gives it"));
                }
                let _ = self.each(only, &mut |evaluator, item| {
                    accumulator.add(evaluator, item)
                })?;
            }
            _ => values
                .iter()
                .try_for_each(|value| accumulator.add(self, value.clone()).map(drop))?,
        }
        accumulator.finish(default)
    }

    pub fn fold_comprehension(
        &mut self,
        fold: Fold,
        code: &Comprehension,
        frame: &mut Frame,
        modulus: Option<&Modulus>,
    ) -> Result<Value> {
        self.fold_or_default(fold, code, frame, modulus, None)
    }

    pub(super) fn fold_or_default(
        &mut self,
        fold: Fold,
        code: &Comprehension,
        frame: &mut Frame,
        modulus: Option<&Modulus>,
        default: Option<Value>,
    ) -> Result<Value> {
        let (mut accumulator, of_items) = (
            Accumulator::new(fold, modulus),
            modulus.filter(|_| fold != Fold::Count),
        );
        let shortcut = self.scan(
            (Some(fold), modulus),
            code,
            frame,
            &mut |evaluator, frame| {
                let item = evaluator.residue(&code.value, frame, of_items)?;
                accumulator.add(evaluator, item).at(&code.value.span)
            },
        )?;
        let default = default.or_else(|| code.empty_sum(fold).map(Value::from));
        shortcut
            .filter(|value| !matches!(value, Value::Unset))
            .map_or_else(|| accumulator.finish(default), Ok)
    }

    pub(super) fn find(&mut self, code: &Comprehension, frame: &mut Frame) -> Result<Value> {
        let mut found = Value::Unset;
        let shortcut = self.scan((None, None), code, frame, &mut |evaluator, frame| {
            found = evaluator.eval(&code.value, frame)?;
            STOP
        })?;
        match shortcut.unwrap_or(found) {
            Value::Unset => Err(Error::input("`find` found nothing")
                .label("no member meets the condition")
                .help("to ask whether there is one, write `any(c for x in S)`")),
            found => Ok(found),
        }
    }

    /// Binds the variables of `all(…)` to its first case that is false, if there is one.
    pub fn first_failure(&mut self, code: &Comprehension, frame: &mut Frame) -> Result<bool> {
        let patterns: Vec<&Pattern> = code.steps.iter().filter_map(Step::pattern).collect();
        let whole = match patterns[..] {
            [only] => only.clone(),
            _ => Pattern::List(
                patterns.into_iter().cloned().collect(),
                code.value.span.clone(),
            ),
        };
        let steps = [&code.steps[..], &[Step::Guard(code.value.clone(), false)]].concat();
        match self.find(
            &Comprehension {
                steps,
                value: whole.rebuilt().into(),
            },
            frame,
        ) {
            Err(error) if !error.is_stop() => Ok(false),
            case => self.bind(&whole, case?, frame).map(|()| true),
        }
    }
}
