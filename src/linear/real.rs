//! Symbolic numbers that need not be whole: `(whole + root * sqrt(radicand)) / denominator`.

use num_integer::Integer;

use super::symbol::not_linear;
use super::{Cond, Term};
use crate::error::Result;
use crate::ir::Exact;

#[derive(Clone)]
pub struct Real {
    whole: Term,
    root: Term,
    /// 0 if there is no root.
    radicand: i64,
    denominator: i128,
}

impl From<Term> for Real {
    fn from(whole: Term) -> Real {
        Real {
            whole,
            root: Term::default(),
            radicand: 0,
            denominator: 1,
        }
    }
}

impl From<&Exact> for Real {
    fn from(number: &Exact) -> Real {
        let scaled = number.scaled();
        Real {
            whole: Term::constant(scaled.whole),
            root: Term::constant(scaled.root),
            radicand: scaled.radicand,
            denominator: scaled.denominator,
        }
    }
}

impl Real {
    fn reduced(whole: Term, root: Term, radicand: i64, denominator: i128) -> Real {
        let common = [
            whole.content(),
            whole.constant,
            root.content(),
            root.constant,
        ]
        .iter()
        .fold(denominator, |a, b| a.gcd(b));
        Real {
            radicand: if root.as_constant() == Some(0) {
                0
            } else {
                radicand
            },
            whole: whole.div_floor(common),
            root: root.div_floor(common),
            denominator: denominator / common,
        }
    }

    pub fn as_whole(&self) -> Option<&Term> {
        (self.radicand == 0 && self.denominator == 1).then_some(&self.whole)
    }

    pub fn is_whole(&self) -> Cond {
        Cond::all([
            Cond::zero(self.root.clone()),
            Cond::zero(self.whole.modulo(self.denominator)),
        ])
    }

    fn shared_radicand(&self, other: &Real) -> Result<i64> {
        match (self.radicand, other.radicand) {
            (d, 0) | (0, d) => Ok(d),
            (d, e) => (d == e).then_some(d).ok_or_else(not_linear),
        }
    }

    /// Combines the whole parts and the root parts, over a common denominator.
    pub fn combine(&self, other: &Real, join: impl Fn(Term, Term) -> Term) -> Result<Real> {
        let denominator = self
            .denominator
            .checked_mul(other.denominator)
            .ok_or_else(not_linear)?;
        let part =
            |a: &Term, b: &Term| join(a.clone() * other.denominator, b.clone() * self.denominator);
        let (whole, root) = (
            part(&self.whole, &other.whole),
            part(&self.root, &other.root),
        );
        Ok(Real::reduced(
            whole,
            root,
            self.shared_radicand(other)?,
            denominator,
        ))
    }

    pub fn minus(&self, other: &Real) -> Result<Real> {
        self.combine(other, |a, b| a - b)
    }

    pub fn times(&self, factor: &Exact) -> Result<Real> {
        let factor = Real::from(factor);
        let radicand = self.shared_radicand(&factor)?;
        let (a, b) = (factor.whole.constant, factor.root.constant);
        let whole = self.whole.clone() * a + self.root.clone() * b * radicand.into();
        let root = self.whole.clone() * b + self.root.clone() * a;
        let denominator = self
            .denominator
            .checked_mul(factor.denominator)
            .ok_or_else(not_linear)?;
        Ok(Real::reduced(whole, root, radicand, denominator))
    }

    pub fn negated(&self) -> Real {
        Real {
            whole: -self.whole.clone(),
            root: -self.root.clone(),
            ..*self
        }
    }

    fn numerator_floor(&self) -> Term {
        self.whole.clone() + self.root.times_root(self.radicand)
    }

    pub fn floor(&self) -> Term {
        self.numerator_floor().div_floor(self.denominator)
    }

    pub fn ceil(&self) -> Term {
        match self.radicand {
            0 => self.whole.div_ceil(self.denominator),
            _ => -self.negated().floor(),
        }
    }

    pub fn at_least_zero(&self) -> Cond {
        Cond::at_least_zero(self.numerator_floor())
    }

    pub fn is_zero(&self) -> Cond {
        Cond::all([
            Cond::zero(self.whole.clone()),
            Cond::zero(self.root.clone()),
        ])
    }
}
