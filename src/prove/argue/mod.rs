//! Arguments that a person can check. Each form is recognised from the shape of the rules and the
//! formula, and each of its facts is decided afresh, so an argument is a proof by itself.

mod cases;
mod cells;
mod cover;
mod disguise;
mod identities;
mod lemmas;
mod lines;
pub mod lists;
pub mod notebook;
mod options;
mod plays;
mod residue;
mod stage;

use std::rc::Rc;

use itertools::Itertools;

use super::fact::{Description, Fact, Facts, Grounds};
use super::system::System;
use super::{Inquiry, PeriodSearch, Subject, mentioned, unless_beyond};
use crate::answer::{Framing, Ground, MachineCheck, Proof, ProofStep, ProofStyle, Repeat, Theorem};
use crate::error::Result;
use crate::linear::{Atom, Binary, Cond, Lowered, Term};
use lemmas::Lemmas;
use notebook::{Notebook, no_argument};
use stage::Stage;

pub use lemmas::Formula;
pub use lines::Pairs;

/// A longer table is no longer one that a reader could work out.
const LONGEST_TABLE: usize = 400;
/// Where cases take more steps than this, a table and its period make the shorter argument.
const FEW_STEPS: usize = 24;

/// A form of argument. It fails as beyond the prover if it does not fit.
type Form<'f> = &'f dyn Fn(&mut Stage) -> Result<()>;

/// A true statement, with the facts about games that make it so.
pub struct Checked {
    /// With the cases that are not meant counted as true.
    pub statement: Cond,
    pub names: Vec<String>,
    pub facts: Facts,
    pub check: Option<MachineCheck>,
}

impl Checked {
    pub fn new(
        statement: &Lowered<Cond>,
        names: &[String],
        facts: Facts,
        check: Option<MachineCheck>,
    ) -> Checked {
        Checked {
            statement: Cond::any([statement.illegal.clone(), statement.content.clone()]),
            names: names.to_vec(),
            facts,
            check,
        }
    }

    pub fn machine_proof(&self) -> Proof {
        let lemmas = in_order(&self.facts)
            .iter()
            .map(|fact| fact.lemma())
            .collect();
        Proof {
            lemmas,
            check: self.check.clone(),
            ..Proof::machine()
        }
    }

    /// The statement's names for a subject's numbers, if it has a different one for each.
    fn names_for(&self, subject: &Subject) -> Option<Vec<String>> {
        let outcomes = self.statement.conds().filter_map(|cond| {
            if let Cond::IsP(pieces, misere) = cond {
                Some((pieces, misere))
            } else {
                None
            }
        });
        let values = self.statement.atoms().filter_map(|atom| {
            if let Atom::Grundy(pieces, misere) = atom {
                Some((pieces, misere))
            } else {
                None
            }
        });
        let (pieces, _) = outcomes
            .chain(values)
            .find(|(pieces, misere)| Subject::of(pieces, *misere) == *subject)?;
        let names = pieces
            .iter()
            .flat_map(|piece| &piece.fields)
            .map(|field| self.names.get(field.as_var()? as usize).cloned());
        names
            .collect::<Option<Vec<_>>>()
            .filter(|names| names.iter().all_unique())
    }
}

/// The cases of a statement that name no game are the opposites of its hypotheses.
pub fn hypotheses_and_goal(statement: &Cond) -> (Vec<Cond>, Cond) {
    let (plain, about_games): (Vec<Cond>, Vec<Cond>) = statement
        .clone()
        .disjuncts()
        .into_iter()
        .partition(|case| mentioned(case).is_empty());
    match about_games.is_empty() {
        true => (Vec::new(), statement.clone()),
        false => (
            plain
                .into_iter()
                .filter(Cond::is_computable)
                .map(|case| !case)
                .collect(),
            Cond::any(about_games),
        ),
    }
}

/// Each fact after those that it uses.
fn in_order(facts: &Facts) -> Vec<Rc<Fact>> {
    let all = facts
        .0
        .iter()
        .flat_map(|fact| in_order(&fact.uses).into_iter().chain([fact.clone()]));
    all.unique_by(Rc::as_ptr).collect()
}

fn adds_values(cond: &Cond) -> bool {
    let is_value = |term: &Term| matches!(term.as_atom(), Some(Atom::Grundy(..)));
    cond.any_atom(
        &mut |atom| matches!(atom, Atom::Binary(Binary::Xor, a, b) if is_value(a) || is_value(b)),
    )
}

/// The table, unless it is too long, and the theorem.
fn repeat_steps(fact: &Fact, repeat: &Repeat, pile: &str) -> Vec<ProofStep> {
    let Description::Periodic(periodic) = &fact.description else {
        unreachable!("only a period rests on a repeat")
    };
    let (pile, has_values, length) = (
        pile.to_string(),
        periodic.has_values,
        repeat.seen.end + repeat.period,
    );
    let table = (length * periodic.columns.len() <= LONGEST_TABLE).then(|| {
        let row = |column: &super::Column| {
            (0..length as i64)
                .map(|n| column.at(n)?.try_into().ok())
                .collect()
        };
        let point = match (fact.subject.has_turn(), fact.subject.is_stand_in()) {
            (has_turn, true) if has_turn || periodic.columns.len() == 1 => Framing::Outcomes {
                pile: pile.clone(),
                outcomes: periodic.classes(has_turn).letters(length),
                has_turn,
            },
            _ => Framing::Table {
                pile: pile.clone(),
                rows: periodic.columns.iter().map(row).collect(),
                has_values,
            },
        };
        ProofStep::new(
            0,
            point,
            if has_values {
                Ground::MEX
            } else {
                Ground::OUTCOMES
            },
        )
    });
    let theorem = if matches!(repeat.theorem, Theorem::Window { .. }) {
        Ground::WINDOW
    } else {
        Ground::GUY_AND_SMITH
    };
    let mut repeat = repeat.clone();
    // Its second number is then the turn, and no previous move.
    if let (Theorem::Window { largest_last, .. }, true) =
        (&mut repeat.theorem, fact.subject.has_turn())
    {
        *largest_last = 0;
    }
    table
        .into_iter()
        .chain([ProofStep::new(
            0,
            Framing::Repeat {
                pile,
                repeat,
                has_values,
            },
            theorem,
        )])
        .collect()
}

/// What a reader must be told before an argument about the moves of a stand-in.
fn stand_in_steps(facts: &[Rc<Fact>]) -> Vec<ProofStep> {
    let argued = facts
        .iter()
        .filter(|fact| !matches!(*fact.grounds.borrow(), Grounds::Theorem(_)));
    let step = |subject: &Subject| {
        let rules = &subject.parts.first()?.0.rules;
        let (origin, has_turn) = (rules.stands_for.as_ref()?, rules.has_turn());
        let point = Framing::StandIn {
            subject: subject.to_string(),
            has_turn,
            has_endings: origin.game.nature().has_endings,
            misere: origin.misere,
        };
        Some(ProofStep::new(0, point, Ground::OUTCOMES))
    };
    argued
        .map(|fact| &fact.subject)
        .unique()
        .filter_map(step)
        .collect()
}

impl Fact {
    /// What there is to say of a period without an argument.
    pub fn machine_proof(self: &Rc<Fact>) -> Proof {
        let (steps, check) = match &*self.grounds.borrow() {
            Grounds::Theorem(repeat) => {
                (repeat_steps(self, repeat, &self.subject.names()[0]), None)
            }
            Grounds::Induction { check, .. } => (Vec::new(), Some(check.clone())),
            Grounds::Assumed => (Vec::new(), None),
        };
        Proof {
            steps,
            check,
            ..Proof::machine()
        }
    }
}

impl Inquiry<'_> {
    /// Fails as beyond the prover if no form fits.
    pub fn argue(&mut self, checked: &Checked) -> Result<Proof> {
        let budget = self.budget;
        let direct = unless_beyond(budget.attempt(budget.steps_left() / 4 * 3, || {
            self.argue_from(checked, &checked.facts)
        }))?
        .flatten();
        let by_periods = match &direct {
            Some(steps) if steps.len() <= FEW_STEPS => None,
            _ => unless_beyond(
                budget.attempt(budget.steps_left() / 2, || self.argue_from_periods(checked)),
            )?
            .flatten(),
        };
        let steps = by_periods
            .into_iter()
            .chain(direct)
            .min_by_key(Vec::len)
            .ok_or_else(no_argument)?;
        Ok(Proof {
            style: ProofStyle::Argument,
            steps,
            ..checked.machine_proof()
        })
    }

    /// The same for one fact.
    pub fn argue_for(&mut self, fact: &Rc<Fact>) -> Result<Proof> {
        let mut steps = stand_in_steps(&in_order(&Facts(vec![fact.clone()])));
        steps.extend(self.lemma_steps(&in_order(&fact.uses))?);
        steps.extend(self.steps_for(fact, &fact.names())?);
        Ok(Proof {
            style: ProofStyle::Argument,
            steps,
            ..fact.machine_proof()
        })
    }

    fn argue_from_periods(&mut self, checked: &Checked) -> Result<Vec<ProofStep>> {
        let mut periods = Facts::default();
        for fact in &checked.facts.0 {
            let system = (fact.subject.arity() == 1)
                .then(|| self.system(&fact.subject))
                .ok_or_else(no_argument)??;
            self.theorem(&system)?.ok_or_else(no_argument)?;
            let mut search = PeriodSearch {
                max_heap: Some(2 * LONGEST_TABLE),
                ..PeriodSearch::default()
            };
            periods
                .0
                .push(self.prove_period(&fact.subject, fact.has_values(), &mut search)?);
        }
        if periods.0.is_empty() {
            Err(no_argument())
        } else {
            self.argue_from(checked, &periods)
        }
    }

    fn argue_from(&mut self, checked: &Checked, facts: &Facts) -> Result<Vec<ProofStep>> {
        let (given, goal) = hypotheses_and_goal(&checked.statement);
        let (mut book, mut lemmas) = (Notebook::new(&checked.names, self.budget), in_order(facts));
        let left = Lemmas::new(&Facts(lemmas.clone()))?.put_in(&goal);
        if !left.can_be_written() || !left.bound_vars().is_empty() {
            return Err(no_argument());
        }
        // A statement that only repeats its one lemma is proved in its own names.
        let is_lemma = match lemmas.last() {
            Some(last)
                if in_order(&last.uses).len() + 1 == lemmas.len()
                    && !matches!(last.description, Description::Periodic(_)) =>
            {
                checked
                    .names_for(&last.subject)
                    .filter(|_| residue::is_immediate(&book, &given, &left).is_ok_and(|is| is))
            }
            _ => None,
        };
        let main = is_lemma.and_then(|names| Some((lemmas.pop()?, names)));
        if main.is_none() {
            residue::argue(&mut book, &given, &left, !lemmas.is_empty())?;
        }
        let mut steps = stand_in_steps(&in_order(facts));
        steps.extend(self.lemma_steps(&lemmas)?);
        steps.extend(
            adds_values(&goal).then(|| ProofStep::new(0, Framing::Sums, Ground::SPRAGUE_GRUNDY)),
        );
        steps.extend(match main {
            Some((fact, names)) => self.steps_for(&fact, &names)?,
            None => book.steps,
        });
        Ok(steps)
    }

    fn lemma_steps(&mut self, lemmas: &[Rc<Fact>]) -> Result<Vec<ProofStep>> {
        let mut steps = Vec::new();
        for fact in lemmas {
            let own = self.steps_for(fact, &fact.names())?;
            steps.push(ProofStep::new(
                0,
                Framing::Lemma(fact.lemma()),
                own.last().ok_or_else(no_argument)?.ground.clone(),
            ));
            steps.extend(own.into_iter().map(|step| ProofStep {
                depth: step.depth + 1,
                ..step
            }));
        }
        Ok(steps)
    }

    /// The moves that a fact is about, and the ranks by which they end.
    fn setting(&mut self, fact: &Fact) -> Result<(Rc<System>, Vec<Term>)> {
        if let Grounds::Induction { system, ranks, .. } = &*fact.grounds.borrow() {
            return Ok((system.clone(), ranks.clone()));
        }
        let system = self.system(&fact.subject)?;
        self.ranks(&system).map(|ranks| (system, ranks))
    }

    fn on_stage<T>(
        &mut self,
        fact: &Rc<Fact>,
        names: &[String],
        work: impl FnOnce(Stage, &[Term]) -> Result<T>,
    ) -> Result<T> {
        let ((system, ranks), formula) = (self.setting(fact)?, Formula::of(fact)?.remove(0));
        work(
            Stage::new(
                &system,
                formula,
                Lemmas::new(&fact.uses.with(fact))?,
                Notebook::new(names, self.budget),
            )?,
            &ranks,
        )
    }

    /// Fails unless the P-positions are one on each line.
    pub fn pairs(&mut self, fact: &Rc<Fact>) -> Result<Pairs> {
        self.on_stage(fact, &fact.names(), |stage, _| Ok(stage.pairs()?.0))
    }

    fn steps_for(&mut self, fact: &Rc<Fact>, names: &[String]) -> Result<Vec<ProofStep>> {
        if let Grounds::Theorem(repeat) = &*fact.grounds.borrow() {
            return Some(repeat_steps(fact, repeat, &names[0]))
                .filter(|steps| steps.len() > 1)
                .ok_or_else(no_argument);
        }
        self.on_stage(fact, names, |stage, ranks| {
            let forms: [Form; 4] = [
                &|stage| stage.nim_in_disguise(ranks),
                &|stage| {
                    if stage.formula.has_values() {
                        Err(no_argument())
                    } else {
                        stage.misere_nim(&stage.formula.is_p(), ranks)
                    }
                },
                &|stage| {
                    if stage.formula.has_values() {
                        Err(no_argument())
                    } else {
                        stage.one_on_each_line(ranks)
                    }
                },
                &|stage| match stage.formula.clone() {
                    Formula::Set(good) => stage.outcomes_by_cases(&good, ranks),
                    Formula::Value(formula) => stage.values_by_cases(&formula, ranks),
                },
            ];
            for form in forms {
                let mut attempt = stage.clone();
                if unless_beyond(form(&mut attempt))?.is_some() {
                    return Ok(attempt.book.steps);
                }
            }
            Err(no_argument())
        })
    }
}
