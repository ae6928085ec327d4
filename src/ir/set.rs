//! Sets: listed, ranges, and endless ones.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{Comprehension, Value, Watch};
use crate::casts::Truncate;
use crate::error::{Error, Result};
use crate::source::Span;

pub enum Set {
    /// Sorted, with no repeats.
    Items(Vec<Value>),
    Range(Range),
    Sequence(Sequence),
    /// The first is endless or too large to list.
    Except(Rc<Set>, Rc<Set>),
    /// At least one is endless or too large to list.
    Union(Vec<Rc<Set>>),
    Generated(Box<Generator>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Range {
    pub low: i64,
    /// A member itself, unless the range is empty.
    pub high: Option<i64>,
    pub step: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sequence {
    Squares,
    Primes,
    Fibonacci,
    Powers(i64),
}

/// `{f(k) for k in ENDLESS}`, worked out as far as it has been needed.
pub struct Generator {
    pub code: Rc<Comprehension>,
    pub span: Span,
    pub source: Rc<Set>,
    pub frame: Vec<Value>,
    pub progress: RefCell<Generation>,
}

#[derive(Default)]
pub struct Generation {
    pub members: BTreeSet<i64>,
    /// The last member of the source that has been used.
    pub reached: Option<i64>,
    pub watch: Watch,
}

impl Range {
    pub fn new(low: i64, high: Option<i64>, step: i64) -> Range {
        match high {
            Some(high) if high < low => Range {
                low: 1,
                high: Some(0),
                step: 1,
            },
            Some(high) => {
                let high = high - (high.abs_diff(low) % step as u64) as i64;
                let step = if high == low { 1 } else { step };
                Range {
                    low,
                    high: Some(high),
                    step,
                }
            }
            None => Range { low, high, step },
        }
    }

    /// One short for the range of every 64-bit number, so an answer needs `exact_len`.
    pub fn len(&self) -> Option<u64> {
        self.exact_len()
            .map(|len| len.try_into().unwrap_or(u64::MAX))
    }

    pub fn exact_len(&self) -> Option<u128> {
        let high = self.high?;
        let steps = high.abs_diff(self.low) / self.step as u64;
        Some(if high < self.low {
            0
        } else {
            u128::from(steps) + 1
        })
    }

    /// The least member that is at least `from`.
    #[inline]
    pub fn next_from(&self, from: i64) -> Option<i64> {
        let next = match from <= self.low {
            true => self.low,
            false if self.step == 1 => from,
            false => {
                let past = (from.abs_diff(self.low) % self.step as u64) as i64;
                from.checked_add((self.step - past) % self.step)?
            }
        };
        self.high.is_none_or(|high| next <= high).then_some(next)
    }

    pub fn iter(self) -> impl Iterator<Item = i64> {
        let all = std::iter::successors(Some(self.low), move |at| at.checked_add(self.step));
        all.take_while(move |&at| self.high.is_none_or(|high| at <= high))
    }
}

impl Sequence {
    /// The least member that is at least `from`, if it fits in 64 bits.
    pub fn next_from(self, from: i64) -> Option<i64> {
        match self {
            Sequence::Squares if from <= 0 => Some(0),
            Sequence::Squares => ((from - 1).isqrt() + 1).checked_pow(2),
            Sequence::Primes => (from.max(2)..=i64::MAX).find(|&n| self.contains(n)),
            Sequence::Fibonacci => {
                let next = |&(a, b): &(i64, i64)| Some((b, a.checked_add(b)?));
                let pairs = std::iter::successors(Some((0, 1)), next);
                pairs
                    .map(|(_, member)| member)
                    .find(|&member| member >= from)
            }
            Sequence::Powers(base) => {
                std::iter::successors(Some(1i64), |power| power.checked_mul(base))
                    .find(|&power| power >= from)
            }
        }
    }

    pub fn contains(self, n: i64) -> bool {
        match self {
            Sequence::Primes => n >= 2 && primal_check::miller_rabin(n as u64),
            _ => self.next_from(n) == Some(n),
        }
    }

    /// The same for a number of any size. No quick test of a large prime is a proof, so that is refused.
    pub fn contains_whole(self, n: &BigInt) -> Result<bool> {
        let is_square = |n: &BigInt| n.sqrt().pow(2) == *n;
        Ok(match self {
            _ if let Some(small) = n.to_i64() => self.contains(small),
            _ if n.is_negative() => false,
            Sequence::Squares => is_square(n),
            Sequence::Fibonacci => [4, -4]
                .into_iter()
                .any(|gap: i32| is_square(&(n * n * 5_i32 + gap))),
            Sequence::Powers(base) => {
                let exponent = (n.bits() as f64 / (base as f64).log2()).truncated::<u32>();
                (exponent - 1..=exponent + 1).any(|exponent| BigInt::from(base).pow(exponent) == *n)
            }
            Sequence::Primes if (2..1000).any(|factor: i32| n % factor == BigInt::ZERO) => false,
            Sequence::Primes => {
                return Err(
                    Error::overflow().help("only a number below 2^63 can be shown to be prime")
                );
            }
        })
    }
}

impl Set {
    pub fn of(mut items: Vec<Value>) -> Set {
        items.sort();
        items.dedup();
        Set::Items(items)
    }

    pub fn is_endless(&self) -> bool {
        match self {
            Set::Items(_) => false,
            Set::Range(range) => range.high.is_none(),
            Set::Sequence(_) | Set::Generated(_) => true,
            Set::Except(kept, _) => kept.is_endless(),
            Set::Union(sets) => sets.iter().any(|set| set.is_endless()),
        }
    }

    /// The size, where it is known without listing.
    pub fn len(&self) -> Option<u64> {
        match self {
            Set::Items(items) => Some(items.len() as u64),
            Set::Range(range) => range.len(),
            _ => None,
        }
    }

    /// A total order in which finite sets with the same members are equal.
    pub fn order(&self, other: &Set) -> Ordering {
        use Set::*;
        let listed = |items: &[Value], range: &self::Range| {
            items.iter().cloned().cmp(range.iter().map(Value::Int))
        };
        self.len()
            .cmp(&other.len())
            .then_with(|| match (self, other) {
                (Items(a), Items(b)) => a.cmp(b),
                (Range(a), Range(b)) => a.cmp(b),
                (Items(a), Range(b)) => listed(a, b),
                (Range(a), Items(b)) => listed(b, a).reverse(),
                (Sequence(a), Sequence(b)) => a.cmp(b),
                (Except(a, x), Except(b, y)) => a.order(b).then_with(|| x.order(y)),
                (Union(a), Union(b)) => {
                    let differences = a.iter().zip(b).map(|(a, b)| a.order(b));
                    differences.fold(a.len().cmp(&b.len()), Ordering::then)
                }
                (Generated(_), Generated(_)) => {
                    std::ptr::from_ref(self).cmp(&std::ptr::from_ref(other))
                }
                _ => self.rank().cmp(&other.rank()),
            })
    }

    fn rank(&self) -> u8 {
        match self {
            Set::Items(_) | Set::Range(_) => 0,
            Set::Sequence(_) => 1,
            Set::Except(..) => 2,
            Set::Union(_) => 3,
            Set::Generated(_) => 4,
        }
    }
}
