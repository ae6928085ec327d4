//! Values, compiled expressions and rules as plain data.

mod binding;
mod builtin;
mod clause;
mod display;
mod exact;
mod expr;
mod game;
mod kind;
mod position;
mod reliance;
mod set;
mod value;
mod watch;

pub use binding::Origin;
pub use builtin::*;
pub use clause::*;
pub use display::joined;
pub use exact::{Exact, floor_times_root};
pub use expr::*;
pub use game::*;
pub use kind::Kind;
pub use position::{Fields, Part, Position};
pub use reliance::Reliance;
pub use set::{Generation, Generator, Range, Sequence, Set};
pub use value::{Function, ILLEGAL, Value};
pub use watch::{Track, Tracks, Trend, Watch};
