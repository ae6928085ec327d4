//! The working behind a position's report.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;

use super::reasons::Reasoner;
use super::{Analyst, Concern, Engine, Played, Tabulator, moves};
use crate::answer::{
    Application, Axis, Basis, Consequence, Explanation, Grid, Method, Mex, Reason, Working,
};
use crate::effort;
use crate::error::{Result, unless_faulty};
use crate::eval::Evaluator;
use crate::ir::{Game, Instance, Layout, Part, Position};
use crate::solve::Want;
use crate::theory::{Grundy, Outcome};

/// The most options in a row of the short working of two fields.
const LONGEST_ROW: usize = 5;

/// How much of the working is kept.
#[derive(Clone, Copy)]
struct Room {
    moves: usize,
    rows: usize,
    cells: u64,
    effort: u64,
}

const SHORT: Room = Room {
    moves: 12,
    rows: 25,
    cells: 256,
    effort: effort::WORKING,
};
const FULL: Room = Room {
    moves: 10_000,
    rows: 10_000,
    cells: 100_000,
    effort: effort::WORKING << 7,
};

/// The positions whose values make up this one's.
fn units(position: &Position) -> Vec<Position> {
    match position.misere {
        true => vec![position.clone()],
        false => position
            .parts
            .chunks(1)
            .map(|part| Position::of(part, false))
            .collect(),
    }
}

/// With `Want::Outcome`, working that shows only who wins will do.
pub fn explain(
    engine: &mut Engine,
    position: &Position,
    want: Want,
    is_full: bool,
) -> Result<Explanation> {
    let (report, room) = (
        Analyst::new(engine).report(position)?,
        if is_full { FULL } else { SHORT },
    );
    let (units, can_repeat) = (units(position), engine.can_repeat(position)?);
    let (mut explainer, mut workings) = (Explainer { engine, room }, Vec::new());
    let wants_lead_up = (units.len() == 1 || is_full) && !can_repeat;
    for unit in units.iter().unique().take(room.rows) {
        let role = Role {
            is_whole: units.len() == 1,
            wants_lead_up,
            basis: report.basis,
            want: if units.len() == 1 { want } else { Want::Value },
        };
        workings.push(explainer.working(unit, role)?);
    }
    let is_taught = workings
        .iter()
        .any(|working| working.reason.as_ref().is_some_and(gives_the_moves));
    let values_say_all = report.grundy.is_some() && !position.misere && !can_repeat;
    let consequences = match is_taught
        || report.outcome == Outcome::N && (values_say_all || report.basis != Basis::Search)
    {
        true => None,
        false => explainer.if_in_reach(room.effort << 6, |explainer| {
            explainer.consequences(position, report.outcome, can_repeat)
        })?,
    };
    let (consequences, has_more_moves) = consequences.unwrap_or_default();
    Ok(Explanation {
        has_more_parts: !report.parts.is_empty()
            && workings.len() < position.parts.iter().unique().count(),
        is_sum: position.parts.len() > 1,
        is_spent: position.parts.iter().all(|part| part.is_spent),
        report,
        workings,
        consequences,
        has_more_moves,
        can_repeat,
        is_full,
    })
}

struct Explainer<'e> {
    engine: &'e mut Engine,
    room: Room,
}

impl Concern for Explainer<'_> {
    fn engine(&mut self) -> &mut Engine {
        self.engine
    }
}

/// What a position's working is to do.
#[derive(Clone, Copy)]
struct Role {
    is_whole: bool,
    wants_lead_up: bool,
    basis: Basis,
    want: Want,
}

/// Whether the working finds the winning moves by itself, with no list of options.
fn gives_the_moves(reason: &Reason) -> bool {
    matches!(
        reason,
        Reason::Mirror(_)
            | Reason::Applied(Application {
                method: Method::NimSum(_) | Method::Lines(_) | Method::LeastTerm { .. },
                ..
            })
    )
}

/// A mex, with what decides how it is best shown.
struct Rung {
    mex: Mex,
    options: usize,
    is_like_nim: bool,
}

/// The axes of the table that ends at a position of one or two numbers, or of its last stretch.
fn nearby(position: &Position, room: Room) -> Option<Vec<Axis>> {
    let [part] = &position.parts[..] else {
        return None;
    };
    let side = match (part.fields.len(), &part.game.rules.layout) {
        (1, Layout::Piles) => room.cells as i64 / 2,
        (2, Layout::Piles) => room.cells.isqrt() as i64,
        _ => return None,
    };
    let axis = |(name, &end): (String, &i64)| {
        let size = if end < side { end + 1 } else { side.min(30) };
        Axis::stepping(&name, (end - (size - 1), 1), size as u64)
    };
    let names = part.game.rules.field_names(part.fields.len());
    Some(names.into_iter().zip(&part.fields).map(axis).collect())
}

impl Explainer<'_> {
    fn working(&mut self, position: &Position, role: Role) -> Result<Working> {
        let (room, game) = (self.room, position.parts.first().map(|part| &*part.game));
        let mut top = self.if_in_reach(room.effort, |explainer| explainer.rung(position, game))?;
        let method = self.engine.solver.method(&position.parts, position.misere);
        let (wants_lead_up, is_like_nim) = (
            role.wants_lead_up && top.is_some(),
            top.as_ref().is_some_and(|top| top.is_like_nim),
        );
        let (mut ladder, mut table, mut reason) = (Vec::new(), None, None);
        if wants_lead_up {
            ladder = unless_faulty(
                self.if_in_reach(room.effort, |explainer| explainer.ladder(position, game)),
            )?
            .unwrap_or_default();
        }
        let is_needed = role.basis != Basis::Search;
        let is_small =
            (1..=SHORT.rows).contains(&ladder.len()) && !ladder.iter().any(|rung| rung.mex.is_cut);
        if position
            .parts
            .iter()
            .any(|part| part.game.rules.has_objects())
        {
            reason = self
                .if_in_reach(room.effort << 6, |explainer| {
                    explainer
                        .engine
                        .shortcut_reason(position, role.is_whole && role.want == Want::Outcome)
                })?
                .flatten();
            if reason.is_some() && room.moves == SHORT.moves {
                (ladder, top) = (Vec::new(), None);
            }
        } else if is_needed || !is_small && (role.is_whole || !is_like_nim) {
            let (engine, Role { want, is_whole, .. }) = (&mut *self.engine, role);
            reason = unless_faulty(
                Reasoner {
                    engine,
                    position,
                    want,
                    is_whole,
                }
                .reason(is_needed),
            )?;
        }
        if reason.is_some() && !is_small && room.moves == SHORT.moves {
            ladder.clear();
        }
        if let Some(axes) = nearby(position, room).filter(|_| wants_lead_up) {
            // Long lists of options are easier to read off a grid.
            if room.moves == SHORT.moves
                && axes.len() == 2
                && ladder.iter().any(|rung| rung.options > LONGEST_ROW)
            {
                ladder.clear();
            }
            if ladder.is_empty() && reason.is_none() {
                table = unless_faulty(
                    self.if_in_reach(room.effort, |explainer| explainer.table(position, axes)),
                )?;
            }
        }
        // Beside a reason, the options are of use only for finding the winning moves.
        if room.moves == SHORT.moves
            && reason
                .as_ref()
                .is_some_and(|reason| !role.is_whole || gives_the_moves(reason))
        {
            top = None;
        }
        Ok(Working {
            position: position.to_string(),
            is_like_nim,
            mex: top.map(|top| top.mex),
            ladder: ladder.into_iter().map(|rung| rung.mex).collect(),
            table,
            reason,
            method,
        })
    }

    fn table(&mut self, position: &Position, axes: Vec<Axis>) -> Result<Grid> {
        let game = Rc::new(Game {
            misere: position.misere,
            ..Game::of(position.parts[0].game.clone())
        });
        let mut tabulator = Tabulator {
            engine: self.engine,
            game,
            varies_last: false,
        };
        tabulator.fill(tabulator.empty_grid(axes))
    }

    /// Positions of `game` are labelled by their numbers alone.
    fn rung(&mut self, position: &Position, game: Option<&Instance>) -> Result<Rung> {
        let (value, most) = (self.engine.grundy(position)?, self.room.moves);
        let (all, mut options, mut seen) = (
            moves::options(position, &self.engine.budget)?,
            Vec::new(),
            Vec::new(),
        );
        for option in all.iter().unique() {
            let (value, _) = self
                .engine
                .value(&option.parts, option.misere, Want::Value)?;
            if let Grundy::Finite(value) = value {
                seen.push(value);
            }
            options.extend((options.len() <= most).then_some((option, value)));
        }
        let is_cut = options.len() > most;
        options.truncate(if is_cut { most / 3 } else { most });
        let is_own_size = |position: &Position, value: &Grundy| matches!(&position.parts[..], [part] if part.game.rules.layout.is_numeric() && matches!(part.fields[..], [size] if *value == Grundy::Finite(size)));
        let is_like_nim = is_own_size(position, &value)
            && Grundy::Finite(all.len() as i64) == value
            && options
                .iter()
                .all(|(option, value)| is_own_size(option, value));
        let label = |position: &Position| {
            game.map_or_else(|| position.to_string(), |game| position.label(game))
        };
        let labels = |option: &Position| match option.parts.len() {
            0 => vec![label(option)],
            _ => units(option).iter().map(label).collect(),
        };
        let mex = Mex {
            position: label(position),
            value,
            options: options
                .into_iter()
                .map(|(option, value)| (labels(option), value))
                .collect(),
            is_cut,
            seen: seen.into_iter().sorted().dedup().collect(),
        };
        Ok(Rung {
            mex,
            options: all.len(),
            is_like_nim,
        })
    }

    /// Empty if it would have too many rows.
    fn ladder(&mut self, top: &Position, game: Option<&Instance>) -> Result<Vec<Rung>> {
        let (room, budget) = (self.room, self.engine.budget.clone());
        let mut pending = vec![(top.clone(), false)];
        // For one pile, a marker expects every smaller pile, whether or not play can reach it.
        if let [part] = &top.parts[..]
            && let ([pile], true) = (&part.fields[..], part.game.rules.layout.is_numeric())
        {
            let smaller = (0..(*pile).min(room.rows as i64 + 1)).rev();
            let smaller: Vec<Part> = smaller
                .map(|pile| Evaluator::for_rules(&budget).part(&part.game, &[pile]))
                .try_collect()?;
            let smaller = smaller
                .into_iter()
                .map(|pile| Position::single(pile, top.misere));
            pending.extend(
                smaller
                    .filter(|pile| self.engine.check_legal(pile).is_ok())
                    .map(|pile| (pile, false)),
            );
        }
        let (mut met, mut ladder) = (IndexSet::<Position>::new(), Vec::new());
        while let Some((position, is_ready)) = pending.pop() {
            if is_ready {
                ladder.push(self.rung(&position, game)?);
            } else if met.insert(position.clone()) {
                if met.len() > room.rows {
                    return Ok(Vec::new());
                }
                let below = moves::options(&position, &budget)?
                    .iter()
                    .flat_map(units)
                    .collect_vec();
                pending.push((position, true));
                pending.extend(below.into_iter().map(|unit| (unit, false)));
            }
        }
        Ok(ladder)
    }

    /// With whether there are more.
    fn consequences(
        &mut self,
        from: &Position,
        outcome: Outcome,
        can_repeat: bool,
    ) -> Result<(Vec<Consequence>, bool)> {
        let room = self.room;
        let (mut moves, is_complete) = moves::moves(from, room.moves, &self.engine.budget)?;
        let is_cut = !is_complete || moves.len() > 2 * room.moves;
        if is_cut {
            // A few moves from each part say more than all the moves of the first.
            let share = (room.moves / from.parts.len()).max(1);
            let parts = moves.chunk_by(|a, b| a.part == b.part);
            moves = parts
                .flat_map(|own| own.iter().take(share))
                .take(room.moves)
                .cloned()
                .collect();
        }
        let consequence = |played: Played| {
            let mut analyst = Analyst::new(self.engine);
            let reply = match outcome {
                Outcome::P if can_repeat => analyst.best_move(&played.to)?,
                Outcome::P => analyst.winning_moves(&played.to, Some(1))?.shown.pop(),
                _ => None,
            };
            Ok(Consequence {
                played: played.shown(from),
                outcome: analyst.outcome(&played.to)?,
                reply: reply.map(|reply| reply.shown(&played.to)),
            })
        };
        Ok((
            moves.into_iter().map(consequence).collect::<Result<_>>()?,
            is_cut,
        ))
    }
}
