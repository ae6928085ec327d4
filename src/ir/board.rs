//! A rectangle of cells, each of which holds one character.

use std::fmt;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use crate::error::{Error, Result, counted};
use crate::limits;

pub const EMPTY: char = '.';
pub const BLOCKED: char = '#';
/// In a pattern, it matches any piece.
pub const ANY: char = '?';

/// A row and a column, both from 0.
pub type Cell = (usize, usize);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    /// Its rows and columns. With no cell, both are 0.
    size: Cell,
    /// Row by row.
    pieces: Box<[char]>,
}

/// One of the eight ways to turn and mirror a rectangle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Symmetry {
    /// Rows become columns, before anything is flipped.
    pub transposes: bool,
    pub flips_rows: bool,
    pub flips_columns: bool,
}

impl Symmetry {
    /// The first changes nothing, and the first four keep rows as rows.
    pub fn all() -> impl Iterator<Item = Symmetry> + Clone {
        (0..8).map(|bits| Symmetry {
            flips_rows: bits & 1 != 0,
            flips_columns: bits & 2 != 0,
            transposes: bits & 4 != 0,
        })
    }

    pub fn size(self, (rows, columns): Cell) -> Cell {
        if self.transposes {
            (columns, rows)
        } else {
            (rows, columns)
        }
    }

    /// Where a cell of a rectangle of this size goes.
    pub fn image(self, cell: Cell, size: Cell) -> Cell {
        let ((row, column), (rows, columns)) = (self.size(cell), self.size(size));
        (
            if self.flips_rows { rows - 1 - row } else { row },
            if self.flips_columns {
                columns - 1 - column
            } else {
                column
            },
        )
    }
}

fn check_size((rows, columns): Cell) -> Result<()> {
    match rows.saturating_mul(columns) <= limits::BOARD_CELLS {
        true => Ok(()),
        false => Err(Error::limit(format!(
            "a board may have at most {} cells",
            limits::BOARD_CELLS
        ))),
    }
}

/// Whether a board of one row was more likely meant as several.
fn has_foreign_separator(row: &str) -> bool {
    row.trim_matches('/').contains('/') || row.contains("\\n")
}

impl Board {
    pub fn filled(size: Cell, piece: char) -> Result<Board> {
        check_size(size).map(|()| Board::from_fn(size, |_| piece))
    }

    /// For a size that is known to be within the limit.
    pub fn from_fn(size: Cell, piece: impl FnMut(Cell) -> char) -> Board {
        let size = if size.0.min(size.1) == 0 {
            (0, 0)
        } else {
            size
        };
        Board {
            size,
            pieces: (0..size.0)
                .cartesian_product(0..size.1)
                .map(piece)
                .collect(),
        }
    }

    pub fn from_rows(rows: &[Vec<char>]) -> Result<Board> {
        let size = (rows.len(), rows.first().map_or(0, Vec::len));
        if let Some((place, row)) = rows.iter().find_position(|row| row.len() != size.1) {
            let (first, other) = (counted(size.1, "cell"), counted(row.len(), "cell"));
            return Err(Error::input(format!(
                "row 1 of this board has {first}, but row {} has {other}",
                place + 1
            ))
            .help("give every row the same length; `#` can fill a gap"));
        }
        check_size(size).map(|()| Board::from_fn(size, |(row, column)| rows[row][column]))
    }

    /// From what stands between the quotes.
    pub fn parse(text: &str) -> Result<Board> {
        let text = text
            .nfc()
            .collect::<String>()
            .replace('｜', "|")
            .replace('．', ".");
        let lines = match text.contains('\n') {
            true => text
                .trim()
                .lines()
                .map(|line| line.trim().trim_matches('|'))
                .collect(),
            false => vec![&text[..]],
        };
        let rows = lines.iter().flat_map(|line| line.split('|')).collect_vec();
        let (problem, help) = match rows
            .iter()
            .flat_map(|row| row.chars())
            .find(|&c| c.is_whitespace() || c == '…' || c.width().unwrap_or(0) == 0)
        {
            Some('…') => (
                "`…` is one character, which an editor has made of three dots".to_string(),
                "type three separate dots for three cells",
            ),
            Some(c) if c.is_whitespace() => (
                "a row of a board cannot hold a space".to_string(),
                "write each cell as one character, with `.` for an empty one and `|` between rows: `\"..x|...\"`",
            ),
            Some(c) => (
                format!(
                    "this board holds the invisible character {}",
                    c.escape_unicode()
                ),
                "write each cell as one plain character",
            ),
            None if matches!(rows[..], [only] if has_foreign_separator(only)) => (
                "this seems to be a board of several rows".to_string(),
                "put `|` between the rows: `\"...|...\"`",
            ),
            None => {
                return Board::from_rows(
                    &rows.iter().map(|row| row.chars().collect()).collect_vec(),
                );
            }
        };
        Err(Error::input(problem).help(help))
    }

    pub fn size(&self) -> Cell {
        self.size
    }

    pub fn pieces(&self) -> &[char] {
        &self.pieces
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, char)> + Clone {
        (0..self.size.0)
            .cartesian_product(0..self.size.1)
            .zip(self.pieces.iter().copied())
    }

    pub fn rows(&self) -> impl Iterator<Item = &[char]> {
        self.pieces.chunks(self.size.1.max(1))
    }

    /// Its place among `pieces`.
    pub fn place(&self, (row, column): Cell) -> usize {
        row * self.size.1 + column
    }

    pub fn cell_at(&self, place: usize) -> Cell {
        (place / self.size.1, place % self.size.1)
    }

    pub fn get(&self, cell: Cell) -> Option<char> {
        (cell.0 < self.size.0 && cell.1 < self.size.1).then(|| self[cell])
    }

    pub fn with(&self, changes: impl IntoIterator<Item = (Cell, char)>) -> Board {
        let mut board = self.clone();
        changes
            .into_iter()
            .for_each(|(cell, piece)| board.pieces[self.place(cell)] = piece);
        board
    }

    /// The cells of `after` that differ. Where one board is smaller, it counts as empty.
    pub fn changes_to(&self, after: &Board) -> Vec<(Cell, char)> {
        let cells =
            (0..self.size.0.max(after.size.0)).cartesian_product(0..self.size.1.max(after.size.1));
        let cells = cells.map(|cell| (cell, after.get(cell).unwrap_or(EMPTY)));
        cells
            .filter(|&(cell, piece)| piece != self.get(cell).unwrap_or(EMPTY))
            .collect()
    }

    pub fn turned(&self, symmetry: Symmetry) -> Board {
        let mut image = Board {
            size: symmetry.size(self.size),
            pieces: self.pieces.clone(),
        };
        for (cell, piece) in self.cells() {
            image.pieces[image.place(symmetry.image(cell, self.size))] = piece;
        }
        image
    }

    /// Boards of one row, side by side.
    pub fn joined<'b>(boards: impl Iterator<Item = &'b Board>) -> Result<Board> {
        let mut row = Vec::new();
        for board in boards {
            if board.size.0 > 1 {
                return Err(Error::input("only boards of one row can be joined")
                    .help("to play on several boards, give them all to the game: `cram(a, b)`"));
            }
            row.extend_from_slice(&board.pieces);
            check_size((1, row.len()))?;
        }
        Board::from_rows(&[row])
    }
}

impl std::ops::Index<Cell> for Board {
    type Output = char;

    fn index(&self, cell: Cell) -> &char {
        &self.pieces[self.place(cell)]
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.rows().map(String::from_iter).join("|");
        match self.size.0 == 1 && has_foreign_separator(&text) {
            true => write!(f, "\"{}\"", text.chars().format("\" + \"")),
            false => write!(f, "\"{text}\""),
        }
    }
}
