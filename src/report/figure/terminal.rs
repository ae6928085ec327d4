//! A position in characters.

use std::fmt;

use itertools::Itertools;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::answer::{Drawing, Figure, Network, Player, Shape};
use crate::casts::ToIndex;

const LARGEST_PILE: i64 = 60;
const MOST_FIGURES: usize = 30;

pub fn padded(lines: &[(String, String)], between: &str) -> Vec<String> {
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

fn cells(rows: &[Vec<char>], first: i64) -> Vec<String> {
    let columns = rows.first().map_or(0, Vec::len) as i64;
    let is_narrow =
        first + columns <= 10 && rows.iter().flatten().all(|piece| piece.width() == Some(1));
    let width = if is_narrow { 2 } else { 3 };
    let cell = |text: String| " ".repeat(width - text.width().min(width)) + &text;
    let label = |text: String| {
        if rows.len() > 1 {
            format!("{text:>2}")
        } else {
            String::new()
        }
    };
    let ruler = label(String::new())
        + &(first..first + columns)
            .map(|number| cell(number.to_string()))
            .join("");
    let row = |(pieces, number): (&Vec<char>, i64)| {
        label(number.to_string())
            + &pieces
                .iter()
                .map(|&piece| cell(if piece == '.' { '·' } else { piece }.to_string()))
                .join("")
    };
    std::iter::once(ruler)
        .chain(rows.iter().zip(first..).map(row))
        .collect()
}

/// Where each token can go; or with no tokens, each vertex and its neighbours.
fn network(
    Network {
        vertices,
        edges,
        owners,
        is_directed,
        tokens,
    }: &Network,
) -> Vec<(String, String)> {
    let line = |vertex: usize| {
        let joined = |owner: Option<Player>| {
            let own = edges
                .iter()
                .zip(owners)
                .filter(|((_, is_left), own)| *is_left && **own == owner);
            let ways = own
                .flat_map(|(&([a, b], _), _)| {
                    [Some([a, b]), (!is_directed && a != b).then_some([b, a])]
                })
                .flatten();
            let others = ways
                .filter(|[from, _]| *from == vertex)
                .map(|[_, to]| &vertices[to].0)
                .join(", ");
            (!others.is_empty()).then(|| {
                format!(
                    " {} {others}",
                    if *is_directed {
                        "→"
                    } else {
                        Player::joint(owner)
                    }
                )
            })
        };
        vertices[vertex].0.clone()
            + &[None, Some(Player::Left), Some(Player::Right)]
                .into_iter()
                .filter_map(joined)
                .join(";")
    };
    match tokens.is_empty() {
        true => vertices
            .iter()
            .positions(|(_, is_left)| *is_left)
            .map(|vertex| (String::new(), line(vertex)))
            .collect(),
        false => tokens
            .iter()
            .zip(1..)
            .map(|(&vertex, number)| (format!("token {number}"), line(vertex)))
            .collect(),
    }
}

/// Figures of one line have their labels beside them, in a column.
fn lines(figures: &[Figure]) -> Vec<String> {
    let beside = |figure: &Figure| match &figure.shape {
        Shape::Pile { size, .. } => Some(pile(*size)),
        Shape::Text(text) => Some(format!("{text:>2}")),
        Shape::Members(members) => Some(format!("{{{}}}", members.join(", "))),
        Shape::Cells { .. } | Shape::Network(_) | Shape::Thermograph(_) => None,
    };
    let group = |figures: &[Figure]| {
        let own = match &figures[0].shape {
            Shape::Cells { rows, first, .. } => cells(rows, *first)
                .into_iter()
                .map(|line| (String::new(), line))
                .collect(),
            Shape::Network(graph) => network(graph),
            Shape::Thermograph(found) => found
                .lines()
                .into_iter()
                .map(|line| (String::new(), line))
                .collect(),
            _ => {
                return padded(
                    &figures
                        .iter()
                        .filter_map(|figure| Some((figure.label.clone(), beside(figure)?)))
                        .collect_vec(),
                    "  ",
                );
            }
        };
        let label = Some(&figures[0].label)
            .filter(|label| !label.is_empty())
            .map(|label| format!("  {label}:"));
        label
            .into_iter()
            .chain(padded(
                &own,
                if own.iter().all(|(label, _)| label.is_empty()) {
                    ""
                } else {
                    "  "
                },
            ))
            .collect()
    };
    figures
        .chunk_by(|a, b| beside(a).is_some() && beside(b).is_some())
        .flat_map(group)
        .collect()
}

/// In characters, for a terminal.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&lines(std::slice::from_ref(self)).join("\n"))
    }
}

/// In characters, for a terminal.
impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, others) = self.figures.split_at(self.figures.len().min(MOST_FIGURES));
        let more = (!others.is_empty()).then(|| format!("  … and {} more", others.len()));
        f.write_str(&lines(shown).into_iter().chain(more).join("\n"))
    }
}
