//! Boards and graphs as they are written, and the clauses that are about boards, coins, words and pictures.

use std::rc::Rc;

use itertools::Itertools;

use super::Compiler;
use super::sugar::Action;
use crate::error::{At, Error, Result};
use crate::ir::Synthesis;
use crate::ir::{Board, Called, Change, Edge, Expr, ExprKind, Graph, Pattern, Rules, Step, Value};
use crate::operators::{Direction, FieldKind, Relation};
use crate::source::Span;
use crate::syntax::ast;

pub fn board(literal: &Span) -> Result<Value> {
    let mut inner = literal.text().chars();
    inner.next();
    inner.next_back();
    Board::parse(inner.as_str()).map(Value::from)
}

pub fn graph(trails: &[Vec<(Option<crate::theory::Player>, i64)>]) -> Result<Value> {
    let edges = trails
        .iter()
        .flat_map(|trail| trail.iter().tuple_windows())
        .map(|(&(_, a), &(owner, b))| Edge::new([a, b], owner));
    Graph::new(
        trails.iter().flatten().map(|&(_, vertex)| vertex).collect(),
        edges.collect(),
    )
    .map(Value::from)
}

/// Finds the slips in patterns that are written out, before any question does.
fn check_patterns(from: &Expr, to: &Expr, direction: Direction) -> Result<()> {
    let (ExprKind::Constant(old), ExprKind::Constant(new)) = (&from.kind, &to.kind) else {
        return Ok(());
    };
    Change::all(
        old.board().at(&from.span)?,
        new.board().at(&to.span)?,
        direction,
    )
    .map(drop)
    .at(&to.span)
}

impl Compiler<'_> {
    /// The field that a `change` or a `forbid` is about.
    fn board_field(&mut self, keyword: &str, span: &Span, rules: &Rules) -> Result<usize> {
        self.unless_last(
            Error::input(format!(
                "a game that uses the previous move cannot have `{keyword}`"
            ))
            .at(span)
            .help("write its moves as `move to self(put(b, c, \"x\"), last: 1)`"),
        );
        rules.fields.iter().positions(|field| field.kind == FieldKind::Board).exactly_one().map_err(|mut boards| {
            Error::input(format!("`{keyword}` needs a game with exactly one board")).at(span).help(match boards.next() {
                None => "declare it in the header: `game t(b: board) { … }`",
                Some(_) => "describe one board, and play several as a sum; or write `move to (put(a, c, \"x\"), b)`",
            })
        })
    }

    pub(super) fn change(
        &mut self,
        from: &ast::Expr,
        to: &[ast::Expr],
        direction: Direction,
        span: &Span,
        rules: &Rules,
    ) -> Result<Action> {
        let (field, from) = (self.board_field("change", span, rules)?, self.expr(from)?);
        let to: Vec<Expr> = to.iter().map(|pattern| self.expr(pattern)).try_collect()?;
        to.iter()
            .try_for_each(|to| check_patterns(&from, to, direction))?;
        Ok(Action::Change {
            field,
            from,
            to,
            direction,
        })
    }

    /// Gives what it requires.
    pub(super) fn forbid(
        &mut self,
        patterns: &[ast::Expr],
        direction: Direction,
        span: &Span,
        rules: &Rules,
    ) -> Result<Vec<Expr>> {
        let (field, make) = (self.board_field("forbid", span, rules)?, Synthesis(span));
        let absence = |pattern| {
            let pattern = self.expr(pattern)?;
            check_patterns(&pattern, &pattern, direction)?;
            let arguments = vec![
                pattern,
                make.local(rules.fields[field].slot),
                make.constant(direction.value()),
            ];
            Ok(make.not(make.call("a forbid", arguments)))
        };
        patterns.iter().map(absence).collect()
    }

    pub(super) fn coins(&mut self, first: i64, span: &Span, rules: &mut Rules) -> Result<()> {
        let refusal = |problem: &str| {
            Error::input(problem).at(span).help("a part is one head: `game t(n)` for a row of coins, or `game t(row, column)` for a board")
        };
        if rules.fields.len() > 2 || rules.has_list() || rules.has_objects() {
            return Err(refusal(
                "`coins` needs a game whose fields are one or two numbers",
            ));
        }
        if rules.coins.replace(first).is_some() {
            return Err(refusal("this game has `coins` already").help("keep one of them"));
        }
        self.unless_last(refusal("a game of coins cannot use the previous move"));
        let make = Synthesis(span);
        let fields = rules.fields.iter().filter(|_| first > 0);
        rules.requires.extend(
            fields.map(|field| {
                make.compare(make.local(field.slot), Relation::AtLeast, make.int(first))
            }),
        );
        Ok(())
    }

    /// Compiles what only describes a game, and so must not change it, as a mention of `last` would.
    pub(super) fn description(&mut self, expr: &ast::Expr) -> Result<Expr> {
        let (uses_last, needs) = (self.context().uses_last, self.context().needs_no_last.len());
        let compiled = self.rule(|compiler| compiler.expr(expr));
        self.context().uses_last = uses_last;
        self.context().needs_no_last.truncate(needs);
        compiled
    }

    pub(super) fn called(
        &mut self,
        words: &[(String, Option<ast::Expr>)],
        steps: &[Step],
        action: &Action,
    ) -> Result<Rc<Called>> {
        let piece = |(text, hole): &(String, Option<ast::Expr>)| {
            Ok((
                text.clone(),
                hole.as_ref()
                    .map(|hole| self.description(hole))
                    .transpose()?,
            ))
        };
        let variables = steps
            .iter()
            .filter_map(Step::pattern)
            .flat_map(Pattern::variables)
            .map(|(slot, _)| slot);
        Ok(Rc::new(Called {
            pieces: words.iter().map(piece).collect::<Result<_>>()?,
            variables: variables.collect(),
            lacks_place: matches!(action, Action::Change { .. }),
        }))
    }
}
