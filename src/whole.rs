//! Whole numbers of any size up to the limit. What would pass it is refused before it is worked out.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::error::{Error, Result};
use crate::limits;

/// The cost of one pass over a number.
pub fn steps(number: &BigInt) -> u64 {
    8 + number.bits() / 64
}

fn check_bits(bits: f64) -> Result<()> {
    match bits > limits::WHOLE_BITS as f64 {
        true => Err(Error::too_many_digits()),
        false => Ok(()),
    }
}

pub fn checked(number: BigInt) -> Result<BigInt> {
    check_bits(number.bits() as f64).map(|()| number)
}

/// A little less than the binary logarithm of its size.
fn log2(number: &BigInt) -> f64 {
    let size = number.to_f64().filter(|size| size.is_finite());
    size.map_or(number.bits() as f64 - 1.0, |size| {
        size.abs().log2() * 0.999_999
    })
}

/// The remainder if there is a modulus, and else the number itself.
pub fn reduced(number: BigInt, modulus: Option<&BigInt>) -> Result<BigInt> {
    match modulus {
        Some(modulus) => Ok(number.mod_floor(modulus)),
        None => checked(number),
    }
}

pub fn product(a: &BigInt, b: &BigInt, budget: &Budget) -> Result<BigInt> {
    check_bits((a.bits() + b.bits()) as f64 - 1.0)?;
    budget.spend(steps(a) * steps(b) / 8)?;
    checked(a * b)
}

/// The exponent must not be negative.
pub fn power(
    base: &BigInt,
    exponent: &BigInt,
    modulus: Option<&BigInt>,
    budget: &Budget,
) -> Result<BigInt> {
    if let Some(modulus) = modulus {
        let cost = exponent.bits().saturating_mul(steps(modulus).pow(2)) / 4;
        if cost > crate::effort::UNSTOPPABLE {
            return Err(Error::limit(
                "this power is out of reach: its exponent and its modulus are both too long",
            ));
        }
        return budget.spend(cost).map(|()| base.modpow(exponent, modulus));
    }
    if base.bits() > 1 {
        check_bits(log2(base) * exponent.to_f64().unwrap_or(f64::INFINITY))?;
    }
    let power = Pow::pow(base, exponent.magnitude());
    budget.spend(steps(&power).pow(2) / 16)?;
    checked(power)
}

pub fn gcd(a: &BigInt, b: &BigInt) -> Result<BigInt> {
    let (small, large) = if a.bits() < b.bits() { (a, b) } else { (b, a) };
    match small.bits() {
        0 => Ok(large.abs()),
        1..=limits::DIVISOR_BITS => Ok(small.gcd(&(large % small))),
        _ => Err(Error::too_many_digits()),
    }
}

pub fn fibonacci(index: i64, modulus: Option<&BigInt>, budget: &Budget) -> Result<BigInt> {
    if modulus.is_none() {
        check_bits(index as f64 * 0.694)?;
    }
    let (mut own, mut next) = (BigInt::zero(), BigInt::one());
    for place in (0..i64::BITS - index.leading_zeros()).rev() {
        budget.spend(steps(&next).pow(2) / 4)?;
        (own, next) = (&own * (&next * 2 - &own), &own * &own + &next * &next);
        if index >> place & 1 == 1 {
            (own, next) = (next.clone(), own + next);
        }
        if let Some(modulus) = modulus {
            (own, next) = (own.mod_floor(modulus), next.mod_floor(modulus));
        }
    }
    checked(own)
}

/// `low * (low + 1) * … * high`, by halves, so that the factors of each product have a like size.
fn rising_product(
    low: i64,
    high: i64,
    modulus: Option<&BigInt>,
    budget: &Budget,
) -> Result<BigInt> {
    if high - low < 8 {
        budget.spend(64)?;
        return reduced((low..=high).map(BigInt::from).product(), modulus);
    }
    let middle = low.midpoint(high);
    let halves = (
        rising_product(low, middle, modulus, budget)?,
        rising_product(middle + 1, high, modulus, budget)?,
    );
    reduced(product(&halves.0, &halves.1, budget)?, modulus)
}

pub fn factorial(n: i64, modulus: Option<&BigInt>, budget: &Budget) -> Result<BigInt> {
    match modulus {
        Some(modulus) if BigInt::from(n) >= *modulus => return Ok(BigInt::zero()),
        Some(_) if n.unsigned_abs() > limits::LONGEST_LOOP => {
            return Err(Error::limit(format!(
                "the remainder of factorial({n}) is out of reach: it has too many factors"
            )));
        }
        Some(_) => {}
        None => check_bits(n as f64 * (n as f64 / std::f64::consts::E).log2())?,
    }
    rising_product(1, n, modulus, budget)
}

/// It is 0 unless `0 <= k <= n`. With a modulus, it may be any number that has the same remainder.
pub fn binomial(
    n: &BigInt,
    k: &BigInt,
    modulus: Option<&BigInt>,
    budget: &Budget,
) -> Result<BigInt> {
    if k.is_negative() || k > n {
        return Ok(BigInt::zero());
    }
    let k = k.clone().min(n - k);
    if let Some(prime) = modulus
        .and_then(BigInt::to_i64)
        .filter(|&modulus| primal_check::miller_rabin(modulus.unsigned_abs()))
    {
        return binomial_by_digits(n.clone(), k, prime, budget);
    }
    let count = k.to_i64().ok_or_else(Error::too_many_digits)?;
    if let Some(modulus) = modulus.filter(|_| count.unsigned_abs() <= limits::LONGEST_LOOP) {
        return binomial_by_units(n, count, modulus, budget);
    }
    if count > 0 {
        check_bits(count as f64 * (log2(n) - log2(&k)).max(1.0))?;
    }
    (0..count).try_fold(BigInt::one(), |so_far, taken| {
        let factor = n - taken;
        budget.spend(steps(&so_far) * steps(&factor) / 4)?;
        checked(so_far * factor / (taken + 1))
    })
}

/// The denominator has an inverse once the primes of the modulus are taken out of it, so their powers are counted apart.
fn binomial_by_units(n: &BigInt, k: i64, modulus: &BigInt, budget: &Budget) -> Result<BigInt> {
    let (mut powers, mut rest) = (Vec::<(i64, i64)>::new(), modulus.clone());
    for divisor in 2..=k {
        budget.spend(steps(&rest))?;
        if rest.is_one() {
            break;
        }
        if divide_out(&mut rest, divisor, budget)? > 0 {
            powers.push((divisor, 0));
        }
    }
    let mut sides = [BigInt::one(), BigInt::one()];
    for taken in 0..k {
        for (side, (mut factor, sign)) in sides
            .iter_mut()
            .zip([(n - taken, 1), (BigInt::from(taken + 1), -1)])
        {
            for (prime, exponent) in &mut powers {
                *exponent += sign * divide_out(&mut factor, *prime, budget)?;
            }
            budget.spend(steps(modulus) * steps(&factor))?;
            *side = &*side * factor % modulus;
        }
    }
    let [numerator, denominator] = sides;
    let inverse = denominator
        .modinv(modulus)
        .expect("it shares no prime with the modulus");
    Ok(powers.into_iter().fold(
        numerator * inverse % modulus,
        |result, (prime, exponent)| {
            result * BigInt::from(prime).modpow(&exponent.into(), modulus) % modulus
        },
    ))
}

/// Divides a number above 0 as often as that is exact, and says how often.
fn divide_out(number: &mut BigInt, divisor: i64, budget: &Budget) -> Result<i64> {
    let mut count = 0;
    while (&*number % divisor).is_zero() {
        budget.spend(steps(number))?;
        *number /= divisor;
        count += 1;
    }
    Ok(count)
}

/// Lucas's theorem: modulo a prime, it is the product of the binomials of the digits in that base.
fn binomial_by_digits(mut n: BigInt, mut k: BigInt, prime: i64, budget: &Budget) -> Result<BigInt> {
    let (modulus, mut result) = (BigInt::from(prime), BigInt::one());
    while !k.is_zero() {
        budget.spend(steps(&n))?;
        let [top, bottom] = [&n, &k].map(|number| (number % prime).to_i64().unwrap_or_default());
        let count = bottom.min(top - bottom);
        if count < 0 {
            return Ok(BigInt::zero());
        }
        let inverse =
            factorial(count, Some(&modulus), budget)?.modpow(&(prime - 2).into(), &modulus);
        result = result * inverse * rising_product(top - count + 1, top, Some(&modulus), budget)?
            % prime;
        (n, k) = (n / prime, k / prime);
    }
    Ok(result)
}

/// How many partitions a number has, by Euler's pentagonal numbers.
pub fn partitions(total: i64, modulus: Option<&BigInt>, budget: &Budget) -> Result<BigInt> {
    if total < 0 {
        return Ok(BigInt::zero());
    }
    if (total as f64).powf(1.5) > limits::LONGEST_LOOP as f64 {
        return Err(Error::limit(format!(
            "the partitions of {total} are too many to count"
        )));
    }
    let mut counts = vec![BigInt::one()];
    for n in 1..=total.to_index() {
        let gaps = (1..).flat_map(|k: usize| [k * (3 * k - 1) / 2, k * (3 * k + 1) / 2]);
        let mut count = BigInt::zero();
        for (place, gap) in gaps.take_while(|&gap| gap <= n).enumerate() {
            budget.spend(steps(&count))?;
            if place % 4 < 2 {
                count += &counts[n - gap]
            } else {
                count -= &counts[n - gap]
            }
        }
        budget.push(&mut counts, reduced(count, modulus)?)?;
    }
    Ok(counts.swap_remove(total.to_index()))
}
