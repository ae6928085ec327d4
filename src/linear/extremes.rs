//! `min`, `max` and `find` over a range that depends on unknowns, each as a new variable that a condition defines.

use super::lower::Lowering;
use super::symbol::{Env, Sym, not_linear};
use super::{Cond, Term, Var};
use crate::error::Result;
use crate::ir::{Comprehension, Fold, Step};

/// Whatever the loops' variables are, just one value of `var` meets `cond`.
pub struct Definition {
    var: Var,
    cond: Cond,
    /// The loop variables in force where it was made.
    scope: Vec<Var>,
}

impl Lowering<'_> {
    /// The least or the greatest of a comprehension's values.
    pub(super) fn extreme_of(
        &mut self,
        fold: Fold,
        code: &Comprehension,
        default: Option<Sym>,
        env: &mut Env,
    ) -> Result<Sym> {
        if self.definitions.is_none() {
            return Err(not_linear());
        }
        let (start, var, sign) = (
            self.mark(),
            self.fresh_var(),
            if fold == Fold::Max { 1 } else { -1 },
        );
        let [mut any, mut equal, mut better] = [(); 3].map(|()| Vec::new());
        self.walk(&code.steps, false, env, &mut |lowering, env| {
            let lead = (lowering
                .lower(&code.value, env)?
                .as_whole()
                .ok_or_else(not_linear)?
                - Term::var(var))
                * sign;
            any.push(lowering.since(start, Cond::Const(true)));
            equal.push(lowering.since(start, Cond::zero(lead.clone())));
            better.push(lowering.since(start, Cond::at_least_zero(lead - 1)));
            Ok(())
        })?;
        let is_empty = !Cond::any(any);
        if default.is_none() {
            self.hazard(is_empty.clone(), false);
        }
        let default = default
            .map_or(Some(Term::default()), |default| default.as_whole())
            .ok_or_else(not_linear)?;
        let cond = Cond::any([
            Cond::all([Cond::any(equal), !Cond::any(better)]),
            Cond::all([is_empty, Cond::equal(Term::var(var), default)]),
        ]);
        let scope = self.vars.clone();
        self.definitions.iter_mut().for_each(|definitions| {
            definitions.push(Definition {
                var,
                cond: cond.clone(),
                scope: scope.clone(),
            })
        });
        Ok(Term::var(var).into())
    }

    /// A set of numbers is gone through in rising order, so its first match is its least.
    pub(super) fn first_of(&mut self, code: &Comprehension, env: &mut Env) -> Result<Sym> {
        match code.steps.first() {
            Some(Step::For(_, source))
                if self.definitions.is_some() && self.lower(source, env)?.is_set() =>
            {
                self.extreme_of(Fold::Min, code, None, env)
            }
            _ => Err(not_linear()),
        }
    }

    /// The defined variables that a condition or a term needs, and the condition with their definitions.
    /// None may have been defined inside a quantifier, whose variables are not among `vars`.
    pub(super) fn with_definitions(
        &self,
        vars: &[Var],
        mut cond: Cond,
        term: Option<&Term>,
    ) -> Result<(Vec<Var>, Cond)> {
        let mut needed = Vec::new();
        for definition in self.definitions.iter().flatten().rev() {
            if cond.mentions(definition.var)
                || term.is_some_and(|term| term.mentions(definition.var))
            {
                if !vars.starts_with(&definition.scope) {
                    return Err(not_linear());
                }
                cond = Cond::all([cond, definition.cond.clone()]);
                needed.insert(0, definition.var);
            }
        }
        Ok((needed, cond))
    }
}
