//! Results to standard output, and diagnostics to standard error.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;

use serde_json::json;

use crate::engine::Finding;
use crate::error::Error;
use crate::interpret::{Body, Problem};
use crate::report::Style;
use crate::{Answer, Status, Summary};

pub struct Printer {
    json: bool,
    hides_proofs: bool,
    has_printed: bool,
    failure: Option<io::Error>,
}

impl Printer {
    pub fn new(json: bool) -> Printer {
        Printer {
            json,
            hides_proofs: false,
            has_printed: false,
            failure: None,
        }
    }

    /// Keeps quiet about what is proved, as about a check that holds.
    pub fn hide_proofs(&mut self, hide: bool) {
        self.hides_proofs = hide;
    }

    pub fn listener(&mut self) -> impl FnMut(Answer) -> ControlFlow<()> {
        |answer| {
            self.print(&answer);
            if self.failure.is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }
    }

    fn print(&mut self, answer: &Answer) {
        if answer.is_diagnostic() {
            let colour = io::stderr().is_terminal()
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
            // There is nowhere left to report a failure to write here.
            let _ = writeln!(
                io::stderr(),
                "{}",
                answer.text(Style {
                    colour,
                    ..Style::default()
                })
            );
        } else if self.json {
            self.line(&answer.to_json());
        } else if !self.hides_proofs
            || !matches!(&answer.body, Body::Verdict(verdict) if matches!(verdict.finding, Finding::Proved(_)))
        {
            let columns =
                terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
            let gap = if self.has_printed && !answer.notes.is_empty() {
                "\n"
            } else {
                ""
            };
            self.line(&format!(
                "{gap}{}",
                answer.text(Style {
                    width: columns.unwrap_or(Style::default().width),
                    colour: false
                })
            ));
        }
    }

    pub fn line(&mut self, text: &str) {
        self.has_printed = true;
        if self.failure.is_none() {
            self.failure = writeln!(io::stdout(), "{text}").err();
        }
    }

    /// Reports an error that arose outside any statement.
    pub fn complain(&mut self, error: Error) -> Status {
        let problem = Problem {
            error,
            is_warning: false,
            statement: None,
        };
        let status = problem.status();
        self.print(&Answer {
            notes: Vec::new(),
            body: Body::Problem(problem),
        });
        status
    }

    pub fn tally(
        &mut self,
        Summary {
            passed,
            failed,
            undecided,
            status,
            ..
        }: Summary,
    ) {
        let mut text = format!("{passed} passed, {failed} failed");
        if undecided > 0 {
            text += &format!(", {undecided} not decided");
        }
        if status >= Status::BadInput {
            text += "; stopped early";
        }
        if self.json {
            text =
                json!({ "passed": passed, "failed": failed, "undecided": undecided }).to_string();
        }
        self.line(&text);
    }

    /// A reader that has left is no error, but output that was lost is.
    pub fn finish(&mut self, status: Status) -> Status {
        match self
            .failure
            .take()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
        {
            Some(error) => {
                status.max(self.complain(Error::input(format!("cannot write the output: {error}"))))
            }
            None => status,
        }
    }
}
