//! Descriptions of a game's P-positions or values, and the digits in which to reason about them.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use num_integer::Roots;
use rustc_hash::FxHashMap;

use super::logic::automata::{Automaton, Digits, Numeration, Track};
use super::logic::translate::Translator;
use super::periodic::Periodic;
use super::system::System;
use super::{Subject, beyond};
use crate::answer::{MachineCheck, Repeat};
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::{Error, Result};
use crate::ir::Sequence;
use crate::linear::{Atom, Binary, Cond, Piece, Term, Var};

/// Its variables are the position's numbers. It says nothing about illegal positions.
#[derive(Clone)]
pub enum Description {
    /// The P-positions.
    Set(Cond),
    Value(Term),
    /// With `true`, its last track holds the value; otherwise it accepts the P-positions.
    Learned(Rc<Automaton>, Digits, bool),
    Periodic(Rc<Periodic>),
}

/// Why a description is right.
#[derive(Clone)]
pub enum Grounds {
    /// Not yet known to be, or else known only to whoever made it.
    Assumed,
    Theorem(Repeat),
    /// Induction over these moves, with the ranks that fall and the automata that checked it.
    Induction {
        system: Rc<System>,
        ranks: Vec<Term>,
        check: MachineCheck,
    },
}

/// Whether it has values, and the key of its digits.
type AutomatonKey = (bool, (Numeration, bool));

pub struct Fact {
    pub subject: Subject,
    pub description: Description,
    /// The description as the user wrote it, if they did.
    pub wording: Option<String>,
    /// The facts about other subjects that the description or its proof uses.
    pub uses: Facts,
    pub grounds: RefCell<Grounds>,
    /// The moves that it is about, if a statement has narrowed the game or let its parameters range.
    pub narrowed: Option<Rc<System>>,
    automata: RefCell<FxHashMap<AutomatonKey, Rc<Automaton>>>,
}

#[derive(Clone, Default)]
pub struct Facts(pub Vec<Rc<Fact>>);

impl Fact {
    pub fn new(
        subject: &Subject,
        description: Description,
        wording: Option<String>,
        uses: Facts,
    ) -> Fact {
        let (grounds, automata) = (RefCell::new(Grounds::Assumed), RefCell::default());
        Fact {
            subject: subject.clone(),
            description,
            wording,
            uses,
            grounds,
            narrowed: None,
            automata,
        }
    }

    pub fn about(
        system: &System,
        description: Description,
        wording: Option<String>,
        uses: Facts,
    ) -> Rc<Fact> {
        let is_narrowed = system.region != Cond::Const(true) || !system.parameters.is_empty();
        Rc::new(Fact {
            narrowed: is_narrowed.then(|| Rc::new(system.clone())),
            ..Fact::new(&system.subject, description, wording, uses)
        })
    }

    /// One for each of its variables.
    pub fn names(&self) -> Vec<String> {
        let (mut names, parameters) = (
            self.subject.names(),
            self.narrowed
                .as_ref()
                .map_or(&[][..], |system| &system.parameters),
        );
        names.truncate(names.len() - parameters.len());
        let own = names.into_iter().map(|name| {
            if parameters.contains(&name) {
                name + "0"
            } else {
                name
            }
        });
        own.chain(parameters.to_vec()).collect()
    }

    pub fn has_values(&self) -> bool {
        match &self.description {
            Description::Set(_) => false,
            Description::Value(_) => true,
            Description::Learned(_, _, has_values) => *has_values,
            Description::Periodic(periodic) => periodic.has_values,
        }
    }

    /// Whether it describes the positions with this `last`, or with `None` every one.
    pub fn covers(&self, last: Option<i128>) -> bool {
        match &self.description {
            Description::Periodic(periodic) if self.subject.arity() > 1 => {
                last.is_some_and(|last| last < periodic.columns.len() as i128)
            }
            _ => true,
        }
    }

    /// The value of a position that it covers; without `values`, only 0 or not.
    pub fn value(&self, numbers: &[i64], values: bool, budget: &Budget) -> Result<i64> {
        let direct = match &self.description {
            Description::Periodic(periodic) => {
                return periodic.value(numbers, values).ok_or_else(Error::overflow);
            }
            Description::Set(cond) if cond.is_computable() => {
                cond.eval(numbers).map(|is_p| i64::from(!is_p))
            }
            Description::Value(term) if Cond::Zero(term.clone()).is_computable() => {
                term.eval(numbers)
            }
            _ => None,
        };
        if let Some(value) = direct {
            return Ok(value);
        }
        budget.spend(4096)?;
        let facts = Facts(vec![
            Fact::new(
                &self.subject,
                self.description.clone(),
                None,
                self.uses.clone(),
            )
            .into(),
        ]);
        with_digits(&[], &facts, budget, |translator| {
            let (automaton, digits) = (
                self.automaton(values, translator.digits, budget)?,
                translator.digits,
            );
            match values {
                true => automaton
                    .completion(numbers, digits)
                    .and_then(|value| value.try_into().ok())
                    .ok_or_else(Error::overflow),
                false => Ok(i64::from(!automaton.accepts(numbers, digits))),
            }
        })
    }

    /// The P-positions on the tracks from 0, or with `values` each position and its value.
    pub fn automaton(
        &self,
        values: bool,
        digits: &Digits,
        budget: &Budget,
    ) -> Result<Rc<Automaton>> {
        if let Some(known) = self.automata.borrow().get(&(values, digits.key())) {
            return Ok(known.clone());
        }
        let arity = self.subject.arity().narrow::<Var>();
        let value = if values {
            Term::var(arity)
        } else {
            Term::default()
        };
        let mut translator = Translator::new(digits, &self.uses, budget);
        let automaton = match &self.description {
            Description::Learned(_, own, _) if own.key() != digits.key() => {
                return Err(beyond(format!(
                    "what is proved about {} is in {}, which do not suit the rest",
                    self.subject, own.numeration
                )));
            }
            Description::Learned(automaton, _, has_values) if *has_values == values => {
                return Ok(automaton.clone());
            }
            Description::Learned(automaton, ..) => Rc::new(translator.applied(
                automaton,
                &(0..arity).map(Term::var).chain([value]).collect_vec(),
            )?),
            Description::Set(cond) => translator.automaton(cond)?,
            Description::Value(term) => translator.automaton(&Cond::equal(term.clone(), value))?,
            Description::Periodic(periodic) => translator.automaton(&periodic.relation(
                values.then_some(value),
                arity > 1,
                budget,
            )?)?,
        };
        let automaton = Rc::new(automaton.renamed(|track| track >> (Track::BITS / 2), budget)?);
        self.automata
            .borrow_mut()
            .insert((values, digits.key()), automaton.clone());
        Ok(automaton)
    }

    fn needed_numeration(&self) -> Option<Numeration> {
        let own = match &self.description {
            Description::Set(cond) => needed_numeration(cond),
            Description::Value(term) => needed_numeration(&Cond::Zero(term.clone())),
            Description::Learned(_, digits, _) => Some(digits.numeration),
            Description::Periodic(_) => None,
        };
        own.or_else(|| self.uses.0.iter().find_map(|fact| fact.needed_numeration()))
    }

    fn is_learned(&self) -> bool {
        matches!(self.description, Description::Learned(..))
            || self.uses.0.iter().any(|fact| fact.is_learned())
    }
}

impl Description {
    pub fn is_same_formula(&self, other: &Description) -> bool {
        match (self, other) {
            (Description::Set(a), Description::Set(b)) => a == b,
            (Description::Value(a), Description::Value(b)) => a == b,
            _ => false,
        }
    }
}

impl Facts {
    pub fn covering(&self, subject: &Subject, pieces: &[Piece], values: bool) -> Option<&Rc<Fact>> {
        let last = pieces
            .last()
            .and_then(|piece| piece.fields.last()?.as_constant());
        self.0.iter().find(|fact| {
            fact.subject == *subject && (fact.has_values() || !values) && fact.covers(last)
        })
    }

    pub fn with(&self, fact: &Rc<Fact>) -> Facts {
        Facts([fact].into_iter().chain(&self.0).cloned().collect())
    }
}

/// The only digits in which a condition has an automaton, if it is not just any.
pub fn needed_numeration(cond: &Cond) -> Option<Numeration> {
    let mut needed = None;
    cond.any_atom(&mut |atom| {
        needed = match atom {
            Atom::Root(_, radicand) => Some(Numeration::Ostrowski(*radicand)),
            Atom::Binary(Binary::Xor | Binary::BitAnd | Binary::BitOr, ..) => {
                needed.or(Some(Numeration::Base(2)))
            }
            _ => needed,
        };
        false
    });
    cond.any_cond(&mut |cond| {
        needed = match cond {
            Cond::In(_, Sequence::Fibonacci) => Some(Numeration::Ostrowski(5)),
            Cond::In(_, Sequence::Powers(power)) => {
                needed.or(Some(Numeration::Base(least_base(*power))))
            }
            _ => needed,
        };
        false
    });
    needed
}

/// The least number of which this one is a power.
pub fn least_base(power: i64) -> i64 {
    (1..63)
        .rev()
        .map(|exponent| (power.nth_root(exponent), exponent))
        .find(|(root, exponent)| root.pow(*exponent) == power)
        .map_or(power, |(root, _)| root)
}

/// Runs `work` in digits that suit the conditions and facts. Either order of reading may be far
/// cheaper than the other, so the two take turns under a growing budget.
pub fn with_digits<T>(
    conds: &[Cond],
    facts: &Facts,
    budget: &Budget,
    work: impl FnMut(&mut Translator) -> Result<T>,
) -> Result<T> {
    with_digits_from(1 << 21, conds, facts, budget, work)
}

/// The same, where reading from the top digit gets `effort` steps before the other order is tried.
pub fn with_digits_from<T>(
    mut effort: u64,
    conds: &[Cond],
    facts: &Facts,
    budget: &Budget,
    mut work: impl FnMut(&mut Translator) -> Result<T>,
) -> Result<T> {
    let needed = facts
        .0
        .iter()
        .filter_map(|fact| fact.needed_numeration())
        .chain(conds.iter().filter_map(needed_numeration));
    let numeration = needed
        .min_by_key(|numeration| *numeration == Numeration::Base(2))
        .unwrap_or(Numeration::Base(2));
    let orders = if facts.0.iter().any(|fact| fact.is_learned()) {
        1
    } else {
        2
    };
    let choices = [false, true]
        .into_iter()
        .take(orders)
        .filter_map(|low_first| Digits::new(numeration, low_first))
        .collect_vec();
    let mut translators = choices
        .iter()
        .map(|digits| Translator::new(digits, facts, budget))
        .collect_vec();
    match &mut translators[..] {
        [] => {
            return Err(beyond(format!(
                "it needs {numeration}, which are too many for an automaton"
            )));
        }
        [only] => return work(only),
        _ => {}
    }
    loop {
        for translator in &mut translators {
            if let Some(result) = budget.attempt(effort, || work(translator))? {
                return Ok(result);
            }
        }
        effort = effort.saturating_mul(2);
    }
}
