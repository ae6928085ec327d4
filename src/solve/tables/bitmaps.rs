//! Reading many shifted copies of a bitmap, a block at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use crate::casts::Narrow;

pub const BLOCK: usize = 512;
pub const BLOCK_BYTES: usize = BLOCK / 8;

/// A bit for each heap of a block.
pub type Block = [u64; BLOCK / 64];

/// The union of the blocks of bits that start at this bit of each of some bytes. It reads one byte
/// past each block.
#[inline(always)]
pub fn union_of<S: Simd>(
    simd: S,
    bytes: &[u8],
    starts: impl Iterator<Item = usize>,
    bit: usize,
) -> u64x8<S> {
    let (mut union, mut last_byte) = (u8x64::splat(simd, 0), 0);
    for start in starts {
        let block = &bytes[start..][..BLOCK_BYTES + 1];
        union |= u8x64::from_slice(simd, &block[..BLOCK_BYTES]);
        last_byte |= block[BLOCK_BYTES];
    }
    let mut words: u64x8<S> = union.bitcast();
    if cfg!(target_endian = "big") {
        words = words.swap_bytes();
    }
    let next_words = words.shift_elements_left::<1>(last_byte.into());
    // Two shifts, because one of 64 bits is not defined.
    words >> bit.narrow::<u32>() | next_words << 1 << (63 - bit.narrow::<u32>())
}
