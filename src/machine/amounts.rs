//! The steps of a clause that choose an amount, or share a pile out, as code.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::code::{ListOperation, Op, Operation, Register};
use super::collections::Body;
use super::item::{Env, bind};
use super::{Builder, Item, Value, unsupported};
use crate::casts::ToIndex;
use crate::error::Result;
use crate::eval::{Evaluator, never_falls};
use crate::ir::{Expr, ExprKind, Instance, Pattern, Rising, Sharing, Slot, Step};
use crate::operators::Sizes;

/// The numbers `first + turn * step`, for the turns that an `Emission` would have.
#[derive(Clone, Copy)]
struct Progression {
    first: Register,
    step: i64,
    count: Register,
    picks: Option<(Register, Register)>,
}

/// If all that `body` does is give one option, how each of its numbers moves with `var`.
fn slopes(var: Register, body: &[Op]) -> Option<Vec<i64>> {
    let [calculations @ .., Op::Emit(option)] = body else {
        return None;
    };
    let mut slopes = FxHashMap::from_iter([(var, 1)]);
    for op in calculations {
        let slope = |register| slopes.get(register).copied().unwrap_or(0);
        match op {
            Op::Add(to, a, b) => slopes.insert(*to, slope(a) + slope(b)),
            Op::Subtract(to, a, b) => slopes.insert(*to, slope(a) - slope(b)),
            _ => return None,
        };
    }
    // Any other number that rises could overflow at the far end of the run.
    let slope = |field: &Register| {
        Some(slopes.get(field).copied().unwrap_or(0)).filter(|&slope| slope <= 0 || *field == var)
    };
    option.first.iter().map(slope).collect()
}

impl<'b> Builder<'b> {
    /// Gives all the options that `play` would, as one run. False, and no code, unless they lie along a line.
    fn as_one_run(
        &mut self,
        numbers: Progression,
        play: &mut dyn FnMut(&mut Self, Register) -> Result<()>,
    ) -> Result<bool> {
        let var = self.variable_at(self.depth() + 1);
        let (trial, ()) = self.block(true, |builder| play(builder, var))?;
        let is_single = matches!(trial.last(), Some(Op::Emit(option)) if option.step.is_empty() && self.known(option.count) == Some(1));
        let Some(slopes) = slopes(var, &trial).filter(|_| is_single) else {
            return Ok(false);
        };
        for mut op in self.block(false, |builder| play(builder, numbers.first))?.0 {
            if let Op::Emit(run) = &mut op {
                run.step = slopes.iter().map(|slope| slope * numbers.step).collect();
                (run.count, run.picks) = (numbers.count, numbers.picks);
            }
            self.push(op);
        }
        Ok(true)
    }

    pub(super) fn for_amount(
        &mut self,
        slot: Slot,
        listed: &[Expr],
        most: &[Expr],
        env: &mut Env,
        go_on: Body<'_, 'b>,
    ) -> Result<()> {
        let most = self
            .exprs(most, env)
            .and_then(|bounds| self.wholes(&bounds))?;
        let (one, most) = (
            self.constant(1),
            self.across(Operation::Min, most)
                .expect("an amount has a bound"),
        );
        for amounts in self.exprs(listed, env)? {
            let play = &mut |builder: &mut Self, amount: Register| {
                env.set(slot, Item::Whole(amount));
                go_on(builder, env)
            };
            let amounts = self.bounded(&amounts, most)?;
            let numbers = match amounts {
                Item::Range {
                    low,
                    high: Some(high),
                    step,
                } => Some(Progression {
                    first: low,
                    step,
                    count: self.range_size(low, high, step),
                    picks: None,
                }),
                Item::List(list) | Item::Set(list) => Some(Progression {
                    first: one,
                    step: 1,
                    count: most,
                    picks: Some((list, one)),
                }),
                _ => None,
            };
            if let Some(numbers) = numbers
                && self.as_one_run(numbers, play)?
            {
                continue;
            }
            let play_if_it_fits = &mut |builder: &mut Self, amount: Item| {
                let amount = builder.whole(&amount)?;
                let fits = builder.is_within(amount, one, most);
                builder.when(fits, |builder| play(builder, amount))
            };
            match amounts.is_number() {
                true => play_if_it_fits(self, amounts)?,
                false => self.each(&amounts, play_if_it_fits)?,
            }
        }
        Ok(())
    }

    /// A clause's `for`. If each member of a list is itself the pile that is left, they make one run.
    pub(super) fn for_each(
        &mut self,
        (pattern, source): (&Pattern, &Expr),
        env: &mut Env,
        go_on: Body<'_, 'b>,
    ) -> Result<()> {
        let collection = self.expr(source, env)?;
        let play = &mut |builder: &mut Self, member: Item| {
            bind(env, pattern, member).and_then(|()| go_on(builder, env))
        };
        if let Item::List(list) | Item::Set(list) = collection {
            let var = self.variable_at(self.depth() + 1);
            let (trial, ()) = self.block(true, |builder| play(builder, Item::Whole(var)))?;
            if matches!(&trial[..], [Op::Emit(option)] if option.first == [var]) {
                let (first, greatest) = (
                    self.constant(0),
                    self.list(ListOperation::Greatest, &[list]),
                );
                let count = self.with_constant(Operation::Add, greatest, 1);
                let numbers = Progression {
                    first,
                    step: 1,
                    count,
                    picks: Some((list, first)),
                };
                if self.as_one_run(numbers, &mut |builder, member| {
                    play(builder, Item::Whole(member))
                })? {
                    return Ok(());
                }
            }
        }
        self.each(&collection, play)
    }

    /// Amounts of which those from 1 to `most` are the same, and of which there are not endlessly many.
    fn bounded(&mut self, amounts: &Item, most: Register) -> Result<Item> {
        Ok(match self.opened(amounts)? {
            Item::Range { low, high, step } => {
                let before = self.with_constant(Operation::Subtract, low, 1);
                let remainder = if step == 1 {
                    self.constant(0)
                } else {
                    self.with_constant(Operation::Modulo, before, step)
                };
                let least = self.with_constant(Operation::Add, remainder, 1);
                Item::Range {
                    low: self.apply(Operation::Max, low, least),
                    high: Some(high.map_or(most, |high| self.apply(Operation::Min, high, most))),
                    step,
                }
            }
            Item::Sequence(sequence) => {
                Item::Set(self.list(ListOperation::Members(sequence), &[most]))
            }
            Item::Except(kept, left_out) => {
                Item::Except(Rc::new(self.bounded(&kept, most)?), left_out)
            }
            other => other,
        })
    }

    pub(super) fn for_split(
        &mut self,
        sharing: &Sharing,
        env: &mut Env,
        go_on: Body<'_, 'b>,
    ) -> Result<()> {
        let total = self
            .expr(&sharing.total, env)
            .and_then(|total| self.whole(&total))?;
        let mut counts = Vec::new();
        for listed in self.exprs(&sharing.counts, env)? {
            match listed.known()? {
                Value::Int(count) => counts.push(*count),
                several => counts.extend(Evaluator::for_rules(self.budget).whole_numbers(several)?),
            }
        }
        let mut leave = |builder: &mut Self, piles: &[Register]| {
            env.set(
                sharing.slot,
                Item::Row(piles.iter().copied().map(Item::Whole).collect()),
            );
            go_on(builder, env)
        };
        for count in counts.into_iter().filter(|&count| count >= sharing.fewest) {
            match count {
                0 | 1 => {
                    let is_empty = self.not(total);
                    let applies = if count == 0 {
                        is_empty
                    } else {
                        self.not(is_empty)
                    };
                    self.when(applies, |builder| {
                        leave(builder, &[total][..count.to_index()])
                    })?
                }
                2 if sharing.sizes != Sizes::Equal => {
                    let shared = self.with_constant(
                        Operation::Subtract,
                        total,
                        (sharing.sizes == Sizes::Unequal).into(),
                    );
                    let (first, count) = (
                        self.constant(1),
                        self.with_constant(Operation::FloorDivide, shared, 2),
                    );
                    let play = &mut |builder: &mut Self, smaller: Register| {
                        let larger = builder.apply(Operation::Subtract, total, smaller);
                        leave(builder, &[smaller, larger])
                    };
                    if !self.as_one_run(
                        Progression {
                            first,
                            step: 1,
                            count,
                            picks: None,
                        },
                        play,
                    )? {
                        self.count((first, count, 1), play)?;
                    }
                }
                _ => return unsupported(),
            }
        }
        Ok(())
    }

    /// If it is endless, it must be the last `for`, with one amount that never falls. It gives up where that stands still.
    pub(super) fn for_rising(
        &mut self,
        game: &Rc<Instance>,
        rising: &Rising,
        env: &mut Env,
        go_on: Body<'_, 'b>,
    ) -> Result<()> {
        let Step::For(pattern, source) = rising.step() else {
            return unsupported();
        };
        let is_endless = matches!(&source.kind, ExprKind::Range { high: None, .. })
            || matches!(&source.kind, ExprKind::Constant(set) if set.is_endless());
        if !is_endless {
            return self.walk(std::slice::from_ref(rising.step()), env, go_on);
        }
        let Ok(amount) = rising.amounts.iter().flatten().exactly_one() else {
            return unsupported();
        };
        if rising.inner().iter().any(|step| step.pattern().is_some())
            || !never_falls(
                &game.rules,
                &rising.steps[..=rising.place],
                amount,
                &game.frame(),
                self.budget,
            )?
        {
            return unsupported();
        }
        let Item::Range { low, step, .. } = self
            .expr(source, env)
            .and_then(|source| self.opened(&source))?
        else {
            return unsupported();
        };
        let limit = self
            .expr(&rising.limits[0], env)
            .and_then(|limit| self.whole(&limit))?;
        let [least, high] = [i64::MIN, i64::MAX].map(|number| self.constant(number));
        let previous = self.variable(least);
        self.labelled(|builder, label| {
            builder.count((low, high, step), |builder, member| {
                bind(env, pattern, Item::Whole(member))?;
                let amount = builder
                    .expr(amount, env)
                    .and_then(|amount| builder.ceil(&amount))?;
                let test = builder.variable_at(builder.depth());
                builder.push(Op::Less(test, previous, amount));
                builder.push(Op::If {
                    test,
                    then: Box::default(),
                    otherwise: Box::new([Op::GiveUp]),
                });
                builder.push(Op::Copy(previous, amount));
                go_on(builder, env)?;
                let is_beyond = builder.apply(Operation::Less, limit, amount);
                builder.when_do(is_beyond, Op::Leave(label));
                Ok(())
            })
        })
    }
}
