//! Arithmetic on `(whole + root * sqrt(radicand)) / denominator`, for whole numbers of either width.

use std::cmp::Ordering;
use std::fmt;

use num_bigint::BigInt;
use num_integer::{Integer, Roots};
use num_traits::{CheckedAdd, CheckedMul, One, Signed, Zero};

pub trait Whole: Clone + Integer + Signed + CheckedAdd + CheckedMul + From<i64> {}
impl<T: Clone + Integer + Signed + CheckedAdd + CheckedMul + From<i64>> Whole for T {}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Surd<T> {
    pub whole: T,
    pub root: T,
    /// Square-free, and 0 exactly when `root` is.
    pub radicand: i64,
    pub denominator: T,
}

/// `a * b + c * d`.
fn cross<T: Whole>([a, b]: [&T; 2], [c, d]: [&T; 2]) -> Option<T> {
    a.checked_mul(b)?.checked_add(&c.checked_mul(d)?)
}

/// The operations give `None` if the type is too narrow, and leave their results unreduced. The radicands must agree.
impl<T: Whole> Surd<T> {
    pub fn fraction(whole: T, denominator: T) -> Surd<T> {
        Surd {
            whole,
            root: T::zero(),
            radicand: 0,
            denominator,
        }
    }

    pub fn map<U>(&self, convert: impl Fn(&T) -> Option<U>) -> Option<Surd<U>> {
        Some(Surd {
            whole: convert(&self.whole)?,
            root: convert(&self.root)?,
            radicand: self.radicand,
            denominator: convert(&self.denominator)?,
        })
    }

    /// In lowest terms, with a denominator above 0.
    pub fn reduced(self) -> Self {
        let common = [&self.whole, &self.root]
            .into_iter()
            .fold(self.denominator.abs(), |common, part| {
                common.gcd(&part.mod_floor(&common))
            });
        let common = common * self.denominator.signum();
        Surd {
            radicand: if self.root.is_zero() {
                0
            } else {
                self.radicand
            },
            whole: self.whole / common.clone(),
            root: self.root / common.clone(),
            denominator: self.denominator / common,
        }
    }

    pub fn negated(&self) -> Self {
        Surd {
            whole: -self.whole.clone(),
            root: -self.root.clone(),
            ..self.clone()
        }
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        Some(Surd {
            whole: cross(
                [&self.whole, &other.denominator],
                [&other.whole, &self.denominator],
            )?,
            root: cross(
                [&self.root, &other.denominator],
                [&other.root, &self.denominator],
            )?,
            radicand: self.radicand.max(other.radicand),
            denominator: self.denominator.checked_mul(&other.denominator)?,
        })
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        Some(Surd {
            whole: cross(
                [&self.whole, &other.whole],
                [&self.root.checked_mul(&other.root)?, &self.radicand.into()],
            )?,
            root: cross([&self.whole, &other.root], [&self.root, &other.whole])?,
            radicand: self.radicand.max(other.radicand),
            denominator: self.denominator.checked_mul(&other.denominator)?,
        })
    }

    /// It must not be 0.
    pub fn reciprocal(&self) -> Option<Self> {
        if self.radicand == 0 {
            return Some(Surd::fraction(self.denominator.clone(), self.whole.clone()));
        }
        let conjugate = Surd {
            root: -self.root.clone(),
            ..self.clone()
        };
        Some(Surd {
            whole: conjugate.whole.checked_mul(&self.denominator)?,
            root: conjugate.root.checked_mul(&self.denominator)?,
            radicand: self.radicand,
            denominator: self.times(&conjugate)?.whole,
        })
    }
}

impl Surd<BigInt> {
    pub fn floor(&self) -> BigInt {
        let size = (self.root.pow(2) * self.radicand).sqrt();
        let part: BigInt = if self.root.is_negative() {
            -size - 1
        } else {
            size
        };
        (part + &self.whole).div_floor(&self.denominator)
    }

    /// Exact, even between different roots.
    pub fn compare(&self, other: &Self) -> Ordering {
        // The sign of `a + b*sqrt(d) - c*sqrt(e)`, over a common denominator.
        let a = &self.whole * &other.denominator - &other.whole * &self.denominator;
        let (b, c) = (
            &self.root * &other.denominator,
            &other.root * &self.denominator,
        );
        let (left, right) = (sign(&a, &b, self.radicand), c.cmp(&BigInt::ZERO));
        if left != right || left == Ordering::Equal {
            return left.cmp(&right);
        }
        let squares = &a * &a + &b * &b * self.radicand - &c * &c * other.radicand;
        let larger_size = sign(&squares, &(a * b * 2), self.radicand);
        if left == Ordering::Greater {
            larger_size
        } else {
            larger_size.reverse()
        }
    }
}

/// The sign of `a + b*sqrt(d)`.
fn sign(a: &BigInt, b: &BigInt, radicand: i64) -> Ordering {
    if b.is_zero() {
        return a.cmp(&BigInt::ZERO);
    }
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
pub fn split_square(n: i64) -> (i64, i64) {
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

impl fmt::Display for Surd<BigInt> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lowest = |top: BigInt| {
            let Surd {
                whole, denominator, ..
            } = Surd::fraction(top, self.denominator.clone()).reduced();
            (
                whole,
                if denominator.is_one() {
                    String::new()
                } else {
                    format!("/{denominator}")
                },
            )
        };
        let (whole, under) = lowest(self.whole.clone());
        match (self.radicand, whole.is_zero(), self.root.is_negative()) {
            (0, ..) => return write!(f, "{whole}{under}"),
            (_, false, is_negative) => {
                write!(f, "{whole}{under} {} ", if is_negative { '-' } else { '+' })?
            }
            (_, true, is_negative) => f.write_str(if is_negative { "-" } else { "" })?,
        }
        let (size, under) = lowest(self.root.abs());
        if !size.is_one() {
            write!(f, "{size}*")?;
        }
        write!(f, "sqrt({}){under}", self.radicand)
    }
}
