//! Proofs for all whole numbers: periods, automata and induction. The solver only supplies samples.

mod argue;
mod check;
mod classes;
mod fact;
mod giants;
mod guess;
mod irrational;
mod logic;
mod patterns;
mod periodic;
mod queries;
mod scans;
mod shown;
mod system;
mod taught;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::answer::Lemma;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Evaluator;
use crate::ir::{Instance, Part};
use crate::linear::{self, Atom, Cond, Form, Lowered, Term};
use guess::candidates;
use system::System;

pub use argue::{Formula, Pairs, lists::argue as argue_for_any_length};
pub use check::decide::{Coverage, Decision, Support};
pub use fact::{Description, Fact};
pub use giants::GiantMove;
pub use guess::formula::{Conjecture, Findings, Goal};
pub use guess::periods::PeriodSearch;
pub use periodic::Column;
pub use queries::{FoundMove, MoveRequest};
pub use scans::Histogram;
pub use system::Subject;

/// How many games may lie between one and the last that its moves lead to.
const DEEPEST_DEPENDENCY: usize = 12;

/// What the prover needs from a solver.
pub trait Samples {
    fn form(&mut self, game: &Rc<Instance>, arity: usize) -> Result<Rc<Form>>;

    /// The value, or without `values` 0 for P and 1 for N. `None` if the position is illegal.
    fn value(&mut self, parts: &[Part], misere: bool, values: bool) -> Result<Option<i64>>;

    /// Adds those that are at hand of up to `most` such values, from this pile on.
    fn read(&mut self, first: &Part, misere: bool, values: bool, most: usize, table: &mut Vec<i64>);
}

/// The error for what no amount of work would prove.
pub fn beyond(reason: impl Into<String>) -> Error {
    Error::new(ErrorKind::Beyond, reason)
}

fn disproved() -> Error {
    Error::new(ErrorKind::Disproved, "the pattern breaks further on")
}

fn unless_beyond<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_beyond() => Ok(None),
        other => other.map(Some),
    }
}

/// The subjects that a condition asks about, and whether it needs their values.
fn mentioned(cond: &Cond) -> Vec<(Subject, bool)> {
    let mut subjects = Vec::new();
    cond.any_atom(&mut |atom| {
        subjects.extend(if let Atom::Grundy(pieces, misere) = atom {
            Some((Subject::of(pieces, *misere), true))
        } else {
            None
        });
        false
    });
    cond.any_cond(&mut |inner| {
        subjects.extend(if let Cond::IsP(pieces, misere) = inner {
            Some((Subject::of(pieces, *misere), false))
        } else {
            None
        });
        false
    });
    subjects.into_iter().unique().collect()
}

/// All that has been proved, and all that has been tried.
#[derive(Default)]
pub struct Prover {
    entries: FxHashMap<Subject, Entry>,
}

#[derive(Default)]
struct Entry {
    system: Option<Result<Rc<System>>>,
    ranks: Option<Result<Vec<Term>>>,
    facts: Vec<Rc<Fact>>,
    disproved: Option<Rc<Fact>>,
    /// Whether a plain description has been looked for, with and without values.
    taught: FxHashSet<bool>,
    /// The methods that more work would not help, each with or without values, and why.
    exhausted: FxHashMap<(Method, bool), Error>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Method {
    Claims,
    Period,
    Learning,
}

/// The prover at work on one question. It stops when the budget's present attempt ends.
pub struct Inquiry<'i> {
    prover: &'i mut Prover,
    samples: &'i mut dyn Samples,
    budget: &'i Budget,
    /// The subjects whose proofs wait for the present one.
    waiting: Vec<Subject>,
}

impl Prover {
    fn entry(&mut self, subject: &Subject) -> &mut Entry {
        self.entries.entry(subject.clone()).or_default()
    }

    /// A proved fact that covers positions with this `last`, or with `None` all positions.
    pub fn known(&self, subject: &Subject, values: bool, last: Option<i128>) -> Option<Rc<Fact>> {
        let suits = |fact: &&Rc<Fact>| (fact.has_values() || !values) && fact.covers(last);
        // A formula works in any digits, which a learned automaton does not.
        let facts = self.entries.get(subject)?.facts.iter().filter(suits);
        facts
            .min_by_key(|fact| matches!(fact.description, Description::Learned(..)))
            .cloned()
    }

    pub fn lemmas(&self) -> impl Iterator<Item = Lemma> {
        self.entries
            .values()
            .flat_map(|entry| &entry.facts)
            .map(|fact| fact.lemma())
    }

    pub fn inquiry<'i>(
        &'i mut self,
        samples: &'i mut dyn Samples,
        budget: &'i Budget,
    ) -> Inquiry<'i> {
        Inquiry {
            prover: self,
            samples,
            budget,
            waiting: Vec::new(),
        }
    }
}

impl Inquiry<'_> {
    fn system(&mut self, subject: &Subject) -> Result<Rc<System>> {
        if let Some(known) = self.prover.entry(subject).system.clone() {
            return known;
        }
        let system = System::new(subject, self.samples).map(Rc::new);
        if !system.as_ref().is_err_and(|error| !error.is_beyond()) {
            self.prover.entry(subject).system = Some(system.clone());
        }
        system
    }

    fn nested<T>(
        &mut self,
        waiting: &Subject,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.waiting.push(waiting.clone());
        let result = work(self);
        self.waiting.pop();
        result
    }

    /// Finds and proves a description. The methods take turns under a growing budget.
    pub fn describe(
        &mut self,
        subject: &Subject,
        values: bool,
        last: Option<i128>,
    ) -> Result<Rc<Fact>> {
        if let Some(known) = self.prover.known(subject, values, last) {
            return Ok(known);
        }
        if self.waiting.contains(subject) || self.waiting.len() > DEEPEST_DEPENDENCY {
            return Err(beyond(format!(
                "{subject} and other games lead to each other, which is beyond the prover"
            )));
        }
        let system = self.system(subject)?;
        let values = values || system.needs_values();
        let methods = [
            (Method::Claims, values),
            (Method::Period, true),
            (Method::Period, values),
            (Method::Learning, values),
        ];
        let mut effort = 1u64 << 22;
        loop {
            let exhausted = &self.prover.entry(subject).exhausted;
            let live = methods
                .into_iter()
                .unique()
                .filter(|method| !exhausted.contains_key(method))
                .collect_vec();
            if live.is_empty() {
                return Err(exhausted[&(Method::Learning, values)].clone());
            }
            for (method, values) in live {
                // A claim is the likeliest to succeed, so it gets the largest share.
                let share = if method == Method::Claims {
                    8 * effort
                } else {
                    effort
                };
                let result = self
                    .budget
                    .attempt(share, || self.try_method(method, &system, values));
                match (self.prover.known(subject, methods[0].1, last), result) {
                    (Some(fact), _) => return Ok(fact),
                    (_, Ok(None)) => {}
                    (_, Err(error)) if error.is_stop() => return Err(error),
                    (_, other) => {
                        let reason = other.err().map_or_else(
                            || "its claims do not describe it".to_string(),
                            |error| error.message.clone(),
                        );
                        self.prover
                            .entry(subject)
                            .exhausted
                            .insert((method, values), beyond(reason));
                    }
                }
            }
            effort = effort.saturating_mul(3);
        }
    }

    fn try_method(&mut self, method: Method, system: &System, values: bool) -> Result<()> {
        match method {
            Method::Claims => self.try_claims(system, values),
            Method::Period if !self.may_prove_period(system)? => Ok(()),
            Method::Period => self
                .prove_period(&system.subject, values, &mut PeriodSearch::default())
                .map(drop),
            Method::Learning => self.learn(system, values).map(drop),
        }
    }

    /// A proved period of a one-pile game. On failure, `progress` says how far the search came.
    pub fn prove_period(
        &mut self,
        subject: &Subject,
        values: bool,
        progress: &mut PeriodSearch,
    ) -> Result<Rc<Fact>> {
        let is_period = |fact: &&Rc<Fact>| {
            matches!(fact.description, Description::Periodic(_)) && (fact.has_values() || !values)
        };
        if let Some(known) = self.prover.entry(subject).facts.iter().find(is_period) {
            return Ok(known.clone());
        }
        let fact = self.period(subject, values, progress)?;
        let facts = &mut self.prover.entry(subject).facts;
        facts.retain(|known| !Rc::ptr_eq(known, &fact));
        facts.push(fact.clone());
        Ok(fact)
    }

    /// Says where a guessed period breaks, if that is why it is only a guess.
    pub fn explain_guess(&mut self, subject: &Subject, progress: &mut PeriodSearch) -> Result<()> {
        if progress
            .obstacle
            .as_ref()
            .is_some_and(|obstacle| obstacle.kind == ErrorKind::Disproved)
        {
            let system = self.system(subject)?;
            if let Some(place) = self.breach_in_words(&system)? {
                progress.obstacle = Some(beyond(format!(
                    "it does not last, for the rules break it at {place}"
                )));
            }
        }
        Ok(())
    }

    /// What the game's claims suggest about this subject, each with the claim's text.
    fn claimed(&mut self, subject: &Subject) -> Result<Vec<(candidates::Candidate, String)>> {
        let [(game, arity)] = &subject.parts[..] else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for (index, claim) in game.rules.claims.iter().enumerate() {
            let lower = || Lowered::claim(Evaluator::new(self.budget, None), game, *arity, index);
            let Ok(lowered) = linear::linear(self.budget, lower)? else {
                continue;
            };
            let own = candidates::candidates(&lowered.content, *arity)
                .into_iter()
                .filter(|candidate| candidate.subject == *subject);
            found.extend(own.map(|candidate| (candidate, claim.span.one_line())));
        }
        Ok(found)
    }

    fn try_claims(&mut self, system: &System, values: bool) -> Result<()> {
        for (candidate, text) in self.claimed(&system.subject)? {
            let is_enough = !values || matches!(candidate.description, Description::Value(_));
            let wording = candidate.is_whole_statement.then_some(text);
            if is_enough
                && unless_beyond(self.verify(system, candidate.description, wording))?.is_some()
            {
                break;
            }
        }
        Ok(())
    }
}
