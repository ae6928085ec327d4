//! The descriptions that make the shortest working, and a rule of play that no formula of the language can state.

use std::rc::Rc;

use itertools::Itertools;

use super::fact::{Facts, with_digits};
use super::logic::automata::Automaton;
use super::{Inquiry, Subject, beyond};
use crate::casts::Narrow;
use crate::error::Result;
use crate::linear::{Cond, Term};
use crate::prove::fact::Grounds;
use crate::prove::{Description, Fact, Findings, Goal, PeriodSearch, unless_beyond};

/// A pile is written with the digits 0 and 1, as a sum. To take its least term wins, and nothing else wins if that is not allowed.
pub struct LeastTerm {
    pub digits: String,
    /// Falling.
    pub terms: Vec<i64>,
}

/// A longer period is no shorter working than a table.
const LONGEST_TABLE: usize = 1 << 11;

impl Inquiry<'_> {
    /// The proved description that is easiest to work with by hand. Each way to find one gets `effort` steps, once.
    pub fn plainest(
        &mut self,
        subject: &Subject,
        values: bool,
        effort: u64,
    ) -> Result<Option<Rc<Fact>>> {
        let (budget, is_new) = (
            self.budget,
            !self.prover.entry(subject).taught.contains(&values),
        );
        if let Some(system) = unless_beyond(self.system(subject))?.filter(|_| is_new) {
            let values = values || system.needs_values();
            let mut search = PeriodSearch {
                max_heap: Some(LONGEST_TABLE),
                ..PeriodSearch::default()
            };
            unless_beyond(budget.attempt(effort, || {
                let has_theorem = subject.one_pile().is_some() && self.theorem(&system)?.is_some();
                has_theorem
                    .then(|| self.prove_period(subject, true, &mut search))
                    .transpose()
            }))?;
            if self.plainest_known(subject, values).is_none() {
                unless_beyond(budget.attempt(effort, || self.try_claims(&system, values)))?;
            }
            if self.plainest_known(subject, values).is_none() {
                let goal = Goal {
                    names: subject.names(),
                    pieces: subject.pieces(),
                    misere: subject.misere,
                    legal: Some(system.legal.clone()),
                };
                unless_beyond(budget.attempt(effort, || {
                    self.find_formulas(&goal, &mut Findings::default())
                }))?;
            }
        }
        self.prover.entry(subject).taught.insert(values);
        Ok(self.plainest_known(subject, values))
    }

    fn plainest_known(&mut self, subject: &Subject, values: bool) -> Option<Rc<Fact>> {
        let rank = |fact: &Rc<Fact>| match &fact.description {
            _ if values && !fact.has_values() => None,
            Description::Periodic(_) if matches!(*fact.grounds.borrow(), Grounds::Theorem(_)) => {
                Some(0)
            }
            Description::Value(term) if term.wrapped().is_computable() => Some(1),
            Description::Periodic(_) => Some(2),
            Description::Set(cond) if cond.is_computable() => Some(3),
            _ => None,
        };
        self.prover
            .entry(subject)
            .facts
            .iter()
            .filter(|fact| rank(fact).is_some())
            .min_by_key(|fact| rank(fact))
            .cloned()
    }

    /// Fails unless the rule is proved for every pile above 0 and every `last`.
    pub fn least_term(&mut self, subject: &Subject, pile: i64) -> Result<LeastTerm> {
        let system = self.system(subject)?;
        let facts = Facts(vec![self.describe(subject, false, None)?]);
        let (n, budget) = (Term::var(0), self.budget);
        with_digits(&system.conditions(), &facts, budget, |translator| {
            let digits = translator.digits;
            if digits.radix() != 2
                || digits.low_first
                || system
                    .moves
                    .iter()
                    .any(|each| system.own_targets(each).len() != 1)
            {
                return Err(beyond("its digits are not those of a sum"));
            }
            let least = Term::var(translator.fresh(&n));
            let takes_it = |then: &dyn Fn(Cond) -> Cond| {
                system.some_move(|each| {
                    Cond::all([
                        Cond::equal(each.target[0].fields[0].clone() + least.clone(), n.clone()),
                        then(Cond::is_p(&each.target, subject.misere)),
                    ])
                })
            };
            let breaks = Cond::any([
                Cond::iff(
                    Cond::is_p(&subject.pieces(), subject.misere),
                    takes_it(&|_| Cond::Const(true)),
                ),
                takes_it(&|is_p| !is_p),
            ]);
            let is_least = translator.applied(
                &Automaton::last_one(digits, budget)?,
                &[n.clone(), least.clone()],
            )?;
            if !is_least
                .and(
                    &*translator.automaton(&Cond::all([system.legal.clone(), breaks]))?,
                    budget,
                )?
                .is_empty()
            {
                return Err(beyond("the least term does not decide it"));
            }
            let length = digits.length_of(pile.into());
            let places = digits
                .write(pile.into(), length)
                .into_iter()
                .zip(digits.worths(length).remove(1).into_iter().rev());
            let terms = places
                .filter(|(digit, _)| *digit == 1)
                .map(|(_, worth)| worth.narrow::<i64>())
                .collect_vec();
            Ok(LeastTerm {
                digits: digits.numeration.to_string(),
                terms,
            })
        })
    }
}
