//! What each step of an argument says. Every `String` is an expression of the language.

use super::{Lemma, Repeat};

#[derive(Clone, Debug, PartialEq)]
pub enum Point {
    Frame(Framing),
    Cases(ByCases),
    Nim(LikeNim),
    Identity(Identity),
    Lines(OnLines),
    Fractions(ByFractions),
}

macro_rules! points {
    ($($variant:ident($kind:ty)),*) => {$(
        impl From<$kind> for Point {
            fn from(point: $kind) -> Point {
                Point::$variant(point)
            }
        }
    )*};
}

points!(
    Frame(Framing),
    Cases(ByCases),
    Nim(LikeNim),
    Identity(Identity),
    Lines(OnLines),
    Fractions(ByFractions)
);

/// Some positions of one shape. Several parts are a sum.
#[derive(Clone, Debug, PartialEq)]
pub struct Positions {
    pub parts: Vec<String>,
    pub condition: Option<String>,
}

/// A move as its rule words it, and where it lands.
#[derive(Clone, Debug, PartialEq)]
pub struct GeneralMove {
    /// Empty unless the rule is a `take`.
    pub takes: Vec<Taking>,
    pub splits: bool,
    pub to: Positions,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Taking {
    pub amount: String,
    /// Absent if there is only one pile.
    pub from: Option<String>,
    pub onto: Option<String>,
}

/// What any form of argument may need.
#[derive(Clone, Debug, PartialEq)]
pub enum Framing {
    Calculation,
    Lemma(Lemma),
    Sums,
    /// No move leaves the positions that meet this condition.
    Closed(String),
    Ending {
        ranks: Vec<String>,
        splits: bool,
    },
    /// The statement with its lemmas put in, unless that is long.
    PutIn(Option<String>),
    Same {
        has_lemmas: bool,
    },
    /// From `from` on only the remainders matter, and every case was tried.
    Agreement {
        names: Vec<String>,
        modulus: i128,
        from: i128,
    },
    /// A row for each value of `last`.
    Table {
        pile: String,
        rows: Vec<Vec<Option<u32>>>,
        has_values: bool,
    },
    /// The same for a stand-in, as the outcomes of its game.
    Outcomes {
        pile: String,
        outcomes: Vec<Option<super::Outcome>>,
        has_turn: bool,
    },
    /// What makes an impartial game with no named ending of one that is not.
    StandIn {
        subject: String,
        has_turn: bool,
        has_endings: bool,
        misere: bool,
    },
    Repeat {
        pile: String,
        repeat: Repeat,
        has_values: bool,
    },
    Induction {
        has_values: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum ByCases {
    Good {
        position: String,
        condition: String,
    },
    Formula {
        position: String,
        formula: Option<String>,
    },
    /// In misère play, when there is no move.
    Stuck {
        condition: String,
        has_values: bool,
    },
    NoneKeeps {
        has_values: bool,
    },
    Options {
        from: Positions,
        value: Option<String>,
        options: Vec<(Positions, Option<Remark>)>,
        is_mex: bool,
    },
    SomeReaches {
        has_values: bool,
        misere: bool,
    },
    Reach {
        from: Positions,
        wanted: Option<String>,
        played: GeneralMove,
        legal: Option<String>,
    },
}

/// Why an option is not good, or has another value.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    Remainder(String),
    /// A condition on its numbers, whose names have primes.
    Because(String),
    Value(String),
    LowDigits {
        value: i128,
        modulus: i128,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum LikeNim {
    /// Each definition is an equation, and `letters` has all the terms.
    Terms {
        definitions: Vec<String>,
        letters: Vec<String>,
    },
    /// The same for a list of any length, where `sum` is the nim-sum of `term` over the places that count.
    Places {
        term: String,
        formula: String,
        place: String,
        counts: String,
    },
    ChangesOne {
        is_alone: bool,
        lowers: bool,
    },
    Changes {
        played: GeneralMove,
        term: String,
        after: String,
    },
    ChangesOneOf {
        played: GeneralMove,
        terms: Vec<String>,
    },
    AtWill {
        is_alone: bool,
    },
    Lowers {
        term: String,
        wanted: String,
        condition: Option<String>,
        played: GeneralMove,
    },
    /// `sum` is a free letter.
    LeadingDigit {
        wanted: String,
        sum: String,
    },
    Conclusion {
        has_values: bool,
        is_alone: bool,
    },
    MisereRule,
    AllSmall,
    OneLarge(String),
    SeveralLarge,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Identity {
    Laws,
    Suppose {
        equations: Vec<String>,
        conversely: bool,
    },
    OneSide {
        added: String,
        equation: String,
    },
    Chain(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum OnLines {
    /// `smaller` and `larger` are the pair with this index.
    Pairs {
        index: String,
        smaller: String,
        larger: String,
    },
    Partition {
        identity: String,
    },
    Diagonals {
        difference: String,
        gap: i64,
    },
    Stays {
        gap: i64,
    },
    Others {
        first: String,
        second: String,
    },
    /// With what else holds there, and the pair that a move reaches.
    Below {
        case: String,
        then: Option<String>,
        to: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum ByFractions {
    /// Each comparison, and what it becomes.
    Divide {
        by: Vec<String>,
        comparisons: Vec<(String, String)>,
    },
    Let(Vec<String>),
    Substitute(Vec<String>),
    Split {
        equations: Vec<String>,
        fractions: Vec<String>,
        goal: String,
    },
    NotWhole {
        numbers: Vec<String>,
        may_be_zero: bool,
    },
    Scaled {
        given: String,
        then: String,
    },
    /// The goal, or each of its two sides: what it becomes, and its truth.
    Case {
        condition: Option<String>,
        floors: Vec<String>,
        sides: Vec<(Option<String>, bool)>,
    },
}
