//! Built-in functions and folds as code.

use super::builder::Builder;
use super::code::{ListOperation, Op, Operation};
use super::collections::Visit;
use super::item::{Env, Item};
use super::unsupported;
use crate::error::Result;
use crate::ir::{Arguments, Builtin, Comprehension, Fold, Value};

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
        let operation = match (builtin, &items[..]) {
            (Builtin::Isqrt, _) => Operation::Isqrt,
            (Builtin::Ilog2, _) => Operation::Ilog2,
            (Builtin::Popcount, _) => Operation::Popcount,
            (Builtin::Bitand, _) => Operation::BitAnd,
            (Builtin::Bitor, _) => Operation::BitOr,
            (Builtin::Gcd, [_, _]) => Operation::Gcd,
            (Builtin::Floor, [number]) => return self.floor(number).map(Item::Whole),
            (Builtin::Ceil, [number]) => return self.ceil(number).map(Item::Whole),
            (Builtin::Abs, [number]) => {
                let (top, bottom) = self.fraction(number)?;
                let negated = self.negated(top);
                let size = self.apply(Operation::Max, top, negated);
                return Ok(self.quotient(size, bottom));
            }
            (Builtin::Fold(fold @ (Fold::Min | Fold::Max)), [first, rest @ ..])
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
            (Builtin::Fold(fold), [only]) if !only.is_number() => {
                return self.fold(Some(fold), named, &mut |builder, visit| {
                    builder.each(only, visit)
                });
            }
            (Builtin::Fold(fold @ (Fold::Sum | Fold::Nimsum)), _) => {
                return self.fold(Some(fold), None, &mut |builder, visit| {
                    items
                        .iter()
                        .try_for_each(|item| visit(builder, item.clone()))
                });
            }
            (Builtin::Misere, [position]) => {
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
        let (operation, operands) = match (builtin, items) {
            (Builtin::Len, [Item::Row(items)]) => {
                return Ok(Item::Known(Value::Int(items.len() as i64)));
            }
            (Builtin::Reversed, [Item::Row(items)]) => {
                return Ok(Item::Row(items.iter().rev().cloned().collect()));
            }
            (Builtin::Replace, [list, index, item]) => return self.replace(list, index, item),
            (Builtin::Tuples, _) => return self.tuples(items),
            (Builtin::Len, [Item::Set(list)]) => (ListOperation::Len, vec![*list]),
            (Builtin::Len, [list]) => (ListOperation::Len, vec![self.listed(list)?]),
            (Builtin::Sorted, [list]) => (ListOperation::Sort, vec![self.listed(list)?]),
            (Builtin::Reversed, [list]) => (ListOperation::Reverse, vec![self.listed(list)?]),
            (Builtin::Remove, [list, item]) => (
                ListOperation::RemoveFirst,
                vec![self.listed(list)?, self.whole(item)?],
            ),
            (Builtin::Divisors, _) => (ListOperation::Divisors, self.wholes(items)?),
            (Builtin::Digits, [number, rest @ ..]) => {
                let base = named
                    .or(rest.first().cloned())
                    .unwrap_or(Item::Known(Value::Int(10)));
                (
                    ListOperation::Digits,
                    vec![self.whole(number)?, self.whole(&base)?],
                )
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
        let initial = self.constant(match fold {
            Some(Fold::Min) => i64::MAX,
            Some(Fold::Max) => i64::MIN,
            _ => (fold == Some(Fold::All)).into(),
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
