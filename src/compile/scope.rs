//! The user's definitions so far.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::Catalogue;
use crate::error::Result;
use crate::ir::{Family, Value};

#[derive(Clone)]
pub struct Scope {
    pub(super) names: IndexMap<String, Definition>,
    /// Kept apart, since a vertex hides no function that is called.
    pub(super) vertices: IndexSet<String>,
    /// The game that bare arguments mean.
    pub current: Option<Value>,
    /// Outside the rules themselves, every game is played misère.
    pub misere: bool,
    pub catalogue: Rc<Catalogue>,
}

#[derive(Clone)]
pub(super) struct Definition {
    pub value: Value,
    /// Made by `game` or `graph`, rather than by `let`.
    pub is_game: bool,
    /// Its value is made from the answers to questions.
    pub is_answer: bool,
}

impl Scope {
    pub fn new(catalogue: Rc<Catalogue>) -> Scope {
        Scope {
            names: IndexMap::new(),
            vertices: IndexSet::new(),
            current: None,
            misere: false,
            catalogue,
        }
    }

    pub fn define(&mut self, name: &str, value: Value, is_answer: bool) {
        self.vertices.swap_remove(name);
        self.names.insert(
            name.to_string(),
            Definition {
                value,
                is_game: false,
                is_answer,
            },
        );
    }

    pub fn forget(&mut self, name: &str) {
        self.names.shift_remove(name);
    }

    /// Names a game, and makes it the current one.
    pub fn define_game(&mut self, family: &Rc<Family>) -> Result<()> {
        let value = family.value()?;
        self.vertices.swap_remove(&family.name);
        let vertices = family.rules()?.layout.vertices().into_iter().flatten();
        self.vertices.extend(
            vertices
                .filter(|vertex| !vertex.is_number())
                .map(Value::to_string),
        );
        self.current = Some(value.clone());
        self.names.insert(
            family.name.clone(),
            Definition {
                value,
                is_game: true,
                is_answer: false,
            },
        );
        Ok(())
    }

    /// Takes on the definitions of an imported file.
    pub fn absorb(&mut self, imported: &Scope) {
        for (name, definition) in &imported.names {
            self.vertices.swap_remove(name);
            self.names.insert(name.clone(), definition.clone());
        }
        self.vertices.extend(imported.vertices.iter().cloned());
        self.current = imported.current.clone().or(self.current.take());
    }

    /// A value as a question sees it.
    pub fn played(&self, value: Value) -> Value {
        match value {
            Value::Game(_) | Value::Family(..) if self.misere => value.misere().unwrap_or(value),
            _ => value,
        }
    }

    pub fn current_game(&self) -> Option<Value> {
        self.current.clone().map(|game| self.played(game))
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.names.get(name).map(|definition| &definition.value)
    }

    pub fn is_answer(&self, name: &str) -> bool {
        self.names
            .get(name)
            .is_some_and(|definition| definition.is_answer)
    }

    /// Whether anything has this name, built-in or not.
    pub fn is_taken(&self, name: &str) -> bool {
        self.names.contains_key(name)
            || self.vertices.contains(name)
            || super::names::builtin_names().any(|builtin| builtin.eq_ignore_ascii_case(name))
                && !super::names::is_later_word(name)
    }

    /// Every name that the user has defined.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.keys().chain(&self.vertices).map(String::as_str)
    }

    /// The user's games, oldest first.
    pub fn games(&self) -> impl Iterator<Item = (&str, &Value)> {
        let games = self
            .names
            .iter()
            .filter(|(_, definition)| definition.is_game);
        games.map(|(name, definition)| (name.as_str(), &definition.value))
    }
}
