//! Expressions and definitions to the IR.

use std::rc::Rc;

use super::names::{Role, own_position};
use super::{Compiler, code};
use crate::canonical::Simple;
use crate::error::{At, Error, Result};
use crate::ir::Synthesis;
use crate::ir::{
    Arguments, Comprehension, Element, Expr, ExprKind, Function, FunctionCode, Pattern, Primitive,
    Question, SELF_SLOT, Step, Value,
};
use crate::operators::{Arithmetic, Property, Relation};
use crate::source::Span;
use crate::syntax::ast::{self, Bracket, ExprKind as Syntax};
use crate::theory::Outcome;

impl Compiler<'_> {
    pub fn expr(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let kind = crate::limits::with_stack(|| self.kind(expr)).at(&expr.span)?;
        self.check_not_misere_value(&kind, &expr.span)?;
        Ok(self.played(kind, &expr.ungrouped().span))
    }

    fn played(&self, kind: ExprKind, span: &Span) -> Expr {
        let kind = match kind {
            ExprKind::Constant(value) if self.game.is_none() => {
                ExprKind::Constant(self.scope.played(value))
            }
            other => other,
        };
        Expr {
            kind,
            span: span.clone(),
        }
    }

    fn boxed(&mut self, expr: &ast::Expr) -> Result<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    /// An expression that must be a number, which catches `N` and decimals early.
    pub(super) fn number(&mut self, expr: &ast::Expr) -> Result<Expr> {
        if matches!(expr.ungrouped().kind, Syntax::Code) {
            return Err(code::decimal(&expr.ungrouped().span));
        }
        let compiled = self.expr(expr)?;
        match &compiled.kind {
            ExprKind::Constant(value @ (Value::Outcome(_) | Value::Function(_))) => {
                Err(value.not_a_number("a number").at(&expr.span))
            }
            _ => Ok(compiled),
        }
    }

    /// An expression that must be true or false. In a claim, so is a bare `P`.
    pub(super) fn condition(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let mut compiled = self.expr(expr)?;
        if let ExprKind::Constant(Value::Outcome(outcome)) = compiled.kind
            && self.game.as_ref().is_some_and(|game| game.in_claim)
        {
            compiled.kind = own_position(Question::Is(outcome), &expr.span);
        }
        match &compiled.kind {
            ExprKind::Constant(value) => value.truth().at(&expr.span).map(|_| ())?,
            ExprKind::Arithmetic(..) => {
                return Err(
                    Error::input("expected a condition, but this is a calculation")
                        .at(&expr.span)
                        .help("a condition is true or false: compare it, as in `n mod 2 == 1`"),
                );
            }
            _ => {}
        }
        Ok(compiled)
    }

    fn kind(&mut self, expr: &ast::Expr) -> Result<ExprKind> {
        Ok(match &expr.kind {
            Syntax::Number(number) => ExprKind::Constant(Value::Int(*number)),
            Syntax::BigNumber(number) => ExprKind::Constant(number.clone().into()),
            Syntax::Board => ExprKind::Constant(super::boards::board(&expr.span)?),
            Syntax::Graph(trails) => ExprKind::Constant(super::boards::graph(trails)?),
            Syntax::Form(sides) => self.form(sides, &expr.span)?,
            Syntax::Star(None) => ExprKind::Constant(super::players::simple(Simple::nimber(1))),
            Syntax::Star(Some(size)) => {
                Synthesis(&expr.span)
                    .call("star", vec![self.number(size)?])
                    .kind
            }
            Syntax::Ups(count) => ExprKind::Constant(super::players::simple(Simple::ups(*count))),
            Syntax::Switch(size) => {
                Synthesis(&expr.span)
                    .call("a switch", vec![self.number(size)?])
                    .kind
            }
            Syntax::Code => ExprKind::Constant(self.scope.catalogue.code(&expr.span)?),
            Syntax::Field(..) | Syntax::Index(..) if self.is_lettered_code(expr.span.text()) => {
                ExprKind::Constant(self.scope.catalogue.code(&expr.span)?)
            }
            Syntax::Name => self.name(&expr.span, Role::Plain)?,
            Syntax::Group(inner) => self.kind(inner)?,
            Syntax::Infinite(options) => ExprKind::Infinite(self.boxed(options)?),
            Syntax::Negate(operand) => ExprKind::Negate(Box::new(self.number(operand)?)),
            Syntax::Not(operand) => ExprKind::Not(Box::new(self.condition(operand)?)),
            Syntax::Arithmetic(operator, left, right) => self.arithmetic(*operator, left, right)?,
            Syntax::Logic(connective, left, right) => ExprKind::Logic(
                *connective,
                Box::new(self.condition(left)?),
                Box::new(self.condition(right)?),
            ),
            Syntax::Compare(first, rest) => self.comparison(first, rest)?,
            Syntax::Is(subject, Property::Outcome(outcome)) => {
                self.is_outcome(subject, *outcome, &expr.span)?
            }
            Syntax::Is(subject, property) => {
                ExprKind::Is(Box::new(self.number(subject)?), *property)
            }
            Syntax::Except(kept, left_out) => {
                ExprKind::Except(self.boxed(kept)?, self.boxed(left_out)?)
            }
            Syntax::Range { low, high, step } => {
                let low = Box::new(self.number(low)?);
                let mut bound = |expr: &Option<Box<ast::Expr>>| {
                    expr.as_ref()
                        .map(|expr| self.number(expr).map(Box::new))
                        .transpose()
                };
                ExprKind::Range {
                    low,
                    high: bound(high)?,
                    step: bound(step)?,
                }
            }
            Syntax::If(condition, then, otherwise) => ExprKind::If(
                Box::new(self.condition(condition)?),
                self.boxed(then)?,
                self.boxed(otherwise)?,
            ),
            Syntax::Collection(bracket, items) => self.collection(*bracket, items)?,
            Syntax::Comprehension(Bracket::Curly, value, steps) => {
                ExprKind::SetOf(self.comprehension(value, steps)?)
            }
            Syntax::Comprehension(_, value, steps) => {
                ExprKind::ListOf(self.comprehension(value, steps)?)
            }
            Syntax::Find(pattern, source, condition) => self.find(pattern, source, condition)?,
            Syntax::Call(callee, items) => self.call(callee, items, &expr.span)?,
            Syntax::Index(base, indices) => {
                indices.iter().try_for_each(super::clause::check_dash)?;
                let base = Box::new(self.callee(base)?);
                ExprKind::Index(
                    base,
                    indices
                        .iter()
                        .map(|index| self.expr(index))
                        .collect::<Result<_>>()?,
                )
            }
            Syntax::Field(base, name) => ExprKind::Field(self.boxed(base)?, name.text.clone()),
        })
    }

    /// `C.F` is a code, unless the user has a `C` that could have such a field.
    fn is_lettered_code(&self, text: &str) -> bool {
        text.starts_with(['C', 'c']) && !self.is_users(&text[..1]) && crate::syntax::is_code(text)
    }

    fn arithmetic(
        &mut self,
        operator: Arithmetic,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Result<ExprKind> {
        let is_literal = |side: &ast::Expr| matches!(side.kind, Syntax::Number(_));
        let may_add_games = matches!(operator, Arithmetic::Add | Arithmetic::CircledPlus)
            && !is_literal(left)
            && !is_literal(right);
        let mut operand = |side: &ast::Expr| match side.ungrouped().kind {
            Syntax::Code if may_add_games => self.boxed(side),
            _ => self.number(side).map(Box::new),
        };
        let (left, right) = (operand(left)?, operand(right)?);
        let is_value = |side: &Expr| matches!(side.kind, ExprKind::Ask(Question::Grundy, ..));
        if operator == Arithmetic::Power && is_value(&left) && is_value(&right) {
            return Err(
                Error::input("`^` is a power, not the nim-sum").help(format!(
                    "write `{} xor {}`",
                    left.span.one_line(),
                    right.span.one_line()
                )),
            );
        }
        Ok(ExprKind::Arithmetic(operator, left, right))
    }

    fn comparison(
        &mut self,
        first: &ast::Expr,
        rest: &[(Relation, ast::Expr)],
    ) -> Result<ExprKind> {
        use Relation::*;
        let mut side = |relation: Relation, expr: &ast::Expr| match relation {
            Equal | Unequal | In | NotIn => self.expr(expr),
            _ => self.number(expr),
        };
        let first = Box::new(side(rest[0].0, first)?);
        let rest = rest
            .iter()
            .map(|(relation, expr)| Ok((*relation, side(*relation, expr)?)));
        let rest = rest.collect::<Result<_>>()?;
        // A move's own numbers are piles, so there a comparison with a position stays a slip.
        let current = self
            .current_game(&first.span)
            .filter(|_| self.game.as_ref().is_none_or(|game| game.in_claim));
        Ok(ExprKind::Compare(first, rest, current))
    }

    fn is_outcome(
        &mut self,
        subject: &ast::Expr,
        outcome: Outcome,
        span: &Span,
    ) -> Result<ExprKind> {
        let subject = self.expr(subject)?;
        // `outcome(p) is D` must not be read as a question about a vertex named D.
        if matches!(
            subject.kind,
            ExprKind::Ask(Question::Outcome | Question::Winner, ..)
        ) {
            let wanted = Expr {
                kind: ExprKind::Constant(Value::Outcome(outcome)),
                span: span.clone(),
            };
            return Ok(ExprKind::Compare(
                Box::new(subject),
                vec![(Relation::Equal, wanted)],
                None,
            ));
        }
        if matches!(subject.kind, ExprKind::Ask(Question::Grundy, ..)) {
            return Err(Error::input(format!(
                "a Grundy value is not a position, so it cannot be {outcome}"
            ))
            .at(&subject.span)
            .help("write `p is P`, or `g(p) == 0`"));
        }
        Ok(self.ask(
            Question::Is(outcome),
            Arguments {
                positional: vec![subject],
                named: Vec::new(),
            },
            span,
        ))
    }

    fn ask(&mut self, question: Question, arguments: Arguments, span: &Span) -> ExprKind {
        self.asked.get_or_insert_with(|| span.clone());
        ExprKind::Ask(question, arguments, self.current_game(span))
    }

    fn current_game(&self, span: &Span) -> Option<Box<Expr>> {
        let kind = match self.game {
            Some(_) => ExprKind::Local(SELF_SLOT),
            None => ExprKind::Constant(self.scope.current_game()?),
        };
        Some(Box::new(Expr {
            kind,
            span: span.clone(),
        }))
    }

    fn collection(&mut self, bracket: Bracket, items: &[ast::Expr]) -> Result<ExprKind> {
        let element = |item: &ast::Expr| {
            let spreads = bracket != Bracket::Round && matches!(item.kind, Syntax::Range { .. });
            Ok(Element {
                value: self.expr(item)?,
                spreads,
            })
        };
        let elements = items.iter().map(element).collect::<Result<_>>()?;
        Ok(if bracket == Bracket::Curly {
            ExprKind::Set(elements)
        } else {
            ExprKind::List(elements)
        })
    }

    fn comprehension(
        &mut self,
        value: &ast::Expr,
        steps: &[ast::Step],
    ) -> Result<Rc<Comprehension>> {
        self.enclosed(|compiler| {
            let steps = compiler.steps(steps)?;
            Ok(Rc::new(Comprehension {
                steps,
                value: Rc::new(compiler.expr(value)?),
            }))
        })
    }

    /// Declares the loops' variables, so it belongs inside `enclosed`.
    pub(super) fn steps(&mut self, steps: &[ast::Step]) -> Result<Vec<Step>> {
        let step = |step: &ast::Step| match step {
            ast::Step::If(condition) => Ok(Step::Guard(Rc::new(self.condition(condition)?), true)),
            ast::Step::For(pattern, source) => {
                let source = Rc::new(self.expr(source)?);
                Ok(Step::For(self.pattern(pattern), source))
            }
        };
        steps.iter().map(step).collect()
    }

    fn pattern(&mut self, pattern: &ast::Pattern) -> Pattern {
        match pattern {
            ast::Pattern::Name(name) => Pattern::Slot(self.declare(&name.text), name.span.clone()),
            ast::Pattern::List(parts, span) => Pattern::List(
                parts.iter().map(|part| self.pattern(part)).collect(),
                span.clone(),
            ),
        }
    }

    fn find(
        &mut self,
        pattern: &ast::Pattern,
        source: &ast::Expr,
        condition: &ast::Expr,
    ) -> Result<ExprKind> {
        let source = Rc::new(self.expr(source)?);
        self.enclosed(|compiler| {
            let pattern = compiler.pattern(pattern);
            let value = Rc::new(pattern.rebuilt());
            let steps = vec![
                Step::For(pattern, source),
                Step::Guard(Rc::new(compiler.condition(condition)?), true),
            ];
            Ok(ExprKind::Find(Rc::new(Comprehension { steps, value })))
        })
    }

    fn callee(&mut self, callee: &ast::Expr) -> Result<Expr> {
        match callee.kind {
            Syntax::Name => self
                .name(&callee.span, Role::Called)
                .map(|kind| self.played(kind, &callee.span)),
            _ => self.expr(callee),
        }
    }

    pub(super) fn arguments(&mut self, items: &[ast::Item]) -> Result<Arguments> {
        let mut arguments = Arguments::default();
        for item in items {
            let value = self.expr(&item.value)?;
            match &item.label {
                None => arguments.positional.push(value),
                Some(label) if arguments.named.iter().any(|(name, _)| *name == label.text) => {
                    return Err(Error::input(format!("`{}` is given twice", label.text))
                        .at(&label.span)
                        .help("give it once"));
                }
                Some(label) => arguments.named.push((label.text.clone(), value)),
            }
        }
        Ok(arguments)
    }

    fn call(&mut self, callee: &ast::Expr, items: &[ast::Item], span: &Span) -> Result<ExprKind> {
        let is_builtin_name = callee.as_name().is_some_and(|name| !self.is_users(name));
        let callee = self.callee(callee)?;
        let mut arguments = self.arguments(items)?;
        self.note_own_call(&callee, &arguments, span);
        let builtin = match &callee.kind {
            ExprKind::Constant(Value::Function(function)) if is_builtin_name => match **function {
                Function::Builtin(builtin, _) => builtin,
                Function::Defined(..) => return Ok(ExprKind::Call(Box::new(callee), arguments)),
            },
            _ => return Ok(ExprKind::Call(Box::new(callee), arguments)),
        };
        builtin.check_arguments(
            arguments.positional.len(),
            arguments.named.iter().map(|(name, _)| name.as_str()),
        )?;
        if builtin.primitive() == Primitive::Random
            && (self.game.is_some() || self.ranging.is_some())
        {
            return Err(crate::eval::random_in_rule());
        }
        if builtin.is_question() {
            self.asked.get_or_insert_with(|| span.clone());
        }
        Ok(
            match (
                builtin.primitive(),
                &mut arguments.positional[..],
                arguments.named.len(),
            ) {
                (Primitive::Ask(question), ..) => self.ask(question, arguments, span),
                (
                    Primitive::Fold(fold),
                    [
                        Expr {
                            kind: ExprKind::ListOf(code),
                            ..
                        },
                    ],
                    0,
                ) => ExprKind::Fold(fold, code.clone()),
                _ => ExprKind::Builtin(builtin, arguments),
            },
        )
    }

    /// A rule that names a position of its own game must say `last` if the game has it.
    fn note_own_call(&mut self, callee: &Expr, arguments: &Arguments, span: &Span) {
        let Some(game) = self.game.as_mut().filter(|game| !game.in_claim) else {
            return;
        };
        let is_own = match &callee.kind {
            ExprKind::Local(slot) => *slot == SELF_SLOT,
            ExprKind::Family(family) => family.id == game.family.id,
            _ => false,
        };
        let is_field = self.locals.iter().any(|local| local.name == "last");
        match arguments
            .named
            .iter()
            .any(|(name, _)| name.eq_ignore_ascii_case("last"))
        {
            true => game.uses_last |= is_own && !is_field,
            false if is_own => game.needs_no_last.push(Error::missing_last().at(span)),
            false => {}
        }
    }

    /// The value that a `let` gives its name.
    pub fn definition(&mut self, definition: &ast::Definition) -> Result<Expr> {
        let Some(parameters) = &definition.parameters else {
            return self.expr(&definition.value);
        };
        check_distinct(parameters.iter())?;
        self.enclosed(|compiler| {
            let own_slot = compiler.declare(&definition.name.text);
            let parameters = parameters
                .iter()
                .map(|name| (name.text.clone(), compiler.declare(&name.text)))
                .collect();
            let (body, asked) = compiler.watching(|compiler| compiler.expr(&definition.value))?;
            let name = definition.name.text.clone();
            let code = FunctionCode {
                name,
                own_slot,
                parameters,
                body,
                asks: asked.is_some(),
            };
            compiler.asked = compiler.asked.take().or(asked);
            Ok(Expr {
                kind: ExprKind::Closure(Rc::new(code)),
                span: definition.name.span.clone(),
            })
        })
    }
}

pub(super) fn check_distinct<'n>(names: impl Iterator<Item = &'n ast::Name>) -> Result<()> {
    let mut seen = rustc_hash::FxHashSet::default();
    for name in names {
        if !seen.insert(&name.text) {
            return Err(Error::input(format!("`{}` is declared twice", name.text))
                .at(&name.span)
                .help("give each its own name"));
        }
    }
    Ok(())
}
