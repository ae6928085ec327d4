//! Proofs, and what they establish about a game.

use serde::Serialize;

use super::Periodicity;

/// Why something is true for all numbers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Proof {
    /// In the order in which they are read.
    pub steps: Vec<ProofStep>,
}

/// One step of a [`Proof`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ProofStep {
    /// No name ranges, so the statement was worked out.
    Calculation,
    /// Something about a game that later steps use, with its proof unless that is left out.
    Lemma(Lemma, Option<Proof>),
    /// A repeat in the table that a theorem shows to last.
    Repeat(Repeat),
    /// An induction over positions.
    Induction(Induction),
    /// What is left is about numbers alone, and automata found no counter-example.
    Automata(MachineCheck),
    /// Both sides of the statement repeat, and they agree until then.
    #[non_exhaustive]
    Agreement {
        /// The name that ranges.
        pile: String,
        /// Where the repeating starts.
        from: i64,
        /// How often.
        period: i64,
    },
}

/// A description of a game's P-positions or values that has been proved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lemma {
    /// The positions that it is about, as in `wythoff(x, y)`.
    pub subject: String,
    /// False if it gives only who wins.
    pub has_values: bool,
    /// What it says.
    pub content: Content,
}

/// What a [`Lemma`] says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// The game repeats.
    Period(Periodicity, PPositions),
    /// A condition in the language.
    Formula(String),
    /// An automaton decides it.
    Automaton(MachineCheck),
}

/// Automata that read numbers digit by digit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MachineCheck {
    /// The kind of digits, as in "binary digits".
    pub digits: String,
    /// How many states the largest has.
    pub states: usize,
}

/// `g(n + period) == g(n)` was seen for each `n` in a stretch that is long enough.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Repeat {
    /// How often it repeats.
    pub period: usize,
    /// The piles for which that was seen.
    pub seen: std::ops::Range<usize>,
    /// Why that is enough.
    pub theorem: Theorem,
}

/// Rules whose shape means that a long enough repeat goes on for ever.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Theorem {
    /// Each value follows from a fixed number of those before it.
    #[non_exhaustive]
    Window {
        /// The most that a move takes.
        reach: usize,
        /// The rules repeat with this.
        modulus: usize,
        /// They do so from this pile on.
        from: usize,
        /// The most that `last` can be.
        largest_last: usize,
    },
    /// The theorem of Guy and Smith.
    #[non_exhaustive]
    Splits {
        /// The most that a move takes.
        reach: usize,
        /// The most piles that it leaves.
        piles: usize,
        /// Whether some split must leave unequal piles.
        unequal: bool,
    },
}

/// A description of the P-positions or values passes the test that defines them, and play ends.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Induction {
    /// The names of a position's numbers.
    pub names: Vec<String>,
    /// Every move lowers this list of terms, in dictionary order.
    pub ranks: Vec<String>,
    /// The positions with no move, if they are few.
    pub terminal: Vec<Vec<i128>>,
    /// For each class of P-positions, as a condition: the remainders that a move can leave.
    pub leaving: Vec<(String, Vec<i128>)>,
    /// For each class of other positions: what a winning move takes from each number, if that is fixed.
    pub entering: Vec<(String, Option<Vec<i128>>)>,
    /// What checked it.
    pub check: MachineCheck,
    pub(crate) has_values: bool,
    pub(crate) misere: bool,
}

/// Values that repeat from some pile on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(transparent)]
pub struct Pattern {
    /// How they repeat.
    pub periodicity: Periodicity,
    /// Those before the period starts, and then one period. An illegal pile has none.
    #[serde(skip)]
    pub values: Vec<Option<u32>>,
    /// Where they are 0.
    #[serde(skip)]
    pub p_positions: PPositions,
}

/// The P-positions of a game that repeats.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PPositions {
    /// The name of the pile.
    pub pile: String,
    /// The period of the outcomes.
    pub modulus: i64,
    /// The piles with these remainders are P.
    pub remainders: Vec<i64>,
    /// But these are not.
    pub missing: Vec<i64>,
    /// And these are too.
    pub extra: Vec<i64>,
}
