//! A frame in which some slots hold stand-ins, for values that are not known yet.

use std::rc::Rc;

use super::Instance;
use crate::error::{Error, Result};
use crate::eval::{Frame, store};
use crate::ir::{LAST_SLOT, Slot, Value};

/// Something that stands for a value.
pub trait Standing: Clone {
    /// The value, if it is known after all.
    fn value(&self) -> Option<&Value>;

    fn of_value(value: Value) -> Self;

    fn of_items(items: Vec<Self>) -> Self;
}

#[derive(Clone)]
pub struct Slots<S> {
    /// For the evaluator, which fails on reading a slot that has only a stand-in.
    pub known: Frame,
    symbols: Vec<Option<S>>,
}

impl<S: Standing> Slots<S> {
    pub fn new(known: Frame) -> Slots<S> {
        Slots {
            known,
            symbols: Vec::new(),
        }
    }

    /// A game's frame with only its first fields, as a default sees it.
    pub fn with_fields(game: &Rc<Instance>, fields: impl Iterator<Item = S>) -> Slots<S> {
        let mut slots = Slots::new(game.frame());
        game.rules
            .fields
            .iter()
            .zip(fields)
            .for_each(|(field, value)| slots.set(field.slot, value));
        slots
    }

    /// The frame in which a game's rules run at the position with these numbers.
    pub fn at_position(game: &Rc<Instance>, mut numbers: Vec<S>) -> Slots<S> {
        let last = numbers.pop_if(|_| game.rules.has_last());
        let list = S::of_items(numbers.split_off(game.rules.scalar_count()));
        let mut slots = Slots::with_fields(game, numbers.into_iter().chain([list]));
        slots.set(LAST_SLOT, last.unwrap_or(S::of_value(Value::Int(0))));
        slots
    }

    pub fn set(&mut self, slot: Slot, symbol: S) {
        store(
            &mut self.known,
            slot,
            symbol.value().cloned().unwrap_or(Value::Unset),
        );
        if self.symbols.len() <= slot {
            self.symbols.resize(slot + 1, None);
        }
        self.symbols[slot] = Some(symbol);
    }

    pub fn symbol(&self, slot: Slot) -> Result<S> {
        self.symbols
            .get(slot)
            .cloned()
            .flatten()
            .ok_or_else(Error::unknown)
    }
}
