//! Answers questions about positions. It owns what is known, and chooses the method.

mod moves;
mod report;
mod statement;
mod testing;
mod verdict;

use std::rc::Rc;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::ir::eval::{Evaluator, Frame, Host, Periodicity};
use crate::ir::{Comprehension, Fold, Game, Grundy, Part, Position, Question, Value};
use crate::operators::Outcome;
use crate::solve::{Solver, Want};
pub use moves::{Played, Way};
pub use report::{Basis, Report};
pub use statement::{Sides, Statement};
pub use verdict::{Finding, Verdict};

pub struct Engine {
    pub budget: Rc<Budget>,
    solver: Solver,
}

impl Engine {
    pub fn new(budget: Budget) -> Engine {
        Engine { budget: Rc::new(budget), solver: Solver::default() }
    }

    /// Runs the evaluator with this engine to answer its questions.
    pub fn evaluate<T>(&mut self, work: impl FnOnce(&mut Evaluator) -> Result<T>) -> Result<T> {
        let budget = self.budget.clone();
        work(&mut Evaluator::new(&budget, Some(self)))
    }

    /// Gives back the memory that tables hold.
    pub fn forget(&mut self) {
        self.solver.forget();
    }

    fn check_legal(&self, position: &Position) -> Result<()> {
        let mut evaluator = Evaluator::for_rules(&self.budget);
        position.parts.iter().try_for_each(|part| evaluator.check_legal(part))
    }

    /// The value of a legal position. With `Want::Outcome` only its outcome is right.
    fn value(&mut self, parts: &[Part], misere: bool, want: Want) -> Result<Grundy> {
        self.budget.spend(8)?;
        if misere || parts.len() == 1 {
            return self.solver.solve(parts, misere, want, &self.budget);
        }
        let mut values = parts.chunks(1).map(|part| self.value(part, false, Want::Value));
        values.try_fold(Grundy::Finite(0), |sum, value| Ok(sum.plus(&value?)))
    }

    pub fn grundy(&mut self, position: &Position) -> Result<Grundy> {
        self.check_legal(position)?;
        self.value(&position.parts, position.misere, Want::Value)
    }

    pub fn outcome(&mut self, position: &Position) -> Result<Outcome> {
        self.check_legal(position)?;
        Ok(self.value(&position.parts, position.misere, Want::Outcome)?.outcome())
    }

    fn remoteness(&mut self, position: &Position) -> Result<u32> {
        self.check_legal(position)?;
        match self.solver.remoteness(&position.parts, position.misere, &self.budget)? {
            (Outcome::D, _) => Err(Error::input(format!("{position} is a draw, so it has no remoteness"))
                .help("with best play it goes on for ever; test for that with `is D`")),
            (_, remoteness) => Ok(remoteness),
        }
    }
}

fn listed(positions: Vec<Position>) -> Value {
    positions.into_iter().map(Value::from).collect::<Vec<_>>().into()
}

impl Host for Engine {
    fn ask(&mut self, question: Question, position: &Position) -> Result<Value> {
        Ok(match question {
            Question::Grundy => self.grundy(position)?.into(),
            Question::Outcome => Value::Outcome(self.outcome(position)?),
            Question::Is(outcome) => Value::Bool(self.outcome(position)? == outcome),
            Question::Remoteness => Value::Int(self.remoteness(position)?.into()),
            Question::Options => listed(self.options(position)?),
            Question::Positions => listed(self.positions(position)?),
            Question::Winning => {
                let moves = self.winning_moves(position, None)?;
                listed(moves.shown.into_iter().map(|played| played.to).collect())
            }
        })
    }

    fn periodicity(&mut self, _: &Game) -> Result<Periodicity> {
        Err(Error::limit("this version cannot prove a period"))
    }

    fn shortcut(&mut self, _: Option<Fold>, _: &Comprehension, _: &Frame) -> Result<Option<Value>> {
        Ok(None)
    }
}
