//! Formulas for the values: a period along one pile, or a single term of the grammar.

use indexmap::IndexMap;
use itertools::Itertools;

use super::Formula;
use super::atoms::{nim_sums, plain_terms};
use super::rows::{among, remainder_among};
use super::sample::Sample;
use crate::budget::Budget;
use crate::error::Result;
use crate::ir::eval::Periodicity;
use crate::linear::Term;
use crate::prove::{Column, Description, ILLEGAL};

/// A formula's text and its meaning.
type Written = (String, Term);

pub fn formula(sample: &Sample, names: &[String], budget: &Budget) -> Result<Option<Formula>> {
    let found = if sample.is_open == [true] {
        periodic(sample, names)
    } else {
        single_term(sample, budget)?.map(|term| (term.text(names), term))
    };
    Ok(found.map(|(text, term)| Formula {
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

fn periodic(sample: &Sample, names: &[String]) -> Option<Written> {
    let mut table = vec![ILLEGAL; sample.reach() as usize];
    sample
        .positions
        .iter()
        .zip(&sample.values)
        .for_each(|(position, &value)| table[position[0] as usize] = value);
    let (column, n) = (Column::guess(&table)?, Term::var(0));
    let (mut text, mut term) = pattern(&column, names).min_by_key(|(text, _)| text.len())?;
    let exceptions = column
        .exceptions()
        .into_iter()
        .into_group_map_by(|&pile| column.values[pile as usize]);
    for (value, piles) in exceptions.into_iter().sorted_by_key(|(_, piles)| -piles[0]) {
        let cond = among(&n, piles);
        let rest = text
            .strip_prefix("(if")
            .and_then(|rest| rest.strip_suffix(')'))
            .map_or(text.clone(), |rest| format!("if{rest}"));
        text = format!("(if {} then {value} else {rest})", cond.text(names));
        term = Term::choose(cond, Term::constant(value), term);
    }
    Some((text, term))
}

/// Ways to write the part that repeats.
fn pattern<'p>(column: &Column, names: &'p [String]) -> impl Iterator<Item = Written> + 'p {
    let (Periodicity { period, saltus, .. }, values, n) =
        (column.shape, column.pattern(), Term::var(0));
    let is_legal = |remainder: &i64| saltus > 0 || values[*remainder as usize] != ILLEGAL;
    let fits = |term: &Term| {
        let mut piles = (0..period).filter(is_legal).cartesian_product(0..3);
        piles.all(|(remainder, turn)| {
            term.eval(&[remainder + turn * period])
                == Some(values[remainder as usize] + turn * saltus)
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
    // Remainders whose values lie on one line share a case.
    let mut cases: IndexMap<Term, Vec<i64>> = IndexMap::new();
    for remainder in (0..period).filter(is_legal) {
        let level = values[remainder as usize] * period - saltus * remainder;
        cases
            .entry((n.clone() * saltus.into() + i128::from(level)).div_floor(period.into()))
            .or_default()
            .push(remainder);
    }
    let mut cases = cases
        .into_iter()
        .sorted_by_key(|(_, remainders)| remainders.len())
        .rev();
    let commonest = cases.next().map(|(term, _)| term).unwrap_or_default();
    let by_cases = cases.fold(commonest, |rest, (term, remainders)| {
        Term::choose(remainder_among(&n, period, &remainders), term, rest)
    });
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
