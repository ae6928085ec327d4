//! What a front end chooses and supplies.

use std::rc::Rc;

use crate::solve::Store;
use crate::{Loader, Observer, Stopper, limits};

/// Gives the player's next line, or `None` when there are no more.
pub type Console = Box<dyn FnMut() -> Option<String>>;

/// Who plays against the person in `play`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Opponent {
    /// It errs in this many of 100 turns.
    Solver(u8),
    /// Another, at the same console.
    Person,
}

/// How a [`Session`](crate::Session) runs. Start from `Settings::default()`.
///
/// ```
/// use grundy::{Session, Settings, answer::Cause};
/// use std::ops::ControlFlow;
///
/// let (mut settings, mut calls) = (Settings::default(), 0);
/// settings.observer = Some(Box::new(move |_progress| {
///     calls += 1;
///     if calls < 20 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
/// }));
/// let stopped = Session::new(settings).evaluate("g(0.6(10^7))").unwrap_err();
/// assert_eq!(stopped.cause, Cause::Interrupted);
/// ```
#[non_exhaustive]
pub struct Settings {
    /// Play every game misère.
    pub misere: bool,
    /// The most memory to use, in bytes.
    pub memory_limit: usize,
    /// Gives the bytes now in use. Without it, the limit applies to each table or list alone.
    pub memory_meter: Option<fn() -> usize>,
    /// Reads the files that `import` names. Without it, `import` is an error.
    pub loader: Option<Loader>,
    /// Stops the session from another thread.
    pub stopper: Stopper,
    /// Follows and stops the session on its own thread.
    pub observer: Option<Observer>,
    /// Where `play` reads its moves. Without it, `play` is an error.
    pub console: Option<Console>,
    /// Who a match starts against.
    pub opponent: Opponent,
    /// Any number. It decides when a solver errs, and how.
    pub luck: u64,
    /// It decides what `random` picks: the same on every machine, and in every release.
    pub seed: u64,
    /// Where long tables are kept.
    pub store: Option<Rc<dyn Store>>,
    /// The largest pile that `period` looks at, however long that takes.
    pub max_heap: Option<usize>,
    /// The answers go to a [`Writer`](crate::Writer), so a long table may come in pieces, and a heading on its own.
    pub in_pieces: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            misere: false,
            memory_limit: limits::DEFAULT_MEMORY,
            memory_meter: None,
            loader: None,
            stopper: Stopper::default(),
            observer: None,
            console: None,
            opponent: Opponent::Solver(0),
            luck: 0,
            seed: 1,
            store: None,
            max_heap: None,
            in_pieces: false,
        }
    }
}
