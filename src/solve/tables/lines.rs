//! The P-positions of two or three piles whose moves are rays and fixed vectors, at one number for each row.
//!
//! A row is the positions that differ only in their last pile, from which any amount may be taken. So it has
//! one P-position at most: the first that lies on no marked line.

use std::rc::Rc;

use itertools::Itertools;

use super::open_bits::OpenBits;
use super::table::Table;
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::solve::shape::moves::Shapes;

/// In a row that has no P-position within the box.
const NONE: u32 = u32::MAX;
/// After each line, so that a search never runs into the next.
const MARGIN: usize = 256;
const MOST_ROWS: u64 = 1 << 31;

/// Two piles are taken as three, with a first that is always 0.
type Vector = [usize; 3];

/// The lines of one direction. A bit is set where a move along it reaches a P-position.
struct Direction {
    first: Vector,
    step: Vector,
    /// The most steps that fit in the box.
    reach: usize,
    /// Of one line, in bits.
    width: usize,
    marks: OpenBits,
}

pub struct Lines {
    sizes: Vec<i64>,
    corner: Vector,
    directions: Vec<Direction>,
    offsets: Vec<Vector>,
    /// What the marks will need.
    bits: u64,
    /// For each row so far, the last pile of its P-position.
    found: Vec<u32>,
}

fn padded(numbers: &[i64]) -> Vector {
    std::array::from_fn(|axis| {
        (axis + numbers.len())
            .checked_sub(3)
            .map_or(0, |own| numbers[own].to_index())
    })
}

impl Direction {
    /// The bit for the first position of a row. Rows that are a step apart share a line, each shifted by that step.
    #[inline]
    fn origin(&self, [x, y]: [usize; 2], [length, breadth, _]: Vector) -> usize {
        let [a, b, c] = self.step;
        let turns = x
            .checked_div(a)
            .unwrap_or(usize::MAX)
            .min(y.checked_div(b).unwrap_or(usize::MAX));
        let (x, y) = (x - turns * a, y - turns * b);
        let line = if x < a {
            x * breadth + y
        } else {
            a.min(length) * breadth + y * length + x
        };
        line * self.width + (self.reach - turns) * c
    }

    fn count(&self, [length, breadth, _]: Vector) -> usize {
        self.step[0].min(length) * breadth + self.step[1].min(breadth) * length
    }
}

impl Lines {
    /// For a box of these sizes. `None` if the moves have another shape, or the box is too large.
    pub fn new(shapes: &Rc<Shapes>, sizes: &[i64]) -> Option<Lines> {
        let is_plain = shapes
            .offsets
            .iter()
            .chain(shapes.rays.iter().map(|ray| &ray.first))
            .all(|offset| offset.guards.is_empty());
        (matches!(sizes.len(), 2 | 3)
            && is_plain
            && shapes.others.is_empty()
            && shapes.is_unrestricted()
            && !shapes.form.game.rules.has_last())
        .then_some(())?;
        let (corner, leaves_row) = (padded(sizes).map(|size| size.max(1)), |vector: &Vector| {
            vector[..2] != [0, 0]
        });
        ((corner[0] as u64).checked_mul(corner[1] as u64)? <= MOST_ROWS
            && (corner[2] as u64) < MOST_ROWS)
            .then_some(())?;
        let rays = shapes
            .rays
            .iter()
            .map(|ray| (padded(&ray.first.delta), padded(&ray.step)))
            .collect_vec();
        (rays.contains(&([0, 0, 1], [0, 0, 1]))
            && rays
                .iter()
                .all(|(first, step)| leaves_row(first) == leaves_row(step)))
        .then_some(())?;
        let direction = |(first, step): (Vector, Vector)| {
            let reach = (0..2)
                .filter_map(|axis| (corner[axis] - 1).checked_div(step[axis]))
                .min()?;
            Some(Direction {
                first,
                step,
                reach,
                width: reach
                    .checked_mul(step[2])?
                    .checked_add(corner[2] + MARGIN)?,
                marks: OpenBits::default(),
            })
        };
        let directions: Vec<Direction> = rays
            .into_iter()
            .filter(|(first, _)| leaves_row(first))
            .map(direction)
            .collect::<Option<_>>()?;
        let bits = directions.iter().try_fold(0_usize, |bits, own| {
            bits.checked_add(own.count(corner).checked_mul(own.width)?)
        })?;
        let offsets = shapes
            .offsets
            .iter()
            .map(|offset| padded(&offset.delta))
            .filter(leaves_row)
            .collect();
        Some(Lines {
            sizes: sizes.to_vec(),
            corner,
            directions,
            offsets,
            bits: bits as u64,
            found: Vec::new(),
        })
    }

    pub fn rows(&self) -> u64 {
        (self.corner[0] * self.corner[1]) as u64
    }

    /// Where a move by this vector from the row reaches a P-position.
    #[inline]
    fn blocked(found: &[u32], [x, y]: [usize; 2], vector: Vector, corner: Vector) -> Option<usize> {
        let last = found[x.checked_sub(vector[0])? * corner[1] + y.checked_sub(vector[1])?];
        (last as usize)
            .checked_add(vector[2])
            .filter(|&place| last != NONE && place < corner[2])
    }

    /// Marking twice does no harm, so a row may be left and begun again.
    fn solve_row(
        &mut self,
        row: [usize; 2],
        origins: &mut [usize],
        budget: &Budget,
    ) -> Result<u32> {
        let (found, corner) = (&self.found, self.corner);
        for (direction, origin) in self.directions.iter_mut().zip(&mut *origins) {
            *origin = direction.origin(row, corner);
            Lines::blocked(found, row, direction.first, corner)
                .into_iter()
                .for_each(|place| direction.marks.set(*origin + place));
        }
        let (lines, mut place) = (
            self.directions
                .iter()
                .map(|direction| &direction.marks)
                .zip(&*origins),
            0,
        );
        while place < corner[2] {
            budget.spend(4 + 4 * (origins.len() + self.offsets.len()) as u64)?;
            place = lines.clone().fold(place, |place, (marks, origin)| {
                (marks.next_clear(origin + place) - origin).min(corner[2])
            });
            let points = self.offsets.iter().filter_map(|&offset| {
                Lines::blocked(found, row, offset, corner)?.checked_sub(place)
            });
            let points = points
                .filter(|&bit| bit < 64)
                .fold(0, |taken, bit| taken | 1 << bit);
            let free = lines
                .clone()
                .fold(points, |taken: u64, (marks, origin)| {
                    taken | marks.window(origin + place)
                })
                .trailing_ones();
            place += free as usize;
            if free < 64 {
                break;
            }
        }
        Ok(if place < corner[2] {
            place.narrow()
        } else {
            NONE
        })
    }

    /// All those in the box, in order. With two piles, the third number is 0.
    pub fn p_positions(
        &mut self,
        budget: &Budget,
    ) -> Result<impl Iterator<Item = [i64; 3]> + use<'_>> {
        self.fill_to(self.rows(), budget)?;
        let (rows, is_pair) = (
            itertools::iproduct!(0..self.corner[0] as i64, 0..self.corner[1] as i64),
            self.sizes.len() == 2,
        );
        Ok(rows
            .zip(&self.found)
            .filter(|(_, last)| **last != NONE)
            .map(move |((x, y), &last)| {
                if is_pair {
                    [y, last.into(), 0]
                } else {
                    [x, y, last.into()]
                }
            }))
    }
}

/// Its cells are rows.
impl Table for Lines {
    fn len(&self) -> u64 {
        self.found.len() as u64
    }

    fn index(&self, fields: &[i64]) -> Option<u64> {
        let [x, y, _] = padded(fields);
        fields
            .iter()
            .zip(&self.sizes)
            .all(|(field, size)| field < size)
            .then(|| (x * self.corner[1] + y) as u64)
    }

    fn get(&self, fields: &[i64]) -> Option<u32> {
        let last = self.found.get(self.index(fields)?.to_index())?;
        Some((i64::from(*last) != fields[fields.len() - 1]).into())
    }

    fn read(&self, fields: &[i64], most: usize, values: &mut Vec<i64>) {
        let last = self
            .index(fields)
            .and_then(|row| self.found.get(row.to_index()));
        let piles = (fields[fields.len() - 1]..self.corner[2] as i64).take(most);
        values.extend(
            last.into_iter()
                .cartesian_product(piles)
                .map(|(&last, pile)| i64::from(i64::from(last) != pile)),
        );
    }

    fn bytes_for(&self, rows: u64) -> u64 {
        4 * rows
            + if self.found.is_empty() {
                self.bits / 7
            } else {
                0
            }
    }

    fn steps_per_cell(&self, _: &[i64], _: &Budget) -> Result<u64> {
        Ok(16 * (1 + self.directions.len() + self.offsets.len()) as u64)
    }

    fn fill_to(&mut self, len: u64, budget: &Budget) -> Result<bool> {
        if self.found.is_empty() {
            budget.reserve(self.bytes_for(0).to_index())?;
            budget.spend(self.bits / 256)?;
            let corner = self.corner;
            self.directions.iter_mut().for_each(|direction| {
                direction.marks = OpenBits::new(direction.count(corner) * direction.width)
            });
        }
        let (first, end) = (self.found.len(), len.min(self.rows()).to_index());
        let (task, mut origins) = (
            budget.filling(first as u64, end as u64),
            vec![0; self.directions.len()],
        );
        budget.grow(&mut self.found, end.saturating_sub(first))?;
        for row in first..end {
            task.reach((row - first) as u64);
            let last = self.solve_row(
                [row / self.corner[1], row % self.corner[1]],
                &mut origins,
                budget,
            )?;
            self.found.push(last);
        }
        Ok(true)
    }

    fn sizes(&self) -> &[i64] {
        &self.sizes
    }

    fn method(&self) -> String {
        "P-positions by marking lines, at a number for each row".to_string()
    }
}
