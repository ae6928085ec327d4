//! The one evaluator, for statements, functions and rules alike.

mod accumulator;
mod amounts;
mod arrangements;
mod bare;
mod boards;
mod builtins;
mod calls;
mod divisors;
mod endless;
mod fields;
mod filters;
mod folds;
mod functions;
mod generated;
mod giants;
mod graphs;
mod lists;
mod loops;
mod members;
mod moves;
mod operators;
mod partitions;
mod positions;
mod residues;
mod rising;
mod size;
mod values;

use std::ops::ControlFlow;
use std::rc::Rc;

use bare::involves_positions;
pub use bare::mixes_numbers_with_positions;
pub use calls::{item_or_slice, list_index};
pub use divisors::{list_divisors, trial_factor};
pub use endless::never_falls;
pub use fields::mentioned_pieces;
pub use loops::{Loop, Shortcut, Sifted};
pub use moves::Offer;
pub use operators::{arithmetic, has_property, whole_arithmetic};
pub use residues::Modulus;

use crate::budget::{Budget, Task};
use crate::error::{At, Error, Result, counted};
use crate::ir::{
    Comprehension, Element, Expr, ExprKind, Fold, Function, Game, Giant, Pattern, Position,
    Question, Range, Set, Slot, Step, Value,
};
use crate::operators::{Arithmetic, Connective, Relation};
use crate::theory::{Periodicity, Player};

pub type Frame = Vec<Value>;
pub type Flow = ControlFlow<()>;
/// What runs for each way through some steps.
type Body<'b, E> = &'b mut dyn FnMut(&mut E, &mut Frame) -> Result<Flow>;

pub const GO_ON: Result<Flow> = Ok(ControlFlow::Continue(()));
pub const STOP: Result<Flow> = Ok(ControlFlow::Break(()));

/// Whoever answers questions about games.
pub trait Host {
    fn ask(&mut self, question: Question, position: &Position) -> Result<Value>;

    fn periodicity(&mut self, game: &Game) -> Result<Periodicity>;

    fn ask_giant(&mut self, _: Question, _: &Giant, _mover: Option<Player>) -> Result<Value> {
        Err(Error::unknown())
    }

    /// What `random` draws on. Without it, no value is known.
    fn chance(&mut self) -> Option<&mut crate::chance::Chance> {
        None
    }

    /// A fold, or with `None` a `find`, by a quicker way of trying each value, if it has one.
    fn hasten(
        &mut self,
        _: Option<Fold>,
        _: &Comprehension,
        _: &Frame,
        _: &Task,
    ) -> Result<Option<Value>> {
        Ok(None)
    }

    /// The same without trying each value. A proof may take `effort` steps.
    fn shortcut(&mut self, _: &Loop, _effort: u64) -> Result<Shortcut> {
        Err(Error::unknown())
    }

    /// The ways through the first of some steps, if it can find those without trying the others.
    fn sift(&mut self, _: &[Step], _: &Frame) -> Result<Option<Sifted>> {
        Ok(None)
    }
}

pub struct Evaluator<'a> {
    pub budget: &'a Budget,
    /// Absent while rules run, since a rule may not ask questions.
    host: Option<&'a mut dyn Host>,
    /// A rule may write a position with a negative field; its move is then skipped.
    in_rule: bool,
    /// It only seeks a move at a blank part.
    is_probing: bool,
    call_depth: usize,
}

pub fn store(frame: &mut Frame, slot: Slot, value: Value) {
    if frame.len() <= slot {
        frame.resize(slot + 1, Value::Unset);
    }
    frame[slot] = value;
}

pub fn question_in_rule() -> Error {
    Error::input("a rule may not ask a question about positions").help(
        "the answer would depend on the rule itself; state it as a `claim`, or ask outside the \
         game",
    )
}

pub fn random_in_rule() -> Error {
    Error::input(
        "`random` cannot stand in a rule, a claim or a proof, which must mean the same each time",
    )
    .help("pick first, as in `let k = random(5..9)`, and then use `k`")
}

impl<'a> Evaluator<'a> {
    pub fn new(budget: &'a Budget, host: Option<&'a mut dyn Host>) -> Evaluator<'a> {
        Evaluator {
            budget,
            host,
            in_rule: false,
            is_probing: false,
            call_depth: 0,
        }
    }

    pub fn for_rules(budget: &'a Budget) -> Evaluator<'a> {
        Evaluator {
            in_rule: true,
            ..Evaluator::new(budget, None)
        }
    }

    pub fn is_in_rule(&self) -> bool {
        self.in_rule
    }

    fn host(&mut self) -> Result<&mut dyn Host> {
        match &mut self.host {
            Some(host) => Ok(&mut **host),
            None => Err(question_in_rule()),
        }
    }

    #[inline]
    pub fn eval(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        match self.eval_lazily(expr, frame) {
            Ok(unlisted @ Value::Unlisted(_)) => self.built(unlisted).at(&expr.span),
            result => result,
        }
    }

    /// The same, but a list that has not been built stays so.
    #[inline]
    pub fn eval_lazily(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        match &expr.kind {
            ExprKind::Constant(value) => Ok(value.clone()),
            ExprKind::Local(slot) => match frame.get(*slot) {
                Some(Value::Unset) | None => Err(Error::unknown()),
                Some(value) => Ok(value.clone()),
            },
            ExprKind::Lazy(..) | ExprKind::If(..) | ExprKind::Call(..) | ExprKind::Range { .. } => {
                self.compound(expr, frame).at(&expr.span)
            }
            _ => self
                .compound(expr, frame)
                .and_then(|value| size::checked(value, self.budget))
                .at(&expr.span),
        }
    }

    #[inline]
    pub fn holds(&mut self, expr: &Expr, frame: &mut Frame) -> Result<bool> {
        self.eval(expr, frame)?.truth().at(&expr.span)
    }

    #[inline]
    pub fn int(&mut self, expr: &Expr, frame: &mut Frame) -> Result<i64> {
        self.eval(expr, frame)?.plain().int().at(&expr.span)
    }

    fn compound(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Local(_) => self.eval_lazily(expr, frame),
            ExprKind::Lazy(slot, definition) => self.lazy(*slot, definition, frame),
            ExprKind::Family(family) => family.value(),
            ExprKind::Closure(code) => Ok(Value::Function(Rc::new(Function::Defined(
                code.clone(),
                frame.clone(),
            )))),
            ExprKind::Negate(operand) => {
                operators::negate(&self.eval(operand, frame)?, self.budget)
            }
            ExprKind::Not(operand) => Ok(Value::Bool(!self.holds(operand, frame)?)),
            ExprKind::Arithmetic(Arithmetic::Modulo, left, right) if residues::may_grow(left) => {
                self.remainder(left, right, frame)
            }
            ExprKind::Arithmetic(operator, left, right) => {
                let (left, right) = (self.eval(left, frame)?, self.eval(right, frame)?);
                arithmetic(*operator, &left, &right, self.budget)
            }
            ExprKind::Logic(connective, left, right) => {
                self.logic(*connective, left, right, frame).map(Value::Bool)
            }
            ExprKind::Compare(first, rest, current) => self
                .chain(first, rest, current.as_deref(), frame)
                .map(Value::Bool),
            ExprKind::Is(subject, property) => {
                has_property(&self.eval(subject, frame)?.plain(), *property).map(Value::Bool)
            }
            ExprKind::Except(kept, left_out) => {
                let (kept, left_out) = (self.eval(kept, frame)?, self.eval(left_out, frame)?);
                self.except(&kept, &left_out)
            }
            ExprKind::Range { .. } => Ok(Set::Range(self.range(expr, frame)?).into()),
            ExprKind::Infinite(options) => {
                let options = self.eval(options, frame)?;
                Ok(Value::Infinite(Rc::new(self.whole_numbers(&options)?)))
            }
            ExprKind::If(condition, then, otherwise) => match self.holds(condition, frame)? {
                true => self.eval_lazily(then, frame),
                false => self.eval_lazily(otherwise, frame),
            },
            ExprKind::List(elements) => self.list(elements, frame),
            ExprKind::Set(elements) => self.set(elements, frame),
            ExprKind::ListOf(code) => self.collect(code, frame).map(Value::from),
            ExprKind::SetOf(code) => self.set_of(code, &expr.span, frame),
            ExprKind::Fold(fold, code) => self.fold_comprehension(*fold, code, frame, None),
            ExprKind::Find(code) => self.find(code, frame),
            ExprKind::Builtin(builtin, arguments) => {
                self.builtin_call(*builtin, arguments, frame, None)
            }
            ExprKind::Ask(question, arguments, current) => {
                self.ask(*question, arguments, current.as_deref(), frame)
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, frame),
            ExprKind::Index(base, indices) => self.index(base, indices, frame),
            ExprKind::Field(base, name) => positions::field(&self.eval(base, frame)?, name),
        }
    }

    fn lazy(&mut self, slot: Slot, definition: &Expr, frame: &mut Frame) -> Result<Value> {
        if let Some(value) = frame
            .get(slot)
            .filter(|value| !matches!(value, Value::Unset))
        {
            return Ok(value.clone());
        }
        let value = self.deeper(|evaluator| evaluator.eval_lazily(definition, frame))?;
        store(frame, slot, value.clone());
        Ok(value)
    }

    fn logic(
        &mut self,
        connective: Connective,
        left: &Expr,
        right: &Expr,
        frame: &mut Frame,
    ) -> Result<bool> {
        let left = self.holds(left, frame)?;
        Ok(match connective {
            Connective::And => left && self.holds(right, frame)?,
            Connective::Or => left || self.holds(right, frame)?,
            Connective::Implies => !left || self.holds(right, frame)?,
            Connective::Iff => left == self.holds(right, frame)?,
        })
    }

    fn chain(
        &mut self,
        first: &Expr,
        rest: &[(Relation, Expr)],
        current: Option<&Expr>,
        frame: &mut Frame,
    ) -> Result<bool> {
        let mut left = self.eval(first, frame)?;
        for (relation, side) in rest {
            let right = self.eval(side, frame)?;
            let holds = match current.filter(|_| involves_positions(&left, &right)) {
                None => self.relates(*relation, &left, &right)?,
                Some(current) => {
                    let current = self.eval(current, frame)?;
                    let [left, right] =
                        self.with_positions(*relation, [&left, &right], &current)?;
                    self.relates(*relation, &left, &right)?
                }
            };
            if !holds {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    fn range(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Range> {
        let ExprKind::Range { low, high, step } = &expr.kind else {
            unreachable!("only a range is passed here")
        };
        let low = self.eval(low, frame)?.ceil().at(&low.span)?;
        let high = match high {
            Some(high) => Some(self.eval(high, frame)?.floor().at(&high.span)?),
            None => None,
        };
        let Some(step) = step else {
            return Ok(Range::new(low, high, 1));
        };
        match self.int(step, frame)? {
            size @ 1.. => Ok(Range::new(low, high, size)),
            size => Err(
                Error::input(format!("a step must be at least 1, but this is {size}"))
                    .at(&step.span)
                    .help("a range always rises; for falling order write `reversed(1..9)`"),
            ),
        }
    }

    fn list(&mut self, elements: &[Element], frame: &mut Frame) -> Result<Value> {
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            let value = self.eval(&element.value, frame)?;
            match element.spreads {
                true => self.extend(&mut items, &value).at(&element.value.span)?,
                false => items.push(value),
            }
        }
        Ok(items.into())
    }

    pub fn bind(&mut self, pattern: &Pattern, value: Value, frame: &mut Frame) -> Result<()> {
        match (pattern, &value) {
            (Pattern::Slot(slot, _), _) => store(frame, *slot, value),
            (Pattern::List(parts, _), Value::List(items)) if parts.len() == items.len() => {
                for (part, item) in parts.iter().zip(items.iter()) {
                    self.bind(part, item.clone(), frame)?;
                }
            }
            (Pattern::List(parts, span), _) => {
                let wanted = format!("a list of {}", counted(parts.len(), "item"));
                return Err(Error::input(format!("{} is not {wanted}", value.brief()))
                    .at(span)
                    .help("give one name for each item, or a single name for the whole"));
            }
        }
        Ok(())
    }

    /// Calls `body` for each way through the `for` and `if` parts, which must be finite.
    pub fn walk(&mut self, steps: &[Step], frame: &mut Frame, body: Body<Self>) -> Result<Flow> {
        match steps.split_first() {
            None => body(self, frame),
            Some((Step::Guard(condition, wanted), rest)) => {
                match self.holds(condition, frame)? == *wanted {
                    true => self.walk(rest, frame, body),
                    false => GO_ON,
                }
            }
            Some((Step::For(pattern, source), rest)) => {
                let collection = self.eval_lazily(source, frame)?;
                members::check_finite(&collection).at(&source.span)?;
                self.each(&collection, &mut |evaluator, item| {
                    evaluator.bind(pattern, item, frame)?;
                    evaluator.walk(rest, frame, body)
                })
            }
        }
    }

    fn collect(&mut self, code: &Comprehension, frame: &mut Frame) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        let _ = self.walk_or_sift(&code.steps, frame, &mut |evaluator, frame| {
            let item = evaluator.eval(&code.value, frame)?;
            evaluator.budget.push(&mut items, item)?;
            GO_ON
        })?;
        Ok(items)
    }
}
