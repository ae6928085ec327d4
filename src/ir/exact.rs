//! Exact numbers of the form `a + b*sqrt(d)`, with fractions `a` and `b`.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;
use num_integer::{Integer, Roots};
use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, One, Signed, ToPrimitive, Zero};

use crate::canonical::Dyadic;
use crate::casts::Narrow;
use crate::error::{Error, Result};

/// Parts stay within 64 bits; the wider type keeps one operation from overflowing.
type Fraction = Ratio<i128>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Exact {
    rational: Fraction,
    coefficient: Fraction,
    /// Square-free, and 0 exactly when the coefficient is.
    radicand: i64,
}

/// `(whole + root * sqrt(radicand)) / denominator`.
pub struct Scaled {
    pub whole: i128,
    pub root: i128,
    pub radicand: i64,
    pub denominator: i128,
}

fn fitting(fraction: Option<Fraction>) -> Result<Fraction> {
    let fits =
        |f: &Fraction| i64::try_from(*f.numer()).is_ok() && i64::try_from(*f.denom()).is_ok();
    fraction.filter(fits).ok_or_else(Error::overflow)
}

impl From<i64> for Exact {
    fn from(whole: i64) -> Exact {
        Exact {
            rational: Fraction::from(whole as i128),
            coefficient: Fraction::zero(),
            radicand: 0,
        }
    }
}

impl From<Dyadic> for Exact {
    fn from(number: Dyadic) -> Exact {
        let (numerator, denominator) = number.fraction();
        Exact {
            rational: Fraction::new_raw(numerator.into(), denominator.into()),
            ..Exact::from(0)
        }
    }
}

impl Exact {
    fn new(
        rational: Option<Fraction>,
        coefficient: Option<Fraction>,
        radicand: i64,
    ) -> Result<Exact> {
        let coefficient = fitting(coefficient)?;
        Ok(Exact {
            rational: fitting(rational)?,
            radicand: if coefficient.is_zero() { 0 } else { radicand },
            coefficient,
        })
    }

    pub fn phi() -> Exact {
        Exact {
            rational: Fraction::new(1, 2),
            coefficient: Fraction::new(1, 2),
            radicand: 5,
        }
    }

    pub fn to_int(&self) -> Option<i64> {
        (self.radicand == 0 && self.rational.is_integer())
            .then(|| (*self.rational.numer()).narrow::<i64>())
    }

    pub fn dyadic(&self) -> Result<Dyadic> {
        let denominator = (*self.rational.denom()).narrow::<u64>();
        match self.is_rational() && denominator.is_power_of_two() {
            true => Dyadic::new((*self.rational.numer()).narrow(), denominator),
            false => Err(
                Error::input(format!("{self} is the value of no game that ends")).help(
                    "a number is a value only if its denominator is a power of two, as in `3/4`",
                ),
            ),
        }
    }

    pub fn is_rational(&self) -> bool {
        self.radicand == 0
    }

    pub fn scaled(&self) -> Scaled {
        let (a, b) = (self.rational, self.coefficient);
        let denominator = a.denom().lcm(b.denom());
        Scaled {
            whole: a.numer() * (denominator / a.denom()),
            root: b.numer() * (denominator / b.denom()),
            radicand: self.radicand,
            denominator,
        }
    }

    fn shared_radicand(&self, other: &Exact) -> Result<i64> {
        match (self.radicand, other.radicand) {
            (d, 0) | (0, d) => Ok(d),
            (d, e) if d == e => Ok(d),
            (d, e) => Err(Error::input(format!(
                "sqrt({d}) and sqrt({e}) cannot be combined exactly"
            ))
            .help("use one square root in a calculation, or take `floor` of each first")),
        }
    }

    pub fn add(&self, other: &Exact) -> Result<Exact> {
        Exact::new(
            self.rational.checked_add(&other.rational),
            self.coefficient.checked_add(&other.coefficient),
            self.shared_radicand(other)?,
        )
    }

    pub fn negate(&self) -> Exact {
        Exact {
            rational: -self.rational,
            coefficient: -self.coefficient,
            radicand: self.radicand,
        }
    }

    pub fn multiply(&self, other: &Exact) -> Result<Exact> {
        let radicand = self.shared_radicand(other)?;
        if other.radicand == 0 {
            let factor = other.rational;
            return Exact::new(
                Some(self.rational * factor),
                Some(self.coefficient * factor),
                radicand,
            );
        }
        if self.radicand == 0 {
            return other.multiply(self);
        }
        let squares =
            (self.coefficient * other.coefficient).checked_mul(&(radicand as i128).into());
        let rational = squares.and_then(|s| s.checked_add(&(self.rational * other.rational)));
        let mixed =
            (self.rational * other.coefficient).checked_add(&(self.coefficient * other.rational));
        Exact::new(rational, mixed, radicand)
    }

    pub fn reciprocal(&self) -> Result<Exact> {
        if self.to_int() == Some(0) {
            return Err(Exact::division_by_zero());
        }
        if self.radicand == 0 {
            return Exact::new(Some(self.rational.recip()), Some(Fraction::zero()), 0);
        }
        let conjugate = Exact {
            coefficient: -self.coefficient,
            ..self.clone()
        };
        let norm = self.multiply(&conjugate)?.rational;
        Exact::new(
            conjugate.rational.checked_div(&norm),
            conjugate.coefficient.checked_div(&norm),
            self.radicand,
        )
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
        if self.radicand != 0 || self.rational.is_negative() {
            return Err(
                Error::input(format!("sqrt({self}) has no exact value here"))
                    .help("`sqrt` takes a whole number or a fraction that is at least 0"),
            );
        }
        let denominator = *self.rational.denom();
        let product = i64::try_from(self.rational.numer() * denominator);
        let (outside, radicand) = split_square(product.map_err(|_| Error::overflow())?);
        let outside = Some(Fraction::new(outside as i128, denominator));
        match radicand {
            1 => Exact::new(outside, Some(Fraction::zero()), 0),
            _ => Exact::new(Some(Fraction::zero()), outside, radicand),
        }
    }

    pub fn floor(&self) -> Result<i64> {
        let Scaled {
            whole,
            root,
            radicand,
            denominator,
        } = self.scaled();
        let quick = floor_times_root(root, radicand).and_then(|part| part.checked_add(whole));
        let floor = match quick {
            Some(numerator) => Integer::div_floor(&numerator, &denominator).to_i64(),
            None => {
                let size = (BigInt::from(root).pow(2) * radicand).sqrt();
                let part: BigInt = if root < 0 { -size - 1 } else { size };
                (part + whole).div_floor(&denominator.into()).to_i64()
            }
        };
        floor.ok_or_else(Error::overflow)
    }

    pub fn ceil(&self) -> Result<i64> {
        self.negate()
            .floor()?
            .checked_neg()
            .ok_or_else(Error::overflow)
    }

    /// Exact, even between different roots.
    pub fn compare(&self, other: &Exact) -> Ordering {
        if self.radicand == 0 && other.radicand == 0 {
            return self.rational.cmp(&other.rational);
        }
        // The sign of `a + b*sqrt(d) - c*sqrt(e)`, over a common denominator.
        let (x, y) = (self.scaled(), other.scaled());
        let a = BigInt::from(x.whole) * y.denominator - BigInt::from(y.whole) * x.denominator;
        let b = BigInt::from(x.root) * y.denominator;
        let c = BigInt::from(y.root) * x.denominator;
        let (left, right) = (sign(&a, &b, x.radicand), c.cmp(&BigInt::ZERO));
        if left != right || left == Ordering::Equal {
            return left.cmp(&right);
        }
        let squares = &a * &a + &b * &b * x.radicand - &c * &c * y.radicand;
        let larger_size = sign(&squares, &(a * b * 2), x.radicand);
        if left == Ordering::Greater {
            larger_size
        } else {
            larger_size.reverse()
        }
    }
}

/// The sign of `a + b*sqrt(d)`.
fn sign(a: &BigInt, b: &BigInt, radicand: i64) -> Ordering {
    (a * a.abs() + b * b.abs() * radicand).cmp(&BigInt::ZERO)
}

/// `floor(factor * sqrt(radicand))`, for a radicand that is 0 or not a square.
pub fn floor_times_root(factor: i128, radicand: i64) -> Option<i128> {
    let size = Roots::sqrt(&factor.checked_mul(factor)?.checked_mul(radicand as i128)?);
    Some(if factor < 0 && radicand != 0 {
        -size - 1
    } else {
        size
    })
}

/// `n` as `outside^2 * inside`, with `inside` square-free.
fn split_square(n: i64) -> (i64, i64) {
    if n.isqrt().pow(2) == n {
        return (n.isqrt(), 1);
    }
    let (mut outside, mut inside, mut rest) = (1, 1, n);
    let mut factor = 2;
    while factor * factor <= rest / factor {
        while rest % (factor * factor) == 0 {
            rest /= factor * factor;
            outside *= factor;
        }
        if rest % factor == 0 {
            rest /= factor;
            inside *= factor;
        }
        factor += 1;
    }
    // What is left has at most two prime factors.
    match rest.isqrt() {
        root if root * root == rest => (outside * root, inside),
        _ => (outside, inside * rest),
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.radicand == 0 {
            return write!(f, "{}", self.rational);
        }
        let negative = self.coefficient.is_negative();
        if !self.rational.is_zero() {
            write!(f, "{} {} ", self.rational, if negative { '-' } else { '+' })?;
        } else if negative {
            write!(f, "-")?;
        }
        let size = self.coefficient.abs();
        if !size.numer().is_one() {
            write!(f, "{}*", size.numer())?;
        }
        write!(f, "sqrt({})", self.radicand)?;
        if !size.is_integer() {
            write!(f, "/{}", size.denom())?;
        }
        Ok(())
    }
}
