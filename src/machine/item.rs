//! What is known of a value while its code is written: its kind, and the registers that will hold it.

use std::rc::Rc;

use super::builder::Builder;
use super::code::{ListOperation, Operation, Register};
use super::unsupported;
use crate::error::Result;
use crate::ir::{FunctionCode, Instance, Pattern, Sequence, Set, Value};
use crate::linear::{Slots, Standing};

pub type Env = Slots<Item>;

#[derive(Clone)]
pub enum Item {
    Known(Value),
    Whole(Register),
    /// Its denominator is above 0. It need not be in lowest terms.
    Fraction(Register, Register),
    Truth(Register),
    /// A list whose length is known.
    Row(Vec<Item>),
    List(Register),
    /// A list with no repeats, in any order.
    Set(Register),
    Range {
        low: Register,
        high: Option<Register>,
        step: i64,
    },
    Sequence(Sequence),
    Except(Rc<Item>, Rc<Item>),
    /// `tuples(…)` of these collections.
    Tuples(Vec<Item>),
    /// With whether it is played misère.
    Position(Vec<RegisterPart>, bool),
    Closure(Rc<FunctionCode>, Rc<Env>),
}

/// A part of a position.
#[derive(Clone)]
pub struct RegisterPart {
    pub game: Rc<Instance>,
    pub fields: Vec<Register>,
}

impl Standing for Item {
    fn of_value(value: Value) -> Item {
        Item::Known(value)
    }

    fn of_items(items: Vec<Item>) -> Item {
        Item::row(items)
    }

    fn value(&self) -> Option<&Value> {
        match self {
            Item::Known(value) => Some(value),
            _ => None,
        }
    }
}

impl Item {
    pub fn row(items: Vec<Item>) -> Item {
        let values: Option<Vec<Value>> = items.iter().map(|item| item.value().cloned()).collect();
        values.map_or(Item::Row(items), |values| Item::Known(values.into()))
    }

    pub fn known(&self) -> Result<&Value> {
        self.value().map_or_else(unsupported, Ok)
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Item::Whole(_) | Item::Fraction(..))
            || self.value().is_some_and(Value::is_number)
    }

    pub fn is_truth(&self) -> bool {
        matches!(self, Item::Truth(_) | Item::Known(Value::Bool(_)))
    }

    pub fn is_list(&self) -> bool {
        matches!(
            self,
            Item::Row(_) | Item::List(_) | Item::Known(Value::List(_))
        )
    }

    pub fn is_set(&self) -> bool {
        matches!(
            self,
            Item::Set(_)
                | Item::Range { .. }
                | Item::Sequence(_)
                | Item::Except(..)
                | Item::Known(Value::Set(_))
        )
    }

    pub fn is_position(&self) -> bool {
        matches!(self, Item::Position(..) | Item::Known(Value::Position(_)))
    }

    pub fn as_row(&self) -> Option<Vec<Item>> {
        match self {
            Item::Row(items) => Some(items.clone()),
            Item::Known(Value::List(items)) => {
                Some(items.iter().cloned().map(Item::Known).collect())
            }
            _ => None,
        }
    }
}

pub fn bind(env: &mut Env, pattern: &Pattern, item: Item) -> Result<()> {
    match (pattern, item) {
        (Pattern::Slot(slot, _), item) => env.set(*slot, item),
        (Pattern::List(parts, _), item) => {
            match item.as_row().filter(|items| items.len() == parts.len()) {
                Some(items) => parts
                    .iter()
                    .zip(items)
                    .try_for_each(|(part, item)| bind(env, part, item))?,
                None => return unsupported(),
            }
        }
    }
    Ok(())
}

impl Builder<'_> {
    /// The numerator and the denominator.
    pub(super) fn fraction(&mut self, item: &Item) -> Result<(Register, Register)> {
        Ok(match item {
            Item::Whole(number) => (*number, self.constant(1)),
            Item::Fraction(top, bottom) => (*top, *bottom),
            // In a register it could be taken for a pile.
            Item::Known(Value::Canonical(_)) => return unsupported(),
            other => {
                let Some(scaled) = other.known()?.exact()?.scaled().cloned() else {
                    return unsupported();
                };
                let (0, Ok(top), Ok(bottom)) = (
                    scaled.radicand,
                    scaled.whole.try_into(),
                    scaled.denominator.try_into(),
                ) else {
                    return unsupported();
                };
                (self.constant(top), self.constant(bottom))
            }
        })
    }

    pub(super) fn quotient(&self, top: Register, bottom: Register) -> Item {
        if self.known(bottom) == Some(1) {
            Item::Whole(top)
        } else {
            Item::Fraction(top, bottom)
        }
    }

    /// The two numerators over a common denominator, and that denominator.
    pub(super) fn common(&mut self, a: &Item, b: &Item) -> Result<[Register; 3]> {
        let ((a, under_a), (b, under_b)) = (self.fraction(a)?, self.fraction(b)?);
        Ok([(a, under_b), (b, under_a), (under_a, under_b)]
            .map(|(a, b)| self.apply(Operation::Multiply, a, b)))
    }

    pub(super) fn whole(&mut self, item: &Item) -> Result<Register> {
        self.fraction(item)
            .map(|(top, bottom)| self.apply(Operation::Divide, top, bottom))
    }

    pub(super) fn wholes(&mut self, items: &[Item]) -> Result<Vec<Register>> {
        items.iter().map(|item| self.whole(item)).collect()
    }

    pub(super) fn floor(&mut self, item: &Item) -> Result<Register> {
        self.fraction(item)
            .map(|(top, bottom)| self.apply(Operation::FloorDivide, top, bottom))
    }

    pub(super) fn ceil(&mut self, item: &Item) -> Result<Register> {
        let (top, bottom) = self.fraction(item)?;
        let extra = self.with_constant(Operation::Subtract, bottom, 1);
        let raised = self.apply(Operation::Add, top, extra);
        Ok(self.apply(Operation::FloorDivide, raised, bottom))
    }

    pub(super) fn truth(&mut self, item: &Item) -> Result<Register> {
        match item {
            Item::Truth(truth) => Ok(*truth),
            other => Ok(self.constant(other.known()?.truth()?.into())),
        }
    }

    /// A known set or position as registers; anything else as it is.
    pub(super) fn opened(&mut self, item: &Item) -> Result<Item> {
        let of_set = |set: &Rc<Set>| Rc::new(Item::Known(Value::Set(set.clone())));
        Ok(match item {
            Item::Known(Value::Set(set)) => match &**set {
                Set::Items(items) => Item::Set(
                    self.constant_list(items.iter().map(Value::int).collect::<Result<_>>()?),
                ),
                Set::Range(range) => Item::Range {
                    low: self.constant(range.low),
                    high: range.high.map(|high| self.constant(high)),
                    step: range.step,
                },
                Set::Sequence(sequence) => Item::Sequence(*sequence),
                Set::Except(kept, left_out) => Item::Except(of_set(kept), of_set(left_out)),
                Set::Union(_) | Set::Generated(_) => return unsupported(),
            },
            Item::Known(Value::Position(position)) => {
                let pieces = position.parts.iter().map(|part| RegisterPart {
                    game: part.game.clone(),
                    fields: part
                        .fields
                        .iter()
                        .map(|&field| self.constant(field))
                        .collect(),
                });
                Item::Position(pieces.collect(), position.misere)
            }
            other => other.clone(),
        })
    }

    /// The members of a finite collection of whole numbers, in order.
    pub(super) fn listed(&mut self, item: &Item) -> Result<Register> {
        if let Item::Known(Value::List(items)) = item {
            return Ok(self.constant_list(items.iter().map(Value::int).collect::<Result<_>>()?));
        }
        match self.opened(item)? {
            Item::List(list) => Ok(list),
            Item::Set(list) if item.value().is_some() => Ok(list),
            Item::Set(list) => Ok(self.list(ListOperation::Sort, &[list])),
            Item::Row(items) => self
                .wholes(&items)
                .map(|items| self.list(ListOperation::Gather, &items)),
            other => {
                let list = self.new_list(self.depth());
                self.each(&other, &mut |builder, member| {
                    builder.append(builder.depth(), list, &member)
                })?;
                Ok(list)
            }
        }
    }
}
