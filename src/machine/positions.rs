//! Positions, and the questions asked about them, as code.

use itertools::Itertools;

use super::builder::Builder;
use super::code::{self, Op, Operation, Register};
use super::item::{Env, Item, RegisterPart};
use super::unsupported;
use crate::error::Result;
use crate::ir::{Arguments, Expr, Game, Origin, Question, Value};
use crate::theory::Outcome;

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
        // With no arguments, a position is a `start`.
        if arguments.values().any(Expr::is_circled_plus) || arguments.values().next().is_none() {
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
        let named: Vec<Item> = arguments
            .named
            .iter()
            .map(|(_, value)| self.expr(value, env))
            .try_collect()?;
        let mut pieces = Vec::new();
        game.bind(piles.len(), &arguments.labels(), &mut |game, origins| {
            let mut fields: Vec<Register> = Vec::new();
            for origin in origins {
                let items = match *origin {
                    _ if !game.rules.layout.is_numeric() => return unsupported(),
                    Origin::Given(place) => vec![piles[place].clone()],
                    Origin::Named(place) => vec![named[place].clone()],
                    Origin::NamedList(place) => {
                        named[place].as_row().map_or_else(unsupported, Ok)?
                    }
                    Origin::Zero => vec![Item::Known(Value::Int(0))],
                    Origin::Default(default) => vec![self.expr(
                        default,
                        &mut Env::with_fields(game, fields.iter().copied().map(Item::Whole)),
                    )?],
                };
                fields.extend(self.wholes(&items)?);
            }
            pieces.push(RegisterPart {
                game: game.clone(),
                fields,
            });
            Ok(())
        })?;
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
        if misere && pieces.len() != 1
            || pieces
                .iter()
                .any(|piece| !piece.game.nature().is_ordinary())
        {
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
