//! An automaton as a table, with how to read it.

use itertools::Itertools;

use super::document::{Block, Cells};
use crate::answer::{Automaton, Transition};

/// A table with more rows than this is shown only under `explain`.
const FEW_ROWS: usize = 40;

/// As in "00, 11". Each word has a digit of each number.
pub fn label(transition: &Transition) -> Vec<String> {
    let separator = if transition.on.iter().flatten().any(|&digit| digit > 9) {
        ":"
    } else {
        ""
    };
    transition
        .on
        .iter()
        .map(|digits| digits.iter().join(separator))
        .collect()
}

impl Automaton {
    /// What a picture of it shows.
    pub fn caption(&self) -> String {
        format!(
            "The {} of {}",
            if self.has_values {
                "values"
            } else {
                "P-positions"
            },
            self.subject
        )
    }

    pub(super) fn how_to_read(&self) -> String {
        format!(
            "It reads the {} of {} side by side, from the left, with zeros in front.",
            self.digits,
            self.reads.join(", ")
        )
    }
}

pub fn blocks(automaton: &Automaton, is_full: bool) -> Vec<Block> {
    let (yes, worths) = (
        if automaton.has_values { "right" } else { "P" },
        automaton.worths[1].iter().rev().format(", "),
    );
    let row = |(from, state): (usize, &crate::answer::State)| {
        let arrows = state
            .transitions
            .iter()
            .map(|arrow| [label(arrow).join(", "), arrow.to.to_string()]);
        let heading = [
            from.to_string(),
            if state.accepts { yes } else { "" }.to_string(),
        ];
        let headings = std::iter::once(heading).chain(std::iter::repeat(Default::default()));
        headings
            .zip(arrows.pad_using(1, |_| Default::default()))
            .map(|(heading, arrow)| [heading, arrow].concat())
            .collect_vec()
    };
    let rows = automaton
        .states
        .iter()
        .enumerate()
        .flat_map(row)
        .collect_vec();
    if rows.len() > FEW_ROWS && !is_full {
        return vec![Block::Text(format!(
            "Its table has {} rows; `explain formula` shows it.",
            rows.len()
        ))];
    }
    let verdict = match automaton.has_values {
        true => "The value g is right if that ends in a state marked so, and wrong",
        false => "The position is P if that ends in a state marked P, and N",
    };
    let lead = format!(
        "{} The last places are worth {worths}. Start in state 0. {verdict} if it ends in another, or meets digits that are not listed.",
        automaton.how_to_read()
    );
    vec![
        Block::Text(lead),
        Block::Table(Cells::with_words(
            &[1, 2],
            &["state", "", "on the digits", "go to"],
            rows.into_iter(),
        )),
    ]
}
