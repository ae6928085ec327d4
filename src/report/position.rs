//! A position's report, worded like a worked answer.

use itertools::Itertools;

use crate::answer::{Basis, Move, Player, Report, Valueless};
use crate::error::counted;
use crate::report::document::Block;
use crate::report::math::quoted;
use crate::report::outline::Line;
use crate::theory::Outcome;

/// The position, its value and who wins.
pub fn headline(report: &Report) -> String {
    let value = match &report.grundy {
        None if let Some(value) = &report.large_grundy => quoted(format!("g = {value}")) + ", ",
        None => report
            .sides
            .iter()
            .flat_map(|sides| &sides.value)
            .map(|value| format!("value {}, ", value.text))
            .collect(),
        Some(value) if report.parts.is_empty() => quoted(format!("g = {value}")) + ", ",
        Some(value) => {
            quoted(format!(
                "g = {} = {value}",
                report.parts.iter().map(|(_, value)| value).format(" ⊕ ")
            )) + ", "
        }
    };
    let verdict = match (report.outcome, &report.sides) {
        (Outcome::P, _) => "a P-position: the player to move loses.".to_string(),
        (Outcome::N, _) => "an N-position: the player to move wins.".to_string(),
        (Outcome::L, _) => "an L-position: Left wins, whoever starts.".to_string(),
        (Outcome::R, _) => "an R-position: Right wins, whoever starts.".to_string(),
        (Outcome::D, Some(sides)) if sides.winners != [Outcome::D; 2] => {
            let start = |mover: Player| match sides.winners[mover.index()].player() {
                Some(winner) => format!("{winner} wins if {mover} starts"),
                None => format!("a draw if {mover} starts"),
            };
            format!("{}, and {}.", start(Player::Left), start(Player::Right))
        }
        (Outcome::D, _) => "a draw: neither player can force a win.".to_string(),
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

/// What there is to say of its value, and of what it rests on.
pub fn remarks(report: &Report) -> Vec<String> {
    let lack = match (report.valueless, &report.sides) {
        (Some(Valueless::Endings), _) => None,
        (Some(Valueless::Misere), _) => Some("In misère play it has no value."),
        (Some(Valueless::Cycle), _) => Some("Play can return to a position, so it has no value."),
        (None, Some(sides)) => sides
            .value
            .is_none()
            .then_some("Its value needs more work than a report spends; `value(…)` tries harder."),
        (None, None) => (report.grundy.is_none() && report.large_grundy.is_none()).then_some(
            "Its Grundy value needs more work than a report spends; `g(…)` tries harder.",
        ),
    };
    let basis = match report.basis {
        Basis::Search => None,
        Basis::Period => Some("This rests on a proved period."),
        Basis::Proof => Some("This rests on a proved formula."),
    };
    let ending = report
        .ending
        .iter()
        .map(|ending| format!("The game is over, by `{ending}`."));
    ending
        .chain(lack.into_iter().chain(basis).map(String::from))
        .collect()
}

fn lines(report: &Report) -> Vec<Line> {
    let remarks = remarks(report)
        .into_iter()
        .map(|remark| Line::whole(0, remark));
    [Line::whole(0, headline(report))]
        .into_iter()
        .chain(moves(report))
        .chain(remarks)
        .collect()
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
    if report.ending.is_some() {
        return Vec::new();
    }
    if let Some(sides) = &report.sides {
        let of_player = |mover: Player| {
            let own = moves
                .iter()
                .filter(|played| played.player == Some(mover))
                .cloned()
                .collect_vec();
            let heading = match (own.len(), report.winning_count) {
                (0, _) if sides.winners[mover.index()] == mover.letter() => {
                    format!("{mover} has no move, and in misère play that wins.")
                }
                (0, _) => format!("{mover} has no winning move."),
                (_, Some(_)) => format!("Some of {mover}'s winning moves:"),
                (count, None) => format!("{mover} has {}:", counted(count, "winning move")),
            };
            listed(heading, &own)
        };
        return Player::BOTH.into_iter().flat_map(of_player).collect();
    }
    let heading = match (report.winning_count, moves.len()) {
        (Some(count), shown) => format!("{count} winning moves; here are {shown}:"),
        (None, 0) if report.outcome == Outcome::N => {
            "There is no move, and in misère play that wins.".to_string()
        }
        (None, 0) => return Vec::new(),
        (None, count) => format!("{}:", counted(count, "winning move")),
    };
    listed(heading, moves)
}

fn listed(heading: String, moves: &[Move]) -> Vec<Line> {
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
