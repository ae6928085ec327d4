//! `sum`, `count`, `all`, `any`, `min`, `max`, `nimsum` and `find`.

use super::members::gave_up;
use super::{Evaluator, Flow, Frame, GO_ON, STOP, arithmetic};
use crate::error::{At, Error, ErrorKind, Result};
use crate::ir::{Comprehension, Fold, Step, Value};
use crate::limits;
use crate::operators::{Arithmetic, Relation};

/// The steps that a plain loop gets before the host is asked for a shortcut.
const STEPS_BEFORE_SHORTCUT: u64 = 3_000_000;

struct Accumulator {
    fold: Fold,
    value: Option<Value>,
    /// For `count`: whether the values so far were true-or-false.
    counts_truths: Option<bool>,
}

impl Accumulator {
    fn new(fold: Fold) -> Accumulator {
        let value = match fold {
            Fold::Count | Fold::Nimsum => Some(Value::Int(0)),
            Fold::All | Fold::Any => Some(Value::Bool(fold == Fold::All)),
            Fold::Sum | Fold::Min | Fold::Max => None,
        };
        Accumulator { fold, value, counts_truths: None }
    }

    fn add(&mut self, evaluator: &mut Evaluator, item: Value) -> Result<Flow> {
        let budget = evaluator.budget;
        match (self.fold, &mut self.value) {
            (Fold::All | Fold::Any, _) if item.truth()? == (self.fold == Fold::Any) => {
                self.value = Some(item);
                return STOP;
            }
            (Fold::All | Fold::Any, _) => {}
            (Fold::Count, Some(Value::Int(count))) => {
                let is_truth = matches!(item, Value::Bool(_));
                if *self.counts_truths.get_or_insert(is_truth) != is_truth {
                    return Err(Error::input("`count` was given both conditions and other values")
                        .help("count the values that pass a test: `count(x for x in xs if c)`"));
                }
                *count += i64::from(!matches!(item, Value::Bool(false)));
            }
            (Fold::Sum, Some(Value::Position(sum))) if matches!(item, Value::Position(_)) => {
                if let Value::Position(more) = &item {
                    std::rc::Rc::make_mut(sum).add(more)?;
                }
            }
            (Fold::Sum, _) if matches!(item, Value::Bool(_)) => {
                return Err(item.mismatch("a number").help("to count the true ones, write `count(…)`"));
            }
            (Fold::Sum, Some(sum)) => *sum = arithmetic(Arithmetic::Add, sum, &item, budget)?,
            (Fold::Sum, None) if matches!(item, Value::Position(_) | Value::Game(_) | Value::List(_)) => {
                self.value = Some(item)
            }
            (Fold::Nimsum, Some(sum)) => *sum = arithmetic(Arithmetic::Xor, sum, &item, budget)?,
            (_, Some(best)) => {
                let better = if self.fold == Fold::Min { Relation::Less } else { Relation::Greater };
                if evaluator.relates(better, &item, best)? {
                    *best = item;
                }
            }
            (_, None) if item.is_number() => self.value = Some(item),
            (_, None) => return Err(item.mismatch("a number")),
        }
        GO_ON
    }

    fn finish(self, default: Option<Value>) -> Result<Value> {
        let empty_sum = (self.fold == Fold::Sum).then_some(Value::Int(0));
        self.value.or(default).or(empty_sum).ok_or_else(|| {
            Error::input("there is no least or greatest of no values")
                .help("say what it should be then: `max(xs, default: 0)`")
        })
    }
}

impl Evaluator<'_> {
    /// A fold of several values, or of the members of one collection.
    pub(super) fn fold(&mut self, fold: Fold, values: &[Value], default: Option<Value>) -> Result<Value> {
        let mut accumulator = Accumulator::new(fold);
        match values {
            [Value::Set(set)] if let (Fold::Count, crate::ir::Set::Range(_), Some(len)) = (fold, &**set, set.len()) => {
                return len.try_into().map(Value::Int).map_err(|_| Error::overflow());
            }
            [only] if only.is_collection() || matches!(fold, Fold::Count | Fold::All | Fold::Any) => {
                super::members::check_finite(only)?;
                let _ = self.each(only, &mut |evaluator, item| accumulator.add(evaluator, item))?;
            }
            _ => values.iter().try_for_each(|value| accumulator.add(self, value.clone()).map(drop))?,
        }
        accumulator.finish(default)
    }

    pub(super) fn fold_comprehension(&mut self, fold: Fold, code: &Comprehension, frame: &mut Frame) -> Result<Value> {
        let mut accumulator = Accumulator::new(fold);
        let wanted = matches!(fold, Fold::Count | Fold::All | Fold::Any);
        let shortcut = self.scan(wanted.then_some(Some(fold)), code, frame, &mut |evaluator, frame| {
            let item = evaluator.eval(&code.value, frame)?;
            accumulator.add(evaluator, item).at(&code.value.span)
        })?;
        shortcut.map_or_else(|| accumulator.finish(None), Ok)
    }

    pub(super) fn find(&mut self, code: &Comprehension, frame: &mut Frame) -> Result<Value> {
        let mut found = Value::Unset;
        let shortcut = self.scan(Some(None), code, frame, &mut |evaluator, frame| {
            found = evaluator.eval(&code.value, frame)?;
            STOP
        })?;
        match shortcut.unwrap_or(found) {
            Value::Unset => Err(Error::input("`find` found nothing")
                .label("no member meets the condition")
                .help("to ask whether there is one, write `any(c for x in S)`")),
            found => Ok(found),
        }
    }

    /// Walks a comprehension. If that drags on, the host may answer `request` outright.
    fn scan(
        &mut self,
        request: Option<Option<Fold>>,
        code: &Comprehension,
        frame: &mut Frame,
        body: &mut dyn FnMut(&mut Self, &mut Frame) -> Result<Flow>,
    ) -> Result<Option<Value>> {
        let [Step::For(pattern, source), rest @ ..] = &code.steps[..] else {
            unreachable!("a comprehension starts with `for`")
        };
        let collection = self.eval(source, frame)?;
        let endless = collection.is_endless();
        if !endless || request != Some(None) {
            super::members::check_finite(&collection).at(&source.span)?;
        }
        let mut request = request.filter(|_| self.host.is_some());
        let patience = self.budget.steps() + STEPS_BEFORE_SHORTCUT;
        let (mut tries, mut answer) = (0, None);
        let _ = self.each(&collection, &mut |evaluator, item| {
            tries += 1;
            if endless && tries > limits::ENDLESS_TRIES {
                return Err(gave_up());
            }
            evaluator.bind(pattern, item, frame)?;
            let flow = evaluator.walk_until(rest, frame, body, request.map(|_| patience));
            let is_slow = match &flow {
                Ok(None) => true,
                Ok(Some(flow)) => flow.is_continue() && evaluator.budget.steps() > patience,
                Err(error) => matches!(error.kind, ErrorKind::Memory | ErrorKind::Limit),
            };
            if is_slow && let Some(fold) = request.take() {
                answer = evaluator.host()?.shortcut(fold, code, frame)?;
            }
            match (&answer, flow) {
                (Some(_), _) => STOP,
                (None, Ok(None)) => evaluator.walk(rest, frame, body),
                (None, flow) => flow.map(|flow| flow.unwrap_or(Flow::Continue(()))),
            }
        })?;
        Ok(answer)
    }

    /// Like `walk`, but gives `None`, having called `body` for nothing, if an inner loop is vast.
    fn walk_until(
        &mut self,
        steps: &[Step],
        frame: &mut Frame,
        body: &mut dyn FnMut(&mut Self, &mut Frame) -> Result<Flow>,
        patience: Option<u64>,
    ) -> Result<Option<Flow>> {
        if let (Some(_), Some(Step::For(_, source))) = (patience, steps.first())
            && matches!(source.kind, crate::ir::ExprKind::Range { .. })
            && self.range(source, frame)?.len().is_some_and(|len| len > STEPS_BEFORE_SHORTCUT)
        {
            return Ok(None);
        }
        self.walk(steps, frame, body).map(Some)
    }
}
