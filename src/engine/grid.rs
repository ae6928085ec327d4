//! The values of every position in a box, handed over a stretch at a time.

use std::rc::Rc;

use super::Engine;
use super::stretch::Stretch;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Flow;
use crate::ir::{Game, ILLEGAL, Part, Position, Range, Value};
use crate::limits;
use crate::solve::Want;
use crate::theory::{Grundy, Outcome, Periodicity};

/// About this many cells make a stretch. It is a multiple of every usual length of a row.
const STRETCH: u64 = 60_000;
const MOST_P_POSITIONS: usize = 500;
/// A longer period does not fit a row.
const LONGEST_PERIOD: i64 = 48;

#[derive(Clone)]
pub struct Axis {
    pub name: String,
    numbers: Numbers,
    size: u64,
}

#[derive(Clone)]
enum Numbers {
    Range(Range),
    Listed(Rc<[i64]>),
}

/// A stretch of the combinations of the axes' numbers, in which the last axis runs fastest.
#[derive(Clone)]
pub struct Grid {
    pub game: Rc<Game>,
    pub axes: Vec<Axis>,
    /// The last axis is `last`.
    pub varies_last: bool,
    /// A short, proved period of the one pile.
    pub period: Option<Periodicity>,
    /// How many cells came before this stretch.
    pub start: u64,
    /// A finite value; `ILLEGAL`; or below that, a place in `infinite`.
    codes: Vec<i64>,
    infinite: Vec<Grundy>,
    /// The first P-positions so far, and their count.
    pub p_positions: Vec<Vec<i64>>,
    pub p_count: u64,
}

impl Axis {
    pub fn up_to(name: &str, end: i64) -> Axis {
        Axis::over(name, Range::new(0, Some(end), 1))
    }

    /// The range must have an end, and a member.
    pub fn over(name: &str, range: Range) -> Axis {
        Axis {
            name: name.to_string(),
            numbers: Numbers::Range(range),
            size: range.len().unwrap_or(u64::MAX),
        }
    }

    pub fn listing(name: &str, numbers: Vec<i64>) -> Axis {
        Axis {
            name: name.to_string(),
            size: numbers.len() as u64,
            numbers: Numbers::Listed(numbers.into()),
        }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    #[inline]
    pub fn at(&self, place: u64) -> i64 {
        match &self.numbers {
            Numbers::Range(range) => range.low + range.step * place as i64,
            Numbers::Listed(numbers) => numbers[place as usize],
        }
    }

    pub fn end(&self) -> i64 {
        self.at(self.size() - 1)
    }

    pub fn is_consecutive(&self) -> bool {
        matches!(self.numbers, Numbers::Range(Range { step: 1, .. }))
    }
}

impl Grid {
    pub fn new(game: &Rc<Game>, axes: Vec<Axis>, varies_last: bool) -> Grid {
        Grid {
            game: game.clone(),
            axes,
            varies_last,
            period: None,
            start: 0,

            codes: Vec::new(),
            infinite: Vec::new(),
            p_positions: Vec::new(),
            p_count: 0,
        }
    }

    /// The count of cells in all stretches.
    pub fn total(&self) -> u64 {
        self.axes
            .iter()
            .fold(1, |total, axis| total.saturating_mul(axis.size()))
    }

    /// The cells of this stretch.
    pub fn places(&self) -> std::ops::Range<u64> {
        self.start..self.start + self.codes.len() as u64
    }

    pub fn is_last(&self) -> bool {
        self.places().end == self.total()
    }

    pub fn numbers(&self, mut place: u64) -> crate::ir::Fields {
        let mut numbers = crate::ir::Fields::from_elem(0, self.axes.len());
        for (number, axis) in numbers.iter_mut().zip(&self.axes).skip(1).rev() {
            *number = axis.at(place % axis.size());
            place /= axis.size();
        }
        numbers[0] = self.axes[0].at(place);
        numbers
    }

    /// `None` for an illegal position.
    pub fn value(&self, place: u64) -> Option<Grundy> {
        match self.codes[(place - self.start) as usize] {
            ILLEGAL => None,
            value @ 0.. => Some(Grundy::Finite(value)),
            code => Some(self.infinite[(ILLEGAL - 1 - code) as usize].clone()),
        }
    }

    /// The axes that have more than one number, or else the first.
    pub fn varying(&self) -> Vec<&Axis> {
        let varying: Vec<&Axis> = self.axes.iter().filter(|axis| axis.size() > 1).collect();
        if varying.is_empty() {
            vec![&self.axes[0]]
        } else {
            varying
        }
    }

    fn push(&mut self, value: Option<Grundy>) {
        if value
            .as_ref()
            .is_some_and(|value| value.outcome() == Outcome::P)
        {
            self.p_count += 1;
            if self.p_positions.len() < MOST_P_POSITIONS {
                self.p_positions
                    .push(self.numbers(self.places().end).to_vec());
            }
        }
        self.codes.push(match value {
            None => ILLEGAL,
            Some(Grundy::Finite(value)) => value,
            Some(infinite) => {
                self.infinite.push(infinite);
                ILLEGAL - self.infinite.len() as i64
            }
        });
    }
}

impl Engine {
    /// A period that a table can show, one to a row.
    pub fn row_period(&mut self, game: &Game) -> Result<Option<Periodicity>> {
        Ok(self
            .quick_period(game)?
            .filter(|shape| (2..=LONGEST_PERIOD).contains(&shape.period)))
    }

    /// Fills a new grid, all in one stretch.
    pub fn fill(&mut self, mut grid: Grid) -> Result<Grid> {
        let total = grid.total();
        self.budget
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
        let (budget, total) = (self.budget.clone(), grid.total());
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
            self.cell(grid, &corner, &mut stretch)?;
            budget.grow(&mut grid.codes, (end - grid.start) as usize)?;
            for place in grid.start..end {
                budget.spend(8)?;
                task.reach(place);
                let value = self.cell(grid, &grid.numbers(place), &mut stretch)?;
                grid.push(value);
            }
            if sink(grid).is_break() || end == total {
                return Ok(());
            }
            grid.start = end;
            grid.codes.clear();
            grid.infinite.clear();
        }
    }

    fn cell(
        &mut self,
        grid: &Grid,
        numbers: &[i64],
        stretch: &mut Stretch,
    ) -> Result<Option<Grundy>> {
        let (declared, last) = numbers.split_at(numbers.len() - usize::from(grid.varies_last));
        let position = match grid.game.single() {
            Some(game)
                if game.rules.fields.len() == declared.len()
                    && game.rules.has_last() == grid.varies_last =>
            {
                if let Some(value) =
                    stretch.value(self, (game, grid.game.misere), Want::Value, numbers)?
                {
                    return Ok((value != ILLEGAL).then_some(Grundy::Finite(value)));
                }
                Ok(Position::single(Part::new(game, numbers), grid.game.misere))
            }
            _ => self.evaluate(|evaluator| {
                let mut position = evaluator.position_of(
                    &grid.game,
                    declared.iter().copied().map(Value::Int).collect(),
                )?;
                for (field, last) in position.parts[0].fields.last_mut().into_iter().zip(last) {
                    *field = *last;
                }
                Ok(position)
            }),
        };
        match position.and_then(|position| self.grundy(&position)) {
            Err(error) if error.kind == ErrorKind::Illegal => Ok(None),
            other => other.map(Some),
        }
    }
}
