//! A position's report, worded like a worked answer.

use itertools::Itertools;

use super::moves::words;
use crate::engine::{Basis, Report};
use crate::error::counted;
use crate::theory::Outcome;

/// The position, its value and who wins.
pub fn headline(report: &Report) -> String {
    let value = match &report.grundy {
        None => String::new(),
        Some(value) if report.part_values.is_empty() => format!("g = {value}, "),
        Some(value) => format!(
            "g = {} = {value}, ",
            report.part_values.iter().format(" ⊕ ")
        ),
    };
    let verdict = match report.outcome {
        Outcome::P => "a P-position: the player to move loses.",
        Outcome::N => "an N-position: the player to move wins.",
        Outcome::D => "a draw: neither player can force a win.",
    };
    format!("{}: {value}{verdict}", report.position)
}

pub fn text(report: &Report) -> String {
    let mut lines = vec![headline(report)];
    lines.extend(moves(report));
    if report.grundy.is_none() {
        lines.push(
            "Its Grundy value needs more work than a report spends; `g(…)` tries harder."
                .to_string(),
        );
    }
    lines.extend(match report.basis {
        Basis::Search => None,
        Basis::Period => Some("This rests on a proved period.".to_string()),
        Basis::Proof => Some("This rests on a proved formula.".to_string()),
    });
    lines.join("\n")
}

pub fn moves(report: &Report) -> Vec<String> {
    let Some(moves) = &report.winning else {
        return vec!["Its winning moves are out of reach.".to_string()];
    };
    let heading = match (report.outcome, moves.count) {
        (Outcome::N, 0) => {
            return vec!["There is no move, and in misère play that wins.".to_string()];
        }
        (_, 0) => return Vec::new(),
        (_, count) if count > moves.shown.len() as u128 => {
            format!("{count} winning moves; here are {}:", moves.shown.len())
        }
        (_, count) => format!("{}:", counted(count, "winning move")),
    };
    let described: Vec<String> = moves
        .shown
        .iter()
        .map(|played| words(&report.position, played))
        .collect();
    let width = described
        .iter()
        .map(|words| words.chars().count())
        .max()
        .unwrap_or(0);
    let lines = moves.shown.iter().zip(described).map(|(played, words)| {
        let mark = match played.makes_progress {
            Some(true) => "  (brings the end nearer)",
            Some(false) => "  (keeps the win, but the end comes no nearer)",
            None => "",
        };
        format!("  {words:width$}  →  {}{mark}", played.to)
    });
    [heading].into_iter().chain(lines).collect()
}
