//! Errors and warnings.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::Status;

/// What went wrong or looks doubtful, where, and what to do about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the work went on.
    pub severity: Severity,
    /// What kind of thing it is.
    pub cause: Cause,
    /// What is wrong, for people.
    pub message: String,
    /// The places that it points at, the main one first.
    pub labels: Vec<Label>,
    /// What to do. A [`Style`](crate::Style) adds how to allow more time or memory.
    pub help: Option<String>,
    /// The position or case at which a rule failed.
    pub position: Option<String>,
    /// The statement that was running, if the fault lies outside it.
    pub statement: Option<Box<Place>>,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Severity {
    /// The answer stands, but may not be what was meant.
    Warning,
    /// There is no answer.
    Error,
}

/// Why there is a [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum Cause {
    /// The input is wrong.
    Input,
    /// A fixed limit was reached, or no method could decide.
    Limit,
    /// The memory limit was reached.
    Memory,
    /// The time was up.
    Timeout,
    /// It was told to stop.
    Interrupted,
}

/// A place that a [`Diagnostic`] points at.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// Where.
    pub place: Place,
    /// A few words about it.
    pub text: Option<String>,
}

/// A stretch of a text as it was given, whatever its line ends and look-alike characters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The text's name.
    pub file: String,
    /// In bytes.
    pub range: Range<usize>,
    /// Of its start, counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// What stands there, on one line and without comments.
    pub code: String,
    pub(crate) line_start: usize,
    pub(crate) whole_line: String,
}

/// `file:line`.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Diagnostic {
    /// For a front end's own errors, so that they look like the rest.
    pub fn error(cause: Cause, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            cause,
            message: message.into(),
            labels: Vec::new(),
            help: None,
            position: None,
            statement: None,
        }
    }

    /// The same, with this advice.
    pub fn with_help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic {
            help: Some(help.into()),
            ..self
        }
    }

    /// The same, as a warning.
    pub fn into_warning(self) -> Diagnostic {
        Diagnostic {
            severity: Severity::Warning,
            ..self
        }
    }

    /// How a run that met it ends, at best.
    pub fn status(&self) -> Status {
        match self.cause {
            _ if self.severity == Severity::Warning => Status::Success,
            Cause::Input => Status::BadInput,
            Cause::Limit | Cause::Memory | Cause::Timeout => Status::Undecided,
            Cause::Interrupted => Status::Interrupted,
        }
    }
}
