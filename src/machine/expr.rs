//! Expressions as code. Whatever depends on no register goes to the evaluator.

use std::rc::Rc;

use super::builder::Builder;
use super::code::{ListOperation, Op, Operation, Register};
use super::item::{Env, Item};
use super::unsupported;
use crate::casts::ToIndex;
use crate::error::Result;
use crate::eval::{Evaluator, list_index};
use crate::ir::{Arguments, Expr, ExprKind, Function, Sequence, Value};
use crate::operators::{Arithmetic, Connective, Property, Relation};

const INLINING_DEPTH: usize = 12;

impl Builder<'_> {
    pub(super) fn expr(&mut self, expr: &Expr, env: &mut Env) -> Result<Item> {
        self.budget.spend(16)?;
        if let Some(code) = expr.closure() {
            return Ok(Item::Closure(code.clone(), Rc::new(env.clone())));
        }
        let mut evaluator = if self.in_rule {
            Evaluator::for_rules(self.budget)
        } else {
            Evaluator::new(self.budget, None)
        };
        match evaluator.eval(expr, &mut env.known) {
            Ok(value) => Ok(Item::Known(value)),
            Err(error) if error.is_stop() => Err(error),
            Err(_) => crate::limits::with_stack(|| self.structure(expr, env)),
        }
    }

    pub(super) fn exprs(&mut self, exprs: &[Expr], env: &mut Env) -> Result<Vec<Item>> {
        exprs.iter().map(|expr| self.expr(expr, env)).collect()
    }

    pub(super) fn condition(&mut self, expr: &Expr, env: &mut Env) -> Result<Register> {
        self.expr(expr, env).and_then(|item| self.truth(&item))
    }

    fn structure(&mut self, expr: &Expr, env: &mut Env) -> Result<Item> {
        Ok(match &expr.kind {
            ExprKind::Local(slot) => env.symbol(*slot)?,
            ExprKind::Lazy(_, definition) => self.expr(definition, env)?,
            ExprKind::Negate(operand) => {
                let operand = self.expr(operand, env)?;
                self.arithmetic(Arithmetic::Subtract, &Item::Known(Value::Int(0)), &operand)?
            }
            ExprKind::Not(operand) => {
                Item::Truth(self.condition(operand, env).map(|truth| self.not(truth))?)
            }
            ExprKind::Arithmetic(operator, left, right) => {
                let (left, right) = (self.expr(left, env)?, self.expr(right, env)?);
                self.arithmetic(*operator, &left, &right)?
            }
            ExprKind::Logic(connective, left, right) => {
                Item::Truth(self.logic(*connective, left, right, env)?)
            }
            ExprKind::Compare(first, rest, _) => {
                let first = self.expr(first, env)?;
                Item::Truth(self.chain(&first, rest, env)?)
            }
            ExprKind::Is(subject, property) => {
                let subject = self.expr(subject, env)?;
                Item::Truth(self.property(&subject, *property)?)
            }
            ExprKind::Except(kept, left_out) => {
                let (kept, left_out) = (self.expr(kept, env)?, self.expr(left_out, env)?);
                self.except(kept, left_out)?
            }
            ExprKind::Range { low, high, step } => {
                let low = self.expr(low, env).and_then(|low| self.ceil(&low))?;
                let high = high
                    .as_ref()
                    .map(|high| self.expr(high, env).and_then(|high| self.floor(&high)))
                    .transpose()?;
                match step
                    .as_ref()
                    .map_or(Ok(1), |step| self.expr(step, env)?.known()?.int())?
                {
                    step @ 1.. => Item::Range { low, high, step },
                    _ => return unsupported(),
                }
            }
            ExprKind::If(condition, then, otherwise) => {
                self.choice(condition, [then, otherwise], env)?
            }
            ExprKind::List(elements) => self.elements(elements, env)?,
            ExprKind::Set(elements) => self
                .elements(elements, env)
                .and_then(|list| self.set_of(&list))?,
            ExprKind::ListOf(code) => self.list_of(code, env)?,
            ExprKind::SetOf(code) => self
                .list_of(code, env)
                .and_then(|list| self.set_of(&list))?,
            ExprKind::Fold(fold, code) => self.fold_comprehension(Some(*fold), code, env)?,
            ExprKind::Find(code) => self.fold_comprehension(None, code, env)?,
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments, env)?,
            ExprKind::Ask(question, arguments, current) => {
                self.ask(*question, arguments, current.as_deref(), env)?
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, env)?,
            ExprKind::Index(base, indices) => {
                match (self.expr(base, env)?, &self.exprs(indices, env)?[..]) {
                    (list, [index]) if list.is_list() => self.item_at(&list, index)?,
                    _ => return unsupported(),
                }
            }
            // The first three depend on no register, so they come here only if they fail.
            ExprKind::Constant(_)
            | ExprKind::Family(_)
            | ExprKind::Closure(_)
            | ExprKind::Infinite(_)
            | ExprKind::Field(..) => return unsupported(),
        })
    }

    fn item_at(&mut self, list: &Item, index: &Item) -> Result<Item> {
        if let (Item::Row(items), Item::Known(index)) = (list, index) {
            let places: Vec<Value> = (0..items.len() as i64).map(Value::Int).collect();
            let item = |place: &Value| Ok(items[place.int()?.to_index()].clone());
            return match crate::eval::item_or_slice(&places, index) {
                Ok(Value::List(places)) => places
                    .iter()
                    .map(item)
                    .collect::<Result<_>>()
                    .map(Item::row),
                Ok(place) => item(&place),
                // A guard may yet keep play away from here.
                Err(_) => {
                    self.push(Op::GiveUp);
                    Ok(Item::Whole(self.constant(0)))
                }
            };
        }
        let operands = [self.listed(list)?, self.whole(index)?];
        Ok(Item::Whole(self.list(ListOperation::Item, &operands)))
    }

    pub(super) fn replace(&mut self, list: &Item, index: &Item, item: &Item) -> Result<Item> {
        if let (Some(mut items), Item::Known(index)) = (list.as_row(), index) {
            let place = list_index(index.int()?, items.len())?;
            items[place] = item.clone();
            return Ok(Item::row(items));
        }
        let operands = [self.listed(list)?, self.whole(index)?, self.whole(item)?];
        Ok(Item::List(self.list(ListOperation::Replace, &operands)))
    }

    pub(super) fn arithmetic(
        &mut self,
        operator: Arithmetic,
        left: &Item,
        right: &Item,
    ) -> Result<Item> {
        use Arithmetic::*;
        if operator == Add && left.is_list() && right.is_list() {
            return self.join(left, right);
        }
        if matches!(operator, Add | CircledPlus) && left.is_position() {
            return self
                .sum_of(&[left.clone(), right.clone()])
                .map(|(pieces, misere)| Item::Position(pieces, misere));
        }
        let (operation, [a, b, under]) = match operator {
            Add => (Operation::Add, self.common(left, right)?),
            Subtract => (Operation::Subtract, self.common(left, right)?),
            Modulo => (Operation::Modulo, self.common(left, right)?),
            FloorDivide => (
                Operation::FloorDivide,
                self.common(left, right)
                    .map(|[a, b, _]| [a, b, self.constant(1)])?,
            ),
            Divide => {
                let [a, b, _] = self.common(left, right)?;
                let b = self.apply(Operation::Positive, b, b);
                return Ok(self.quotient(a, b));
            }
            Multiply => {
                let ((a, under_a), (b, under_b)) = (self.fraction(left)?, self.fraction(right)?);
                (
                    Operation::Multiply,
                    [a, b, self.apply(Operation::Multiply, under_a, under_b)],
                )
            }
            Power => (
                Operation::Power,
                [self.whole(left)?, self.whole(right)?, self.constant(1)],
            ),
            Xor | CircledPlus => (
                Operation::Xor,
                [self.whole(left)?, self.whole(right)?, self.constant(1)],
            ),
        };
        let result = self.apply(operation, a, b);
        Ok(self.quotient(result, under))
    }

    fn logic(
        &mut self,
        connective: Connective,
        left: &Expr,
        right: &Expr,
        env: &mut Env,
    ) -> Result<Register> {
        let left = self.condition(left, env)?;
        let premise = match connective {
            Connective::And => return self.and(left, |builder| builder.condition(right, env)),
            Connective::Iff => {
                return self
                    .condition(right, env)
                    .map(|right| self.apply(Operation::Equal, left, right));
            }
            Connective::Or => self.not(left),
            Connective::Implies => left,
        };
        let fails = self.and(premise, |builder| {
            builder
                .condition(right, env)
                .map(|right| builder.not(right))
        })?;
        Ok(self.not(fails))
    }

    fn chain(
        &mut self,
        left: &Item,
        links: &[(Relation, Expr)],
        env: &mut Env,
    ) -> Result<Register> {
        let [(relation, right), rest @ ..] = links else {
            return Ok(self.constant(1));
        };
        let right = self.expr(right, env)?;
        let link = self.relates(*relation, left, &right)?;
        if rest.is_empty() {
            Ok(link)
        } else {
            self.and(link, |builder| builder.chain(&right, rest, env))
        }
    }

    pub(super) fn relates(
        &mut self,
        relation: Relation,
        left: &Item,
        right: &Item,
    ) -> Result<Register> {
        let opposite = match relation {
            Relation::Less => {
                return self
                    .common(left, right)
                    .map(|[a, b, _]| self.apply(Operation::Less, a, b));
            }
            Relation::Greater => return self.relates(Relation::Less, right, left),
            Relation::Equal => return self.equal(left, right),
            Relation::In => return self.contains(right, left),
            Relation::Divides => {
                let (divisor, multiple) = (self.whole(left)?, self.whole(right)?);
                return Ok(self.apply(Operation::Divides, divisor, multiple));
            }
            Relation::AtLeast => Relation::Less,
            Relation::AtMost => Relation::Greater,
            Relation::Unequal => Relation::Equal,
            Relation::NotIn => Relation::In,
        };
        self.relates(opposite, left, right)
            .map(|truth| self.not(truth))
    }

    fn equal(&mut self, left: &Item, right: &Item) -> Result<Register> {
        if let (Some(a), Some(b)) = (left.as_row(), right.as_row()) {
            let same_length = self.constant((a.len() == b.len()).into());
            return a.iter().zip(&b).try_fold(same_length, |all, (a, b)| {
                self.equal(a, b)
                    .map(|same| self.apply(Operation::And, all, same))
            });
        }
        let [a, b, ..] = match (left.is_list() && right.is_list(), left.is_truth()) {
            (true, _) => {
                let lists = [self.listed(left)?, self.listed(right)?];
                return Ok(self.list(ListOperation::Equal, &lists));
            }
            (_, true) => [self.truth(left)?, self.truth(right)?, 0],
            _ => self.common(left, right)?,
        };
        Ok(self.apply(Operation::Equal, a, b))
    }

    fn property(&mut self, subject: &Item, property: Property) -> Result<Register> {
        let number = self.whole(subject)?;
        Ok(match property {
            Property::Odd => self.with_constant(Operation::BitAnd, number, 1),
            Property::Even => self
                .property(subject, Property::Odd)
                .map(|is_odd| self.not(is_odd))?,
            Property::Prime => self.apply(Operation::IsIn(Sequence::Primes), number, number),
            Property::Square => self.apply(Operation::IsIn(Sequence::Squares), number, number),
            Property::Infinite | Property::Irrational | Property::Outcome(_) => {
                return unsupported();
            }
        })
    }

    /// An `if` between two numbers, two truths, or two lists of as many whole numbers.
    fn choice(&mut self, condition: &Expr, branches: [&Expr; 2], env: &mut Env) -> Result<Item> {
        let test = self.condition(condition, env)?;
        if let Some(truth) = self.known(test) {
            return self.expr(branches[usize::from(truth == 0)], env);
        }
        let mut branch = |expr: &Expr| {
            self.block(true, |builder| {
                let item = builder.expr(expr, env)?;
                let registers = match item.as_row() {
                    Some(items) => builder.wholes(&items)?,
                    None if item.is_truth() => vec![builder.truth(&item)?],
                    None => builder
                        .fraction(&item)
                        .map(|(top, bottom)| vec![top, bottom])?,
                };
                Ok((item.is_list(), registers))
            })
        };
        let ((mut then, (is_list, first)), (mut otherwise, (is_also_list, second))) =
            (branch(branches[0])?, branch(branches[1])?);
        if (is_list, first.len()) != (is_also_list, second.len()) {
            return unsupported();
        }
        let merge = |(a, b): (Register, Register)| {
            if a == b {
                return a;
            }
            let merged = self.variable_at(self.depth());
            then.push(Op::Copy(merged, a));
            otherwise.push(Op::Copy(merged, b));
            merged
        };
        let merged: Vec<Register> = first.into_iter().zip(second).map(merge).collect();
        self.push(Op::If {
            test,
            then: then.into(),
            otherwise: otherwise.into(),
        });
        Ok(match merged[..] {
            [truth] if !is_list => Item::Truth(truth),
            [top, bottom] if !is_list => self.quotient(top, bottom),
            _ => Item::row(merged.into_iter().map(Item::Whole).collect()),
        })
    }

    fn call(&mut self, callee: &Expr, arguments: &Arguments, env: &mut Env) -> Result<Item> {
        let callee = self.expr(callee, env)?;
        let (code, mut inner) = match &callee {
            Item::Closure(code, captured) => (code, (**captured).clone()),
            Item::Known(Value::Function(function))
                if let Function::Defined(code, captured) = &**function =>
            {
                (code, Env::new(captured.clone()))
            }
            other => return self.position(other.known()?.game()?, arguments, env),
        };
        let Some(given) = code
            .in_order(arguments)
            .filter(|_| self.calls < INLINING_DEPTH)
        else {
            return unsupported();
        };
        inner.set(code.own_slot, callee.clone());
        for ((_, slot), argument) in code.parameters.iter().zip(given) {
            inner.set(*slot, self.expr(argument, env)?);
        }
        self.calls += 1;
        let result = self.expr(&code.body, &mut inner);
        self.calls -= 1;
        result
    }
}
