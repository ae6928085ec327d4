//! The ways to share a pile among a given number of piles.

use super::{Flow, GO_ON, STOP};
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::operators::Sizes;

/// Visits each way to write `total` as `count` positive numbers, each list rising.
pub fn each_partition(
    total: i64,
    count: i64,
    sizes: Sizes,
    budget: &Budget,
    visit: &mut dyn FnMut(&[i64]) -> Result<Flow>,
) -> Result<Flow> {
    budget.spend(1)?;
    if count == 0 {
        return if total == 0 { visit(&[]) } else { GO_ON };
    }
    let gap = i128::from(sizes == Sizes::Unequal);
    // The least that `piles` piles hold when the smallest has `first`.
    let least = |first: i64, piles: i64| {
        let piles = piles as i128;
        first as i128 * piles + gap * piles * (piles - 1) / 2
    };
    if count < 0 || least(1, count) > total as i128 || sizes == Sizes::Equal && total % count != 0 {
        return GO_ON;
    }
    budget.reserve(count.to_index().saturating_mul(64))?;
    let mut piles: smallvec::SmallVec<[i64; 8]> =
        smallvec::smallvec![total / count; count.to_index()];
    if sizes == Sizes::Equal {
        return budget.spend(count as u64).and_then(|()| visit(&piles));
    }
    let last = piles.len() - 1;
    let (mut from, mut size, mut rest) = (0, 1, total);
    loop {
        for pile in &mut piles[from..last] {
            *pile = size;
            rest -= size;
            size += gap.narrow::<i64>();
        }
        piles[last] = rest;
        budget.spend(count as u64)?;
        if visit(&piles)?.is_break() {
            return STOP;
        }
        // Raise the latest pile that leaves enough for those after it.
        from = last;
        loop {
            let Some(earlier) = from.checked_sub(1) else {
                return GO_ON;
            };
            from = earlier;
            rest += piles[from];
            size = piles[from] + 1;
            if least(size, count - from as i64) <= rest as i128 {
                break;
            }
        }
    }
}
