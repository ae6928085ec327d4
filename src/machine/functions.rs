//! Built-in functions and folds as code.

use itertools::Itertools;

use super::builder::Builder;
use super::call::{Argument, Call};
use super::code::{ListOperation, Op, Operation};
use super::collections::Visit;
use super::item::{Env, Item};
use super::unsupported;
use crate::error::Result;
use crate::ir::{Arguments, Builtin, Comprehension, Fold, Gives, Primitive, Value};

impl<'b> Builder<'b> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &Arguments,
        env: &mut Env,
    ) -> Result<Item> {
        let items = self.exprs(&arguments.positional, env)?;
        let named = arguments
            .named
            .first()
            .map(|(_, value)| self.expr(value, env))
            .transpose()?;
        let operation = match (builtin.primitive(), &items[..]) {
            (Primitive::Isqrt, _) => Operation::Isqrt,
            (Primitive::Ilog2, _) => Operation::Ilog2,
            (Primitive::Popcount, _) => Operation::Popcount,
            (Primitive::Bitand, _) => Operation::BitAnd,
            (Primitive::Bitor, _) => Operation::BitOr,
            (Primitive::Gcd, [_, _]) => Operation::Gcd,
            (Primitive::Floor, [number]) => return self.floor(number).map(Item::Whole),
            (Primitive::Ceil, [number]) => return self.ceil(number).map(Item::Whole),
            (Primitive::Abs, [number]) => {
                let (top, bottom) = self.fraction(number)?;
                let negated = self.negated(top);
                let size = self.apply(Operation::Max, top, negated);
                return Ok(self.quotient(size, bottom));
            }
            (Primitive::Fold(fold @ (Fold::Min | Fold::Max)), [first, rest @ ..])
                if first.is_number() =>
            {
                return rest.iter().try_fold(first.clone(), |best, next| {
                    let [a, b, under] = self.common(&best, next)?;
                    let better = self.apply(
                        if fold == Fold::Min {
                            Operation::Min
                        } else {
                            Operation::Max
                        },
                        a,
                        b,
                    );
                    Ok(self.quotient(better, under))
                });
            }
            (Primitive::Fold(fold), [only]) if !only.is_number() => {
                return self.fold(Some(fold), named, &mut |builder, visit| {
                    builder.each(only, visit)
                });
            }
            (Primitive::Fold(fold @ (Fold::Sum | Fold::Nimsum)), _) => {
                return self.fold(Some(fold), None, &mut |builder, visit| {
                    items
                        .iter()
                        .try_for_each(|item| visit(builder, item.clone()))
                });
            }
            (Primitive::Misere, [position]) => {
                return self
                    .sum_of(std::slice::from_ref(position))
                    .map(|(pieces, _)| Item::Position(pieces, true));
            }
            _ => return self.list_function(builtin, &items, named),
        };
        let operands = self.wholes(&items)?;
        Ok(Item::Whole(self.apply(
            operation,
            operands[0],
            operands[operands.len() - 1],
        )))
    }

    fn list_function(
        &mut self,
        builtin: Builtin,
        items: &[Item],
        named: Option<Item>,
    ) -> Result<Item> {
        let (operation, operands) = match (builtin.primitive(), items) {
            (Primitive::Len, [Item::Row(items)]) => {
                return Ok(Item::Known(Value::Int(items.len() as i64)));
            }
            (Primitive::Reversed, [Item::Row(items)]) => {
                return Ok(Item::Row(items.iter().rev().cloned().collect()));
            }
            (Primitive::Replace, [list, index, item]) => return self.replace(list, index, item),
            (Primitive::Tuples, _) => return self.tuples(items),
            (Primitive::Len, [Item::Set(list)]) => (ListOperation::Len, vec![*list]),
            (Primitive::Len, [list]) => (ListOperation::Len, vec![self.listed(list)?]),
            (Primitive::Sorted, [list]) => (ListOperation::Sort, vec![self.listed(list)?]),
            (Primitive::Reversed, [list]) => (ListOperation::Reverse, vec![self.listed(list)?]),
            (Primitive::Remove, [list, item]) => (
                ListOperation::RemoveFirst,
                vec![self.listed(list)?, self.whole(item)?],
            ),
            (Primitive::Divisors, _) => (ListOperation::Divisors, self.wholes(items)?),
            (Primitive::Digits, [number, rest @ ..]) => {
                let base = named
                    .or(rest.first().cloned())
                    .unwrap_or(Item::Known(Value::Int(10)));
                (
                    ListOperation::Digits,
                    vec![self.whole(number)?, self.whole(&base)?],
                )
            }
            _ if builtin.signature.gives == Gives::Natural && named.is_none() => {
                return self.call_builtin(builtin, items);
            }
            _ => return unsupported(),
        };
        let result = self.list(operation, &operands);
        Ok(match operation {
            ListOperation::Len => Item::Whole(result),
            ListOperation::Divisors => Item::Set(result),
            _ => Item::List(result),
        })
    }

    fn call_builtin(&mut self, builtin: Builtin, items: &[Item]) -> Result<Item> {
        let argument = |item: &Item| match item {
            Item::Known(value) => Ok(Argument::Known(value.clone())),
            _ if item.is_number() => self.whole(item).map(Argument::Number),
            _ if item.is_set() => self.listed(item).map(Argument::Set),
            _ => self.listed(item).map(Argument::List),
        };
        let (arguments, result) = (
            items.iter().map(argument).try_collect()?,
            self.variable_at(self.depth()),
        );
        self.push(Op::Call(result, Box::new(Call { builtin, arguments })));
        Ok(Item::Whole(result))
    }

    fn tuples(&mut self, items: &[Item]) -> Result<Item> {
        let factors = match items {
            [only] => only.as_row().map_or_else(unsupported, Ok)?,
            _ => items.to_vec(),
        };
        // The evaluator lists every factor, even after an empty one.
        for factor in &factors {
            self.block(true, |builder| builder.each(factor, &mut |_, _| Ok(())))?;
        }
        Ok(Item::Tuples(factors))
    }

    /// With no fold, it is a `find`.
    pub(super) fn fold_comprehension(
        &mut self,
        fold: Option<Fold>,
        code: &Comprehension,
        env: &mut Env,
    ) -> Result<Item> {
        if fold.and_then(|fold| code.empty_sum(fold)).is_some() {
            return unsupported();
        }
        self.fold(fold, None, &mut |builder, visit| {
            builder.walk(&code.steps, env, &mut |builder, env| {
                builder
                    .expr(&code.value, env)
                    .and_then(|item| visit(builder, item))
            })
        })
    }

    /// `members` visits the values that are folded.
    fn fold(
        &mut self,
        fold: Option<Fold>,
        default: Option<Item>,
        members: &mut dyn FnMut(&mut Self, Visit<'_, 'b>) -> Result<()>,
    ) -> Result<Item> {
        let (zero, one) = (self.constant(0), self.constant(1));
        if fold == Some(Fold::Histogram) {
            return unsupported();
        }
        let initial = self.constant(match fold {
            Some(Fold::Min) => i64::MAX,
            Some(Fold::Max) => i64::MIN,
            _ => matches!(fold, Some(Fold::All | Fold::Product)).into(),
        });
        let (total, is_empty) = (self.variable(initial), self.variable(one));
        let (needs_a_member, mut counts_truths) =
            (matches!(fold, None | Some(Fold::Min | Fold::Max)), None);
        self.labelled(|builder, label| {
            members(builder, &mut |builder, item| {
                if needs_a_member {
                    builder.update(Operation::Min, is_empty, zero);
                }
                let (operation, operand) = match fold {
                    Some(Fold::Count)
                        if *counts_truths.get_or_insert(item.is_truth()) != item.is_truth() =>
                    {
                        return unsupported();
                    }
                    Some(Fold::Count) => (
                        Operation::Add,
                        if item.is_truth() {
                            builder.truth(&item)?
                        } else {
                            one
                        },
                    ),
                    Some(Fold::Sum) => (Operation::Add, builder.whole(&item)?),
                    Some(Fold::Product) => (Operation::Multiply, builder.whole(&item)?),
                    Some(Fold::Histogram) => unreachable!("it has been refused"),
                    Some(Fold::Nimsum) => (Operation::Xor, builder.whole(&item)?),
                    Some(Fold::Min) => (Operation::Min, builder.whole(&item)?),
                    Some(Fold::Max) => (Operation::Max, builder.whole(&item)?),
                    Some(Fold::All | Fold::Any) | None => {
                        let result = if fold.is_none() {
                            builder.whole(&item)?
                        } else {
                            builder.truth(&item)?
                        };
                        let decides = match fold {
                            Some(Fold::All) => builder.not(result),
                            Some(_) => result,
                            None => one,
                        };
                        builder.push(Op::Copy(total, result));
                        builder.when_do(decides, Op::Leave(label));
                        return Ok(());
                    }
                };
                builder.update(operation, total, operand);
                Ok(())
            })
        })?;
        if needs_a_member {
            let default = default.map(|default| self.whole(&default)).transpose()?;
            self.when_do(
                is_empty,
                default.map_or(Op::GiveUp, |default| Op::Copy(total, default)),
            );
        }
        Ok(if matches!(fold, Some(Fold::All | Fold::Any)) {
            Item::Truth(total)
        } else {
            Item::Whole(total)
        })
    }
}
