//! Checking a description or a statement against the rules, into a proof.

pub mod argument;
pub mod decide;
mod induction;
mod remainders;
mod termination;
pub mod theorems;
