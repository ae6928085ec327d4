//! The built-in games, codes and functions of the prelude, each compiled when it is first named.

use std::cell::RefCell;
use std::rc::Rc;

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;

use super::{Compiler, Header, Scope, Siblings, code};
use crate::budget::Budget;
use crate::error::Result;
use crate::eval::Evaluator;
use crate::ir::{Family, Value};
use crate::source::Span;
use crate::syntax;
use crate::syntax::ast::StatementKind;

static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");

const PRELUDE: &str = include_str!("prelude.game");

#[derive(Default)]
pub struct Catalogue {
    loaded: RefCell<FxHashMap<String, Value>>,
}

impl Catalogue {
    /// Each built-in game's name and the text of its file.
    pub fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
        RULES.files().filter_map(|file| {
            let name = file.path().to_str()?.strip_suffix(".game")?;
            Some((name, file.contents_utf8()?))
        })
    }

    /// Each function of the prelude, as its name and then its operands.
    pub fn functions() -> impl Iterator<Item = (&'static str, &'static str)> {
        PRELUDE.lines().filter_map(|line| {
            let usage = line.strip_prefix("let ")?.split(" = ").next()?;
            Some(usage.split_at(usage.find('(')?))
        })
    }

    pub fn function(self: &Rc<Self>, name: &str) -> Result<Option<Value>> {
        let is_known = Catalogue::functions().any(|(known, _)| known == name);
        is_known
            .then(|| self.load(name, "the prelude", || PRELUDE.to_string()))
            .transpose()
    }

    /// The position that a built-in game's file asks about.
    pub fn example(text: &str) -> Option<&str> {
        text.lines().find_map(|line| line.strip_prefix("solve "))
    }

    pub fn game(self: &Rc<Self>, name: &str) -> Result<Option<Value>> {
        let file = Catalogue::files().find(|(known, _)| *known == name);
        file.map(|(_, text)| self.load(name, &format!("{name}.game"), || text.to_string()))
            .transpose()
    }

    pub fn code(self: &Rc<Self>, literal: &Span) -> Result<Value> {
        let code = code::Code::parse(literal)?;
        self.load(&code.to_string(), "a take-and-break code", || code.rules())
    }

    /// Runs the definitions of a text. The last game that it defines or names is the result.
    fn load(
        self: &Rc<Self>,
        name: &str,
        source: &str,
        text: impl FnOnce() -> String,
    ) -> Result<Value> {
        if let Some(value) = self.loaded.borrow().get(name) {
            return Ok(value.clone());
        }
        let (mut scope, siblings) = (Scope::new(self.clone()), Siblings::default());
        for statement in syntax::parse(source, &text(), &|_| false)? {
            let mut compiler = Compiler::new(&scope, &siblings);
            match &statement.kind {
                StatementKind::Game(game) => {
                    let family = Family::new(name);
                    let clauses: Vec<_> =
                        game.clauses.iter().map(|clause| (&scope, clause)).collect();
                    compiler.game(&family, Header::of(game, &statement), &clauses)?;
                    scope.define_game(&family)?;
                }
                StatementKind::Let(definition) => {
                    let code = compiler.definition(definition)?;
                    let value =
                        Evaluator::new(&Budget::default(), None).eval(&code, &mut Vec::new())?;
                    scope.define(&definition.name.text, value, false);
                }
                _ => {}
            }
        }
        let value = scope
            .get(name)
            .expect("a built-in file defines the game that it is named after");
        self.loaded
            .borrow_mut()
            .insert(name.to_string(), value.clone());
        Ok(value.clone())
    }
}
