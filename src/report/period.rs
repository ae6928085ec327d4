//! A proved period, with its values, its P-positions and the argument.

use itertools::Itertools;

use super::wrapped;
use crate::engine::PeriodReport;
use crate::ir::ILLEGAL;
use crate::prove::Column;
use crate::theory::Periodicity;

const MOST_VALUES: usize = 120;

pub fn values(values: &[i64]) -> String {
    let shown = values
        .iter()
        .take(MOST_VALUES)
        .map(|&value| {
            if value == ILLEGAL {
                "·".to_string()
            } else {
                value.to_string()
            }
        })
        .join(" ");
    if values.len() > MOST_VALUES {
        format!("{shown} … (`table` shows more)")
    } else {
        shown
    }
}

pub fn text(report: &PeriodReport, column: &Column, argument: &[String], width: usize) -> String {
    let (
        Periodicity {
            period,
            preperiod,
            saltus,
        },
        n,
    ) = (column.shape, &report.pile);
    let (rise, with_saltus) = if saltus > 0 {
        (format!(" + {saltus}"), format!(", saltus {saltus}"))
    } else {
        Default::default()
    };
    let (before, repeating) = column.values.split_at(preperiod as usize);
    let mut lines = vec![format!(
        "g({n} + {period}) == g({n}){rise} for all {n} >= {preperiod}."
    )];
    lines.extend((preperiod > 0).then(|| format!("First values: {}", values(before))));
    lines.push(format!("From {n} = {preperiod}: {}", values(repeating)));
    lines.push(format!("P-positions: {}.", column.p_positions(n)));
    lines.push("Proof:".to_string());
    lines.extend(argument.iter().map(|step| format!("  {step}")));
    let lines = lines
        .iter()
        .map(|line| wrapped(line, "  ", width))
        .join("\n");
    format!(
        "{}: period {period}, preperiod {preperiod}{with_saltus}, proved.\n{lines}",
        report.game
    )
}

/// What was seen, where nothing was proved.
pub fn open_text(report: &PeriodReport, guess: Option<&Column>, width: usize) -> String {
    let Err(error) = report.periodicity() else {
        return String::new();
    };
    let guessed = guess.map(|guess| {
        format!(
            "if it held, the P-positions would be: {}",
            guess.p_positions(&report.pile)
        )
    });
    let details = error
        .help
        .iter()
        .flat_map(|help| help.lines())
        .map(String::from)
        .chain(guessed);
    format!(
        "Not decided: {}.\n{}",
        error.message,
        details.map(|line| wrapped(&line, "  ", width)).join("\n")
    )
}
