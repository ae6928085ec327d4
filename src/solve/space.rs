//! What is known about the positions of one game that have the same count of numbers and the same
//! way of ending.

use std::cell::Cell;
use std::rc::Rc;

use super::marks::Marks;
use super::search::memo::Memo;
use super::shape::moves::Shapes;
use super::tables::choice;
use super::tables::stored::{self, Key, Store};
use super::tables::table::Table;
use super::{Profile, Want};
use crate::budget::Budget;
use crate::error::Result;
use crate::eval::GO_ON;

/// A shorter table is quicker to work out again than to keep.
const SHORTEST_SAVED: u64 = 1000;

/// How many values at each end of a saved table are worked out again.
const SPOT_CHECKS: i64 = 32;

pub struct Space {
    /// Absent for sums that are searched whole, whose numbers identify their parts.
    pub profile: Option<Rc<Profile>>,
    pub arity: usize,
    pub misere: bool,
    pub memo: Memo,
    /// One for each `Want`.
    pub tables: [Option<Box<dyn Table>>; 2],
    /// A table has met a move that it cannot follow, so only search can go further.
    pub search_only: bool,
    /// Steps spent on search since the last table was filled.
    pub rent: u64,
    /// One for each table, or none.
    files: Vec<File>,
}

struct File {
    store: Rc<dyn Store>,
    key: Key,
    /// The cells that it holds.
    len: u64,
}

impl Space {
    pub fn new(profile: Option<Rc<Profile>>, arity: usize, misere: bool) -> Space {
        let search_only = !profile
            .as_ref()
            .is_some_and(|profile| profile.may_fit_table());
        Space {
            profile,
            arity,
            misere,
            memo: Memo::new(arity),
            tables: [None, None],
            search_only,
            rent: 0,
            files: Vec::new(),
        }
    }

    #[inline]
    pub fn known(&self, fields: &[i64], want: Want) -> Option<u32> {
        let tabled = |want: Want| self.tables[want as usize].as_ref()?.get(fields);
        tabled(Want::Value)
            .or_else(|| tabled(want))
            .or_else(|| self.memo.get(fields).answer(want))
    }

    pub fn table_with(&self, fields: &[i64], want: Want) -> Option<&dyn Table> {
        let tables = [Want::Value, want]
            .into_iter()
            .filter_map(|want| self.tables[want as usize].as_deref());
        tables
            .into_iter()
            .find(|table| table.index(fields).is_some_and(|index| index < table.len()))
    }

    fn search_method(&self) -> String {
        self.profile
            .as_ref()
            .map_or("search of whole sums".to_string(), |profile| {
                format!("search, with {}", profile.shapes.all.method())
            })
    }

    pub fn method(&self, fields: &[i64]) -> String {
        let table = self
            .table_with(fields, Want::Outcome)
            .filter(|table| table.get(fields).is_some());
        table.map_or_else(|| self.search_method(), Table::method)
    }

    pub fn methods(&self) -> impl Iterator<Item = String> {
        let game = self
            .profile
            .as_ref()
            .map_or("misère sums".to_string(), |profile| {
                profile.shapes.form.game.to_string()
            });
        let tables = self
            .tables
            .iter()
            .flatten()
            .map(|table| format!("{} ({} cells)", table.method(), table.len()));
        tables
            .chain((!self.memo.is_empty()).then(|| self.search_method()))
            .map(move |method| format!("{game}: {method}"))
    }

    pub fn is_stored(&self) -> bool {
        !self.files.is_empty()
    }

    /// Takes up the tables that a store has for these profile, and saves them there from now on.
    pub fn attach(&mut self, store: &Rc<dyn Store>, budget: &Budget) -> Result<()> {
        let Some(profile) = self
            .profile
            .as_ref()
            .filter(|_| self.arity == 1 && !self.search_only)
        else {
            return Ok(());
        };
        for want in [Want::Outcome, Want::Value] {
            let Some(key) = Key::of(&profile.shapes.form.game, want, self.misere) else {
                break;
            };
            let (name, slot) = (key.file_name(), &mut self.tables[want as usize]);
            let refused = Cell::new(None);
            let bytes = store.load(&name, &|bytes| {
                budget
                    .reserve(bytes)
                    .map_err(|error| refused.set(Some(error)))
                    .is_ok()
            });
            refused.take().map_or(Ok(()), Err)?;
            match bytes.as_ref().map(|bytes| key.open(bytes)) {
                Some(Ok(saved)) => {
                    *slot = choice::empty(profile, &[1], (want, self.misere), budget)?;
                    slot.iter_mut()
                        .try_for_each(|table| table.resume(&saved, budget))?;
                    if let Some(table) = slot.as_deref()
                        && !follows_rules(table, &profile.shapes, (want, self.misere), budget)?
                    {
                        store.reject(&name, "its values do not follow from the rules");
                        *slot = None;
                    }
                }
                Some(Err(reason)) => store.reject(&name, reason),
                None => {}
            }
            self.files.push(File {
                store: store.clone(),
                key,
                len: slot.as_ref().map_or(0, |table| table.len()),
            });
        }
        Ok(())
    }

    pub fn save(&mut self) {
        for (file, table) in self.files.iter_mut().zip(&self.tables) {
            if let Some(table) = table
                .as_deref()
                .filter(|table| table.len() > file.len.max(SHORTEST_SAVED))
            {
                file.store.save(
                    &file.key.file_name(),
                    &mut |output| stored::write(table, &file.key, output),
                    &|other| file.key.cells_in(other) >= Some(table.len()),
                );
                file.len = table.len();
            }
        }
    }
}

/// Works out a few of a saved table's values from the others. An earlier release could miss moves of
/// a clause with no linear form, and running such a clause also shows what its values assume.
fn follows_rules(
    table: &dyn Table,
    shapes: &Shapes,
    (want, misere): (Want, bool),
    budget: &Budget,
) -> Result<bool> {
    let len = table.len() as i64;
    let piles = (0..SPOT_CHECKS).chain((len - SPOT_CHECKS).max(0)..len);
    for pile in piles.filter(|_| !shapes.all.opaque().is_empty()) {
        let Some(saved) = table.get(&[pile]) else {
            continue;
        };
        let (mut values, mut has_move) = (Marks::default(), false);
        values.clear();
        let ran = shapes.all.each_run(&[pile], budget, &mut |run| {
            run.each(|piles| {
                budget.spend(8)?;
                let mut parts = piles.iter().map(|&pile| table.get(&[pile]));
                // A part with no value is illegal, and then this is no move.
                if let Some(sum) = parts.try_fold(0, |sum, value| Some(sum ^ value?)) {
                    values.mark(if piles.is_empty() { misere.into() } else { sum });
                    has_move = true;
                }
                GO_ON
            })
        });
        let value = if has_move {
            values.least_unmarked()
        } else {
            misere.into()
        };
        match ran {
            Err(error) if !error.is_fault() => return Err(error),
            Ok(_) if value == saved || want == Want::Outcome && value.min(1) == saved.min(1) => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}
