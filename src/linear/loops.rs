//! From a move's conditions to nested loops with explicit bounds.

use itertools::Itertools;

use super::{Atom, Cond, Move, Term, Var};
use crate::ir::Sequence;

/// The most bounds that one loop passes on to those around it.
const MOST_DERIVED: usize = 16;

pub struct Nest {
    /// Conditions on the position alone.
    pub filters: Vec<Cond>,
    /// Outermost first.
    pub loops: Vec<Loop>,
}

pub struct Loop {
    pub var: Var,
    pub lows: Vec<Term>,
    pub highs: Vec<Term>,
    /// The variable takes only these values.
    pub sequence: Option<Sequence>,
    pub filters: Vec<Cond>,
}

impl Loop {
    /// The tightest of its bounds that are constants, if it has one on each side.
    pub fn constant_bounds(&self) -> Option<(i128, i128)> {
        self.lows
            .iter()
            .filter_map(Term::as_constant)
            .max()
            .zip(self.highs.iter().filter_map(Term::as_constant).min())
    }
}

impl Nest {
    /// `None` if some variable has no bound.
    pub fn of(linear_move: &Move) -> Option<Nest> {
        let mut conds: Vec<Cond> = linear_move.conditions().cloned().collect();
        // Implied by the conditions, so they may serve as bounds but need no testing.
        let mut implied: Vec<Cond> = Vec::new();
        let mut loops = Vec::new();
        for &var in linear_move.vars.iter().rev() {
            let own: Vec<Cond> = conds.extract_if(.., |cond| cond.mentions(var)).collect();
            let derived: Vec<Cond> = implied.extract_if(.., |cond| cond.mentions(var)).collect();
            let (mut bounds, mut sequence, mut filters) = (Vec::new(), None, Vec::new());
            for cond in own {
                match (bounds_on(&cond, var), cond) {
                    (Some(found), _) => bounds.extend(found),
                    (_, Cond::In(term, members))
                        if term == Term::var(var) && sequence.is_none() =>
                    {
                        sequence = Some(members)
                    }
                    (_, cond) => filters.push(cond),
                }
            }
            bounds.extend(
                derived
                    .iter()
                    .filter_map(|cond| bounds_on(cond, var))
                    .flatten(),
            );
            let (lows, highs): (Vec<_>, Vec<_>) =
                bounds.into_iter().partition(|(slope, _)| *slope > 0);
            let pairs = lows.iter().cartesian_product(&highs).take(MOST_DERIVED);
            implied.extend(pairs.flat_map(|((a, low), (b, high))| {
                Cond::at_least_zero(low.clone() * -b + high.clone() * *a).conjuncts()
            }));
            let lows = tightest(
                lows.into_iter()
                    .map(|(slope, rest)| (-rest).div_ceil(slope))
                    .collect(),
                1,
            );
            let highs = tightest(
                highs
                    .into_iter()
                    .map(|(slope, rest)| rest.div_floor(-slope))
                    .collect(),
                -1,
            );
            if lows.is_empty() || highs.is_empty() {
                return None;
            }
            loops.push(Loop {
                var,
                lows,
                highs,
                sequence,
                filters,
            });
        }
        loops.reverse();
        Some(Nest {
            filters: conds,
            loops,
        })
    }
}

/// The condition as inequalities `slope * var + rest >= 0`.
fn bounds_on(cond: &Cond, var: Var) -> Option<Vec<(i128, Term)>> {
    match cond {
        Cond::AtLeastZero(term) => Some(vec![term.split(var)?]),
        Cond::Zero(term) => Some(vec![term.split(var)?, (-term.clone()).split(var)?]),
        _ => None,
    }
}

/// Of bounds that differ by a constant, keeps the greatest, or with `sign` -1 the least.
fn tightest(mut bounds: Vec<Term>, sign: i128) -> Vec<Term> {
    bounds.sort_by(|a, b| (&a.parts, -sign * a.constant).cmp(&(&b.parts, -sign * b.constant)));
    bounds.dedup_by(|later, kept| later.parts == kept.parts);
    bounds
}

impl Move {
    /// The same move with fewer variables and conditions; `None` if it plainly never applies.
    pub(super) fn simplified(self) -> Option<Move> {
        let mut simple = self.substitute(&|_| None);
        while let Some((var, value)) = simple.solved_variable() {
            simple
                .vars
                .retain(|&other| other != var || value.mentions(var));
            simple = simple.substitute(&|other| (other == var).then(|| value.clone()));
        }
        let first_loop = simple.vars.first().copied().unwrap_or(Var::MAX);
        // A position's own numbers are never negative.
        let is_given = |cond: &Cond| {
            matches!(cond, Cond::AtLeastZero(term) if term.constant >= 0
                && term.parts.iter().all(|(atom, slope)| *slope > 0 && matches!(atom, Atom::Var(var) if *var < first_loop)))
        };
        simple.guards.retain(|cond| !is_given(cond));
        let never = simple.conditions().any(|cond| *cond == Cond::Const(false));
        (!never).then_some(simple)
    }

    /// A variable that an equation fixes, or that a congruence turns into a count of steps.
    fn solved_variable(&self) -> Option<(Var, Term)> {
        let equations = self.guards.iter().filter_map(|cond| match cond {
            Cond::Zero(term) => Some(term),
            _ => None,
        });
        equations
            .cartesian_product(self.vars.iter().enumerate().rev())
            .find_map(|(term, (index, &var))| {
                let uses_inner_loop = self.vars[index + 1..]
                    .iter()
                    .any(|&inner| term.mentions(inner));
                match term.split(var) {
                    Some((slope @ (1 | -1), rest)) if !uses_inner_loop => {
                        Some((var, rest * -slope))
                    }
                    _ => Some((var, term.congruent(var)?)),
                }
            })
    }
}

impl Term {
    /// If this being 0 fixes a variable's remainder: its solutions, with the variable counting them.
    pub(super) fn congruent(&self, var: Var) -> Option<Term> {
        let [(Atom::Mod(inner, modulus), 1)] = &self.parts[..] else {
            return None;
        };
        let is_solvable =
            inner.parts == [(Atom::Var(var), 1)] && (0..*modulus).contains(&-self.constant);
        is_solvable.then(|| Term::var(var) * *modulus + (-self.constant - inner.constant))
    }
}
