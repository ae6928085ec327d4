//! The period of a one-pile game: proved, or else how far the search came.

use super::Engine;
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Game, ILLEGAL, Instance};
use crate::prove::{Column, Description, Progress, Subject};
use crate::theory::Periodicity;

pub struct PeriodReport {
    pub game: String,
    /// The name of the pile.
    pub pile: String,
    pub finding: PeriodFinding,
}

pub enum PeriodFinding {
    Proved(Column, Vec<String>),
    /// With what ended the search, if that was not simply its own budget.
    Open(Progress, Option<Error>),
}

fn opening(game: &Game) -> Subject {
    let part = |member: &std::rc::Rc<Instance>| (member.clone(), 1 + member.rules.layout.hidden());
    Subject {
        parts: game.members.iter().map(part).collect(),
        misere: game.misere,
    }
}

impl Engine {
    /// The period, if a moment's work proves one.
    pub(super) fn quick_period(&mut self, game: &Game) -> Result<Option<Periodicity>> {
        let subject = opening(game);
        match self.inquire(effort::TABLE_PERIOD, |inquiry| {
            inquiry.prove_period(&subject, true, &mut Progress::default())
        }) {
            Err(error) if error.is_stop() => Err(error),
            found => Ok(found
                .ok()
                .flatten()
                .and_then(|fact| match &fact.description {
                    Description::Periodic(periodic) => Some(periodic.columns[0].shape),
                    _ => None,
                })),
        }
    }

    pub fn period(&mut self, game: &Game) -> Result<PeriodReport> {
        let subject = opening(game);
        if subject.one_pile().is_none() {
            return Err(Error::input(format!(
                "`{game}` is not a game with one pile, so it has no period"
            ))
            .help("for several piles, state the pattern with `prove`"));
        }
        let mut progress = Progress {
            max_heap: self.max_heap,
            ..Progress::default()
        };
        let names = subject.names();
        let proved = self.inquire(
            if self.max_heap.is_some() {
                u64::MAX
            } else {
                effort::PERIOD
            },
            |inquiry| {
                let fact = inquiry.prove_period(&subject, true, &mut progress)?;
                let Description::Periodic(periodic) = &fact.description else {
                    unreachable!("this is a period")
                };
                Ok((
                    periodic.columns[0].clone(),
                    inquiry.argument(&fact, &names, effort::PERIOD_DETAILS)?,
                ))
            },
        );
        let finding = match proved {
            Ok(Some((column, _)))
                if column.values[column.shape.preperiod as usize..]
                    .iter()
                    .all(|&value| value == ILLEGAL) =>
            {
                return Err(Error::input(format!(
                    "`{game}` has no legal pile from {} on, so it has no period",
                    column.shape.preperiod
                ))
                .help("`table` shows all of its values"));
            }
            Ok(Some((column, argument))) => PeriodFinding::Proved(column, argument),
            Err(error) if error.is_fault() || error.kind == ErrorKind::Effort => return Err(error),
            Err(error) if !error.is_beyond() => PeriodFinding::Open(progress, Some(error)),
            other => {
                progress.obstacle = progress
                    .obstacle
                    .take()
                    .or(other.err().filter(|_| progress.looked == 0));
                // The guess stands without the place where it breaks.
                let _ = self.inquire(effort::PERIOD_DETAILS, |inquiry| {
                    inquiry.explain_guess(&subject, &mut progress)
                });
                PeriodFinding::Open(progress, None)
            }
        };
        Ok(PeriodReport {
            game: game.to_string(),
            pile: names[0].clone(),
            finding,
        })
    }
}

impl PeriodReport {
    /// The period if it is proved, and otherwise an error that says what was seen.
    pub fn periodicity(&self) -> Result<Periodicity> {
        let (progress, cause) = match &self.finding {
            PeriodFinding::Proved(column, _) => return Ok(column.shape),
            PeriodFinding::Open(progress, cause) => (progress, cause),
        };
        let kind = cause.as_ref().map_or(ErrorKind::Limit, |cause| cause.kind);
        let stopped = cause
            .as_ref()
            .map(|cause| format!(" ({})", cause.message))
            .unwrap_or_default();
        let message = format!(
            "no period of {} is proved; the search looked at piles below {}{stopped}",
            self.game, progress.looked
        );
        let seen = match &progress.guess {
            None if progress.looked == 0 => "no values could be compared".to_string(),
            None => "no pattern fills the last two thirds of their values".to_string(),
            Some(guess) => {
                let Periodicity {
                    period,
                    preperiod,
                    saltus,
                } = guess.shape;
                format!(
                    "a guess, not proved: period {period}, preperiod {preperiod}, saltus {saltus}"
                )
            }
        };
        let obstacle = progress
            .obstacle
            .as_ref()
            .map(|reason| format!("\n{}", reason.message))
            .unwrap_or_default();
        Err(Error::new(kind, message).help(seen + &obstacle))
    }
}
