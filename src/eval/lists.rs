//! The built-in functions that build lists.

use std::rc::Rc;

use itertools::Itertools;

use super::builtins::{Call, fitting};
use super::residues::Modulus;
use super::{Budget, Evaluator, list_index};
use crate::casts::ToIndex;
use crate::error::{Error, Result};
use crate::ir::{Set, Value};
use crate::operators::Relation;

/// The items of the first argument, to be changed.
fn copied(evaluator: &mut Evaluator, call: &Call) -> Result<Vec<Value>> {
    let items = evaluator.items(&call.values[0])?;
    evaluator
        .budget
        .reserve(items.len() * 3 * size_of::<Value>() / 2)?;
    evaluator.budget.spend(items.len() as u64)?;
    Ok(Rc::unwrap_or_clone(items))
}

fn listed(budget: &Budget, rows: impl Iterator<Item = Vec<Value>>) -> Result<Value> {
    let mut lists = Vec::new();
    for row in rows {
        budget.spend(8 + row.len() as u64)?;
        budget.push(&mut lists, Value::from(row))?;
    }
    Ok(lists.into())
}

pub fn len(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    match &call.values[0] {
        Value::Set(set)
            if let Set::Range(range) = **set
                && let Some(len) = range.exact_len() =>
        {
            fitting(len)
        }
        Value::Set(set) if let Some(len) = set.len() => fitting(len),
        Value::Unlisted(_) => evaluator
            .count_of(&call.values[0], call.modulus.map(Modulus::used).as_ref())
            .map(Value::from),
        position @ Value::Position(_) => Err(position
            .mismatch("a list or a set")
            .help("write `len(parts(p))`")),
        collection => fitting(evaluator.items(collection)?.len()),
    }
}

pub fn random(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    if evaluator.is_in_rule() {
        return Err(super::random_in_rule());
    }
    let pick = |evaluator: &mut Evaluator, count: u64| {
        let chance = evaluator
            .host
            .as_mut()
            .and_then(|host| host.chance())
            .ok_or_else(Error::unknown)?;
        match count {
            0 => Err(Error::input(format!(
                "with the seed {}, there is nothing to choose from",
                chance.seed
            ))
            .help("widen the choice, so that every version has a member")),
            _ => Ok(chance.pick(count)),
        }
    };
    match &call.values[0] {
        Value::Set(set)
            if let Set::Range(range) = **set
                && let Some(count) = range.len() =>
        {
            fitting(
                i128::from(range.low)
                    + i128::from(range.step) * i128::from(pick(evaluator, count)?),
            )
        }
        collection => {
            let items = evaluator.items(collection)?;
            Ok(items[pick(evaluator, items.len() as u64)?.to_index()].clone())
        }
    }
}

pub fn sorted(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let mut items = copied(evaluator, call)?;
    if items.iter().any(super::values::is_no_number) {
        return evaluator.sorted_values(items).map(Value::from);
    }
    evaluator.budget.unwatched(|| items.sort())?;
    Ok(items.into())
}

pub fn reversed(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let mut items = copied(evaluator, call)?;
    items.reverse();
    Ok(items.into())
}

pub fn replace(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let mut items = copied(evaluator, call)?;
    let index = list_index(call.int(1)?, items.len())?;
    items[index] = call.values[2].clone();
    Ok(items.into())
}

pub fn remove(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let (mut items, unwanted) = (copied(evaluator, call)?, &call.values[1]);
    if let Some(first) = items.first() {
        // Fails if the kinds differ, since nothing could then be removed.
        evaluator.relates(Relation::In, unwanted, &vec![first.clone()].into())?;
    }
    if let Some(index) = items.iter().position(|item| item == unwanted) {
        items.remove(index);
    }
    Ok(items.into())
}

pub fn zip(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let columns: Vec<_> = call
        .values
        .iter()
        .map(|value| evaluator.items(value))
        .try_collect()?;
    let Ok(len) = columns.iter().map(|column| column.len()).all_equal_value() else {
        return Err(Error::input("`zip` needs lists of the same length")
            .help("cut the longer one with `xs[1..k]`"));
    };
    let row = |row: usize| columns.iter().map(|column| column[row].clone()).collect();
    listed(evaluator.budget, (0..len).map(row))
}
