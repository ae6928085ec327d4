//! A position's report, worded like a worked answer.

use itertools::Itertools;

use crate::answer::{Basis, Report};
use crate::error::counted;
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

pub fn lines(report: &Report) -> Vec<Line> {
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
        return vec![Line::whole(0, "Its winning moves are out of reach.")];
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
