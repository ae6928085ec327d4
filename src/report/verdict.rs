//! Proved, refuted or tested only, never blurred.

use itertools::Itertools;

use super::proof;
use crate::answer::{Assignment, FailedCheck, Finding, Misreading, Named, Verdict};
use crate::error::counted;
use crate::report::outline::Line;

fn assignments(Assignment(values): &Assignment) -> String {
    values
        .iter()
        .map(|named| format!("{} = {}", named.text, named.value.text))
        .join(", ")
}

/// A line for each side whose value is not plain from its text.
fn side_lines(sides: &[Named]) -> impl Iterator<Item = Line> {
    sides
        .iter()
        .filter(|side| side.text != side.value.text)
        .map(|side| Line::whole(1, format!("{}  is  {}", side.text, side.value.text)))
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

pub fn lines(verdict: &Verdict) -> Vec<Line> {
    let subject = match &verdict.game {
        Some(game) => format!("{game}'s claim {}", verdict.statement),
        None => verdict.statement.clone(),
    };
    let lengths = verdict
        .longest_list
        .map(|longest| format!(" with up to {longest} piles in the list"));
    let names = verdict.ranged.join(", ") + &lengths.unwrap_or_default();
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
            lines.extend(proof::lines(proof, 1));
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
