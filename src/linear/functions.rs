//! The built-in functions that have a linear form.

use super::symbol::{Env, Sym, not_linear};
use super::term::Binary;
use super::{Cond, Lowering, Term};
use crate::error::Result;
use crate::ir::{Arguments, Builtin, Fold, Primitive, Value};

impl Lowering<'_> {
    pub(super) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &Arguments,
        env: &mut Env,
    ) -> Result<Sym> {
        let values = self.lower_all(&arguments.positional, env)?;
        let named = arguments
            .named
            .first()
            .map(|(_, value)| self.lower(value, env))
            .transpose()?;
        if let Some(known) = Sym::all_known(&values) {
            let named = named.map(|named| named.known().cloned()).transpose()?;
            return self.evaluator.apply(builtin, &known, named).map(Sym::Known);
        }
        if let Some(Sym::Row(row)) = values.first() {
            return self.function_of_row(builtin.primitive(), row, &values[1..]);
        }
        match (builtin.primitive(), &values[..], &mut self.bag) {
            (Primitive::Fold(Fold::Nimsum), [Sym::Bag], Some(bag)) => return bag.nim_sum(),
            (
                Primitive::Fold(fold @ (Fold::Min | Fold::Max)),
                [Sym::Comprehension(code, inner, _)],
                _,
            ) => return self.extreme_of(fold, code, named, &mut (**inner).clone()),
            _ => {}
        }
        let list = || values[0].as_list().ok_or_else(not_linear);
        Ok(match builtin.primitive() {
            Primitive::Floor => values[0].real()?.floor().into(),
            Primitive::Frac => values[0]
                .real()?
                .minus(&values[0].real()?.floor().into())?
                .into(),
            Primitive::Mex if self.is_statement => self.mex(&values)?,
            Primitive::Ceil => values[0].real()?.ceil().into(),
            Primitive::Abs => super::members::extreme(
                Binary::Max,
                &values[0],
                &values[0].real()?.negated().into(),
            )?,
            Primitive::Bitand => Term::binary(
                Binary::BitAnd,
                self.whole(&values[0])?,
                self.whole(&values[1])?,
            )
            .into(),
            Primitive::Bitor => Term::binary(
                Binary::BitOr,
                self.whole(&values[0])?,
                self.whole(&values[1])?,
            )
            .into(),
            Primitive::Len => Sym::Known(Value::Int(list()?.len() as i64)),
            Primitive::Reversed => Sym::list(list()?.into_iter().rev().collect()),
            Primitive::Sorted => super::members::sorted(&list()?)?,
            Primitive::Replace => {
                let mut items = list()?;
                let index = crate::eval::list_index(values[1].known()?.int()?, items.len())?;
                items[index] = values[2].clone();
                Sym::list(items)
            }
            Primitive::Tuples => Sym::Tuples(if let [_] = &values[..] {
                list()?
            } else {
                values.clone()
            }),
            Primitive::Misere => {
                Sym::Position(values[0].as_position().ok_or_else(not_linear)?.0, true)
            }
            Primitive::Fold(fold) => {
                let items = if let [only] = &values[..] {
                    only.as_list()
                } else {
                    Some(values.clone())
                };
                let items = items
                    .ok_or_else(not_linear)?
                    .into_iter()
                    .map(|item| (Cond::Const(true), item));
                self.fold(fold, items.collect())?
            }
            Primitive::Mex
            | Primitive::Sqrt
            | Primitive::Gcd
            | Primitive::Isqrt
            | Primitive::Ilog2
            | Primitive::Popcount
            | Primitive::Fib
            | Primitive::Divisors
            | Primitive::Digits
            | Primitive::Remove
            | Primitive::Ask(_)
            | Primitive::OfValues(_)
            | Primitive::Periodicity
            | Primitive::Random
            | Primitive::Subsets
            | Primitive::Multisets
            | Primitive::Partitions
            | Primitive::Factorial
            | Primitive::Binomial
            | Primitive::Side
            | Primitive::Cells
            | Primitive::Occurs
            | Primitive::Changes
            | Primitive::Vertices
            | Primitive::Edges
            | Primitive::Neighbours
            | Primitive::Degree
            | Primitive::Delete
            | Primitive::Cut
            | Primitive::Component
            | Primitive::Opaque => return Err(not_linear()),
        })
    }
}
