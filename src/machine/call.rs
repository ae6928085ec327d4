//! Calling a built-in function that has no instruction of its own.

use itertools::Itertools;
use smallvec::SmallVec;

use super::code::Register;
use super::lists::Lists;
use super::{Budget, Value};
use crate::error::Result;
use crate::eval::Evaluator;
use crate::ir::{Builtin, Set};

pub struct Call {
    pub builtin: Builtin,
    pub arguments: Vec<Argument>,
}

pub enum Argument {
    Known(Value),
    Number(Register),
    List(Register),
    /// Its list is sorted.
    Set(Register),
}

impl Call {
    /// `None` is giving up.
    #[inline(never)]
    pub fn run(&self, numbers: &[i64], lists: &Lists, budget: &Budget) -> Result<Option<i64>> {
        let items = |list: &Register| {
            lists
                .get(*list)
                .iter()
                .copied()
                .map(Value::Int)
                .collect_vec()
        };
        let value = |argument: &Argument| match argument {
            Argument::Known(value) => value.clone(),
            Argument::Number(register) => Value::Int(numbers[*register]),
            Argument::List(list) => items(list).into(),
            Argument::Set(list) => Set::Items(items(list)).into(),
        };
        let values: SmallVec<[Value; 4]> = self.arguments.iter().map(value).collect();
        budget.spend(8)?;
        match Evaluator::for_rules(budget)
            .apply(self.builtin, &values, None)
            .and_then(|result| result.int())
        {
            Err(error) if error.is_fault() => Ok(None),
            result => result.map(Some),
        }
    }
}
