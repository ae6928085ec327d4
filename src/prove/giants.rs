//! What proved facts say about positions whose numbers have any size.

use std::rc::Rc;

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::fact::{Facts, with_digits, with_digits_from};
use super::logic::automata::Track;
use super::{Column, Description, Fact, Inquiry, Subject, beyond};
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::error::Result;
use crate::ir::AnyPart;
use crate::linear::{Cond, Term, Var};
use crate::theory::Periodicity;

/// The value that a move must reach. It is clear of the variables of any rule.
const GOAL: Var = 1 << 22;

pub struct GiantMove {
    pub clause: usize,
    /// What the part becomes.
    pub result: Vec<AnyPart>,
}

impl Column {
    fn at_wide(&self, pile: &BigInt) -> BigInt {
        let Periodicity {
            period,
            preperiod,
            saltus,
        } = self.shape;
        let turns = (pile - preperiod)
            .max(BigInt::ZERO)
            .div_floor(&period.into());
        let early = (pile - &turns * period).to_i64().unwrap_or_default();
        turns * saltus + self.values[early.to_index()]
    }
}

impl Fact {
    /// `value`, for numbers of any size.
    pub fn value_wide(
        self: &Rc<Fact>,
        numbers: &[BigInt],
        values: bool,
        budget: &Budget,
    ) -> Result<BigInt> {
        let number = |var: Var| numbers.get(var as usize).cloned();
        let direct = match &self.description {
            Description::Periodic(periodic) => Some(
                periodic.columns[numbers.get(1).and_then(BigInt::to_usize).unwrap_or(0)]
                    .at_wide(&numbers[0]),
            ),
            Description::Set(cond) => cond.eval_wide(&number).map(|is_p| u8::from(!is_p).into()),
            Description::Value(term) => term.eval_wide(&number),
            Description::Learned(..) => None,
        };
        let by_automaton = || {
            with_digits(&[], &Facts(vec![self.clone()]), budget, |translator| {
                let (given, free) = (
                    (0..).zip(numbers).collect_vec(),
                    Vec::from_iter(values.then_some(numbers.len() as Track)),
                );
                let found = self
                    .automaton(values, translator.digits, budget)?
                    .completions(&given, &free, 1, translator.digits, budget)?;
                match values {
                    true => found
                        .concat()
                        .pop()
                        .ok_or_else(|| beyond("its automaton gives it no value")),
                    false => Ok(u8::from(found.is_empty()).into()),
                }
            })
        };
        direct.map_or_else(by_automaton, Ok)
    }
}

impl Inquiry<'_> {
    /// Up to `most` ways for each of the rules to move in one part, to this value or else to a P-position.
    pub fn giant_moves(
        &mut self,
        (subject, numbers): (Subject, &[BigInt]),
        moving: usize,
        goal: Option<&BigInt>,
        most: usize,
    ) -> Result<Vec<GiantMove>> {
        let misere = subject.misere;
        let (system, facts) = self.with_targets(subject, goal.is_some())?;
        let moves = system
            .moves
            .iter()
            .filter(|each| each.part == moving)
            .collect_vec();
        let wins = |target| {
            if goal.is_some() {
                Cond::equal(Term::grundy(target, misere), Term::var(GOAL))
            } else {
                Cond::is_p(target, misere)
            }
        };
        let conds = moves
            .iter()
            .map(|each| Cond::all([each.applies(), wins(&each.target)]))
            .collect_vec();
        with_digits_from(1 << 26, &conds, &facts, self.budget, |translator| {
            let fixed = (0..).zip(numbers).chain(goal.map(|goal| (GOAL, goal)));
            let (given, mut found) = (
                fixed
                    .map(|(var, number)| (translator.track(var), number))
                    .collect_vec(),
                Vec::new(),
            );
            for (each, cond) in moves.iter().zip(&conds) {
                for (naturals, cond) in translator.over_naturals(&each.local.vars, cond) {
                    let vars = naturals.iter().map(|(var, _)| *var).collect_vec();
                    let (automaton, free) = (
                        translator.automaton(&cond)?,
                        vars.iter().map(|&var| translator.track(var)).collect_vec(),
                    );
                    for solution in translator.closed(&automaton, &vars)?.completions(
                        &given,
                        &free,
                        most,
                        translator.digits,
                        translator.budget,
                    )? {
                        let number =
                            |var: Var| match each.local.vars.iter().position(|&own| own == var) {
                                Some(place) => naturals[place]
                                    .1
                                    .eval_wide(&|_| Some(solution[place].clone())),
                                None => numbers.get(var as usize).cloned(),
                            };
                        let result = each
                            .local
                            .pieces()
                            .iter()
                            .map(|piece| piece.eval_wide(&number))
                            .collect::<Option<_>>();
                        found.push(GiantMove {
                            clause: each.local.clause,
                            result: result
                                .ok_or_else(|| beyond("a move's target cannot be worked out"))?,
                        });
                    }
                }
            }
            Ok(found)
        })
    }
}
