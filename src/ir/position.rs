//! Positions: sums of parts, each a game with its numbers.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Instance, LAST_SLOT, Layout, Value};
use crate::canonical::Canonical;
use crate::casts::ToIndex;
use crate::error::{Error, Result};
use crate::operators::FieldKind;
use crate::theory::Player;

/// A part's game, objects and numbers. An object's number depends on when it was first met, so it must not decide an order.
type Key<'p> = (u64, Option<&'p Value>, &'p [i64]);

pub type Fields = SmallVec<[i64; 4]>;

#[derive(Clone)]
pub struct Part {
    pub game: Rc<Instance>,
    /// The single fields, then the list's items, then `last` if the game has it.
    pub fields: Fields,
    /// It is blank and has no move, so that a position is the same without it. Only
    /// `Evaluator::note_if_spent` can tell, and every part that may be compared must have been there.
    pub is_spent: bool,
    /// It is a head in a picture of coins.
    pub is_pictured: bool,
    /// Its object, or a list of its objects, which keeps their numbers alive.
    held: Option<Value>,
}

#[derive(Clone, Default)]
pub struct Position {
    pub parts: SmallVec<[Part; 1]>,
    pub misere: bool,
    /// Whose turn it is, once that has been said. Outcomes are then N, P or D, as in an impartial game.
    /// It has no bearing on which positions are equal, and the language's values never have one.
    pub mover: Option<Player>,
}

impl Part {
    pub fn new(game: &Rc<Instance>, fields: &[i64]) -> Part {
        Part::of(game, Fields::from_slice(fields))
    }

    pub fn of(game: &Rc<Instance>, fields: Fields) -> Part {
        let held = game.rules.layout.objects().map(|objects| {
            let own = game
                .rules
                .fields
                .iter()
                .zip(&fields)
                .filter(|(field, _)| field.kind != FieldKind::Number);
            let own = own.map(|(_, &number)| objects.value(number));
            own.exactly_one()
                .unwrap_or_else(|several| several.collect_vec().into())
        });
        Part {
            game: game.clone(),
            fields,
            is_spent: false,
            is_pictured: false,
            held,
        }
    }

    /// The value that one of its declared numbers stands for.
    pub fn value_at(&self, place: usize) -> Value {
        let (rules, number) = (&self.game.rules, self.fields[place]);
        match &rules.layout {
            Layout::Vertex(vertices) => vertices[number.to_index()].clone(),
            Layout::Objects(objects, _) if rules.field_at(place).kind != FieldKind::Number => {
                objects.value(number)
            }
            _ => Value::Int(number),
        }
    }

    /// The same part with another board, set or graph in one field.
    pub fn with_object(
        &self,
        field: usize,
        object: &Value,
        budget: &crate::budget::Budget,
    ) -> Result<Part> {
        let mut fields = self.fields.clone();
        fields[field] = self
            .game
            .rules
            .layout
            .objects()
            .expect("the field holds an object")
            .number(object, budget)?;
        Ok(Part::of(&self.game, fields))
    }

    /// If it is a value that has been added to a position.
    pub fn as_value(&self) -> Option<&Canonical> {
        match &self.held {
            Some(Value::Canonical(value)) => Some(value),
            _ => None,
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
            false => self.value_at(index),
        }
    }

    /// The frame in which the game's rules run at this position.
    pub fn frame(&self) -> Vec<Value> {
        let mut frame = self.game.frame();
        for (index, field) in self.game.rules.fields.iter().enumerate() {
            frame[field.slot] = if field.takes_rest || field.kind != FieldKind::Number {
                self.field(index)
            } else {
                Value::Int(self.fields[index])
            };
        }
        frame[LAST_SLOT] = Value::Int(self.last().unwrap_or(0));
        frame
    }

    /// Whether its declared fields are all 0 or empty.
    pub fn is_blank(&self) -> bool {
        (0..self.declared().len()).all(|place| match self.value_at(place) {
            Value::Set(set) => set.len() == Some(0),
            Value::Graph(graph) => graph.size() == 0,
            Value::Canonical(value) => value.is_zero(),
            other => matches!(other, Value::Int(0)),
        })
    }

    pub fn key(&self) -> Key<'_> {
        (self.game.id, self.held.as_ref(), &self.fields)
    }
}

/// A coin that is turned twice is as it was, so equal heads cancel.
pub fn cancel_coins<A: smallvec::Array<Item = Part>>(parts: &mut SmallVec<A>) {
    let is_coin = |part: &Part| part.game.rules.coins.is_some();
    if parts.len() < 2 || !parts.iter().any(is_coin) {
        return;
    }
    let mut counts = parts
        .iter()
        .filter(|part| is_coin(part))
        .map(|part| (part.game.id, part.fields.clone()))
        .counts();
    parts.retain(|part| {
        !is_coin(part)
            || counts
                .remove(&(part.game.id, part.fields.clone()))
                .is_some_and(|count| count % 2 == 1)
    });
}

impl PartialEq for Part {
    fn eq(&self, other: &Part) -> bool {
        (self.game.id, &self.fields) == (other.game.id, &other.fields)
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.game.id, &self.fields[..]).hash(state);
    }
}

impl Position {
    pub fn of(parts: &[Part], misere: bool) -> Position {
        Position {
            parts: parts.iter().cloned().collect(),
            misere,
            mover: None,
        }
    }

    pub fn single(part: Part, misere: bool) -> Position {
        Position {
            parts: SmallVec::from_buf([part]),
            misere,
            mover: None,
        }
    }

    /// Its mover. Where that is not said, the players must have the same moves, so either will do.
    pub fn starter(&self) -> Player {
        self.mover.unwrap_or(Player::Left)
    }

    pub fn with_mover(&self, mover: impl Into<Option<Player>>) -> Position {
        Position {
            mover: mover.into(),
            ..self.clone()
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
        let pictured = other
            .parts
            .iter()
            .filter(|part| part.is_pictured)
            .map(|part| part.game.id)
            .dedup();
        if pictured.into_iter().any(|game| {
            self.parts
                .iter()
                .any(|part| part.is_pictured && part.game.id == game)
        }) {
            return Err(Position::two_pictures());
        }
        self.parts.extend(other.parts.iter().cloned());
        if other
            .parts
            .iter()
            .any(|part| part.game.rules.coins.is_some())
        {
            cancel_coins(&mut self.parts);
        }
        Ok(())
    }

    pub fn two_pictures() -> Error {
        Error::input("all the coins of a game lie in one row, so a position cannot have two pictures of them")
            .help("draw the whole row in one picture; for two separate rows, compare their values: `g(p) xor g(q)`")
    }

    pub fn value_in_misere(value: impl std::fmt::Display) -> Error {
        Error::input(format!(
            "{value} is a value, which stands for a game only in normal play"
        ))
        .help("equal values may differ in misère play, so add the position itself")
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
        let mut parts = parts
            .map(|part| Part {
                is_pictured: false,
                ..part.clone()
            })
            .collect();
        cancel_coins(&mut parts);
        Position {
            parts,
            misere: self.misere,
            mover: self.mover.map(Player::opponent),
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
