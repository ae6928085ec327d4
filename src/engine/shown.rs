//! Values as answers hold them.

use crate::answer::{Assignment, Data, Evaluated, Named};
use crate::casts::Narrow;
use crate::ir::{Set, Value};

/// A longer range is given as text.
const LONGEST_RANGE: u64 = 1 << 20;

fn data(value: &Value) -> Data {
    match &*value.plain() {
        Value::Int(number) => Data::Whole(*number),
        Value::Bool(truth) => Data::Truth(*truth),
        Value::List(items) => Data::Items(items.iter().map(data).collect()),
        Value::Set(set) if let Set::Items(items) = &**set => {
            Data::Items(items.iter().map(data).collect())
        }
        Value::Set(set)
            if let Set::Range(range) = &**set
                && let Some(count @ ..=LONGEST_RANGE) = range.len() =>
        {
            Data::Range(range.low, range.step, count.narrow::<u32>())
        }
        _ => Data::Text(value.to_string()),
    }
}

pub fn evaluated(value: &Value) -> Evaluated {
    Evaluated {
        text: value.to_string(),
        data: data(value),
    }
}

pub fn named(values: &[(String, Value)]) -> Vec<Named> {
    let named = |(text, value): &(String, Value)| Named {
        text: text.clone(),
        value: evaluated(value),
    };
    values.iter().map(named).collect()
}

pub fn assignment(values: &[(String, Value)]) -> Assignment {
    Assignment(named(values))
}
