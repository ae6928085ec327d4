//! Functions that no automaton can follow. Only a statement may hold one, and a proof knows just a few of its laws.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::{Atom, Cond, Term, Var};
use crate::casts::Narrow;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Foreign {
    /// By a modulus that is not known, and is at least 1.
    Remainder(Term, Term),
    /// The number at a place of the list with this name, whose length is not known.
    Item(Rc<str>, Term),
    Floor(Multiples),
}

/// An unknown irrational number, or its inverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Irrational {
    pub var: Var,
    pub is_inverse: bool,
}

/// A sum of whole multiples of irrational numbers. No factor is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Multiples(BTreeMap<Irrational, Term>);

impl From<Foreign> for Term {
    fn from(foreign: Foreign) -> Term {
        Atom::Foreign(Rc::new(foreign)).into()
    }
}

impl Foreign {
    pub(super) fn terms(&self) -> impl Iterator<Item = &Term> {
        let terms = match self {
            Foreign::Remainder(number, modulus) => vec![number, modulus],
            Foreign::Item(_, place) => vec![place],
            Foreign::Floor(multiples) => multiples.0.values().collect(),
        };
        terms.into_iter()
    }

    pub(super) fn rebuilt(&self, of_term: &dyn Fn(&Term) -> Term) -> Term {
        match self {
            Foreign::Remainder(number, modulus) => {
                Foreign::Remainder(of_term(number), of_term(modulus)).into()
            }
            Foreign::Item(list, place) => Foreign::Item(list.clone(), of_term(place)).into(),
            Foreign::Floor(multiples) => multiples.map(of_term).floor(),
        }
    }
}

impl Atom {
    pub fn as_foreign(&self) -> Option<&Foreign> {
        match self {
            Atom::Foreign(foreign) => Some(foreign),
            _ => None,
        }
    }

    pub fn as_floor(&self) -> Option<&Multiples> {
        match self.as_foreign()? {
            Foreign::Floor(multiples) => Some(multiples),
            _ => None,
        }
    }

    /// The number and the modulus, whether or not that is known.
    pub fn as_remainder(&self) -> Option<(Term, Term)> {
        match (self, self.as_foreign()) {
            (Atom::Mod(number, modulus), _) => Some(((**number).clone(), Term::constant(*modulus))),
            (_, Some(Foreign::Remainder(number, modulus))) => {
                Some((number.clone(), modulus.clone()))
            }
            _ => None,
        }
    }
}

impl Cond {
    pub fn has_foreign(&self) -> bool {
        self.any_atom(&mut |atom| atom.as_foreign().is_some())
    }
}

impl Irrational {
    pub fn plain(var: Var) -> Irrational {
        Irrational {
            var,
            is_inverse: false,
        }
    }

    pub fn inverse(self) -> Irrational {
        Irrational {
            is_inverse: !self.is_inverse,
            ..self
        }
    }

    pub fn times(self, factor: Term) -> Multiples {
        Multiples::from_iter([(self, factor)])
    }
}

impl FromIterator<(Irrational, Term)> for Multiples {
    fn from_iter<I: IntoIterator<Item = (Irrational, Term)>>(parts: I) -> Multiples {
        let mut sums: BTreeMap<Irrational, Term> = BTreeMap::new();
        for (number, factor) in parts {
            let sum = sums.entry(number).or_default();
            *sum = sum.clone() + factor;
        }
        sums.retain(|_, factor| *factor != Term::default());
        Multiples(sums)
    }
}

impl Multiples {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn parts(&self) -> impl Iterator<Item = (Irrational, Term)> {
        self.0
            .iter()
            .map(|(number, factor)| (*number, factor.clone()))
    }

    pub fn single(&self) -> Option<(Irrational, Term)> {
        self.parts().exactly_one().ok()
    }

    pub fn factor_of(&self, number: Irrational) -> Term {
        self.0.get(&number).cloned().unwrap_or_default()
    }

    pub fn map(&self, of_factor: impl Fn(&Term) -> Term) -> Multiples {
        self.0
            .iter()
            .map(|(number, factor)| (*number, of_factor(factor)))
            .collect()
    }

    pub fn negated(&self) -> Multiples {
        self.map(|factor| -factor.clone())
    }

    /// Of a sum and its negative, just one does.
    pub fn starts_negative(&self) -> bool {
        self.0.values().next().is_some_and(Term::starts_negative)
    }

    pub fn floor(&self) -> Term {
        if self.is_empty() {
            Term::default()
        } else {
            Foreign::Floor(self.clone()).into()
        }
    }

    /// That this and a whole number add up to at least 0, which is so just if the floor does.
    pub fn at_least_zero_with(&self, whole: Term) -> Cond {
        Cond::at_least_zero(self.floor() + whole)
    }

    /// As a term for writing: each multiple is a new variable, whose name is added.
    pub(super) fn spelled(&self, names: &mut Vec<String>) -> Term {
        self.parts().fold(Term::default(), |sum, (number, factor)| {
            let sign = if factor.starts_negative() { -1 } else { 1 };
            let (size, name) = (factor * sign, Term::var(number.var).text(names));
            names.push(match (number.is_inverse, size.as_constant()) {
                (true, _) => format!("{}/{name}", size.factor_text(names)),
                (false, Some(1)) => name,
                (false, _) => format!("{}*{name}", size.factor_text(names)),
            });
            sum + Term::var(names.len().narrow::<Var>() - 1) * sign
        })
    }

    /// With a whole number added.
    pub fn text_with(&self, whole: Term, names: &[String]) -> String {
        let mut names = names.to_vec();
        (self.spelled(&mut names) + whole).text(&names)
    }
}

impl Term {
    fn starts_negative(&self) -> bool {
        self.parts
            .first()
            .map_or(self.constant, |(_, coefficient)| *coefficient)
            < 0
    }
}
