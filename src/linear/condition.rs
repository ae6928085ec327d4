//! Conditions on terms, simplified as they are built.

use std::ops::Not;
use std::rc::Rc;

use itertools::Itertools;

use super::term::Binary;
use super::{Atom, Piece, Term, Var};
use crate::ir::Sequence;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cond {
    Const(bool),
    AtLeastZero(Term),
    Zero(Term),
    In(Term, Sequence),
    /// Whether a position is P, and whether it is played misère. A normal one has a single part.
    IsP(Rc<[Piece]>, bool),
    Not(Rc<Cond>),
    All(Vec<Cond>),
    Any(Vec<Cond>),
    Iff(Rc<Cond>, Rc<Cond>),
    /// The variables range over all whole numbers, negative ones too.
    Exists(Vec<Var>, Rc<Cond>),
}

impl Cond {
    pub fn at_least_zero(term: Term) -> Cond {
        if let Some(constant) = term.as_constant() {
            return Cond::Const(constant >= 0);
        }
        let term = term.div_floor(term.content());
        let compounds = term
            .parts
            .iter()
            .filter(|(atom, _)| !matches!(atom, Atom::Var(_)));
        // Bounds that hide in a lone quotient, minimum or maximum are brought into the open.
        if let Ok((atom, coefficient)) = compounds.exactly_one() {
            let rest = term.clone() - Term::from(atom.clone()) * *coefficient;
            let with =
                |inner: &Term| Cond::at_least_zero(rest.clone() + inner.clone() * *coefficient);
            match (atom, coefficient) {
                (Atom::Div(inner, divisor), 1) => {
                    return Cond::at_least_zero(rest * *divisor + (**inner).clone());
                }
                (Atom::Div(inner, divisor), -1) => {
                    return Cond::at_least_zero((rest + 1) * *divisor - 1 - (**inner).clone());
                }
                (Atom::Binary(Binary::Min, a, b), 1..) | (Atom::Binary(Binary::Max, a, b), ..0) => {
                    return Cond::all([with(a), with(b)]);
                }
                _ => {}
            }
        }
        Cond::AtLeastZero(term)
    }

    pub fn at_most(low: Term, high: Term) -> Cond {
        Cond::at_least_zero(high - low)
    }

    pub fn less(low: Term, high: Term) -> Cond {
        Cond::at_least_zero(high - low - 1)
    }

    pub fn zero(term: Term) -> Cond {
        let Some((_, leading)) = term.parts.first() else {
            return Cond::Const(term.constant == 0);
        };
        let divisor = term.content() * leading.signum();
        match term.constant % divisor {
            0 => Cond::Zero(term.div_floor(divisor)),
            _ => Cond::Const(false),
        }
    }

    pub fn equal(a: Term, b: Term) -> Cond {
        Cond::zero(a - b)
    }

    /// That the modulus divides the term, written as `n mod 8 == 2` and not `(n + 6) mod 8 == 0`.
    pub fn divisible(term: Term, modulus: i128) -> Cond {
        let remainder = (-term.constant).rem_euclid(modulus);
        Cond::zero((term + remainder).modulo(modulus) - remainder)
    }

    pub fn member(term: Term, sequence: Sequence) -> Cond {
        match term
            .as_constant()
            .and_then(|constant| i64::try_from(constant).ok())
        {
            Some(number) => Cond::Const(sequence.contains(number)),
            None => Cond::In(term, sequence),
        }
    }

    pub fn is_p(pieces: &[Piece], misere: bool) -> Cond {
        match pieces.len() {
            1 => Cond::IsP(pieces.into(), misere),
            2.. if misere => Cond::IsP(pieces.into(), true),
            _ => Cond::zero(Term::grundy(pieces, misere)),
        }
    }

    pub fn all(conds: impl IntoIterator<Item = Cond>) -> Cond {
        Cond::junction(conds.into_iter().flat_map(Cond::conjuncts), true, Cond::All)
    }

    pub fn any(conds: impl IntoIterator<Item = Cond>) -> Cond {
        Cond::junction(
            conds.into_iter().flat_map(Cond::disjuncts),
            false,
            Cond::Any,
        )
    }

    fn junction(
        conds: impl Iterator<Item = Cond>,
        neutral: bool,
        build: fn(Vec<Cond>) -> Cond,
    ) -> Cond {
        let mut conds: Vec<Cond> = conds
            .filter(|cond| *cond != Cond::Const(neutral))
            .unique()
            .collect();
        match conds.len() {
            _ if conds.contains(&Cond::Const(!neutral)) => Cond::Const(!neutral),
            0 => Cond::Const(neutral),
            1 => conds.remove(0),
            _ => build(conds),
        }
    }

    pub fn conjuncts(self) -> Vec<Cond> {
        match self {
            Cond::All(conds) => conds,
            Cond::Const(true) => Vec::new(),
            other => vec![other],
        }
    }

    pub fn disjuncts(self) -> Vec<Cond> {
        match self {
            Cond::Any(conds) => conds,
            Cond::Const(false) => Vec::new(),
            other => vec![other],
        }
    }

    pub fn implies(given: Cond, then: Cond) -> Cond {
        Cond::any([!given, then])
    }

    pub fn iff(a: Cond, b: Cond) -> Cond {
        match (a, b) {
            (Cond::Const(truth), other) | (other, Cond::Const(truth)) => {
                if truth {
                    other
                } else {
                    !other
                }
            }
            (a, b) if a == b => Cond::Const(true),
            (a, b) => Cond::Iff(Rc::new(a), Rc::new(b)),
        }
    }

    pub fn exists(vars: Vec<Var>, body: Cond) -> Cond {
        let vars: Vec<Var> = vars.into_iter().filter(|&var| body.mentions(var)).collect();
        if vars.is_empty() {
            body
        } else {
            Cond::Exists(vars, Rc::new(body))
        }
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.any_atom(&mut |atom| *atom == Atom::Var(var))
    }

    pub fn any_atom(&self, test: &mut dyn FnMut(&Atom) -> bool) -> bool {
        match self {
            Cond::Const(_) => false,
            Cond::AtLeastZero(term) | Cond::Zero(term) | Cond::In(term, _) => term.any_atom(test),
            Cond::IsP(pieces, _) => pieces
                .iter()
                .flat_map(|piece| &piece.fields)
                .any(|field| field.any_atom(test)),
            Cond::Not(inner) | Cond::Exists(_, inner) => inner.any_atom(test),
            Cond::All(conds) | Cond::Any(conds) => conds.iter().any(|cond| cond.any_atom(test)),
            Cond::Iff(a, b) => a.any_atom(test) || b.any_atom(test),
        }
    }

    /// Whether this condition, or one inside it or its terms, passes the test.
    pub fn any_cond(&self, test: &mut dyn FnMut(&Cond) -> bool) -> bool {
        test(self)
            || match self {
                Cond::Not(inner) | Cond::Exists(_, inner) => inner.any_cond(test),
                Cond::All(conds) | Cond::Any(conds) => conds.iter().any(|cond| cond.any_cond(test)),
                Cond::Iff(a, b) => a.any_cond(test) || b.any_cond(test),
                _ => self.any_atom(
                    &mut |atom| matches!(atom, Atom::If(cond, ..) if cond.any_cond(test)),
                ),
            }
    }

    /// Whether `eval` can decide it.
    pub fn is_computable(&self) -> bool {
        !self.any_cond(&mut |cond| matches!(cond, Cond::Exists(..) | Cond::IsP(..)))
            && !self.any_atom(&mut |atom| {
                matches!(atom, Atom::Foreign(_) | Atom::Grundy(..) | Atom::Overflow)
            })
    }

    /// The truth, or `None` if a term overflows or the condition is not computable.
    pub fn eval(&self, vars: &[i64]) -> Option<bool> {
        match self {
            Cond::Const(truth) => Some(*truth),
            Cond::AtLeastZero(term) => Some(term.eval(vars)? >= 0),
            Cond::Zero(term) => Some(term.eval(vars)? == 0),
            Cond::In(term, sequence) => Some(sequence.contains(term.eval(vars)?)),
            Cond::Not(inner) => inner.eval(vars).map(Not::not),
            Cond::All(conds) => Cond::eval_all(conds, vars),
            Cond::Any(conds) => conds
                .iter()
                .map(|cond| cond.eval(vars))
                .find(|truth| *truth != Some(false))
                .unwrap_or(Some(false)),
            Cond::Iff(a, b) => Some(a.eval(vars)? == b.eval(vars)?),
            Cond::IsP(..) | Cond::Exists(..) => None,
        }
    }

    #[inline]
    pub fn eval_all(conds: &[Cond], vars: &[i64]) -> Option<bool> {
        for cond in conds {
            if !cond.eval(vars)? {
                return Some(false);
            }
        }
        Some(true)
    }
}

impl Not for Cond {
    type Output = Cond;

    fn not(self) -> Cond {
        match self {
            Cond::Const(truth) => Cond::Const(!truth),
            Cond::AtLeastZero(term) => Cond::at_least_zero(-term - 1),
            Cond::Not(inner) => (*inner).clone(),
            Cond::All(conds) => Cond::any(conds.into_iter().map(Not::not)),
            Cond::Any(conds) => Cond::all(conds.into_iter().map(Not::not)),
            Cond::Zero(Term {
                ref parts,
                constant: constant @ (0 | -1),
            }) if matches!(parts[..], [(Atom::Mod(_, 2), 1)]) => Cond::Zero(Term {
                parts: parts.clone(),
                constant: -1 - constant,
            }),
            other => Cond::Not(Rc::new(other)),
        }
    }
}
