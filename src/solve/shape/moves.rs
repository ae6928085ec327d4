//! Recognising the moves that a table can follow without generating them.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use super::generator::{Generator, is_computable};
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::eval::{Evaluator, GO_ON};
use crate::ir::Part;
use crate::linear::{Atom, Cond, Form, Move, Term, Var};

/// A bounded range of more amounts than this is quicker as one run.
const WIDEST_WINDOW: i128 = 32;
const LEGALITY_SAMPLES: u32 = 512;

/// A move by a fixed vector, wherever the guards hold and no number goes below 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offset {
    pub guards: Vec<Cond>,
    pub delta: Vec<i64>,
}

/// An offset, and then any number of further steps in one direction.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ray {
    pub first: Offset,
    pub step: Vec<i64>,
}

pub struct Shapes {
    pub form: Rc<Form>,
    /// Those with the same guards are together.
    pub offsets: Vec<Offset>,
    pub rays: Vec<Ray>,
    /// The moves that are neither.
    pub others: Generator,
    /// Every move, for search.
    pub all: Generator,
}

enum Shape {
    Offsets(Vec<Offset>),
    Ray(Ray),
}

impl Shapes {
    pub fn of(form: Rc<Form>) -> Shapes {
        let uncomputable = form
            .moves
            .iter()
            .filter(|each| !is_computable(each))
            .map(|each| each.clause);
        let mut opaque: Vec<usize> = form
            .opaque
            .iter()
            .map(|opaque| opaque.clause)
            .chain(uncomputable)
            .collect();
        opaque.sort_unstable();
        opaque.dedup();
        let linear = || {
            form.moves
                .iter()
                .filter(|each| !opaque.contains(&each.clause))
        };
        let (mut offsets, mut rays, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for linear_move in linear() {
            match shape(&form, linear_move) {
                Some(Shape::Offsets(found)) => offsets.extend(found),
                Some(Shape::Ray(ray)) => rays.push(ray),
                None => others.push(linear_move.clone()),
            }
        }
        offsets.sort();
        offsets.dedup();
        rays.sort();
        rays.dedup();
        Shapes {
            others: Generator::new(&form, &opaque, others),
            all: Generator::new(&form, &opaque, linear().cloned().collect()),

            form: form.clone(),
            offsets,
            rays,
        }
    }

    /// Whether outcomes follow from the options' outcomes, which is so if no move leaves a sum.
    pub fn outcomes_suffice(&self) -> bool {
        let leaves_one_part =
            |&clause: &usize| self.form.game.rules.clauses[clause].leaves_one_part();
        self.all.opaque().iter().all(leaves_one_part)
            && self.form.moves.iter().all(|each| each.pieces().len() <= 1)
    }

    /// Whether every position is legal.
    pub fn is_unrestricted(&self) -> bool {
        self.form.legal == Some(Cond::Const(true))
    }

    /// About what share of the positions in the box up to `corner` are legal.
    pub fn legal_share(&self, corner: &[i64], budget: &Budget) -> Result<f64> {
        if self.is_unrestricted() || corner.len() < 2 {
            return Ok(1.0);
        }
        let mut legal = 0;
        for sample in 0..LEGALITY_SAMPLES {
            let scattered = |(axis, &most): (usize, &i64)| {
                let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((sample, axis));
                (hash % (most as u64 + 1)) as i64
            };
            let fields: Vec<i64> = corner.iter().enumerate().map(scattered).collect();
            legal += match self.is_legal(&fields, budget) {
                Ok(is_legal) => u32::from(is_legal),
                // Play may never reach the position at which the rule fails.
                Err(error) if error.is_fault() => 1,
                Err(error) => return Err(error),
            };
        }
        Ok(f64::from(legal) / f64::from(LEGALITY_SAMPLES))
    }

    pub fn is_legal(&self, fields: &[i64], budget: &Budget) -> Result<bool> {
        match self
            .form
            .legal
            .as_ref()
            .and_then(|legal| legal.eval(fields))
        {
            Some(legal) => Ok(legal),
            None => Evaluator::for_rules(budget).is_legal(&Part::new(&self.form.game, fields)),
        }
    }

    /// A rough cost of each cell of a table that reaches this position.
    pub fn steps_per_cell(&self, corner: &[i64], budget: &Budget) -> Result<u64> {
        let (before, mut options) = (budget.steps(), 0u64);
        let counted = budget.attempt(1 << 16, || {
            self.others.each_run(corner, budget, &mut |run| {
                options = options.saturating_add(if run.is_window() { 64 } else { run.size() });
                GO_ON
            })
        });
        match counted {
            Err(error) if error.is_stop() => Err(error),
            _ => Ok(self.fixed_steps() + (budget.steps() - before).saturating_add(options) / 2),
        }
    }

    pub fn fixed_steps(&self) -> u64 {
        (2 + self.offsets.len() + 2 * self.rays.len()) as u64
    }
}

/// Illegal cells are marked in a table, so a move's legality does not affect its shape.
fn shape(form: &Form, linear_move: &Move) -> Option<Shape> {
    let [target] = linear_move.pieces() else {
        return None;
    };
    let var = match linear_move.vars[..] {
        _ if !form.is_own(target) => return None,
        [] => Var::MAX,
        [var] => var,
        _ => return None,
    };
    if let Some(counting_taken) = counting_taken(linear_move, var) {
        return shape(form, &counting_taken);
    }
    // The move takes `base + var * slope` from the fields.
    let (mut base, mut slopes) = (Vec::new(), Vec::new());
    for (field, term) in target.fields.iter().enumerate() {
        let (slope, rest) = (Term::var(field.narrow::<Var>()) - term.clone()).split(var)?;
        base.push(rest.as_constant()?);
        slopes.push(slope);
    }
    let (mut low, mut high, mut guards) = (None, None, Vec::new());
    // A variable that starts from 0 up is as natural as the fields, so `k <= x` follows from `2*k <= x`.
    let is_floor = |guard: &Cond| matches!(guard, Cond::AtLeastZero(Term { parts, constant: ..=0 }) if parts[..] == [(Atom::Var(var), 1)]);
    let naturals = if linear_move.guards.iter().any(is_floor) {
        usize::MAX
    } else {
        form.arity
    };
    for guard in linear_move
        .guards
        .iter()
        .filter(|guard| !follows_from_bounds(guard, &target.fields, naturals))
    {
        match guard {
            _ if !guard.mentions(var) => guards.push(guard.clone()),
            Cond::AtLeastZero(Term { parts, constant }) => match parts[..] {
                [(Atom::Var(_), 1)] => low = low.max(Some(-constant)),
                [(Atom::Var(_), -1)] => high = Some(high.unwrap_or(*constant).min(*constant)),
                _ => return None,
            },
            _ => return None,
        }
    }
    let offset = |at: i128| {
        let delta = downward(
            base.iter()
                .zip(&slopes)
                .map(|(base, slope)| slope.checked_mul(at)?.checked_add(*base)),
        )?;
        Some(Offset {
            delta,
            guards: guards.clone(),
        })
    };
    let ray = |at: i128, sign: i128| {
        let step = downward(slopes.iter().map(|slope| Some(slope * sign)))?;
        Some(Shape::Ray(Ray {
            first: offset(at)?,
            step,
        }))
    };
    match (low, high) {
        _ if var == Var::MAX => Some(Shape::Offsets(vec![offset(0)?])),
        (Some(low), Some(high)) if high - low < WIDEST_WINDOW => (low..=high)
            .map(offset)
            .collect::<Option<_>>()
            .map(Shape::Offsets),
        (Some(low), None) => ray(low, 1),
        (None, Some(high)) => ray(high, -1),
        _ => None,
    }
}

/// `move to a for a in 0..n-1` counts what is left; this is the same move, counting what is taken.
fn counting_taken(linear_move: &Move, var: Var) -> Option<Move> {
    linear_move
        .target_terms()
        .enumerate()
        .find_map(|(field, term)| {
            let (slope @ (1 | -1), rest) = term.split(var)? else {
                return None;
            };
            let needed = Term::var(field.narrow::<Var>()) - rest;
            let is_first_use = linear_move
                .target_terms()
                .take(field)
                .all(|earlier| !earlier.mentions(var));
            let value = (needed.clone() - Term::var(var)) * slope;
            (is_first_use && needed.as_constant().is_none())
                .then(|| linear_move.substitute(&|other| (other == var).then(|| value.clone())))
        })
}

/// The vector, if it lowers some number and raises none.
fn downward(numbers: impl Iterator<Item = Option<i128>>) -> Option<Vec<i64>> {
    let vector: Vec<i64> = numbers
        .map(|number| number?.try_into().ok())
        .collect::<Option<_>>()?;
    (vector.iter().all(|&number| number >= 0) && vector.iter().any(|&number| number > 0))
        .then_some(vector)
}

/// Whether a guard holds wherever the position and the target have no negative number.
pub fn follows_from_bounds(guard: &Cond, target: &[Term], arity: usize) -> bool {
    let Cond::AtLeastZero(term) = guard else {
        return false;
    };
    let is_natural = |term: Term| {
        let is_field = |atom: &Atom| matches!(atom, Atom::Var(var) if (*var as usize) < arity);
        term.constant >= 0
            && term
                .parts
                .iter()
                .all(|(atom, slope)| *slope > 0 && is_field(atom))
    };
    target
        .iter()
        .any(|field| is_natural(term.clone() - field.clone()))
}
