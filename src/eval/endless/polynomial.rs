//! Polynomials in variables that are never negative, so that the signs of the coefficients say
//! which way a value can go. Every operation gives `None` where its result would be too large.

use std::collections::BTreeMap;

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedMul, One, Signed, Zero};

pub type Fraction = Ratio<i128>;

pub const VARIABLES: usize = 8;
const MOST_TERMS: usize = 256;

/// The exponent of each variable.
type Monomial = [u8; VARIABLES];

const CONSTANT: Monomial = [0; VARIABLES];

#[derive(Clone, Default, PartialEq)]
pub struct Polynomial(BTreeMap<Monomial, Fraction>);

impl From<Fraction> for Polynomial {
    fn from(constant: Fraction) -> Polynomial {
        Polynomial(BTreeMap::from_iter(
            (!constant.is_zero()).then_some((CONSTANT, constant)),
        ))
    }
}

impl From<i64> for Polynomial {
    fn from(constant: i64) -> Polynomial {
        Fraction::from(i128::from(constant)).into()
    }
}

impl Polynomial {
    pub fn variable(index: usize) -> Polynomial {
        let mut monomial = CONSTANT;
        monomial[index] = 1;
        Polynomial([(monomial, Fraction::one())].into())
    }

    fn coefficient(&self, monomial: &Monomial) -> Fraction {
        self.0.get(monomial).copied().unwrap_or_default()
    }

    fn add_term(&mut self, monomial: Monomial, coefficient: Fraction) -> Option<()> {
        match self.coefficient(&monomial).checked_add(&coefficient)? {
            sum if sum.is_zero() => drop(self.0.remove(&monomial)),
            // This leaves room to negate and to round.
            sum if sum.numer().unsigned_abs().max(sum.denom().unsigned_abs()) > 1 << 120 => {
                return None;
            }
            sum => drop(self.0.insert(monomial, sum)),
        }
        (self.0.len() <= MOST_TERMS).then_some(())
    }

    pub fn plus(&self, other: &Polynomial) -> Option<Polynomial> {
        let mut sum = self.clone();
        for (monomial, coefficient) in &other.0 {
            sum.add_term(*monomial, *coefficient)?;
        }
        Some(sum)
    }

    pub fn negated(&self) -> Polynomial {
        Polynomial(self.0.iter().map(|(own, size)| (*own, -size)).collect())
    }

    pub fn times(&self, other: &Polynomial) -> Option<Polynomial> {
        let mut product = Polynomial::default();
        for ((left, a), (right, b)) in itertools::iproduct!(&self.0, &other.0) {
            let mut monomial = *left;
            for (exponent, more) in monomial.iter_mut().zip(right) {
                *exponent = exponent.checked_add(*more)?;
            }
            product.add_term(monomial, a.checked_mul(b)?)?;
        }
        Some(product)
    }

    /// Its value where every variable is 0.
    pub fn at_zero(&self) -> Fraction {
        self.coefficient(&CONSTANT)
    }

    /// Its least value, if no variable can lower it.
    pub fn least(&self) -> Option<Fraction> {
        let mut terms = self.0.iter();
        terms
            .all(|(monomial, size)| *monomial == CONSTANT || size.is_positive())
            .then(|| self.at_zero())
    }

    pub fn as_constant(&self) -> Option<Fraction> {
        let mut monomials = self.0.keys();
        monomials
            .all(|monomial| *monomial == CONSTANT)
            .then(|| self.at_zero())
    }

    pub fn never_falls_with(&self, variable: usize) -> bool {
        let mut terms = self.0.iter();
        terms.all(|(monomial, size)| monomial[variable] == 0 || size.is_positive())
    }

    /// Whether it grows without limit as the first variable does.
    pub fn grows(&self) -> bool {
        self.0
            .last_key_value()
            .is_some_and(|(monomial, size)| monomial[0] > 0 && size.is_positive())
    }

    /// Whether it is in the end the larger one, as the first variable grows.
    pub fn outgrows(&self, other: &Polynomial) -> bool {
        self.plus(&other.negated())
            .and_then(|lead| Some(lead.0.last_key_value()?.1.is_positive()))
            .unwrap_or(false)
    }

    /// One that is nowhere above either.
    pub fn below_both(&self, other: &Polynomial) -> Polynomial {
        let monomials = self.0.keys().chain(other.0.keys());
        let terms = monomials.map(|own| (*own, self.coefficient(own).min(other.coefficient(own))));
        Polynomial(terms.filter(|(_, size)| !size.is_zero()).collect())
    }

    /// One without this variable that is nowhere above it, while the variable is at most `most`.
    pub fn without(&self, variable: usize, most: Option<&Polynomial>) -> Option<Polynomial> {
        let mut rest = Polynomial::default();
        for (mut monomial, size) in self.0.clone() {
            let exponent = std::mem::take(&mut monomial[variable]);
            if exponent == 0 || size.is_negative() {
                let term = Polynomial([(monomial, size)].into());
                rest = rest.plus(&(0..exponent).try_fold(term, |term, _| term.times(most?))?)?;
            }
        }
        Some(rest)
    }
}
