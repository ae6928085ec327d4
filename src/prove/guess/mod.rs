//! Finding descriptions of a game that are worth checking: from its claims, or from its values.

pub mod candidates;
pub mod formula;
mod learn;
pub mod periods;
