//! Bouton's rule for misère Nim, with any terms as the piles.

use itertools::Itertools;

use super::Conjecture;
use super::atoms::nim_sums;
use super::sample::Sample;
use crate::linear::{Binary, Cond, Term};
use crate::prove::Description;

/// That all are small, what must then hold, and what must hold otherwise.
fn parts(terms: &[Term]) -> (Term, Cond, Cond) {
    let largest = terms
        .iter()
        .cloned()
        .reduce(|a, b| Term::binary(Binary::Max, a, b))
        .unwrap_or_default();
    let sum = terms.iter().cloned().fold(Term::default(), |a, b| a + b);
    (
        largest,
        Cond::zero(sum.modulo(2) - 1),
        Cond::zero(Term::xor(terms.to_vec())),
    )
}

pub fn misere_rule(terms: &[Term]) -> Cond {
    let (largest, is_odd, is_zero) = parts(terms);
    let are_small = Cond::at_most(largest, Term::constant(1));
    Cond::any([
        Cond::all([are_small.clone(), is_odd]),
        Cond::all([!are_small, is_zero]),
    ])
}

pub(super) fn conjecture(sample: &Sample, names: &[String]) -> Option<Conjecture> {
    let terms = nim_sums(sample)
        .iter()
        .map(Term::xor_operands)
        .collect_vec()
        .into_iter()
        .find(|terms| sample.fits(&misere_rule(terms)))?;
    let (largest, is_odd, is_zero) = parts(&terms);
    Some(Conjecture {
        text: format!(
            "(if {} <= 1 then {} else {})",
            largest.text(names),
            is_odd.text(names),
            is_zero.text(names)
        ),
        description: Description::Set(misere_rule(&terms)),
    })
}
