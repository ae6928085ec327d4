//! Symbolic numbers that need not be whole: `(whole + root * sqrt(radicand) + multiples) / denominator`.

use itertools::Itertools;
use num_integer::Integer;

use super::symbol::not_linear;
use super::{Cond, Irrational, Multiples, Term};
use crate::error::Result;
use crate::ir::Exact;

#[derive(Clone)]
pub struct Real {
    whole: Term,
    root: Term,
    /// 0 if there is no root.
    radicand: i64,
    /// Empty if there is a root.
    multiples: Multiples,
    denominator: i128,
}

impl From<Term> for Real {
    fn from(whole: Term) -> Real {
        Real {
            whole,
            root: Term::default(),
            radicand: 0,
            multiples: Multiples::default(),
            denominator: 1,
        }
    }
}

impl TryFrom<&Exact> for Real {
    type Error = crate::error::Error;

    fn try_from(number: &Exact) -> Result<Real> {
        let scaled = number.scaled().ok_or_else(not_linear)?;
        Ok(Real {
            whole: Term::constant(scaled.whole),
            root: Term::constant(scaled.root),
            radicand: scaled.radicand,
            multiples: Multiples::default(),
            denominator: scaled.denominator,
        })
    }
}

impl From<Irrational> for Real {
    fn from(number: Irrational) -> Real {
        Real {
            multiples: number.times(Term::constant(1)),
            ..Term::default().into()
        }
    }
}

impl Real {
    fn reduced(self) -> Result<Real> {
        let terms = [self.whole.clone(), self.root.clone()]
            .into_iter()
            .chain(self.multiples.parts().map(|(_, factor)| factor));
        let common = terms.fold(self.denominator, |common, term| {
            common.gcd(&term.content()).gcd(&term.constant)
        });
        let has_root = self.root.as_constant() != Some(0);
        if has_root && !self.multiples.is_empty() {
            return Err(not_linear());
        }
        Ok(Real {
            radicand: if has_root { self.radicand } else { 0 },
            whole: self.whole.div_floor(common),
            root: self.root.div_floor(common),
            multiples: self.multiples.map(|factor| factor.div_floor(common)),
            denominator: self.denominator / common,
        })
    }

    fn is_rational(&self) -> bool {
        self.radicand == 0 && self.multiples.is_empty()
    }

    pub fn as_whole(&self) -> Option<&Term> {
        (self.is_rational() && self.denominator == 1).then_some(&self.whole)
    }

    pub fn is_whole(&self) -> Cond {
        if !self.multiples.is_empty() {
            return Cond::equal(self.floor(), self.ceil());
        }
        Cond::all([
            Cond::zero(self.root.clone()),
            Cond::zero(self.whole.modulo(self.denominator)),
        ])
    }

    /// A number that is plainly rational is refused: that a name ranges over whole numbers alone would make the test idle.
    pub fn is_irrational(&self) -> Result<Cond> {
        match self.multiples.single() {
            Some((_, factor)) => Ok(!Cond::zero(factor)),
            None if self.radicand != 0 => Ok(!Cond::zero(self.root.clone())),
            None => Err(not_linear()),
        }
    }

    fn common_denominator(&self, other: &Real) -> Result<i128> {
        self.denominator
            .checked_mul(other.denominator)
            .ok_or_else(not_linear)
    }

    fn shared_radicand(&self, other: &Real) -> Result<i64> {
        match (self.radicand, other.radicand) {
            (d, 0) | (0, d) => Ok(d),
            (d, e) => (d == e).then_some(d).ok_or_else(not_linear),
        }
    }

    /// Combines the whole parts, the root parts and the multiples, over a common denominator.
    pub fn combine(&self, other: &Real, join: impl Fn(Term, Term) -> Term) -> Result<Real> {
        let part =
            |a: &Term, b: &Term| join(a.clone() * other.denominator, b.clone() * self.denominator);
        let numbers = self
            .multiples
            .parts()
            .chain(other.multiples.parts())
            .map(|(number, _)| number)
            .unique();
        let factor = |number| {
            part(
                &self.multiples.factor_of(number),
                &other.multiples.factor_of(number),
            )
        };
        Real {
            whole: part(&self.whole, &other.whole),
            root: part(&self.root, &other.root),
            radicand: self.shared_radicand(other)?,
            multiples: numbers.map(|number| (number, factor(number))).collect(),
            denominator: self.common_denominator(other)?,
        }
        .reduced()
    }

    pub fn minus(&self, other: &Real) -> Result<Real> {
        self.combine(other, |a, b| a - b)
    }

    pub fn times(&self, factor: &Exact) -> Result<Real> {
        let factor = Real::try_from(factor)?;
        let radicand = self.shared_radicand(&factor)?;
        let (a, b) = (factor.whole.constant, factor.root.constant);
        let whole = self.whole.clone() * a + self.root.clone() * b * radicand.into();
        let root = self.whole.clone() * b + self.root.clone() * a;
        if b != 0 && !self.multiples.is_empty() {
            return Err(not_linear());
        }
        Real {
            whole,
            root,
            radicand,
            multiples: self.multiples.map(|own| own.clone() * a),
            denominator: self.common_denominator(&factor)?,
        }
        .reduced()
    }

    /// The numerator's terms, each with the irrational number that it multiplies.
    fn summands(&self) -> Vec<(Option<Irrational>, Term)> {
        let multiples = self
            .multiples
            .parts()
            .map(|(number, factor)| (Some(number), factor));
        multiples
            .chain((self.whole != Term::default()).then(|| (None, self.whole.clone())))
            .collect()
    }

    /// Linear only if it multiplies no two whole unknowns, and no irrational ones but `a` and `1/a`.
    pub fn product(&self, other: &Real) -> Result<Real> {
        if self.radicand != 0 || other.radicand != 0 {
            return Err(not_linear());
        }
        let (mut whole, mut multiples) = (Term::default(), Vec::new());
        for ((x, a), (y, b)) in self
            .summands()
            .into_iter()
            .cartesian_product(other.summands())
        {
            let factor = match (a.as_constant(), b.as_constant()) {
                (Some(a), _) => b * a,
                (_, Some(b)) => a * b,
                _ => return Err(not_linear()),
            };
            match (x, y) {
                (Some(number), None) | (None, Some(number)) => multiples.push((number, factor)),
                _ if x == y.map(Irrational::inverse) => whole = whole + factor,
                _ => return Err(not_linear()),
            }
        }
        Real {
            multiples: multiples.into_iter().collect(),
            denominator: self.common_denominator(other)?,
            ..whole.into()
        }
        .reduced()
    }

    /// Linear only for a fixed multiple of one irrational number.
    pub fn reciprocal(&self) -> Result<Real> {
        let (number, factor) = self
            .multiples
            .single()
            .filter(|_| self.whole == Term::default())
            .ok_or_else(not_linear)?;
        let factor = factor.as_constant().ok_or_else(not_linear)?;
        let multiples = number
            .inverse()
            .times(Term::constant(self.denominator * factor.signum()));
        Real {
            multiples,
            denominator: factor.abs(),
            ..Term::default().into()
        }
        .reduced()
    }

    pub fn negated(&self) -> Real {
        Real {
            whole: -self.whole.clone(),
            root: -self.root.clone(),
            multiples: self.multiples.negated(),
            ..*self
        }
    }

    fn numerator_floor(&self) -> Term {
        self.whole.clone() + self.root.times_root(self.radicand) + self.multiples.floor()
    }

    pub fn floor(&self) -> Term {
        self.numerator_floor().div_floor(self.denominator)
    }

    pub fn ceil(&self) -> Term {
        match self.is_rational() {
            true => self.whole.div_ceil(self.denominator),
            false => -self.negated().floor(),
        }
    }

    pub fn at_least_zero(&self) -> Cond {
        Cond::at_least_zero(self.numerator_floor())
    }

    pub fn is_zero(&self) -> Cond {
        if !self.multiples.is_empty() {
            return Cond::all([self.at_least_zero(), self.negated().at_least_zero()]);
        }
        Cond::all([
            Cond::zero(self.whole.clone()),
            Cond::zero(self.root.clone()),
        ])
    }
}
