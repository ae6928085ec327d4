//! A number's divisors, from its prime factors.

use crate::budget::Budget;
use crate::error::Result;
use crate::ir::Sequence;

/// Adds the divisors to an empty list, in no particular order. `prime_of` gives a prime that
/// divides an odd number.
#[inline]
pub fn list_divisors(
    n: i64,
    divisors: &mut Vec<i64>,
    mut prime_of: impl FnMut(i64) -> Result<i64>,
) -> Result<()> {
    if n == 0 {
        return Ok(());
    }
    divisors.extend((0..=n.trailing_zeros()).map(|twos| 1 << twos));
    let mut rest = n as u64 >> n.trailing_zeros();
    while rest > 1 {
        let (prime, count) = (prime_of(rest as i64)? as u64, divisors.len());
        loop {
            for place in divisors.len() - count..divisors.len() {
                divisors.push(divisors[place] * prime as i64);
            }
            // The last prime is often large, and is then all that is left.
            rest = if rest == prime { 1 } else { rest / prime };
            if rest < prime || !rest.is_multiple_of(prime) {
                break;
            }
        }
    }
    Ok(())
}

/// The least prime that divides an odd number. None below `tried`, which is odd, does.
pub fn trial_factor(n: i64, tried: &mut i64, budget: &Budget) -> Result<i64> {
    while n % *tried != 0 {
        budget.spend(8)?;
        // A large prime would otherwise take a billion trial divisions.
        if *tried > n / *tried || *tried % 1024 == 1023 && Sequence::Primes.contains(n) {
            return Ok(n);
        }
        *tried += 2;
    }
    Ok(*tried)
}
