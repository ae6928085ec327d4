//! Formulas as lines that can be pasted back. Everything else is a comment.

use itertools::Itertools;

use super::outline::wrapped;
use crate::answer::{Formula, FormulaFinding};

/// What is true of a position if the formula for P, or with `values` for g, is.
fn line(report: &Formula, formula: &str, values: bool) -> String {
    match (&report.position, values) {
        (Some(position), false) => format!("prove {position} is P iff {formula}"),
        (Some(position), true) => format!("prove g({position}) == {formula}"),
        (None, false) if report.is_opening => format!("claim last == 0 implies (P iff {formula})"),
        (None, true) if report.is_opening => format!("claim last == 0 implies g == {formula}"),
        (None, false) => format!("claim P iff {formula}"),
        (None, true) => format!("claim g == {formula}"),
    }
}

pub fn text(report: &Formula, width: usize) -> String {
    let names = report.names.join(", ");
    let comment = |text: String| wrapped(&text, "# ", width);
    let proved = |formula: &String, values| {
        format!(
            "{}        # proved for all {names}",
            line(report, formula, values)
        )
    };
    let mut lines = Vec::new();
    match &report.finding {
        FormulaFinding::Proved {
            p: Some(formula), ..
        } => lines.push(proved(formula, false)),
        FormulaFinding::Proved { automaton, .. } => lines.push(comment(format!(
            "No short formula was found, but this is proved: {}.",
            automaton.iter().format("; ")
        ))),
        FormulaFinding::Tested {
            guess,
            reason,
            looked_below,
        } => {
            lines.push(comment(format!(
                "Not decided: no formula for {} is proved ({reason}).",
                report.game
            )));
            lines.push(comment(format!("It tried periods, short formulas and automata against {names} below {looked_below}.")));
            lines.extend(guess.iter().map(|guess| {
                format!(
                    "{}        # a guess: tested only",
                    line(report, guess, false)
                )
            }));
        }
    }
    if let Some(first) = &report.first_p_positions {
        let list = if first.is_empty() {
            "none was found".to_string()
        } else {
            super::table::tuples(first)
        };
        lines.push(comment(format!("The first P-positions: {list}")).replace('\u{a0}', " "));
    }
    lines.extend(report.g.iter().map(|formula| proved(formula, true)));
    lines.join("\n")
}
