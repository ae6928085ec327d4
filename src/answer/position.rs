//! What is said about one position.

use serde::{Serialize, Serializer};

use super::{Application, Evaluated, Figure, Grid, Grundy, Lemma, Outcome, Pattern, Player, Proof};

/// Who wins a position, and how.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The position that was asked about.
    pub position: String,
    /// Absent if it is out of reach, or if the game is partizan or has named endings.
    pub grundy: Option<Grundy>,
    /// In its place, the digits of a value that does not fit 64 bits.
    #[serde(rename = "grundy_text", skip_serializing_if = "Option::is_none")]
    pub large_grundy: Option<String>,
    /// Who wins.
    pub outcome: Outcome,
    /// Present if the game is partizan.
    #[serde(flatten)]
    pub sides: Option<Sides>,
    /// Why it can have no value.
    #[serde(skip)]
    pub(crate) valueless: Option<Valueless>,
    /// The named ending that holds, as it is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<String>,
    /// What that rests on.
    pub basis: Basis,
    /// Absent if they are out of reach.
    pub winning: Option<Vec<Move>>,
    /// How many winning moves there are, if only the first few are listed.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "count")]
    pub winning_count: Option<u128>,
    /// Where `winning` is out of reach, one winning move that is known all the same.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_winning: Option<Move>,
    /// Its boards, graphs, coins and pictures.
    #[serde(skip)]
    pub figures: Vec<Figure>,
    /// For a sum in normal play, each part and its value.
    #[serde(skip)]
    pub parts: Vec<(String, Grundy)>,
    /// Whether whoever cannot move wins.
    #[serde(skip)]
    pub misere: bool,
}

/// What a [`Report`] says only of a partizan position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sides {
    /// Its canonical form. Absent if it has none, or that is out of reach.
    pub value: Option<Evaluated>,
    /// Who wins if Left starts, and if Right does: L, R or D.
    pub winners: [Outcome; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Valueless {
    Misere,
    Cycle,
    Endings,
}

fn count<S: Serializer>(count: &Option<u128>, serializer: S) -> Result<S::Ok, S::Error> {
    let count = count.unwrap_or_default();
    match u64::try_from(count) {
        Ok(count) => serializer.serialize_u64(count),
        Err(_) => serializer.collect_str(&count),
    }
}

/// What an answer rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Every position that it depends on was worked out.
    Search,
    /// A proved period.
    Period,
    /// A proved formula or automaton.
    Proof,
}

/// One move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// As in "take 3 from pile 2".
    #[serde(rename = "move")]
    pub words: String,
    /// The position that it leaves.
    pub to: String,
    /// Whose it is, in a partizan game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<Player>,
    /// Where play can repeat: whether it brings the end nearer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<bool>,
    /// Which part of a sum moves, counted from 0.
    #[serde(skip)]
    pub part: usize,
}

/// The numbers of a nim-sum, whose working is shown.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NimSum {
    /// None is negative.
    pub numbers: Vec<i64>,
}

/// The working behind a position's report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// What is explained.
    pub report: Report,
    /// One for each distinct part; in misère play, one for the whole.
    pub workings: Vec<Working>,
    /// Left out where the values say all.
    pub consequences: Vec<Consequence>,
    pub(crate) has_more_moves: bool,
    pub(crate) has_more_parts: bool,
    pub(crate) is_sum: bool,
    pub(crate) is_spent: bool,
    pub(crate) can_repeat: bool,
    pub(crate) is_full: bool,
}

/// A move, and what follows from it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Consequence {
    /// The move.
    pub played: Move,
    /// Of the position that it leaves.
    pub outcome: Outcome,
    /// After a move from a P-position, one that wins.
    pub reply: Option<Move>,
}

/// How one value comes about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Working {
    /// Whose value it is.
    pub position: String,
    /// Absent if its options are out of reach.
    pub mex: Option<Mex>,
    /// The same for all that lies below it, in the order in which it is worked out.
    pub ladder: Vec<Mex>,
    /// In place of a ladder that would be too long.
    pub table: Option<Grid>,
    /// What is proved about its game, unless the position is small.
    pub reason: Option<Reason>,
    pub(crate) method: String,
    /// It is one pile whose options are just the smaller piles, each with its size as its value.
    pub(crate) is_like_nim: bool,
}

/// A value as the least that no option has. Positions of the same game are given by their numbers alone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mex {
    /// Whose value it is.
    pub position: String,
    /// The mex.
    pub value: Grundy,
    /// Each option, as the parts whose values add, with its value.
    pub options: Vec<(Vec<String>, Grundy)>,
    /// Whether only the first few options are listed.
    pub is_cut: bool,
    /// The finite values of all its options, rising.
    pub seen: Vec<i64>,
}

/// Why a value needs no search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// The pile has the same place in a period as a smaller one.
    #[non_exhaustive]
    Period {
        /// Its game.
        game: String,
        /// Its size.
        pile: i64,
        /// The smaller size.
        like: i64,
        /// Absent if only outcomes repeat, which `pattern` then gives as 0 and 1.
        value: Option<i64>,
        /// What repeats.
        pattern: Pattern,
        /// Why it does.
        proof: Proof,
    },
    /// A formula gives it, in a way that can be shown.
    Applied(Application),
    /// An automaton gives it, or a formula that is too long to go through.
    Lemma(Lemma),
    /// No move bears on more than one of these parts, so their values add.
    Parts(Vec<(String, i64)>),
    /// One player has an answer to every move.
    Mirror(Mirror),
}

/// A strategy that pairs the moves off.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mirror {
    /// The move with which the first player sets it up. With none, it is the second player's.
    pub opening: Option<Move>,
    /// On a board, what takes a move to its answer.
    pub(crate) symmetry: Option<Reflection>,
    /// The words of the first few moves, and of their answers.
    pub pairs: Vec<[String; 2]>,
    /// How many pairs there are.
    pub pair_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reflection {
    HalfTurn,
    TopToBottom,
    LeftToRight,
    FallingDiagonal,
    RisingDiagonal,
}
