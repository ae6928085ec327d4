//! The automata that all others are built from: sums, remainders, bits and fixed numbers.

use itertools::Itertools;

use super::{Automaton, Digits, Recogniser, Track};
use crate::budget::Budget;
use crate::error::Result;

/// `times * n + scaled * floor((n + 1) * α)`, for the number `n` on a track.
#[derive(Clone, Copy)]
pub struct Summand {
    pub track: Track,
    pub times: i128,
    pub scaled: i128,
}

/// What is asked of a sum.
#[derive(Clone, Copy)]
pub enum Comparison<'c> {
    AtLeastZero,
    Zero,
    /// For each remainder by the slice's length, whether it is accepted.
    Remainder(&'c [bool]),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sum {
    /// High digits first: the sum so far, and the same one place up.
    /// Low digits first: the carry, and for a remainder the next place's worth.
    Open([i128; 2]),
    Settled(bool),
}

struct Linear<'l> {
    digits: &'l Digits,
    comparison: Comparison<'l>,
    constant: i128,
    /// For each track and digit, what it adds.
    worths: Vec<Vec<[i128; 2]>>,
    growth: Growth,
}

/// A sum at place `j` is `large * β^j + small * γ^j`, where `β > 1 > |γ|` solve the recurrence.
struct Growth {
    roots: [f64; 2],
    /// How far digits yet to come can lower and raise the large part.
    reach: [f64; 2],
    /// How much they and the constant can change the sum besides.
    slack: f64,
}

impl Growth {
    fn new(digits: &Digits, worths: &[Vec<[i128; 2]>], constant: i128) -> Growth {
        let (trace, determinant) = (digits.trace as f64, digits.determinant as f64);
        let spread = (trace * trace - 4.0 * determinant).sqrt();
        let mut growth = Growth {
            roots: [(trace + spread) / 2.0, (trace - spread) / 2.0],
            reach: [0.0; 2],
            slack: constant.abs() as f64,
        };
        for track in worths {
            let parts = track.iter().map(|&worth| growth.parts(worth)).collect_vec();
            let most = |size: fn(&[f64; 2]) -> f64| parts.iter().map(size).fold(0.0, f64::max);
            growth.reach[0] += most(|part| -part[0]) / (growth.roots[0] - 1.0);
            growth.reach[1] += most(|part| part[0]) / (growth.roots[0] - 1.0);
            growth.slack += most(|part| part[1].abs()) / (1.0 - growth.roots[1].abs());
        }
        growth
    }

    fn parts(&self, [here, above]: [i128; 2]) -> [f64; 2] {
        let large = (above as f64 - self.roots[1] * here as f64) / (self.roots[0] - self.roots[1]);
        [large, here as f64 - large]
    }

    /// Whether the sum is positive, if no further digits can change that.
    /// The margin is far above any rounding error, and too wide a one only costs states.
    fn sign(&self, sum: [i128; 2]) -> Option<bool> {
        let [large, small] = self.parts(sum);
        let reach = self.reach[usize::from(large < 0.0)];
        (large.abs() > (reach + self.slack + small.abs()) * 1.000_001 + 0.01).then_some(large > 0.0)
    }
}

impl Recogniser for Linear<'_> {
    type State = Sum;
    type Partial = Sum;

    fn start(&self) -> Sum {
        Sum::Open(if self.digits.low_first {
            [self.constant, 1]
        } else {
            [0, 0]
        })
    }

    fn open(&self, state: &Sum) -> Sum {
        match *state {
            Sum::Open(sum) if !self.digits.low_first => {
                Sum::Open(self.digits.shifted(sum).expect("open sums stay small"))
            }
            other => other,
        }
    }

    fn read(&self, partial: &Sum, index: usize, digit: usize) -> Sum {
        let (Sum::Open([here, above]), worth) = (*partial, self.worths[index][digit]) else {
            return *partial;
        };
        let sum = match self.digits.low_first {
            true => [here + worth[0] * above, above],
            false => [here + worth[0], above + worth[1]],
        };
        match self.comparison {
            Comparison::Remainder(accepted) => {
                Sum::Open(sum.map(|part| part.rem_euclid(accepted.len() as i128)))
            }
            _ => Sum::Open(sum),
        }
    }

    fn close(&self, partial: &Sum) -> Sum {
        let (Sum::Open(sum @ [here, above]), base) = (*partial, self.digits.trace) else {
            return *partial;
        };
        match (self.comparison, self.digits.low_first) {
            (Comparison::Remainder(accepted), true) => {
                Sum::Open([here, above * base % accepted.len() as i128])
            }
            (Comparison::Remainder(_), false) => *partial,
            (Comparison::Zero, true) if here % base != 0 => Sum::Settled(false),
            (_, true) => Sum::Open([here.div_euclid(base), 1]),
            (comparison, false) => match self.growth.sign(sum) {
                Some(positive) => {
                    Sum::Settled(positive && matches!(comparison, Comparison::AtLeastZero))
                }
                None => *partial,
            },
        }
    }

    fn accepts(&self, state: &Sum) -> bool {
        let total = match *state {
            Sum::Settled(verdict) => return verdict,
            Sum::Open([here, _]) => {
                here + if self.digits.low_first {
                    0
                } else {
                    self.constant
                }
            }
        };
        match self.comparison {
            Comparison::AtLeastZero => total >= 0,
            Comparison::Zero => total == 0,
            Comparison::Remainder(accepted) => {
                accepted[total.rem_euclid(accepted.len() as i128) as usize]
            }
        }
    }
}

/// A recogniser whose partial results are states like any other.
struct Stepwise<S, Read, Close, Accepts> {
    start: S,
    read: Read,
    close: Close,
    accepts: Accepts,
}

impl<S, Read, Close, Accepts> Recogniser for Stepwise<S, Read, Close, Accepts>
where
    S: std::hash::Hash + Eq + Clone,
    Read: Fn(&S, usize, usize) -> S,
    Close: Fn(&S) -> S,
    Accepts: Fn(&S) -> bool,
{
    type State = S;
    type Partial = S;

    fn start(&self) -> S {
        self.start.clone()
    }

    fn open(&self, state: &S) -> S {
        state.clone()
    }

    fn read(&self, partial: &S, index: usize, digit: usize) -> S {
        (self.read)(partial, index, digit)
    }

    fn close(&self, partial: &S) -> S {
        (self.close)(partial)
    }

    fn accepts(&self, state: &S) -> bool {
        (self.accepts)(state)
    }
}

impl Automaton {
    /// Compares `constant` plus the summands, whose tracks must differ.
    pub fn linear(
        summands: &[Summand],
        constant: i128,
        comparison: Comparison,
        digits: &Digits,
        budget: &Budget,
    ) -> Result<Automaton> {
        let summands = summands
            .iter()
            .sorted_by_key(|summand| summand.track)
            .collect_vec();
        let worths_of = |summand: &&Summand| {
            let worth = |digit: &super::digits::Digit| {
                [0, 1].map(|place| {
                    summand.times * digit.worth[place] + summand.scaled * digit.scaled[place]
                })
            };
            digits.digits.iter().map(worth).collect_vec()
        };
        let worths = summands.iter().map(worths_of).collect_vec();
        let recogniser = Linear {
            growth: Growth::new(digits, &worths, constant),
            digits,
            comparison,
            constant,
            worths,
        };
        let tracks = summands.iter().map(|summand| summand.track).collect_vec();
        Automaton::of_recogniser(&recogniser, &tracks, digits, budget)?
            .canonical(&tracks, digits, budget)
    }

    /// Also rejects the strings on these tracks that are no number's own digits.
    pub fn canonical(
        self,
        tracks: &[Track],
        digits: &Digits,
        budget: &Budget,
    ) -> Result<Automaton> {
        // The state says whether the last digit was full, or is `None` after a breach.
        let read = |state: &Option<bool>, _, digit: usize| {
            let digit = &digits.digits[digit];
            state
                .filter(|&was_full| !was_full || digit.may_follow_full)
                .map(|_| digit.is_full)
        };
        let recogniser = Stepwise {
            start: Some(false),
            read,
            close: Option::clone,
            accepts: |state: &Option<bool>| *state == Some(false),
        };
        let mut tracks = tracks.iter().filter(|_| !digits.is_base());
        tracks.try_fold(self, |result, &track| {
            result.and(
                &Automaton::of_recogniser(&recogniser, &[track], digits, budget)?,
                budget,
            )
        })
    }

    /// Accepts just this number.
    pub fn number(
        track: Track,
        number: i128,
        digits: &Digits,
        budget: &Budget,
    ) -> Result<Automaton> {
        let word = digits.write(number, digits.length_of(number));
        let padding_at = if digits.low_first { word.len() } else { 0 };
        let read = |state: &Option<usize>, _, digit: usize| match *state {
            Some(place) if word.get(place) == Some(&digit) => Some(place + 1),
            Some(place) if place == padding_at && digit == 0 => Some(place),
            _ => None,
        };
        let recogniser = Stepwise {
            start: Some(0),
            read,
            close: Option::clone,
            accepts: |state: &Option<usize>| *state == Some(word.len()),
        };
        Automaton::of_recogniser(&recogniser, &[track], digits, budget)
    }

    /// Accepts a single 1 among zeros, with a multiple of `spacing` places below it.
    pub fn lone_one(
        track: Track,
        spacing: usize,
        digits: &Digits,
        budget: &Budget,
    ) -> Result<Automaton> {
        let read = |state: &Option<(bool, usize)>, _, digit: usize| match (*state, digit) {
            (Some((seen, below)), 0) => Some((
                seen,
                (below + usize::from(seen != digits.low_first)) % spacing,
            )),
            (Some((false, below)), 1) => Some((true, below)),
            _ => None,
        };
        let accepts = |state: &Option<(bool, usize)>| *state == Some((true, 0));
        let recogniser = Stepwise {
            start: Some((false, 0)),
            read,
            close: Option::clone,
            accepts,
        };
        Automaton::of_recogniser(&recogniser, &[track], digits, budget)?.canonical(
            &[track],
            digits,
            budget,
        )
    }

    /// Accepts where track 1 holds just the last 1 of track 0. The digits are 0 and 1, read from the top.
    pub fn last_one(digits: &Digits, budget: &Budget) -> Result<Automaton> {
        // Whether that 1 has been passed, and the digit of track 0 at this place.
        let read = |state: &Option<(bool, usize)>, track: usize, digit: usize| match (
            *state, track, digit,
        ) {
            (Some((false, _)), 0, _) => Some((false, digit)),
            (Some((is_past, _)), _, 0) => Some((is_past, 0)),
            (Some((false, 1)), 1, 1) => Some((true, 0)),
            _ => None,
        };
        let accepts = |state: &Option<(bool, usize)>| *state == Some((true, 0));
        let recogniser = Stepwise {
            start: Some((false, 0)),
            read,
            close: Option::clone,
            accepts,
        };
        Automaton::of_recogniser(&recogniser, &[0, 1], digits, budget)?.canonical(
            &[0, 1],
            digits,
            budget,
        )
    }

    /// Accepts where the binary digits on these different tracks have an even sum at every place.
    pub fn even_parity(tracks: &[Track], digits: &Digits, budget: &Budget) -> Result<Automaton> {
        let recogniser = Stepwise {
            start: Some(0),
            read: |state: &Option<usize>, _, digit: usize| state.map(|parity| parity ^ digit),
            close: |state: &Option<usize>| state.filter(|&parity| parity == 0),
            accepts: Option::is_some,
        };
        Automaton::of_recogniser(
            &recogniser,
            &tracks.iter().copied().sorted().collect_vec(),
            digits,
            budget,
        )
    }

    /// Accepts where the binary digits on the tracks 0, 1 and 2 pass a test at every place.
    pub fn bitwise(
        test: impl Fn([bool; 3]) -> bool,
        digits: &Digits,
        budget: &Budget,
    ) -> Result<Automaton> {
        let recogniser = Stepwise {
            start: Some(0),
            read: |state: &Option<usize>, index: usize, digit: usize| {
                state.map(|bits| bits | digit << index)
            },
            close: |state: &Option<usize>| {
                state
                    .filter(|bits| test([0, 1, 2].map(|index| bits >> index & 1 == 1)))
                    .map(|_| 0)
            },
            accepts: Option::is_some,
        };
        Automaton::of_recogniser(&recogniser, &[0, 1, 2], digits, budget)
    }

    /// From a table: the next state for each state and letter. The first track's digit counts most.
    pub fn of_table(
        next: &[Vec<usize>],
        accepting: &[bool],
        arity: usize,
        digits: &Digits,
        budget: &Budget,
    ) -> Result<Automaton> {
        let recogniser = Stepwise {
            start: (0, 0),
            read: |&(state, letter): &(usize, usize), _, digit: usize| {
                (state, letter * digits.radix() + digit)
            },
            close: |&(state, letter): &(usize, usize)| (next[state][letter], 0),
            accepts: |&(state, _): &(usize, usize)| accepting[state],
        };
        let tracks = (0..arity as Track).collect_vec();
        Automaton::of_recogniser(&recogniser, &tracks, digits, budget)?
            .canonical(&tracks, digits, budget)
    }
}
