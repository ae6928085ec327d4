//! The operators that the syntax tree and the IR share.

use crate::theory::{Outcome, Player};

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
    /// No game of the user's has such a field.
    Value,
}

/// What a named ending makes of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    MoverWins,
    MoverLoses,
    Wins(Player),
    Draw,
}

impl Ending {
    /// N, P or D.
    pub fn outcome(self, mover: Player) -> Outcome {
        match self {
            Ending::Draw => Outcome::D,
            Ending::MoverWins => Outcome::N,
            Ending::Wins(winner) if winner == mover => Outcome::N,
            Ending::MoverLoses | Ending::Wins(_) => Outcome::P,
        }
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Ending::MoverWins => "mover wins",
            Ending::MoverLoses => "mover loses",
            Ending::Wins(Player::Left) => "left wins",
            Ending::Wins(Player::Right) => "right wins",
            Ending::Draw => "draw",
        })
    }
}
