//! The machine's instructions. Loops and branches hold their bodies, so there are no jumps.

use std::rc::Rc;

use num_integer::Integer;

use super::call::Call;
use super::sweep::Sweep;
use crate::eval::whole_arithmetic;
use crate::ir::{Instance, Sequence, floor_times_root};
use crate::operators::Arithmetic;

/// Holds a number, or a list of numbers. A truth is 0 or 1.
pub type Register = usize;

pub enum Op {
    // The commonest operations have instructions of their own, which spares a second dispatch.
    Add(Register, Register, Register),
    Subtract(Register, Register, Register),
    Min(Register, Register, Register),
    Less(Register, Register, Register),
    /// The result comes first, here and above.
    Apply(Operation, Register, Register, Register),
    Copy(Register, Register),
    List(ListOperation, Register, Box<[Register]>),
    /// In a constant base. The list's register also keeps the number whose digits it has.
    Digits(Register, Register, i64),
    Push(Register, Register),
    Call(Register, Box<Call>),
    Count {
        var: Register,
        low: Register,
        high: Register,
        step: i64,
        body: Box<[Op]>,
    },
    /// A `Count` from one register to another, by steps of 1.
    Sweep(Register, Register, Box<Sweep>),
    Each {
        var: Register,
        list: Register,
        body: Box<[Op]>,
    },
    If {
        test: Register,
        then: Box<[Op]>,
        otherwise: Box<[Op]>,
    },
    /// A body that `Leave` with the same label ends.
    Labelled(u32, Box<[Op]>),
    Leave(u32),
    Emit(Box<Emission>),
    /// An option of one part, whose numbers are a list.
    EmitList(Rc<Instance>, Register),
    Ask(Register, Box<Query>, Box<[Register]>),
    /// Says how many cases of the outermost loop are done.
    Progress(Register),
    GiveUp,
}

/// A `Run`, in registers. It is skipped if it is empty, or starts at a negative number.
pub struct Emission {
    pub parts: Vec<(Rc<Instance>, usize)>,
    pub first: Vec<Register>,
    pub step: Vec<i64>,
    pub count: Register,
    pub picks: Option<(Register, Register)>,
}

/// One place in a comprehension that asks about a part.
#[derive(Clone)]
pub struct Query {
    /// Differs from that of every other question in the program.
    pub place: usize,
    pub game: Rc<Instance>,
    pub misere: bool,
    /// Otherwise it matters only whether the value is 0.
    pub needs_value: bool,
}

/// Those with one operand ignore the second.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    /// Gives up unless the quotient is whole.
    Divide,
    FloorDivide,
    Modulo,
    Power,
    Xor,
    /// Of two truths.
    And,
    BitAnd,
    BitOr,
    Min,
    Max,
    Less,
    Equal,
    Divides,
    Gcd,
    /// `floor(a * sqrt(b))`.
    TimesRoot,
    Isqrt,
    Ilog2,
    Popcount,
    /// Gives up unless the operand is above 0.
    Positive,
    IsIn(Sequence),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ListOperation {
    /// The list of its operands.
    Gather,
    Join,
    Sort,
    Distinct,
    Reverse,
    Replace,
    RemoveFirst,
    Except,
    /// `Except`, for each item of a second list.
    Without,
    Digits,
    /// In no particular order.
    Divisors,
    /// The members up to the operand, and perhaps more.
    Members(Sequence),
    // These give numbers.
    Len,
    /// It is at least -1.
    Greatest,
    Item,
    Contains,
    Equal,
}

impl Operation {
    /// `None` is giving up.
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Operation::Add => a.checked_add(b)?,
            Operation::Subtract => a.checked_sub(b)?,
            Operation::Multiply => a.checked_mul(b)?,
            Operation::Divide => whole_arithmetic(Arithmetic::Divide, a, b)?,
            Operation::FloorDivide => whole_arithmetic(Arithmetic::FloorDivide, a, b)?,
            Operation::Modulo => whole_arithmetic(Arithmetic::Modulo, a, b)?,
            Operation::Power => whole_arithmetic(Arithmetic::Power, a, b)?,
            Operation::Xor => a ^ b,
            Operation::And | Operation::BitAnd => a & b,
            Operation::BitOr => a | b,
            Operation::Min => a.min(b),
            Operation::Max => a.max(b),
            Operation::Less => (a < b).into(),
            Operation::Equal => (a == b).into(),
            Operation::Divides if a == 0 => (b == 0).into(),
            Operation::Divides => (b.wrapping_rem(a) == 0).into(),
            Operation::Gcd => a.unsigned_abs().gcd(&b.unsigned_abs()).try_into().ok()?,
            Operation::TimesRoot => floor_times_root(a.into(), b)?.try_into().ok()?,
            Operation::Isqrt => a.checked_isqrt()?,
            Operation::Ilog2 => a.checked_ilog2()?.into(),
            Operation::Popcount => u64::try_from(a).ok()?.count_ones().into(),
            Operation::Positive => (a > 0).then_some(a)?,
            Operation::IsIn(sequence) => sequence.contains(a).into(),
        })
    }

    /// Whether it is cheap and hardly ever gives up, so that it may run where a guard would skip it.
    pub fn is_harmless(self) -> bool {
        use Operation::*;
        matches!(
            self,
            Add | Subtract | Multiply | Xor | And | BitAnd | BitOr | Min | Max | Less | Equal
        )
    }

    pub fn op(self, to: Register, a: Register, b: Register) -> Op {
        match self {
            Operation::Add => Op::Add(to, a, b),
            Operation::Subtract => Op::Subtract(to, a, b),
            Operation::Min => Op::Min(to, a, b),
            Operation::Less => Op::Less(to, a, b),
            _ => Op::Apply(self, to, a, b),
        }
    }
}
