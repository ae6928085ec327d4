//! Completion, hints and colours at the prompt.

use std::borrow::Cow;

use itertools::Itertools;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use crate::Session;
use crate::compile::builtin_names;
use crate::interpret::topics;
use crate::ir::Builtin;
use crate::syntax::{INNER_WORDS, KEYWORDS, is_letter};

const OTHER_KEYWORDS: [&str; 15] = [
    "if", "in", "is", "or", "not", "iff", "mod", "xor", "find", "to", "solve", "load", "reload",
    "save", "quit",
];
const PLAIN: &str = "\x1b[0m";
const KEYWORD: &str = "\x1b[1;34m";
const NAME: &str = "\x1b[36m";
const LITERAL: &str = "\x1b[33m";
const FAINT: &str = "\x1b[2m";

#[derive(Default)]
pub struct Editing {
    /// The user's names and the built-in ones.
    names: Vec<String>,
    /// How each game and function is written.
    usages: Vec<String>,
    paths: FilenameCompleter,
}

fn keywords() -> impl Iterator<Item = &'static str> {
    KEYWORDS
        .into_iter()
        .chain(INNER_WORDS)
        .chain(OTHER_KEYWORDS)
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_letter).len()..]
}

impl Editing {
    pub fn learn(&mut self, session: &Session) {
        self.names = session
            .names()
            .into_iter()
            .chain(builtin_names().map(String::from))
            .collect();
        let functions = Builtin::names()
            .filter_map(Builtin::named)
            .map(|builtin| builtin.signature.usage.to_string());
        self.usages = session.headers().into_iter().chain(functions).collect();
    }
}

impl Completer for Editing {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (before, first) = (
            &line[..end],
            line.trim_start().split(' ').next().unwrap_or_default(),
        );
        if ["load", "save", "import"].contains(&first) && before.trim_start().len() > first.len() {
            return self.paths.complete_path(line, end);
        }
        let word = last_word(before);
        let words = keywords()
            .chain(topics().filter(|_| first == "help"))
            .map(String::from)
            .chain(self.names.iter().cloned());
        let matches = words
            .filter(|known| known.starts_with(word))
            .sorted()
            .dedup();
        Ok((
            end - word.len(),
            matches
                .map(|word| Pair {
                    display: word.clone(),
                    replacement: word,
                })
                .collect(),
        ))
    }
}

/// The fields that are still to be typed. It is only a reminder, so no key inserts it.
pub struct Fields(String);

impl Hint for Fields {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Editing {
    type Hint = Fields;

    fn hint(&self, line: &str, end: usize, _: &Context) -> Option<Fields> {
        let usage_of = |name: &str| {
            let mut rests = self
                .usages
                .iter()
                .filter_map(|usage| usage.strip_prefix(name));
            rests.find(|rest| !name.is_empty() && rest.starts_with(['(', '[']))
        };
        if end < line.len() || line.contains('#') {
            return None;
        }
        if let Some(rest) =
            usage_of(last_word(line)).filter(|_| Builtin::named(last_word(line)).is_none())
        {
            return Some(Fields(rest.to_string()));
        }
        let (before, typed) = line.rsplit_once('(')?;
        let fields = usage_of(last_word(before))?.strip_prefix('(')?;
        let is_awaited = typed.trim().is_empty()
            || typed.trim_end().ends_with(',') && !typed.contains([')', '[']);
        let left = fields
            .splitn(typed.matches(',').count() + 1, ", ")
            .nth(typed.matches(',').count())?;
        is_awaited.then(|| Fields(left.to_string()))
    }
}

impl Highlighter for Editing {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let coloured = |line: &str| {
            let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
            let mut text = String::new();
            for (_, run) in &code.chars().chunk_by(|&c| is_letter(c)) {
                let word: String = run.collect();
                let colour = match word.starts_with(|c: char| c.is_ascii_digit()) {
                    true => Some(LITERAL),
                    false if keywords().any(|keyword| keyword.eq_ignore_ascii_case(&word)) => {
                        Some(KEYWORD)
                    }
                    false => self.names.contains(&word).then_some(NAME),
                };
                text += &colour.map_or(word.clone(), |colour| format!("{colour}{word}{PLAIN}"));
            }
            if comment.is_empty() {
                text
            } else {
                format!("{text}{FAINT}{comment}{PLAIN}")
            }
        };
        line.split('\n').map(coloured).join("\n").into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        format!("{FAINT}{hint}{PLAIN}").into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}

impl Validator for Editing {}

impl Helper for Editing {}
