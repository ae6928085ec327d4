//! An innermost loop with no branches but a filter, run for several values at once.
//! Each instruction is then decoded once for all of them.

mod lanes;
mod vectors;

use std::collections::BTreeSet;
use std::rc::Rc;

use fearless_simd::Level;

pub use lanes::{Column, LANES, Lanes, Swept, any_bits, each_lane};

use super::code::{Op, Operation, Query, Register};
use crate::ir::Instance;

/// Each register has a column, which holds its number in each lane.
pub struct Sweep {
    variable: Register,
    /// The registers that the loop only reads, and whose columns are not yet filled when it starts.
    fixed: Vec<Register>,
    steps: Vec<Step>,
    /// A lane counts where the first of each pair is less than the second.
    tests: Vec<(Register, Register)>,
    /// What each lane that counts adds to the totals of a fold.
    updates: Vec<(Operation, Register, Register)>,
    /// The option that each lane that counts gives. A fold has no fields.
    fields: Vec<Register>,
    parts: Vec<(Rc<Instance>, usize)>,
    level: Level,
}

/// The result comes first.
enum Step {
    Calculate(Register, Operation, Register, Register),
    Ask(Register, Box<Query>, Box<[Register]>),
    GiveUpIf(Register),
    Progress(Register),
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
    /// `None` if the body has another shape. The register `zero` holds 0, and `is_filled` tells the inputs and constants.
    pub fn of(
        variable: Register,
        body: &[Op],
        zero: Register,
        is_filled: impl Fn(Register) -> bool,
    ) -> Option<Sweep> {
        let mut sweep = Sweep {
            variable,
            fixed: Vec::new(),
            steps: Vec::new(),
            tests: Vec::new(),
            updates: Vec::new(),
            fields: Vec::new(),
            parts: Vec::new(),
            level: Level::new(),
        };
        sweep.add(body, zero)?;
        let needed = sweep.drop_unread_truths().into_iter();
        sweep.fixed = needed
            .filter(|&register| register != variable && !is_filled(register))
            .collect();
        (sweep.updates.is_empty() != sweep.fields.is_empty()).then_some(sweep)
    }

    fn add(&mut self, body: &[Op], zero: Register) -> Option<()> {
        // Under a test, a lane that fails it still does the work.
        let is_tested = !self.tests.is_empty();
        for (place, op) in body.iter().enumerate() {
            let is_last = place + 1 == body.len();
            let step = match (op, calculation(op)) {
                (_, Some((operation, to, a, b))) if to == a => {
                    self.updates.push((operation, to, b));
                    continue;
                }
                (_, Some((operation, to, a, b))) if !is_tested || operation.is_harmless() => {
                    Step::Calculate(to, operation, a, b)
                }
                (Op::Ask(to, question, fields), _) if !is_tested => {
                    Step::Ask(*to, question.clone(), fields.clone())
                }
                (Op::Progress(done), _) => Step::Progress(*done),
                (
                    Op::If {
                        test,
                        then,
                        otherwise,
                    },
                    _,
                ) if otherwise.is_empty() => match then[..] {
                    [Op::GiveUp] if !is_tested => Step::GiveUpIf(*test),
                    _ if is_last && self.updates.is_empty() => {
                        self.add_test(*test, zero);
                        return self.add(then, zero);
                    }
                    _ => return None,
                },
                (Op::Emit(emission), _) if is_last && emission.step.is_empty() => {
                    self.add_test(emission.count, zero);
                    (self.fields, self.parts) = (emission.first.clone(), emission.parts.clone());
                    return (!self.fields.is_empty()).then_some(());
                }
                _ => return None,
            };
            self.steps.push(step);
        }
        Some(())
    }

    /// Takes a truth apart into its comparisons, which then need no steps of their own.
    fn add_test(&mut self, truth: Register, zero: Register) {
        let (mut waiting, mut met) = (vec![truth], BTreeSet::new());
        while let Some(truth) = waiting.pop() {
            let source = self.steps.iter().find_map(|step| match *step {
                Step::Calculate(to, operation, a, b) if to == truth => Some((operation, a, b)),
                _ => None,
            });
            match source {
                _ if !met.insert(truth) => {}
                Some((Operation::And, a, b)) => waiting.extend([a, b]),
                Some((Operation::Less, a, b)) => self.tests.push((a, b)),
                _ => self.tests.push((zero, truth)),
            }
        }
    }

    /// Gives the registers that are read and that no step sets.
    fn drop_unread_truths(&mut self) -> BTreeSet<Register> {
        let tested = self.tests.iter().flat_map(|&(a, b)| [a, b]);
        let folded = self.updates.iter().map(|&(_, _, item)| item);
        let mut needed =
            BTreeSet::from_iter(tested.chain(folded).chain(self.fields.iter().copied()));
        self.steps.reverse();
        self.steps.retain(|step| {
            match *step {
                Step::Calculate(to, operation, a, b) => {
                    if !needed.remove(&to) && matches!(operation, Operation::And | Operation::Less)
                    {
                        return false;
                    }
                    needed.extend([a, b]);
                }
                Step::Ask(to, _, ref fields) => {
                    needed.remove(&to);
                    needed.extend(fields);
                }
                Step::GiveUpIf(read) | Step::Progress(read) => needed.extend([read]),
            }
            true
        });
        self.steps.reverse();
        needed
    }
}
