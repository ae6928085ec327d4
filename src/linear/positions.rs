//! Positions whose numbers depend on unknowns, and the questions asked about them.

use std::rc::Rc;

use super::lower::{Lowering, has_outcome};
use super::symbol::{Env, Sym, not_linear};
use super::{Cond, Piece, Term};
use crate::error::{At, Result};
use crate::ir::{Arguments, Expr, Game, Instance, Question, Value};
use crate::operators::Arithmetic;

const MOST_COPIES: i64 = 64;

/// `p + q` or `3 * p`.
pub(super) fn combine(operator: Arithmetic, left: &Sym, right: &Sym) -> Result<Sym> {
    match (operator, left.as_position(), right.as_position()) {
        (Arithmetic::Add | Arithmetic::CircledPlus, Some((a, x)), Some((b, y)))
            if x == y || a.is_empty() && !x || b.is_empty() && !y =>
        {
            Ok(Sym::Position([a, b].concat(), x || y))
        }
        (Arithmetic::Multiply, Some((pieces, misere)), None)
        | (Arithmetic::Multiply, None, Some((pieces, misere))) => {
            match [left, right]
                .iter()
                .find_map(|side| side.known().and_then(Value::int).ok())
            {
                Some(count @ 0..=MOST_COPIES) => {
                    Ok(Sym::Position(vec![pieces; count as usize].concat(), misere))
                }
                _ => Err(not_linear()),
            }
        }
        _ => Err(not_linear()),
    }
}

pub(super) fn sum(positions: &[Sym]) -> Result<(Vec<Piece>, bool)> {
    let nothing = Sym::Position(Vec::new(), false);
    let total = positions.iter().try_fold(nothing, |total, next| {
        combine(Arithmetic::Add, &total, next)
    })?;
    total.as_position().ok_or_else(not_linear)
}

impl Lowering<'_> {
    /// The `require`s of a position. It is not linear if they can fail.
    pub fn legality(&mut self, piece: &Piece) -> Result<Cond> {
        let (mut env, mut legal) = (piece.env(), Cond::Const(true));
        for require in &piece.game.rules.requires {
            let hazards = self.hazards.len();
            let holds = self.assuming(legal.clone(), |lowering| {
                lowering.condition(require, &mut env)
            })?;
            if self.hazards.len() > hazards {
                return Err(not_linear().at(&require.span));
            }
            legal = Cond::all([legal].into_iter().chain(holds));
        }
        Ok(legal)
    }

    fn piles(&mut self, arguments: &Arguments, env: &mut Env) -> Result<Vec<Sym>> {
        let mut values = Vec::new();
        for argument in &arguments.positional {
            match self.lower(argument, env)? {
                number if number.is_number() && argument.is_circled_plus() => {
                    return Err(not_linear());
                }
                single if single.is_number() || single.as_position().is_some() => {
                    values.push(single)
                }
                collection => values.extend(self.items(&collection).at(&argument.span)?),
            }
        }
        Ok(values)
    }

    pub(super) fn position(
        &mut self,
        game: &Game,
        arguments: &Arguments,
        env: &mut Env,
    ) -> Result<Sym> {
        let values = self.piles(arguments, env)?;
        let pieces = self.pieces(game, &values, arguments, env)?;
        Ok(Sym::Position(pieces, game.misere))
    }

    fn pieces(
        &mut self,
        game: &Game,
        values: &[Sym],
        arguments: &Arguments,
        env: &mut Env,
    ) -> Result<Vec<Piece>> {
        let numbers: Vec<Term> = values
            .iter()
            .map(|value| self.whole(value))
            .collect::<Result<_>>()?;
        let mut named = Vec::new();
        for (name, value) in &arguments.named {
            let value = self.lower(value, env)?;
            named.push((name.as_str(), self.whole(&value)?));
        }
        let mut pieces = Vec::new();
        match game.single() {
            Some(instance) if instance.rules.is_one_pile() && named.is_empty() => {
                for number in numbers.chunks(1) {
                    pieces.push(self.piece(instance, number, Vec::new())?);
                }
            }
            Some(instance) => pieces.push(self.piece(instance, &numbers, named)?),
            None => {
                let mut rest = &numbers[..];
                for member in &game.members {
                    let fields = &member.rules.fields;
                    let is_plain = named.is_empty()
                        && fields
                            .iter()
                            .all(|field| !field.takes_rest && field.default.is_none());
                    let (own, later) = rest
                        .split_at_checked(fields.len())
                        .filter(|_| is_plain)
                        .ok_or_else(not_linear)?;
                    pieces.push(self.piece(member, own, Vec::new())?);
                    rest = later;
                }
                if !rest.is_empty() {
                    return Err(not_linear());
                }
            }
        }
        if !self.evaluator.is_in_rule() {
            self.hazard(!Cond::all(pieces.iter().map(Piece::is_natural)), true);
        }
        Ok(pieces)
    }

    fn piece(
        &mut self,
        game: &Rc<Instance>,
        numbers: &[Term],
        mut named: Vec<(&str, Term)>,
    ) -> Result<Piece> {
        let rules = &game.rules;
        let mut take_named = |is_meant: &dyn Fn(&str) -> bool| {
            Some(
                named
                    .remove(named.iter().position(|(label, _)| is_meant(label))?)
                    .1,
            )
        };
        let (mut fields, mut env) = (numbers.to_vec(), Env::new(game.frame()));
        for (index, field) in rules.fields[..rules.scalar_count()].iter().enumerate() {
            if index >= fields.len() {
                fields.push(
                    match (take_named(&|label| label == field.name), &field.default) {
                        (Some(given), _) => given,
                        (None, Some(default)) => self
                            .lower(default, &mut env)
                            .and_then(|value| self.whole(&value))?,
                        (None, None) => return Err(not_linear()),
                    },
                );
            }
            env.set(field.slot, fields[index].clone().into());
        }
        let too_many = fields.len() > rules.fields.len() && !rules.has_list();
        fields.extend(
            rules
                .has_last
                .then(|| take_named(&|label| rules.is_last_label(label)).unwrap_or_default()),
        );
        if too_many || !named.is_empty() || rules.graph.is_some() {
            return Err(not_linear());
        }
        Ok(Piece {
            game: game.clone(),
            fields,
        })
    }

    pub(super) fn ask(
        &mut self,
        question: Question,
        arguments: &Arguments,
        current: Option<&Expr>,
        env: &mut Env,
    ) -> Result<Sym> {
        let values = self.piles(arguments, env)?;
        let (pieces, misere) = match values.iter().any(|value| value.as_position().is_some()) {
            true if arguments.named.is_empty() => sum(&values)?,
            _ => {
                let game = self.lower(current.ok_or_else(not_linear)?, env)?;
                let game = game.known()?.game()?;
                (self.pieces(game, &values, arguments, env)?, game.misere)
            }
        };
        if self.evaluator.is_in_rule() {
            return Err(not_linear());
        }
        for piece in &pieces {
            let legal = self.legality(piece)?;
            self.hazard(!legal, true);
        }
        // A fixed part of a sum is simply worked out, so its game needs no formula.
        let (mut open, mut fixed_value) = (Vec::new(), Term::default());
        for piece in pieces {
            match piece.at(&[]).filter(|_| !misere) {
                Some(part) => {
                    fixed_value = Term::xor([
                        fixed_value,
                        Term::constant(self.evaluator.grundy(part)?.int()?),
                    ])
                }
                None => open.push(piece),
            }
        }
        let grundy = Term::xor([Term::grundy(&open, misere), fixed_value.clone()]);
        let is_p = if fixed_value == Term::default() {
            Cond::is_p(&open, misere)
        } else {
            Cond::zero(grundy.clone())
        };
        self.asked.push((open, misere));
        match question {
            Question::Grundy => Ok(grundy.into()),
            Question::Is(outcome) => Ok(has_outcome(is_p, outcome).into()),
            Question::Outcome => Ok(Sym::Outcome(is_p)),
            _ => Err(not_linear()),
        }
    }
}
