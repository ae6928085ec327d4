//! The `table` statement: which positions it covers, and their values.

use std::rc::Rc;

use itertools::Itertools;

use super::Session;
use super::definitions::Text;
use crate::error::{At, Error, ErrorKind, Result, counted};
use crate::ir::{Builtin, Game, Grundy, Position, Range, Set, Value};
use crate::syntax::ast;

/// The last number on each axis when no range is given, by the count of axes.
const DEFAULT_ENDS: [i64; 4] = [30, 12, 6, 3];

pub enum Table {
    /// Every combination of the axes' numbers, the last axis running fastest. `None` is illegal.
    Grid {
        game: Rc<Game>,
        axes: Vec<(String, Vec<i64>)>,
        values: Vec<Option<Grundy>>,
    },
    Positions(Vec<(Position, Grundy)>),
}

impl Session {
    pub(super) fn table(&mut self, arguments: &[ast::Expr], text: &Text) -> Result<Table> {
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
            Value::Position(position) => self.engine.positions(position)?,
            game if game.game()?.graph().is_some() => {
                let vertices = self.engine.evaluate(|evaluator| {
                    let list =
                        evaluator.apply(Builtin::Vertices, std::slice::from_ref(game), None)?;
                    evaluator.items(&list)
                })?;
                let position = |vertex: &Value| {
                    if let Value::Position(position) = vertex {
                        Some((**position).clone())
                    } else {
                        None
                    }
                };
                vertices.iter().filter_map(position).collect()
            }
            game => {
                let ranges = values
                    .iter()
                    .map(|(range, expr)| self.axis(range).at(&expr.span))
                    .collect::<Result<_>>()?;
                return self.grid(game.game()?, ranges);
            }
        };
        if let Some((_, extra)) = values.first() {
            return Err(
                Error::input("a table of a position or a graph takes no range")
                    .at(&extra.span)
                    .help("leave it out"),
            );
        }
        let row = |position: Position| self.engine.grundy(&position).map(|value| (position, value));
        positions
            .into_iter()
            .map(row)
            .collect::<Result<_>>()
            .map(Table::Positions)
    }

    fn axis(&mut self, range: &Value) -> Result<Vec<i64>> {
        let range = match range {
            Value::Int(end) => Set::Range(Range::new(0, Some(*end), 1)).into(),
            other => other.clone(),
        };
        let numbers = self
            .engine
            .evaluate(|evaluator| evaluator.whole_numbers(&range))?;
        if numbers.is_empty() || numbers.iter().any(|&number| number < 0) {
            return Err(
                Error::input("a table needs some numbers, none of them negative")
                    .help("write a range such as `0..20`"),
            );
        }
        Ok(numbers)
    }

    fn grid(&mut self, game: &Rc<Game>, mut ranges: Vec<Vec<i64>>) -> Result<Table> {
        let names = axis_names(game, ranges.len())?;
        let default = || (0..=DEFAULT_ENDS[(names.len() - 1).min(3)]).collect();
        ranges.resize(names.len(), ranges.first().cloned().unwrap_or_else(default));
        let count = ranges
            .iter()
            .fold(1usize, |count, range| count.saturating_mul(range.len()));
        let mut values = Vec::new();
        self.engine.budget.grow(&mut values, count)?;
        // The far corner comes first, so that one table of the right size serves every cell.
        let corner = ranges
            .iter()
            .filter_map(|range| range.iter().copied().max())
            .collect();
        self.cell(game, corner)?;
        for numbers in ranges
            .iter()
            .map(|range| range.iter().copied())
            .multi_cartesian_product()
        {
            values.push(self.cell(game, numbers)?);
        }
        Ok(Table::Grid {
            game: game.clone(),
            axes: names.into_iter().zip(ranges).collect(),
            values,
        })
    }

    fn cell(&mut self, game: &Game, numbers: Vec<i64>) -> Result<Option<Grundy>> {
        let position = self.engine.evaluate(|evaluator| {
            evaluator.position_of(game, numbers.into_iter().map(Value::Int).collect())
        });
        match position.and_then(|position| self.engine.grundy(&position)) {
            Err(error) if error.kind == ErrorKind::Illegal => Ok(None),
            other => other.map(Some),
        }
    }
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
    let mut names = rules.field_names(count + usize::from(rules.has_last));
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
