//! The one error type: what went wrong, where, and what to do about it.

use std::ops::Deref;

use crate::Diagnostic;
use crate::answer::{Cause, Label};
use crate::source::Span;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The input is wrong.
    Input,
    /// A position is negative or breaks a `require`. Proofs skip such cases.
    Illegal,
    /// A number does not fit.
    Overflow,
    /// A fixed limit was reached, or a question could not be decided.
    Limit,
    Memory,
    Timeout,
    Interrupted,
    /// An attempt used up the steps that `Budget::attempt` allowed it.
    Effort,
    /// The evaluator met a slot that holds only a stand-in.
    Unknown,
    /// The rules have no linear form here.
    NotLinear,
    /// The machine has no code for this.
    NotCompiled,
    /// No amount of work would let the prover do this.
    Beyond,
    /// The description that the prover was given is false.
    Disproved,
}

/// Boxed, so that a `Result` stays small in the evaluator's hot paths.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
pub struct Details {
    pub kind: ErrorKind,
    pub message: String,
    pub span: Option<Span>,
    pub label: Option<String>,
    pub help: Option<String>,
    /// The position whose rules were running.
    pub position: Option<String>,
}

impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error(Box::new(Details {
            kind,
            message: message.into(),
            span: None,
            label: None,
            help: None,
            position: None,
        }))
    }

    pub fn input(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    pub fn limit(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Limit, message)
    }

    pub fn overflow() -> Error {
        Error::new(ErrorKind::Overflow, "overflow: this number is too large here")
            .help("the numbers of ranges, rules and tables run from -2^63 to 2^63 - 1, which is about 9.2e18")
    }

    /// For a number that has more bits than any may have.
    pub fn too_many_digits() -> Error {
        Error::new(ErrorKind::Overflow, "overflow: this number is too large")
            .help("a whole number may have about 315,000 digits, and a denominator 19,000; for a remainder, put `mod` around the whole calculation")
    }

    #[cold]
    pub fn unknown() -> Error {
        Error::new(ErrorKind::Unknown, "this depends on an unknown")
    }

    /// Points at a place, unless a more exact one is already known.
    #[cold]
    pub fn at(mut self, span: &Span) -> Error {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }

    pub fn label(mut self, label: impl Into<String>) -> Error {
        self.0.label = Some(label.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Error {
        self.0.help = Some(help.into());
        self
    }

    /// Records the position at which a rule failed.
    pub fn in_position(mut self, position: impl FnOnce() -> String) -> Error {
        if self.is_fault() {
            self.0.position.get_or_insert_with(position);
        }
        self
    }

    /// Whether the input is to blame, rather than a limit.
    pub fn is_fault(&self) -> bool {
        matches!(
            self.kind,
            ErrorKind::Input | ErrorKind::Illegal | ErrorKind::Overflow
        )
    }

    pub fn is_overflow(&self) -> bool {
        self.kind == ErrorKind::Overflow
    }

    /// Whether it says only that a value cannot be worked out from stand-ins.
    pub fn is_symbolic(&self) -> bool {
        matches!(self.kind, ErrorKind::Unknown | ErrorKind::NotLinear)
    }

    /// Whether the prover has given up for good.
    pub fn is_beyond(&self) -> bool {
        matches!(self.kind, ErrorKind::Beyond | ErrorKind::Disproved)
    }

    /// Whether the work must end now, so that no other method should be tried.
    pub fn is_stop(&self) -> bool {
        matches!(
            self.kind,
            ErrorKind::Timeout | ErrorKind::Interrupted | ErrorKind::Effort
        )
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Diagnostic {
        let cause = match error.kind {
            _ if error.is_fault() => Cause::Input,
            ErrorKind::Memory => Cause::Memory,
            ErrorKind::Timeout => Cause::Timeout,
            ErrorKind::Interrupted => Cause::Interrupted,
            _ => Cause::Limit,
        };
        let Details {
            message,
            span,
            label,
            help,
            position,
            ..
        } = *error.0;
        let labels = Vec::from_iter(span.map(|span| Label {
            place: span.as_given(),
            text: label,
        }));
        Diagnostic {
            labels,
            help,
            position,
            ..Diagnostic::error(cause, message)
        }
    }
}

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

/// For work that can be left out, such as a shortcut or a part of the working. It may meet a fault
/// that play never reaches, and plain search reports any that play does reach.
pub fn unless_faulty<T>(result: Result<Option<T>>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_fault() => Ok(None),
        other => other,
    }
}

pub trait At {
    fn at(self, span: &Span) -> Self;
}

impl<T> At for Result<T> {
    #[inline]
    fn at(self, span: &Span) -> Self {
        self.map_err(|error| error.at(span))
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = word.chars().count() / 3;
    candidates
        .into_iter()
        .map(|candidate| {
            let distance = strsim::osa_distance(&word, &candidate.to_lowercase());
            (distance, candidate)
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// "1 pile", "2 piles".
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    let plural = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{plural}")
}
