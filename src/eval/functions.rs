//! The built-in functions of numbers and games.

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;
use smallvec::SmallVec;

use super::Evaluator;
use super::builtins::{Call, fitting};
use super::operators::negate;
use super::residues::Modulus;
use crate::error::Result;
use crate::ir::{Part, Position, Primitive, Sequence, Set, Value};
use crate::theory::nim_product;
use crate::whole;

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
    evaluator.fold(fold, call.values, call.named.clone(), call.modulus)
}

pub fn abs(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    match &call.values[0] {
        negative if *negative < Value::Int(0) => negate(negative, evaluator.budget),
        other => other.exact().map(|_| other.clone()),
    }
}

pub fn sqrt(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    evaluator.budget.spend(64)?;
    call.values[0].exact()?.sqrt().map(Value::from)
}

/// Folds several whole numbers of any size, or one collection of them.
fn fold_wholes(
    evaluator: &mut Evaluator,
    call: &Call,
    start: i64,
    join: fn(&BigInt, &BigInt) -> Result<BigInt>,
) -> Result<Value> {
    let values = match call.values {
        [only] if only.is_collection() => evaluator.items(only)?,
        values => values.to_vec().into(),
    };
    let folded = values
        .iter()
        .try_fold(BigInt::from(start), |so_far, value| {
            let number = value.plain().whole()?.into_owned();
            evaluator
                .budget
                .spend(whole::steps(&so_far) * whole::steps(&number))?;
            join(&so_far, &number)
        });
    folded.map(Value::from)
}

pub fn gcd(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    match numbers(evaluator, call) {
        Err(error) if error.is_overflow() => fold_wholes(evaluator, call, 0, whole::gcd),
        numbers => fitting(
            numbers?
                .iter()
                .fold(0, |a: u64, b| b.unsigned_abs().gcd(&a)),
        ),
    }
}

pub fn lcm(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let join =
        |a: u64, b: &i64| (a / a.gcd(&b.unsigned_abs()).max(1)).checked_mul(b.unsigned_abs());
    match numbers(evaluator, call).map(|numbers| numbers.iter().try_fold(1, join)) {
        Ok(Some(lcm)) => fitting(lcm),
        Err(error) if !error.is_overflow() => Err(error),
        _ => fold_wholes(evaluator, call, 1, |a, b| {
            whole::checked(a / whole::gcd(a, b)?.max(1.into()) * b.abs())
        }),
    }
}

pub fn isqrt(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let number = call.whole_from(0, 0)?;
    evaluator
        .budget
        .spend(whole::steps(&number).pow(2) / 8)
        .map(|()| number.sqrt().into())
}

pub fn popcount(_: &mut Evaluator, call: &Call) -> Result<Value> {
    fitting(call.whole_from(0, 0)?.magnitude().count_ones())
}

pub fn fib(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let index = call.natural(0)?;
    match (0..index).try_fold((0u64, 1u64), |(a, b), _| Some((b, a.checked_add(b)?))) {
        Some((small, _)) => fitting(small),
        None => whole::fibonacci(
            index,
            call.modulus.map(Modulus::used).as_ref(),
            evaluator.budget,
        )
        .map(Value::from),
    }
}

pub fn factorial(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    whole::factorial(
        call.natural(0)?,
        call.modulus.map(Modulus::used).as_ref(),
        evaluator.budget,
    )
    .map(Value::from)
}

pub fn binomial(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    whole::binomial(
        &call.whole_from(0, 0)?,
        &call.whole(1)?,
        call.modulus.map(Modulus::used).as_ref(),
        evaluator.budget,
    )
    .map(Value::from)
}

pub fn frac(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let floor = Value::from(call.values[0].exact()?.floor());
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

pub fn digits(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let has_base = call.named.is_some() || call.values.len() > 1;
    let base = if has_base { call.at_least(2, 1)? } else { 10 };
    if let Value::Big(_) = call.values[0] {
        let (mut rest, mut digits) = (call.whole_from(0, 0)?, Vec::new());
        if let Ok(base @ ..=256) = u32::try_from(base) {
            return Ok(Value::ints(
                rest.to_radix_be(base).1.into_iter().map(i64::from),
            ));
        }
        while rest.is_positive() {
            evaluator.budget.spend(whole::steps(&rest))?;
            digits.push(Value::from(&rest % base));
            rest /= base;
        }
        digits.reverse();
        return Ok(digits.into());
    }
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
    if let Value::Giant(giant) = &call.values[0] {
        let alone = |part: &crate::ir::AnyPart| {
            Value::from(crate::ir::Giant {
                parts: vec![part.clone()],
                misere: giant.misere,
            })
        };
        return Ok(giant.parts.iter().map(alone).collect_vec().into());
    }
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
