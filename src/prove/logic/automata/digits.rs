//! Ways to write whole numbers: a base, or Ostrowski's digits for a quadratic root.
//!
//! For an irrational `α = [0; a1, a2, …]` with convergents `p(i)/q(i)`, each number is one sum of
//! `b(i) * q(i)` with `b(i) <= a(i+1)`, in which a digit at its maximum follows a 0. Zeckendorf's
//! digits are the case of the golden ratio. A whole period of the continued fraction is read as
//! one digit here, so the places obey one recurrence, as the powers of a base do.

use std::fmt;
use std::rc::Rc;

use itertools::Itertools;

const LARGEST_RADIX: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeration {
    Base(i64),
    /// For the square root of this square-free number.
    Ostrowski(i64),
}

#[derive(Clone)]
pub struct Digits {
    pub numeration: Numeration,
    /// The least significant digit is read first. Only for a base.
    pub low_first: bool,
    /// A digit's worth at one place is `trace` times that at the place before, less
    /// `determinant` times that at the place before that.
    pub(super) trace: i128,
    pub(super) determinant: i128,
    pub(super) digits: Rc<[Digit]>,
}

pub(super) struct Digit {
    /// Its worth at the last place, and at the one before.
    pub worth: [i128; 2],
    /// The same with the convergents' numerators. For `n`, these add up to `floor((n + 1) * α)`.
    pub scaled: [i128; 2],
    /// The next digit must be one that `may_follow_full`.
    pub is_full: bool,
    pub may_follow_full: bool,
}

/// `sqrt(radicand) = multiple * α + whole`, for the `α` that its digits are built on.
pub fn root_in_terms_of_alpha(radicand: i64) -> (i128, i128) {
    let root = i128::from(radicand.isqrt());
    if radicand % 4 == 1 {
        (2, root - (1 - root % 2))
    } else {
        (1, root)
    }
}

/// One period of the continued fraction of `α`, which has no part before its period.
fn continued_fraction(radicand: i64) -> Option<Vec<i128>> {
    let (multiple, whole) = root_in_terms_of_alpha(radicand);
    let (radicand, root) = (i128::from(radicand), i128::from(radicand.isqrt()));
    // The remainder is always `(sqrt(radicand) - shift) / scale`.
    let (mut shift, mut scale, mut terms) = (whole, multiple, Vec::new());
    while terms.len() < 8 {
        scale = (radicand - shift * shift) / scale;
        let term = (root + shift) / scale;
        shift = term * scale - shift;
        terms.push(term);
        if (shift, scale) == (whole, multiple) {
            return Some(terms);
        }
    }
    None
}

impl Digits {
    /// `None` if the digits would be too many to work with.
    pub fn new(numeration: Numeration, low_first: bool) -> Option<Digits> {
        match numeration {
            Numeration::Base(base) if (2..=LARGEST_RADIX as i64).contains(&base) => {
                let base = i128::from(base);
                let digit = |digit| Digit {
                    worth: [digit, digit * base],
                    scaled: [0, 0],
                    is_full: false,
                    may_follow_full: true,
                };
                Some(Digits {
                    numeration,
                    low_first,
                    trace: base,
                    determinant: 0,
                    digits: (0..base).map(digit).collect(),
                })
            }
            Numeration::Ostrowski(radicand) if !low_first => Digits::ostrowski(radicand),
            _ => None,
        }
    }

    fn ostrowski(radicand: i64) -> Option<Digits> {
        let terms = continued_fraction(radicand)?;
        let period = terms.len();
        // Index `i + 1` holds the convergent `i`.
        let convergents = |start: [i128; 2]| {
            terms
                .iter()
                .cycle()
                .take(2 * period)
                .fold(start.to_vec(), |mut list, term| {
                    list.push(term * list[list.len() - 1] + list[list.len() - 2]);
                    list
                })
        };
        let (numerators, denominators) = (convergents([1, 0]), convergents([0, 1]));
        if denominators[period + 1] > LARGEST_RADIX as i128 {
            return None;
        }
        let blocks = terms
            .iter()
            .rev()
            .map(|&term| 0..=term)
            .multi_cartesian_product()
            .map(|mut block| {
                block.reverse();
                block
            });
        let is_valid = |block: &Vec<i128>| {
            (1..period).all(|place| block[place] < terms[place] || block[place - 1] == 0)
        };
        let digit = |block: Vec<i128>| {
            let worth = |list: &[i128]| {
                [1, 1 + period].map(|start| {
                    block
                        .iter()
                        .zip(&list[start..])
                        .map(|(digit, place)| digit * place)
                        .sum()
                })
            };
            Digit {
                worth: worth(&denominators),
                scaled: worth(&numerators),
                is_full: block[0] == terms[0],
                may_follow_full: block[period - 1] == 0,
            }
        };
        Some(Digits {
            numeration: Numeration::Ostrowski(radicand),
            low_first: false,
            trace: denominators[period + 1] + numerators[period],
            determinant: if period % 2 == 0 { 1 } else { -1 },
            digits: blocks.filter(is_valid).map(digit).collect(),
        })
    }

    pub fn radix(&self) -> usize {
        self.digits.len()
    }

    pub fn key(&self) -> (Numeration, bool) {
        (self.numeration, self.low_first)
    }

    /// Whether every string of digits is a number's own.
    pub fn is_base(&self) -> bool {
        matches!(self.numeration, Numeration::Base(_))
    }

    pub fn root_in_terms_of_alpha(&self, radicand: i64) -> Option<(i128, i128)> {
        (self.numeration == Numeration::Ostrowski(radicand))
            .then(|| root_in_terms_of_alpha(radicand))
    }

    /// A worth, and that of one place up, both moved one place up.
    pub(super) fn shifted(&self, [here, above]: [i128; 2]) -> Option<[i128; 2]> {
        Some([
            above,
            above
                .checked_mul(self.trace)?
                .checked_sub(here * self.determinant)?,
        ])
    }

    /// The least number that needs more than `length` digits.
    pub fn capacity(&self, length: usize) -> i128 {
        let unit = self.digits[1].worth;
        (0..length)
            .try_fold(unit, |worth, _| self.shifted(worth))
            .map_or(i128::MAX, |worth| worth[0] / unit[0])
    }

    pub fn length_of(&self, number: i128) -> usize {
        (0..)
            .find(|&length| self.capacity(length) > number)
            .unwrap_or_default()
    }

    /// For each digit, its worth at each of the last places, from the very last.
    pub fn worths(&self, places: usize) -> Vec<Vec<i128>> {
        let of_digit = |digit: &Digit| {
            std::iter::successors(Some(digit.worth), |&worth| self.shifted(worth))
                .take(places)
                .map(|worth| worth[0])
                .collect()
        };
        self.digits.iter().map(of_digit).collect()
    }

    /// The digits of a number that fits in `length`, in the order in which they are read.
    pub fn write(&self, mut number: i128, length: usize) -> Vec<usize> {
        let worths = self.worths(length);
        let mut word = Vec::with_capacity(length);
        for place in (0..length).rev() {
            let worth = |digit: usize| worths[digit].get(place).copied();
            let fits = |&digit: &usize| {
                worth(digit).is_some_and(|worth| worth <= number)
                    && (place > 0 || !self.digits[digit].is_full)
            };
            let digit = (1..self.radix()).rfind(fits).unwrap_or(0);
            number -= worth(digit).unwrap_or(0);
            word.push(digit);
        }
        if self.low_first {
            word.reverse();
        }
        word
    }

    /// The number that digits stand for, given in the order in which they are read.
    pub fn read(&self, mut word: Vec<usize>) -> Option<i128> {
        if self.low_first {
            word.reverse();
        }
        let step = |sum: [i128; 2], digit: usize| {
            let ([here, above], worth) = (self.shifted(sum)?, self.digits[digit].worth);
            Some([here.checked_add(worth[0])?, above.checked_add(worth[1])?])
        };
        word.into_iter().try_fold([0, 0], step).map(|sum| sum[0])
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Numeration::Base(2) => write!(f, "binary digits"),
            Numeration::Base(base) => write!(f, "digits in base {base}"),
            Numeration::Ostrowski(5) => write!(f, "Zeckendorf (Fibonacci) digits"),
            Numeration::Ostrowski(radicand) => write!(f, "Ostrowski digits for sqrt({radicand})"),
        }
    }
}
