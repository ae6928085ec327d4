//! Finds values by asking "is g = n?" (Lemoine and Viennot), for parts that are bit masks.
//!
//! Each part keeps the set of values that it could still have. A question strikes values out, and stops
//! as soon as it is answered, so most options are never looked into.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::masks::Mask;
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::{Error, ErrorKind, Result};
use crate::solve::Want;

/// A set of values, as bits. Those from `TOO_LARGE` up are never told apart.
type Values = u64;
const TOO_LARGE: u32 = 32;
/// From here up, asking about one value after another costs more than a whole mex.
const LARGE: u32 = 12;
/// Looking at one option.
const OPTION_STEPS: u64 = 32;

/// What is known of parts whose shapes are alike, whatever game or position they came from.
pub type Forms = IndexMap<Box<[u64]>, Values, FxBuildHasher>;

#[derive(Clone, Copy)]
pub struct Piece<M> {
    pub mask: M,
    /// A guess at how long it takes to solve.
    pub hardness: u32,
}

/// A game in normal play that always ends.
pub trait MaskRules {
    type Mask: Mask;

    /// Adds what each move leaves, and how much later it should be tried.
    fn moves(&self, part: Self::Mask, moves: &mut Vec<(Self::Mask, u32)>);

    /// Adds the independent parts, none of them empty. Alike ones should have the same mask.
    fn split(&self, position: Self::Mask, pieces: &mut Vec<Piece<Self::Mask>>);

    /// No value is larger.
    fn longest_play(&self, part: Self::Mask) -> u32;

    /// A key that only alike parts share.
    fn form(&self, _: Self::Mask) -> Option<Box<[u64]>> {
        None
    }
}

/// A search, whatever the width of its masks.
pub trait Nimbers {
    /// Of the position that has these bits. The error `Beyond` says that its values are too large.
    fn value(
        &mut self,
        bits: &[usize],
        want: Want,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<u32>;
}

/// Some parts on the stack that are still unsolved, and the nim-sum of the others.
#[derive(Clone, Copy)]
struct Sum {
    start: usize,
    count: usize,
    solved: u32,
    rank: u32,
}

pub struct Search<R: MaskRules> {
    rules: R,
    known: FxHashMap<R::Mask, Values>,
    meets_large_values: bool,
}

struct Run<'r, R: MaskRules> {
    search: &'r mut Search<R>,
    forms: &'r mut Forms,
    budget: &'r Budget,
    pieces: Vec<Piece<R::Mask>>,
    options: Vec<Sum>,
    moves: Vec<(R::Mask, u32)>,
}

fn lowest(values: Values) -> Values {
    values & values.wrapping_neg()
}

/// Every value up to the highest of these.
fn up_to(values: Values) -> Values {
    Values::MAX.checked_shr(values.leading_zeros()).unwrap_or(0)
}

fn is_answered(possible: Values, wanted: Values) -> bool {
    possible.is_power_of_two() || possible & wanted == 0
}

/// Adds a nimber to each value.
#[inline]
fn plus(mut values: Values, nimber: u32) -> Values {
    const LOWER_HALVES: [Values; 5] = [
        0x5555_5555_5555_5555,
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
    ];
    for bit in u64::from(nimber).places() {
        values =
            (values & LOWER_HALVES[bit]) << (1 << bit) | values >> (1 << bit) & LOWER_HALVES[bit];
    }
    values
}

impl<R: MaskRules> Search<R> {
    pub fn new(rules: R) -> Search<R> {
        Search {
            rules,
            known: FxHashMap::default(),
            meets_large_values: false,
        }
    }
}

impl<R: MaskRules> Nimbers for Search<R> {
    fn value(
        &mut self,
        bits: &[usize],
        want: Want,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<u32> {
        let mut run = Run {
            search: self,
            forms,
            budget,
            pieces: Vec::new(),
            options: Vec::new(),
            moves: Vec::new(),
        };
        let mut sum = run.sum(R::Mask::of(bits.iter().copied()));
        match want {
            Want::Outcome => Ok((run.ask_sum(&mut sum, 1)? != 1).into()),
            Want::Value => (0..sum.count).try_fold(0, |value, place| {
                Ok(value ^ run.nimber(run.pieces[place].mask)?)
            }),
        }
    }
}

impl<R: MaskRules> Run<'_, R> {
    #[inline]
    fn possible(&self, part: R::Mask) -> Values {
        let at_most = || Values::MAX >> 63u32.saturating_sub(self.search.rules.longest_play(part));
        self.search
            .known
            .get(&part)
            .copied()
            .unwrap_or_else(at_most)
    }

    /// Stacks the parts of a position. Equal ones cancel.
    #[inline]
    fn sum(&mut self, position: R::Mask) -> Sum {
        let start = self.pieces.len();
        self.search.rules.split(position, &mut self.pieces);
        let mut place = start + 1;
        while place < self.pieces.len() {
            match self.pieces[start..place]
                .iter()
                .position(|piece| piece.mask == self.pieces[place].mask)
            {
                Some(twin) => {
                    self.pieces.remove(place);
                    self.pieces.remove(start + twin);
                    place -= 1;
                }
                None => place += 1,
            }
        }
        Sum {
            start,
            count: self.pieces.len() - start,
            solved: 0,
            rank: 0,
        }
    }

    fn nimber(&mut self, part: R::Mask) -> Result<u32> {
        let mut possible = self.possible(part);
        while !possible.is_power_of_two() {
            possible = self.ask(
                part,
                if self.search.meets_large_values {
                    Values::MAX
                } else {
                    lowest(possible)
                },
            )?;
        }
        self.search.meets_large_values |= possible.trailing_zeros() >= LARGE;
        Ok(possible.trailing_zeros())
    }

    /// Solves all parts but the hardest, and asks only that one.
    fn ask_sum(&mut self, sum: &mut Sum, wanted: Values) -> Result<Values> {
        while sum.count > 1 {
            let last = sum.start + sum.count - 1;
            if self.pieces[last].hardness > self.pieces[last - 1].hardness {
                self.pieces.swap(last, last - 1);
            }
            sum.solved ^= self.nimber(self.pieces[last].mask)?;
            sum.count -= 1;
        }
        match sum.count {
            0 => Ok(1 << sum.solved),
            _ => Ok(plus(
                self.ask(self.pieces[sum.start].mask, plus(wanted, sum.solved))?,
                sum.solved,
            )),
        }
    }

    /// Narrows a part's values until one is left, or none of them is wanted.
    fn ask(&mut self, part: R::Mask, wanted: Values) -> Result<Values> {
        let mut possible = self.possible(part);
        if is_answered(possible, wanted) {
            return Ok(possible);
        }
        self.budget
            .before_insert(self.forms.len(), self.forms.capacity(), 48)?;
        let form = self.search.rules.form(part).map(|form| {
            let entry = self.forms.entry(form);
            (entry.index(), *entry.or_insert(possible))
        });
        possible &= form.map_or(possible, |(_, known)| known);
        if !is_answered(possible, wanted) {
            let heights = (self.pieces.len(), self.options.len());
            possible = self.look_up_options(part, possible, wanted)?;
            possible = crate::limits::with_stack(|| self.ask_options(heights.1, possible, wanted))?;
            self.pieces.truncate(heights.0);
            self.options.truncate(heights.1);
        }
        if possible.trailing_zeros() >= TOO_LARGE {
            return Err(Error::new(
                ErrorKind::Beyond,
                "its values are too large for this search",
            ));
        }
        form.into_iter()
            .for_each(|(place, _)| self.forms[place] = possible);
        let known = &mut self.search.known;
        self.budget.before_insert(
            known.len(),
            known.capacity(),
            size_of::<(R::Mask, Values)>(),
        )?;
        known.insert(part, possible);
        Ok(possible)
    }

    /// Strikes out the values of the options that are solved already, and stacks the others that could matter.
    fn look_up_options(
        &mut self,
        part: R::Mask,
        mut possible: Values,
        wanted: Values,
    ) -> Result<Values> {
        self.moves.clear();
        self.search.rules.moves(part, &mut self.moves);
        self.budget.count_position();
        self.budget
            .spend(OPTION_STEPS * (self.moves.len() * R::Mask::WIDTH / 64) as u64)?;
        for place in 0..self.moves.len() {
            let (left, delay) = self.moves[place];
            let (mut sum, mut open) = (self.sum(left), 0);
            for own in (sum.start..self.pieces.len()).rev() {
                match self.possible(self.pieces[own].mask) {
                    solved if solved.is_power_of_two() => {
                        sum.solved ^= solved.trailing_zeros();
                        self.pieces.swap_remove(own);
                    }
                    values => (open, sum.rank) = (values, sum.rank.max(self.pieces[own].hardness)),
                }
            }
            (sum.count, sum.rank) = (self.pieces.len() - sum.start, sum.rank + delay);
            match sum.count {
                0 => possible &= !(1 << sum.solved),
                1 if plus(open, sum.solved) & possible & up_to(possible & wanted) == 0 => {}
                _ => self.options.push(sum),
            }
            if is_answered(possible, wanted) {
                break;
            }
        }
        Ok(possible)
    }

    /// Asks the options about the wanted values, and only then about the lesser ones.
    fn ask_options(
        &mut self,
        first: usize,
        mut possible: Values,
        wanted: Values,
    ) -> Result<Values> {
        let end = self.options.len();
        self.options[first..].sort_unstable_by_key(|sum| (sum.rank, sum.start.narrow::<u32>()));
        for mut asked in [possible & wanted, Values::MAX] {
            for place in first..end {
                asked &= up_to(possible & wanted);
                if is_answered(possible, wanted) || possible & asked == 0 {
                    break;
                }
                let mut sum = self.options[place];
                let found = self.ask_sum(&mut sum, possible & asked)?;
                self.options[place] = sum;
                possible &= !if found.is_power_of_two() { found } else { 0 };
            }
            // No option has the least value that is left, so that is the mex.
            if possible & wanted != 0 && lowest(possible) & asked != 0 {
                possible = lowest(possible);
            }
        }
        Ok(possible)
    }
}
