//! How often a case has each value: from tables, from a period, or from an automaton.

use std::cell::RefCell;

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::unless_inapt;
use crate::casts::Narrow;
use crate::engine::stretch::Stretch;
use crate::engine::{Engine, period};
use crate::error::Result;
use crate::ir::{Fields, ILLEGAL};
use crate::linear::{Atom, Case, Cond, Lowered, Piece, Term, Var};
use crate::prove::{Histogram, PeriodSearch, Subject};
use crate::solve::Want;

/// With no more cases, no proof is looked for.
const FEW_CASES: u64 = 1 << 20;
const MOST_CASES: u64 = 1 << 33;

impl Engine {
    /// With `may_list`, it may go through every solution.
    pub(super) fn census(
        &mut self,
        case: &Case,
        may_list: bool,
        effort: u64,
    ) -> Result<Option<Histogram>> {
        let case = &case.renumbered();
        let Some(bounds) = case.bounds() else {
            return Ok(None);
        };
        let size = bounds.iter().fold(1, |size: u64, &(low, high)| {
            size.saturating_mul(if low > high {
                0
            } else {
                high.abs_diff(low).saturating_add(1)
            })
        });
        if size > FEW_CASES {
            let effort = effort.min(size.saturating_mul(8));
            if let Some(found) = self.census_by_period(case, &bounds, effort)? {
                return Ok(Some(found));
            }
            let asked = [
                case.cond.clone(),
                case.value.clone().unwrap_or_default().wrapped(),
            ]
            .into_iter()
            .flat_map(|cond| cond.atoms());
            let asked = asked
                .filter_map(|atom| {
                    if let Atom::Grundy(pieces, misere) = atom {
                        Some((pieces.to_vec(), misere))
                    } else {
                        None
                    }
                })
                .collect();
            let lowered = Lowered {
                content: vec![case.clone()],
                illegal: Cond::Const(false),
                fault: Cond::Const(false),
                asked,
                opened: None,
            };
            if may_list
                && let Some(found) =
                    unless_inapt(self.inquire(effort, |inquiry| inquiry.histogram(&lowered)))?
            {
                return Ok(Some(found));
            }
        }
        if may_list && size <= MOST_CASES {
            self.census_by_listing(case, &bounds, size)
        } else {
            Ok(None)
        }
    }

    /// For the values of one pile that goes through a range.
    fn census_by_period(
        &mut self,
        case: &Case,
        bounds: &[(i64, i64)],
        effort: u64,
    ) -> Result<Option<Histogram>> {
        let is_bound = |cond: &Cond| matches!(cond, Cond::AtLeastZero(Term { parts, .. }) if matches!(parts[..], [(Atom::Var(_), _)]));
        let (&[(low, high)], Some(Atom::Grundy(pieces, misere)), true) = (
            bounds,
            case.value.as_ref().and_then(Term::as_atom),
            case.cond.clone().conjuncts().iter().all(is_bound),
        ) else {
            return Ok(None);
        };
        let subject = Subject::of(pieces, *misere);
        let (pile, (Some(_), 1)) = (&pieces[0].fields[0], (subject.one_pile(), subject.arity()))
        else {
            return Ok(None);
        };
        let [(Atom::Var(_), step @ 1..)] = pile.parts[..] else {
            return Ok(None);
        };
        let fact = unless_inapt(self.inquire(effort, |inquiry| {
            inquiry.prove_period(&subject, true, &mut PeriodSearch::default())
        }))?;
        let Some(column) = fact
            .as_deref()
            .map(period::column)
            .filter(|column| column.shape.saltus == 0)
        else {
            return Ok(None);
        };
        let (period, preperiod) = (
            i128::from(column.shape.period),
            i128::from(column.shape.preperiod),
        );
        let (mut histogram, cycle) = (Histogram::new(), period / period.gcd(&step));
        let start = (preperiod - pile.constant).div_euclid(step).max(low.into()) + 1;
        for turn in i128::from(low)..=i128::from(high).min(start + cycle - 1) {
            self.budget.spend(32)?;
            let Some(value) = (turn * step + pile.constant)
                .try_into()
                .ok()
                .and_then(|pile| column.at(pile))
            else {
                return Ok(None);
            };
            *histogram.entry(value).or_default() += if turn < start {
                1
            } else {
                (i128::from(high) - turn) / cycle + 1
            };
        }
        Ok(Some(histogram))
    }

    fn census_by_listing(
        &mut self,
        case: &Case,
        bounds: &[(i64, i64)],
        size: u64,
    ) -> Result<Option<Histogram>> {
        // Each Grundy value becomes a variable after those of the loops.
        let asked: RefCell<Vec<(Piece, bool)>> = RefCell::default();
        let value = case
            .value
            .clone()
            .unwrap_or_default()
            .map_atoms(&|atom| match atom {
                Atom::Grundy(pieces, misere) if let [piece] = &pieces[..] => {
                    asked.borrow_mut().push((piece.clone(), *misere));
                    Some(Term::var(
                        (bounds.len() + asked.borrow().len() - 1).narrow::<Var>(),
                    ))
                }
                _ => None,
            });
        let mut asked = asked
            .take()
            .into_iter()
            .map(|(piece, misere)| (piece, misere, Stretch::default()))
            .collect_vec();
        let terms = asked
            .iter()
            .flat_map(|(piece, ..)| &piece.fields)
            .chain([&value]);
        if !terms
            .map(Term::wrapped)
            .chain([case.cond.clone()])
            .all(|cond| cond.is_computable())
        {
            return Ok(None);
        }
        let (mut numbers, mut counts) = (
            bounds.iter().map(|(low, _)| *low).collect_vec(),
            FxHashMap::<i64, u64>::default(),
        );
        let budget = self.budget.clone();
        let task = budget.task(size);
        for done in 0..size {
            budget.spend(8)?;
            task.reach(done);
            let Some(is_met) = case.cond.eval(&numbers) else {
                return Ok(None);
            };
            if is_met {
                for (piece, misere, stretch) in &mut asked {
                    let Some(fields) = piece
                        .fields
                        .iter()
                        .map(|field| field.eval(&numbers))
                        .collect::<Option<Fields>>()
                    else {
                        return Ok(None);
                    };
                    match stretch.value(self, (&piece.game, *misere), Want::Value, &fields)? {
                        None | Some(ILLEGAL) => return Ok(None),
                        Some(grundy) => numbers.push(grundy),
                    }
                }
                let Some(own) = value.eval(&numbers) else {
                    return Ok(None);
                };
                budget.before_insert(counts.len(), counts.capacity(), 96)?;
                *counts.entry(own).or_default() += 1;
                numbers.truncate(bounds.len());
            }
            for (number, &(low, high)) in numbers.iter_mut().zip(bounds).rev() {
                *number = if *number < high { *number + 1 } else { low };
                if *number > low {
                    break;
                }
            }
        }
        Ok(Some(
            counts
                .into_iter()
                .map(|(value, count)| (value, BigInt::from(count)))
                .collect(),
        ))
    }
}
