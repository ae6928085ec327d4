//! How much of a board, set or graph an expression can see.

use crate::budget::Budget;
use crate::error::Result;
use crate::ir::{Expr, ExprKind, Primitive, Slot};
use crate::operators::Direction;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Nothing,
    /// A board's rows and columns, which no `change` alters.
    Size,
    /// Only what stays the same when a board is turned or mirrored.
    Symmetric,
    Everything,
}

impl Sight {
    pub fn and(self, other: Sight) -> Sight {
        match (self, other) {
            (Sight::Nothing, only) | (only, Sight::Nothing) => only,
            _ if self == other => self,
            _ => Sight::Everything,
        }
    }
}

/// Looks for one field.
#[derive(Clone, Copy)]
pub struct Eye<'b> {
    pub slot: Slot,
    pub budget: &'b Budget,
}

/// The arguments, if this is a call of that built-in function.
pub fn call_of(expr: &Expr, function: Primitive) -> Option<&[Expr]> {
    match &expr.kind {
        ExprKind::Builtin(builtin, arguments) if builtin.primitive() == function => {
            Some(&arguments.positional)
        }
        _ => None,
    }
}

/// That of a pattern's call, whose other arguments are these.
pub fn direction(argument: Option<&Expr>) -> Option<Direction> {
    argument.map_or(Some(Direction::AnyWayRound), |argument| {
        match &argument.kind {
            ExprKind::Constant(value) => Direction::of(value),
            _ => None,
        }
    })
}

/// The parts of `a and b and c`.
pub fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match &condition.kind {
        ExprKind::Logic(crate::operators::Connective::And, left, right) => {
            [conjuncts(left), conjuncts(right)].concat()
        }
        _ => vec![condition],
    }
}

impl Eye<'_> {
    pub fn is_field(self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Local(slot) if slot == self.slot)
    }

    pub fn is_blind(self, expr: &Expr) -> Result<bool> {
        Ok(self.sight(expr)? == Sight::Nothing)
    }

    pub fn sight_of_all<'e>(self, exprs: impl IntoIterator<Item = &'e Expr>) -> Result<Sight> {
        exprs.into_iter().try_fold(Sight::Nothing, |so_far, expr| {
            Ok(so_far.and(self.sight(expr)?))
        })
    }

    pub fn sight(self, expr: &Expr) -> Result<Sight> {
        self.budget.spend(4)?;
        let turns_freely =
            |argument| direction(argument).is_some_and(|own| own != Direction::AsDrawn);
        let counted = call_of(expr, Primitive::Len)
            .and_then(|arguments| call_of(&arguments[0], Primitive::Cells));
        let (own, others) = match () {
            () if self.is_field(expr) => return Ok(Sight::Everything),
            () if let Some([board]) = call_of(expr, Primitive::Side)
                && self.is_field(board) =>
            {
                return Ok(Sight::Size);
            }
            () if let Some([board, piece @ ..]) = counted
                && self.is_field(board) =>
            {
                (Sight::Symmetric, piece.iter().collect())
            }
            () if let Some([pattern, board, way @ ..]) = call_of(expr, Primitive::Occurs)
                && self.is_field(board)
                && turns_freely(way.first()) =>
            {
                (Sight::Symmetric, vec![pattern])
            }
            () => (Sight::Nothing, expr.children()),
        };
        Ok(own.and(crate::limits::with_stack(|| self.sight_of_all(others))?))
    }
}
