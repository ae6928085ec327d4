//! When an endless `for` may stop, in a set or in a `take`.
//!
//! It may stop once no later round can give a number within the limit: the pile, or the member that
//! is sought. Mostly the form of the numbers shows that, whether or not they rise on the way. If it
//! does not, they must rise as far as they are watched, and the rest is noted as an assumption.

mod bounds;
mod form;
mod outlook;
mod polynomial;

pub use outlook::{Course, never_falls};

use super::{Evaluator, Frame};
use crate::error::{Error, Result};
use crate::ir::{Track, Tracks, Trend, Watch};
use crate::{effort, limits};

/// A form that shows growth from this many rounds on is simply followed that far.
const FAR_OFF: i64 = 1 << 12;
/// How long the numbers may stand still before that counts as not rising, in steps and in rounds.
const PATIENCE: (u64, u32) = (1 << 21, 64);
/// How many rounds in a row are looked at before a rise is first assumed. Later ones are sampled.
const FIRST_LOOK: usize = 1 << 10;
/// The same where it has been assumed before, perhaps at another position.
const LATER_LOOK: usize = 2;

/// Gives the least numbers of the round with this value of the variable, and has no other effect.
pub type Peek<'p, 'e> =
    &'p mut dyn FnMut(&mut Evaluator<'e>, i64, &mut Frame) -> Result<Tracks<Option<i128>>>;

/// One round that has been run.
pub struct Round {
    pub variable: i64,
    pub leasts: Tracks<Option<i128>>,
    pub steps: u64,
}

impl Track {
    fn note(&mut self, least: Option<i128>, steps: u64) {
        let Some(least) = least else { return };
        if matches!(self.trend, Trend::Rises | Trend::Assumed) {
            self.floor = self.floor.max(Some(least));
        }
        match self.highest.filter(|&highest| highest >= least) {
            None => (self.highest, self.stall) = (Some(least), (0, 0)),
            Some(highest) => {
                self.stall = (self.stall.0 + steps, self.stall.1.saturating_add(1));
                if least < highest || self.stall.0 > PATIENCE.0 && self.stall.1 > PATIENCE.1 {
                    self.breach.get_or_insert((highest, least));
                }
            }
        }
    }

    fn is_lost(&self) -> bool {
        self.breach.is_some() && self.trend != Trend::Grows
    }
}

impl Watch {
    /// Whether no later round can give numbers that are all within their limits.
    pub fn is_past(&self, limits: &[i128]) -> bool {
        let mut tracks = self.tracks.iter().zip(limits);
        tracks.any(|(track, &limit)| track.floor > Some(limit))
    }

    pub fn is_assumed(&self) -> bool {
        self.tracks.iter().any(|own| own.trend == Trend::Assumed)
    }

    /// Takes in a round. It fails if the loop can never be shown, or assumed, to have an end.
    pub fn follow<'e>(
        &mut self,
        evaluator: &mut Evaluator<'e>,
        (course, limits): (&Course, &[i128]),
        round: Round,
        frame: &mut Frame,
        peek: Peek<'_, 'e>,
    ) -> Result<()> {
        self.tracks.resize(limits.len(), Track::default());
        let (mut fits, mut has_new_breach) = (true, false);
        for ((track, &least), &limit) in self.tracks.iter_mut().zip(&round.leasts).zip(limits) {
            let was_lost = track.is_lost();
            track.note(least, round.steps);
            has_new_breach |= track.is_lost() && !was_lost;
            fits &= least.is_some_and(|least| least <= limit);
        }
        self.idle = if fits { 0 } else { self.idle + 1 };
        if self.idle > limits::ENDLESS_TRIES {
            return Err(super::members::gave_up());
        }
        // Reading the form costs far more than a round, so it is done ever more rarely.
        if has_new_breach || self.idle.is_power_of_two() && !self.is_past(limits) {
            self.read_form(evaluator, (course, limits), &round, frame)?;
        }
        if !self.is_past(limits) && self.tracks.iter().all(|own| own.trend != Trend::Grows) {
            for (index, track) in self.tracks.iter_mut().enumerate() {
                let is_beyond = round.leasts[index] > Some(limits[index]);
                if is_beyond && track.trend == Trend::Unknown && !track.is_lost() {
                    let peek = &mut |evaluator: &mut Evaluator<'e>, variable| {
                        Ok(peek(evaluator, variable, frame)?[index])
                    };
                    if track.assume(evaluator, course, round.variable, peek)? {
                        break;
                    }
                }
            }
        }
        match self.tracks[0].breach {
            Some(breach) if self.tracks.iter().all(Track::is_lost) => {
                let is_shown = !self.is_assumed() && self.is_past(limits);
                is_shown.then_some(()).ok_or_else(|| not_rising(breach))
            }
            _ => Ok(()),
        }
    }

    fn read_form(
        &mut self,
        evaluator: &Evaluator,
        (course, limits): (&Course, &[i128]),
        round: &Round,
        frame: &Frame,
    ) -> Result<()> {
        let outlooks = course.outlooks(round.variable, frame, evaluator.budget)?;
        for ((track, outlook), &least) in self.tracks.iter_mut().zip(outlooks).zip(&round.leasts) {
            track.floor = track.floor.max(outlook.floor);
            if outlook.never_falls && track.breach.is_none() {
                (track.trend, track.floor) = (Trend::Rises, track.floor.max(least));
            } else if outlook.grows {
                track.trend = Trend::Grows;
            }
        }
        if !self.is_past(limits) {
            let far = round.variable.saturating_add(FAR_OFF);
            let outlooks = course.outlooks(far, frame, evaluator.budget)?;
            for (track, outlook) in self.tracks.iter_mut().zip(outlooks) {
                if outlook.grows && (track.trend == Trend::Unknown || track.is_lost()) {
                    track.trend = Trend::Grows;
                }
            }
        }
        Ok(())
    }
}

impl Track {
    /// Looks at later rounds, and if they rise as far as it can see, takes it that the rest do.
    fn assume<'e>(
        &mut self,
        evaluator: &mut Evaluator<'e>,
        course: &Course,
        start: i64,
        peek: &mut dyn FnMut(&mut Evaluator<'e>, i64) -> Result<Option<i128>>,
    ) -> Result<bool> {
        let (budget, mut ahead) = (evaluator.budget, self.clone());
        let is_first = !budget.assumptions.covers(course.span);
        let gaps = std::iter::repeat_n(1, if is_first { FIRST_LOOK } else { LATER_LOOK });
        let mut gaps = gaps.chain((1..i64::BITS - 1).filter(|_| is_first).map(|bit| 1 << bit));
        let looked = budget.attempt(effort::LOOKING_AHEAD, || {
            let mut variable = start;
            while let Some(from) = gaps.next().and_then(|gap| variable.checked_add(gap))
                && let Some(next) = evaluator.next_member(course.source, from, i64::MAX)?
                && ahead.breach.is_none()
            {
                variable = next;
                ahead.note(peek(evaluator, variable)?, 0);
            }
            Ok(())
        });
        // A round that fails so far out only ends the look.
        if let Some(stop) = looked.err().filter(Error::is_stop) {
            return Err(stop);
        }
        self.breach = ahead.breach;
        if self.breach.is_none() {
            (self.trend, self.floor) = (Trend::Assumed, self.highest);
            budget.assumptions.add(course.span);
        }
        Ok(self.breach.is_none())
    }
}

fn not_rising((earlier, later): (i128, i128)) -> Error {
    let lead = "the numbers of an endless `for` must rise";
    match earlier == later {
        true => Error::input(format!("{lead}, but these stay at {later}")).help(
            "give the `for` an end, as in `for k in 1..100`\na multiple of an empty pile never \
             rises: rule that case out, as with `end if y == 0`",
        ),
        false => Error::input(format!("{lead}, but {later} follows {earlier}"))
            .help("start the `for` later, or give it an end, as in `for k in 1..100`"),
    }
}
