//! Proved, refuted or tested only, never blurred.

use itertools::Itertools;

use super::proof;
use crate::answer::{Assignment, FailedCheck, Finding, Misreading, Named, Verdict};
use crate::error::counted;
use crate::report::Style;
use crate::report::math::quoted;
use crate::report::outline::Line;

fn assignments(Assignment(values): &Assignment) -> String {
    values
        .iter()
        .map(|named| quoted(format!("{} = {}", named.text, named.value.text)))
        .join(", ")
}

/// A line for each side whose value is not plain from its text.
fn side_lines(sides: &[Named]) -> impl Iterator<Item = Line> {
    sides
        .iter()
        .filter(|side| side.text != side.value.text)
        .map(|side| {
            Line::whole(
                1,
                format!("{}  is  {}", quoted(&side.text), quoted(&side.value.text)),
            )
        })
}

pub fn failed_check(
    FailedCheck {
        check,
        at,
        case,
        sides,
        remarks,
        ..
    }: &FailedCheck,
) -> Vec<Line> {
    let mut lines = vec![Line::whole(
        0,
        format!("{at}: this check is false: {check}"),
    )];
    lines.extend(
        (!case.0.is_empty())
            .then(|| Line::whole(1, format!("It first fails for {}:", assignments(case)))),
    );
    lines.extend(side_lines(sides).chain(remarks.iter().map(|remark| Line::whole(1, remark))));
    lines
}

/// As in "x, y", or "irrational a and whole k".
fn ranges(verdict: &Verdict) -> String {
    let whole = verdict
        .ranged
        .iter()
        .filter(|name| !verdict.irrational.contains(name))
        .map(quoted)
        .join(", ");
    let irrational = verdict.irrational.iter().map(quoted).join(", ");
    match verdict.longest_list {
        Some(longest) => format!("{whole} with up to {longest} piles in the list"),
        None if verdict.is_about_list => format!("{whole}, with any number of piles"),
        None if irrational.is_empty() => whole,
        None if whole.is_empty() => format!("irrational {irrational}"),
        None => format!("irrational {irrational} and whole {whole}"),
    }
}

pub fn lines(verdict: &Verdict, style: Style) -> Vec<Line> {
    let owner = verdict
        .game
        .iter()
        .map(|game| format!("{game}'s claim "))
        .join("");
    let (subject, names) = (owner + &quoted(&verdict.statement), ranges(verdict));
    let fixed = match verdict.fixed.0.is_empty() {
        true => String::new(),
        false => format!(" (with {} fixed)", assignments(&verdict.fixed)),
    };
    let mut lines = Vec::new();
    let word = match &verdict.finding {
        Finding::Proved { proof, left_out } => {
            let range = if names.is_empty() {
                String::new()
            } else {
                format!(" for all {names}")
            };
            lines.extend(left_out.iter().map(|case| {
                Line::prose(
                    1,
                    format!(
                        "Cases that meet an illegal position are left out; the least is {}.",
                        assignments(case)
                    ),
                )
            }));
            lines.extend(proof::lines(proof, 1, style.is_verbose));
            format!(
                "Proved{range}{}",
                if left_out.is_some() {
                    " with legal positions"
                } else {
                    ""
                }
            )
        }
        Finding::Refuted {
            counterexample,
            is_smallest,
            sides,
        } => {
            if !counterexample.0.is_empty() {
                let which = if *is_smallest { "The smallest" } else { "A" };
                lines.push(Line::prose(
                    1,
                    format!(
                        "{which} counter-example is {}.",
                        assignments(counterexample)
                    ),
                ));
            }
            lines.extend(side_lines(sides));
            lines.extend(
                verdict
                    .misreadings
                    .iter()
                    .map(|misreading| Line::prose(1, note(misreading))),
            );
            "Refuted".to_string()
        }
        Finding::Tested {
            up_to,
            cases,
            reason,
        } => {
            let range = match cases {
                0 => "No legal case was within reach.".to_string(),
                _ if names.is_empty() => "It holds as far as it was worked out.".to_string(),
                _ if !verdict.irrational.is_empty() => format!(
                    "It holds for some roots, with whole numbers from 0 to {up_to} ({}).",
                    counted(cases, "case")
                ),
                _ => format!(
                    "It holds for {names} from 0 to {up_to} ({}).",
                    counted(cases, "case")
                ),
            };
            lines.extend(
                [range, format!("There is no proof: {reason}.")].map(|text| Line::prose(1, text)),
            );
            "Tested only".to_string()
        }
    };
    lines.insert(0, Line::whole(0, format!("{word}{fixed}: {subject}")));
    lines
}

fn note(misreading: &Misreading) -> String {
    match misreading {
        Misreading::Power(power) => {
            format!("Note that `{power}` is a power; for the nim-sum write `xor`.")
        }
        Misreading::Every {
            name,
            some,
            is_constant,
        } => {
            let aside = if *is_constant {
                " There is no constant of that name; write a fraction such as `22/7`."
            } else {
                ""
            };
            format!(
                "Note that `{name}` is not defined, so it meant every `{name}` from 0 up.{aside} For some `{name}`, write `{some}`."
            )
        }
    }
}
