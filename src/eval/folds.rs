//! `sum`, `count`, `all`, `any`, `min`, `max`, `nimsum` and `find`.

use super::members::gave_up;
use super::{Body, Evaluator, Flow, Frame, GO_ON, STOP, arithmetic};
use crate::error::{At, Error, Result};
use crate::ir::{Comprehension, ExprKind, Fold, Pattern, Step, Value};
use crate::operators::{Arithmetic, Relation};
use crate::{effort, limits};

/// With more cases than this, a shortcut is tried before a quicker loop.
const MOST_HASTENED: u64 = 1 << 24;

/// An endless `all` or `any` that these cases do not decide is likely to need a proof.
const TRIES_OF_A_QUANTIFIER: u64 = 24;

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
        Accumulator {
            fold,
            value,
            counts_truths: None,
        }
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
                    return Err(
                        Error::input("`count` was given both conditions and other values")
                            .help("count the values that pass a test: `count(x for x in xs if c)`"),
                    );
                }
                *count += i64::from(!matches!(item, Value::Bool(false)));
            }
            (Fold::Sum, Some(Value::Position(sum))) if matches!(item, Value::Position(_)) => {
                if let Value::Position(more) = &item {
                    budget.spend(more.parts.len() as u64)?;
                    budget.reserve(
                        (sum.parts.len() + 2 * more.parts.len()) * size_of::<crate::ir::Part>(),
                    )?;
                    std::rc::Rc::make_mut(sum).add(more)?;
                }
            }
            (Fold::Sum, _) if matches!(item, Value::Bool(_)) => {
                return Err(item
                    .not_a_number("a number")
                    .help("to count the true ones, write `count(…)`"));
            }
            (Fold::Sum, Some(sum)) => *sum = arithmetic(Arithmetic::Add, sum, &item, budget)?,
            (Fold::Sum, None)
                if matches!(item, Value::Position(_) | Value::Game(_) | Value::List(_)) =>
            {
                self.value = Some(item)
            }
            (Fold::Nimsum, Some(sum)) => *sum = arithmetic(Arithmetic::Xor, sum, &item, budget)?,
            (_, Some(best)) => {
                let better = if self.fold == Fold::Min {
                    Relation::Less
                } else {
                    Relation::Greater
                };
                evaluator.check_ordered(best, &item)?;
                if evaluator.relates(better, &item, best)? {
                    *best = item;
                }
            }
            (_, None) if item.is_number() || matches!(item, Value::Canonical(_)) => {
                self.value = Some(item)
            }
            (_, None) => return Err(item.not_a_number("a number")),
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
    pub(super) fn fold(
        &mut self,
        fold: Fold,
        values: &[Value],
        default: Option<Value>,
    ) -> Result<Value> {
        let mut accumulator = Accumulator::new(fold);
        match values {
            [Value::Set(set)]
                if let (Fold::Count, crate::ir::Set::Range(_), Some(len)) =
                    (fold, &**set, set.len()) =>
            {
                return len
                    .try_into()
                    .map(Value::Int)
                    .map_err(|_| Error::overflow());
            }
            [only]
                if only.is_collection() || matches!(fold, Fold::Count | Fold::All | Fold::Any) =>
            {
                super::members::check_finite(only)?;
                let _ = self.each(only, &mut |evaluator, item| {
                    accumulator.add(evaluator, item)
                })?;
            }
            _ => values
                .iter()
                .try_for_each(|value| accumulator.add(self, value.clone()).map(drop))?,
        }
        accumulator.finish(default)
    }

    pub(super) fn fold_comprehension(
        &mut self,
        fold: Fold,
        code: &Comprehension,
        frame: &mut Frame,
    ) -> Result<Value> {
        let mut accumulator = Accumulator::new(fold);
        let shortcut = self.scan(Some(fold), code, frame, &mut |evaluator, frame| {
            let item = evaluator.eval(&code.value, frame)?;
            accumulator.add(evaluator, item).at(&code.value.span)
        })?;
        shortcut.map_or_else(|| accumulator.finish(None), Ok)
    }

    pub(super) fn find(&mut self, code: &Comprehension, frame: &mut Frame) -> Result<Value> {
        let mut found = Value::Unset;
        let shortcut = self.scan(None, code, frame, &mut |evaluator, frame| {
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

    /// Binds the variables of `all(…)` to its first case that is false, if there is one.
    pub fn first_failure(&mut self, code: &Comprehension, frame: &mut Frame) -> Result<bool> {
        let patterns: Vec<&Pattern> = code.steps.iter().filter_map(Step::pattern).collect();
        let whole = match patterns[..] {
            [only] => only.clone(),
            _ => Pattern::List(
                patterns.into_iter().cloned().collect(),
                code.value.span.clone(),
            ),
        };
        let steps = [&code.steps[..], &[Step::Guard(code.value.clone(), false)]].concat();
        match self.find(
            &Comprehension {
                steps,
                value: whole.rebuilt().into(),
            },
            frame,
        ) {
            Err(error) if !error.is_stop() => Ok(false),
            case => self.bind(&whole, case?, frame).map(|()| true),
        }
    }

    /// Walks a comprehension. If that drags on, the host may answer outright.
    fn scan(
        &mut self,
        fold: Option<Fold>,
        code: &Comprehension,
        frame: &mut Frame,
        body: Body<Self>,
    ) -> Result<Option<Value>> {
        let [Step::For(pattern, source), rest @ ..] = &code.steps[..] else {
            unreachable!("a comprehension starts with `for`")
        };
        let collection = self.eval(source, frame)?;
        let may_end_early = matches!(fold, None | Some(Fold::All | Fold::Any));
        // Only a proof can end an endless `all` or `any` that no case decides, and a rule has none.
        let is_quantifier =
            fold.is_some() && may_end_early && self.host.is_some() && collection.is_endless();
        if !is_quantifier && (fold.is_some() || !collection.is_endless()) {
            super::members::check_finite(&collection).at(&source.span)?;
        }
        let mut may_ask = self.host.is_some() && (may_end_early || fold == Some(Fold::Count));
        let (began, mut may_hasten) = (self.budget.steps(), self.host.is_some());
        let (mut tries, mut answer) = (0, None);
        let task = self.budget.task(
            Some(size(&collection))
                .filter(|&size| size <= limits::LONGEST_LOOP)
                .unwrap_or(0),
        );
        let _ = self.each(&collection, &mut |evaluator, item| {
            evaluator.bind(pattern, item, frame)?;
            let inner = if may_ask || may_hasten || tries == 0 {
                evaluator.inner_size(rest, frame)
            } else {
                1
            };
            let (cases, work) = (
                size(&collection).saturating_mul(inner),
                (evaluator.budget.steps() - began).max(inner),
            );
            let (is_vast, is_slow) = (
                cases > limits::LONGEST_LOOP,
                work > effort::LOOP_BEFORE_PROOF || is_quantifier && tries >= TRIES_OF_A_QUANTIFIER,
            );
            if may_ask && (is_slow || is_vast && !may_end_early) {
                may_ask = false;
                answer = evaluator.host()?.shortcut(fold, code, frame, is_vast)?;
            }
            if may_hasten
                && answer.is_none()
                && !is_vast
                && work > effort::LOOP_BEFORE_MACHINE
                && (cases <= MOST_HASTENED || !may_ask)
            {
                may_hasten = false;
                answer = evaluator.host()?.hasten(fold, code, frame, &task)?;
            }
            task.reach(tries);
            tries += 1;
            match answer {
                Some(_) => STOP,
                // A first case that fails says more than the refusal would.
                None if is_vast && !may_end_early && (tries > 1 || inner > 1) => Err(too_long()),
                None if is_vast && tries > limits::ENDLESS_TRIES => Err(gave_up()),
                None => evaluator.walk(rest, frame, body),
            }
        })?;
        Ok(answer)
    }

    /// The length of the next loop, if it is a range. A fault is left for the walk to meet.
    fn inner_size(&mut self, steps: &[Step], frame: &mut Frame) -> u64 {
        match steps.first() {
            Some(Step::For(_, source)) if matches!(source.kind, ExprKind::Range { .. }) => self
                .range(source, frame)
                .ok()
                .and_then(|range| range.len())
                .unwrap_or(1),
            _ => 1,
        }
    }
}

fn size(collection: &Value) -> u64 {
    match collection {
        Value::Set(set) if set.is_endless() => u64::MAX,
        Value::Set(set) => set.len().unwrap_or(1),
        Value::List(items) => items.len() as u64,
        _ => 1,
    }
}

fn too_long() -> Error {
    Error::limit(format!(
        "this loop is out of reach: it has more than {} cases",
        limits::LONGEST_LOOP
    ))
    .help(
        "over so many, only `count`, `all`, `any` and `find` work, and only with a condition that \
         `prove` could handle, and in which every position is legal",
    )
}
