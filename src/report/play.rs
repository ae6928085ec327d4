//! A match, as it is shown.

use std::fmt;

use itertools::Itertools;

use super::figure::padded;
use crate::answer::{Event, Mistake, Move, NumberedMove, Review, Side};
use crate::theory::Outcome;

pub fn text(event: &Event) -> String {
    match event {
        Event::Start {
            position,
            misere,
            rules,
            has_endings,
            ..
        } => format!(
            "{position}: {}whoever cannot move {}. Type a move, or `moves`, `hint`, `undo`, `quit` or `help`.\n{}",
            if *has_endings {
                "unless an ending below decides, "
            } else {
                ""
            },
            if *misere { "wins" } else { "loses" },
            stated(rules)
        ),
        Event::Sides {} => "Which side do you take? Type `left` or `right`.".to_string(),
        Event::Turn {
            drawing,
            by,
            player: Some(player),
            ..
        } => format!(
            "{drawing}\n{} to move, as {player}.",
            name(by.unwrap_or(Side::Player))
        ),
        Event::Turn {
            drawing,
            by: Some(side),
            ..
        } => format!("{drawing}\n{} to move.", name(*side)),
        Event::Turn { drawing, .. } => drawing.to_string(),
        Event::Move { by, played } => format!(
            "{}{}: {played}",
            name(*by),
            played
                .player
                .iter()
                .map(|player| format!(" ({player})"))
                .format("")
        ),
        Event::Moves { moves, has_more } => {
            let lines = moves.iter().map(|NumberedMove { number, played }| {
                (format!("#{number}  {}", played.words), played.to.clone())
            });
            let more = has_more.then(|| "  … and more, which you can type in words".to_string());
            padded(&lines.collect_vec(), "  →  ")
                .into_iter()
                .chain(more)
                .join("\n")
        }
        Event::Hint { outcome, played } => {
            let lead = match outcome {
                Outcome::N => "You can win",
                Outcome::P => "Every move loses against best play. You might try",
                _ => "Nobody can force a win. This keeps the draw",
            };
            format!("{lead}: {played}")
        }
        Event::Refused { reason: text } | Event::Help { help: text } => text.clone(),
        Event::End {
            winner: None,
            ending: Some(ending),
            ..
        } => format!("The game is over, by `{ending}`. It is a draw."),
        Event::End { winner: None, .. } => "The match was left unfinished.".to_string(),
        Event::End {
            winner: Some(winner),
            ending,
            misere,
            review,
        } => {
            let (loser, verdict) = match winner {
                Side::Player => (Side::Solver, "You win!"),
                Side::Solver => (Side::Player, "The solver wins."),
                Side::First => (Side::Second, "Player 1 wins!"),
                Side::Second => (Side::First, "Player 2 wins!"),
            };
            let stuck = match if *misere { *winner } else { loser } {
                Side::Player => "You have".to_string(),
                Side::Solver => "The solver has".to_string(),
                side => format!("{} has", name(side)),
            };
            let reason = ending
                .as_ref()
                .map_or(format!("{stuck} no move"), |ending| {
                    format!("The game is over, by `{ending}`")
                });
            format!(
                "{reason}. {verdict}{}",
                review.iter().map(|review| format!("\n{review}")).format("")
            )
        }
    }
}

fn name(side: Side) -> &'static str {
    match side {
        Side::Player => "You",
        Side::Solver => "Solver",
        Side::First => "Player 1",
        Side::Second => "Player 2",
    }
}

/// A game's description and its clauses, without the claims that would give its secret away.
fn stated(rules: &str) -> String {
    let lines = rules
        .lines()
        .filter(|line| !line.starts_with("# ") && !line.trim_start().starts_with("claim "));
    lines
        .map(|line| format!("  {}", line.strip_prefix("## ").unwrap_or(line)))
        .join("\n")
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Mistake {
            number,
            from,
            outcome,
            played,
            better,
        }) = &self.mistake
        else {
            return write!(
                f,
                "The game was lost from the start: the loser never had a winning move."
            );
        };
        let kept = if *outcome == Outcome::D {
            "kept the draw"
        } else {
            "won"
        };
        write!(
            f,
            "The game was lost at move {number}, from {from}: {}. Instead, {} would have {kept}, by leaving {}.",
            played.words, better.words, better.to
        )
    }
}

/// Its words, and the position that it leaves.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  →  {}", self.words, self.to)
    }
}
