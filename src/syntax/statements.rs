//! Statements from the parser's pairs.

use super::ast::*;
use super::{Builder, Pair, Rule, child, children, optional, prepare};
use crate::error::{Error, Result};

impl Builder {
    pub(super) fn statement(&mut self, pair: Pair) -> Result<Statement> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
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
            Rule::formula => StatementKind::Formula(self.exprs(&pair, Rule::expr)?.pop()),
            Rule::table => StatementKind::Table(self.exprs(&pair, Rule::expr)?),
            Rule::games => StatementKind::Games,
            Rule::help => {
                StatementKind::Help(optional(&pair, Rule::topic).map(|topic| self.name(&topic)))
            }
            Rule::plot => StatementKind::Plot(self.exprs(&pair, Rule::expr)?),
            Rule::explain => StatementKind::Explain(
                self.subject(&pair)?,
                optional(&pair, Rule::kw_all).is_some(),
            ),
            Rule::play => StatementKind::Play(
                self.subject(&pair)?,
                optional(&pair, Rule::kw_second).is_some(),
            ),

            Rule::value => StatementKind::Value(self.value(&pair)?),
            _ => StatementKind::Clause(self.clause(pair)?),
        };
        let notes = prepare::notes_above(&self.source.text, span.range().start);
        Ok(Statement { kind, span, notes })
    }

    /// What follows `explain` or `play`. Numbers alone are a list, for the current game.
    fn subject(&mut self, pair: &Pair) -> Result<Option<Expr>> {
        let Some(value) = optional(pair, Rule::value) else {
            return Ok(None);
        };
        let (head, numbers) = (self.inner_expr(&value)?, self.exprs(&value, Rule::number)?);
        if matches!(head.kind, ExprKind::Number(_)) && !numbers.is_empty() {
            let list = ExprKind::Collection(Bracket::Round, [vec![head], numbers].concat());
            return self.node(list, self.span(&value)).map(Some);
        }
        self.value(&value).map(Some)
    }

    /// An expression, or `GAME 3 4 5`.
    fn value(&mut self, pair: &Pair) -> Result<Expr> {
        let head = self.inner_expr(pair)?;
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
        let items = numbers.into_iter().map(|value| Item { label: None, value });
        self.node(
            ExprKind::Call(Box::new(head), items.collect()),
            self.span(pair),
        )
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
            takes_rest: optional(pair, Rule::ellipsis).is_some(),
            default: self.exprs(pair, Rule::expr)?.pop(),
        })
    }

    fn graph(&mut self, pair: &Pair) -> Result<Graph> {
        let mut lines = Vec::new();
        for line in children(pair, Rule::arrows) {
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
