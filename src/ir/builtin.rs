//! A built-in function as compiled code names it. `eval/builtins.rs` lists them.

use std::ops::RangeInclusive;

use crate::theory::Outcome;

#[derive(Clone, Copy)]
pub struct Builtin {
    /// Its place in that list.
    pub row: usize,
    pub signature: &'static Signature,
}

pub struct Signature {
    /// A sample call, which starts with the name.
    pub usage: &'static str,
    pub arity: RangeInclusive<usize>,
    /// The one argument that may be given by name.
    pub named: Option<&'static str>,
    pub gives: Gives,
    pub primitive: Primitive,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gives {
    /// A whole number from 0 up, so the machine can call it.
    Natural,
    Anything,
}

/// The functions that something other than the evaluator knows by their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Abs,
    Floor,
    Ceil,
    Frac,
    Mex,
    Sqrt,
    Gcd,
    Isqrt,
    Ilog2,
    Popcount,
    Bitand,
    Bitor,
    Fib,
    Divisors,
    Digits,
    Len,
    Sorted,
    Reversed,
    Replace,
    Remove,
    Tuples,
    Subsets,
    Multisets,
    Partitions,
    Factorial,
    Binomial,
    Misere,
    /// `rows` and `columns`.
    Side,
    Cells,
    /// With a direction as its third argument, it serves `forbid`.
    Occurs,
    /// What a `change` can make of a board. Its arguments are that board, both patterns and the direction.
    Changes,
    Vertices,
    Edges,
    Neighbours,
    Degree,
    Delete,
    Cut,
    Component,
    Fold(Fold),
    Ask(Question),
    OfValues(ValueFunction),
    Random,
    /// A question about a whole game.
    Periodicity,
    /// It can only be called.
    Opaque,
}

/// A function that makes or takes the values of partizan games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueFunction {
    /// `{… | …}`, with a list for each side.
    Form,
    Confused,
    /// `stops`, `mean` and `temperature`.
    Thermal,
    Other,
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
    Product,
    Histogram,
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
    Winner,
    Canonical,
}

impl Question {
    /// Whether its answer can depend on who is to move.
    pub fn takes_player(self) -> bool {
        matches!(
            self,
            Question::Options | Question::Winning | Question::Remoteness | Question::Winner
        )
    }
}

impl Builtin {
    pub fn name(self) -> &'static str {
        self.signature.usage.split('(').next().unwrap_or_default()
    }

    pub fn primitive(self) -> Primitive {
        self.signature.primitive
    }

    pub fn is_of_values(self) -> bool {
        matches!(self.primitive(), Primitive::OfValues(_))
    }

    /// Whether its arguments may be lists that have not been built.
    pub fn takes_unlisted(self) -> bool {
        use Primitive::*;
        matches!(
            self.primitive(),
            Len | Tuples | Subsets | Multisets | Fold(self::Fold::Count)
        )
    }

    pub fn is_question(self) -> bool {
        matches!(self.primitive(), Primitive::Ask(_) | Primitive::Periodicity)
    }
}
