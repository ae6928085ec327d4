//! Every fixed limit that a user can meet. The manual lists them.

/// A browser's stack is small, and cannot be grown.
const fn unless_in_a_browser(usual: usize, there: usize) -> usize {
    if cfg!(target_family = "wasm") {
        there
    } else {
        usual
    }
}

pub const SOURCE_BYTES: usize = 64 << 20;
pub const BRACKET_DEPTH: usize = unless_in_a_browser(100, 40);
/// Operators or branches nested in one expression.
pub const EXPRESSION_DEPTH: usize = unless_in_a_browser(2_000, 250);
pub const CALL_DEPTH: usize = unless_in_a_browser(20_000, 200);
/// Lists and sets inside each other.
pub const VALUE_DEPTH: usize = unless_in_a_browser(500, 200);
/// Braces inside each other in a canonical form.
pub const FORM_DEPTH: usize = unless_in_a_browser(2_000, 300);
/// The largest nimber whose options are listed, as adding it to a form with braces needs.
pub const LISTED_NIMBER: i64 = 1 << 10;
/// Of a number in a value, after the point.
pub const BINARY_PLACES: u32 = 62;
/// In bytes. A longer value is shortened.
pub const PRINTED_VALUE: usize = 20_000;
/// Of a whole number: about 315,000 digits. No one operation on such numbers takes a second.
pub const WHOLE_BITS: u64 = 1 << 20;
/// Of a denominator, and of the smaller number in a `gcd`, whose cost grows with the square of this.
pub const DIVISOR_BITS: u64 = 1 << 16;
/// Of the values that are counted by their nim-sum.
pub const NIM_SUM_BITS: u32 = 21;
pub const BOARD_CELLS: usize = 1 << 16;
/// Vertices and edges together.
pub const GRAPH_SIZE: usize = 1 << 20;
pub const IMPORT_DEPTH: usize = 64;
/// Members of an endless set that are tried in a row without success.
pub const ENDLESS_TRIES: u64 = 50_000_000;
/// Cases that a loop may have, unless a proof can stand in for it or it may end early.
pub const LONGEST_LOOP: u64 = 100_000_000_000;
/// Laying out a larger graph takes long, and gives a picture that nobody can read.
pub const PLOTTED_POSITIONS: usize = 150;
pub const PLOTTED_ARROWS: usize = 600;
/// The arrows in a picture of an automaton.
#[cfg(feature = "pictures")]
pub const DRAWN_ARROWS: usize = 200;
pub const DEFAULT_MEMORY: usize = 2 << 30;

/// Runs `work` with enough stack for an expression of the greatest depth.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(not(target_family = "wasm"))]
    let work = || stacker::maybe_grow(16 << 20, 64 << 20, work);
    work()
}
