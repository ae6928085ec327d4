//! A compact memo for search: neighbouring positions share one hash entry.

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::solve::Want;

/// The last field's low bits pick a place within a page. Searched positions are often sparse, so it is small.
const PAGE_BITS: u32 = 2;
/// In a page, this says that the entry is too large and lies with the loose ones.
const ESCAPE: u16 = u16::MAX;

type Page = [u16; 1 << PAGE_BITS];

/// What search knows about a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry(u32);

impl Entry {
    pub const UNKNOWN: Entry = Entry(0);
    /// On the path from the question, so reaching it again closes a cycle.
    pub const OPEN: Entry = Entry(1);
    const P: Entry = Entry(2);
    const N: Entry = Entry(3);
    const FIRST_VALUE: u32 = 4;

    pub fn solved(value: u32, want: Want) -> Entry {
        match (want, value) {
            (Want::Value, _) => Entry(value + Entry::FIRST_VALUE),
            (Want::Outcome, 0) => Entry::P,
            (Want::Outcome, _) => Entry::N,
        }
    }

    /// A P found by outcomes alone is not given as a value, since it may hide a cycle.
    #[inline]
    pub fn answer(self, want: Want) -> Option<u32> {
        match self {
            Entry::P | Entry::N if want == Want::Outcome => Some((self == Entry::N).into()),
            _ => self.0.checked_sub(Entry::FIRST_VALUE),
        }
    }
}

/// An entry as a page holds it.
#[derive(Clone, Copy, Default)]
pub struct Code(u16);

impl Code {
    /// `None` unless it is a Grundy value below `end`, which is itself far below `ESCAPE`.
    #[inline]
    pub fn value_below(self, end: u32) -> Option<u32> {
        Some(u32::from(self.0).wrapping_sub(Entry::FIRST_VALUE)).filter(|&value| value < end)
    }

    pub fn entry(self) -> Option<Entry> {
        (self.0 != ESCAPE).then_some(Entry(self.0.into()))
    }
}

pub struct Memo {
    field_bits: u32,
    pages: FxHashMap<u64, Page>,
    /// Positions whose numbers do not pack into a key, and entries that do not fit a page.
    loose: FxHashMap<Box<[i64]>, Entry>,
}

impl Memo {
    pub fn new(arity: usize) -> Memo {
        Memo {
            field_bits: (64 / arity.max(1).narrow::<u32>()).min(63),
            pages: FxHashMap::default(),
            loose: FxHashMap::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty() && self.loose.is_empty()
    }

    /// The page and the place in it.
    #[inline]
    fn locate(&self, fields: &[i64]) -> Option<(u64, usize)> {
        let (mut key, mut all_bits) = (0u64, 0);
        for &field in fields {
            key = key << self.field_bits | field as u64;
            all_bits |= field;
        }
        (all_bits >> self.field_bits == 0)
            .then_some((key >> PAGE_BITS, (key % (1 << PAGE_BITS)).to_index()))
    }

    #[inline]
    pub fn get(&self, fields: &[i64]) -> Entry {
        let paged = self
            .locate(fields)
            .map(|(page, place)| self.pages.get(&page).map_or(0, |page| page[place]));
        match paged {
            Some(entry) if entry != ESCAPE => Entry(entry.into()),
            _ => self.loose.get(fields).copied().unwrap_or(Entry::UNKNOWN),
        }
    }

    /// The numbers as one key, if they are small enough.
    #[inline]
    pub fn pack(&self, fields: &[i64]) -> Option<u64> {
        self.locate(fields)
            .map(|(page, place)| page << PAGE_BITS | place as u64)
    }

    /// The bits of a key that each number gets.
    pub fn field_bits(&self) -> u32 {
        self.field_bits
    }

    pub fn unpack(&self, key: u64, fields: &mut [i64]) {
        for (field, shift) in fields
            .iter_mut()
            .rev()
            .zip((0..).step_by(self.field_bits as usize))
        {
            *field = (key >> shift & ((1 << self.field_bits) - 1)) as i64;
        }
    }

    /// What its page says of each key. Most of the time goes on waiting for memory, and
    /// in a loop this short the waits overlap.
    #[inline(never)]
    pub fn read_codes(&self, keys: &[u64], codes: &mut [Code]) {
        for (code, key) in codes.iter_mut().zip(keys) {
            let page = self.pages.get(&(key >> PAGE_BITS));
            *code = Code(page.map_or(0, |page| page[(key % (1 << PAGE_BITS)).to_index()]));
        }
    }

    /// Makes sure that the next `set` stays within the memory limit.
    pub fn make_room(&self, budget: &Budget) -> Result<()> {
        budget.before_insert(
            self.pages.len(),
            self.pages.capacity(),
            size_of::<(u64, Page)>(),
        )?;
        budget.before_insert(self.loose.len(), self.loose.capacity(), 24)
    }

    pub fn set(&mut self, fields: &[i64], entry: Entry) {
        if let Some((page, place)) = self.locate(fields) {
            let code = u16::try_from(entry.0).unwrap_or(ESCAPE);
            self.pages.entry(page).or_default()[place] = code;
            if code != ESCAPE {
                return;
            }
        }
        match self.loose.get_mut(fields) {
            Some(known) => *known = entry,
            None => drop(self.loose.insert(fields.into(), entry)),
        }
    }
}
