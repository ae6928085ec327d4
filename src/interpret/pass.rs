//! One run of a text, and where its answers go.

use std::ops::ControlFlow;

use crate::answer::Body;
use crate::error::Error;
use crate::source::Span;
use crate::syntax::ast::{self, StatementKind};
use crate::{Answer, Diagnostic, Summary};

/// Which statements of a text run. Definitions always do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Everything,
    Checks,
    Definitions,
}

pub struct Pass<'r> {
    pub mode: Mode,
    listener: &'r mut dyn FnMut(Answer) -> ControlFlow<()>,
    pub summary: Summary,
    /// The listener wants no more.
    pub is_over: bool,
    /// The `##` lines that wait for an answer to head.
    pub headings: Vec<String>,
    /// The text was typed at a prompt, where the lines before it are out of sight.
    pub is_typed: bool,
    /// The front end steps a match by itself, and needs only its start.
    pub leaves_matches: bool,
}

/// An error, with the statement that was running.
pub struct Failure {
    pub error: Error,
    pub statement: Option<Span>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure {
            error,
            statement: None,
        }
    }
}

impl From<Failure> for Diagnostic {
    fn from(Failure { error, statement }: Failure) -> Diagnostic {
        let outer = statement.filter(|statement| {
            error
                .span
                .as_ref()
                .is_some_and(|span| !statement.contains(span))
        });
        Diagnostic {
            statement: outer.map(|statement| Box::new(statement.as_given())),
            ..error.into()
        }
    }
}

impl<'r> Pass<'r> {
    pub fn new(mode: Mode, listener: &'r mut dyn FnMut(Answer) -> ControlFlow<()>) -> Pass<'r> {
        Pass {
            mode,
            listener,
            summary: Summary::default(),
            is_over: false,
            headings: Vec::new(),
            is_typed: false,
            leaves_matches: false,
        }
    }

    /// Keeps the `##` lines above a statement for the next answer, whichever statement gives it.
    pub fn meet(&mut self, statement: &ast::Statement) {
        let notes = &statement.notes[..];
        let headings = match statement.kind {
            StatementKind::Game(_) | StatementKind::Graph(_)
                if crate::syntax::lines_directly_above(&statement.span) > 0 =>
            {
                let description = crate::compile::documentation(notes).len();
                &notes[..notes.len().saturating_sub(description + 1)]
            }
            _ => notes,
        };
        // Most of a sheet is skipped while it is checked, and so are the headings of those parts.
        if self.mode != Mode::Everything && !notes.is_empty() {
            self.headings.clear();
        }
        if !headings.is_empty() && !self.headings.is_empty() {
            self.headings.push(String::new());
        }
        self.headings.extend_from_slice(headings);
    }

    pub fn say(&mut self, body: Body) {
        self.summary.record(&body);
        let headings = match body {
            Body::Diagnostic(_) => Vec::new(),
            _ => std::mem::take(&mut self.headings),
        };
        self.is_over |= (self.listener)(Answer { headings, body }).is_break();
    }

    pub fn warn(&mut self, error: Error) {
        self.say(Body::Diagnostic(Diagnostic::from(error).into_warning()));
    }

    pub fn fail(&mut self, failure: Failure) {
        self.say(Body::Diagnostic(failure.into()));
    }
}
