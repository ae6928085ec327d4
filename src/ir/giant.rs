//! Positions with a number above 64 bits. Nothing searches them; only what has been proved answers them.

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Fields, Instance, LAST_SLOT, Part, Position, Value};
use crate::error::{Error, Result};

#[derive(Clone)]
pub enum AnyPart {
    Small(Part),
    /// Its game's fields are numbers, and one of them does not fit 64 bits.
    Large(Rc<Instance>, Vec<BigInt>),
}

#[derive(Clone)]
pub struct Giant {
    pub parts: Vec<AnyPart>,
    pub misere: bool,
}

impl AnyPart {
    pub fn new(game: &Rc<Instance>, numbers: Vec<BigInt>) -> AnyPart {
        match numbers
            .iter()
            .map(BigInt::to_i64)
            .collect::<Option<Fields>>()
        {
            Some(fields) => AnyPart::Small(Part::of(game, fields)),
            None => AnyPart::Large(game.clone(), numbers),
        }
    }

    pub fn game(&self) -> &Rc<Instance> {
        match self {
            AnyPart::Small(part) => &part.game,
            AnyPart::Large(game, _) => game,
        }
    }

    pub fn numbers(&self) -> Vec<BigInt> {
        match self {
            AnyPart::Small(part) => part.fields.iter().map(|&field| field.into()).collect(),
            AnyPart::Large(_, numbers) => numbers.clone(),
        }
    }

    /// The frame in which the game's rules run at this position.
    pub fn frame(&self) -> Vec<Value> {
        let (game, numbers) = match self {
            AnyPart::Small(part) => return part.frame(),
            AnyPart::Large(game, numbers) => {
                (game, numbers.iter().cloned().map(Value::from).collect_vec())
            }
        };
        let (mut frame, declared) = (game.frame(), game.rules.declared(&numbers));
        for (place, field) in game.rules.fields.iter().enumerate() {
            frame[field.slot] = if field.takes_rest {
                declared[place..].to_vec().into()
            } else {
                declared[place].clone()
            };
        }
        frame[LAST_SLOT] = numbers
            .get(declared.len())
            .cloned()
            .unwrap_or(Value::Int(0));
        frame
    }

    /// What stands between its parentheses.
    fn arguments(&self) -> String {
        match self {
            AnyPart::Small(part) => part.arguments(),
            AnyPart::Large(game, numbers) => {
                let declared = game.rules.declared(numbers);
                let last = numbers[declared.len()..]
                    .iter()
                    .filter(|&last| *last != BigInt::ZERO);
                declared
                    .iter()
                    .map(BigInt::to_string)
                    .chain(last.map(|last| format!("last: {last}")))
                    .join(", ")
            }
        }
    }
}

impl From<&Position> for Giant {
    fn from(position: &Position) -> Giant {
        Giant {
            parts: position.parts.iter().cloned().map(AnyPart::Small).collect(),
            misere: position.misere,
        }
    }
}

/// With no large part, it is a position like any other.
impl From<Giant> for Value {
    fn from(giant: Giant) -> Value {
        match giant.small_parts() {
            small if small.parts.len() == giant.parts.len() => small.into(),
            _ => Value::Giant(Rc::new(giant)),
        }
    }
}

impl Giant {
    pub fn unsupported() -> Error {
        Error::overflow().help("a position with a number above 2^63 - 1 can be added and compared, and has a report, `g`, `outcome`, `options` and `winning`")
    }

    /// A position of either size.
    pub fn of(value: &Value) -> Result<Giant> {
        match value {
            Value::Giant(giant) => Ok((**giant).clone()),
            Value::Position(position) => Ok((&**position).into()),
            other => Err(other
                .mismatch("a position")
                .help("in a sum, write every part with its game")),
        }
    }

    pub fn small_parts(&self) -> Position {
        let small = self.parts.iter().filter_map(|part| {
            if let AnyPart::Small(part) = part {
                Some(part.clone())
            } else {
                None
            }
        });
        Position {
            parts: small.collect(),
            misere: self.misere,
            mover: None,
        }
    }

    pub fn plus(mut self, other: Giant) -> Result<Giant> {
        let plays = [&self, &other]
            .into_iter()
            .filter(|side| side.misere || !side.parts.is_empty())
            .map(|side| side.misere);
        self.misere = plays
            .dedup()
            .at_most_one()
            .map_err(|_| Position::mixed_play())?
            .unwrap_or(false);
        self.parts.extend(other.parts);
        Ok(self)
    }

    /// This position after a move in one part.
    pub fn replacing(&self, index: usize, result: &[AnyPart]) -> Giant {
        Giant {
            parts: [&self.parts[..index], result, &self.parts[index + 1..]].concat(),
            misere: self.misere,
        }
    }

    /// As for other positions, the order of the parts does not matter.
    pub fn order(&self, other: &Giant) -> Ordering {
        fn large(giant: &Giant) -> impl Iterator<Item = (u64, &Vec<BigInt>)> {
            giant
                .parts
                .iter()
                .filter_map(|part| {
                    if let AnyPart::Large(game, numbers) = part {
                        Some((game.id, numbers))
                    } else {
                        None
                    }
                })
                .sorted()
        }
        large(self)
            .cmp(large(other))
            .then_with(|| self.small_parts().cmp(&other.small_parts()))
    }
}

impl fmt::Display for Giant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shares =
            |a: &AnyPart, b: &AnyPart| a.game().id == b.game().id && a.game().rules.is_plain_pile();
        let groups = self.parts.chunk_by(shares).map(|group| match group {
            [AnyPart::Small(part)] => part.to_string(),
            _ => format!(
                "{}({})",
                group[0].game(),
                group.iter().map(AnyPart::arguments).format(", ")
            ),
        });
        match self.misere && !self.parts.iter().all(|part| part.game().rules.misere) {
            true => write!(f, "misere({})", groups.format(" + ")),
            false => write!(f, "{}", groups.format(" + ")),
        }
    }
}
