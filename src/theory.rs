//! The notions of the theory that every layer shares, from the rules to the answers.

use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// The previous player wins.
    P,
    /// The next player wins.
    N,
    /// Neither can force a win.
    D,
}

impl Outcome {
    pub fn from_name(name: &str) -> Option<Outcome> {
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grundy {
    Finite(i64),
    /// The finite values of the options, rising.
    Infinite(Vec<i64>),
}

impl Grundy {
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Periodicity {
    pub period: i64,
    pub preperiod: i64,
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
