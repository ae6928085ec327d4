//! Positions whose numbers depend on unknowns, and the questions asked about them.

use itertools::Itertools;

use super::lower::{Lowering, has_outcome};
use super::symbol::{Env, Sym, not_linear};
use super::{Cond, Piece, Term};
use crate::casts::ToIndex;
use crate::error::{At, Result};
use crate::ir::{Arguments, Expr, Game, Origin, Question, Value};
use crate::operators::Arithmetic;
use crate::theory::Outcome;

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
                Some(count @ 0..=MOST_COPIES) => Ok(Sym::Position(
                    vec![pieces; count.to_index()].concat(),
                    misere,
                )),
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
    /// The `require`s of a position. It is not linear if they can fail, which in a list of unknown length is left to the prover.
    pub fn legality(&mut self, piece: &Piece) -> Result<Cond> {
        self.requirements(&piece.game, &mut self.env_at(piece))
    }

    pub(super) fn requirements(
        &mut self,
        game: &crate::ir::Instance,
        env: &mut Env,
    ) -> Result<Cond> {
        let mut legal = Cond::Const(true);
        for require in &game.rules.requires {
            let hazards = self.hazards.len();
            let holds =
                self.assuming(legal.clone(), |lowering| lowering.condition(require, env))?;
            if self.hazards.len() > hazards && self.nim_sums.is_none() {
                return Err(not_linear().at(&require.span));
            }
            legal = Cond::all([legal].into_iter().chain(holds));
        }
        Ok(legal)
    }

    fn piles(&mut self, arguments: &Arguments, env: &mut Env) -> Result<Vec<Sym>> {
        // With no arguments, a position is a `start`.
        if arguments.values().next().is_none() {
            return Err(not_linear());
        }
        let mut values = Vec::new();
        for argument in &arguments.positional {
            match self.lower(argument, env)? {
                number if number.is_number() && argument.is_circled_plus() => {
                    return Err(not_linear());
                }
                single
                    if single.is_number()
                        || single.as_position().is_some()
                        || matches!(single, Sym::Known(Value::Outcome(_)) | Sym::Bag) =>
                {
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
        if let Some(place) = values.iter().position(|value| matches!(value, Sym::Bag)) {
            let bag = self
                .bag
                .as_mut()
                .filter(|_| arguments.named.is_empty())
                .ok_or_else(not_linear)?;
            let (piles, others) = (
                bag.piles(game)?,
                [&values[..place], &values[place + 1..]].concat(),
            );
            return Ok([vec![piles], self.pieces(game, &others, arguments, env)?].concat());
        }
        let numbers: Vec<Term> = values
            .iter()
            .map(|value| self.whole(value))
            .collect::<Result<_>>()?;
        let labels = arguments.labels();
        let named: Vec<Sym> = arguments
            .named
            .iter()
            .map(|(_, value)| self.lower(value, env))
            .try_collect()?;
        let mut pieces = Vec::new();
        game.bind(numbers.len(), &labels, &mut |game, origins| {
            let mut fields: Vec<Term> = Vec::new();
            for origin in origins {
                let values = match *origin {
                    _ if !game.rules.layout.is_numeric() => return Err(not_linear()),
                    Origin::Given(place) => vec![numbers[place].clone().into()],
                    Origin::Named(place) => vec![named[place].clone()],
                    Origin::NamedList(place) => self.items(&named[place])?,
                    Origin::Zero => vec![Term::default().into()],
                    Origin::Default(default) => vec![self.lower(
                        default,
                        &mut Env::with_fields(game, fields.iter().cloned().map(Sym::from)),
                    )?],
                };
                for value in values {
                    fields.push(self.whole(&value)?);
                }
            }
            pieces.push(Piece {
                game: game.clone(),
                fields,
            });
            Ok(())
        })?;
        if !self.evaluator.is_in_rule() {
            self.hazard(!Cond::all(pieces.iter().map(Piece::is_natural)), true);
        }
        Ok(pieces)
    }

    pub(super) fn ask(
        &mut self,
        question: Question,
        arguments: &Arguments,
        current: Option<&Expr>,
        env: &mut Env,
    ) -> Result<Sym> {
        let mut values = self.piles(arguments, env)?;
        let mover = values
            .last()
            .and_then(|last| last.known().ok()?.player().ok());
        values.truncate(values.len() - usize::from(mover.is_some()));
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
        let (bagged, pieces): (Vec<Piece>, Vec<Piece>) = pieces
            .into_iter()
            .partition(|piece| self.bag.as_ref().is_some_and(|bag| *piece == bag.piece()));
        if !bagged.is_empty()
            && (misere
                || mover.is_some()
                || pieces
                    .iter()
                    .any(|piece| !piece.game.nature().is_ordinary()))
        {
            return Err(not_linear());
        }
        for piece in &pieces {
            let legal = self.legality(piece)?;
            self.hazard(!legal, true);
        }
        if mover.is_some()
            || pieces
                .iter()
                .any(|piece| !piece.game.nature().is_ordinary())
        {
            return self.ask_with_sides(question, (&pieces, misere), mover);
        }
        // A fixed part of a sum is simply worked out, so its game needs no formula.
        let (mut open, mut fixed_value) = (
            Vec::new(),
            Term::xor(bagged.into_iter().flat_map(|piece| piece.fields)),
        );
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
        let outcomes = vec![(Outcome::P, is_p.clone()), (Outcome::N, !is_p)];
        match question {
            Question::Grundy => Ok(grundy.into()),
            Question::Is(outcome) => Ok(has_outcome(&outcomes, outcome).into()),
            Question::Outcome => Ok(Sym::Outcome(outcomes)),
            _ => Err(not_linear()),
        }
    }
}
