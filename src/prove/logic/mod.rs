//! Deciding statements about whole numbers, by automata that read their digits.

pub mod automata;
mod eliminate;
pub mod entail;
pub mod inequalities;
pub mod solutions;
pub mod translate;
