//! The names of the built-in functions, and what each takes.

use std::ops::RangeInclusive;

use crate::theory::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Abs,
    Floor,
    Ceil,
    Sqrt,
    Gcd,
    Lcm,
    Isqrt,
    Ilog2,
    Popcount,
    Bitand,
    Bitor,
    Fib,
    Nimmul,
    Divisors,
    Digits,
    Powers,
    Len,
    Sorted,
    Reversed,
    Replace,
    Remove,
    Zip,
    Tuples,
    Subsets,
    Partitions,
    Mex,
    Parts,
    Vertices,
    Misere,
    Period,
    Preperiod,
    Saltus,
    Fold(Fold),
    Ask(Question),
}

/// A function that can consume its values one at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Count,
    All,
    Any,
    Min,
    Max,
    Nimsum,
}

/// What only a solver can answer about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Grundy,
    Outcome,
    Is(Outcome),
    Options,
    Winning,
    Positions,
    Remoteness,
}

pub struct Signature {
    pub builtin: Builtin,
    /// A sample call, which starts with the name.
    pub usage: &'static str,
    pub arity: RangeInclusive<usize>,
}

const MANY: usize = usize::MAX;

const fn entry(builtin: Builtin, usage: &'static str, least: usize, most: usize) -> Signature {
    Signature {
        builtin,
        usage,
        arity: least..=most,
    }
}

static SIGNATURES: [Signature; 47] = [
    entry(Builtin::Abs, "abs(x)", 1, 1),
    entry(Builtin::Floor, "floor(x)", 1, 1),
    entry(Builtin::Ceil, "ceil(x)", 1, 1),
    entry(Builtin::Sqrt, "sqrt(x)", 1, 1),
    entry(Builtin::Gcd, "gcd(a, b)", 1, MANY),
    entry(Builtin::Lcm, "lcm(a, b)", 1, MANY),
    entry(Builtin::Isqrt, "isqrt(n)", 1, 1),
    entry(Builtin::Ilog2, "ilog2(n)", 1, 1),
    entry(Builtin::Popcount, "popcount(n)", 1, 1),
    entry(Builtin::Bitand, "bitand(a, b)", 2, 2),
    entry(Builtin::Bitor, "bitor(a, b)", 2, 2),
    entry(Builtin::Fib, "fib(n)", 1, 1),
    entry(Builtin::Nimmul, "nimmul(a, b)", 2, 2),
    entry(Builtin::Divisors, "divisors(n)", 1, 1),
    entry(Builtin::Digits, "digits(n, base)", 1, 2),
    entry(Builtin::Powers, "powers(base)", 1, 1),
    entry(Builtin::Len, "len(xs)", 1, 1),
    entry(Builtin::Sorted, "sorted(xs)", 1, 1),
    entry(Builtin::Reversed, "reversed(xs)", 1, 1),
    entry(Builtin::Replace, "replace(xs, i, v)", 3, 3),
    entry(Builtin::Remove, "remove(xs, v)", 2, 2),
    entry(Builtin::Zip, "zip(xs, ys)", 2, MANY),
    entry(Builtin::Tuples, "tuples(A, B)", 1, MANY),
    entry(Builtin::Subsets, "subsets(xs, k)", 1, 2),
    entry(Builtin::Partitions, "partitions(n)", 1, 1),
    entry(Builtin::Mex, "mex(0, 1, 3)", 0, MANY),
    entry(Builtin::Parts, "parts(p)", 1, 1),
    entry(Builtin::Vertices, "vertices(G)", 1, 1),
    entry(Builtin::Misere, "misere(p)", 1, 1),
    entry(Builtin::Misere, "misère(p)", 1, 1),
    entry(Builtin::Period, "period(G)", 1, 1),
    entry(Builtin::Preperiod, "preperiod(G)", 1, 1),
    entry(Builtin::Saltus, "saltus(G)", 1, 1),
    entry(Builtin::Fold(Fold::Sum), "sum(xs)", 1, MANY),
    entry(Builtin::Fold(Fold::Count), "count(xs)", 1, 1),
    entry(Builtin::Fold(Fold::All), "all(c for k in S)", 1, 1),
    entry(Builtin::Fold(Fold::Any), "any(c for k in S)", 1, 1),
    entry(Builtin::Fold(Fold::Min), "min(a, b)", 1, MANY),
    entry(Builtin::Fold(Fold::Max), "max(a, b)", 1, MANY),
    entry(Builtin::Fold(Fold::Nimsum), "nimsum(a, b)", 0, MANY),
    entry(Builtin::Ask(Question::Grundy), "g(p)", 0, MANY),
    entry(Builtin::Ask(Question::Grundy), "grundy(p)", 0, MANY),
    entry(Builtin::Ask(Question::Outcome), "outcome(p)", 0, MANY),
    entry(Builtin::Ask(Question::Options), "options(p)", 0, MANY),
    entry(Builtin::Ask(Question::Winning), "winning(p)", 0, MANY),
    entry(Builtin::Ask(Question::Positions), "positions(p)", 0, MANY),
    entry(Builtin::Ask(Question::Remoteness), "remoteness(p)", 0, MANY),
];

impl Signature {
    pub fn name(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or(self.usage)
    }
}

impl Builtin {
    pub fn named(name: &str) -> Option<Builtin> {
        let found = SIGNATURES.iter().find(|signature| signature.name() == name);
        found.map(|signature| signature.builtin)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        SIGNATURES.iter().map(Signature::name)
    }

    pub fn signature(self) -> &'static Signature {
        let found = SIGNATURES
            .iter()
            .find(|signature| signature.builtin == self);
        found.expect("a function is only ever found by its signature")
    }

    /// The one argument that may be given by name.
    pub fn named_argument(self) -> Option<&'static str> {
        match self {
            Builtin::Fold(Fold::Min | Fold::Max) => Some("default"),
            Builtin::Digits => Some("base"),
            _ => None,
        }
    }

    pub fn is_question(self) -> bool {
        matches!(
            self,
            Builtin::Ask(_) | Builtin::Period | Builtin::Preperiod | Builtin::Saltus
        )
    }
}
