//! The statement that somebody's description is that of a game's P-positions.

use std::rc::Rc;

use super::{Compiler, Local, Ranging, Scope, Siblings};
use crate::error::{Error, Result};
use crate::ir::Synthesis;
use crate::ir::{
    Arguments, Comprehension, Expr, ExprKind, Fold, Game, Pattern, Proposition, Question, Range,
    Set, Slot, Step, Value,
};
use crate::operators::{Arithmetic, Connective, Relation};
use crate::syntax::ast;
use crate::theory::Outcome;

pub enum Subject<'s> {
    /// Its fields range.
    Game(Rc<Game>),
    /// The names that are not defined range.
    Position(&'s ast::Expr),
}

fn is_condition(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::If(_, then, _) => is_condition(then),
        other => matches!(
            other,
            ExprKind::Compare(..)
                | ExprKind::Logic(..)
                | ExprKind::Not(_)
                | ExprKind::Is(..)
                | ExprKind::Fold(Fold::All | Fold::Any, _)
                | ExprKind::Constant(Value::Bool(_))
        ),
    }
}

fn mentions(expr: &Expr, slots: &[Slot]) -> bool {
    matches!(expr.kind, ExprKind::Local(slot) if slots.contains(&slot))
        || expr.children().iter().any(|inner| mentions(inner, slots))
}

/// Makes conditions about the numbers in these slots.
struct Membership<'m>(Synthesis<'m>, &'m [Slot]);

impl Membership<'_> {
    fn joined(&self, connective: Connective, conditions: impl Iterator<Item = Expr>) -> Expr {
        let join = |a: Expr, b: Expr| self.0.expr(ExprKind::Logic(connective, a.into(), b.into()));
        conditions
            .reduce(join)
            .unwrap_or_else(|| self.0.constant(Value::Bool(connective == Connective::And)))
    }

    fn some(&self, steps: Vec<Step>, condition: Expr) -> Expr {
        self.0.expr(ExprKind::Fold(
            Fold::Any,
            Rc::new(Comprehension {
                steps,
                value: Rc::new(condition),
            }),
        ))
    }

    /// That they are in a set, or are what a pattern such as `7*k + 3` or `(k, k)` gives.
    fn of(&self, set: &Expr) -> Result<Expr> {
        let Membership(make, slots) = self;
        Ok(match &set.kind {
            ExprKind::Arithmetic(Arithmetic::Add, a, b)
                if matches!(b.kind, ExprKind::Set(_) | ExprKind::SetOf(_)) =>
            {
                self.joined(Connective::Or, [self.of(a)?, self.of(b)?].into_iter())
            }
            ExprKind::List(numbers)
                if slots.len() > 1
                    && numbers.len() == slots.len()
                    && !matches!(numbers[0].value.kind, ExprKind::List(_)) =>
            {
                self.joined(
                    Connective::And,
                    slots.iter().zip(numbers).map(|(&slot, number)| {
                        make.compare(make.local(slot), Relation::Equal, number.value.clone())
                    }),
                )
            }
            ExprKind::Set(members) | ExprKind::List(members) => self.joined(
                Connective::Or,
                members
                    .iter()
                    .map(|member| self.of(&member.value))
                    .collect::<Result<Vec<_>>>()?
                    .into_iter(),
            ),
            ExprKind::SetOf(code) | ExprKind::ListOf(code) if slots.len() > 1 => {
                self.some(code.steps.clone(), self.of(&code.value)?)
            }
            _ if slots.len() > 1 => {
                return Err(Error::input(format!(
                    "a position has {} numbers here",
                    slots.len()
                )));
            }
            _ if mentions(set, slots) && !matches!(set.kind, ExprKind::SetOf(_)) => {
                return Err(Error::input(
                    "it is a number, and neither a condition nor a set",
                ));
            }
            ExprKind::Arithmetic(..) | ExprKind::Local(_) | ExprKind::Constant(Value::Int(_)) => {
                make.compare(make.local(slots[0]), Relation::Equal, set.clone())
            }
            _ => make.compare(make.local(slots[0]), Relation::In, set.clone()),
        })
    }
}

impl Compiler<'_> {
    /// The description sees only the names that range, and `bare`. Any other name in it means "for some".
    pub fn description_of_p(
        mut self,
        subject: &Subject,
        description: &ast::Expr,
        bare: &Scope,
    ) -> Result<Proposition> {
        let make = Synthesis(&description.span);
        self.ranging = Some(Ranging::default());
        let position = match subject {
            Subject::Position(position) => self.expr(position)?,
            Subject::Game(game) => {
                let positional = game.members[0]
                    .rules
                    .fields
                    .iter()
                    .map(|field| make.expr(self.unknown(&field.name)))
                    .collect();
                make.expr(ExprKind::Call(
                    make.constant(Value::Game(game.clone())).into(),
                    Arguments {
                        positional,
                        named: Vec::new(),
                    },
                ))
            }
        };
        let (unknowns, siblings) = (
            self.ranging.unwrap_or_default().unknowns,
            Siblings::default(),
        );
        let slots: Vec<Slot> = unknowns.iter().map(|(_, slot)| *slot).collect();
        let read = |names: &[(String, Slot)]| {
            let mut own = Compiler {
                next_slot: self.next_slot,
                ranging: Some(Ranging::default()),
                ..Compiler::new(bare, &siblings)
            };
            own.locals.extend(names.iter().map(|(name, slot)| Local {
                name: name.clone(),
                slot: *slot,
                lazy: None,
            }));
            match own.watching(|compiler| compiler.expr(description))? {
                (_, Some(_)) => Err(Error::input("an answer may not ask the solver")),
                (described, None) => Ok((described, own.ranging.unwrap_or_default().unknowns)),
            }
        };
        let (mut described, mut free) = read(&unknowns)?;
        // The one pile may have been given another name.
        let is_unnamed = is_condition(&described) && !mentions(&described, &slots);
        if let (Some((other, _)), [pile], true) = (free.first(), &slots[..], is_unnamed) {
            (described, free) = read(&[(other.clone(), *pile)])?;
        }
        let membership = Membership(make, &slots);
        let condition = if is_condition(&described) {
            described
        } else {
            membership.of(&described)?
        };
        if free.iter().any(|(name, _)| name.chars().count() > 1)
            || !free.is_empty() && !mentions(&condition, &slots)
        {
            let names = crate::ir::joined(unknowns.iter().map(|(name, _)| name), ", ");
            return Err(Error::input(format!(
                "write a condition on {names}, or a set"
            )));
        }
        let naturals = Rc::new(make.constant(Set::Range(Range::new(0, None, 1)).into()));
        let some = |condition, (_, slot): &(String, Slot)| {
            membership.some(
                vec![Step::For(
                    Pattern::Slot(*slot, description.span.clone()),
                    naturals.clone(),
                )],
                condition,
            )
        };
        let condition = free.iter().fold(condition, some);
        let is_p = make.expr(ExprKind::Ask(
            Question::Is(Outcome::P),
            Arguments {
                positional: vec![position],
                named: Vec::new(),
            },
            None,
        ));
        Ok(Proposition {
            condition: make.expr(ExprKind::Logic(
                Connective::Iff,
                is_p.into(),
                condition.into(),
            )),
            unknowns,
            irrationals: Vec::new(),
            fixed: Vec::new(),
        })
    }
}
