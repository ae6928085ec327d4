//! Deciding a formula in remainders by comparing it with a proved period. Where moves reach far,
//! the automata for an induction would need a state for each pair of remainders.

use num_integer::Integer;

use super::theorems::modulus;
use crate::answer::Theorem;
use crate::error::Result;
use crate::linear::{Cond, Lowered, Term};
use crate::prove::fact::{Description, Facts};
use crate::prove::system::System;
use crate::prove::{Decision, Inquiry, PeriodSearch, unless_beyond};

/// Up to this reach an induction is quick, and its argument teaches more.
const LONGEST_INDUCTION: usize = 100;

/// A number of piles after which the description plainly repeats.
fn repeat_of(description: &Description) -> Option<i128> {
    let shift = |by: i128| move |_| Some(Term::var(0) + by);
    match description {
        Description::Set(cond) if cond.is_computable() => Some(modulus(std::slice::from_ref(cond)))
            .filter(|&by| cond.substitute(&shift(by)) == *cond),
        Description::Value(term) if Cond::Zero(term.clone()).is_computable() => {
            Some(modulus(&[Cond::Zero(term.clone())]))
                .filter(|&by| term.substitute(&shift(by)) == *term)
        }
        _ => None,
    }
}

impl Inquiry<'_> {
    /// `None` unless the rules have a long window, and the description repeats.
    pub(super) fn compare_with_period(
        &mut self,
        system: &System,
        description: &Description,
        statement: &Lowered<Cond>,
        names: &[String],
    ) -> Result<Option<Decision>> {
        let has_long_window = matches!(
            Theorem::by_shape(system),
            Some(Theorem::Window { reach, .. }) if reach > LONGEST_INDUCTION
        );
        let Some(repeat) = has_long_window.then(|| repeat_of(description)).flatten() else {
            return Ok(None);
        };
        let values = matches!(description, Description::Value(_));
        let Some(fact) = unless_beyond(self.prove_period(
            &system.subject,
            values,
            &mut PeriodSearch::default(),
        ))?
        else {
            return Ok(None);
        };
        let Description::Periodic(periodic) = &fact.description else {
            return Ok(None);
        };
        let column = &periodic.columns[0];
        let common = repeat.lcm(&column.shape.period.into());
        let (Ok(end), 0) = (
            i64::try_from(common + i128::from(column.shape.preperiod)),
            column.shape.saltus,
        ) else {
            return Ok(None);
        };
        for n in 0..end {
            self.budget.spend(16)?;
            let agrees = match description {
                Description::Set(cond) => cond
                    .eval(&[n])
                    .map(|is_p| is_p == (column.at(n) == Some(0))),
                Description::Value(term) => {
                    term.eval(&[n]).map(|value| column.at(n) == Some(value))
                }
                _ => None,
            };
            match agrees {
                Some(true) => {}
                Some(false) => return Ok(Some(Decision::Refuted(vec![n.into()]))),
                None => return Ok(None),
            }
        }
        let formula = self.assume(system, description.clone(), None)?;
        Ok(Some(Decision::proved(
            statement,
            names,
            Facts(vec![formula]),
            None,
        )))
    }
}
