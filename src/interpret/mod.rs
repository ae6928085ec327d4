//! Runs statements and hands back answers as data. This is the library's door.

mod answer;
mod definitions;

mod help;
mod imports;
mod joins;
#[cfg(feature = "cli")]
mod loading;
mod play;
mod questions;
mod subjects;
mod table;
#[cfg(feature = "cli")]
mod transcript;
mod typed_move;
mod warnings;

use std::ops::ControlFlow;
use std::rc::Rc;

pub use answer::{Answer, Status, Summary};
pub(crate) use answer::{Body, Listing, Problem};
use definitions::{Headerless, Made, Text};
#[cfg(feature = "cli")]
pub(crate) use help::topics;
use imports::Imports;
pub use imports::{Import, Loader};
pub(crate) use play::{Console, Event};
pub(crate) use table::Table;

use crate::budget::{Budget, Stopper};
use crate::compile::{Catalogue, Scope};
use crate::engine::Engine;
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::source::Span;
use crate::syntax::ast::StatementKind;
use crate::syntax::{
    ast, {self},
};

/// How a [`Session`] runs. Start from `Settings::default()`.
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
    /// Stops the session from outside.
    pub stopper: Stopper,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            misere: false,
            memory_limit: limits::DEFAULT_MEMORY,
            memory_meter: None,
            loader: None,
            stopper: Stopper::default(),
        }
    }
}

/// Definitions, and what has been worked out from them.
pub struct Session {
    pub(crate) engine: Engine,
    state: State,
    imports: Imports,
    /// Where `play` reads its moves.
    pub(crate) console: Option<Console>,
    /// The answers are printed in turn, so a large table may come in pieces, and a heading on its own.
    pub(crate) is_printed: bool,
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

/// Which statements of a text run. Definitions always do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Everything,
    Checks,
    Definitions,
}

/// One run of a text, and where its answers go.
struct Pass<'r> {
    mode: Mode,
    listener: &'r mut dyn FnMut(Answer) -> ControlFlow<()>,
    summary: Summary,
    /// The listener wants no more.
    is_over: bool,
    /// The `##` lines that wait for an answer to head.
    headings: Vec<String>,
    /// The text was typed at a prompt, where the lines before it are out of sight.
    is_typed: bool,
}

impl<'r> Pass<'r> {
    fn new(mode: Mode, listener: &'r mut dyn FnMut(Answer) -> ControlFlow<()>) -> Pass<'r> {
        Pass {
            mode,
            listener,
            summary: Summary::default(),
            is_over: false,
            headings: Vec::new(),
            is_typed: false,
        }
    }

    /// Keeps the `##` lines above a statement for the next answer, whichever statement gives it.
    fn meet(&mut self, statement: &ast::Statement) {
        let notes = &statement.notes[..];
        let headings = match statement.kind {
            StatementKind::Game(_) | StatementKind::Graph(_) => {
                let description = crate::compile::documentation(notes).len();
                &notes[..notes.len().saturating_sub(description + 1)]
            }
            _ => notes,
        };
        // Most of a sheet is skipped while it is checked, and so are the headings of those parts.
        if self.mode != Mode::Everything && !notes.is_empty() {
            self.headings.clear();
        }
        if !headings.is_empty() && !self.headings.is_empty() {
            self.headings.push(String::new());
        }
        self.headings.extend_from_slice(headings);
    }

    fn say(&mut self, body: Body) {
        self.summary.record(&body);
        let notes = match body {
            Body::Problem(_) => Vec::new(),
            _ => std::mem::take(&mut self.headings),
        };
        self.is_over |= (self.listener)(Answer { notes, body }).is_break();
    }

    fn warn(&mut self, error: Error) {
        self.say(Body::Problem(Problem {
            error,
            is_warning: true,
            statement: None,
        }));
    }

    fn fail(&mut self, error: Error, statement: Option<&Span>) {
        let error = statement.into_iter().fold(error, Error::at);
        self.say(Body::Problem(Problem {
            error,
            is_warning: false,
            statement: statement.cloned(),
        }));
    }
}

impl Default for Session {
    fn default() -> Session {
        Session::new(Settings::default())
    }
}

impl Session {
    pub fn new(settings: Settings) -> Session {
        let budget = Budget::new(
            settings.stopper,
            settings.memory_limit,
            settings.memory_meter.unwrap_or(|| 0),
        );
        let mut scope = Scope::new(Rc::new(Catalogue::default()));
        scope.misere = settings.misere;
        Session {
            engine: Engine::new(budget),
            state: State {
                scope: Rc::new(scope),
                open: None,
                made_by: Rc::default(),
            },
            imports: Imports::new(settings.loader),
            console: None,
            is_printed: false,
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
        mut listener: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Summary {
        self.run_as(Mode::Everything, name, text, &mut listener)
    }

    /// Like [`Session::run`], but of the questions only checks, claims and proofs are answered.
    pub fn check(
        &mut self,
        name: &str,
        text: &str,
        mut listener: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Summary {
        self.run_as(Mode::Checks, name, text, &mut listener)
    }

    fn run_as(
        &mut self,
        mode: Mode,
        name: &str,
        text: &str,
        listener: &mut dyn FnMut(Answer) -> ControlFlow<()>,
    ) -> Summary {
        self.transact(mode, listener, |session, pass| {
            session.run_text(name, text, pass)
        })
    }

    fn transact(
        &mut self,
        mode: Mode,
        listener: &mut dyn FnMut(Answer) -> ControlFlow<()>,
        work: impl FnOnce(&mut Session, &mut Pass) -> std::result::Result<(), Stopped>,
    ) -> Summary {
        let before = self.state.clone();
        let mut pass = Pass::new(mode, listener);
        self.imports.forget();
        pass.summary.stopped_early = limits::with_stack(|| work(self, &mut pass)).is_err();
        if pass.summary.stopped_early || pass.summary.met_limit {
            self.state = before;
        } else if self.is_printed && mode == Mode::Everything && !pass.headings.is_empty() {
            pass.say(Body::Headings);
        }
        self.engine.save_tables();
        pass.summary
    }

    fn run_text(
        &mut self,
        name: &str,
        text: &str,
        pass: &mut Pass,
    ) -> std::result::Result<(), Stopped> {
        let scope = &self.state.scope;
        let budget = &self.engine.budget;
        let room = budget
            .reserve(syntax::memory_needed(text))
            .map_err(|error| {
                error.help(format!(
                    "`{name}` is too long to read within it; allow more with `--memory SIZE`"
                ))
            });
        let parsed = room.and_then(|()| {
            budget.unwatched(|| syntax::parse(name, text, &|word| scope.get(word).is_some()))?
        });
        let statements = parsed.map_err(|error| stop(pass, error, None))?;
        let text = Text::new(name, &statements).map_err(|error| stop(pass, error, None))?;
        let mut next = 0;
        while let Some(statement) = statements.get(next).filter(|_| !pass.is_over) {
            pass.meet(statement);
            let result = self
                .check_keyword(statement)
                .and_then(|()| self.statement(&text, next, pass));
            self.engine
                .budget
                .assumptions
                .warnings()
                .into_iter()
                .for_each(|warning| pass.warn(warning));
            next += match result {
                Ok(count) => count,
                Err(error) => {
                    if error.kind == ErrorKind::Memory {
                        self.engine.forget();
                    }
                    let may_go_on = is_question(statement)
                        && matches!(error.kind, ErrorKind::Limit | ErrorKind::Memory);
                    let stopped = stop(pass, error, Some(&statement.span));
                    if may_go_on { 1 } else { return Err(stopped) }
                }
            };
        }
        Ok(())
    }

    /// Runs the statement at `index`. Gives how many statements that took care of.
    fn statement(&mut self, text: &Text, index: usize, pass: &mut Pass) -> Result<usize> {
        let statement = &text.statements[index];
        self.engine.budget.check()?;
        self.engine.budget.begin_statement();
        if !matches!(
            statement.kind,
            StatementKind::Clause(_) | StatementKind::Let(_)
        ) {
            self.state.open = None;
        }
        match &statement.kind {
            StatementKind::Clause(_) => return self.define_headerless(text, index, pass),
            StatementKind::Game(_) | StatementKind::Graph(_) => {
                self.define_game(text, index, pass)?
            }
            StatementKind::Let(definition) => self.define_name(definition, text)?,
            StatementKind::Use(game) => self.use_game(game, text)?,
            StatementKind::Import(path) => self
                .import(text.name, &path.text, pass)
                .map(drop)
                .map_err(|error| error.at(&path.span))?,
            _ if pass.mode == Mode::Definitions => {}
            _ => self.question(statement, text, pass)?,
        }
        self.note_definition(statement, "");
        Ok(1)
    }

    /// A keyword at the start of a statement must not also be a name that the user defined.
    fn check_keyword(&self, statement: &ast::Statement) -> Result<()> {
        let word = syntax::first_word(&statement.span);
        match !matches!(statement.kind, StatementKind::Value(_))
            && self.state.scope.get(word.text()).is_some()
        {
            true => Err(syntax::keyword_clash(&word)),
            false => Ok(()),
        }
    }
}

/// The run has ended, and its error has been reported.
struct Stopped;

fn stop(pass: &mut Pass, error: Error, statement: Option<&Span>) -> Stopped {
    pass.fail(error, statement);
    Stopped
}

fn is_question(statement: &ast::Statement) -> bool {
    use StatementKind::*;
    !matches!(
        statement.kind,
        Clause(_) | Game(_) | Graph(_) | Let(_) | Use(_) | Import(_)
    )
}
