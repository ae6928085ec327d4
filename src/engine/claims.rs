//! What a claim would say about a position, if only it were proved.

use super::Engine;
use crate::effort;
use crate::error::{Error, Result};
use crate::eval::{Evaluator, Host};
use crate::ir::{Expr, ExprKind, Game, POSITION_SLOT, Part, Position, Question, Value};
use crate::operators::Relation;
use crate::solve::Want;
use crate::theory::{Outcome, Periodicity};

/// Answers as if one position had a given outcome, and knows nothing else.
struct Supposing<'s>(&'s Position, Outcome);

fn unknown<T>() -> Result<T> {
    Err(Error::limit("this is not known"))
}

impl Host for Supposing<'_> {
    fn ask(&mut self, question: Question, position: &Position) -> Result<Value> {
        match question {
            Question::Is(outcome) if position == self.0 => Ok(Value::Bool(outcome == self.1)),
            _ => unknown(),
        }
    }

    fn periodicity(&mut self, _: &Game) -> Result<Periodicity> {
        unknown()
    }
}

/// A line for each claim that would settle the position, and has not been refuted.
pub fn claimed_answers(engine: &Engine, part: &Part, want: Want) -> Vec<String> {
    let claims = part.game.rules.claims.iter().enumerate();
    let standing = claims.filter(|(index, _)| !engine.refuted.contains(&(part.game.id, *index)));
    let line = |(_, claim): (usize, &Expr)| {
        let answer = engine
            .budget
            .attempt(effort::CLAIMED_ANSWER, || {
                claimed_answer(engine, part, claim, want)
            })
            .ok()??;
        Some(format!(
            "the claim `{}` would give {answer}, but it is not proved",
            claim.span.one_line()
        ))
    };
    standing.filter_map(line).collect()
}

fn claimed_answer(engine: &Engine, part: &Part, claim: &Expr, want: Want) -> Result<String> {
    let position = Position::single(part.clone(), part.game.rules.misere);
    let value_if = |expr: &Expr, outcome: Outcome| {
        let mut frame = part.frame();
        frame[POSITION_SLOT] = position.clone().into();
        Evaluator::new(&engine.budget, Some(&mut Supposing(&position, outcome)))
            .eval(expr, &mut frame)
    };
    let is_own_value = |side: &Expr| match &side.kind {
        ExprKind::Ask(Question::Grundy, arguments, _) => match &arguments.positional[..] {
            [only] => matches!(only.kind, ExprKind::Local(POSITION_SLOT)),
            _ => false,
        },
        _ => false,
    };
    if let ExprKind::Compare(left, rest, _) = &claim.kind
        && let [(Relation::Equal, right)] = &rest[..]
        && (is_own_value(left) || is_own_value(right))
    {
        return Ok(format!(
            "g = {}",
            value_if(if is_own_value(left) { right } else { left }, Outcome::D)?
        ));
    }
    match (
        value_if(claim, Outcome::P)?.truth()?,
        value_if(claim, Outcome::N)?.truth()?,
    ) {
        (true, false) => Ok("P".to_string()),
        (false, true) if want == Want::Outcome => Ok("N".to_string()),
        _ => unknown(),
    }
}
