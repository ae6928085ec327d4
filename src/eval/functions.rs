//! The built-in functions of numbers and games.

use itertools::Itertools;
use num_integer::Integer;
use smallvec::SmallVec;

use super::Evaluator;
use super::builtins::{Call, fitting};
use super::operators::negate;
use crate::error::{Error, Result};
use crate::ir::{Part, Position, Primitive, Sequence, Set, Value};
use crate::theory::nim_product;

/// Several numbers, or one collection of them.
fn numbers(evaluator: &mut Evaluator, call: &Call) -> Result<SmallVec<[i64; 4]>> {
    match call.values {
        [only] if only.is_collection() => evaluator.whole_numbers(only).map(SmallVec::from_vec),
        values => values.iter().map(|value| value.plain().int()).collect(),
    }
}

pub fn fold(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let Primitive::Fold(fold) = call.builtin.primitive() else {
        unreachable!("only a fold's row names this")
    };
    evaluator.fold(fold, call.values, call.named.clone())
}

pub fn abs(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    match &call.values[0] {
        negative if *negative < Value::Int(0) => negate(negative, evaluator.budget),
        other => other.exact().map(Value::from),
    }
}

pub fn sqrt(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    evaluator.budget.spend(64)?;
    call.values[0].exact()?.sqrt().map(Value::from)
}

pub fn gcd(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    fitting(
        numbers(evaluator, call)?
            .iter()
            .fold(0, |a, b| b.unsigned_abs().gcd(&a)),
    )
}

pub fn lcm(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let mut sizes = numbers(evaluator, call)?.into_iter().map(i64::unsigned_abs);
    let lcm = sizes.try_fold(1u64, |a, b| (a / a.gcd(&b).max(1)).checked_mul(b));
    fitting(lcm.ok_or_else(Error::overflow)?)
}

pub fn popcount(_: &mut Evaluator, call: &Call) -> Result<Value> {
    fitting(call.natural(0)?.count_ones())
}

pub fn fib(_: &mut Evaluator, call: &Call) -> Result<Value> {
    let pair =
        (0..call.natural(0)?).try_fold((0u64, 1u64), |(a, b), _| Some((b, a.checked_add(b)?)));
    fitting(pair.ok_or_else(Error::overflow)?.0)
}

pub fn frac(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let floor = Value::Int(call.values[0].floor()?);
    super::arithmetic(
        crate::operators::Arithmetic::Subtract,
        &call.values[0],
        &floor,
        evaluator.budget,
    )
}

pub fn nimmul(_: &mut Evaluator, call: &Call) -> Result<Value> {
    fitting(nim_product(
        call.natural(0)? as u64,
        call.natural(1)? as u64,
    ))
}

pub fn divisors(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let (mut divisors, mut tried) = (Vec::new(), 3);
    super::list_divisors(call.natural(0)?, &mut divisors, |rest| {
        super::trial_factor(rest, &mut tried, evaluator.budget)
    })?;
    evaluator.budget.spend(8 * divisors.len() as u64)?;
    divisors.sort_unstable();
    Ok(Set::Items(divisors.into_iter().map(Value::Int).collect()).into())
}

pub fn digits(_: &mut Evaluator, call: &Call) -> Result<Value> {
    let has_base = call.named.is_some() || call.values.len() > 1;
    let base = if has_base { call.at_least(2, 1)? } else { 10 };
    let rests = std::iter::successors(Some(call.natural(0)?), |rest| {
        Some(rest / base).filter(|&rest| rest > 0)
    });
    let mut digits: Vec<Value> = rests.map(|rest| Value::Int(rest % base)).collect();
    digits.reverse();
    Ok(digits.into())
}

pub fn powers(_: &mut Evaluator, call: &Call) -> Result<Value> {
    Ok(Set::Sequence(Sequence::Powers(call.at_least(2, 0)?)).into())
}

pub fn mex(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let mut numbers = numbers(evaluator, call)?;
    numbers.sort_unstable();
    fitting(
        numbers
            .iter()
            .fold(0, |least, &number| least + i64::from(number == least)),
    )
}

pub fn parts(_: &mut Evaluator, call: &Call) -> Result<Value> {
    let Value::Position(position) = &call.values[0] else {
        return Err(call.values[0].mismatch("a position"));
    };
    let alone = |part: &Part| {
        part.as_value().cloned().map_or_else(
            || Position::single(part.clone(), position.misere).into(),
            Value::Canonical,
        )
    };
    Ok(position.parts.iter().map(alone).collect_vec().into())
}

pub fn period(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    fitting(
        evaluator
            .host()?
            .periodicity(call.values[0].game()?)?
            .period,
    )
}

pub fn preperiod(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    fitting(
        evaluator
            .host()?
            .periodicity(call.values[0].game()?)?
            .preperiod,
    )
}

pub fn saltus(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    fitting(
        evaluator
            .host()?
            .periodicity(call.values[0].game()?)?
            .saltus,
    )
}
