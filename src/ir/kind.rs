//! The kinds of value, and the errors for finding one where another belongs.

use std::fmt;

use super::Value;
use crate::error::Error;
use crate::theory::Outcome;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unknown,
    Truth,
    Number,
    Canonical,
    Outcome,
    Vertex,
    List,
    Set,
    Board,
    Graph,
    Game,
    Position,
    Function,
}

impl Kind {
    /// A vertex may be named `P`, so vertices and outcomes count as one kind.
    pub fn is_comparable_with(self, other: Kind) -> bool {
        let is_name = |kind| matches!(kind, Kind::Outcome | Kind::Vertex);
        let is_value = |kind| matches!(kind, Kind::Number | Kind::Canonical);
        self == other || is_name(self) && is_name(other) || is_value(self) && is_value(other)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Unknown => "an unknown",
            Kind::Truth => "a true-or-false value",
            Kind::Number => "a number",
            Kind::Canonical => "a value that is no number",
            Kind::Outcome => "an outcome",
            Kind::Vertex => "a vertex",
            Kind::List => "a list",
            Kind::Set => "a set",
            Kind::Board => "a board",
            Kind::Graph => "a graph",
            Kind::Game => "a game",
            Kind::Position => "a position",
            Kind::Function => "a function",
        })
    }
}

impl Value {
    /// The error for finding this value where `wanted` belongs.
    #[cold]
    pub fn mismatch(&self, wanted: &str) -> Error {
        let found = match self {
            Value::Unset => return Error::unknown(),
            Value::Giant(_) => return super::Giant::unsupported(),
            Value::Exact(number) if number.is_rational() => "a fraction".to_string(),
            Value::Exact(_) => "not whole".to_string(),
            Value::Canonical(_) if self.is_number() => "a game's value".to_string(),
            Value::Infinite(_) => "infinite".to_string(),
            _ => self.kind().to_string(),
        };
        let error = Error::input(format!(
            "expected {wanted}, but {} is {found}",
            self.brief()
        ));
        match self {
            Value::Infinite(_) => {
                error.help("play can go on for ever there; test with `is infinite`")
            }
            Value::Family(family, _) => {
                error.help(format!("give it its parameters: `{}[…]`", family.name))
            }
            Value::Game(_) => error.help(format!("a position of it is written `{self}(…)`")),
            Value::Board(_) => error.help("`cells(b)` gives its cells, `b[r, c]` a piece, and `rows(b)` and `columns(b)` its size"),
            Value::Graph(_) => error.help("`vertices(G)` and `edges(G)` give its members"),
            Value::Function(_) => error.help(format!("call it: `{self}(…)`")),
            _ => error,
        }
    }

    /// The same, where what is wanted is some kind of number.
    #[cold]
    pub fn not_a_number(&self, wanted: &str) -> Error {
        let help = match self {
            Value::Big(_) => return Error::overflow(),
            Value::Exact(_) => {
                "round it with `floor` or `ceil`, or guard the move with `if` so that it is whole"
            }
            Value::Outcome(Outcome::N) => {
                "`N` is the outcome \"next player wins\"; for the pile, write `n`"
            }
            Value::Canonical(_) if self.is_number() => {
                "a value is never read as a pile; `floor(…)` makes a plain number of it"
            }
            Value::Canonical(_) => {
                "values can be added, negated, compared, and multiplied by a whole number; `mean` and `stops` give numbers"
            }
            Value::Position(position) if position.nature().is_partizan => {
                "its value is `value(p)`; a field is read as `p.n`"
            }
            Value::Position(_) => "its value is `g(…)`; a field is read as `p.n`",
            Value::Game(game) if game.is_code() => {
                "a number with a point is a take-and-break code; write a fraction such as `3/2`"
            }
            _ => return self.mismatch(wanted),
        };
        self.mismatch(wanted).help(help)
    }

    #[cold]
    pub(super) fn not_a_condition(&self) -> Error {
        self.mismatch("a condition").help(
            "a condition is true or false: compare, as in `n == 1 or n == 2`, or write `n in {1, 2}`")
    }
}
