//! Text to a syntax tree with spans. Knows nothing of games.

pub mod ast;
mod clauses;
mod expressions;
mod habits;
mod lookalikes;
mod mistakes;
mod prepare;
mod statements;

use std::rc::Rc;

pub use habits::for_name as habit_for_name;
use itertools::Itertools;
#[cfg(feature = "cli")]
pub use mistakes::INNER_WORDS;
pub use mistakes::{KEYWORDS, first_word, is_letter, keyword_clash};
use pest::Parser;

use crate::error::{Error, Result};
use crate::limits;
use crate::source::{Source, Span};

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
    if text.len() > limits::SOURCE_BYTES {
        let megabytes = limits::SOURCE_BYTES >> 20;
        return Err(Error::limit(format!(
            "{name} is larger than the limit of {megabytes} MB"
        )));
    }
    let source = Rc::new(Source {
        name: name.to_string(),
        text: prepare::normalize(text),
    });
    let code = prepare::blank_comments(&source.text);
    prepare::check_outline(&source, &code)?;
    limits::with_stack(|| {
        let pairs = Grammar::parse(Rule::file, &code)
            .map_err(|error| mistakes::explain(&source, &code, &error, is_defined))?;
        let mut builder = Builder { source, depth: 0 };
        pairs
            .filter(|pair| !matches!(pair.as_rule(), Rule::separator | Rule::EOI))
            .map(|pair| builder.statements(pair))
            .flatten_ok()
            .collect()
    })
}

/// About the most memory that parsing a text takes.
pub fn memory_needed(text: &str) -> usize {
    const BYTES_FOR_A_WORD: usize = 700;
    let code = text.lines().filter_map(|line| line.split('#').next());
    let words = code
        .flat_map(|line| line.split(|c| !is_letter(c)))
        .filter(|word| !word.is_empty())
        .count()
        + text.matches(['(', '[', '{']).count();
    words
        .saturating_mul(BYTES_FOR_A_WORD)
        .saturating_add(4 * text.len())
}

/// Whether another line could complete this text, so that a prompt should ask for one.
#[cfg(feature = "cli")]
pub fn is_unfinished(text: &str) -> bool {
    let code = prepare::blank_comments(&prepare::normalize(text));
    if prepare::deepest_nesting(&code) > limits::BRACKET_DEPTH {
        return false;
    }
    // A slip inside a game must not cut it short, or its later lines would be read on their own.
    if prepare::has_open_block(&code) {
        return true;
    }
    let fails_at = |code: &str| {
        limits::with_stack(|| Grammar::parse(Rule::file, code).err())
            .map(|error| mistakes::offset(&error))
    };
    let end = code.trim_end().len();
    if fails_at(&code).is_none_or(|offset| offset < end) {
        return false;
    }
    [
        "\n0", "\n{}", "\n}", "\n)", "\n]", "\ntake 1", "\nthen 0", "\nelse 0",
    ]
    .iter()
    .any(|more| fails_at(&format!("{code}{more}")).is_none_or(|offset| offset > code.len() + 1))
}

#[cfg(feature = "cli")]
pub fn has_open_bracket(text: &str) -> bool {
    prepare::open_bracket(&prepare::normalize(text)).is_some()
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
    depth: u32,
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
