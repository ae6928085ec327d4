//! Whether one condition on numbers follows from others. No game may occur in them.

use itertools::Itertools;

use super::inequalities::is_refuted;
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::effort;
use crate::error::Result;
use crate::linear::{Atom, Cond, Foreign, Term, Var};
use crate::prove::fact::{Facts, with_digits};
use crate::prove::unless_beyond;

/// An automaton needs a state for each pair of remainders, so a larger modulus is treated as unknown.
const LARGEST_MODULUS: i128 = 100;

/// "Yes" is sure. So is "no", unless something `is_loose`.
pub fn follows(given: &[Cond], goal: &Cond, budget: &Budget) -> Result<bool> {
    for part in goal.clone().conjuncts() {
        if !given.contains(&part)
            && may_hold(Cond::all(given.iter().cloned().chain([!part])), budget)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// "No" is sure. So is "yes", unless something `is_loose`.
pub fn may_hold(cond: Cond, budget: &Budget) -> Result<bool> {
    budget.spend(256)?;
    // The laws of a loose atom make many cases, which automata are slow at.
    let has_cases = cond.any_atom(&mut is_loose);
    match loosened(without_equations(cond)) {
        Cond::Const(truth) => Ok(truth),
        cond if has_cases
            && unless_beyond(
                budget.attempt(effort::INEQUALITIES, || is_refuted(&cond, budget)),
            )? == Some(Some(true)) =>
        {
            Ok(false)
        }
        cond => with_digits(
            std::slice::from_ref(&cond),
            &Facts::default(),
            budget,
            |translator| translator.is_possible([cond.clone()]),
        ),
    }
}

/// Whether a variable is put in its place, of which only a few laws are known.
pub fn is_loose(atom: &Atom) -> bool {
    match atom {
        Atom::Mod(_, modulus) => *modulus > LARGEST_MODULUS,
        _ => matches!(
            atom.as_foreign(),
            Some(Foreign::Remainder(..) | Foreign::Item(..))
        ),
    }
}

/// Each variable that an equation fixes would only be one more track.
fn without_equations(cond: Cond) -> Cond {
    let solved = cond.clone().conjuncts().into_iter().find_map(|part| {
        let Cond::Zero(term) = &part else { return None };
        let is_plain = term
            .parts
            .iter()
            .all(|(atom, _)| matches!(atom, Atom::Var(_)));
        part.vars()
            .filter(|_| is_plain)
            .find_map(|var| Some((var, term.solved_for(var)?)))
    });
    match solved {
        Some((var, value)) => without_equations(Cond::all([
            cond.with(var, &value),
            Cond::at_least_zero(value),
        ])),
        None => cond,
    }
}

/// Holds wherever the condition does.
fn loosened(cond: Cond) -> Cond {
    let mut atoms = cond.atoms().filter(is_loose).collect_vec();
    if atoms.is_empty() {
        return cond;
    }
    let bound = cond.bound_vars();
    atoms.retain(|atom| {
        !bound
            .iter()
            .any(|&var| Term::from(atom.clone()).mentions(var))
    });
    let first = cond.vars().max().map_or(0, |var| var + 1);
    let remainders = atoms
        .iter()
        .filter_map(|atom| Some((Term::from(atom.clone()), atom.as_remainder()?)));
    let by_modulus = remainders
        .map(|(own, (number, modulus))| (modulus, (own, number)))
        .into_group_map();
    let laws = by_modulus
        .into_iter()
        .sorted()
        .map(|(modulus, remainders)| laws_of_remainders(&modulus, &remainders));
    let stand_in = |atom: &Atom| {
        Some(Term::var(
            first + atoms.iter().position(|own| own == atom)?.narrow::<Var>(),
        ))
    };
    Cond::all([cond].into_iter().chain(laws)).map_atoms(&stand_in)
}

/// A remainder is below the modulus, and leaves a multiple of it. Two multiples are 0, 1 or more moduli apart.
fn laws_of_remainders(modulus: &Term, remainders: &[(Term, Term)]) -> Cond {
    let are_small = remainders
        .iter()
        .map(|(remainder, _)| Cond::less(remainder.clone(), modulus.clone()));
    let multiples = remainders
        .iter()
        .map(|(remainder, number)| number.clone() - remainder.clone())
        .chain([Term::default()]);
    let are_apart = multiples.tuple_combinations().map(|(a, b)| {
        let near =
            (-1..=1).map(|count| Cond::equal(a.clone() - b.clone(), modulus.clone() * count));
        let far =
            [1, -1].map(|sign| Cond::at_most(modulus.clone() * 2, (a.clone() - b.clone()) * sign));
        Cond::any(near.chain(far))
    });
    Cond::implies(
        Cond::at_least_zero(modulus.clone() - 1),
        Cond::all(are_small.chain(are_apart)),
    )
}
