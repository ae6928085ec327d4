//! Inferring an automaton from a table. It is only a guess until the induction checks it.

use std::hash::BuildHasher;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::linear::{Atom, Cond, Term, Var};
use crate::prove::fact::{Description, Fact, Facts, least_base, needed_numeration, with_digits};
use crate::prove::logic::automata::{Automaton, Digits, Numeration, Track};
use crate::prove::system::System;
use crate::prove::{Inquiry, beyond, unless_beyond};

const MOST_STATES: usize = 3000;
const TINY: usize = 5;
const MOST_LETTERS: usize = 1 << 10;
const MOST_CELLS: u128 = 1 << 24;
/// The roots whose digits are tried for a game of two piles, the golden ratio first.
const RADICANDS: [i64; 4] = [5, 2, 13, 3];

/// A hash of a word. Leading zeros leave it at 0, since they do not change the numbers.
fn extended(word: u64, letter: usize) -> u64 {
    if word == 0 && letter == 0 {
        0
    } else {
        mixed(word, letter)
    }
}

fn mixed(hash: u64, letter: usize) -> u64 {
    let product = FxBuildHasher.hash_one((hash, letter, 1u8));
    (product ^ product >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) | 1
}

/// The smallest automaton that the members suggest, which are all those of up to `length` digits.
///
/// Two beginnings share a state if they have the same endings, as far as the table can tell.
fn infer(
    members: &[Vec<i64>],
    arity: usize,
    length: usize,
    digits: &Digits,
    budget: &Budget,
) -> Result<Option<Automaton>> {
    let mut written: FxHashMap<i64, Vec<usize>> = FxHashMap::default();
    // For a beginning and a length, a hash of the set of its endings.
    let mut endings: FxHashMap<(u64, usize), u64> = FxHashMap::default();
    for member in members {
        budget.spend(40 * length as u64)?;
        let mut letters = vec![0; length];
        for &number in member {
            let word = written
                .entry(number)
                .or_insert_with(|| digits.write(number.into(), length));
            letters
                .iter_mut()
                .zip(word)
                .for_each(|(letter, digit)| *letter = *letter * digits.radix() + *digit);
        }
        let later = letters.iter().scan(0, |word, &letter| {
            Some(std::mem::replace(word, extended(*word, letter)))
        });
        let beginnings = later
            .chain([letters
                .iter()
                .fold(0, |word, &letter| extended(word, letter))])
            .collect_vec();
        let mut ending = 1;
        for (place, &beginning) in beginnings.iter().enumerate().rev() {
            let sum = endings.entry((beginning, length - place)).or_default();
            *sum = sum.wrapping_add(ending);
            ending = mixed(ending, letters[place.saturating_sub(1)]);
        }
    }
    let signatures = |word: u64, depth: usize| {
        let hash = |so_far: &mut u64, size: usize| {
            *so_far = mixed(
                so_far.wrapping_add(endings.get(&(word, size)).copied().unwrap_or(0)),
                size,
            );
            Some(*so_far)
        };
        (0..=length - depth).scan(0, hash).collect_vec()
    };
    let letters = digits.radix().pow(arity.narrow::<u32>());
    let mut known: FxHashMap<u64, usize> = signatures(0, 0)
        .into_iter()
        .map(|signature| (signature, 0))
        .collect();
    let (mut states, mut next) = (vec![(0, 0)], Vec::new());
    while let Some(&(word, depth)) = states.get(next.len()) {
        if states.len() > MOST_STATES
            || depth + 1 > length
            || depth + 2 > length && states.len() > 4
        {
            return Ok(None);
        }
        budget.spend((letters * length * 12) as u64)?;
        let mut state_after = |letter: usize| {
            let word = extended(word, letter);
            let own = signatures(word, if word == 0 { 0 } else { depth + 1 });
            own.last()
                .and_then(|longest| known.get(longest).copied())
                .unwrap_or_else(|| {
                    for signature in own {
                        known.entry(signature).or_insert(states.len());
                    }
                    states.push((word, depth + 1));
                    states.len() - 1
                })
        };
        next.push((0..letters).map(&mut state_after).collect_vec());
    }
    let accepting = states
        .iter()
        .map(|(word, _)| endings.contains_key(&(*word, 0)))
        .collect_vec();
    let automaton = Automaton::of_table(&next, &accepting, arity, digits, budget)?;
    let count = automaton
        .words(&(0..arity as Track).collect_vec(), length, digits, budget)?
        .count();
    Ok((count == members.len() as u128).then_some(automaton))
}

/// The digits worth trying, the likeliest first.
fn numerations(system: &System) -> Vec<Numeration> {
    let conditions = system.conditions();
    if let Some(needed) = conditions
        .iter()
        .find_map(needed_numeration)
        .or(system.needs_values().then_some(Numeration::Base(2)))
    {
        return vec![needed];
    }
    // A rule that divides or multiplies by 5 suggests base 5.
    let mut factors = Vec::new();
    for cond in &conditions {
        cond.any_atom(&mut |atom| {
            factors.extend(if let Atom::Div(_, divisor) = atom {
                Some(*divisor)
            } else {
                None
            });
            false
        });
        cond.any_cond(&mut |inner| {
            if let Cond::AtLeastZero(term) | Cond::Zero(term) = inner {
                factors.extend(
                    term.parts
                        .iter()
                        .flat_map(|(_, times)| [times.abs(), times.abs() + 1])
                        .filter(|_| term.parts.iter().any(|(_, times)| times.abs() > 1)),
                );
            }
            false
        });
    }
    let bases = factors
        .into_iter()
        .filter(|factor| (2..=12).contains(factor))
        .map(|factor| least_base(factor.narrow::<i64>()));
    let roots = RADICANDS
        .into_iter()
        .take(if system.arity == 2 {
            RADICANDS.len()
        } else {
            1
        })
        .map(Numeration::Ostrowski);
    [2].into_iter()
        .chain(bases)
        .unique()
        .take(4)
        .map(Numeration::Base)
        .chain(roots)
        .collect()
}

/// The learning in one kind of digits.
struct Pupil {
    digits: Digits,
    /// The table so far holds the numbers of this many digits.
    length: usize,
    guess: Option<Rc<Automaton>>,
    is_refuted: bool,
}

impl Pupil {
    /// Takes the guess from a larger table, and gives it back if it is worth trying to prove:
    /// if it is tiny, or the larger table has not changed it.
    fn revise(
        &mut self,
        guess: Option<Automaton>,
        budget: &Budget,
    ) -> Result<Option<Rc<Automaton>>> {
        let is_stable = match (&self.guess, &guess) {
            (Some(old), Some(new)) => {
                old.state_count() == new.state_count()
                    && old.product(new, |a, b| a != b, budget)?.is_empty()
            }
            _ => false,
        };
        self.is_refuted &= is_stable;
        self.guess = guess.map(Rc::new);
        Ok(self
            .guess
            .clone()
            .filter(|guess| !self.is_refuted && (is_stable || guess.state_count() <= TINY)))
    }
}

impl Inquiry<'_> {
    /// For each variable, one more than the most that it can be, if that is known to be bounded.
    pub(in crate::prove) fn extents_of(
        &mut self,
        domain: &Cond,
        vars: &[Var],
    ) -> Result<Vec<Option<i128>>> {
        let extents = with_digits(
            std::slice::from_ref(domain),
            &Facts::default(),
            self.budget,
            |translator| {
                vars.iter()
                    .map(|&var| translator.bound(domain, vars, &(Term::var(var) + 1)))
                    .collect()
            },
        );
        Ok(unless_beyond(extents)?.unwrap_or_else(|| vec![None; vars.len()]))
    }

    /// Visits each legal position in a box, with its value; without `values`, only 0 or 1.
    fn survey(
        &mut self,
        system: &System,
        sides: &[i64],
        values: bool,
        mut visit: impl FnMut(Vec<i64>, i64) -> Result<()>,
    ) -> Result<()> {
        let subject = &system.subject;
        // The far corner comes first, so that one table serves the whole box.
        self.samples.value(
            &subject.parts_at(&sides.iter().map(|side| (side - 1).max(0)).collect_vec()),
            subject.misere,
            values,
        )?;
        for numbers in sides.iter().map(|&side| 0..side).multi_cartesian_product() {
            if let Some(value) =
                self.samples
                    .value(&subject.parts_at(&numbers), subject.misere, values)?
            {
                visit(numbers, value)?;
            }
        }
        Ok(())
    }

    /// Learns from ever larger tables, until an automaton is proved or the budget is used up.
    pub(in crate::prove) fn learn(&mut self, system: &System, values: bool) -> Result<Rc<Fact>> {
        self.ranks(system)?;
        let tracks = system.arity + usize::from(values);
        let fits = |digits: &Digits| {
            digits
                .radix()
                .checked_pow(tracks.narrow::<u32>())
                .is_some_and(|letters| letters <= MOST_LETTERS)
        };
        let all_digits = numerations(system)
            .into_iter()
            .filter_map(|numeration| Digits::new(numeration, false))
            .filter(fits);
        let mut pupils = all_digits
            .map(|digits| Pupil {
                digits,
                length: 1,
                guess: None,
                is_refuted: false,
            })
            .collect_vec();
        let (extents, budget, began) = (
            self.extents_of(&system.legal, &system.vars())?,
            self.budget,
            self.budget.steps(),
        );
        let sides = |capacity: i128| {
            extents
                .iter()
                .map(|extent| {
                    extent
                        .map_or(capacity, |extent| extent.min(capacity))
                        .narrow::<i64>()
                })
                .collect_vec()
        };
        let cells = |capacity: i128| {
            sides(capacity)
                .iter()
                .fold(1u128, |cells, &side| cells.saturating_mul(side as u128))
        };
        // Each turn goes to the digits whose next table is smallest; the later ones count dearer.
        let next_cost = |(index, pupil): (usize, &Pupil)| {
            let cells = cells(pupil.digits.capacity(pupil.length + 1).min(1 << 40));
            (cells <= MOST_CELLS && pupil.length < 40)
                .then_some((cells * (2 + index as u128), index))
        };
        while let Some((_, turn)) = pupils.iter().enumerate().filter_map(next_cost).min() {
            let pupil = &mut pupils[turn];
            pupil.length += 1;
            let (capacity, mut members) =
                (pupil.digits.capacity(pupil.length).min(1 << 40), Vec::new());
            self.survey(system, &sides(capacity), values, |mut numbers, value| {
                numbers.extend(values.then_some(value));
                let is_member = if values {
                    i128::from(value) < capacity
                } else {
                    value == 0
                };
                if is_member {
                    budget.push(&mut members, numbers)
                } else {
                    Ok(())
                }
            })?;
            let guess = infer(&members, tracks, pupil.length, &pupil.digits, budget)?;
            let Some(guess) = pupil.revise(guess, budget)? else {
                continue;
            };
            let description = Description::Learned(guess, pupil.digits.clone(), values);
            let effort = (1 << 26) + 4 * (budget.steps() - began);
            match unless_beyond(budget.attempt(effort, || self.verify(system, description, None)))?
            {
                Some(Some(fact)) => return Ok(fact),
                attempt => pupil.is_refuted = attempt.is_none(),
            }
        }
        Err(beyond(format!(
            "no automaton fits the table of {}",
            system.subject
        )))
    }
}
