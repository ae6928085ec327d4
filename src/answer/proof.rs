//! Proofs, and what they establish about a game.

use serde::Serialize;

use super::{Periodicity, Point};

/// Why something is true for all numbers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proof {
    /// Whether a person can check it.
    pub style: ProofStyle,
    /// In the order in which they are read. A machine check may have none.
    pub steps: Vec<ProofStep>,
    /// What the machine proved about each game.
    pub lemmas: Vec<Lemma>,
    /// What decided the statement, if automata did.
    pub check: Option<MachineCheck>,
}

/// Both kinds of proof are sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "lowercase")]
pub enum ProofStyle {
    /// Its steps can be handed in.
    Argument,
    /// It was decided in a way that is too long to write out.
    Machine,
}

/// One step of a [`Proof`]. It is displayed as a sentence or two.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProofStep {
    /// A case is one deeper than the step that it is a case of.
    pub depth: usize,
    /// Why it is true.
    pub ground: Ground,
    pub(crate) point: Point,
}

/// What a [`ProofStep`] rests on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "lowercase")]
pub enum Ground {
    /// A statement that the prover has decided. It names no game, and `prove` can check it alone.
    Fact(String),
    /// The name of a standard result.
    Result(&'static str),
}

impl Ground {
    pub(crate) const ALGEBRA: Ground = Ground::Result("algebra");
    pub(crate) const BEATTY: Ground = Ground::Result("Beatty's theorem");
    pub(crate) const CALCULATION: Ground = Ground::Result("calculation");
    pub(crate) const CASES: Ground = Ground::Result("proof by cases");
    pub(crate) const FLOOR: Ground = Ground::Result("the definition of the floor");
    pub(crate) const GUY_AND_SMITH: Ground = Ground::Result("the theorem of Guy and Smith");
    pub(crate) const INDUCTION: Ground = Ground::Result("induction on a rank");
    pub(crate) const IRRATIONALITY: Ground =
        Ground::Result("a whole multiple of an irrational number is 0 or irrational");
    pub(crate) const LEADING_DIGIT: Ground = Ground::Result("the leading-digit lemma");
    pub(crate) const MEX: Ground = Ground::Result("the definition of g as a mex");
    pub(crate) const NIM_SUM: Ground = Ground::Result("the laws of the nim-sum");
    pub(crate) const OUTCOMES: Ground = Ground::Result("the characterisation of P-positions");
    pub(crate) const SCALING: Ground = Ground::Result("multiplying an inequality");
    pub(crate) const SPRAGUE_GRUNDY: Ground = Ground::Result("the Sprague-Grundy theorem");
    pub(crate) const WINDOW: Ground = Ground::Result("a window that repeats goes on repeating");
}

impl Proof {
    pub(crate) fn argument(steps: Vec<ProofStep>) -> Proof {
        Proof {
            style: ProofStyle::Argument,
            steps,
            ..Proof::machine()
        }
    }

    pub(crate) fn machine() -> Proof {
        Proof {
            style: ProofStyle::Machine,
            steps: Vec::new(),
            lemmas: Vec::new(),
            check: None,
        }
    }
}

impl ProofStep {
    pub(crate) fn new(depth: usize, point: impl Into<Point>, ground: Ground) -> ProofStep {
        ProofStep {
            depth,
            ground,
            point: point.into(),
        }
    }
}

/// A description of a game's P-positions or values that has been proved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lemma {
    /// The positions that it is about, as in `wythoff(x, y)`.
    pub subject: String,
    /// Unless it is about them all, what they must meet.
    pub condition: Option<String>,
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
    /// A partizan game's outcomes repeat. Each is given with its piles.
    Outcomes(Periodicity, Vec<(super::Outcome, PPositions)>),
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
pub(crate) struct Repeat {
    /// How often it repeats.
    pub period: usize,
    /// The piles for which that was seen.
    pub seen: std::ops::Range<usize>,
    /// Why that is enough.
    pub theorem: Theorem,
}

/// Rules whose shape means that a long enough repeat goes on for ever.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Theorem {
    /// Each value follows from a fixed number of those before it.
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
    Splits {
        /// The most that a move takes.
        reach: usize,
        /// The most piles that it leaves.
        piles: usize,
        /// Whether some split must leave unequal piles.
        unequal: bool,
    },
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
