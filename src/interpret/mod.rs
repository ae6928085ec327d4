//! Runs statements and hands back answers as data. This is the library's door.

mod analysis;
mod definitions;
mod handles;
mod help;
mod imports;
mod joins;
mod matches;
mod pass;
mod play;
mod questions;
mod settings;
mod sheet;
mod statements;
mod subjects;
mod table;
mod transcript;
mod typed_move;
mod vocabulary;
mod warnings;
mod worksheet;

use std::ops::ControlFlow;
use std::rc::Rc;

use itertools::Itertools;

use crate::answer::Body;
use crate::budget::Budget;
use crate::compile::{Catalogue, Scope};
use crate::engine::Engine;
use crate::error::Result;
use crate::{Answer, Request, Summary, limits, syntax};
use definitions::{Headerless, Made};
use imports::Imports;
use pass::{Failure, Mode, Pass};

pub use analysis::Analysis;
pub use handles::{GameHandle, MoveHandle, PositionHandle};
pub use imports::{Import, Loader};
pub use matches::{Match, Reading, Seat};
pub use settings::{Console, Opponent, Settings};
pub use sheet::Sheet;
pub use vocabulary::{Completions, Token, Vocabulary};
pub use worksheet::{Entry, Worksheet};

/// Definitions, and what has been worked out from them.
pub struct Session {
    engine: Engine,
    state: State,
    imports: Imports,
    console: Option<Console>,
    opponent: Opponent,
    luck: u64,
    in_pieces: bool,
    /// Present in the copy that analyses a text.
    dry_run: Option<analysis::DryRun>,
}

/// What a failed run restores.
#[derive(Clone)]
struct State {
    scope: Rc<Scope>,
    /// The game that a further clause with no header would extend.
    open: Option<Headerless>,
    /// The statements that made the definitions, in order.
    made_by: Rc<Vec<Made>>,
}

impl State {
    fn new(scope: Scope) -> State {
        State {
            scope: Rc::new(scope),
            open: None,
            made_by: Rc::default(),
        }
    }
}

impl Default for Session {
    fn default() -> Session {
        Session::new(Settings::default())
    }
}

impl Session {
    /// The most bytes that one text may have.
    pub const LONGEST_TEXT: usize = limits::SOURCE_BYTES;

    /// With only the built-in games.
    pub fn new(settings: Settings) -> Session {
        let budget = Budget::new(
            settings.stopper,
            settings.memory_limit,
            settings.memory_meter.unwrap_or(|| 0),
        );
        budget.observer.replace(settings.observer);
        let mut scope = Scope::new(Rc::new(Catalogue::default()));
        scope.misere = settings.misere;
        let mut engine = Engine::new(budget, settings.store, settings.max_heap);
        engine.chance = crate::chance::Chance::new(settings.seed);
        Session {
            engine,
            state: State::new(scope),
            imports: Imports::new(settings.loader),
            console: settings.console,
            opponent: settings.opponent,
            luck: settings.luck,
            in_pieces: settings.in_pieces,
            dry_run: None,
        }
    }

    /// Runs a text, and gives each answer, warning and error to `listener` as it comes.
    ///
    /// `name` is the file's name: errors quote it, imports are relative to it, and rules with
    /// no header are named after it. A run that ends in an error defines nothing.
    pub fn run(
        &mut self,
        name: &str,
        text: &str,
        listener: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Summary {
        self.transact(Mode::Everything, listener, |session, pass| {
            session.run_text(name, text, pass)
        })
    }

    /// Like [`Session::run`], but of the questions only checks, claims and proofs are answered.
    pub fn check(
        &mut self,
        name: &str,
        text: &str,
        listener: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Summary {
        self.transact(Mode::Checks, listener, |session, pass| {
            session.run_text(name, text, pass)
        })
    }

    /// Like [`Session::run`], but no question is answered.
    pub fn define(
        &mut self,
        name: &str,
        text: &str,
        listener: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Summary {
        self.transact(Mode::Definitions, listener, |session, pass| {
            session.run_text(name, text, pass)
        })
    }

    /// Like [`Session::run`] for a line at a prompt, which shows a rule again when it adds to it.
    pub fn run_typed(
        &mut self,
        name: &str,
        text: &str,
        listener: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Summary {
        self.transact(Mode::Everything, listener, |session, pass| {
            pass.is_typed = true;
            session.run_text(name, text, pass)
        })
    }

    /// Runs a file in place of its earlier version. Gives whether its definitions now stand.
    pub fn reload(
        &mut self,
        name: &str,
        text: &str,
        listener: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> bool {
        let summary = self.transact(Mode::Everything, listener, |session, pass| {
            session.forget_file(name);
            session.state.open = None;
            Rc::make_mut(&mut session.state.made_by).push(Made::Break);
            session.run_text(name, text, pass)?;
            session.state.open = None;
            Ok(())
        });
        !summary.stopped_early && !summary.met_limit
    }

    /// Imports a file, as `import` does.
    pub fn load(&mut self, path: &str, listener: impl FnMut(Answer) -> ControlFlow<()>) -> Summary {
        self.transact(Mode::Definitions, listener, |session, pass| {
            Ok(session.import("", path, pass)?)
        })
    }

    /// Asks one kind of question about what the user wrote in a field or an argument.
    ///
    /// ```
    /// use grundy::{Request, Session, answer::Body};
    /// use std::ops::ControlFlow;
    ///
    /// let mut period = None;
    /// Session::default().ask("game", Request::Period, "kayles", |answer| {
    ///     if let Body::Period(found) = answer.body {
    ///         period = found.period;
    ///     }
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(period, Some(12));
    /// ```
    pub fn ask(
        &mut self,
        name: &str,
        request: Request,
        operands: &str,
        listener: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Summary {
        self.transact(Mode::Everything, listener, |session, pass| {
            let statements = session.parse(&syntax::source(name, operands)?, Some(request), &[])?;
            session.run_statements(name, &statements, pass)
        })
    }

    /// Whether the user has defined this name.
    pub fn defines(&self, name: &str) -> bool {
        self.state.scope.get(name).is_some()
    }

    /// For people: a line for each table, search and proved fact so far.
    pub fn methods(&self) -> Vec<String> {
        let facts = self
            .engine
            .lemmas()
            .map(|lemma| format!("{}: proved that {}", lemma.subject, lemma.claim()));
        self.engine.methods().chain(facts.sorted()).collect()
    }

    fn transact(
        &mut self,
        mode: Mode,
        mut listener: impl FnMut(Answer) -> ControlFlow<()>,
        work: impl FnOnce(&mut Session, &mut Pass) -> Result<(), Failure>,
    ) -> Summary {
        let (before, mut pass) = (self.state.clone(), Pass::new(mode, &mut listener));
        self.imports.forget();
        self.engine.budget.begin_call();
        if let Err(failure) = limits::with_stack(|| work(self, &mut pass)) {
            pass.fail(failure);
            pass.summary.stopped_early = true;
        }
        if pass.summary.stopped_early || pass.summary.met_limit {
            self.state = before;
        } else if self.in_pieces && mode == Mode::Everything && !pass.headings.is_empty() {
            pass.say(Body::Headings {});
        }
        self.engine.save_tables();
        pass.summary
    }
}
