//! Tables of outcomes and canonical forms, for people and for programs.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::document::{Block, Cells};
use super::{Format, Style, export, table};
use crate::answer::{Data, Grid, Outcome, OutcomeEntry, Outcomes};

/// In characters: a value in a row of its own, and in a grid.
const LONGEST_IN_ROW: usize = 70;
const LONGEST_IN_GRID: usize = 14;

pub fn meaning(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::L => "Left wins",
        Outcome::R => "Right wins",
        Outcome::N => "whoever starts wins",
        Outcome::P => "whoever starts loses",
        Outcome::D => "a draw",
    }
}

impl OutcomeEntry {
    /// Cut after `most` characters.
    pub(super) fn value_text(&self, most: usize) -> String {
        match &self.value {
            Some(value) if value.text.chars().count() > most => {
                value.text.chars().take(most - 1).chain(['…']).collect()
            }
            Some(value) => value.text.clone(),
            None => "?".to_string(),
        }
    }
}

impl Outcomes {
    pub(super) fn heading(&self) -> String {
        self.grid.as_ref().map_or(self.title.clone(), table::title)
    }

    pub(super) fn shows_values(&self) -> bool {
        self.has_values
            && self
                .entries
                .iter()
                .flatten()
                .any(|entry| entry.value.is_some())
    }

    /// Those that occur.
    pub(super) fn classes(&self) -> Vec<Outcome> {
        let all = [Outcome::L, Outcome::R, Outcome::N, Outcome::P, Outcome::D].into_iter();
        all.filter(|class| {
            self.entries
                .iter()
                .flatten()
                .any(|entry| entry.outcome == *class)
        })
        .collect()
    }

    /// What its letters mean.
    pub(super) fn key(&self) -> String {
        self.classes()
            .into_iter()
            .map(|class| format!("{class}: {}", meaning(class)))
            .join("; ")
    }

    fn columns(&self) -> Vec<&str> {
        let places = self.grid.as_ref().map_or(vec!["position"], |grid| {
            grid.axes.iter().map(|axis| axis.name.as_str()).collect()
        });
        places
            .into_iter()
            .chain(["outcome"])
            .chain(self.has_values.then_some("value"))
            .collect()
    }

    /// Each legal position, with its numbers if it lies in a box.
    fn rows(&self) -> impl Iterator<Item = (Option<Vec<i64>>, &OutcomeEntry)> {
        let numbers = |place: u64| self.grid.as_ref().map(|grid| grid.numbers(place).to_vec());
        self.entries
            .iter()
            .zip(0..)
            .filter_map(move |(entry, place)| Some((numbers(place), entry.as_ref()?)))
    }
}

pub fn blocks(outcomes: &Outcomes, style: Style) -> Vec<Block> {
    let tables = match &outcomes.grid {
        None => vec![Block::Table(positions(outcomes, false))],
        Some(grid)
            if grid.varying().len() == 2
                || grid.varying().len() == 1 && !outcomes.shows_values() =>
        {
            grids(outcomes, grid, style)
        }
        Some(_) => vec![Block::Table(listed(outcomes))],
    };
    let lacks_some = outcomes.shows_values()
        && outcomes
            .entries
            .iter()
            .flatten()
            .any(|entry| entry.value.is_none());
    let key = outcomes.key()
        + if lacks_some {
            "; ?: no value, or none within reach."
        } else {
            "."
        };
    [Block::Text(outcomes.heading())]
        .into_iter()
        .chain(tables)
        .chain((key.len() > 1).then_some(Block::Text(key)))
        .collect()
}

fn grids(outcomes: &Outcomes, grid: &Grid, style: Style) -> Vec<Block> {
    let each = |illegal: &str, text: &dyn Fn(&OutcomeEntry) -> String| {
        outcomes
            .entries
            .iter()
            .map(|entry| entry.as_ref().map_or(illegal.to_string(), text))
            .collect_vec()
    };
    let positions = || each("", &|entry| entry.position.clone());
    let mut blocks = table::laid_out(
        grid,
        "outcome",
        &each("·", &|entry| entry.outcome.to_string()),
        positions,
        style,
    );
    if outcomes.shows_values() {
        let (values, style) = (
            each("·", &|entry| entry.value_text(LONGEST_IN_GRID)),
            Style {
                cuts_wide_grids: style.format == Format::Text,
                ..style
            },
        );
        blocks.push(Block::Text("Their values:".to_string()));
        blocks.extend(table::laid_out(grid, "value", &values, positions, style));
    }
    blocks
}

fn listed(outcomes: &Outcomes) -> Cells {
    let mut heading = outcomes.columns();
    heading.truncate(heading.len() - usize::from(outcomes.has_values && !outcomes.shows_values()));
    let row = |(numbers, entry): (Option<Vec<i64>>, &OutcomeEntry)| {
        let numbers = numbers
            .into_iter()
            .flatten()
            .map(|number| number.to_string());
        numbers
            .chain([entry.outcome.to_string(), entry.value_text(LONGEST_IN_ROW)])
            .take(heading.len())
            .collect()
    };
    let first_word = outcomes.grid.as_ref().map_or(0, |grid| grid.axes.len());
    let positions = outcomes
        .rows()
        .map(|(_, entry)| vec![entry.position.clone(); heading.len()]);
    Cells {
        positions: std::iter::once(Vec::new()).chain(positions).collect(),
        ..Cells::with_words(
            &[first_word, first_word + 1],
            &heading,
            outcomes.rows().map(row),
        )
    }
}

/// With `is_rising`, each position comes after its options, where cycles allow that.
pub fn positions(outcomes: &Outcomes, is_rising: bool) -> Cells {
    let (entries, shows_values) = (
        outcomes.entries.iter().flatten().collect_vec(),
        outcomes.shows_values(),
    );
    let moves: &[&str] = if outcomes.is_partizan {
        &["Left moves to", "Right moves to"]
    } else {
        &["moves to"]
    };
    let heading = [
        &["position", "outcome", "value"][..2 + usize::from(shows_values)],
        moves,
    ]
    .concat();
    let options = |places: &Vec<usize>| {
        table::options(
            places.iter().map(|&place| entries[place].label.as_str()),
            "none",
        )
    };
    let row = |entry: &OutcomeEntry| {
        let known = [table::bracketed(&entry.label), entry.outcome.to_string()]
            .into_iter()
            .chain(shows_values.then(|| entry.value_text(LONGEST_IN_ROW / 2)));
        known
            .chain(entry.options[..moves.len()].iter().map(options))
            .collect()
    };
    let heights = super::plot::heights(
        &entries
            .iter()
            .filter(|_| is_rising)
            .map(|entry| entry.options.concat())
            .collect_vec(),
    );
    let order = (0..entries.len())
        .sorted_by_key(|&place| {
            heights
                .get(place)
                .map(|height| height.unwrap_or(usize::MAX))
        })
        .collect_vec();
    Cells {
        positions: std::iter::once(Vec::new())
            .chain(
                order
                    .iter()
                    .map(|&place| vec![entries[place].position.clone(); 2]),
            )
            .collect(),
        ..Cells::with_words(
            &[0, 1, 2, 3, 4],
            &heading,
            order.iter().map(|&place| row(entries[place])),
        )
    }
}

pub fn csv(outcomes: &Outcomes) -> String {
    let record = |(numbers, entry): (Option<Vec<i64>>, &OutcomeEntry)| {
        let place = numbers.map_or_else(
            || vec![export::text_cell(&entry.position)],
            |numbers| numbers.iter().map(i64::to_string).collect(),
        );
        let value = entry.value.as_ref().map(|value| {
            if matches!(value.data, Data::Whole(_)) {
                value.text.clone()
            } else {
                export::text_cell(&value.text)
            }
        });
        place
            .into_iter()
            .chain([entry.outcome.to_string()])
            .chain(outcomes.has_values.then(|| value.unwrap_or_default()))
            .collect()
    };
    export::csv_text(
        std::iter::once(
            outcomes
                .columns()
                .into_iter()
                .map(export::text_cell)
                .collect(),
        )
        .chain(outcomes.rows().map(record)),
    )
}

impl serde::Serialize for Outcomes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let row = |(numbers, entry): (Option<Vec<i64>>, &OutcomeEntry)| {
            let place = numbers.map_or_else(
                || vec![json!(entry.position)],
                |numbers| numbers.into_iter().map(Json::from).collect(),
            );
            place
                .into_iter()
                .chain([json!(entry.outcome)])
                .chain(self.has_values.then(|| json!(entry.value)))
                .collect::<Json>()
        };
        let mut object =
            json!({ "columns": self.columns(), "rows": self.rows().map(row).collect::<Json>() });
        if self.grid.is_some() {
            object["game"] = self.title.clone().into();
        }
        object.serialize(serializer)
    }
}
