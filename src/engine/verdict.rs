//! Deciding a `prove` or a `claim`. Trials and the prover take turns under a growing budget.

use itertools::Itertools;

use super::misreadings::misreadings;
use super::shown::{assignment, named};
use super::statement::LONGEST_LIST;
use super::testing::{Trials, in_case};
use super::{Judge, Statement};
use crate::answer::{Finding, Framing, Ground, Proof, ProofStep, Verdict};
use crate::assumptions::doubt;
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Evaluator;
use crate::ir::{Value, joined};
use crate::linear::{self, Cond, Lowered, RowForm};
use crate::prove::{Coverage, Decision, Inquiry, Support, argue_for_any_length};

/// What the prover made of a statement.
enum Ruling {
    Decided(Finding),
    /// With the reason, and whether more steps might help.
    Open(String, bool),
}

impl Judge<'_> {
    pub fn decide(&mut self) -> Result<Verdict> {
        let statement = self.statement;
        let for_any_length = self.for_any_length()?;
        let is_about_list = matches!(statement, Statement::Claim(game, _) if game.rules.has_list());
        let longest_list = (is_about_list && for_any_length.is_none()).then_some(LONGEST_LIST);
        let mut finding = match for_any_length {
            Some(proof) => Finding::Proved {
                proof,
                left_out: None,
            },
            None => self.finding()?,
        };
        if matches!(finding, Finding::Proved { .. })
            && let Some(source) = statement.assumption(&self.engine.budget.assumptions)
        {
            let mut trials = Trials::default();
            if !statement.names().is_empty() {
                self.try_cases(&mut trials, effort::VERDICT_ROUNDS[0].0)?;
            }
            finding = Finding::Tested {
                up_to: (trials.below - 1).max(0),
                cases: trials.cases.max(statement.names().is_empty().into()),
                reason: doubt(&source),
            };
        }
        let (game, fixed) = match statement {
            Statement::Prove(proposition) => (None, proposition.fixed.clone()),
            Statement::Claim(game, index) => {
                self.engine
                    .refuted
                    .extend(matches!(finding, Finding::Refuted { .. }).then_some((game.id, index)));
                (Some(game.to_string()), Vec::new())
            }
        };
        Ok(Verdict {
            statement: statement.condition().span.one_line(),
            game,
            ranged: statement.names(),
            irrational: statement.irrationals(),
            is_about_list,
            fixed: assignment(&fixed),
            longest_list,
            misreadings: match finding {
                Finding::Refuted { .. } => misreadings(statement),
                _ => Vec::new(),
            },
            finding,
        })
    }

    /// The argument for a claim about a list, if there is one for every length.
    fn for_any_length(&mut self) -> Result<Option<Proof>> {
        let Statement::Claim(game, index) = self.statement else {
            return Ok(None);
        };
        let budget = self.engine.budget.clone();
        if !game.rules.has_list()
            || self
                .try_cases(&mut Trials::default(), effort::VERDICT_ROUNDS[0].0)?
                .is_some()
        {
            return Ok(None);
        }
        let Ok(form) = linear::linear(&budget, || RowForm::new(game, index, &budget))? else {
            return Ok(None);
        };
        self.engine.if_proved(effort::ARGUMENT, |_| {
            argue_for_any_length(&form, &game.rules, &budget)
        })
    }

    fn finding(&mut self) -> Result<Finding> {
        let statement = self.statement;
        if statement.names().is_empty() {
            return match self.case(&[])? {
                Some(true) => Ok(Finding::Proved {
                    proof: Proof {
                        steps: vec![ProofStep::new(0, Framing::Calculation, Ground::CALCULATION)],
                        ..Proof::machine()
                    },
                    left_out: None,
                }),
                _ => self.refutation(&[], true),
            };
        }
        let (mut trials, mut reason, mut may_succeed) = (Trials::default(), String::new(), true);
        for (testing_effort, proof_effort) in effort::VERDICT_ROUNDS {
            let round = self
                .try_cases(&mut trials, testing_effort)
                .and_then(|found| match found {
                    Some(numbers) => self.refutation(&numbers, true).map(Some),
                    None if !may_succeed => Ok(None),
                    None => match self.attempt(proof_effort)? {
                        Ruling::Decided(finding) => Ok(Some(finding)),
                        Ruling::Open(why, worth_more) => {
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
            up_to: trials.below - 1,
            cases: trials.cases,
            reason,
        })
    }

    fn lowered(&mut self, arity: usize) -> Result<std::result::Result<Lowered<Cond>, String>> {
        let statement = self.statement;
        let budget = self.engine.budget.clone();
        let lowered = linear::linear(&budget, || {
            let evaluator = Evaluator::new(&budget, Some(self.engine));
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

    fn attempt(&mut self, effort: u64) -> Result<Ruling> {
        let statement = self.statement;
        let (text, mut support, mut failures) =
            (statement.condition().span.one_line(), None, Vec::new());
        let (mut open, mut left_out, mut has_legal_case) = (None, None, false);
        for arity in statement.arities() {
            let lowered = match self.lowered(arity)? {
                Ok(lowered) => lowered,
                Err(reason) => return Ok(Ruling::Open(reason, false)),
            };
            let names = match statement {
                Statement::Prove(_) => statement.names(),
                Statement::Claim(game, _) => game.rules.field_names(arity),
            };
            let decide = |inquiry: &mut Inquiry| match inquiry.coverage(&lowered, arity)? {
                Coverage::None => Ok(None),
                coverage => {
                    has_legal_case = true;
                    if let Coverage::Some(least) = coverage {
                        left_out = Some(least);
                    }
                    inquiry.decide(&lowered, &names, &text).map(Some)
                }
            };
            match self.engine.inquire(effort, decide) {
                Ok(Some(None)) => {}
                Ok(Some(Some(Decision::Proved(found)))) => support = Some(found),
                Ok(Some(Some(Decision::Refuted(numbers)))) => failures.push((numbers, true)),
                Ok(Some(Some(Decision::Suspect(numbers)))) => failures.push((numbers, false)),
                Ok(None) => {
                    open = Some(Ruling::Open(
                        "no proof was found within the prover's budget".to_string(),
                        true,
                    ))
                }
                Err(error) if error.is_beyond() || !error.is_stop() => {
                    open = Some(Ruling::Open(error.message.clone(), false))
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
            Some((numbers, is_sure)) => self.confirm(&numbers, is_sure, all_sure),
            None if let Some(open) = open => Ok(open),
            None if !has_legal_case && statement.arities().count() > 1 => Ok(Ruling::Open(
                format!("no list of up to {LONGEST_LIST} piles is legal"),
                false,
            )),
            None if !has_legal_case => Err(self.never_legal()),
            None => {
                let left_out = left_out
                    .filter(|_| matches!(statement, Statement::Prove(_)))
                    .map(|numbers| {
                        let numbers = numbers
                            .iter()
                            .map(|&number| i64::try_from(number).map(Value::Int));
                        let names = statement.names().into_iter();
                        assignment(
                            &names
                                .zip(numbers.map_while(|number| number.ok()))
                                .collect_vec(),
                        )
                    });
                // An argument for one length of a list would not show the others.
                let proof = match support {
                    Some(support) if statement.arities().count() == 1 => {
                        self.engine.proof(support)?
                    }
                    Some(Support::Checked(checked)) => checked.machine_proof(),
                    _ => Proof::machine(),
                };
                Ok(Ruling::Decided(Finding::Proved { proof, left_out }))
            }
        }
    }

    /// A statement with no legal case would be true whatever it said.
    fn never_legal(&mut self) -> Error {
        let statement = self.statement;
        let numbers = vec![0; *statement.arities().start()];
        let example = match self.truth(&numbers) {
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
    fn confirm(&mut self, numbers: &[i128], is_sure: bool, is_smallest: bool) -> Result<Ruling> {
        let statement = self.statement;
        let place = joined(numbers, ", ");
        let Ok(numbers) = numbers
            .iter()
            .map(|&number| i64::try_from(number))
            .try_collect::<_, Vec<_>, _>()
        else {
            return Ok(Ruling::Open(
                format!(
                    "it seems to fail at ({place}), beyond the 64 bits in which a case can be \
                     worked out"
                ),
                false,
            ));
        };
        let worked_out = self
            .engine
            .budget
            .clone()
            .attempt(effort::COUNTEREXAMPLE, || match self.case(&numbers)? {
                Some(false) => self.refutation(&numbers, is_smallest).map(Some),
                _ => Ok(None),
            });
        Ok(match worked_out {
            Ok(Some(Some(finding))) => Ruling::Decided(finding),
            Ok(Some(None)) => Ruling::Open(
                format!(
                    "the argument breaks down at ({place}), although the statement holds there"
                ),
                false,
            ),
            Err(error) if error.is_stop() || error.is_fault() && !error.is_overflow() => {
                return Err(in_case(error, statement, &numbers));
            }
            _ if is_sure => Ruling::Decided(Finding::Refuted {
                counterexample: assignment(&statement.assignment(&numbers)),
                is_smallest,
                sides: Vec::new(),
            }),
            _ => Ruling::Open(
                format!("the argument breaks down at ({place}), which is too large to work out"),
                false,
            ),
        })
    }

    fn refutation(&mut self, numbers: &[i64], is_smallest: bool) -> Result<Finding> {
        let statement = self.statement;
        let sides = super::statement::sides(
            self.engine,
            statement.condition(),
            &mut statement.frame(numbers),
        )?;
        Ok(Finding::Refuted {
            counterexample: assignment(&statement.assignment(numbers)),
            is_smallest: is_smallest && statement.irrationals().is_empty(),
            sides: named(&sides),
        })
    }
}
