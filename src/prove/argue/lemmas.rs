//! Putting what is proved about games into a condition, so that it is about numbers alone.

use std::rc::Rc;

use super::notebook::no_argument;
use crate::error::Result;
use crate::linear::{Atom, Cond, Piece, Term, Var};
use crate::prove::fact::{Description, Fact, Facts};
use crate::prove::{Column, Subject};

/// A longer period makes a formula that nobody would read.
const LONGEST_PERIOD: usize = 200;

/// A description that names no game.
#[derive(Clone)]
pub enum Formula {
    Set(Cond),
    Value(Term),
}

impl Formula {
    /// One for each value of `last` that a period covers, or just one.
    pub fn of(fact: &Fact) -> Result<Vec<Formula>> {
        let uses = Lemmas::new(&fact.uses)?;
        let of_column = |column: &Column| match fact.has_values() {
            _ if column.values.len() > LONGEST_PERIOD => Err(no_argument()),
            true => Ok(Formula::Value(column.value_formula())),
            false => Ok(Formula::Set(column.outcomes().p_formula(&Term::var(0)))),
        };
        let formula = match &fact.description {
            Description::Set(cond) => Formula::Set(uses.put_in(cond)),
            Description::Value(term) => Formula::Value(uses.put_in_term(term)),
            Description::Periodic(periodic) => {
                return periodic.columns.iter().map(of_column).collect();
            }
            Description::Learned(..) => return Err(no_argument()),
        };
        let cond = formula.is_p();
        (cond.can_be_written() && cond.bound_vars().is_empty())
            .then(|| vec![formula])
            .ok_or_else(no_argument)
    }

    pub fn is_p(&self) -> Cond {
        match self {
            Formula::Set(cond) => cond.clone(),
            Formula::Value(term) => Cond::zero(term.clone()),
        }
    }

    pub fn has_values(&self) -> bool {
        matches!(self, Formula::Value(_))
    }
}

#[derive(Clone)]
pub struct Lemmas(Vec<(Rc<Fact>, Vec<Formula>)>);

impl Lemmas {
    pub fn new(facts: &Facts) -> Result<Lemmas> {
        let each = facts
            .0
            .iter()
            .map(|fact| Ok((fact.clone(), Formula::of(fact)?)));
        each.collect::<Result<_>>().map(Lemmas)
    }

    fn at(&self, pieces: &[Piece], misere: bool, values: bool) -> Option<Formula> {
        let fields: Vec<Term> = pieces
            .iter()
            .flat_map(|piece| &piece.fields)
            .map(|field| self.put_in_term(field))
            .collect();
        let (subject, last) = (
            Subject::of(pieces, misere),
            fields.last().and_then(Term::as_constant),
        );
        let suits = |(fact, _): &&(Rc<Fact>, _)| {
            fact.subject == subject && (fact.has_values() || !values) && fact.covers(last)
        };
        let formulas = &self.0.iter().find(suits)?.1;
        let here = |var: Var| fields.get(var as usize).cloned();
        Some(
            match formulas.get(if formulas.len() > 1 {
                usize::try_from(last?).ok()?
            } else {
                0
            })? {
                Formula::Set(cond) => Formula::Set(cond.substitute(&here)),
                Formula::Value(term) => Formula::Value(term.substitute(&here)),
            },
        )
    }

    fn outcome(&self, cond: &Cond) -> Option<Cond> {
        let (pieces, misere) = match cond {
            Cond::IsP(pieces, misere) => (pieces, misere),
            Cond::Zero(term) if let Some(Atom::Grundy(pieces, misere)) = term.as_atom() => {
                (pieces, misere)
            }
            _ => return None,
        };
        Some(self.at(pieces, *misere, false)?.is_p())
    }

    fn value(&self, atom: &Atom) -> Option<Term> {
        match atom {
            Atom::Grundy(pieces, misere)
                if let Some(Formula::Value(term)) = self.at(pieces, *misere, true) =>
            {
                Some(term)
            }
            _ => None,
        }
    }

    /// A game that no lemma covers stays as it is.
    pub fn put_in(&self, cond: &Cond) -> Cond {
        cond.map_conds(&|cond| self.outcome(cond))
            .map_atoms(&|atom| self.value(atom))
    }

    pub fn put_in_term(&self, term: &Term) -> Term {
        term.map_conds(&|cond| self.outcome(cond))
            .map_atoms(&|atom| self.value(atom))
    }
}
