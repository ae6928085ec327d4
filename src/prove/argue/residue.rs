//! What is left of a statement once its lemmas are put in, and when that is plain enough to finish by hand.

use itertools::Itertools;

use super::identities;
use super::notebook::{Notebook, no_argument};
use crate::answer::{Framing, Ground};
use crate::casts::Narrow;
use crate::error::Result;
use crate::linear::{Atom, Cond, Term, Var};
use crate::prove::check::theorems::modulus;
use crate::prove::logic::translate::is_natural;
use crate::prove::unless_beyond;

const MOST_REMAINDERS: i128 = 64;
/// The most small numbers that are tried one by one.
const MOST_EXCEPTIONS: i128 = 128;
const LONGEST_TEXT: usize = 160;

/// Whether a comparison only sets one variable against a number.
fn is_threshold(cond: &Cond) -> bool {
    cond.compared()
        .is_some_and(|term| matches!(term.parts[..], [(Atom::Var(_), _)]))
}

/// Whether it says that a multiple of a quotient is what was divided.
fn only_undoes_a_division(goal: &Cond) -> bool {
    let Cond::Zero(term) = goal else { return false };
    term.parts.iter().any(|(atom, times)| {
        let quotient = Term::from(atom.clone());
        ((quotient.clone() * *times - term.clone()) * times.signum())
            .divided_in_each_case(times.abs())
            == quotient
    })
}

/// Whether the conclusion says no more than the lemmas do, once the hypotheses have chosen among their cases.
pub fn is_immediate(book: &Notebook, given: &[Cond], goal: &Cond) -> Result<bool> {
    Ok(*goal == Cond::Const(true)
        || only_undoes_a_division(goal) && book.follows(given, goal)?
        || !is_threshold(goal) && book.settled(given, goal, is_threshold)? == Cond::Const(true))
}

/// Without the comparisons whose truth shows in their signs.
fn by_signs(cond: &Cond) -> Cond {
    let is_negative = |term: &Term| is_natural(&(-term.clone() - 1));
    cond.map_conds(&|cond| match cond {
        Cond::AtLeastZero(term) if is_natural(term) => Some(Cond::Const(true)),
        Cond::AtLeastZero(term) | Cond::Zero(term) if is_negative(term) => Some(Cond::Const(false)),
        Cond::Zero(term) if is_negative(&-term.clone()) => Some(Cond::Const(false)),
        _ => None,
    })
}

/// The modulus by which each class of numbers makes the statement plainly true, and from where on.
fn agreement(book: &Notebook, statement: &Cond) -> Result<Option<(i128, i128)>> {
    let (vars, modulus) = (
        statement.vars().collect_vec(),
        modulus(std::slice::from_ref(statement)),
    );
    if !statement.is_computable()
        || modulus
            .checked_pow(vars.len().narrow::<u32>())
            .is_none_or(|classes| classes > MOST_REMAINDERS)
    {
        return Ok(None);
    }
    let is_plain = |class: &[i128], factor: i128| {
        let member = |var: Var| {
            Some(Term::var(var) * factor + class[vars.iter().position(|&own| own == var)?])
        };
        book.budget
            .spend(4096)
            .map(|()| by_signs(&statement.substitute(&member)) == Cond::Const(true))
    };
    if vars.len() != 1 {
        let mut classes = vars.iter().map(|_| 0..modulus).multi_cartesian_product();
        return classes
            .try_fold(true, |all, class| Ok(all && is_plain(&class, modulus)?))
            .map(|all| all.then_some((modulus, 0)));
    }
    let mut from = 0;
    for first in 0..MOST_EXCEPTIONS + modulus {
        if !is_plain(&[first], modulus)? {
            from = first + 1;
            if !is_plain(&[first], 0)? {
                return Ok(None);
            }
        } else if first + 1 == from + modulus {
            return Ok(Some((modulus, from)));
        }
    }
    Ok(None)
}

pub fn argue(book: &mut Notebook, given: &[Cond], goal: &Cond, has_lemmas: bool) -> Result<()> {
    if if has_lemmas {
        is_immediate(book, given, goal)?
    } else {
        *goal == Cond::Const(true)
    } {
        book.write(0, Framing::Same { has_lemmas }, Ground::ALGEBRA);
        return Ok(());
    }
    let statement = Cond::implies(Cond::all(given.to_vec()), goal.clone());
    if has_lemmas {
        let text = book.cond(goal);
        book.write(
            0,
            Framing::PutIn((text.len() <= LONGEST_TEXT).then_some(text)),
            Ground::ALGEBRA,
        );
    }
    let mut attempt = book.clone();
    if unless_beyond(identities::argue(&mut attempt, &statement))?.is_some() {
        *book = attempt;
        return Ok(());
    }
    let (modulus, from) = agreement(book, &statement)?
        .filter(|_| has_lemmas)
        .ok_or_else(no_argument)?;
    let names = statement
        .vars()
        .sorted()
        .map(|var| book.name(var))
        .collect();
    book.write(
        0,
        Framing::Agreement {
            names,
            modulus,
            from,
        },
        book.stated(&[], given, goal)?,
    );
    Ok(())
}
