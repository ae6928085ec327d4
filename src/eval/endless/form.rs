//! Reading off an expression's form how low its later values can be.
//!
//! The endless loop's variable becomes its present value plus the first variable of a polynomial,
//! and each finite loop inside gets a variable of its own. Every `if` part is taken to pass, which
//! can only add values.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::polynomial::{Polynomial, VARIABLES};
use crate::budget::Budget;
use crate::error::Result;
use crate::eval::{Evaluator, Frame, store};
use crate::ir::{
    Arguments, Builtin, Expr, ExprKind, Fold, Function, FunctionCode, Gives, Pattern, Primitive,
    Question, Set, Slot, Step, Value,
};
use crate::operators::{Arithmetic, Connective, Relation};

/// A known collection of no more members than this is taken one member at a time.
const MOST_CASES: usize = 16;

/// The slots that have a value, and the bounds of some of the others.
#[derive(Clone)]
pub struct Knowledge {
    frame: Frame,
    bounds: FxHashMap<Slot, Bounds>,
}

impl Knowledge {
    pub fn new(frame: &Frame) -> Knowledge {
        Knowledge {
            frame: frame.clone(),
            bounds: FxHashMap::default(),
        }
    }

    /// Only a plain name gets the bounds; of the names in a list, nothing is known.
    pub fn bind(&mut self, pattern: &Pattern, bounds: Bounds) {
        match pattern {
            Pattern::Slot(slot, _) => self.bound(*slot, bounds),
            Pattern::List(parts, _) => parts
                .iter()
                .for_each(|part| self.bind(part, Bounds::default())),
        }
    }

    pub fn bound(&mut self, slot: Slot, bounds: Bounds) {
        store(&mut self.frame, slot, Value::Unset);
        self.bounds.insert(slot, bounds);
    }
}

pub struct Reader<'b> {
    /// It has no host, so that reading a form never sets a solver to work.
    evaluator: Evaluator<'b>,
    /// For each inner loop's variable, the most that it can be.
    widths: Vec<Option<Polynomial>>,
    /// The functions whose bodies are being read.
    calls: Vec<Rc<FunctionCode>>,
}

type Visit<'v, 'b> = &'v mut dyn FnMut(&mut Reader<'b>, &mut Knowledge) -> Result<()>;

impl<'b> Reader<'b> {
    pub fn new(budget: &'b Budget) -> Reader<'b> {
        Reader {
            evaluator: Evaluator::for_rules(budget),
            widths: Vec::new(),
            calls: Vec::new(),
        }
    }

    /// A bound below some values, in the endless loop's variable alone.
    pub fn lowest(&self, values: &Bounds) -> Option<Polynomial> {
        let mut inner = self.widths.iter().enumerate().rev();
        inner.try_fold(values.low.clone()?, |low, (index, width)| {
            low.without(index + 1, width.as_ref())
        })
    }

    fn known(&mut self, expr: &Expr, knowledge: &mut Knowledge) -> Result<Option<Value>> {
        self.evaluator.budget.spend(32)?;
        match self.evaluator.eval(expr, &mut knowledge.frame) {
            Err(error) if error.is_stop() => Err(error),
            value => Ok(value.ok()),
        }
    }

    /// Visits cases that between them cover every way through some `for` parts.
    pub fn walk(
        &mut self,
        steps: &[Step],
        knowledge: &mut Knowledge,
        visit: Visit<'_, 'b>,
    ) -> Result<()> {
        let (pattern, source, rest) = match steps {
            [] => return visit(self, knowledge),
            [Step::Guard(..), rest @ ..] => return self.walk(rest, knowledge, visit),
            [Step::For(pattern, source), rest @ ..] => (pattern, source, rest),
        };
        if let Some(cases) = self
            .known(source, knowledge)?
            .as_ref()
            .and_then(few_members)
        {
            return cases.into_iter().try_for_each(|case| {
                self.evaluator.bind(pattern, case, &mut knowledge.frame)?;
                self.walk(rest, knowledge, visit)
            });
        }
        let (mut members, depth) = (self.members(source, knowledge)?, self.widths.len());
        if let Some(low) = members.low.as_ref().filter(|_| depth + 1 < VARIABLES) {
            let width = members.high.as_ref();
            self.widths
                .push(width.and_then(|high| high.plus(&low.negated())));
            let member = low.plus(&Polynomial::variable(depth + 1));
            members = member.map(Bounds::exactly).unwrap_or_default();
        }
        members.never_falls = false;
        knowledge.bind(pattern, members);
        let result = crate::limits::with_stack(|| self.walk(rest, knowledge, visit));
        self.widths.truncate(depth);
        result
    }

    /// The bounds of a number, or of all the numbers in a collection.
    pub fn members(&mut self, expr: &Expr, knowledge: &mut Knowledge) -> Result<Bounds> {
        if let Some(value) = self.known(expr, knowledge)? {
            return self.known_members(&value).map(Bounds::steady);
        }
        Ok(match &expr.kind {
            ExprKind::Range { low, high, .. } => {
                let high = high.as_ref().map(|high| self.number(high, knowledge));
                Bounds {
                    high: high.transpose()?.and_then(|high| high.high),
                    low: self.number(low, knowledge)?.low,
                    ..Bounds::default()
                }
            }
            ExprKind::Except(kept, _) => Bounds {
                never_falls: false,
                ..crate::limits::with_stack(|| self.members(kept, knowledge))?
            },
            ExprKind::List(elements) | ExprKind::Set(elements) => {
                let each = elements
                    .iter()
                    .map(|element| self.members(&element.value, knowledge));
                joined(each, Bounds::or)?
            }
            ExprKind::If(condition, then, otherwise) => {
                self.choice(condition, [then, otherwise], knowledge, Self::members)?
            }
            ExprKind::Builtin(builtin, arguments) if builtin.primitive() == Primitive::Divisors => {
                self.number(&arguments.positional[0], knowledge)?
                    .remainders()
            }
            _ => self.number(expr, knowledge)?,
        })
    }

    /// Of anything but a number, nothing is known.
    fn number(&mut self, expr: &Expr, knowledge: &mut Knowledge) -> Result<Bounds> {
        if let Some(value) = self.known(expr, knowledge)? {
            return Ok(Bounds::of(&value));
        }
        let bounds = crate::limits::with_stack(|| self.structure(expr, knowledge))?;
        Ok(match self.is_steady(expr, knowledge)? {
            true => bounds.steady(),
            false => Bounds {
                never_falls: bounds.never_falls
                    || bounds.exact().is_some_and(|own| own.never_falls_with(0)),
                is_steady: false,
                ..bounds
            },
        })
    }

    fn known_members(&mut self, value: &Value) -> Result<Bounds> {
        let items = match value {
            Value::List(items) => &items[..],
            Value::Set(set) => match &**set {
                Set::Items(items) => items,
                Set::Range(range) => {
                    return Ok(Bounds {
                        high: range.high.map(Polynomial::from),
                        ..Bounds::at_least(range.low)
                    });
                }
                Set::Sequence(_) => return Ok(Bounds::at_least(0)),
                Set::Except(kept, _) => return self.known_members(&Value::Set(kept.clone())),
                Set::Union(_) | Set::Generated(_) => return Ok(Bounds::default()),
            },
            number => return Ok(Bounds::of(number)),
        };
        self.evaluator.budget.spend(items.len() as u64)?;

        Ok(match items.iter().min().zip(items.iter().max()) {
            Some((least, most)) => Bounds::of(least).or(&Bounds::of(most)),
            None => Bounds::default(),
        })
    }

    fn is_steady(&self, expr: &Expr, knowledge: &Knowledge) -> Result<bool> {
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            self.evaluator.budget.spend(2)?;
            if let ExprKind::Local(slot) = expr.kind
                && matches!(knowledge.frame.get(slot), Some(Value::Unset))
                && knowledge
                    .bounds
                    .get(&slot)
                    .is_some_and(|own| !own.is_steady)
            {
                return Ok(false);
            }
            pending.extend(expr.children());
        }
        Ok(true)
    }

    fn structure(&mut self, expr: &Expr, knowledge: &mut Knowledge) -> Result<Bounds> {
        Ok(match &expr.kind {
            ExprKind::Local(slot) => knowledge.bounds.get(slot).cloned().unwrap_or_default(),
            ExprKind::Lazy(_, definition) => self.number(definition, knowledge)?,
            ExprKind::Negate(operand) => self.number(operand, knowledge)?.negated(),
            ExprKind::Arithmetic(operator, left, right) => calculated(
                *operator,
                &self.number(left, knowledge)?,
                &self.number(right, knowledge)?,
            ),
            ExprKind::If(condition, then, otherwise) => {
                self.choice(condition, [then, otherwise], knowledge, Self::number)?
            }
            ExprKind::Builtin(builtin, arguments) => {
                self.builtin(*builtin, &arguments.positional, knowledge)?
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, knowledge)?,
            ExprKind::Fold(Fold::Count, _) | ExprKind::Ask(Question::Grundy, ..) => {
                Bounds::at_least(0)
            }
            _ => Bounds::default(),
        })
    }

    fn choice(
        &mut self,
        condition: &Expr,
        branches: [&Expr; 2],
        knowledge: &mut Knowledge,
        read: fn(&mut Self, &Expr, &mut Knowledge) -> Result<Bounds>,
    ) -> Result<Bounds> {
        if let Some(truth) = self.truth(condition, knowledge)? {
            return read(self, branches[usize::from(!truth)], knowledge);
        }
        let either = joined(
            branches.map(|branch| read(self, branch, knowledge)),
            Bounds::or,
        )?;
        Ok(Bounds {
            never_falls: either.never_falls && self.is_steady(condition, knowledge)?,
            ..either
        })
    }

    /// Whether a condition is the same in every case that is left, and which.
    fn truth(&mut self, condition: &Expr, knowledge: &mut Knowledge) -> Result<Option<bool>> {
        if let Some(value) = self.known(condition, knowledge)? {
            return Ok(value.truth().ok());
        }
        Ok(match &condition.kind {
            ExprKind::Not(inner) => self.truth(inner, knowledge)?.map(|truth| !truth),
            ExprKind::Logic(connective @ (Connective::And | Connective::Or), left, right) => {
                let (a, b) = (self.truth(left, knowledge)?, self.truth(right, knowledge)?);
                let decisive = Some(*connective == Connective::Or);
                if a == decisive || b == decisive {
                    decisive
                } else {
                    a.and(b)
                }
            }
            ExprKind::Compare(left, links, _) if let [(relation, right)] = &links[..] => {
                let (a, b) = (
                    self.number(left, knowledge)?,
                    self.number(right, knowledge)?,
                );
                let (is_above, is_below) = (a.minus(&b).is_positive(), b.minus(&a).is_positive());
                match relation {
                    _ if !is_above && !is_below => None,
                    Relation::Greater | Relation::AtLeast => Some(is_above),
                    Relation::Less | Relation::AtMost => Some(is_below),
                    Relation::Equal => Some(false),
                    Relation::Unequal => Some(true),
                    Relation::In | Relation::NotIn | Relation::Divides => None,
                }
            }
            _ => None,
        })
    }

    fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Expr],
        knowledge: &mut Knowledge,
    ) -> Result<Bounds> {
        let join = match (builtin.primitive(), arguments) {
            (Primitive::Fold(Fold::Max), [_, _, ..]) => Bounds::max,
            (Primitive::Fold(Fold::Min), [_, _, ..]) => Bounds::min,
            (Primitive::Bitor, _) => Bounds::mixed_bits,
            _ => Bounds::or,
        };
        let operand = joined(
            arguments
                .iter()
                .map(|argument| self.number(argument, knowledge)),
            join,
        )?;
        Ok(match builtin.primitive() {
            Primitive::Fold(Fold::Max | Fold::Min) if arguments.len() > 1 => operand,
            Primitive::Bitor => operand,
            Primitive::Abs => operand.abs(),
            Primitive::Floor => operand.floor(),
            Primitive::Ceil => operand.ceil(),
            Primitive::Sqrt => operand.through(|number| (number - 1).checked_isqrt()),
            Primitive::Isqrt | Primitive::Ilog2 | Primitive::Fib => operand.through(|number| {
                let value = self.evaluator.apply(builtin, &[Value::Int(number)], None);
                value.ok()?.int().ok()
            }),
            Primitive::Bitand | Primitive::Gcd => operand.remainders(),
            _ if builtin.signature.gives == Gives::Natural => Bounds::at_least(0),
            _ => Bounds::default(),
        })
    }

    fn call(
        &mut self,
        callee: &Expr,
        arguments: &Arguments,
        knowledge: &mut Knowledge,
    ) -> Result<Bounds> {
        let (code, mut inner) = match (callee.closure(), self.known(callee, knowledge)?) {
            (Some(code), _) => (code.clone(), knowledge.clone()),
            (_, Some(Value::Function(ref function)))
                if let Function::Defined(code, captured) = &**function =>
            {
                (code.clone(), Knowledge::new(captured))
            }
            _ => return Ok(Bounds::default()),
        };
        let is_recursive = self.calls.iter().any(|outer| Rc::ptr_eq(outer, &code));
        if is_recursive || arguments.positional.len() != code.parameters.len() {
            return Ok(Bounds::default());
        }
        inner.bound(code.own_slot, Bounds::default());
        for ((_, slot), argument) in code.parameters.iter().zip(&arguments.positional) {
            match self.known(argument, knowledge)? {
                Some(value) => store(&mut inner.frame, *slot, value),
                None => inner.bound(*slot, self.number(argument, knowledge)?),
            }
        }
        self.calls.push(code.clone());
        let bounds = self.number(&code.body, &mut inner);
        self.calls.pop();
        bounds
    }
}

pub fn joined(
    each: impl IntoIterator<Item = Result<Bounds>>,
    join: fn(&Bounds, &Bounds) -> Bounds,
) -> Result<Bounds> {
    let each = each.into_iter().collect::<Result<Vec<_>>>()?.into_iter();
    Ok(each.reduce(|a, b| join(&a, &b)).unwrap_or_default())
}

fn calculated(operator: Arithmetic, a: &Bounds, b: &Bounds) -> Bounds {
    match operator {
        Arithmetic::Add => a.plus(b),
        Arithmetic::Subtract => a.minus(b),
        Arithmetic::Multiply => a.times(b),
        Arithmetic::Divide => a.times(&b.reciprocal()),
        Arithmetic::FloorDivide => a.times(&b.reciprocal()).floor(),
        Arithmetic::Modulo => b.remainders(),
        Arithmetic::Power => a.power(b),
        Arithmetic::Xor | Arithmetic::CircledPlus => a.mixed_bits(b),
    }
}

fn few_members(collection: &Value) -> Option<Vec<Value>> {
    let members = match collection {
        Value::List(items) => items.iter().take(MOST_CASES + 1).cloned().collect(),
        Value::Set(set) => match &**set {
            Set::Items(items) => items.iter().take(MOST_CASES + 1).cloned().collect(),
            Set::Range(range) => Vec::from_iter(range.iter().take(MOST_CASES + 1).map(Value::Int)),
            _ => return None,
        },
        _ => return None,
    };
    (members.len() <= MOST_CASES).then_some(members)
}
