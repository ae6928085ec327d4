//! Solving what no table covers, from the position that was asked about.

mod depth_first;
pub mod graph;
pub mod memo;
pub mod retrograde;
pub mod sums;
