//! Filling a table cell by cell. Each move adds to one set of values in the way that suits its shape.

use std::rc::Rc;

use itertools::Itertools;

use super::cells::Cell;
use super::layout::{Layout, reaches};
use super::narrow;
use super::runs::{self, RunValues, Windows};
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::error::{ErrorKind, Result};
use crate::eval::{Flow, GO_ON, STOP};
use crate::ir::Instance;
use crate::linear::Cond;
use crate::machine::{Client, Numbers, Run};
use crate::solve::Want;
use crate::solve::marks::{Line, Marks};
use crate::solve::shape::moves::{Ray, Shapes};

/// The cells between two reports of progress.
const NARROW_AT_ONCE: usize = 1 << 12;

/// All that filling needs, apart from the cells, whose type may change.
pub struct Filler {
    pub layout: Layout,
    pub misere: bool,
    shapes: Rc<Shapes>,
    game: Rc<Instance>,
    want: Want,
    /// The cell that is next, as far as the rays know, and its position.
    next: usize,
    at: Vec<i64>,
    groups: Vec<OffsetGroup>,
    rays: Vec<RayState>,
    windows: Windows,
    marks: Marks,
    /// The fixed amounts, for as long as `narrow` can do the work.
    narrow: Option<Vec<usize>>,
}

/// Offsets that have the same guards.
struct OffsetGroup {
    guards: Vec<Cond>,
    /// Each vector, and how many cells back it lies.
    offsets: Vec<(Vec<i64>, usize)>,
    /// Where this vector fits, they all do.
    longest: Vec<i64>,
}

/// Cells a step apart share a line, so the lines form a ring with one for each cell in a step.
struct RayState {
    first_gap: usize,
    ring_size: usize,
    lines: Vec<Line>,
    cursor: usize,
    applies: bool,
}

/// Takes a cell's options as they are generated.
struct Follower<'f, T> {
    filler: &'f mut Filler,
    cells: &'f [T],
    budget: &'f Budget,
}

impl<T: Cell> Client for Follower<'_, T> {
    #[inline(always)]
    fn visit(&mut self, run: &Run) -> Result<Flow> {
        self.filler.follow_run(run, self.cells, self.budget)
    }
}

pub enum Filled {
    Done,
    TooNarrow,
    /// A move leaves the filled part of the box, or a rule fails.
    Stuck,
}

/// `None` for a fault. The question may never reach its position, so search must decide.
pub fn unless_stuck<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if !error.is_stop() && error.kind != ErrorKind::Memory => Ok(None),
        other => other.map(Some),
    }
}

impl Filler {
    pub fn new(shapes: Rc<Shapes>, layout: Layout, want: Want, misere: bool) -> Filler {
        // A vector that does not fit in the box never applies.
        let gap = |delta: &[i64]| layout.index(delta).unwrap_or(usize::MAX);
        let groups = shapes
            .offsets
            .chunk_by(|a, b| a.guards == b.guards)
            .map(|group| OffsetGroup {
                guards: group[0].guards.clone(),
                offsets: group
                    .iter()
                    .map(|offset| (offset.delta.clone(), gap(&offset.delta)))
                    .collect(),
                longest: (0..layout.sizes.len())
                    .map(|field| {
                        group
                            .iter()
                            .fold(0, |most, offset| offset.delta[field].max(most))
                    })
                    .collect(),
            });
        let ray = |ray: &Ray| RayState {
            first_gap: gap(&ray.first.delta),
            ring_size: layout.index(&ray.step).unwrap_or(1),
            lines: Vec::new(),
            cursor: 0,
            applies: false,
        };
        Filler {
            groups: groups.collect(),
            rays: shapes.rays.iter().map(ray).collect(),
            next: 0,
            at: layout.position(0),
            windows: Windows::default(),
            marks: Marks::default(),
            narrow: narrow::fixed_amounts(&shapes).filter(|_| want == Want::Value && !misere),
            game: shapes.form.game.clone(),
            shapes,
            want,
            misere,
            layout,
        }
    }

    pub fn method(&self) -> String {
        let others = &self.shapes.others;
        let ways = [
            (!self.groups.is_empty(), "offsets"),
            (!self.rays.is_empty(), "rays"),
            (self.windows.has_slid(), "a running mex"),
            (!others.is_empty(), others.method()),
        ];
        let ways = ways
            .iter()
            .filter(|(is_used, _)| *is_used)
            .map(|(_, way)| way)
            .join(" and ");
        if ways.is_empty() {
            "no moves".to_string()
        } else {
            ways
        }
    }

    pub fn fill<T: Cell>(
        &mut self,
        cells: &mut Vec<T>,
        end: usize,
        budget: &Budget,
    ) -> Result<Filled> {
        let shapes = self.shapes.clone();
        let (steps, is_unrestricted) = (shapes.fixed_steps(), shapes.is_unrestricted());
        let (first, task) = (cells.len(), budget.filling(cells.len() as u64, end as u64));
        if cells
            .iter()
            .skip(self.next)
            .any(|cell| cell.as_() >= u64::BITS)
        {
            self.narrow = None;
        }
        while let Some(amounts) = self.narrow.as_ref().filter(|_| cells.len() < end) {
            task.reach((cells.len() - first) as u64);
            let stretch_end = end.min(cells.len() + NARROW_AT_ONCE);
            let went_on = narrow::fill(cells, stretch_end, (&shapes, amounts), budget);
            if unless_stuck(went_on)? != Some(true) {
                self.narrow = None;
            }
        }
        self.catch_up(&shapes, cells, budget)?;
        while cells.len() < end {
            budget.spend(steps)?;
            task.reach((cells.len() - first) as u64);
            budget.grow(cells, 1)?;
            // Updating a line twice does no harm, so a cell may be left and begun again.
            if !self.rays.is_empty() {
                self.update_rays(&shapes, cells, budget)?;
            }
            let is_legal = if is_unrestricted {
                Some(true)
            } else {
                unless_stuck(shapes.is_legal(&self.at, budget))?
            };
            let value = match is_legal {
                Some(true) => unless_stuck(self.solve_cell(&shapes, cells, budget))?
                    .flatten()
                    .map(Some),
                other => other.map(|_| None),
            };
            match value.map(T::of) {
                None => return Ok(Filled::Stuck),
                Some(None) => return Ok(Filled::TooNarrow),
                Some(Some(cell)) => cells.push(cell),
            }
            self.advance();
        }
        Ok(Filled::Done)
    }

    /// Passes over the cells that came from a kernel or a file.
    fn catch_up<T: Cell>(&mut self, shapes: &Shapes, cells: &[T], budget: &Budget) -> Result<()> {
        if self.rays.is_empty() && self.next < cells.len() {
            (self.next, self.at) = (cells.len(), self.layout.position(cells.len()));
        }
        while self.next < cells.len() {
            budget.spend(shapes.fixed_steps())?;
            self.update_rays(shapes, &cells[..self.next], budget)?;
            self.advance();
        }
        Ok(())
    }

    #[inline]
    fn advance(&mut self) {
        self.next += 1;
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

    /// Makes each ray's line hold the values that the ray reaches from the next cell.
    #[inline]
    fn update_rays<T: Cell>(
        &mut self,
        shapes: &Shapes,
        cells: &[T],
        budget: &Budget,
    ) -> Result<()> {
        for (state, ray) in self.rays.iter_mut().zip(&shapes.rays) {
            if state.cursor == state.lines.len() {
                budget.push(&mut state.lines, Line::default())?;
            }
            let line = &mut state.lines[state.cursor];
            if !reaches(&self.at, &ray.step) {
                line.clear();
            }
            if reaches(&self.at, &ray.first.delta)
                && let Some(value) = cells[cells.len() - state.first_gap].value()
            {
                if self.want == Want::Value {
                    line.insert(value)
                } else {
                    line.note(value)
                }
            }
        }
        Ok(())
    }

    /// Marks the offsets, and notes which rays apply. `None` if a guard overflows.
    #[inline]
    fn follow_vectors<T: Cell>(&mut self, shapes: &Shapes, cells: &[T]) -> Option<()> {
        for (state, ray) in self.rays.iter_mut().zip(&shapes.rays) {
            state.applies = Cond::eval_all(&ray.first.guards, &self.at)?;
        }
        for group in &self.groups {
            if Cond::eval_all(&group.guards, &self.at)? {
                let all_fit = reaches(&self.at, &group.longest);
                let fitting = group
                    .offsets
                    .iter()
                    .filter(|(delta, _)| all_fit || reaches(&self.at, delta));
                fitting
                    .filter_map(|(_, gap)| cells[cells.len() - gap].value())
                    .for_each(|value| self.marks.mark(value));
            }
        }
        Some(())
    }

    #[inline]
    fn lines(&self) -> impl Iterator<Item = &Line> + Clone {
        self.rays
            .iter()
            .filter(|ray| ray.applies)
            .map(|ray| &ray.lines[ray.cursor])
            .chain(self.windows.lines())
    }

    #[inline]
    fn is_won(&self) -> bool {
        self.want == Want::Outcome && (self.marks.has_zero() || self.lines().any(Line::has_zero))
    }

    /// `None` if a move leaves the filled cells.
    #[inline]
    fn solve_cell<T: Cell>(
        &mut self,
        shapes: &Shapes,
        cells: &[T],
        budget: &Budget,
    ) -> Result<Option<u32>> {
        self.marks.clear();
        self.windows.begin_cell();
        if self.follow_vectors(shapes, cells).is_none() {
            return Ok(None);
        }
        if !shapes.others.is_empty() && !self.is_won() {
            let (pile, several);
            let at = match self.at[..] {
                [only] => {
                    pile = [only];
                    &pile[..]
                }
                _ => {
                    several = Numbers::from_slice(&self.at);
                    &several
                }
            };
            let flow = shapes.others.give_to(
                at,
                budget,
                &mut Follower {
                    filler: self,
                    cells,
                    budget,
                },
            );
            if flow?.is_break() && !self.is_won() {
                return Ok(None);
            }
        }
        Ok(Some(match self.want {
            _ if self.misere && !self.marks.has_any() && !self.lines().any(Line::has_any) => 1,
            Want::Outcome => self.is_won().into(),
            Want::Value if self.rays.is_empty() && !self.windows.has_slid() => {
                self.marks.least_unmarked()
            }
            Want::Value => self.marks.mex(self.lines()),
        }))
    }

    /// Breaks if an outcome is won, or an option lies outside the filled cells.
    #[inline(always)]
    fn follow_run<T: Cell>(&mut self, run: &Run, cells: &[T], budget: &Budget) -> Result<Flow> {
        // The commonest case is kept short: a few values of the one pile.
        if let ([(game, _)], [first], Want::Value, 1) =
            (run.parts, run.first, self.want, self.at.len())
            && Rc::ptr_eq(game, &self.game)
            && (run.picks.is_some() || run.count < 16)
        {
            let Some(slice) =
                runs::slice(&[*first], run.step, run.count, &self.layout, cells.len())
            else {
                return STOP;
            };
            self.marks.mark_all(&RunValues(run, &[slice], cells));
            return budget.spend(run.size()).and(GO_ON);
        }
        self.follow_any_run(run, cells, budget)
    }

    #[inline(never)]
    fn follow_any_run<T: Cell>(&mut self, run: &Run, cells: &[T], budget: &Budget) -> Result<Flow> {
        let is_own = |(game, arity): &(Rc<Instance>, usize)| {
            Rc::ptr_eq(game, &self.game) && *arity == self.layout.sizes.len()
        };
        match run.parts {
            [only] if is_own(only) => {
                let Some(slice @ (start, stride)) =
                    runs::slice(run.first, run.step, run.count, &self.layout, cells.len())
                else {
                    return STOP;
                };
                let lowest = || {
                    if stride > 0 {
                        start
                    } else {
                        start + 1 - run.count.to_index()
                    }
                };
                if !(run.is_window()
                    && self.windows.cover(
                        lowest()..lowest() + run.count.to_index(),
                        cells,
                        budget,
                    )?)
                {
                    budget.spend(run.size().min(1 << 32))?;
                    self.marks.mark_all(&RunValues(run, &[slice], cells));
                }
            }
            [] => self.marks.mark(self.misere.into()),
            parts if parts.iter().all(is_own) && !self.misere => {
                let Some(slices) = runs::slices(run, &self.layout, cells.len()) else {
                    return STOP;
                };
                budget.spend(run.size().min(1 << 32) * parts.len() as u64)?;
                self.marks.mark_all(&RunValues(run, &slices, cells));
            }
            _ => return STOP,
        }
        if self.is_won() { STOP } else { GO_ON }
    }
}
