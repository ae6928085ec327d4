//! The `table` and `plot` statements: which positions they cover.

use std::ops::ControlFlow;
use std::rc::Rc;

use super::definitions::Text;
use super::{Pass, Session};
use crate::answer::{Axis, Body, Grid, Table};
use crate::engine::{self, Engine, Tabulator};
use crate::error::{At, Error, Result, counted};
use crate::ir::{Game, Position, Set, Value};
use crate::limits;
use crate::syntax::ast;

/// The last number on each axis when no range is given, by the count of axes.
const TABLE_ENDS: [i64; 4] = [30, 12, 6, 3];
const PLOT_ENDS: [i64; 4] = [150, 40, 6, 3];
/// With no range, a table goes on to show its period twice, if that is within this many piles.
const LONGEST_DEFAULT: i64 = 300;

/// What a table is of, before any value is known.
enum Extent {
    Grid(Ranges),
    Positions(String, Vec<Position>),
}

struct Ranges {
    game: Rc<Game>,
    axes: Vec<Axis>,
    /// The last axis is `last`.
    varies_last: bool,
    /// The ranges were left out.
    is_default: bool,
}

impl Ranges {
    fn varying(&self) -> usize {
        self.axes.iter().filter(|axis| axis.size() > 1).count()
    }

    fn outcomes(self, engine: &mut Engine) -> Result<Table> {
        let (mut tabulator, grid) = self.begin(engine);
        tabulator.outcomes(grid).map(Table::Outcomes)
    }

    fn begin(self, engine: &mut Engine) -> (Tabulator<'_>, Grid) {
        let tabulator = Tabulator {
            engine,
            game: self.game,
            varies_last: self.varies_last,
        };
        let grid = tabulator.empty_grid(self.axes);
        (tabulator, grid)
    }
}

impl Session {
    pub(super) fn table(
        &mut self,
        arguments: &[ast::Expr],

        text: &Text,
        pass: &mut Pass,
    ) -> Result<()> {
        let table = match self.extent(arguments, TABLE_ENDS, usize::MAX, text)? {
            Extent::Positions(title, positions) => self.reached(title, positions)?,
            Extent::Grid(ranges) if !ranges.game.nature().is_ordinary() => {
                ranges.outcomes(&mut self.engine)?
            }
            Extent::Grid(ranges) => {
                let is_default = ranges.is_default;
                let (mut tabulator, mut grid) = ranges.begin(&mut self.engine);
                add_period(&mut tabulator, &mut grid, is_default)?;
                if self.in_pieces {
                    return tabulator.stream(grid, &mut |stretch| {
                        pass.say(Body::Table(Table::Grid(stretch.clone())));
                        if pass.is_over {
                            ControlFlow::Break(())
                        } else {
                            ControlFlow::Continue(())
                        }
                    });
                }
                Table::Grid(tabulator.fill(grid)?)
            }
        };
        pass.say(Body::Table(table));
        Ok(())
    }

    pub(super) fn plot(&mut self, arguments: &[ast::Expr], text: &Text) -> Result<Table> {
        let mut extent = self.extent(arguments, PLOT_ENDS, limits::PLOTTED_POSITIONS, text)?;
        // No picture has three axes, so `plot nim 1 2 3` can only mean the position.
        if let Extent::Grid(ranges) = &extent
            && ranges.varying() > 2
            && let Some(piles) = literals(arguments, ranges.axes.len())
        {
            let position = self
                .engine
                .evaluate(|evaluator| evaluator.position_of(&ranges.game, piles))?;
            extent = Extent::Positions(
                position.to_string(),
                engine::positions(&position, limits::PLOTTED_POSITIONS, &self.engine.budget)?,
            );
        }
        match extent {
            Extent::Positions(title, positions) => {
                let too_large = || {
                    let (positions, arrows) = (limits::PLOTTED_POSITIONS, limits::PLOTTED_ARROWS);
                    Error::limit(format!(
                        "{title} is too large to draw: the limit is {positions} positions and \
                         {arrows} moves"
                    ))
                    .help("`table` lists them all; `plot GAME RANGE` draws the values")
                };
                if positions.len() > limits::PLOTTED_POSITIONS {
                    return Err(too_large());
                }
                let table = self.reached(title.clone(), positions)?;
                if table.arrow_count() > limits::PLOTTED_ARROWS {
                    Err(too_large())
                } else {
                    Ok(table)
                }
            }
            Extent::Grid(ranges) if ranges.varying() > 2 => {
                Err(Error::input("a plot can vary one or two numbers").help(
                    "give a range for each field, and fix all but two: `plot three_coins 1..1, \
                     0..30, 0..30`",
                ))
            }
            Extent::Grid(ranges) if !ranges.game.nature().is_ordinary() => {
                ranges.outcomes(&mut self.engine)
            }
            Extent::Grid(ranges) => {
                let (mut tabulator, grid) = ranges.begin(&mut self.engine);
                tabulator.fill(grid).map(Table::Grid)
            }
        }
    }

    fn reached(&mut self, title: String, positions: Vec<Position>) -> Result<Table> {
        match positions
            .first()
            .is_none_or(|first| first.nature().is_ordinary())
        {
            true => engine::reach(&mut self.engine, title, positions).map(Table::Reach),
            false => {
                engine::reached_outcomes(&mut self.engine, title, positions).map(Table::Outcomes)
            }
        }
    }

    fn extent(
        &mut self,
        arguments: &[ast::Expr],
        ends: [i64; 4],
        most: usize,
        text: &Text,
    ) -> Result<Extent> {
        let mut values: Vec<(Value, &ast::Expr)> = arguments
            .iter()
            .map(|expr| Ok((self.value_of(expr, text)?, expr)))
            .collect::<Result<_>>()?;
        let subject = match values.first() {
            Some((Value::Game(_) | Value::Family(..) | Value::Position(_), _)) => {
                values.remove(0).0
            }
            Some((Value::Canonical(_), _)) if values.len() == 1 => {
                Position::of_value(values.remove(0).0.canonical()?, &self.engine.budget)?.into()
            }
            _ => self.game_in_use()?,
        };
        let positions = match &subject {
            Value::Position(position) => engine::positions(position, most, &self.engine.budget)?,
            game if game.game()?.vertices().is_some() => self
                .engine
                .evaluate(|evaluator| evaluator.vertices(game.game()?))?,
            game if game
                .game()?
                .members
                .iter()
                .all(|member| member.rules.has_objects() && member.rules.start.is_some()) =>
            {
                let start = self
                    .engine
                    .evaluate(|evaluator| evaluator.position_of(game.game()?, Vec::new()))?;
                engine::positions(&start, most, &self.engine.budget)?
            }
            game => {
                game.game()?.check_countable("table")?;
                let axes = values
                    .iter()
                    .map(|(range, expr)| self.axis(range).at(&expr.span));
                let axes = axes.collect::<Result<_>>()?;
                return Ok(Extent::Grid(ranges(game.game()?, axes, ends)?));
            }
        };
        match values.first() {
            Some((_, extra)) => Err(Error::input("a position or a graph takes no range")
                .at(&extra.span)
                .help("leave it out")),
            None => Ok(Extent::Positions(subject.to_string(), positions)),
        }
    }

    fn axis(&mut self, range: &Value) -> Result<Axis> {
        let axis = match range {
            Value::Int(end) => Some(Axis::up_to("", *end)),
            Value::Set(set)
                if let Set::Range(range) = **set
                    && range.high.is_some() =>
            {
                Some(Axis::stepping(
                    "",
                    (range.low, range.step),
                    range.len().unwrap_or(0),
                ))
                .filter(|_| range.low >= 0)
            }
            other => {
                let numbers = self
                    .engine
                    .evaluate(|evaluator| evaluator.whole_numbers(other))?;
                numbers
                    .iter()
                    .all(|&number| number >= 0)
                    .then(|| Axis::listing("", numbers))
            }
        };
        axis.filter(|axis| axis.size() > 0).ok_or_else(|| {
            Error::input("this needs some numbers, none of them negative")
                .help("write a range with two dots, such as `0..20`")
        })
    }
}

/// The last `count` arguments, if each is a plain number.
fn literals(arguments: &[ast::Expr], count: usize) -> Option<Vec<Value>> {
    let literal = |argument: &ast::Expr| match argument.kind {
        ast::ExprKind::Number(number) => Some(Value::Int(number)),
        _ => None,
    };
    arguments[arguments.len().checked_sub(count)?..]
        .iter()
        .map(literal)
        .collect()
}

fn ranges(game: &Rc<Game>, mut axes: Vec<Axis>, ends: [i64; 4]) -> Result<Ranges> {
    let is_default = axes.is_empty();

    // `last` varies if it has a range of its own, or if a game of one pile is given none.
    let varies_last = game.single().is_some_and(|only| {
        let rules = &only.rules;
        rules.has_last()
            && !rules.has_list()
            && (axes.len() == rules.fields.len() + 1 || axes.is_empty() && rules.is_one_pile())
    });
    let mut names = axis_names(game, axes.len().saturating_sub(varies_last.into()))?;
    names.extend(varies_last.then(|| "last".to_string()));
    let default = || Axis::up_to("", ends[(names.len() - 1).min(3)]);
    axes.resize(names.len(), axes.first().cloned().unwrap_or_else(default));
    axes.iter_mut()
        .zip(names)
        .for_each(|(axis, name)| axis.name = name);
    Ok(Ranges {
        game: game.clone(),
        axes,
        varies_last,
        is_default,
    })
}

/// One name for each number that the table varies, given how many ranges were written.
fn axis_names(game: &Game, written: usize) -> Result<Vec<String>> {
    let Some(rules) = game.single().map(|instance| &instance.rules) else {
        let fields = game.members.iter().enumerate().flat_map(|(index, member)| {
            member
                .rules
                .fields
                .iter()
                .map(move |field| format!("{}{}", field.name, index + 1))
        });
        return check_count(fields.collect(), written);
    };
    if rules.is_one_pile() && written > 1 {
        return Ok((1..=written).map(|pile| format!("pile {pile}")).collect());
    }
    let needed = rules
        .fields
        .iter()
        .filter(|field| field.default.is_none())
        .count();
    let count = match written {
        0 | 1 => needed.max(1) + usize::from(rules.has_list() && needed == 1),
        _ if rules.has_list() => written.max(rules.scalar_count()),
        _ => written.clamp(needed, rules.fields.len()),
    };
    let mut names = rules.field_names(count + rules.layout.hidden());
    names.truncate(count);
    check_count(names, written)
}

fn check_count(names: Vec<String>, written: usize) -> Result<Vec<String>> {
    if written > 1 && written != names.len() {
        return Err(Error::input(format!(
            "this game has {}, but {written} ranges were given",
            counted(names.len(), "field")
        ))
        .help(format!(
            "give one range for all, or one for each of {}",
            names.join(", ")
        )));
    }
    Ok(names)
}

fn add_period(tabulator: &mut Tabulator, grid: &mut Grid, is_default: bool) -> Result<()> {
    let [axis] = &mut grid.axes[..] else {
        return Ok(());
    };
    let Some(shape) = tabulator.row_period()?.filter(|_| axis.is_consecutive()) else {
        return Ok(());
    };
    let end =
        (shape.preperiod + shape.period - 1) / shape.period * shape.period + 3 * shape.period - 1;
    if is_default && end <= LONGEST_DEFAULT {
        *axis = Axis::up_to(&axis.name, end.max(4 * shape.period - 1));
    }
    grid.period =
        Some(shape).filter(|_| axis.size() > shape.period as u64 && axis.end() >= shape.preperiod);
    Ok(())
}
