//! Tables as plain text.

use itertools::Itertools;

use crate::interpret::Table;
use crate::ir::Grundy;
use crate::operators::Outcome;

type Axis = (String, Vec<i64>);

pub fn text(table: &Table, width: usize) -> String {
    match table {
        Table::Grid { game, axes, values } => match &axes[..] {
            [axis] => format!(
                "{game}\n{}\n{}",
                strip(axis, values, width),
                p_positions(axes, values, width)
            ),
            [rows, columns] => format!(
                "{game}\n{}\n{}",
                grid(rows, columns, values),
                p_positions(axes, values, width)
            ),
            _ => {
                let ranges = axes.iter().map(|(name, numbers)| {
                    format!("{name} in {}..{}", numbers[0], numbers[numbers.len() - 1])
                });
                format!(
                    "{game}, for {}\n{}",
                    ranges.format(", "),
                    p_positions(axes, values, width)
                )
            }
        },
        Table::Positions(rows) => {
            let cells = rows.iter().map(|(position, value)| {
                vec![
                    position.to_string(),
                    value.to_string(),
                    value.outcome().to_string(),
                ]
            });
            let heading = ["position", "g", "outcome"].map(String::from).to_vec();
            aligned(&[heading].into_iter().chain(cells).collect_vec())
        }
    }
}

/// The numbers of each cell of a grid, in order.
pub fn coordinates(axes: &[Axis]) -> impl Iterator<Item = Vec<i64>> {
    axes.iter()
        .map(|(_, numbers)| numbers.iter().copied())
        .multi_cartesian_product()
}

/// An illegal position is a dot.
fn cell(value: &Option<Grundy>) -> String {
    value
        .as_ref()
        .map_or_else(|| "·".to_string(), Grundy::to_string)
}

/// The first column to the left, and the others to the right.
fn aligned(rows: &[Vec<String>]) -> String {
    let widths = (0..rows[0].len())
        .map(|column| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
        })
        .collect_vec();
    let line = |row: &Vec<String>| {
        let rest = row
            .iter()
            .zip(&widths)
            .skip(1)
            .map(|(text, &width)| format!("  {text:>width$}"));
        format!("{:width$}{}", row[0], rest.format(""), width = widths[0])
    };
    rows.iter().map(line).join("\n")
}

fn strip((name, numbers): &Axis, values: &[Option<Grundy>], width: usize) -> String {
    let texts = numbers
        .iter()
        .map(i64::to_string)
        .chain(values.iter().map(cell));
    let cell_width = texts.map(|text| text.chars().count()).max().unwrap_or(1) + 1;
    let label_width = name.chars().count();
    let fitting = (width.saturating_sub(label_width + 1) / cell_width).max(1);
    let per_line = if fitting >= 10 && fitting < numbers.len() {
        fitting / 10 * 10
    } else {
        fitting
    };
    let line = |label: &str, texts: &mut dyn Iterator<Item = String>| {
        format!(
            "{label:label_width$} {}",
            texts.map(|text| format!("{text:>cell_width$}")).join("")
        )
    };
    let blocks = numbers
        .chunks(per_line)
        .zip(values.chunks(per_line))
        .map(|(numbers, values)| {
            format!(
                "{}\n{}",
                line(name, &mut numbers.iter().map(i64::to_string)),
                line("g", &mut values.iter().map(cell))
            )
        });
    blocks.format("\n\n").to_string()
}

fn grid(rows: &Axis, columns: &Axis, values: &[Option<Grundy>]) -> String {
    let heading = [format!("{} \\ {}", rows.0, columns.0)]
        .into_iter()
        .chain(columns.1.iter().map(i64::to_string))
        .collect();
    let lines = rows.1.iter().zip(values.chunks(columns.1.len()));
    let lines = lines.map(|(number, values)| {
        [number.to_string()]
            .into_iter()
            .chain(values.iter().map(cell))
            .collect()
    });
    aligned(&[heading].into_iter().chain(lines).collect_vec())
}

fn p_positions(axes: &[Axis], values: &[Option<Grundy>], width: usize) -> String {
    let is_p = |value: &Option<Grundy>| {
        value
            .as_ref()
            .is_some_and(|value| value.outcome() == Outcome::P)
    };
    let found = coordinates(axes)
        .zip(values)
        .filter(|(_, value)| is_p(value))
        .map(|(numbers, _)| match &numbers[..] {
            [pile] => pile.to_string(),
            _ => format!("({})", numbers.iter().format(",\u{a0}")),
        });
    let list = Some(found.format(", ").to_string()).filter(|list| !list.is_empty());
    super::wrapped(
        &format!("P-positions: {}", list.as_deref().unwrap_or("none here")),
        "",
        width,
    )
    .replace('\u{a0}', " ")
}
