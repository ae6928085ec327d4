//! The working that a marker expects, in words and tables.

mod sums;
mod values;

use itertools::Itertools;
pub use sums::nim_sum;

use super::document::{Block, Cells};
use super::moves::words;
use super::{Style, position};
use crate::engine::Explanation;
use crate::theory::Outcome;

const MISERE: &str = "In misère play, whoever cannot move wins, so a position with no move is N \
                      and has the value 1.";
const MISERE_SUM: &str = "Values do not add by nim-sum here, so the sum is solved as one game.";
const REPEATS: &str = "Play can return to a position here, so outcomes are worked out backwards \
                       from the end: a position is N once it has a move to a P-position, and P \
                       once all its moves lead to N-positions. What is never settled is a draw.";

pub fn blocks(explanation: &Explanation, style: Style) -> Vec<Block> {
    let Explanation {
        report, workings, ..
    } = explanation;
    let mut blocks = vec![Block::Outline(position::headline(report))];
    let is_sum = report.position.parts.len() > 1;
    let preface = [
        (report.position.misere, MISERE),
        (report.position.misere && is_sum, MISERE_SUM),
        (explanation.can_repeat, REPEATS),
    ];
    let preface = preface
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, text)| text)
        .join(" ");
    blocks.extend((!preface.is_empty()).then_some(Block::Text(preface)));

    let adds_up = !report.part_values.is_empty();
    let mut is_cut = explanation.moves.is_cut
        || adds_up && workings.len() < report.position.parts.iter().unique().count();
    if adds_up && !explanation.is_full && workings.iter().all(values::is_like_nim) {
        blocks.push(Block::Text(
            "A pile can move to every smaller size, so its value is its size.".to_string(),
        ));
    } else {
        for working in workings {
            blocks.extend(values::blocks(working, adds_up, style));
            is_cut |= working.reason.is_none()
                && values::is_cut(working, !adds_up && !explanation.can_repeat);
        }
    }
    if adds_up {
        blocks.extend(sums::blocks(report));
    }
    blocks.extend(consequences(explanation));
    if report.outcome == Outcome::N {
        let lead = match (&report.grundy, adds_up) {
            _ if report
                .winning
                .as_ref()
                .is_some_and(|moves| moves.count == 0) =>
            {
                None
            }
            (_, true) => None,
            (Some(_), _) if !explanation.can_repeat => {
                Some("The value is not 0, so some option has the value 0, and a move to it wins.")
            }
            _ => Some("A move to a P-position wins."),
        };
        blocks.extend(lead.map(|lead| Block::Text(lead.to_string())));
        blocks.push(Block::Outline(position::moves(report).join("\n")));
    }
    let methods = workings
        .iter()
        .filter(|working| working.reason.is_none())
        .map(|working| &working.method)
        .unique()
        .join("; ");
    blocks.extend(
        (explanation.is_full && !methods.is_empty())
            .then(|| Block::Text(format!("Method: {methods}."))),
    );
    if is_cut {
        blocks.push(Block::Text(match explanation.is_full {
            true => "Some of the working is too long to show; `table` and `options(…)` give the \
                     rest."
                .to_string(),
            false => "This working is shortened; `explain all …`, or `--all` on the command line, \
                      shows all of it."
                .to_string(),
        }));
    }
    blocks
}

/// Each move with where it leads, and for a P-position the reply.
fn consequences(Explanation { report, moves, .. }: &Explanation) -> Vec<Block> {
    let from = &report.position;
    let lead = match report.outcome {
        Outcome::P if moves.items.is_empty() && from.parts.iter().all(|part| part.is_spent) => {
            "There is no move, so the player to move has lost."
        }
        _ if moves.items.is_empty() => return Vec::new(),
        Outcome::P => "Every move leads to an N-position, from which the opponent wins:",
        Outcome::N => "The moves, and where they lead:",
        Outcome::D => {
            "No move leads to a P-position, so the player to move cannot force a win. A move to \
             another draw means that they need not lose:"
        }
    };
    let rows = moves.items.iter().map(|(played, outcome, reply)| {
        let ending = match (report.outcome, reply) {
            (Outcome::P, Some(reply)) => vec![words(&played.to, reply), reply.to.to_string()],
            (Outcome::P, None) => vec!["has no move, and so wins".to_string()],
            _ => vec![outcome.to_string()],
        };
        [vec![words(from, played), played.to.to_string()], ending].concat()
    });
    let heading: &[&str] = match report.outcome {
        Outcome::P => &["move", "leads to", "reply", "leads to"],
        _ => &["move", "leads to", "outcome"],
    };
    let rows = rows.chain(moves.is_cut.then(|| vec!["…".to_string()]));
    let table = (!moves.items.is_empty())
        .then(|| Block::Table(Cells::with_words(&[0, 1, 2, 3], heading, rows)));
    std::iter::once(Block::Text(lead.to_string()))
        .chain(table)
        .collect()
}
