//! Errors and warnings, with the source line, a label and a next step.

use std::fmt;

use itertools::Itertools;
use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError,
    MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use super::Style;
use crate::Diagnostic;
use crate::answer::{Cause, Label, Place, Severity};
use crate::report::Controls;

/// A longer line is not quoted; its place is given instead.
pub const LONGEST_QUOTE: usize = 400;

/// One line of a text, which is all the context that is shown.
struct Quoted {
    place: Place,
    line: String,
}

impl SourceCode for Quoted {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (shown, column) = match before {
            0 => (
                span.offset()..span.offset() + span.len(),
                self.place.column - 1,
            ),
            _ => (0..self.line.len(), 0),
        };
        let (name, bytes) = (
            self.place.file.clone(),
            &self.line.as_bytes()[shown.clone()],
        );
        Ok(Box::new(MietteSpanContents::new_named(
            name,
            bytes,
            shown.into(),
            self.place.line - 1,
            column,
            1,
        )))
    }
}

/// Its own help, and how to lift the limit that it met.
pub fn help(found: &Diagnostic, controls: Controls) -> Option<String> {
    let (control, joint) = match found.cause {
        Cause::Timeout => (controls.time, "; "),
        Cause::Memory => (controls.memory, "\n"),
        _ => return found.help.clone(),
    };
    let more = control.map(|control| format!("allow more with {control}, or "));
    Some(
        found
            .help
            .iter()
            .cloned()
            .chain([more.unwrap_or_default() + "ask a smaller question"])
            .join(joint),
    )
}

/// As the command line prints it.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text(self, Style::default()))
    }
}

impl std::error::Error for Diagnostic {}

pub fn text(found: &Diagnostic, style: Style) -> String {
    let prefix = match found.cause {
        Cause::Interrupted if found.help.is_none() => return "Interrupted.".to_string(),
        _ if found.severity == Severity::Warning => "warning",
        Cause::Input => "error",
        _ => "not decided",
    };
    let mut message = format!("{prefix}: {}", found.message);
    if let Some(position) = &found.position {
        message += &format!("\nat {position}");
    }
    if let Some(statement) = &found.statement {
        message += &format!(
            "\nwhile running `{}` ({statement})",
            shortened(&statement.code)
        );
    }
    let label = found.labels.first();
    let quoted = label.filter(|label| (1..=LONGEST_QUOTE).contains(&label.place.whole_line.len()));
    if let (None, Some(Label { place, .. })) = (quoted, label) {
        message += &format!("\nnear `{}` ({place})", shortened(&place.code));
    }
    let mut diagnostic = MietteDiagnostic::new(message);
    diagnostic.severity =
        (found.severity == Severity::Warning).then_some(miette::Severity::Warning);
    diagnostic.help = help(found, style.controls);
    let report = match quoted {
        Some(Label { place, text }) => {
            let range = place.range.start - place.line_start
                ..place
                    .whole_line
                    .len()
                    .min(place.range.end - place.line_start);
            let labelled =
                diagnostic.with_label(LabeledSpan::at(range, text.as_deref().unwrap_or("here")));
            miette::Report::new(labelled).with_source_code(Quoted {
                place: place.clone(),
                line: printable(&place.whole_line),
            })
        }
        None => miette::Report::new(diagnostic),
    };
    let theme = if style.colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_context_lines(1)
        .with_wrap_lines(false)
        .with_links(false);
    let mut text = String::new();
    match handler.render_report(&mut text, report.as_ref()) {
        Ok(()) => text.trim_end().to_string(),
        Err(_) => report.to_string(),
    }
}

fn shortened(text: &str) -> String {
    let start: String = printable(text)
        .chars()
        .take_while(|&c| c != '\n')
        .take(60)
        .collect();
    if start.len() < text.len() {
        start + "…"
    } else {
        start
    }
}

/// Control characters would garble the terminal. Their replacements keep the offsets.
fn printable(text: &str) -> String {
    let safe = |c: char| {
        if c.is_control() && !matches!(c, '\n' | '\t') {
            if c.is_ascii() { '?' } else { '¿' }
        } else {
            c
        }
    };
    text.chars().map(safe).collect()
}
