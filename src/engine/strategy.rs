//! Choosing between search and proof. Search goes first, so a small question never waits for the
//! prover; as search on one game adds up, the prover gets a share of the same cost.

use std::rc::Rc;

use super::Engine;
use crate::answer::Basis;
use crate::assumptions::doubt;
use crate::budget::Budget;
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Evaluator;
use crate::ir::{Instance, Part, Position, Reliance};
use crate::linear::Form;
use crate::prove::{Description, Fact, Inquiry, Samples, Subject, beyond};
use crate::solve::{Attempt, Solver, VAST_PILE, Want, out_of_reach};
use crate::theory::{Grundy, Outcome};

/// From a pile of this size, a search that does not end at once is likely to be long.
const LARGE_PILE: i64 = 1 << 24;

/// With so many small piles, search is far likelier to succeed than a proof.
const MANY_PILES: usize = 8;

/// The search that one subject has had, and what it may have before the prover's next turn.
#[derive(Clone, Copy)]
pub(super) struct Account {
    spent: u64,
    allowance: u64,
    /// The most that the prover has been given without success.
    proof_effort: u64,
}

impl Default for Account {
    fn default() -> Account {
        Account {
            spent: 0,
            allowance: effort::FIRST_SEARCH,
            proof_effort: 0,
        }
    }
}

pub(super) fn has_large_pile(part: &Part) -> bool {
    part.fields.iter().any(|&field| field >= LARGE_PILE)
}

struct Sampler<'s> {
    solver: &'s mut Solver,
    budget: &'s Budget,
}

impl Samples for Sampler<'_> {
    fn form(&mut self, game: &Rc<Instance>, arity: usize) -> Result<Rc<Form>> {
        let form = self.solver.form(game, arity, self.budget)?;
        match Reliance::of_game(
            game.rules
                .stands_for
                .as_ref()
                .map_or(game, |origin| &origin.game),
            &self.budget.assumptions,
        ) {
            Some(source) => Err(beyond(doubt(&source))),
            None => Ok(form),
        }
    }

    fn read(
        &mut self,
        first: &Part,
        misere: bool,
        values: bool,
        most: usize,
        table: &mut Vec<i64>,
    ) {
        let start = table.len();
        self.solver.read(
            first,
            misere,
            if values { Want::Value } else { Want::Outcome },
            most,
            table,
        );
        if !values {
            table[start..]
                .iter_mut()
                .for_each(|value| *value = 1.min(*value));
        }
    }

    fn value(&mut self, parts: &[Part], misere: bool, values: bool) -> Result<Option<i64>> {
        self.budget.spend(24)?;
        for part in parts {
            if !Evaluator::for_rules(self.budget).is_legal(part)? {
                return Ok(None);
            }
        }
        if let [part] = parts
            && let Some(origin) = &part.game.rules.stands_for
        {
            let Some((own, mover)) = part.stood_for(origin) else {
                return Ok(None);
            };
            return match (
                values,
                self.solver.partizan.outcome(
                    std::slice::from_ref(&own),
                    mover,
                    misere,
                    self.budget,
                )?,
            ) {
                (true, _) => Err(beyond(format!("`{}` has no Grundy values", own.game))),
                (_, Outcome::D) => Err(beyond(format!("{own} can be a draw"))),
                (_, outcome) => Ok(Some((outcome == Outcome::N).into())),
            };
        }
        match self.solver.solve(
            parts,
            misere,
            if values { Want::Value } else { Want::Outcome },
            self.budget,
        )? {
            Grundy::Finite(value) => Ok(Some(if values { value } else { value.min(1) })),
            Grundy::Infinite(_) => Err(beyond(format!(
                "play from {} can go on for ever",
                Position::of(parts, misere)
            ))),
        }
    }
}

impl Engine {
    /// Lets the prover work for about `steps` steps; `None` means that they ran out.
    pub(super) fn inquire<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Inquiry) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut sampler = Sampler {
            solver: &mut self.solver,
            budget: &self.budget,
        };
        self.budget.attempt(steps, || {
            work(&mut self.prover.inquiry(&mut sampler, &self.budget))
        })
    }

    /// The value of one part, or of a misère sum.
    pub(super) fn solve(
        &mut self,
        parts: &[Part],
        misere: bool,
        want: Want,
    ) -> Result<(Grundy, Basis)> {
        let key = (Subject::of_parts(parts, misere), want == Want::Value);
        let last = parts
            .last()
            .and_then(|part| part.fields.last())
            .map(|&last| last.into());
        let mut account = self.accounts.get(&key).copied().unwrap_or_default();
        loop {
            if let Some(fact) = self.fact_in_use(&key, account, last) {
                return self.by_fact(&fact, parts, want);
            }
            let before = self.budget.steps();
            let allowed = if account.proof_effort >= effort::UNASKED_PROOF {
                u64::MAX
            } else {
                account.allowance.saturating_sub(account.spent)
            };
            let is_vast = parts
                .iter()
                .flat_map(|part| &part.fields)
                .any(|&field| field >= VAST_PILE);
            let allowed = if is_vast {
                allowed.min(effort::VAST_SEARCH)
            } else {
                allowed
            };
            let found = self
                .solver
                .attempt(allowed, parts, (misere, want), &self.budget);
            let is_tabling = matches!(found, Ok(Attempt::Unfinished { is_tabling: true }));
            let refusal = match found {
                Ok(Attempt::Solved(value)) => {
                    if self.budget.steps() > before {
                        account.spent += self.budget.steps() - before;
                        self.accounts.insert(key, account);
                    }
                    return Ok((value, Basis::Search));
                }
                Ok(Attempt::Unfinished { .. }) => (allowed == effort::VAST_SEARCH && is_vast)
                    .then(|| out_of_reach(Position::of(parts, misere))),
                Err(error) if matches!(error.kind, ErrorKind::Limit | ErrorKind::Memory) => {
                    Some(error)
                }
                Err(error) => return Err(error),
            };
            if refusal
                .as_ref()
                .is_some_and(|error| error.kind == ErrorKind::Memory)
            {
                self.forget();
            }
            let least_effort = match parts.iter().any(has_large_pile) {
                true => account.allowance.min(effort::LEAST_PROOF) * 8,
                false => effort::LEAST_PROOF,
            };
            let is_crowded = key.0.arity() >= MANY_PILES && !parts.iter().any(has_large_pile);
            // A table is sure to end, and its steps are quick ones, so the prover gets less beside it.
            let effort = match refusal {
                Some(_) => effort::UNASKED_PROOF,
                None if is_tabling || is_crowded => {
                    (account.allowance / 32).min(effort::UNASKED_PROOF)
                }
                None => (account.allowance / 8).clamp(least_effort, effort::UNASKED_PROOF),
            };
            let mut obstacle = None;
            if effort > account.proof_effort
                || refusal.is_some() && account.proof_effort == u64::MAX
            {
                account.proof_effort =
                    match self.inquire(effort, |inquiry| inquiry.describe(&key.0, key.1, last)) {
                        Ok(Some(_)) => 0,
                        Ok(None) => effort,
                        Err(error) if error.is_stop() => return Err(error),
                        Err(error) => {
                            obstacle = error.is_beyond().then(|| error.message.clone());
                            u64::MAX
                        }
                    };
            }
            (account.spent, account.allowance) =
                (account.allowance, account.allowance.saturating_mul(4));
            self.accounts.insert(key.clone(), account);
            if let Some(refusal) =
                refusal.filter(|_| self.prover.known(&key.0, key.1, last).is_none())
            {
                return Err(self.refused(refusal, parts, misere, want, obstacle));
            }
        }
    }

    /// A proved fact, once search has cost too much.
    fn fact_in_use(
        &self,
        (subject, values): &(Subject, bool),
        account: Account,
        last: Option<i128>,
    ) -> Option<Rc<Fact>> {
        (account.allowance > effort::FIRST_SEARCH)
            .then(|| self.prover.known(subject, *values, last))?
    }

    /// Adds the values that need no more search, of up to `most` positions: a legal one whose value
    /// has been found, and those with a larger last number.
    pub(super) fn read_on(
        &mut self,
        part: &Part,
        misere: bool,
        want: Want,
        most: usize,
        values: &mut Vec<i64>,
    ) -> Result<()> {
        let key = (
            Subject::of_parts(std::slice::from_ref(part), misere),
            want == Want::Value,
        );
        let account = self.accounts.get(&key).copied().unwrap_or_default();
        let Some(fact) = self
            .fact_in_use(&key, account, None)
            .filter(|_| part.game.rules.requires.is_empty())
        else {
            self.solver.read(part, misere, want, most, values);
            return Ok(());
        };
        let (mut numbers, last) = (part.fields.clone(), part.fields.len() - 1);
        for number in (part.fields[last]..=i64::MAX).take(most) {
            numbers[last] = number;
            match fact.value(&numbers, key.1, &self.budget) {
                Err(error) if !error.is_stop() => break,
                value => values.push(value?),
            }
        }
        Ok(())
    }

    pub(super) fn by_fact(
        &mut self,
        fact: &Fact,
        parts: &[Part],
        want: Want,
    ) -> Result<(Grundy, Basis)> {
        let numbers: smallvec::SmallVec<[i64; 8]> = parts
            .iter()
            .flat_map(|part| part.fields.iter().copied())
            .collect();
        let basis = if matches!(fact.description, Description::Periodic(_)) {
            Basis::Period
        } else {
            Basis::Proof
        };

        self.budget.spend(32)?;
        fact.value(&numbers, want == Want::Value, &self.budget)
            .map(|value| (Grundy::Finite(value), basis))
    }

    /// Adds what would help, and what an unproved claim would give.
    fn refused(
        &mut self,
        error: Error,
        parts: &[Part],
        misere: bool,
        want: Want,
        obstacle: Option<String>,
    ) -> Error {
        let mut help = vec![match obstacle {
            Some(reason) => format!("there is no proof to fall back on: {reason}"),
            None => "no period or formula was proved in the time allowed for one".to_string(),
        }];
        if let [part] = parts
            && misere == part.game.rules.misere
        {
            help.extend(super::claims::claimed_answers(self, part, want));
            if part.game.rules.claims.is_empty() && error.kind == ErrorKind::Limit {
                let period = if part.game.rules.is_one_pile() {
                    "`period` looks further, and "
                } else {
                    ""
                };
                help.push(format!(
                    "{period}a `claim` that can be proved would answer it"
                ));
            }
        }
        help.extend(error.help.clone());
        error.help(help.join("\n"))
    }
}
