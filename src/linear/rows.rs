//! A game on a list of piles, and a claim about it, with the list's length left unknown.

use std::rc::Rc;

use itertools::Itertools;

use super::symbol::{Env, Sym, not_linear};
use super::{Binary, Cond, Foreign, Lowering, Move, Piece, Term, Var};
use crate::budget::Budget;
use crate::error::Result;
use crate::eval::Evaluator;
use crate::ir::{Element, Fold, Instance, POSITION_SLOT, Primitive};

/// A list of numbers whose length is not known.
#[derive(Clone)]
pub struct Row {
    length: Term,
    /// In terms of `RowForm::PLACE`.
    item: Term,
}

/// The nim-sum of a term, over the values of a variable that meet a condition.
#[derive(Clone)]
pub struct NimSum {
    pub var: Var,
    pub counts: Cond,
    pub term: Term,
}

/// The list's numbers are `Foreign::Item`s.
pub struct RowForm {
    pub list: Rc<str>,
    pub legal: Cond,
    /// A target has one number: the new item at `PLACE`. Whether it is legal is not among the guards.
    pub moves: Vec<Move>,
    /// Each has the variables and the conditions with which a rule or the claim may fail.
    pub faults: Vec<(Vec<Var>, Vec<Cond>)>,
    pub claimed: NimSum,
    /// The claim is that this is the value. Otherwise it is that it is 0 just at the P-positions.
    pub has_values: bool,
}

impl Row {
    pub(super) fn at(&self, place: &Term) -> Term {
        self.item.with(RowForm::PLACE, place)
    }

    pub(super) fn places(&self) -> Sym {
        Sym::Range {
            low: Term::constant(1),
            high: Some(self.length.clone()),
            step: 1,
        }
    }
}

impl Sym {
    pub(super) fn item_of_same_length(&self) -> Result<Term> {
        match self {
            Sym::Row(row) if row.length == Term::var(RowForm::LENGTH) => Ok(row.item.clone()),
            _ => Err(not_linear()),
        }
    }
}

impl Lowering<'_> {
    /// `[1..len(xs)]`, which is how a `take` numbers the piles.
    pub(super) fn row_of_numbers(
        &mut self,
        elements: &[Element],
        env: &mut Env,
    ) -> Result<Option<Sym>> {
        let (
            Some(_),
            [
                Element {
                    value,
                    spreads: true,
                },
            ],
        ) = (&self.nim_sums, elements)
        else {
            return Ok(None);
        };
        let Sym::Range {
            low,
            high: Some(high),
            step: 1,
        } = self.lower(value, env)?
        else {
            return Ok(None);
        };
        let length = high - low.clone() + 1;
        let length = if length.as_var() == Some(RowForm::LENGTH) {
            length
        } else {
            Term::binary(Binary::Max, length, Term::default())
        };
        Ok(Some(Sym::Row(Row {
            length,
            item: low + Term::var(RowForm::PLACE) - 1,
        })))
    }

    pub(super) fn place_in(&mut self, row: &Row, index: &Sym) -> Result<Term> {
        let place = self.whole(index)?;
        let is_within = self.contains(&row.places(), &place.clone().into())?;
        self.hazard(!is_within, false);
        Ok(place)
    }

    pub(super) fn function_of_row(
        &mut self,
        function: Primitive,
        row: &Row,
        others: &[Sym],
    ) -> Result<Sym> {
        match (function, others) {
            (Primitive::Len, []) => Ok(row.length.clone().into()),
            (Primitive::Fold(Fold::Nimsum), []) => self.nim_sum_over(&Sym::Row(row.clone())),
            (Primitive::Replace, [index, value]) => {
                let is_there = Cond::equal(Term::var(RowForm::PLACE), self.place_in(row, index)?);
                let item = Term::choose(is_there, self.whole(value)?, row.item.clone());
                Ok(Sym::Row(Row {
                    item,
                    ..row.clone()
                }))
            }
            _ => Err(not_linear()),
        }
    }

    /// Keeps the terms, and gives a variable that stands for their nim-sum.
    pub(super) fn nim_sum_over(&mut self, collection: &Sym) -> Result<Sym> {
        let (start, mut cases) = (self.mark(), Vec::new());
        let each_once = std::mem::replace(&mut self.each_once, true);
        let walked = self.members(collection, &mut |lowering, member| {
            let ([var], term) = (
                lowering.vars.clone().try_into().map_err(|_| not_linear())?,
                lowering.whole(&member)?,
            );
            cases.push(NimSum {
                var,
                counts: Cond::all(lowering.path[start.1..].iter().cloned()),
                term,
            });
            Ok(())
        });
        self.each_once = each_once;
        walked?;
        self.nim_sums
            .get_or_insert_default()
            .push(cases.into_iter().exactly_one().map_err(|_| not_linear())?);
        Ok(Term::var(RowForm::TOTAL).into())
    }
}

impl RowForm {
    pub const LENGTH: Var = 0;
    pub const PLACE: Var = 1;
    const TOTAL: Var = 2;
    /// Each clause, and the claim, has variables of its own from here on.
    const FIRST_FREE: Var = 3;

    /// Linear only if the list is all of a position, and the claim is about one nim-sum over its places.
    pub fn new(game: &Rc<Instance>, claim: usize, budget: &Budget) -> Result<RowForm> {
        let rules = &game.rules;
        if rules.scalar_count() > 0
            || rules.has_last()
            || rules.misere
            || !game.nature().is_ordinary()
        {
            return Err(not_linear());
        }
        let list: Rc<str> = rules.fields[0].name.as_str().into();
        let row = Row {
            length: Term::var(RowForm::LENGTH),
            item: Foreign::Item(list.clone(), Term::var(RowForm::PLACE)).into(),
        };
        let env = || Env::with_fields(game, [Sym::Row(row.clone())].into_iter());
        let lowering = |evaluator| {
            let mut lowering = Lowering::new(evaluator, RowForm::FIRST_FREE);
            lowering.nim_sums = Some(Vec::new());
            lowering
        };
        let (whole, mut moves) = (Piece::generic(game, 1), Vec::new());
        for clause in 0..rules.clauses.len() {
            let mut lowering = lowering(Evaluator::for_rules(budget));
            moves.extend(lowering.clause_in(
                &whole,
                (clause, &rules.clauses[clause]),
                &mut env(),
            )?);
            if lowering.nim_sums.is_some_and(|sums| !sums.is_empty()) {
                return Err(not_linear());
            }
        }
        let (mut lowering, mut env) = (lowering(Evaluator::new(budget, None)), env());
        let legal = lowering.requirements(game, &mut env)?;
        env.set(POSITION_SLOT, Sym::Position(vec![whole.clone()], false));
        let said = lowering.condition(&rules.claims[claim], &mut env)?;
        let (total, whole) = (Term::var(RowForm::TOTAL), [whole]);
        let has_values = said == Cond::equal(Term::grundy(&whole, false), total.clone());
        let (is_p, is_zero) = (Cond::is_p(&whole, false), Cond::zero(total));
        let about_outcomes = [(is_p.clone(), is_zero.clone()), (!is_p, !is_zero)]
            .into_iter()
            .any(|(a, b)| said == Cond::iff(a.clone(), b.clone()) || said == Cond::iff(b, a));
        let claimed = lowering
            .nim_sums
            .into_iter()
            .flatten()
            .exactly_one()
            .ok()
            .filter(|_| has_values || about_outcomes)
            .ok_or_else(not_linear)?;
        let failing = moves
            .extract_if(.., |each| each.target.is_none())
            .map(|each| (each.vars, each.guards));
        let hazards = lowering
            .hazards
            .into_iter()
            .filter(|hazard| !hazard.illegal);
        let faults = failing
            .chain(hazards.map(|hazard| (hazard.vars, hazard.conditions)))
            .collect();
        Ok(RowForm {
            list,
            legal,
            moves,
            faults,
            claimed,
            has_values,
        })
    }
}
