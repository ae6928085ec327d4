//! Deciding a statement: get a proved description of each game in it, and put those in.

use itertools::Itertools;

use crate::answer::{Proof, ProofStep};
use crate::effort;
use crate::error::{ErrorKind, Result};
use crate::linear::{Cond, Lowered, Var};
use crate::prove::fact::{Facts, with_digits};
use crate::prove::guess::candidates::{Candidate, candidates};
use crate::prove::{Inquiry, Subject, mentioned, unless_beyond};

pub enum Decision {
    Proved(Proof),
    /// The statement is false for these numbers, and for none with a smaller largest one.
    Refuted(Vec<i128>),
    /// It may be false here, or fail to evaluate; only trying it will tell.
    Suspect(Vec<i128>),
}

/// Which cases of a statement meet no illegal position.
pub enum Coverage {
    All,
    /// With the least case that does.
    Some(Vec<i128>),
    None,
}

impl Inquiry<'_> {
    pub fn coverage(&mut self, statement: &Lowered<Cond>, count: usize) -> Result<Coverage> {
        let (illegal, vars) = (&statement.illegal, (0..count as Var).collect_vec());
        let conds = std::slice::from_ref(illegal);
        let facts = match mentioned(illegal).is_empty() {
            true => Facts::default(),
            false => self.facts_for(statement, conds)?,
        };
        with_digits(conds, &facts, self.budget, |translator| {
            Ok(match translator.least(illegal, &vars)? {
                None => Coverage::All,
                Some(least) if translator.is_possible([!illegal.clone()])? => Coverage::Some(least),
                Some(_) => Coverage::None,
            })
        })
    }

    /// Facts about every position that a lowered text asks about.
    pub(in crate::prove) fn facts_for<T>(
        &mut self,
        lowered: &Lowered<T>,
        conds: &[Cond],
    ) -> Result<Facts> {
        let needing_values = conds
            .iter()
            .flat_map(mentioned)
            .filter(|(_, values)| *values)
            .map(|(subject, _)| subject)
            .collect_vec();
        let mut facts = Facts::default();
        for (pieces, misere) in &lowered.asked {
            for group in pieces.chunks(if *misere { pieces.len().max(1) } else { 1 }) {
                let subject = Subject::of(group, *misere);
                let values = needing_values.contains(&subject);
                if facts.covering(&subject, group, values).is_none() {
                    let last = group
                        .last()
                        .and_then(|piece| piece.fields.last()?.as_constant());
                    facts.0.push(self.describe(&subject, values, last)?);
                }
            }
        }
        Ok(facts)
    }

    /// Decides a statement about the variables that `names` lists. `text` is its wording.
    pub fn decide(
        &mut self,
        statement: &Lowered<Cond>,
        names: &[String],
        text: &str,
    ) -> Result<Decision> {
        let vars = (0..names.len() as Var).collect_vec();
        let meant = !statement.illegal.clone();
        let mut suspect = None;
        for candidate in candidates(&statement.content, names.len()) {
            match self.try_candidate(statement, candidate, names, text)? {
                Some(Decision::Suspect(numbers)) => suspect = suspect.or(Some(numbers)),
                Some(decision) => return Ok(decision),
                None => {}
            }
        }
        let conds = [
            statement.content.clone(),
            statement.illegal.clone(),
            statement.fault.clone(),
        ];
        let budget = self.budget;
        let facts = match suspect {
            None => self.facts_for(statement, &conds)?,
            Some(numbers) => match unless_beyond(budget.attempt(budget.steps_left() / 2, || {
                self.facts_for(statement, &conds)
            }))? {
                Some(Some(facts)) => facts,
                _ => return Ok(Decision::Suspect(numbers)),
            },
        };
        let mut check = None;
        let decision = with_digits(&conds, &facts, self.budget, |translator| {
            let fails = Cond::all([
                meant.clone(),
                Cond::any([statement.fault.clone(), !statement.content.clone()]),
            ]);
            let Some(numbers) = translator.least(&fails, &vars)? else {
                check = Some(super::argument::machine_check(
                    translator.digits.numeration,
                    translator.largest,
                ));
                return Ok(None);
            };
            let there = statement.fault.substitute(&|var| {
                numbers
                    .get(var as usize)
                    .copied()
                    .map(crate::linear::Term::constant)
            });
            Ok(Some(if translator.is_possible([there])? {
                Decision::Suspect(numbers)
            } else {
                Decision::Refuted(numbers)
            }))
        })?;
        if let Some(decision) = decision {
            return Ok(decision);
        }
        let mut steps: Vec<ProofStep> = facts
            .0
            .iter()
            .map(|fact| self.lemma_step(fact))
            .try_collect()?;
        steps.extend(check.map(ProofStep::Automata));
        Ok(Decision::Proved(Proof { steps }))
    }

    /// Tries the statement's own description of a game, which gives the most direct argument.
    fn try_candidate(
        &mut self,
        statement: &Lowered<Cond>,
        candidate: Candidate,
        names: &[String],
        text: &str,
    ) -> Result<Option<Decision>> {
        let Some(system) = unless_beyond(self.system(&candidate.subject))? else {
            return Ok(None);
        };
        let values = matches!(candidate.description, crate::prove::Description::Value(_));
        // With anything else illegal or faulty, the statement says less than the description.
        let count = candidate.vars.len();
        let legal = system.legal.substitute(&|var| {
            Some(crate::linear::Term::var(
                candidate.vars.get(var as usize).copied().unwrap_or(var),
            ))
        });
        let differs = Cond::any([
            statement.fault.clone(),
            Cond::iff(statement.illegal.clone(), legal),
        ]);
        let is_exact = candidate.is_whole_statement
            && mentioned(&differs).is_empty()
            && unless_beyond(with_digits(
                std::slice::from_ref(&differs),
                &Facts::default(),
                self.budget,
                |translator| translator.is_possible([differs.clone()]),
            ))? == Some(false);
        if !is_exact
            && self
                .prover
                .known(&candidate.subject, values, None)
                .is_some()
        {
            return Ok(None);
        }
        let (budget, wording) = (self.budget, is_exact.then(|| text.to_string()));
        // Another route may be much cheaper, so each gets only part of what is left.
        if let (true, [pile]) = (is_exact, names)
            && let Some(Some(decision)) = budget.attempt(budget.steps_left() / 2, || {
                self.compare_with_period(&system, &candidate.description, pile)
            })?
        {
            return Ok(Some(decision));
        }
        let verified = budget.attempt(budget.steps_left() / 2, || {
            self.verify(&system, candidate.description, wording)
        });
        match verified {
            Ok(Some(fact)) if is_exact => {
                let used = fact
                    .uses
                    .0
                    .iter()
                    .unique_by(|used| std::rc::Rc::as_ptr(used));
                let mut steps = used
                    .map(|used| ProofStep::Lemma(used.lemma(), None))
                    .collect_vec();
                let names = candidate
                    .vars
                    .iter()
                    .map(|&var| names[var as usize].clone())
                    .collect_vec();
                steps.push(self.argument(&fact, &names, effort::ARGUMENT_DETAILS)?);
                Ok(Some(Decision::Proved(Proof { steps })))
            }
            Err(error) if error.kind == ErrorKind::Disproved && is_exact => {
                let Some(fact) = self.prover.entry(&system.subject).disproved.clone() else {
                    return Ok(None);
                };
                let Some((position, is_sure)) =
                    unless_beyond(self.least_breach(&system, &fact))?.flatten()
                else {
                    return Ok(None);
                };
                let numbers = (0..count as Var)
                    .filter_map(|var| {
                        Some(position[candidate.vars.iter().position(|&own| own == var)?])
                    })
                    .collect();
                Ok(Some(if is_sure {
                    Decision::Refuted(numbers)
                } else {
                    Decision::Suspect(numbers)
                }))
            }
            Err(error) if error.is_stop() => Err(error),
            _ => Ok(None),
        }
    }
}
