//! Tables for other programs: CSV, and the OEIS's b-files. Illegal positions are left out.

use std::fmt::Write;

use crate::Diagnostic;
use crate::answer::{Cause, Grid, Grundy, Node, Table};
use crate::report::Controls;

pub const REACH_COLUMNS: [&str; 4] = ["position", "g", "outcome", "terminal"];

pub fn columns(grid: &Grid) -> impl Iterator<Item = &str> {
    grid.axes.iter().map(|axis| axis.name.as_str()).chain(["g"])
}

/// Refuses what a b-file cannot hold. `last_index` carries over from one stretch of a table to the next.
pub fn check_bfile(
    table: &Table,
    last_index: &mut Option<i64>,
    controls: Controls,
) -> Result<(), Diagnostic> {
    let csv = controls.csv();

    let grid = match table {
   Table::Grid(grid) if grid.varying().len() == 1 => grid,
        Table::Outcomes(_) => return Err(Diagnostic::error(Cause::Input, "a b-file lists Grundy values, and this game has none").with_help(format!("use {csv}, which holds any table"))),
   _ => return Err(Diagnostic::error(Cause::Input, "a b-file lists the values along one number, and this table has more").with_help(format!("vary one field, as in `table wythoff 3..3, 0..100` or `table fibonacci_nim 0..100`, or use {csv}"))),
 };
    let refuse = |fault: String| {
        Err(Diagnostic::error(
            Cause::Input,
            format!("a b-file needs whole numbers at consecutive indices, but {fault}"),
        )
        .with_help(format!("use {csv}, which holds any table")))
    };
    last_index.take_if(|_| grid.start == 0);
    for (index, value) in indexed(grid) {
        if let Some(last) = last_index
            .replace(index)
            .filter(|last| last.checked_add(1) != Some(index))
        {
            return refuse(format!("{index} follows {last}"));
        }
        if let Grundy::Infinite(_) = value {
            return refuse(format!("the value at {index} is {value}"));
        }
    }
    Ok(())
}

/// Each value, with the one number that varies.
fn indexed(grid: &Grid) -> impl Iterator<Item = (i64, Grundy)> {
    let along = grid
        .axes
        .iter()
        .position(|axis| axis.size() > 1)
        .unwrap_or(0);
    grid.rows()
        .map(move |(numbers, value)| (numbers.as_ref()[along], value))
}

fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches('"')
        .starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Whether a spreadsheet would show it as a number, a date or a truth value that reads otherwise.
fn would_be_retyped(cell: &str) -> bool {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    /// A spreadsheet keeps 15 digits.
    const LONGEST_CODE: usize = 16;

    let cell = cell.to_lowercase();
    let word = cell.replace(|c: char| c.is_ascii_digit() || ".,-+/:%$ ".contains(c), "");
    let is_month = word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(&word));
    let is_numeric = word.is_empty() || is_month || word == "e" && !cell.starts_with('e');
    // As a number, a short code still names the same game.
    let is_code = cell.len() <= LONGEST_CODE
        && cell
            .replacen('.', "", 1)
            .bytes()
            .all(|byte| byte.is_ascii_digit());
    cell == "true"
        || cell == "false"
        || is_numeric && cell.contains(|c: char| c.is_ascii_digit()) && !is_code
}

/// A name as a cell that stays text. An apostrophe in front is how spreadsheets mark that.
pub fn text_cell(text: &str) -> String {
    let mark = if is_formula(text) || would_be_retyped(text) {
        "'"
    } else {
        ""
    };
    format!("{mark}{text}")
}

/// Prose that stands in a CSV file, where each stretch between commas becomes a cell.
pub fn without_formulas(prose: &str) -> String {
    let guarded = |cell: &str| {
        let is_number = cell.trim_end_matches([',', '\n']).parse::<i64>().is_ok();
        if is_formula(cell) && !is_number {
            format!("'{cell}")
        } else {
            cell.to_string()
        }
    };
    prose.split_inclusive([',', '\n']).map(guarded).collect()
}

/// With no line end after the last record.
pub fn csv_text(records: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written = records
        .into_iter()
        .try_for_each(|record| writer.write_record(record));
    let bytes = written
        .ok()
        .and_then(|()| writer.into_inner().ok())
        .expect("rows of one length always go into memory");
    String::from_utf8_lossy(&bytes).trim_end().to_string()
}

pub fn csv(table: &Table) -> String {
    match table {
        Table::Grid(grid) => {
            // Numbers need no quoting, and there may be millions of them.
            let mut text =
                csv_text((grid.start == 0).then(|| columns(grid).map(text_cell).collect()));
            for (numbers, value) in grid.rows() {
                text.extend((!text.is_empty()).then_some('\n'));
                numbers
                    .as_ref()
                    .iter()
                    .for_each(|number| text.extend([itoa::Buffer::new().format(*number), ","]));
                match value {
                    Grundy::Finite(value) => text += itoa::Buffer::new().format(value),
                    infinite => text += &csv_text([vec![infinite.to_string()]]),
                }
            }
            text
        }
        Table::Outcomes(outcomes) => super::outcomes::csv(outcomes),
        Table::Reach(reach) => {
            let record = |node: &Node| {
                vec![
                    text_cell(&node.position),
                    node.value.to_string(),
                    node.value.outcome().to_string(),
                    node.options.is_empty().to_string(),
                ]
            };
            csv_text(
                std::iter::once(REACH_COLUMNS.map(String::from).to_vec())
                    .chain(reach.nodes.iter().map(record)),
            )
        }
    }
}

pub fn bfile(table: &Table) -> String {
    let Table::Grid(grid) = table else {
        return String::new();
    };
    let mut text = String::new();
    for (index, value) in indexed(grid) {
        let _ = writeln!(text, "{index} {value}");
    }
    text.pop();
    text
}
