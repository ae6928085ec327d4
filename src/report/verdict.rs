//! Proved, refuted or tested only, never blurred.

use itertools::Itertools;

use super::{sides_text, wrapped};
use crate::engine::{Finding, Misreading, Verdict};
use crate::error::counted;
use crate::ir::Value;

pub fn assignments(values: &[(String, Value)]) -> String {
    values
        .iter()
        .map(|(name, value)| format!("{name} = {value}"))
        .join(", ")
}

pub fn text(verdict: &Verdict, width: usize) -> String {
    let subject = match &verdict.game {
        Some(game) => format!("{game}'s claim {}", verdict.text),
        None => verdict.text.clone(),
    };
    let lengths = verdict
        .longest_list
        .map(|longest| format!(" with up to {longest} piles in the list"));
    let names = verdict.ranged.join(", ") + &lengths.unwrap_or_default();
    let fixed = match verdict.fixed.is_empty() {
        true => String::new(),
        false => format!(" (with {} fixed)", assignments(&verdict.fixed)),
    };
    let paragraph = |text: &str| format!("\n{}", wrapped(text, "  ", width));
    match &verdict.finding {
        Finding::Proved { argument, left_out } => {
            let range = if names.is_empty() {
                String::new()
            } else {
                format!(" for all {names}")
            };
            let (legal, note) = left_out
                .as_ref()
                .map(|case| {
                    let note = format!(
                        "Cases that meet an illegal position are left out; the least is {}.",
                        assignments(case)
                    );
                    (" with legal positions", paragraph(&note))
                })
                .unwrap_or_default();
            format!(
                "Proved{range}{legal}{fixed}: {subject}{note}{}",
                argument.iter().map(|step| paragraph(step)).join("")
            )
        }
        Finding::Refuted {
            counterexample,
            is_smallest,
            sides,
        } => {
            let mut text = format!("Refuted{fixed}: {subject}");
            if !counterexample.is_empty() {
                let which = if *is_smallest { "The smallest" } else { "A" };
                text += &paragraph(&format!(
                    "{which} counter-example is {}.",
                    assignments(counterexample)
                ));
            }
            text += &sides_text(sides);
            text.extend(
                verdict
                    .misreadings
                    .iter()
                    .map(|misreading| paragraph(&note(misreading))),
            );
            text
        }
        Finding::Tested {
            below,
            cases,
            reason,
        } => {
            let range = match cases {
                0 => "No legal case was within reach.".to_string(),
                _ if names.is_empty() => "It holds as far as it was worked out.".to_string(),
                _ => format!(
                    "It holds for {names} from 0 to {} ({}).",
                    below - 1,
                    counted(cases, "case")
                ),
            };
            format!(
                "Tested only{fixed}: {subject}{}{}",
                paragraph(&range),
                paragraph(&format!("There is no proof: {reason}."))
            )
        }
    }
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
