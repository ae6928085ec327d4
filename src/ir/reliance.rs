//! Which assumptions an expression or a game could rest on: those whose loops it can reach.

use super::walk::{Met, Walk};
use super::{Expr, ExprKind, Instance};
use crate::assumptions::Assumptions;
use crate::source::Span;

pub struct Reliance;

impl Reliance {
    /// The loop that an expression could rest on.
    pub fn of_expr(expr: &Expr, assumptions: &Assumptions) -> Option<Span> {
        walk(assumptions)?.expr(expr)
    }

    pub fn of_game(game: &Instance, assumptions: &Assumptions) -> Option<Span> {
        walk(assumptions)?.instance(game)
    }
}

fn walk(assumptions: &Assumptions) -> Option<Walk<impl FnMut(Met) -> Option<Span>>> {
    let look = |met: Met| match met {
        Met::Expr(expr) if assumptions.covers(&expr.span) => Some(expr.span.clone()),
        Met::Expr(Expr {
            kind: ExprKind::Constant(_),
            span,
        }) => assumptions.behind_name(span.text()),
        _ => None,
    };
    (!assumptions.is_empty()).then(|| Walk::new(look))
}
