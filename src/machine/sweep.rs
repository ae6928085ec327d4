//! An innermost loop with no branches but a filter, run for several values at once.
//! Each instruction is then decoded once for all of them.

use std::rc::Rc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i64x8, u64x8};
use smallvec::SmallVec;

use super::code::{Op, Operation, Query, Register};
use super::execute::Client;
use super::run::{Numbers, Run};
use crate::casts::{Narrow, ToIndex};
use crate::error::Result;
use crate::eval::{Flow, GO_ON, STOP};
use crate::ir::Instance;

pub const LANES: usize = 8;

pub type Lanes = [i64; LANES];

pub struct Sweep {
    /// Each has a column for its result, after the one that holds the loop's variable.
    steps: Vec<Step>,
    /// A lane counts where all of these are above 0.
    tests: Vec<Operand>,
    /// What each lane that counts adds to the totals of a fold.
    updates: Vec<(Operation, Register, Operand)>,
    /// The option that each lane that counts gives. A fold has no fields.
    fields: Vec<Operand>,
    parts: Vec<(Rc<Instance>, usize)>,
    level: Level,
}

enum Step {
    Calculate(Operation, Operand, Operand),
    Ask(Query, Vec<Operand>),
    GiveUpIf(Operand),
    Progress(Operand),
}

#[derive(Clone, Copy)]
enum Operand {
    /// The same in every lane.
    Fixed(Register),
    Column(usize),
}

impl Operand {
    #[inline(always)]
    fn read(self, numbers: &[i64], columns: &[Lanes]) -> Lanes {
        match self {
            Operand::Fixed(register) => [numbers[register]; LANES],
            Operand::Column(column) => columns[column],
        }
    }

    #[inline(always)]
    fn load<S: Simd>(self, simd: S, numbers: &[i64], columns: &[Lanes]) -> i64x8<S> {
        match self {
            Operand::Fixed(register) => i64x8::splat(simd, numbers[register]),
            Operand::Column(column) => i64x8::load_array_ref(simd, &columns[column]),
        }
    }
}

fn calculation(op: &Op) -> Option<(Operation, Register, Register, Register)> {
    Some(match *op {
        Op::Add(to, a, b) => (Operation::Add, to, a, b),
        Op::Subtract(to, a, b) => (Operation::Subtract, to, a, b),
        Op::Min(to, a, b) => (Operation::Min, to, a, b),
        Op::Less(to, a, b) => (Operation::Less, to, a, b),
        Op::Apply(operation, to, a, b) => (operation, to, a, b),
        _ => return None,
    })
}

impl Sweep {
    /// `None` if the body has another shape.
    pub fn of(var: Register, body: &[Op]) -> Option<Sweep> {
        let mut sweep = Sweep {
            steps: Vec::new(),
            tests: Vec::new(),
            updates: Vec::new(),
            fields: Vec::new(),
            parts: Vec::new(),
            level: Level::new(),
        };
        sweep.add(body, &mut vec![Some(var)])?;
        (sweep.updates.is_empty() != sweep.fields.is_empty()).then_some(sweep)
    }

    /// `columns` has the register for which each column stands.
    fn add(&mut self, body: &[Op], columns: &mut Vec<Option<Register>>) -> Option<()> {
        // Under a test, a lane that fails it still does the work.
        let is_tested = !self.tests.is_empty();
        for (place, op) in body.iter().enumerate() {
            let operand = |register: Register| {
                let column = columns.iter().position(|&own| own == Some(register));
                column.map_or(Operand::Fixed(register), Operand::Column)
            };
            let operands =
                |registers: &[Register]| registers.iter().copied().map(operand).collect();
            let is_last = place + 1 == body.len();
            let (step, to) = match (op, calculation(op)) {
                (_, Some((operation, to, a, b))) if to == a => {
                    self.updates.push((operation, to, operand(b)));
                    continue;
                }
                (_, Some((operation, to, a, b))) if !is_tested || operation.is_harmless() => {
                    (Step::Calculate(operation, operand(a), operand(b)), Some(to))
                }
                (Op::Ask(to, question, fields), _) if !is_tested => {
                    (Step::Ask((**question).clone(), operands(fields)), Some(*to))
                }
                (Op::Progress(done), _) => (Step::Progress(operand(*done)), None),
                (
                    Op::If {
                        test,
                        then,
                        otherwise,
                    },
                    _,
                ) if otherwise.is_empty() => match then[..] {
                    [Op::GiveUp] if !is_tested => (Step::GiveUpIf(operand(*test)), None),
                    _ if is_last && self.updates.is_empty() => {
                        self.tests.push(operand(*test));
                        return self.add(then, columns);
                    }
                    _ => return None,
                },
                (Op::Emit(emission), _) if is_last && emission.step.is_empty() => {
                    self.tests.push(operand(emission.count));
                    (self.fields, self.parts) = (operands(&emission.first), emission.parts.clone());
                    return (!self.fields.is_empty()).then_some(());
                }
                _ => return None,
            };
            self.steps.push(step);
            columns.push(to);
        }
        Some(())
    }

    /// Runs for the values from `low`, but not past `high`. `None` is giving up.
    #[inline]
    pub fn run(
        &self,
        (low, high): (i64, i64),
        numbers: &mut [i64],
        columns: &mut Vec<Lanes>,
        client: &mut impl Client,
    ) -> Result<Option<Flow>> {
        columns.resize(self.steps.len() + 1, [0; LANES]);
        let used = high.abs_diff(low).min(LANES as u64 - 1).to_index() + 1;
        let Some(skipped) = self.fill_columns((low, used), numbers, columns, client)? else {
            return Ok(None);
        };
        let live = !skipped & u8::MAX >> (LANES - used);
        if !self.fields.is_empty() {
            return client
                .visit_lanes(&Swept {
                    sweep: self,
                    numbers,
                    columns,
                    live,
                })
                .map(Some);
        }
        Ok(self.update(live, numbers, columns).map(Flow::Continue))
    }

    fn update(&self, live: u8, numbers: &mut [i64], columns: &[Lanes]) -> Option<()> {
        for &(operation, total, operand) in &self.updates {
            let (mut lanes, items) = (lanes_in(live), operand.read(numbers, columns));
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

    /// Gives a bit for each lane that does not count.
    #[inline(never)]
    fn fill_columns(
        &self,
        (low, used): (i64, usize),
        numbers: &[i64],
        columns: &mut [Lanes],
        client: &mut dyn Client,
    ) -> Result<Option<u8>> {
        dispatch!(self.level, simd => self.fill_with_vectors(simd, (low, used), numbers, columns, client))
    }

    #[inline(always)]
    fn fill_with_vectors<S: Simd>(
        &self,
        simd: S,
        (low, used): (i64, usize),
        numbers: &[i64],
        columns: &mut [Lanes],
        client: &mut dyn Client,
    ) -> Result<Option<u8>> {
        // Spare lanes repeat the last value, so that they cannot fail where it does not.
        columns[0] = each_lane(|lane| low + (lane as i64).min(used as i64 - 1));
        let mut faults = i64x8::splat(simd, 0);
        for (place, step) in self.steps.iter().enumerate() {
            let (earlier, later) = columns.split_at_mut(place + 1);
            let (known, result) = ((numbers, &*earlier), &mut later[0]);
            let went_on = match *step {
                Step::Calculate(operation, a, b)
                    if let Some(lanes) = calculate(
                        simd,
                        operation,
                        [
                            a.load(simd, numbers, earlier),
                            b.load(simd, numbers, earlier),
                        ],
                        &mut faults,
                    ) =>
                {
                    lanes.store_array(result);
                    continue;
                }
                _ if faults.simd_lt(0).any_true() => false,
                Step::Calculate(operation, a, b) => {
                    calculate_singly(operation, [a, b], known, used, result).is_some()
                }
                Step::Ask(ref question, ref fields) => {
                    ask(question, fields, known, client, result)?
                }
                Step::GiveUpIf(test) => any_bits(test.read(numbers, earlier)) == 0,
                Step::Progress(done) => {
                    client.progress(done.read(numbers, earlier)[0] as u64);
                    true
                }
            };
            if !went_on {
                return Ok(None);
            }
        }
        let mut signs = i64x8::splat(simd, 0);
        for test in &self.tests {
            signs |= test.load(simd, numbers, columns) - 1;
        }
        for field in &self.fields {
            signs |= field.load(simd, numbers, columns);
        }
        Ok((!faults.simd_lt(0).any_true()).then_some(signs.simd_lt(0).to_bitmask().narrow::<u8>()))
    }

    /// The cost of one `run`.
    pub fn steps(&self) -> u64 {
        8 + 4 * (self.steps.len() + self.fields.len()) as u64
    }
}

/// The machine's numbers, and the columns so far.
type Known<'k> = (&'k [i64], &'k [Lanes]);

/// `None` if there is no vector code for it. An overflow sets the sign bit of its lane in `faults`.
#[inline(always)]
fn calculate<S: Simd>(
    simd: S,
    operation: Operation,
    [a, b]: [i64x8<S>; 2],
    faults: &mut i64x8<S>,
) -> Option<i64x8<S>> {
    let [zero, one] = [i64x8::splat(simd, 0), i64x8::splat(simd, 1)];
    Some(match operation {
        Operation::Add => {
            *faults |= (a ^ (a + b)) & (b ^ (a + b));
            a + b
        }
        Operation::Subtract => {
            *faults |= (a ^ b) & (a ^ (a - b));
            a - b
        }
        Operation::Min => a.min(b),
        Operation::Max => a.max(b),
        Operation::Less => a.simd_lt(b).select(one, zero),
        Operation::Equal => a.simd_eq(b).select(one, zero),
        Operation::Xor => a ^ b,
        Operation::BitAnd => a & b,
        Operation::BitOr => a | b,
        _ => return None,
    })
}

#[inline(never)]
fn calculate_singly(
    operation: Operation,
    operands: [Operand; 2],
    known: Known,
    used: usize,
    result: &mut Lanes,
) -> Option<()> {
    let [a, b] = operands.map(|operand| operand.read(known.0, known.1));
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
    fields: &[Operand],
    known: Known,
    client: &mut dyn Client,
    result: &mut Lanes,
) -> Result<bool> {
    let read = |field: &Operand| field.read(known.0, known.1);
    let (only, several): (_, SmallVec<[Lanes; 4]>);
    let fields = match fields {
        [field] => {
            only = [read(field)];
            &only[..]
        }
        _ => {
            several = fields.iter().map(read).collect();
            &several
        }
    };
    Ok(fields.iter().all(|&field| any_bits(field) >= 0)
        && client.values(question, fields, result)?)
}

#[inline(always)]
pub fn each_lane(number: impl Fn(usize) -> i64) -> Lanes {
    let mut lanes = [0; LANES];
    for (lane, slot) in lanes.iter_mut().enumerate() {
        *slot = number(lane);
    }
    lanes
}

/// The bits that are set in any lane.
#[inline(always)]
pub fn any_bits(lanes: Lanes) -> i64 {
    lanes.iter().fold(0, |all, bits| all | bits)
}

#[inline(always)]
fn lanes_in(bits: u8) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| bits >> lane & 1 == 1)
}

/// Options with the same parts, one in each of some lanes.
pub struct Swept<'s> {
    sweep: &'s Sweep,
    numbers: &'s [i64],
    columns: &'s [Lanes],
    live: u8,
}

impl Swept<'_> {
    pub fn parts(&self) -> &[(Rc<Instance>, usize)] {
        &self.sweep.parts
    }

    /// Adds the keys of the lanes that hold an option.
    #[inline]
    pub fn keep_live(&self, keys: [u64; LANES], kept: &mut Vec<u64>) {
        // Most often these are the first few, and then no branch depends on how many.
        if self.live & self.live.wrapping_add(1) == 0 {
            let len = kept.len() + self.live.trailing_ones() as usize;
            kept.extend_from_slice(&keys);
            kept.truncate(len);
        } else {
            kept.extend(lanes_in(self.live).map(|lane| keys[lane]));
        }
    }

    /// Each lane's numbers side by side, first highest. `None` if one needs more than `bits` bits.
    #[inline]
    pub fn packed(&self, bits: u32) -> Option<[u64; LANES]> {
        dispatch!(self.sweep.level, simd => {
            let (mut keys, mut all_bits) = (u64x8::splat(simd, 0), u64x8::splat(simd, 0));
            for field in &self.sweep.fields {
                let field: u64x8<_> = field.load(simd, self.numbers, self.columns).bitcast();
                keys = keys << bits | field;
                all_bits |= field;
            }
            (all_bits >> bits).simd_eq(0).all_true().then(|| keys.into())
        })
    }

    #[inline]
    pub fn give_each_to(&self, client: &mut (impl Client + ?Sized)) -> Result<Flow> {
        let mut row = Numbers::from_elem(0, self.sweep.fields.len());
        let row = &mut row[..];
        for lane in lanes_in(self.live) {
            for (number, field) in row.iter_mut().zip(&self.sweep.fields) {
                *number = match *field {
                    Operand::Fixed(register) => self.numbers[register],
                    Operand::Column(column) => self.columns[column][lane],
                };
            }
            if client.visit(&Run::single(self.parts(), row))?.is_break() {
                return STOP;
            }
        }
        GO_ON
    }
}
