//! Working by the methods that a course teaches. Every `String` of a private type is an expression.

use super::{Evaluated, Lemma};

/// How a proved description gives the answer for one position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Application {
    /// What is proved.
    pub lemma: Lemma,
    pub(crate) method: Method,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Method {
    /// The formula's case for this position, with its numbers put in, and what that comes to.
    Value {
        formula: String,
        value: i64,
    },
    Condition {
        formula: String,
        is_met: bool,
    },
    NimSum(Vec<NimTerm>),
    Lines(Pairing),
    /// The pile as a sum, falling, in these digits.
    LeastTerm {
        digits: String,
        terms: Vec<i64>,
        is_allowed: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NimTerm {
    pub formula: String,
    /// With the position's numbers put in.
    pub filled: String,
    pub value: i64,
    /// The places, among the winning moves, of those that change it.
    pub moves: Vec<usize>,
}

/// The P-positions are the floors of `n * slope` and of `n * (slope + gap)`, either way round.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pairing {
    pub slope: String,
    pub gap: i64,
    pub pairs: Vec<Pair>,
}

/// The P-position on one line through a position.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pair {
    pub line: PairLine,
    pub numbers: [i128; 2],
    /// `None` if no move is in question.
    pub is_reached: Option<bool>,
}

/// Decimals are cut off, not rounded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PairLine {
    /// One pile is kept. It is tried as the smaller of a pair and, if it is not that, as the larger.
    Kept {
        name: String,
        size: i64,
        tries: Vec<Multiple>,
    },
    Diagonal {
        index: i128,
        product: String,
    },
}

/// The least multiple of a slope that is at least some number.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Multiple {
    pub quotient: String,
    pub index: i128,
    pub product: String,
}

/// The working behind the value of an expression.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Calculation {
    /// The expression.
    pub text: String,
    /// What it comes to.
    pub value: Evaluated,
    pub(crate) steps: Steps,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Steps {
    NimProduct(u64, u64),
    /// The unknown's nim-sum with `beside` is that of `opposite`.
    Equation {
        unknown: String,
        beside: Vec<i64>,
        opposite: Vec<i64>,
    },
    Pair(Pairing),
    /// A column for the candidate and for each side of the condition. Only the last row meets it.
    Tries {
        condition: String,
        heading: Vec<String>,
        rows: Vec<Vec<String>>,
        is_cut: bool,
    },
}
