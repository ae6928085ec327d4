//! The working that a marker expects, in words and tables.

mod calculations;
mod forms;
mod pairs;
mod reasons;
mod shortcuts;
mod sums;
mod values;

use itertools::Itertools;

use super::document::{Block, Cells};
use super::{Style, position};
use crate::answer::{Consequence, Explanation};
use crate::theory::Outcome;

pub use calculations::calculation;
pub use forms::value_working;
pub use sums::nim_sum;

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
    let mut blocks = vec![Block::line(position::headline(report))];
    blocks.extend(position::figures(report));

    let preface = [
        (report.misere, MISERE),
        (report.misere && explanation.is_sum, MISERE_SUM),
        (explanation.can_repeat, REPEATS),
    ];
    let preface = preface
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, text)| text)
        .join(" ");
    blocks.extend((!preface.is_empty()).then_some(Block::Text(preface)));

    let adds_up = !report.parts.is_empty();
    let mut is_cut = explanation.has_more_moves || explanation.has_more_parts;
    if adds_up && !explanation.is_full && workings.iter().all(|working| working.is_like_nim) {
        blocks.push(Block::Text(
            "A pile can move to every smaller size, so its value is its size.".to_string(),
        ));
    } else {
        for (place, working) in workings.iter().enumerate() {
            let is_told = workings[..place]
                .iter()
                .any(|earlier| reasons::share_a_lemma(earlier, working));
            blocks.extend(values::blocks(working, report, is_told, style));
            is_cut |= working.reason.is_none()
                && !(adds_up && working.is_like_nim)
                && values::is_cut(working, !adds_up && !explanation.can_repeat);
        }
    }
    if adds_up {
        blocks.extend(sums::blocks(report));
    }
    blocks.extend(consequences(explanation));
    if report.outcome == Outcome::N {
        let lead = match (&report.grundy, adds_up) {
            _ if report.winning.as_ref().is_some_and(Vec::is_empty) => None,
            (_, true) => None,
            _ if workings
                .iter()
                .all(|working| working.mex.is_none() && working.reason.is_some()) =>
            {
                None
            }
            (Some(_), _) if !explanation.can_repeat => {
                Some("The value is not 0, so some option has the value 0, and a move to it wins.")
            }
            _ => Some("A move to a P-position wins."),
        };
        blocks.extend(lead.map(|lead| Block::Text(lead.to_string())));
        blocks.push(Block::Outline(position::moves(report)));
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
            false => {
                let other = style
                    .controls
                    .full_working
                    .map(|control| format!(", or {control},"));
                format!(
                    "This working is shortened; `explain all …`{} shows all of it.",
                    other.unwrap_or_default()
                )
            }
        }));
    }
    blocks
}

/// Each move with where it leads, and for a P-position the reply.
fn consequences(explanation: &Explanation) -> Vec<Block> {
    let Explanation {
        report,
        consequences: moves,
        ..
    } = explanation;
    let lead = match report.outcome {
        Outcome::P if moves.is_empty() && explanation.is_spent => {
            "There is no move, so the player to move has lost."
        }
        _ if moves.is_empty() => return Vec::new(),
        Outcome::P => "Every move leads to an N-position, from which the opponent wins:",
        Outcome::N | Outcome::L | Outcome::R => "The moves, and where they lead:",
        Outcome::D => {
            "No move leads to a P-position, so the player to move cannot force a win. A move to \
             another draw means that they need not lose:"
        }
    };
    let rows = moves.iter().map(
        |Consequence {
             played,
             outcome,
             reply,
         }| {
            let ending = match (report.outcome, reply) {
                (Outcome::P, Some(reply)) => vec![reply.words.clone(), reply.to.clone()],
                (Outcome::P, None) => vec!["has no move, and so wins".to_string()],
                _ => vec![outcome.to_string()],
            };
            [vec![played.words.clone(), played.to.clone()], ending].concat()
        },
    );
    let heading: &[&str] = match report.outcome {
        Outcome::P => &["move", "leads to", "reply", "leads to"],
        _ => &["move", "leads to", "outcome"],
    };
    let rows = rows.chain(explanation.has_more_moves.then(|| vec!["…".to_string()]));
    let table =
        (!moves.is_empty()).then(|| Block::Table(Cells::with_words(&[0, 1, 2, 3], heading, rows)));
    std::iter::once(Block::Text(lead.to_string()))
        .chain(table)
        .collect()
}
