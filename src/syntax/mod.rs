//! Text to a syntax tree with spans. Knows nothing of games.

pub mod ast;
mod boards;
mod clauses;
mod completeness;
mod expressions;
mod habits;

mod mistakes;
mod players;
mod prepare;
mod request;
mod salvage;
mod statements;

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;
use pest::Parser;

use crate::error::{Error, Result};
use crate::limits;
use crate::source::{Source, Span};

pub use completeness::Completeness;
pub use habits::for_name as habit_for_name;
pub use mistakes::INNER_WORDS;
pub use mistakes::{
    KEYWORDS, LATER_KEYWORDS, first_word, is_letter, keyword_clash, leading_word, words,
};
pub use prepare::{lines_directly_above, notes_at_end, only_code, stretches};
pub use request::Request;
pub use salvage::statement_around;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/game.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Parses a whole text. `is_defined` knows the user's earlier names, for better errors.
pub fn parse(
    name: &str,
    text: &str,
    is_defined: &dyn Fn(&str) -> bool,
) -> Result<Vec<ast::Statement>> {
    parse_source(&source(name, text)?, None, &[], is_defined)
}

pub fn source(name: &str, text: &str) -> Result<Rc<Source>> {
    if text.len() > limits::SOURCE_BYTES {
        let megabytes = limits::SOURCE_BYTES >> 20;
        return Err(Error::limit(format!(
            "{name} is larger than the limit of {megabytes} MB"
        )));
    }
    Ok(Source::new(name, text))
}

/// With a request, the text starts with its operands. What is `skipped` counts as blank.
pub fn parse_source(
    source: &Rc<Source>,
    request: Option<Request>,
    skipped: &[Range<usize>],
    is_defined: &dyn Fn(&str) -> bool,
) -> Result<Vec<ast::Statement>> {
    let mut code = prepare::blank_comments(&source.text);
    skipped
        .iter()
        .for_each(|range| code.replace_range(range.clone(), &" ".repeat(range.len())));
    prepare::check_outline(source, &code)?;
    let (keyword, rule) = request.map(Request::syntax).unzip();
    limits::with_stack(|| {
        let parsed = |code| {
            Grammar::parse(rule.unwrap_or(Rule::file), code)
                .map_err(|error| mistakes::explain(source, code, &error, keyword, is_defined))
        };
        let mut pairs = parsed(&code)?;
        let marked = prepare::with_keywords_marked(pairs.clone(), &code, is_defined);
        if let Some(marked) = &marked {
            pairs = parsed(marked)?;
        }
        let mut builder = Builder {
            source: source.clone(),
            depth: 0,
        };
        let is_content = |pair: &Pair| !matches!(pair.as_rule(), Rule::separator | Rule::EOI);
        let asked = request.map(|request| {
            builder.request(request, pairs.by_ref().take_while(is_content).collect())
        });
        asked
            .into_iter()
            .chain(
                pairs
                    .filter(is_content)
                    .map(|pair| builder.statements(pair))
                    .flatten_ok(),
            )
            .collect()
    })
}

/// The text, if it is one expression.
pub fn expression(name: &str, text: &str) -> Result<ast::Expr> {
    let source = source(name, text)?;
    match parse_source(&source, None, &[], &|_| false)?
        .into_iter()
        .exactly_one()
    {
        Ok(ast::Statement {
            kind: ast::StatementKind::Value(expr),
            ..
        }) => Ok(expr),
        _ => Err(Error::input("this should be one expression")
            .at(&Span::new(&source, 0..source.text.len()))
            .help("rules and questions are statements, which are run")),
    }
}

/// About the most memory that parsing a text takes.
pub fn memory_needed(text: &str) -> usize {
    const BYTES_FOR_A_WORD: usize = 700;
    let count =
        words(&prepare::blank_comments(text)).count() + text.matches(['(', '[', '{']).count();
    count
        .saturating_mul(BYTES_FOR_A_WORD)
        .saturating_add(4 * text.len())
}

/// A number outside any statement: `1_000`, `10^3` or `1e3`.
pub fn plain_number(text: &str) -> Option<i64> {
    let text = text.replace('_', "");
    let power = |base: &str, exponent: &str| {
        base.parse::<i64>()
            .ok()?
            .checked_pow(exponent.parse().ok()?)
    };
    match (text.split_once('^'), text.split_once('e')) {
        (Some((base, exponent)), _) => power(base, exponent),
        (_, Some((digits, exponent))) => power("10", exponent)?.checked_mul(digits.parse().ok()?),
        _ => text.parse().ok(),
    }
}

/// Whether `text` can be the name of a game.
pub fn is_name(text: &str) -> bool {
    matches_whole(Rule::name, text) && !KEYWORDS.contains(&text.to_lowercase().as_str())
}

pub fn is_code(text: &str) -> bool {
    matches_whole(Rule::any_code, text)
}

/// Whether the word may follow an amount, as `stones` may.
pub fn is_noun(word: &str) -> bool {
    matches_whole(Rule::noun, word)
}

fn matches_whole(rule: Rule, text: &str) -> bool {
    Grammar::parse(rule, text).is_ok_and(|pairs| pairs.as_str() == text)
}

/// Turns the parser's pairs into the tree.
struct Builder {
    source: Rc<Source>,
    depth: usize,
}

impl Builder {
    fn span(&self, pair: &Pair) -> Span {
        let start = pair.as_span().start();
        let text = pair.as_str();
        let leading = text.len() - text.trim_start().len();
        let length = text.trim_end().len().max(leading);
        Span::new(&self.source, start + leading..start + length)
    }

    fn name(&self, pair: &Pair) -> ast::Name {
        ast::Name {
            text: pair.as_str().to_string(),
            span: self.span(pair),
        }
    }

    /// Runs one level deeper, so that no later pass can overflow the stack.
    fn nested<T>(&mut self, span: &Span, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::EXPRESSION_DEPTH {
            return Err(too_deep(span));
        }
        self.depth += 1;
        let result = limits::with_stack(|| work(self));
        self.depth -= 1;
        result
    }
}

fn too_deep(span: &Span) -> Error {
    let limit = limits::EXPRESSION_DEPTH;
    Error::limit(format!(
        "this has more than {limit} operators or branches in a row"
    ))
    .at(span)
    .help("name its parts with `let`, or put the values in a list")
}

/// The children of a pair that match one rule.
fn children<'a>(pair: &Pair<'a>, rule: Rule) -> impl Iterator<Item = Pair<'a>> + use<'a> {
    let inner = pair.clone().into_inner();
    inner.filter(move |child| child.as_rule() == rule)
}

fn optional<'a>(pair: &Pair<'a>, rule: Rule) -> Option<Pair<'a>> {
    children(pair, rule).next()
}

fn child<'a>(pair: &Pair<'a>, rule: Rule) -> Pair<'a> {
    optional(pair, rule).expect("the grammar requires this child")
}
