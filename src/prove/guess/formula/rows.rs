//! Where only one field goes on for ever, a period along it is the whole answer.

use indexmap::IndexMap;
use itertools::Itertools;

use super::sample::Sample;
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::ir::ILLEGAL;
use crate::linear::{Cond, Term, Var};
use crate::prove::Column;
use crate::prove::patterns::is_at;

pub fn formula(sample: &Sample, budget: &Budget) -> Result<Option<Cond>> {
    let all_vars = 0..sample.arity().narrow::<Var>();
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
        let place = std::mem::take(&mut row[open]).to_index();
        rows.entry(row)
            .or_insert_with(|| vec![ILLEGAL; sample.reach().to_index()])[place] = value;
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
            .entry(column.p_formula(&Term::var(open.narrow::<Var>())))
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
