//! How many ways of picking values have each nim-sum.
//!
//! A character gives each value a sign, and a nim-sum the product of its parts' signs. The Walsh-Hadamard
//! transform goes from counts of values to their signed total under each character, and back.

use std::ops::{AddAssign, SubAssign};

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive, Zero};
use rustc_hash::FxHashMap;

use super::too_many_values;
use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::error::Result;
use crate::ir::Picking;
use crate::prove::Histogram;
use crate::{limits, whole};

/// Each more pick costs a step of a recurrence.
const MOST_PICKS: i64 = 1 << 24;

/// A power of two above every nim-sum of these values.
pub fn room<'v>(values: impl Iterator<Item = &'v i64>) -> Result<usize> {
    match values.fold(0, |bits, value| bits | value) {
        bits @ 0.. if bits >> limits::NIM_SUM_BITS == 0 => {
            Ok((bits.to_index() + 1).next_power_of_two())
        }
        _ => Err(too_many_values()),
    }
}

/// Done twice, it multiplies each number by their count.
fn transform<T: Clone + for<'t> AddAssign<&'t T> + for<'t> SubAssign<&'t T>>(
    numbers: &mut [T],
    steps: impl Fn(&T) -> u64,
    budget: &Budget,
) -> Result<()> {
    for half in (0..numbers.len().ilog2()).map(|bit| 1 << bit) {
        for block in numbers.chunks_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            for (a, b) in low.iter_mut().zip(high) {
                budget.spend(steps(a))?;
                let other = std::mem::replace(b, a.clone());
                *a += &other;
                *b -= &other;
            }
        }
    }
    Ok(())
}

/// For each character, the sum of the signs of all the values.
fn leads(values: &Histogram, room: usize, budget: &Budget) -> Result<Vec<BigInt>> {
    let counts = (0..room as i64).map(|value| values.get(&value));
    if values.values().sum::<BigInt>().to_i64().is_some() {
        let mut small =
            Vec::from_iter(counts.map(|count| count.and_then(BigInt::to_i64).unwrap_or(0)));
        return transform(&mut small, |_| 1, budget)
            .map(|()| small.into_iter().map(BigInt::from).collect());
    }
    let mut large = Vec::from_iter(counts.map(|count| count.cloned().unwrap_or_default()));
    transform(&mut large, whole::steps, budget).map(|()| large)
}

/// The signed count of the picks from `size` values whose signs add up to `lead`.
///
/// With `p` of one sign and `q` of the other, it is a coefficient of `(1-x)^-p (1+x)^-q` for multisets,
/// and of `(1+x)^p (1-x)^q` for subsets. Each satisfies a differential equation that gives the next coefficient.
fn signed_count(
    picking: Picking,
    size: &BigInt,
    lead: &BigInt,
    modulus: Option<&BigInt>,
    budget: &Budget,
) -> Result<BigInt> {
    let (count, size) = match picking {
        Picking::Tuples(count) => return whole::power(lead, &count.into(), modulus, budget),
        Picking::AllSubsets if lead == size => {
            return whole::power(&2.into(), size, modulus, budget);
        }
        Picking::AllSubsets => return Ok(BigInt::zero()),
        Picking::Subsets(count) if BigInt::from(count) > *size => return Ok(BigInt::zero()),
        Picking::Multisets(MOST_PICKS..) | Picking::Subsets(MOST_PICKS..) => {
            return Err(crate::error::Error::limit("it picks too many"));
        }
        Picking::Multisets(count) => (count, size.clone()),
        Picking::Subsets(count) => (count, -size),
    };
    let (mut before, mut own) = (BigInt::zero(), BigInt::one());
    for power in 0..count {
        budget.spend(4 * whole::steps(&own))?;
        let next = (lead * &own + (&size + power - 1) * before) / (power + 1);
        (before, own) = (own, whole::checked(next)?);
    }
    Ok(own)
}

/// For one pick from each block. With a modulus, the counts have only the right remainders.
pub fn of_picks(
    blocks: &[(Histogram, Picking)],
    modulus: Option<&BigInt>,
    budget: &Budget,
) -> Result<Histogram> {
    let room = room(blocks.iter().flat_map(|(values, _)| values.keys()))?;
    // The last step divides by `room`, which an even modulus would not allow.
    let (wider, mut totals) = (
        modulus.map(|modulus| modulus * room),
        vec![BigInt::one(); room],
    );
    for (values, picking) in blocks {
        let (leads, mut known) = (
            leads(values, room, budget)?,
            FxHashMap::<BigInt, BigInt>::default(),
        );
        for (total, lead) in totals.iter_mut().zip(&leads) {
            if !known.contains_key(lead) {
                known.insert(
                    lead.clone(),
                    signed_count(*picking, &leads[0], lead, wider.as_ref(), budget)?,
                );
            }
            *total = whole::reduced(whole::product(total, &known[lead], budget)?, wider.as_ref())?;
        }
    }
    transform(&mut totals, whole::steps, budget)?;
    Ok((0..)
        .zip(totals)
        .filter(|(_, total)| !total.is_zero())
        .map(|(nim_sum, total)| (nim_sum, total / room))
        .collect())
}

/// A knapsack over the total and the nim-sum.
fn knapsack<T: Clone + Zero + One>(
    values: &[i64],
    room: usize,
    add: impl Fn(&mut T, &T),
    budget: &Budget,
) -> Result<Vec<T>> {
    budget.reserve(
        (values.len() + 1)
            .saturating_mul(room)
            .saturating_mul(2 * size_of::<T>()),
    )?;
    let mut counts = vec![vec![T::zero(); room]; values.len() + 1];
    counts[0][0] = T::one();
    for (size, value) in (1..).zip(values) {
        for total in size..=values.len() {
            budget.spend((room * size_of::<T>() / 16) as u64 + 1)?;
            let (earlier, later) = counts.split_at_mut(total);
            let without = &earlier[total - size];
            later[0]
                .iter_mut()
                .enumerate()
                .for_each(|(nim_sum, count)| add(count, &without[nim_sum ^ value.to_index()]));
        }
    }
    Ok(counts.swap_remove(values.len()))
}

/// Refuses a total whose knapsack is out of reach whatever the values, before those are worked out.
pub fn check_total(total: i64) -> Result<()> {
    if total.unsigned_abs().saturating_pow(2) > limits::LONGEST_LOOP {
        Err(too_many_values())
    } else {
        Ok(())
    }
}

/// For the partitions of a total, given the value of each size from 1 up to it.
pub fn of_partitions(
    values: &[i64],
    modulus: Option<&BigInt>,
    budget: &Budget,
) -> Result<Histogram> {
    let room = room(values.iter())?;
    if (values.len() as u64)
        .saturating_pow(2)
        .saturating_mul(room as u64)
        > limits::LONGEST_LOOP
    {
        return Err(too_many_values());
    }
    // No count can reach one more than all the partitions, so that is as good as no modulus.
    let above_all = whole::partitions(values.len() as i64, None, budget)? + 1_i32;
    let bound = modulus.map_or(&above_all, |modulus| modulus.min(&above_all));
    let counts = match u64::try_from(bound).ok().filter(|&bound| bound < 1 << 63) {
        Some(bound) => {
            let add = |count: &mut u64, more: &u64| {
                *count = (*count + more).min((*count + more).wrapping_sub(bound))
            };
            knapsack(values, room, add, budget)?
                .into_iter()
                .map(BigInt::from)
                .collect()
        }
        None => knapsack(
            values,
            room,
            |count: &mut BigInt, more| *count += more,
            budget,
        )?,
    };
    Ok((0..).zip(counts).collect())
}
