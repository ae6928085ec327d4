//! A proof in the words that a student would hand in.

use std::rc::Rc;

use itertools::Itertools;

use super::theorems;
use crate::error::{Result, counted};
use crate::linear::{Atom, Cond, Term, Var};
use crate::prove::fact::{Description, Fact, Grounds, with_digits};
use crate::prove::logic::automata::Numeration;
use crate::prove::logic::translate::Translator;
use crate::prove::periodic::Column;
use crate::prove::system::{System, SystemMove};
use crate::prove::{Inquiry, unless_beyond};
use crate::theory::Periodicity;

/// More cases than this are left to the machine.
const MOST_CASES: i128 = 24;
const MOST_LISTED: usize = 6;

pub fn machine_check(numeration: Numeration, states: usize) -> String {
    format!(
        "That was checked for all numbers at once, by automata that read their {numeration} (the \
         largest has {}).",
        counted(states, "state")
    )
}

/// "0, 2 or 5".
fn alternatives<T: std::fmt::Display>(items: &[T], last_word: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.to_string(),
        [others @ .., last] => format!("{} {last_word} {last}", others.iter().format(", ")),
    }
}

fn shortened(numbers: &[i64], last_word: &str) -> String {
    match numbers.len() {
        0..=40 => alternatives(numbers, last_word),
        count => format!(
            "{}, … {last_word} {} ({count} in all)",
            numbers[..20].iter().format(", "),
            numbers[count - 1]
        ),
    }
}

impl Column {
    /// "n mod 7 is 0 or 3".
    pub fn p_positions(&self, n: &str) -> String {
        let outcomes = self.outcomes();
        let (period, pattern) = (outcomes.shape.period, outcomes.pattern());
        let remainders = pattern
            .iter()
            .positions(|&value| value == 0)
            .map(|remainder| remainder as i64)
            .collect_vec();
        let (extra, missing): (Vec<i64>, Vec<i64>) = outcomes
            .exceptions()
            .into_iter()
            .partition(|&pile| outcomes.values[pile as usize] == 0);
        let mut text = match (&remainders[..], period) {
            ([], _) if extra.is_empty() => return "there are none".to_string(),
            ([], _) => return format!("only {n} = {}", shortened(&extra, "and")),
            (_, 1) => format!("every {n}"),
            ([0], 2) => format!("{n} is even"),
            ([1], 2) => format!("{n} is odd"),
            _ => format!("{n} mod {period} is {}", shortened(&remainders, "or")),
        };
        if !missing.is_empty() {
            text += &format!(", but not {n} = {}", shortened(&missing, "or"));
        }
        if !extra.is_empty() {
            text += &format!(", and also {n} = {}", shortened(&extra, "and"));
        }
        text
    }
}

/// What a fact says, in a phrase.
pub fn summary(fact: &Fact) -> String {
    let names = fact.subject.names();
    match (&fact.wording, &fact.description) {
        (_, Description::Periodic(periodic)) => {
            let Periodicity {
                period,
                preperiod,
                saltus,
            } = periodic.columns[0].shape;
            let rise = if saltus > 0 {
                format!(", rising by {saltus}")
            } else {
                String::new()
            };
            let what = if periodic.has_values {
                "values"
            } else {
                "outcomes"
            };
            format!(
                "the {what} have period {period}{rise} from {} = {preperiod} on (P-positions: {})",
                names[0],
                periodic.columns[0].p_positions(&names[0])
            )
        }
        (Some(text), _) => format!("`{text}`"),
        (_, Description::Set(cond)) => format!("`P iff {}`", cond.text(&names)),
        (_, Description::Value(term)) => format!("`g == {}`", term.text(&names)),
        (_, Description::Learned(automaton, digits, values)) => format!(
            "the {} are given by an automaton with {} that reads {}, inferred from a table",
            if *values { "values" } else { "P-positions" },
            counted(automaton.state_count(), "state"),
            digits.numeration
        ),
    }
}

/// The parts of an argument about P-positions that name particular positions and moves.
#[derive(Default)]
struct Details {
    terminal: Option<String>,
    leaving: Vec<String>,
    entering: Vec<String>,
}

impl Inquiry<'_> {
    /// Why a fact holds. With some `effort`, it names the terminal positions and the moves.
    pub fn argument(
        &mut self,
        fact: &Rc<Fact>,
        names: &[String],
        effort: u64,
    ) -> Result<Vec<String>> {
        let (ranks, checked) = match fact.grounds.borrow().clone() {
            Grounds::Induction {
                ranks,
                numeration,
                states,
            } => (ranks, machine_check(numeration, states)),
            Grounds::Theorem(argument) => return Ok(argument),
            Grounds::Assumed => unreachable!("only proved facts are kept"),
        };
        let system = self.system(&fact.subject)?;
        let facts = fact.uses.with(fact);
        let find = || {
            with_digits(&system.conditions(), &facts, self.budget, |translator| {
                details(&system, fact, names, translator)
            })
        };
        let details = if effort > 0 {
            unless_beyond(self.budget.attempt(effort, find))?.flatten()
        } else {
            None
        }
        .unwrap_or_default();
        let ending = match &ranks.iter().map(|rank| rank.text(names)).collect_vec()[..] {
            [] => "no move stays in this game".to_string(),
            [rank] => format!("every move lowers {rank}, which cannot fall for ever"),
            ranks => format!(
                "every move lowers the list ({}) in dictionary order, and it cannot fall for ever",
                ranks.join(", ")
            ),
        };
        let terminal = details
            .terminal
            .map(|which| format!(" ({which})"))
            .unwrap_or_default();
        let misere = fact.subject.misere;
        let mut steps = vec![format!("Play always ends: {ending}.")];
        if fact.has_values() {
            steps.push(format!(
                "1. Each position with no move{terminal} gets the value {}.",
                u8::from(misere)
            ));
            steps.push("2. No move leads to a position with the same value.".to_string());
            steps.push(
                "3. For each smaller value, some move leads to a position that has it.".to_string(),
            );
            steps.push(format!(
                "{checked} So each value is the mex of its options' values, and by induction it \
                 is g."
            ));
            return Ok(steps);
        }
        let colon = |lines: &[String]| if lines.is_empty() { "." } else { ":" };
        steps.push(format!(
            "1. Each position with no move{terminal} is {} the set.",
            if misere { "outside" } else { "in" }
        ));
        steps.push(format!(
            "2. No move joins two positions of the set{}",
            colon(&details.leaving)
        ));
        steps.extend(details.leaving.iter().map(|line| format!("   {line}")));
        steps.push(format!(
            "3. From every other position{}, some move leads into the set{}",
            if misere { " that has a move" } else { "" },
            colon(&details.entering)
        ));
        steps.extend(details.entering.iter().map(|line| format!("   {line}")));
        steps.push(format!(
            "{checked} So by induction, the set is exactly the P-positions."
        ));
        Ok(steps)
    }
}

fn details(
    system: &System,
    fact: &Fact,
    names: &[String],
    translator: &mut Translator,
) -> Result<Details> {
    let mut details = Details {
        terminal: terminal_positions(system, names, translator)?,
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
            let words = uniform_move(system, &here, names, translator)?;
            details.entering.push(format!(
                "if {name}, {}",
                words.unwrap_or_else(|| "the move depends on the position".to_string())
            ));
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
            details.leaving.push(format!(
                "if {name}, a move leaves the remainder {}",
                alternatives(&reached.concat(), "or")
            ));
        }
    }
    Ok(details)
}

/// The positions with no move, if they are few.
fn terminal_positions(
    system: &System,
    names: &[String],
    translator: &mut Translator,
) -> Result<Option<String>> {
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
        return Ok(None);
    }
    let (count, positions) = translator.solutions(&terminal, &vars, MOST_LISTED)?;
    let tuple = |texts: Vec<String>| {
        if texts.len() == 1 {
            texts.concat()
        } else {
            format!("({})", texts.join(", "))
        }
    };
    let positions = positions
        .iter()
        .map(|numbers| tuple(numbers.iter().map(i128::to_string).collect()))
        .collect_vec();
    Ok((1..=MOST_LISTED as u128).contains(&count).then(|| {
        format!(
            "{} = {}",
            tuple(names.to_vec()),
            alternatives(&positions, "or")
        )
    }))
}

/// Amounts that win from every position that meets a condition, in words.
fn uniform_move(
    system: &System,
    here: &Cond,
    names: &[String],
    translator: &mut Translator,
) -> Result<Option<String>> {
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
    Ok(translator
        .least(&always_wins, &amounts)?
        .map(|amounts| match &amounts[..] {
            [amount] => format!("take {amount}"),
            _ => {
                let legs = amounts
                    .iter()
                    .zip(names)
                    .filter(|(amount, _)| **amount > 0)
                    .map(|(amount, name)| format!("{amount} from {name}"));
                format!("take {}", legs.format(" and "))
            }
        }))
}
