//! The machine's lists. Each register keeps its memory, so a move allocates nothing.

use super::code::{ListOperation, Register};
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::eval::{list_divisors, list_index, trial_factor};
use crate::ir::Sequence;

/// The sieve grows by at least this many odd numbers, which fit the cache.
const SIEVE_STRETCH: usize = 1 << 16;
/// Keeps each factor within 16 bits.
const SIEVE_END: usize = 1 << 30;

#[derive(Default)]
pub struct Lists {
    /// One for each register.
    lists: Vec<Vec<i64>>,
    factors: Factors,
}

/// A sieve that grows once trial division has cost as much as growing would.
#[derive(Default)]
struct Factors {
    /// For each odd number, a prime that divides it, or 0 for a prime.
    of_odd: Vec<u16>,
    trials: usize,
}

impl Factors {
    #[inline]
    fn any_prime_of(&self, n: i64) -> Option<i64> {
        self.of_odd
            .get(usize::try_from(n / 2).ok()?)
            .map(|&factor| if factor == 0 { n } else { factor.into() })
    }

    #[inline]
    fn prepare(&mut self, n: i64, budget: &Budget) -> Result<()> {
        let wanted = usize::try_from(n / 2).unwrap_or(usize::MAX);
        if wanted < self.of_odd.len() || wanted >= SIEVE_END {
            return Ok(());
        }
        self.trials += 8 * (wanted.isqrt() + 1);
        while self.of_odd.len() <= wanted
            && self.trials + self.of_odd.len() > wanted.max(SIEVE_STRETCH / 4)
            && budget.has_room(2 * wanted)
        {
            self.grow(budget)?;
            self.trials = self.trials.saturating_sub(SIEVE_STRETCH);
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        budget.spend(4 * SIEVE_STRETCH as u64)?;
        budget.grow(&mut self.of_odd, SIEVE_STRETCH)?;
        let (start, end) = (self.of_odd.len(), self.of_odd.len() + SIEVE_STRETCH);
        self.of_odd.resize(end, 0);
        for prime in (3..=(2 * end).isqrt()).step_by(2) {
            if self.of_odd[prime / 2] == 0 {
                let square = prime * prime / 2;
                let first = square + start.saturating_sub(square).next_multiple_of(prime);
                (first..end)
                    .step_by(prime)
                    .for_each(|place| self.of_odd[place] = prime.narrow::<u16>());
            }
        }
        Ok(())
    }
}

/// Most significant first.
#[inline(always)]
fn list_digits(mut n: u64, base: u64, digits: &mut Vec<i64>) {
    // Neighbouring piles mostly have as many digits, so the last list's length is tried first.
    let whole = n;
    for digit in digits.iter_mut().rev() {
        (*digit, n) = ((n % base) as i64, n / base);
    }
    if n > 0 || digits.first().is_none_or(|&first| first == 0) {
        relist_digits(whole, base, digits);
    }
}

#[inline(never)]
fn relist_digits(n: u64, base: u64, digits: &mut Vec<i64>) {
    let rests = std::iter::successors(Some(n), |rest| Some(rest / base).filter(|&rest| rest > 0));
    digits.clear();
    digits.extend(rests.map(|rest| (rest % base) as i64));
    digits.reverse();
}

fn list_members(
    members: &mut Vec<i64>,
    sequence: Sequence,
    high: i64,
    budget: &Budget,
) -> Result<()> {
    while let Some(next) = sequence.next_from(members.last().map_or(0, |last| last + 1)) {
        budget.spend(64)?;
        budget.push(members, next)?;
        if next >= high {
            break;
        }
    }
    Ok(())
}

impl Lists {
    pub fn new(lists: Vec<Vec<i64>>) -> Lists {
        Lists {
            lists,
            ..Lists::default()
        }
    }

    #[inline]
    pub fn get(&self, list: Register) -> &[i64] {
        &self.lists[list]
    }

    #[inline]
    pub fn push(&mut self, list: Register, item: i64, budget: &Budget) -> Result<()> {
        budget.push(&mut self.lists[list], item)
    }

    /// The list is empty, or has the digits of `before`. `None` is giving up.
    #[inline(always)]
    pub fn digits_after(&mut self, before: i64, to: Register, n: i64, base: i64) -> Option<()> {
        // A table asks for each number in turn, and mostly only the last digit changes.
        if before >= 0 && n.checked_sub(before) == Some(1) {
            for digit in self.lists[to].iter_mut().rev() {
                if *digit + 1 < base {
                    *digit += 1;
                    return Some(());
                }
                *digit = 0;
            }
        }
        self.digits_afresh(to, n, base)
    }

    #[inline(never)]
    fn digits_afresh(&mut self, to: Register, n: i64, base: i64) -> Option<()> {
        // Division by a constant is several times quicker.
        match (u64::try_from(n).ok()?, base, &mut self.lists[to]) {
            (_, ..2, _) => return None,
            (n, 2, digits) => list_digits(n, 2, digits),
            (n, 10, digits) => list_digits(n, 10, digits),
            (n, base, digits) => list_digits(n, base as u64, digits),
        }
        Some(())
    }

    /// `None` is giving up.
    #[inline(never)]
    pub fn apply(
        &mut self,
        operation: ListOperation,
        to: Register,
        operands: &[Register],
        numbers: &mut [i64],
        budget: &Budget,
    ) -> Result<Option<()>> {
        let (list, number) = (
            |place: usize| &self.lists[operands[place]],
            |place: usize| numbers[operands[place]],
        );
        numbers[to] = match operation {
            ListOperation::Digits => return Ok(self.digits_afresh(to, number(0), number(1))),
            ListOperation::Len => list(0).len() as i64,
            ListOperation::Greatest => list(0).iter().fold(-1, |most, &item| item.max(most)),
            ListOperation::Item => match list(0).get(number(1).wrapping_sub(1).to_index()) {
                Some(&item) => item,
                None => return Ok(None),
            },
            ListOperation::Contains => budget
                .spend(list(0).len() as u64)
                .map(|()| list(0).contains(&number(1)))?
                .into(),
            ListOperation::Equal => budget
                .spend(list(0).len() as u64)
                .map(|()| list(0) == list(1))?
                .into(),
            _ => {
                let mut items = std::mem::take(&mut self.lists[to]);
                let built = self.build(operation, &mut items, operands, numbers, budget);
                self.lists[to] = items;
                return built;
            }
        };
        Ok(Some(()))
    }

    #[inline(always)]
    fn build(
        &mut self,
        operation: ListOperation,
        items: &mut Vec<i64>,
        operands: &[Register],
        numbers: &[i64],
        budget: &Budget,
    ) -> Result<Option<()>> {
        let (list, number) = (
            |place: usize| &self.lists[operands[place]],
            |place: usize| numbers[operands[place]],
        );
        if let ListOperation::Members(sequence) = operation {
            // The members that an earlier position needed are kept.
            if items.last().is_none_or(|&last| last < number(0)) {
                list_members(items, sequence, number(0), budget)?;
            }
            return Ok(Some(()));
        }
        items.clear();
        match operation {
            ListOperation::Gather => items.extend((0..operands.len()).map(number)),
            ListOperation::Divisors if number(0) < 0 => return Ok(None),
            ListOperation::Divisors => {
                self.factors.prepare(number(0), budget)?;
                let mut tried = 3;
                list_divisors(number(0), items, |rest| {
                    self.factors
                        .any_prime_of(rest)
                        .map_or_else(|| trial_factor(rest, &mut tried, budget), Ok)
                })?;
            }
            _ => {
                budget.grow(items, list(0).len())?;
                items.extend_from_slice(list(0));
            }
        }
        match operation {
            ListOperation::Join => budget
                .grow(items, list(1).len())
                .map(|()| items.extend_from_slice(list(1)))?,
            ListOperation::Sort => items.sort_unstable(),
            ListOperation::Distinct => items.dedup(),
            ListOperation::Reverse => items.reverse(),
            ListOperation::Replace => match list_index(number(1), items.len()) {
                Ok(place) => items[place] = number(2),
                Err(_) => return Ok(None),
            },
            ListOperation::RemoveFirst => {
                if let Some(place) = items.iter().position(|&item| item == number(1)) {
                    items.remove(place);
                }
            }
            ListOperation::Without => {
                budget.spend((items.len() * list(1).len()) as u64)?;
                items.retain(|item| !list(1).iter().any(|unwanted| unwanted == item));
            }
            ListOperation::Except => {
                let unwanted = number(1);
                // A set has no order to keep.
                if let Some(place) = items.iter().rposition(|&item| item == unwanted) {
                    items.swap_remove(place);
                }
            }
            _ => {}
        }
        budget.spend(4 + items.len() as u64).map(Some)
    }
}
