//! The values of expressions.

use serde::{Serialize, Serializer};

/// A value of the language.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(transparent)]
pub struct Evaluated {
    /// It reads back as the same value.
    #[serde(skip)]
    pub text: String,
    /// The same for a program.
    pub data: Data,
}

/// The shape of a value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(untagged)]
pub enum Data {
    /// A whole number.
    Whole(i64),
    /// True or false.
    Truth(bool),
    /// The items of a list, or the members of a set, rising.
    Items(Vec<Data>),
    /// A set of evenly spaced numbers: the least, the step, and how many.
    #[serde(serialize_with = "listed")]
    Range(i64, i64, u32),

    /// Anything else, as it is written.
    Text(String),
}

fn listed<S: Serializer>(
    low: &i64,
    step: &i64,
    count: &u32,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq((0..*count).map(|turn| low.wrapping_add(step.wrapping_mul(turn.into()))))
}

/// A name or an expression, with its value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Named {
    /// As it was written.
    pub text: String,
    /// What it comes to.
    pub value: Evaluated,
}

/// A value for each of some names.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Assignment(#[serde(serialize_with = "by_name")] pub Vec<Named>);

fn by_name<S: Serializer>(values: &[Named], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(values.iter().map(|named| (&named.text, &named.value)))
}
