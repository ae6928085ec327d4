//! Bringing a statement to multiples of `a` alone, or of `1/a` alone, and using its equations.

use std::cell::RefCell;

use itertools::Itertools;

use crate::linear::{Atom, Cond, Irrational, Multiples, Term, Var};
use crate::prove::argue::notebook::Notebook;
use crate::prove::logic::translate::is_natural;

/// Floors of floors are named this deep.
const MOST_NAMED: usize = 6;

#[derive(Clone, PartialEq)]
pub struct Problem {
    pub given: Vec<Cond>,
    pub goal: Cond,
}

/// Which numbers are to give way to their inverses. They must be above 0.
pub struct Division<'d> {
    pub unwanted: &'d [Irrational],
    /// Each comparison that was changed, and what it became.
    pub changes: RefCell<Vec<(Cond, Cond)>>,
    /// Each floor that got a letter, as that letter's term and the floor.
    pub named: Vec<(Term, Term)>,
}

/// An irrational number, as multiples of others and a whole number.
pub struct Equation {
    pub number: Irrational,
    pub multiples: Multiples,
    pub whole: i128,
}

impl Problem {
    pub fn map(&self, change: impl Fn(&Cond) -> Cond) -> Problem {
        Problem {
            given: Cond::all(self.given.iter().map(&change)).conjuncts(),
            goal: change(&self.goal),
        }
    }

    /// A condition that holds all of it.
    pub fn whole(&self) -> Cond {
        Cond::All(self.given.iter().chain([&self.goal]).cloned().collect())
    }

    pub fn numbers(&self) -> Vec<Irrational> {
        let floors = self
            .whole()
            .atoms()
            .filter_map(|atom| atom.as_floor().cloned())
            .collect_vec();
        floors
            .iter()
            .flat_map(Multiples::parts)
            .map(|(number, _)| number)
            .sorted()
            .dedup()
            .collect()
    }

    /// A hypothesis that fixes one irrational number in terms of others. It has come as two inequalities.
    pub fn equation(&self) -> Option<Equation> {
        self.given.iter().find_map(|cond| {
            let Cond::AtLeastZero(Term { parts, constant }) = cond else {
                return None;
            };
            let [(floor, 1)] = &parts[..] else {
                return None;
            };
            let sum = floor.as_floor().filter(|sum| {
                sum.parts().count() > 1 && sum.parts().all(|(_, factor)| factor.parts.is_empty())
            })?;
            let (number, sign) = sum
                .parts()
                .filter(|(_, factor)| factor.constant.abs() == 1)
                .last()
                .map(|(number, factor)| (number, factor.constant))?;
            let others = sum
                .parts()
                .filter(|(other, _)| *other != number)
                .map(|(other, factor)| (other, factor * -sign));
            self.given
                .contains(&sum.negated().at_least_zero_with(Term::constant(-constant)))
                .then(|| Equation {
                    number,
                    multiples: others.collect(),
                    whole: -constant * sign,
                })
        })
    }
}

impl Equation {
    fn floor(&self, atom: &Atom) -> Option<Term> {
        let sum = atom
            .as_floor()?
            .map(|factor| factor.map_atoms(&|atom| self.floor(atom)));
        let times = sum.factor_of(self.number);
        let put_in = self
            .multiples
            .parts()
            .map(|(number, factor)| (number, times.clone() * factor.constant));
        let sum: Multiples = sum
            .parts()
            .filter(|(number, _)| *number != self.number)
            .chain(put_in)
            .collect();
        Some(sum.floor() + times * self.whole)
    }

    pub fn put_in(&self, cond: &Cond) -> Cond {
        cond.map_atoms(&|atom| self.floor(atom))
    }
}

impl Division<'_> {
    fn unwanted_multiple(&self, atom: &Atom) -> Option<(Irrational, Term)> {
        atom.as_floor()?
            .single()
            .filter(|(number, _)| self.unwanted.contains(number))
    }

    fn has_unwanted(&self, term: &Term) -> bool {
        term.any_atom(&mut |atom| self.unwanted_multiple(atom).is_some())
    }

    /// `floor(n*a) >= k` says that `n*a >= k`, and so that `n >= k/a`.
    fn at_least_zero(&self, term: &Term) -> Option<Cond> {
        let (atom, sign) = term
            .parts
            .iter()
            .find(|(atom, sign)| sign.abs() == 1 && self.unwanted_multiple(atom).is_some())?;
        let ((number, factor), rest) = (
            self.unwanted_multiple(atom)?,
            term.clone() - Term::from(atom.clone()) * *sign,
        );
        let divided = |rest: Term| {
            number
                .inverse()
                .times(rest)
                .at_least_zero_with(factor.clone())
        };
        (!self.has_unwanted(&rest) && !self.has_unwanted(&factor)).then(|| {
            if *sign > 0 {
                divided(rest)
            } else {
                !divided(-rest - 1)
            }
        })
    }

    fn comparison(&self, cond: &Cond) -> Option<Cond> {
        let opened = |term: Term| self.at_least_zero(Cond::at_least_zero(term).compared()?);
        let new = match cond {
            Cond::AtLeastZero(term) => self.at_least_zero(term)?,
            Cond::Zero(term) => Cond::all([opened(-term.clone())?, opened(term.clone())?]),
            _ => return None,
        };
        self.changes.borrow_mut().push((cond.clone(), new.clone()));
        Some(new)
    }

    /// A floor that is no comparison by itself gets a letter, and that the two are equal becomes a hypothesis.
    pub fn apply(&mut self, problem: &Problem, book: &mut Notebook) -> Problem {
        let mut problem = problem.map(|cond| cond.map_conds(&|cond| self.comparison(cond)));
        for _ in 0..MOST_NAMED {
            let bound: Vec<Var> = problem.whole().bound_vars();
            let nameable = problem.whole().atoms().find_map(|atom| {
                let (_, factor) = self.unwanted_multiple(&atom).filter(|(_, factor)| {
                    !self.has_unwanted(factor) && !bound.iter().any(|&var| factor.mentions(var))
                })?;
                [1, -1]
                    .into_iter()
                    .find(|&sign| is_natural(&(factor.clone() * sign)))
                    .map(|sign| (atom, sign))
            });
            let Some((floor, sign)) = nameable else { break };
            let letter = Term::var(book.letter("mhl")) * sign;
            problem = problem
                .map(|cond| cond.map_atoms(&|atom| (*atom == floor).then(|| letter.clone())));
            problem
                .given
                .push(Cond::equal(letter.clone(), floor.clone().into()));
            problem = problem.map(|cond| cond.map_conds(&|cond| self.comparison(cond)));
            self.named.push((letter, floor.into()));
        }
        problem
    }
}
