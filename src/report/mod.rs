//! Answers as text, Markdown, LaTeX, CSV, JSON and pictures.

mod diagnostic;
mod document;
mod explanation;
mod export;
mod formula;
mod json;
mod latex;
mod markdown;
mod moves;
mod period;
mod play;
mod plot;
mod position;
#[cfg(feature = "cli")]
pub(crate) mod survey;
mod table;
mod verdict;

use std::fmt;

use document::Block;
#[cfg(feature = "cli")]
pub(crate) use export::check_bfile;
use itertools::Itertools;
#[cfg(feature = "cli")]
pub(crate) use json::TableWriter;
#[cfg(feature = "cli")]
pub(crate) use plot::svg;
#[cfg(feature = "cli")]
pub(crate) use plot::title as plot_title;

use crate::engine::{Evidence, PeriodFinding, Sides};
use crate::interpret::{Answer, Body, Listing, Summary};
use crate::source::Span;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum Format {
    #[default]
    Text,
    Csv,
    Json,
    Bfile,
    #[cfg_attr(feature = "cli", value(alias = "markdown"))]
    Md,
    #[cfg_attr(feature = "cli", value(alias = "tex"))]
    Latex,
}

/// What the reader's screen is like.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub width: usize,
    pub colour: bool,
    pub format: Format,
    /// Whether a grid that is too wide is cut into blocks.
    pub is_terminal: bool,
}

/// As a width, this leaves each paragraph on one line.
const UNWRAPPED: usize = usize::MAX;

impl Default for Style {
    fn default() -> Style {
        Style {
            width: 100,
            colour: false,
            format: Format::Text,
            is_terminal: false,
        }
    }
}

impl Answer {
    pub(crate) fn text(&self, style: Style) -> String {
        let notes = || (!self.notes.is_empty()).then(|| Block::Heading(self.notes.clone()));
        let blocks = |style| notes().into_iter().chain(self.blocks(style)).collect_vec();
        let plain = Style {
            width: UNWRAPPED,
            colour: false,
            ..style
        };
        match (style.format, &self.body) {
            (Format::Csv, Body::Table(table)) => export::csv(table),
            (Format::Bfile, Body::Table(table)) => export::bfile(table),
            (Format::Csv, _) => export::without_formulas(&document::text(&blocks(style), style)),
            (Format::Md, _) => markdown::text(&blocks(plain)),
            (Format::Latex, _) => latex::text(&blocks(plain)),
            _ => document::text(&blocks(style), style),
        }
    }

    fn blocks(&self, style: Style) -> Vec<Block> {
        let block = match &self.body {
            Body::Headings => return Vec::new(),
            Body::Picture(title, path) => Block::Picture {
                title: title.clone(),
                path: path.clone(),
            },
            Body::Tally(file, summary) => Block::Outline(tally(file.as_deref(), summary)),
            Body::Table(table) => return table::blocks(table, style),
            Body::Explanation(explanation) => return explanation::blocks(explanation, style),
            Body::NimSum(numbers) => return explanation::nim_sum(numbers),
            Body::Value(value) => Block::Outline(value.to_string()),
            Body::Report(report) => Block::Outline(position::text(report)),
            Body::Rules(_, source) | Body::Help(source) => Block::Verbatim(source.clone()),
            Body::Games(listings) => Block::Verbatim(games(listings)),
            Body::Plot(table) => {
                let width = match style.format {
                    Format::Latex => latex::PLOT_WIDTH,
                    Format::Md => Style::default().width,
                    _ => style.width,
                };
                Block::Verbatim(plot::text(table, Style { width, ..style }))
            }
            Body::Match(event) => Block::Verbatim(play::text(event)),
            Body::FailedCheck(condition, evidence) => {
                Block::Outline(failed_check(condition, evidence))
            }
            Body::Period(report) => Block::Outline(match &report.finding {
                PeriodFinding::Proved(column, argument) => {
                    period::text(report, column, argument, style.width)
                }
                PeriodFinding::Open(progress, _) => {
                    period::open_text(report, progress.guess.as_ref(), style.width)
                }
            }),
            Body::Formula(report) => Block::Verbatim(formula::text(report, style.width.min(100))),
            Body::Verdict(verdict) => Block::Outline(verdict::text(verdict, style.width)),
            Body::Problem(problem) => Block::Verbatim(diagnostic::text(problem, style)),
        };
        vec![block]
    }

    /// The answer as one JSON object on one line.
    pub fn to_json(&self) -> String {
        match &self.body {
            Body::Table(table) | Body::Plot(table) => json::TableWriter::default().piece(table),
            body => json::line(json::object(body)),
        }
    }
}

/// The answer as the command line prints it.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(Style::default()))
    }
}

fn tally(file: Option<&str>, summary: &Summary) -> String {
    let file = file.map(|file| format!("{file}: ")).unwrap_or_default();
    let mut text = format!("{file}{} passed, {} failed", summary.passed, summary.failed);
    if summary.undecided > 0 {
        text += &format!(", {} not decided", summary.undecided);
    }
    if summary.stopped_early {
        text += "; stopped early";
    }
    text
}

fn failed_check(condition: &Span, evidence: &Evidence) -> String {
    let case = (!evidence.case.is_empty()).then(|| {
        format!(
            "\n  It first fails for {}:",
            verdict::assignments(&evidence.case)
        )
    });
    let remarks = evidence
        .remarks
        .iter()
        .map(|remark| format!("\n  {remark}"))
        .join("");
    let (place, condition) = (condition.place(), condition.one_line());
    format!(
        "{place}: this check is false: {condition}{}{}{remarks}",
        case.unwrap_or_default(),
        sides_text(&evidence.sides)
    )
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
    if width == UNWRAPPED {
        return format!("{indent}{paragraph}");
    }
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
