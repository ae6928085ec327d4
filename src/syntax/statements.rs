//! Statements from the parser's pairs.

use super::ast::*;
use super::{Builder, Pair, Rule, child, children, optional, prepare};
use crate::error::{Error, Result};

impl Builder {
    /// One statement, or for `g(4), g(6)` one for each value.
    pub(super) fn statements(&mut self, pair: Pair) -> Result<Vec<Statement>> {
        let mut notes = prepare::notes_above(
            &self.source.text,
            pair.get_input(),
            self.span(&pair).range().start,
        );
        if pair.as_rule() != Rule::value {
            return Ok(vec![Statement {
                span: self.span(&pair),
                kind: self.statement(pair)?,
                notes,
                has_keyword: true,
            }]);
        }
        let values = self.values(&pair)?;
        if values.len() > 1
            && values
                .iter()
                .all(|value| matches!(value.kind, ExprKind::Number(_)))
        {
            let numbers = self.span(&pair);
            return Err(Error::input("these numbers belong to no statement").at(&numbers).help(format!(
      "for a rule write `take {0}`, for a position `solve {0}`, and for a list `[{0}]`", numbers.one_line())));
        }
        let statement = |value: Expr| Statement {
            span: value.span.clone(),
            kind: StatementKind::Value(value),
            notes: std::mem::take(&mut notes),
            has_keyword: false,
        };
        Ok(values.into_iter().map(statement).collect())
    }

    fn statement(&mut self, pair: Pair) -> Result<StatementKind> {
        Ok(match pair.as_rule() {
            Rule::game => StatementKind::Game(self.game(&pair)?),
            Rule::graph => StatementKind::Graph(self.graph(&pair)?),
            Rule::definition => StatementKind::Let(self.definition(&pair)?),
            Rule::import => {
                let mut path = self.name(&child(&pair, Rule::string));
                path.text.remove(0);
                path.text.pop();
                StatementKind::Import(path)
            }
            Rule::check => StatementKind::Check(self.inner_expr(&pair)?),
            Rule::prove => StatementKind::Prove(self.inner_expr(&pair)?),
            Rule::use_game => StatementKind::Use(self.inner_expr(&pair)?),
            Rule::show => StatementKind::Show(self.exprs(&pair, Rule::expr)?.pop()),
            Rule::period => StatementKind::Period(self.exprs(&pair, Rule::expr)?.pop()),
            Rule::formula => StatementKind::Formula(self.exprs(&pair, Rule::expr)?.pop(), false),
            Rule::explain
                if let Some(inner) = optional(&pair, Rule::explained)
                    .and_then(|explained| explained.into_inner().next()) =>
            {
                match self.statement(inner)? {
                    StatementKind::Formula(subject, _) => StatementKind::Formula(subject, true),
                    other => other,
                }
            }
            Rule::table => StatementKind::Table(self.exprs(&pair, Rule::expr)?),
            Rule::ask => {
                let inner = pair
                    .clone()
                    .into_inner()
                    .next_back()
                    .expect("the grammar requires a question");
                let (span, kind) = (
                    self.span(&inner),
                    match inner.as_rule() {
                        Rule::subject => StatementKind::Value(self.operand_of(&pair, "ask g(10)")?),
                        _ => self.statement(inner)?,
                    },
                );
                StatementKind::Ask(Box::new(Statement {
                    kind,
                    span,
                    notes: Vec::new(),
                    has_keyword: false,
                }))
            }
            Rule::figure => StatementKind::Figure(self.operand_of(&pair, "figure maze")?),
            Rule::games => StatementKind::Games,
            Rule::help => {
                StatementKind::Help(optional(&pair, Rule::topic).map(|topic| self.name(&topic)))
            }
            Rule::plot => StatementKind::Plot(self.exprs(&pair, Rule::expr)?),
            Rule::explain => StatementKind::Explain(
                self.subject(&pair)?,
                optional(&pair, Rule::kw_all).is_some(),
            ),
            Rule::play => StatementKind::Play(self.subject(&pair)?, super::players::seating(&pair)),

            Rule::solve => {
                StatementKind::Solve(self.subject(&pair)?.expect("the grammar requires a value"))
            }
            _ => StatementKind::Clause(self.clause(pair)?),
        })
    }

    fn operand_of(&mut self, pair: &Pair, example: &str) -> Result<Expr> {
        let operand = self.subject(&child(pair, Rule::subject))?;
        operand.ok_or_else(|| {
            Error::input("the statement ends too soon")
                .at(&self.span(pair))
                .help(format!("example: `{example}`"))
        })
    }

    /// What follows `explain`, `play` or `solve`. Numbers alone are a list, for the current game.
    pub(super) fn subject(&mut self, pair: &Pair) -> Result<Option<Expr>> {
        let Some(value) = optional(pair, Rule::value) else {
            return Ok(None);
        };
        let (head, numbers) = (self.inner_expr(&value)?, self.exprs(&value, Rule::number)?);
        if matches!(head.kind, ExprKind::Number(_)) && !numbers.is_empty() {
            let list = ExprKind::Collection(Bracket::Round, [vec![head], numbers].concat());
            return self.node(list, self.span(&value)).map(Some);
        }
        match <[Expr; 1]>::try_from(self.values(&value)?) {
            Ok([only]) => Ok(Some(only)),
            Err(several) => self
                .node(
                    ExprKind::Collection(Bracket::Round, several),
                    self.span(&value),
                )
                .map(Some),
        }
    }

    /// Expressions between commas, or `GAME 3 4 5`. A leading `misere` holds for each.
    fn values(&mut self, pair: &Pair) -> Result<Vec<Expr>> {
        let mut values = self.exprs(pair, Rule::expr)?;
        values[0] = self.with_numbers(values[0].clone(), pair)?;
        let Some(misere) = optional(pair, Rule::misere_of) else {
            return Ok(values);
        };
        let word = self.node(ExprKind::Name, self.span(&child(&misere, Rule::kw_misere)))?;
        let played_misere = |value: Expr| {
            let span = word.span.to(&value.span);
            self.node(
                ExprKind::Call(Box::new(word.clone()), vec![Item { label: None, value }]),
                span,
            )
        };
        values.into_iter().map(played_misere).collect()
    }

    fn with_numbers(&mut self, head: Expr, pair: &Pair) -> Result<Expr> {
        let numbers = self.exprs(pair, Rule::number)?;
        let Some(first) = numbers.first() else {
            return Ok(head);
        };
        if !matches!(
            head.kind,
            ExprKind::Name
                | ExprKind::Code
                | ExprKind::Index(..)
                | ExprKind::Group(_)
                | ExprKind::Call(..)
        ) {
            return Err(Error::input("a number cannot follow here")
                .at(&first.span)
                .help("put an operator between the two, or write a position as `nim(3, 4)`"));
        }
        let span = head.span.to(&self.span(pair));
        let items = numbers.into_iter().map(|value| Item { label: None, value });
        self.node(ExprKind::Call(Box::new(head), items.collect()), span)
    }

    fn game(&mut self, pair: &Pair) -> Result<Game> {
        let mut declared = |rule| {
            let list = optional(pair, rule)?;
            let each = children(&list, Rule::declared).map(|pair| self.declared(&pair));
            Some(each.collect::<Result<Vec<_>>>())
        };
        let parameters = declared(Rule::parameters).transpose()?.unwrap_or_default();
        let fields = declared(Rule::fields).transpose()?;
        Ok(Game {
            name: self.name(&child(pair, Rule::name)),
            parameters,
            fields,
            clauses: self.block(child(pair, Rule::block))?,
        })
    }

    fn declared(&mut self, pair: &Pair) -> Result<Declared> {
        Ok(Declared {
            name: self.name(&child(pair, Rule::name)),
            kind: self.field_kind(pair)?,
            takes_rest: optional(pair, Rule::ellipsis).is_some(),
            default: self.exprs(pair, Rule::expr)?.pop(),
        })
    }

    fn graph(&mut self, pair: &Pair) -> Result<Graph> {
        let mut lines = Vec::new();
        for line in children(pair, Rule::arrows) {
            if let Some(joint) = optional(&line, Rule::joint) {
                let name = child(pair, Rule::name);
                return Err(Error::input("a graph with a name is a game, whose arrows are its moves").at(&self.span(&joint)).help(format!(
                    "write `->` for a move; for a graph to play on, write `let {} = graph {{ 1 -- 2 }}`", name.as_str())));
            }
            let mut groups = Vec::new();
            for group in children(&line, Rule::vertices) {
                let vertices = group.into_inner().filter(|p| p.as_rule() != Rule::comma);
                groups.push(vertices.map(|p| self.expr(p)).collect::<Result<_>>()?);
            }
            lines.push(groups);
        }
        let name = self.name(&child(pair, Rule::name));
        Ok(Graph { name, lines })
    }

    pub(super) fn definition(&mut self, pair: &Pair) -> Result<Definition> {
        let parameters = optional(pair, Rule::arguments_declared)
            .map(|list| children(&list, Rule::name).map(|p| self.name(&p)).collect());
        Ok(Definition {
            name: self.name(&child(pair, Rule::name)),
            parameters,
            value: self.inner_expr(pair)?,
        })
    }
}
