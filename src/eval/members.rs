//! Building sets, and going through the members of any collection.

use std::cell::RefCell;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::Signed;

use super::{Evaluator, Flow, Frame, GO_ON, STOP};
use crate::error::{At, Error, Result};
use crate::ir::{Comprehension, Element, Generator, Kind, Sequence, Set, Step, Value};
use crate::source::Span;
use crate::{limits, whole};

/// A range with more members than this stays a range inside other sets.
const LISTED_RANGE: u64 = 1 << 20;

pub fn check_finite(collection: &Value) -> Result<()> {
    match collection {
        Value::Set(set) if set.is_endless() => Err(endless(collection)),
        _ if collection.is_collection() => Ok(()),
        other => Err(other.mismatch("a list or a set")),
    }
}

fn endless(set: &Value) -> Error {
    Error::input(format!(
        "{} is endless, so it cannot be listed",
        set.brief()
    ))
    .help("give it an end, as in `for k in 1..100 if k in S`")
}

pub fn gave_up() -> Error {
    let tries = limits::ENDLESS_TRIES;
    Error::limit(format!(
        "found nothing in the limit of {tries} tries of an endless set"
    ))
    .help("there may be no such number; give the search an end, as in `1..10^9`")
}

fn is_small(set: &Set) -> bool {
    matches!(set, Set::Items(_)) || set.len().is_some_and(|len| len <= LISTED_RANGE)
}

pub(super) type Visit<'v, E> = &'v mut dyn FnMut(&mut E, Value) -> Result<Flow>;

impl Evaluator<'_> {
    /// Visits each member in order, for ever if there is no end to them.
    pub fn each(&mut self, collection: &Value, visit: Visit<Self>) -> Result<Flow> {
        let items = match collection {
            Value::List(items) => &items[..],
            Value::Set(set) => match &**set {
                Set::Items(items) => items,
                _ => {
                    return match self
                        .each_between(set, i64::MIN, i64::MAX, visit)?
                        .is_break()
                    {
                        true => STOP,
                        false => self.each_beyond(set, visit),
                    };
                }
            },
            Value::Unlisted(unlisted) => return self.each_arranged(&unlisted.arrangement, visit),
            other => return Err(other.mismatch("a list or a set")),
        };
        for item in items {
            self.budget.spend(4)?;
            if visit(self, item.clone())?.is_break() {
                return STOP;
            }
        }
        GO_ON
    }

    /// Goes on through the members that do not fit 64 bits, so that an endless set never seems to end.
    fn each_beyond(&mut self, set: &Set, visit: Visit<Self>) -> Result<Flow> {
        let (mut member, mut next, growth) = match set {
            Set::Sequence(Sequence::Fibonacci) => (BigInt::from(1), BigInt::from(2), [1, 1]),
            Set::Sequence(Sequence::Powers(base)) => {
                (BigInt::from(1), BigInt::from(*base), [0, *base])
            }
            // A comprehension may have only a few members, and says so itself if they overflow.
            Set::Generated(_) => return GO_ON,
            _ if set.is_endless() => return Err(Error::overflow()),
            _ => return GO_ON,
        };
        loop {
            self.budget.spend(whole::steps(&member))?;
            if member.bits() >= u64::from(i64::BITS)
                && visit(self, member.clone().into())?.is_break()
            {
                return STOP;
            }
            (member, next) = (
                next.clone(),
                whole::checked(member * growth[0] + next * growth[1])?,
            );
        }
    }

    /// Visits the members of a set of whole numbers from `low` to `high`.
    pub fn each_between(
        &mut self,
        set: &Set,
        low: i64,
        high: i64,
        visit: Visit<Self>,
    ) -> Result<Flow> {
        let mut from = Some(low);
        while let Some(start) = from
            && let Some(member) = self.next_member(set, start, high)?
        {
            self.budget.spend(4)?;
            if visit(self, Value::Int(member))?.is_break() {
                return STOP;
            }
            from = member.checked_add(1);
        }
        GO_ON
    }

    /// The least member from `low` to `high`.
    pub fn next_member(&mut self, set: &Set, low: i64, high: i64) -> Result<Option<i64>> {
        let next = match set {
            Set::Range(range) => range.next_from(low),
            Set::Sequence(sequence) => self.budget.spend(16).map(|()| sequence.next_from(low))?,
            Set::Items(items) => {
                let index = items.partition_point(|item| *item < Value::Int(low));
                items
                    .get(index)
                    .filter(|item| !matches!(item, Value::Big(_)))
                    .map(|item| item.plain().int())
                    .transpose()?
            }
            Set::Union(sets) => {
                let firsts = sets.iter().map(|set| self.next_member(set, low, high));
                firsts
                    .collect::<Result<Vec<_>>>()?
                    .into_iter()
                    .flatten()
                    .min()
            }
            Set::Except(kept, left_out) => {
                self.deeper(|evaluator| evaluator.next_kept(kept, left_out, low, high))?
            }
            Set::Generated(generator) => {
                self.deeper(|evaluator| evaluator.next_generated(generator, low, high))?
            }
        };
        Ok(next.filter(|&member| member <= high))
    }

    fn next_kept(
        &mut self,
        kept: &Set,
        left_out: &Set,
        low: i64,
        high: i64,
    ) -> Result<Option<i64>> {
        let (mut found, mut tries) = (None, 0);
        let _ = self.each_between(kept, low, high, &mut |evaluator, member| {
            tries += 1;
            if !evaluator.contains(left_out, &member)? {
                found = Some(member.int()?);
                return STOP;
            }
            if tries > limits::ENDLESS_TRIES {
                Err(gave_up())
            } else {
                GO_ON
            }
        })?;
        Ok(found)
    }

    pub fn contains(&mut self, set: &Set, item: &Value) -> Result<bool> {
        Ok(match (set, &*item.plain()) {
            (Set::Items(items), _) => items.binary_search(item).is_ok(),
            (Set::Sequence(sequence), Value::Int(number)) => sequence.contains(*number),
            (_, Value::Int(number)) => self.next_member(set, *number, *number)?.is_some(),
            (Set::Sequence(sequence), Value::Big(number)) => sequence.contains_whole(number)?,
            (Set::Range(range), Value::Big(number)) => {
                range.high.is_none()
                    && number.is_positive()
                    && (&**number - range.low) % range.step == BigInt::ZERO
            }
            (Set::Except(kept, left_out), Value::Big(_)) => {
                self.contains(kept, item)? && !self.contains(left_out, item)?
            }
            (Set::Union(sets), Value::Big(_)) => sets.iter().try_fold(false, |is_in, set| {
                Ok::<_, Error>(is_in || self.contains(set, item)?)
            })?,
            (Set::Generated(_), Value::Big(_)) => return Err(Error::overflow()),
            _ => false,
        })
    }

    /// Adds the members of a finite collection to a list.
    pub fn extend(&mut self, items: &mut Vec<Value>, collection: &Value) -> Result<()> {
        check_finite(collection)?;
        if let Value::Set(set) = collection {
            self.budget.grow(
                items,
                set.len().unwrap_or(0).try_into().unwrap_or(usize::MAX),
            )?;
        }
        let _ = self.each(collection, &mut |evaluator, item| {
            evaluator.budget.push(items, item)?;
            GO_ON
        })?;
        Ok(())
    }

    pub fn items(&mut self, collection: &Value) -> Result<Rc<Vec<Value>>> {
        if let Value::List(items) = self.built(collection.clone())? {
            return Ok(items);
        }
        let mut items = Vec::new();
        self.extend(&mut items, collection)?;
        Ok(Rc::new(items))
    }

    pub fn whole_numbers(&mut self, collection: &Value) -> Result<Vec<i64>> {
        self.items(collection)?
            .iter()
            .map(|item| item.plain().int())
            .collect()
    }

    pub(super) fn set(&mut self, elements: &[Element], frame: &mut Frame) -> Result<Value> {
        let (mut items, mut large) = (Vec::new(), Vec::new());
        for element in elements {
            match self.eval(&element.value, frame)? {
                Value::Set(range) if element.spreads && !is_small(&range) => large.push(range),
                range if element.spreads => self.extend(&mut items, &range)?,
                item => items.push(item),
            }
        }
        if large.is_empty() {
            return Ok(Set::of(items).into());
        }
        if !items.is_empty() {
            items.iter().try_for_each(|item| item.int().map(drop))?;
            large.insert(0, Rc::new(Set::of(items)));
        }
        Ok(if large.len() == 1 {
            Value::Set(large.remove(0))
        } else {
            Set::Union(large).into()
        })
    }

    pub(super) fn set_of(
        &mut self,
        code: &Rc<Comprehension>,
        span: &Span,
        frame: &mut Frame,
    ) -> Result<Value> {
        if let Some(Step::For(_, source)) = code.steps.first()
            && let Value::Set(source) = self.eval(source, frame)?
            && source.is_endless()
        {
            return Ok(Set::Generated(Box::new(Generator {
                code: code.clone(),
                span: span.clone(),
                source,
                frame: frame.clone(),
                progress: RefCell::default(),
            }))
            .into());
        }
        let items = self.collect(code, frame).at(span)?;
        self.budget.reserve(items.len() * size_of::<Value>() / 2)?;
        self.budget.unwatched(|| Set::of(items).into())
    }

    pub(super) fn union(&mut self, a: &Rc<Set>, b: &Rc<Set>) -> Result<Value> {
        if !is_small(a) || !is_small(b) {
            // Only sets of whole numbers can stay unlisted.
            for set in [a, b] {
                Value::Set(set.clone())
                    .listed_members()
                    .into_iter()
                    .flatten()
                    .try_for_each(|item| item.int().map(drop))?;
            }
            let sets = [a, b].into_iter().flat_map(|set| match &**set {
                Set::Union(sets) => sets.clone(),
                _ => vec![set.clone()],
            });
            return Ok(Set::Union(sets.collect()).into());
        }
        let mut items = Vec::new();
        [a, b]
            .into_iter()
            .try_for_each(|set| self.extend(&mut items, &Value::Set(set.clone())))?;
        Ok(Set::of(items).into())
    }

    pub fn except(&mut self, kept: &Value, left_out: &Value) -> Result<Value> {
        let set = match kept {
            Value::Set(set) => set,
            Value::List(_) => {
                return Err(Error::input(
                    "`except` takes members out of a set, but this is a list",
                )
                .help(
                    "to drop one item of a list write `remove(xs, v)`; to drop all, `[x for x in \
                     xs if x != v]`",
                ));
            }
            other => return Err(other.mismatch("a set")),
        };
        let left_out = match left_out {
            Value::Set(set) => set.clone(),
            Value::List(items) => Rc::new(Set::of(items.to_vec())),
            single => Rc::new(Set::Items(vec![single.clone()])),
        };
        self.check_member_kinds(set, &left_out)?;
        if !is_small(set) {
            return Ok(Set::Except(set.clone(), left_out).into());
        }
        let mut items = Vec::new();
        let _ = self.each(kept, &mut |evaluator, item| {
            if !evaluator.contains(&left_out, &item)? {
                items.push(item);
            }
            GO_ON
        })?;
        Ok(Set::Items(items).into())
    }

    /// Leaving out something of another kind would quietly leave out nothing.
    fn check_member_kinds(&mut self, kept: &Set, left_out: &Set) -> Result<()> {
        let kind = |set: &Set| match set {
            Set::Items(items) => items.first().map(Value::kind),
            _ => Some(Kind::Number),
        };
        match (kind(kept), kind(left_out)) {
            (Some(a), Some(b)) if !a.is_comparable_with(b) => Err(Error::input(format!(
                "`except` cannot take {b} out of a set in which each member is {a}"
            ))
            .help("leave out members of the same kind, in braces")),
            _ => Ok(()),
        }
    }
}
