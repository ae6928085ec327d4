//! The P-positions on the lines through a position, where they are pairs of floors.

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::answer::{Multiple, Pair, PairLine, Pairing};
use crate::error::{Error, Result};
use crate::ir::Exact;
use crate::prove::Pairs;

/// The floor of a multiple of an irrational number above 0, and that multiple to three decimals.
fn multiple(factor: i128, number: &Exact) -> Result<(i128, String)> {
    let scaled = number.multiply(&(BigInt::from(factor) * 1000_i32).into())?;
    let (whole, thousandths) = scaled.wide().floor().div_mod_floor(&1000.into());
    let text = if factor == 0 {
        "0".to_string()
    } else {
        format!("{whole}.{thousandths:03}…")
    };
    Ok((whole.to_i128().ok_or_else(Error::overflow)?, text))
}

/// The pair that has this size as its number `place`, from 0.
pub fn keeping(pairs: &Pairs, place: usize, name: &str, size: i64) -> Result<Pair> {
    let (mut tries, mut partner) = (Vec::new(), 0);
    for (slope, sign) in [
        (pairs.slope.clone(), 1),
        (pairs.slope.add(&pairs.gap.into())?, -1),
    ] {
        let (below, quotient) = multiple(size.into(), &slope.reciprocal()?)?;
        let index = below + i128::from(size > 0);
        let (floor, product) = multiple(index, &slope)?;
        tries.push(Multiple {
            quotient,
            index,
            product,
        });
        partner = i128::from(size) + sign * index * i128::from(pairs.gap);
        if floor == size.into() {
            break;
        }
    }
    let numbers = if place == 0 {
        [size.into(), partner]
    } else {
        [partner, size.into()]
    };
    Ok(Pair {
        line: PairLine::Kept {
            name: name.to_string(),
            size,
            tries,
        },
        numbers,
        is_reached: None,
    })
}

/// The pairs whose second number exceeds the first by this much, to within less than their gap.
pub fn differing(pairs: &Pairs, difference: i128) -> Result<Vec<Pair>> {
    let gap = i128::from(pairs.gap);
    let pair = |signed: i128| {
        let (smaller, product) = multiple(signed.abs(), &pairs.slope)?;
        let numbers = [
            smaller + (-signed).max(0) * gap,
            smaller + signed.max(0) * gap,
        ];
        Ok(Pair {
            line: PairLine::Diagonal {
                index: signed.abs(),
                product,
            },
            numbers,
            is_reached: None,
        })
    };
    [
        Integer::div_floor(&difference, &gap),
        Integer::div_ceil(&difference, &gap),
    ]
    .into_iter()
    .dedup()
    .map(pair)
    .collect()
}

pub fn pairing(pairs: &Pairs, shown: Vec<Pair>) -> Pairing {
    Pairing {
        slope: pairs.slope_text(),
        gap: pairs.gap,
        pairs: shown,
    }
}
