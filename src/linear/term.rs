//! Whole-number terms: a constant plus multiples of atoms, always in one canonical form.

use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use num_integer::Integer;

use super::{Cond, Foreign, Piece};
use crate::casts::Narrow;
use crate::ir::floor_times_root;

pub type Var = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term {
    /// Sorted by atom, with no zero coefficient.
    pub parts: Vec<(Atom, i128)>,
    pub constant: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Binary {
    Xor,
    BitAnd,
    BitOr,
    Min,
    Max,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Var(Var),
    /// Rounds down; the divisor is above 1.
    Div(Rc<Term>, i128),
    Mod(Rc<Term>, i128),
    /// `floor(term * sqrt(radicand))`.
    Root(Rc<Term>, i64),
    Binary(Binary, Rc<Term>, Rc<Term>),
    If(Rc<Cond>, Rc<Term>, Rc<Term>),
    /// The value of a position, and whether it is played misère. A normal one has a single part.
    Grundy(Rc<[Piece]>, bool),
    Foreign(Rc<Foreign>),
    /// A coefficient outgrew its type. Nothing accepts a term that holds this.
    Overflow,
}

impl Binary {
    pub fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            Binary::Xor => a ^ b,
            Binary::BitAnd => a & b,
            Binary::BitOr => a | b,
            Binary::Min => a.min(b),
            Binary::Max => a.max(b),
        }
    }
}

impl From<Atom> for Term {
    fn from(atom: Atom) -> Term {
        Term {
            parts: vec![(atom, 1)],
            constant: 0,
        }
    }
}

impl Term {
    pub fn constant(constant: impl Into<i128>) -> Term {
        Term {
            parts: Vec::new(),
            constant: constant.into(),
        }
    }

    pub fn var(var: Var) -> Term {
        Atom::Var(var).into()
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.parts.is_empty().then_some(self.constant)
    }

    pub fn as_atom(&self) -> Option<&Atom> {
        match &self.parts[..] {
            [(atom, 1)] if self.constant == 0 => Some(atom),
            _ => None,
        }
    }

    pub fn as_var(&self) -> Option<Var> {
        match self.as_atom()? {
            Atom::Var(var) => Some(*var),
            _ => None,
        }
    }

    /// The coefficient of a variable and the rest, unless it also occurs inside an atom.
    pub fn split(&self, var: Var) -> Option<(i128, Term)> {
        let mut rest = self.clone();
        let own = rest
            .parts
            .iter()
            .position(|(atom, _)| *atom == Atom::Var(var));
        let coefficient = own.map_or(0, |index| rest.parts.remove(index).1);
        (!rest.mentions(var)).then_some((coefficient, rest))
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.any_atom(&mut |atom| *atom == Atom::Var(var))
    }

    /// Whether an atom passes the test, at any depth.
    pub fn any_atom(&self, test: &mut dyn FnMut(&Atom) -> bool) -> bool {
        self.parts.iter().any(|(atom, _)| {
            test(atom)
                || match atom {
                    Atom::Var(_) | Atom::Overflow => false,
                    Atom::Div(inner, _) | Atom::Mod(inner, _) | Atom::Root(inner, _) => {
                        inner.any_atom(test)
                    }
                    Atom::Binary(_, a, b) => a.any_atom(test) || b.any_atom(test),
                    Atom::If(cond, a, b) => {
                        cond.any_atom(test) || a.any_atom(test) || b.any_atom(test)
                    }
                    Atom::Foreign(foreign) => foreign.terms().any(|term| term.any_atom(test)),
                    Atom::Grundy(pieces, _) => pieces
                        .iter()
                        .flat_map(|piece| &piece.fields)
                        .any(|field| field.any_atom(test)),
                }
        })
    }

    /// The greatest common divisor of the coefficients, or 0 if there are none.
    pub fn content(&self) -> i128 {
        self.parts
            .iter()
            .fold(0, |divisor, (_, coefficient)| divisor.gcd(coefficient))
    }

    pub fn div_floor(&self, divisor: i128) -> Term {
        if divisor < 0 {
            return (-self.clone()).div_floor(-divisor);
        }
        let common = self.content().gcd(&divisor);
        let reduced = Term {
            parts: self
                .parts
                .iter()
                .map(|(atom, coefficient)| (atom.clone(), coefficient / common))
                .collect(),
            constant: Integer::div_floor(&self.constant, &common),
        };
        if common == divisor {
            reduced
        } else {
            Atom::Div(Rc::new(reduced), divisor / common).into()
        }
    }

    /// The same as `div_floor`, with each case of a choice divided by itself.
    pub fn divided_in_each_case(&self, divisor: i128) -> Term {
        match self.as_atom() {
            Some(Atom::If(cond, then, otherwise)) => Term::choose(
                (**cond).clone(),
                then.divided_in_each_case(divisor),
                otherwise.divided_in_each_case(divisor),
            ),
            _ => self.div_floor(divisor),
        }
    }

    pub fn div_ceil(&self, divisor: i128) -> Term {
        (self.clone() + (divisor - 1)).div_floor(divisor)
    }

    /// The remainder, which has the sign of the modulus.
    pub fn modulo(&self, modulus: i128) -> Term {
        if modulus < 0 {
            return -(-self.clone()).modulo(-modulus);
        }
        let mut reduced = self.clone();
        reduced
            .parts
            .retain(|(atom, coefficient)| coefficient % modulus != 0 || *atom == Atom::Overflow);
        reduced.constant = reduced.constant.rem_euclid(modulus);
        if reduced.parts.is_empty() {
            reduced
        } else {
            Atom::Mod(Rc::new(reduced), modulus).into()
        }
    }

    pub fn times_root(&self, radicand: i64) -> Term {
        match self.as_constant() {
            Some(factor) => {
                floor_times_root(factor, radicand).map_or(Atom::Overflow.into(), Term::constant)
            }
            None => Atom::Root(Rc::new(self.clone()), radicand).into(),
        }
    }

    pub fn binary(operator: Binary, a: Term, b: Term) -> Term {
        let (a, b) = if a <= b { (a, b) } else { (b, a) };
        match (operator, a.as_constant(), b.as_constant()) {
            (_, Some(a), Some(b)) => Term::constant(operator.apply(a, b)),
            (Binary::Xor | Binary::BitOr, Some(0), _) => b,
            (Binary::Min, ..) if a.parts == b.parts => a,
            (Binary::Max, ..) if a.parts == b.parts => b,
            _ => Atom::Binary(operator, Rc::new(a), Rc::new(b)).into(),
        }
    }

    pub fn xor(terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::default(), |sum, term| {
            Term::binary(Binary::Xor, sum, term)
        })
    }

    /// The terms of a nim-sum, however it was bracketed.
    pub fn xor_operands(&self) -> Vec<Term> {
        self.operands(Binary::Xor)
    }

    pub(super) fn operands(&self, operator: Binary) -> Vec<Term> {
        match self.as_atom() {
            Some(Atom::Binary(own, a, b)) if *own == operator => {
                [a.operands(operator), b.operands(operator)].concat()
            }
            _ => vec![self.clone()],
        }
    }

    /// The terms in rising order, by a sorting network.
    pub fn sorted(mut terms: Vec<Term>) -> Vec<Term> {
        for at in (1..terms.len()).flat_map(|end| (0..end).rev()) {
            let pick = |which| Term::binary(which, terms[at].clone(), terms[at + 1].clone());
            (terms[at], terms[at + 1]) = (pick(Binary::Min), pick(Binary::Max));
        }
        terms
    }

    /// The value of a position.
    pub fn grundy(pieces: &[Piece], misere: bool) -> Term {
        match misere {
            true if pieces.is_empty() => Term::constant(1),
            true => Atom::Grundy(pieces.into(), true).into(),
            false => Term::xor(
                pieces
                    .chunks(1)
                    .map(|piece| Atom::Grundy(piece.into(), false).into()),
            ),
        }
    }

    pub fn choose(cond: Cond, then: Term, otherwise: Term) -> Term {
        match cond {
            _ if then == otherwise => then,
            Cond::Const(truth) => {
                if truth {
                    then
                } else {
                    otherwise
                }
            }
            _ => Atom::If(Rc::new(cond), Rc::new(then), Rc::new(otherwise)).into(),
        }
    }

    /// Like `eval`, but slower and with room for larger numbers.
    pub fn at(&self, vars: &[i128]) -> Option<i128> {
        self.substitute(&|var| vars.get(var as usize).copied().map(Term::constant))
            .as_constant()
    }

    /// The value, or `None` if it overflows or needs a solver.
    #[inline]
    pub fn eval(&self, vars: &[i64]) -> Option<i64> {
        let mut sum = i64::try_from(self.constant).ok()?;
        for (atom, coefficient) in &self.parts {
            let value = match atom {
                Atom::Var(var) => vars[*var as usize],
                compound => compound.eval(vars)?,
            };
            sum = sum.checked_add(value.checked_mul(i64::try_from(*coefficient).ok()?)?)?;
        }
        Some(sum)
    }
}

impl Atom {
    fn eval(&self, vars: &[i64]) -> Option<i64> {
        match self {
            Atom::Var(var) => Some(vars[*var as usize]),
            Atom::Div(inner, divisor) => {
                Some(inner.eval(vars)?.div_euclid((*divisor).try_into().ok()?))
            }
            Atom::Mod(inner, modulus) => {
                Some(inner.eval(vars)?.rem_euclid((*modulus).try_into().ok()?))
            }
            Atom::Root(inner, radicand) => floor_times_root(inner.eval(vars)?.into(), *radicand)?
                .try_into()
                .ok(),
            Atom::Binary(operator, a, b) => Some(
                operator
                    .apply(a.eval(vars)?.into(), b.eval(vars)?.into())
                    .narrow::<i64>(),
            ),
            Atom::If(cond, a, b) => if cond.eval(vars)? { a } else { b }.eval(vars),
            Atom::Foreign(_) | Atom::Grundy(..) | Atom::Overflow => None,
        }
    }
}

/// Leaves room for the sums and doublings that an automaton's carries go through.
fn bounded(number: Option<i128>) -> Option<i128> {
    number.filter(|number| number.unsigned_abs() < 1 << 100)
}

impl Add for Term {
    type Output = Term;

    fn add(mut self, other: Term) -> Term {
        let Some(constant) = bounded(self.constant.checked_add(other.constant)) else {
            return Atom::Overflow.into();
        };
        self.constant = constant;
        for (atom, coefficient) in other.parts {
            match self.parts.binary_search_by(|(known, _)| known.cmp(&atom)) {
                Err(index) => self.parts.insert(index, (atom, coefficient)),
                Ok(index) => match bounded(self.parts[index].1.checked_add(coefficient)) {
                    Some(0) if atom != Atom::Overflow => drop(self.parts.remove(index)),
                    Some(sum) if atom != Atom::Overflow => self.parts[index].1 = sum,
                    _ => return Atom::Overflow.into(),
                },
            }
        }
        self
    }
}

impl Add<i128> for Term {
    type Output = Term;

    fn add(self, constant: i128) -> Term {
        self + Term::constant(constant)
    }
}

impl Mul<i128> for Term {
    type Output = Term;

    fn mul(mut self, factor: i128) -> Term {
        if factor == 0 {
            return Term::default();
        }
        for number in self
            .parts
            .iter_mut()
            .map(|(_, coefficient)| coefficient)
            .chain([&mut self.constant])
        {
            match bounded(number.checked_mul(factor)) {
                Some(product) => *number = product,
                None => return Atom::Overflow.into(),
            }
        }
        self
    }
}

impl Neg for Term {
    type Output = Term;

    fn neg(self) -> Term {
        self * -1
    }
}

impl Sub for Term {
    type Output = Term;

    fn sub(self, other: Term) -> Term {
        self + -other
    }
}

impl Sub<i128> for Term {
    type Output = Term;

    fn sub(self, constant: i128) -> Term {
        self + -constant
    }
}
