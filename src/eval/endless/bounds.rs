//! What is sure about a number that depends on a loop's variable, and arithmetic on that.

use num_traits::{CheckedMul, One, Signed, Zero};

use super::polynomial::{Fraction, Polynomial};
use crate::casts::ToIndex;
use crate::ir::{Exact, Value};

/// A root is bounded by multiples of one over this.
const PRECISION: i64 = 1 << 10;
/// A higher power is not multiplied out.
const HIGHEST_POWER: i128 = 16;
/// A power is bounded by this many terms of its series, which lets it outgrow a cube.
const SERIES_TERMS: usize = 5;

/// The number lies from `low` to `high`. By default nothing is known.
#[derive(Clone, Default)]
pub struct Bounds {
    pub low: Option<Polynomial>,
    pub high: Option<Polynomial>,
    /// The number itself never falls as the loop goes on.
    pub never_falls: bool,
    /// It does not depend on the loop.
    pub is_steady: bool,
}

fn both(
    a: &Option<Polynomial>,
    b: &Option<Polynomial>,
    join: impl FnOnce(&Polynomial, &Polynomial) -> Option<Polynomial>,
) -> Option<Polynomial> {
    join(a.as_ref()?, b.as_ref()?)
}

impl Bounds {
    pub fn exactly(polynomial: Polynomial) -> Bounds {
        Bounds {
            low: Some(polynomial.clone()),
            high: Some(polynomial),
            ..Bounds::default()
        }
    }

    pub fn at_least(least: i64) -> Bounds {
        Bounds {
            low: Some(least.into()),
            ..Bounds::default()
        }
    }

    pub fn of(value: &Value) -> Bounds {
        let near = |number: &Exact| {
            let floor = number.multiply(&PRECISION.into()).ok()?.floor().to_int()?;
            let bound = |above| Fraction::new(i128::from(floor) + above, PRECISION.into()).into();
            Some(Bounds {
                high: Some(bound(1)),
                ..Bounds::exactly(bound(0))
            })
        };
        let bounds = match value {
            Value::Int(number) => Bounds::exactly((*number).into()),
            Value::Exact(number)
                if let Some(scaled) = number.scaled().filter(|_| number.is_rational()) =>
            {
                Bounds::exactly(Fraction::new(scaled.whole, scaled.denominator).into())
            }
            Value::Exact(number) => near(number).unwrap_or_default(),
            _ => Bounds::default(),
        };
        bounds.steady()
    }

    pub fn steady(self) -> Bounds {
        Bounds {
            never_falls: true,
            is_steady: true,
            ..self
        }
    }

    fn never_falling_if(self, never_falls: bool) -> Bounds {
        Bounds {
            never_falls,
            is_steady: false,
            ..self
        }
    }

    pub fn exact(&self) -> Option<&Polynomial> {
        self.low.as_ref().filter(|_| self.low == self.high)
    }

    pub fn least(&self) -> Option<Fraction> {
        self.low.as_ref()?.least()
    }

    pub fn is_at_least(&self, bound: i128) -> bool {
        self.least().is_some_and(|least| least >= bound.into())
    }

    pub fn is_positive(&self) -> bool {
        self.least().is_some_and(|least| least.is_positive())
    }

    fn is_negative(&self) -> bool {
        !self.is_positive() && self.negated().is_positive()
    }

    pub fn plus(&self, other: &Bounds) -> Bounds {
        Bounds {
            low: both(&self.low, &other.low, Polynomial::plus),
            high: both(&self.high, &other.high, Polynomial::plus),
            never_falls: self.never_falls && other.never_falls,
            is_steady: self.is_steady && other.is_steady,
        }
    }

    pub fn negated(&self) -> Bounds {
        Bounds {
            low: self.high.as_ref().map(Polynomial::negated),
            high: self.low.as_ref().map(Polynomial::negated),
            never_falls: self.is_steady,
            is_steady: self.is_steady,
        }
    }

    pub fn minus(&self, other: &Bounds) -> Bounds {
        self.plus(&other.negated())
    }

    pub fn times(&self, other: &Bounds) -> Bounds {
        let product = |a: &Option<Polynomial>, b| both(a, b, Polynomial::times);
        let keeps_order = |factor: &Bounds, rest: &Bounds| {
            factor.is_at_least(0) && (factor.is_steady || rest.is_at_least(0))
        };
        let is_scale = |factor: &Bounds| factor.exact().is_some() && factor.is_at_least(0);
        let is_ordered = self.exact().is_some() && other.exact().is_some()
            || self.is_at_least(0) && other.is_at_least(0)
            || is_scale(self)
            || is_scale(other);
        let bounds = match () {
            _ if is_ordered => Bounds {
                low: product(&self.low, &other.low),
                high: product(&self.high, &other.high),
                ..Bounds::default()
            },
            _ if self.is_negative() => self.negated().times(other).negated(),
            _ if other.is_negative() => self.times(&other.negated()).negated(),
            _ => Bounds::default(),
        };
        bounds.never_falling_if(
            self.never_falls
                && other.never_falls
                && (keeps_order(self, other) || keeps_order(other, self)),
        )
    }

    pub fn reciprocal(&self) -> Bounds {
        let most = self.high.as_ref().and_then(Polynomial::as_constant);
        match self.least().filter(Signed::is_positive) {
            Some(least) => Bounds {
                low: Some(
                    most.map_or(Fraction::zero(), |most| most.max(least).recip())
                        .into(),
                ),
                high: Some(least.recip().into()),
                never_falls: self.is_steady,
                is_steady: self.is_steady,
            },
            None => Bounds::default(),
        }
    }

    pub fn floor(&self) -> Bounds {
        let lowered = self.low.as_ref().and_then(|low| match low.as_constant() {
            Some(constant) => Some(constant.floor().into()),
            None => low.plus(&(-1).into()),
        });
        let low = match lowered {
            // Rounding down must not hide that the number is at least 0.
            Some(low) if self.is_at_least(0) && low.at_zero().is_negative() => Some(0.into()),
            low => low,
        };
        Bounds {
            low,
            ..self.clone()
        }
    }

    pub fn ceil(&self) -> Bounds {
        Bounds {
            high: self.high.as_ref().and_then(|high| high.plus(&1.into())),
            ..self.clone()
        }
    }

    /// What is left after division by this number.
    pub fn remainders(&self) -> Bounds {
        match self.is_at_least(0) {
            true => Bounds {
                high: self.high.clone(),
                ..Bounds::at_least(0)
            },
            false => Bounds::default(),
        }
    }

    /// One of the two, or anything between them.
    pub fn or(&self, other: &Bounds) -> Bounds {
        let below = |a: &Bounds, b: &Bounds| both(&a.low, &b.low, |a, b| Some(a.below_both(b)));
        Bounds {
            low: below(self, other),
            high: below(&self.negated(), &other.negated()).map(|low| low.negated()),
            never_falls: self.never_falls && other.never_falls,
            is_steady: false,
        }
    }

    pub fn max(&self, other: &Bounds) -> Bounds {
        let lows = self.low.iter().chain(&other.low);
        Bounds {
            low: lows
                .reduce(|a, b| if b.outgrows(a) { b } else { a })
                .cloned(),
            ..self.or(other)
        }
    }

    pub fn min(&self, other: &Bounds) -> Bounds {
        let least = self.negated().max(&other.negated()).negated();
        least.never_falling_if(self.never_falls && other.never_falls)
    }

    pub fn abs(&self) -> Bounds {
        match self.is_at_least(0) {
            true => self.clone(),
            false => self.max(&self.negated()).max(&Bounds::of(&Value::Int(0))),
        }
    }

    /// For `xor` and `bitor`, which differ from either operand by no more than the other.
    pub fn mixed_bits(&self, other: &Bounds) -> Bounds {
        if !self.is_at_least(0) || !other.is_at_least(0) {
            return Bounds::default();
        }
        let difference = self.minus(other).max(&other.minus(self));
        Bounds {
            low: difference.max(&Bounds::at_least(0)).low,
            high: self.plus(other).high,
            ..Bounds::default()
        }
    }

    pub fn power(&self, exponent: &Bounds) -> Bounds {
        let fixed = exponent.exact().and_then(Polynomial::as_constant);
        if let Some(count @ 0..=HIGHEST_POWER) = fixed.map(|count| count.to_integer()) {
            let one = Bounds::of(&Value::Int(1));
            return (0..count).fold(one, |power, _| power.times(self));
        }
        if !self.is_at_least(1) || !exponent.is_at_least(0) {
            return Bounds::default();
        }
        Bounds {
            low: self
                .least()
                .zip(exponent.low.as_ref())
                .and_then(exponential),
            never_falls: self.never_falls && exponent.never_falls,
            ..Bounds::default()
        }
    }

    /// A function of whole numbers that never falls, and whose values are not negative.
    pub fn through(&self, function: impl FnOnce(i64) -> Option<i64>) -> Bounds {
        let least = self
            .least()
            .and_then(|least| function(least.ceil().to_integer().try_into().ok()?));
        Bounds::at_least(least.unwrap_or(0)).never_falling_if(self.never_falls)
    }
}

/// A bound below `base^exponent`, for a base from 1 and an exponent from 0. It is the value at the
/// start times the series of `e^(x ln b)`, in which `ln b` is at least `1 - 1/b`.
fn exponential((base, exponent): (Fraction, &Polynomial)) -> Option<Polynomial> {
    let powers = std::iter::successors(Some(Fraction::one()), |power| {
        power
            .checked_mul(&base)
            .filter(|next| *next.numer() < 1 << 80)
    });
    let turns = exponent.at_zero().to_integer().min(128).to_index();
    let start = Polynomial::from(powers.take(turns + 1).last()?);
    let rate = exponent
        .plus(&(-exponent.at_zero()).into())?
        .times(&(Fraction::one() - base.recip()).into())?;
    let terms = std::iter::successors(Some((1, start)), |(order, term)| {
        let next = term.times(&rate)?.times(&Fraction::new(1, *order).into())?;
        Some((order + 1, next))
    });
    terms
        .take(SERIES_TERMS)
        .try_fold(Polynomial::default(), |sum, (_, term)| sum.plus(&term))
}
