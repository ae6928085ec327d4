//! Carrying an outer `mod` into sums, products, powers and counts, so that their numbers stay small.

use std::cell::Cell;

use num_bigint::BigInt;

use super::{Evaluator, Frame, arithmetic, whole_arithmetic};
use crate::budget::Budget;
use crate::error::{At, Error, Result};
use crate::ir::{Expr, ExprKind, Fold, Function, Primitive, Value};
use crate::operators::Arithmetic;
use crate::whole;

/// Only numbers that pass 64 bits are reduced, so most calculations go just as they would without it.
pub struct Modulus {
    /// A whole number above 0.
    value: Value,
    is_used: Cell<bool>,
    /// A remainder has been multiplied by a fraction, for which it cannot stand.
    is_spoilt: Cell<bool>,
}

/// Whether carrying a modulus into it could spare a large number.
pub fn may_grow(expr: &Expr) -> bool {
    use Arithmetic::*;
    match &expr.kind {
        ExprKind::Arithmetic(Add | Subtract | Multiply, a, b) | ExprKind::If(_, a, b) => {
            may_grow(a) || may_grow(b)
        }
        ExprKind::Negate(inner) => may_grow(inner),
        ExprKind::Arithmetic(Power, ..)
        | ExprKind::Fold(Fold::Sum | Fold::Count | Fold::Product, _)
        | ExprKind::Call(..) => true,
        ExprKind::Builtin(builtin, _) => matches!(
            builtin.primitive(),
            Primitive::Len
                | Primitive::Fib
                | Primitive::Factorial
                | Primitive::Binomial
                | Primitive::Fold(Fold::Sum | Fold::Count | Fold::Product)
        ),
        _ => false,
    }
}

impl Modulus {
    /// For work whose result may be only a remainder.
    pub fn used(&self) -> BigInt {
        self.is_used.set(true);
        self.value
            .whole()
            .map(std::borrow::Cow::into_owned)
            .unwrap_or_default()
    }

    fn check_exact(&self) -> Result<()> {
        self.is_spoilt.set(self.is_used.get());
        if self.is_used.get() {
            Err(Error::unknown())
        } else {
            Ok(())
        }
    }

    /// A sum, difference or product.
    pub fn combine(
        &self,
        operator: Arithmetic,
        a: &Value,
        b: &Value,
        budget: &Budget,
    ) -> Result<Value> {
        if operator == Arithmetic::Multiply && !(a.is_whole() && b.is_whole()) {
            self.check_exact()?;
        }
        match arithmetic(operator, a, b, budget)? {
            large @ Value::Big(_) => {
                self.is_used.set(true);
                arithmetic(Arithmetic::Modulo, &large, &self.value, budget)
            }
            small => Ok(small),
        }
    }

    fn power(&self, base: &Value, exponent: &Value, budget: &Budget) -> Result<Value> {
        match (base, exponent) {
            (Value::Int(a), Value::Int(b))
                if let Some(power) = whole_arithmetic(Arithmetic::Power, *a, *b) =>
            {
                Ok(Value::Int(power))
            }
            _ if base.is_whole() && exponent.is_whole() && *exponent >= Value::Int(0) => {
                whole::power(
                    &*base.whole()?,
                    &*exponent.whole()?,
                    Some(&self.used()),
                    budget,
                )
                .map(Value::from)
            }
            _ => self
                .check_exact()
                .and_then(|()| arithmetic(Arithmetic::Power, base, exponent, budget)),
        }
    }
}

impl Evaluator<'_> {
    /// `number mod modulus`.
    #[inline(never)]
    pub(super) fn remainder(
        &mut self,
        number: &Expr,
        modulus: &Expr,
        frame: &mut Frame,
    ) -> Result<Value> {
        let modulus = Modulus {
            value: self.eval(modulus, frame)?,
            is_used: Cell::new(false),
            is_spoilt: Cell::new(false),
        };
        let is_carried = modulus.value.is_whole() && modulus.value > Value::Int(0);
        let residue = self.residue(number, frame, is_carried.then_some(&modulus));
        let number = if modulus.is_spoilt.get() {
            self.eval(number, frame)
        } else {
            residue
        };
        arithmetic(Arithmetic::Modulo, &number?, &modulus.value, self.budget)
    }

    /// The value, or with a modulus any number that has the same remainder.
    #[inline]
    pub(super) fn residue(
        &mut self,
        expr: &Expr,
        frame: &mut Frame,
        modulus: Option<&Modulus>,
    ) -> Result<Value> {
        match modulus.filter(|_| may_grow(expr)) {
            Some(modulus) => self.carry(expr, frame, modulus).at(&expr.span),
            None => self.eval(expr, frame),
        }
    }

    fn carry(&mut self, expr: &Expr, frame: &mut Frame, modulus: &Modulus) -> Result<Value> {
        let carried = Some(modulus);
        match &expr.kind {
            ExprKind::Arithmetic(Arithmetic::Power, base, exponent) => modulus.power(
                &self.residue(base, frame, carried)?,
                &self.eval(exponent, frame)?,
                self.budget,
            ),
            ExprKind::Arithmetic(operator, a, b) => modulus.combine(
                *operator,
                &self.residue(a, frame, carried)?,
                &self.residue(b, frame, carried)?,
                self.budget,
            ),
            ExprKind::Negate(inner) => {
                super::operators::negate(&self.residue(inner, frame, carried)?, self.budget)
            }
            ExprKind::If(condition, then, otherwise) => {
                let chosen = if self.holds(condition, frame)? {
                    then
                } else {
                    otherwise
                };
                self.residue(chosen, frame, carried)
            }
            ExprKind::Fold(fold, code) => self.fold_comprehension(*fold, code, frame, carried),
            ExprKind::Builtin(builtin, arguments) => {
                self.builtin_call(*builtin, arguments, frame, carried)
            }
            ExprKind::Call(callee, arguments)
                if let Value::Function(function) = self.eval(callee, frame)?
                    && let Function::Defined(code, _) = &*function =>
            {
                let mut inner = self.enter(&function, arguments, frame)?;
                self.deeper(|evaluator| evaluator.residue(&code.body, &mut inner, carried))
            }
            _ => self.eval(expr, frame),
        }
    }
}
