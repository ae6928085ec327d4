//! Choosing how a long comprehension runs: case by case, compiled, over P-positions alone, or not at all.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::members::{check_finite, gave_up};
use super::residues::Modulus;
use super::{Body, Evaluator, Flow, Frame, GO_ON, STOP, store};
use crate::casts::ToIndex;
use crate::error::{At, Error, Result};
use crate::ir::{Comprehension, Expr, ExprKind, Fold, Question, Set, Slot, Step, Value};
use crate::{effort, limits};

/// With more cases than this, a shortcut is tried before a quicker loop.
const MOST_HASTENED: u64 = 1 << 24;
/// The same for `histogram`, which has no quicker loop.
const MOST_TALLIED: u64 = 1 << 16;
/// With fewer, going through them is quicker than finding the P-positions among them.
const FEWEST_SIFTED: u64 = 1 << 14;
/// An endless `all` or `any` that these cases do not decide is likely to need a proof.
const TRIES_OF_A_QUANTIFIER: u64 = 24;

/// A fold of a comprehension, or with no fold a `find`.
pub struct Loop<'l> {
    pub fold: Option<Fold>,
    pub code: &'l Comprehension,
    pub frame: &'l Frame,
    /// If there is one, any result with the right remainder will do.
    pub modulus: Option<&'l Modulus>,
}

pub enum Shortcut {
    /// It is `Value::Unset` if there is no value to give.
    Found(Value),
    /// Why there is none.
    Lacking(String),
}

/// The ways through the first steps of a comprehension, in their order.
pub struct Sifted {
    /// How many steps they pass.
    pub steps: usize,
    pub slots: Vec<Slot>,
    /// A value for each slot.
    pub rows: Box<dyn Iterator<Item = SmallVec<[Value; 3]>>>,
}

pub fn too_long(reason: &str) -> Error {
    Error::limit(format!("this loop is out of reach: it has more than {} cases, and {reason}", limits::LONGEST_LOOP))
        .help("so many can be counted by their nim-sum, or with a condition that `prove` could handle, if every position is legal; see `help scale`")
}

/// Whether one case may itself be a long loop.
fn hides_loops(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Fold(..) | ExprKind::Find(_) | ExprKind::ListOf(_) | ExprKind::SetOf(_) => true,
        ExprKind::Constant(Value::Function(function)) => {
            matches!(**function, crate::ir::Function::Defined(..))
        }
        _ => expr.children().into_iter().any(hides_loops),
    }
}

impl Evaluator<'_> {
    /// About how many cases the loops at the start of some steps have. A fault is left for the walk to meet.
    fn cases(&mut self, steps: &[Step], frame: &mut Frame) -> u64 {
        let is_plain = |source: &Expr| {
            matches!(
                source.kind,
                ExprKind::Range { .. } | ExprKind::Local(_) | ExprKind::Constant(_)
            )
        };
        let is_cheap = |source: &Expr| match &source.kind {
            ExprKind::Builtin(builtin, arguments) => {
                builtin.takes_unlisted() && arguments.values().all(is_plain)
            }
            _ => is_plain(source),
        };
        match steps.first() {
            Some(Step::For(_, source)) if is_cheap(source) => {
                let collection = self
                    .eval_lazily(source, frame)
                    .ok()
                    .filter(|collection| !collection.is_endless());
                collection
                    .and_then(|collection| self.cases_in(&collection, steps, frame).ok())
                    .unwrap_or(1)
            }
            _ => 1,
        }
    }

    /// The same, given what the first loop goes through. A few of its members stand for all.
    fn cases_in(&mut self, collection: &Value, steps: &[Step], frame: &mut Frame) -> Result<u64> {
        let size = self.rough_size(collection)?;
        let [Step::For(pattern, _), rest @ ..] = steps else {
            return Ok(size);
        };
        if !matches!(rest.first(), Some(Step::For(..))) {
            return Ok(size);
        }
        let (sixths, mut inner): (&[u64], u64) = (if size > 16 { &[1, 3, 5] } else { &[3] }, 0);
        for place in sixths.iter().map(|sixths| size / 6 * sixths + size % 6 / 2) {
            let member = match collection {
                Value::Set(set) if let Set::Range(range) = **set => {
                    Some(Value::Int(range.high.map_or(range.low, |_| {
                        range
                            .low
                            .wrapping_add_unsigned(place.wrapping_mul(range.step.unsigned_abs()))
                    })))
                }
                _ => collection.held_items().get(place.to_index()).cloned(),
            };
            let _ = self.bind(pattern, member.unwrap_or(Value::Unset), frame);
            self.budget.spend(8)?;
            inner = inner.saturating_add(self.cases(rest, frame));
        }
        Ok(size.saturating_mul((inner / sixths.len() as u64).max(1)))
    }

    /// Runs the steps from the ways that the host finds through the first few. `None` if it finds none.
    fn walk_sifted(
        &mut self,
        steps: &[Step],
        frame: &mut Frame,
        body: Body<Self>,
    ) -> Result<Option<Flow>> {
        let Some(sifted) = self.host()?.sift(steps, frame)? else {
            return Ok(None);
        };
        for row in sifted.rows {
            self.budget.spend(16)?;
            sifted
                .slots
                .iter()
                .zip(row)
                .for_each(|(&slot, value)| store(frame, slot, value));
            if self.walk(&steps[sifted.steps..], frame, body)?.is_break() {
                return STOP.map(Some);
            }
        }
        GO_ON.map(Some)
    }

    pub(super) fn walk_or_sift(
        &mut self,
        steps: &[Step],
        frame: &mut Frame,
        body: Body<Self>,
    ) -> Result<Flow> {
        let asks = |step: &Step| {
            matches!(
                step.expr().kind,
                ExprKind::Ask(..) | ExprKind::Logic(..) | ExprKind::Call(..)
            ) && step.pattern().is_none()
        };
        let may_sift = self.host.is_some()
            && steps.iter().any(asks)
            && self.cases(steps, frame) >= FEWEST_SIFTED;
        let sifted = if may_sift {
            self.walk_sifted(steps, frame, body)?
        } else {
            None
        };
        sifted.map_or_else(|| self.walk(steps, frame, body), Ok)
    }

    /// Sifts a fold's loop. What `count` counts is as good as a filter.
    fn fold_sifted(
        &mut self,
        fold: Option<Fold>,
        code: &Comprehension,
        frame: &mut Frame,
        body: Body<Self>,
    ) -> Result<bool> {
        let is_filter = fold == Some(Fold::Count)
            && matches!(code.value.kind, ExprKind::Ask(Question::Is(_), ..));
        let filter = is_filter.then(|| Step::Guard(code.value.clone(), true));
        let steps: Vec<Step> = code.steps.iter().cloned().chain(filter).collect();
        Ok(self.walk_sifted(&steps, frame, body)?.is_some())
    }

    /// Walks a comprehension. If that drags on, the host may answer outright.
    pub(super) fn scan(
        &mut self,
        (fold, modulus): (Option<Fold>, Option<&Modulus>),
        code: &Comprehension,
        frame: &mut Frame,
        body: Body<Self>,
    ) -> Result<Option<Value>> {
        let [Step::For(pattern, source), rest @ ..] = &code.steps[..] else {
            unreachable!("a comprehension starts with `for`")
        };
        let collection = self.eval_lazily(source, frame)?;
        let may_end_early = matches!(fold, None | Some(Fold::All | Fold::Any));
        // Only a proof can end an endless `all` or `any` that no case decides, and a rule has none.
        let is_quantifier =
            fold.is_some() && may_end_early && self.host.is_some() && collection.is_endless();
        if !is_quantifier && (fold.is_some() || !collection.is_endless()) {
            check_finite(&collection).at(&source.span)?;
        }
        let (size, cases) = (
            self.rough_size(&collection)?,
            self.cases_in(&collection, &code.steps, frame)?,
        );
        let (is_vast, inner) = (cases > limits::LONGEST_LOOP, cases / size.max(1));
        let (mut may_ask, mut may_hasten) = (self.host.is_some(), self.host.is_some() && !is_vast);
        let (mut answer, mut reason, mut is_done) =
            (None, Cow::from("a rule has no shortcuts"), false);
        let mut ask = |evaluator: &mut Self, frame: &Frame, effort: u64| {
            Ok::<_, Error>(
                match evaluator.host()?.shortcut(
                    &Loop {
                        fold,
                        code,
                        frame,
                        modulus,
                    },
                    effort,
                )? {
                    Shortcut::Found(value) => Some(value),
                    Shortcut::Lacking(why) => {
                        reason = why.into();
                        None
                    }
                },
            )
        };
        let effort = if is_vast {
            effort::UNASKED_PROOF
        } else {
            (cases / 2).clamp(effort::LOOP_PROOF, effort::UNASKED_PROOF)
        };
        let task = self.budget.task(if size <= limits::LONGEST_LOOP {
            size
        } else {
            0
        });
        let most_run = if fold == Some(Fold::Histogram) {
            MOST_TALLIED
        } else {
            MOST_HASTENED
        };
        if may_ask && (inner > most_run || cases > most_run && !may_end_early) {
            (may_ask, answer) = (false, ask(self, frame, effort)?);
            is_done = answer.is_some() || self.fold_sifted(fold, code, frame, body)?;
        }
        if is_done {
            return Ok(answer);
        }
        // A first case that fails says more than the refusal would, if it is quick to try.
        let is_refused = is_vast && !may_end_early;
        let (began, mut tries) = (self.budget.steps(), 0);
        let may_try = !is_refused || inner == 1 && !matches!(collection, Value::Unlisted(_));
        let mut case = |evaluator: &mut Self, item: Value| {
            let work = (evaluator.budget.steps() - began).max(inner);
            let is_slow =
                work > effort::LOOP_BEFORE_PROOF || is_quantifier && tries >= TRIES_OF_A_QUANTIFIER;
            if may_hasten
                && work > effort::LOOP_BEFORE_MACHINE
                && (cases <= MOST_HASTENED || !may_ask)
            {
                may_hasten = false;
                let mut exprs = code.steps.iter().map(Step::expr).chain([&*code.value]);
                let steps = if may_ask && exprs.any(hides_loops) {
                    effort::HIDDEN_LOOPS
                } else {
                    u64::MAX
                };
                answer = match evaluator
                    .budget
                    .attempt(steps, || evaluator.host()?.hasten(fold, code, frame, &task))?
                {
                    Some(hastened) => hastened,
                    None => {
                        may_ask = false;
                        let found = ask(evaluator, frame, 4 * effort::LOOP_PROOF)?;
                        found.map_or_else(
                            || evaluator.host()?.hasten(fold, code, frame, &task),
                            |found| Ok(Some(found)),
                        )?
                    }
                };
            }
            if may_ask && is_slow && answer.is_none() {
                (may_ask, answer) = (false, ask(evaluator, frame, effort)?);
                // Such a fold has gathered nothing yet, so it can start again.
                if answer.is_none()
                    && may_end_early
                    && evaluator.fold_sifted(fold, code, frame, body)?
                {
                    return STOP;
                }
            }
            task.reach(tries);
            tries += 1;
            match answer {
                Some(_) => STOP,
                None if is_refused && tries > 1 => STOP,
                None if is_vast && tries > limits::ENDLESS_TRIES => Err(gave_up()),
                None => evaluator
                    .bind(pattern, item, frame)
                    .and_then(|()| evaluator.walk(rest, frame, body)),
            }
        };
        if may_try {
            let _ = self.each(&collection, &mut case)?;
        }
        if is_refused {
            Err(too_long(&reason))
        } else {
            Ok(answer)
        }
    }
}
