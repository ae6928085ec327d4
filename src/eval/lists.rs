//! The built-in functions that build lists.

use std::rc::Rc;

use itertools::Itertools;

use super::calls::list_index;
use super::partitions::each_partition;
use super::{Evaluator, GO_ON};
use crate::error::{Error, Result};
use crate::ir::{Builtin, Value};
use crate::operators::{Relation, Sizes};

impl Evaluator<'_> {
    pub(super) fn list_function(&mut self, builtin: Builtin, values: &[Value]) -> Result<Value> {
        match builtin {
            Builtin::Len => self.len(&values[0]),
            Builtin::Partitions => self.partitions(values[0].int()?),
            Builtin::Zip => self.zip(values),
            Builtin::Tuples => self.tuples(values),
            _ => {
                let items = self.items(&values[0])?;
                self.budget
                    .reserve(items.len() * 3 * size_of::<Value>() / 2)?;
                let mut items = Rc::unwrap_or_clone(items);
                self.budget.spend(items.len() as u64)?;
                match builtin {
                    Builtin::Sorted => self.budget.unwatched(|| items.sort())?,
                    Builtin::Reversed => items.reverse(),
                    Builtin::Replace => {
                        let index = list_index(values[1].int()?, items.len())?;
                        items[index] = values[2].clone();
                    }
                    Builtin::Remove => self.remove(&mut items, &values[1])?,
                    _ => return self.subsets(items, values.get(1)),
                }
                Ok(items.into())
            }
        }
    }

    fn len(&mut self, collection: &Value) -> Result<Value> {
        let len = match collection {
            Value::Set(set) if let Some(len) = set.len() => len,
            Value::Position(_) => {
                return Err(collection
                    .mismatch("a list or a set")
                    .help("write `len(parts(p))`"));
            }
            _ => self.items(collection)?.len() as u64,
        };
        len.try_into()
            .map(Value::Int)
            .map_err(|_| Error::overflow())
    }

    fn remove(&mut self, items: &mut Vec<Value>, unwanted: &Value) -> Result<()> {
        if let Some(first) = items.first() {
            // Fails if the kinds differ, since nothing could then be removed.
            self.relates(Relation::In, unwanted, &vec![first.clone()].into())?;
        }
        if let Some(index) = items.iter().position(|item| item == unwanted) {
            items.remove(index);
        }
        Ok(())
    }

    fn listed(&mut self, rows: impl Iterator<Item = Vec<Value>>) -> Result<Value> {
        let mut lists = Vec::new();
        for row in rows {
            self.budget.spend(8 + row.len() as u64)?;
            self.budget.push(&mut lists, Value::from(row))?;
        }
        Ok(lists.into())
    }

    fn zip(&mut self, values: &[Value]) -> Result<Value> {
        let columns: Vec<_> = values.iter().map(|value| self.items(value)).try_collect()?;
        let Ok(len) = columns.iter().map(|column| column.len()).all_equal_value() else {
            return Err(Error::input("`zip` needs lists of the same length")
                .help("cut the longer one with `xs[1..k]`"));
        };
        self.listed((0..len).map(|row| columns.iter().map(|column| column[row].clone()).collect()))
    }

    fn tuples(&mut self, values: &[Value]) -> Result<Value> {
        let factors = match values {
            [Value::List(sets)] if sets.iter().all(Value::is_collection) => &sets[..],
            _ => values,
        };
        let factors: Vec<_> = factors
            .iter()
            .map(|factor| self.items(factor))
            .try_collect()?;
        let count = factors
            .iter()
            .fold(1usize, |count, factor| count.saturating_mul(factor.len()));
        self.budget
            .reserve(count.saturating_mul((factors.len() + 4) * size_of::<Value>()))?;
        self.listed(
            factors
                .iter()
                .map(|factor| factor.iter().cloned())
                .multi_cartesian_product(),
        )
    }

    fn subsets(&mut self, items: Vec<Value>, size: Option<&Value>) -> Result<Value> {
        match size.map(Value::int).transpose()? {
            None => self.listed(items.into_iter().powerset()),
            Some(size) if size < 0 || size > items.len() as i64 => Ok(Vec::new().into()),
            Some(size) => self.listed(items.into_iter().combinations(size as usize)),
        }
    }

    fn partitions(&mut self, total: i64) -> Result<Value> {
        let (mut lists, budget) = (Vec::new(), self.budget);
        for count in 0..=total {
            let _ = each_partition(total, count, Sizes::Any, budget, &mut |sizes| {
                budget.push(&mut lists, Value::ints(sizes.iter().copied()))?;
                GO_ON
            })?;
        }
        lists.sort();
        Ok(lists.into())
    }
}
