//! Who wins, and what the value is, where Grundy values do not apply. Search, values and the prover take turns,
//! since any one of them may be out of reach where another is not.

use super::analyst::Analyst;
use super::{Concern, Engine, Scene, evaluated};
use crate::answer::{Basis, Report, Sides, Valueless};
use crate::canonical::{Algebra, Canonical, Simple};
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Evaluator;
use crate::ir::{Nature, Part, Position, Value};
use crate::prove::Subject;
use crate::solve::{VAST_PILE, Want, out_of_reach};
use crate::theory::{Grundy, Outcome, Player};

#[derive(Clone, Copy, PartialEq)]
enum Method {
    Search,
    Proof,
    Values,
}

/// What one turn of a method came to.
enum Turn {
    Solved(Outcome, Basis),
    Unfinished,
    Useless,
}

fn for_mover(wins: bool) -> Outcome {
    if wins { Outcome::N } else { Outcome::P }
}

fn is_vast(parts: &[Part]) -> bool {
    parts
        .iter()
        .filter(|part| part.game.rules.layout.is_numeric())
        .flat_map(|part| &part.fields)
        .any(|&field| field >= VAST_PILE)
}

impl Valueless {
    /// Whatever play from it may show.
    pub fn of(position: &Position) -> Option<Valueless> {
        position
            .nature()
            .has_endings
            .then_some(Valueless::Endings)
            .or(position.misere.then_some(Valueless::Misere))
    }

    fn error(self, position: &Position) -> Error {
        let why = match self {
            Valueless::Endings => {
                "a named ending ends the whole game, so it cannot be added to another"
            }
            Valueless::Misere => {
                "canonical forms are a theory of normal play, and this is misère play"
            }
            Valueless::Cycle => "play can come back to a position, in a cycle",
        };
        Error::input(format!("{position} has no value: {why}"))
            .help("ask for `outcome(…)`, `winning(…)` or `remoteness(…)`")
    }
}

/// The error for asking a position that is not ordinary for its Grundy value.
pub(super) fn no_grundy(position: &Position) -> Error {
    match position.nature().has_endings {
        true => Valueless::Endings.error(position),
        false => Error::input(format!("{position} is partizan, so it has no Grundy value"))
            .help("`value(…)` gives its canonical form, and `outcome(…)` who wins"),
    }
}

pub(super) fn no_mover(position: &impl std::fmt::Display) -> Error {
    Error::input(format!("say which player is to move in {position}")).help("add `L` or `R`, as in `options(p, L)` or `winner(p, R)`; `outcome(p)` is about both starts")
}

impl Engine {
    /// The same parts in normal play, with a nimber for each that the impartial solver can value.
    fn with_nimbers(&mut self, parts: &[Part]) -> Result<(Vec<Part>, Basis)> {
        let (mut valued, mut basis) = (Vec::new(), Basis::Search);
        for part in parts.chunks(1) {
            let found = Nature::of_parts(part)
                .is_ordinary()
                .then(|| self.value(part, false, Want::Value))
                .transpose()?;
            valued.push(match found {
                Some((Grundy::Finite(size), own))
                    if !self.solver.can_repeat(part, false, &self.budget)? =>
                {
                    basis = basis.max(own);
                    Part::of_value(Simple::nimber(size).into(), &self.budget)?
                }
                _ => part[0].clone(),
            });
        }
        Ok((valued, basis))
    }

    /// The canonical form of a legal position, or why it has none.
    pub(super) fn canonical_if_any(
        &mut self,
        position: &Position,
    ) -> Result<std::result::Result<Canonical, Valueless>> {
        if let Some(why) = Valueless::of(position) {
            return Ok(Err(why));
        }
        let ((parts, _), budget) = (self.with_nimbers(&position.parts)?, self.budget.clone());
        let effort = if is_vast(&parts) {
            effort::VAST_SEARCH / 8
        } else {
            u64::MAX
        };
        let values = budget
            .attempt(effort, || self.solver.partizan.values(&parts, &budget))?
            .ok_or_else(|| out_of_reach(position))?;
        let Some(values) = values else {
            return Ok(Err(Valueless::Cycle));
        };
        // What is simple adds up at once, and may cancel.
        let (simple, others): (Vec<_>, Vec<_>) =
            values.iter().partition(|value| value.simple().is_some());
        Algebra::with(&budget, |algebra| {
            let zero = algebra.simple(Simple::default());
            simple
                .into_iter()
                .chain(others)
                .try_fold(zero, |sum, value| algebra.add(&sum, value))
                .map(Ok)
        })
    }

    pub fn canonical(&mut self, position: &Position) -> Result<Canonical> {
        self.check_legal(position)?;
        self.canonical_if_any(position)?
            .map_err(|why| why.error(position))
    }

    /// N, P or D, for a legal position that is not ordinary.
    pub(super) fn outcome_for(
        &mut self,
        position: &Position,
        mover: Player,
    ) -> Result<(Outcome, Basis)> {
        let (misere, budget) = (position.misere, self.budget.clone());
        let (parts, basis) = if misere {
            (position.parts.to_vec(), Basis::Search)
        } else {
            self.with_nimbers(&position.parts)?
        };
        let (mut methods, mut effort, mut refusal) = (
            vec![Method::Search, Method::Proof, Method::Values],
            effort::FIRST_WINNER,
            None,
        );
        methods.retain(|method| match method {
            Method::Search => true,
            Method::Proof => matches!(&parts[..], [part] if part.game.rules.layout.is_numeric()),
            Method::Values => Valueless::of(position).is_none(),
        });
        while !methods.is_empty() {
            for method in methods.clone() {
                let steps = match method {
                    Method::Proof => effort.min(effort::UNASKED_PROOF),
                    _ if is_vast(&parts) => effort.min(effort::VAST_SEARCH / 8),
                    _ if methods.len() == 1 => u64::MAX,
                    _ => effort,
                };
                let turn =
                    match budget.attempt(steps, || self.take_turn(method, &parts, mover, misere)) {
                        Ok(None) if steps < effort => Turn::Useless,
                        Ok(turn) => turn.unwrap_or(Turn::Unfinished),
                        Err(error)
                            if error.is_stop()
                                || method == Method::Search
                                    && error.is_fault()
                                    && !error.is_overflow() =>
                        {
                            return Err(error);
                        }
                        Err(error) => {
                            if error.kind == ErrorKind::Memory {
                                self.forget();
                            }
                            refusal = refusal.or(Some(error).filter(|_| method == Method::Search));
                            Turn::Useless
                        }
                    };
                match turn {
                    Turn::Solved(outcome, own) => return Ok((outcome, basis.max(own))),
                    Turn::Useless => methods.retain(|other| *other != method),
                    Turn::Unfinished => {}
                }
            }
            effort = effort.saturating_mul(4);
        }
        Err(refusal.unwrap_or_else(|| out_of_reach(position)))
    }

    fn take_turn(
        &mut self,
        method: Method,
        parts: &[Part],
        mover: Player,
        misere: bool,
    ) -> Result<Turn> {
        let budget = self.budget.clone();
        Ok(match method {
            Method::Search => Turn::Solved(
                self.solver
                    .partizan
                    .outcome(parts, mover, misere, &budget)?,
                Basis::Search,
            ),
            Method::Values => match self.solver.partizan.values(parts, &budget)? {
                Some(values) => Turn::Solved(
                    for_mover(Algebra::with(&budget, |algebra| {
                        algebra.wins_starting(&values, mover)
                    })?),
                    Basis::Search,
                ),
                None => Turn::Useless,
            },
            Method::Proof => {
                let stand_in = [parts[0].stand_in(mover, misere)];
                let (subject, last) = (
                    Subject::of_parts(&stand_in, misere),
                    stand_in[0].fields.last().map(|&last| last.into()),
                );
                let known = self.prover.known(&subject, false, last);
                // A small question never waits for the prover.
                if known.is_none() && budget.steps_left() < effort::FIRST_SEARCH {
                    return Ok(Turn::Unfinished);
                }
                match self.inquire(u64::MAX, |inquiry| inquiry.describe(&subject, false, last))? {
                    Some(fact) => self
                        .by_fact(&fact, &stand_in, Want::Outcome)
                        .map(|(value, basis)| Turn::Solved(value.outcome(), basis))?,
                    None => Turn::Unfinished,
                }
            }
        })
    }

    /// The named ending that holds, as it is written, and how it goes for the mover.
    pub fn ending_for_mover(&self, position: &Position) -> Result<Option<(String, Outcome)>> {
        let [part] = &position.parts[..] else {
            return Ok(None);
        };
        let ending = Evaluator::for_rules(&self.budget).ending(part)?;
        Ok(ending.map(|(ending, condition)| {
            (
                format!("{ending} if {}", condition.span.one_line()),
                ending.outcome(position.starter()),
            )
        }))
    }

    pub(super) fn ending(&self, position: &Position) -> Result<Option<String>> {
        Ok(self.ending_for_mover(position)?.map(|(words, _)| words))
    }
}

impl Analyst<'_> {
    /// For a position that is not ordinary.
    pub(super) fn report_with_sides(&mut self, position: &Position) -> Result<Report> {
        let is_partizan = position.nature().is_partizan;
        let starts = Player::BOTH.map(|mover| position.with_mover(is_partizan.then_some(mover)));
        let outcomes = [self.outcome(&starts[0])?, self.outcome(&starts[1])?];
        let (mut winning, mut count) = (Some(Vec::new()), 0);
        for start in &starts[..1 + usize::from(is_partizan)] {
            let found = self.listed_winning(start)?;
            count += found.as_ref().map_or(0, |moves| moves.count);
            winning = winning.zip(found).map(|(listed, moves)| {
                listed
                    .into_iter()
                    .chain(moves.shown.iter().map(|played| played.shown(start)))
                    .collect()
            });
        }
        let effort = effort::REPORT_EXTRA / if self.basis == Basis::Search { 8 } else { 256 };
        let value =
            self.if_in_reach(effort, |analyst| analyst.engine.canonical_if_any(position))?;
        Ok(Report {
            large_grundy: None,
            position: position.to_string(),
            grundy: None,
            outcome: Outcome::of_starts(outcomes),
            valueless: value.clone().and_then(std::result::Result::err),
            sides: is_partizan.then(|| Sides {
                value: value
                    .and_then(std::result::Result::ok)
                    .map(|value| evaluated(&Value::Canonical(value))),
                winners: Player::BOTH.map(|mover| outcomes[mover.index()].winner(mover)),
            }),
            ending: self.engine.ending(position)?,
            basis: self.basis,
            winning_count: winning
                .as_ref()
                .and_then(|listed: &Vec<_>| (count > listed.len() as u128).then_some(count)),
            winning,
            one_winning: None,
            figures: Scene::new(position, &[], &self.engine.budget).pictures(),
            parts: Vec::new(),
            misere: position.misere,
        })
    }
}
