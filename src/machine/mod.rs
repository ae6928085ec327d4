//! A register machine that runs rules and long comprehensions on plain whole numbers.
//!
//! It may refuse to compile anything, and may give up while it runs: at an overflow, a fault, or a
//! fraction where it hoped for a whole number. The evaluator then decides, so the machine never
//! words an error. What it must not do is succeed where the evaluator would fail.

mod amounts;
mod builder;
mod call;
mod clauses;
mod code;
mod collections;
mod execute;
mod expr;
mod functions;
mod item;
mod linear;
mod lists;
mod positions;
mod run;
mod sweep;
#[cfg(test)]
mod tests;

use builder::Builder;
pub use code::Query;
pub use execute::{Client, Machine};
use item::{Env, Item};
pub use run::{Numbers, Run};
pub use sweep::{Lanes, Swept, any_bits, each_lane};

use crate::budget::Budget;
use crate::effort;
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Frame;
use crate::ir::{Comprehension, Fold, Value};
use crate::linear::{Form, Move};

/// The longest constant loop that is unrolled, in each try.
const UNROLLINGS: [usize; 2] = [16, 0];

fn unsupported<T>() -> Result<T> {
    Err(Error::new(
        ErrorKind::NotCompiled,
        "the machine cannot do this",
    ))
}

/// `None` if it has no code, or too much.
fn compile<T>(
    budget: &Budget,
    inputs: usize,
    work: impl Fn(&mut Builder) -> Result<T>,
) -> Result<Option<(Machine, T)>> {
    for unrolling in UNROLLINGS {
        let mut builder = Builder::new(inputs, unrolling, budget);
        match budget.attempt(effort::COMPILING, || work(&mut builder)) {
            Ok(Some(result)) => return Ok(Some((builder.finish(), result))),
            Ok(None) => {}
            Err(error) if error.is_stop() => return Err(error),
            Err(_) => break,
        }
    }
    Ok(None)
}

impl Machine {
    /// Gives the options of some linear moves. Its inputs are the position's numbers.
    pub fn for_moves(moves: &[Move], arity: usize, budget: &Budget) -> Result<Machine> {
        let mut builder = Builder::new(arity, 0, budget);
        moves
            .iter()
            .try_for_each(|each| builder.linear_move(each, arity))?;
        Ok(builder.finish())
    }

    /// The same for a clause that has no linear form.
    pub fn for_clause(form: &Form, clause: usize, budget: &Budget) -> Result<Option<Machine>> {
        if form.game.rules.has_objects() {
            return Ok(None);
        }
        let compiled = compile(budget, form.arity, |builder| {
            builder.clause(&form.game, form.arity, clause)
        })?;
        Ok(compiled.map(|(machine, ())| machine))
    }
}

/// A fold of a comprehension, or with `None` a `find`. It gives `None` if the evaluator must do it.
pub fn fold(
    fold: Option<Fold>,
    code: &Comprehension,
    frame: &Frame,
    client: &mut impl Client,
    budget: &Budget,
) -> Result<Option<Value>> {
    let compiled = compile(budget, 0, |builder| {
        builder.reports_progress = true;
        builder.fold_comprehension(fold, code, &mut Env::new(frame.clone()))
    })?;
    let Some((mut machine, result)) = compiled else {
        return Ok(None);
    };
    if machine.run(&[], budget, client)?.is_none() {
        return Ok(None);
    }
    Ok(match result {
        Item::Whole(number) => Some(Value::Int(machine.number(number))),
        Item::Truth(truth) => Some(Value::Bool(machine.number(truth) != 0)),
        _ => None,
    })
}
