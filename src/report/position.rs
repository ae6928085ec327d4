//! A position's report, worded like a worked answer.

use itertools::Itertools;

use crate::answer::{Basis, Report};
use crate::error::counted;
use crate::report::document::Block;
use crate::report::math::quoted;
use crate::report::outline::Line;
use crate::theory::Outcome;

/// The position, its value and who wins.
pub fn headline(report: &Report) -> String {
    let value = match &report.grundy {
        None => String::new(),
        Some(value) if report.parts.is_empty() => quoted(format!("g = {value}")) + ", ",
        Some(value) => {
            quoted(format!(
                "g = {} = {value}",
                report.parts.iter().map(|(_, value)| value).format(" ⊕ ")
            )) + ", "
        }
    };
    let verdict = match report.outcome {
        Outcome::P => "a P-position: the player to move loses.",
        Outcome::N => "an N-position: the player to move wins.",
        Outcome::D => "a draw: neither player can force a win.",
    };
    format!("{}: {value}{verdict}", report.position)
}

/// A sum of more parts than this is not drawn.
const MOST_FIGURES: usize = 6;

pub fn figures(report: &Report) -> impl Iterator<Item = Block> {
    report
        .figures
        .iter()
        .filter(|_| report.figures.len() <= MOST_FIGURES)
        .cloned()
        .map(Block::Figure)
}

pub fn blocks(report: &Report) -> Vec<Block> {
    let mut lines = lines(report);
    if figures(report).next().is_none() {
        return vec![Block::Outline(lines)];
    }
    let rest = Some(lines.split_off(1)).filter(|rest| !rest.is_empty());
    [Block::Outline(lines)]
        .into_iter()
        .chain(figures(report))
        .chain(rest.map(Block::Outline))
        .collect()
}

fn lines(report: &Report) -> Vec<Line> {
    let remarks = [
        report.grundy.is_none().then_some(
            "Its Grundy value needs more work than a report spends; `g(…)` tries harder.",
        ),
        match report.basis {
            Basis::Search => None,
            Basis::Period => Some("This rests on a proved period."),
            Basis::Proof => Some("This rests on a proved formula."),
        },
    ];
    let mut lines = vec![Line::whole(0, headline(report))];
    lines.extend(moves(report));
    lines.extend(
        remarks
            .into_iter()
            .flatten()
            .map(|remark| Line::whole(0, remark)),
    );
    lines
}

pub fn moves(report: &Report) -> Vec<Line> {
    let Some(moves) = &report.winning else {
        return match &report.one_winning {
            None => vec![Line::whole(0, "Its winning moves are out of reach.")],
            Some(played) => vec![
                Line::whole(
                    0,
                    "The full list of winning moves is out of reach. One of them:",
                ),
                Line::whole(1, played.to_string()),
            ],
        };
    };
    let heading = match (report.winning_count, moves.len()) {
        (Some(count), shown) => format!("{count} winning moves; here are {shown}:"),
        (None, 0) if report.outcome == Outcome::N => {
            "There is no move, and in misère play that wins.".to_string()
        }
        (None, 0) => return Vec::new(),
        (None, count) => format!("{}:", counted(count, "winning move")),
    };
    let width = moves
        .iter()
        .map(|played| played.words.chars().count())
        .max()
        .unwrap_or(0);
    let lines = moves.iter().map(|played| {
        let mark = match played.progress {
            Some(true) => "  (brings the end nearer)",
            Some(false) => "  (keeps the win, but the end comes no nearer)",
            None => "",
        };
        Line::whole(
            1,
            format!("{:width$}  →  {}{mark}", played.words, played.to),
        )
    });
    [Line::whole(0, heading)].into_iter().chain(lines).collect()
}
