//! Filling the values of a whole box of positions, and keeping them.

mod bitmaps;
pub mod choice;
pub mod dense;
mod fingerprint;
pub mod lines;
mod open_bits;
pub mod outcomes;
pub mod saved;
pub mod sieve;
pub mod splits;
pub mod stored;
pub mod table;
mod thresholds;
mod value_sets;
