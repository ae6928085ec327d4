//! Checking a description or a statement against the rules, into a proof.

pub mod decide;
mod induction;
mod narrow;
mod remainders;
mod termination;
pub mod theorems;
