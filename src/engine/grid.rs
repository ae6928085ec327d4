//! The values of every position in a box, handed over a stretch at a time.

use std::rc::Rc;

use super::Engine;
use super::stretch::Stretch;
use crate::answer::{Axis, Grid};
use crate::casts::ToIndex;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Flow;
use crate::ir::{Game, ILLEGAL, Part, Position, Value};
use crate::limits;
use crate::solve::Want;
use crate::theory::{Grundy, Periodicity};

/// About this many cells make a stretch. It is a multiple of every usual length of a row.
const STRETCH: u64 = 60_000;

/// A longer period does not fit a row.
const LONGEST_PERIOD: i64 = 48;

/// Works out the cells of grids of one game.
pub struct Tabulator<'t> {
    pub engine: &'t mut Engine,
    pub game: Rc<Game>,
    /// The last axis is `last`.
    pub varies_last: bool,
}

impl Tabulator<'_> {
    pub fn empty_grid(&self, axes: Vec<Axis>) -> Grid {
        let has_last = self.game.single().is_some_and(|only| only.rules.has_last());
        Grid::new(self.game.to_string(), axes, has_last && !self.varies_last)
    }

    /// A period that a table can show, one to a row.
    pub fn row_period(&mut self) -> Result<Option<Periodicity>> {
        let shape = super::period::quick_period(self.engine, &self.game)?;
        Ok(shape.filter(|shape| (2..=LONGEST_PERIOD).contains(&shape.period)))
    }

    /// Fills a new grid, all in one stretch.
    pub fn fill(&mut self, mut grid: Grid) -> Result<Grid> {
        let total = grid.total();
        self.engine
            .budget
            .grow(&mut grid.codes, total.try_into().unwrap_or(usize::MAX))?;
        self.fill_stretches(&mut grid, total, &mut |_| Flow::Continue(()))?;
        Ok(grid)
    }

    /// Hands over each stretch of a new grid as it is ready. Stretches hold whole rows.
    pub fn stream(&mut self, mut grid: Grid, sink: &mut dyn FnMut(&Grid) -> Flow) -> Result<()> {
        let row = match (grid.period, &grid.varying()[..]) {
            (Some(shape), _) => shape.period as u64,
            (_, [_, columns]) => columns.size(),
            _ => 1,
        };
        self.fill_stretches(&mut grid, STRETCH.div_ceil(row) * row, sink)
    }

    fn fill_stretches(
        &mut self,
        grid: &mut Grid,
        length: u64,
        sink: &mut dyn FnMut(&Grid) -> Flow,
    ) -> Result<()> {
        let (budget, total) = (self.engine.budget.clone(), grid.total());
        if total > limits::LONGEST_LOOP {
            return Err(Error::limit(format!(
                "this table is out of reach: it has more than {} cells",
                limits::LONGEST_LOOP
            ))
            .help("give a shorter range, which may start anywhere: `10^18..10^18 + 20`"));
        }
        let (task, mut stretch) = (budget.task(total), Stretch::default());
        loop {
            let end = (grid.start + length).min(total);
            // The far corner comes first, so that one table of the right size serves every cell.
            let mut corner = grid.numbers(total - 1);
            corner[0] = grid.numbers(end - 1)[0];
            self.cell(&corner, &mut stretch)?;
            budget.grow(&mut grid.codes, (end - grid.start).to_index())?;
            for place in grid.start..end {
                budget.spend(8)?;
                task.reach(place);
                let value = self.cell(&grid.numbers(place), &mut stretch)?;
                grid.push(value);
            }
            if sink(grid).is_break() || end == total {
                return Ok(());
            }
            grid.begin_next_stretch();
        }
    }

    fn cell(&mut self, numbers: &[i64], stretch: &mut Stretch) -> Result<Option<Grundy>> {
        let declared = numbers.len() - usize::from(self.varies_last);
        let position = match self.game.single() {
            Some(game)
                if game.rules.fields.len() == declared
                    && game.rules.has_last() == self.varies_last =>
            {
                if let Some(value) =
                    stretch.value(self.engine, (game, self.game.misere), Want::Value, numbers)?
                {
                    return Ok((value != ILLEGAL).then_some(Grundy::Finite(value)));
                }
                Ok(Position::single(Part::new(game, numbers), self.game.misere))
            }
            _ => self.position(numbers),
        };
        match position.and_then(|position| self.engine.grundy(&position)) {
            Err(error) if error.kind == ErrorKind::Illegal => Ok(None),
            other => other.map(Some),
        }
    }

    /// The one that has a number on each axis.
    pub(super) fn position(&mut self, numbers: &[i64]) -> Result<Position> {
        let (declared, last) = numbers.split_at(numbers.len() - usize::from(self.varies_last));
        let mut position = self.engine.evaluate(|evaluator| {
            evaluator.position_of(
                &self.game,
                declared.iter().copied().map(Value::Int).collect(),
            )
        })?;
        for (field, last) in position.parts[0].fields.last_mut().into_iter().zip(last) {
            *field = *last;
        }
        Ok(position)
    }
}
