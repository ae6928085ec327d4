//! A row of bits that only ever get set, in which the next clear one is found in a few steps.

/// Each level after the first has a bit for every full word of the one before.
#[derive(Default)]
pub struct OpenBits(Vec<Vec<u64>>);

impl OpenBits {
    /// The last 128 bits must stay clear.
    pub fn new(bits: usize) -> OpenBits {
        let sizes = std::iter::successors(Some(bits / 64 + 2), |&words| {
            (words > 2).then_some(words / 64 + 2)
        });
        OpenBits(sizes.map(|words| vec![0; words]).collect())
    }

    #[inline]
    pub fn set(&mut self, mut place: usize) {
        for level in &mut self.0 {
            level[place / 64] |= 1 << (place % 64);
            if level[place / 64] != u64::MAX {
                break;
            }
            place /= 64;
        }
    }

    /// The 64 bits from this one on.
    #[inline]
    pub fn window(&self, place: usize) -> u64 {
        let words = &self.0[0];
        words[place / 64] >> (place % 64) | words[place / 64 + 1] << 1 << (63 - place % 64)
    }

    #[inline]
    pub fn next_clear(&self, mut place: usize) -> usize {
        let mut height = 0;
        loop {
            match !self.0[height][place / 64] >> (place % 64) {
                0 if height + 1 < self.0.len() => (height, place) = (height + 1, place / 64 + 1),
                0 => place = place / 64 * 64 + 64,
                clear => break place += clear.trailing_zeros() as usize,
            }
        }
        self.0[..height].iter().rev().fold(place, |word, level| {
            64 * word + level[word].trailing_ones() as usize
        })
    }
}
