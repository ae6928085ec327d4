//! What `random` picks. It follows from the seed, the text of the statement, and how many picks that has made.
//!
//! So a statement picks the same whatever else is run, and in whatever order. Sheets that have been
//! handed out rely on every detail here, which no release may change.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::casts::Narrow;

#[derive(Clone, Copy, Default)]
pub struct Chance {
    pub seed: u64,
    statement: [u64; 2],
    picks: u64,
    /// Something has been picked, so that another seed may give another result.
    pub has_picked: bool,
}

/// Spaces and line ends do not count.
pub fn key_of(statement: &str) -> u64 {
    xxh3_64(statement.split_whitespace().collect::<String>().as_bytes())
}

impl Chance {
    pub fn new(seed: u64) -> Chance {
        Chance {
            seed,
            ..Chance::default()
        }
    }

    /// `repeats` counts the earlier statements of its text that have the same key.
    pub fn begin(&mut self, key: u64, repeats: u64) {
        (self.statement, self.picks) = ([key, repeats], 0);
    }

    /// The present statement is run again, and picks the same again.
    pub fn restart(&mut self) {
        self.picks = 0;
    }

    /// A number below `count`.
    pub fn pick(&mut self, count: u64) -> u64 {
        let [key, repeats] = self.statement;
        let roll = xxh3_64_with_seed(
            &[key, repeats, self.picks].map(u64::to_le_bytes).concat(),
            self.seed,
        );
        (self.picks, self.has_picked) = (self.picks + 1, true);
        ((u128::from(roll) * u128::from(count)) >> 64).narrow()
    }
}
