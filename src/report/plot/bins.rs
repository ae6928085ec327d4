//! A grid's values gathered into few enough bins to draw.

use crate::answer::{Grid, Grundy};
use crate::casts::{Narrow, ToIndex};

/// What a bin shows. Of several things in one bin, the greatest wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    #[default]
    Empty,
    Value(i64),
    Infinite,
    P,
}

/// Row 0 is at the bottom.
pub struct Bins {
    pub columns: usize,
    pub rows: usize,
    marks: Vec<Mark>,
    /// The least and the greatest finite value.
    pub values: (i64, i64),
}

fn mark(value: Option<Grundy>) -> Mark {
    match value {
        None => Mark::Empty,
        Some(Grundy::Finite(0)) => Mark::P,
        Some(Grundy::Finite(value)) => Mark::Value(value),
        Some(Grundy::Infinite(_)) => Mark::Infinite,
    }
}

fn extremes(grid: &Grid) -> (i64, i64) {
    let finite = grid.places().filter_map(|place| match grid.value(place)? {
        Grundy::Finite(value) => Some(value),
        Grundy::Infinite(_) => None,
    });
    let (least, greatest) = itertools::Itertools::minmax(finite)
        .into_option()
        .unwrap_or((0, 0));
    // The axis starts at 0 unless that would squeeze the values flat.
    (if least > greatest / 2 + 16 { least } else { 0 }, greatest)
}

fn bin(place: u64, size: u64, bins: usize) -> usize {
    (u128::from(place) * bins as u128 / u128::from(size)) as usize
}

impl Bins {
    fn empty(sizes: [u64; 2], most: [usize; 2], values: (i64, i64)) -> Bins {
        let [columns, rows] =
            [0, 1].map(|side| sizes[side].min(most[side].max(1) as u64).to_index());
        Bins {
            columns,
            rows,
            marks: vec![Mark::Empty; columns * rows],
            values,
        }
    }

    /// Values against the one number that varies. Infinite ones go in the top row.
    pub fn of_points(grid: &Grid, most: [usize; 2]) -> Bins {
        let (least, greatest) = extremes(grid);
        let sizes = [grid.total(), greatest.abs_diff(least) + 1];
        let mut bins = Bins::empty(sizes, most, (least, greatest));
        for place in grid.places() {
            let own = mark(grid.value(place));
            let height = match own {
                Mark::Empty => continue,
                Mark::P => 0,
                Mark::Value(value) => value.abs_diff(least),
                Mark::Infinite => sizes[1] - 1,
            };
            bins.add([place, height], sizes, own);
        }
        bins
    }

    /// The first field runs across, and the second up.
    pub fn of_map(grid: &Grid, most: [usize; 2]) -> Bins {
        let sizes = [0, 1].map(|side| grid.varying()[side].size());
        let mut bins = Bins::empty(sizes, most, extremes(grid));
        for place in grid.places() {
            bins.add(
                [place / sizes[1], place % sizes[1]],
                sizes,
                mark(grid.value(place)),
            );
        }
        bins
    }

    fn add(&mut self, at: [u64; 2], sizes: [u64; 2], mark: Mark) {
        let slot = &mut self.marks
            [bin(at[1], sizes[1], self.rows) * self.columns + bin(at[0], sizes[0], self.columns)];
        *slot = mark.max(*slot);
    }

    pub fn row(&self, row: usize) -> &[Mark] {
        &self.marks[row * self.columns..][..self.columns]
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.marks.contains(&mark)
    }

    /// Which of some levels a value belongs to.
    pub fn level(&self, value: i64, levels: usize) -> usize {
        let (least, greatest) = self.values;
        bin(value.abs_diff(least), greatest.abs_diff(least) + 1, levels)
    }
}

/// The first of `size` places that falls into a bin.
pub fn first_place(bin: usize, bins: usize, size: u64) -> u64 {
    (bin as u128 * u128::from(size))
        .div_ceil(bins as u128)
        .narrow::<u64>()
}
