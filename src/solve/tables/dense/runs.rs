//! A run of options as slices of a table, and the running mex of a wide one.

use std::ops::Range;

use smallvec::SmallVec;

use super::cells::Cell;
use super::layout::Layout;
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::machine::Run;
use crate::solve::marks::{Line, Tally, Values};

const MOST_WINDOWS: usize = 6;

/// A part's first cell, and the distance to its next.
pub type Slice = (usize, isize);

/// `None` if an option lies outside the first `filled` cells.
#[inline(always)]
pub fn slice(
    first: &[i64],
    step: &[i64],
    count: u64,
    layout: &Layout,
    filled: usize,
) -> Option<Slice> {
    if let [first] = *first {
        return pile_slice(first, step, count, filled);
    }
    let later = i64::try_from(count - 1).ok()?;
    let start = layout.index(first).filter(|&index| index < filled)?;
    if count == 1 {
        return Some((start, 0));
    }
    let mut stride = 0isize;
    for (field, &step) in step.iter().enumerate().take(first.len()) {
        let last = first[field].checked_add(step.checked_mul(later)?)?;
        (0..layout.sizes[field]).contains(&last).then_some(())?;
        stride = stride.checked_add(
            isize::try_from(step)
                .ok()?
                .checked_mul(layout.strides[field] as isize)?,
        )?;
    }
    (start.checked_add_signed(stride.checked_mul(later.try_into().ok()?)?)? < filled)
        .then_some((start, stride))
}

/// `slice`, for a game of one pile.
#[inline(always)]
pub fn pile_slice(first: i64, step: &[i64], count: u64, filled: usize) -> Option<Slice> {
    let step = step.first().copied().unwrap_or(0);
    let last = first.checked_add(step.checked_mul((count - 1).try_into().ok()?)?)?;
    ((first as u64).max(last as u64) < filled as u64)
        .then_some((first.to_index(), step.try_into().ok()?))
}

/// One for each part, all of which are of the table's own game.
pub fn slices(run: &Run, layout: &Layout, filled: usize) -> Option<SmallVec<[Slice; 4]>> {
    let arity = layout.sizes.len();
    let of_part = |(part, first): (usize, &[i64])| {
        slice(
            first,
            run.step.get(part * arity..).unwrap_or_default(),
            run.count,
            layout,
            filled,
        )
    };
    run.first.chunks(arity).enumerate().map(of_part).collect()
}

/// The value of each option of a run. An option of no parts has the value 0.
pub struct RunValues<'r, T>(pub &'r Run<'r>, pub &'r [Slice], pub &'r [T]);

impl<T: Cell> Values for RunValues<'_, T> {
    #[inline(always)]
    fn fold<A>(&self, start: A, mut add: impl FnMut(A, u32) -> A) -> A {
        let RunValues(run, slices, cells) = *self;
        let value = |(start, stride): Slice, turn: u64| {
            cells[start.wrapping_add_signed(stride * turn.narrow::<isize>())].as_()
        };
        let sum = |turn: u64| {
            slices
                .iter()
                .fold(0, |sum, &slice| sum ^ value(slice, turn))
        };
        match *slices {
            _ if run.picks.is_none() && slices.iter().all(|(_, stride)| *stride == 0) => {
                add(start, sum(0))
            }
            [only] => run.fold_turns(start, |so_far, turn| add(so_far, value(only, turn))),
            [a, b] => run.fold_turns(start, |so_far, turn| {
                add(so_far, value(a, turn) ^ value(b, turn))
            }),
            // A split in three holds one part still.
            [still @ (_, 0), a, b] | [a, still @ (_, 0), b] | [a, b, still @ (_, 0)] => {
                let still = value(still, 0);
                run.fold_turns(start, |so_far, turn| {
                    add(so_far, still ^ value(a, turn) ^ value(b, turn))
                })
            }
            _ => run.fold_turns(start, |so_far, turn| add(so_far, sum(turn))),
        }
    }
}

/// Tallies of the values in some ranges of cells. A range of options that lies near an earlier
/// position's costs only the cells that enter and leave.
#[derive(Default)]
pub struct Windows {
    windows: Vec<Window>,
    /// Counts the cells begun.
    now: u64,
    has_slid: bool,
}

#[derive(Default)]
struct Window {
    /// The cells that the tally counts.
    counted: Range<usize>,
    /// The cells that were last asked for, and when.
    wanted: Range<usize>,
    asked: u64,
    /// When it last stood for a run.
    used: u64,
    tally: Tally,
}

fn distance(a: &Range<usize>, b: &Range<usize>) -> usize {
    a.start.abs_diff(b.start) + a.end.abs_diff(b.end)
}

impl Windows {
    #[inline]
    pub fn begin_cell(&mut self) {
        self.now += 1;
    }

    pub fn has_slid(&self) -> bool {
        self.has_slid
    }

    /// The values of the ranges that `cover` has accepted for this cell.
    #[inline]
    pub fn lines(&self) -> impl Iterator<Item = &Line> + Clone {
        self.windows
            .iter()
            .filter(|window| window.used == self.now)
            .map(|window| window.tally.line())
    }

    /// False if the range is new, so that marking it is cheaper for now.
    pub fn cover<T: Cell>(
        &mut self,
        wanted: Range<usize>,
        cells: &[T],
        budget: &Budget,
    ) -> Result<bool> {
        let (now, is_full) = (self.now, self.windows.len() == MOST_WINDOWS);
        let free = self.windows.iter_mut().filter(|window| window.asked != now);
        let nearest = free.min_by_key(|window| distance(&window.wanted, &wanted));
        let Some(window) =
            nearest.filter(|window| distance(&window.wanted, &wanted) <= wanted.len() / 8)
        else {
            self.windows.extend((!is_full).then(Window::default));
            if let Some(oldest) = self
                .windows
                .iter_mut()
                .min_by_key(|window| window.asked)
                .filter(|window| window.asked != now)
            {
                (oldest.wanted, oldest.asked) = (wanted, now);
            }
            return Ok(false);
        };
        (window.wanted, window.asked, window.used, self.has_slid) =
            (wanted.clone(), now, now, true);
        window.slide_to(wanted, cells, budget).map(|()| true)
    }
}

impl Window {
    /// The tally stays true to `counted`, even if the budget ends this early.
    #[inline]
    fn slide_to<T: Cell>(
        &mut self,
        wanted: Range<usize>,
        cells: &[T],
        budget: &Budget,
    ) -> Result<()> {
        if distance(&self.counted, &wanted) > wanted.len() {
            (self.tally, self.counted) = (Tally::default(), wanted.start..wanted.start);
        }
        let Window { counted, tally, .. } = self;
        while *counted != wanted {
            budget.spend(6)?;
            if counted.end < wanted.end {
                tally.add(cells[counted.end].as_(), budget)?;
                counted.end += 1;
            } else if counted.start > wanted.start {
                tally.add(cells[counted.start - 1].as_(), budget)?;
                counted.start -= 1;
            } else if counted.start < wanted.start {
                tally.remove(cells[counted.start].as_());
                counted.start += 1;
            } else {
                counted.end -= 1;
                tally.remove(cells[counted.end].as_());
            }
        }
        Ok(())
    }
}
