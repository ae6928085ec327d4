//! Lists and folds of comprehensions that depend on unknowns.

use std::rc::Rc;

use super::lower::{Lowering, UNROLLINGS};
use super::members::extreme;
use super::symbol::{Env, Sym, not_linear};
use super::{Binary, Cond, Term};
use crate::error::Result;
use crate::ir::{Comprehension, Fold, Value};
use crate::operators::Arithmetic;

/// `all` and `any` over no more members than this need no quantifier.
const UNROLLED_QUANTIFIER: u64 = 64;

impl Lowering<'_> {
    /// Each value of a comprehension, with the condition under which it is there.
    fn unrolled(&mut self, code: &Comprehension, env: &mut Env) -> Result<Vec<(Cond, Sym)>> {
        let (start, mut items) = (self.mark(), Vec::new());
        let unrolling = std::mem::replace(&mut self.unrolling, UNROLLINGS[2]);
        let each_once = std::mem::replace(&mut self.each_once, true);
        let walked = self.walk(&code.steps, false, env, &mut |lowering, env| {
            if lowering.vars.len() > start.0 {
                return Err(not_linear());
            }
            items.push((
                lowering.since(start, Cond::Const(true)),
                lowering.lower(&code.value, env)?,
            ));
            Ok(())
        });
        (self.unrolling, self.each_once) = (unrolling, each_once);
        walked.map(|()| items)
    }

    pub(super) fn list_of(&mut self, code: &Rc<Comprehension>, env: &mut Env) -> Result<Sym> {
        match self.unrolled(code, env) {
            Ok(items) if items.iter().all(|(there, _)| *there == Cond::Const(true)) => {
                Ok(Sym::list(items.into_iter().map(|(_, item)| item).collect()))
            }
            Err(error) if !error.is_symbolic() => Err(error),
            _ => Ok(Sym::Comprehension(
                code.clone(),
                Rc::new(env.clone()),
                false,
            )),
        }
    }

    pub(super) fn fold_comprehension(
        &mut self,
        fold: Fold,
        code: &Rc<Comprehension>,
        env: &mut Env,
    ) -> Result<Sym> {
        if let Some(total) = self.fold_of_bag(fold, code, env)? {
            return Ok(total);
        }
        if fold == Fold::Nimsum && self.nim_sums.is_some() {
            return self.nim_sum_over(&Sym::Comprehension(
                code.clone(),
                Rc::new(env.clone()),
                false,
            ));
        }
        if !matches!(fold, Fold::All | Fold::Any) {
            return match self.unrolled(code, env) {
                Err(error) if error.is_symbolic() && fold == Fold::Count && self.is_statement => {
                    self.open_count(code, env)
                }
                items if matches!(fold, Fold::Min | Fold::Max) => {
                    match items.and_then(|items| self.fold(fold, items)) {
                        Err(error) if error.is_symbolic() => self.extreme_of(fold, code, None, env),
                        extreme => extreme,
                    }
                }
                Ok(items)
                    if items.is_empty()
                        && let Some(nothing) = code.empty_sum(fold) =>
                {
                    Ok(Sym::Known(nothing.into()))
                }
                items => self.fold(fold, items?),
            };
        }
        let (start, mut cases) = (self.mark(), Vec::new());
        let unrolling = self.unrolling;
        self.unrolling = unrolling.max(UNROLLED_QUANTIFIER);
        let walked = self.walk(&code.steps, self.is_statement, env, &mut |lowering, env| {
            let decides = Cond::iff(
                lowering.condition(&code.value, env)?,
                Cond::Const(fold == Fold::Any),
            );
            cases.push(lowering.since(start, decides));
            Ok(())
        });
        self.unrolling = unrolling;
        walked.map(|()| Cond::iff(Cond::any(cases), Cond::Const(fold == Fold::Any)).into())
    }

    pub(super) fn fold(&mut self, fold: Fold, items: Vec<(Cond, Sym)>) -> Result<Sym> {
        if matches!(fold, Fold::Product | Fold::Histogram) {
            return Err(not_linear());
        }
        let zero = || Sym::Known(Value::Int(0));
        let mut total: Option<Sym> = None;
        for (there, item) in items {
            let item = match fold {
                Fold::Count => {
                    let counts = item.counts()?;
                    Term::choose(
                        Cond::all([there, counts]),
                        Term::constant(1),
                        Term::default(),
                    )
                    .into()
                }
                _ if there == Cond::Const(true) => item,
                Fold::Sum | Fold::Nimsum => Sym::choose(&there, item, zero())?,
                _ => return Err(not_linear()),
            };
            total = Some(match (fold, total) {
                (Fold::All, total) => Cond::all([
                    item.cond()?,
                    total.map_or(Ok(Cond::Const(true)), |total| total.cond())?,
                ])
                .into(),
                (Fold::Any, total) => Cond::any([
                    item.cond()?,
                    total.map_or(Ok(Cond::Const(false)), |total| total.cond())?,
                ])
                .into(),
                (Fold::Nimsum, total) => {
                    self.arithmetic(Arithmetic::Xor, &total.unwrap_or_else(zero), &item)?
                }
                (Fold::Sum, None) if item.as_position().is_some() => item,
                (_, None) => item.real().map(|_| item)?,
                (Fold::Min, Some(total)) => extreme(Binary::Min, &total, &item)?,
                (Fold::Max, Some(total)) => extreme(Binary::Max, &total, &item)?,
                (_, Some(total)) => self.arithmetic(Arithmetic::Add, &total, &item)?,
            });
        }
        let empty = matches!(fold, Fold::Sum | Fold::Count | Fold::Nimsum).then(zero);
        total.or(empty).ok_or_else(not_linear)
    }
}
