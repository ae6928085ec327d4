//! Shortcuts for boards, sets and graphs, each derived from the rules and used only where it is sound.
//!
//! Any search may replace a part by its `reduced` parts. In normal play, where a move can only rule
//! others out, `value` answers by itself, on bit masks.

mod conflicts;
mod covering;
mod covers;
mod locality;
mod masks;
mod nimbers;
mod patterns;
mod placements;
mod removals;
mod rivals;
mod sight;
mod structure;

use std::collections::hash_map::Entry;
use std::rc::Rc;

use conflicts::{Conflicts, Pairing};
pub use covers::{Cover, Covers};
use indexmap::IndexMap;
use nimbers::{Forms, Nimbers};
use placements::Placements;
use removals::Removals;
use rustc_hash::{FxHashMap, FxHashSet};
use structure::Structure;

use super::Want;
use crate::budget::Budget;
use crate::effort;
use crate::error::{ErrorKind, Result, unless_faulty};
use crate::ir::{
    Cell, Clause, ClauseStep, Expr, ExprKind, Instance, Part, SELF_SLOT, Step, Symmetry, Target,
};

#[derive(Default)]
pub struct Shortcuts {
    structures: FxHashMap<u64, (Rc<Instance>, Structure)>,
    /// By a game's patterns, and the size of its board.
    coverings: FxHashMap<(*const structure::Worked, Cell), Option<Box<dyn Nimbers>>>,
    /// The same for the partizan search: places in `covers`.
    cover_places: FxHashMap<(*const structure::Worked, Cell), Option<usize>>,
    pub covers: Vec<Box<dyn Covers>>,
    forms: Forms,
    /// The games whose values have proved too large for `value`.
    too_large: FxHashSet<u64>,
    /// How `value` has answered for each game.
    methods: IndexMap<u64, &'static str>,
}

/// A way for one player to answer every move, and so to move last.
pub struct Mirror {
    /// With none, it is the second player's. Otherwise the first player's, who starts with the move to this.
    pub opening: Option<Part>,
    /// What takes a move to its answer, on a board.
    pub symmetry: Option<Symmetry>,
    /// The first few moves with their answers, each given by where it would lead from the position itself.
    pub pairs: Vec<[Part; 2]>,
    pub pair_count: usize,
}

/// The moves behind some conflicts.
enum Moves {
    Placed(Placements),
    Removed(Removals),
}

const MOST_PAIRS: usize = 12;

fn plain_steps(clause: &Clause) -> Option<Vec<Step>> {
    clause
        .steps
        .iter()
        .map(|step| {
            if let ClauseStep::Plain(step) = step {
                Some(step.clone())
            } else {
                None
            }
        })
        .collect()
}

/// The targets of a `move to`, without the `self(…)` around any.
fn own_targets(clause: &Clause) -> Vec<&Expr> {
    let Target::Written(targets) = &clause.target else {
        return Vec::new();
    };
    let inner = |target| match target {
        &Expr {
            kind: ExprKind::Call(ref callee, ref arguments),
            ..
        } if matches!(callee.kind, ExprKind::Local(SELF_SLOT))
            && arguments.named.is_empty()
            && arguments.positional.len() == 1 =>
        {
            &arguments.positional[0]
        }
        other => other,
    };
    targets.iter().map(inner).collect()
}

impl Shortcuts {
    fn structure(&mut self, game: &Rc<Instance>, budget: &Budget) -> Result<&mut Structure> {
        Ok(match self.structures.entry(game.id) {
            Entry::Occupied(known) => &mut known.into_mut().1,
            Entry::Vacant(new) => {
                &mut new
                    .insert((game.clone(), Structure::of(&game.rules, budget)?))
                    .1
            }
        })
    }

    fn pieces(&mut self, part: &Part, is_least: bool, budget: &Budget) -> Result<Vec<Part>> {
        if !part.game.rules.has_objects() {
            return Ok(vec![part.clone()]);
        }
        let structure = self.structure(&part.game, budget)?;
        match structure.pieces(part, is_least, budget)? {
            Some(objects) => objects
                .iter()
                .map(|object| part.with_object(structure.field, object, budget))
                .collect(),
            None => Ok(vec![part.clone()]),
        }
    }

    /// The independent parts as they lie, for showing.
    pub fn parts(&mut self, part: &Part, budget: &Budget) -> Result<Vec<Part>> {
        self.pieces(part, false, budget)
    }

    /// The same game, with each part split, trimmed, and turned or renamed.
    pub fn reduced(&mut self, parts: &[Part], budget: &Budget) -> Result<Vec<Part>> {
        parts.iter().try_fold(Vec::new(), |so_far, part| {
            Ok([so_far, self.pieces(part, true, budget)?].concat())
        })
    }

    /// If every move only covers cells: a place in `covers`, and the part's pieces there.
    pub fn covered(&mut self, part: &Part, budget: &Budget) -> Result<Option<(usize, Vec<Cover>)>> {
        let structure = self.structure(&part.game, budget)?;
        let (object, worked) = (
            part.field(structure.field),
            structure.patterns(part, budget)?,
        );
        let Some((worked, shapes)) = worked
            .as_ref()
            .and_then(|worked| Some((worked, worked.shapes.as_ref()?)))
        else {
            return Ok(None);
        };
        let board = object.board()?;
        let place = *self
            .cover_places
            .entry((Rc::as_ptr(worked), board.size()))
            .or_insert_with(|| {
                self.covers.push(shapes.covers(board.size())?);
                Some(self.covers.len() - 1)
            });
        Ok(place.map(|place| (place, self.covers[place].pieces(&shapes.bits(board)))))
    }

    fn conflicts(&mut self, part: &Part, budget: &Budget) -> Result<Option<(Conflicts, Moves)>> {
        let structure = self.structure(&part.game, budget)?;
        if let Some(rules) = &structure.removals {
            let removals = unless_faulty(rules.at(part, budget))?;
            return removals
                .map(|removals| Ok((removals.conflicts(budget)?, Moves::Removed(removals))))
                .transpose();
        }
        let Some(worked) = structure
            .patterns(part, budget)?
            .filter(|worked| worked.patterns.filler.is_some())
        else {
            return Ok(None);
        };
        let mut placements = Placements::on(
            part.field(structure.field).board()?,
            &worked.patterns,
            budget,
        )?;
        Ok(placements
            .conflicts(budget)?
            .map(|conflicts| (conflicts, Moves::Placed(placements))))
    }

    /// In normal play. `None` if the part needs plain search.
    pub fn value(&mut self, part: &Part, want: Want, budget: &Budget) -> Result<Option<u32>> {
        if !part.game.rules.has_objects() {
            return Ok(None);
        }
        if let Some(Some(value)) =
            budget.attempt(effort::BEFORE_MIRROR, || self.by_masks(part, want, budget))?
        {
            return Ok(Some(value));
        }
        match self.mirror(part, want == Want::Outcome, budget)? {
            Some(mirror) => {
                self.methods.insert(part.game.id, "a mirror strategy");
                Ok(Some(mirror.opening.is_some().into()))
            }
            None => self.by_masks(part, want, budget),
        }
    }

    fn by_masks(&mut self, part: &Part, want: Want, budget: &Budget) -> Result<Option<u32>> {
        if self.too_large.contains(&part.game.id) {
            return Ok(None);
        }
        let structure = self.structure(&part.game, budget)?;
        let (object, worked) = (
            part.field(structure.field),
            structure.patterns(part, budget)?,
        );
        let (found, method) = if let Some(worked) = &worked
            && let Some(shapes) = &worked.shapes
        {
            let board = object.board()?;
            let search = self
                .coverings
                .entry((Rc::as_ptr(worked), board.size()))
                .or_insert_with(|| shapes.search(board.size()));
            let Some(search) = search else {
                return Ok(None);
            };
            (
                search.value(&shapes.bits(board), want, &mut self.forms, budget),
                "shapes as bit masks, split and turned",
            )
        } else {
            let Some((conflicts, _)) = self.conflicts(part, budget)? else {
                return Ok(None);
            };
            let Some(mut search) = rivals::search(&conflicts) else {
                return Ok(None);
            };
            (
                search.value(
                    &Vec::from_iter(0..conflicts.kills.len()),
                    want,
                    &mut self.forms,
                    budget,
                ),
                "moves as bit masks, split and renamed",
            )
        };
        if found
            .as_ref()
            .is_err_and(|error| error.kind == ErrorKind::Beyond)
        {
            self.too_large.insert(part.game.id);
            return Ok(None);
        }
        self.methods.insert(part.game.id, method);
        found.map(Some)
    }

    /// For normal play. Only with `may_open` does it look for one that the first player can set up.
    pub fn mirror(
        &mut self,
        part: &Part,
        may_open: bool,
        budget: &Budget,
    ) -> Result<Option<Mirror>> {
        if !part.game.rules.has_objects() {
            return Ok(None);
        }
        let field = self.structure(&part.game, budget)?.field;
        let find = || {
            let Some((conflicts, moves)) = self.conflicts(part, budget)? else {
                return Ok(None);
            };
            let Some((opening, symmetry, pairing)) =
                find_pairing(&conflicts, &moves, may_open, budget)?
            else {
                return Ok(None);
            };
            let after = |chosen: usize| {
                part.with_object(
                    field,
                    &match &moves {
                        Moves::Placed(placements) => placements.result(chosen).into(),
                        Moves::Removed(removals) => removals.result(chosen),
                    },
                    budget,
                )
            };
            let is_open = conflicts.open_after(opening);
            let pairs = pairing.iter().enumerate().filter_map(|(one, other)| {
                Some((one, other.filter(|&other| one < other && is_open[one])?))
            });
            Ok(Some(Mirror {
                opening: opening.map(after).transpose()?,
                symmetry,
                pair_count: pairs.clone().count(),
                pairs: pairs
                    .take(MOST_PAIRS)
                    .map(|(one, other)| Ok([after(one)?, after(other)?]))
                    .collect::<Result<_>>()?,
            }))
        };
        Ok(budget.attempt(effort::MIRROR, find)?.flatten())
    }

    pub fn method(&self, game: &Instance) -> Option<&'static str> {
        self.methods.get(&game.id).copied()
    }

    pub fn methods(&self) -> impl Iterator<Item = String> {
        self.methods
            .iter()
            .map(|(game, method)| format!("{}: {method}", self.structures[game].0))
    }

    /// Those whose objects a search may have numbered.
    pub fn games(&self) -> Vec<Rc<Instance>> {
        self.structures
            .values()
            .map(|(game, _)| game.clone())
            .collect()
    }
}

type Found = (Option<usize>, Option<Symmetry>, Pairing);

/// A board's own symmetries come first, since a person can follow those.
fn find_pairing(
    conflicts: &Conflicts,
    moves: &Moves,
    may_open: bool,
    budget: &Budget,
) -> Result<Option<Found>> {
    let count = conflicts.kills.len();
    let openings = std::iter::once(None).chain((0..count).filter(|_| may_open).map(Some));
    if let Moves::Placed(placements) = moves {
        let half_turn_first = [3, 1, 2, 4, 7]
            .into_iter()
            .filter_map(|place| Symmetry::all().nth(place));
        let images: Vec<_> = half_turn_first
            .map(|symmetry| (symmetry, placements.images(symmetry)))
            .collect();
        for opening in openings.clone() {
            budget.spend(count as u64)?;
            let is_open = conflicts.open_after(opening);
            if let Some((symmetry, pairing)) = images
                .iter()
                .find(|(_, pairing)| conflicts.is_mirror(pairing, &is_open))
            {
                return Ok(Some((opening, Some(*symmetry), pairing.clone())));
            }
        }
    }
    for opening in openings {
        budget.spend(count as u64)?;
        if let Some(Some(pairing)) = budget.attempt(effort::MIRROR / 64, || {
            conflicts.find_mirror(&conflicts.open_after(opening), budget)
        })? {
            return Ok(Some((opening, None, pairing)));
        }
    }
    Ok(None)
}
