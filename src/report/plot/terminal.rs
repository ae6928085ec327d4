//! Pictures made of characters.

use itertools::Itertools;

use super::bins::{Bins, Mark, first_place};
use super::diagram::{Diagram, PositionBox, heights};
use super::shade;
use crate::answer::{Axis, Grid, Player};
use crate::report::document::{HIGHLIGHT, PLAIN};
use crate::report::{Style, table};
use crate::theory::Outcome;

const POINT_ROWS: usize = 20;
pub const MAP_ROWS: usize = 50;
/// Room for the labels on the left.
const MARGIN: usize = 10;
const SHADES: [&str; 4] = ["·", "░", "▒", "▓"];
const COLOURS: usize = 12;

fn p_mark(text: &str, style: Style) -> String {
    if style.colour {
        format!("{HIGHLIGHT}{text}{PLAIN}")
    } else {
        text.to_string()
    }
}

/// Rows from the top, each with its label, and under them the axis that runs across.
pub fn framed(
    up: &str,
    rows: Vec<(impl std::fmt::Display, String)>,
    across: &Axis,
    columns: usize,
    cell_width: usize,
) -> String {
    let margin = rows
        .iter()
        .map(|(label, _)| label.to_string().len())
        .chain([up.chars().count()])
        .max()
        .unwrap_or(0);
    let spacing = (across.end().to_string().len() + 2)
        .div_ceil(cell_width)
        .div_ceil(5)
        * 5;
    let ticks = (0..columns).map(|column| {
        if column % spacing == 0 { "┬" } else { "─" }.to_string() + &"─".repeat(cell_width - 1)
    });
    let label = |column: usize| {
        format!(
            "{:<width$}",
            across.at(first_place(column, columns, across.size())),
            width = spacing * cell_width
        )
    };
    let mut lines = vec![format!("{up:>margin$}")];
    lines.extend(
        rows.iter()
            .map(|(label, row)| format!("{label:>margin$} ┤{row}")),
    );
    lines.push(format!(
        "{:margin$} └{} {}",
        "",
        ticks.format(""),
        across.name
    ));
    lines.push(format!(
        "{:margin$}  {}",
        "",
        (0..columns).step_by(spacing).map(label).join("")
    ));
    lines.iter().map(|line| line.trim_end()).join("\n")
}

pub fn room(style: Style) -> usize {
    style.width.clamp(30, 200) - MARGIN
}

fn infinite_key(bins: &Bins) -> &'static str {
    if bins.has(Mark::Infinite) {
        "   ∞ infinite value"
    } else {
        ""
    }
}

pub fn points(grid: &Grid, style: Style) -> String {
    let bins = Bins::of_points(grid, [room(style), POINT_ROWS]);
    let (least, greatest) = bins.values;
    let cell_width = (room(style) / bins.columns).min(3);
    let mark = |mark: &Mark| {
        let symbol = match mark {
            Mark::Empty => " ".to_string(),
            Mark::Value(_) => "•".to_string(),
            Mark::Infinite => "∞".to_string(),
            Mark::P => p_mark("●", style),
        };
        symbol + &" ".repeat(cell_width - 1)
    };
    let row = |row: usize| {
        (
            least + first_place(row, bins.rows, greatest.abs_diff(least) + 1) as i64,
            bins.row(row).iter().map(mark).join(""),
        )
    };
    let picture = framed(
        "g",
        (0..bins.rows).rev().map(row).collect(),
        grid.varying()[0],
        bins.columns,
        cell_width,
    );
    format!(
        "Grundy values of {}\n{picture}\n• value   {} P-position{}",
        table::title(grid),
        p_mark("●", style),
        infinite_key(&bins)
    )
}

pub fn map(grid: &Grid, style: Style) -> String {
    let (axes, bins) = (
        grid.varying(),
        Bins::of_map(grid, [room(style) / 2, MAP_ROWS]),
    );
    let levels = if style.colour { COLOURS } else { SHADES.len() };
    let swatch = |level: usize| match style.colour {
        true => {
            let (red, green, blue) = shade(level as f64 / (COLOURS - 1) as f64);
            format!("\x1b[48;2;{red};{green};{blue}m  {PLAIN}")
        }
        false => format!(
            "{}{}",
            SHADES[level],
            if level == 0 { " " } else { SHADES[level] }
        ),
    };
    let p_position = p_mark("██", style);
    let mark = |mark: &Mark| match mark {
        Mark::Empty => "  ".to_string(),
        Mark::Value(value) => swatch(bins.level(*value, levels)),
        Mark::Infinite => "∞ ".to_string(),
        Mark::P => p_position.clone(),
    };
    let row = |row: usize| {
        (
            axes[1].at(first_place(row, bins.rows, axes[1].size())),
            bins.row(row).iter().map(mark).join(""),
        )
    };
    let picture = framed(
        &axes[1].name,
        (0..bins.rows).rev().map(row).collect(),
        axes[0],
        bins.columns,
        2,
    );
    let (title, scale, (least, greatest)) = (
        table::title(grid),
        (0..levels).map(swatch).join(""),
        bins.values,
    );
    format!(
        "Grundy values of {title}\n{picture}\n{p_position} P-position   g: {least} {scale} \
         {greatest}{}",
        infinite_key(&bins)
    )
}

fn symbol(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::P => "●",
        Outcome::N => "○",
        Outcome::D => "∞",
        Outcome::L => "<",
        Outcome::R => ">",
    }
}

/// A graph in layers, by the most moves that are left. Positions that can reach a cycle come first.
pub fn layers(diagram: &Diagram) -> String {
    let heights = heights(
        &diagram
            .boxes
            .iter()
            .map(|own| own.arrows.iter().map(|(to, _)| *to).collect())
            .collect_vec(),
    );
    let name = |node: &PositionBox| table::bracketed(node.label);
    let widest = diagram
        .boxes
        .iter()
        .map(|node| name(node).chars().count())
        .max()
        .unwrap_or(0);
    let line = |node: &PositionBox| {
        let of_owner = |owner: Option<Player>| {
            let options = node
                .arrows
                .iter()
                .filter(|(_, own)| *own == owner)
                .map(|(to, _)| name(&diagram.boxes[*to]))
                .join(", ");
            (!options.is_empty()).then(|| {
                format!(
                    "  {}→  {options}",
                    owner.iter().map(|owner| format!("{owner} ")).format("")
                )
            })
        };
        let arrows = [None, Some(Player::Left), Some(Player::Right)]
            .into_iter()
            .filter_map(of_owner)
            .join("");
        format!(
            "{} {:widest$}  {}{arrows}",
            symbol(node.outcome),
            name(node),
            node.value
        )
    };
    let layers = heights
        .iter()
        .zip(&diagram.boxes)
        .into_group_map()
        .into_iter();
    let mut lines = vec![format!(
        "{}, by the most moves that are left",
        diagram.title
    )];
    for (height, nodes) in
        layers.sorted_by_key(|(height, _)| std::cmp::Reverse(height.unwrap_or(usize::MAX)))
    {
        let labels = std::iter::once(height.map_or("∞".to_string(), |height| height.to_string()))
            .chain(std::iter::repeat(String::new()));
        lines.extend(
            labels
                .zip(nodes)
                .map(|(label, node)| format!("{label:>3} │ {}", line(node))),
        );
    }
    let has = |outcome| diagram.boxes.iter().any(|node| node.outcome == outcome);
    let others = [
        (Outcome::L, "L-position", has(Outcome::L)),
        (Outcome::R, "R-position", has(Outcome::R)),
        (
            Outcome::D,
            "draw",
            has(Outcome::D) || heights.contains(&None),
        ),
    ];
    let others = others
        .iter()
        .filter(|(.., is_used)| *is_used)
        .map(|(outcome, name, _)| format!("   {} {name}", symbol(*outcome)));
    lines.push(format!("● P-position   ○ N-position{}", others.format("")));
    lines.extend(diagram.note.map(String::from));
    lines.join("\n")
}
