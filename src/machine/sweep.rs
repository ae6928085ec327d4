//! An innermost loop that only calculates and gives an option, run for several values at once.
//! Each instruction is then decoded once for all of them.

use super::code::{Emission, Op, Operation, Register};

pub const LANES: usize = 8;

type Lanes = [i64; LANES];

pub struct Sweep {
    /// Each result goes in a column of its own, after the one that holds the loop's variable.
    steps: Vec<(Operation, Operand, Operand)>,
    /// An option counts where all of these are above 0.
    tests: Vec<Operand>,
    fields: Vec<Operand>,
    pub emission: Box<Emission>,
}

#[derive(Clone, Copy)]
enum Operand {
    /// The same in every lane.
    Fixed(Register),
    Column(usize),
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
    pub fn of(var: Register, mut body: &[Op]) -> Option<Sweep> {
        let (mut columns, mut steps, mut tests) = (vec![var], Vec::new(), Vec::new());
        let operand = |columns: &[Register], register| {
            columns
                .iter()
                .position(|&own| own == register)
                .map_or(Operand::Fixed(register), Operand::Column)
        };
        loop {
            let (last, others) = body.split_last()?;
            for op in others {
                // Under a test, a lane that fails it still does the work.
                let (operation, to, a, b) = calculation(op)
                    .filter(|(operation, ..)| tests.is_empty() || operation.is_harmless())?;
                steps.push((operation, operand(&columns, a), operand(&columns, b)));
                columns.push(to);
            }
            match last {
                Op::If {
                    test,
                    then,
                    otherwise,
                } if otherwise.is_empty() => {
                    tests.push(operand(&columns, *test));
                    body = then;
                }
                Op::Emit(emission) if emission.step.is_empty() && !emission.first.is_empty() => {
                    tests.push(operand(&columns, emission.count));
                    let fields = emission
                        .first
                        .iter()
                        .map(|&field| operand(&columns, field))
                        .collect();
                    return Some(Sweep {
                        steps,
                        tests,
                        fields,
                        emission: emission.clone(),
                    });
                }
                _ => return None,
            }
        }
    }

    /// Puts the options for the values from `low`, but not past `high`, one after another in `rows`.
    /// `None` is giving up.
    #[inline]
    pub fn run(
        &self,
        (low, high): (i64, i64),
        numbers: &[i64],
        columns: &mut Vec<Lanes>,
        rows: &mut Vec<i64>,
    ) -> Option<()> {
        columns.resize(self.steps.len() + 1, [0; LANES]);
        // Spare lanes repeat the last value, so that they cannot fail where it does not.
        columns[0] = std::array::from_fn(|lane| low.saturating_add(lane as i64).min(high));
        let read = |columns: &[Lanes], operand: Operand| match operand {
            Operand::Fixed(register) => [numbers[register]; LANES],
            Operand::Column(column) => columns[column],
        };
        for (place, &(operation, a, b)) in self.steps.iter().enumerate() {
            let (a, b) = (read(columns, a), read(columns, b));
            columns[place + 1] = match operation {
                Operation::Add => each_lane(Operation::Add, a, b),
                Operation::Subtract => each_lane(Operation::Subtract, a, b),
                Operation::Min => each_lane(Operation::Min, a, b),
                Operation::Max => each_lane(Operation::Max, a, b),
                other => any_operation(other, a, b),
            }?;
        }
        // The sign bit says that a lane gives no option.
        let mut skipped: Lanes = [0; LANES];
        for &test in &self.tests {
            skipped
                .iter_mut()
                .zip(read(columns, test))
                .for_each(|(skipped, truth)| *skipped |= truth.wrapping_sub(1));
        }
        let width = self.fields.len();
        rows.resize(LANES * width, 0);
        for (place, &field) in self.fields.iter().enumerate() {
            for (lane, number) in read(columns, field).into_iter().enumerate() {
                rows[lane * width + place] = number;
                skipped[lane] |= number;
            }
        }
        let used = high.abs_diff(low).min(LANES as u64 - 1) as usize + 1;
        rows.truncate(used * width);
        for lane in (0..used).rev().filter(|&lane| skipped[lane] < 0) {
            rows.drain(lane * width..(lane + 1) * width);
        }
        Some(())
    }

    /// The cost of one `run`.
    pub fn steps(&self) -> u64 {
        8 * (self.steps.len() + self.fields.len()) as u64
    }
}

#[inline(always)]
fn each_lane(operation: Operation, mut a: Lanes, b: Lanes) -> Option<Lanes> {
    for (a, b) in a.iter_mut().zip(b) {
        *a = operation.apply(*a, b)?;
    }
    Some(a)
}

#[inline(never)]
fn any_operation(operation: Operation, a: Lanes, b: Lanes) -> Option<Lanes> {
    each_lane(operation, a, b)
}
