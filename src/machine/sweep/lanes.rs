//! Numbers side by side, and the options that they make.

use super::Sweep;
use crate::error::Result;
use crate::eval::{Flow, GO_ON, STOP};
use crate::machine::{Client, Numbers, Run};

pub const LANES: usize = 8;

pub type Lanes = [i64; LANES];

/// One that straddled two cache lines would be slow to read just after it is written.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Column(pub(super) Lanes);

impl Column {
    #[inline(always)]
    pub fn of(number: i64) -> Column {
        Column([number; LANES])
    }
}

#[inline(always)]
pub fn each_lane(number: impl Fn(usize) -> i64) -> Lanes {
    let mut lanes = [0; LANES];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = number(lane);
    }
    lanes
}

/// The bits that are set in any lane.
#[inline(always)]
pub fn any_bits(lanes: Lanes) -> i64 {
    lanes.iter().fold(0, |all, bits| all | bits)
}

#[inline(always)]
pub(super) fn lanes_in(bits: u8) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| bits >> lane & 1 == 1)
}

/// Options with the same parts, one in each of some lanes.
pub struct Swept<'s> {
    pub(super) sweep: &'s Sweep,
    pub(super) columns: &'s [Column],
    /// A bit for each lane that passed the tests.
    pub(super) live: u8,
    /// Each lane's numbers side by side, first highest, if they fit in the client's `key_bits`.
    pub(super) keys: Option<&'s [u64; LANES]>,
}

impl Swept<'_> {
    /// Adds each option's key. False if they have none.
    #[inline]
    pub fn add_keys(&self, kept: &mut Vec<u64>) -> bool {
        let Some(keys) = self.keys else { return false };
        // Most often the options are the first few lanes, and then no branch depends on how many.
        if self.live & self.live.wrapping_add(1) == 0 {
            let len = kept.len() + self.live.trailing_ones() as usize;
            kept.extend_from_slice(keys);
            kept.truncate(len);
        } else {
            kept.extend(lanes_in(self.live).map(|lane| keys[lane]));
        }
        true
    }

    #[inline]
    pub fn give_each_to(&self, client: &mut (impl Client + ?Sized)) -> Result<Flow> {
        let mut row = Numbers::from_elem(0, self.sweep.fields.len());
        let row = &mut row[..];
        for lane in lanes_in(self.live) {
            let mut all_bits = 0;
            for (number, &field) in row.iter_mut().zip(&self.sweep.fields) {
                *number = self.columns[field].0[lane];
                all_bits |= *number;
            }
            if all_bits >= 0
                && client
                    .visit(&Run::single(&self.sweep.parts, row))?
                    .is_break()
            {
                return STOP;
            }
        }
        GO_ON
    }
}
