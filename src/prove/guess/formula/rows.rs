//! Where only one field goes on for ever, a period along it is the whole answer.

use indexmap::IndexMap;
use itertools::Itertools;

use super::sample::Sample;
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::ILLEGAL;
use crate::linear::{Cond, Term, Var};
use crate::prove::Column;

pub fn among(term: &Term, numbers: impl IntoIterator<Item = i64>) -> Cond {
    Cond::any(
        numbers
            .into_iter()
            .map(|number| Cond::equal(term.clone(), Term::constant(number))),
    )
}

/// That a term's remainder is one of these, said through the shorter list.
pub fn remainder_among(term: &Term, modulus: i64, remainders: &[i64]) -> Cond {
    let (remainder, others) = (
        term.modulo(modulus.into()),
        (0..modulus)
            .filter(|other| !remainders.contains(other))
            .collect_vec(),
    );
    if others.len() + 1 < remainders.len() || others.is_empty() {
        !among(&remainder, others)
    } else {
        among(&remainder, remainders.iter().copied())
    }
}

pub fn is_at(position: &[i64], vars: impl IntoIterator<Item = Var>) -> Cond {
    Cond::all(
        vars.into_iter()
            .map(|var| among(&Term::var(var), [position[var as usize]])),
    )
}

/// The P-positions of one row, with the early exceptions apart.
fn row_formula(n: &Term, column: &Column) -> Cond {
    let remainders = column
        .pattern()
        .iter()
        .positions(|&value| value == 0)
        .map(|remainder| remainder as i64)
        .collect_vec();
    let (extra, missing): (Vec<i64>, Vec<i64>) = column
        .exceptions()
        .into_iter()
        .partition(|&pile| column.values[pile as usize] == 0);
    Cond::any([
        Cond::all([
            remainder_among(n, column.shape.period, &remainders),
            !among(n, missing),
        ]),
        among(n, extra),
    ])
}

pub fn formula(sample: &Sample, budget: &Budget) -> Result<Option<Cond>> {
    let all_vars = 0..sample.arity() as Var;
    let open = match sample
        .is_open
        .iter()
        .positions(|&is_open| is_open)
        .at_most_one()
    {
        Ok(Some(open)) => open,
        Ok(None) => {
            return Ok(Some(Cond::any(
                sample
                    .p_positions()
                    .map(|position| is_at(position, all_vars.clone())),
            )));
        }
        Err(_) => return Ok(None),
    };
    let mut rows: IndexMap<Vec<i64>, Vec<i64>> = IndexMap::new();
    for (position, &value) in sample.positions.iter().zip(&sample.values) {
        let mut row = position.clone();
        let place = std::mem::take(&mut row[open]) as usize;
        rows.entry(row)
            .or_insert_with(|| vec![ILLEGAL; sample.reach() as usize])[place] = value;
    }
    rows.sort_keys();
    let mut groups: IndexMap<Cond, Vec<Cond>> = IndexMap::new();
    for (row, outcomes) in &rows {
        let Some(column) =
            Column::guess(outcomes, budget)?.filter(|column| column.shape.saltus == 0)
        else {
            return Ok(None);
        };
        let others = all_vars.clone().filter(|&var| var as usize != open);
        groups
            .entry(row_formula(&Term::var(open as Var), &column))
            .or_default()
            .push(is_at(row, others));
    }
    let everywhere = groups.len() == 1;
    let case = |(pattern, rows): (Cond, Vec<Cond>)| {
        if everywhere {
            pattern
        } else {
            Cond::all([Cond::any(rows), pattern])
        }
    };
    Ok(Some(Cond::any(groups.into_iter().map(case))))
}
