//! Dense tables: every position in a box, filled in order, in the narrowest type that fits.
//!
//! The first field has no bound, so a table grows by whole layers without starting again.

use std::rc::Rc;

use num_traits::{AsPrimitive, Bounded, NumCast};
use smallvec::SmallVec;

use super::Want;
use super::generator::{Numbers, Run};
use super::marks::{Line, Marks};
use super::shapes::{Offset, Shapes};
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::Part;
use crate::ir::eval::{Evaluator, GO_ON, STOP};
use crate::linear::Cond;

/// A type's greatest value marks an illegal position.
trait Cell: Copy + PartialEq + Bounded + NumCast + AsPrimitive<u32> {}
impl<T: Copy + PartialEq + Bounded + NumCast + AsPrimitive<u32>> Cell for T {}

enum Cells {
    Narrow(Vec<u8>),
    Medium(Vec<u16>),
    Wide(Vec<u32>),
}

pub struct Table {
    cells: Cells,
    filler: Filler,
}

/// All that filling needs, apart from the cells, whose type may change.
struct Filler {
    shapes: Rc<Shapes>,
    want: Want,
    misere: bool,
    layout: Layout,
    /// The position of the next cell.
    at: Numbers,
    /// How many cells back each offset lies, and each ray starts.
    offset_gaps: Vec<usize>,
    rays: Vec<RayState>,
    marks: Marks,
}

/// Cells a step apart share a line, so the lines form a ring with one for each cell in a step.
struct RayState {
    first_gap: usize,
    ring_size: usize,
    lines: Vec<Line>,
    cursor: usize,
    applies: bool,
}

struct Layout {
    sizes: Vec<i64>,
    strides: Vec<usize>,
}

/// What it takes to cover a position.
pub struct Plan {
    /// The sizes of a new box, if the old table cannot simply go on.
    pub new_box: Option<Vec<i64>>,
    pub missing: u64,
}

enum Filled {
    Done,
    TooNarrow,
    /// A move leaves the filled part of the box, or a rule fails.
    Stuck,
}

impl Layout {
    fn new(sizes: &[i64]) -> Option<Layout> {
        let mut strides = vec![1usize; sizes.len()];
        for field in (1..sizes.len()).rev() {
            strides[field - 1] = strides[field].checked_mul(sizes[field].try_into().ok()?)?;
        }
        Some(Layout {
            sizes: [&[i64::MAX], &sizes[1..]].concat(),
            strides,
        })
    }

    #[inline]
    fn index(&self, fields: &[i64]) -> Option<usize> {
        let mut index = 0usize;
        for ((&field, &size), &stride) in fields.iter().zip(&self.sizes).zip(&self.strides) {
            if field as u64 >= size as u64 {
                return None;
            }
            index = index.checked_add((field as usize).checked_mul(stride)?)?;
        }
        Some(index)
    }
}

/// `None` if no table that reaches the position fits in memory.
pub fn plan(old: Option<&Table>, shapes: &Shapes, fields: &[i64], budget: &Budget) -> Option<Plan> {
    let cell_bytes = if shapes.rays.is_empty() { 2 } else { 4 };
    let fits = |cells: usize| budget.has_room(cells.saturating_mul(cell_bytes));
    if let Some(old) = old
        && let Some(index) = old.filler.layout.index(fields)
    {
        let missing = (index + 1).saturating_sub(old.len());
        // Layers that are far wider than the question needs cost more than a new box.
        let least = fields.iter().fold(1usize, |cells, &field| {
            cells.saturating_mul(field as usize + 1)
        });
        if missing / 8 <= least.saturating_add(1 << 18) && fits(missing) {
            return Some(Plan {
                new_box: None,
                missing: missing as u64,
            });
        }
    }
    let cells = |sizes: &[i64]| Layout::new(sizes)?.index(fields)?.checked_add(1);
    let exact: Vec<i64> = fields.iter().map(|field| field.saturating_add(1)).collect();
    let least = cells(&exact).filter(|&least| fits(least))?;
    // Questions tend to creep outwards, so a box that must grow grows by half.
    let grow = |(&needed, &size): (&i64, &i64)| {
        if needed <= size {
            size
        } else {
            needed.max(size.saturating_add(size / 2))
        }
    };
    let roomy = old.map(|old| {
        exact
            .iter()
            .zip(&old.filler.layout.sizes)
            .map(grow)
            .collect::<Vec<_>>()
    });
    let roomy = roomy.and_then(|sizes| Some((cells(&sizes)?, sizes)));
    let (missing, sizes) = roomy
        .filter(|&(count, _)| fits(count) && count / 8 <= least + (1 << 18))
        .unwrap_or((least, exact));
    Some(Plan {
        new_box: Some(sizes),
        missing: missing as u64,
    })
}

impl Table {
    pub fn new(shapes: Rc<Shapes>, sizes: &[i64], want: Want, misere: bool) -> Table {
        let layout = Layout::new(sizes).expect("the plan has laid this box out");
        // A vector that does not fit in the box never applies.
        let gap = |delta: &[i64]| layout.index(delta).unwrap_or(usize::MAX);
        let ray = |ray: &super::shapes::Ray| RayState {
            first_gap: gap(&ray.first.delta),
            ring_size: layout.index(&ray.step).unwrap_or(1),
            lines: Vec::new(),
            cursor: 0,
            applies: false,
        };
        let filler = Filler {
            offset_gaps: shapes
                .offsets
                .iter()
                .map(|offset| gap(&offset.delta))
                .collect(),
            rays: shapes.rays.iter().map(ray).collect(),
            at: Numbers::from_elem(0, sizes.len()),
            marks: Marks::default(),
            shapes,
            want,
            misere,
            layout,
        };
        Table {
            cells: Cells::Narrow(Vec::new()),
            filler,
        }
    }

    fn len(&self) -> usize {
        match &self.cells {
            Cells::Narrow(cells) => cells.len(),
            Cells::Medium(cells) => cells.len(),
            Cells::Wide(cells) => cells.len(),
        }
    }

    #[inline]
    pub fn get(&self, fields: &[i64]) -> Option<u32> {
        let index = self.filler.layout.index(fields)?;
        match &self.cells {
            Cells::Narrow(cells) => value_of(*cells.get(index)?),
            Cells::Medium(cells) => value_of(*cells.get(index)?),
            Cells::Wide(cells) => value_of(*cells.get(index)?),
        }
    }

    /// Fills the cells up to a position in the box. False if it got stuck on the way.
    pub fn fill_to(&mut self, fields: &[i64], budget: &Budget) -> Result<bool> {
        let end = self
            .filler
            .layout
            .index(fields)
            .expect("the plan's box holds the position")
            + 1;
        loop {
            let filled = match &mut self.cells {
                Cells::Narrow(cells) => self.filler.fill(cells, end, budget)?,
                Cells::Medium(cells) => self.filler.fill(cells, end, budget)?,
                Cells::Wide(cells) => self.filler.fill(cells, end, budget)?,
            };
            self.cells = match (filled, &self.cells) {
                (Filled::Done, _) => return Ok(true),
                (Filled::TooNarrow, Cells::Narrow(cells)) => Cells::Medium(widened(cells, budget)?),
                (Filled::TooNarrow, Cells::Medium(cells)) => Cells::Wide(widened(cells, budget)?),
                _ => return Ok(false),
            };
        }
    }
}

#[inline]
fn value_of<T: Cell>(cell: T) -> Option<u32> {
    (cell != T::max_value()).then(|| cell.as_())
}

fn widened<T: Cell, U: Cell>(cells: &[T], budget: &Budget) -> Result<Vec<U>> {
    budget.reserve(cells.len() * size_of::<U>())?;
    let widen = |&cell: &T| value_of(cell).and_then(U::from).unwrap_or(U::max_value());
    Ok(cells.iter().map(widen).collect())
}

#[inline]
fn reaches(at: &[i64], delta: &[i64]) -> bool {
    at.iter().zip(delta).all(|(at, delta)| at >= delta)
}

impl Filler {
    fn fill<T: Cell>(&mut self, cells: &mut Vec<T>, end: usize, budget: &Budget) -> Result<Filled> {
        let shapes = self.shapes.clone();
        let steps = shapes.fixed_steps();
        let (first, task) = (
            cells.len(),
            budget.task(end.saturating_sub(cells.len()) as u64),
        );
        while cells.len() < end {
            budget.spend(steps)?;
            task.reach((cells.len() - first) as u64);
            budget.grow(cells, 1)?;
            // Updating a line twice does no harm, so a cell may be left and begun again.
            self.update_rays(&shapes, cells);
            let value = match self.is_legal(&shapes, budget) {
                Ok(true) => self
                    .solve_cell(&shapes, cells, budget)
                    .map(|value| value.map(Some)),
                other => other.map(|_| Some(None)),
            };
            let cell = match value {
                Ok(Some(None)) => T::max_value(),
                Ok(Some(Some(value))) => {
                    match T::from(value).filter(|&cell| cell != T::max_value()) {
                        Some(cell) => cell,
                        None => return Ok(Filled::TooNarrow),
                    }
                }
                Err(error) if error.is_stop() || error.kind == crate::error::ErrorKind::Memory => {
                    return Err(error);
                }
                // The question may never reach this position, so search must decide.
                Ok(None) | Err(_) => return Ok(Filled::Stuck),
            };
            cells.push(cell);
            self.advance();
        }
        Ok(Filled::Done)
    }

    #[inline]
    fn advance(&mut self) {
        for ray in &mut self.rays {
            ray.cursor = if ray.cursor + 1 == ray.ring_size {
                0
            } else {
                ray.cursor + 1
            };
        }
        for (field, size) in self.at.iter_mut().zip(&self.layout.sizes).rev() {
            *field += 1;
            if *field < *size {
                break;
            }
            *field = 0;
        }
    }

    #[inline]
    fn is_legal(&self, shapes: &Shapes, budget: &Budget) -> Result<bool> {
        match shapes
            .form
            .legal
            .as_ref()
            .and_then(|legal| legal.eval(&self.at))
        {
            Some(legal) => Ok(legal),
            None => Evaluator::for_rules(budget).is_legal(&Part::new(&shapes.form.game, &self.at)),
        }
    }

    /// Makes each ray's line hold the values that the ray reaches from the next cell.
    #[inline]
    fn update_rays<T: Cell>(&mut self, shapes: &Shapes, cells: &[T]) {
        for (state, ray) in self.rays.iter_mut().zip(&shapes.rays) {
            if state.cursor == state.lines.len() {
                state.lines.push(Line::default());
            }
            let line = &mut state.lines[state.cursor];
            if !reaches(&self.at, &ray.step) {
                line.clear();
            }
            if reaches(&self.at, &ray.first.delta)
                && let Some(value) = value_of(cells[cells.len() - state.first_gap])
            {
                if self.want == Want::Value {
                    line.insert(value)
                } else {
                    line.note(value)
                }
            }
        }
    }

    /// `None` if a move leaves the filled cells.
    #[inline]
    fn solve_cell<T: Cell>(
        &mut self,
        shapes: &Shapes,
        cells: &[T],
        budget: &Budget,
    ) -> Result<Option<u32>> {
        let Filler {
            at,
            marks,
            rays,
            layout,
            ..
        } = self;
        let allows = |offset: &Offset| Cond::eval_all(&offset.guards, at);
        let (by_outcome, misere) = (self.want == Want::Outcome, self.misere);
        marks.clear();
        for (state, ray) in rays.iter_mut().zip(&shapes.rays) {
            let Some(applies) = allows(&ray.first) else {
                return Ok(None);
            };
            state.applies = applies;
        }
        let lines = rays
            .iter()
            .filter(|ray| ray.applies)
            .map(|ray| &ray.lines[ray.cursor]);
        for (offset, gap) in shapes
            .offsets
            .iter()
            .zip(&self.offset_gaps)
            .filter(|(offset, _)| reaches(at, &offset.delta))
        {
            match (allows(offset), value_of(cells[cells.len() - gap])) {
                (None, _) => return Ok(None),
                (Some(true), Some(value)) => marks.mark(value),
                _ => {}
            }
        }
        let is_won =
            |marks: &Marks| by_outcome && (marks.contains(0) || lines.clone().any(Line::has_zero));
        if !shapes.others.is_empty() && !is_won(marks) {
            let mut is_inside = true;
            let _ = shapes.others.each_run(at, budget, &mut |run| {
                budget.spend(run.count.min(1 << 32))?;
                is_inside = run
                    .parts
                    .iter()
                    .all(|(game, arity)| game.id == shapes.form.game.id && *arity == at.len())
                    && (run.parts.len() <= 1 || !misere)
                    && mark_run(run, layout, cells, marks, misere).is_some();
                if !is_inside || by_outcome && marks.contains(0) {
                    STOP
                } else {
                    GO_ON
                }
            })?;
            if !is_inside {
                return Ok(None);
            }
        }
        Ok(Some(
            match misere && !marks.has_any() && !lines.clone().any(Line::has_any) {
                true => 1,
                false if by_outcome => is_won(marks).into(),
                false => marks.mex(lines),
            },
        ))
    }
}

/// Marks the values of a run's options. `None` if one lies outside the filled cells.
#[inline]
fn mark_run<T: Cell>(
    run: &Run,
    layout: &Layout,
    cells: &[T],
    marks: &mut Marks,
    misere: bool,
) -> Option<()> {
    let arity = layout.sizes.len();
    let filled = |fields: &[i64]| layout.index(fields).filter(|&index| index < cells.len());
    // For each part, its first cell and the distance to the next.
    let mut slices: SmallVec<[(usize, isize); 4]> = SmallVec::new();
    for (part, first) in run.first.chunks(arity).enumerate() {
        let start = filled(first)?;
        if run.count == 1 {
            slices.push((start, 0));
            continue;
        }
        let (steps, later) = (
            &run.step[part * arity..],
            i64::try_from(run.count - 1).ok()?,
        );
        let last: Option<Numbers> = first
            .iter()
            .zip(steps)
            .map(|(first, step)| first.checked_add(step.checked_mul(later)?))
            .collect();
        slices.push((
            start,
            (filled(&last?)? as isize - start as isize) / later as isize,
        ));
    }
    let value = |(start, stride): (usize, isize), option: isize| {
        cells[start.wrapping_add_signed(stride * option)].as_()
    };
    let options = 0..if slices.iter().all(|(_, stride)| *stride == 0) {
        1
    } else {
        run.count as isize
    };
    match slices[..] {
        [] => marks.mark(misere.into()),
        [only] => options.for_each(|option| marks.mark(value(only, option))),
        [a, b] => options.for_each(|option| marks.mark(value(a, option) ^ value(b, option))),
        _ => options.for_each(|option| {
            marks.mark(
                slices
                    .iter()
                    .fold(0, |sum, &slice| sum ^ value(slice, option)),
            )
        }),
    }
    Some(())
}
