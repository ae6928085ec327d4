//! JavaScript and `jq` round large numbers, so a value that holds one gets a twin in text.

use serde_json::{Map, Value as Json};

/// The largest whole number that a double tells from its neighbours.
const LARGEST_SAFE: u64 = (1 << 53) - 1;

pub fn is_large(number: i64) -> bool {
    number.unsigned_abs() > LARGEST_SAFE
}

fn holds_large(json: &Json) -> bool {
    match json {
        Json::Number(number) => number.as_i64().is_none_or(is_large),
        // A number beyond 64 bits is text already, and has its twin like any other that is large.
        Json::String(text) => {
            text.len() > 18
                && text
                    .trim_start_matches('-')
                    .bytes()
                    .all(|byte| byte.is_ascii_digit())
        }
        Json::Array(items) => items.iter().any(holds_large),
        Json::Object(object) => object.values().any(holds_large),
        _ => false,
    }
}

/// The same shape, with every number as text.
pub fn in_text(json: &Json) -> Json {
    match json {
        Json::Number(number) => number.to_string().into(),
        Json::Array(items) => items.iter().map(in_text).collect(),
        Json::Object(object) => object
            .iter()
            .map(|(key, value)| (key.as_str(), in_text(value)))
            .collect(),
        other => other.clone(),
    }
}

/// An answer's object on one line. Twins stand only at the top, since inner keys may be the user's names.
pub fn line(answer: Json) -> String {
    let Json::Object(object) = answer else {
        return answer.to_string();
    };
    let mut with_twins = Map::new();
    for (key, value) in object {
        let twin = (holds_large(&value) && !key.ends_with("_text"))
            .then(|| (format!("{key}_text"), in_text(&value)));
        with_twins.insert(key, value);
        with_twins.extend(twin);
    }
    Json::Object(with_twins).to_string()
}
