//! Loops, membership and comprehensions as code.

use crate::ir::Range;
use std::rc::Rc;

use super::builder::Builder;
use super::code::{ListOperation, Op, Operation, Register};
use super::item::{Env, Item, bind};
use super::unsupported;
use crate::error::Result;
use crate::eval::Evaluator;
use crate::ir::{Comprehension, Element, Set, Step, Value};
use crate::operators::Relation;

pub(super) type Visit<'v, 'b> = &'v mut dyn FnMut(&mut Builder<'b>, Item) -> Result<()>;
pub(super) type Body<'v, 'b> = &'v mut dyn FnMut(&mut Builder<'b>, &mut Env) -> Result<()>;

impl<'b> Builder<'b> {
    /// The members of a collection that is short, or that holds more than whole numbers.
    fn unrolled(&mut self, collection: &Item) -> Result<Option<Vec<Item>>> {
        let (size, items) = match collection {
            Item::Row(items) => (items.len(), items.clone()),
            Item::Known(Value::Set(set))
                if !matches!(**set, Set::Items(_))
                    && set.len().is_none_or(|len| len > self.unrolling as u64) =>
            {
                return Ok(None);
            }
            Item::Known(value) => {
                let items = Evaluator::for_rules(self.budget).items(value)?;
                (
                    items.len(),
                    items.iter().cloned().map(Item::Known).collect(),
                )
            }
            _ => return Ok(None),
        };
        let is_whole = |item: &Item| matches!(item, Item::Whole(_) | Item::Known(Value::Int(_)));
        Ok((size <= self.unrolling || !items.iter().all(is_whole)).then_some(items))
    }

    /// Visits the members of a finite collection, in order.
    pub(super) fn each(&mut self, collection: &Item, visit: Visit<'_, 'b>) -> Result<()> {
        if let Some(items) = self.unrolled(collection)? {
            self.reports_progress = false;
            return items.into_iter().try_for_each(|item| visit(self, item));
        }
        match self.opened(collection)? {
            Item::Range {
                low,
                high: Some(high),
                step,
            } => self.count((low, high, step), |builder, member| {
                visit(builder, Item::Whole(member))
            }),
            Item::Except(kept, left_out) => self.each(&kept, &mut |builder, member| {
                let is_kept = builder
                    .leaves_out(&left_out, &member)
                    .map(|is_out| builder.not(is_out))?;
                builder.when(is_kept, |builder| visit(builder, member))
            }),
            Item::Tuples(factors) => self.each_tuple(&factors, &mut Vec::new(), visit),
            Item::Set(_) | Item::List(_) | Item::Row(_) | Item::Known(Value::List(_)) => {
                self.reports_progress = false;
                let list = self.listed(collection)?;
                self.each_item(list, |builder, member| visit(builder, Item::Whole(member)))
            }
            _ => unsupported(),
        }
    }

    fn each_tuple(
        &mut self,
        factors: &[Item],
        chosen: &mut Vec<Item>,
        visit: Visit<'_, 'b>,
    ) -> Result<()> {
        self.reports_progress = false;
        let Some(factor) = factors.get(chosen.len()) else {
            return visit(self, Item::row(chosen.clone()));
        };
        self.each(factor, &mut |builder, member| {
            chosen.push(member);
            let result = builder.each_tuple(factors, chosen, visit);
            chosen.pop();
            result
        })
    }

    /// Runs `body` for each way through the `for` and `if` parts.
    pub(super) fn walk(&mut self, steps: &[Step], env: &mut Env, body: Body<'_, 'b>) -> Result<()> {
        match steps.split_first() {
            None => body(self, env),
            Some((Step::Guard(condition, wanted), rest)) => {
                let truth = self.condition(condition, env)?;
                let passes = if *wanted { truth } else { self.not(truth) };
                self.when(passes, |builder| builder.walk(rest, env, body))
            }
            Some((Step::For(pattern, source), rest)) => {
                let collection = self.expr(source, env)?;
                self.each(&collection, &mut |builder, member| {
                    bind(env, pattern, member)?;
                    builder.walk(rest, env, body)
                })
            }
        }
    }

    /// An empty list, for instructions in the block at `depth` and inside it to add to.
    pub(super) fn new_list(&mut self, depth: usize) -> Register {
        let list = self.variable_at(depth);
        self.push_at(depth, Op::List(ListOperation::Gather, list, Box::default()));
        list
    }

    pub(super) fn append(&mut self, depth: usize, list: Register, item: &Item) -> Result<()> {
        // Making a fraction whole would take an instruction, which could come after this one.
        if depth < self.depth() && matches!(item, Item::Fraction(..)) {
            return unsupported();
        }
        let number = match item {
            Item::Known(value) => self.constant(value.int()?),
            other => self.whole(other)?,
        };
        self.push_at(depth, Op::Push(list, number));
        Ok(())
    }

    /// A row, for as long as no value is inside a loop or a branch.
    pub(super) fn list_of(&mut self, code: &Comprehension, env: &mut Env) -> Result<Item> {
        let (depth, mut row, mut list) = (self.depth(), Vec::new(), None);
        self.walk(&code.steps, env, &mut |builder, env| {
            let item = builder.expr(&code.value, env)?;
            if builder.depth() == depth && list.is_none() {
                row.push(item);
                return Ok(());
            }
            let list = *list.get_or_insert_with(|| builder.new_list(depth));
            row.drain(..)
                .try_for_each(|earlier| builder.append(depth, list, &earlier))?;
            builder.append(builder.depth(), list, &item)
        })?;
        Ok(list.map_or_else(|| Item::row(row), Item::List))
    }

    pub(super) fn elements(&mut self, elements: &[Element], env: &mut Env) -> Result<Item> {
        elements
            .iter()
            .try_fold(Item::Row(Vec::new()), |list, element| {
                let item = self.expr(&element.value, env)?;
                let more = match item {
                    _ if !element.spreads => Item::Row(vec![item]),
                    // A loop over known numbers can be unrolled, and they can then pick from a row.
                    Item::Range {
                        low,
                        high: Some(high),
                        step,
                    } if let Some((low, high)) = self.known(low).zip(self.known(high))
                        && high.abs_diff(low) < self.unrolling as u64 =>
                    {
                        Item::Known(Value::ints(Range::new(low, Some(high), step).iter()))
                    }
                    _ => Item::List(self.listed(&item)?),
                };
                self.join(&list, &more)
            })
    }

    pub(super) fn join(&mut self, left: &Item, right: &Item) -> Result<Item> {
        if let (Some(a), Some(b)) = (left.as_row(), right.as_row()) {
            self.budget.spend((a.len() + b.len()) as u64)?;
            return Ok(Item::row([a, b].concat()));
        }
        let lists = [self.listed(left)?, self.listed(right)?];
        Ok(Item::List(self.list(ListOperation::Join, &lists)))
    }

    pub(super) fn set_of(&mut self, list: &Item) -> Result<Item> {
        let list = self.listed(list)?;
        let sorted = self.list(ListOperation::Sort, &[list]);
        Ok(Item::Set(self.list(ListOperation::Distinct, &[sorted])))
    }

    pub(super) fn except(&mut self, kept: Item, left_out: Item) -> Result<Item> {
        if !kept.is_set() {
            return unsupported();
        }
        // The evaluator refuses to leave out another kind, even from a set that is never used.
        let sample = Item::Whole(self.constant(0));
        self.block(true, |builder| builder.leaves_out(&left_out, &sample))?;
        Ok(match self.opened(&kept)? {
            Item::Set(list) if left_out.is_number() => {
                let operands = [list, self.whole(&left_out)?];
                Item::Set(self.list(ListOperation::Except, &operands))
            }
            Item::Set(list) if let Item::Set(unwanted) = left_out => {
                Item::Set(self.list(ListOperation::Without, &[list, unwanted]))
            }
            _ => Item::Except(Rc::new(kept), Rc::new(left_out)),
        })
    }

    fn leaves_out(&mut self, left_out: &Item, member: &Item) -> Result<Register> {
        self.relates(
            if left_out.is_number() {
                Relation::Equal
            } else {
                Relation::In
            },
            member,
            left_out,
        )
    }

    pub(super) fn contains(&mut self, collection: &Item, item: &Item) -> Result<Register> {
        let is_range =
            matches!(collection, Item::Known(Value::Set(set)) if matches!(**set, Set::Range(_)));
        if let Some(members) = self.unrolled(collection)?.filter(|_| !is_range) {
            let never = self.constant(0);
            return members.iter().try_fold(never, |any, member| {
                self.relates(Relation::Equal, item, member)
                    .map(|same| self.apply(Operation::BitOr, any, same))
            });
        }
        let number = self.whole(item)?;
        Ok(match self.opened(collection)? {
            Item::Range { low, high, step } => {
                let is_within = self.is_within(number, low, high.unwrap_or(number));
                let (past, step) = (
                    self.apply(Operation::Subtract, number, low),
                    self.constant(step),
                );
                let is_on_step = self.apply(Operation::Divides, step, past);
                self.apply(Operation::And, is_within, is_on_step)
            }
            Item::Sequence(sequence) => self.apply(Operation::IsIn(sequence), number, number),
            Item::Except(kept, left_out) => {
                let is_member = self.contains(&kept, item)?;
                self.and(is_member, |builder| {
                    builder
                        .leaves_out(&left_out, item)
                        .map(|is_out| builder.not(is_out))
                })?
            }
            Item::Set(list) => self.list(ListOperation::Contains, &[list, number]),
            other => self
                .listed(&other)
                .map(|list| self.list(ListOperation::Contains, &[list, number]))?,
        })
    }
}
