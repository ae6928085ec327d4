//! Claims and `prove` statements as conditions.

use std::rc::Rc;

use super::lower::Lowering;
use super::real::Real;
use super::symbol::{Env, Sym, not_linear};
use super::{Cond, Irrational, Opened, Piece, Term, Var};
use crate::casts::Narrow;
use crate::error::Result;
use crate::eval::{Evaluator, Frame};
use crate::ir::{Instance, POSITION_SLOT, Proposition};

pub struct Lowered<T> {
    pub content: T,
    /// Where evaluating it meets an illegal position.
    pub illegal: Cond,
    /// Where evaluating it may fail in any other way.
    pub fault: Cond,
    /// The positions that it asks about, and whether they are played misère.
    pub asked: Vec<(Vec<Piece>, bool)>,
    pub opened: Option<Opened>,
}

impl<T> Lowered<T> {
    /// Where evaluating it may fail in any way.
    pub fn hazard(&self) -> Cond {
        Cond::any([self.illegal.clone(), self.fault.clone()])
    }
}

impl Lowering<'_> {
    pub(super) fn finish<T>(mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<Lowered<T>> {
        let content = self.with_unrolling(work)?;
        let hazards = |illegal: bool| {
            let chosen = self
                .hazards
                .iter()
                .filter(|hazard| hazard.illegal == illegal);
            let each = chosen.map(|hazard| {
                let (defined, cond) = self.with_definitions(
                    &hazard.vars,
                    Cond::all(hazard.conditions.clone()),
                    None,
                )?;
                Ok(Cond::exists([hazard.vars.clone(), defined].concat(), cond))
            });
            each.collect::<Result<Vec<_>>>().map(Cond::any)
        };
        Ok(Lowered {
            content,
            illegal: hazards(true)?,
            fault: hazards(false)?,
            asked: self.asked,
            opened: self.opened,
        })
    }
}

fn unknowns(proposition: &Proposition) -> Env {
    let mut env = Env::new(Frame::new());
    for (var, (_, slot)) in proposition.unknowns.iter().enumerate() {
        let number = match proposition.irrationals.contains(slot) {
            true => Real::from(Irrational::plain(var.narrow::<Var>())),
            false => Term::var(var.narrow::<Var>()).into(),
        };
        env.set(*slot, number.into());
    }
    env
}

impl Lowered<(Vec<Piece>, bool)> {
    /// A position in which some names range, and whether it is played misère.
    pub fn position(evaluator: Evaluator, position: &Proposition) -> Result<Self> {
        Lowering::new(evaluator, position.unknowns.len().narrow::<Var>()).finish(|lowering| {
            let (pieces, misere) = lowering
                .lower(&position.condition, &mut unknowns(position))?
                .as_position()
                .ok_or_else(not_linear)?;
            // A `require` that is not linear is left to the table to apply.
            for piece in &pieces {
                let legal = lowering.legality(piece).unwrap_or(Cond::Const(true));
                lowering.hazard(!legal, true);
            }
            Ok((pieces, misere))
        })
    }
}

impl Lowered<Cond> {
    /// The unknowns become the first variables.
    pub fn proposition(evaluator: Evaluator, proposition: &Proposition) -> Result<Lowered<Cond>> {
        Lowering::new(evaluator, proposition.unknowns.len().narrow::<Var>()).finish(|lowering| {
            lowering.is_statement = true;
            lowering.condition(&proposition.condition, &mut unknowns(proposition))
        })
    }

    /// The position's numbers become the first variables.
    pub fn claim(
        evaluator: Evaluator,
        game: &Rc<Instance>,
        arity: usize,
        index: usize,
    ) -> Result<Lowered<Cond>> {
        let piece = Piece::generic(game, arity);
        Lowering::new(evaluator, arity.narrow::<Var>()).finish(|lowering| {
            lowering.is_statement = true;
            let mut env = piece.env();
            env.set(
                POSITION_SLOT,
                Sym::Position(vec![piece.clone()], game.rules.misere),
            );
            let legal = lowering.legality(&piece)?;
            lowering.hazard(!legal.clone(), true);
            let holds = lowering.assuming(legal, |lowering| {
                lowering.condition(&game.rules.claims[index], &mut env)
            })?;
            Ok(holds.unwrap_or(Cond::Const(true)))
        })
    }
}
