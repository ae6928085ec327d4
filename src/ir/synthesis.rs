//! Expressions that nobody wrote. An error in one points at the text that it stands for.

use crate::ir::{Arguments, Builtin, Element, Expr, ExprKind, Slot, Value};
use crate::operators::{Arithmetic, Relation};
use crate::source::Span;

#[derive(Clone, Copy)]
pub struct Synthesis<'s>(pub &'s Span);

impl Synthesis<'_> {
    pub fn expr(self, kind: ExprKind) -> Expr {
        Expr {
            kind,
            span: self.0.clone(),
        }
    }

    pub fn constant(self, value: Value) -> Expr {
        self.expr(ExprKind::Constant(value))
    }

    pub fn int(self, number: i64) -> Expr {
        self.constant(Value::Int(number))
    }

    pub fn local(self, slot: Slot) -> Expr {
        self.expr(ExprKind::Local(slot))
    }

    pub fn arithmetic(self, left: Expr, operator: Arithmetic, right: Expr) -> Expr {
        self.expr(ExprKind::Arithmetic(operator, left.into(), right.into()))
    }

    pub fn not(self, condition: Expr) -> Expr {
        self.expr(ExprKind::Not(condition.into()))
    }

    pub fn compare(self, left: Expr, relation: Relation, right: Expr) -> Expr {
        self.expr(ExprKind::Compare(
            left.into(),
            vec![(relation, right)],
            None,
        ))
    }

    pub fn choice(self, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        self.expr(ExprKind::If(
            condition.into(),
            then.into(),
            otherwise.into(),
        ))
    }

    pub fn item(self, list: Expr, index: Expr) -> Expr {
        self.expr(ExprKind::Index(list.into(), vec![index]))
    }

    pub fn list(self, items: Vec<Expr>) -> Expr {
        let element = |value| Element {
            value,
            spreads: false,
        };
        self.expr(ExprKind::List(items.into_iter().map(element).collect()))
    }

    /// `[low..high]`.
    pub fn numbers(self, low: Expr, high: Expr) -> Expr {
        let (low, high, step) = (low.into(), Some(high.into()), None);
        let value = self.expr(ExprKind::Range { low, high, step });
        self.expr(ExprKind::List(vec![Element {
            value,
            spreads: true,
        }]))
    }

    pub fn call(self, function: &str, positional: Vec<Expr>) -> Expr {
        let builtin = Builtin::named(function).expect("this function is built in");
        self.expr(ExprKind::Builtin(
            builtin,
            Arguments {
                positional,
                named: Vec::new(),
            },
        ))
    }

    /// It is 0 for an empty list.
    pub fn largest_item(self, list: Expr) -> Expr {
        self.call(
            "max",
            vec![self.arithmetic(list, Arithmetic::Add, self.list(vec![self.int(0)]))],
        )
    }
}
