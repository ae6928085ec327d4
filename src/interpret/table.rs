//! The `table` and `plot` statements: which positions they cover.

use std::ops::ControlFlow;
use std::rc::Rc;

use super::definitions::Text;
use super::{Body, Pass, Session};
use crate::engine::{Axis, Grid, Reach};
use crate::error::{At, Error, Result, counted};
use crate::ir::{Game, Position, Set, Value};
use crate::limits;
use crate::syntax::ast;

/// The last number on each axis when no range is given, by the count of axes.
const TABLE_ENDS: [i64; 4] = [30, 12, 6, 3];
const PLOT_ENDS: [i64; 4] = [150, 40, 6, 3];
/// With no range, a table goes on to show its period twice, if that is within this many piles.
const LONGEST_DEFAULT: i64 = 300;

pub enum Table {
    Grid(Grid),
    Reach(Reach),
}

/// What a table is of, before any value is known.
enum Extent {
    /// With whether the ranges were left out.
    Grid(Grid, bool),
    Positions(String, Vec<Position>),
}

impl Session {
    pub(super) fn table(
        &mut self,
        arguments: &[ast::Expr],

        text: &Text,
        pass: &mut Pass,
    ) -> Result<()> {
        let table = match self.extent(arguments, TABLE_ENDS, usize::MAX, text)? {
            Extent::Positions(title, positions) => {
                Table::Reach(self.engine.reach(title, positions)?)
            }
            Extent::Grid(mut grid, is_default) => {
                self.add_period(&mut grid, is_default)?;
                if self.is_printed {
                    return self.engine.stream(grid, &mut |stretch| {
                        pass.say(Body::Table(Table::Grid(stretch.clone())));
                        if pass.is_over {
                            ControlFlow::Break(())
                        } else {
                            ControlFlow::Continue(())
                        }
                    });
                }
                Table::Grid(self.engine.fill(grid)?)
            }
        };
        pass.say(Body::Table(table));
        Ok(())
    }

    pub(super) fn plot(&mut self, arguments: &[ast::Expr], text: &Text) -> Result<Table> {
        let mut extent = self.extent(arguments, PLOT_ENDS, limits::PLOTTED_POSITIONS, text)?;
        // No picture has three axes, so `plot nim 1 2 3` can only mean the position.
        if let Extent::Grid(grid, _) = &extent
            && grid.varying().len() > 2
            && let Some(piles) = literals(arguments, grid.axes.len())
        {
            let position = self
                .engine
                .evaluate(|evaluator| evaluator.position_of(&grid.game, piles))?;
            extent = Extent::Positions(
                position.to_string(),
                self.engine
                    .positions(&position, limits::PLOTTED_POSITIONS)?,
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
                let reach = self.engine.reach(title.clone(), positions)?;
                let arrows: usize = reach.nodes.iter().map(|node| node.options.len()).sum();
                if arrows > limits::PLOTTED_ARROWS {
                    Err(too_large())
                } else {
                    Ok(Table::Reach(reach))
                }
            }
            Extent::Grid(grid, _) if grid.varying().len() > 2 => {
                Err(Error::input("a plot can vary one or two numbers").help(
                    "give a range for each field, and fix all but two: `plot three_coins 1..1, \
                     0..30, 0..30`",
                ))
            }
            Extent::Grid(grid, _) => self.engine.fill(grid).map(Table::Grid),
        }
    }

    fn add_period(&mut self, grid: &mut Grid, is_default: bool) -> Result<()> {
        let [axis] = &mut grid.axes[..] else {
            return Ok(());
        };
        let Some(shape) = self
            .engine
            .row_period(&grid.game)?
            .filter(|_| axis.is_consecutive())
        else {
            return Ok(());
        };
        let end = (shape.preperiod + shape.period - 1) / shape.period * shape.period
            + 3 * shape.period
            - 1;
        if is_default && end <= LONGEST_DEFAULT {
            *axis = Axis::up_to(&axis.name, end.max(4 * shape.period - 1));
        }
        grid.period = Some(shape)
            .filter(|_| axis.size() > shape.period as u64 && axis.end() >= shape.preperiod);
        Ok(())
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
            _ => self.current_game()?,
        };
        let positions = match &subject {
            Value::Position(position) => self.engine.positions(position, most)?,
            game if game.game()?.vertices().is_some() => self
                .engine
                .evaluate(|evaluator| evaluator.vertices(game.game()?))?,
            game => {
                let axes = values
                    .iter()
                    .map(|(range, expr)| self.axis(range).at(&expr.span));
                let axes = axes.collect::<Result<_>>()?;
                return Ok(Extent::Grid(
                    grid(game.game()?, axes, ends)?,
                    values.is_empty(),
                ));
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
                Some(Axis::over("", range)).filter(|_| range.low >= 0)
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

fn grid(game: &Rc<Game>, mut axes: Vec<Axis>, ends: [i64; 4]) -> Result<Grid> {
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
    Ok(Grid::new(game, axes, varies_last))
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
