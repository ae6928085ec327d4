//! What has been proved, and why, as data for an answer.

use std::rc::Rc;

use itertools::Itertools;

use super::theorems;
use crate::answer::{
    Content, Induction, Lemma, MachineCheck, PPositions, Pattern, Proof, ProofStep,
};
use crate::error::Result;
use crate::linear::{Atom, Cond, Term, Var};
use crate::prove::fact::{Description, Fact, Grounds, with_digits};
use crate::prove::logic::automata::Numeration;
use crate::prove::logic::translate::Translator;
use crate::prove::periodic::Column;
use crate::prove::system::{System, SystemMove};
use crate::prove::{Inquiry, unless_beyond};

/// More cases than this are left to the machine.
const MOST_CASES: i128 = 24;
const MOST_LISTED: usize = 6;

pub fn machine_check(numeration: Numeration, states: usize) -> MachineCheck {
    MachineCheck {
        digits: numeration.to_string(),
        states,
    }
}

impl Column {
    fn p_positions(&self, pile: &str) -> PPositions {
        let outcomes = self.outcomes();
        let remainders = outcomes
            .pattern()
            .into_iter()
            .positions(|value| value == 0)
            .map(|remainder| remainder as i64)
            .collect();
        let (extra, missing) = outcomes
            .exceptions()
            .into_iter()
            .partition(|&pile| outcomes.values[pile as usize] == 0);
        PPositions {
            pile: pile.to_string(),
            modulus: outcomes.shape.period,
            remainders,
            missing,
            extra,
        }
    }

    /// `pile` is the name of the pile.
    pub fn shown(&self, pile: &str) -> Pattern {
        Pattern {
            periodicity: self.shape,
            values: self
                .values
                .iter()
                .map(|&value| value.try_into().ok())
                .collect(),
            p_positions: self.p_positions(pile),
        }
    }
}

impl Fact {
    pub fn lemma(&self) -> Lemma {
        let names = self.subject.names();
        let content = match (&self.wording, &self.description) {
            (_, Description::Periodic(periodic)) => Content::Period(
                periodic.columns[0].shape,
                periodic.columns[0].p_positions(&names[0]),
            ),
            (Some(text), _) => Content::Formula(text.clone()),
            (_, Description::Set(cond)) => Content::Formula(format!("P iff {}", cond.text(&names))),
            (_, Description::Value(term)) => {
                Content::Formula(format!("g == {}", term.text(&names)))
            }
            (_, Description::Learned(automaton, digits, _)) => {
                Content::Automaton(machine_check(digits.numeration, automaton.state_count()))
            }
        };
        Lemma {
            subject: self.subject.to_string(),
            has_values: self.has_values(),
            content,
        }
    }
}

/// The parts of an induction that name particular positions and moves.
#[derive(Default)]
struct Details {
    terminal: Vec<Vec<i128>>,
    leaving: Vec<(String, Vec<i128>)>,
    entering: Vec<(String, Option<Vec<i128>>)>,
}

impl Inquiry<'_> {
    /// A fact for later steps to use, with its proof in brief.
    pub(super) fn lemma_step(&mut self, fact: &Rc<Fact>) -> Result<ProofStep> {
        let steps = vec![self.argument(fact, &fact.subject.names(), 0)?];
        Ok(ProofStep::Lemma(fact.lemma(), Some(Proof { steps })))
    }

    /// Why a fact holds. With some `effort`, it names the terminal positions and the moves.
    pub fn argument(
        &mut self,
        fact: &Rc<Fact>,
        names: &[String],
        effort: u64,
    ) -> Result<ProofStep> {
        let (ranks, check) = match fact.grounds.borrow().clone() {
            Grounds::Induction {
                ranks,
                numeration,
                states,
            } => (ranks, machine_check(numeration, states)),
            Grounds::Theorem(repeat) => return Ok(ProofStep::Repeat(repeat)),
            Grounds::Assumed => unreachable!("only proved facts are kept"),
        };
        let (system, facts) = (self.system(&fact.subject)?, fact.uses.with(fact));
        let find = || {
            with_digits(&system.conditions(), &facts, self.budget, |translator| {
                details(&system, fact, names, translator)
            })
        };
        let found = match effort {
            0 => None,
            _ => unless_beyond(self.budget.attempt(effort, find))?.flatten(),
        };
        let Details {
            terminal,
            leaving,
            entering,
        } = found.unwrap_or_default();
        Ok(ProofStep::Induction(Induction {
            names: names.to_vec(),
            ranks: ranks.iter().map(|rank| rank.text(names)).collect(),
            terminal,
            leaving,
            entering,
            check,
            has_values: fact.has_values(),
            misere: fact.subject.misere,
        }))
    }
}

fn details(
    system: &System,
    fact: &Fact,
    names: &[String],
    translator: &mut Translator,
) -> Result<Details> {
    let mut details = Details {
        terminal: terminal_positions(system, translator)?,
        ..Details::default()
    };
    let Description::Set(set) = &fact.description else {
        return Ok(details);
    };
    let modulus = theorems::modulus(std::slice::from_ref(set));
    let only_remainders = !set.any_cond(&mut |cond| match cond {
        Cond::AtLeastZero(term) | Cond::Zero(term) => term
            .parts
            .iter()
            .any(|(atom, _)| !matches!(atom, Atom::Mod(..))),
        other => matches!(other, Cond::In(..) | Cond::IsP(..)),
    });
    if !only_remainders
        || modulus
            .checked_pow(system.arity as u32)
            .is_none_or(|cases| cases > MOST_CASES)
        || modulus == 1
    {
        return Ok(details);
    }
    for class in (0..system.arity)
        .map(|_| 0..modulus)
        .multi_cartesian_product()
    {
        let in_class = Cond::all(
            class
                .iter()
                .zip(0..)
                .map(|(&remainder, var)| Cond::zero(Term::var(var).modulo(modulus) - remainder)),
        );
        let (name, here) = (
            in_class.text(names),
            Cond::all([system.legal.clone(), in_class, !system.is_terminal()]),
        );
        if !translator.is_possible([here.clone()])? {
            continue;
        }
        if set.eval(
            &class
                .iter()
                .map(|&remainder| remainder as i64)
                .collect_vec(),
        ) == Some(false)
        {
            details
                .entering
                .push((name, uniform_move(system, &here, translator)?));
        } else if system.arity == 1
            && system
                .moves
                .iter()
                .all(|each| system.own_targets(each).len() == 1)
        {
            let remainder = translator.fresh(&Term::var(0));
            let leaves = system.some_move(|each| {
                Cond::equal(
                    each.target[0].fields[0].modulo(modulus),
                    Term::var(remainder),
                )
            });
            let (_, reached) = translator.solutions(
                &Cond::exists(vec![0], Cond::all([here, leaves])),
                &[remainder],
                MOST_CASES as usize,
            )?;
            details.leaving.push((name, reached.concat()));
        }
    }
    Ok(details)
}

/// The positions with no move, if they are few.
fn terminal_positions(system: &System, translator: &mut Translator) -> Result<Vec<Vec<i128>>> {
    let (vars, terminal) = (
        system.vars(),
        Cond::all([system.legal.clone(), system.is_terminal()]),
    );
    let total = vars
        .iter()
        .fold(Term::default(), |sum, &var| sum + Term::var(var));
    if vars.is_empty()
        || translator
            .bound(&terminal, &vars, &total)?
            .is_none_or(|bound| bound > 1 << 60)
    {
        return Ok(Vec::new());
    }
    let (count, positions) = translator.solutions(&terminal, &vars, MOST_LISTED)?;
    Ok(if count <= MOST_LISTED as u128 {
        positions
    } else {
        Vec::new()
    })
}

/// Amounts that win from every position that meets a condition.
fn uniform_move(
    system: &System,
    here: &Cond,
    translator: &mut Translator,
) -> Result<Option<Vec<i128>>> {
    let vars = system.vars();
    let amounts: Vec<Var> = vars
        .iter()
        .map(|&var| translator.fresh(&Term::var(var)))
        .collect();
    let wins = system.some_move(|each: &SystemMove| match &system.own_targets(each)[..] {
        [target] => {
            let takes = target
                .iter()
                .zip(&amounts)
                .zip(0..)
                .map(|((new, &amount), var)| {
                    Cond::equal(new.clone() + Term::var(amount), Term::var(var))
                });
            Cond::all(takes.chain([Cond::is_p(&each.target, system.subject.misere)]))
        }
        _ => Cond::Const(false),
    });
    let always_wins = !Cond::exists(vars, Cond::all([here.clone(), !wins]));
    translator.least(&always_wins, &amounts)
}
