//! Running an automaton on numbers of any size, to find what it accepts beside them.

use itertools::Itertools;
use num_bigint::{BigInt, Sign};
use rustc_hash::FxHashSet;

use super::{Automaton, Digits, NODE_STEPS, Numeration, Track};
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::whole;

impl Digits {
    fn raised(&self, [here, above]: [BigInt; 2]) -> [BigInt; 2] {
        let next = &above * self.trace - here * self.determinant;
        [above, next]
    }

    /// `write` for any size, from the top digit.
    fn write_wide(&self, number: &BigInt, budget: &Budget) -> Result<Vec<u8>> {
        if let Numeration::Base(base) = self.numeration {
            return Ok(number.to_radix_be(base.narrow()).1);
        }
        let (mut worths, mut places) = (
            self.digits
                .iter()
                .map(|digit| digit.worth.map(BigInt::from))
                .collect_vec(),
            0,
        );
        while worths[1][0] <= number * self.digits[1].worth[0] {
            budget.spend(4 * self.radix() as u64 * whole::steps(number))?;
            (worths, places) = (
                worths.into_iter().map(|worth| self.raised(worth)).collect(),
                places + 1,
            );
        }
        let (mut rest, mut word) = (number.clone(), Vec::new());
        for place in (0..places).rev() {
            budget.spend(4 * self.radix() as u64 * whole::steps(&rest))?;
            // The determinant is 1 or -1, so the recurrence runs backwards too.
            worths = worths
                .into_iter()
                .map(|[here, above]| [(&here * self.trace - above) * self.determinant, here])
                .collect();
            let digit = (1..self.radix())
                .rfind(|&digit| {
                    worths[digit][0] <= rest && (place > 0 || !self.digits[digit].is_full)
                })
                .unwrap_or(0);
            rest -= &worths[digit][0];
            word.push(digit.narrow());
        }
        Ok(word)
    }

    /// From the top digit.
    fn read_wide(&self, word: &[u8]) -> BigInt {
        if let Numeration::Base(base) = self.numeration {
            return BigInt::from_radix_be(Sign::Plus, word, base.narrow()).unwrap_or_default();
        }
        let step = |sum: [BigInt; 2], &digit: &u8| {
            let ([here, above], worth) = (self.raised(sum), self.digits[usize::from(digit)].worth);
            [here + worth[0], above + worth[1]]
        };
        let [number, _] = word.iter().fold(Default::default(), step);
        number
    }
}

impl Automaton {
    /// Up to `most` of the tuples on the `free` tracks that it accepts beside the given numbers. They must be finitely many.
    pub fn completions(
        &self,
        given: &[(Track, &BigInt)],
        free: &[Track],
        most: usize,
        digits: &Digits,
        budget: &Budget,
    ) -> Result<Vec<Vec<BigInt>>> {
        let words: Vec<Vec<u8>> = given
            .iter()
            .map(|(_, number)| digits.write_wide(number, budget))
            .try_collect()?;
        // A tuple with still more digits could be pumped into endlessly many.
        let length = words.iter().map(Vec::len).max().unwrap_or(0)
            + if free.is_empty() {
                0
            } else {
                self.state_count()
            };
        let letters = free
            .iter()
            .map(|_| 0..digits.radix())
            .multi_cartesian_product()
            .collect_vec();
        let step = |state: usize, read: usize, letter: &[usize]| {
            let place = if digits.low_first {
                read
            } else {
                length - 1 - read
            };
            self.diagrams.reach(self.transitions[state], |track| {
                match given.iter().position(|(own, _)| *own == track) {
                    Some(index) => words[index]
                        .iter()
                        .nth_back(place)
                        .map_or(0, |&digit| digit.into()),
                    None => free
                        .iter()
                        .position(|&own| own == track)
                        .map_or(0, |index| letter[index]),
                }
            })
        };
        let mut layers = vec![FxHashSet::from_iter([0])];
        for read in 0..length {
            budget.spend((layers[read].len() * letters.len()) as u64 * NODE_STEPS)?;
            let next = layers[read]
                .iter()
                .cartesian_product(&letters)
                .map(|(&state, letter)| step(state, read, letter));
            let next = next.collect();
            budget.push(&mut layers, next)?;
        }
        layers[length].retain(|&state| self.accepting[state]);
        for read in (0..length).rev() {
            let (earlier, later) = layers.split_at_mut(read + 1);
            budget.spend((earlier[read].len() * letters.len()) as u64 * NODE_STEPS)?;
            earlier[read].retain(|&state| {
                letters
                    .iter()
                    .any(|letter| later[0].contains(&step(state, read, letter)))
            });
        }
        // Every state that is left leads to acceptance, so no run that is kept is wasted.
        let mut runs = Vec::from_iter(
            layers[0]
                .iter()
                .map(|&start| (start, vec![Vec::<u8>::new(); free.len()])),
        );
        for read in 0..length {
            budget.spend((runs.len() * letters.len()) as u64 * NODE_STEPS)?;
            let mut longer = Vec::new();
            for (state, so_far) in runs {
                let live = letters
                    .iter()
                    .map(|letter| (step(state, read, letter), letter))
                    .filter(|(next, _)| layers[read + 1].contains(next));
                let live = live.take(most - longer.len()).collect_vec();
                for (mut words, (next, letter)) in itertools::repeat_n(so_far, live.len()).zip(live)
                {
                    words
                        .iter_mut()
                        .zip(letter)
                        .for_each(|(word, &digit)| word.push(digit.narrow()));
                    longer.push((next, words));
                }
            }
            runs = longer;
        }
        let number = |mut word: Vec<u8>| {
            if digits.low_first {
                word.reverse();
            }
            digits.read_wide(&word)
        };
        Ok(runs
            .into_iter()
            .map(|(_, words)| words.into_iter().map(number).collect())
            .sorted()
            .collect())
    }
}
