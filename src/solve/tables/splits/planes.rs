//! Marks the common values of splits for many heaps at once.
//!
//! A common heap sets bit `index % 8` of its byte in plane `index / 8`. A rare heap and a split's
//! amount add up to an *offset*: each heap has a split into that rare heap and the heap that lies
//! the offset before it. So one unaligned load marks a plane's worth of values for 32 heaps.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};

use super::mask::Mask;
use super::meter::Meter;
use super::window::Window;
use crate::casts::Narrow;
use crate::error::Result;

/// The heaps that one vector covers.
pub const RUN: usize = 32;
/// The heaps that far offsets are marked for at once.
pub const BLOCK: usize = 256;

/// One plane of the indices that each heap of a block can reach.
#[derive(Clone)]
#[repr(align(64))]
pub struct Marks(pub [[u8; RUN]; BLOCK / RUN]);

impl Marks {
    pub const NONE: Marks = Marks([[0; RUN]; BLOCK / RUN]);
}

/// For each `x`, two nibble tables that move bit `b` of a byte to bit `b ^ x`.
const XOR_TABLES: [[[u8; 16]; 2]; 8] = {
    let mut tables = [[[0; 16]; 2]; 8];
    let mut entry = 0;
    while entry < 8 * 8 * 16 {
        let (x, bit, nibble) = (entry / 128, entry / 16 % 8, entry % 16);
        tables[x][bit / 4][nibble] |= ((nibble >> (bit % 4) & 1 == 1) as u8) << (bit ^ x);
        entry += 1;
    }
    tables
};

/// Offsets, grouped by the index of their rare heap.
#[derive(Default)]
pub struct Offsets {
    groups: Vec<(usize, Vec<u32>)>,
    count: usize,
    reach: usize,
}

impl Offsets {
    pub fn add(&mut self, index: usize, offset: usize) {
        let place = self
            .groups
            .binary_search_by_key(&index, |&(index, _)| index)
            .unwrap_or_else(|place| {
                self.groups.insert(place, (index, Vec::new()));
                place
            });
        self.groups[place].1.push(offset.narrow::<u32>());
        self.count += 1;
        self.reach = self.reach.max(offset);
    }

    pub fn reach(&self) -> usize {
        self.reach
    }
}

pub struct Planes {
    mask: Mask,
    window: Window<1>,
    /// For each plane, no later heap has a bit in it.
    last_heaps: Vec<usize>,
}

impl Planes {
    /// Planes for the values below `ceiling`.
    pub fn new(mask: Mask, ceiling: usize) -> Planes {
        let last = (0..ceiling).map(|value| mask.index(value) / 8).max();
        Planes {
            mask,
            window: Window::default(),
            last_heaps: vec![0; last.unwrap_or(0) + 1],
        }
    }

    /// Makes room for a block from `start`, and for offsets up to `reach`.
    pub fn hold(&mut self, start: usize, reach: usize, meter: &mut Meter) -> Result<()> {
        let rows = self.last_heaps.len();
        self.window.hold(rows, (reach, start, BLOCK), meter)
    }

    #[inline(always)]
    pub fn catch_up(&mut self, values: &[u16], meter: &mut Meter) -> Result<()> {
        let (mask, last_heaps) = (self.mask, &mut self.last_heaps[..]);
        self.window.catch_up(values, meter, |heap, value| {
            let index = mask.index(value);
            last_heaps[index / 8] = heap;
            let is_common = mask.is_common(value, heap);
            (index / 8, u8::from(is_common) << (index % 8))
        })
    }

    /// Marks what the offsets reach among the known heaps, for `RUNS` runs of heaps. The first is
    /// run `first_run` of its block, and begins at heap `start`.
    #[inline(always)]
    pub fn mark<S: Simd, const RUNS: usize>(
        &self,
        simd: S,
        offsets: &Offsets,
        (start, first_run): (usize, usize),
        marks: &mut [Marks],
        meter: &mut Meter,
    ) -> Result<()> {
        let reach = offsets.reach;
        let bytes = self.window.bytes_from(start, reach);
        // One plane at a time, so that it stays in the nearest cache.
        for (plane, &last_heap) in self.last_heaps.iter().enumerate() {
            if last_heap == 0 || last_heap + reach < start {
                continue;
            }
            let row = &bytes[plane * self.window.stride()..][..reach + RUNS * RUN];
            for (index, group) in &offsets.groups {
                let mut reached = [u8x32::splat(simd, 0); RUNS];
                for &offset in group {
                    let (runs, _) = row[reach - offset as usize..][..RUNS * RUN].as_chunks::<RUN>();
                    for (reached, run) in reached.iter_mut().zip(runs) {
                        *reached |= u8x32::load_array_ref(simd, run);
                    }
                }
                let runs = &mut marks[plane ^ (index / 8)].0[first_run..][..RUNS];
                for (run, reached) in runs.iter_mut().zip(reached) {
                    let marked = u8x32::load_array_ref(simd, run);
                    (marked | xor_bit_numbers(simd, reached, index % 8)).store_array(run);
                }
            }
            meter.charge((offsets.count + 4 * offsets.groups.len()) * (RUNS + 1) / 2)?;
        }
        Ok(())
    }
}

/// Moves bit `b` of each byte to bit `b ^ x`.
#[inline(always)]
fn xor_bit_numbers<S: Simd>(simd: S, bytes: u8x32<S>, x: usize) -> u8x32<S> {
    let [low, high] = &XOR_TABLES[x];
    let low = u8x32::block_splat(u8x16::load_array_ref(simd, low));
    let high = u8x32::block_splat(u8x16::load_array_ref(simd, high));
    low.swizzle_dyn_within_blocks(bytes & 15) | high.swizzle_dyn_within_blocks(bytes >> 4)
}
