//! A position as something to draw.

use crate::theory::Player;

/// All that there is to see of a position.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// In the order of its parts.
    pub figures: Vec<Figure>,
}

/// One pile, board, set or graph.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// As in "pile 2". It is empty where the figure is the whole position.
    pub label: String,
    /// What it shows.
    pub shape: Shape,
}

/// Each kind of [`Figure`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// Stones.
    #[non_exhaustive]
    Pile {
        /// How many.
        size: i64,
        /// Which part of a sum it belongs to, and which of that part's numbers it is, both from 0.
        at: [usize; 2],
    },
    /// What has no picture, or is too large for one.
    Text(String),
    /// A board, a game's `picture`, or coins.
    #[non_exhaustive]
    Cells {
        /// One character for each cell, of which `.` is empty and `#` blocked.
        rows: Vec<Vec<char>>,
        /// The number of the first row and column.
        first: i64,
        /// Whether `H` and `T` are heads and tails.
        are_coins: bool,
    },
    /// The members of a set.
    Members(Vec<String>),
    /// A graph.
    Network(Network),
    /// From `explain temperature(x)`.
    Thermograph(super::Thermograph),
}

/// Vertices and edges. Those that play has removed are still listed, so that the rest keep their places.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Network {
    /// Each name, and whether it is still there.
    pub vertices: Vec<(String, bool)>,
    /// The places of both ends, and whether it is still there.
    pub edges: Vec<([usize; 2], bool)>,
    /// For each edge, the player whose it is.
    pub owners: Vec<Option<Player>>,
    /// Whether the edges are arrows.
    pub is_directed: bool,
    /// The place of the vertex on which each token stands.
    pub tokens: Vec<usize>,
}

/// Something in a [`Drawing`] that a move can touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    /// A place in [`Drawing::figures`].
    pub figure: usize,
    /// Cells count row by row from 0. A graph's edges count on after its vertices.
    pub place: usize,
}
