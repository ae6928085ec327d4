//! One instance of a game, restated as loops over linear bounds.
//!
//! The solver's kernels and the prover both start from this form, so moves that are the same
//! get the same treatment however they were written. What has no such form stays opaque.

mod amounts;
mod arithmetic;
mod bags;
mod cases;
mod clauses;
mod condition;
mod counts;
mod display;
mod extremes;
mod folds;
mod foreign;
mod functions;
mod loops;
mod lower;
mod members;
mod parameters;
mod positions;
mod real;
mod rewrite;
mod rows;
mod wide;

mod slots;
mod statement;
mod symbol;
mod term;
mod turns;

use std::rc::Rc;

pub use bags::Worth;
pub use cases::{Binding, Case};
pub use condition::Cond;
pub use foreign::{Foreign, Irrational, Multiples};
pub use loops::{Loop, Nest};
use lower::Lowering;
pub use parameters::Opened;
pub use rows::RowForm;
pub use slots::{Slots, Standing};
pub use statement::Lowered;
pub use symbol::Piece;
pub use term::{Atom, Binary, Term, Var};

use crate::budget::Budget;
use crate::casts::Narrow;
use crate::effort;
use crate::error::{ErrorKind, Result};
use crate::eval::Evaluator;
use crate::ir::{Instance, Slot};
use crate::source::Span;

/// A position's numbers are the variables `0..arity`.
pub struct Form {
    pub game: Rc<Instance>,
    pub arity: usize,
    /// The `require`s. If they are opaque, so is every clause.
    pub legal: Option<Cond>,
    pub moves: Vec<Move>,
    pub opaque: Vec<Opaque>,
}

/// A clause that is left to the evaluator.
#[derive(Clone)]
pub struct Opaque {
    pub clause: usize,
    /// The part of it that is not linear.
    pub span: Span,
}

/// For all values of `vars` that meet the conditions, there is a move to `target`.
#[derive(Clone)]
pub struct Move {
    pub vars: Vec<Var>,
    pub guards: Vec<Cond>,
    /// What the target's own `require`s add to the guards.
    pub legality: Vec<Cond>,
    /// A sum of parts; `None` where the rule may fail instead of giving a move.
    pub target: Option<Vec<Piece>>,
    pub clause: usize,
    /// What the slots of the clause's wording hold, where that is a whole number.
    pub shown: Vec<(Slot, Term)>,
}

impl Form {
    pub fn new(game: &Rc<Instance>, arity: usize, budget: &Budget) -> Result<Form> {
        let fields = Piece::generic(game, arity);
        let lowering = || Lowering::new(Evaluator::for_rules(budget), arity.narrow::<Var>());
        let legality = |lowering: &mut Lowering| match &game.rules.stands_for {
            Some(origin) => lowering.stand_in_legality(game, origin, arity),
            None => lowering.legality(&fields),
        };
        let legal = linear(budget, || lowering().with_unrolling(legality))?
            .ok()
            .filter(|_| !game.rules.has_objects() || game.rules.requires.is_empty());
        let mut form = Form {
            game: game.clone(),
            arity,
            legal,
            moves: Vec::new(),
            opaque: Vec::new(),
        };
        for (index, clause) in game.rules.clauses.iter().enumerate() {
            let moves = linear(budget, || {
                if !game.rules.layout.is_numeric() {
                    return Err(symbol::not_linear());
                }
                let mut lowering = lowering();
                lowering.with_unrolling(legality)?;
                lowering.with_unrolling(|lowering| match &game.rules.stands_for {
                    Some(origin) => lowering.stand_in_clause(game, origin, arity, index),
                    None => lowering.clause(&fields, index),
                })
            })?;
            match moves {
                Ok(moves) => form.moves.extend(moves),
                Err(span) => form.opaque.push(Opaque {
                    clause: index,
                    span: span.unwrap_or(clause.span.clone()),
                }),
            }
        }
        Ok(form)
    }

    pub fn is_own(&self, piece: &Piece) -> bool {
        piece.game.id == self.game.id && piece.fields.len() == self.arity
    }
}

/// The result of a lowering, or else the place that stood in its way.
pub fn linear<T>(
    budget: &Budget,
    lower: impl FnOnce() -> Result<T>,
) -> Result<std::result::Result<T, Option<Span>>> {
    match budget.attempt(effort::LINEAR_FORM, lower) {
        Ok(done) => Ok(done.ok_or(None)),
        Err(error)
            if error.is_stop() || error.kind == ErrorKind::Memory && budget.reserve(0).is_err() =>
        {
            Err(error)
        }
        Err(error) => Ok(Err(error.span.clone())),
    }
}

impl Move {
    pub fn conditions(&self) -> impl Iterator<Item = &Cond> {
        self.guards.iter().chain(&self.legality)
    }

    pub fn pieces(&self) -> &[Piece] {
        self.target.as_deref().unwrap_or_default()
    }

    pub fn target_terms(&self) -> impl Iterator<Item = &Term> {
        self.pieces().iter().flat_map(|piece| &piece.fields)
    }

    /// With a value for one of its variables.
    pub fn with(&self, var: Var, value: &Term) -> Move {
        Move {
            vars: self
                .vars
                .iter()
                .copied()
                .filter(|&other| other != var)
                .collect(),
            ..self.substitute(&|other| (other == var).then(|| value.clone()))
        }
    }

    pub fn substitute(&self, replace: &dyn Fn(Var) -> Option<Term>) -> Move {
        let conditions =
            |list: &[Cond]| Cond::all(list.iter().map(|cond| cond.substitute(replace))).conjuncts();
        let pieces = |pieces: &Vec<Piece>| {
            pieces
                .iter()
                .map(|piece| piece.substitute(replace))
                .collect()
        };
        Move {
            vars: self
                .vars
                .iter()
                .map(|&var| replace(var).and_then(|term| term.as_var()).unwrap_or(var))
                .collect(),
            shown: self
                .shown
                .iter()
                .map(|(slot, value)| (*slot, value.substitute(replace)))
                .collect(),
            guards: conditions(&self.guards),
            legality: conditions(&self.legality),
            target: self.target.as_ref().map(pieces),
            clause: self.clause,
        }
    }
}
