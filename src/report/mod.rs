//! Answers as text, Markdown, LaTeX, HTML, CSV, JSON and pictures. It reads answers and nothing else.

mod automaton;
mod diagnostic;
mod document;
mod explanation;
mod export;
mod figure;
mod formula;
mod html;
mod json;
mod latex;
mod markdown;
mod marks;
mod math;
mod outcomes;
mod outline;
mod paper;
mod period;
mod play;
mod plot;
mod position;
mod proof;
mod style;
mod survey;
mod table;
mod verdict;
mod writer;

use std::fmt;

use itertools::Itertools;

use crate::answer::{Body, Listing};
use crate::{Answer, Summary};
use document::Block;
use style::UNWRAPPED;

pub use style::{Controls, Format, Style};
pub use writer::Writer;

impl Answer {
    /// The answer in any format. For several answers in a row, a [`Writer`] spaces them too.
    ///
    /// ```
    /// use grundy::{Format, Session};
    /// use std::ops::ControlFlow;
    ///
    /// let mut page = String::new();
    /// Session::default().run("sheet", "explain nim(3, 4, 5)", |answer| {
    ///     page += &answer.render(Format::Latex.into());
    ///     ControlFlow::Continue(())
    /// });
    /// assert!(page.contains(r"\begin{tabular}"));
    /// ```
    pub fn render(&self, style: Style) -> String {
        let headings =
            || (!self.headings.is_empty()).then(|| Block::Heading(self.headings.clone()));
        let blocks = |style| {
            headings()
                .into_iter()
                .chain(blocks(&self.body, style))
                .collect_vec()
        };
        let plain = Style {
            width: UNWRAPPED,
            colour: false,
            ..style
        };
        match (style.format, &self.body) {
            (Format::Json, body) => json::text(body, style),
            (Format::Csv, Body::Table(table)) => export::csv(table),
            (Format::Csv, Body::Survey { input, period }) => survey::csv(input, period),
            (Format::Csv, Body::Marks(found)) => marks::csv(found),
            (Format::Bfile, Body::Table(table)) => export::bfile(table),
            (Format::Csv, _) => export::without_formulas(&document::text(&blocks(style), style)),
            (Format::Html, Body::Diagnostic(found)) => html::diagnostic(found, style.controls),
            (Format::Html, _) => html::text(&blocks(plain)),
            (Format::Markdown, _) => markdown::text(&blocks(plain)),
            (Format::Latex, _) => latex::text(&blocks(plain)),
            (Format::Text | Format::Bfile, _) => document::text(&blocks(style), style),
        }
    }

    /// The answer as one JSON object on one line.
    pub fn to_json(&self) -> String {
        self.render(Format::Json.into())
    }
}

/// The answer as the command line prints it.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Style::default()))
    }
}

fn blocks(body: &Body, style: Style) -> Vec<Block> {
    let block = match body {
        Body::Headings {} => return Vec::new(),
        Body::Picture { title, path } => Block::Picture {
            title: title.clone(),
            path: path.clone(),
        },
        Body::Tally { file, summary } => Block::line(tally(file.as_deref(), summary)),
        Body::Survey { input, period } => Block::line(survey::text(input, period)),
        Body::Table(table) => return table::blocks(table, style),
        Body::Explanation(explanation) => return explanation::blocks(explanation, style),
        Body::ValueWorking(found) => return explanation::value_working(found),
        Body::Marks(found) => marks::block(found),
        Body::Figures { figures } => return figures.iter().cloned().map(Block::Figure).collect(),
        Body::NimSum(sum) => return explanation::nim_sum(&sum.numbers),
        Body::Value { value } => Block::line(&value.text),
        Body::Report(report) => return position::blocks(report),
        Body::Rules { rules: text, .. } | Body::Help { help: text } => {
            Block::Verbatim(text.clone())
        }
        Body::Games { games } if style.format == Format::Html => {
            let rows = games
                .iter()
                .map(|listing| vec![listing.header.clone(), listing.summary.clone()]);
            Block::Table(document::Cells::with_words(
                &[0, 1],
                &["game", "rules"],
                rows,
            ))
        }
        Body::Games { games: listings } => Block::Verbatim(games(listings)),
        #[cfg(feature = "pictures")]
        Body::Plot(table)
            if style.format == Format::Html
                && let Ok(svg) = table.svg() =>
        {
            Block::Svg {
                title: table.caption(),
                svg,
            }
        }
        Body::Plot(table) => {
            let width = match style.format {
                Format::Latex => latex::PLOT_WIDTH,
                Format::Markdown | Format::Html => Style::default().width,
                _ => style.width,
            };
            Block::Verbatim(plot::text(table, Style { width, ..style }))
        }
        Body::Match(event) => Block::Verbatim(play::text(event)),
        Body::FailedCheck(check) => Block::Outline(verdict::failed_check(check)),
        Body::Period(found) => Block::Outline(period::lines(found, style)),
        Body::Formula(found) => return formula::blocks(found, style),
        Body::Calculation(found) => return explanation::calculation(found),
        Body::Verdict(verdict) => Block::Outline(verdict::lines(verdict, style)),
        Body::Diagnostic(found) => Block::Verbatim(diagnostic::text(found, style)),
    };
    vec![block]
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

fn games(listings: &[Listing]) -> String {
    let width = listings
        .iter()
        .map(|listing| listing.header.chars().count())
        .max()
        .unwrap_or(0);
    let groups = listings
        .chunk_by(|a, b| a.built_in == b.built_in)
        .map(|group| {
            let title = if group[0].built_in {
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
