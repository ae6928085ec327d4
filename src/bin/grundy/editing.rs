//! Completion, hints and colours at the prompt.

use std::borrow::Cow;

use grundy::{Completions, Token, Vocabulary};
use itertools::Itertools;
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

/// The commands that only the prompt has.
const COMMANDS: [&str; 4] = ["load", "reload", "save", "quit"];

const PLAIN: &str = "\x1b[0m";
const KEYWORD: &str = "\x1b[1;34m";
const NAME: &str = "\x1b[36m";
const LITERAL: &str = "\x1b[33m";
const FAINT: &str = "\x1b[2m";

#[derive(Default)]
pub struct Editing {
    pub vocabulary: Vocabulary,
    paths: FilenameCompleter,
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
        let Completions { start, words, .. } = self.vocabulary.completions(line, end);
        let commands = COMMANDS
            .into_iter()
            .filter(|command| command.starts_with(&line[start..end]))
            .map(String::from);
        Ok((
            start,
            words
                .into_iter()
                .chain(commands)
                .sorted()
                .dedup()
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
        let fields = self.vocabulary.hint(line).filter(|_| end == line.len())?;
        Some(Fields(fields.to_string()))
    }
}

impl Highlighter for Editing {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let command = COMMANDS
            .into_iter()
            .find(|command| line.split(' ').next() == Some(command));
        let command = command.map(|command| (0..command.len(), Token::Keyword));
        let mut text = line.to_string();
        for (range, token) in command
            .into_iter()
            .chain(self.vocabulary.tokens(line))
            .dedup_by(|a, b| a.0 == b.0)
            .collect_vec()
            .into_iter()
            .rev()
        {
            text.insert_str(range.end, PLAIN);
            text.insert_str(
                range.start,
                match token {
                    Token::Keyword => KEYWORD,
                    Token::Number => LITERAL,
                    Token::Comment => FAINT,
                    _ => NAME,
                },
            );
        }
        text.into()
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
