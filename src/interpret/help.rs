//! The `help` statement. Its topics are the sections of `help.txt`.

use super::Session;
use super::definitions::Text;
use super::questions::{families, rules_of};
use crate::answer::Body;
use crate::compile::builtin_names;
use crate::error::{Error, Result, closest};
use crate::ir::Value;
use crate::syntax::ast;

/// Each section's words, and its text. The first is the summary.
pub fn sections() -> impl Iterator<Item = (std::str::SplitWhitespace<'static>, &'static str)> {
    let sections = include_str!("help.txt")
        .split("\n== ")
        .filter_map(|section| section.split_once('\n'));
    sections.map(|(words, text)| (words.split_whitespace(), text.trim()))
}

pub fn topics() -> impl Iterator<Item = &'static str> {
    sections().skip(1).flat_map(|(words, _)| words)
}

impl Session {
    pub(super) fn help(&mut self, topic: Option<&ast::Name>, text: &Text) -> Result<Body> {
        let Some(topic) = topic else {
            let summary = sections().next().map(|(_, text)| text);
            return Ok(Body::Help {
                help: summary.unwrap_or_default().to_string(),
            });
        };
        let name = topic
            .text
            .split([' ', '(', '['])
            .next()
            .unwrap_or_default()
            .replace('-', "_");
        let section = sections()
            .find(|(words, _)| words.clone().any(|word| word.eq_ignore_ascii_case(&name)));
        let users = self
            .state
            .scope
            .get(&name)
            .filter(|value| matches!(value, Value::Game(_) | Value::Family(..)))
            .cloned();
        if let Some((_, text)) = section.filter(|_| users.is_none()) {
            return Ok(Body::Help {
                help: text.to_string(),
            });
        }
        let game = match users {
            None if name.contains('.') => self.state.scope.catalogue.code(&topic.span).ok(),
            None => self.state.scope.catalogue.game(&name.to_lowercase())?,
            users => users,
        };
        let Some(game) = game else {
            let known = topics()
                .chain(builtin_names())
                .map(|word| word as &str)
                .chain(text.siblings.keys().map(String::as_str));
            let help = closest(&name, known).map(|meant| format!("did you mean `help {meant}`?"));
            return Err(Error::input(format!("there is no help on `{name}`"))
                .at(&topic.span)
                .help(help.unwrap_or(
                    "`help` alone gives a summary, and `games` lists the games".to_string(),
                )));
        };
        let (header, source) = (families(&game)?[0].header(), rules_of(&game)?);
        Ok(Body::Help {
            help: format!(
                "{source}\nA position is written {header}. Write one alone, or after `explain` or \
             `play`; try `table` and `plot` too."
            ),
        })
    }
}
