//! A clause's `for` that may be endless. It stops once its amounts are too large for good.

use itertools::Itertools;
use smallvec::SmallVec;

use super::endless::{Course, Round};
use super::{Body, Evaluator, Flow, Frame, GO_ON, STOP};
use crate::error::{At, Result};
use crate::ir::{Expr, Rising, Step, Tracks, Value, Watch};

/// The least amount of each leg, and with several legs the least total, in one round of an endless `for`.
type Leasts = Tracks<Option<i128>>;

/// Amounts below 1 are skipped, so they count as 0, and only if there is no other.
fn least_of(amounts: impl IntoIterator<Item = i128>) -> Option<i128> {
    amounts
        .into_iter()
        .min_by_key(|&amount| (amount == 0, amount))
}

fn lower(leasts: &mut Leasts, others: &[Option<i128>]) {
    for (least, &other) in leasts.iter_mut().zip(others) {
        *least = least_of(least.take().into_iter().chain(other));
    }
}

impl Evaluator<'_> {
    pub(super) fn for_rising(
        &mut self,
        rising: &Rising,
        frame: &mut Frame,
        go_on: Body<Self>,
    ) -> Result<Flow> {
        self.rounds(rising, &rising.steps[rising.place..], frame, go_on, None)
    }

    /// Runs `body` for each way through the first of `steps`, and lowers `leasts` to the amounts on the way.
    fn rounds(
        &mut self,
        rising: &Rising,
        steps: &[Step],
        frame: &mut Frame,
        body: Body<Self>,
        mut leasts: Option<&mut Leasts>,
    ) -> Result<Flow> {
        let [Step::For(pattern, source), inner @ ..] = steps else {
            unreachable!("only a `for` has rounds")
        };
        let collection = self.eval(source, frame)?;
        let set = match &collection {
            Value::Set(set) if set.is_endless() => set,
            _ => {
                super::members::check_finite(&collection).at(&source.span)?;
                return self.each(&collection, &mut |evaluator, item| {
                    evaluator.bind(pattern, item, frame)?;
                    if let Some(leasts) = &mut leasts {
                        lower(leasts, &evaluator.leasts(rising, inner, frame)?);
                    }
                    body(evaluator, frame)
                });
            }
        };
        let groups: Tracks<&[Expr]> = rising.amounts.iter().map(Vec::as_slice).collect();
        let course = Course {
            pattern,
            source: set,
            inner,
            groups: &groups,
            span: &source.span,
        };
        let mut limits: Tracks<i128> = rising
            .limits
            .iter()
            .map(|limit| self.int(limit, frame).map(i128::from))
            .try_collect()?;
        if limits.len() > 1 {
            limits.push(limits.iter().sum());
        }
        let peek = &mut |evaluator: &mut Self, variable, frame: &mut Frame| {
            evaluator.bind(pattern, Value::Int(variable), frame)?;
            evaluator.leasts(rising, inner, frame)
        };
        let (mut watch, mut flow) = (Watch::default(), GO_ON?);
        let ended = self.each_between(set, i64::MIN, i64::MAX, &mut |evaluator, item| {
            let (variable, began) = (item.int()?, evaluator.budget.steps());
            let own = peek(evaluator, variable, frame)?;
            flow = body(evaluator, frame)?;
            if flow.is_break() {
                return STOP;
            }
            leasts.iter_mut().for_each(|leasts| lower(leasts, &own));
            let round = Round {
                variable,
                leasts: own,
                steps: (evaluator.budget.steps() - began).max(1),
            };
            watch.follow(evaluator, (&course, &limits), round, frame, peek)?;
            if watch.is_past(&limits) { STOP } else { GO_ON }
        });
        ended.map(|_| flow).at(&source.span)
    }

    /// The least amounts on any way through `steps`, whatever their `if`s say. A fault is left
    /// for the move itself to meet, since an `if` may rule it out.
    fn leasts(&mut self, rising: &Rising, steps: &[Step], frame: &mut Frame) -> Result<Leasts> {
        let count = rising.amounts.len();
        let mut leasts: Leasts = smallvec::smallvec![None; count + usize::from(count > 1)];
        let found = match steps.iter().position(|step| step.pattern().is_some()) {
            Some(place) => self
                .rounds(
                    rising,
                    &steps[place..],
                    frame,
                    &mut |_, _| GO_ON,
                    Some(&mut leasts),
                )
                .map(drop),
            None => self
                .least_amounts(rising, frame)
                .map(|own| lower(&mut leasts, &own)),
        };
        match found {
            Err(error) if !error.is_fault() => Err(error),
            _ => Ok(leasts),
        }
    }

    fn least_amounts(&mut self, rising: &Rising, frame: &mut Frame) -> Result<Leasts> {
        let mut leasts = Leasts::new();
        for listed in &rising.amounts {
            let amounts: SmallVec<[Value; 2]> = listed
                .iter()
                .map(|amounts| self.eval(amounts, frame))
                .try_collect()?;
            leasts.push(self.least_amount(&amounts)?);
        }
        leasts.push(leasts.iter().copied().sum());
        Ok(leasts)
    }

    fn least_amount(&mut self, amounts: &[Value]) -> Result<Option<i128>> {
        let mut leasts = SmallVec::<[i128; 2]>::new();
        for value in amounts {
            leasts.extend(match value {
                Value::Set(set) => self.next_member(set, 1, i64::MAX)?.map(i128::from),
                Value::List(items) => self.least_amount(items)?,
                // That is more than any pile holds.
                Value::Big(number) => Some(if number.sign() == num_bigint::Sign::Minus {
                    0
                } else {
                    1 << 64
                }),
                number => Some(number.ceil()?.max(0).into()),
            });
        }
        Ok(least_of(leasts))
    }
}
