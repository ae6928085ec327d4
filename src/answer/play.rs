//! What happens in a match.

use serde::Serialize;

use super::{Drawing, Move, Outcome, Player};

/// One thing that `play` has to say.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// The match begins.
    #[non_exhaustive]
    Start {
        /// From here.
        position: String,
        /// Whether whoever cannot move wins.
        #[serde(skip)]
        misere: bool,
        /// The source of its games.
        rules: String,
        /// Whether the player has asked to go second.
        #[serde(skip)]
        solver_starts: bool,
        /// In a partizan game, the side that the player has asked for.
        #[serde(skip_serializing_if = "Option::is_none")]
        side: Option<Player>,
        /// Whether a named ending can decide it.
        #[serde(skip)]
        has_endings: bool,
    },
    /// The player is to choose between Left and Right.
    #[non_exhaustive]
    Sides {},
    /// The player is to move.
    #[non_exhaustive]
    Turn {
        /// From here.
        position: String,
        /// How it looks.
        #[serde(skip)]
        drawing: Drawing,
        /// Which of two people it is.
        #[serde(skip_serializing_if = "Option::is_none")]
        by: Option<Side>,
        /// In a partizan game, whose moves they have.
        #[serde(skip_serializing_if = "Option::is_none")]
        player: Option<Player>,
    },
    /// Somebody has moved.
    #[non_exhaustive]
    Move {
        /// Who.
        by: Side,
        /// How.
        #[serde(flatten)]
        played: Move,
    },
    /// Some moves to pick from.
    #[non_exhaustive]
    Moves {
        /// With their numbers.
        moves: Vec<NumberedMove>,
        /// Whether there are others.
        #[serde(skip)]
        has_more: bool,
    },
    /// The best move.
    #[non_exhaustive]
    Hint {
        /// Of the present position.
        outcome: Outcome,
        /// The move.
        #[serde(flatten)]
        played: Move,
    },
    /// What was typed is no move.
    #[non_exhaustive]
    Refused {
        /// A sentence.
        reason: String,
    },
    /// How to type a move.
    #[non_exhaustive]
    Help {
        /// Plain text.
        help: String,
    },
    /// The match is over.
    #[non_exhaustive]
    End {
        /// Absent if it was left unfinished, or is drawn.
        winner: Option<Side>,
        /// The named ending that has decided it, as it is written.
        #[serde(skip_serializing_if = "Option::is_none")]
        ending: Option<String>,
        /// Whether it is the winner who has no move.
        #[serde(skip)]
        misere: bool,
        /// Absent if it was left unfinished, or if no move was made.
        #[serde(skip_serializing_if = "Option::is_none")]
        review: Option<Review>,
    },
}

/// Where a match was decided. It is displayed as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The loser's last chance. Absent if they never had one.
    pub mistake: Option<Mistake>,
}

/// A move that threw away a win or a draw.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// Counted from 1, over both players' moves.
    pub number: usize,
    /// The position before it.
    pub from: String,
    /// Of that position.
    pub outcome: Outcome,
    /// The move.
    pub played: Move,
    /// One that would have kept the outcome.
    pub better: Move,
}

/// Who plays in `play`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The person.
    Player,
    /// The program.
    Solver,
    /// Of two people, the one who started.
    First,
    /// The other.
    Second,
}

/// A move that can be picked by its number.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumberedMove {
    /// Counted from 1.
    pub number: usize,
    /// The move.
    #[serde(flatten)]
    pub played: Move,
}
