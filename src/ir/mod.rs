//! Values, compiled expressions and rules as plain data.

mod builtin;
mod display;
mod exact;
mod expr;
mod game;
mod kind;
mod position;
mod reliance;
mod set;
mod value;

pub use builtin::{Builtin, Fold, Question};
pub use display::joined;
pub use exact::{Exact, floor_times_root};
pub use expr::*;
pub use game::*;
pub use kind::Kind;
pub use position::{Fields, Part, Position};
pub use reliance::Reliance;
pub use set::{Generation, Generator, Range, Sequence, Set};
pub use value::{Function, ILLEGAL, Value};
