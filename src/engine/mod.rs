//! Answers questions about positions. It owns what is known, and chooses the method.

mod claims;
mod evidence;
mod explain;
mod formula;
mod grid;
mod misreadings;
mod moves;
mod period;
mod play;
mod reach;
mod report;
mod statement;
mod strategy;
mod stretch;
mod testing;
mod verdict;

use std::rc::Rc;

pub use evidence::Evidence;
pub use explain::{Explanation, Mex, Reason, Working};
pub use formula::FormulaReport;
pub use grid::{Axis, Grid};
pub use misreadings::Misreading;
pub use moves::{Moves, Played};
pub use period::{PeriodFinding, PeriodReport};
pub use reach::{Node, Reach};
pub use report::{Basis, Report};
use rustc_hash::{FxHashMap, FxHashSet};
pub use statement::{Sides, Statement};
pub use verdict::{Finding, Verdict};

use crate::budget::{Budget, Task};
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Evaluator, Frame, Host};
use crate::ir::{Comprehension, Fold, Game, Part, Position, Question, Value};
use crate::linear::{
    Lowered, {self},
};
use crate::prove::{Prover, Subject};
use crate::solve::{Solver, Want};
use crate::theory::{Grundy, Outcome, Periodicity};

pub struct Engine {
    pub budget: Rc<Budget>,
    solver: Solver,
    prover: Prover,
    /// For each subject, with and without values.
    accounts: FxHashMap<(Subject, bool), strategy::Account>,
    /// The claims that are known to be false, by instance and index.
    refuted: FxHashSet<(u64, usize)>,
    /// What the answers have rested on since this was last reset.
    basis: Basis,
    /// The largest pile that `period` looks at, in place of its own budget.
    pub max_heap: Option<usize>,
}

impl Engine {
    pub fn new(budget: Budget) -> Engine {
        Engine {
            budget: Rc::new(budget),
            solver: Solver::default(),
            prover: Prover::default(),
            accounts: FxHashMap::default(),
            refuted: FxHashSet::default(),
            basis: Basis::Search,
            max_heap: None,
        }
    }

    /// Runs the evaluator with this engine to answer its questions.
    pub fn evaluate<T>(&mut self, work: impl FnOnce(&mut Evaluator) -> Result<T>) -> Result<T> {
        let budget = self.budget.clone();
        work(&mut Evaluator::new(&budget, Some(self)))
    }

    /// The result of work that an answer can do without, unless it takes more than `steps`.
    fn if_in_reach<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Engine) -> Result<T>,
    ) -> Result<Option<T>> {
        match self.budget.clone().attempt(steps, || work(self)) {
            Err(error) if error.kind == ErrorKind::Memory => {
                self.forget();
                Ok(None)
            }
            Err(error)
                if matches!(error.kind, ErrorKind::Limit | ErrorKind::Timeout)
                    || error.is_overflow() =>
            {
                Ok(None)
            }
            other => other,
        }
    }

    /// Gives back the memory that tables hold.
    pub fn forget(&mut self) {
        self.solver.forget();
    }

    #[cfg(feature = "cli")]
    pub fn keep_tables_in(&mut self, store: Rc<dyn crate::solve::Store>) {
        self.solver.store = Some(store);
    }

    pub fn save_tables(&mut self) {
        self.solver.save();
    }

    /// A line for each table, search and proof so far.
    #[cfg(feature = "cli")]
    pub fn methods(&self) -> Vec<String> {
        self.solver.methods().chain(self.prover.methods()).collect()
    }

    pub fn check_legal(&self, position: &Position) -> Result<()> {
        let mut evaluator = Evaluator::for_rules(&self.budget);
        position
            .parts
            .iter()
            .try_for_each(|part| evaluator.check_legal(part))
    }

    /// The value of a legal position. With `Want::Outcome` only its outcome is right.
    fn value(&mut self, parts: &[Part], misere: bool, want: Want) -> Result<Grundy> {
        self.budget.spend(8)?;
        if misere || parts.len() == 1 {
            return self.solve(parts, misere, want);
        }
        let mut values = parts
            .chunks(1)
            .map(|part| self.value(part, false, Want::Value));
        values.try_fold(Grundy::Finite(0), |sum, value| Ok(sum.plus(&value?)))
    }

    pub fn grundy(&mut self, position: &Position) -> Result<Grundy> {
        self.check_legal(position)?;
        self.value(&position.parts, position.misere, Want::Value)
    }

    pub fn outcome(&mut self, position: &Position) -> Result<Outcome> {
        self.check_legal(position)?;
        Ok(self
            .value(&position.parts, position.misere, Want::Outcome)?
            .outcome())
    }

    fn remoteness(&mut self, position: &Position) -> Result<u32> {
        self.check_legal(position)?;
        match self
            .solver
            .remoteness(&position.parts, position.misere, &self.budget)?
        {
            (Outcome::D, _) => Err(Error::input(format!(
                "{position} is a draw, so it has no remoteness"
            ))
            .help("with best play it goes on for ever; test for that with `is D`")),
            (_, remoteness) => Ok(remoteness),
        }
    }
}

fn listed(positions: Vec<Position>) -> Value {
    positions
        .into_iter()
        .map(Value::from)
        .collect::<Vec<_>>()
        .into()
}

impl Host for Engine {
    fn ask(&mut self, question: Question, position: &Position) -> Result<Value> {
        Ok(match question {
            Question::Grundy => self.grundy(position)?.into(),
            Question::Outcome => Value::Outcome(self.outcome(position)?),
            Question::Is(outcome) => Value::Bool(self.outcome(position)? == outcome),
            Question::Remoteness => Value::Int(self.remoteness(position)?.into()),
            Question::Options => listed(self.options(position)?),
            Question::Positions => listed(self.positions(position, usize::MAX)?),
            Question::Winning => {
                let moves = self.winning_moves(position, None)?;
                listed(moves.shown.into_iter().map(|played| played.to).collect())
            }
        })
    }

    fn periodicity(&mut self, game: &Game) -> Result<Periodicity> {
        self.period(game)?.periodicity()
    }

    fn hasten(
        &mut self,
        fold: Option<Fold>,
        code: &Comprehension,
        frame: &Frame,
        task: &Task,
    ) -> Result<Option<Value>> {
        self.fold_by_machine(fold, code, frame, task)
    }

    fn shortcut(
        &mut self,
        fold: Option<Fold>,
        code: &Comprehension,
        frame: &Frame,
        is_vast: bool,
    ) -> Result<Option<Value>> {
        let budget = self.budget.clone();
        let lower = || Lowered::scan(Evaluator::new(&budget, Some(self)), fold, code, frame);
        let Ok(lowered) = linear::linear(&budget, lower)? else {
            return Ok(None);
        };
        let effort = if is_vast {
            effort::UNASKED_PROOF
        } else {
            effort::LOOP_PROOF
        };
        match self.inquire(effort, |inquiry| inquiry.scan(fold, &lowered)) {
            Err(error) if !error.is_stop() && !error.is_overflow() => Ok(None),
            other => other,
        }
    }
}
