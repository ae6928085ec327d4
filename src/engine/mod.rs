//! Answers questions about positions. `Engine` owns what is known, and chooses the method for a value.
//! Each kind of answer is built on it by a type or function of its own.

mod analyst;
mod claims;
mod class_formulas;
mod counting;
mod drawing;
mod evidence;
mod explain;
mod formula;
mod giants;
mod grid;
mod misreadings;
mod moves;
mod outcomes;
mod pairs;
mod period;
mod proofs;
mod reach;
mod reasons;
mod roots;
mod searches;
mod shortcuts;
mod shown;
mod sides;
mod statement;
mod strategy;
mod stretch;
mod testing;
mod touch;
mod turn_field;
mod value_working;
mod verdict;
mod winning;
mod words;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Store;
use crate::answer::{Basis, Lemma};
use crate::budget::{Budget, Task};
use crate::chance::Chance;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::{Evaluator, Frame, Host, Loop, Shortcut, Sifted};
use crate::ir::{Comprehension, Fold, Game, Giant, Part, Position, Question, Step, Value};
use crate::prove::{Pairs, Prover, Subject};
use crate::solve::{Solver, Want};
use crate::theory::{Grundy, Outcome, Periodicity, Player};

pub use analyst::Analyst;
pub use drawing::{Scene, figures_of};
pub use evidence::{failed_check, wrong_members, wrong_moves};
pub use explain::explain;
pub use formula::{formula_for_game, formula_for_position};
pub use giants::giant_report;
pub use grid::Tabulator;
pub use moves::{Played, choices, moves, options_meant, positions};
pub use outcomes::reached_outcomes;
pub use period::period;
pub use reach::reach;
pub use searches::{Search, explain_search};
pub use shown::evaluated;
pub use statement::{Judge, Statement};
pub use value_working::{ValueExplainer, ValueQuestion};

pub struct Engine {
    pub budget: Rc<Budget>,
    solver: Solver,
    prover: Prover,
    /// For each subject, with and without values.
    accounts: FxHashMap<(Subject, bool), strategy::Account>,
    /// The claims that are known to be false, by instance and index.
    refuted: FxHashSet<(u64, usize)>,
    /// What came of asking whether the P-positions are one pair on each line.
    pairs: FxHashMap<Subject, Option<Rc<Pairs>>>,
    /// By instance.
    suspicions: FxHashMap<u64, turn_field::Suspicion>,
    /// The largest pile that `period` looks at, in place of its own budget.
    max_heap: Option<usize>,
    pub chance: Chance,
    /// The prover is reading an expression, or trying it at many cases, so nothing may be picked.
    is_reasoning: bool,
    /// A verdict will do, with no argument.
    skips_arguments: bool,
    /// How loops have been answered without trying each case.
    loop_methods: std::collections::BTreeSet<&'static str>,
}

/// One kind of work on an engine.
trait Concern: Sized {
    fn engine(&mut self) -> &mut Engine;

    /// The result of work that an answer can do without, unless it takes more than `steps`.
    fn if_in_reach<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        match self.engine().budget.clone().attempt(steps, || work(self)) {
            Err(error) if error.kind == ErrorKind::Memory => {
                self.engine().forget();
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
}

impl Engine {
    pub fn new(budget: Budget, store: Option<Rc<dyn Store>>, max_heap: Option<usize>) -> Engine {
        let mut solver = Solver::default();
        solver.store = store;
        Engine {
            budget: Rc::new(budget),
            solver,
            prover: Prover::default(),
            accounts: FxHashMap::default(),
            refuted: FxHashSet::default(),
            pairs: FxHashMap::default(),
            suspicions: FxHashMap::default(),
            max_heap,
            chance: Chance::new(1),
            is_reasoning: false,
            skips_arguments: false,
            loop_methods: Default::default(),
        }
    }

    /// Runs the evaluator with this engine to answer its questions.
    pub fn evaluate<T>(&mut self, work: impl FnOnce(&mut Evaluator) -> Result<T>) -> Result<T> {
        let budget = self.budget.clone();
        work(&mut Evaluator::new(&budget, Some(self)))
    }

    /// Runs work in which `random` has no value.
    pub fn reasoning<T>(&mut self, work: impl FnOnce(&mut Engine) -> T) -> T {
        let before = std::mem::replace(&mut self.is_reasoning, true);
        let result = work(self);
        self.is_reasoning = before;
        result
    }

    /// Decides a statement, and spends nothing on an argument for it.
    pub fn bare_verdict(&mut self, statement: Statement) -> Result<crate::answer::Verdict> {
        self.skips_arguments = true;
        let verdict = self.reasoning(|engine| Judge { engine, statement }.decide());
        self.skips_arguments = false;
        verdict
    }

    /// Gives back the memory that tables hold.
    pub fn forget(&mut self) {
        self.solver.forget();
    }

    pub fn save_tables(&mut self) {
        self.solver.save();
    }

    /// A line for each table and search so far.
    pub fn methods(&self) -> impl Iterator<Item = String> {
        self.solver.methods().chain(
            self.loop_methods
                .iter()
                .map(|method| format!("a loop: {method}")),
        )
    }

    pub fn lemmas(&self) -> impl Iterator<Item = Lemma> {
        self.prover.lemmas()
    }

    pub fn check_legal(&self, position: &Position) -> Result<()> {
        moves::check_legal(position, &self.budget)
    }

    /// The value of a legal position, and what it rests on. With `Want::Outcome` only its outcome is right.
    fn value(&mut self, parts: &[Part], misere: bool, want: Want) -> Result<(Grundy, Basis)> {
        self.budget.spend(8)?;
        if !crate::ir::Nature::of_parts(parts).is_ordinary() {
            return Err(sides::no_grundy(&Position::of(parts, misere)));
        }
        self.watch_for_turn_fields(parts)?;
        if misere || parts.len() == 1 {
            return self.solve(parts, misere, want);
        }
        parts
            .chunks(1)
            .try_fold((Grundy::Finite(0), Basis::Search), |(sum, basis), part| {
                let (value, own) = self.value(part, false, Want::Value)?;
                Ok((sum.plus(&value), basis.max(own)))
            })
    }

    pub fn grundy(&mut self, position: &Position) -> Result<Grundy> {
        Analyst::new(self).ask(position, Want::Value)
    }

    pub fn outcome(&mut self, position: &Position) -> Result<Outcome> {
        Analyst::new(self).outcome(position)
    }

    fn can_repeat(&mut self, position: &Position) -> Result<bool> {
        if !position.nature().is_ordinary() {
            let course = self.solver.partizan.known_course(
                &position.parts,
                position.starter(),
                position.misere,
                &self.budget,
            )?;
            return Ok(course.is_some_and(|course| course.reaches_cycle));
        }
        let group = if position.misere {
            position.parts.len().max(1)
        } else {
            1
        };
        for parts in position.parts.chunks(group) {
            if self
                .solver
                .can_repeat(parts, position.misere, &self.budget)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn remoteness(&mut self, position: &Position) -> Result<u32> {
        self.check_legal(position)?;
        let found = match position.nature().is_ordinary() {
            true => self
                .solver
                .remoteness(&position.parts, position.misere, &self.budget)?,
            false => self
                .solver
                .partizan
                .course(
                    &position.parts,
                    position.starter(),
                    position.misere,
                    &self.budget,
                )
                .map(|course| (course.outcome, course.remoteness))?,
        };
        match found {
            (Outcome::D, _) => Err(Error::input(format!(
                "{position} is a draw, so it has no remoteness"
            ))
            .help("with best play nobody wins; test for that with `is D`")),
            (_, remoteness) => Ok(remoteness),
        }
    }
}

/// What follows from a value is given as values.
fn listed(from: &Position, positions: Vec<Position>) -> Value {
    let value = |position: Position| match from.as_value().and(position.as_value()) {
        Some(value) => Value::Canonical(value.clone()),
        None => Position {
            mover: None,
            ..position
        }
        .into(),
    };
    positions.into_iter().map(value).collect::<Vec<_>>().into()
}

impl Host for Engine {
    fn ask(&mut self, question: Question, position: &Position) -> Result<Value> {
        if question.takes_player()
            && position.mover.is_none()
            && (question == Question::Winner || position.nature().is_partizan)
        {
            return Err(sides::no_mover(position));
        }
        Ok(match question {
            Question::Canonical => Value::Canonical(self.canonical(position)?),
            Question::Winner => Value::Outcome(self.outcome(position)?.winner(position.starter())),
            Question::Grundy => self.grundy(position)?.into(),
            Question::Outcome => Value::Outcome(self.outcome(position)?),
            Question::Is(outcome) => Value::Bool(self.outcome(position)? == outcome),
            Question::Remoteness => Value::Int(self.remoteness(position)?.into()),
            Question::Options => listed(position, moves::options(position, &self.budget)?),
            Question::Positions => listed(position, positions(position, usize::MAX, &self.budget)?),
            Question::Winning => {
                let moves = Analyst::new(self).winning_moves(position, None)?;
                listed(
                    position,
                    moves.shown.into_iter().map(|played| played.to).collect(),
                )
            }
        })
    }

    fn periodicity(&mut self, game: &Game) -> Result<Periodicity> {
        period::periodicity(self, game)
    }

    fn chance(&mut self) -> Option<&mut Chance> {
        (!self.is_reasoning).then_some(&mut self.chance)
    }

    fn hasten(
        &mut self,
        fold: Option<Fold>,
        code: &Comprehension,
        frame: &Frame,
        task: &Task,
    ) -> Result<Option<Value>> {
        stretch::fold_by_machine(self, fold, code, frame, task)
    }

    fn ask_giant(
        &mut self,
        question: Question,
        giant: &Giant,
        mover: Option<Player>,
    ) -> Result<Value> {
        giants::ask(self, question, giant, mover)
    }

    fn shortcut(&mut self, question: &Loop, effort: u64) -> Result<Shortcut> {
        self.reasoning(|engine| engine.without_each_case(question, effort))
    }

    fn sift(&mut self, steps: &[Step], frame: &Frame) -> Result<Option<Sifted>> {
        self.reasoning(|engine| engine.sifted(steps, frame))
    }
}
