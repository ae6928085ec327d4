//! The cells of a saved table, as its file holds them.

/// No table that can be worked out has values this many times its length. Marking a value takes
/// memory in proportion to it.
const VALUES_PER_CELL: u64 = 1 << 12;

pub struct Saved<'b> {
    bits: u8,
    len: usize,
    cells: &'b [u8],
}

impl<'b> Saved<'b> {
    pub fn of_cells(bytes: &'b [u8]) -> Option<Saved<'b>> {
        let (&bits @ (1 | 8 | 16 | 32), rest) = bytes.split_first()? else {
            return None;
        };
        let (len, cells) = rest.split_first_chunk()?;
        let saved = Saved {
            bits,
            len: u64::from_le_bytes(*len).try_into().ok()?,
            cells,
        };
        let is_whole = saved.len.checked_mul(bits.into())?.div_ceil(8) == cells.len();
        (is_whole
            && (bits < 32
                || saved
                    .values()
                    .flatten()
                    .all(|value| u64::from(value) / VALUES_PER_CELL <= saved.len as u64)))
        .then_some(saved)
    }

    /// `None` for an illegal position.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Option<u32>> + Clone {
        (0..self.len).map(|cell| match self.bits {
            1 => Some(u32::from(self.cells[cell / 8] >> (cell % 8) & 1)),
            8 => Some(self.cells[cell])
                .filter(|&value| value != u8::MAX)
                .map(u32::from),
            16 => Some(u16::from_le_bytes(self.cells.as_chunks().0[cell]))
                .filter(|&value| value != u16::MAX)
                .map(u32::from),
            _ => Some(u32::from_le_bytes(self.cells.as_chunks().0[cell]))
                .filter(|&value| value != u32::MAX),
        })
    }
}
