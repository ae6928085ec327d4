//! Running `take` and `split` clauses.

use smallvec::{SmallVec, smallvec};

use super::calls::list_index;
use super::endless::{Course, Round, Tracks, Watch};
use super::moves::{Transfer, Turn};
use super::partitions::each_partition;
use super::{Evaluator, Flow, Frame, GO_ON, STOP};
use crate::error::{At, Error, Result};
use crate::ir::{Expr, Leg, Part, Pile, Set, Split, Step, Value};

type Transfers = SmallVec<[Transfer; 4]>;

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

struct Taking<'a, 't> {
    turn: &'a mut Turn<'t>,
    legs: &'a [Leg],
    split: Option<&'a Split>,
    /// Present inside an endless `for`.
    leasts: Option<Leasts>,
}

impl Evaluator<'_> {
    pub(super) fn take(
        &mut self,
        turn: &mut Turn,
        legs: &[Leg],
        split: Option<&Split>,
        frame: &mut Frame,
    ) -> Result<Flow> {
        let steps = &turn.clause.steps;
        self.take_steps(
            &mut Taking {
                turn,
                legs,
                split,
                leasts: None,
            },
            steps,
            true,
            frame,
        )
    }

    /// With `allowed` false an `if` has failed, and the walk goes on only to learn the least amounts.
    fn take_steps(
        &mut self,
        taking: &mut Taking,
        steps: &[Step],
        allowed: bool,
        frame: &mut Frame,
    ) -> Result<Flow> {
        let flow = match steps.split_first() {
            None => self
                .note_leasts(taking, frame)
                .and_then(|()| match allowed {
                    true => self.choose_piles(taking, &mut Transfers::new(), (0, 0), frame),
                    false => GO_ON,
                }),
            Some((Step::Guard(condition, wanted), rest)) => {
                let allowed = allowed && self.holds(condition, frame)? == *wanted;
                match allowed || taking.leasts.is_some() {
                    true => self.take_steps(taking, rest, allowed, frame),
                    false => GO_ON,
                }
            }
            Some((Step::For(pattern, source), rest)) => {
                self.eval(source, frame).and_then(|collection| {
                    if let Value::Set(set) = &collection
                        && set.is_endless()
                    {
                        let groups: Tracks<&[Expr]> =
                            taking.legs.iter().map(|leg| &leg.amounts[..]).collect();
                        let course = Course {
                            pattern,
                            source: set,
                            inner: rest,
                            groups: &groups,
                            span: &source.span,
                        };
                        return self
                            .take_endless(taking, &course, allowed, frame)
                            .at(&source.span);
                    }
                    super::members::check_finite(&collection).at(&source.span)?;
                    self.each(&collection, &mut |evaluator, item| {
                        evaluator.bind(pattern, item, frame)?;
                        evaluator.take_steps(taking, rest, allowed, frame)
                    })
                })
            }
        };
        match flow {
            Err(error) if error.is_fault() && !allowed => GO_ON,
            flow => flow,
        }
    }

    fn take_endless(
        &mut self,
        taking: &mut Taking,
        course: &Course,
        allowed: bool,
        frame: &mut Frame,
    ) -> Result<Flow> {
        let (mut outer, limits) = (taking.leasts.take(), largest_amounts(taking));
        let (mut watch, mut flow) = (Watch::default(), GO_ON?);
        let mut play = |evaluator: &mut Self, variable, allowed, frame: &mut Frame| {
            evaluator.bind(course.pattern, Value::Int(variable), frame)?;
            taking.leasts = Some(smallvec![None; limits.len()]);
            let flow = evaluator.take_steps(taking, course.inner, allowed, frame);
            let leasts = taking.leasts.take().unwrap_or_default();
            flow.map(|flow| (flow, leasts))
        };
        let ended = self.each_between(course.source, i64::MIN, i64::MAX, &mut |evaluator, item| {
            let (variable, began, leasts) =
                (item.int()?, evaluator.budget.steps(), &mut Leasts::new());
            (flow, *leasts) = play(evaluator, variable, allowed, frame)?;
            if flow.is_break() {
                return STOP;
            }
            outer.iter_mut().for_each(|outer| lower(outer, leasts));
            let round = Round {
                variable,
                leasts: std::mem::take(leasts),
                steps: evaluator.budget.steps() - began,
            };
            watch.follow(
                evaluator,
                (course, &limits),
                round,
                frame,
                &mut |evaluator, later, frame| Ok(play(evaluator, later, false, frame)?.1),
            )?;
            if watch.is_past(&limits) { STOP } else { GO_ON }
        });
        taking.leasts = outer;
        ended.map(|_| flow)
    }

    /// The fields that a pile's name may mean.
    fn candidates(
        &mut self,
        part: &Part,
        pile: &Pile,
        frame: &mut Frame,
    ) -> Result<std::ops::Range<usize>> {
        let list = part.game.rules.scalar_count()..part.declared().len();
        let index = match pile {
            Pile::AnyItem => return Ok(list),
            Pile::Field(index) => *index,
            Pile::Item(index) => {
                list.start + list_index(self.int(index, frame)?, list.len()).at(&index.span)?
            }
        };
        Ok(index..index + 1)
    }

    /// Picks a field for each source of each leg, from the one that `next` points at.
    fn choose_piles(
        &mut self,
        taking: &mut Taking,
        chosen: &mut Transfers,
        next: (usize, usize),
        frame: &mut Frame,
    ) -> Result<Flow> {
        let Some(leg) = taking.legs.get(next.0) else {
            return match names_a_pile_twice(chosen) {
                true => GO_ON,
                false => self.choose_amounts(taking, chosen, 0, 0, frame),
            };
        };
        let (piles, is_source) = match leg.sources.get(next.1) {
            Some(piles) => (&piles[..], true),
            None if leg.onto.is_some() => (leg.onto.as_slice(), false),
            None => return self.choose_piles(taking, chosen, (next.0 + 1, 0), frame),
        };
        for pile in piles {
            for field in self.candidates(taking.turn.part, pile, frame)? {
                self.budget.spend(2)?;
                let flow = if is_source {
                    chosen.push(Transfer {
                        from: field,
                        amount: 0,
                        onto: None,
                    });
                    let flow = self.choose_piles(taking, chosen, (next.0, next.1 + 1), frame);
                    chosen.pop();
                    flow
                } else {
                    let own = chosen.len() - leg.sources.len();
                    chosen[own..]
                        .iter_mut()
                        .for_each(|transfer| transfer.onto = Some(field));
                    self.choose_piles(taking, chosen, (next.0 + 1, 0), frame)
                };
                if flow?.is_break() {
                    return STOP;
                }
            }
        }
        GO_ON
    }

    fn note_leasts(&mut self, taking: &mut Taking, frame: &mut Frame) -> Result<()> {
        let Some(leasts) = &mut taking.leasts else {
            return Ok(());
        };
        let mut own = Leasts::new();
        for leg in taking.legs {
            let amounts = leg.amounts.iter().map(|amounts| self.eval(amounts, frame));
            let amounts = amounts.collect::<Result<SmallVec<[Value; 2]>>>()?;
            own.push(self.least_amount(&amounts)?);
        }
        own.push(own.iter().copied().sum());
        lower(leasts, &own);
        Ok(())
    }

    fn least_amount(&mut self, amounts: &[Value]) -> Result<Option<i128>> {
        let mut leasts = SmallVec::<[i128; 2]>::new();
        for value in amounts {
            leasts.extend(match value {
                Value::Set(set) => self.next_member(set, 1, i64::MAX)?.map(i128::from),
                Value::List(items) => self.least_amount(items)?,
                number => Some(number.ceil()?.max(0).into()),
            });
        }
        Ok(least_of(leasts))
    }

    /// Picks an amount for each leg from `leg` on, whose transfers start at `start`.
    fn choose_amounts(
        &mut self,
        taking: &mut Taking,
        chosen: &mut Transfers,
        leg: usize,
        start: usize,
        frame: &mut Frame,
    ) -> Result<Flow> {
        let Some(Leg {
            amounts, sources, ..
        }) = taking.legs.get(leg)
        else {
            return self.transfer(taking, chosen, frame);
        };
        let end = start + sources.len();
        let most = smallest_pile(taking.turn.part, &chosen[start..end]);
        self.each_listed(amounts, 1..=most, frame, &mut |evaluator, amount, frame| {
            chosen[start..end]
                .iter_mut()
                .for_each(|transfer| transfer.amount = amount);
            evaluator.choose_amounts(taking, chosen, leg + 1, end, frame)
        })
    }

    /// Visits the numbers within `bounds` of a list of numbers, ranges, sets and lists.
    fn each_listed(
        &mut self,
        listed: &[Expr],
        bounds: std::ops::RangeInclusive<i64>,
        frame: &mut Frame,
        visit: &mut dyn FnMut(&mut Self, i64, &mut Frame) -> Result<Flow>,
    ) -> Result<Flow> {
        for expr in listed {
            let value = self.eval(expr, frame)?;
            let flow = self.each_within(&value, &bounds, &mut |evaluator, number| {
                visit(evaluator, number, frame)
            });
            if flow.at(&expr.span)?.is_break() {
                return STOP;
            }
        }
        GO_ON
    }

    fn each_within(
        &mut self,
        value: &Value,
        bounds: &std::ops::RangeInclusive<i64>,
        visit: &mut dyn FnMut(&mut Self, i64) -> Result<Flow>,
    ) -> Result<Flow> {
        match value {
            Value::Set(set) if !matches!(**set, Set::Items(_)) => self.each_between(
                set,
                *bounds.start(),
                *bounds.end(),
                &mut |evaluator, number| visit(evaluator, number.int()?),
            ),
            Value::Set(_) | Value::List(_) => self.each(value, &mut |evaluator, item| {
                evaluator.each_within(&item, bounds, visit)
            }),
            _ if bounds.contains(&value.int()?) => visit(self, value.int()?),
            _ => GO_ON,
        }
    }

    fn transfer(
        &mut self,
        taking: &mut Taking,
        transfers: &[Transfer],
        frame: &mut Frame,
    ) -> Result<Flow> {
        let mut result = taking.turn.part.clone();
        for transfer in transfers {
            result.fields[transfer.from] -= transfer.amount;
            if let Some(onto) = transfer.onto {
                result.fields[onto] = result.fields[onto]
                    .checked_add(transfer.amount)
                    .ok_or_else(Error::overflow)?;
            }
        }
        if let Some(split) = taking.split {
            return self.split(taking.turn, split, transfers, result.fields[0], frame);
        }
        if result.game.rules.has_last
            && let Some(last) = result.fields.last_mut()
        {
            *last = transfers[0].amount;
        }
        self.offer(taking.turn, transfers, &[result], frame)
    }

    pub(super) fn split(
        &mut self,
        turn: &mut Turn,
        split: &Split,
        transfers: &[Transfer],
        rest: i64,
        frame: &mut Frame,
    ) -> Result<Flow> {
        let fewest = if transfers.is_empty() { 2 } else { 0 };
        let mut parts: SmallVec<[Part; 3]> = SmallVec::new();
        self.each_listed(
            &split.counts,
            fewest..=rest,
            frame,
            &mut |evaluator, count, frame| {
                each_partition(rest, count, split.sizes, evaluator.budget, &mut |sizes| {
                    parts.clear();
                    parts.extend(
                        sizes
                            .iter()
                            .map(|&size| Part::new(&turn.part.game, &[size])),
                    );
                    evaluator.offer(turn, transfers, &parts, frame)
                })
            },
        )
    }
}

/// The most that each leg could take, and with several legs their total.
fn largest_amounts(taking: &Taking) -> Tracks<i128> {
    let part = taking.turn.part;
    let largest = |pile: &Pile| match pile {
        Pile::Field(field) => Some(part.fields[*field]),
        Pile::Item(_) | Pile::AnyItem => part.declared()[part.game.rules.scalar_count()..]
            .iter()
            .max()
            .copied(),
    };
    let of_leg = |leg: &Leg| {
        let sources = leg
            .sources
            .iter()
            .map(|piles| piles.iter().filter_map(largest).max());
        sources.min().flatten().map_or(0, i128::from)
    };
    let mut limits: Tracks<i128> = taking.legs.iter().map(of_leg).collect();
    if limits.len() > 1 {
        limits.push(limits.iter().sum());
    }
    limits
}

fn smallest_pile(part: &Part, transfers: &[Transfer]) -> i64 {
    transfers
        .iter()
        .map(|transfer| part.fields[transfer.from])
        .min()
        .unwrap_or(0)
}

fn names_a_pile_twice(transfers: &[Transfer]) -> bool {
    transfers.iter().enumerate().any(|(index, transfer)| {
        transfers[..index]
            .iter()
            .any(|earlier| earlier.from == transfer.from)
            || transfers
                .iter()
                .any(|other| other.onto == Some(transfer.from))
    })
}
