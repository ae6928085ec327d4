//! The warning for a game that keeps whose turn it is in a field, once it is added or splits.

use indexmap::IndexSet;

use super::Engine;
use crate::budget::Budget;
use crate::effort;
use crate::error::{Error, Result, unless_faulty};
use crate::eval::{Evaluator, GO_ON, STOP};
use crate::ir::Part;
use crate::operators::FieldKind;

/// The moves that are looked at from a position, and the positions that are tried before a game is let be.
const MOST_MOVES: usize = 64;
const MOST_TRIES: u8 = 16;

#[derive(Clone, Copy)]
pub(super) enum Suspicion {
    /// So many positions have had too few moves to tell.
    Open(u8),
    Flips {
        field: usize,
        splits: bool,
    },
}

const CLEARED: Suspicion = Suspicion::Open(MOST_TRIES);

/// `None` if it cannot yet be told.
fn examine(first: &Part, budget: &Budget) -> Result<Option<Suspicion>> {
    let (mut met, mut changes, mut splits, mut next) =
        (IndexSet::from([first.clone()]), Vec::new(), false, 0);
    while let Some(from) = met
        .get_index(next)
        .filter(|_| changes.len() < MOST_MOVES)
        .cloned()
    {
        let before = changes.len();
        let _ = Evaluator::for_rules(budget).each_move(&from, &mut |offer| {
            splits |= offer.result.len() > 1;
            for to in offer.result.iter().filter(|to| to.game.id == from.game.id) {
                changes.push([from.fields.clone(), to.fields.clone()]);
                met.insert(to.clone());
            }
            if changes.len() - before < MOST_MOVES / 8 {
                GO_ON
            } else {
                STOP
            }
        })?;
        next += 1;
    }
    let rules = &first.game.rules;
    let flips = |&field: &usize| {
        let swaps = |pair: [i64; 2]| {
            changes.iter().all(|[from, to]| {
                pair == [from[field], to[field]] || pair == [to[field], from[field]]
            })
        };
        rules.fields[field].kind == FieldKind::Number && (swaps([0, 1]) || swaps([1, 2]))
    };
    let flipped: Vec<usize> = (0..rules.scalar_count()).filter(flips).collect();
    let goes_both_ways = |&&field: &&usize| {
        changes
            .iter()
            .any(|[from, _]| from[field] != first.fields[field])
    };
    Ok(flipped
        .iter()
        .find(goes_both_ways)
        .map(|&field| Suspicion::Flips { field, splits })
        .or(flipped.is_empty().then_some(CLEARED)))
}

impl Engine {
    pub(super) fn watch_for_turn_fields(&mut self, parts: &[Part]) -> Result<()> {
        for part in parts.iter().filter(|part| part.game.rules.fields.len() > 1) {
            let (rules, budget) = (&part.game.rules, &self.budget);
            if parts.len() == 1 && rules.clauses.iter().all(|clause| clause.leaves_one_part()) {
                continue;
            }
            let suspicion = self
                .suspicions
                .entry(part.game.id)
                .or_insert(Suspicion::Open(0));
            if let Suspicion::Open(tries @ ..MOST_TRIES) = *suspicion {
                let found = match unless_faulty(
                    budget.attempt(effort::WARNING, || examine(part, budget)),
                ) {
                    Err(error) if error.is_stop() => return Err(error),
                    found => found.ok().flatten().unwrap_or(Some(CLEARED)),
                };
                *suspicion = found.unwrap_or(Suspicion::Open(tries + 1));
            }
            if let Suspicion::Flips { field, splits } = *suspicion
                && (splits || parts.len() > 1)
            {
                let message = format!(
                    "every move of `{}` flips `{}`, but in a sum each part then has a turn of its own",
                    part.game, rules.fields[field].name
                );
                budget.assumptions.remark(Error::input(message).at(&rules.clauses[0].span).help(
                    "if that field says whose turn it is, leave it out, and mark each player's moves: `left: take 1; right: take 2`",
                ));
            }
        }
        Ok(())
    }
}
