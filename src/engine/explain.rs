//! The working behind a position's report.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Axis, Basis, Engine, Grid, Played, Report};
use crate::effort;
use crate::error::Result;
use crate::eval::Evaluator;
use crate::ir::{Game, Part, Position};
use crate::prove::{
    Column, Description, Subject, {self},
};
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

pub struct Explanation {
    pub report: Report,
    /// One for each part; in misère play, one for the whole.
    pub workings: Vec<Working>,
    /// Moves with where they lead, and for a P-position the reply to each. Left out where the
    /// values say all.
    pub moves: Shortlist<(Played, Outcome, Option<Played>)>,
    pub can_repeat: bool,
    pub is_full: bool,
}

pub struct Shortlist<T> {
    pub items: Vec<T>,
    pub is_cut: bool,
}

/// How one value comes about.
pub struct Working {
    pub position: Position,
    pub mex: Option<Mex>,
    /// The same for all that lies below it, in the order in which it is worked out.
    pub ladder: Vec<Mex>,
    /// In place of a ladder that would be too long.
    pub table: Option<Grid>,
    pub reason: Option<Reason>,
    pub method: String,
}

pub struct Mex {
    pub position: Position,
    pub value: Grundy,
    pub options: Shortlist<(Position, Grundy)>,
    pub count: usize,
    /// The finite values of all its options, rising.
    pub seen: Vec<i64>,
}

/// What is proved about a game, where the answer rests on that.
pub enum Reason {
    /// With the smaller pile that has the same place in the period, and its value.
    Period {
        column: Column,
        has_values: bool,
        like: i64,
    },
    Formula(String),
}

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

impl Engine {
    pub fn explain(&mut self, position: &Position, is_full: bool) -> Result<Explanation> {
        let (report, room) = (self.report(position)?, if is_full { FULL } else { SHORT });
        let (units, can_repeat) = (units(position), self.can_repeat(position)?);
        let mut workings = Vec::new();
        for unit in units.iter().unique().take(room.rows) {
            let mut working = self.working(unit, report.basis, room)?;
            if (units.len() == 1 || is_full) && working.mex.is_some() && !can_repeat {
                self.add_lead_up(&mut working, room)?;
            }
            workings.push(working);
        }
        let values_say_all = report.grundy.is_some() && !position.misere && !can_repeat;
        let moves = match report.outcome == Outcome::N
            && (values_say_all || report.basis != Basis::Search)
        {
            true => None,
            false => self.if_in_reach(room.effort << 6, |engine| {
                engine.consequences(&report, can_repeat, room)
            })?,
        };
        let moves = moves.unwrap_or(Shortlist {
            items: Vec::new(),
            is_cut: false,
        });
        Ok(Explanation {
            report,
            workings,
            moves,
            can_repeat,
            is_full,
        })
    }

    fn working(&mut self, position: &Position, basis: Basis, room: Room) -> Result<Working> {
        Ok(Working {
            position: position.clone(),
            mex: self.if_in_reach(room.effort, |engine| engine.mex(position, room))?,
            ladder: Vec::new(),
            table: None,
            reason: self.reason(position).filter(|_| basis != Basis::Search),
            method: self.solver.method(&position.parts, position.misere),
        })
    }

    fn mex(&mut self, position: &Position, room: Room) -> Result<Mex> {
        let value = self.grundy(position)?;
        let (mut options, mut seen) = (Vec::new(), Vec::new());
        let all = self.options(position)?;
        for option in all.iter().unique() {
            let value = self.value(&option.parts, option.misere, Want::Value)?;
            if let Grundy::Finite(value) = value {
                seen.push(value);
            }
            options.extend((options.len() <= room.moves).then(|| (option.clone(), value)));
        }
        let is_cut = options.len() > room.moves;
        options.truncate(if is_cut { room.moves / 3 } else { room.moves });
        Ok(Mex {
            position: position.clone(),
            value,
            options: Shortlist {
                items: options,
                is_cut,
            },
            count: all.len(),
            seen: seen.into_iter().sorted().dedup().collect(),
        })
    }

    /// A fault at a position that the question cannot reach only costs this part of the working.
    fn add_lead_up(&mut self, working: &mut Working, room: Room) -> Result<()> {
        let position = &working.position;
        let harmless =
            |error: crate::error::Error| if error.is_fault() { Ok(()) } else { Err(error) };
        let ladder = self.if_in_reach(room.effort, |engine| engine.ladder(position, room));
        working.ladder = ladder
            .or_else(|error| harmless(error).map(|()| None))?
            .unwrap_or_default();
        // Long lists of options are easier to read off a grid.
        if room.moves == SHORT.moves
            && position.parts.len() == 1
            && position.parts[0].fields.len() == 2
            && nearby(position, room).is_some()
            && working.ladder.iter().any(|mex| mex.count > LONGEST_ROW)
        {
            working.ladder.clear();
        }
        if let Some(grid) =
            nearby(position, room).filter(|_| working.ladder.is_empty() && working.reason.is_none())
        {
            let table = self.if_in_reach(room.effort, |engine| engine.fill(grid));
            working.table = table.or_else(|error| harmless(error).map(|()| None))?;
        }
        Ok(())
    }

    /// Empty if it would have too many rows.
    fn ladder(&mut self, top: &Position, room: Room) -> Result<Vec<Mex>> {
        let mut pending = vec![(top.clone(), false)];
        // For one pile, a marker expects every smaller pile, whether or not play can reach it.
        if let [part] = &top.parts[..]
            && let ([pile], None) = (&part.fields[..], part.game.rules.layout.vertices())
        {
            let smaller = (0..(*pile).min(room.rows as i64 + 1)).rev();
            let smaller: Vec<Part> = smaller
                .map(|pile| Evaluator::for_rules(&self.budget).part(&part.game, &[pile]))
                .try_collect()?;
            let smaller = smaller
                .into_iter()
                .map(|pile| Position::single(pile, top.misere));
            pending.extend(
                smaller
                    .filter(|pile| self.check_legal(pile).is_ok())
                    .map(|pile| (pile, false)),
            );
        }
        let (mut met, mut ladder) = (IndexSet::<Position>::new(), Vec::new());
        while let Some((position, is_ready)) = pending.pop() {
            if is_ready {
                ladder.push(self.mex(&position, room)?);
            } else if met.insert(position.clone()) {
                if met.len() > room.rows {
                    return Ok(Vec::new());
                }
                let below = self
                    .options(&position)?
                    .iter()
                    .flat_map(units)
                    .collect_vec();
                pending.push((position, true));
                pending.extend(below.into_iter().map(|unit| (unit, false)));
            }
        }
        Ok(ladder)
    }

    fn reason(&self, position: &Position) -> Option<Reason> {
        let subject = Subject::of_parts(&position.parts, position.misere);
        let numbers = &position.parts.last()?.fields;
        let known = |values| {
            self.prover
                .known(&subject, values, numbers.last().map(|&last| last.into()))
        };
        let fact = known(true).or_else(|| known(false))?;
        let Description::Periodic(periodic) = &fact.description else {
            return Some(Reason::Formula(format!(
                "for {subject}, {}",
                prove::summary(&fact)
            )));
        };
        let column = periodic.columns[numbers.get(1).map_or(0, |&last| last as usize)].clone();
        let turns = (numbers[0] - column.shape.preperiod).max(0) / column.shape.period;
        Some(Reason::Period {
            like: numbers[0] - turns * column.shape.period,
            has_values: periodic.has_values,
            column,
        })
    }

    fn consequences(
        &mut self,
        report: &Report,
        can_repeat: bool,
        room: Room,
    ) -> Result<Shortlist<(Played, Outcome, Option<Played>)>> {
        let (mut moves, is_complete) = self.moves(&report.position, room.moves)?;
        let is_cut = !is_complete || moves.len() > 2 * room.moves;
        if is_cut {
            // A few moves from each part say more than all the moves of the first.
            let share = (room.moves / report.position.parts.len()).max(1);
            let parts = moves.chunk_by(|a, b| a.part == b.part);
            moves = parts
                .flat_map(|own| own.iter().take(share))
                .take(room.moves)
                .cloned()
                .collect();
        }
        let consequence = |played: Played| {
            let reply = match report.outcome {
                Outcome::P if can_repeat => self.best_move(&played.to)?,
                Outcome::P => self.winning_moves(&played.to, Some(1))?.shown.pop(),
                _ => None,
            };
            let outcome = self.outcome(&played.to)?;
            Ok((played, outcome, reply))
        };
        Ok(Shortlist {
            items: moves.into_iter().map(consequence).collect::<Result<_>>()?,
            is_cut,
        })
    }
}

/// The table that ends at a position of one or two numbers, or its last stretch.
fn nearby(position: &Position, room: Room) -> Option<Grid> {
    let [part] = &position.parts[..] else {
        return None;
    };
    let rules = &part.game.rules;
    let side = match part.fields.len() {
        _ if !rules.layout.is_numeric() || rules.has_last() => return None,
        1 => room.cells as i64 / 2,
        2 => room.cells.isqrt() as i64,
        _ => return None,
    };
    let axes = rules
        .field_names(part.fields.len())
        .into_iter()
        .zip(&part.fields);
    let axes = axes.map(|(name, &end)| {
        let start = if end < side {
            0
        } else {
            end - side.min(30) + 1
        };
        Axis::over(&name, crate::ir::Range::new(start, Some(end), 1))
    });
    let game = Game {
        misere: position.misere,
        ..Game::of(part.game.clone())
    };
    Some(Grid::new(&Rc::new(game), axes.collect(), false))
}
