//! A match, as it is shown.

use std::fmt;

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::answer::{Drawing, Event, Mistake, Move, NumberedMove, Review, Row, Side};
use crate::casts::ToIndex;
use crate::theory::Outcome;

const LARGEST_PILE: i64 = 60;

const MOST_ROWS: usize = 30;

pub fn text(event: &Event) -> String {
    match event {
        Event::Start {
            position,
            misere,
            rules,
            ..
        } => format!(
            "{position}: whoever cannot move {}. Type a move, or `moves`, `hint`, `undo`, `quit` or `help`.\n{}",
            if *misere { "wins" } else { "loses" },
            stated(rules)
        ),
        Event::Turn {
            drawing,
            by: Some(side),
            ..
        } => format!("{drawing}\n{} to move.", name(*side)),
        Event::Turn { drawing, .. } => drawing.to_string(),
        Event::Move { by, played } => format!("{}: {played}", name(*by)),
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
                Outcome::D => "Nobody can force a win. This keeps the draw",
            };
            format!("{lead}: {played}")
        }
        Event::Refused { reason: text } | Event::Help { help: text } => text.clone(),
        Event::End { winner: None, .. } => "The match was left unfinished.".to_string(),
        Event::End {
            winner: Some(winner),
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
            format!(
                "{stuck} no move. {verdict}{}",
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

/// In characters, for a terminal.
impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Drawing::Rows(rows) => {
                let lines = rows
                    .iter()
                    .take(MOST_ROWS)
                    .map(|(label, own)| (label.clone(), row(own)));
                let more = (rows.len() > MOST_ROWS)
                    .then(|| format!("  … and {} more", rows.len() - MOST_ROWS));
                padded(&lines.collect_vec(), "  ")
                    .into_iter()
                    .chain(more)
                    .join("\n")
            }
            Drawing::Graph {
                vertices,
                arrows,
                tokens,
            } => {
                let token = |(&vertex, number): (&usize, usize)| {
                    let heads = arrows
                        .iter()
                        .filter(|[from, _]| *from == vertex)
                        .map(|[_, to]| vertices[*to].clone());
                    (
                        format!("token {number}"),
                        Row::Token(vertices[vertex].clone(), heads.collect()),
                    )
                };
                Drawing::Rows(tokens.iter().zip(1..).map(token).collect()).to_string()
            }
            Drawing::Strip { end, coins } => {
                let squares = (0..=*end).map(|square| {
                    if coins.contains(&square) {
                        "  ●"
                    } else {
                        "  ·"
                    }
                });
                format!("{}\n{}", squares.format(""), ruler(*end))
            }
            Drawing::Board {
                axes: [across, down],
                end: [right, bottom],
                piece,
                targets,
            } => {
                let square = |place: [i64; 2]| match targets.contains(&place) {
                    _ if place == *piece => "  ●",
                    true => "  ○",
                    false => "  ·",
                };
                let mut rows = vec![(format!("{down} \\ {across}"), ruler(*right))];
                rows.extend(
                    (0..=*bottom)
                        .map(|y| (y.to_string(), (0..=*right).map(|x| square([x, y])).join(""))),
                );
                padded(&rows, "").join("\n") + "\n  ● the piece   ○ where it can go"
            }
        })
    }
}

fn ruler(end: i64) -> String {
    (0..=end).map(|square| format!("{square:>3}")).join("")
}

fn row(row: &Row) -> String {
    match row {
        Row::Pile(size) => pile(*size),
        Row::Last(amount) => format!("{amount:>2}"),
        Row::Token(vertex, heads) if heads.is_empty() => vertex.clone(),
        Row::Token(vertex, heads) => format!("{vertex} → {}", heads.join(", ")),
    }
}

fn padded(lines: &[(String, String)], between: &str) -> Vec<String> {
    let widest = lines
        .iter()
        .map(|(label, _)| label.width())
        .max()
        .unwrap_or(0);
    let line = |(label, rest): &(String, String)| {
        format!(
            "  {label}{}{between}{rest}",
            " ".repeat(widest - label.width())
        )
    };
    lines.iter().map(line).collect()
}

fn pile(size: i64) -> String {
    let fives = (0..size.min(LARGEST_PILE))
        .step_by(5)
        .map(|start| "●".repeat((size - start).min(5).to_index()));
    match size {
        1..=LARGEST_PILE => format!("{size:>2}  {}", fives.format(" ")),
        _ => format!("{size:>2}"),
    }
}
