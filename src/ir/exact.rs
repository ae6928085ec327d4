//! Exact numbers of the form `a + b*sqrt(d)`, with fractions `a` and `b`.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive};

use super::surd::{Surd, floor_times_root, split_square};
use crate::canonical::Dyadic;
use crate::casts::Narrow;
use crate::error::{Error, Result};
use crate::limits;

/// Each number has one form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Exact {
    /// Its parts fit 64 bits. The wider type keeps most operations from overflowing.
    Narrow(Surd<i128>),
    Wide(Box<Surd<BigInt>>),
}

impl From<i64> for Exact {
    fn from(whole: i64) -> Exact {
        Exact::Narrow(Surd::fraction(whole.into(), 1))
    }
}

impl From<BigInt> for Exact {
    fn from(whole: BigInt) -> Exact {
        Exact::of_reduced(Surd::fraction(whole, BigInt::one()))
    }
}

impl From<Dyadic> for Exact {
    fn from(number: Dyadic) -> Exact {
        let (numerator, denominator) = number.fraction();
        Exact::Narrow(Surd::fraction(numerator.into(), denominator.into()))
    }
}

impl Exact {
    fn of_reduced(surd: Surd<BigInt>) -> Exact {
        surd.map(|part| part.to_i64().map(i128::from))
            .map_or_else(|| Exact::Wide(Box::new(surd)), Exact::Narrow)
    }

    /// The result of one operation: in narrow numbers if it fits them, and else in wide ones.
    fn of(
        narrow: Option<Surd<i128>>,
        wide: impl FnOnce() -> Option<Surd<BigInt>>,
    ) -> Result<Exact> {
        let fits = |surd: &Surd<i128>| surd.map(i128::to_i64).is_some();
        if let Some(narrow) = narrow.map(Surd::reduced).filter(fits) {
            return Ok(Exact::Narrow(narrow));
        }
        let fits = |surd: &Surd<BigInt>| {
            surd.denominator.bits() <= limits::DIVISOR_BITS
                && surd.whole.bits().max(surd.root.bits()) <= limits::WHOLE_BITS
        };
        let wide = wide().filter(fits).ok_or_else(Error::too_many_digits)?;
        Ok(Exact::of_reduced(wide.reduced()))
    }

    /// Its parts, if they fit 64 bits.
    pub fn scaled(&self) -> Option<&Surd<i128>> {
        match self {
            Exact::Narrow(surd) => Some(surd),
            Exact::Wide(_) => None,
        }
    }

    pub fn wide(&self) -> Cow<'_, Surd<BigInt>> {
        match self {
            Exact::Narrow(surd) => Cow::Owned(
                surd.map(|&part| Some(part.into()))
                    .expect("every part converts"),
            ),
            Exact::Wide(surd) => Cow::Borrowed(surd),
        }
    }

    pub fn phi() -> Exact {
        Exact::Narrow(Surd {
            whole: 1,
            root: 1,
            radicand: 5,
            denominator: 2,
        })
    }

    /// It is 0 for a rational number.
    pub fn radicand(&self) -> i64 {
        match self {
            Exact::Narrow(surd) => surd.radicand,
            Exact::Wide(surd) => surd.radicand,
        }
    }

    pub fn is_rational(&self) -> bool {
        self.radicand() == 0
    }

    pub fn to_int(&self) -> Option<i64> {
        let surd = self
            .scaled()
            .filter(|surd| surd.radicand == 0 && surd.denominator == 1)?;
        Some(surd.whole.narrow())
    }

    /// About what one operation on it costs.
    pub fn steps(&self) -> u64 {
        match self {
            Exact::Narrow(_) => 0,
            Exact::Wide(surd) => {
                16 * crate::whole::steps(&surd.denominator)
                    * (crate::whole::steps(&surd.whole) + crate::whole::steps(&surd.root))
            }
        }
    }

    pub fn dyadic(&self) -> Result<Dyadic> {
        if !self.is_rational() || self.wide().denominator.magnitude().count_ones() != 1 {
            return Err(
                Error::input(format!("{self} is the value of no game that ends")).help(
                    "a number is a value only if its denominator is a power of two, as in `3/4`",
                ),
            );
        }
        let surd = self.scaled().ok_or_else(Error::overflow)?;
        Dyadic::new(surd.whole.narrow(), surd.denominator.narrow::<u64>())
    }

    fn check_radicands(&self, other: &Exact) -> Result<()> {
        match (self.radicand(), other.radicand()) {
            (d, e) if d == e || d == 0 || e == 0 => Ok(()),
            (d, e) => Err(Error::input(format!(
                "sqrt({d}) and sqrt({e}) cannot be combined exactly"
            ))
            .help("use one square root in a calculation, or take `floor` of each first")),
        }
    }

    pub fn add(&self, other: &Exact) -> Result<Exact> {
        self.check_radicands(other)?;
        let narrow = self
            .scaled()
            .zip(other.scaled())
            .and_then(|(a, b)| a.plus(b));
        Exact::of(narrow, || self.wide().plus(&other.wide()))
    }

    pub fn negate(&self) -> Exact {
        let narrow = self
            .scaled()
            .map(Surd::negated)
            .filter(|surd| surd.map(i128::to_i64).is_some());
        narrow.map_or_else(|| Exact::of_reduced(self.wide().negated()), Exact::Narrow)
    }

    pub fn multiply(&self, other: &Exact) -> Result<Exact> {
        self.check_radicands(other)?;
        let narrow = self
            .scaled()
            .zip(other.scaled())
            .and_then(|(a, b)| a.times(b));
        Exact::of(narrow, || self.wide().times(&other.wide()))
    }

    pub fn reciprocal(&self) -> Result<Exact> {
        if self.to_int() == Some(0) {
            return Err(Exact::division_by_zero());
        }
        Exact::of(self.scaled().and_then(Surd::reciprocal), || {
            self.wide().reciprocal()
        })
    }

    pub fn division_by_zero() -> Error {
        Error::input("division by zero")
            .help("guard it with an `if`, so that the divisor is never 0")
    }

    pub fn power(&self, exponent: i64) -> Result<Exact> {
        let mut base = if exponent < 0 {
            self.reciprocal()?
        } else {
            self.clone()
        };
        let (mut result, mut rest) = (Exact::from(1), exponent.unsigned_abs());
        while rest > 0 {
            if rest % 2 == 1 {
                result = result.multiply(&base)?;
            }
            rest /= 2;
            if rest > 0 {
                base = base.multiply(&base)?;
            }
        }
        Ok(result)
    }

    pub fn sqrt(&self) -> Result<Exact> {
        let own = self.wide();
        if own.radicand != 0 || own.whole.is_negative() {
            return Err(
                Error::input(format!("sqrt({self}) has no exact value here"))
                    .help("`sqrt` takes a whole number or a fraction that is at least 0"),
            );
        }
        let product = &own.whole * &own.denominator;
        let (outside, radicand) = match product.to_i64().map(split_square) {
            Some((outside, radicand)) => (outside.into(), radicand),
            None if let root = product.sqrt()
                && root.pow(2) == product =>
            {
                (root, 1)
            }
            None => return Err(Error::overflow().help(
                "under a root that is not whole, a number must be below 2^63; `isqrt` takes any",
            )),
        };
        let surd = Surd::fraction(outside, own.denominator.clone());
        Exact::of(None, || {
            Some(match radicand {
                1 => surd,
                _ => Surd {
                    whole: BigInt::ZERO,
                    root: surd.whole,
                    radicand,
                    ..surd
                },
            })
        })
    }

    pub fn floor(&self) -> Exact {
        let quick = self.scaled().and_then(|surd| {
            let numerator = floor_times_root(surd.root, surd.radicand)?.checked_add(surd.whole)?;
            Integer::div_floor(&numerator, &surd.denominator).to_i64()
        });
        quick.map_or_else(|| self.wide().floor().into(), Exact::from)
    }

    pub fn ceil(&self) -> Exact {
        self.negate().floor().negate()
    }

    pub fn compare(&self, other: &Exact) -> Ordering {
        match self.scaled().zip(other.scaled()) {
            Some((a, b)) if a.radicand == 0 && b.radicand == 0 => {
                (a.whole * b.denominator).cmp(&(b.whole * a.denominator))
            }
            _ => self.wide().compare(&other.wide()),
        }
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.wide().fmt(f)
    }
}
