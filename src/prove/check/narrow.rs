//! A statement about only some positions of one game, or about a game whose parameters range.
//!
//! Those positions are treated as a game of their own, by a prover whose facts are then dropped.

use std::rc::Rc;

use itertools::Itertools;

use super::decide::Support;
use crate::casts::Narrow;
use crate::error::{Error, Result};
use crate::ir::{ILLEGAL, Instance, Part};
use crate::linear::{self, Atom, Cond, Form, Lowered, Opened, Piece, Term, Var};
use crate::prove::argue::{Checked, hypotheses_and_goal};
use crate::prove::fact::Facts;
use crate::prove::guess::candidates::candidates;
use crate::prove::logic::entail::{follows, may_hold};
use crate::prove::patterns::is_at;
use crate::prove::system::System;
use crate::prove::{
    Column, Decision, Description, Inquiry, Prover, Samples, Subject, beyond, mentioned,
    unless_beyond,
};

/// A number that stays below this narrows a game.
const LARGEST_BOUND: i128 = 64;
const MOST_ROWS: i128 = 64;
const ROW_LENGTHS: [i64; 2] = [120, 960];

/// It knows one game, and no position outside the region. A fact that held only there must not reach another game's proof.
struct Narrowed<'n> {
    samples: &'n mut dyn Samples,
    form: Rc<Form>,
    region: Cond,
    has_parameters: bool,
}

impl Samples for Narrowed<'_> {
    fn form(&mut self, game: &Rc<Instance>, arity: usize) -> Result<Rc<Form>> {
        let is_own = game.id == self.form.game.id && arity == self.form.arity;
        is_own
            .then(|| self.form.clone())
            .ok_or_else(|| beyond(format!("it leads to `{game}`, a second game")))
    }

    fn value(&mut self, parts: &[Part], misere: bool, values: bool) -> Result<Option<i64>> {
        match parts {
            _ if self.has_parameters => Err(no_formula()),
            [part] if self.region.eval(&part.fields) == Some(true) => {
                self.samples.value(parts, misere, values)
            }
            _ => Ok(None),
        }
    }

    fn read(&mut self, _: &Part, _: bool, _: bool, _: usize, _: &mut Vec<i64>) {}
}

fn no_formula() -> Error {
    beyond(
        "where a parameter ranges, the statement must give a formula for the P-positions or the values, and that must pass the induction",
    )
}

fn map_pieces(cond: &Cond, change: &dyn Fn(&Piece) -> Piece) -> Cond {
    let changed = |pieces: &[Piece]| pieces.iter().map(change).collect();
    let outcome = |cond: &Cond| {
        if let Cond::IsP(pieces, misere) = cond {
            Some(Cond::IsP(changed(pieces), *misere))
        } else {
            None
        }
    };
    let value = |atom: &Atom| {
        if let Atom::Grundy(pieces, misere) = atom {
            Some(Atom::Grundy(changed(pieces), *misere).into())
        } else {
            None
        }
    };
    cond.map_conds(&outcome).map_atoms(&value)
}

/// With the parameters' variables as further numbers of each position.
fn extended(statement: &Lowered<Cond>, opened: Option<&Opened>) -> Lowered<Cond> {
    let extend =
        |piece: &Piece| opened.map_or_else(|| piece.clone(), |opened| opened.extended(piece));
    let [content, illegal, fault] = [&statement.content, &statement.illegal, &statement.fault]
        .map(|cond| map_pieces(cond, &extend));
    let asked = statement
        .asked
        .iter()
        .map(|(pieces, misere)| (pieces.iter().map(extend).collect(), *misere))
        .collect();
    Lowered {
        content,
        illegal,
        fault,
        asked,
        opened: None,
    }
}

/// The subject, if every position that is asked about is made of parts of just that.
fn only_subject(statement: &Lowered<Cond>) -> Option<Subject> {
    let subjects = statement
        .asked
        .iter()
        .flat_map(|(pieces, misere)| Subject::within(pieces, *misere));
    let is_plain =
        mentioned(&statement.illegal).is_empty() && mentioned(&statement.fault).is_empty();
    subjects
        .unique()
        .exactly_one()
        .ok()
        .filter(|subject| is_plain && subject.parts.len() == 1)
}

impl Inquiry<'_> {
    /// `None` if the statement narrows nothing, or if that does not help.
    pub(super) fn decide_narrowed(
        &mut self,
        statement: &Lowered<Cond>,
        names: &[String],
        text: &str,
    ) -> Result<Option<Decision>> {
        let (opened, budget) = (statement.opened.as_ref(), self.budget);
        let statement = &extended(statement, opened);
        let is_only_way = opened.is_some() || statement.content.has_foreign();
        let Some(subject) = only_subject(statement) else {
            return if opened.is_some() {
                Err(no_formula())
            } else {
                Ok(None)
            };
        };
        let (game, arity) = &subject.parts[0];
        let values = mentioned(&statement.content)
            .iter()
            .any(|(_, values)| *values);
        if !is_only_way && (*arity == 1 || self.prover.known(&subject, values, None).is_some()) {
            return Ok(None);
        }
        let parameters = opened
            .iter()
            .flat_map(|opened| &opened.vars)
            .map(|&var| names[var as usize].clone())
            .collect_vec();
        let mut decide = || {
            let form = match opened {
                Some(opened) => Rc::new(
                    linear::linear(budget, || opened.form(arity - parameters.len(), budget))?
                        .map_err(|_| {
                            beyond(format!(
                                "the rules of `{}` are beyond the prover while a parameter ranges",
                                game.family.name
                            ))
                        })?,
                ),
                None => self.samples.form(game, *arity)?,
            };
            let mut samples = Narrowed {
                samples: self.samples,
                form,
                region: Cond::Const(true),
                has_parameters: opened.is_some(),
            };
            let (mut system, mut prover) =
                (System::new(&subject, &mut samples)?, Prover::default());
            samples.region = region(&system, statement, names.len(), budget)?;
            if samples.region == Cond::Const(true) && !is_only_way {
                return Ok(None);
            }
            (system.region, system.parameters) = (samples.region.clone(), parameters.clone());
            system.legal = Cond::all([system.legal, samples.region.clone()]);
            let system = Rc::new(system);
            prover.entry(&subject).system = Some(Ok(system.clone()));
            prover
                .inquiry(&mut samples, budget)
                .decide_within(&system, statement, names, text, values)
                .map(Some)
        };
        if is_only_way {
            return decide();
        }
        Ok(
            unless_beyond(budget.attempt(budget.steps_left() / 2, decide))?
                .flatten()
                .flatten(),
        )
    }

    fn decide_within(
        &mut self,
        system: &System,
        statement: &Lowered<Cond>,
        names: &[String],
        text: &str,
        values: bool,
    ) -> Result<Decision> {
        if statement.content.has_foreign() {
            return self.decide_by_argument(system, statement, names);
        }
        let is_proved = self.try_with_fixed_numbers(system, statement, names.len())?;
        if !is_proved && system.parameters.is_empty() {
            self.try_rows(system, values)?;
        }
        match self.decide_by_automata(statement, names, text) {
            Err(error) if error.is_beyond() && !system.parameters.is_empty() => Err(no_formula()),
            other => other,
        }
    }

    /// No automaton can follow a modulus that ranges, so the argument is the only proof.
    fn decide_by_argument(
        &mut self,
        system: &System,
        statement: &Lowered<Cond>,
        names: &[String],
    ) -> Result<Decision> {
        let failed = || {
            beyond("no argument was found for it, and automata cannot follow a modulus that ranges")
        };
        let candidate = candidates(&statement.content, names.len())
            .into_iter()
            .next()
            .ok_or_else(failed)?;
        if may_hold(
            Cond::all([statement.fault.clone(), !statement.illegal.clone()]),
            self.budget,
        )? {
            return Err(failed());
        }
        let formula = self.assume(system, candidate.description, None)?;
        let proof =
            unless_beyond(self.argue(&Checked::new(statement, names, Facts(vec![formula]), None)))?;
        Ok(Decision::Proved(Support::Argued(proof.ok_or_else(failed)?)))
    }

    /// `g(t(0, b, c)) == b + c` suggests that formula for `t(a, b, c)`. Gives whether it is right here.
    fn try_with_fixed_numbers(
        &mut self,
        system: &System,
        statement: &Lowered<Cond>,
        count: usize,
    ) -> Result<bool> {
        let freed = map_pieces(&statement.content, &|piece| {
            let field = |(place, field): (usize, &Term)| {
                if field.parts.is_empty() {
                    Term::var((count + place).narrow::<Var>())
                } else {
                    field.clone()
                }
            };
            Piece {
                game: piece.game.clone(),
                fields: piece.fields.iter().enumerate().map(field).collect(),
            }
        });
        if freed != statement.content && freed.bound_vars().is_empty() {
            for candidate in candidates(&freed, count + system.arity) {
                if unless_beyond(self.verify(system, candidate.description, None))?.is_some() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Where just one number goes on for ever, each row along it may have a period.
    fn try_rows(&mut self, system: &System, values: bool) -> Result<()> {
        let extents = self.extents_of(&system.legal, &system.vars())?;
        let rows = extents
            .iter()
            .flatten()
            .fold(1i128, |count, &extent| count.saturating_mul(extent));
        let (Ok(open), 1..=MOST_ROWS) = (
            extents.iter().positions(Option::is_none).exactly_one(),
            rows,
        ) else {
            return Ok(());
        };
        let (n, others) = (
            Term::var(open.narrow::<Var>()),
            system
                .vars()
                .into_iter()
                .filter(|&var| var as usize != open)
                .collect_vec(),
        );
        'lengths: for length in ROW_LENGTHS {
            let (mut value, mut is_p) = (Term::default(), Vec::new());
            for mut row in extents
                .iter()
                .map(|extent| 0..extent.unwrap_or(1).narrow::<i64>())
                .multi_cartesian_product()
            {
                let mut table = Vec::new();
                for number in 0..length {
                    row[open] = number;
                    table.push(
                        self.samples
                            .value(
                                &system.subject.parts_at(&row),
                                system.subject.misere,
                                values,
                            )?
                            .unwrap_or(ILLEGAL),
                    );
                }
                let Some(column) = Column::guess(&table, self.budget)? else {
                    continue 'lengths;
                };
                let here = is_at(&row, others.clone());
                value = Term::choose(here.clone(), column.value_formula().with(0, &n), value);
                is_p.push(Cond::all([here, column.outcomes().p_formula(&n)]));
            }
            let description = if values {
                Description::Value(value)
            } else {
                Description::Set(Cond::any(is_p))
            };
            if unless_beyond(self.verify(system, description, None))?.is_some() {
                break;
            }
        }
        Ok(())
    }
}

/// What the hypotheses say of every position that is asked about, as far as no move can undo it.
fn region(
    system: &System,
    statement: &Lowered<Cond>,
    count: usize,
    budget: &crate::budget::Budget,
) -> Result<Cond> {
    let given = hypotheses_and_goal(&statement.content).0;
    let pieces = statement
        .asked
        .iter()
        .flat_map(|(pieces, _)| pieces)
        .collect_vec();
    let holds_for_all = |cond: &Cond| {
        let each = Cond::all(
            pieces
                .iter()
                .map(|piece| cond.substitute(&|var| piece.fields.get(var as usize).cloned())),
        );
        Ok::<_, Error>(
            each.is_computable()
                && each.vars().all(|var| (var as usize) < count)
                && follows(&given, &each, budget)?,
        )
    };
    let own = |var: Var| {
        Some(Term::var(
            pieces[0]
                .fields
                .iter()
                .position(|field| field.as_var() == Some(var))?
                .narrow::<Var>(),
        ))
    };
    let mut conds = Vec::new();
    for cond in given
        .iter()
        .filter(|cond| cond.vars().all(|var| own(var).is_some()))
        .map(|cond| cond.substitute(&own))
    {
        conds.extend(holds_for_all(&cond)?.then_some(cond));
    }
    for var in system.vars() {
        let at_most = |bound: i128| Cond::at_most(Term::var(var), Term::constant(bound));
        for bound in (0..=LARGEST_BOUND).take(if holds_for_all(&at_most(LARGEST_BOUND))? {
            usize::MAX
        } else {
            0
        }) {
            if holds_for_all(&at_most(bound))? {
                conds.push(at_most(bound));
                break;
            }
        }
    }
    'dropping: loop {
        let inside = Cond::all(conds.iter().cloned().chain([system.legal.clone()]));
        for (place, cond) in conds.iter().enumerate() {
            let leaves = system.some_move(|each| {
                !Cond::all(
                    system
                        .own_targets(each)
                        .iter()
                        .map(|numbers| cond.substitute(&|var| numbers.get(var as usize).cloned())),
                )
            });
            if follows(std::slice::from_ref(&system.legal), cond, budget)?
                || may_hold(Cond::all([inside.clone(), leaves]), budget)?
            {
                conds.remove(place);
                continue 'dropping;
            }
        }
        return Ok(Cond::all(conds));
    }
}
