//! How one value comes about: as a mex, or from a period or a formula.

use itertools::Itertools;

use crate::answer::{Grundy, Mex, Reason, Working};
use crate::report::document::{Block, Cells};
use crate::report::{Style, period, table};
use crate::theory::Periodicity;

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

pub fn blocks(working: &Working, is_part: bool, style: Style) -> Vec<Block> {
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
    blocks.extend(
        working
            .reason
            .iter()
            .map(|reason| Block::Text(proved(reason))),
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
        _ if mex.options.is_empty() => format!("{own} = {value}, since there is no move."),
        Grundy::Finite(_) => format!("{own} = mex{{{options}}} = mex{{{values}}} = {value}"),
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

fn proved(reason: &Reason) -> String {
    let (game, pile, like, value, pattern) = match reason {
        Reason::Lemma(lemma) => return format!("It is proved that {lemma}."),
        Reason::Period {
            game,
            pile,
            like,
            value,
            pattern,
        } => (game, pile, like, value, pattern),
    };
    let Periodicity {
        period,
        preperiod,
        saltus,
    } = pattern.periodicity;
    let turns = (pile - like) / period;
    let place = if turns > 0 {
        format!(" Since {pile} = {like} + {turns} × {period},")
    } else {
        " So".to_string()
    };
    let Some(value) = value else {
        let outcome = if pattern.values[*like as usize] == Some(0) {
            "P"
        } else {
            "N"
        };
        return format!(
            "It is proved that the outcomes of {game} have period {period} from {preperiod} \
             on.{place} it is {outcome}, as {like} is."
        );
    };
    let repeating = period::values(&pattern.values[preperiod as usize..]);
    let (rise, gain) = match saltus {
        0 => Default::default(),
        _ => (
            format!(", rising by {saltus}"),
            format!(" + {turns} × {saltus}"),
        ),
    };
    format!(
        "It is proved that the values of {game} have period {period}{rise} from {preperiod} on: \
         {repeating}.{place} g({pile}) = g({like}){gain} = {value}."
    )
}
