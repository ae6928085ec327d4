//! Trying a statement on small numbers, in order of the largest of them.

use itertools::Itertools;

use super::{Judge, Statement};
use crate::error::{Error, Result};
use crate::ir::joined;

/// How far the trials of one statement have come.
#[derive(Default)]
pub struct Trials {
    /// Every case whose numbers are all below this has been tried.
    pub below: i64,
    /// How many of those were legal, and held.
    pub cases: u64,
    /// What ended the trials, if no more steps would help.
    pub obstacle: Option<Error>,
}

/// The lists of `count` numbers from 0 whose largest is `largest`.
pub fn shell(count: usize, largest: i64) -> impl Iterator<Item = Vec<i64>> {
    let empty = (count == 0 && largest == 0).then(Vec::new);
    let with_first_largest_at = move |place: usize| {
        let choices = (0..count).map(move |at| match at.cmp(&place) {
            std::cmp::Ordering::Less => 0..largest,
            std::cmp::Ordering::Equal => largest..largest + 1,
            std::cmp::Ordering::Greater => 0..largest + 1,
        });
        choices.multi_cartesian_product()
    };
    empty
        .into_iter()
        .chain((0..count).rev().flat_map(with_first_largest_at))
}

impl Judge<'_> {
    /// Goes on with the trials for about `steps` steps. Gives the first case that is false.
    pub(super) fn try_cases(
        &mut self,
        trials: &mut Trials,
        steps: u64,
    ) -> Result<Option<Vec<i64>>> {
        let statement = self.statement;
        let found = self.engine.budget.clone().attempt(steps, || {
            loop {
                let mut cases = 0;
                for numbers in statement
                    .arities()
                    .flat_map(|arity| shell(arity, trials.below))
                {
                    match self
                        .case(&numbers)
                        .map_err(|error| in_case(error, statement, &numbers))?
                    {
                        Some(false) => return Ok(numbers),
                        held => cases += u64::from(held.is_some()),
                    }
                }
                trials.below += 1;
                trials.cases += cases;
            }
        });
        match found {
            Err(error)
                if !error.is_stop()
                    && (!error.is_fault() || error.is_overflow() && trials.cases > 0) =>
            {
                trials.obstacle = Some(error);
                Ok(None)
            }
            other => other,
        }
    }
}

pub fn in_case(error: Error, statement: Statement, numbers: &[i64]) -> Error {
    let values = statement
        .assignment(numbers)
        .into_iter()
        .map(|(name, value)| format!("{name} = {value}"));
    if numbers.is_empty() {
        error
    } else {
        error.in_position(|| joined(values, ", "))
    }
}
