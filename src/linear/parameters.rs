//! A game whose parameters depend on a statement's unknowns, such as `subtraction[1..k]`.

use std::rc::Rc;

use itertools::Itertools;

use super::symbol::{Env, Sym, not_linear};
use super::{Cond, Form, Lowering, Move, Piece, Term, Var};
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::eval::Evaluator;
use crate::ir::{Family, Game, Instance, Value};

#[derive(Clone)]
pub struct Opened {
    /// A stand-in whose parameters have no values, so that nothing can solve it.
    pub game: Rc<Instance>,
    /// The statement's variables that the parameters depend on, rising.
    pub vars: Vec<Var>,
    parameters: Vec<Sym>,
    /// The arguments in a form that can be compared.
    key: Vec<Argument>,
}

#[derive(Clone, PartialEq)]
enum Argument {
    Known(Value),
    Number(Term),
    Range(Term, Option<Term>, i64),
}

impl Argument {
    fn of(symbol: &Sym) -> Option<Argument> {
        Some(match symbol {
            Sym::Known(value) => Argument::Known(value.clone()),
            Sym::Range { low, high, step } => Argument::Range(low.clone(), high.clone(), *step),
            other => Argument::Number(other.as_whole()?),
        })
    }

    fn terms(&self) -> Vec<&Term> {
        match self {
            Argument::Known(_) => Vec::new(),
            Argument::Number(term) => vec![term],
            Argument::Range(low, high, _) => [low].into_iter().chain(high).collect(),
        }
    }
}

/// What a `...` parameter holds. A range would be spread, so with one it has members but no known length.
fn gathered(mut arguments: Vec<Sym>) -> Result<Sym> {
    let numbers = arguments
        .iter()
        .filter(|argument| argument.is_number())
        .count();
    match (numbers, arguments.len()) {
        _ if numbers == arguments.len() => Ok(Sym::list(arguments)),
        (0, 1) => Ok(arguments.remove(0)),
        (0, _) => Err(not_linear()),
        _ => Ok(Sym::Set(arguments)),
    }
}

impl Lowering<'_> {
    /// A statement may have one such game, which it may name many times.
    pub(super) fn open_game(
        &mut self,
        family: &Rc<Family>,
        misere: bool,
        mut arguments: Vec<Sym>,
    ) -> Result<Sym> {
        let key: Vec<Argument> = arguments
            .iter()
            .map(Argument::of)
            .collect::<Option<_>>()
            .ok_or_else(not_linear)?;
        let vars = key
            .iter()
            .flat_map(Argument::terms)
            .flat_map(|term| term.wrapped().vars())
            .sorted()
            .dedup()
            .collect_vec();
        let declared = &family.rules()?.parameters;
        if declared.last().is_some_and(|last| last.takes_rest)
            && arguments.len() >= declared.len() - 1
        {
            let rest = gathered(arguments.split_off(declared.len() - 1))?;
            arguments.push(rest);
        }
        let game = family.instance(vec![Value::Unset; declared.len()])?;
        let is_another = self
            .opened
            .as_ref()
            .is_some_and(|opened| opened.game.id != game.id || opened.key != key);
        if !self.is_statement
            || is_another
            || arguments.len() != declared.len()
            || vars.iter().any(|var| self.vars.contains(var))
        {
            return Err(not_linear());
        }
        self.opened = Some(Opened {
            game: game.clone(),
            vars,
            parameters: arguments,
            key,
        });
        Ok(Sym::Known(
            Game {
                misere,
                ..Game::of(game)
            }
            .into(),
        ))
    }

    /// The frame in which a game's rules run at this position.
    pub(super) fn env_at(&self, piece: &Piece) -> Env {
        let mut env = piece.env();
        if let Some(opened) = self
            .opened
            .as_ref()
            .filter(|opened| opened.game.id == piece.game.id)
        {
            for (parameter, value) in piece.game.rules.parameters.iter().zip(&opened.parameters) {
                env.set(parameter.slot, value.clone());
            }
        }
        env
    }
}

impl Opened {
    /// A position of this game, with the parameters' variables as further numbers.
    pub fn extended(&self, piece: &Piece) -> Piece {
        let mut piece = piece.clone();
        if piece.game.id == self.game.id {
            piece
                .fields
                .extend(self.vars.iter().copied().map(Term::var));
        }
        piece
    }

    /// The moves of such extended positions, of which `arity` numbers are the game's own.
    pub fn form(&self, arity: usize, budget: &Budget) -> Result<Form> {
        let first = self.vars.last().map_or(0, |last| last + 1);
        let own = first..first + arity.narrow::<Var>();
        let piece = Piece {
            game: self.game.clone(),
            fields: own.clone().map(Term::var).collect(),
        };
        let order = own.clone().chain(self.vars.iter().copied()).collect_vec();
        let renamed = |var: Var| {
            Some(Term::var(
                order
                    .iter()
                    .position(|&other| other == var)?
                    .narrow::<Var>(),
            ))
        };
        let lowering = || {
            let mut lowering = Lowering::new(Evaluator::for_rules(budget), own.end);
            lowering.opened = Some(self.clone());
            lowering
        };
        let legal: Cond = lowering().with_unrolling(|lowering| lowering.legality(&piece))?;
        let mut moves = Vec::new();
        for clause in 0..self.game.rules.clauses.len() {
            moves.extend(lowering().with_unrolling(|lowering| lowering.clause(&piece, clause))?);
        }
        let extended = |each: Move| {
            let target = each
                .target
                .as_ref()
                .map(|pieces| pieces.iter().map(|piece| self.extended(piece)).collect());
            Move { target, ..each }.substitute(&renamed)
        };
        Ok(Form {
            game: self.game.clone(),
            arity: order.len(),
            legal: Some(legal.substitute(&renamed)),
            moves: moves.into_iter().map(extended).collect(),
            opaque: Vec::new(),
        })
    }
}
