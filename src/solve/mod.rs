//! Values and outcomes from moves: dense tables, search, and backward analysis.

mod derived;
#[cfg(fuzzing)]
mod fuzzing;
mod marks;
mod partizan;
mod search;
mod shape;
mod space;
mod tables;
mod tabling;
#[cfg(test)]
mod tests;

use std::collections::hash_map::Entry;
use std::rc::Rc;

pub use derived::Shortcuts;
#[cfg(fuzzing)]
pub use fuzzing::resume_from;
use rustc_hash::FxHashMap;
use search::retrograde::Loopy;
use search::sums::PartGraph;
use shape::Profile;
use space::Space;
use tables::lines::Lines;
pub use tables::stored::Store;

use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{GO_ON, STOP};
use crate::ir::{Instance, Part};
use crate::linear::Form;
use crate::theory::{Grundy, Outcome};

/// A pile this large is taken to have too many options to go through, if it has more than a few.
pub const VAST_PILE: i64 = 1 << 36;

/// How much of a position's value is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// Only whether it is 0; any other value may be given as 1.
    Outcome,
    Value,
}

/// What a limited try at a position came to.
pub enum Attempt {
    Solved(Grundy),
    /// The steps ran out. With whether it had come to filling a table, rather than to search.
    Unfinished {
        is_tabling: bool,
    },
}

#[derive(Default)]
pub struct Solver {
    spaces: Vec<Space>,
    space_index: FxHashMap<(Option<u64>, usize, bool), usize>,
    profiles: FxHashMap<(u64, usize), Rc<Profile>>,
    parts: PartGraph,
    loopy: Loopy,
    pub partizan: partizan::Partizan,
    pub store: Option<Rc<dyn tables::stored::Store>>,
}

impl Solver {
    fn profile(
        &mut self,
        game: &Rc<Instance>,
        arity: usize,
        budget: &Budget,
    ) -> Result<Rc<Profile>> {
        Ok(match self.profiles.entry((game.id, arity)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(Profile::of(game, arity, budget)?).clone(),
        })
    }

    pub fn form(&mut self, game: &Rc<Instance>, arity: usize, budget: &Budget) -> Result<Rc<Form>> {
        match game.rules.stands_for {
            Some(_) => Form::new(game, arity, budget).map(Rc::new),
            None => Ok(self.profile(game, arity, budget)?.shapes.form.clone()),
        }
    }

    fn space(
        &mut self,
        game: Option<&Rc<Instance>>,
        arity: usize,
        misere: bool,
        budget: &Budget,
    ) -> Result<usize> {
        let key = (game.map(|game| game.id), arity, misere);
        if let Some(&index) = self.space_index.get(&key) {
            return Ok(index);
        }
        let profile = game
            .map(|game| self.profile(game, arity, budget))
            .transpose()?;
        let mut space = Space::new(profile, arity, misere);
        if let Some(store) = &self.store {
            space.attach(store, budget)?;
        }
        self.spaces.push(space);
        self.space_index.insert(key, self.spaces.len() - 1);
        Ok(self.spaces.len() - 1)
    }

    /// The value of one part, or of a misère sum. With `Want::Outcome` only its outcome is right.
    pub fn solve(
        &mut self,
        parts: &[Part],
        misere: bool,
        want: Want,
        budget: &Budget,
    ) -> Result<Grundy> {
        self.solve_noting(parts, (misere, want), &mut false, budget)
    }

    /// The same within about `steps` steps.
    pub fn attempt(
        &mut self,
        steps: u64,
        parts: &[Part],
        play: (bool, Want),
        budget: &Budget,
    ) -> Result<Attempt> {
        let mut is_tabling = false;
        let found = budget.attempt(steps, || {
            self.solve_noting(parts, play, &mut is_tabling, budget)
        })?;
        Ok(found.map_or(Attempt::Unfinished { is_tabling }, Attempt::Solved))
    }

    fn solve_noting(
        &mut self,
        parts: &[Part],
        (misere, want): (bool, Want),
        is_tabling: &mut bool,
        budget: &Budget,
    ) -> Result<Grundy> {
        if !self.loopy.is_empty()
            && let Some(known) = self
                .loopy
                .known(&self.parts.state(parts, budget)?, misere, want)
        {
            return Ok(known);
        }
        let value = match parts {
            _ if parts.iter().any(|part| part.game.rules.has_objects()) => {
                self.solve_objects(parts, (misere, want), is_tabling, budget)?
            }
            _ => self.solve_reduced(parts, (misere, want), is_tabling, budget)?,
        };
        if let Some(value) = value {
            return Ok(Grundy::Finite(value.into()));
        }
        if let Some(coin) = parts
            .iter()
            .find(|part| part.game.rules.coins.is_some() && !misere)
        {
            return Err(Error::input(format!(
                "play from {coin} can go on for ever, so the values of its coins do not add"
            ))
            .help("in a game of `coins`, let a move turn only coins that come before its head"));
        }
        let state = self.parts.state(parts, budget)?;
        self.loopy
            .solve(&mut self.parts, state, misere, want, budget)
    }

    /// `None` if play can return to a position.
    fn solve_objects(
        &mut self,
        parts: &[Part],
        (misere, want): (bool, Want),
        is_tabling: &mut bool,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        if let ([part], false) = (parts, misere)
            && let Some(value) = self.parts.shortcuts.value(part, want, budget)?
        {
            return Ok(Some(value));
        }
        let pieces = self.parts.shortcuts.reduced(parts, budget)?;
        if misere {
            return self.solve_reduced(&pieces, (misere, want), is_tabling, budget);
        }
        let (want, mut sum) = (if pieces.len() == 1 { want } else { Want::Value }, 0);
        for piece in pieces.chunks(1) {
            // A piece may fit a mask, or have no move that opens another, where the whole does not.
            let quick = if piece == parts {
                None
            } else {
                self.parts.shortcuts.value(&piece[0], want, budget)?
            };
            match quick.map_or_else(
                || self.solve_reduced(piece, (false, want), is_tabling, budget),
                |value| Ok(Some(value)),
            )? {
                Some(value) => sum ^= value,
                None => return Ok(None),
            }
        }
        Ok(Some(sum))
    }

    /// The same for one part, or a misère sum, to which no shortcut is left to apply.
    fn solve_reduced(
        &mut self,
        parts: &[Part],
        (misere, want): (bool, Want),
        is_tabling: &mut bool,
        budget: &Budget,
    ) -> Result<Option<u32>> {
        if let [part] = parts {
            let space = self.space(Some(&part.game), part.fields.len(), misere, budget)?;
            return self.solve_part(space, &part.fields, want, is_tabling, budget);
        }
        let key = search::sums::key(&self.parts.state(parts, budget)?);
        let space = self.space(None, key.len(), misere, budget)?;
        self.search(space, &key, want, budget)
    }

    /// An empty table of the P-positions up to a corner, if its game is one of rays and the table fits in memory.
    pub fn lines(&mut self, corner: &Part, budget: &Budget) -> Result<Option<Lines>> {
        let (profile, sizes) = (
            self.profile(&corner.game, corner.fields.len(), budget)?,
            Vec::from_iter(corner.fields.iter().map(|field| field.saturating_add(1))),
        );
        Ok(Lines::new(&profile.shapes, &sizes)
            .filter(|lines| tables::choice::has_room(lines, 8 * lines.rows(), budget)))
    }

    pub fn shortcuts(&mut self) -> &mut Shortcuts {
        &mut self.parts.shortcuts
    }

    /// Whether finding this position's value met a way for play to return to a position.
    pub fn can_repeat(&mut self, parts: &[Part], misere: bool, budget: &Budget) -> Result<bool> {
        Ok(!self.loopy.is_empty()
            && self
                .loopy
                .has_cycle_from(&self.parts.state(parts, budget)?, misere))
    }

    /// The outcome and the moves left with best play, from the graph of whole positions.
    pub fn remoteness(
        &mut self,
        parts: &[Part],
        misere: bool,
        budget: &Budget,
    ) -> Result<(Outcome, u32)> {
        let state = self.parts.state(parts, budget)?;
        self.loopy
            .remoteness(&mut self.parts, state, misere, budget)
    }

    /// Up to two options that are one part like `option`, found without listing them all.
    /// With `is_last_known` they are `option` itself; without, any `last` will do.
    pub fn options_like(
        &mut self,
        (part, mover): (&Part, Option<crate::theory::Player>),
        option: &Part,
        is_last_known: bool,
        budget: &Budget,
    ) -> Result<Vec<Part>> {
        let known = if is_last_known {
            &option.fields
        } else {
            option.declared()
        };
        let (profile, mut found) = (
            self.profile(&part.game, part.fields.len(), budget)?,
            Vec::new(),
        );
        let _ = profile.shapes.all.open_to(mover).each_run(&part.fields, budget, &mut |run| { if matches!(run.parts, [(game, arity)] if game.id == option.game.id && *arity == option.fields.len()) {
      for numbers in run.starting_with(known) {
         let like = Part::new(&option.game, &numbers);
         if !found.contains(&like) { found.push(like); }
      }
   }
   let most = if known.len() == option.fields.len() { 1 } else { 2 };
   if found.len() >= most { STOP } else { GO_ON }
 })?;
        Ok(found)
    }

    /// At least the count of a part's options, found without listing them.
    pub fn most_options(&mut self, part: &Part, budget: &Budget) -> Result<u64> {
        let (profile, mut count) = (self.profile(&part.game, part.fields.len(), budget)?, 0u64);
        let _ = profile
            .shapes
            .all
            .each_run(&part.fields, budget, &mut |run| {
                count = count.saturating_add(run.size());
                GO_ON
            })?;
        Ok(count)
    }

    fn space_of(&self, part: &Part, misere: bool) -> Option<&Space> {
        self.space_index
            .get(&(Some(part.game.id), part.fields.len(), misere))
            .map(|&index| &self.spaces[index])
    }

    /// How the value of a part, or of a misère sum, has been found.
    pub fn method(&self, parts: &[Part], misere: bool) -> String {
        match parts {
            [part] if !misere && let Some(method) = self.parts.shortcuts.method(&part.game) => {
                method.to_string()
            }
            [part] if let Some(space) = self.space_of(part, misere) => space.method(&part.fields),
            [_] => "search".to_string(),
            _ => "search of the whole sum".to_string(),
        }
    }

    /// A line for each table and search so far.
    pub fn methods(&self) -> impl Iterator<Item = String> {
        self.spaces
            .iter()
            .filter(|space| {
                space
                    .profile
                    .as_ref()
                    .is_none_or(|profile| !profile.shapes.form.game.is_unwritten())
            })
            .flat_map(Space::methods)
            .chain(self.parts.shortcuts.methods())
            .chain(self.partizan.method())
    }

    /// Adds what a table holds of up to `most` positions: this one, and those with a larger last number.
    pub fn read(&self, part: &Part, misere: bool, want: Want, most: usize, values: &mut Vec<i64>) {
        if let Some(table) = self
            .space_of(part, misere)
            .and_then(|space| space.table_with(&part.fields, want))
        {
            table.read(&part.fields, most, values);
        }
    }

    /// Saves the tables that have grown, if there is a store.
    pub fn save(&mut self) {
        self.spaces.iter_mut().for_each(Space::save);
    }

    /// Drops every table, to make room.
    pub fn forget(&mut self) {
        self.save();
        let games = self.parts.shortcuts.games();
        *self = Solver {
            store: self.store.take(),
            ..Solver::default()
        };
        games
            .iter()
            .filter_map(|game| game.rules.layout.objects())
            .for_each(crate::ir::Objects::release_unused);
    }
}

pub fn out_of_reach(position: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("{position} is out of reach: it is too large to search"),
    )
    .help("ask about a smaller position")
}
