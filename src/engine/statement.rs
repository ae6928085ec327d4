//! A `prove` or a `claim` as a condition on some whole numbers, and single cases of it.

use std::rc::Rc;

use super::Engine;
use crate::assumptions::Assumptions;
use crate::error::{ErrorKind, Result};
use crate::eval::{Frame, store};
use crate::ir::{
    Expr, ExprKind, Instance, POSITION_SLOT, Part, Position, Proposition, Question, Reliance, Value,
};
use crate::operators::Connective;
use crate::source::Span;

/// A claim about a list of piles is taken for each length up to this.
pub const LONGEST_LIST: usize = 6;

#[derive(Clone, Copy)]
pub enum Statement<'s> {
    Prove(&'s Proposition),
    /// A game and the index of one of its claims.
    Claim(&'s Rc<Instance>, usize),
}

/// The text and value of each side of a condition that is false.
pub type Sides = Vec<(String, Value)>;

impl<'s> Statement<'s> {
    pub fn condition(self) -> &'s Expr {
        match self {
            Statement::Prove(proposition) => &proposition.condition,
            Statement::Claim(game, index) => &game.rules.claims[index],
        }
    }

    /// The endless loop whose assumed rise it could rest on.
    pub fn assumption(self, assumptions: &Assumptions) -> Option<Span> {
        Reliance::of_expr(self.condition(), assumptions).or_else(|| match self {
            Statement::Prove(_) => None,
            Statement::Claim(game, _) => Reliance::of_game(game, assumptions),
        })
    }

    /// Each count of numbers that a case may have.
    pub fn arities(self) -> std::ops::RangeInclusive<usize> {
        match self {
            Statement::Prove(proposition) => {
                proposition.unknowns.len()..=proposition.unknowns.len()
            }
            Statement::Claim(game, _) => {
                let least = game.rules.scalar_count() + game.rules.layout.hidden();
                least
                    ..=least
                        + if game.rules.has_list() {
                            LONGEST_LIST
                        } else {
                            0
                        }
            }
        }
    }

    pub fn names(self) -> Vec<String> {
        match self {
            Statement::Prove(proposition) => proposition
                .unknowns
                .iter()
                .map(|(name, _)| name.clone())
                .collect(),
            Statement::Claim(game, _) => {
                let fields = game.rules.fields.iter().map(|field| field.name.clone());
                fields
                    .chain(game.rules.has_last().then(|| "last".to_string()))
                    .collect()
            }
        }
    }

    /// The names that range over the irrational numbers.
    pub fn irrationals(self) -> Vec<String> {
        let Statement::Prove(proposition) = self else {
            return Vec::new();
        };
        let unknowns = proposition
            .unknowns
            .iter()
            .filter(|(_, slot)| proposition.irrationals.contains(slot));
        unknowns.map(|(name, _)| name.clone()).collect()
    }

    /// Each name with its value in one case.
    pub fn assignment(self, numbers: &[i64]) -> Vec<(String, Value)> {
        let values: Vec<Value> = match self {
            Statement::Prove(proposition) => super::roots::case(proposition, numbers),
            Statement::Claim(game, _) => {
                let part = Part::new(game, numbers);
                (0..game.rules.fields.len())
                    .map(|index| part.field(index))
                    .chain(part.last().map(Value::Int))
                    .collect()
            }
        };
        self.names().into_iter().zip(values).collect()
    }

    fn position(self, numbers: &[i64]) -> Option<Position> {
        let Statement::Claim(game, _) = self else {
            return None;
        };
        Some(Position::single(
            Part::new(game, numbers),
            game.rules.misere,
        ))
    }

    pub fn frame(self, numbers: &[i64]) -> Frame {
        let mut frame = Frame::new();
        if let Statement::Prove(proposition) = self {
            for ((_, slot), value) in proposition
                .unknowns
                .iter()
                .zip(super::roots::case(proposition, numbers))
            {
                store(&mut frame, *slot, value);
            }
        }
        if let Some(position) = self.position(numbers) {
            frame = position.parts[0].frame();
            frame[POSITION_SLOT] = position.into();
        }
        frame
    }
}

/// Decides one statement.
pub struct Judge<'j> {
    pub engine: &'j mut Engine,
    pub statement: Statement<'j>,
}

impl Judge<'_> {
    pub(super) fn truth(&mut self, numbers: &[i64]) -> Result<bool> {
        let statement = self.statement;
        if let Some(position) = statement.position(numbers) {
            self.engine.check_legal(&position)?;
        }
        let mut frame = statement.frame(numbers);
        self.engine
            .evaluate(|evaluator| evaluator.holds(statement.condition(), &mut frame))
    }

    /// `None` if the case involves an illegal position, and so is not meant.
    pub(super) fn case(&mut self, numbers: &[i64]) -> Result<Option<bool>> {
        let statement = self.statement;
        self.engine.budget.spend(32)?;
        match self.truth(numbers) {
            // Wording the error is the costly part.
            Err(error) if error.kind == ErrorKind::Illegal && !statement.names().is_empty() => {
                self.engine.budget.spend(256).map(|()| None)
            }
            other => other.map(Some),
        }
    }
}

/// The values that make a false condition false.
pub fn sides(engine: &mut Engine, condition: &Expr, frame: &mut Frame) -> Result<Sides> {
    let operands: Vec<&Expr> = match &condition.kind {
        ExprKind::Logic(Connective::And, left, right) => {
            let left_holds = engine.evaluate(|evaluator| evaluator.holds(left, frame))?;
            return sides(engine, if left_holds { right } else { left }, frame);
        }
        ExprKind::Logic(Connective::Implies, _, conclusion) => {
            return sides(engine, conclusion, frame);
        }
        ExprKind::Logic(_, left, right) => vec![left, right],
        ExprKind::Compare(first, rest, _) => [&**first]
            .into_iter()
            .chain(rest.iter().map(|(_, side)| side))
            .collect(),
        ExprKind::Not(inner)
            if matches!(
                inner.kind,
                ExprKind::Compare(..) | ExprKind::Is(..) | ExprKind::Ask(..)
            ) =>
        {
            return sides(engine, inner, frame);
        }
        ExprKind::Is(subject, _) => vec![subject],
        ExprKind::Ask(Question::Is(_), arguments, current) => {
            let outcome = engine.evaluate(|evaluator| {
                evaluator.ask(Question::Outcome, arguments, current.as_deref(), frame)
            })?;
            let subject = &arguments.positional[0];
            return Ok(vec![match subject.kind {
                ExprKind::Local(POSITION_SLOT) => ("the outcome".to_string(), outcome),
                _ => (format!("outcome({})", subject.span.one_line()), outcome),
            }]);
        }
        _ => Vec::new(),
    };
    let mut sides = Sides::new();
    for operand in operands {
        // A later link of a chain may never have been evaluated, and may fail.
        match engine.evaluate(|evaluator| evaluator.eval(operand, frame)) {
            Ok(value) => sides.push((operand.span.one_line(), value)),
            Err(error) if error.is_stop() => return Err(error),
            Err(_) => break,
        }
    }
    Ok(sides)
}
