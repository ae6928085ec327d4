//! A fold, part of the way through its values.

use std::collections::BTreeMap;

use super::residues::Modulus;
use super::{Evaluator, Flow, GO_ON, STOP, arithmetic};
use crate::error::{Error, Result};
use crate::ir::{Fold, Value};
use crate::operators::{Arithmetic, Relation};

pub struct Accumulator<'m> {
    modulus: Option<&'m Modulus>,
    /// For `histogram`.
    tally: BTreeMap<Value, i64>,
    fold: Fold,
    value: Option<Value>,
    /// For `count`: whether the values so far were true-or-false.
    counts_truths: Option<bool>,
}

impl<'m> Accumulator<'m> {
    pub fn new(fold: Fold, modulus: Option<&'m Modulus>) -> Self {
        let value = match fold {
            Fold::Count | Fold::Nimsum => Some(Value::Int(0)),
            Fold::All | Fold::Any => Some(Value::Bool(fold == Fold::All)),
            Fold::Product => Some(Value::Int(1)),
            Fold::Sum | Fold::Min | Fold::Max | Fold::Histogram => None,
        };
        Accumulator {
            fold,
            value,
            counts_truths: None,
            modulus,
            tally: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, evaluator: &mut Evaluator, item: Value) -> Result<Flow> {
        let (budget, modulus) = (evaluator.budget, self.modulus);
        let combine = |operator, a: &Value, b: &Value| match modulus {
            Some(modulus) => modulus.combine(operator, a, b, budget),
            None => arithmetic(operator, a, b, budget),
        };
        match (self.fold, &mut self.value) {
            (Fold::All | Fold::Any, _) if item.truth()? == (self.fold == Fold::Any) => {
                self.value = Some(item);
                return STOP;
            }
            (Fold::All | Fold::Any, _) => {}
            (Fold::Count, Some(Value::Int(count))) => {
                let is_truth = matches!(item, Value::Bool(_));
                if *self.counts_truths.get_or_insert(is_truth) != is_truth {
                    return Err(
                        Error::input("`count` was given both conditions and other values")
                            .help("count the values that pass a test: `count(x for x in xs if c)`"),
                    );
                }
                *count += i64::from(!matches!(item, Value::Bool(false)));
            }
            (Fold::Sum, Some(Value::Position(sum))) if matches!(item, Value::Position(_)) => {
                if let Value::Position(more) = &item {
                    budget.spend(more.parts.len() as u64)?;
                    budget.reserve(
                        (sum.parts.len() + 2 * more.parts.len()) * size_of::<crate::ir::Part>(),
                    )?;
                    std::rc::Rc::make_mut(sum).add(more)?;
                }
            }
            (Fold::Sum, _) if matches!(item, Value::Bool(_)) => {
                return Err(item
                    .not_a_number("a number")
                    .help("to count the true ones, write `count(…)`"));
            }
            (Fold::Sum, Some(sum)) => *sum = combine(Arithmetic::Add, sum, &item)?,
            (Fold::Product, _) if !item.is_number() => return Err(item.not_a_number("a number")),
            (Fold::Product, Some(product)) => {
                *product = combine(Arithmetic::Multiply, product, &item)?
            }
            (Fold::Histogram, _) => budget
                .spend(16)
                .map(|()| *self.tally.entry(item).or_default() += 1)?,
            (Fold::Sum, None)
                if matches!(
                    item,
                    Value::Position(_) | Value::Giant(_) | Value::Game(_) | Value::List(_)
                ) =>
            {
                self.value = Some(item)
            }
            (Fold::Nimsum, Some(sum)) => *sum = arithmetic(Arithmetic::Xor, sum, &item, budget)?,
            (_, Some(best)) => {
                let better = if self.fold == Fold::Min {
                    Relation::Less
                } else {
                    Relation::Greater
                };
                evaluator.check_ordered(best, &item)?;
                if evaluator.relates(better, &item, best)? {
                    *best = item;
                }
            }
            (_, None) if item.is_number() || matches!(item, Value::Canonical(_)) => {
                self.value = Some(item)
            }
            (_, None) => return Err(item.not_a_number("a number")),
        }
        GO_ON
    }

    pub fn finish(self, default: Option<Value>) -> Result<Value> {
        if self.fold == Fold::Histogram {
            let pairs = self
                .tally
                .into_iter()
                .map(|(value, count)| vec![value, Value::Int(count)].into());
            return Ok(pairs.collect::<Vec<Value>>().into());
        }
        let empty_sum = (self.fold == Fold::Sum).then_some(Value::Int(0));
        self.value.or(default).or(empty_sum).ok_or_else(|| {
            Error::input("there is no least or greatest of no values")
                .help("say what it should be then: `max(xs, default: 0)`")
        })
    }
}
