//! `mex` and `count`, where they can be said with a few conditions.

use itertools::Itertools;

use super::lower::{Lowering, UNROLLINGS};
use super::symbol::{Env, Sym, not_linear};
use super::{Cond, Term, Var};
use crate::error::Result;
use crate::ir::Comprehension;
use crate::operators::Relation;

/// Each one more needs another quantifier.
const LARGEST_COUNT: i64 = 4;
/// A mex has a comparison for each pair of its numbers.
const LONGEST_MEX: usize = 16;

impl Lowering<'_> {
    pub(super) fn mex(&mut self, values: &[Sym]) -> Result<Sym> {
        let (start, mut numbers) = (self.mark(), Vec::new());
        let mut add = |lowering: &mut Self, number: Sym| {
            let number = number
                .as_whole()
                .filter(|_| lowering.vars.len() == start.0 && numbers.len() < LONGEST_MEX);
            numbers.push((
                lowering.since(start, Cond::Const(true)),
                number.ok_or_else(not_linear)?,
            ));
            Ok(())
        };
        let unrolling = std::mem::replace(&mut self.unrolling, UNROLLINGS[1]);
        let listed = match values {
            [only] if !only.is_number() => self.members(only, &mut add),
            _ => values.iter().try_for_each(|value| add(self, value.clone())),
        };
        self.unrolling = unrolling;
        listed?;
        let is_missing = |value: i128| {
            !Cond::any(numbers.iter().map(|(there, number)| {
                Cond::all([there.clone(), Cond::zero(number.clone() - value)])
            }))
        };
        let count = numbers.len() as i128;
        Ok((0..count)
            .rfold(Term::constant(count), |later, value| {
                Term::choose(is_missing(value), Term::constant(value), later)
            })
            .into())
    }

    /// A `count` with one loop whose length is not known.
    pub(super) fn open_count(&mut self, code: &Comprehension, env: &mut Env) -> Result<Sym> {
        let (start, mut cases) = (self.mark(), Vec::new());
        let each_once = std::mem::replace(&mut self.each_once, true);
        let walked = self.walk(&code.steps, false, env, &mut |lowering, env| {
            let counts = lowering.lower(&code.value, env)?.counts()?;
            let path = lowering.path[start.1..].iter().cloned();
            cases.push((
                lowering.vars[start.0..].to_vec(),
                Cond::all(path.chain([counts])),
            ));
            Ok(())
        });
        self.each_once = each_once;
        walked?;
        match cases.into_iter().exactly_one() {
            Ok((vars, cond)) if vars.len() == 1 => Ok(Sym::Count(vars[0], cond)),
            _ => Err(not_linear()),
        }
    }

    /// `None` if neither side is such a count.
    pub(super) fn compare_count(
        &mut self,
        relation: Relation,
        left: &Sym,
        right: &Sym,
    ) -> Result<Option<Cond>> {
        let (var, cond, number, is_left) = match (left, right) {
            (Sym::Count(var, cond), number) => (*var, cond, number, true),
            (number, Sym::Count(var, cond)) => (*var, cond, number, false),
            _ => return Ok(None),
        };
        let number = number
            .as_whole()
            .and_then(|term| term.as_constant())
            .filter(|&number| number <= LARGEST_COUNT.into())
            .ok_or_else(not_linear)?;
        let [reaches, exceeds] =
            [number, number + 1].map(|least| self.has_solutions(var, cond, least, None));
        Ok(Some(match (relation, is_left) {
            (Relation::Equal, _) => Cond::all([reaches, !exceeds]),
            (Relation::Unequal, _) => Cond::any([!reaches, exceeds]),
            (Relation::AtLeast, true) | (Relation::AtMost, false) => reaches,
            (Relation::Greater, true) | (Relation::Less, false) => exceeds,
            (Relation::Less, true) | (Relation::Greater, false) => !reaches,
            (Relation::AtMost, true) | (Relation::AtLeast, false) => !exceeds,
            (Relation::In | Relation::NotIn | Relation::Divides, _) => return Err(not_linear()),
        }))
    }

    /// That at least so many values meet the condition, all of them above another variable.
    fn has_solutions(&mut self, var: Var, cond: &Cond, least: i128, above: Option<Var>) -> Cond {
        if least <= 0 {
            return Cond::Const(true);
        }
        let own = self.fresh_var();
        let in_order = above.map(|earlier| Cond::less(Term::var(earlier), Term::var(own)));
        let rest = self.has_solutions(var, cond, least - 1, Some(own));
        Cond::exists(
            vec![own],
            Cond::all(
                in_order
                    .into_iter()
                    .chain([cond.with(var, &Term::var(own)), rest]),
            ),
        )
    }
}

impl Sym {
    /// Whether `count` counts this item: a condition if it holds, and anything else always.
    pub(super) fn counts(&self) -> Result<Cond> {
        if self.is_number() || self.as_list().is_some() {
            Ok(Cond::Const(true))
        } else {
            self.cond()
        }
    }
}
