//! Answers as text and as JSON.

mod diagnostic;
mod formula;
mod json;
mod moves;
mod period;
mod position;
mod table;
mod verdict;

use std::fmt;

use itertools::Itertools;

use crate::engine::{PeriodFinding, Sides};
use crate::interpret::{Answer, Body, Listing};

/// What the reader's screen is like.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub width: usize,
    pub colour: bool,
}

impl Default for Style {
    fn default() -> Style {
        Style {
            width: 100,
            colour: false,
        }
    }
}

impl Answer {
    pub(crate) fn text(&self, style: Style) -> String {
        let body = match &self.body {
            Body::Value(value) => value.to_string(),
            Body::Report(report) => position::text(report),
            Body::Rules(_, source) => source.clone(),
            Body::Games(listings) => games(listings),
            Body::Help => include_str!("help.txt").trim_end().to_string(),
            Body::Table(table) => table::text(table, style.width),
            Body::FailedCheck(condition, sides) => {
                format!(
                    "{}: this check is false: {}{}",
                    condition.place(),
                    condition.one_line(),
                    sides_text(sides)
                )
            }
            Body::Period(report) => match &report.finding {
                PeriodFinding::Proved(column, argument) => {
                    period::text(report, column, argument, style.width)
                }
                PeriodFinding::Open(progress, _) => {
                    period::open_text(report, progress.guess.as_ref(), style.width)
                }
            },
            Body::Formula(report) => formula::text(report, style.width),
            Body::Verdict(verdict) => verdict::text(verdict, style.width),
            Body::Problem(problem) => diagnostic::text(problem, style),
        };
        self.notes.iter().chain([&body]).join("\n")
    }

    /// The answer as one JSON object on one line.
    pub fn to_json(&self) -> String {
        json::object(&self.body).to_string()
    }
}

/// The answer as the command line prints it.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(Style::default()))
    }
}

/// A line for each side whose value is not plain from its text.
fn sides_text(sides: &Sides) -> String {
    let lines = sides
        .iter()
        .map(|(text, value)| (text, value.to_string()))
        .filter(|(text, value)| *text != value);
    lines
        .map(|(text, value)| format!("\n  {text}  is  {value}"))
        .join("")
}

fn games(listings: &[Listing]) -> String {
    let width = listings
        .iter()
        .map(|listing| listing.header.chars().count())
        .max()
        .unwrap_or(0);
    let groups = listings
        .chunk_by(|a, b| a.is_built_in == b.is_built_in)
        .map(|group| {
            let title = if group[0].is_built_in {
                "Built-in games (`show NAME` prints the rules):"
            } else {
                "Your games:"
            };
            let lines = group
                .iter()
                .map(|listing| format!("  {:width$}  {}", listing.header, listing.summary));
            format!(
                "{title}\n{}",
                lines.map(|line| line.trim_end().to_string()).format("\n")
            )
        });
    groups.format("\n").to_string()
}

/// A paragraph broken into lines, each after `indent`.
fn wrapped(paragraph: &str, indent: &str, width: usize) -> String {
    let inner = &paragraph[..paragraph.len() - paragraph.trim_start().len()];
    let (first, later) = (format!("{indent}{inner}"), format!("{indent}{inner}  "));
    let options = textwrap::Options::new(width.clamp(40, 100))
        .initial_indent(&first)
        .subsequent_indent(&later)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(paragraph.trim_start(), options)
}
