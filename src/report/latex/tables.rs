//! A `tabular` breaks neither across nor down, so a table is cut into pieces that fit a page.
//! Widths are in tenths of a digit.

use itertools::Itertools;

use super::characters::{escaped, width};
use crate::report::document::Cells;

/// `article` has room for 66 digits at 12pt, and for 69 at 10pt.
const PAGE_WIDTH: usize = 660;
const COLUMN_GAP: usize = 24;
/// Rather than wrap words more tightly than this, the columns are cut into groups.
const NARROWEST_WRAPPED: usize = 140;
const LINES_TO_A_PAGE: usize = 32;

/// How many columns of so many digits fit beside a label of so many characters.
pub fn fitting_columns(label: usize, digits: usize) -> usize {
    PAGE_WIDTH.saturating_sub(10 * label + COLUMN_GAP) / (10 * digits + COLUMN_GAP)
}

fn total(widths: impl Iterator<Item = usize>) -> usize {
    widths.map(|width| width + COLUMN_GAP).sum()
}

/// The widest columns of words give way first.
fn column_widths(cells: &Cells) -> Vec<usize> {
    let natural = |column: usize| {
        cells
            .rows
            .iter()
            .filter_map(|row| row.get(column))
            .map(|text| width(text))
            .max()
            .unwrap_or(0)
    };
    let natural = (0..cells.column_count()).map(natural).collect_vec();
    let capped = |cap: usize| {
        let widths = natural.iter().enumerate();
        widths
            .map(|(column, &own)| {
                if cells.wordy.contains(&column) {
                    own.min(cap)
                } else {
                    own
                }
            })
            .collect_vec()
    };
    let mut fitting = (NARROWEST_WRAPPED..=PAGE_WIDTH)
        .rev()
        .step_by(10)
        .map(capped);
    fitting
        .find(|widths| total(widths.iter().copied()) <= PAGE_WIDTH)
        .unwrap_or_else(|| {
            let label = natural.first().map_or(0, |&own| own.min(NARROWEST_WRAPPED));
            let room = PAGE_WIDTH - label - 2 * COLUMN_GAP;
            std::iter::once(label)
                .chain(natural.iter().skip(1).map(|&own| own.min(room)))
                .collect()
        })
}

/// The columns of each piece. Every piece begins with the first column.
fn column_groups(widths: &[usize]) -> Vec<Vec<usize>> {
    let mut groups = vec![vec![0]];
    for column in 1..widths.len() {
        match groups.last_mut() {
            Some(group)
                if total(group.iter().chain([&column]).map(|&own| widths[own])) <= PAGE_WIDTH =>
            {
                group.push(column)
            }
            _ => groups.push(vec![0, column]),
        }
    }
    groups
}

/// Breaks after a bracket and a comma if it can, so that a position stays whole; else at a space.
fn wrapped(mut text: &str, room: usize) -> Vec<&str> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let mut used = 0;
        let overflows = |(_, c): &(usize, char)| {
            used += width(c.encode_utf8(&mut [0; 4]));
            used > room
        };
        let end = match text.char_indices().find(overflows) {
            None => text.len(),
            Some((0, c)) => c.len_utf8(),
            Some((end, _)) => {
                let after = |mark: &str| text[..end].rfind(mark).map(|place| place + mark.len());
                after("),").or_else(|| after(" ")).unwrap_or(end)
            }
        };
        lines.push(text[..end].trim_end());
        text = text[end..].trim_start();
    }
    lines
}

/// One row, as lines of a `tabular`.
fn lines(cells: &Cells, row: usize, columns: &[usize], widths: &[usize]) -> Vec<String> {
    let present = columns
        .iter()
        .filter_map(|&column| {
            Some((
                column,
                wrapped(cells.rows[row].get(column)?, widths[column]),
            ))
        })
        .collect_vec();
    let height = present
        .iter()
        .map(|(_, lines)| lines.len())
        .fold(1, usize::max);
    let line = |line: usize| {
        let cell = |(column, lines): &(usize, Vec<&str>)| match lines.get(line) {
            Some(text) if cells.stands_out(row, *column) => {
                format!(r"\textbf{{{}}}", escaped(text))
            }
            text => escaped(text.unwrap_or(&"")),
        };
        let is_ruled = cells.has_total && row + 1 == cells.rows.len() && line == 0;
        format!(
            r"{}{} \\",
            if is_ruled { "\\hline\n" } else { "" },
            present.iter().map(cell).format(" & ")
        )
    };
    (0..height).map(line).collect()
}

pub fn text(cells: &Cells) -> String {
    let (widths, mut pieces) = (column_widths(cells), Vec::new());
    for columns in column_groups(&widths) {
        let mut layout: String = columns
            .iter()
            .map(|column| {
                if cells.wordy.contains(column) {
                    'l'
                } else {
                    'r'
                }
            })
            .collect();
        layout.insert(1, '|');
        let heading = lines(cells, 0, &columns, &widths).join("\n");
        let body = (1..cells.rows.len())
            .flat_map(|row| lines(cells, row, &columns, &widths))
            .collect_vec();
        for page in body.chunks(LINES_TO_A_PAGE).pad_using(1, |_| &[]) {
            pieces.push(format!(
                "\\begin{{flushleft}}\n\\begin{{tabular}}{{{layout}}}\n{heading}\n\\hline\n{}\n\\end{{tabular}}\n\\end{{flushleft}}",
                page.join("\n")
            ));
        }
    }
    pieces.join("\n")
}
