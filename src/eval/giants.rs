//! From arguments to positions that have a number above 64 bits.

use num_traits::Signed;

use super::Evaluator;
use super::calls::Given;
use crate::error::{At, Error, ErrorKind, Result};
use crate::ir::{AnyPart, Game, Giant, LAST_SLOT, Origin, Value};
use crate::theory::Player;

/// Whether a value, or an item of it, passes the test.
fn holds(value: &Value, test: fn(&Value) -> bool) -> bool {
    match value {
        Value::List(items) => items.iter().any(test),
        _ => {
            test(value)
                || value
                    .listed_members()
                    .is_some_and(|members| members.last().is_some_and(test))
        }
    }
}

pub fn field(giant: &Giant, name: &str) -> Result<Value> {
    let [part] = &giant.parts[..] else {
        return Err(Giant::unsupported());
    };
    let rules = &part.game().rules;
    let slot = rules
        .fields
        .iter()
        .find(|field| field.name == name)
        .map(|field| field.slot);
    let slot = slot.or(rules.is_last_label(name).then_some(LAST_SLOT));
    slot.map(|slot| part.frame().swap_remove(slot))
        .ok_or_else(|| part.game().no_such_field(name))
}

impl Evaluator<'_> {
    /// The position that a game's arguments describe, if one of them is too large for a `Part`.
    #[inline]
    pub(super) fn giant(&mut self, game: &Game, given: &Given) -> Result<Option<Giant>> {
        let mut values = given
            .positional
            .iter()
            .chain(given.named.iter().map(|(_, value)| value));
        let is_numeric = || {
            game.members
                .iter()
                .all(|member| member.rules.layout.is_numeric() && member.rules.coins.is_none())
        };
        match values.any(|value| holds(value, |item| matches!(item, Value::Big(_))))
            && !self.in_rule
            && is_numeric()
        {
            true => self.bind_giant(game, given).map(Some),
            false => Ok(None),
        }
    }

    fn bind_giant(&mut self, game: &Game, given: &Given) -> Result<Giant> {
        let values = self.spread(given.positional.clone(), Some(game))?;
        let (labels, mut parts): (Vec<&str>, _) = (
            given.named.iter().map(|(label, _)| *label).collect(),
            Vec::new(),
        );
        game.bind(values.len(), &labels, &mut |game, origins| {
            let mut fields: Vec<Value> = Vec::new();
            for origin in origins {
                match *origin {
                    Origin::Given(place) => fields.push(values[place].clone()),
                    Origin::Named(place) => fields.push(given.named[place].1.clone()),
                    Origin::NamedList(place) => self.extend(&mut fields, &given.named[place].1)?,
                    Origin::Zero => fields.push(Value::Int(0)),
                    Origin::Default(default) => {
                        let mut frame = game.frame();
                        game.rules
                            .fields
                            .iter()
                            .zip(&fields)
                            .for_each(|(earlier, value)| frame[earlier.slot] = value.clone());
                        fields.push(
                            self.deeper(|evaluator| evaluator.eval(default, &mut frame))
                                .at(&default.span)?,
                        );
                    }
                }
            }
            let numbers = fields
                .iter()
                .map(|field| Ok(field.whole()?.into_owned()))
                .collect::<Result<Vec<_>>>()?;
            if numbers.iter().any(Signed::is_negative) {
                return Err(Error::new(
                    ErrorKind::Illegal,
                    format!("this position of `{game}` has a negative number"),
                )
                .help("the numbers of a position are at least 0"));
            }
            let mut part = AnyPart::new(game, numbers);
            if let AnyPart::Small(small) = &mut part {
                self.note_if_spent(small)?;
            }
            parts.push(part);
            Ok(())
        })?;
        Ok(Giant {
            parts,
            misere: game.misere,
        })
    }

    /// What a question's arguments describe, if that is such a position, and the mover that they name.
    pub(super) fn giant_subject(
        &mut self,
        given: &Given,
        current: Option<&Value>,
    ) -> Result<Option<(Giant, Option<Player>)>> {
        let mover = given
            .positional
            .last()
            .filter(|last| matches!(last, Value::Outcome(_)))
            .and_then(|last| last.player().ok());
        let values = &given.positional[..given.positional.len() - usize::from(mover.is_some())];
        if given.named.is_empty()
            && values
                .iter()
                .any(|value| holds(value, |item| matches!(item, Value::Giant(_))))
        {
            let nothing = Giant {
                parts: Vec::new(),
                misere: false,
            };
            let sum = self
                .spread(values.into(), None)?
                .iter()
                .try_fold(nothing, |sum, value| sum.plus(Giant::of(value)?))?;
            return Ok(Some((sum, mover)));
        }
        let Some(Value::Game(game)) = current else {
            return Ok(None);
        };
        let giant = match mover {
            None => self.giant(game, given)?,
            Some(_) => self.giant(
                game,
                &Given {
                    positional: values.into(),
                    named: given.named.clone(),
                },
            )?,
        };
        Ok(giant.map(|giant| (giant, mover)))
    }

    /// Whether one of its game's named endings holds.
    pub fn has_ended(&mut self, part: &AnyPart) -> Result<bool> {
        let mut endings = part.game().rules.endings.iter();
        endings.try_fold(false, |has_ended, (_, condition)| {
            Ok(has_ended || self.holds(condition, &mut part.frame())?)
        })
    }

    /// The position that a statement is about, if it is such a one.
    pub fn giant_meant(&mut self, value: &Value, current: Option<&Value>) -> Result<Option<Giant>> {
        let given = Given {
            positional: vec![value.clone()].into(),
            named: Vec::new(),
        };
        Ok(self.giant_subject(&given, current)?.map(|(giant, _)| giant))
    }
}
