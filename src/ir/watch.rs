//! What has been seen of an endless loop. A generated set keeps this from one question to the next.

use smallvec::SmallVec;

/// A number for each track. Where a round has no number, its least is `None`.
pub type Tracks<T> = SmallVec<[T; 3]>;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Trend {
    #[default]
    Unknown,
    /// The form shows that the numbers pass every limit, so they may fall on the way.
    Grows,
    /// The form shows that they never fall.
    Rises,
    Assumed,
}

#[derive(Clone, Default)]
pub struct Track {
    pub trend: Trend,
    /// No later round gives a number below this.
    pub floor: Option<i128>,
    pub highest: Option<i128>,
    /// The steps and rounds since the least number last rose.
    pub stall: (u64, u32),
    /// A number, and a later one that shows that they do not rise.
    pub breach: Option<(i128, i128)>,
}

/// Follows one endless loop, round by round.
#[derive(Clone, Default)]
pub struct Watch {
    pub tracks: Tracks<Track>,
    /// Rounds in a row that gave nothing within the limit.
    pub idle: u64,
}
