//! A frame in which some slots hold stand-ins, for values that are not known yet.

use crate::error::{Error, Result};
use crate::eval::{Frame, store};
use crate::ir::{Slot, Value};

/// Something that stands for a value.
pub trait Standing: Clone {
    /// The value, if it is known after all.
    fn value(&self) -> Option<&Value>;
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
