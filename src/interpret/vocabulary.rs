//! The words that mean something, for completion, colours and help in an editor.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Session, help};
use crate::answer::Listing;
use crate::compile::{Catalogue, builtin_names};
use crate::ir::{Builtin, Value};
use crate::source::Region;
use crate::syntax::{self, INNER_WORDS, KEYWORDS, is_letter};

const OTHER_KEYWORDS: [&str; 13] = [
    "called", "drawn", "if", "in", "is", "or", "not", "iff", "mod", "xor", "find", "to", "solve",
];

/// The names of a session and the words of the language. Places are in bytes.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    names: FxHashMap<String, Name>,
}

#[derive(Clone, Debug, Default)]
struct Name {
    /// What follows it in a call, as in `(x, y)`.
    operands: Option<String>,
    /// Absent where `help` has a section on it.
    description: Option<String>,
}

/// The words that could stand at a place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// Where the word that they replace begins.
    pub start: usize,
    /// In alphabetical order.
    pub words: Vec<String>,
}

/// What a stretch of text is, for its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Token {
    /// A word of the grammar.
    Keyword,
    /// A name that is defined.
    Name,
    /// Digits.
    Number,
    /// From `#` to the end of its line.
    Comment,
    /// A board, a move's words or a file's name.
    Quoted,
}

fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS
        .into_iter()
        .chain(syntax::LATER_KEYWORDS)
        .chain(INNER_WORDS)
        .chain(OTHER_KEYWORDS)
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_letter).len()..]
}

/// Each word of some code, with where it starts.
fn words(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let pieces = code
        .split_inclusive(|c| !is_letter(c))
        .scan(0, |next, piece| {
            Some((std::mem::replace(next, *next + piece.len()), piece))
        });
    pieces
        .map(|(start, piece)| (start, piece.trim_end_matches(|c| !is_letter(c))))
        .filter(|(_, word)| !word.is_empty())
}

impl Session {
    /// Its names as they now stand.
    pub fn vocabulary(&self) -> Vocabulary {
        let mut names: FxHashMap<String, Name> = builtin_names()
            .map(|name| {
                let operands = Builtin::named(name)
                    .and_then(|builtin| builtin.signature.usage.strip_prefix(name))
                    .or_else(|| Some(Catalogue::functions().find(|(known, _)| *known == name)?.1));
                (
                    name.to_string(),
                    Name {
                        operands: operands.map(String::from),
                        description: None,
                    },
                )
            })
            .collect();
        let game = |listing: Listing| {
            let operands = listing.header.strip_prefix(&listing.name).map(String::from);
            (
                listing.name,
                Name {
                    operands,
                    description: Some(listing.summary),
                },
            )
        };
        let (built_in, own): (Vec<_>, Vec<_>) = self
            .listings()
            .unwrap_or_default()
            .into_iter()
            .partition(|listing| listing.built_in);
        names.extend(built_in.into_iter().map(game));
        let scope = &self.state.scope;
        names.extend(scope.names().map(|name| {
            let value = scope
                .get(name)
                .filter(|value| !matches!(value, Value::Unset));
            (
                name.to_string(),
                Name {
                    operands: None,
                    description: Some(value.map(Value::brief).unwrap_or_default()),
                },
            )
        }));
        names.extend(own.into_iter().map(game));
        Vocabulary { names }
    }
}

impl Vocabulary {
    /// The ways to finish the word that ends at `place`. The text's own words count too, since
    /// they may be fields or variables.
    pub fn completions(&self, text: &str, place: usize) -> Completions {
        let (before, code) = (
            &text[..text.floor_char_boundary(place)],
            syntax::only_code(text),
        );
        let begun = last_word(before);
        let start = before.len() - begun.len();
        let wants_topic = before
            .rsplit(['\n', ';'])
            .next()
            .is_some_and(|statement| statement.trim_start().starts_with("help "));
        let own = words(&code)
            .filter(|(at, word)| *at != start && !word.starts_with(|c: char| c.is_ascii_digit()))
            .map(|(_, word)| word);
        let fixed = keywords()
            .chain(help::topics().filter(|_| wants_topic))
            .map(|word| word as &str);
        let known = fixed
            .chain(self.names.keys().map(String::as_str))
            .chain(own);
        Completions {
            start,
            words: known
                .filter(|word| word.starts_with(begun))
                .sorted()
                .dedup()
                .map(String::from)
                .collect(),
        }
    }

    /// What is still to be typed of the position or call at the end of a line, as in `y)`.
    pub fn hint(&self, line: &str) -> Option<&str> {
        let operands = |text: &str| {
            self.names
                .get(last_word(text))?
                .operands
                .as_deref()
                .filter(|_| !line.contains('#'))
        };
        if let Some(all) = operands(line).filter(|_| Builtin::named(last_word(line)).is_none()) {
            return Some(all);
        }
        let (before, typed) = line.rsplit_once('(')?;
        let (fields, given) = (
            operands(before)?.strip_prefix('(')?,
            typed.matches(',').count(),
        );
        let is_awaited = typed.trim().is_empty()
            || typed.trim_end().ends_with(',') && !typed.contains([')', '[']);
        fields
            .splitn(given + 1, ", ")
            .nth(given)
            .filter(|_| is_awaited)
    }

    /// Plain text about the word at `place`.
    pub fn help(&self, text: &str, place: usize) -> Option<String> {
        let code = syntax::only_code(text);
        let (_, word) =
            words(&code).find(|(start, word)| (*start..=start + word.len()).contains(&place))?;
        let name = self.names.get(word);
        let usage = name.and_then(|name| Some(format!("{word}{}", name.operands.as_ref()?)));
        let section = || {
            help::sections()
                .skip(1)
                .find(|(topics, _)| {
                    topics
                        .clone()
                        .any(|topic| topic == word || topic == word.to_lowercase())
                })
                .map(|(_, text)| text.to_string())
        };
        let description = name
            .and_then(|name| name.description.clone())
            .or_else(section);
        Some(
            usage
                .into_iter()
                .chain(description)
                .join("\n")
                .trim_end()
                .to_string(),
        )
        .filter(|help| !help.is_empty())
    }

    /// The stretches that deserve a colour, in order.
    pub fn tokens(&self, text: &str) -> Vec<(Range<usize>, Token)> {
        let token = |(start, word): (usize, &str)| {
            let token = match word.starts_with(|c: char| c.is_ascii_digit()) {
                true => Token::Number,
                false if keywords().any(|keyword| keyword.eq_ignore_ascii_case(word)) => {
                    Token::Keyword
                }
                false => self.names.contains_key(word).then_some(Token::Name)?,
            };
            Some((start..start + word.len(), token))
        };
        let stretch = |(region, range): (Region, Range<usize>)| match region {
            Region::Comment => (range, Token::Comment),
            _ => (
                range.start..text.ceil_char_boundary(range.end + 1),
                Token::Quoted,
            ),
        };
        let (code, stretches) = (
            syntax::only_code(text),
            syntax::stretches(text).into_iter().map(stretch),
        );
        words(&code)
            .filter_map(token)
            .chain(stretches)
            .sorted_by_key(|(range, _)| range.start)
            .collect()
    }
}
