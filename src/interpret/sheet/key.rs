//! The right answer to a question, and how a student's is held against it.

use super::{formulas, moves, values};
use crate::compile::Compiler;
use crate::error::{Error, Result};
use crate::eval::Host;
use crate::interpret::Session;
use crate::interpret::definitions::Text;
use crate::ir::{ExprKind, Position, Question, Value};
use crate::syntax::ast::{self, StatementKind};
use crate::theory::{Outcome, Periodicity};

/// No honest answer is longer.
const LONGEST_ANSWER: usize = 4000;

pub enum Key {
    /// With whether the order of its items means nothing.
    Value(Value, bool),
    Outcome(Outcome),
    /// Who wins if this player starts.
    Winner(Outcome, crate::theory::Player),
    /// Whether a position has some outcome, and the outcome that it does have.
    IsOutcome(bool, Outcome),
    Moves {
        from: Position,
        right: Value,
        only_winning: bool,
    },
    /// What follows `formula`.
    Formula(Option<ast::Expr>),
    Period(Periodicity),
    ForAPerson,
}

/// What is wrong with an answer, in sentences; or `None` if it is right.
pub type Fault = Option<String>;

impl Key {
    pub fn of(asked: &ast::Statement, session: &mut Session, text: &Text) -> Result<Key> {
        let expr = match &asked.kind {
            StatementKind::Value(expr) => expr,
            StatementKind::Formula(subject, _) => {
                return formulas::check_subject(subject.as_ref(), session, text)
                    .map(|()| Key::Formula(subject.clone()));
            }
            StatementKind::Period(game) => {
                let game = session.game_or_current(game.as_ref(), text)?;
                return session.engine.periodicity(game.game()?).map(Key::Period);
            }
            StatementKind::Prove(condition) => {
                return Compiler::new(&session.state.scope, &text.siblings)
                    .proposition(condition)
                    .map(|_| Key::ForAPerson);
            }
            _ => unreachable!("the grammar allows no other question"),
        };
        let code = Compiler::new(&session.state.scope, &text.siblings).expr(expr)?;
        let value = session.run_code(&code)?;
        session.engine.chance.restart();
        let mut about = |arguments, current: &Option<Box<_>>| {
            session.engine.evaluate(|evaluator| {
                evaluator.asked_about(arguments, current.as_deref(), &mut Vec::new())
            })
        };
        Ok(match (&code.kind, value) {
            (
                ExprKind::Ask(
                    question @ (Question::Winning | Question::Options),
                    arguments,
                    current,
                ),
                right,
            ) => match about(arguments, current)? {
                from if from.as_value().is_some() => Key::Value(right, true),
                from => Key::Moves {
                    from,
                    right,
                    only_winning: *question == Question::Winning,
                },
            },
            (ExprKind::Ask(Question::Is(_), arguments, current), Value::Bool(truth))
                if let Ok(position) = about(arguments, current) =>
            {
                Key::IsOutcome(truth, session.engine.outcome(&position)?)
            }
            (ExprKind::Ask(Question::Winner, arguments, current), Value::Outcome(winner)) => {
                Key::Winner(winner, about(arguments, current)?.starter())
            }
            (ExprKind::Find(_), found @ Value::Position(_)) => Key::Value(found, false),
            (_, Value::Position(position)) => Key::Outcome(session.engine.outcome(&position)?),
            (_, Value::Outcome(outcome)) => Key::Outcome(outcome),
            (_, value @ (Value::Game(_) | Value::Family(..) | Value::Function(_))) => {
                return Err(value
                    .mismatch("a question")
                    .at(&expr.span)
                    .help("ask for a value, as in `ask g(10)`, or write `ask formula GAME`"));
            }
            (_, value) if value.is_endless() => Key::ForAPerson,
            // A list that only picks from a collection stands for a set.
            (ExprKind::ListOf(list), value) => Key::Value(
                value,
                matches!(list.value.kind, ExprKind::Local(_))
                    || matches!(&list.value.kind, ExprKind::List(items) if items.iter().all(|item| matches!(item.value.kind, ExprKind::Local(_)))),
            ),
            (ExprKind::Ask(Question::Positions, ..), value) => Key::Value(value, true),
            (_, value) => Key::Value(value.clone(), matches!(value, Value::Set(_))),
        })
    }

    pub fn is_marked(&self) -> bool {
        !matches!(self, Key::ForAPerson)
    }

    /// Whether it is right, and the remark.
    pub fn mark(
        &self,
        answer: &str,
        session: &mut Session,
        text: &Text,
    ) -> Result<(Option<bool>, String)> {
        // A spreadsheet puts `'` before text, and a sentence ends in a stop.
        let normal = crate::source::normalize(answer);
        let answer = normal.trim().trim_start_matches('\'');
        let answer = answer
            .strip_suffix(['.', '!'])
            .filter(|rest| !rest.ends_with('.'))
            .unwrap_or(answer)
            .trim();
        let fault = match self {
            Key::ForAPerson => return Ok((None, "This is left for a person.".to_string())),
            _ if answer.is_empty() => Ok(Some("No answer was given.".to_string())),
            _ if answer.len() > LONGEST_ANSWER => Err(Error::input("it is too long")),
            Key::Value(Value::Canonical(right), _) => super::forms::fault(answer, right, session),
            Key::Value(right, is_unordered) => values::value(answer, right, *is_unordered, session),
            Key::Outcome(right) => values::outcome(answer, *right),
            Key::Winner(right, starter) => values::winner(answer, *right, *starter),
            Key::IsOutcome(truth, _) if values::truth(answer).is_some() => {
                values::value(answer, &Value::Bool(*truth), false, session)
            }
            Key::IsOutcome(_, right) => values::outcome(answer, *right),
            Key::Moves {
                from,
                right,
                only_winning,
            } => moves::fault(answer, from, right, *only_winning, session),
            Key::Formula(subject) => formulas::fault(answer, subject.as_ref(), session, text),
            Key::Period(right) => values::period(answer, *right),
        };
        Ok(match fault {
            Ok(None) => (Some(true), "Right.".to_string()),
            Ok(Some(remark)) => (Some(false), remark),
            Err(error) if error.is_stop() => return Err(error),
            Err(error) => (
                Some(false),
                format!("This cannot be read: {}.", error.message),
            ),
        })
    }
}
