//! Running `take` and `split` clauses.

use smallvec::SmallVec;

use super::calls::list_index;
use super::moves::{Transfer, Turn};
use super::partitions::each_partition;
use super::{Evaluator, Flow, Frame, GO_ON, STOP};
use crate::error::{At, Error, Result};
use crate::ir::{Expr, Leg, Part, Pattern, Pile, Set, Split, Step, Value};

/// How often an endless `for` may give the same amount before that counts as not rising.
const REPEATS_ALLOWED: u32 = 10_000;
/// How far past its stop an endless `for` is watched, to see that it really rises.
pub const LOOK_AHEAD: u32 = 2;

type Transfers = SmallVec<[Transfer; 4]>;

/// What the amounts were like for one value of an endless `for`.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// The least amount, and with several legs the least total.
    least: Option<i128>,
    /// Whether some amount was not above its pile.
    fits: bool,
}

impl Reach {
    fn merge(&mut self, other: Reach) {
        self.least = self.least.into_iter().chain(other.least).min();
        self.fits |= other.fits;
    }
}

struct Taking<'a, 't> {
    turn: &'a mut Turn<'t>,
    legs: &'a [Leg],
    split: Option<&'a Split>,
    /// Present inside an endless `for`.
    reach: Option<Reach>,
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
                reach: None,
            },
            steps,
            true,
            frame,
        )
    }

    /// With `allowed` false an `if` has failed, and the walk goes on only to learn the reach.
    fn take_steps(
        &mut self,
        taking: &mut Taking,
        steps: &[Step],
        allowed: bool,
        frame: &mut Frame,
    ) -> Result<Flow> {
        let flow = match steps.split_first() {
            None => self.choose_piles(taking, &mut Transfers::new(), (0, 0), allowed, frame),
            Some((Step::Guard(condition, wanted), rest)) => {
                let allowed = allowed && self.holds(condition, frame)? == *wanted;
                match allowed || taking.reach.is_some() {
                    true => self.take_steps(taking, rest, allowed, frame),
                    false => GO_ON,
                }
            }
            Some((Step::For(pattern, source), rest)) => {
                self.eval(source, frame).and_then(|collection| {
                    if collection.is_endless() {
                        return self
                            .take_endless(taking, (pattern, &collection), rest, allowed, frame)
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
        (pattern, source): (&Pattern, &Value),
        rest: &[Step],
        allowed: bool,
        frame: &mut Frame,
    ) -> Result<Flow> {
        let mut outer = taking.reach;
        let (mut previous, mut repeats, mut beyond) = (None, 0, 0);
        let mut flow = GO_ON?;
        let _ = self.each(source, &mut |evaluator, item| {
            evaluator.bind(pattern, item, frame)?;
            taking.reach = Some(Reach::default());
            flow = evaluator.take_steps(taking, rest, allowed && beyond == 0, frame)?;
            let reach = taking.reach.unwrap_or_default();
            if let Some(outer) = &mut outer {
                outer.merge(reach);
            }
            let rose = reach.least > previous;
            repeats = if rose { 0 } else { repeats + 1 };
            if reach.least.is_some() && reach.least < previous || repeats > REPEATS_ALLOWED {
                return Err(Error::input(
                    "the amounts of an endless `for` must rise, and these do not",
                )
                .help(
                    "it stops at the first amount above the pile, and a multiple of an empty pile \
                     never gets there\nrule that case out, as with `end if y == 0`, or give the \
                     `for` an end",
                ));
            }
            previous = previous.max(reach.least);
            beyond += u32::from(beyond > 0 || reach.least.is_some() && !reach.fits);
            if beyond > LOOK_AHEAD { STOP } else { Ok(flow) }
        })?;
        taking.reach = outer;
        Ok(flow)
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
        allowed: bool,
        frame: &mut Frame,
    ) -> Result<Flow> {
        let Some(leg) = taking.legs.get(next.0) else {
            if let Some(mut reach) = taking.reach {
                reach.merge(self.reach(taking, chosen, frame)?);
                taking.reach = Some(reach);
            }
            return match allowed && !names_a_pile_twice(chosen) {
                true => self.choose_amounts(taking, chosen, 0, 0, frame),
                false => GO_ON,
            };
        };
        let (piles, is_source) = match leg.sources.get(next.1) {
            Some(piles) => (&piles[..], true),
            None if leg.onto.is_some() => (leg.onto.as_slice(), false),
            None => return self.choose_piles(taking, chosen, (next.0 + 1, 0), allowed, frame),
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
                    let flow =
                        self.choose_piles(taking, chosen, (next.0, next.1 + 1), allowed, frame);
                    chosen.pop();
                    flow
                } else {
                    let own = chosen.len() - leg.sources.len();
                    chosen[own..]
                        .iter_mut()
                        .for_each(|transfer| transfer.onto = Some(field));
                    self.choose_piles(taking, chosen, (next.0 + 1, 0), allowed, frame)
                };
                if flow?.is_break() {
                    return STOP;
                }
            }
        }
        GO_ON
    }

    fn reach(&mut self, taking: &Taking, chosen: &[Transfer], frame: &mut Frame) -> Result<Reach> {
        let (mut total, mut fits, mut rest) = (0, true, chosen);
        for leg in taking.legs {
            let (own, later) = rest.split_at(leg.sources.len());
            let mut least = None;
            for amounts in &leg.amounts {
                let amounts = self.eval(amounts, frame)?;
                least = least.into_iter().chain(self.least_amount(&amounts)?).min();
            }
            let Some(least) = least else {
                return Ok(Reach::default());
            };
            total += least as i128;
            fits &= least <= smallest_pile(taking.turn.part, own);
            rest = later;
        }
        Ok(Reach {
            least: Some(total),
            fits,
        })
    }

    fn least_amount(&mut self, amounts: &Value) -> Result<Option<i64>> {
        match amounts {
            Value::Set(set) => self.next_member(set, i64::MIN, i64::MAX),
            Value::List(items) => {
                let each = items.iter().map(|item| self.least_amount(item));
                Ok(each
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .flatten()
                    .min())
            }
            number => number.ceil().map(Some),
        }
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
