//! The notions of the theory that every layer shares, from the rules to the answers.

use itertools::Itertools;
use serde::{Serialize, Serializer};

/// Who wins with best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub enum Outcome {
    /// The previous player wins.
    P,
    /// The next player wins.
    N,
    /// Neither can force a win.
    D,
}

impl Outcome {
    pub(crate) fn from_name(name: &str) -> Option<Outcome> {
        match name {
            "P" => Some(Outcome::P),
            "N" => Some(Outcome::N),
            "D" => Some(Outcome::D),
            _ => None,
        }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}

/// A Sprague-Grundy value, generalised to games in which play can go on for ever.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Grundy {
    /// The mex of the options' values.
    Finite(i64),
    /// The finite values of the options, rising.
    #[serde(serialize_with = "in_text")]
    Infinite(Vec<i64>),
}

fn in_text<S: Serializer>(options: &[i64], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&Grundy::Infinite(options.to_vec()))
}

impl Grundy {
    /// Who wins a position of this value.
    pub fn outcome(&self) -> Outcome {
        match self {
            Grundy::Finite(0) => Outcome::P,
            Grundy::Infinite(options) if !options.contains(&0) => Outcome::D,
            _ => Outcome::N,
        }
    }

    /// The value of a sum, in normal play.
    pub fn plus(&self, other: &Grundy) -> Grundy {
        match (self, other) {
            (Grundy::Finite(a), Grundy::Finite(b)) => Grundy::Finite(a ^ b),
            (Grundy::Finite(a), Grundy::Infinite(options))
            | (Grundy::Infinite(options), Grundy::Finite(a)) => {
                let mut shifted: Vec<i64> = options.iter().map(|option| option ^ a).collect();
                shifted.sort_unstable();
                Grundy::Infinite(shifted)
            }
            _ => Grundy::Infinite(Vec::new()),
        }
    }
}

/// `g(n + period) == g(n) + saltus` for every `n >= preperiod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Periodicity {
    /// How often the values repeat.
    pub period: i64,
    /// The pile from which they do.
    pub preperiod: i64,
    /// How much they rise each time.
    pub saltus: i64,
}

impl std::fmt::Display for Grundy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Grundy::Finite(value) => value.fmt(f),
            Grundy::Infinite(options) => write!(f, "inf{{{}}}", options.iter().format(", ")),
        }
    }
}

/// The product of two nimbers.
pub fn nim_product(a: u64, b: u64) -> u64 {
    by_halves(a, b, u64::BITS)
}

/// Multiplies nimbers of `bits` bits, by halves, as in Karatsuba's method.
fn by_halves(a: u64, b: u64, bits: u32) -> u64 {
    if a < 2 || b < 2 {
        return a * b;
    }
    let half = bits / 2;
    let low = |x: u64| x & ((1 << half) - 1);
    let lows = by_halves(low(a), low(b), half);
    let highs = by_halves(a >> half, b >> half, half);
    let mixed = by_halves(low(a) ^ a >> half, low(b) ^ b >> half, half);
    (mixed ^ lows) << half ^ lows ^ by_halves(highs, 1 << (half - 1), half)
}
