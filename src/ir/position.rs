//! Positions: sums of parts, each a game with its numbers.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Instance, LAST_SLOT, Value};
use crate::error::{Error, Result};

/// A part's game and numbers.
type Key<'p> = (u64, &'p [i64]);

pub type Fields = SmallVec<[i64; 4]>;

#[derive(Clone)]
pub struct Part {
    pub game: Rc<Instance>,
    /// The single fields, then the list's items, then `last` if the game has it.
    pub fields: Fields,
    /// It is blank and has no move, so that a position is the same without it. Only
    /// `Evaluator::note_if_spent` can tell, and every part that may be compared must have been there.
    pub is_spent: bool,
}

#[derive(Clone, Default)]
pub struct Position {
    pub parts: SmallVec<[Part; 1]>,
    pub misere: bool,
}

impl Part {
    pub fn new(game: &Rc<Instance>, fields: &[i64]) -> Part {
        Part::of(game, Fields::from_slice(fields))
    }

    pub fn of(game: &Rc<Instance>, fields: Fields) -> Part {
        Part {
            game: game.clone(),
            fields,
            is_spent: false,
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
        match rules.fields[index].takes_rest {
            true => Value::ints(self.declared()[index..].iter().copied()),
            false => rules.layout.value(self.fields[index]),
        }
    }

    /// The frame in which the game's rules run at this position.
    pub fn frame(&self) -> Vec<Value> {
        let mut frame = self.game.frame();
        for (index, field) in self.game.rules.fields.iter().enumerate() {
            frame[field.slot] = if field.takes_rest {
                self.field(index)
            } else {
                Value::Int(self.fields[index])
            };
        }
        frame[LAST_SLOT] = Value::Int(self.last().unwrap_or(0));
        frame
    }

    /// Whether its declared fields are all 0.
    pub fn is_blank(&self) -> bool {
        self.declared()
            .iter()
            .all(|&number| matches!(self.game.rules.layout.value(number), Value::Int(0)))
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
        let live = self.parts.iter().filter(|part| !part.is_spent);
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
