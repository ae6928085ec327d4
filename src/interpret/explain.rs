//! The `explain` statement: which positions or numbers it is about.

use super::definitions::Text;
use super::{Body, Run, Session};
use crate::compile::Compiler;
use crate::error::{At, Error, Result};
use crate::ir::{Expr, ExprKind, Position, Value};
use crate::operators::Arithmetic;
use crate::syntax::ast;

/// The operands of `a xor b xor c`.
fn nim_sum_operands(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Arithmetic(Arithmetic::Xor | Arithmetic::CircledPlus, left, right) => {
            [nim_sum_operands(left), nim_sum_operands(right)].concat()
        }
        _ => vec![expr],
    }
}

impl Session {
    pub(super) fn explain(
        &mut self,
        subject: Option<&ast::Expr>,
        is_full: bool,

        text: &Text,
        run: &mut Run,
    ) -> Result<()> {
        // `explain [g(4), g(18)]` explains each.
        if let Some(ast::ExprKind::Collection(ast::Bracket::Square, items)) =
            subject.map(|subject| &subject.kind)
        {
            return items
                .iter()
                .try_for_each(|item| self.explain(Some(item), is_full, text, run));
        }
        let body = match subject
            .map(|subject| self.nim_sum(subject, text))
            .transpose()?
            .flatten()
        {
            Some(numbers) => Body::NimSum(numbers),
            None => {
                let position = self.position_meant(subject, text)?;
                Body::Explanation(Box::new(self.engine.explain(&position, is_full)?))
            }
        };
        run.say(body);
        Ok(())
    }

    fn nim_sum(&mut self, subject: &ast::Expr, text: &Text) -> Result<Option<Vec<i64>>> {
        let code = Compiler::new(&self.state.scope, &text.siblings).expr(subject)?;
        let operands = nim_sum_operands(&code);
        if operands.len() < 2 {
            return Ok(None);
        }
        let mut numbers = Vec::new();
        for operand in operands {
            match self
                .engine
                .evaluate(|evaluator| evaluator.eval(operand, &mut Vec::new()))?
            {
                Value::Int(number @ 0..) => numbers.push(number),
                Value::Position(_) => return Ok(None),
                other => return Err(other.mismatch("a whole number from 0 up").at(&operand.span)),
            }
        }
        if code.is_circled_plus() && self.state.scope.current.is_some() {
            return Err(Error::input(
                "`⊕` between these numbers could separate piles or be their nim-sum",
            )
            .at(&subject.span)
            .help("write the piles as `(5, 10)`, or the nim-sum with `xor`"));
        }
        Ok(Some(numbers))
    }

    /// A position; the one that a question is about; a game's start; or numbers for the current game.
    pub(super) fn position_meant(
        &mut self,
        subject: Option<&ast::Expr>,
        text: &Text,
    ) -> Result<Position> {
        let Some(subject) = subject else {
            let game = self.current_game()?;
            return self
                .engine
                .evaluate(|evaluator| evaluator.position_of(game.game()?, Vec::new()));
        };
        let (code, current) = (
            Compiler::new(&self.state.scope, &text.siblings).expr(subject)?,
            self.current_game(),
        );
        let position = self.engine.evaluate(|evaluator| {
            if let ExprKind::Ask(_, arguments, current) = &code.kind {
                return evaluator.asked_about(arguments, current.as_deref(), &mut Vec::new());
            }
            let value = match code.literal_piles() {
                Some(piles) => piles.into(),
                None => evaluator.eval(&code, &mut Vec::new())?,
            };
            match value {
                Value::Position(position) => Ok((*position).clone()),
                Value::Game(_) | Value::Family(..) => {
                    evaluator.position_of(value.game()?, Vec::new())
                }
                Value::Int(_) | Value::List(_) | Value::Vertex(_) | Value::Outcome(_) => {
                    evaluator.position_of(current?.game()?, vec![value])
                }
                other => Err(other.mismatch("a position").help(
                    "write a position, as in `nim(3, 4, 5)`; for a statement about all numbers, \
                     use `prove`",
                )),
            }
        });
        position
            .and_then(|position| self.engine.check_legal(&position).map(|()| position))
            .at(&subject.span)
    }
}
