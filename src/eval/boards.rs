//! The built-in functions of boards.

use itertools::Itertools;

use super::builtins::{Call, fitting};
use super::{Budget, Evaluator};
use crate::casts::ToIndex;
use crate::error::{Error, Result};
use crate::ir::{Board, Cell, Change, EMPTY, Range, Set, Value};
use crate::operators::Direction;

/// The user counts from 1.
fn cell_value((row, column): Cell) -> Value {
    Value::ints([row as i64 + 1, column as i64 + 1])
}

fn missing(board: &Board, what: String) -> Error {
    let (rows, columns) = board.size();
    Error::input(format!("a board of {rows} by {columns} has no {what}"))
        .help("a cell is `(row, column)`, from `(1, 1)` at the top left")
}

fn cell(board: &Board, value: &Value) -> Result<Cell> {
    let Value::List(pair) = value else {
        return Err(value.mismatch("a cell").help("a cell is `(row, column)`"));
    };
    let [row, column] = &pair[..] else {
        return Err(value.mismatch("a cell").help("a cell is `(row, column)`"));
    };
    let (row, column) = (row.int()?, column.int()?);
    let cell = (
        row.saturating_sub(1).to_index(),
        column.saturating_sub(1).to_index(),
    );
    board
        .get(cell)
        .map(|_| cell)
        .ok_or_else(|| missing(board, format!("cell ({row}, {column})")))
}

fn piece(value: &Value) -> Result<char> {
    match value {
        Value::Board(board) if let [only] = board.pieces() => Ok(*only),
        _ => Err(value
            .mismatch("a piece")
            .help("a piece is one character in quotes, as in `\"x\"`")),
    }
}

fn costing(board: Board, budget: &Budget) -> Result<Value> {
    budget
        .spend(16 + board.pieces().len() as u64 / 4)
        .map(|()| board.into())
}

pub fn board(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let board = match call.values {
        [rows @ Value::List(_)] => {
            let mut pieces = Vec::new();
            for row in evaluator.items(rows)?.iter() {
                pieces.push(match row {
                    Value::Board(row) => Board::joined([&**row].into_iter())?.pieces().to_vec(),
                    Value::List(row) => row.iter().map(piece).try_collect()?,
                    other => return Err(other.mismatch("a list of pieces")),
                });
            }
            Board::from_rows(&pieces)?
        }
        [other] => {
            return Err(other
                .mismatch("a list of rows")
                .help("give both sides, as in `board(3, 4)`"));
        }
        _ => {
            let size = (call.natural(0)?.to_index(), call.natural(1)?.to_index());
            Board::filled(size, call.values.get(2).map_or(Ok(EMPTY), piece)?)?
        }
    };
    costing(board, evaluator.budget)
}

pub fn rows(_: &mut Evaluator, call: &Call) -> Result<Value> {
    fitting(call.values[0].board()?.size().0)
}

pub fn columns(_: &mut Evaluator, call: &Call) -> Result<Value> {
    fitting(call.values[0].board()?.size().1)
}

pub fn cells(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let (board, wanted) = (
        call.values[0].board()?,
        call.values.get(1).map(piece).transpose()?,
    );
    evaluator.budget.spend(8 * board.pieces().len() as u64)?;
    let cells = board
        .cells()
        .filter(|&(_, piece)| wanted.is_none_or(|wanted| wanted == piece));
    Ok(Set::Items(cells.map(|(cell, _)| cell_value(cell)).collect()).into())
}

pub fn neighbours(board: &Board, of: &Value) -> Result<Value> {
    let (row, column) = cell(board, of)?;
    let around = [
        (row.wrapping_sub(1), column),
        (row, column.wrapping_sub(1)),
        (row, column + 1),
        (row + 1, column),
    ];
    Ok(Set::Items(
        around
            .into_iter()
            .filter(|&cell| board.get(cell).is_some())
            .map(cell_value)
            .collect(),
    )
    .into())
}

pub fn put(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let (board, piece) = (call.values[0].board()?, piece(&call.values[2])?);
    let cells = match &call.values[1] {
        Value::List(pair) if pair.first().is_some_and(Value::is_number) => {
            vec![cell(board, &call.values[1])?]
        }
        several if several.is_collection() => evaluator
            .items(several)?
            .iter()
            .map(|each| cell(board, each))
            .try_collect()?,
        other => vec![cell(board, other)?],
    };
    costing(
        board.with(cells.into_iter().map(|cell| (cell, piece))),
        evaluator.budget,
    )
}

/// Each way round of a pattern, once the search for it on a board is paid for.
fn ways(
    board: &Board,
    [from, to]: [&Value; 2],
    direction: Option<&Value>,
    budget: &Budget,
) -> Result<Vec<Change>> {
    let ways = Change::all(
        from.board()?,
        to.board()?,
        direction
            .and_then(Direction::of)
            .unwrap_or(Direction::AnyWayRound),
    )?;
    budget
        .spend(
            128 + (ways.len() * board.pieces().len() * ways[0].from.pieces().len().max(1)) as u64,
        )
        .map(|()| ways)
}

pub fn occurs(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let (pattern, board) = (&call.values[0], call.values[1].board()?);
    let ways = ways(
        board,
        [pattern, pattern],
        call.values.get(2),
        evaluator.budget,
    )?;
    Ok(Value::Bool(
        ways.iter().any(|way| way.matches(board).next().is_some()),
    ))
}

pub fn changes(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let (board, budget, mut results) = (call.values[0].board()?, evaluator.budget, Vec::new());
    for way in ways(
        board,
        [&call.values[1], &call.values[2]],
        call.values.get(3),
        budget,
    )? {
        for result in way
            .matches(board)
            .map(|corner| board.with(way.writes(corner)))
            .filter(|result| result != &**board)
        {
            budget.push(&mut results, costing(result, budget)?)?;
        }
    }
    Ok(results.into())
}

/// `b[cell]`, or `b[rows, columns]` with a number or a range for each.
pub fn part_of(board: &Board, indices: &[Value], budget: &Budget) -> Result<Value> {
    let along = |index: &Value, count: usize, noun: &str| {
        let range = match index {
            Value::Set(set) if let Set::Range(range) = **set => {
                Range::new(range.low, range.high.or(Some(count as i64)), range.step)
            }
            _ => Range::new(index.int()?, Some(index.int()?), 1),
        };
        let place = |number: i64| match (1..=count as i64).contains(&number) {
            true => Ok(number.to_index() - 1),
            false => Err(missing(board, format!("{noun} {number}"))),
        };
        range.iter().map(place).collect::<Result<Vec<_>>>()
    };
    let (rows, columns) = match indices {
        [one @ Value::List(_)] => {
            cell(board, one).map(|(row, column)| (vec![row], vec![column]))?
        }
        [rows, columns] => (
            along(rows, board.size().0, "row")?,
            along(columns, board.size().1, "column")?,
        ),
        _ => {
            return Err(Error::input("a board takes a row and a column")
                .help("write `b[r, c]`, `b[cell]` or `b[1, 2..4]`"));
        }
    };
    costing(
        Board::from_fn((rows.len(), columns.len()), |(row, column)| {
            board[(rows[row], columns[column])]
        }),
        budget,
    )
}

pub fn joined(a: &Board, b: &Board, budget: &Budget) -> Result<Value> {
    costing(Board::joined([a, b].into_iter())?, budget)
}

pub fn repeated(board: &Board, count: i64, budget: &Budget) -> Result<Value> {
    if count < 0 {
        return Err(Error::input("the number of copies is negative")
            .help("write `max(0, …)` if there should then be none"));
    }
    let count = if board.pieces().is_empty() {
        0
    } else {
        count.to_index()
    };
    costing(Board::joined(std::iter::repeat_n(board, count))?, budget)
}
