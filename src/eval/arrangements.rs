//! Tuples, subsets, multisets and partitions: counting them, and going through them one at a time.

use std::rc::Rc;

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::builtins::Call;
use super::members::{Visit, check_finite};
use super::{Evaluator, Flow, GO_ON, STOP};
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::ir::{Arrangement, Picking, Range, Set, Value};
use crate::whole;

/// There are 2^64 partitions of a number far below this.
const LARGEST_ESTIMATED_TOTAL: i64 = 500;

fn picks(call: &Call, picking: fn(i64) -> Picking) -> Result<Value> {
    check_finite(&call.values[0])?;
    Ok(match call.int(1)? {
        ..0 => Vec::new().into(),
        count => Arrangement::Picks(call.values[0].clone(), picking(count)).into(),
    })
}

pub fn tuples(evaluator: &mut Evaluator, call: &Call) -> Result<Value> {
    let factors = match call.values {
        [_, count] if count.is_number() => return picks(call, Picking::Tuples),
        [only]
            if let Value::List(sets) = evaluator.built(only.clone())?
                && sets.iter().all(Value::is_collection) =>
        {
            sets.to_vec()
        }
        values => values.to_vec(),
    };
    factors.iter().try_for_each(check_finite)?;
    Ok(Arrangement::Product(factors).into())
}

pub fn subsets(_: &mut Evaluator, call: &Call) -> Result<Value> {
    match call.values {
        [only] => check_finite(only)
            .map(|()| Arrangement::Picks(only.clone(), Picking::AllSubsets).into()),
        _ => picks(call, Picking::Subsets),
    }
}

pub fn multisets(_: &mut Evaluator, call: &Call) -> Result<Value> {
    picks(call, Picking::Multisets)
}

pub fn partitions(_: &mut Evaluator, call: &Call) -> Result<Value> {
    Ok(Arrangement::Partitions(call.int(0)?).into())
}

/// A collection whose members can be fetched by their places.
enum Pool {
    Range(Range),
    Items(Rc<Vec<Value>>),
}

impl Pool {
    fn len(&self) -> u64 {
        match self {
            Pool::Range(range) => range.len().unwrap_or(0),
            Pool::Items(items) => items.len() as u64,
        }
    }

    fn at(&self, place: u64) -> Value {
        match self {
            Pool::Range(range) => Value::Int(
                (i128::from(range.low) + i128::from(place) * i128::from(range.step)).narrow(),
            ),
            Pool::Items(items) => items[place.to_index()].clone(),
        }
    }
}

impl Evaluator<'_> {
    /// The value, with a list in place of one that had not been built.
    pub fn built(&mut self, value: Value) -> Result<Value> {
        let Value::Unlisted(unlisted) = &value else {
            return Ok(value);
        };
        if let Some(list) = unlisted.built.get() {
            return Ok(list.clone());
        }
        let (count, mut items) = (self.rough_size(&value)?, Vec::new());
        self.budget
            .reserve(count.to_index().saturating_mul(5 * size_of::<Value>()))
            .map_err(|error| {
                error.help(
                    "`len`, `count`, `find` and `for` go through such a list without building it",
                )
            })?;
        self.budget.foresee(count.saturating_mul(8))?;
        let _ = self.each(&value, &mut |evaluator, item| {
            evaluator.budget.push(&mut items, item).and(GO_ON)
        })?;
        let list = super::size::checked(items.into(), self.budget)?;
        Ok(unlisted.built.get_or_init(|| list).clone())
    }

    /// How many members a collection has. It stops at `u64::MAX`, and is 1 where only listing would tell.
    pub fn rough_size(&mut self, collection: &Value) -> Result<u64> {
        Ok(match collection {
            Value::Set(set) if set.is_endless() => u64::MAX,
            Value::Set(set) => set.len().unwrap_or(1),
            Value::List(items) => items.len() as u64,
            Value::Unlisted(unlisted)
                if matches!(
                    unlisted.arrangement,
                    Arrangement::Partitions(LARGEST_ESTIMATED_TOTAL..)
                ) =>
            {
                u64::MAX
            }
            Value::Unlisted(_) => match self.count_of(collection, None) {
                Err(error) if error.is_overflow() => u64::MAX,
                count => count?.to_u64().unwrap_or(u64::MAX),
            },
            _ => 1,
        })
    }

    /// How many members a finite collection has. With a modulus, any number with the same remainder will do.
    pub fn count_of(&mut self, collection: &Value, modulus: Option<&BigInt>) -> Result<BigInt> {
        let Value::Unlisted(unlisted) = collection else {
            return Ok(match self.pool(collection)? {
                Pool::Range(range) => range.exact_len().unwrap_or(0).into(),
                items => items.len().into(),
            });
        };
        let budget = self.budget;
        match &unlisted.arrangement {
            Arrangement::Partitions(total) => whole::partitions(*total, modulus, budget),
            Arrangement::Product(factors) => {
                factors.iter().try_fold(BigInt::one(), |count, factor| {
                    whole::reduced(count * self.count_of(factor, modulus)?, modulus)
                })
            }
            Arrangement::Picks(source, picking) => {
                let size = self.count_of(
                    source,
                    modulus.filter(|_| matches!(picking, Picking::Tuples(_))),
                )?;
                match *picking {
                    Picking::Tuples(count) => whole::power(&size, &count.into(), modulus, budget),
                    Picking::AllSubsets => whole::power(&2.into(), &size, modulus, budget),
                    Picking::Multisets(0) => Ok(BigInt::one()),
                    Picking::Multisets(count) => {
                        whole::binomial(&(size + count - 1), &count.into(), modulus, budget)
                    }
                    Picking::Subsets(count) => {
                        whole::binomial(&size, &count.into(), modulus, budget)
                    }
                }
            }
        }
    }

    fn pool(&mut self, collection: &Value) -> Result<Pool> {
        match collection {
            Value::Set(set) if let Set::Range(range) = **set => Ok(Pool::Range(range)),
            _ => self.items(collection).map(Pool::Items),
        }
    }

    /// In the order of a dictionary; all the subsets come by their sizes.
    pub(super) fn each_arranged(
        &mut self,
        arrangement: &Arrangement,
        visit: Visit<Self>,
    ) -> Result<Flow> {
        let pools: Vec<Pool> = arrangement
            .sources()
            .iter()
            .map(|source| self.pool(source))
            .try_collect()?;
        match *arrangement {
            Arrangement::Partitions(total) => self.each_partition_of(total, visit),
            Arrangement::Product(_) => self.each_pick(&pools, pools.len(), None, visit),
            Arrangement::Picks(_, Picking::Tuples(count)) => {
                self.each_pick(&pools, count.to_index(), None, visit)
            }
            Arrangement::Picks(_, Picking::Multisets(count)) => {
                self.each_pick(&pools, count.to_index(), Some(0), visit)
            }
            Arrangement::Picks(_, Picking::Subsets(count)) => {
                self.each_pick(&pools, count.to_index(), Some(1), visit)
            }
            Arrangement::Picks(_, Picking::AllSubsets) => {
                for count in 0..=pools[0].len() {
                    if self
                        .each_pick(&pools, count.to_index(), Some(1), visit)?
                        .is_break()
                    {
                        return STOP;
                    }
                }
                GO_ON
            }
        }
    }

    /// Picks `count` members, from a pool for each or from one for all. With a `gap`, each lies at least that far after the one before.
    fn each_pick(
        &mut self,
        pools: &[Pool],
        count: usize,
        gap: Option<u64>,
        visit: Visit<Self>,
    ) -> Result<Flow> {
        let pool = |index: usize| &pools[index.min(pools.len() - 1)];
        let end = |index: usize| {
            pool(index)
                .len()
                .saturating_sub(gap.unwrap_or(0) * (count - 1 - index) as u64)
        };
        if (0..count.min(pools.len())).any(|index| end(index) == 0) {
            return GO_ON;
        }
        self.budget
            .reserve(count.saturating_mul(2 * size_of::<Value>()))?;
        let (mut places, mut raised) = (vec![0; count], 0);
        loop {
            for index in raised + 1..count {
                places[index] = gap.map_or(0, |gap| places[index - 1] + gap);
            }
            self.budget.spend(16 + 2 * count as u64)?;
            let items = places
                .iter()
                .enumerate()
                .map(|(index, &place)| pool(index).at(place));
            if visit(self, items.collect_vec().into())?.is_break() {
                return STOP;
            }
            let Some(index) = (0..count).rfind(|&index| places[index] + 1 < end(index)) else {
                return GO_ON;
            };
            (places[index], raised) = (places[index] + 1, index);
        }
    }

    fn each_partition_of(&mut self, total: i64, visit: Visit<Self>) -> Result<Flow> {
        if total < 0 {
            return GO_ON;
        }
        self.budget
            .reserve(total.to_index().saturating_mul(2 * size_of::<Value>()))?;
        let mut sizes = vec![1; total.to_index()];
        loop {
            self.budget.spend(16 + 2 * sizes.len() as u64)?;
            if visit(self, Value::ints(sizes.iter().copied()))?.is_break() {
                return STOP;
            }
            // The next one raises the last size but one, and deals out the rest in sizes as small as may be.
            let (Some(last), Some(before)) = (sizes.pop(), sizes.pop()) else {
                return GO_ON;
            };
            let (size, mut rest) = (before + 1, before + last);
            while rest >= 2 * size {
                sizes.push(size);
                rest -= size;
            }
            sizes.push(rest);
        }
    }
}
