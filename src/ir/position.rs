//! Positions: sums of parts, each a game with its numbers.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Instance, LAST_SLOT, Value};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::eval::Evaluator;

/// A part's game and numbers.
type Key<'p> = (u64, &'p [i64]);

pub type Fields = SmallVec<[i64; 4]>;

#[derive(Clone)]
pub struct Part {
    pub game: Rc<Instance>,
    /// The single fields, then the list's items, then `last` if the game has it.
    pub fields: Fields,
}

#[derive(Clone, Default)]
pub struct Position {
    pub parts: SmallVec<[Part; 1]>,
    pub misere: bool,
}

impl Part {
    pub fn new(game: &Rc<Instance>, fields: &[i64]) -> Part {
        Part {
            game: game.clone(),
            fields: Fields::from_slice(fields),
        }
    }

    pub fn declared(&self) -> &[i64] {
        self.game.rules.declared(&self.fields)
    }

    pub fn last(&self) -> Option<i64> {
        self.fields.get(self.declared().len()).copied()
    }

    pub fn is_negative(&self) -> bool {
        self.fields.iter().any(|&field| field < 0)
    }

    /// The value of the declared field with this index.
    pub fn field(&self, index: usize) -> Value {
        let rules = &self.game.rules;
        match &rules.graph {
            Some(graph) => graph.vertices[self.fields[0] as usize].clone(),
            None if rules.fields[index].takes_rest => {
                Value::ints(self.declared()[index..].iter().copied())
            }
            None => Value::Int(self.fields[index]),
        }
    }

    /// The frame in which the game's rules run at this position.
    pub fn frame(&self) -> Vec<Value> {
        let mut frame = self.game.frame();
        for (index, field) in self.game.rules.fields.iter().enumerate() {
            frame[field.slot] = self.field(index);
        }
        frame[LAST_SLOT] = Value::Int(self.last().unwrap_or(0));
        frame
    }

    /// Whether equality ignores this part: its declared fields are all 0 and it has no move.
    pub fn is_spent(&self) -> bool {
        if let Some(graph) = &self.game.rules.graph {
            return self.field(0) == Value::Int(0)
                && graph.arrows[self.fields[0] as usize].is_empty();
        }
        if self.declared().iter().any(|&field| field != 0) {
            return false;
        }
        let key = (self.fields.len(), self.last().unwrap_or(0));
        if let Some(&known) = self.game.spent.borrow().get(&key) {
            return known;
        }
        // The rules may compare positions themselves, and so come back here.
        self.game.spent.borrow_mut().insert(key, false);
        let budget = Budget::default();
        let has_move = budget.attempt(1 << 22, || Evaluator::for_rules(&budget).has_move(self));
        let spent = matches!(has_move, Ok(Some(false)));
        self.game.spent.borrow_mut().insert(key, spent);
        spent
    }

    fn key(&self) -> Key<'_> {
        (self.game.id, &self.fields)
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Part) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl Position {
    pub fn of(parts: &[Part], misere: bool) -> Position {
        Position {
            parts: parts.iter().cloned().collect(),
            misere,
        }
    }

    pub fn single(part: Part, misere: bool) -> Position {
        Position {
            parts: SmallVec::from_buf([part]),
            misere,
        }
    }

    /// Plain `nothing`, which may be added to anything.
    pub fn is_neutral(&self) -> bool {
        self.parts.is_empty() && !self.misere
    }

    pub fn add(&mut self, other: &Position) -> Result<()> {
        if self.is_neutral() {
            self.misere = other.misere;
        } else if self.misere != other.misere && !other.is_neutral() {
            return Err(Position::mixed_play());
        }
        self.parts.extend(other.parts.iter().cloned());
        Ok(())
    }

    pub fn mixed_play() -> Error {
        Error::input("a sum cannot mix misère play with normal play")
            .help("one rule decides the whole game: write `misere(p + q)`")
    }

    /// This position after a move in one part.
    pub fn replacing(&self, index: usize, result: &[Part]) -> Position {
        let parts = self.parts[..index]
            .iter()
            .chain(result)
            .chain(&self.parts[index + 1..]);
        Position {
            parts: parts.cloned().collect(),
            misere: self.misere,
        }
    }

    fn identity(&self) -> (bool, SmallVec<[Key<'_>; 4]>) {
        let live = self.parts.iter().filter(|part| !part.is_spent());
        let mut keys: SmallVec<[_; 4]> = live.map(Part::key).collect();
        keys.sort_unstable();
        (self.misere, keys)
    }
}

impl Ord for Position {
    fn cmp(&self, other: &Position) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Position) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
