//! The syntax tree to the IR: names become constants or slots, and errors that need no
//! running are found.

mod boards;
mod catalogue;
mod clause;
mod code;
mod described;
mod desugar;
mod expr;
mod game;
mod graph;
mod irrationals;
mod names;
mod players;
mod scope;
mod sugar;

use std::rc::Rc;

pub use catalogue::Catalogue;
pub use described::Subject;
pub use game::{Header, documentation};
pub use graph::compile_graph;
pub use names::builtin_names;
use rustc_hash::FxHashMap;
pub use scope::Scope;

use crate::error::Result;
use crate::ir::{Expr, FIRST_FREE_SLOT, Family, Proposition, Slot, Value};
use crate::source::Span;
use crate::syntax::ast;

/// The games of the text being run, which may name each other in any order.
pub type Siblings = FxHashMap<String, Rc<Family>>;

/// Compiles one statement or one game, all in a single frame.
pub struct Compiler<'a> {
    scope: &'a Scope,
    siblings: &'a Siblings,
    locals: Vec<Local>,
    next_slot: Slot,
    game: Option<GameContext>,
    ranging: Option<Ranging>,
    /// The first question about a position since this was last cleared.
    asked: Option<Span>,
    /// Games that were named before their definitions.
    pub awaited: Vec<String>,
    pub warnings: Vec<crate::error::Error>,
}

struct Local {
    name: String,
    slot: Slot,
    /// A game's `let`, and whether it asks a question.
    lazy: Option<(Rc<Expr>, bool)>,
}

struct GameContext {
    family: Rc<Family>,
    in_claim: bool,
    /// The player whose block this is.
    owner: Option<crate::theory::Player>,
    uses_last: bool,
    /// They are desugared once the whole game is known.
    moves: Vec<sugar::WrittenMove>,
    ends: Vec<Expr>,
    /// Places that are errors if the game turns out to use `last`.
    needs_no_last: Vec<crate::error::Error>,
}

/// The state of a `prove`, in which undefined names range over the whole numbers.
#[derive(Default)]
struct Ranging {
    unknowns: Vec<(String, Slot)>,
    fixed: Vec<(String, Value)>,
    about_graph: bool,
    /// `L`, `R`, `up`, `down` and `star` have their meanings, and so do not range.
    about_players: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(scope: &'a Scope, siblings: &'a Siblings) -> Compiler<'a> {
        Compiler {
            scope,
            siblings,
            locals: Vec::new(),
            next_slot: FIRST_FREE_SLOT,
            game: None,
            ranging: None,
            asked: None,
            awaited: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn fresh_slot(&mut self) -> Slot {
        self.next_slot += 1;
        self.next_slot - 1
    }

    fn declare(&mut self, name: &str) -> Slot {
        let slot = self.fresh_slot();
        self.locals.push(Local {
            name: name.to_string(),
            slot,
            lazy: None,
        });
        slot
    }

    /// Runs `work`, then forgets the names that it declared.
    fn enclosed<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let count = self.locals.len();
        let result = work(self);
        self.locals.truncate(count);
        result
    }

    /// Runs `work`, and says where it asked a question, if it did.
    fn watching<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Option<Span>)> {
        let before = self.asked.take();
        let result = work(self)?;
        Ok((result, std::mem::replace(&mut self.asked, before)))
    }

    pub fn proposition(mut self, condition: &ast::Expr) -> Result<Proposition> {
        self.ranging = Some(Ranging {
            about_graph: self.is_about_graph(condition),
            about_players: self.is_about_players(condition),
            ..Ranging::default()
        });
        let condition = self.expr(condition)?;
        let Ranging {
            unknowns, fixed, ..
        } = self.ranging.unwrap_or_default();
        Ok(Proposition {
            irrationals: irrationals::declared(&condition, &unknowns)?,
            condition,
            unknowns,
            fixed,
        })
    }
}
