//! A proof in the words that a student would hand in. In these files, dollar signs enclose expressions.

mod cases;
mod fractions;
mod framing;
mod lemmas;
mod lines;
mod moves;
mod nim;

use std::fmt;

use itertools::Itertools;

use super::math::{self, with_formulas};
use super::outline::Line;
use crate::answer::{Ground, MachineCheck, Point, Proof, ProofStep, ProofStyle};
use crate::error::counted;

pub use lemmas::stated;

const MACHINE: &str = "This is a machine check: it is sure, but there is no argument to hand in.";

/// "0, 2 or 5".
fn alternatives<T: fmt::Display>(items: &[T], last_word: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.to_string(),
        [others @ .., last] => format!("{} {last_word} {last}", others.iter().format(", ")),
    }
}

/// `5`, or `(3, 5)`.
fn tuple<T: fmt::Display>(items: &[T]) -> String {
    match items {
        [only] => only.to_string(),
        _ => format!("({})", items.iter().format(", ")),
    }
}

/// "a, b and c", each as mathematics.
fn listed(expressions: &[String], last_word: &str) -> String {
    alternatives(
        &expressions
            .iter()
            .map(|expression| format!("${expression}$"))
            .collect_vec(),
        last_word,
    )
}

fn worded(step: &ProofStep) -> String {
    with_formulas(&match &step.point {
        Point::Frame(point) => framing::worded(point),
        Point::Cases(point) => cases::worded(point),
        Point::Nim(point) => nim::worded(point),
        Point::Identity(point) => nim::identity(point),
        Point::Lines(point) => lines::worded(point),
        Point::Fractions(point) => fractions::worded(point),
    })
}

impl fmt::Display for ProofStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&math::plain(&worded(self)))
    }
}

/// `is_verbose` adds how the machine checked it.
pub fn lines(proof: &Proof, depth: usize, is_verbose: bool) -> Vec<Line> {
    let mut lines = proof
        .steps
        .iter()
        .map(|step| Line::prose(depth + step.depth, worded(step)))
        .collect_vec();
    let is_calculation = proof
        .steps
        .iter()
        .any(|step| step.ground == Ground::CALCULATION);
    lines.extend(
        (proof.style == ProofStyle::Machine && !is_calculation)
            .then(|| Line::prose(depth, MACHINE)),
    );
    if is_verbose {
        let lemmas = proof
            .lemmas
            .iter()
            .map(|lemma| format!("The machine proved that {}.", stated(lemma)));
        let check = proof.check.iter().map(|MachineCheck { digits, states }| {
            format!("It checked all numbers at once, by automata that read their {digits} (the largest has {}).", counted(states, "state"))
        });
        lines.extend(
            lemmas
                .chain(check)
                .map(|text| Line::prose(depth, with_formulas(&text))),
        );
    }
    lines
}
