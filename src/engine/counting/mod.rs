//! Answering a loop without trying each case. The methods take turns, the cheapest first.

mod census;
mod chains;
mod characters;
mod picks;
mod sifting;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use super::Engine;
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Evaluator, Loop, Modulus, Shortcut};
use crate::ir::{Fold, Value};
use crate::linear::{self, Case, Cond, Lowered};
use crate::prove::Histogram;

/// `None` if a method fails in a way that the next one, or the plain loop, may not.
fn unless_inapt<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(error) if !error.is_stop() && !error.is_overflow() => Ok(None),
        other => other,
    }
}

/// A fold of values that each come some number of times. For `all` and `any`, they are the cases that decide it.
fn folded(fold: Fold, histogram: &Histogram) -> Option<Value> {
    let mut present = histogram.iter().filter(|(_, count)| !count.is_zero());
    let number = |found: Option<(&i64, &BigInt)>| {
        found.map_or(Value::Unset, |(&value, _)| Value::Int(value))
    };
    Some(match fold {
        Fold::Count | Fold::Sum => present
            .map(|(value, count)| count * value)
            .sum::<BigInt>()
            .into(),
        Fold::All | Fold::Any => Value::Bool(present.next().is_some() == (fold == Fold::Any)),
        Fold::Min => number(present.next()),
        Fold::Max => number(present.next_back()),
        Fold::Nimsum => Value::Int(
            present
                .filter(|(_, count)| count.is_odd())
                .fold(0, |sum, (value, _)| sum ^ value),
        ),
        Fold::Histogram => Vec::from_iter(
            present
                .map(|(&value, count)| Value::from(vec![Value::Int(value), count.clone().into()])),
        )
        .into(),
        Fold::Product => return None,
    })
}

/// Adds the values of a case whose only variable is a nim-sum, given how often each nim-sum comes.
fn tally(case: &Case, nim_sums: &Histogram, values: &mut Histogram) -> Option<()> {
    case.cond.is_computable().then_some(())?;
    for (&nim_sum, count) in nim_sums {
        if case.cond.eval(&[nim_sum])? {
            *values
                .entry(
                    case.value
                        .as_ref()
                        .map_or(Some(1), |value| value.eval(&[nim_sum]))?,
                )
                .or_default() += count;
        }
    }
    Some(())
}

impl Engine {
    fn lowered<T>(
        &mut self,
        lower: impl FnOnce(Evaluator) -> Result<T>,
    ) -> Result<Result<T, Option<crate::source::Span>>> {
        let budget = self.budget.clone();
        linear::linear(&budget, || lower(Evaluator::new(&budget, Some(self))))
    }

    /// Whether it can be shown that no case fails.
    fn is_safe<T>(&mut self, lowered: &Lowered<T>) -> Result<bool> {
        let hazard = lowered.hazard();
        Ok(hazard == Cond::Const(false)
            || unless_inapt(
                self.inquire(effort::LOOP_PROOF, |inquiry| inquiry.is_possible(&hazard)),
            )? == Some(false))
    }

    /// The answer, or else why there is none.
    fn by_automaton(
        &mut self,
        fold: Option<Fold>,
        lowered: &Lowered<Vec<Case>>,
        effort: u64,
    ) -> Result<Shortcut> {
        let found = self.inquire(effort, |inquiry| match fold {
            Some(fold @ (Fold::Histogram | Fold::Nimsum)) => {
                Ok(folded(fold, &inquiry.histogram(lowered)?).unwrap_or(Value::Unset))
            }
            _ => inquiry.scan(fold, lowered),
        });
        Ok(match found {
            Ok(Some(value)) => self.found(value, "an automaton of its cases"),
            Ok(None) => {
                Shortcut::Lacking("no proof was found in the time allowed for one".to_string())
            }
            Err(error) if error.is_stop() => return Err(error),
            Err(error) => Shortcut::Lacking(error.message.clone()),
        })
    }

    fn found(&mut self, value: Value, method: &'static str) -> Shortcut {
        self.loop_methods.insert(method);
        Shortcut::Found(value)
    }

    pub(super) fn without_each_case(&mut self, question: &Loop, effort: u64) -> Result<Shortcut> {
        let (fold, modulus) = (question.fold, question.modulus.map(Modulus::used));
        let finish = |histogram: Option<Histogram>| folded(fold?, &histogram?);
        let (lowered, mut reason) = (
            self.lowered(|evaluator| Lowered::scan(evaluator, question))?,
            String::new(),
        );
        if let Ok(lowered) = &lowered {
            if let (Some(fold @ (Fold::All | Fold::Any)), [case], Cond::Const(false)) =
                (fold, &lowered.content[..], lowered.hazard())
                && let Some(is_met) = case.clone().stepped().is_met_early()
            {
                return Ok(Shortcut::Found(Value::Bool(is_met == (fold == Fold::Any))));
            }
            match self.by_automaton(fold, lowered, effort::QUICK_LOOP_PROOF)? {
                Shortcut::Lacking(why) => reason = why,
                found => return Ok(found),
            }
        }
        if fold.is_some() {
            let counted = match self.over_picks(question, modulus.as_ref()) {
                // With no linear form there is no later method, so this is the reason to give.
                Err(error) if error.kind == ErrorKind::Limit && lowered.is_err() => {
                    return Ok(Shortcut::Lacking(error.message.clone()));
                }
                other => unless_inapt(other)?,
            };
            if let Some(value) = finish(counted) {
                return Ok(self.found(value, "counted by nim-sums, with no list built"));
            }
        }
        let lowered = match lowered {
            Ok(lowered) => lowered,
            Err(Some(span)) => {
                return Ok(Shortcut::Lacking(format!(
                    "no method covers `{}`",
                    span.one_line()
                )));
            }
            Err(None) => return Ok(Shortcut::Lacking("no method covers its form".to_string())),
        };
        if let [case] = &lowered.content[..]
            && self.ray_box(case)?.is_some()
        {
            return Ok(Shortcut::Lacking(
                "its P-positions are too many to keep".to_string(),
            ));
        }
        if fold.is_some()
            && let Some(value) = finish(unless_inapt(self.over_loops(
                &lowered,
                fold,
                modulus.as_ref(),
                effort,
            ))?)
        {
            return Ok(self.found(value, "counted by nim-sums, from a histogram of values"));
        }
        let last = if effort > effort::QUICK_LOOP_PROOF {
            self.by_automaton(fold, &lowered, effort)?
        } else {
            Shortcut::Lacking(reason)
        };
        Ok(match (last, &lowered.content[..]) {
            (Shortcut::Lacking(why), [case]) if self.has_rays(case)? => Shortcut::Lacking(format!(
                "marking the lines of such piles needs too much memory, and {why}"
            )),
            (last, _) => last,
        })
    }
}

fn too_many_values() -> Error {
    Error::limit("its values are too large to count by their nim-sums")
}
