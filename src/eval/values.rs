//! The values of partizan games: their functions, their arithmetic and their order.

use itertools::Itertools;

use super::Evaluator;
use super::builtins::Call;
use crate::budget::Budget;
use crate::canonical::{Algebra, Canonical, Dyadic, Sides, Simple};
use crate::error::{Error, Result};
use crate::ir::{Position, Question, Value};
use crate::operators::{Arithmetic, Relation};
use crate::theory::Outcome;

fn number(number: Dyadic) -> Value {
    Value::Canonical(Simple::from(number).into())
}

impl Evaluator<'_> {
    /// A position stands for its value.
    pub fn canonical(&mut self, value: &Value) -> Result<Canonical> {
        match value {
            Value::Position(position) => {
                self.host()?.ask(Question::Canonical, position)?.canonical()
            }
            other => other.canonical(),
        }
    }

    /// The options of `{… | …}` as they are written. A list or a set among them stands for its members.
    pub fn written_sides(&mut self, lists: &[Value]) -> Result<Sides> {
        let mut sides = Sides::default();
        for (side, list) in sides.iter_mut().zip(lists) {
            for item in self.items(list)?.iter() {
                let options = if item.is_collection() {
                    self.items(item)?
                } else {
                    vec![item.clone()].into()
                };
                for option in options.iter() {
                    side.push(self.canonical(option)?);
                }
            }
        }
        Ok(sides)
    }

    /// That of `left - right`.
    fn order(&mut self, left: &Value, right: &Value) -> Result<Outcome> {
        let (left, right) = (left.canonical()?, right.canonical()?);
        Algebra::with(self.budget, |algebra| algebra.compare(&left, &right))
    }

    /// `<`, `<=`, `>` or `>=`, where one side is no number.
    pub(super) fn orders(
        &mut self,
        relation: Relation,
        left: &Value,
        right: &Value,
    ) -> Result<bool> {
        Ok(match self.order(left, right)? {
            Outcome::L => matches!(relation, Relation::Greater | Relation::AtLeast),
            Outcome::R => matches!(relation, Relation::Less | Relation::AtMost),
            Outcome::P => matches!(relation, Relation::AtMost | Relation::AtLeast),
            _ => false,
        })
    }

    /// Fails if neither of two values is the greater, and they are not equal.
    pub(super) fn check_ordered(&mut self, one: &Value, other: &Value) -> Result<()> {
        match (is_no_number(one) || is_no_number(other)) && self.order(one, other)? == Outcome::N {
            true => Err(Error::input(format!(
                "{} and {} are confused: neither is the greater",
                one.brief(),
                other.brief()
            ))
            .help("test for that with `confused(x, y)`, or order them by `mean` or `stops`")),
            false => Ok(()),
        }
    }

    pub(super) fn sorted_values(&mut self, items: Vec<Value>) -> Result<Vec<Value>> {
        let mut sorted: Vec<Value> = Vec::new();
        for item in items {
            let mut place = sorted.len();
            while let Some(before) = sorted[..place].last() {
                self.budget.spend(16)?;
                self.check_ordered(before, &item)?;
                if self.relates(Relation::AtMost, before, &item)? {
                    break;
                }
                place -= 1;
            }
            sorted.insert(place, item);
        }
        Ok(sorted)
    }
}

/// Whether it is a value such as `*` or `±1`.
pub fn is_no_number(value: &Value) -> bool {
    matches!(value, Value::Canonical(value) if value.number().is_none())
}

/// One of the two is a value, and neither is a position.
pub fn arithmetic(
    operator: Arithmetic,
    left: &Value,
    right: &Value,
    budget: &Budget,
) -> Result<Value> {
    if !is_no_number(left) && !is_no_number(right) {
        let result = super::arithmetic(operator, &left.plain(), &right.plain(), budget)?;
        return Ok(result.canonical().map_or(result, Value::Canonical));
    }
    let (value, other) = if is_no_number(left) {
        (left, right)
    } else {
        (right, left)
    };
    let result = match operator {
        Arithmetic::Add | Arithmetic::Subtract => {
            let (left, right) = (left.canonical()?, right.canonical()?);
            Algebra::with(budget, |algebra| {
                let right = if operator == Arithmetic::Add {
                    right
                } else {
                    algebra.negate(&right)?
                };
                algebra.add(&left, &right)
            })
        }
        Arithmetic::Multiply => {
            let count = other.plain().int().map_err(|error| {
                error.help("only a whole multiple of a value is a value, as in `2*up`")
            })?;
            let value = value.canonical()?;
            Algebra::with(budget, |algebra| algebra.times(&value, count))
        }
        _ => Err(value.not_a_number("a number")),
    };
    result.map(Value::Canonical)
}

/// What is added to `beside`, as a position.
pub fn summand(value: &Value, beside: &Value, budget: &Budget) -> Result<Position> {
    let is_partizan = matches!(beside, Value::Position(position) if position.nature().is_partizan);
    match value {
        Value::Position(position) => Ok((**position).clone()),
        _ if matches!(value, Value::Canonical(_)) || value.is_number() && is_partizan => {
            match beside {
                Value::Position(position) if position.misere => {
                    Err(Position::value_in_misere(value.canonical()?))
                }
                _ => Position::of_value(value.canonical()?, budget),
            }
        }
        _ => Err(value
            .mismatch("a second position")
            .help("a sum adds positions, as in `nim(3) + kayles(4)`")),
    }
}

pub fn form(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let sides = evaluator.written_sides(call.values)?;
    Algebra::with(evaluator.budget, |algebra| algebra.form(sides)).map(Value::Canonical)
}

pub fn switch(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let size = evaluator.canonical(&call.values[0])?;
    let switch = Algebra::with(evaluator.budget, |algebra| {
        let negative = algebra.negate(&size)?;
        algebra.form([vec![size], vec![negative]])
    });
    switch.map(Value::Canonical)
}

pub fn star(_: &mut Evaluator, call: &Call) -> Result<Value> {
    Ok(Value::Canonical(Simple::nimber(call.natural(0)?).into()))
}

pub fn options(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let (value, player) = (call.values[0].canonical()?, call.values[1].player()?);
    let options = Algebra::with(evaluator.budget, |algebra| algebra.options(&value, player))?;
    Ok(options
        .iter()
        .cloned()
        .map(Value::Canonical)
        .collect_vec()
        .into())
}

pub fn confused(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let [left, right] = [
        evaluator.canonical(&call.values[0])?,
        evaluator.canonical(&call.values[1])?,
    ]
    .map(Value::Canonical);
    Ok(Value::Bool(evaluator.order(&left, &right)? == Outcome::N))
}

pub fn stops(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    Ok(evaluator
        .canonical(&call.values[0])?
        .stops()
        .map(number)
        .to_vec()
        .into())
}

pub fn mean(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    if call.values[0].is_collection() {
        return Err(call.values[0]
            .mismatch("a game's value")
            .help("for an average, write `sum(xs) / len(xs)`"));
    }
    let value = evaluator.canonical(&call.values[0])?;
    Algebra::with(evaluator.budget, |algebra| algebra.thermograph(&value))
        .map(|found| number(found.mean))
}

pub fn temperature(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let value = evaluator.canonical(&call.values[0])?;
    Algebra::with(evaluator.budget, |algebra| algebra.thermograph(&value))
        .map(|found| number(found.temperature))
}
