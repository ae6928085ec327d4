//! Deciding a `prove` or a `claim`.

use super::testing::Trials;
use super::{Engine, Sides, Statement};
use crate::error::Result;
use crate::ir::Value;

const TESTING_EFFORT: u64 = 60_000_000;

pub struct Verdict {
    pub text: String,
    /// For a claim, its game.
    pub game: Option<String>,
    pub ranged: Vec<String>,
    pub fixed: Vec<(String, Value)>,
    pub finding: Finding,
}

pub enum Finding {
    /// With the argument, a paragraph at a time.
    Proved(Vec<String>),
    Refuted { counterexample: Vec<(String, Value)>, sides: Sides },
    /// True in `cases` cases, which are all those with numbers below `below`.
    Tested { below: i64, cases: u64, reason: String },
}

impl Engine {
    pub fn decide(&mut self, statement: Statement) -> Result<Verdict> {
        let finding = self.finding(statement)?;
        let (game, fixed) = match statement {
            Statement::Prove(proposition) => (None, proposition.fixed.clone()),
            Statement::Claim(game, _) => (Some(game.to_string()), Vec::new()),
        };
        Ok(Verdict { text: statement.condition().span.one_line(), game, ranged: statement.names(), fixed, finding })
    }

    fn finding(&mut self, statement: Statement) -> Result<Finding> {
        if statement.names().is_empty() {
            return match self.case(statement, &[])? {
                Some(true) => Ok(Finding::Proved(vec!["No name ranges here, so it was simply worked out.".to_string()])),
                _ => self.refutation(statement, &[]),
            };
        }
        let mut trials = Trials::default();
        match self.try_cases(statement, &mut trials, TESTING_EFFORT)? {
            Some(numbers) => self.refutation(statement, &numbers),
            None => Ok(Finding::Tested { below: trials.below, cases: trials.cases, reason: "this version has no prover".to_string() }),
        }
    }

    fn refutation(&mut self, statement: Statement, numbers: &[i64]) -> Result<Finding> {
        let sides = self.sides(statement.condition(), &mut statement.frame(numbers))?;
        Ok(Finding::Refuted { counterexample: statement.assignment(numbers), sides })
    }
}
