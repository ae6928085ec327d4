//! Formulas for the values: a period along one pile, or a single term of the grammar.

use itertools::Itertools;

use super::Conjecture;
use super::atoms::{nim_sums, plain_terms};
use super::sample::Sample;
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::error::Result;
use crate::ir::ILLEGAL;
use crate::linear::Term;
use crate::prove::patterns::{among, by_remainder};
use crate::prove::{Column, Description};
use crate::theory::Periodicity;

/// A formula's text and its meaning.
type Written = (String, Term);

pub fn formula(sample: &Sample, names: &[String], budget: &Budget) -> Result<Option<Conjecture>> {
    let found = if sample.is_open == [true] {
        periodic(sample, names, budget)?
    } else {
        single_term(sample, budget)?.map(|term| (term.text(names), term))
    };
    Ok(found.map(|(text, term)| Conjecture {
        text,
        description: Description::Value(term),
    }))
}

fn single_term(sample: &Sample, budget: &Budget) -> Result<Option<Term>> {
    let plain = plain_terms(sample);
    let remainders = (2..=sample.reach() / 2)
        .cartesian_product(&plain)
        .map(|(modulus, term)| term.modulo(modulus.into()));
    for term in plain
        .iter()
        .cloned()
        .chain(nim_sums(sample))
        .chain(remainders)
    {
        budget.spend(256)?;
        let differences = sample
            .positions
            .iter()
            .zip(&sample.values)
            .rev()
            .map(|(position, value)| Some(value - term.eval(position)?));
        if let Ok(Some(difference)) = differences.into_iter().all_equal_value() {
            return Ok(Some(term + i128::from(difference)));
        }
    }
    Ok(None)
}

fn periodic(sample: &Sample, names: &[String], budget: &Budget) -> Result<Option<Written>> {
    let mut table = vec![ILLEGAL; sample.reach().to_index()];
    sample
        .positions
        .iter()
        .zip(&sample.values)
        .for_each(|(position, &value)| table[position[0].to_index()] = value);
    let n = Term::var(0);
    let regular = match Column::guess(&table, budget)? {
        Some(column) => pattern(&column, names).min_by_key(|(text, _)| text.len()),
        None => lines(&table).map(|term| (term.text(names), term)),
    };
    let Some((mut text, mut term)) = regular else {
        return Ok(None);
    };
    let breaks = |&pile: &i64| {
        table[pile.to_index()] != ILLEGAL && term.eval(&[pile]) != Some(table[pile.to_index()])
    };
    let exceptions = (0..table.len() as i64)
        .filter(breaks)
        .into_group_map_by(|&pile| table[pile.to_index()]);
    for (value, piles) in exceptions.into_iter().sorted_by_key(|(_, piles)| -piles[0]) {
        let cond = among(&n, piles);
        let rest = text
            .strip_prefix("(if")
            .and_then(|rest| rest.strip_suffix(')'))
            .map_or(text.clone(), |rest| format!("if{rest}"));
        text = format!("(if {} then {value} else {rest})", cond.text(names));
        term = Term::choose(cond, Term::constant(value), term);
    }
    Ok(Some((text, term)))
}

/// Ways to write the part that repeats.
fn pattern<'p>(column: &Column, names: &'p [String]) -> impl Iterator<Item = Written> + 'p {
    let (Periodicity { period, saltus, .. }, values, n) =
        (column.shape, column.pattern(), Term::var(0));
    let is_legal = |remainder: &i64| saltus > 0 || values[(*remainder).to_index()] != ILLEGAL;
    let fits = |term: &Term| {
        let mut piles = (0..period).filter(is_legal).cartesian_product(0..3);
        piles.all(|(remainder, turn)| {
            term.eval(&[remainder + turn * period])
                == Some(values[remainder.to_index()] + turn * saltus)
        })
    };
    let divisors = 1..=period.min(16);
    let simple = match saltus {
        0 => (0..period.min(64))
            .cartesian_product(divisors)
            .map(|(shift, divisor)| {
                (n.clone() + i128::from(shift))
                    .modulo(period.into())
                    .div_floor(divisor.into())
            })
            .collect_vec(),
        _ => (-3 * period..=3 * period)
            .map(|shift| (n.clone() * saltus.into() + i128::from(shift)).div_floor(period.into()))
            .collect_vec(),
    };

    let by_cases = by_remainder(
        period,
        (0..period)
            .filter(is_legal)
            .map(|remainder| (remainder, values[remainder.to_index()], saltus)),
    );
    let list = format!(
        "[{}][{} mod {period} + 1]",
        values.iter().map(|value| value.max(&0)).format(", "),
        names[0]
    );
    let listed = (saltus == 0).then(|| (list, by_cases.clone()));
    simple
        .into_iter()
        .filter(fits)
        .collect_vec()
        .into_iter()
        .chain([by_cases])
        .map(|term| (term.text(names), term))
        .chain(listed)
}

/// Values that rise along each remainder at a rate of its own, in the last two thirds of a table.
fn lines(table: &[i64]) -> Option<Term> {
    let start = table.len() / 3;
    (2..=table.len() / 8).find_map(|period| {
        let line = |pile: usize| {
            let values = table[pile..].iter().step_by(period);
            let rise = values
                .tuple_windows()
                .map(|(a, b)| b - a)
                .all_equal_value()
                .ok()?;
            Some((pile as i64, table[pile], rise))
        };
        let lines: Vec<_> = (start..start + period).map(line).collect::<Option<_>>()?;
        let legal = lines.into_iter().filter(|(_, value, _)| *value != ILLEGAL);
        Some(by_remainder(period as i64, legal))
    })
}
