//! The steps of `find` and of a nim-product. Dollar signs enclose expressions.

use indexmap::IndexSet;
use itertools::Itertools;

use super::reasons::text;
use super::{pairs, sums};
use crate::answer::{Calculation, Steps};
use crate::report::document::{Block, Cells};
use crate::report::math::{quoted, with_formulas};
use crate::report::outline::Line;
use crate::theory::nim_product;

const MOST_PRODUCTS: usize = 24;
/// A product is multiplied out at once into no more terms than this.
const MOST_TERMS: usize = 9;

pub fn calculation(found: &Calculation) -> Vec<Block> {
    let headline = match found.text.starts_with("find") {
        true => format!("{}: {}", quoted(&found.text), quoted(&found.value.text)),
        false => quoted(format!("{} = {}", found.text, found.value.text)),
    };
    let working = match &found.steps {
        Steps::NimProduct(a, b) => product(*a, *b),
        Steps::Pair(pairing) => pairs::blocks(pairing),
        Steps::Equation {
            unknown,
            beside,
            opposite,
        } => {
            let [added, right] = [beside, opposite].map(|numbers| numbers.iter().join(" xor "));
            let rows = opposite
                .iter()
                .chain(beside)
                .map(|&number| (String::new(), number))
                .collect_vec();
            let lead = format!(
                "Any number added to itself gives 0, so add ${added}$ to both sides: ${unknown} == {unknown} xor {added} xor {added} == {right} xor {added} == {}$.",
                found.value.text
            );
            vec![text(lead), sums::binary_columns(&rows)]
        }
        Steps::Tries {
            condition,
            heading,
            rows,
            is_cut,
        } => {
            let mut rows = [std::slice::from_ref(heading), rows].concat();
            rows.splice(
                rows.len() - 1..rows.len() - 1,
                is_cut.then(|| vec!["…".to_string()]),
            );
            let table = Cells {
                rows,
                wordy: (0..heading.len()).collect(),
                ..Cells::default()
            };
            vec![
                Block::Text(format!("Try each in turn, until {}:", quoted(condition))),
                Block::Table(table),
            ]
        }
    };
    std::iter::once(Block::line(headline))
        .chain(working)
        .collect()
}

fn powers(number: u64) -> Vec<u64> {
    (0..u64::BITS)
        .rev()
        .map(|digit| number & 1 << digit)
        .filter(|&power| power > 0)
        .collect()
}

/// How one product comes from simpler ones, and which those are.
fn broken_down(a: u64, b: u64) -> (String, Vec<(u64, u64)>) {
    if a.is_power_of_two() && b.is_power_of_two() {
        let Some(shared) = (a.ilog2() & b.ilog2()).checked_ilog2() else {
            return (format!("{a}*{b}"), Vec::new());
        };
        let fermat: u64 = 1 << (1 << shared);
        let (square, rest) = (fermat / 2 * 3, (a / fermat, b / fermat));
        if rest == (1, 1) {
            return (format!("3*{fermat}/2"), Vec::new());
        }
        let (others, product) = (
            [rest.0, rest.1]
                .iter()
                .filter(|&&factor| factor > 1)
                .join(" ⊗ "),
            nim_product(rest.0, rest.1),
        );
        return (
            format!("({fermat} ⊗ {fermat}) ⊗ {others} == {square} ⊗ {product}"),
            vec![rest, (square, product)],
        );
    }
    let (left, right) = (powers(a), powers(b));
    let right = if left.len() > 1 && left.len() * right.len() > MOST_TERMS {
        vec![b]
    } else {
        right
    };
    let terms = left.into_iter().cartesian_product(right).collect_vec();
    let values = terms.iter().map(|&(a, b)| nim_product(a, b)).join(" xor ");
    (
        format!(
            "{} == {values}",
            terms
                .iter()
                .map(|(a, b)| format!("({a} ⊗ {b})"))
                .format(" xor ")
        ),
        terms,
    )
}

fn product(a: u64, b: u64) -> Vec<Block> {
    if a.min(b) < 2 {
        return vec![Block::Text(
            "A nim-product with 0 or 1 is the ordinary product.".to_string(),
        )];
    }
    let (mut needed, mut lines) = (IndexSet::from([(a.max(b), a.min(b))]), Vec::new());
    while let Some(&(a, b)) = needed
        .get_index(lines.len())
        .filter(|_| lines.len() < MOST_PRODUCTS)
    {
        let (working, simpler) = broken_down(a, b);
        lines.push(Line::prose(
            1,
            with_formulas(&format!(
                "${a} ⊗ {b} == {working} == {}$",
                nim_product(a, b)
            )),
        ));
        needed.extend(
            simpler
                .into_iter()
                .map(|(a, b)| (a.max(b), a.min(b)))
                .filter(|&(_, smaller)| smaller > 1),
        );
    }
    lines.extend(
        (needed.len() > lines.len()).then(|| Line::prose(1, "The other products go the same way.")),
    );
    let rules = "The nim-product distributes over the nim-sum. A power of 2 is a product of different Fermat powers 2, 4, 16, 256, …; \
                 different ones multiply as usual, and for each of them $F ⊗ F == 3*F/2$.";
    vec![text(rules.to_string()), Block::Outline(lines)]
}
