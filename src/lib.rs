//! A language and solver for impartial games.
//!
//! A [`Session`] runs `.game` text and hands back each [`Answer`] as it comes.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! let mut session = grundy::Session::default();
//! let mut answers = Vec::new();
//! let summary = session.run("example", "take 1, 2, 6\ng(100)", |answer| {
//!     answers.push(answer.to_string());
//!     ControlFlow::Continue(())
//! });
//! assert_eq!(summary.status, grundy::Status::Success);
//! assert_eq!(answers, ["2"]);
//! ```

mod assumptions;
mod budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compile;
mod effort;
mod engine;
mod error;
mod eval;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod gauge;
mod interpret;
mod ir;
mod limits;
mod linear;
mod machine;
mod operators;
mod prove;
mod report;
mod solve;
mod source;
mod syntax;
#[cfg(any(test, fuzzing))]
mod testing;
mod theory;

pub use budget::Stopper;
pub use interpret::{Answer, Import, Loader, Session, Settings, Status, Summary};
