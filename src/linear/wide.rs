//! Terms and conditions at whole numbers of any size.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{Atom, Binary, Cond, Piece, Term, Var};
use crate::ir::{AnyPart, Exact};

type Numbers<'n> = &'n dyn Fn(Var) -> Option<BigInt>;

impl Term {
    /// `None` if it needs a solver, or a variable that has no value.
    pub fn eval_wide(&self, numbers: Numbers) -> Option<BigInt> {
        let of = |term: &Term| term.eval_wide(numbers);
        self.parts
            .iter()
            .try_fold(BigInt::from(self.constant), |sum, (atom, times)| {
                let value = match atom {
                    Atom::Var(var) => numbers(*var)?,
                    Atom::Div(inner, divisor) => of(inner)?.div_floor(&(*divisor).into()),
                    Atom::Mod(inner, modulus) => of(inner)?.mod_floor(&(*modulus).into()),
                    Atom::Root(inner, radicand) => Exact::from(*radicand)
                        .sqrt()
                        .ok()?
                        .multiply(&of(inner)?.into())
                        .ok()?
                        .wide()
                        .floor(),
                    Atom::Binary(Binary::Xor, a, b) => of(a)? ^ of(b)?,
                    Atom::Binary(Binary::BitAnd, a, b) => of(a)? & of(b)?,
                    Atom::Binary(Binary::BitOr, a, b) => of(a)? | of(b)?,
                    Atom::Binary(Binary::Min, a, b) => of(a)?.min(of(b)?),
                    Atom::Binary(Binary::Max, a, b) => of(a)?.max(of(b)?),
                    Atom::If(cond, a, b) => of(if cond.eval_wide(numbers)? { a } else { b })?,
                    Atom::Foreign(_) | Atom::Grundy(..) | Atom::Overflow => return None,
                };
                Some(sum + value * times)
            })
    }
}

impl Cond {
    pub fn eval_wide(&self, numbers: Numbers) -> Option<bool> {
        let first_that_is = |truth: bool, conds: &[Cond]| {
            conds
                .iter()
                .map(|cond| cond.eval_wide(numbers))
                .find(|own| *own != Some(!truth))
                .unwrap_or(Some(!truth))
        };
        match self {
            Cond::Const(truth) => Some(*truth),
            Cond::AtLeastZero(term) => Some(!term.eval_wide(numbers)?.is_negative()),
            Cond::Zero(term) => Some(term.eval_wide(numbers)?.is_zero()),
            Cond::In(term, sequence) => sequence.contains_whole(&term.eval_wide(numbers)?).ok(),
            Cond::Not(inner) => inner.eval_wide(numbers).map(|truth| !truth),
            Cond::All(conds) => first_that_is(false, conds),
            Cond::Any(conds) => first_that_is(true, conds),
            Cond::Iff(a, b) => Some(a.eval_wide(numbers)? == b.eval_wide(numbers)?),
            Cond::IsP(..) | Cond::Exists(..) => None,
        }
    }
}

impl Piece {
    pub fn eval_wide(&self, numbers: Numbers) -> Option<AnyPart> {
        Some(AnyPart::new(
            &self.game,
            self.fields
                .iter()
                .map(|field| field.eval_wide(numbers))
                .collect::<Option<_>>()?,
        ))
    }
}
