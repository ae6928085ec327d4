//! Deciding a `prove` or a `claim`. Trials and the prover take turns under a growing budget.

use itertools::Itertools;

use super::misreadings::{Misreading, misreadings};
use super::statement::LONGEST_LIST;
use super::testing::{Trials, in_case};
use super::{Engine, Sides, Statement};
use crate::assumptions::doubt;
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Evaluator;
use crate::ir::{Value, joined};
use crate::linear::{
    Cond, Lowered, {self},
};
use crate::prove::{Coverage, Decision, Inquiry};

pub struct Verdict {
    pub text: String,
    /// For a claim, its game.
    pub game: Option<String>,
    pub ranged: Vec<String>,
    pub fixed: Vec<(String, Value)>,
    /// For a claim about a list, the longest that it was taken for.
    pub longest_list: Option<usize>,
    pub finding: Finding,
    /// Empty unless it is refuted.
    pub misreadings: Vec<Misreading>,
}

pub enum Finding {
    Proved {
        /// A paragraph at a time.
        argument: Vec<String>,
        /// The least case of a `prove` that meets an illegal position, and so is not meant.
        left_out: Option<Vec<(String, Value)>>,
    },
    Refuted {
        counterexample: Vec<(String, Value)>,
        is_smallest: bool,
        sides: Sides,
    },
    /// True in `cases` cases, which are all those with numbers below `below`.
    Tested {
        below: i64,
        cases: u64,
        reason: String,
    },
}

/// What the prover made of a statement.
enum Attempt {
    Decided(Finding),
    /// With the reason, and whether more steps might help.
    Open(String, bool),
}

impl Engine {
    pub fn decide(&mut self, statement: Statement) -> Result<Verdict> {
        let mut finding = self.finding(statement)?;
        if matches!(finding, Finding::Proved { .. })
            && let Some(source) = statement.assumption(&self.budget.assumptions)
        {
            let mut trials = Trials::default();
            if !statement.names().is_empty() {
                self.try_cases(statement, &mut trials, effort::VERDICT_ROUNDS[0].0)?;
            }
            finding = Finding::Tested {
                below: trials.below.max(1),
                cases: trials.cases.max(statement.names().is_empty().into()),
                reason: doubt(&source),
            };
        }
        let (game, fixed, longest_list) = match statement {
            Statement::Prove(proposition) => (None, proposition.fixed.clone(), None),
            Statement::Claim(game, index) => {
                self.refuted
                    .extend(matches!(finding, Finding::Refuted { .. }).then_some((game.id, index)));
                (
                    Some(game.to_string()),
                    Vec::new(),
                    game.rules.has_list().then_some(LONGEST_LIST),
                )
            }
        };
        let text = statement.condition().span.one_line();
        Ok(Verdict {
            text,
            game,
            ranged: statement.names(),
            fixed,
            longest_list,
            misreadings: match finding {
                Finding::Refuted { .. } => misreadings(statement),
                _ => Vec::new(),
            },
            finding,
        })
    }

    fn finding(&mut self, statement: Statement) -> Result<Finding> {
        if statement.names().is_empty() {
            return match self.case(statement, &[])? {
                Some(true) => Ok(Finding::Proved {
                    argument: vec!["No name ranges here, so it was simply worked out.".to_string()],
                    left_out: None,
                }),
                _ => self.refutation(statement, &[], true),
            };
        }
        let (mut trials, mut reason, mut may_succeed) = (Trials::default(), String::new(), true);
        for (testing_effort, proof_effort) in effort::VERDICT_ROUNDS {
            let round = self
                .try_cases(statement, &mut trials, testing_effort)
                .and_then(|found| match found {
                    Some(numbers) => self.refutation(statement, &numbers, true).map(Some),
                    None if !may_succeed => Ok(None),
                    None => match self.attempt(statement, proof_effort)? {
                        Attempt::Decided(finding) => Ok(Some(finding)),
                        Attempt::Open(why, worth_more) => {
                            (reason, may_succeed) = (why, worth_more);
                            Ok(None)
                        }
                    },
                });
            match round {
                Ok(Some(finding)) => return Ok(finding),
                Err(error) if error.kind == ErrorKind::Timeout && trials.cases > 0 => {
                    reason = if may_succeed {
                        error.message.clone()
                    } else {
                        reason
                    };
                    break;
                }
                other => drop(other?),
            }
        }
        if let Some(obstacle) = trials.obstacle {
            reason += &format!("; the trials ended because {}", obstacle.message);
        }
        Ok(Finding::Tested {
            below: trials.below,
            cases: trials.cases,
            reason,
        })
    }

    fn lowered(
        &mut self,
        statement: Statement,
        arity: usize,
    ) -> Result<std::result::Result<Lowered<Cond>, String>> {
        let budget = self.budget.clone();
        let lowered = linear::linear(&budget, || {
            let evaluator = Evaluator::new(&budget, Some(self));
            match statement {
                Statement::Prove(proposition) => Lowered::proposition(evaluator, proposition),
                Statement::Claim(game, index) => Lowered::claim(evaluator, game, arity, index),
            }
        })?;
        Ok(lowered.map_err(|span| match span {
            Some(span) => format!(
                "`{}` is beyond the prover, which knows sums, multiples, remainders and `xor`",
                span.one_line()
            ),
            None => "the statement is too large for the prover".to_string(),
        }))
    }

    fn attempt(&mut self, statement: Statement, effort: u64) -> Result<Attempt> {
        let (text, mut argument, mut failures) = (
            statement.condition().span.one_line(),
            Vec::new(),
            Vec::new(),
        );
        let (mut open, mut left_out, mut has_legal_case) = (None, None, false);
        for arity in statement.arities() {
            let lowered = match self.lowered(statement, arity)? {
                Ok(lowered) => lowered,
                Err(reason) => return Ok(Attempt::Open(reason, false)),
            };
            let names = match statement {
                Statement::Prove(_) => statement.names(),
                Statement::Claim(game, _) => game.rules.field_names(arity),
            };
            let decide = |inquiry: &mut Inquiry| match inquiry.coverage(&lowered, arity)? {
                Coverage::None => Ok(Decision::Proved(argument.clone())),
                coverage => {
                    has_legal_case = true;
                    if let Coverage::Some(least) = coverage {
                        left_out = Some(least);
                    }
                    inquiry.decide(&lowered, &names, &text)
                }
            };
            match self.inquire(effort, decide) {
                Ok(Some(Decision::Proved(steps))) => argument = steps,
                Ok(Some(Decision::Refuted(numbers))) => failures.push((numbers, true)),
                Ok(Some(Decision::Suspect(numbers))) => failures.push((numbers, false)),
                Ok(None) => {
                    open = Some(Attempt::Open(
                        "no proof was found within the prover's budget".to_string(),
                        true,
                    ))
                }
                Err(error) if error.is_beyond() || !error.is_stop() => {
                    open = Some(Attempt::Open(error.message.clone(), false))
                }
                Err(error) => return Err(error),
            }
            if open.is_some() {
                break;
            }
        }
        let all_sure = open.is_none() && failures.iter().all(|(_, is_sure)| *is_sure);
        match failures
            .into_iter()
            .min_by_key(|(numbers, _)| numbers.iter().copied().max())
        {
            Some((numbers, is_sure)) => self.confirm(statement, &numbers, is_sure, all_sure),
            None if let Some(open) = open => Ok(open),
            None if !has_legal_case && statement.arities().count() > 1 => Ok(Attempt::Open(
                format!("no list of up to {LONGEST_LIST} piles is legal"),
                false,
            )),
            None if !has_legal_case => Err(self.never_legal(statement)),
            None => {
                let left_out = left_out
                    .filter(|_| matches!(statement, Statement::Prove(_)))
                    .map(|numbers| {
                        let numbers = numbers
                            .iter()
                            .map(|&number| i64::try_from(number).map(Value::Int));
                        statement
                            .names()
                            .into_iter()
                            .zip(numbers.map_while(|number| number.ok()))
                            .collect()
                    });
                Ok(Attempt::Decided(Finding::Proved { argument, left_out }))
            }
        }
    }

    /// A statement with no legal case would be true whatever it said.
    fn never_legal(&mut self, statement: Statement) -> Error {
        let numbers = vec![0; *statement.arities().start()];
        let example = match self.truth(statement, &numbers) {
            Err(error) if error.kind == ErrorKind::Illegal => {
                format!("; for one, {}", error.message)
            }
            _ => String::new(),
        };
        Error::input("every case of this statement meets an illegal position, so it says nothing")
            .at(&statement.condition().span)
            .help(format!(
                "check where its ranges start, and the game's `require`{example}"
            ))
    }

    /// Works out the case that the prover points at, if it is within reach.
    fn confirm(
        &mut self,
        statement: Statement,
        numbers: &[i128],
        is_sure: bool,
        is_smallest: bool,
    ) -> Result<Attempt> {
        let place = joined(numbers, ", ");
        let Ok(numbers) = numbers
            .iter()
            .map(|&number| i64::try_from(number))
            .try_collect::<_, Vec<_>, _>()
        else {
            return Ok(Attempt::Open(
                format!(
                    "it seems to fail at ({place}), beyond the 64 bits in which a case can be \
                     worked out"
                ),
                false,
            ));
        };
        let worked_out = self.budget.clone().attempt(effort::COUNTEREXAMPLE, || {
            match self.case(statement, &numbers)? {
                Some(false) => self.refutation(statement, &numbers, is_smallest).map(Some),
                _ => Ok(None),
            }
        });
        Ok(match worked_out {
            Ok(Some(Some(finding))) => Attempt::Decided(finding),
            Ok(Some(None)) => Attempt::Open(
                format!(
                    "the argument breaks down at ({place}), although the statement holds there"
                ),
                false,
            ),
            Err(error) if error.is_stop() || error.is_fault() && !error.is_overflow() => {
                return Err(in_case(error, statement, &numbers));
            }
            _ if is_sure => Attempt::Decided(Finding::Refuted {
                counterexample: statement.assignment(&numbers),
                is_smallest,
                sides: Sides::new(),
            }),
            _ => Attempt::Open(
                format!("the argument breaks down at ({place}), which is too large to work out"),
                false,
            ),
        })
    }

    fn refutation(
        &mut self,
        statement: Statement,
        numbers: &[i64],
        is_smallest: bool,
    ) -> Result<Finding> {
        let sides = self.sides(statement.condition(), &mut statement.frame(numbers))?;
        Ok(Finding::Refuted {
            counterexample: statement.assignment(numbers),
            is_smallest,
            sides,
        })
    }
}
