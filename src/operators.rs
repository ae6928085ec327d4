//! The operators that the syntax tree and the IR share.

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

/// What may follow `is`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Odd,
    Even,
    Prime,
    Square,
    Infinite,
    Outcome(Outcome),
}

/// How the piles of a split must compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizes {
    Any,
    Equal,
    Unequal,
}
