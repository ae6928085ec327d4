//! Finding a formula: search a grammar against ever larger tables, and prove what fits.

mod atoms;
mod cover;
mod misere;
mod rows;
mod sample;
mod values;

use std::rc::Rc;

use itertools::Itertools;

use crate::answer::Theorem;
use crate::casts::Narrow;
use crate::effort;
use crate::error::{ErrorKind, Result};
use crate::linear::{Cond, Lowered, Piece, Term, Var};
use crate::prove::fact::{Description, Facts, with_digits};
use crate::prove::{Fact, Inquiry, Subject, disproved, unless_beyond};

pub use misere::misere_rule;

/// A formula that is longer than this helps nobody.
const LONGEST_TEXT: usize = 600;
/// One this short needs no rival.
const SHORT_TEXT: usize = 25;
const FIRST_POSITIONS: usize = 12;

/// Positions whose numbers are terms in some names, each of which ranges from 0 up.
#[derive(Clone)]
pub struct Goal {
    pub names: Vec<String>,
    pub pieces: Vec<Piece>,
    pub misere: bool,
    /// Where the position is legal, if that is linear.
    pub legal: Option<Cond>,
}

#[derive(Clone)]
pub struct Conjecture {
    pub text: String,
    pub description: Description,
}

/// What has been found so far. It is filled in as the search goes, so a stop loses nothing.
#[derive(Default)]
pub struct Findings {
    /// Proved formulas.
    pub p: Option<Conjecture>,
    pub g: Option<Conjecture>,
    /// A proved description that is no formula, for each game.
    pub automaton: Option<Vec<Rc<Fact>>>,
    /// A formula for the P-positions that fits the largest table, and has not been refuted.
    pub guess: Option<String>,
    pub first_p_positions: Vec<Vec<i64>>,
    /// The largest table held each number below this.
    pub looked_below: i64,
    pub obstacle: Option<String>,
}

impl Findings {
    pub fn is_proved(&self) -> bool {
        self.p.is_some() || self.automaton.is_some()
    }
}

impl Goal {
    fn vars(&self) -> Vec<Var> {
        (0..self.names.len().narrow::<Var>()).collect()
    }

    /// The subject, if the names are just its numbers.
    pub fn whole_subject(&self) -> Option<Subject> {
        let subject = Subject::of(&self.pieces, self.misere);
        ((self.misere || self.pieces.len() == 1)
            && subject.pieces() == self.pieces
            && subject.arity() == self.names.len())
        .then_some(subject)
    }

    fn domain(&self) -> Cond {
        let natural = self
            .vars()
            .into_iter()
            .map(|var| Cond::at_least_zero(Term::var(var)));
        Cond::all(
            natural
                .chain(self.pieces.iter().map(Piece::is_natural))
                .chain(self.legal.clone()),
        )
    }

    /// That a formula is right for these positions.
    pub fn statement(&self, formula: &Conjecture) -> Lowered<Cond> {
        let holds = match &formula.description {
            Description::Value(term) => {
                Cond::equal(Term::grundy(&self.pieces, self.misere), term.clone())
            }
            Description::Set(cond) => {
                Cond::iff(Cond::is_p(&self.pieces, self.misere), cond.clone())
            }
            _ => unreachable!("a formula is a condition or a term"),
        };
        self.asking(holds)
    }

    fn asking(&self, content: Cond) -> Lowered<Cond> {
        Lowered {
            content,
            illegal: !self.domain(),
            fault: Cond::Const(false),
            asked: vec![(self.pieces.clone(), self.misere)],
            opened: None,
        }
    }

    pub fn set(&self, cond: Cond) -> Conjecture {
        Conjecture {
            text: cond.text(&self.names),
            description: Description::Set(cond),
        }
    }
}

impl Inquiry<'_> {
    /// Looks for the P-positions and then the values, until the budget is used up.
    pub fn find_formulas(&mut self, goal: &Goal, findings: &mut Findings) -> Result<()> {
        let extents = self.extents_of(&goal.domain(), &goal.vars())?;
        self.find_p(goal, &extents, findings)?;
        if findings.is_proved() {
            findings.g = unless_beyond(
                self.budget
                    .attempt(effort::FORMULA_FOR_VALUES, || self.find_g(goal, &extents)),
            )?
            .flatten()
            .flatten();
        }
        Ok(())
    }

    fn find_p(
        &mut self,
        goal: &Goal,
        extents: &[Option<i128>],
        findings: &mut Findings,
    ) -> Result<()> {
        let (mut refuted, mut rounds_after_proof, mut may_prove) = (Vec::new(), 0, true);
        let budget = self.budget;
        let (boxes, mut next) = (sample::boxes(extents).collect_vec(), None);
        for (round, sides) in boxes.iter().enumerate() {
            let effort = 1 << (24 + round.min(6));
            let mut sample_of = |sides: &[i64]| {
                budget.attempt(8 * effort, || self.sample(goal, sides, extents, false))
            };
            let Some(sample) = next
                .take()
                .map_or_else(|| sample_of(sides), |known| Ok(Some(known)))?
            else {
                break;
            };
            findings.looked_below = sides.iter().copied().max().unwrap_or(0);
            findings.first_p_positions = sample.first_p_positions(FIRST_POSITIONS);
            let mut conds = rows::formula(&sample, budget)?.into_iter().collect_vec();
            if conds.iter().all(|cond| atoms::weight(cond) > SHORT_TEXT) {
                conds.extend(cover::formulas(&sample, budget)?);
                // A lucky fit is far cheaper to catch in a larger table than in a proof.
                next = boxes
                    .get(round + 1)
                    .map(|sides| sample_of(sides))
                    .transpose()?
                    .flatten();
                if let Some(larger) = &next {
                    budget.spend((8 * conds.len() * larger.positions.len()) as u64)?;
                    conds.retain(|cond| larger.fits(cond));
                }
            }
            conds.sort_by_cached_key(atoms::weight);
            let mut formulas = conds.into_iter().map(|cond| goal.set(cond)).collect_vec();
            // It is longer than some that say the same, but it is the rule that everyone knows.
            if goal.misere && sample.is_open.iter().filter(|is_open| **is_open).count() > 1 {
                formulas.splice(..0, misere::conjecture(&sample, &goal.names));
            }
            formulas.retain(|formula| {
                formula.text.len() <= LONGEST_TEXT && !refuted.contains(&formula.text)
            });
            findings.guess = None;
            for formula in formulas
                .into_iter()
                .unique_by(|formula| formula.text.clone())
                .take(3)
            {
                let earlier = findings.guess.clone();
                findings.guess.get_or_insert_with(|| formula.text.clone());
                match budget.attempt(16 * effort, || self.check(goal, &formula)) {
                    Ok(Some(())) => {
                        (findings.p, findings.automaton, findings.guess) =
                            (Some(formula), None, None);
                        return Ok(());
                    }
                    Ok(None) => {
                        findings.obstacle =
                            Some("the automata that would prove it grow too large".to_string())
                    }
                    Err(error) if error.kind == ErrorKind::Disproved => {
                        findings.guess = earlier;
                        refuted.push(formula.text);
                    }
                    Err(error) if error.is_beyond() => {
                        findings.obstacle = Some(error.message.clone())
                    }
                    Err(error) => return Err(error),
                }
            }
            if findings.automaton.is_none() && may_prove && round > 0 {
                may_prove = self.find_automaton(goal, 2 * effort, findings)?;
            }
            rounds_after_proof += usize::from(findings.automaton.is_some() || !may_prove);
            if rounds_after_proof > 2 {
                break;
            }
        }
        if findings.automaton.is_none() && may_prove {
            self.find_automaton(goal, u64::MAX, findings)?;
        }
        Ok(())
    }

    /// Gives whether more effort might yet prove one.
    fn find_automaton(
        &mut self,
        goal: &Goal,
        effort: u64,
        findings: &mut Findings,
    ) -> Result<bool> {
        match self
            .budget
            .attempt(effort, || self.facts_about(goal, false))
        {
            Ok(facts) => {
                findings.automaton = facts.map(|facts| facts.0);
                Ok(true)
            }
            Err(error) if error.is_beyond() => {
                findings.obstacle = Some(error.message.clone());
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    fn find_g(&mut self, goal: &Goal, extents: &[Option<i128>]) -> Result<Option<Conjecture>> {
        let mut refuted = Vec::new();
        for sides in sample::boxes(extents).take(if extents.len() == 1 { 4 } else { 2 }) {
            let sample = self.sample(goal, &sides, extents, true)?;
            let formula = values::formula(&sample, &goal.names, self.budget)?;
            let Some(formula) = formula.filter(|formula| {
                formula.text.len() <= LONGEST_TEXT && !refuted.contains(&formula.text)
            }) else {
                continue;
            };
            match self.check(goal, &formula) {
                Err(error) if error.kind == ErrorKind::Disproved => refuted.push(formula.text),
                checked => return checked.map(|()| Some(formula)),
            }
        }
        Ok(None)
    }

    fn facts_about(&mut self, goal: &Goal, values: bool) -> Result<Facts> {
        let question = if values {
            Cond::zero(Term::grundy(&goal.pieces, goal.misere))
        } else {
            Cond::is_p(&goal.pieces, goal.misere)
        };
        self.facts_for(&goal.asking(question.clone()), &[question])
    }

    /// Proves a formula as a claim is proved: against what is known, or else by its own induction.
    pub fn check(&mut self, goal: &Goal, formula: &Conjecture) -> Result<()> {
        let (holds, values) = (
            goal.statement(formula).content,
            matches!(formula.description, Description::Value(_)),
        );
        if let Some(subject) = goal.whole_subject() {
            let system = self.system(&subject)?;
            let known = self.prover.known(&subject, values, None);
            let has_theorem = Theorem::by_shape(&system).is_some();
            if !has_theorem
                && (values || !system.needs_values())
                && known.is_none_or(|fact| matches!(fact.description, Description::Learned(..)))
            {
                let wording = (goal.names == subject.names())
                    .then(|| format!("{} {}", if values { "g ==" } else { "P iff" }, formula.text));
                return self
                    .verify(&system, formula.description.clone(), wording)
                    .map(drop);
            }
        }
        let facts = self.facts_about(goal, values)?;
        let fails = Cond::all([goal.domain(), !holds]);
        match with_digits(
            std::slice::from_ref(&fails),
            &facts,
            self.budget,
            |translator| translator.is_possible([fails.clone()]),
        )? {
            true => Err(disproved()),
            false => Ok(()),
        }
    }
}
