//! The few kinds of block that every written format can show, and their plain text.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::Style;
use super::outline::wrapped;
use crate::report::outline::Line;

/// A bold orange, which colour-blind readers can tell from plain text.
pub const HIGHLIGHT: &str = "\x1b[1;38;5;208m";
pub const PLAIN: &str = "\x1b[0m";

pub enum Block {
    /// The user's `##` lines.
    Heading(Vec<String>),
    /// A paragraph, in which backticks mark code, and `math` marks expressions.
    Text(String),
    Outline(Vec<Line>),
    Verbatim(String),
    Table(Cells),
    Figure(crate::answer::Figure),
    /// A link to a saved picture. Plain text has none.
    Picture {
        title: String,
        path: String,
    },
    /// The picture itself, which only HTML can hold.
    #[cfg(feature = "pictures")]
    Svg {
        title: String,
        svg: String,
    },
}

#[derive(Default)]
pub struct Cells {
    /// The first is the heading.
    pub rows: Vec<Vec<String>>,
    /// The columns that hold words rather than numbers.
    pub wordy: Vec<usize>,
    /// The cells are values, of which the zeros should stand out.
    pub marks_zeros: bool,
    /// The last row is the sum of the others.
    pub has_total: bool,
    /// In plain text, one space between columns is enough.
    pub is_tight: bool,
    /// In HTML, the position that each cell is about. It is laid out as `rows`, and empty where there is none.
    pub positions: Vec<Vec<String>>,
}

impl Block {
    pub fn line(text: impl Into<String>) -> Block {
        Block::Outline(vec![Line::whole(0, text)])
    }
}

impl Cells {
    pub fn with_words(
        wordy: &[usize],
        heading: &[&str],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Cells {
        let heading = heading.iter().map(|text| text.to_string()).collect();
        Cells {
            rows: std::iter::once(heading).chain(rows).collect(),
            wordy: wordy.to_vec(),
            ..Cells::default()
        }
    }

    pub fn column_count(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }

    pub fn stands_out(&self, row: usize, column: usize) -> bool {
        self.marks_zeros && row > 0 && column > 0 && self.rows[row][column] == "0"
    }

    fn text(&self, colour: bool) -> String {
        let width_of = |column: usize| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .map(|text| text.width())
                .max()
                .unwrap_or(0)
        };
        let mut widths = (0..self.column_count()).map(width_of).collect_vec();
        if self.marks_zeros {
            let widest = widths.iter().skip(1).copied().max().unwrap_or(0);
            widths.iter_mut().skip(1).for_each(|width| *width = widest);
        }
        let mut lines = Vec::new();
        for (row, cells) in self.rows.iter().enumerate() {
            let mut line = String::new();
            for (column, cell) in cells.iter().enumerate() {
                let gap = if self.is_tight && column > 1 {
                    1
                } else {
                    column.min(1) * 2
                };
                let padding = widths[column] - cell.width();
                let (before, after) = if self.wordy.contains(&column) {
                    (0, padding)
                } else {
                    (padding, 0)
                };
                line.extend(std::iter::repeat_n(' ', gap + before));
                match colour && self.stands_out(row, column) {
                    true => line.extend([HIGHLIGHT, cell, PLAIN]),
                    false => line += cell,
                }
                line.extend(std::iter::repeat_n(' ', after));
            }
            if self.has_total && row + 1 == self.rows.len() {
                lines.push("─".repeat(line.trim_end().width()));
            }
            lines.push(line.trim_end().to_string());
        }
        lines.join("\n")
    }
}

pub fn text(blocks: &[Block], style: Style) -> String {
    let mut text = String::new();
    for (index, block) in blocks.iter().enumerate() {
        let follows_table = index > 0
            && matches!(
                (&blocks[index - 1], block),
                (Block::Table(_), Block::Table(_))
            );
        text += if follows_table {
            "\n\n"
        } else if index > 0 {
            "\n"
        } else {
            ""
        };
        text += &match block {
            Block::Heading(lines) => lines.join("\n"),
            Block::Text(paragraph) => wrapped(paragraph, "", style.width),
            Block::Outline(lines) => super::outline::plain(lines, style.width).join("\n"),
            Block::Verbatim(text) => text.clone(),
            Block::Table(cells) => cells.text(style.colour),
            Block::Figure(figure) => figure.to_string(),
            #[cfg(feature = "pictures")]
            Block::Svg { title, .. } => title.clone(),
            Block::Picture { .. } => return text.trim_end().to_string(),
        };
    }
    text
}
