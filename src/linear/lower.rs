//! Evaluating expressions whose values depend on unknowns.
//!
//! Whatever does not depend on one goes to the evaluator. Whatever would make the evaluator fail
//! is either refused here, or recorded as a hazard with the condition under which it fails.

use std::rc::Rc;

use itertools::Itertools;

use super::rows::NimSum;
use super::symbol::{Env, Sym, not_linear};
use super::{Cond, Opened, Piece, Term, Var};
use crate::casts::ToIndex;
use crate::error::{At, Result};
use crate::eval::Evaluator;
use crate::ir::{Arguments, Element, Expr, ExprKind, Function, Set, Value};
use crate::operators::{Connective, Relation};
use crate::theory::Outcome;

/// The longest constant range that is unrolled, in each try.
pub(super) const UNROLLINGS: [u64; 3] = [1, 16, 4096];
const INLINING_DEPTH: usize = 64;

/// Where evaluation fails: for some values of `vars`, all of `conditions` hold.
pub struct Hazard {
    pub vars: Vec<Var>,
    pub conditions: Vec<Cond>,
    /// It meets an illegal position, rather than a fault.
    pub illegal: bool,
}

pub struct Lowering<'a> {
    pub(super) evaluator: Evaluator<'a>,
    next_var: Var,
    /// The loop variables in force, and the conditions under which this place is reached.
    pub(super) vars: Vec<Var>,
    pub(super) path: Vec<Cond>,
    /// Loop variables whose sources have no end.
    pub(super) endless: Vec<Var>,
    pub(super) unrolling: u64,
    /// Loops must visit each member once and in order, as a count or a list needs.
    pub(super) each_once: bool,
    pub(super) hazards: Vec<Hazard>,
    /// Every position asked about, and whether it is played misère.
    pub(super) asked: Vec<(Vec<Piece>, bool)>,
    /// It is for the prover alone, so it may hold what no solver could run.
    pub(super) is_statement: bool,
    pub(super) opened: Option<Opened>,
    /// Present if a list's length is unknown: the nim-sums over its places so far.
    pub(super) nim_sums: Option<Vec<NimSum>>,
    /// Present if a new variable may stand for the least or greatest of many values.
    pub(super) definitions: Option<Vec<super::extremes::Definition>>,
    pub(super) bag: Option<super::bags::Bag>,
    depth: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(evaluator: Evaluator<'a>, first_free: Var) -> Lowering<'a> {
        Lowering {
            evaluator,
            next_var: first_free,
            vars: Vec::new(),
            path: Vec::new(),
            endless: Vec::new(),
            unrolling: UNROLLINGS[0],
            each_once: false,
            hazards: Vec::new(),
            asked: Vec::new(),
            is_statement: false,
            opened: None,
            nim_sums: None,
            definitions: None,
            bag: None,
            depth: 0,
        }
    }

    /// Tries loops first, and unrolls longer and longer ones while something is not linear.
    pub fn with_unrolling<T>(&mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<T> {
        let mut result = Err(not_linear());
        let (hazards, next_var) = (self.hazards.len(), self.next_var);
        for unrolling in UNROLLINGS {
            self.hazards.truncate(hazards);
            (self.unrolling, self.next_var) = (unrolling, next_var);
            result = work(self);
            if !result.as_ref().is_err_and(|error| error.is_symbolic()) {
                break;
            }
        }
        result
    }

    /// Runs `work` where a condition holds, unless it never does.
    pub(super) fn assuming<T>(
        &mut self,
        cond: Cond,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        if cond == Cond::Const(false) {
            return Ok(None);
        }
        let depth = self.path.len();
        self.path.extend(cond.conjuncts());
        let result = work(self);
        self.path.truncate(depth);
        result.map(Some)
    }

    pub(super) fn fresh_var(&mut self) -> Var {
        self.next_var += 1;
        self.next_var - 1
    }

    pub(super) fn with_var(
        &mut self,
        work: impl FnOnce(&mut Self, Var) -> Result<()>,
    ) -> Result<()> {
        let var = self.fresh_var();
        self.vars.push(var);
        let result = work(self, var);
        self.vars.pop();
        result
    }

    pub(super) fn hazard(&mut self, cond: Cond, illegal: bool) {
        if !self.rules_out(&cond) {
            let conditions = self.path.iter().cloned().chain(cond.conjuncts()).collect();
            self.hazards.push(Hazard {
                vars: self.vars.clone(),
                conditions,
                illegal,
            });
        }
    }

    fn rules_out(&self, cond: &Cond) -> bool {
        let opposite = (!cond.clone()).conjuncts();
        opposite.iter().all(|part| self.path.contains(part))
    }

    pub(super) fn whole(&mut self, symbol: &Sym) -> Result<Term> {
        let number = symbol.real()?;
        self.hazard(!number.is_whole(), false);
        Ok(number.floor())
    }

    pub(super) fn condition(&mut self, expr: &Expr, env: &mut Env) -> Result<Cond> {
        self.lower(expr, env)?.cond().at(&expr.span)
    }

    pub(super) fn lower(&mut self, expr: &Expr, env: &mut Env) -> Result<Sym> {
        self.evaluator.budget.spend(32)?;
        if let Some(code) = expr.closure() {
            return Ok(Sym::Closure(code.clone(), Rc::new(env.clone())));
        }
        match self.evaluator.eval(expr, &mut env.known) {
            Err(error) if error.is_symbolic() => {
                crate::limits::with_stack(|| self.structure(expr, env)).at(&expr.span)
            }
            known => known.map(Sym::Known),
        }
    }

    pub(super) fn lower_all(&mut self, exprs: &[Expr], env: &mut Env) -> Result<Vec<Sym>> {
        exprs.iter().map(|expr| self.lower(expr, env)).collect()
    }

    pub(super) fn structure(&mut self, expr: &Expr, env: &mut Env) -> Result<Sym> {
        Ok(match &expr.kind {
            ExprKind::Local(slot) => env.symbol(*slot)?,
            ExprKind::Lazy(_, definition) => self.lower(definition, env)?,
            ExprKind::Negate(operand) => self.lower(operand, env)?.real()?.negated().into(),
            ExprKind::Not(operand) => (!self.condition(operand, env)?).into(),
            ExprKind::Arithmetic(operator, left, right) => {
                let (left, right) = (self.lower(left, env)?, self.lower(right, env)?);
                self.arithmetic(*operator, &left, &right)?
            }
            ExprKind::Logic(connective, left, right) => {
                self.logic(*connective, left, right, env)?.into()
            }
            ExprKind::Compare(first, rest, _) => {
                let first = self.lower(first, env)?;
                self.chain(&first, rest, env)?.into()
            }
            ExprKind::Is(subject, property) => {
                let subject = self.lower(subject, env)?;
                self.property(&subject, *property)?.into()
            }
            ExprKind::Except(kept, left_out) => Sym::Except(
                Rc::new(self.lower(kept, env)?),
                Rc::new(self.lower(left_out, env)?),
            ),
            ExprKind::Range { low, high, step } => {
                let low = self.lower(low, env)?.real()?.ceil();
                let high = high
                    .as_ref()
                    .map(|high| {
                        Ok::<_, crate::error::Error>(self.lower(high, env)?.real()?.floor())
                    })
                    .transpose()?;
                let step = step
                    .as_ref()
                    .map_or(Ok(1), |step| self.lower(step, env)?.known()?.int())?;
                Sym::range(low, high, step)?
            }
            ExprKind::If(condition, then, otherwise) => {
                let cond = self.condition(condition, env)?;
                let then = self.assuming(cond.clone(), |lowering| lowering.lower(then, env))?;
                let otherwise =
                    self.assuming(!cond.clone(), |lowering| lowering.lower(otherwise, env))?;
                match (then, otherwise) {
                    (Some(then), Some(otherwise)) => Sym::choose(&cond, then, otherwise)?,
                    (then, otherwise) => then.or(otherwise).ok_or_else(not_linear)?,
                }
            }
            ExprKind::List(elements) if let Some(row) = self.row_of_numbers(elements, env)? => row,
            ExprKind::List(elements) => Sym::list(self.elements(elements, env)?),
            ExprKind::Set(elements) => {
                let items = self.elements(elements, env)?;
                Sym::all_known(&items)
                    .map_or(Sym::Set(items), |values| Sym::Known(Set::of(values).into()))
            }
            ExprKind::ListOf(code) => self.list_of(code, env)?,
            ExprKind::SetOf(code) => Sym::Comprehension(code.clone(), Rc::new(env.clone()), true),
            ExprKind::Fold(fold, code) => self.fold_comprehension(*fold, code, env)?,
            ExprKind::Find(code) => self.first_of(code, env)?,
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, env)?,
            ExprKind::Ask(question, arguments, current) => {
                self.ask(*question, arguments, current.as_deref(), env)?
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, env)?,
            ExprKind::Index(base, indices) => self.index(base, indices, env)?,
            ExprKind::Field(base, name) => {
                let position = self
                    .lower(base, env)?
                    .as_position()
                    .ok_or_else(not_linear)?;
                let [piece] = &position.0[..] else {
                    return Err(not_linear());
                };
                let rules = &piece.game.rules;
                let field = rules.fields.iter().find(|field| field.name == *name);
                let slot = field
                    .map(|field| field.slot)
                    .or(rules.is_last_label(name).then_some(crate::ir::LAST_SLOT));
                piece.env().symbol(slot.ok_or_else(not_linear)?)?
            }
            // The first three depend on no unknown, so they never come here.
            ExprKind::Constant(_)
            | ExprKind::Family(_)
            | ExprKind::Closure(_)
            | ExprKind::Infinite(_) => return Err(not_linear()),
        })
    }

    fn elements(&mut self, elements: &[Element], env: &mut Env) -> Result<Vec<Sym>> {
        let mut items = Vec::new();
        for element in elements {
            let item = self.lower(&element.value, env)?;
            if element.spreads {
                items.extend(self.items(&item)?)
            } else {
                items.push(item)
            }
        }
        Ok(items)
    }

    fn index(&mut self, base: &Expr, indices: &[Expr], env: &mut Env) -> Result<Sym> {
        let (base, indices) = (self.lower(base, env)?, self.lower_all(indices, env)?);
        if let (Sym::Row(row), [index]) = (&base, &indices[..]) {
            return Ok(row.at(&self.place_in(row, index)?).into());
        }
        let (Some(items), [index]) = (base.as_list(), &indices[..]) else {
            let Value::Family(family, misere) = base.known()? else {
                return Err(not_linear());
            };
            let Some(parameters) = Sym::all_known(&indices) else {
                return self.open_game(family, *misere, indices);
            };
            return self
                .evaluator
                .instantiate(family, *misere, parameters)
                .map(Sym::Known);
        };
        if let Sym::Number(_) = index {
            return self.item_at(items, index);
        }
        // The evaluator picks from the places 0, 1, 2…, so that its bounds checks apply.
        let places: Vec<Value> = (0..items.len() as i64).map(Value::Int).collect();
        let item = |place: &Value| Ok(items[place.int()?.to_index()].clone());
        match crate::eval::item_or_slice(&places, index.known()?)? {
            Value::List(places) => Ok(Sym::list(places.iter().map(item).collect::<Result<_>>()?)),
            place => item(&place),
        }
    }

    /// The item at a place that depends on an unknown. Equal numbers share a case.
    fn item_at(&mut self, items: Vec<Sym>, index: &Sym) -> Result<Sym> {
        let place = self.whole(index)?;
        let within = Cond::all([
            Cond::at_least_zero(place.clone() - 1),
            Cond::at_most(place.clone(), Term::constant(items.len() as i64)),
        ]);
        self.hazard(!within, false);
        let numbers: Vec<Term> = items
            .iter()
            .map(Sym::as_whole)
            .collect::<Option<_>>()
            .ok_or_else(not_linear)?;
        let mut cases = numbers
            .into_iter()
            .zip(1..)
            .into_group_map()
            .into_iter()
            .sorted();
        let (otherwise, _) = cases.next().ok_or_else(not_linear)?;
        let is_among = |places: Vec<i128>| {
            Cond::any(
                places
                    .into_iter()
                    .map(|own| Cond::zero(place.clone() - own)),
            )
        };
        Ok(cases
            .fold(otherwise, |rest, (number, places)| {
                Term::choose(is_among(places), number, rest)
            })
            .into())
    }

    fn logic(
        &mut self,
        connective: Connective,
        left: &Expr,
        right: &Expr,
        env: &mut Env,
    ) -> Result<Cond> {
        let left = self.condition(left, env)?;
        let reached = match connective {
            Connective::And | Connective::Implies => left.clone(),
            Connective::Or => !left.clone(),
            Connective::Iff => Cond::Const(true),
        };
        let right = self
            .assuming(reached, |lowering| lowering.condition(right, env))?
            .unwrap_or(Cond::Const(false));
        Ok(match connective {
            Connective::And => Cond::all([left, right]),
            Connective::Or => Cond::any([left, right]),
            Connective::Implies => Cond::any([!left, right]),
            Connective::Iff => Cond::iff(left, right),
        })
    }

    fn chain(&mut self, left: &Sym, links: &[(Relation, Expr)], env: &mut Env) -> Result<Cond> {
        let Some(((relation, right), rest)) = links.split_first() else {
            return Ok(Cond::Const(true));
        };
        let right = self.lower(right, env)?;
        let link = self.relates(*relation, left, &right)?;
        let rest = self.assuming(link.clone(), |lowering| lowering.chain(&right, rest, env))?;
        Ok(Cond::all([link].into_iter().chain(rest)))
    }

    pub(super) fn relates(&mut self, relation: Relation, left: &Sym, right: &Sym) -> Result<Cond> {
        if let (Sym::Known(a), Sym::Known(b)) = (left, right) {
            // Only the evaluator knows which game the numbers beside a position belong to.
            return match crate::eval::mixes_numbers_with_positions(a, b) {
                true => Err(not_linear()),
                false => self.evaluator.relates(relation, a, b).map(Cond::Const),
            };
        }
        if let Some(cond) = self.compare_count(relation, left, right)? {
            return Ok(cond);
        }
        let at_least = |a: &Sym, b: &Sym| {
            Ok::<_, crate::error::Error>(a.real()?.minus(&b.real()?)?.at_least_zero())
        };
        Ok(match relation {
            Relation::AtLeast => at_least(left, right)?,
            Relation::AtMost => at_least(right, left)?,
            Relation::Less => !at_least(left, right)?,
            Relation::Greater => !at_least(right, left)?,
            Relation::Equal => self.equal(left, right)?,
            Relation::Unequal => !self.equal(left, right)?,
            Relation::In => self.contains(right, left)?,
            Relation::NotIn => !self.contains(right, left)?,
            Relation::Divides => match left.known()?.int()? {
                0 => Cond::zero(self.whole(right)?),
                divisor => Cond::zero(self.whole(right)?.modulo(i128::from(divisor).abs())),
            },
        })
    }

    fn equal(&mut self, left: &Sym, right: &Sym) -> Result<Cond> {
        if let (Some(a), Some(b)) = (left.as_list(), right.as_list()) {
            let pairs = a
                .iter()
                .zip(&b)
                .map(|(a, b)| self.relates(Relation::Equal, a, b));
            return Ok(Cond::all(
                pairs
                    .chain([Ok(Cond::Const(a.len() == b.len()))])
                    .collect::<Result<Vec<_>>>()?,
            ));
        }
        Ok(match (left, right) {
            (Sym::Outcome(a), Sym::Outcome(b))
                if let ([(Outcome::P, a), _], [(Outcome::P, b), _]) = (&a[..], &b[..]) =>
            {
                Cond::iff(a.clone(), b.clone())
            }
            (Sym::Outcome(a), Sym::Outcome(b)) => Cond::any(
                a.iter()
                    .map(|(outcome, cond)| Cond::all([cond.clone(), has_outcome(b, *outcome)])),
            ),
            (Sym::Outcome(outcomes), Sym::Known(Value::Outcome(outcome)))
            | (Sym::Known(Value::Outcome(outcome)), Sym::Outcome(outcomes)) => {
                has_outcome(outcomes, *outcome)
            }
            (Sym::Bool(_), _) | (_, Sym::Bool(_)) => Cond::iff(left.cond()?, right.cond()?),
            _ => left.real()?.minus(&right.real()?)?.is_zero(),
        })
    }

    fn call(&mut self, callee: &Expr, arguments: &Arguments, env: &mut Env) -> Result<Sym> {
        let callee = self.lower(callee, env)?;
        match callee.is_function() {
            true => self.inline(&callee, arguments, env, Self::lower),
            false => self.position(
                callee.known()?.game().map_err(|_| not_linear())?,
                arguments,
                env,
            ),
        }
    }

    /// Runs `work` on a function's body, with its parameters set.
    pub(super) fn inline<T>(
        &mut self,
        callee: &Sym,
        arguments: &Arguments,
        env: &mut Env,
        work: impl FnOnce(&mut Self, &Expr, &mut Env) -> Result<T>,
    ) -> Result<T> {
        let (code, mut inner) = match callee {
            Sym::Closure(code, captured) => (code, (**captured).clone()),
            Sym::Known(Value::Function(function))
                if let Function::Defined(code, captured) = &**function =>
            {
                (code, Env::new(captured.clone()))
            }
            _ => return Err(not_linear()),
        };
        let given = code
            .in_order(arguments)
            .filter(|_| self.depth < INLINING_DEPTH)
            .ok_or_else(not_linear)?;
        inner.set(code.own_slot, callee.clone());
        for ((_, slot), argument) in code.parameters.iter().zip(given) {
            inner.set(*slot, self.lower(argument, env)?);
        }
        self.depth += 1;
        let result = work(self, &code.body, &mut inner);
        self.depth -= 1;
        result
    }
}

/// Only games that end are ever proved about, so there are no draws.
pub(super) fn has_outcome(outcomes: &[(Outcome, Cond)], wanted: Outcome) -> Cond {
    Cond::any(
        outcomes
            .iter()
            .filter(|(outcome, _)| *outcome == wanted)
            .map(|(_, cond)| cond.clone()),
    )
}
