//! Calls of functions, and indexing.

use std::rc::Rc;

use super::builtins::Call;
use super::residues::Modulus;
use super::{Evaluator, Frame, store};
use crate::casts::ToIndex;
use crate::error::{At, Error, Result, counted};
use crate::ir::{
    Arguments, Builtin, Comprehension, Expr, ExprKind, Fold, Function, FunctionCode, Primitive,
    Set, Synthesis, Value,
};
use crate::limits;

/// Arguments that have been evaluated.
#[derive(Default)]
pub struct Given<'n> {
    pub positional: smallvec::SmallVec<[Value; 4]>,
    pub named: Vec<(&'n str, Value)>,
}

impl Evaluator<'_> {
    /// Runs one call deeper, with stack to spare.
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.call_depth >= limits::CALL_DEPTH {
            return Err(Error::limit(format!(
                "calls are nested more than {} deep",
                limits::CALL_DEPTH
            ))
            .help("make sure that the recursion ends, or use `sum`, `find` or a comprehension"));
        }
        self.budget.spend(8)?;
        self.call_depth += 1;
        let result = limits::with_stack(|| work(self));
        self.call_depth -= 1;
        result
    }

    pub(super) fn given<'n>(
        &mut self,
        arguments: &'n Arguments,
        frame: &mut Frame,
        takes_unlisted: bool,
    ) -> Result<Given<'n>> {
        let mut given = Given::default();
        for argument in &arguments.positional {
            given.positional.push(if takes_unlisted {
                self.eval_lazily(argument, frame)?
            } else {
                self.eval(argument, frame)?
            });
        }
        for (name, argument) in &arguments.named {
            given.named.push((name, self.eval(argument, frame)?));
        }
        Ok(given)
    }

    pub(super) fn builtin_call(
        &mut self,
        builtin: Builtin,
        arguments: &Arguments,
        frame: &mut Frame,
        modulus: Option<&Modulus>,
    ) -> Result<Value> {
        // `max([…], default: 0)` is a loop like any other, and need not be listed.
        if let (Primitive::Fold(fold), [only], [(_, default)]) = (
            builtin.primitive(),
            &arguments.positional[..],
            &arguments.named[..],
        ) && let ExprKind::ListOf(code) = &only.kind
        {
            let default = self.eval(default, frame)?;
            return self.fold_or_default(fold, code, frame, None, Some(default));
        }
        // Nor need `len([x for …])`, whose items cannot fail.
        if let (Primitive::Len, [only]) = (builtin.primitive(), &arguments.positional[..])
            && let ExprKind::ListOf(code) = &only.kind
            && matches!(code.value.kind, ExprKind::Local(_))
        {
            let ones = Comprehension {
                steps: code.steps.clone(),
                value: Synthesis(&code.value.span).int(1).into(),
            };
            return self.fold_comprehension(Fold::Count, &ones, frame, modulus);
        }
        let mut given = self.given(arguments, frame, builtin.takes_unlisted())?;
        self.run(&Call {
            builtin,
            values: &given.positional,
            named: given.named.pop().map(|(_, value)| value),
            modulus,
        })
    }

    /// The frame in which a defined function's body runs.
    pub(super) fn enter(
        &mut self,
        function: &Rc<Function>,
        arguments: &Arguments,
        frame: &mut Frame,
    ) -> Result<Frame> {
        let Function::Defined(code, captured) = &**function else {
            unreachable!("only a defined function has a body")
        };
        let given = self.given(arguments, frame, true)?;
        let mut inner = captured.clone();
        store(&mut inner, code.own_slot, Value::Function(function.clone()));
        bind_parameters(code, given, &mut inner).map(|()| inner)
    }

    pub(super) fn call(
        &mut self,
        callee: &Expr,
        arguments: &Arguments,
        frame: &mut Frame,
    ) -> Result<Value> {
        match self.eval(callee, frame)? {
            Value::Function(function) => match &*function {
                Function::Defined(code, _) => {
                    let mut inner = self.enter(&function, arguments, frame)?;
                    self.deeper(|evaluator| evaluator.eval_lazily(&code.body, &mut inner))
                }
                Function::Builtin(builtin, current)
                    if let Primitive::Ask(question) = builtin.primitive() =>
                {
                    let given = self.piles_given(arguments, frame)?;
                    self.answer(question, given, current.as_ref())
                }
                Function::Builtin(builtin, _) => {
                    let labels = arguments.named.iter().map(|(name, _)| name.as_str());
                    builtin.check_arguments(arguments.positional.len(), labels)?;
                    self.builtin_call(*builtin, arguments, frame, None)
                }
            },
            game @ (Value::Game(_) | Value::Family(..)) => {
                let game = game.game().at(&callee.span)?;
                let given = self.piles_given(arguments, frame)?;
                match self.giant(game, &given)? {
                    Some(giant) => Ok(giant.into()),
                    None => self.position(game, given).map(Value::from),
                }
            }
            other => {
                let help = match other {
                    Value::List(_) => "an item of a list is written `xs[i]`",
                    Value::Position(_) => "add positions with `+`",
                    _ => "write a product with `*`, as in `2 * (n - 1)`",
                };
                Err(other
                    .mismatch("a game or a function")
                    .at(&callee.span)
                    .help(help))
            }
        }
    }

    pub(super) fn index(
        &mut self,
        base: &Expr,
        indices: &[Expr],
        frame: &mut Frame,
    ) -> Result<Value> {
        match (self.eval(base, frame)?, indices) {
            (Value::List(items), [index]) => {
                let position = self.eval(index, frame)?;
                item_or_slice(&items, &position.plain()).at(&index.span)
            }
            (Value::List(_), _) => {
                Err(Error::input("a list takes one index").help("write `xs[i]` or `xs[a..b]`"))
            }
            (Value::Board(board), _) => {
                let indices = indices
                    .iter()
                    .map(|index| self.eval(index, frame))
                    .collect::<Result<Vec<_>>>()?;
                super::boards::part_of(&board, &indices, self.budget)
            }
            (Value::Family(family, misere), _) => {
                let values = indices
                    .iter()
                    .map(|index| self.eval(index, frame))
                    .collect::<Result<_>>()?;
                self.instantiate(&family, misere, values)
            }
            (Value::Game(game), _) => Err(Error::input(format!("`{game}` takes no parameters"))
                .help(format!("a position goes in round brackets: `{game}(…)`"))),
            (other, _) => Err(other.mismatch("a list").at(&base.span).help(
                "a set has no order of its own: index `sorted(S)`; the parts of a position are \
                 `parts(p)`",
            )),
        }
    }
}

fn bind_parameters(code: &Rc<FunctionCode>, given: Given, frame: &mut Frame) -> Result<()> {
    let usage = || {
        let names = crate::ir::joined(code.parameters.iter().map(|(name, _)| name), ", ");
        format!("it is written `{}({names})`", code.name)
    };
    let (wanted, count) = (
        code.parameters.len(),
        given.positional.len() + given.named.len(),
    );
    if count != wanted {
        let message = format!(
            "`{}` takes {}, but was given {count}",
            code.name,
            counted(wanted, "argument")
        );
        return Err(Error::input(message).help(usage()));
    }
    for (name, slot) in &code.parameters[given.positional.len()..] {
        let Some((_, value)) = given.named.iter().find(|(label, _)| label == name) else {
            return Err(
                Error::input(format!("`{}` was not given `{name}`", code.name)).help(usage()),
            );
        };
        store(frame, *slot, value.clone());
    }
    for ((_, slot), value) in code.parameters.iter().zip(given.positional) {
        store(frame, *slot, value);
    }
    Ok(())
}

/// The place, counted from 0, of the item that the user counts from 1.
pub fn list_index(index: i64, len: usize) -> Result<usize> {
    if (1..=len as i64).contains(&index) {
        return Ok(index.to_index() - 1);
    }
    Err(Error::input(format!(
        "there is no item {index} in a list of {}",
        counted(len, "item")
    ))
    .help("lists count from 1 to `len(xs)`"))
}

pub fn item_or_slice(items: &[Value], position: &Value) -> Result<Value> {
    let Value::Set(set) = position else {
        return Ok(items[list_index(position.int()?, items.len())?].clone());
    };
    let Set::Range(range) = **set else {
        return Err(position.not_a_number("a whole number or a range"));
    };
    let range = crate::ir::Range::new(
        range.low,
        range.high.or(Some(items.len() as i64)),
        range.step,
    );
    let picked = range
        .iter()
        .map(|index| Ok(items[list_index(index, items.len())?].clone()));
    picked.collect::<Result<Vec<_>>>().map(Value::from)
}
