//! One pair on each line.

use itertools::Itertools;

use crate::answer::OnLines;

pub fn worded(point: &OnLines) -> String {
    match point {
        OnLines::Pairs {
            index,
            smaller,
            larger,
        } => format!(
            "Call the pairs $({smaller}, {larger})$ for ${index} >= 0$ good, either way round."
        ),
        OnLines::Partition { identity } => format!(
            "As ${identity}$, by Beatty's theorem each number from 1 up stands in just one pair. So each row and each column holds just one good position."
        ),
        OnLines::Diagonals { difference, gap: 1 } => format!(
            "The numbers of a pair differ by ${difference}$, so each diagonal holds just one good position."
        ),
        OnLines::Diagonals { difference, gap } => {
            format!(
                "The numbers of a pair differ by ${difference}$, so the diagonals of two good positions are at least {gap} apart."
            )
        }
        OnLines::Stays { gap: 1 } => {
            "Each move stays on a row, a column or a diagonal, so no move joins two good positions."
                .into()
        }
        OnLines::Stays { gap } => {
            format!(
                "Each move stays on a row or a column, or changes the diagonal by less than {gap}, so no move joins two good positions."
            )
        }
        OnLines::Others { first, second } => format!(
            "From any other position some move leads to a good one. By symmetry let ${first} <= {second}$. Then ${first}$ stands in some pair:"
        ),
        OnLines::Below { case, then, to } => {
            let consequence = then
                .iter()
                .map(|then| format!(" then ${then}$, so"))
                .join("");
            format!("If ${case}$,{consequence} move to ${to}$.")
        }
    }
}
