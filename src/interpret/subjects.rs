//! What `explain`, `play` and `solve` are about. A number that a question gave is never taken for a pile.

use itertools::Either;

use super::Session;
use super::definitions::Text;
use crate::answer::{Calculation, Steps};
use crate::compile::{Compiler, Scope};
use crate::engine::{self, Search};
use crate::error::{At, Error, Result};
use crate::eval::{Evaluator, Frame, GO_ON};
use crate::ir::{Expr, ExprKind, Fold, Giant, Position, Primitive, Question, Set, Step, Value};
use crate::operators::Arithmetic;
use crate::solve::Want;
use crate::syntax::ast;

pub(super) enum Subject {
    /// With whether its value was asked for, or just who wins.
    Position(Position, Want),
    NimSum(Vec<i64>),
    Calculation(Calculation),
    Search(Search),
    Values(engine::ValueQuestion),
}

/// Whether a value is made from answers to questions. A question that only selects does not count.
pub(super) fn is_answer(expr: &Expr, scope: &Scope) -> bool {
    is_made_from(expr, &|inner| match &inner.kind {
        ExprKind::Ask(..) => true,
        ExprKind::Builtin(builtin, _) => builtin.is_question(),
        ExprKind::Constant(Value::Function(function)) => function.asks(),
        ExprKind::Constant(_) => scope.is_answer(inner.span.text()),
        _ => false,
    })
}

fn is_function_result(expr: &Expr) -> bool {
    is_made_from(expr, &|inner| {
        matches!(
            inner.kind,
            ExprKind::Builtin(..) | ExprKind::Fold(..) | ExprKind::Call(..)
        )
    })
}

fn is_made_from(expr: &Expr, is_source: &dyn Fn(&Expr) -> bool) -> bool {
    let ingredients = match &expr.kind {
        // A position's field is a pile, however the position was found.
        ExprKind::Field(..) => Vec::new(),
        ExprKind::If(_, then, otherwise) => vec![&**then, otherwise],
        ExprKind::ListOf(code)
        | ExprKind::SetOf(code)
        | ExprKind::Fold(_, code)
        | ExprKind::Find(code) => sources(&code.steps).chain([&*code.value]).collect(),
        _ => expr.children(),
    };
    is_source(expr)
        || ingredients
            .iter()
            .any(|inner| is_made_from(inner, is_source))
}

fn sources(steps: &[Step]) -> impl Iterator<Item = &Expr> {
    steps
        .iter()
        .filter(|step| step.pattern().is_some())
        .map(Step::expr)
}

fn lists_positions(value: &Value) -> bool {
    let is_position = |item: &Value| matches!(item, Value::Position(_));
    match value {
        Value::List(items) => items.iter().all(is_position),
        Value::Set(set) => matches!(&**set, Set::Items(items) if items.iter().all(is_position)),
        _ => false,
    }
}

struct Finder<'s> {
    scope: &'s Scope,
    /// The game that bare numbers belong to.
    current: Result<Value>,
    /// The working of `mex(0, 1, 3)` is not that of a pile of 2, but that pile can be played.
    is_explaining: bool,
    /// A `for` around the present expression goes through answers.
    is_among_answers: bool,
    found: Vec<Subject>,
}

impl Finder<'_> {
    /// Adds everything that an expression lists.
    fn gather(&mut self, evaluator: &mut Evaluator, expr: &Expr, frame: &mut Frame) -> Result<()> {
        // `(3, 4)` is one position of two piles, and `[3, 4]` two positions.
        let is_square = expr.span.text().starts_with('[');
        match &expr.kind {
            ExprKind::List(elements) | ExprKind::Set(elements)
                if is_square
                    || elements
                        .iter()
                        .all(|element| matches!(element.value.kind, ExprKind::Ask(..))) =>
            {
                for element in elements {
                    if element.spreads {
                        let range = evaluator.eval(&element.value, frame)?;
                        self.add_each(evaluator, &range, &element.value)?;
                    } else {
                        self.gather(evaluator, &element.value, frame)?;
                    }
                }
            }
            ExprKind::ListOf(code) | ExprKind::SetOf(code) => {
                let before = self.is_among_answers;
                self.is_among_answers |=
                    sources(&code.steps).any(|source| is_answer(source, self.scope));
                let _ = evaluator
                    .walk(&code.steps, frame, &mut |evaluator, frame| {
                        self.gather(evaluator, &code.value, frame)?;
                        GO_ON
                    })
                    .at(&expr.span)?;
                self.is_among_answers = before;
            }
            ExprKind::If(condition, then, otherwise) => {
                let chosen = if evaluator.holds(condition, frame)? {
                    then
                } else {
                    otherwise
                };
                self.gather(evaluator, chosen, frame)?;
            }
            _ if let Some(question) = engine::ValueQuestion::of(evaluator, expr, frame)? => {
                evaluator
                    .budget
                    .push(&mut self.found, Subject::Values(question))?
            }
            _ if let Some(numbers) = self.nim_sum(evaluator, expr, frame)? => {
                evaluator
                    .budget
                    .push(&mut self.found, Subject::NimSum(numbers))?;
            }
            ExprKind::Builtin(builtin, arguments)
                if builtin.name() == "nimmul"
                    && let [a, b] = &arguments.positional[..] =>
            {
                let (value, text) = (
                    engine::evaluated(&evaluator.eval(expr, frame)?),
                    expr.span.one_line(),
                );
                let steps = Steps::NimProduct(
                    evaluator.int(a, frame)? as u64,
                    evaluator.int(b, frame)? as u64,
                );
                evaluator.budget.push(
                    &mut self.found,
                    Subject::Calculation(Calculation { text, value, steps }),
                )?;
            }
            _ if let Some(search) = Search::of(evaluator, expr, frame)? => evaluator
                .budget
                .push(&mut self.found, Subject::Search(search))?,
            _ => match self.value(evaluator, expr, frame)? {
                several if lists_positions(&several) => {
                    self.add_each(evaluator, &several, expr)?;
                }
                one => self.add(evaluator, one, expr)?,
            },
        }
        Ok(())
    }

    fn add_each(&mut self, evaluator: &mut Evaluator, several: &Value, expr: &Expr) -> Result<()> {
        let items = evaluator.items(several).at(&expr.span)?;
        items
            .iter()
            .try_for_each(|item| self.add(evaluator, item.clone(), expr))
    }

    fn add(&mut self, evaluator: &mut Evaluator, value: Value, expr: &Expr) -> Result<()> {
        let position = self.position(evaluator, value, expr)?;
        let want = if matches!(
            expr.kind,
            ExprKind::Ask(Question::Grundy | Question::Canonical, ..)
        ) {
            Want::Value
        } else {
            Want::Outcome
        };
        evaluator
            .budget
            .push(&mut self.found, Subject::Position(position, want))
    }

    fn nim_sum(
        &self,
        evaluator: &mut Evaluator,
        expr: &Expr,
        frame: &mut Frame,
    ) -> Result<Option<Vec<i64>>> {
        let (operands, spreads) = match &expr.kind {
            ExprKind::Builtin(builtin, arguments)
                if builtin.primitive() == Primitive::Fold(Fold::Nimsum) =>
            {
                (arguments.values().collect(), true)
            }
            ExprKind::Fold(Fold::Nimsum, code) => {
                let mut numbers = Vec::new();
                let _ = evaluator.walk(&code.steps, frame, &mut |evaluator, frame| {
                    let number =
                        natural(&evaluator.eval(&code.value, frame)?).at(&code.value.span)?;
                    evaluator.budget.push(&mut numbers, number)?;
                    GO_ON
                })?;
                return Ok(Some(numbers).filter(|numbers| !numbers.is_empty()));
            }
            ExprKind::Arithmetic(Arithmetic::Xor | Arithmetic::CircledPlus, ..) => {
                (expr.nim_sum_operands(), false)
            }
            _ => return Ok(None),
        };
        let mut numbers = Vec::new();
        for operand in operands {
            let items = match evaluator.eval(operand, frame)? {
                Value::Position(_) => return Ok(None),
                several if spreads && several.is_collection() => {
                    evaluator.items(&several).at(&operand.span)?
                }
                one => vec![one].into(),
            };
            for item in items.iter() {
                numbers.push(natural(item).at(&operand.span)?);
            }
        }
        if expr.is_circled_plus() && self.current.is_ok() && !is_answer(expr, self.scope) {
            return Err(Error::input(
                "`⊕` between these numbers could separate piles or be their nim-sum",
            )
            .at(&expr.span)
            .help("write the piles as `(5, 10)`, or the nim-sum with `xor`"));
        }
        Ok(Some(numbers).filter(|numbers| !numbers.is_empty()))
    }

    /// For a question, the position that it is about.
    fn value(&self, evaluator: &mut Evaluator, expr: &Expr, frame: &mut Frame) -> Result<Value> {
        match (&expr.kind, expr.literal_piles()) {
            (ExprKind::Ask(_, arguments, current), _) => evaluator
                .asked_about(arguments, current.as_deref(), frame)
                .map(|position| position.with_mover(None).into())
                .at(&expr.span),
            (_, Some(piles)) => Ok(piles.into()),
            _ => evaluator.eval(expr, frame),
        }
    }

    /// A position; a game's start; or numbers for the current game.
    fn position(&self, evaluator: &mut Evaluator, value: Value, expr: &Expr) -> Result<Position> {
        let is_computed = || {
            self.is_among_answers
                || is_answer(expr, self.scope)
                || self.is_explaining && is_function_result(expr)
        };
        match value {
            Value::Position(position) => Ok((*position).clone()),
Value::Canonical(value) => Position::of_value(value, evaluator.budget),
            Value::Game(_) | Value::Family(..) => value.game().and_then(|game| evaluator.position_of(game, Vec::new())),
            Value::Board(_) | Value::Graph(_) | Value::Set(_) if let Ok(Value::Game(game)) = &self.current && (game.has_objects() || !value.is_collection()) => {
                evaluator.position_of(game, vec![value])
            }
            Value::Int(_) | Value::List(_) | Value::Vertex(_) | Value::Outcome(_) if is_computed() => {
                Err(Error::input(format!("this works out to {}, which is a value and not a position", value.brief()))
                    .help(format!("name each position itself, as in `explain [g(4), g(6)]`; if this is meant as a pile, write `g({})`", expr.span.one_line())))
            }
            Value::Int(_) | Value::List(_) | Value::Vertex(_) | Value::Outcome(_) => self
                .current
                .clone()
                .and_then(|current| evaluator.position_of(current.game()?, vec![value])),
            Value::Big(_) | Value::Giant(_) => Err(Giant::unsupported()),
other => Err(other.mismatch("a position").help(
 "write a position, as in `nim(3, 4, 5)`; for a statement about all numbers, use `prove`",
            )),
        }
        .at(&expr.span)
    }
}

fn natural(value: &Value) -> Result<i64> {
    match value {
        Value::Int(number @ 0..) => Ok(*number),
        other => Err(other.not_a_number("a whole number from 0 up")),
    }
}

impl Session {
    pub(super) fn subjects_to_explain(
        &mut self,
        subject: Option<&ast::Expr>,
        text: &Text,
    ) -> Result<Vec<Subject>> {
        let Some(subject) = subject else {
            return Ok(vec![Subject::Position(
                self.start_of_current_game()?,
                Want::Outcome,
            )]);
        };
        let found = self.find(subject, text, true, |finder, evaluator, code| {
            finder.gather(evaluator, code, &mut Frame::new())?;
            Ok(std::mem::take(&mut finder.found))
        })?;
        for found in &found {
            if let Subject::Position(position, _) = found {
                self.engine.check_legal(position).at(&subject.span)?;
            }
        }
        Ok(found)
    }

    pub(super) fn position_meant(
        &mut self,
        subject: Option<&ast::Expr>,
        text: &Text,
    ) -> Result<Position> {
        let Some(subject) = subject else {
            return self.start_of_current_game();
        };
        self.any_position_meant(subject, text)?
            .right()
            .ok_or_else(|| Giant::unsupported().at(&subject.span))
    }

    pub(super) fn any_position_meant(
        &mut self,
        subject: &ast::Expr,
        text: &Text,
    ) -> Result<Either<Giant, Position>> {
        let meant = self.find(subject, text, false, |finder, evaluator, code| {
            let value = finder.value(evaluator, code, &mut Frame::new())?;
            let current = finder
                .current
                .as_ref()
                .ok()
                .filter(|_| !is_answer(code, finder.scope));
            match evaluator.giant_meant(&value, current).at(&code.span)? {
                Some(giant) => Ok(Either::Left(giant)),
                None => finder.position(evaluator, value, code).map(Either::Right),
            }
        })?;
        if let Either::Right(position) = &meant {
            self.engine.check_legal(position).at(&subject.span)?;
        }
        Ok(meant)
    }

    fn start_of_current_game(&mut self) -> Result<Position> {
        let game = self.game_in_use()?;
        self.engine
            .evaluate(|evaluator| evaluator.position_of(game.game()?, Vec::new()))
    }

    fn find<T>(
        &mut self,
        subject: &ast::Expr,
        text: &Text,
        is_explaining: bool,
        work: impl FnOnce(&mut Finder, &mut Evaluator, &Expr) -> Result<T>,
    ) -> Result<T> {
        let code = Compiler::new(&self.state.scope, &text.siblings).expr(subject)?;
        let mut finder = Finder {
            scope: &self.state.scope,
            current: self.game_in_use(),
            is_explaining,
            is_among_answers: false,
            found: Vec::new(),
        };
        self.engine
            .evaluate(|evaluator| work(&mut finder, evaluator, &code))
    }
}
