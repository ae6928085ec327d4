//! How one value comes about: as a mex, or from a period or a formula.

use itertools::Itertools;

use crate::engine::{Mex, Reason, Working};
use crate::ir::{Instance, Position};
use crate::report::document::{Block, Cells};
use crate::report::{Style, period, table};
use crate::theory::{Grundy, Periodicity};

const MOST_RUNS: usize = 16;

/// Whether it is one pile whose options are just the smaller piles, each with its size as its value.
pub fn is_like_nim(working: &Working) -> bool {
    let is_own_size = |position: &Position, value: &Grundy| match &position.parts[..] {
        [part] if part.game.rules.layout.is_numeric() => {
            matches!(part.fields[..], [size] if *value == Grundy::Finite(size))
        }
        _ => false,
    };
    working.mex.as_ref().is_some_and(|mex| {
        is_own_size(&mex.position, &mex.value)
            && Grundy::Finite(mex.count as i64) == mex.value
            && mex
                .options
                .items
                .iter()
                .all(|(option, value)| is_own_size(option, value))
    })
}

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
            .any(|mex| mex.options.is_cut)
}

pub fn blocks(working: &Working, is_part: bool, style: Style) -> Vec<Block> {
    let game = working.position.parts.first().map(|part| &*part.game);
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
        blocks.push(Block::Table(ladder(&working.ladder, game)));
    } else if let Some(grid) = &working.table {
        blocks.push(Block::Text("The values that lead up to it:".to_string()));
        blocks.extend(table::values(grid, style));
    }
    blocks.extend(
        working
            .reason
            .iter()
            .map(|reason| Block::Text(proved(reason, &working.position))),
    );
    blocks.extend(
        working
            .mex
            .iter()
            .map(|mex| Block::Text(equation(mex, game, is_part))),
    );
    blocks
}

fn label(position: &Position, game: Option<&Instance>) -> String {
    game.map_or_else(|| position.to_string(), |game| position.label(game))
}

/// `g(5)`, or for an option that is a sum, `g(2) ⊕ g(3)`.
fn value_of(position: &Position, game: Option<&Instance>) -> String {
    let of = |position: &Position| format!("g({})", label(position, game).replace(' ', "\u{a0}"));
    match position.misere || position.parts.len() <= 1 {
        true => of(position),
        false => position
            .parts
            .chunks(1)
            .map(|part| of(&Position::of(part, false)))
            .join("\u{a0}⊕\u{a0}"),
    }
}

/// The options' values: in their order if they are all shown, and otherwise in rising runs.
fn option_values(mex: &Mex) -> String {
    if !mex.options.is_cut {
        return mex.options.items.iter().map(|(_, value)| value).join(", ");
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

fn options(mex: &Mex, write: impl Fn(&Position) -> String) -> String {
    let shown = mex.options.items.iter().map(|(option, _)| write(option));
    shown
        .chain(mex.options.is_cut.then(|| "…".to_string()))
        .join(", ")
}

fn equation(mex: &Mex, game: Option<&Instance>, is_part: bool) -> String {
    let (own, value) = (
        value_of(&mex.position, game.filter(|_| !is_part)),
        &mex.value,
    );
    let (options, values) = (
        options(mex, |option| value_of(option, game)),
        option_values(mex),
    );
    match value {
        _ if mex.count == 0 => format!("{own} = {value}, since there is no move."),
        Grundy::Finite(_) => format!("{own} = mex{{{options}}} = mex{{{values}}} = {value}"),
        Grundy::Infinite(_) => format!(
            "{own} = {value}. Its options have {{{options}}} = {{{values}}}; it gets no finite \
             value, since some move puts that value out of reach for good."
        ),
    }
}

fn ladder(rows: &[Mex], game: Option<&Instance>) -> Cells {
    let written = |position: &Position| match position.parts.len() > 1 && !position.misere {
        true => position
            .parts
            .chunks(1)
            .map(|part| table::bracketed(&label(&Position::of(part, false), game)))
            .join(" + "),
        false => table::bracketed(&label(position, game)),
    };
    let row = |mex: &Mex| {
        let options = if mex.count == 0 {
            "none".to_string()
        } else {
            options(mex, written)
        };
        vec![
            written(&mex.position),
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

fn proved(reason: &Reason, position: &Position) -> String {
    let (column, has_values, like) = match reason {
        Reason::Formula(summary) => return format!("It is proved that {summary}."),
        Reason::Period {
            column,
            has_values,
            like,
        } => (column, *has_values, *like),
    };
    let (
        Periodicity {
            period,
            preperiod,
            saltus,
        },
        part,
    ) = (column.shape, &position.parts[0]);
    let (pile, value) = (part.fields[0], column.values[like as usize]);
    let turns = (pile - like) / period;
    let place = if turns > 0 {
        format!(" Since {pile} = {like} + {turns} × {period},")
    } else {
        " So".to_string()
    };
    if !has_values {
        let outcome = if value == 0 { "P" } else { "N" };
        return format!(
            "It is proved that the outcomes of {} have period {period} from {preperiod} \
             on.{place} it is {outcome}, as {like} is.",
            part.game
        );
    }
    let repeating = period::values(&column.values[preperiod as usize..]);
    let (rise, gain) = match saltus {
        0 => Default::default(),
        _ => (
            format!(", rising by {saltus}"),
            format!(" + {turns} × {saltus}"),
        ),
    };
    let total = column
        .at(pile)
        .map(|total| format!(" = {total}"))
        .unwrap_or_default();
    format!(
        "It is proved that the values of {} have period {period}{rise} from {preperiod} on: \
         {repeating}.{place} g({pile}) = g({like}){gain}{total}.",
        part.game
    )
}
