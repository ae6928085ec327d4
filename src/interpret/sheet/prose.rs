//! `{{…}}` in a sheet's `##` lines.

use crate::answer::Prose;
use crate::error::{Error, Result};
use crate::interpret::Session;
use crate::interpret::definitions::Text;
use crate::ir::Value;
use crate::source::Span;
use crate::syntax::{self, ast};

/// The length of what stands before the `}}` that closes a hole.
fn hole_length(rest: &str) -> Option<usize> {
    let mut depth = 0;
    rest.char_indices().find_map(|(place, c)| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        (depth < 0).then(|| rest[place..].starts_with("}}").then_some(place))
    })?
}

/// Where a hole stands in the source, if it is above this statement.
fn place_of(hole: &str, statement: &ast::Statement) -> Span {
    let source = &statement.span.source;
    let found = source.text[..statement.span.range().start].rfind(hole);
    found.map_or(statement.span.clone(), |start| {
        Span::new(source, start..start + hole.len())
    })
}

impl Session {
    /// The values are those in force at `statement`.
    pub(in crate::interpret) fn prose(
        &mut self,
        mut rest: &str,
        statement: &ast::Statement,
        text: &Text,
    ) -> Result<Prose> {
        let mut prose = Prose::default();
        while let Some(first) = rest.find("{{") {
            // In `2^{{{n}}}` the outer braces are TeX's, and in `{{{1, 2}}}` the inner ones are a set's.
            let braces = rest[first..].len() - rest[first..].trim_start_matches('{').len();
            let holes = (first + 2..=first + braces)
                .rev()
                .filter_map(|start| Some((start, hole_length(&rest[start..])?)));
            let read = |(start, length): (usize, usize)| {
                (
                    start,
                    length,
                    syntax::expression("{{…}}", &rest[start..start + length]),
                )
            };
            let mut readings = holes.map(read);
            let Some((start, length, expr)) = readings
                .clone()
                .find(|(.., expr)| expr.is_ok())
                .or_else(|| readings.next())
            else {
                prose.markdown += &rest[..first + braces];
                rest = &rest[first + braces..];
                continue;
            };
            let value = expr.and_then(|expr| self.value_in_prose(&expr, text)).map_err(|error| {
                let help = error.help.clone().unwrap_or_default();
                let kept = Error::new(error.kind, error.message.clone()).at(&place_of(&rest[start - 2..start + length + 2], statement));
                kept.help(format!("{help}\n`{{{{…}}}}` puts a value in; for two plain braces, write `{{ {{`").trim_start())
            })?;
            prose.markdown += &rest[..start - 2];
            prose.push_value(match &value {
                Value::Board(board) => board.to_string().trim_matches('"').to_string(),
                _ => value.to_string(),
            });
            rest = &rest[start + length + 2..];
        }
        prose.markdown += rest;
        Ok(prose)
    }

    /// A pick here would not be the one that the question uses.
    fn value_in_prose(&mut self, expr: &ast::Expr, text: &Text) -> Result<Value> {
        let code = crate::compile::Compiler::new(&self.state.scope, &text.siblings).expr(expr)?;
        let value = self.engine.reasoning(|engine| {
            engine.evaluate(|evaluator| evaluator.eval(&code, &mut Vec::new()))
        });
        value.map_err(|error| match error.is_symbolic() {
            true => Error::input("`random` cannot stand in a question's text")
                .help("pick first, as in `let k = random(5..9)`, and then write `{{k}}`"),
            false => error,
        })
    }
}
