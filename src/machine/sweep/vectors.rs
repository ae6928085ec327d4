//! Running a sweep with the processor's vector instructions.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i64x8, u64x8};
use smallvec::SmallVec;

use super::lanes::lanes_in;
use super::{Column, LANES, Lanes, Step, Sweep, Swept, any_bits, each_lane};
use crate::budget::Budget;
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::eval::Flow;
use crate::machine::code::{Operation, Register};
use crate::machine::{Client, Query};

#[inline(always)]
fn load<S: Simd>(simd: S, column: &Column) -> i64x8<S> {
    i64x8::load_array_ref(simd, &column.0)
}

/// How far one set of lanes has come.
enum Reached {
    GaveUp,
    /// This step has no vector code.
    Step(usize),
    /// With a bit for each lane that passes the tests.
    End {
        passed: u8,
        has_keys: bool,
    },
}

/// The lanes in hand.
struct Batch {
    first: i64,
    used: usize,
    key_bits: Option<u32>,
    keys: [u64; LANES],
}

impl Sweep {
    /// Runs for the values from `low` to `high`. `None` is giving up.
    #[inline]
    pub fn run(
        &self,
        (low, high): (i64, i64),
        numbers: &mut [i64],
        columns: &mut [Column],
        budget: &Budget,
        client: &mut impl Client,
    ) -> Result<Option<Flow>> {
        for &register in &self.fixed {
            columns[register] = Column::of(numbers[register]);
        }
        let mut batch = Batch {
            first: low,
            used: 0,
            key_bits: client.key_bits(&self.parts),
            keys: [0; LANES],
        };
        let cost = 8 + 4 * (self.steps.len() + self.fields.len()) as u64;
        let mut next = Some(low);
        while let Some(first) = next.filter(|&first| first <= high) {
            budget.spend(cost)?;
            (batch.first, batch.used) = (
                first,
                high.abs_diff(first).min(LANES as u64 - 1).to_index() + 1,
            );
            let mut done = 0;
            let (passed, has_keys) = loop {
                match self.go_on(done, &mut batch, columns) {
                    Reached::End { passed, has_keys } => break (passed, has_keys),
                    Reached::Step(step)
                        if take_singly(&self.steps[step], batch.used, columns, client)? =>
                    {
                        done = step + 1
                    }
                    _ => return Ok(None),
                }
            };
            let live = passed & u8::MAX >> (LANES - batch.used);
            let options = Swept {
                sweep: self,
                columns,
                live,
                keys: has_keys.then_some(&batch.keys),
            };
            if self.fields.is_empty() {
                if self.update(live, numbers, columns).is_none() {
                    return Ok(None);
                }
            } else if client.visit_lanes(&options)?.is_break() {
                return Ok(Some(Flow::Break(())));
            }
            next = first.checked_add(LANES as i64);
        }
        Ok(Some(Flow::Continue(())))
    }

    fn update(&self, live: u8, numbers: &mut [i64], columns: &[Column]) -> Option<()> {
        for &(operation, total, items) in &self.updates {
            let (mut lanes, items) = (lanes_in(live), &columns[items].0);
            numbers[total] = match operation {
                Operation::Add => {
                    lanes.try_fold(numbers[total], |sum, lane| sum.checked_add(items[lane]))
                }
                _ => lanes.try_fold(numbers[total], |so_far, lane| {
                    operation.apply(so_far, items[lane])
                }),
            }?;
        }
        Some(())
    }

    #[inline]
    fn go_on(&self, done: usize, batch: &mut Batch, columns: &mut [Column]) -> Reached {
        dispatch!(self.level, simd => {
            if done == 0 {
                // Spare lanes repeat the last value, so that they cannot fail where it does not.
                columns[self.variable].0 = each_lane(|lane| batch.first + (lane as i64).min(batch.used as i64 - 1));
            }
            match self.take_steps(simd, done, columns) {
                None => Reached::GaveUp,
                Some(done) if done < self.steps.len() => Reached::Step(done),
                Some(_) => Reached::End { passed: self.test(simd, columns), has_keys: self.pack(simd, batch, columns) },
            }
        })
    }

    /// Gives how many steps are done. It calls nothing, so that its vectors stay in registers.
    #[inline(always)]
    fn take_steps<S: Simd>(
        &self,
        simd: S,
        mut done: usize,
        columns: &mut [Column],
    ) -> Option<usize> {
        let [zero, one] = [i64x8::splat(simd, 0), i64x8::splat(simd, 1)];
        while let Some(&Step::Calculate(to, operation, a, b)) = self.steps.get(done) {
            let (a, b) = (load(simd, &columns[a]), load(simd, &columns[b]));
            let overflows = |signs: i64x8<S>| signs.simd_lt(zero).any_true();
            let result = match operation {
                Operation::Add if overflows((a ^ (a + b)) & (b ^ (a + b))) => return None,
                Operation::Add => a + b,
                Operation::Subtract if overflows((a ^ b) & (a ^ (a - b))) => return None,
                Operation::Subtract => a - b,
                Operation::Min => a.min(b),
                Operation::Max => a.max(b),
                Operation::Less => a.simd_lt(b).select(one, zero),
                Operation::Equal => a.simd_eq(b).select(one, zero),
                Operation::Xor => a ^ b,
                Operation::And | Operation::BitAnd => a & b,
                Operation::BitOr => a | b,
                _ => break,
            };
            result.store_array(&mut columns[to].0);
            done += 1;
        }
        Some(done)
    }

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, columns: &[Column]) -> u8 {
        let mut passed = u64::from(u8::MAX);
        for &(a, b) in &self.tests {
            passed &= load(simd, &columns[a])
                .simd_lt(load(simd, &columns[b]))
                .to_bitmask();
        }
        passed.narrow::<u8>()
    }

    /// False if no keys are wanted, or a number does not fit in them.
    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, batch: &mut Batch, columns: &[Column]) -> bool {
        let Some(bits) = batch.key_bits else {
            return false;
        };
        let (mut keys, mut all_bits) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
        for &field in &self.fields {
            let field: u64x8<_> = load(simd, &columns[field]).bitcast();
            (keys, all_bits) = (keys << bits | field, all_bits | field);
        }
        keys.store_array(&mut batch.keys);
        (all_bits >> bits).simd_eq(0).all_true()
    }
}

/// False is giving up.
#[inline]
fn take_singly(
    step: &Step,
    used: usize,
    columns: &mut [Column],
    client: &mut impl Client,
) -> Result<bool> {
    Ok(match *step {
        Step::Calculate(to, operation, a, b) => {
            calculate_singly(operation, [to, a, b], used, columns).is_some()
        }
        Step::Ask(to, ref question, ref fields) => ask(question, fields, to, columns, client)?,
        Step::GiveUpIf(test) => any_bits(columns[test].0) == 0,
        Step::Progress(done) => {
            client.progress(columns[done].0[0] as u64);
            true
        }
    })
}

#[inline(never)]
fn calculate_singly(
    operation: Operation,
    [to, a, b]: [Register; 3],
    used: usize,
    columns: &mut [Column],
) -> Option<()> {
    let (a, b, result) = (columns[a].0, columns[b].0, &mut columns[to].0);
    for lane in 0..LANES {
        result[lane] = if lane < used {
            operation.apply(a[lane], b[lane])?
        } else {
            result[lane - 1]
        };
    }
    Some(())
}

/// False is giving up.
#[inline(always)]
fn ask(
    question: &Query,
    fields: &[Register],
    to: Register,
    columns: &mut [Column],
    client: &mut impl Client,
) -> Result<bool> {
    let (only, several): (_, SmallVec<[Lanes; 4]>);
    let fields = match *fields {
        [field] => {
            only = [columns[field].0];
            &only[..]
        }
        _ => {
            several = fields.iter().map(|&field| columns[field].0).collect();
            &several
        }
    };
    Ok(fields.iter().all(|&field| any_bits(field) >= 0)
        && client.values(question, fields, &mut columns[to].0)?)
}
