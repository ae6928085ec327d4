//! Positions, and the questions asked about them, as code.

use std::rc::Rc;

use super::builder::Builder;
use super::code::{
    Op, Operation, Register, {self},
};
use super::item::{Env, Item, RegisterPart};
use super::unsupported;
use crate::error::Result;
use crate::ir::{Arguments, Expr, Game, Instance, LAST_SLOT, Question, Value};
use crate::theory::Outcome;

/// The frame in which a game's rules run at a position.
pub(super) fn rules_env(game: &Rc<Instance>, fields: &[Register]) -> Env {
    let (rules, mut env) = (&game.rules, Env::new(game.frame()));
    let numbers = rules.declared(fields);
    for (index, field) in rules.fields.iter().enumerate() {
        let rest = || Item::row(numbers[index..].iter().copied().map(Item::Whole).collect());
        env.set(
            field.slot,
            if field.takes_rest {
                rest()
            } else {
                Item::Whole(numbers[index])
            },
        );
    }
    env.set(
        LAST_SLOT,
        fields
            .get(numbers.len())
            .map_or(Item::Known(Value::Int(0)), |&last| Item::Whole(last)),
    );
    env
}

impl Builder<'_> {
    /// The parts of some positions, and whether they are played misère.
    pub(super) fn sum_of(&mut self, positions: &[Item]) -> Result<(Vec<RegisterPart>, bool)> {
        let (mut sum, mut play) = (Vec::new(), None);
        for position in positions {
            let Item::Position(pieces, misere) = self.opened(position)? else {
                return unsupported();
            };
            if (misere || !pieces.is_empty()) && *play.get_or_insert(misere) != misere {
                return unsupported();
            }
            sum.extend(pieces);
        }
        Ok((sum, play.unwrap_or(false)))
    }

    pub(super) fn give_up_if_negative(&mut self, pieces: &[RegisterPart]) {
        let fields = pieces
            .iter()
            .flat_map(|piece| piece.fields.clone())
            .collect();
        if let Some(all_bits) = self.across(Operation::BitOr, fields) {
            let is_negative = self.with_constant(Operation::Less, all_bits, 0);
            self.when_do(is_negative, Op::GiveUp);
        }
    }

    fn piles(&mut self, arguments: &Arguments, env: &mut Env) -> Result<Vec<Item>> {
        if arguments.values().any(Expr::is_circled_plus) {
            return unsupported();
        }
        let items = self.exprs(&arguments.positional, env)?;
        Ok(items
            .into_iter()
            .flat_map(|item| item.as_row().unwrap_or_else(|| vec![item]))
            .collect())
    }

    pub(super) fn position(
        &mut self,
        game: &Game,
        arguments: &Arguments,
        env: &mut Env,
    ) -> Result<Item> {
        let piles = self.piles(arguments, env)?;
        self.pieces(game, &piles, arguments, env)
            .map(|pieces| Item::Position(pieces, game.misere))
    }

    fn pieces(
        &mut self,
        game: &Game,
        piles: &[Item],
        arguments: &Arguments,
        env: &mut Env,
    ) -> Result<Vec<RegisterPart>> {
        let Some(game) = game
            .single()
            .filter(|only| only.rules.graph.is_none() && !piles.is_empty())
        else {
            return unsupported();
        };
        let rules = &game.rules;
        let last = match &arguments.named[..] {
            [] => rules.has_last.then(|| self.constant(0)),
            [(name, last)] if rules.is_last_label(name) => {
                Some(self.expr(last, env).and_then(|last| self.whole(&last))?)
            }
            _ => return unsupported(),
        };
        let numbers = self.wholes(piles)?;
        let size = if rules.is_one_pile() && arguments.named.is_empty() {
            1
        } else {
            numbers.len()
        };
        if !rules.accepts(size) {
            return unsupported();
        }
        let piece = |own: &[Register]| RegisterPart {
            game: game.clone(),
            fields: own.iter().copied().chain(last).collect(),
        };
        let pieces: Vec<RegisterPart> = numbers.chunks(size).map(piece).collect();
        if !self.in_rule {
            self.give_up_if_negative(&pieces);
        }
        Ok(pieces)
    }

    pub(super) fn ask(
        &mut self,
        question: Question,
        arguments: &Arguments,
        current: Option<&Expr>,
        env: &mut Env,
    ) -> Result<Item> {
        let piles = self.piles(arguments, env)?;
        let (pieces, misere) = match current {
            _ if self.in_rule => return unsupported(),
            _ if piles.iter().any(Item::is_position) && arguments.named.is_empty() => {
                self.sum_of(&piles)?
            }
            Some(current) => {
                let game = self.expr(current, env)?.known()?.game()?.clone();
                (self.pieces(&game, &piles, arguments, env)?, game.misere)
            }
            None => return unsupported(),
        };
        if misere && pieces.len() != 1 {
            return unsupported();
        }
        let (needs_value, mut sum) = (
            question == Question::Grundy || pieces.len() > 1,
            self.constant(0),
        );
        for RegisterPart { game, fields } in pieces {
            let value = self.variable_at(self.depth());
            self.push(Op::Ask(
                value,
                Box::new(code::Query {
                    place: value,
                    game,
                    misere,
                    needs_value,
                }),
                fields.into(),
            ));
            sum = self.apply(Operation::Xor, sum, value);
        }
        match question {
            Question::Grundy => Ok(Item::Whole(sum)),
            Question::Is(Outcome::P) => Ok(Item::Truth(self.not(sum))),
            Question::Is(Outcome::N) => Ok(Item::Truth(self.with_constant(Operation::Min, sum, 1))),
            _ => unsupported(),
        }
    }
}
