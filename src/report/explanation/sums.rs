//! A nim-sum in binary columns, and what each part of a sum must do to win.

use itertools::Itertools;

use crate::answer::{Grundy, Move, Report};
use crate::report::document::{Block, Cells};
use crate::report::math::{quoted, with_formulas};
use crate::theory::Outcome;

/// With more bits than this, they are written as one word rather than under their worths.
const MOST_COLUMNS: u32 = 12;
const MOST_PARTS: usize = 40;
const MOST_MOVES: usize = 3;

pub fn binary_columns(rows: &[(String, i64)]) -> Block {
    let sum = rows.iter().fold(0, |sum, (_, number)| sum ^ number);
    let bits = rows
        .iter()
        .map(|(_, number)| i64::BITS - number.leading_zeros())
        .max()
        .unwrap_or(0)
        .max(1);
    let digits = |number: i64| match bits <= MOST_COLUMNS {
        true => (0..bits)
            .rev()
            .map(|bit| (number >> bit & 1).to_string())
            .collect_vec(),
        false => vec![format!("{number:0width$b}", width = bits as usize)],
    };
    let worths = match bits <= MOST_COLUMNS {
        true => (0..bits)
            .rev()
            .map(|bit| (1 << bit).to_string())
            .collect_vec(),
        false => vec!["binary".to_string()],
    };
    let row = |(label, number): &(String, i64)| {
        [vec![label.clone(), format!("{number} =")], digits(*number)].concat()
    };
    let heading = [vec![String::new(); 2], worths].concat();
    let more =
        (rows.len() > MOST_PARTS).then(|| vec![format!("and {} more", rows.len() - MOST_PARTS)]);
    let rows = std::iter::once(heading)
        .chain(rows.iter().take(MOST_PARTS).map(row))
        .chain(more)
        .chain([row(&("nim-sum".to_string(), sum))]);
    Block::Table(Cells {
        rows: rows.collect(),
        wordy: vec![0],
        has_total: true,
        ..Cells::default()
    })
}

const HOW: &str = "in binary, and add each column without carrying:";

pub fn nim_sum(numbers: &[i64]) -> Vec<Block> {
    let sum = numbers.iter().fold(0, |sum, number| sum ^ number);
    let rows = numbers
        .iter()
        .map(|&number| (String::new(), number))
        .collect_vec();
    vec![
        Block::line(quoted(format!("{} = {sum}", numbers.iter().format(" ⊕ ")))),
        Block::Text(format!("Write the numbers {HOW}")),
        binary_columns(&rows),
    ]
}

pub fn blocks(report: &Report) -> Vec<Block> {
    let finite = |(label, value): &(String, Grundy)| match value {
        Grundy::Finite(value) => Some((label.clone(), *value)),
        Grundy::Infinite(_) => None,
    };
    let Some(rows) = report.parts.iter().map(finite).collect::<Option<Vec<_>>>() else {
        return vec![Block::Text(
            "Adding a finite value to inf{…} changes each number inside by nim-sum, and two \
             infinite values give inf{}. The sum is N if 0 is inside, and otherwise a draw."
                .to_string(),
        )];
    };
    columns_and_targets(&rows, "part", report, &|row, _, played| played.part == row)
}

/// Each row is a `noun` of the position. `changes` is given a row, and a winning move with its place among them.
pub fn columns_and_targets(
    rows: &[(String, i64)],
    noun: &str,
    report: &Report,
    changes: &dyn Fn(usize, usize, &Move) -> bool,
) -> Vec<Block> {
    let mut blocks = vec![
        Block::Text(format!("Write the values {HOW}")),
        binary_columns(rows),
    ];
    let sum = rows.iter().fold(0, |sum, (_, value)| sum ^ value);
    let Some(moves) = report
        .winning
        .as_ref()
        .filter(|_| report.outcome == Outcome::N)
    else {
        blocks.extend((sum == 0).then(|| {
            Block::Text(
                "The nim-sum is 0, and any move changes one value, and so the nim-sum.".to_string(),
            )
        }));
        return blocks;
    };
    let is_whole = report.winning_count.is_none();
    let target = |(index, (label, value)): (usize, &(String, i64))| {
        let own = moves
            .iter()
            .enumerate()
            .filter(|(place, played)| changes(index, *place, played))
            .map(|(_, played)| played)
            .collect_vec();
        let shown = own
            .iter()
            .take(MOST_MOVES)
            .map(|played| played.words.clone());
        let how = match own.len() {
            0 if !is_whole => "the moves are too many to list".to_string(),
            0 => format!(
                "none: {} is above {value}, and no move gives that",
                value ^ sum
            ),
            count => shown
                .chain((count > MOST_MOVES).then(|| "…".to_string()))
                .join("; or "),
        };
        vec![
            label.clone(),
            format!("{value} ⊕ {sum} = {}", value ^ sum),
            how,
        ]
    };
    blocks.push(Block::Text(with_formulas(&format!(
        "To win, make the nim-sum 0: one {noun} must go from its value $v$ to $v xor {sum}$."
    ))));
    blocks.push(Block::Table(Cells::with_words(
        &[0, 2],
        &[noun, "must reach", "move"],
        rows.iter().enumerate().take(MOST_PARTS).map(target),
    )));
    blocks
}
