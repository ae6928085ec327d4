//! A match, as it is shown.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::moves::words;
use crate::interpret::Event;
use crate::ir::{Part, Position, Wording};
use crate::theory::Outcome;

const LARGEST_PILE: i64 = 60;
const LARGEST_BOARD: i64 = 24;
const MOST_ROWS: usize = 30;

const HELP: &str = "\
Type a move in any of these ways:
  3                     an amount
  take 3 from pile 2    in words; also `take 2 from x and y`, `split into 3 + 4`, `x to 5`, `A -> \
                    B`
  1 4 5                 the new position; also `nim(1, 4, 5)`
  #2                    a number from the list that `moves` shows
`hint` suggests a move, `undo` takes yours back, `second` lets the solver start, and `quit` ends \
                    the match.";

pub fn text(event: &Event) -> String {
    match event {
        Event::Began(position) => {
            let goal = if position.misere { "wins" } else { "loses" };
            format!(
                "{position}: whoever cannot move {goal}. Type a move, or `moves`, `hint`, `undo`, \
                 `quit` or `help`."
            )
        }
        Event::Turn(position, options) => drawing(position, options),
        Event::Moved {
            by_solver,
            from,
            played,
        } => {
            format!(
                "{}: {}  →  {}",
                if *by_solver { "Solver" } else { "You" },
                words(from, played),
                played.to
            )
        }
        Event::Choices(from, moves, has_more) => {
            let lines = moves.iter().map(|(number, played)| {
                (
                    format!("#{number}  {}", words(from, played)),
                    played.to.to_string(),
                )
            });
            let more = has_more.then(|| "  … and more, which you can type in words".to_string());
            padded(&lines.collect_vec(), "  →  ")
                .into_iter()
                .chain(more)
                .join("\n")
        }
        Event::Hint(from, outcome, played) => {
            let lead = match outcome {
                Outcome::N => "You can win",
                Outcome::P => "Every move loses against best play. You might try",
                Outcome::D => "Nobody can force a win. This keeps the draw",
            };
            format!("{lead}: {}  →  {}", words(from, played), played.to)
        }
        Event::Refused(reason) => reason.clone(),
        Event::Help => HELP.to_string(),
        Event::Over { last, solver_won } => {
            let stuck = if *solver_won == last.misere {
                "The solver has"
            } else {
                "You have"
            };
            format!(
                "{stuck} no move. {}",
                if *solver_won {
                    "The solver wins."
                } else {
                    "You win!"
                }
            )
        }
        Event::Left => "The match was left unfinished.".to_string(),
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
        .map(|start| "●".repeat((size - start).min(5) as usize));
    match size {
        1..=LARGEST_PILE => format!("{size:>2}  {}", fives.format(" ")),
        _ => format!("{size:>2}"),
    }
}

fn drawing(position: &Position, options: &[Position]) -> String {
    let mut lines = Vec::new();
    for (index, part) in position.parts.iter().enumerate() {
        let rules = &part.game.rules;
        let is_mixed = position
            .parts
            .iter()
            .any(|other| other.game.id != part.game.id);
        let game = if is_mixed {
            format!(" ({})", part.game)
        } else {
            String::new()
        };
        let prefix = if position.parts.len() > 1 {
            format!("part {}{game}, ", index + 1)
        } else {
            String::new()
        };
        if rules.layout.vertices().is_some() {
            let heads = String::new();
            let heads = if heads.is_empty() {
                heads
            } else {
                format!(" → {heads}")
            };
            lines.push((
                format!("token {}{game}", index + 1),
                format!("{}{heads}", part.field(0)),
            ));
        } else if rules.is_one_pile() {
            lines.push((format!("pile {}{game}", index + 1), pile(part.fields[0])));
        } else if let Some(picture) = board(part, options).filter(|_| position.parts.len() == 1) {
            return picture;
        } else {
            let names = rules.field_names(part.fields.len()).into_iter().enumerate();
            let names = names.map(|(field, name)| {
                if rules.scalar_count() == 0 {
                    format!("pile {}", field + 1)
                } else {
                    name
                }
            });
            lines.extend(
                names
                    .zip(part.declared())
                    .map(|(name, &size)| (format!("{prefix}{name}"), pile(size))),
            );
        }
        lines.extend(
            part.last()
                .filter(|&last| last > 0)
                .map(|last| ("last".to_string(), format!("{last:>2}"))),
        );
    }
    let more =
        (lines.len() > MOST_ROWS).then(|| format!("  … and {} more", lines.len() - MOST_ROWS));
    lines.truncate(MOST_ROWS);
    padded(&lines, "  ").into_iter().chain(more).join("\n")
}

/// Rules that take nothing are about places: coins on a strip if the numbers must rise, or else
/// a piece on a board.
fn board(part: &Part, options: &[Position]) -> Option<String> {
    let (rules, fields) = (&part.game.rules, part.declared());
    let only_moves = rules
        .clauses
        .iter()
        .all(|clause| matches!(clause.wording, Wording::Variables(_)));
    let singles = || {
        options
            .iter()
            .filter_map(|option| option.parts.iter().exactly_one().ok())
            .map(Part::declared)
    };
    let largest = singles().flatten().chain(fields).copied().max()?;
    if !only_moves || singles().count() < options.len() || rules.has_last() {
        return None;
    }
    let rises = |fields: &[i64]| fields.is_sorted_by(|a, b| a < b);
    if !rules.requires.is_empty()
        && rises(fields)
        && singles().all(rises)
        && largest < LARGEST_BOARD + 6
    {
        let squares = (0..=largest).map(|square| {
            format!(
                "{:>3}",
                if fields.contains(&square) {
                    "●"
                } else {
                    "·"
                }
            )
        });
        return Some(format!(
            "{}\n{}",
            squares.format(""),
            (0..=largest).map(|square| format!("{square:>3}")).join("")
        ));
    }
    let (&[x, y], false) = (fields, rules.has_list() || largest > LARGEST_BOARD) else {
        return None;
    };
    let [right, bottom] = [0, 1].map(|field| {
        singles()
            .filter_map(|own| own.get(field))
            .fold(fields[field], |a, &b| a.max(b))
    });
    let square = |across: i64, down: i64| match singles().any(|own| own == [across, down]) {
        _ if (across, down) == (x, y) => "  ●",
        true => "  ○",
        false => "  ·",
    };
    let corner = format!("{} \\ {}", rules.fields[1].name, rules.fields[0].name);
    let heading = (
        corner,
        (0..=right).map(|across| format!("{across:>3}")).join(""),
    );
    let rows = (0..=bottom).map(|down| {
        (
            down.to_string(),
            (0..=right).map(|across| square(across, down)).join(""),
        )
    });
    Some(
        padded(&std::iter::once(heading).chain(rows).collect_vec(), "").join("\n")
            + "\n  ● the piece   ○ where it can go",
    )
}
