//! Errors and warnings, with the source line, a label and a next step.

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, MietteError,
    NamedSource, Severity, SourceCode, SourceSpan, SpanContents,
};

use super::Style;
use crate::error::ErrorKind;
use crate::interpret::Problem;
use crate::source::Span;

/// A longer line is not quoted; its place is given instead.
const LONGEST_QUOTE: usize = 400;

/// A source whose context is the span's own line, and no lines around it.
struct Quoted(NamedSource<String>);

impl SourceCode for Quoted {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let shown = if before == 0 {
            *span
        } else {
            line_around(self.0.inner(), span.offset()).into()
        };
        self.0.read_span(&shown, 0, 0)
    }
}

fn line_around(text: &str, offset: usize) -> std::ops::Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    start
        ..text[offset..]
            .find('\n')
            .map_or(text.len(), |at| offset + at)
}

pub fn text(problem: &Problem, style: Style) -> String {
    let error = &problem.error;
    let prefix = match error.kind {
        ErrorKind::Interrupted if error.help.is_none() => return "Interrupted.".to_string(),
        _ if problem.is_warning => "warning",
        _ if error.is_fault() => "error",
        _ => "not decided",
    };
    let mut message = format!("{prefix}: {}", error.message);
    if let Some(position) = &error.position {
        message += &format!("\nat {position}");
    }
    if let (Some(statement), Some(span)) = (&problem.statement, &error.span)
        && !statement.contains(span)
    {
        message += &format!(
            "\nwhile running `{}` ({})",
            shortened(&statement.one_line()),
            statement.place()
        );
    }
    let quoted = error.span.as_ref().and_then(quotable);
    if let (None, Some(span)) = (&quoted, &error.span) {
        message += &format!("\nnear `{}` ({})", shortened(span.text()), span.place());
    }
    let mut diagnostic = MietteDiagnostic::new(message);
    diagnostic.severity = problem.is_warning.then_some(Severity::Warning);
    diagnostic.help = error.help.clone();
    let label = error.label.clone().unwrap_or_else(|| "here".to_string());
    diagnostic.labels = quoted
        .as_ref()
        .map(|span| vec![LabeledSpan::at(span.range(), label)]);
    let report = miette::Report::new(diagnostic);
    let report = match quoted {
        Some(span) => report.with_source_code(Quoted(NamedSource::new(
            &span.source.name,
            printable(&span.source.text),
        ))),
        None => report,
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

/// The span's first line, if that line is short enough to show.
fn quotable(span: &Span) -> Option<Span> {
    let (line, range) = (
        line_around(&span.source.text, span.range().start),
        span.range(),
    );
    (1..=LONGEST_QUOTE)
        .contains(&line.len())
        .then(|| Span::new(&span.source, range.start..range.end.min(line.end)))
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
