//! Tables laid out for people.

use itertools::Itertools;

use super::document::{Block, Cells};
use super::{Format, Style};
use crate::answer::{Axis, Grid, Reach, Table};
use crate::casts::ToIndex;
use crate::theory::Outcome;

/// The columns of values that fit a printed page.
const PAGE_COLUMNS: usize = 16;
const MOST_OPTIONS: usize = 8;

pub fn blocks(table: &Table, style: Style) -> Vec<Block> {
    let grid = match table {
        Table::Reach(reach) => {
            let mut blocks = vec![
                Block::Text(reach.title.clone()),
                Block::Table(positions(reach)),
            ];
            blocks.extend(order_note(reach).map(|note| Block::Text(note.to_string())));
            return blocks;
        }
        Table::Outcomes(outcomes) => return super::outcomes::blocks(outcomes, style),
        Table::Grid(grid) => grid,
    };
    let mut blocks = Vec::from_iter((grid.start == 0).then(|| Block::Text(title(grid))));
    blocks.extend(values(grid, style));
    if grid.is_last() {
        blocks.push(Block::Text(p_positions(grid, style)));
        if grid.is_opening {
            blocks.push(Block::Text(
                "These are opening positions; one more range varies `last`.".to_string(),
            ));
        }
    }
    blocks
}

/// The game, and any number that is fixed or that the table does not show.
pub fn title(grid: &Grid) -> String {
    let shows = |axis: &Axis| grid.axes.len() == 1 || axis.size() > 1 && grid.varying().len() <= 2;
    let range = |axis: &Axis| match axis.size() {
        1 => format!("{} = {}", axis.name, axis.at(0)),
        _ => format!("{} from {} to {}", axis.name, axis.at(0), axis.end()),
    };
    let hidden = grid
        .axes
        .iter()
        .filter(|axis| !shows(axis))
        .map(range)
        .join(", ");
    match grid.period {
        Some(shape) => {
            let rise = if shape.saltus > 0 {
                format!(", rising by {}", shape.saltus)
            } else {
                String::new()
            };
            format!(
                "{}: period {}{rise} from {} = {} on",
                grid.game, shape.period, grid.axes[0].name, shape.preperiod
            )
        }
        None if hidden.is_empty() => grid.game.to_string(),
        None => format!("{}, for {hidden}", grid.game),
    }
}

/// An illegal position is a dot.
pub fn cell(grid: &Grid, place: u64) -> String {
    grid.value(place)
        .map_or_else(|| "·".to_string(), |value| value.to_string())
}

/// As a question would write it. An illegal position is empty.
fn position(grid: &Grid, place: u64) -> String {
    let number = |(axis, number): (&Axis, i64)| {
        if axis.name == "last" {
            format!("last: {number}")
        } else {
            number.to_string()
        }
    };
    let game = if grid.game.contains('+') {
        format!("({})", grid.game)
    } else {
        grid.game.clone()
    };
    let numbers = grid
        .axes
        .iter()
        .zip(grid.numbers(place))
        .map(number)
        .join(", ");
    grid.value(place)
        .map(|_| format!("{game}({numbers})"))
        .unwrap_or_default()
}

/// Of more than two fields, no values are shown.
pub fn values(grid: &Grid, style: Style) -> Vec<Block> {
    let cells = grid.places().map(|place| cell(grid, place)).collect_vec();
    laid_out(
        grid,
        "g",
        &cells,
        || grid.places().map(|place| position(grid, place)).collect(),
        style,
    )
}

/// `name` says what the cells hold, and `positions` gives the position of each.
pub fn laid_out(
    grid: &Grid,
    name: &str,
    cells: &[String],
    positions: impl FnOnce() -> Vec<String>,
    style: Style,
) -> Vec<Block> {
    let widest = cells
        .iter()
        .map(|text| text.chars().count())
        .max()
        .unwrap_or(1);
    let fitting = |label: usize, heading: usize| {
        match style.format {
            Format::Latex => super::latex::fitting_columns(label, widest.max(heading)),
            Format::Markdown | Format::Html => PAGE_COLUMNS * 3 / (widest.max(heading) + 1).max(3),
            _ => style.width.saturating_sub(label + 1) / (widest.max(heading) + 1),
        }
        .max(1)
    };
    let digits = |axis: &Axis| axis.end().to_string().len();
    let laid_out = |cells: &[String]| match (&grid.varying()[..], grid.period) {
        ([axis], Some(shape)) if shape.period.to_index() <= fitting(digits(axis), 3) => {
            vec![by_period(axis, grid.start, cells, shape.period.to_index())]
        }
        ([axis], _) => strips(
            axis,
            grid.start,
            (name, cells),
            fitting(axis.name.chars().count().max(name.len()), digits(axis)),
        ),
        ([rows, columns], _) => {
            let label = rows.name.chars().count() + columns.name.chars().count() + 3;
            let is_cut = style.cuts_wide_grids || style.format == Format::Latex;
            let across = if is_cut {
                fitting(label.max(digits(rows)), digits(columns))
            } else {
                usize::MAX
            };
            by_rows(rows, columns, grid.start, cells, across)
        }
        _ => Vec::new(),
    };
    let positions = match style.format {
        Format::Html => laid_out(&positions()),
        _ => Vec::new(),
    };
    let table = |(rows, positions)| {
        Block::Table(Cells {
            rows,
            wordy: vec![0],
            marks_zeros: true,
            is_tight: true,
            positions,
            ..Cells::default()
        })
    };
    laid_out(cells)
        .into_iter()
        .zip(positions.into_iter().chain(std::iter::repeat(Vec::new())))
        .map(table)
        .collect()
}

type Rows = Vec<Vec<String>>;

fn row(label: impl ToString, cells: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    std::iter::once(label.to_string())
        .chain(cells.into_iter().map(|cell| cell.to_string()))
        .collect()
}

fn by_period(axis: &Axis, start: u64, cells: &[String], period: usize) -> Rows {
    let rows = cells
        .chunks(period)
        .zip((start..).step_by(period))
        .map(|(cells, place)| row(axis.at(place), cells));
    std::iter::once(row(&axis.name, (0..period).map(|step| format!("+{step}"))))
        .chain(rows)
        .collect()
}

fn strips(axis: &Axis, start: u64, (name, cells): (&str, &[String]), fitting: usize) -> Vec<Rows> {
    let length = match fitting {
        _ if fitting >= cells.len() => fitting,
        10.. => fitting / 10 * 10,
        _ => fitting,
    };
    let strip = |(cells, first): (&[String], u64)| {
        let numbers = (first..first + cells.len() as u64).map(|place| axis.at(place));
        vec![row(&axis.name, numbers), row(name, cells)]
    };
    cells
        .chunks(length)
        .zip((start..).step_by(length))
        .map(strip)
        .collect()
}

fn by_rows(rows: &Axis, columns: &Axis, start: u64, cells: &[String], across: usize) -> Vec<Rows> {
    let size = columns.size().to_index();
    let block = |first: usize| {
        let shown = first..size.min(first.saturating_add(across));
        let heading = row(
            format!("{} \\ {}", rows.name, columns.name),
            shown.clone().map(|place| columns.at(place as u64)),
        );
        let lines = cells
            .chunks(size)
            .zip(start / size as u64..)
            .map(|(cells, place)| row(rows.at(place), &cells[shown.clone()]));
        std::iter::once(heading).chain(lines).collect()
    };
    (0..size).step_by(across).map(block).collect()
}

/// Positions that no line end breaks apart.
pub fn tuples(positions: &[Vec<i64>]) -> String {
    let written = |numbers: &Vec<i64>| match &numbers[..] {
        [pile] => pile.to_string(),
        _ => format!("({})", numbers.iter().format(",\u{a0}")),
    };
    positions.iter().map(written).join(", ")
}

fn p_positions(grid: &Grid, style: Style) -> String {
    let list = tuples(&grid.p_positions);
    match grid.p_count - grid.p_positions.len() as u64 {
        _ if list.is_empty() => "P-positions: none here".to_string(),
        0 => format!("P-positions: {list}"),
        more => format!(
            "P-positions: {list}, and {more} more; {} lists every value",
            style.controls.csv()
        ),
    }
}

pub fn order_note(reach: &Reach) -> Option<&'static str> {
    reach
        .is_sorted
        .then_some("The order of a sum does not matter, so each is shown once, sorted.")
}

/// A label that needs no brackets beside others.
pub fn bracketed(label: &str) -> String {
    let is_form = label.ends_with('}') && label.contains(" | ");
    if label.contains(',') && !label.ends_with(')') && !is_form {
        format!("({label})")
    } else {
        label.to_string()
    }
}

/// The first few labels, or else `none`.
pub fn options<'l>(labels: impl ExactSizeIterator<Item = &'l str>, none: &str) -> String {
    let count = labels.len();
    let more = (count > MOST_OPTIONS).then(|| format!("… ({count} in all)"));
    labels
        .take(MOST_OPTIONS)
        .map(bracketed)
        .chain(more)
        .chain((count == 0).then(|| none.to_string()))
        .join(", ")
}

fn positions(reach: &Reach) -> Cells {
    let rows = reach.nodes.iter().map(|node| {
        let moves = options(
            node.options
                .iter()
                .map(|&option| reach.nodes[option].label.as_str()),
            "terminal",
        );
        let outcome = match node.value.outcome() {
            Outcome::N => String::new(),
            marked => marked.to_string(),
        };
        vec![
            bracketed(&node.label),
            node.value.to_string(),
            outcome,
            moves,
        ]
    });
    let positions = std::iter::once(Vec::new()).chain(
        reach
            .nodes
            .iter()
            .map(|node| vec![node.position.clone(); 2]),
    );
    Cells {
        positions: positions.collect(),
        ..Cells::with_words(&[0, 2, 3], &["position", "g", "", "moves to"], rows)
    }
}
