//! Keeping collections within limits. A list may hold one other list many times over, and so be
//! small in memory but vast to print or compare.

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::ir::{Set, Value};
use crate::limits;

/// Refuses a value that is nested too deep, or that would not fit in memory if it were written out.
#[inline]
pub fn checked(value: Value, budget: &Budget) -> Result<Value> {
    if matches!(value, Value::List(_) | Value::Set(_) | Value::Game(_)) {
        measure(&value, 0, &mut 0, budget)?;
    }
    Ok(value)
}

fn measure(value: &Value, depth: usize, size: &mut usize, budget: &Budget) -> Result<()> {
    if depth > limits::VALUE_DEPTH {
        return Err(Error::limit(format!(
            "lists or sets are nested more than {} deep",
            limits::VALUE_DEPTH
        ))
        .help("join lists with `+` rather than putting one inside another"));
    }
    let mut within = |items: &[Value]| {
        budget.spend(1 + items.len() as u64 / 2)?;
        *size += if depth > 0 { items.len() } else { 0 };
        if *size > 1 << 16 && !budget.could_hold(size.saturating_mul(size_of::<Value>())) {
            return budget.reserve(usize::MAX);
        }
        let mut inner = items
            .iter()
            .filter(|item| !matches!(item, Value::Int(_) | Value::Bool(_)));
        inner.try_for_each(|item| measure(item, depth + 1, size, budget))
    };
    match value {
        Value::List(items) => within(items),
        Value::Game(game) => game
            .members
            .iter()
            .try_for_each(|member| within(&member.parameters)),
        Value::Position(position) if !position.parts.is_empty() => position
            .parts
            .iter()
            .try_for_each(|part| within(&part.game.parameters)),
        Value::Set(set) => match &**set {
            Set::Items(items) => within(items),
            Set::Except(kept, left_out) => {
                within(&[kept, left_out].map(|set| Value::Set(set.clone())))
            }
            Set::Union(sets) => within(&Vec::from_iter(sets.iter().cloned().map(Value::Set))),
            Set::Generated(generator) => within(
                &[
                    &generator.frame[..],
                    &[Value::Set(generator.source.clone())],
                ]
                .concat(),
            ),
            Set::Range(_) | Set::Sequence(_) => Ok(()),
        },
        _ => Ok(()),
    }
}
