//! Folds of vast loops, from the automaton of their cases.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigInt;

use super::fact::{Facts, with_digits};
use super::logic::automata::Automaton;
use super::logic::solutions::{COUNTED_BELOW, too_large};
use super::logic::translate::Translator;
use super::{Inquiry, beyond};
use crate::error::Result;
use crate::ir::{Fold, Value};
use crate::linear::{Atom, Case, Cond, Lowered, Term, Var};

/// Each value of a histogram costs a count of its own.
const MOST_VALUES: usize = 1 << 10;
/// The bound on a variable that stands for a value, which may be a multiple of a loop's.
const VALUES_BELOW: i128 = 1 << 96;

/// How often each value comes.
pub type Histogram = BTreeMap<i64, BigInt>;

/// That some case has a solution that also meets a condition on its value.
fn some(cases: &[Case], extra: impl Fn(Term) -> Cond) -> Cond {
    Cond::any(cases.iter().map(|case| {
        Cond::exists(
            case.vars.clone(),
            Cond::all([
                case.cond.clone(),
                extra(case.value.clone().unwrap_or_default()),
            ]),
        )
    }))
}

/// A term in the variables that `over_naturals` has put for some others.
fn in_naturals(term: &Term, vars: &[Var], naturals: &[(Var, Term)]) -> Term {
    term.substitute(&|var| Some(naturals[vars.iter().position(|&own| own == var)?].1.clone()))
}

impl Translator<'_> {
    /// The sum of a case's values.
    fn sum(&mut self, case: &Case) -> Result<BigInt> {
        let Case {
            mut vars,
            mut cond,
            loops,
            value,
        } = case.clone();
        // Whatever is not linear in the value becomes a variable too.
        let mut linear = value.unwrap_or_default();
        for (atom, times) in linear
            .parts
            .clone()
            .into_iter()
            .filter(|(atom, _)| !matches!(atom, Atom::Var(_)))
        {
            let term = Term::from(atom);
            let var = self.fresh(&term);
            cond = Cond::all([cond, Cond::equal(Term::var(var), term.clone())]);
            linear = linear + (Term::var(var) - term) * times;
            vars.push(var);
        }
        let (mut total, case) = (
            BigInt::ZERO,
            Case {
                vars,
                cond,
                loops,
                value: None,
            },
        );
        for (naturals, cond) in self.over_naturals(&case.vars, &case.cond) {
            let (value, (own, automaton)) = (
                in_naturals(&linear, &case.vars, &naturals),
                self.solutions_of(&case, &naturals, &cond)?,
            );
            let weights: Option<Vec<_>> = own
                .iter()
                .map(|&var| Some((self.track(var), value.split(var)?.0)))
                .collect();
            let weights = weights
                .filter(|_| {
                    value
                        .parts
                        .iter()
                        .all(|(atom, _)| matches!(atom, Atom::Var(_)))
                })
                .ok_or_else(too_large)?;
            let totals =
                automaton.totals(&weights, self.length_for(&case), self.digits, self.budget)?;
            total += totals.sum + totals.count * value.constant;
        }
        Ok(total)
    }

    fn length_for(&self, case: &Case) -> usize {
        self.digits.length_of(if case.vars.len() > case.loops {
            VALUES_BELOW
        } else {
            COUNTED_BELOW
        })
    }

    /// The variables of one choice of signs for a case, and its automaton. No solution is longer than `length_for` says.
    fn solutions_of(
        &mut self,
        case: &Case,
        naturals: &[(Var, Term)],
        cond: &Cond,
    ) -> Result<(Vec<Var>, Automaton)> {
        let (own, automaton) = (
            naturals.iter().map(|(var, _)| *var).collect_vec(),
            self.automaton(cond)?,
        );
        for &var in own[case.loops..].iter().filter(|_| !automaton.is_empty()) {
            let is_large = self.automaton(&Cond::at_least_zero(Term::var(var) - VALUES_BELOW))?;
            if !automaton.and(&is_large, self.budget)?.is_empty() {
                return Err(too_large());
            }
        }
        self.closed(&automaton, &own).map(|closed| (own, closed))
    }

    /// The greatest of the values times `sign`, if there is any.
    fn greatest(&mut self, cases: &[Case], sign: i128) -> Result<Option<i128>> {
        // A multiple of one variable goes with that variable, whose automaton is far smaller.
        if let [
            case @ Case {
                value: Some(value), ..
            },
        ] = cases
            && let [(Atom::Var(var), slope)] = value.parts[..]
            && value.as_var().is_none()
        {
            let greatest = self.greatest(
                &[Case {
                    value: Some(Term::var(var)),
                    ..case.clone()
                }],
                sign * slope.signum(),
            )?;
            return greatest
                .map(|own| {
                    own.checked_mul(slope.abs())
                        .and_then(|part| part.checked_add(sign * value.constant))
                        .ok_or_else(too_large)
                })
                .transpose();
        }
        let var = self.fresh(
            cases
                .first()
                .and_then(|case| case.value.as_ref())
                .unwrap_or(&Term::default()),
        );
        if self.is_possible([some(cases, |value| Cond::at_least_zero(value * sign))])? {
            let is_passed = some(cases, |value| Cond::less(Term::var(var), value * sign));
            return self
                .least(&!is_passed, &[var])?
                .map(|least| least[0])
                .ok_or_else(too_large)
                .map(Some);
        }
        Ok(self
            .least(
                &some(cases, |value| Cond::zero(value * sign + Term::var(var))),
                &[var],
            )?
            .map(|least| -least[0]))
    }

    fn histogram(&mut self, cases: &[Case]) -> Result<Histogram> {
        let (var, mut histogram) = (
            self.fresh(
                cases
                    .first()
                    .and_then(|case| case.value.as_ref())
                    .unwrap_or(&Term::default()),
            ),
            Histogram::new(),
        );
        let ends = (self.greatest(cases, -1)?, self.greatest(cases, 1)?);
        let (Some(least), true) = (
            ends.0.map(|size| -size),
            ends.1 < Some(i64::MAX.into()) && ends.0 < Some(i64::MAX.into()),
        ) else {
            return ends.0.map_or(Ok(histogram), |_| Err(too_large()));
        };
        let is_value = some(cases, |value| Cond::equal(value, Term::var(var) + least));
        if self.solutions(&is_value, &[var], 0)?.0 > MOST_VALUES as u128 {
            return Err(beyond(format!(
                "it has more than {MOST_VALUES} different values"
            )));
        }
        let values = self.solutions(&is_value, &[var], MOST_VALUES)?.1;
        for case in cases {
            for (naturals, cond) in self.over_naturals(&case.vars, &case.cond) {
                let (own, automaton) = self.solutions_of(case, &naturals, &cond)?;
                let (term, weights) = (
                    in_naturals(
                        &case.value.clone().unwrap_or_default(),
                        &case.vars,
                        &naturals,
                    ),
                    own.iter().map(|&var| (self.track(var), 0)).collect_vec(),
                );
                for value in values.iter().map(|offset| offset[0] + least) {
                    let with_value = automaton.and(
                        &*self.automaton(&Cond::zero(term.clone() - value))?,
                        self.budget,
                    )?;
                    let totals = with_value.totals(
                        &weights,
                        self.length_for(case),
                        self.digits,
                        self.budget,
                    )?;
                    *histogram
                        .entry(value.try_into().map_err(|_| too_large())?)
                        .or_default() += totals.count;
                }
            }
        }
        Ok(histogram)
    }

    /// Only a set of numbers runs in rising order, and only that has a variable. Its first value is then its least.
    fn first(&mut self, cases: &[Case]) -> Result<Option<i128>> {
        match cases {
            [
                Case {
                    vars,
                    value: Some(value),
                    ..
                },
            ] if let [var] = vars[..]
                && matches!(value.parts[..], [(Atom::Var(own), 1..)] if own == var) =>
            {
                Ok(self.greatest(cases, -1)?.map(|size| -size))
            }
            _ => Err(beyond("it does not go through one range")),
        }
    }
}

impl Inquiry<'_> {
    /// Runs `work` in digits that suit some cases, once it is sure that none of them fails.
    fn with_cases<T>(
        &mut self,
        lowered: &Lowered<Vec<Case>>,
        mut work: impl FnMut(&mut Translator, &[Case]) -> Result<T>,
    ) -> Result<T> {
        let (hazard, cases) = (
            lowered.hazard(),
            lowered
                .content
                .iter()
                .cloned()
                .map(Case::stepped)
                .collect_vec(),
        );
        let of_case = |case: &Case| {
            [
                case.cond.clone(),
                case.value.clone().unwrap_or_default().wrapped(),
            ]
        };
        let conds = cases
            .iter()
            .flat_map(of_case)
            .chain([hazard.clone()])
            .collect_vec();
        let facts = self.facts_for(lowered, &conds)?;
        with_digits(&conds, &facts, self.budget, |translator| {
            match translator.is_possible([hazard.clone()])? {
                true => Err(beyond("some of its cases are illegal, or fail")),
                false => work(translator, &cases),
            }
        })
    }

    /// Whether a condition that asks about no game can hold.
    pub fn is_possible(&mut self, cond: &Cond) -> Result<bool> {
        with_digits(
            std::slice::from_ref(cond),
            &Facts::default(),
            self.budget,
            |translator| translator.is_possible([cond.clone()]),
        )
    }

    pub fn histogram(&mut self, lowered: &Lowered<Vec<Case>>) -> Result<Histogram> {
        self.with_cases(lowered, |translator, cases| translator.histogram(cases))
    }

    /// A fold, or with none a `find`. It gives `Unset` if there is no value to give.
    pub fn scan(&mut self, fold: Option<Fold>, lowered: &Lowered<Vec<Case>>) -> Result<Value> {
        let number =
            |found: Option<i128>| found.map_or(Value::Unset, |found| BigInt::from(found).into());
        self.with_cases(lowered, |translator, cases| {
            Ok(match fold {
                Some(Fold::Count | Fold::Sum) => cases
                    .iter()
                    .map(|case| translator.sum(case))
                    .sum::<Result<BigInt>>()?
                    .into(),
                Some(Fold::All | Fold::Any) => Value::Bool(
                    translator.is_possible([some(cases, |_| Cond::Const(true))])?
                        == (fold == Some(Fold::Any)),
                ),
                Some(Fold::Min) => number(translator.greatest(cases, -1)?.map(|size| -size)),
                Some(Fold::Max) => number(translator.greatest(cases, 1)?),
                Some(Fold::Product | Fold::Nimsum | Fold::Histogram) => {
                    return Err(beyond("no automaton gives such a fold"));
                }
                None => number(translator.first(cases)?),
            })
        })
    }
}
