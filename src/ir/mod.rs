//! Values, compiled expressions and rules as plain data.

mod binding;
mod board;
mod builtin;
mod clause;
mod display;
mod exact;
mod expr;
mod game;
mod graph;
mod kind;
mod objects;
mod pattern;
mod position;
mod reliance;
mod set;
mod value;
mod watch;

pub use binding::Origin;
pub use board::{ANY, BLOCKED, Board, Cell, EMPTY, Symmetry};
pub use builtin::*;
pub use clause::*;
pub use display::joined;
pub use exact::{Exact, floor_times_root};
pub use expr::*;
pub use game::*;
pub use graph::{Graph, edge};
pub use kind::Kind;
pub use objects::Objects;
pub use pattern::Change;
pub use position::{Fields, Part, Position, cancel_coins};
pub use reliance::Reliance;
pub use set::{Generation, Generator, Range, Sequence, Set};
pub use value::{Function, ILLEGAL, Value};
pub use watch::{Track, Tracks, Trend, Watch};
