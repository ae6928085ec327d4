//! Finds each heap's *candidate*: the least common value that none of its options has.
//!
//! A split with a common value is marked at one of three times, by how long before the heap its
//! common part is known: for a whole block, for a run within the block, or heap by heap.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

use super::mask::Mask;
use super::meter::Meter;
use super::planes::{BLOCK, Marks, Offsets, Planes, RUN};
use crate::error::Result;
use crate::solve::shape::tail::Split;

const WORD_BYTES: usize = 8;
const RUN_BYTES: usize = RUN * WORD_BYTES;

/// For each heap of a run, a little-endian word of marks for 64 indices.
#[derive(Clone)]
#[repr(align(64))]
struct Words([u8; RUN_BYTES]);

impl Words {
    #[inline(always)]
    fn get(&self, lane: usize) -> u64 {
        u64::from_le_bytes(self.0.as_chunks().0[lane])
    }

    #[inline(always)]
    fn insert(&mut self, lane: usize, bits: u64) {
        self.0.as_chunks_mut().0[lane] = (self.get(lane) | bits).to_le_bytes();
    }
}

/// What a common heap marks for the heaps just after it, by the offsets shorter than a run.
struct Ripples {
    /// `index / 64` of the rare heaps.
    word: usize,
    /// A run of padding, then a run of words for each `index % 64` of the common heap.
    bytes: Box<[u8; 65 * RUN_BYTES]>,
}

pub struct Sparse {
    pub mask: Mask,
    pub rare_heaps: usize,
    planes: Planes,
    /// The offsets of a block or more, and the shorter ones.
    far: Offsets,
    near: Offsets,
    ripples: Vec<Ripples>,
    /// The first heap of the block, and the ends of the block and of the run that are marked.
    block_start: usize,
    block_end: usize,
    run_end: usize,
    marks: Vec<Marks>,
    words: Vec<Words>,
}

impl Sparse {
    /// Serves as long as the values stay below `ceiling`. At least a block of them must be known.
    pub fn new(
        mask: Mask,
        splits: &[Split],
        values: &[u16],
        ceiling: usize,
        meter: &mut Meter,
    ) -> Result<Sparse> {
        let words = (ceiling.next_power_of_two() / 2).div_ceil(64);
        let mut sparse = Sparse {
            mask,
            rare_heaps: 0,
            planes: Planes::new(mask, ceiling),
            far: Offsets::default(),
            near: Offsets::default(),
            ripples: Vec::new(),
            block_start: 0,
            block_end: 0,
            run_end: 0,
            marks: vec![Marks::NONE; words * WORD_BYTES],
            words: vec![Words([0; RUN_BYTES]); words],
        };
        for (heap, &value) in values.iter().enumerate().skip(1) {
            if !mask.is_common(value.into(), heap) {
                sparse.add_offsets(heap, value.into(), splits);
                meter.charge(16 * splits.len())?;
            }
            meter.charge(2)?;
        }
        Ok(sparse)
    }

    fn add_offsets(&mut self, rare_heap: usize, value: usize, splits: &[Split]) {
        self.rare_heaps += 1;
        let index = self.mask.index(value);
        for offset in splits.iter().map(|split| rare_heap + split.amount) {
            if offset >= BLOCK {
                self.far.add(index, offset);
            } else {
                self.near.add(index, offset);
            }
            if offset < RUN {
                self.add_ripple(index, offset);
            }
        }
    }

    fn add_ripple(&mut self, index: usize, offset: usize) {
        let word = index / 64;
        let known = self.ripples.iter().position(|other| other.word == word);
        let place = known.unwrap_or_else(|| {
            let bytes = Box::new([0; _]);
            self.ripples.push(Ripples { word, bytes });
            self.ripples.len() - 1
        });
        let runs = self.ripples[place].bytes.chunks_exact_mut(RUN_BYTES);
        for (common, run) in runs.skip(1).enumerate() {
            let bit = (common ^ index) % 64;
            run[offset * WORD_BYTES + bit / 8] |= 1 << (bit % 8);
        }
    }

    /// Gets the next heap's marks ready, and returns the end of the heaps that they serve.
    #[inline(always)]
    pub fn prepare(&mut self, level: Level, values: &[u16], meter: &mut Meter) -> Result<usize> {
        if values.len() >= self.block_end {
            self.begin_block(level, values, meter)?;
        }
        if values.len() >= self.run_end {
            self.begin_run(level, values, meter)?;
        }
        Ok(self.run_end)
    }

    #[inline(never)]
    fn begin_block(&mut self, level: Level, values: &[u16], meter: &mut Meter) -> Result<()> {
        let start = values.len();
        let reach = self.far.reach().max(BLOCK);
        self.planes.hold(start, reach, meter)?;
        self.marks.fill(Marks::NONE);
        dispatch!(level, simd => {
            self.planes.catch_up(values, meter)?;
            self.planes.mark::<_, { BLOCK / RUN }>(simd, &self.far, (start, 0), &mut self.marks, meter)
        })?;
        (self.block_start, self.block_end) = (start, start + BLOCK);
        Ok(())
    }

    #[inline(never)]
    fn begin_run(&mut self, level: Level, values: &[u16], meter: &mut Meter) -> Result<()> {
        let start = values.len();
        let run = (start - self.block_start) / RUN;
        dispatch!(level, simd => {
            self.planes.catch_up(values, meter)?;
            self.planes.mark::<_, 1>(simd, &self.near, (start, run), &mut self.marks, meter)?;
            for (words, marks) in self.words.iter_mut().zip(self.marks.as_chunks().0) {
                transpose(simd, marks, run, words);
            }
            Ok(())
        })?;
        self.run_end = start + RUN;
        Ok(())
    }

    #[inline(always)]
    fn lane(&self, heap: usize) -> usize {
        (heap - self.block_start) % RUN
    }

    /// Notes the value of an option that is no split. Values too large for the marks are ignored.
    #[inline(always)]
    pub fn mark_option(&mut self, heap: usize, value: usize) {
        let (lane, index) = (self.lane(heap), self.mask.index(value));
        let is_common = self.mask.is_common(value, heap);
        if let Some(words) = self.words.get_mut(index / 64) {
            words.insert(lane, u64::from(is_common) << (index % 64));
        }
    }

    #[inline(always)]
    pub fn candidate(&self, heap: usize) -> usize {
        let lane = self.lane(heap);
        let mut index = 0;
        for word in self.words.iter().map(|words| words.get(lane)) {
            index += word.trailing_ones() as usize;
            if word != u64::MAX {
                break;
            }
        }
        self.mask.common_value(index, heap)
    }

    /// Marks a new common heap's splits for the rest of the run.
    #[inline(always)]
    pub fn add_common<S: Simd>(&mut self, simd: S, heap: usize, value: usize) {
        let (lane, index) = (self.lane(heap), self.mask.index(value));
        for ripples in &self.ripples {
            // The lanes before this heap get nonsense, but they are done with.
            let from = (index % 64 + 1) * RUN_BYTES - lane * WORD_BYTES;
            let (added, _) = ripples.bytes[from..from + RUN_BYTES].as_chunks::<32>();
            let (words, _) = self.words[(index / 64) ^ ripples.word].0.as_chunks_mut();
            for (words, added) in words.iter_mut().zip(added) {
                let both = u8x32::load_array_ref(simd, words) | u8x32::load_array_ref(simd, added);
                both.store_array(words);
            }
        }
    }

    /// Takes in the last of the values, which is rare, and marks its splits for the rest of the block.
    pub fn add_rare(&mut self, values: &[u16], splits: &[Split]) {
        let heap = values.len() - 1;
        self.add_offsets(heap, values[heap].into(), splits);
        for offset in splits.iter().map(|split| heap + split.amount) {
            for later in offset + 1..self.block_end {
                let value = usize::from(values[heap] ^ values[later - offset]);
                if later < self.run_end {
                    self.mark_option(later, value);
                } else {
                    let (lane, index) = (later - self.block_start, self.mask.index(value));
                    self.marks[index / 8].0[lane / RUN][lane % RUN] |=
                        u8::from(self.mask.is_common(value, later)) << (index % 8);
                }
            }
        }
    }
}

/// Gathers one run of eight planes into a word for each heap.
#[inline(always)]
fn transpose<S: Simd>(simd: S, marks: &[Marks; WORD_BYTES], run: usize, words: &mut Words) {
    let mut vectors = [u8x32::splat(simd, 0); WORD_BYTES];
    for (vector, marks) in vectors.iter_mut().zip(marks) {
        *vector = u8x32::load_array_ref(simd, &marks.0[run]);
    }
    // Each perfect shuffle moves one bit of the plane's number to the low end of a byte's place.
    for _ in 0..WORD_BYTES.ilog2() {
        let before = vectors;
        for pair in 0..WORD_BYTES / 2 {
            (vectors[2 * pair], vectors[2 * pair + 1]) =
                before[pair].interleave(before[pair + WORD_BYTES / 2]);
        }
    }
    for (vector, bytes) in vectors.into_iter().zip(words.0.as_chunks_mut().0) {
        vector.store_array(bytes);
    }
}
