//! Boards, sets and graphs as the fields of positions. Each gets a number, so that a part is still a row of numbers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Declared, Value};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::operators::FieldKind;

#[derive(Default)]
pub struct Objects {
    numbers: RefCell<FxHashMap<Value, i64>>,
    values: RefCell<FxHashMap<i64, Value>>,
    /// No number is given twice, so what is remembered about a released one can never mislead.
    given: Cell<i64>,
}

impl Objects {
    pub fn number(&self, object: &Value, budget: &Budget) -> Result<i64> {
        let mut numbers = self.numbers.borrow_mut();
        if let Some(&known) = numbers.get(object) {
            return Ok(known);
        }
        budget.before_insert(
            numbers.len(),
            numbers.capacity(),
            2 * size_of::<(Value, i64)>(),
        )?;
        let number = self.given.replace(self.given.get() + 1);
        numbers.insert(object.clone(), number);
        self.values.borrow_mut().insert(number, object.clone());
        Ok(number)
    }

    pub fn value(&self, number: i64) -> Value {
        self.values.borrow()[&number].clone()
    }

    /// Drops those that nothing else holds. No search may be under way, as it holds only their numbers.
    pub fn release_unused(&self) {
        let is_held = |object: &Value| match object {
            Value::Board(board) => Rc::strong_count(board) > 2,
            Value::Graph(graph) => Rc::strong_count(graph) > 2,
            Value::Set(set) => Rc::strong_count(set) > 2,
            Value::Canonical(value) => value.holders() > 2,
            _ => true,
        };
        let (mut numbers, mut values) = (self.numbers.borrow_mut(), self.values.borrow_mut());
        values.retain(|_, object| is_held(object));
        numbers.retain(|_, number| values.contains_key(number));
        values.shrink_to_fit();
        numbers.shrink_to_fit();
    }
}

impl FieldKind {
    pub fn word(self) -> &'static str {
        match self {
            FieldKind::Number => "number",
            FieldKind::Board => "board",
            FieldKind::Set => "set",
            FieldKind::Graph => "graph",
            FieldKind::Value => "value",
        }
    }
}

impl Declared {
    /// The error for giving this field a value of another kind.
    pub fn refusal(&self, given: &Value) -> Error {
        let help = match (self.kind, given) {
            (FieldKind::Number, Value::Board(_)) => {
                "to play on a board, declare the field as one: `game t(b: board)`"
            }
            (FieldKind::Number, Value::Graph(_)) => {
                "to play on a graph, declare the field as one: `game t(G: graph)`"
            }
            (FieldKind::Number | FieldKind::Value, _) => {
                return given.not_a_number("a whole number");
            }
            (FieldKind::Board, _) => {
                "write `board(3, 4)` for an empty board, or draw one: `\"..#|...\"`"
            }
            (FieldKind::Set, _) => {
                "write a set in braces, as in `{2, 3, 5}`, or as a range: `1..9`"
            }
            (FieldKind::Graph, _) => {
                "write a graph as `path(5)`, `cycle(5)` or `graph { 1 -- 2 -- 3 }`"
            }
        };
        Error::input(format!(
            "`{}` is a {}, but was given {}",
            self.name,
            self.kind.word(),
            given.brief()
        ))
        .help(help)
    }
}
