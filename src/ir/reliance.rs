//! Which assumptions an expression or a game could rest on: those whose loops it can reach.

use rustc_hash::FxHashSet;

use super::{Clause, Expr, ExprKind, Family, Function, Instance, Rules, Set, Step, Value};
use crate::assumptions::Assumptions;
use crate::source::Span;

/// Walks rules and values in search of an assumption.
pub struct Reliance<'a> {
    assumptions: &'a Assumptions,
    /// The addresses of what has been walked, since definitions share their parts.
    seen: FxHashSet<*const ()>,
}

impl<'a> Reliance<'a> {
    /// The loop that an expression could rest on.
    pub fn of_expr(expr: &Expr, assumptions: &'a Assumptions) -> Option<Span> {
        Reliance::new(assumptions)?.expr(expr)
    }

    pub fn of_game(game: &Instance, assumptions: &'a Assumptions) -> Option<Span> {
        Reliance::new(assumptions)?.instance(game)
    }

    fn new(assumptions: &'a Assumptions) -> Option<Reliance<'a>> {
        (!assumptions.is_empty()).then(|| Reliance {
            assumptions,
            seen: FxHashSet::default(),
        })
    }

    fn first_sight<T>(&mut self, item: &T) -> Option<()> {
        let address = std::ptr::from_ref(item).cast();
        self.seen.insert(address).then_some(())
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<Span> {
        let mut exprs = exprs.into_iter();
        crate::limits::with_stack(|| exprs.find_map(|expr| self.expr(expr)))
    }

    fn expr(&mut self, expr: &Expr) -> Option<Span> {
        if self.assumptions.covers(&expr.span) {
            return Some(expr.span.clone());
        }
        match &expr.kind {
            ExprKind::Constant(value) => self
                .assumptions
                .behind_name(expr.span.text())
                .or_else(|| self.value(value)),
            ExprKind::Family(family) => self.family(family),
            ExprKind::Lazy(_, definition) => {
                self.first_sight(&**definition)?;
                self.exprs([&**definition])
            }
            _ => self.exprs(expr.children()),
        }
    }

    fn values<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Option<Span> {
        let mut values = values.into_iter();
        crate::limits::with_stack(|| values.find_map(|value| self.value(value)))
    }

    fn value(&mut self, value: &Value) -> Option<Span> {
        match value {
            Value::List(items) => self
                .first_sight(&**items)
                .and_then(|()| self.values(&**items)),
            Value::Set(set) => self.set(set),
            Value::Family(family, _) => self.family(family),
            Value::Game(game) => game.members.iter().find_map(|own| self.instance(own)),
            Value::Position(position) => position
                .parts
                .iter()
                .find_map(|part| self.instance(&part.game)),
            Value::Function(function) => match &**function {
                Function::Defined(code, captured) => {
                    self.first_sight(&**function)?;
                    self.exprs([&code.body]).or_else(|| self.values(captured))
                }
                Function::Builtin(_, current) => self.values(current),
            },
            Value::Unset
            | Value::Bool(_)
            | Value::Int(_)
            | Value::Exact(_)
            | Value::Infinite(_)
            | Value::Outcome(_)
            | Value::Board(_)
            | Value::Graph(_)
            | Value::Vertex(_) => None,
        }
    }

    fn set(&mut self, set: &Set) -> Option<Span> {
        match set {
            Set::Items(items) => self.values(items),
            Set::Range(_) | Set::Sequence(_) => None,
            Set::Except(kept, left_out) => self.set(kept).or_else(|| self.set(left_out)),
            Set::Union(sets) => sets.iter().find_map(|set| self.set(set)),
            Set::Generated(generator) => {
                self.first_sight(&generator.progress)?;
                let code = &generator.code;
                self.exprs(code.steps.iter().map(Step::expr).chain([&*code.value]))
                    .or_else(|| self.values(&generator.frame))
            }
        }
    }

    fn instance(&mut self, game: &Instance) -> Option<Span> {
        self.family(&game.family)
            .or_else(|| self.values(&game.parameters))
    }

    fn family(&mut self, family: &Family) -> Option<Span> {
        let rules = family.rules().ok()?;
        self.first_sight(&**rules)?;
        self.exprs(deciding_moves(rules))
    }
}

/// Every expression that helps to decide which positions and moves there are.
fn deciding_moves(rules: &Rules) -> Vec<&Expr> {
    let declared = rules.parameters.iter().chain(&rules.fields);
    let mut exprs: Vec<&Expr> = declared.flat_map(|own| &own.default).collect();
    exprs.extend(&rules.requires);
    exprs.extend(rules.start.iter().flat_map(|start| start.values()));
    exprs.extend(rules.clauses.iter().flat_map(Clause::exprs));
    exprs
}
