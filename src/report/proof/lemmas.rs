//! What has been proved about a game, in a phrase.

use std::fmt;

use itertools::Itertools;

use super::alternatives;
use crate::answer::{Content, Lemma, MachineCheck, PPositions};
use crate::error::counted;
use crate::theory::Periodicity;

fn first_few(numbers: &[i64], last_word: &str) -> String {
    match numbers.len() {
        0..=40 => alternatives(numbers, last_word),
        count => format!(
            "{}, … {last_word} {} ({count} in all)",
            numbers[..20].iter().format(", "),
            numbers[count - 1]
        ),
    }
}

/// As in "n mod 7 is 0 or 3".
impl fmt::Display for PPositions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PPositions {
            pile: n,
            modulus,
            remainders,
            missing,
            extra,
        } = self;
        match (&remainders[..], modulus) {
            ([], _) if extra.is_empty() => return write!(f, "there are none"),
            ([], _) => return write!(f, "only {n} = {}", first_few(extra, "and")),
            (_, 1) => write!(f, "every {n}"),
            ([0], 2) => write!(f, "{n} is even"),
            ([1], 2) => write!(f, "{n} is odd"),
            _ => write!(f, "{n} mod {modulus} is {}", first_few(remainders, "or")),
        }?;
        if !missing.is_empty() {
            write!(f, ", but not {n} = {}", first_few(missing, "or"))?;
        }
        if !extra.is_empty() {
            write!(f, ", and also {n} = {}", first_few(extra, "and"))?;
        }
        Ok(())
    }
}

/// As in "for fifteen(n), `P iff n mod 3 == 0`".
impl fmt::Display for Lemma {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "for {}, {}", self.subject, self.claim())
    }
}

impl Lemma {
    /// What it says of its subject, in a phrase.
    pub fn claim(&self) -> String {
        match &self.content {
            Content::Period(
                Periodicity {
                    period,
                    preperiod,
                    saltus,
                },
                p_positions,
            ) => {
                let rise = if *saltus > 0 {
                    format!(", rising by {saltus}")
                } else {
                    String::new()
                };
                let what = if self.has_values {
                    "values"
                } else {
                    "outcomes"
                };
                format!(
                    "the {what} have period {period}{rise} from {} = {preperiod} on (P-positions: {p_positions})",
                    p_positions.pile
                )
            }
            Content::Outcomes(
                Periodicity {
                    period, preperiod, ..
                },
                classes,
            ) => format!(
                "the outcomes have period {period} from the pile {preperiod} on ({})",
                classes
                    .iter()
                    .map(|(class, piles)| format!("{class}: {piles}"))
                    .format("; ")
            ),
            Content::Formula(text) => format!("`{text}`"),
            Content::Automaton(MachineCheck { digits, states }) => format!(
                "the {} are given by an automaton with {} that reads {digits}, inferred from a table",
                if self.has_values {
                    "values"
                } else {
                    "P-positions"
                },
                counted(states, "state")
            ),
        }
    }
}

/// The same with its formula as mathematics.
pub fn stated(lemma: &Lemma) -> String {
    let condition: String = lemma
        .condition
        .iter()
        .map(|condition| format!("where ${condition}$, "))
        .collect();
    condition
        + &match &lemma.content {
            Content::Formula(text) if let Some(condition) = text.strip_prefix("P iff ") => {
                format!("${}$ is P just when ${condition}$", lemma.subject)
            }
            Content::Formula(text) if let Some(value) = text.strip_prefix("g == ") => {
                format!("$g({}) == {value}$", lemma.subject)
            }
            Content::Formula(text) if text.contains(&lemma.subject) => format!("${text}$"),
            Content::Formula(text) => format!("for ${}$, ${text}$", lemma.subject),
            _ => format!("for ${}$, {}", lemma.subject, lemma.claim()),
        }
}
