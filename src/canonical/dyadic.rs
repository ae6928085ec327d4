//! The numbers that are values: fractions whose denominator is a power of two.

use std::fmt;
use std::ops::Neg;

use crate::casts::Narrow;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::BINARY_PLACES;

const ONE: i128 = 1 << BINARY_PLACES;

/// In units of the last binary place, so that comparing two is one instruction or so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Dyadic(i128);

fn too_long() -> Error {
    Error::new(
        ErrorKind::Overflow,
        "overflow: a number in this value is too large, or too fine",
    )
    .help(format!(
        "in a value, a numerator is below 2^63, and a denominator at most 2^{BINARY_PLACES}"
    ))
}

impl Dyadic {
    pub const ZERO: Dyadic = Dyadic(0);

    fn fitting(units: i128) -> Result<Dyadic> {
        let numerator = units >> units.trailing_zeros().min(BINARY_PLACES);
        (numerator.unsigned_abs() <= i64::MAX as u128)
            .then_some(Dyadic(units))
            .ok_or_else(too_long)
    }

    /// The denominator must be a power of two.
    pub fn new(numerator: i64, denominator: u64) -> Result<Dyadic> {
        let shift = BINARY_PLACES
            .checked_sub(denominator.ilog2())
            .ok_or_else(too_long)?;
        Dyadic::fitting(i128::from(numerator) << shift)
    }

    /// Its numerator and denominator, in lowest terms.
    pub fn fraction(self) -> (i64, i64) {
        let zeros = self.0.trailing_zeros().min(BINARY_PLACES);
        ((self.0 >> zeros).narrow(), 1 << (BINARY_PLACES - zeros))
    }

    pub fn is_whole(self) -> bool {
        self.0 % ONE == 0
    }

    /// One over its denominator.
    pub fn unit(self) -> Dyadic {
        Dyadic(1 << self.0.trailing_zeros().min(BINARY_PLACES))
    }

    pub fn plus(self, other: Dyadic) -> Result<Dyadic> {
        Dyadic::fitting(self.0 + other.0)
    }

    pub fn half(self) -> Result<Dyadic> {
        (self.0 % 2 == 0)
            .then_some(Dyadic(self.0 / 2))
            .ok_or_else(too_long)
    }

    pub fn approximately(self) -> f64 {
        self.0 as f64 / ONE as f64
    }

    /// The earliest born between two bounds, each with whether it may be that bound itself. The lower must be below the upper.
    pub fn simplest(low: Option<(Dyadic, bool)>, high: Option<(Dyadic, bool)>) -> Result<Dyadic> {
        let least = low.map_or(i128::MIN / 2, |(bound, may_be)| {
            bound.0 + i128::from(!may_be)
        });
        let most = high.map_or(i128::MAX / 2, |(bound, may_be)| {
            bound.0 - i128::from(!may_be)
        });
        let (sign, least, most) = if most < 0 {
            (-1, -most, -least)
        } else {
            (1, least.max(0), most)
        };
        let mut multiples = (0..=BINARY_PLACES)
            .rev()
            .map(|shift| (least + (1 << shift) - 1) >> shift << shift);
        Dyadic::fitting(
            sign * multiples
                .find(|&multiple| multiple <= most)
                .ok_or_else(too_long)?,
        )
    }
}

impl Neg for Dyadic {
    type Output = Dyadic;

    fn neg(self) -> Dyadic {
        Dyadic(-self.0)
    }
}

impl fmt::Display for Dyadic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fraction() {
            (whole, 1) => write!(f, "{whole}"),
            (numerator, denominator) => write!(f, "{numerator}/{denominator}"),
        }
    }
}
