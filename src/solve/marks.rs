//! Sets of values, from which the least missing one is taken.

/// The values along one line of a table.
#[derive(Clone, Default)]
pub struct Line {
    words: Vec<u64>,
    /// This many words at the start have every bit set.
    full: usize,
    has_zero: bool,
    has_any: bool,
}

impl Line {
    pub fn clear(&mut self) {
        self.words.clear();
        (self.full, self.has_zero, self.has_any) = (0, false, false);
    }

    /// Notes a value, but only as far as an outcome needs.
    #[inline]
    pub fn note(&mut self, value: u32) {
        self.has_zero |= value == 0;
        self.has_any = true;
    }

    #[inline]
    pub fn insert(&mut self, value: u32) {
        self.note(value);
        let word = value as usize / 64;
        if self.words.len() <= word {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= 1 << (value % 64);
        while self.words.get(self.full) == Some(&u64::MAX) {
            self.full += 1;
        }
    }

    pub fn has_zero(&self) -> bool {
        self.has_zero
    }

    pub fn has_any(&self) -> bool {
        self.has_any
    }
}

/// The values of one position's options. Starting afresh costs nothing.
#[derive(Default)]
pub struct Marks {
    /// A value is marked if its stamp is the present one.
    stamps: Vec<u32>,
    now: u32,
    has_any: bool,
}

impl Marks {
    #[inline]
    pub fn clear(&mut self) {
        if self.now == u32::MAX {
            *self = Marks::default();
        }
        self.now += 1;
        self.has_any = false;
    }

    #[inline]
    pub fn mark(&mut self, value: u32) {
        match self.stamps.get_mut(value as usize) {
            Some(stamp) => *stamp = self.now,
            None => self.widen_and_mark(value),
        }
        self.has_any = true;
    }

    #[cold]
    fn widen_and_mark(&mut self, value: u32) {
        self.stamps
            .resize((value as usize + 1).next_power_of_two(), 0);
        self.stamps[value as usize] = self.now;
    }

    #[inline]
    pub fn contains(&self, value: u32) -> bool {
        self.stamps.get(value as usize) == Some(&self.now)
    }

    pub fn has_any(&self) -> bool {
        self.has_any
    }

    /// The least value that is neither marked nor on one of the lines.
    #[inline]
    pub fn mex<'l>(&self, lines: impl Iterator<Item = &'l Line> + Clone) -> u32 {
        let mut word = lines.clone().map(|line| line.full).max().unwrap_or(0);
        loop {
            let mut free = !lines
                .clone()
                .fold(0, |seen, line| seen | line.words.get(word).unwrap_or(&0));
            while free != 0 {
                let value = word as u32 * 64 + free.trailing_zeros();
                if !self.contains(value) {
                    return value;
                }
                free &= free - 1;
            }
            word += 1;
        }
    }
}
