//! A loop through tuples, multisets, subsets or partitions that asks only about a nim-sum of their items.

use std::rc::Rc;

use itertools::Itertools;
use num_bigint::BigInt;

use super::{characters, tally};
use crate::engine::Engine;
use crate::error::Result;
use crate::eval::Loop;
use crate::ir::{
    Arrangement, Comprehension, ExprKind, Fold, Picking, Range, Set, Step, Synthesis, Value,
};
use crate::limits;
use crate::linear::{Cond, Lowered, Worth};
use crate::prove::Histogram;

impl Engine {
    /// The worths of a collection's members: a list of them, or some fold of that.
    fn worths(&mut self, worth: &Worth, source: &Value, fold: Option<Fold>) -> Result<Value> {
        let make = Synthesis(&worth.value.span);
        let steps = vec![Step::For(
            worth.pattern.clone(),
            make.constant(source.clone()).into(),
        )];
        let code = Rc::new(Comprehension {
            steps,
            value: worth.value.clone(),
        });
        let expr = make.expr(fold.map_or(ExprKind::ListOf(code.clone()), |fold| {
            ExprKind::Fold(fold, code)
        }));
        self.evaluate(|evaluator| evaluator.eval(&expr, &mut worth.frame.clone()))
    }

    /// The greatest worth is far quicker to find than a histogram of millions that would then be refused.
    fn check_greatest(&mut self, worth: &Worth, source: &Value) -> Result<()> {
        let lengths = 1 << limits::NIM_SUM_BITS..=limits::LONGEST_LOOP;
        if !matches!(source, Value::Set(set) if set.len().is_some_and(|len| lengths.contains(&len)))
        {
            return Ok(());
        }
        characters::room([self.worths(worth, source, Some(Fold::Max))?.int()?].iter()).map(drop)
    }

    fn histogram_of(&mut self, worth: &Worth, source: &Value) -> Result<Histogram> {
        let entry = |pair: &Value| match pair {
            Value::List(pair) => Ok((pair[0].int()?, pair[1].whole()?.into_owned())),
            _ => unreachable!("a histogram lists pairs"),
        };
        self.check_greatest(worth, source)?;
        self.worths(worth, source, Some(Fold::Histogram))?
            .held_items()
            .iter()
            .map(entry)
            .collect()
    }

    /// How often the loop has each value. `None` if it has another form.
    pub(super) fn over_picks(
        &mut self,
        question: &Loop,
        modulus: Option<&BigInt>,
    ) -> Result<Option<Histogram>> {
        let source = self.evaluate(|evaluator| {
            evaluator.eval_lazily(question.code.steps[0].expr(), &mut question.frame.clone())
        })?;
        let Value::Unlisted(unlisted) = &source else {
            return Ok(None);
        };
        let lowered = self.lowered(|evaluator| Lowered::over_bag(evaluator, question))?;
        let Some((cases, worth)) = lowered
            .ok()
            .filter(|lowered| lowered.hazard() == Cond::Const(false))
            .map(|lowered| lowered.content)
        else {
            return Ok(None);
        };
        let nim_sums = match (&worth, &unlisted.arrangement) {
            (None, _) => Histogram::from([(
                0,
                self.evaluate(|evaluator| evaluator.count_of(&source, modulus))?,
            )]),
            (_, Arrangement::Partitions(..0)) => Histogram::new(),
            (Some(worth), Arrangement::Partitions(total)) => {
                characters::check_total(*total)?;
                let values: Vec<i64> = self
                    .worths(
                        worth,
                        &Set::Range(Range::new(1, Some(*total), 1)).into(),
                        None,
                    )?
                    .held_items()
                    .iter()
                    .map(Value::int)
                    .try_collect()?;
                characters::of_partitions(&values, modulus, &self.budget)?
            }
            (Some(worth), arrangement) => {
                let picking = if let Arrangement::Picks(_, picking) = arrangement {
                    *picking
                } else {
                    Picking::Tuples(1)
                };
                let blocks: Vec<_> = arrangement
                    .sources()
                    .iter()
                    .map(|source| Ok((self.histogram_of(worth, source)?, picking)))
                    .collect::<Result<_>>()?;
                characters::of_picks(&blocks, modulus, &self.budget)?
            }
        };
        let mut values = Histogram::new();
        Ok(cases
            .iter()
            .try_for_each(|case| tally(case, &nim_sums, &mut values))
            .map(|()| values))
    }
}
