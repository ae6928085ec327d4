//! The period of a one-pile game: proved, or else how far the search came.

use std::borrow::Cow;
use std::rc::Rc;

use super::Engine;
use crate::answer::{Period, PeriodFinding};
use crate::casts::ToIndex;
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Game, ILLEGAL, Instance};
use crate::prove::{Column, Description, Fact, PeriodSearch, Subject};
use crate::theory::Periodicity;

/// A game with no Grundy values has no tables, and search keeps much more for each pile.
const LONGEST_SEARCHED: usize = 1 << 18;

enum Search {
    Proved(Rc<Fact>),
    /// With the error that says what was seen.
    Open(PeriodSearch, Error),
}

/// For a stand-in, its values are the codes of outcomes.
pub(super) fn column(fact: &Fact) -> Cow<'_, Column> {
    match &fact.description {
        Description::Periodic(periodic) if fact.subject.is_stand_in() => {
            Cow::Owned(periodic.classes(fact.subject.has_turn()))
        }
        Description::Periodic(periodic) => Cow::Borrowed(&periodic.columns[0]),
        _ => unreachable!("this is a period"),
    }
}

pub(super) fn opening(game: &Game) -> Subject {
    let part = |member: &Rc<Instance>| {
        let is_solved_as_it_is = member.nature().is_ordinary() || !member.rules.layout.is_numeric();
        let own = if is_solved_as_it_is {
            member.clone()
        } else {
            member.stand_in(game.misere)
        };
        let arity = 1 + own.rules.layout.hidden();
        (own, arity)
    };
    Subject {
        parts: game.members.iter().map(part).collect(),
        misere: game.misere,
    }
}

/// The period, if a moment's work proves one.
pub fn quick_period(engine: &mut Engine, game: &Game) -> Result<Option<Periodicity>> {
    let subject = opening(game);
    match engine.inquire(effort::TABLE_PERIOD, |inquiry| {
        inquiry.prove_period(&subject, true, &mut PeriodSearch::default())
    }) {
        Err(error) if error.is_stop() => Err(error),
        found => Ok(found.ok().flatten().map(|fact| column(&fact).shape)),
    }
}

pub fn periodicity(engine: &mut Engine, game: &Game) -> Result<Periodicity> {
    match search(engine, game)? {
        Search::Proved(fact) => Ok(column(&fact).shape),
        Search::Open(_, why) => Err(why),
    }
}

pub fn period(engine: &mut Engine, game: &Game) -> Result<Period> {
    let (search, pile) = (search(engine, game)?, opening(game).names().remove(0));
    let classes = match &search {
        Search::Proved(fact) if fact.subject.is_stand_in() => Some(column(fact).into_owned()),
        _ => None,
    };
    let (shape, finding) = match search {
        Search::Proved(fact) => (
            Some(column(&fact).shape),
            PeriodFinding::Proved {
                pattern: column(&fact).shown(&pile),
                proof: engine.proof_of(&fact)?,
            },
        ),
        Search::Open(progress, why) => (
            None,
            PeriodFinding::Open {
                looked_below: progress.looked,
                guess: progress.guess.map(|guess| guess.shown(&pile)),
                why: why.into(),
            },
        ),
    };
    Ok(Period {
        game: game.to_string(),
        proved: shape.is_some(),
        period: shape.map(|shape| shape.period),
        preperiod: shape.map(|shape| shape.preperiod),
        saltus: shape.map(|shape| shape.saltus),
        outcomes: classes
            .iter()
            .flat_map(|classes| classes.letters(classes.values.len()))
            .collect(),
        classes: classes
            .iter()
            .flat_map(|classes| classes.piles_by_class(&pile))
            .collect(),
        finding,
    })
}

fn search(engine: &mut Engine, game: &Game) -> Result<Search> {
    game.check_countable("period")?;
    if let Some(written) = game
        .members
        .iter()
        .find_map(|member| member.negates.as_ref())
    {
        return Err(Error::input(format!(
            "`{game}` has the period of `{written}`, with L and R exchanged"
        ))
        .help(format!("write `period {written}`")));
    }
    let subject = opening(game);
    if subject.one_pile().is_none()
        && subject.has_turn()
        && game.single().is_some_and(|only| only.rules.is_one_pile())
    {
        return Err(Error::limit(format!("`{game}` is partizan and uses the previous move, so `period` cannot look for its period")).help("state the pattern with `prove`"));
    }
    if subject.one_pile().is_none() {
        return Err(Error::input(format!(
            "`{game}` is not a game with one pile, so it has no period"
        ))
        .help("for several piles, state the pattern with `prove`"));
    }
    let mut progress = PeriodSearch {
        max_heap: engine
            .max_heap
            .or(subject.is_stand_in().then_some(LONGEST_SEARCHED)),
        ..PeriodSearch::default()
    };

    let proved = engine.inquire(
        if engine.max_heap.is_some() {
            u64::MAX
        } else {
            effort::PERIOD
        },
        |inquiry| inquiry.prove_period(&subject, !subject.is_stand_in(), &mut progress),
    );
    let stop = match proved {
        Ok(Some(ref fact))
            if let column = column(fact)
                && column.values[column.shape.preperiod.to_index()..]
                    .iter()
                    .all(|&value| value == ILLEGAL) =>
        {
            return Err(Error::input(format!(
                "`{game}` has no legal pile from {} on, so it has no period",
                column.shape.preperiod
            ))
            .help("`table` shows all of its values"));
        }
        Ok(Some(fact)) => return Ok(Search::Proved(fact)),
        Err(error) if error.is_fault() || error.kind == ErrorKind::Effort => return Err(error),
        Err(error) if !error.is_beyond() => Some(error),
        other => {
            progress.obstacle = progress
                .obstacle
                .take()
                .or(other.err().filter(|_| progress.looked == 0));
            // The guess stands without the place where it breaks.
            let _ = engine.inquire(effort::PERIOD_DETAILS, |inquiry| {
                inquiry.explain_guess(&subject, &mut progress)
            });
            None
        }
    };
    let why = not_proved(game, &progress, stop);
    Ok(Search::Open(progress, why))
}

/// `cause` is what ended the search, if that was not simply its own budget.
fn not_proved(game: &Game, progress: &PeriodSearch, cause: Option<Error>) -> Error {
    let kind = cause.as_ref().map_or(ErrorKind::Limit, |cause| cause.kind);
    let stopped = cause
        .as_ref()
        .map(|cause| format!(" ({})", cause.message))
        .unwrap_or_default();
    let message = format!(
        "no period of {game} is proved; the search looked at piles below {}{stopped}",
        progress.looked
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
            format!("a guess, not proved: period {period}, preperiod {preperiod}, saltus {saltus}")
        }
    };
    let obstacle = progress
        .obstacle
        .as_ref()
        .map(|reason| format!("\n{}", reason.message))
        .unwrap_or_default();
    Error::new(kind, message).help(seen + &obstacle)
}
