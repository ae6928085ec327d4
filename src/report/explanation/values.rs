//! How one value comes about as a mex.

use itertools::Itertools;

use super::reasons;
use crate::answer::{Grundy, Mex, Report, Working};
use crate::report::document::{Block, Cells};
use crate::report::math::quoted;
use crate::report::{Style, table};

const MOST_RUNS: usize = 16;

pub fn is_cut(working: &Working, wants_ladder: bool) -> bool {
    let lacks_ladder = wants_ladder
        && working.ladder.is_empty()
        && working.table.is_none()
        && working.mex.is_some();
    lacks_ladder
        || working
            .mex
            .iter()
            .chain(&working.ladder)
            .any(|mex| mex.is_cut)
}

/// `is_told` if an earlier part has said what is proved about its game.
pub fn blocks(working: &Working, report: &Report, is_told: bool, style: Style) -> Vec<Block> {
    let is_part = !report.parts.is_empty();
    let mut blocks = Vec::new();
    if working.ladder.len() > 1 {
        let lead = if is_part {
            format!("For {}, each", working.position)
        } else {
            "Each".to_string()
        };
        blocks.push(Block::Text(format!(
            "{lead} value is the mex of its options' values: the least number from 0 up that is \
             missing."
        )));
        blocks.push(Block::Table(ladder(&working.ladder)));
    } else if let Some(grid) = &working.table {
        blocks.push(Block::Text("The values that lead up to it:".to_string()));
        blocks.extend(table::values(grid, style));
    }
    if is_part && working.reason.is_none() && working.is_like_nim && working.ladder.is_empty() {
        return vec![Block::Text(format!(
            "{} can move to every smaller size, so its value is its size.",
            quoted(&working.position)
        ))];
    }
    blocks.extend(
        working
            .reason
            .iter()
            .flat_map(|reason| reasons::blocks(reason, &working.position, report, is_told)),
    );
    blocks.extend(working.mex.iter().map(|mex| {
        Block::Text(equation(
            mex,
            if is_part {
                &working.position
            } else {
                &mex.position
            },
        ))
    }));
    blocks
}

/// `g(5)`, or for an option that is a sum, `g(2) ⊕ g(3)`.
fn value_of(parts: &[impl AsRef<str>]) -> String {
    parts
        .iter()
        .map(|part| format!("g({})", part.as_ref()))
        .join(" ⊕ ")
        .replace(' ', "\u{a0}")
}

/// The options' values: in their order if they are all shown, and otherwise in rising runs.
fn option_values(mex: &Mex) -> String {
    if !mex.is_cut {
        return mex.options.iter().map(|(_, value)| value).join(", ");
    }
    let runs = mex.seen.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().join(", "),
    });
    let runs = runs.collect_vec();
    runs.iter()
        .take(MOST_RUNS)
        .map(String::as_str)
        .chain((runs.len() > MOST_RUNS).then_some("…"))
        .join(", ")
}

fn options(mex: &Mex, write: impl Fn(&[String]) -> String) -> String {
    let shown = mex.options.iter().map(|(option, _)| write(option));
    shown.chain(mex.is_cut.then(|| "…".to_string())).join(", ")
}

fn equation(mex: &Mex, position: &str) -> String {
    let (own, value) = (value_of(&[position]), &mex.value);
    let (options, values) = (options(mex, value_of), option_values(mex));
    match value {
        _ if mex.options.is_empty() => {
            quoted(format!("{own} = {value}")) + ", since there is no move."
        }
        Grundy::Finite(_) => quoted(format!(
            "{own} = mex{{{options}}} = mex{{{values}}} = {value}"
        )),
        Grundy::Infinite(_) => format!(
            "{own} = {value}. Its options have {{{options}}} = {{{values}}}; it gets no finite \
             value, since some move puts that value out of reach for good."
        ),
    }
}

fn ladder(rows: &[Mex]) -> Cells {
    let written = |parts: &[String]| parts.iter().map(|part| table::bracketed(part)).join(" + ");
    let row = |mex: &Mex| {
        let options = if mex.options.is_empty() {
            "none".to_string()
        } else {
            options(mex, written)
        };
        vec![
            table::bracketed(&mex.position),
            options,
            option_values(mex),
            mex.value.to_string(),
            mex.value.outcome().to_string(),
        ]
    };
    Cells::with_words(
        &[0, 1, 2, 4],
        &["position", "options", "their values", "g", ""],
        rows.iter().map(row),
    )
}
