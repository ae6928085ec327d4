//! The shortest proved reason for a position's value. It comes from the shape of what is proved.

use std::rc::Rc;

use itertools::Itertools;

use super::{Analyst, Concern, Engine, Played, pairs};
use crate::answer::{Application, Method, NimTerm, Reason};
use crate::casts::ToIndex;
use crate::effort;
use crate::error::Result;
use crate::ir::{Part, Position};
use crate::linear::{Atom, Cond, Term};
use crate::prove::{Description, Fact, Formula, Pairs, Subject};
use crate::solve::Want;

/// With more winning moves than this, they are not matched with a formula's terms.
const MOST_MOVES: usize = 64;
const LONGEST_FORMULA: usize = 200;

/// One part, or a sum in misère play.
pub struct Reasoner<'r> {
    pub engine: &'r mut Engine,
    pub position: &'r Position,
    pub want: Want,
    /// Whether it is all that was asked about, so that its winning moves are those of the report.
    pub is_whole: bool,
}

impl Concern for Reasoner<'_> {
    fn engine(&mut self) -> &mut Engine {
        self.engine
    }
}

fn numbers(position: &Position) -> Vec<i64> {
    position
        .parts
        .iter()
        .flat_map(|part| part.fields.iter().copied())
        .collect()
}

impl Engine {
    fn plainest(
        &mut self,
        subject: &Subject,
        values: bool,
        effort: u64,
    ) -> Result<Option<Rc<Fact>>> {
        Ok(self
            .if_proved(4 * effort, |inquiry| {
                inquiry.plainest(subject, values, effort)
            })?
            .flatten())
    }

    /// The game's P-positions, if they are proved to be one pair on each line.
    pub(super) fn pairs(&mut self, position: &Position) -> Result<Option<Rc<Pairs>>> {
        let subject = Subject::of_parts(&position.parts, position.misere);
        if !self.pairs.contains_key(&subject) {
            let fact = if subject.arity() == 2 {
                self.plainest(&subject, false, effort::TAUGHT_METHOD)?
            } else {
                None
            };
            let pairs = fact
                .map(|fact| self.if_proved(effort::TAUGHT_METHOD, |inquiry| inquiry.pairs(&fact)))
                .transpose()?;
            self.pairs
                .insert(subject.clone(), pairs.flatten().map(Rc::new));
        }
        Ok(self.pairs[&subject].clone())
    }
}

impl Reasoner<'_> {
    fn subject(&self) -> Subject {
        Subject::of_parts(&self.position.parts, self.position.misere)
    }

    /// With `is_needed`, the answer rests on a proof, so even one that cannot be worked through is named.
    pub fn reason(&mut self, is_needed: bool) -> Result<Option<Reason>> {
        let (subject, Some(part)) = (self.subject(), self.position.parts.last()) else {
            return Ok(None);
        };
        let last = part.fields.last().map(|&last| last.into());
        let plainest = self
            .engine
            .plainest(
                &subject,
                self.want == Want::Value,
                effort::TAUGHT_METHOD << if is_needed { 2 } else { 0 },
            )?
            .filter(|fact| fact.covers(last));
        let known = |values| {
            self.engine
                .prover
                .known(&subject, values, last)
                .filter(|_| is_needed)
        };
        let fact = plainest.or_else(|| known(true)).or_else(|| known(false));
        if let Some(fact) = &fact
            && matches!(fact.description, Description::Periodic(_))
        {
            return self.by_period(fact, part).map(Some);
        }
        let method = match self.if_in_reach(effort::TAUGHT_METHOD << 2, |reasoner| {
            reasoner.method(fact.as_deref())
        })? {
            Some(Some(method)) => method,
            _ => {
                return Ok(fact
                    .filter(|_| is_needed)
                    .map(|fact| Reason::Lemma(fact.lemma())));
            }
        };
        let fact = fact.or_else(|| self.engine.prover.known(&subject, false, last));
        Ok(fact.map(|fact| {
            Reason::Applied(Application {
                lemma: fact.lemma(),
                method,
            })
        }))
    }

    fn by_period(&mut self, fact: &Rc<Fact>, part: &Part) -> Result<Reason> {
        let Description::Periodic(periodic) = &fact.description else {
            unreachable!("this is a period")
        };
        let (pile, column) = (
            part.fields[0],
            &periodic.columns[part.last().unwrap_or(0).to_index()],
        );
        let turns = (pile - column.shape.preperiod).max(0) / column.shape.period;
        Ok(Reason::Period {
            game: part.game.to_string(),
            pile,
            like: pile - turns * column.shape.period,
            value: column.at(pile).filter(|_| periodic.has_values),
            pattern: column.shown(&fact.subject.names()[0]),
            proof: self.engine.proof_of(fact)?,
        })
    }

    fn method(&mut self, fact: Option<&Fact>) -> Result<Option<Method>> {
        let formula = fact.and_then(|fact| Formula::of(fact).ok()?.pop());
        let winning = match self.is_whole {
            true => Some(Analyst::new(self.engine).winning_moves(self.position, Some(MOST_MOVES))?)
                .filter(|moves| moves.count <= MOST_MOVES as u128),
            false => None,
        };
        if let Some(winning) = winning.map(|moves| moves.shown) {
            if let Some(terms) = formula
                .as_ref()
                .and_then(Formula::nim_terms)
                .and_then(|terms| self.by_terms(&terms, &winning))
            {
                return Ok(Some(Method::NimSum(terms)));
            }
            if self.want == Want::Outcome
                && let Some(method) = self
                    .by_lines(&winning)?
                    .map_or_else(|| self.by_least_term(&winning), |lines| Ok(Some(lines)))?
            {
                return Ok(Some(method));
            }
        }
        Ok(formula.and_then(|formula| self.by_putting_in(&formula)))
    }

    fn by_putting_in(&self, formula: &Formula) -> Option<Method> {
        let numbers = numbers(self.position);
        let names = numbers.iter().map(i64::to_string).collect_vec();
        let is_short = |text: &String| text.len() <= LONGEST_FORMULA;
        Some(match formula {
            Formula::Set(cond) => {
                // Bounds on single numbers only choose among the formula's cases.
                let is_bound = |cond: &Cond| matches!(cond, Cond::AtLeastZero(term) if matches!(term.parts[..], [(Atom::Var(_), _)]));
                let case = cond.map_conds(&|cond: &Cond| {
                    cond.eval(&numbers)
                        .filter(|_| is_bound(cond))
                        .map(Cond::Const)
                });
                let shown = if matches!(case, Cond::Const(_)) {
                    cond
                } else {
                    &case
                };
                Method::Condition {
                    formula: Some(shown.text(&names)).filter(is_short)?,
                    is_met: cond.eval(&numbers)?,
                }
            }
            Formula::Value(term) => {
                let case = term.map_conds(&|cond: &Cond| cond.eval(&numbers).map(Cond::Const));
                Method::Value {
                    formula: Some(case.text(&names)).filter(is_short)?,
                    value: term.eval(&numbers)?,
                }
            }
        })
    }

    /// `None` unless each winning move changes just one term.
    fn by_terms(&self, terms: &[Term], winning: &[Played]) -> Option<Vec<NimTerm>> {
        let (subject, before) = (self.subject(), numbers(self.position));
        let changed = |played: &Played| {
            let after = (Subject::of_parts(&played.to.parts, played.to.misere) == subject)
                .then(|| numbers(&played.to))?;
            terms
                .iter()
                .positions(|term| term.eval(&after) != term.eval(&before))
                .exactly_one()
                .ok()
        };
        let changed: Vec<usize> = winning
            .iter()
            .map(changed)
            .collect::<Option<_>>()
            .filter(|_| terms.len() > 1)?;
        let term = |(place, term): (usize, &Term)| {
            Some(NimTerm {
                formula: term.text(&subject.names()),
                filled: term.text(&before.iter().map(i64::to_string).collect_vec()),
                value: term.eval(&before).filter(|&value| value >= 0)?,
                moves: changed.iter().positions(|&own| own == place).collect(),
            })
        };
        terms.iter().enumerate().map(term).collect()
    }

    fn by_lines(&mut self, winning: &[Played]) -> Result<Option<Method>> {
        let (Some(found), &[x, y]) = (
            self.engine.pairs(self.position)?,
            &numbers(self.position)[..],
        ) else {
            return Ok(None);
        };
        let names = self.subject().names();
        let mut shown = vec![pairs::keeping(&found, 0, &names[0], x)?];
        if shown[0].numbers != [x.into(), y.into()] {
            shown.push(pairs::keeping(&found, 1, &names[1], y)?);
            shown.extend(pairs::differing(&found, i128::from(y) - i128::from(x))?);
            for pair in &mut shown {
                pair.is_reached = Some(winning.iter().any(|played| {
                    numbers(&played.to)
                        .into_iter()
                        .map(i128::from)
                        .eq(pair.numbers)
                }));
            }
        }
        Ok(Some(Method::Lines(pairs::pairing(&found, shown))))
    }

    fn by_least_term(&mut self, winning: &[Played]) -> Result<Option<Method>> {
        let (subject, [part]) = (self.subject(), &self.position.parts[..]) else {
            return Ok(None);
        };
        let (&[pile @ (1..)], Some(_)) = (part.declared(), part.last()) else {
            return Ok(None);
        };
        let found = self.engine.if_proved(effort::TAUGHT_METHOD, |inquiry| {
            inquiry.least_term(&subject, pile)
        })?;
        Ok(found.map(|found| Method::LeastTerm {
            digits: found.digits,
            terms: found.terms,
            is_allowed: !winning.is_empty(),
        }))
    }
}
