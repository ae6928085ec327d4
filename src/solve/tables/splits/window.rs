//! Rows of bits about the latest heaps.
//!
//! Most games look back only a few thousand heaps, so a window that moves on needs far less memory
//! than rows over all heaps, and stays in the cache.

use super::meter::Meter;
use crate::error::Result;

pub const CACHE_LINE: usize = 64;
/// Room ahead, over all rows, so that a short window need not move often.
const SPARE_BYTES: usize = 1 << 17;
const HEAPS_BETWEEN_CHARGES: usize = 1 << 16;

/// Heaps below 1, and those not yet filled in, have no bits set.
#[derive(Default)]
pub struct Window<const HEAPS_PER_BYTE: usize> {
    bytes: Vec<u8>,
    stride: usize,
    /// The heap at the start of each row, which may be negative.
    origin: isize,
    /// The next heap to fill in.
    filled: usize,
}

impl<const HEAPS_PER_BYTE: usize> Window<HEAPS_PER_BYTE> {
    /// Makes the window hold the heaps from `start - reach` to `start + ahead`. Every number of
    /// heaps is a multiple of `HEAPS_PER_BYTE`.
    pub fn hold(
        &mut self,
        rows: usize,
        (reach, start, ahead): (usize, usize, usize),
        meter: &mut Meter,
    ) -> Result<()> {
        let first = start as isize - reach as isize;
        let end = self.origin + (self.stride * HEAPS_PER_BYTE) as isize;
        if self.bytes.len() == rows * self.stride
            && self.origin <= first
            && (start + ahead) as isize <= end
        {
            return Ok(());
        }
        *self = Window::default();
        let stride = Self::stride_for(rows, reach + ahead);
        let size = rows.saturating_mul(stride);
        meter.budget.reserve(size)?;
        *self = Window {
            bytes: vec![0; size],
            stride,
            origin: first,
            filled: first.max(1) as usize,
        };
        meter.charge(size / 16)
    }

    fn stride_for(rows: usize, heaps: usize) -> usize {
        let needed = heaps / HEAPS_PER_BYTE;
        let lines = (needed + (needed / 4).max(SPARE_BYTES / rows)).div_ceil(CACHE_LINE);
        // An odd number of lines spreads the rows over the cache's sets.
        (lines | 1) * CACHE_LINE
    }

    /// Fills in the new heaps. `bits` gives the row and the bits for a heap and its value.
    #[inline(always)]
    pub fn catch_up(
        &mut self,
        values: &[u16],
        meter: &mut Meter,
        mut bits: impl FnMut(usize, usize) -> (usize, u8),
    ) -> Result<()> {
        while self.filled < values.len() {
            let heaps = self.filled..values.len().min(self.filled + HEAPS_BETWEEN_CHARGES);
            let (bytes, stride, origin) = (&mut self.bytes[..], self.stride, self.origin);
            for (heap, &value) in heaps.clone().zip(&values[heaps.clone()]) {
                let (row, bits) = bits(heap, value.into());
                let column = (heap as isize - origin) as usize / HEAPS_PER_BYTE;
                bytes[row * stride + column] |= bits;
            }
            self.filled = heaps.end;
            meter.charge(2 * heaps.len())?;
        }
        Ok(())
    }

    /// The distance from one row to the next.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The bytes from heap `start - reach` of the first row onwards.
    #[inline(always)]
    pub fn bytes_from(&self, start: usize, reach: usize) -> &[u8] {
        &self.bytes[(start as isize - reach as isize - self.origin) as usize / HEAPS_PER_BYTE..]
    }
}
