//! The steps of a clause that choose an amount, or share a pile out, as loops.

use itertools::Itertools;

use super::members::{Body, Visit, runs};
use super::symbol::{Env, Sym, not_linear};
use super::{Cond, Lowering, Term};
use crate::error::{At, Result};
use crate::ir::{Expr, SELF_SLOT, Set, Sharing, Slot, Value};
use crate::operators::Sizes;

const MOST_PILES: i64 = 6;

impl<'a> Lowering<'a> {
    pub(super) fn for_amount(
        &mut self,
        slot: Slot,
        listed: &[Expr],
        most: &[Expr],
        env: &mut Env,
        go_on: Body<'_, 'a>,
    ) -> Result<()> {
        let most: Vec<Term> = self
            .lower_all(most, env)?
            .iter()
            .map(|bound| self.whole(bound))
            .try_collect()?;
        for amounts in listed {
            let value = self.lower(amounts, env)?;
            self.numbers(&value, &mut |lowering, amount| {
                let amount = lowering.whole(&amount)?;
                let bounds = most
                    .iter()
                    .map(|bound| Cond::at_most(amount.clone(), bound.clone()));
                let fits = Cond::all(bounds.chain([Cond::at_least_zero(amount.clone() - 1)]));
                env.set(slot, amount.into());
                lowering
                    .assuming(fits, |lowering| go_on(lowering, env))
                    .map(drop)
            })
            .at(&amounts.span)?;
        }
        Ok(())
    }

    /// Visits the numbers of a number, range, set or list, however nested.
    fn numbers(&mut self, value: &Sym, visit: Visit<'_, 'a>) -> Result<()> {
        let listed = match value {
            _ if value.is_number() => return visit(self, value.clone()),
            Sym::Known(Value::List(items)) => &items[..],
            Sym::Known(Value::Set(set)) if let Set::Items(items) = &**set => items,
            Sym::Choice(cond, then, otherwise) => {
                self.assuming(cond.clone(), |lowering| lowering.numbers(then, visit))?;
                return self
                    .assuming(!cond.clone(), |lowering| lowering.numbers(otherwise, visit))
                    .map(drop);
            }
            _ => {
                return self.members(value, &mut |lowering, member| {
                    lowering.numbers(&member, visit)
                });
            }
        };
        runs(listed)
            .iter()
            .try_for_each(|run| self.numbers(run, visit))
    }

    pub(super) fn for_split(
        &mut self,
        sharing: &Sharing,
        env: &mut Env,
        go_on: Body<'_, 'a>,
    ) -> Result<()> {
        let total = self
            .lower(&sharing.total, env)
            .and_then(|total| self.whole(&total))?;
        let mut counts = Vec::new();
        for listed in self.lower_all(&sharing.counts, env)? {
            let listed = if listed.is_number() {
                vec![listed]
            } else {
                self.items(&listed)?
            };
            for count in listed {
                counts.push(count.known()?.int()?);
            }
        }
        let counts = counts
            .into_iter()
            .filter(|&count| count >= sharing.fewest)
            .sorted()
            .dedup()
            .collect_vec();
        let game = env.known[SELF_SLOT].game()?.members[0].clone();
        let leave = &mut |lowering: &mut Self, piles: &[Term]| {
            env.set(
                sharing.slot,
                Sym::list(piles.iter().cloned().map(Sym::from).collect()),
            );
            go_on(lowering, env)
        };
        // Leaving nothing or one pile is a plain take, where an empty pile is as good as none.
        let is_plain = counts.starts_with(&[0, 1])
            && game.rules.requires.is_empty()
            && self.evaluator.part(&game, &[0])?.is_spent;
        if is_plain {
            leave(self, std::slice::from_ref(&total))?;
        }
        for &count in &counts[if is_plain { 2 } else { 0 }..] {
            match count {
                0 => self
                    .assuming(Cond::zero(total.clone()), |lowering| leave(lowering, &[]))
                    .map(drop)?,
                ..=MOST_PILES => {
                    self.share(sharing.sizes, count, total.clone(), &mut Vec::new(), leave)?
                }
                _ => return Err(not_linear()),
            }
        }
        Ok(())
    }

    /// Shares `rest` among `count` more piles, none smaller than those before it.
    fn share(
        &mut self,
        sizes: Sizes,
        count: i64,
        rest: Term,
        piles: &mut Vec<Term>,
        leave: &mut dyn FnMut(&mut Self, &[Term]) -> Result<()>,
    ) -> Result<()> {
        let mut place = |lowering: &mut Self, pile: Term| {
            let in_order = match (piles.last().cloned(), sizes) {
                (None, _) => Cond::at_least_zero(pile.clone() - 1),
                (Some(previous), Sizes::Any) => Cond::at_most(previous, pile.clone()),
                (Some(previous), Sizes::Equal) => Cond::equal(previous, pile.clone()),
                (Some(previous), Sizes::Unequal) => Cond::less(previous, pile.clone()),
            };
            piles.push(pile.clone());
            let result = lowering.assuming(in_order, |lowering| match count {
                1 => leave(lowering, piles),
                _ => lowering.share(sizes, count - 1, rest.clone() - pile, piles, leave),
            });
            piles.pop();
            result.map(drop)
        };
        match count {
            1 => place(self, rest.clone()),
            _ => self.with_var(|lowering, var| place(lowering, Term::var(var))),
        }
    }
}
