//! Tables for games that are partizan or have named endings.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Concern, Engine, Tabulator, evaluated};
use crate::answer::{Grid, OutcomeEntry, Outcomes, Valueless};
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Position, Value};
use crate::theory::Player;

/// Works out the entries of one table.
struct Filler<'e> {
    engine: &'e mut Engine,
    /// For each value. It shrinks once one has been out of reach, as the later ones mostly are too.
    effort: u64,
}

impl Filler<'_> {
    fn entry(&mut self, position: &Position) -> Result<OutcomeEntry> {
        let outcome = self.engine.outcome(position)?;
        let value = self
            .engine
            .if_in_reach(self.effort, |engine| engine.canonical_if_any(position))?;
        if value.is_none() {
            self.effort = (self.effort / 16).max(effort::WARNING);
        }
        let value = value
            .and_then(std::result::Result::ok)
            .map(|value| evaluated(&Value::Canonical(value)));
        self.engine.budget.spend(
            64 + value
                .as_ref()
                .map_or(0, |value| 8 * value.text.len() as u64),
        )?;
        Ok(OutcomeEntry {
            position: position.to_string(),
            outcome,
            value,
            label: String::new(),
            options: Default::default(),
        })
    }
}

impl Tabulator<'_> {
    pub fn outcomes(&mut self, grid: Grid) -> Result<Outcomes> {
        let (budget, nature, mut entries, mut effort) = (
            self.engine.budget.clone(),
            self.game.nature(),
            Vec::new(),
            effort::TABLE_VALUE,
        );
        budget
            .grow(&mut entries, grid.total().try_into().unwrap_or(usize::MAX))
            .map_err(|error: Error| error.help("give a shorter range"))?;
        let task = budget.task(grid.total());
        for place in 0..grid.total() {
            task.reach(place);
            let position = self.position(&grid.numbers(place));
            let mut filler = Filler {
                engine: self.engine,
                effort,
            };
            entries.push(
                match position.and_then(|position| filler.entry(&position)) {
                    Err(error) if error.kind == ErrorKind::Illegal => None,
                    entry => Some(entry?),
                },
            );
            effort = filler.effort;
        }
        Ok(Outcomes {
            title: grid.game.clone(),
            entries,
            grid: Some(grid),
            is_partizan: nature.is_partizan,
            has_values: !nature.has_endings && !self.game.misere,
        })
    }
}

/// `positions` must hold every option of each, and start with the one that they come from.
pub fn reached_outcomes(
    engine: &mut Engine,
    title: String,
    positions: Vec<Position>,
) -> Result<Outcomes> {
    let positions = IndexSet::<Position, FxBuildHasher>::from_iter(positions);
    let (budget, first, mut entries) = (engine.budget.clone(), &positions[0], Vec::new());
    let (task, mut filler) = (
        budget.task(positions.len() as u64),
        Filler {
            engine,
            effort: effort::TABLE_VALUE,
        },
    );
    for position in &positions {
        task.reach(entries.len() as u64);
        let [left, right] = Player::BOTH.map(|player| {
            let options = super::moves::options(&position.with_mover(player), &budget)?;
            Ok::<_, Error>(
                options
                    .iter()
                    .filter_map(|option| positions.get_index_of(option))
                    .unique()
                    .collect(),
            )
        });
        let entry = OutcomeEntry {
            label: position.label(&first.parts[0].game),
            options: [left?, right?],
            ..filler.entry(position)?
        };
        budget.push(&mut entries, Some(entry))?;
    }
    Ok(Outcomes {
        title,
        entries,
        grid: None,
        is_partizan: first.nature().is_partizan,
        has_values: Valueless::of(first).is_none(),
    })
}
