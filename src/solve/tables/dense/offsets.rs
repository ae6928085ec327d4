//! The kernel for fixed vectors. Each recent cell is also kept as a word with just its value's bit
//! set, so that its options' values are an OR of words, and far ones are ORed for a block at once.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use num_traits::PrimInt;

use super::layout::{Layout, reaches};
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;

const BLOCK: usize = 32;
/// The most cells between two looks at the budget.
const STRETCH: usize = 1 << 12;

/// The box, the vectors, and whether play is misère.
type Rules<'r> = (&'r Layout, &'r [Vec<i64>], bool);

pub fn steps_per_cell(offsets: usize) -> u64 {
    2 + offsets as u64 / 8
}

pub fn fill(cells: &mut Vec<u8>, rules: Rules, end: usize, budget: &Budget) -> Result<()> {
    budget.grow(cells, end.saturating_sub(cells.len()))?;
    // No value is above the count of the offsets.
    match rules.1.len() {
        ..15 => fill_with::<u16>(cells, rules, end, budget),
        15..31 => fill_with::<u32>(cells, rules, end, budget),
        _ => fill_with::<u64>(cells, rules, end, budget),
    }
}

fn fill_with<W: PrimInt + Pod>(
    cells: &mut Vec<u8>,
    (layout, deltas, misere): Rules,
    end: usize,
    budget: &Budget,
) -> Result<()> {
    let offsets: Vec<(&[i64], usize)> = deltas
        .iter()
        .filter_map(|delta| Some((&delta[..], layout.index(delta).filter(|&gap| gap < end)?)))
        .collect();
    let reach = offsets.iter().map(|(_, gap)| *gap).max().unwrap_or(0);
    let room =
        reach + reach.max(8 * STRETCH).min(end.saturating_sub(cells.len())) + STRETCH + BLOCK;
    budget.reserve(room * size_of::<W>())?;
    let (mut words, mut filled) = (vec![W::zero(); room], reach.min(cells.len()));
    for (word, &value) in words.iter_mut().zip(&cells[cells.len() - filled..]) {
        // A value from before the kernel's start may be too large to matter to any mex.
        *word = W::one() << usize::from(value).min(8 * size_of::<W>() - 1);
    }
    let (first, task) = (cells.len(), budget.filling(cells.len() as u64, end as u64));
    let (mut near, mut far) = (Vec::new(), Vec::new());
    while cells.len() < end {
        task.reach((cells.len() - first) as u64);
        if filled + STRETCH + BLOCK > room {
            words.copy_within(filled - reach..filled, 0);
            filled = reach;
        }
        // Within a stretch, the same offsets apply throughout.
        let at = layout.position(cells.len());
        let mut length = STRETCH.min(end - cells.len()).min(layout.rest_of_row(&at));
        near.clear();
        far.clear();
        for &(delta, gap) in &offsets {
            let short_by = delta[at.len() - 1] - at[at.len() - 1];
            match reaches(&at, delta) {
                true if gap < BLOCK => near.push(gap),
                true => far.push(gap * size_of::<W>()),
                false if short_by > 0 => length = length.min(short_by.to_index()),
                false => {}
            }
        }
        budget.spend(length as u64 * steps_per_cell(offsets.len()) + 16 * offsets.len() as u64)?;
        let start = if misere && near.is_empty() && far.is_empty() {
            W::one()
        } else {
            W::zero()
        };
        let stretch = (&mut words[..], filled..filled + length, &far[..], start);
        match near[..] {
            [] => fill_stretch(stretch, []),
            [a] => fill_stretch(stretch, [a]),
            [a, b] => fill_stretch(stretch, [a, b]),
            [a, b, c] => fill_stretch(stretch, [a, b, c]),
            _ => fill_stretch(stretch, &near),
        }
        cells.extend(
            words[filled..][..length]
                .iter()
                .map(|word| word.trailing_zeros().narrow::<u8>()),
        );
        filled += length;
    }
    Ok(())
}

/// Far gaps are in bytes. The count of near offsets is a constant where it can be, so that their loop is unrolled.
#[inline(never)]
fn fill_stretch<W: PrimInt + Pod>(
    (words, places, far, start): (&mut [W], std::ops::Range<usize>, &[usize], W),
    near: impl AsRef<[usize]>,
) {
    let (level, mut seen) = (Level::new(), [start; BLOCK]);
    for block in places.clone().step_by(BLOCK) {
        if !far.is_empty() {
            or_far(
                level,
                bytemuck::cast_slice(words),
                (block * size_of::<W>(), far),
                bytemuck::cast_slice_mut(&mut seen),
            );
        }
        for (place, &seen) in (block..places.end).zip(&seen) {
            let seen = near
                .as_ref()
                .iter()
                .fold(seen, |seen, gap| seen | words[place - gap]);
            words[place] = !seen & ((seen & (W::max_value() >> 1)) + W::one());
        }
    }
}

/// ORs the bytes that lie each gap before `start`.
#[inline(never)]
fn or_far(level: Level, bytes: &[u8], (start, gaps): (usize, &[usize]), seen: &mut [u8]) {
    dispatch!(level, simd => {
        for (seen, start) in seen.as_chunks_mut().0.iter_mut().zip((start..).step_by(64)) {
            let mut union = u8x64::splat(simd, 0);
            for gap in gaps {
                union |= u8x64::from_slice(simd, &bytes[start - gap..][..64]);
            }
            union.store_array(seen);
        }
    })
}
