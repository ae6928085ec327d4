//! A language and solver for combinatorial games.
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
//!
//! | To | Use |
//! |---|---|
//! | Read results as data | [`answer`] |
//! | Ask about positions with no text | [`Session::game`], [`Session::position_of`], [`Session::value`] |
//! | Play move by move | [`Match`] |
//! | Write answers in any format | [`Answer::render`], [`Writer`] |
//! | Show progress, and stop | [`Settings::observer`], [`Stopper`] |
//! | Answer a text as it is edited, one statement at a time | [`Worksheet`] |
//! | Set a sheet in many versions, and mark answers to it | [`Sheet`] |
//! | Mark errors and complete words in an editor | [`Session::analyse`] |

#![warn(missing_docs)]
#![deny(clippy::cast_possible_truncation)]

pub mod answer;
mod assumptions;
mod budget;
mod canonical;
mod casts;
mod chance;
mod compile;
mod effort;
mod engine;
mod error;
mod eval;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod gauge;
mod groups;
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
mod whole;

pub use answer::{Answer, Diagnostic, Status, Summary};
pub use budget::{Observer, Stopper};
pub use gauge::Progress;
pub use interpret::{
    Analysis, Completions, Console, Entry, GameHandle, Import, Loader, Match, MoveHandle, Opponent,
    PositionHandle, Reading, Seat, Session, Settings, Sheet, Token, Vocabulary, Worksheet,
};
pub use report::{Controls, Format, Style, Writer};
pub use solve::Store;
pub use syntax::{Completeness, Request};
