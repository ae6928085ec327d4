//! Checking a description against the rules: the induction that makes it a proof.

use std::rc::Rc;

use itertools::Itertools;

use super::termination;
use crate::error::Result;
use crate::ir::joined;
use crate::linear::{Cond, Term, Var};
use crate::prove::fact::{Description, Fact, Facts, Grounds, with_digits};
use crate::prove::system::System;
use crate::prove::{Inquiry, beyond, disproved, mentioned};

/// Clear of the variables of any rule.
const VALUE: Var = 1 << 22;

/// The ways in which a description can break the induction, each a condition on the position.
fn breaches(system: &System, values: bool) -> Vec<Cond> {
    let (pieces, misere) = (system.subject.pieces(), system.subject.misere);
    // In misère play, having no move counts as having one to a value of 0.
    let stuck = if misere {
        system.is_terminal()
    } else {
        Cond::Const(false)
    };
    if !values {
        let (is_p, wins) = (
            Cond::is_p(&pieces, misere),
            Cond::any([
                stuck,
                system.some_move(|each| Cond::is_p(&each.target, misere)),
            ]),
        );
        let joins = wins
            .clone()
            .disjuncts()
            .into_iter()
            .map(|wins| Cond::all([is_p.clone(), wins]));
        return joins.chain([Cond::all([!is_p.clone(), !wins])]).collect();
    }
    let (value, larger) = (Term::var(VALUE), Term::var(VALUE + 1));
    let has = |value: &Term| Cond::equal(Term::grundy(&pieces, misere), value.clone());
    let reaches =
        system.some_move(|each| Cond::equal(Term::grundy(&each.target, misere), value.clone()));
    let reaches = Cond::any([Cond::all([stuck, Cond::zero(value.clone())]), reaches]);
    let exceeds = Cond::exists(
        vec![VALUE + 1],
        Cond::all([
            Cond::at_least_zero(larger.clone()),
            has(&larger),
            Cond::less(value.clone(), larger.clone()),
        ]),
    );
    // An automaton might give two values, but each would then have to be the mex.
    let has_none = !Cond::exists(
        vec![VALUE + 1],
        Cond::all([Cond::at_least_zero(larger.clone()), has(&larger)]),
    );
    let keeps = reaches
        .clone()
        .disjuncts()
        .into_iter()
        .map(|reaches| Cond::all([has(&value), reaches]));
    [has_none]
        .into_iter()
        .chain(keeps)
        .chain([Cond::all([exceeds, !reaches])])
        .collect()
}

/// A sum of several parts needs binary digits for its nim-sum.
fn conditions(system: &System) -> Vec<Cond> {
    let targets = system
        .moves
        .iter()
        .map(|each| Cond::is_p(&each.target, system.subject.misere));
    system.conditions().into_iter().chain(targets).collect()
}

impl Inquiry<'_> {
    /// Shows that no rule fails and that play ends.
    pub(in crate::prove) fn ranks(&mut self, system: &System) -> Result<Vec<Term>> {
        if let Some(known) = self.prover.entry(&system.subject).ranks.clone() {
            return known;
        }
        let ranks = with_digits(
            &system.conditions(),
            &Facts::default(),
            self.budget,
            |translator| {
                if translator.is_possible([system.legal.clone(), system.faults.clone()])? {
                    return Err(beyond(format!(
                        "a rule of {} fails at some position",
                        system.subject
                    )));
                }
                termination::ranks(system, translator)
            },
        );
        if !ranks.as_ref().is_err_and(|error| !error.is_beyond()) {
            self.prover.entry(&system.subject).ranks = Some(ranks.clone());
        }
        ranks
    }

    /// A description, not yet proved, with the facts that it and the rules depend on.
    pub(in crate::prove) fn assume(
        &mut self,
        system: &System,
        description: Description,
        wording: Option<String>,
    ) -> Result<Rc<Fact>> {
        let formula = match &description {
            Description::Set(cond) => cond.clone(),
            Description::Value(term) => Cond::Zero(term.clone()),
            _ => Cond::Const(true),
        };
        let values =
            Fact::new(&system.subject, description.clone(), None, Facts::default()).has_values();
        if system.needs_values() && !values {
            return Err(beyond(format!(
                "{} splits, so its outcomes depend on its values",
                system.subject
            )));
        }
        let needs = system
            .dependencies(values)
            .into_iter()
            .chain(mentioned(&formula));
        let uses = needs
            .map(|(subject, values)| {
                self.nested(&system.subject, |inquiry| {
                    inquiry.describe(&subject, values, None)
                })
            })
            .try_collect()?;
        Ok(Fact::about(system, description, wording, Facts(uses)))
    }

    /// Proves a description, or fails with the reason.
    pub(in crate::prove) fn verify(
        &mut self,
        system: &System,
        description: Description,
        wording: Option<String>,
    ) -> Result<Rc<Fact>> {
        let known = &self.prover.entry(&system.subject).facts;
        if let Some(known) = known
            .iter()
            .find(|fact| fact.description.is_same_formula(&description))
        {
            return Ok(known.clone());
        }
        let ranks = self.ranks(system)?;
        let fact = self.assume(system, description, wording)?;
        let breaches = breaches(system, fact.has_values());
        let grounds = with_digits(
            &conditions(system),
            &fact.uses.with(&fact),
            self.budget,
            |translator| {
                for breach in &breaches {
                    if translator.is_possible([system.legal.clone(), breach.clone()])? {
                        return Ok(None);
                    }
                }
                Ok(Some(Grounds::Induction {
                    system: Rc::new(system.clone()),
                    ranks: ranks.clone(),
                    check: translator.check(),
                }))
            },
        )?;
        let Some(grounds) = grounds else {
            self.prover.entry(&system.subject).disproved = Some(fact);
            return Err(disproved());
        };
        fact.grounds.replace(grounds);
        self.prover.entry(&system.subject).facts.push(fact.clone());
        Ok(fact)
    }

    /// The least position at which an assumed description breaks the induction, and whether it is
    /// sure to be wrong there. It is if no move raises a number, for then all before it is right.
    pub(in crate::prove) fn least_breach(
        &mut self,
        system: &System,
        fact: &Rc<Fact>,
    ) -> Result<Option<(Vec<i128>, bool)>> {
        let natural = Cond::at_least_zero(Term::var(VALUE));
        let breaches = breaches(system, fact.has_values())
            .into_iter()
            .map(|breach| {
                Cond::exists(
                    vec![VALUE],
                    Cond::all([natural.clone(), system.legal.clone(), breach]),
                )
            });
        let breach = Cond::any(breaches);
        let rises = system.some_move(|each| {
            let targets = system
                .own_targets(each)
                .into_iter()
                .flat_map(|target| target.into_iter().zip(0..));
            Cond::any(targets.map(|(new, var)| Cond::less(Term::var(var), new)))
        });
        with_digits(
            &conditions(system),
            &fact.uses.with(fact),
            self.budget,
            |translator| {
                let is_sure = !translator.is_possible([system.legal.clone(), rises.clone()])?;
                Ok(translator
                    .least(&breach, &system.vars())?
                    .map(|position| (position, is_sure)))
            },
        )
    }

    /// Where the description that was last disproved goes wrong, in words.
    pub(in crate::prove) fn breach_in_words(&mut self, system: &System) -> Result<Option<String>> {
        let Some(fact) = self.prover.entry(&system.subject).disproved.clone() else {
            return Ok(None);
        };
        let in_words = |(position, _): (Vec<i128>, bool)| {
            joined(
                system
                    .subject
                    .names()
                    .iter()
                    .zip(position)
                    .map(|(name, number)| format!("{name} = {number}")),
                ", ",
            )
        };
        Ok(self.least_breach(system, &fact)?.map(in_words))
    }
}
