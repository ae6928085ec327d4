//! What `change` and `forbid` do with a small board: lay it on a large one.

use itertools::Itertools;

use super::{ANY, Board, Cell, Symmetry, Value};
use crate::error::{Error, Result};
use crate::operators::Direction;

/// One way round of a `change`. For a `forbid`, both sides are the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Change {
    pub from: Board,
    pub to: Board,
}

const DIRECTIONS: [Direction; 3] = [
    Direction::Unsaid,
    Direction::AsDrawn,
    Direction::AnyWayRound,
];

/// A direction is passed to a function as a number.
impl Direction {
    pub fn value(self) -> Value {
        Value::Int(self as i64)
    }

    pub fn of(value: &Value) -> Option<Direction> {
        DIRECTIONS
            .into_iter()
            .find(|direction| direction.value() == *value)
    }
}

impl Change {
    /// Each distinct way round.
    pub fn all(from: &Board, to: &Board, direction: Direction) -> Result<Vec<Change>> {
        if from.size() != to.size() {
            return Err(Error::input(format!("{from} and {to} differ in shape"))
                .help("a `change` alters cells where they lie, so both sides need the same rows and columns"));
        }
        if from
            .pieces()
            .iter()
            .zip(to.pieces())
            .any(|(&old, &new)| new == ANY && old != ANY)
        {
            return Err(Error::input(format!("a `?` in {to} stands where {from} has a piece"))
                .help("`?` leaves a cell as it is, and cannot carry a piece elsewhere; name the piece, as in `change \"x.\" to \".x\"`"));
        }
        if direction == Direction::Unsaid && from.pieces().len() > 1 {
            return Err(Direction::missing());
        }
        let symmetries = Symmetry::all().take(if direction == Direction::AnyWayRound {
            8
        } else {
            1
        });
        let change = Change {
            from: from.clone(),
            to: to.clone(),
        };
        let mut ways = Vec::new();
        for way in symmetries.map(|symmetry| change.turned(symmetry)) {
            if !ways.contains(&way) {
                ways.push(way);
            }
        }
        Ok(ways)
    }

    pub fn turned(&self, symmetry: Symmetry) -> Change {
        Change {
            from: self.from.turned(symmetry),
            to: self.to.turned(symmetry),
        }
    }

    /// The top left cell of each place where it lies wholly on the board.
    pub fn corners(&self, board: &Board) -> impl Iterator<Item = Cell> + use<> {
        let ((rows, columns), (height, width)) = (board.size(), self.from.size());
        (0..(rows + 1).saturating_sub(height))
            .cartesian_product(0..(columns + 1).saturating_sub(width))
    }

    /// The pieces that it needs, and where.
    pub fn reads(&self, corner: Cell) -> impl Iterator<Item = (Cell, char)> {
        laid(&self.from, corner)
    }

    /// The pieces that it leaves, and where.
    pub fn writes(&self, corner: Cell) -> impl Iterator<Item = (Cell, char)> {
        laid(&self.to, corner)
    }

    pub fn matches(&self, board: &Board) -> impl Iterator<Item = Cell> {
        self.corners(board)
            .filter(|&corner| self.reads(corner).all(|(cell, piece)| board[cell] == piece))
    }
}

fn laid(pattern: &Board, (top, left): Cell) -> impl Iterator<Item = (Cell, char)> {
    let pieces = pattern.cells().filter(|&(_, piece)| piece != ANY);
    pieces.map(move |((row, column), piece)| ((top + row, left + column), piece))
}
