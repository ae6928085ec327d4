//! The automaton that stands in for a formula.

use serde::Serialize;

/// It reads a position's numbers together, a digit of each at a time, most significant first.
/// Shorter numbers get zeros in front. It says nothing about illegal positions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Automaton {
    /// The positions that it is about, as in `moore[2](a, b, c)`.
    pub subject: String,
    /// The names of the numbers that it reads.
    pub reads: Vec<String>,
    /// If true, the last number is the value. Otherwise it accepts the P-positions.
    pub has_values: bool,
    /// The kind of digits, as in "binary digits".
    pub digits: String,
    /// For each digit, its worth at the last place, at the one before, and so on for some places.
    pub worths: Vec<Vec<i64>>,
    /// It starts in the first.
    pub states: Vec<State>,
}

/// One state of an [`Automaton`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct State {
    /// Whether it accepts the numbers if they end here.
    pub accepts: bool,
    /// On any other digits, it rejects them.
    pub transitions: Vec<Transition>,
}

/// An arrow of an [`Automaton`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Transition {
    /// Each has a digit for each number.
    pub on: Vec<Vec<usize>>,
    /// A place in [`Automaton::states`].
    pub to: usize,
}
