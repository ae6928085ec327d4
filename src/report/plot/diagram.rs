//! Positions and their moves, as every picture of them needs them.

use itertools::Itertools;

use crate::answer::{Outcome, OutcomeEntry, Outcomes, Player, Reach};
use crate::report::table;

const LONGEST_VALUE: usize = 24;

pub struct Diagram<'d> {
    pub title: &'d str,
    pub boxes: Vec<PositionBox<'d>>,
    pub note: Option<&'static str>,
}

pub struct PositionBox<'d> {
    pub label: &'d str,
    /// What is written beside that.
    pub value: String,
    pub outcome: Outcome,
    /// Each option, with the player whose it is alone.
    pub arrows: Vec<(usize, Option<Player>)>,
}

impl<'d> Diagram<'d> {
    pub fn of_reach(reach: &'d Reach) -> Diagram<'d> {
        let boxes = reach.nodes.iter().map(|node| PositionBox {
            label: &node.label,
            value: format!("g = {}", node.value),
            outcome: node.value.outcome(),
            arrows: node.options.iter().map(|&option| (option, None)).collect(),
        });
        Diagram {
            title: &reach.title,
            boxes: boxes.collect(),
            note: table::order_note(reach),
        }
    }

    pub fn of_outcomes(outcomes: &'d Outcomes) -> Diagram<'d> {
        let value = |entry: &OutcomeEntry| {
            entry
                .value
                .iter()
                .map(|_| format!(", {}", entry.value_text(LONGEST_VALUE)))
                .join("")
        };
        let boxes = outcomes.entries.iter().flatten().map(|entry| PositionBox {
            label: &entry.label,
            value: format!("{}{}", entry.outcome, value(entry)),
            outcome: entry.outcome,
            arrows: entry.arrows().collect(),
        });
        Diagram {
            title: &outcomes.title,
            boxes: boxes.collect(),
            note: None,
        }
    }

    #[cfg(feature = "pictures")]
    pub fn has_owners(&self) -> bool {
        self.boxes
            .iter()
            .flat_map(|own| &own.arrows)
            .any(|(_, owner)| owner.is_some())
    }
}

/// For each position, from its options, the most moves that are left. `None` if it can reach a cycle.
pub fn heights(options: &[Vec<usize>]) -> Vec<Option<usize>> {
    let (mut heights, mut before) = (vec![None::<usize>; options.len()], Vec::new());
    while heights != before {
        before = heights.clone();
        for (place, own) in options.iter().enumerate().rev() {
            heights[place] = own.iter().try_fold(0, |height, &option| {
                Some((heights[option]? + 1).max(height))
            });
        }
    }
    heights
}
