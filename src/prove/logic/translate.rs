//! From conditions to automata. Every variable here is a whole number from 0 up.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::automata::{Automaton, Comparison, Digits, Numeration, Summand, Track};
use crate::answer::MachineCheck;
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::ir::Sequence;
use crate::linear::{Atom, Cond, Piece, Term, Var};
use crate::prove::fact::Facts;
use crate::prove::{Subject, beyond};

/// Variables that the translation brings in start here, clear of those in any rule.
const FIRST_AUXILIARY: Var = 1 << 24;
/// From the top digit, a larger constant is cheaper as a number on a track of its own.
const LARGEST_INLINE_CONSTANT: i128 = 24;
const LARGEST_MODULUS: i128 = 1 << 22;
const LARGEST_COEFFICIENT: i128 = 1 << 30;

pub struct Translator<'t> {
    pub digits: &'t Digits,
    pub budget: &'t Budget,
    facts: &'t Facts,
    /// Where a variable's track is not the one that its number gives it.
    tracks: FxHashMap<Var, Track>,
    next_var: Var,
    known: FxHashMap<Cond, Rc<Automaton>>,
    /// The most states that any automaton has had.
    largest: usize,
}

impl<'t> Translator<'t> {
    pub fn new(digits: &'t Digits, facts: &'t Facts, budget: &'t Budget) -> Translator<'t> {
        Translator {
            digits,
            budget,
            facts,
            tracks: FxHashMap::default(),
            next_var: FIRST_AUXILIARY,
            known: FxHashMap::default(),
            largest: 1,
        }
    }

    pub fn check(&self) -> MachineCheck {
        MachineCheck {
            digits: self.digits.numeration.to_string(),
            states: self.largest,
        }
    }

    pub fn track(&self, var: Var) -> Track {
        self.tracks
            .get(&var)
            .copied()
            .unwrap_or(Track::from(var) << 32)
    }

    /// A new variable, whose track lies next to those of the term that it will be tied to.
    pub fn fresh(&mut self, near: &Term) -> Var {
        let mut anchor = None;
        near.any_atom(&mut |atom| {
            if let Atom::Var(var) = atom {
                anchor = anchor.max(Some(self.track(*var) >> 32));
            }
            false
        });
        self.next_var += 1;
        self.tracks.insert(
            self.next_var,
            anchor.unwrap_or(FIRST_AUXILIARY.into()) << 32 | Track::from(self.next_var),
        );
        self.next_var
    }

    pub fn automaton(&mut self, cond: &Cond) -> Result<Rc<Automaton>> {
        if let Some(known) = self.known.get(cond) {
            return Ok(known.clone());
        }
        self.budget.spend(1024)?;
        let automaton = Rc::new(crate::limits::with_stack(|| self.build(cond))?);
        self.largest = self.largest.max(automaton.state_count());
        self.known.insert(cond.clone(), automaton.clone());
        Ok(automaton)
    }

    pub fn is_possible(&mut self, conds: impl IntoIterator<Item = Cond>) -> Result<bool> {
        Ok(!self.automaton(&Cond::all(conds))?.is_empty())
    }

    fn build(&mut self, cond: &Cond) -> Result<Automaton> {
        if let Some((term, accepted)) = as_remainders(cond, self.budget)? {
            return self.compare(&term, Comparison::Remainder(&accepted));
        }
        match cond {
            Cond::Const(truth) => Ok(Automaton::constant(self.digits, *truth)),
            Cond::AtLeastZero(term) if is_natural(term) => {
                Ok(Automaton::constant(self.digits, true))
            }
            Cond::AtLeastZero(term) => self.compare(term, Comparison::AtLeastZero),
            Cond::Zero(term) => self.compare(term, Comparison::Zero),
            Cond::In(term, sequence) => self.member(term, *sequence),
            Cond::IsP(pieces, misere) => self.described(pieces, *misere, None),
            Cond::Not(inner) => {
                let opposite = (*self.automaton(inner)?).clone().complement();
                self.canonical(opposite)
            }
            Cond::All(conds) => {
                let mut result = Automaton::constant(self.digits, true);
                for cond in conds {
                    if !result.is_empty() {
                        result = result.and(&*self.automaton(cond)?, self.budget)?;
                    }
                }
                Ok(result)
            }
            Cond::Any(conds) => {
                let cases = conds
                    .iter()
                    .map(|cond| Ok((*self.automaton(cond)?).clone()))
                    .collect::<Result<_>>()?;
                self.union(cases)
            }
            Cond::Iff(a, b) => {
                let same =
                    self.automaton(a)?
                        .product(&*self.automaton(b)?, |a, b| a == b, self.budget)?;
                self.canonical(same)
            }
            Cond::Exists(vars, body) => {
                let mut cases = Vec::new();
                for (naturals, body) in self.over_naturals(vars, body) {
                    let automaton = (*self.automaton(&body)?).clone();
                    cases.push(self.hide(automaton, naturals.iter().rev().map(|(var, _)| *var))?);
                }
                self.union(cases)
            }
        }
    }

    /// Every automaton rejects what is no number's own digits on any of its tracks.
    fn canonical(&self, automaton: Automaton) -> Result<Automaton> {
        let tracks = automaton.tracks().to_vec();
        automaton.canonical(&tracks, self.digits, self.budget)
    }

    pub(super) fn union(&self, cases: Vec<Automaton>) -> Result<Automaton> {
        let same_tracks = cases.iter().map(Automaton::tracks).all_equal();
        let union = cases
            .into_iter()
            .map(Ok)
            .tree_reduce(|a: Result<Automaton>, b| a?.or(&b?, self.budget));
        let union = union.unwrap_or_else(|| Ok(Automaton::constant(self.digits, false)))?;
        if same_tracks {
            Ok(union)
        } else {
            self.canonical(union)
        }
    }

    pub(super) fn hide(
        &self,
        automaton: Automaton,
        vars: impl IntoIterator<Item = Var>,
    ) -> Result<Automaton> {
        vars.into_iter().try_fold(automaton, |automaton, var| {
            automaton.project(self.track(var), self.digits, self.budget)
        })
    }

    /// Splits variables that may be negative by their sign. Each case has a new variable for
    /// each old one, with the old one's value, and the condition on the new ones.
    pub fn over_naturals(&mut self, vars: &[Var], body: &Cond) -> Vec<(Vec<(Var, Term)>, Cond)> {
        let mut cases = vec![(Vec::new(), body.clone())];
        for (index, &var) in vars.iter().enumerate() {
            let is_signed = |term: &Term| vars[index..].iter().any(|&later| term.mentions(later));
            let mut split = Vec::new();
            for (naturals, body) in cases {
                let bounds = body
                    .clone()
                    .conjuncts()
                    .into_iter()
                    .filter_map(|cond| match cond {
                        Cond::AtLeastZero(term) => term
                            .split(var)
                            .filter(|(slope, rest)| *slope != 0 && !is_signed(rest)),
                        _ => None,
                    });
                let bounds = bounds.collect_vec();
                let fresh = self.fresh(
                    &bounds
                        .iter()
                        .find(|(_, rest)| !rest.parts.is_empty())
                        .map(|(_, rest)| rest.clone())
                        .unwrap_or_default(),
                );
                let never_negative = bounds
                    .iter()
                    .any(|(slope, rest)| *slope > 0 && is_natural(&(-rest.clone() + (slope - 1))));
                for value in [Term::var(fresh), -Term::var(fresh) - 1]
                    .into_iter()
                    .take(if never_negative { 1 } else { 2 })
                {
                    let body = body.substitute(&|other| (other == var).then(|| value.clone()));
                    split.push(([&naturals[..], &[(fresh, value)]].concat(), body));
                }
            }
            cases = split;
        }
        cases
    }

    pub(super) fn compare(&mut self, term: &Term, comparison: Comparison) -> Result<Automaton> {
        match term
            .parts
            .iter()
            .find(|(atom, _)| !matches!(atom, Atom::Var(_)))
        {
            Some((atom, coefficient)) => self.eliminate(
                atom,
                *coefficient,
                term.clone() - Term::from(atom.clone()) * *coefficient,
                comparison,
            ),
            None => self.linear(term, comparison),
        }
    }

    fn linear(&mut self, term: &Term, comparison: Comparison) -> Result<Automaton> {
        let summand = |(atom, times): &(Atom, i128)| match atom {
            Atom::Var(var) if times.abs() <= LARGEST_COEFFICIENT => Ok(Summand {
                track: self.track(*var),
                times: *times,
                scaled: 0,
            }),
            _ => Err(beyond("a coefficient is too large for an automaton")),
        };
        let mut summands: Vec<Summand> = term.parts.iter().map(summand).try_collect()?;
        let is_inline = self.digits.low_first
            || matches!(comparison, Comparison::Remainder(_))
            || term.constant.abs() <= LARGEST_INLINE_CONSTANT;
        match (&summands[..], comparison) {
            ([], _) => {
                let truth = match comparison {
                    Comparison::AtLeastZero => term.constant >= 0,
                    Comparison::Zero => term.constant == 0,
                    Comparison::Remainder(accepted) => {
                        accepted[term.constant.rem_euclid(accepted.len() as i128) as usize]
                    }
                };
                Ok(Automaton::constant(self.digits, truth))
            }
            ([only], Comparison::Zero) if only.times == 1 && term.constant <= 0 => {
                Automaton::number(only.track, -term.constant, self.digits, self.budget)
            }
            _ if is_inline => Automaton::linear(
                &summands,
                term.constant,
                comparison,
                self.digits,
                self.budget,
            ),
            _ => {
                let constant = self.fresh(term);
                summands.push(Summand {
                    track: self.track(constant),
                    times: term.constant.signum(),
                    scaled: 0,
                });
                let pinned = Automaton::number(
                    self.track(constant),
                    term.constant.abs(),
                    self.digits,
                    self.budget,
                )?;
                let general =
                    Automaton::linear(&summands, 0, comparison, self.digits, self.budget)?;
                self.hide(general.and(&pinned, self.budget)?, [constant])
            }
        }
    }

    /// Applies a relation on the tracks 0, 1 and so on to some terms. It is false where one is negative.
    pub fn applied(&mut self, relation: &Automaton, terms: &[Term]) -> Result<Automaton> {
        let vars = terms
            .iter()
            .map(|term| term.as_var().unwrap_or_else(|| self.fresh(term)))
            .collect_vec();
        let renamed = relation.renamed(|track| self.track(vars[track.to_index()]), self.budget)?;
        self.tied(renamed, &vars, terms)
    }

    /// Gives each variable the value of its term, and hides it, unless it is that term itself.
    pub(super) fn tied(
        &mut self,
        mut automaton: Automaton,
        vars: &[Var],
        terms: &[Term],
    ) -> Result<Automaton> {
        let ties = vars
            .iter()
            .zip(terms)
            .filter(|(var, term)| term.as_var() != Some(**var));
        // Fixed numbers first, since they shrink it most.
        for (&var, term) in ties.sorted_by_key(|(_, term)| term.parts.len()) {
            let tie = self.automaton(&Cond::equal(Term::var(var), term.clone()))?;
            automaton = self.hide(automaton.and(&tie, self.budget)?, [var])?;
        }
        Ok(automaton)
    }

    fn member(&mut self, term: &Term, sequence: Sequence) -> Result<Automaton> {
        let spacing = match (sequence, self.digits.numeration) {
            (Sequence::Fibonacci, Numeration::Ostrowski(5)) => Some(1),
            (Sequence::Powers(power), Numeration::Base(base)) => {
                (1..63).find(|&exponent| base.checked_pow(exponent) == Some(power))
            }
            _ => None,
        };
        let spacing = spacing.ok_or_else(|| {
            beyond(format!(
                "no automaton that reads {} can recognise `{sequence}`",
                self.digits.numeration
            ))
        })?;
        self.applied(
            &Automaton::lone_one(0, spacing as usize, self.digits, self.budget)?,
            std::slice::from_ref(term),
        )
    }

    /// That a position is P, or that it has the given value.
    pub(super) fn described(
        &mut self,
        pieces: &[Piece],
        misere: bool,
        value: Option<Term>,
    ) -> Result<Automaton> {
        let subject = Subject::of(pieces, misere);
        let fact = self.facts.covering(&subject, pieces, value.is_some());
        let fact = fact.ok_or_else(|| beyond(format!("nothing is proved about {subject}")))?;
        let relation = fact.automaton(value.is_some(), self.digits, self.budget)?;
        let terms = pieces
            .iter()
            .flat_map(|piece| piece.fields.iter().cloned())
            .chain(value)
            .collect_vec();
        self.applied(&relation, &terms)
    }
}

/// Whether a term is plainly never negative.
pub fn is_natural(term: &Term) -> bool {
    let natural_atom = |atom: &Atom| match atom {
        Atom::Var(_) | Atom::Mod(..) => true,
        Atom::Div(inner, _) | Atom::Root(inner, _) => is_natural(inner),
        Atom::Binary(_, a, b) | Atom::If(_, a, b) => is_natural(a) && is_natural(b),
        // A description under test may have no value at all, so this must be looked up.
        Atom::Grundy(..) | Atom::Foreign(_) | Atom::Overflow => false,
    };
    term.constant >= 0
        && term
            .parts
            .iter()
            .all(|(atom, coefficient)| *coefficient > 0 && natural_atom(atom))
}

/// A condition on nothing but one remainder, as its term and the remainders that pass.
fn as_remainders(cond: &Cond, budget: &Budget) -> Result<Option<(Term, Vec<bool>)>> {
    fn only_atom<'c>(cond: &'c Cond, found: &mut Option<&'c Atom>) -> bool {
        match cond {
            Cond::AtLeastZero(term) | Cond::Zero(term) => {
                matches!(&term.parts[..], [(atom @ Atom::Mod(..), _)] if *found.get_or_insert(atom) == atom)
            }
            Cond::Not(inner) => only_atom(inner, found),
            Cond::All(conds) | Cond::Any(conds) => conds.iter().all(|cond| only_atom(cond, found)),
            _ => false,
        }
    }
    fn passing(cond: &Cond, modulus: usize) -> Vec<bool> {
        let value = |term: &Term, remainder: usize| {
            term.parts[0]
                .1
                .saturating_mul(remainder as i128)
                .saturating_add(term.constant)
        };
        match cond {
            Cond::AtLeastZero(term) => (0..modulus)
                .map(|remainder| value(term, remainder) >= 0)
                .collect(),
            Cond::Zero(term) => (0..modulus)
                .map(|remainder| value(term, remainder) == 0)
                .collect(),
            Cond::Not(inner) => passing(inner, modulus)
                .into_iter()
                .map(|passes| !passes)
                .collect(),
            Cond::All(conds) | Cond::Any(conds) => {
                let needs_all = matches!(cond, Cond::All(_));
                conds
                    .iter()
                    .fold(vec![needs_all; modulus], |mut result, cond| {
                        match cond {
                            // A long list of remainders would otherwise cost the square of its length.
                            Cond::Zero(term) if !needs_all && term.parts[0].1 == 1 => {
                                let remainder = usize::try_from(-term.constant)
                                    .ok()
                                    .and_then(|remainder| result.get_mut(remainder));
                                remainder.into_iter().for_each(|passes| *passes = true);
                            }
                            _ => result
                                .iter_mut()
                                .zip(passing(cond, modulus))
                                .filter(|(_, passes)| *passes != needs_all)
                                .for_each(|(result, passes)| *result = passes),
                        }
                        result
                    })
            }
            _ => unreachable!("`only_atom` admits nothing else"),
        }
    }
    let mut found = None;
    let (true, Some(Atom::Mod(term, modulus))) = (only_atom(cond, &mut found), found) else {
        return Ok(None);
    };
    let modulus = checked_modulus(*modulus, budget)?;
    Ok(Some(((**term).clone(), passing(cond, modulus))))
}

pub(super) fn checked_modulus(modulus: i128, budget: &Budget) -> Result<usize> {
    if modulus > LARGEST_MODULUS {
        return Err(beyond(format!(
            "an automaton for remainders by {modulus} would be too large"
        )));
    }
    budget
        .spend(8 * modulus.narrow::<u64>())
        .map(|()| modulus.to_index())
}
