//! Nested loops that ask only about one nim-sum. Each part of it has loops of its own, and like loops
//! whose variables rise in a chain pick a multiset or a subset.

use std::cell::RefCell;

use itertools::Itertools;
use num_bigint::BigInt;

use super::{characters, tally};
use crate::engine::Engine;
use crate::error::Result;
use crate::groups::Groups;
use crate::ir::{Fold, Picking};
use crate::linear::{Atom, Binary, Case, Cond, Lowered, Term, Var};
use crate::prove::Histogram;

/// A case's only nim-sum or Grundy value, what it says about that as the variable 0, and its other conditions.
fn split_off_nim_sum(case: &Case) -> Option<(Term, Case, Vec<Cond>)> {
    let by_value = |cond: &Cond| {
        if let Cond::IsP(pieces, misere) = cond {
            Some(Cond::zero(Term::grundy(pieces, *misere)))
        } else {
            None
        }
    };
    let is_sum = |atom: &Atom| matches!(atom, Atom::Grundy(..) | Atom::Binary(Binary::Xor, ..));
    let (tests, others): (Vec<Cond>, _) = case
        .cond
        .map_conds(&by_value)
        .conjuncts()
        .into_iter()
        .partition(|cond| cond.any_atom(&mut |atom| is_sum(atom)));
    let (found, marker) = (RefCell::new(Vec::new()), Var::MAX);
    let mark = |atom: &Atom| {
        is_sum(atom).then(|| {
            found.borrow_mut().push(Term::from(atom.clone()));
            Term::var(marker)
        })
    };
    let (cond, value) = (
        Cond::all(tests).map_atoms(&mark),
        case.value
            .as_ref()
            .map(|value| value.map_conds(&by_value).map_atoms(&mark)),
    );
    let is_alone = cond
        .vars()
        .chain(value.iter().flat_map(|value| value.wrapped().vars()))
        .all(|var| var == marker);
    let test = Case {
        vars: vec![marker],
        loops: 1,
        cond,
        value,
    }
    .renumbered();
    Some((
        found
            .take()
            .into_iter()
            .all_equal_value()
            .ok()
            .filter(|_| is_alone)?,
        test,
        others,
    ))
}

/// That one variable is at least `gap` above another: the lower, the higher and the gap, which is 0 or 1.
fn link(cond: &Cond) -> Option<(Var, Var, i128)> {
    match cond {
        Cond::AtLeastZero(Term {
            parts,
            constant: constant @ (0 | -1),
        }) => match parts[..] {
            [(Atom::Var(low), -1), (Atom::Var(high), 1)]
            | [(Atom::Var(high), 1), (Atom::Var(low), -1)] => Some((low, high, -constant)),
            _ => None,
        },
        _ => None,
    }
}

/// The loop that all of a chain pick from, if they differ only in bounds that their order implies.
fn shared_loop(chain: &[&Case], gap: i128) -> Option<Case> {
    let (mut shapes, mut lows, mut highs) = (Vec::new(), Vec::new(), Vec::new());
    for case in chain.iter().map(|case| case.renumbered()) {
        let (mut filters, mut low, mut high) = (Vec::new(), None, None);
        for cond in case.cond.conjuncts() {
            match &cond {
                Cond::AtLeastZero(term) if term.parts == [(Atom::Var(0), 1)] => {
                    low = low.max(Some(-term.constant))
                }
                Cond::AtLeastZero(term) if term.parts == [(Atom::Var(0), -1)] => {
                    high = Some(high.unwrap_or(term.constant).min(term.constant))
                }
                _ => filters.push(cond),
            }
        }
        shapes.push((case.vars, case.value, filters));
        lows.push(low);
        highs.insert(0, high);
    }
    let ((vars, value, filters), low, high) = (
        shapes.into_iter().all_equal_value().ok()?,
        lows[0]?,
        highs[0]?,
    );
    let is_implied = (0..)
        .zip(lows.iter().zip(&highs))
        .all(|(place, (own_low, own_high))| {
            own_low.is_none_or(|own| own <= low + gap * place)
                && own_high.is_none_or(|own| own >= high - gap * place)
        });
    let bounds = [
        Cond::at_least_zero(Term::var(0) - low),
        Cond::at_least_zero(-Term::var(0) + high),
    ];
    (is_implied && vars.len() == 1).then(|| Case {
        vars,
        loops: 1,
        cond: Cond::all(bounds.into_iter().chain(filters)),
        value,
    })
}

/// The loops behind a nim-sum, as blocks that are picked from independently.
fn blocks(vars: &[Var], nim_sum: &Term, conds: Vec<Cond>) -> Option<Vec<(Case, Picking)>> {
    let places = |cond: &Cond| {
        vars.iter()
            .positions(|&var| cond.mentions(var))
            .collect_vec()
    };
    let (operands, mut groups) = (nim_sum.xor_operands(), Groups::new(vars.len() + 1));
    for operand in &operands {
        groups.join(places(&operand.wrapped()));
    }
    // The last group has no variables, and holds what is fixed.
    let (mut loops, mut links) = (Vec::new(), Vec::new());
    let (mut conds, mut operands) = (conds, operands);
    for members in groups.members() {
        let own = members
            .iter()
            .filter_map(|&place| vars.get(place).copied())
            .collect_vec();
        let is_own = |cond: &Cond| {
            places(cond).iter().all(|place| members.contains(place))
                && places(cond).is_empty() == own.is_empty()
        };
        let (cond, value) = (
            Cond::all(conds.extract_if(.., |cond| is_own(cond))),
            Term::xor(operands.extract_if(.., |term| is_own(&term.wrapped()))),
        );
        loops.push(Case {
            loops: own.len(),
            vars: own,
            cond,
            value: Some(value),
        });
    }
    for cond in &conds {
        links.push(link(cond)?);
    }
    (links.iter().map(|link| link.0).all_unique() && links.iter().map(|link| link.1).all_unique())
        .then_some(())?;
    let (mut blocks, mut linked) = (Vec::new(), 0);
    for first in loops
        .iter()
        .filter(|case| !links.iter().any(|link| case.vars.contains(&link.1)))
    {
        let (mut chain, mut gaps) = (vec![first], Vec::new());
        while let Some((_, higher, gap)) =
            links.iter().find(|link| chain[gaps.len()].vars == [link.0])
        {
            chain.push(loops.iter().find(|case| case.vars == [*higher])?);
            gaps.push(*gap);
        }
        linked += gaps.len();
        blocks.push(match gaps.iter().dedup().at_most_one().ok()? {
            None => (first.clone(), Picking::Tuples(1)),
            Some(0) => (
                shared_loop(&chain, 0)?,
                Picking::Multisets(chain.len() as i64),
            ),
            Some(_) => (
                shared_loop(&chain, 1)?,
                Picking::Subsets(chain.len() as i64),
            ),
        });
    }
    (linked == links.len()).then_some(blocks)
}

impl Engine {
    /// How often the loops have each value. `None` if they have another form.
    pub(super) fn over_loops(
        &mut self,
        lowered: &Lowered<Vec<Case>>,
        fold: Option<Fold>,
        modulus: Option<&BigInt>,
        effort: u64,
    ) -> Result<Option<Histogram>> {
        let mut values = Histogram::new();
        if lowered
            .content
            .iter()
            .any(|case| !case.cond.bound_vars().is_empty() || case.vars.len() > case.loops)
            || !self.is_safe(lowered)?
        {
            return Ok(None);
        }
        for case in &lowered.content {
            let split = split_off_nim_sum(case).and_then(|(nim_sum, test, others)| {
                Some((test, blocks(&case.vars, &nim_sum, others)?))
            });
            let is_single = |blocks: &[(Case, Picking)]| {
                blocks
                    .iter()
                    .filter(|(case, _)| !case.vars.is_empty())
                    .exactly_one()
                    .is_ok_and(|(_, picking)| *picking == Picking::Tuples(1))
            };
            let is_histogram = fold == Some(Fold::Histogram);
            let Some((test, blocks)) =
                split.filter(|(_, blocks)| !(is_histogram && is_single(blocks)))
            else {
                let Some(own) = is_histogram
                    .then(|| self.census(case, true, effort))
                    .transpose()?
                    .flatten()
                else {
                    return Ok(None);
                };
                own.into_iter()
                    .for_each(|(value, count)| *values.entry(value).or_default() += count);
                continue;
            };
            let mut histograms = Vec::new();
            for (own, picking) in &blocks {
                // Going through a single loop is no quicker here than anywhere else.
                let Some(histogram) =
                    self.census(own, own.vars.is_empty() || !is_single(&blocks), effort)?
                else {
                    return Ok(None);
                };
                histograms.push((histogram, *picking));
            }
            if tally(
                &test,
                &characters::of_picks(&histograms, modulus, &self.budget)?,
                &mut values,
            )
            .is_none()
            {
                return Ok(None);
            }
        }
        Ok(Some(values))
    }
}
