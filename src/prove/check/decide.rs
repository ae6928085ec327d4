//! Deciding a statement: get a proved description of each game in it, and put those in.

use itertools::Itertools;

use crate::answer::{MachineCheck, Proof};
use crate::casts::Narrow;
use crate::error::{ErrorKind, Result};
use crate::linear::{Cond, Lowered, Term, Var};
use crate::prove::argue::{Checked, hypotheses_and_goal};
use crate::prove::fact::{Facts, with_digits};
use crate::prove::guess::candidates::{Candidate, candidates};
use crate::prove::logic::entail::{is_loose, may_hold};
use crate::prove::logic::translate::Translator;
use crate::prove::patterns::is_at;
use crate::prove::system::System;
use crate::prove::{Description, Inquiry, Subject, irrational, mentioned, unless_beyond};

/// The most positions that are put into a formula, and the largest number in one.
const MOST_PATCHES: usize = 8;
const LARGEST_PATCH: i128 = 64;

pub enum Decision {
    Proved(Support),
    /// The statement is false for these numbers, and for none with a smaller largest one.
    Refuted(Vec<i128>),
    /// It may be false here, or fail to evaluate; only trying it will tell.
    Suspect(Vec<i128>),
}

/// Why a statement is true.
pub enum Support {
    /// The argument is what decided it.
    Argued(Proof),
    /// An argument may yet be found.
    Checked(Checked),
}

impl Decision {
    pub(super) fn proved(
        statement: &Lowered<Cond>,
        names: &[String],
        facts: Facts,
        check: Option<MachineCheck>,
    ) -> Decision {
        Decision::Proved(Support::Checked(Checked::new(
            statement, names, facts, check,
        )))
    }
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
        let (illegal, vars) = (&statement.illegal, (0..count.narrow::<Var>()).collect_vec());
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
        if statement
            .content
            .any_atom(&mut |atom| atom.as_floor().is_some())
        {
            return irrational::prove(statement, names, self.budget)
                .map(|proof| Decision::Proved(Support::Argued(proof)));
        }
        let fails = Cond::any([statement.fault.clone(), !statement.content.clone()]);
        if statement.asked.is_empty()
            && fails.any_atom(&mut is_loose)
            && unless_beyond(may_hold(fails, self.budget))? == Some(false)
        {
            return Ok(Decision::proved(statement, names, Facts::default(), None));
        }
        match self.decide_narrowed(statement, names, text)? {
            Some(decision) => Ok(decision),
            None => self.decide_by_automata(statement, names, text),
        }
    }

    pub(super) fn decide_by_automata(
        &mut self,
        statement: &Lowered<Cond>,
        names: &[String],
        text: &str,
    ) -> Result<Decision> {
        let vars = (0..names.len().narrow::<Var>()).collect_vec();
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
                check = Some(translator.check());
                return Ok(None);
            };
            let there = statement
                .fault
                .substitute(&|var| numbers.get(var as usize).copied().map(Term::constant));
            Ok(Some(if translator.is_possible([there])? {
                Decision::Suspect(numbers)
            } else {
                Decision::Refuted(numbers)
            }))
        })?;
        Ok(decision.unwrap_or_else(|| Decision::proved(statement, names, facts, check)))
    }

    /// A formula is often stated without its first few positions, as in `n >= 1 implies …`. This puts their values in.
    fn patched(
        &mut self,
        system: &System,
        candidate: &Candidate,
        given: &[Cond],
    ) -> Result<Description> {
        let own = |var: Var| {
            Some(Term::var(
                candidate
                    .vars
                    .iter()
                    .position(|&other| other == var)?
                    .narrow::<Var>(),
            ))
        };
        let given = given
            .iter()
            .filter(|cond| cond.vars().all(|var| own(var).is_some()))
            .map(|cond| cond.substitute(&own));
        let left_out = Cond::all([system.legal.clone(), !Cond::all(given)]);
        let find = |translator: &mut Translator| {
            translator.solutions(&left_out, &system.vars(), MOST_PATCHES)
        };
        let found = unless_beyond(with_digits(
            std::slice::from_ref(&left_out),
            &Facts::default(),
            self.budget,
            find,
        ))?;
        let is_few = |(count, positions): &(u128, Vec<Vec<i128>>)| {
            *count <= MOST_PATCHES as u128
                && positions
                    .iter()
                    .flatten()
                    .all(|&number| number <= LARGEST_PATCH)
        };
        let mut description = candidate.description.clone();
        for position in found
            .filter(is_few)
            .into_iter()
            .flat_map(|(_, positions)| positions)
        {
            let numbers = position
                .iter()
                .map(|&number| number.narrow::<i64>())
                .collect_vec();
            let (subject, values) = (
                &system.subject,
                matches!(description, Description::Value(_)),
            );
            let Some(value) = unless_beyond(self.samples.value(
                &subject.parts_at(&numbers),
                subject.misere,
                values,
            ))?
            .flatten() else {
                continue;
            };
            let (here, there) = (is_at(&numbers, system.vars()), |var: Var| {
                position.get(var as usize).copied().map(Term::constant)
            });
            description = match description {
                Description::Value(term) if term.substitute(&there) != Term::constant(value) => {
                    Description::Value(Term::choose(here, Term::constant(value), term))
                }
                Description::Set(cond) if cond.substitute(&there) == Cond::Const(value == 0) => {
                    Description::Set(cond)
                }
                Description::Set(cond) if value == 0 => Description::Set(Cond::any([here, cond])),
                Description::Set(cond) => Description::Set(Cond::all([!here, cond])),
                right => right,
            };
        }
        Ok(description)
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
        let values = matches!(candidate.description, Description::Value(_));
        // With anything else illegal or faulty, the statement says less than the description.
        let count = candidate.vars.len();
        let legal = system.legal.substitute(&|var| {
            Some(Term::var(
                candidate.vars.get(var as usize).copied().unwrap_or(var),
            ))
        });
        let differs = Cond::any([
            statement.fault.clone(),
            Cond::all([legal.clone(), candidate.rounds.clone()]),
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
        if is_exact
            && let Some(Some(decision)) = budget.attempt(budget.steps_left() / 2, || {
                self.compare_with_period(&system, &candidate.description, statement, names)
            })?
        {
            return Ok(Some(decision));
        }
        let verified = budget.attempt(budget.steps_left() / 2, || {
            let description = match is_exact {
                true => candidate.description.clone(),
                false => self.patched(
                    &system,
                    &candidate,
                    &hypotheses_and_goal(&statement.content).0,
                )?,
            };
            self.verify(&system, description, wording)
        });
        match verified {
            Ok(Some(fact)) if is_exact => {
                let check = fact.machine_proof().check;
                Ok(Some(Decision::proved(
                    statement,
                    names,
                    Facts(vec![fact]),
                    check,
                )))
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
                let numbers = (0..count.narrow::<Var>())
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
