//! What `check`, `prove`, `period` and `formula` find. Proved, tested and guessed are never blurred.

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::{Assignment, Automaton, Diagnostic, Lemma, Named, Pattern, Proof};

/// A `check` that is false, and why.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FailedCheck {
    /// The condition.
    pub check: String,
    /// Where it stands, as `file:line`.
    pub at: String,
    /// The variables of `all(…)`, in the first case that fails.
    pub case: Assignment,
    /// The values that make it false.
    pub sides: Vec<Named>,
    /// Sentences on what is missing or wrong.
    pub remarks: Vec<String>,
    pub(crate) passed: bool,
}

/// The result of a `prove` or a `claim`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// As it was written.
    pub statement: String,
    /// For a claim, its game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    /// The names that stand for every number.
    pub ranged: Vec<String>,
    /// Those of them that stand for every irrational number.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub irrational: Vec<String>,
    /// The user's numbers that it mentions.
    pub fixed: Assignment,
    /// For a claim about a list, the longest that it was taken for, unless it is proved for every length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest_list: Option<usize>,
    /// Whether it is true.
    #[serde(flatten)]
    pub finding: Finding,
    #[serde(skip)]
    pub(crate) misreadings: Vec<Misreading>,
    #[serde(skip)]
    pub(crate) is_about_list: bool,
}

/// Whether a statement is true.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(tag = "verdict", rename_all = "lowercase")]
pub enum Finding {
    /// It is true for all numbers.
    #[non_exhaustive]
    Proved {
        /// Why.
        #[serde(flatten)]
        proof: Proof,
        /// The least case that meets an illegal position, and so is not meant.
        left_out: Option<Assignment>,
    },
    /// It is false.
    #[non_exhaustive]
    Refuted {
        /// A case in which it is.
        counterexample: Assignment,
        /// Whether no case with smaller numbers is.
        #[serde(skip)]
        is_smallest: bool,
        /// The values that make it so.
        sides: Vec<Named>,
    },
    /// It holds in some cases, and the rest are open.
    #[non_exhaustive]
    Tested {
        /// Every case with no number above this was tried.
        up_to: i64,
        /// How many of those were legal.
        cases: u64,
        /// Why there is no proof.
        reason: String,
    },
}

/// A way in which a refuted statement may not say what its writer meant.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Misreading {
    /// `a ^ b`, where the nim-sum may have been meant.
    Power(String),
    /// A name that meant every number, with the wording for some number.
    Every {
        name: String,
        some: String,
        is_constant: bool,
    },
}

/// The result of `period`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Period {
    /// The game that was asked about.
    pub game: String,
    /// Whether a period is proved. Only then are the next three present.
    pub proved: bool,
    /// The least period.
    pub period: Option<i64>,
    /// The pile from which it holds.
    pub preperiod: Option<i64>,
    /// How much the values rise in each period.
    pub saltus: Option<i64>,
    /// For a game with no Grundy values, what repeats: those before the period starts, and then one period.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Option<super::Outcome>>,
    /// The piles that have each of those.
    #[serde(skip)]
    pub(crate) classes: Vec<(super::Outcome, super::PPositions)>,
    /// The proof, or how far the search came.
    #[serde(flatten)]
    pub finding: PeriodFinding,
}

/// What the search for a period came to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(untagged)]
pub enum PeriodFinding {
    /// The values repeat for ever.
    #[non_exhaustive]
    Proved {
        /// How.
        #[serde(rename = "p_positions", serialize_with = "its_p_positions")]
        pattern: Pattern,
        /// Why.
        #[serde(flatten)]
        proof: Proof,
    },
    /// Nothing is proved.
    #[non_exhaustive]
    Open {
        /// The piles below this were looked at.
        looked_below: usize,
        /// What they suggest.
        guess: Option<Pattern>,
        /// What stood in the way.
        #[serde(skip)]
        why: Diagnostic,
    },
}

fn its_p_positions<S: Serializer>(pattern: &Pattern, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&pattern.p_positions)
}

/// The result of `formula`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Formula {
    /// The game, or the position as it was written.
    pub game: String,
    /// The names that range.
    #[serde(skip)]
    pub names: Vec<String>,
    /// For a partizan game, what the finding is about in place of the P-positions, as in `uneven(n) is L`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    /// What was found for the P-positions.
    #[serde(flatten)]
    pub finding: FormulaFinding,
    /// A proved formula for the values.
    pub g: Option<String>,
    /// Why the description of the P-positions is right, if one is proved.
    #[serde(flatten)]
    pub proof: Option<Proof>,
    /// The same for `g`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub g_proof: Option<Proof>,
    /// What stands in for a formula, unless it is too large to write out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub automata: Vec<Automaton>,
    /// The proofs were asked for.
    #[serde(skip)]
    pub(crate) is_explained: bool,
    /// Present unless a formula for them is proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_p_positions: Option<Vec<Vec<i64>>>,
    /// For `prove` lines, the position. Otherwise the lines are claims.
    #[serde(skip)]
    pub(crate) position: Option<String>,
    /// The formulas are about opening positions only.
    #[serde(skip)]
    pub(crate) is_opening: bool,
    #[serde(skip)]
    pub(crate) was_interrupted: bool,
}

/// What is known of the P-positions.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(tag = "verdict", rename_all = "lowercase")]
pub enum FormulaFinding {
    /// A description of them is proved.
    #[non_exhaustive]
    Proved {
        /// As a condition, if a short one was found.
        p: Option<String>,
        /// Otherwise, one for each game.
        #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "in_a_row")]
        automaton: Vec<Lemma>,
    },
    /// None is.
    #[non_exhaustive]
    Tested {
        /// A condition that fits the largest table.
        #[serde(rename = "p")]
        guess: Option<String>,
        /// Why there is no proof.
        reason: String,
        /// That table held each number below this.
        #[serde(skip)]
        looked_below: i64,
    },
}

fn in_a_row<S: Serializer>(lemmas: &[Lemma], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&lemmas.iter().join("; "))
}
