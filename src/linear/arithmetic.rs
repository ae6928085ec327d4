//! Arithmetic on numbers that depend on unknowns, and their properties.

use super::real::Real;
use super::symbol::{Sym, not_linear};
use super::{Binary, Cond, Foreign, Lowering, Term};
use crate::error::Result;
use crate::eval::arithmetic;
use crate::ir::{Sequence, Value};
use crate::operators::{Arithmetic, Property};

impl Lowering<'_> {
    pub(super) fn arithmetic(
        &mut self,
        operator: Arithmetic,
        left: &Sym,
        right: &Sym,
    ) -> Result<Sym> {
        use Arithmetic::*;
        if let (Sym::Known(a), Sym::Known(b)) = (left, right) {
            return arithmetic(operator, a, b, self.evaluator.budget).map(Sym::Known);
        }
        if let (Add, Some(a), Some(b)) = (operator, left.as_list(), right.as_list()) {
            return Ok(Sym::list([a, b].concat()));
        }
        if left.as_position().is_some() || right.as_position().is_some() {
            return super::positions::combine(operator, left, right);
        }
        let quotient = || match right {
            Sym::Known(divisor) => left.real()?.times(&divisor.exact()?.reciprocal()?),
            _ => left.real()?.product(&right.real()?.reciprocal()?),
        };
        Ok(match (operator, left, right) {
            (Add, ..) => left.real()?.combine(&right.real()?, |a, b| a + b)?.into(),
            (Subtract, ..) => left.real()?.minus(&right.real()?)?.into(),
            (Multiply, Sym::Known(factor), other) | (Multiply, other, Sym::Known(factor)) => {
                other.real()?.times(&factor.exact()?)?.into()
            }
            (Multiply, ..) => left.real()?.product(&right.real()?)?.into(),
            (Divide, ..) => quotient()?.into(),
            (FloorDivide, ..) => quotient()?.floor().into(),
            (Modulo, _, Sym::Known(modulus)) => match (left.real()?.as_whole(), modulus) {
                (Some(term), Value::Int(modulus)) if *modulus != 0 => {
                    term.modulo((*modulus).into()).into()
                }
                _ => left
                    .real()?
                    .minus(&Real::from(quotient()?.floor()).times(&modulus.exact()?)?)?
                    .into(),
            },
            (Modulo, ..) if self.is_statement => {
                let (number, modulus) = left
                    .as_whole()
                    .zip(right.as_whole())
                    .ok_or_else(not_linear)?;
                self.hazard(Cond::at_least_zero(-modulus.clone()), false);
                Term::from(Foreign::Remainder(number, modulus)).into()
            }
            (Xor | CircledPlus, ..) => {
                Term::binary(Binary::Xor, self.whole(left)?, self.whole(right)?).into()
            }
            (Power, _, Sym::Known(Value::Int(1))) => left.real()?.into(),
            _ => return Err(not_linear()),
        })
    }

    pub(super) fn property(&mut self, subject: &Sym, property: Property) -> Result<Cond> {
        if property == Property::Infinite {
            return subject.real().map(|_| Cond::Const(false));
        }
        if property == Property::Irrational {
            return subject.real()?.is_irrational();
        }
        let term = self.whole(subject)?;
        Ok(match property {
            Property::Even => Cond::zero(term.modulo(2)),
            Property::Odd => !Cond::zero(term.modulo(2)),
            Property::Prime => Cond::member(term, Sequence::Primes),
            _ => Cond::member(term, Sequence::Squares),
        })
    }
}
