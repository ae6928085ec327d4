//! Formulas as lines that can be pasted back. Everything else is a comment.

use itertools::Itertools;

use crate::engine::FormulaReport;

/// What is true of a position if the formula for P, or with `values` for g, is.
fn line(report: &FormulaReport, formula: &str, values: bool) -> String {
    match (&report.position, values) {
        (Some(position), false) => format!("prove {position} is P iff {formula}"),
        (Some(position), true) => format!("prove g({position}) == {formula}"),
        (None, false) if report.is_opening => format!("claim last == 0 implies (P iff {formula})"),
        (None, true) if report.is_opening => format!("claim last == 0 implies g == {formula}"),
        (None, false) => format!("claim P iff {formula}"),
        (None, true) => format!("claim g == {formula}"),
    }
}

pub fn why_open(report: &FormulaReport) -> String {
    let reasons = report
        .findings
        .obstacle
        .iter()
        .chain(report.stop.as_ref().map(|stop| &stop.message))
        .join("; ");
    if reasons.is_empty() {
        "nothing fits".to_string()
    } else {
        reasons
    }
}

pub fn text(report: &FormulaReport, width: usize) -> String {
    let (findings, names) = (&report.findings, report.names.join(", "));
    let comment = |text: String| super::wrapped(&text, "# ", width);
    let proved = |formula: &String, values| {
        format!(
            "{}        # proved for all {names}",
            line(report, formula, values)
        )
    };
    let mut lines = findings
        .p
        .iter()
        .map(|formula| proved(formula, false))
        .collect_vec();
    match (&findings.p, &findings.automaton, &findings.guess) {
        (Some(_), ..) => {}
        (_, Some(automaton), _) => lines.push(comment(format!(
            "No short formula was found, but this is proved: {automaton}."
        ))),
        (.., guess) => {
            lines.push(comment(format!(
                "Not decided: no formula for {} is proved ({}).",
                report.subject,
                why_open(report)
            )));
            lines.push(comment(format!(
                "It tried periods, short formulas and automata against {names} below {}.",
                findings.looked_below
            )));
            lines.extend(guess.iter().map(|guess| {
                format!(
                    "{}        # a guess: tested only",
                    line(report, guess, false)
                )
            }));
        }
    }
    if findings.p.is_none() {
        let tuple = |numbers: &Vec<i64>| {
            if numbers.len() == 1 {
                numbers[0].to_string()
            } else {
                format!("({})", numbers.iter().format(",\u{a0}"))
            }
        };
        let first = Some(findings.first_p_positions.iter().map(tuple).join(", "))
            .filter(|list| !list.is_empty());
        lines.push(
            comment(format!(
                "The first P-positions: {}",
                first.as_deref().unwrap_or("none was found")
            ))
            .replace('\u{a0}', " "),
        );
    }
    lines.extend(findings.g.iter().map(|formula| proved(formula, true)));
    lines.join("\n")
}
