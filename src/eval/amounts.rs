//! The steps of a clause that choose an amount, or share a pile out.

use super::partitions::each_partition;
use super::{Body, Evaluator, Flow, Frame, GO_ON, STOP, store};
use crate::error::{At, Result};
use crate::ir::{Expr, Set, Sharing, Slot, Value};

impl Evaluator<'_> {
    pub(super) fn for_amount(
        &mut self,
        slot: Slot,
        listed: &[Expr],
        most: &[Expr],
        frame: &mut Frame,
        go_on: Body<Self>,
    ) -> Result<Flow> {
        let most = most.iter().try_fold(i64::MAX, |least, bound| {
            self.int(bound, frame).map(|bound| bound.min(least))
        })?;
        self.each_listed(listed, 1..=most, frame, &mut |evaluator, amount, frame| {
            store(frame, slot, Value::Int(amount));
            go_on(evaluator, frame)
        })
    }

    pub(super) fn for_split(
        &mut self,
        sharing: &Sharing,
        frame: &mut Frame,
        go_on: Body<Self>,
    ) -> Result<Flow> {
        let total = self.int(&sharing.total, frame)?;
        self.each_listed(
            &sharing.counts,
            sharing.fewest..=total,
            frame,
            &mut |evaluator, count, frame| {
                each_partition(
                    total,
                    count,
                    sharing.sizes,
                    evaluator.budget,
                    &mut |sizes| {
                        store(frame, sharing.slot, Value::ints(sizes.iter().copied()));
                        go_on(evaluator, frame)
                    },
                )
            },
        )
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
            Value::Big(_) => GO_ON,
            _ if bounds.contains(&value.int()?) => visit(self, value.int()?),
            _ => GO_ON,
        }
    }
}
