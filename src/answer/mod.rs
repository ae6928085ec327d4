//! What statements give back, as plain data that can be kept, cloned and sent to another thread.
//!
//! Serialising an [`Answer`] gives the keys of [`Answer::to_json`]. Positions are given as text
//! that reads back as the same position.

mod automaton;
mod diagnostic;
mod drawing;
mod play;
mod points;
mod position;
mod proof;
mod sheet;
mod sides;
mod summary;
mod table;
mod taught;
mod value;
mod verdict;

use serde::Serialize;

pub use crate::theory::{Grundy, Outcome, Periodicity, Player};
pub use automaton::*;
pub use diagnostic::*;
pub use drawing::*;
pub use play::*;
pub(crate) use points::*;
pub use position::*;
pub use proof::*;
pub use sheet::*;
pub use sides::*;
pub use summary::*;
pub use table::*;
pub use taught::*;
pub use value::*;
pub use verdict::*;

/// Something that a statement has to say: a result, a warning or an error.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(transparent)]
pub struct Answer {
    /// The `##` lines since the previous answer. An empty one stands for a gap.
    #[serde(skip)]
    pub headings: Vec<String>,
    /// What it says.
    pub body: Body,
}

/// Each kind of answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
#[serde(untagged)]
pub enum Body {
    /// Nothing but the `##` lines at the end of a sheet.
    Headings {},
    /// What an expression comes to.
    Value {
        /// The result.
        value: Evaluated,
    },
    /// Who wins a position, and how.
    Report(Report),
    /// From `show`.
    Rules {
        /// As it is written in a question.
        game: String,
        /// Its source.
        rules: String,
    },
    /// From `games`.
    Games {
        /// The built-in ones first.
        games: Vec<Listing>,
    },
    /// From `help`.
    Help {
        /// Plain text.
        help: String,
    },
    /// From `table`.
    Table(Table),
    /// From `plot`.
    Plot(Table),
    /// From `figure`.
    Figures {
        /// With no values on them.
        #[serde(serialize_with = "in_characters")]
        figures: Vec<Figure>,
    },
    /// From `explain`, for a position.
    Explanation(Box<Explanation>),
    /// From `explain`, for a value, a partizan position, or one with named endings.
    ValueWorking(Box<ValueWorking>),
    /// From `explain`, for a nim-sum.
    NimSum(NimSum),
    /// From `explain`, for `find` or `nimmul`.
    Calculation(Box<Calculation>),
    /// From `play`.
    Match(Event),
    /// A `check` that is false. One that holds says nothing.
    FailedCheck(FailedCheck),
    /// From `period`.
    Period(Box<Period>),
    /// From `formula`.
    Formula(Box<Formula>),
    /// From `prove` or `claim`.
    Verdict(Verdict),
    /// An error or a warning.
    Diagnostic(Diagnostic),
    /// For a front end to write: a link to a plot that it has saved.
    Picture {
        /// What it shows.
        #[serde(skip)]
        title: String,
        /// Its file.
        #[serde(rename = "picture")]
        path: String,
    },
    /// For a front end to write: what it has counted.
    Tally {
        /// Absent for the total of all files.
        #[serde(skip_serializing_if = "Option::is_none")]
        file: Option<String>,
        /// The counts.
        #[serde(flatten)]
        summary: Summary,
    },
    /// For a front end to write: one student's marks.
    Marks(Marks),
    /// For a front end to write: a period as one row among many.
    Survey {
        /// The game as the user gave it.
        input: String,
        /// What was found.
        #[serde(flatten)]
        period: Box<Period>,
    },
}

fn in_characters<S: serde::Serializer>(
    figures: &[Figure],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(figures.iter().map(Figure::to_string))
}

/// One game in a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// What it is called.
    pub name: String,
    /// With its parameters and fields, as in `wythoff(x, y)`.
    pub header: String,
    /// The first line of its description.
    pub summary: String,
    /// False for the user's own.
    pub built_in: bool,
    /// For a built-in game, a position that is worth playing.
    #[serde(skip)]
    pub example: Option<String>,
}

impl From<Body> for Answer {
    fn from(body: Body) -> Answer {
        Answer {
            headings: Vec::new(),
            body,
        }
    }
}

impl From<Diagnostic> for Answer {
    fn from(diagnostic: Diagnostic) -> Answer {
        Body::Diagnostic(diagnostic).into()
    }
}

impl Answer {
    /// Whether this is an error or a warning, which belongs on standard error.
    pub fn is_diagnostic(&self) -> bool {
        matches!(self.body, Body::Diagnostic(_))
    }
}
