//! The operators that the syntax tree and the IR share.

use crate::theory::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    Xor,
    /// `⊕`: the nim-sum of numbers, the sum of positions, or a separator of piles.
    CircledPlus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
    Implies,
    Iff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
    Divides,
}

/// What may follow `is`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Odd,
    Even,
    Prime,
    Square,
    Infinite,
    Irrational,
    Outcome(Outcome),
}

/// How the piles of a split must compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizes {
    Any,
    Equal,
    Unequal,
}

/// Which ways round a pattern may lie on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// That will do only for a single cell.
    Unsaid,
    AsDrawn,
    AnyWayRound,
}

impl Direction {
    pub fn missing() -> crate::error::Error {
        crate::error::Error::input("say which ways round this pattern may lie")
            .help("`as drawn` is just this way\n`any way round` is every quarter turn and mirror image, but no diagonal")
    }
}

/// What a game's field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    Number,
    Board,
    Set,
    Graph,
}
