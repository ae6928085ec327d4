//! From a command's GAME and NUMBERS to the text of a statement.

use std::ops::ControlFlow;
use std::path::Path;

use itertools::Itertools;

use crate::{Answer, Session, Summary};

const RULE_STARTS: [&str; 12] = [
    "take", "split", "move", "first", "if", "require", "end", "start", "misere", "let", "game",
    "graph",
];

/// Whether the shell has cut rules apart, because they were not in quotes.
pub fn is_cut_rule(argument: &str) -> bool {
    RULE_STARTS.contains(&argument.to_lowercase().as_str()) && !Path::new(argument).is_file()
}

/// Brings in the game's definition if it needs one, and gives an expression for it.
pub fn resolve(
    argument: &str,
    session: &mut Session,
    listener: &mut dyn FnMut(Answer) -> ControlFlow<()>,
) -> (Summary, String) {
    let is_file = |path: &str| Path::new(path).is_file();
    let (first_word, rest) = argument
        .trim()
        .split_once(char::is_whitespace)
        .unwrap_or((argument, ""));
    if is_file(argument) {
        return session.load_game(argument, None, listener);
    }
    if let Some((path, name)) = argument
        .rsplit_once(':')
        .filter(|(path, _)| is_file(path) || path.ends_with(".game"))
    {
        return session.load_game(path, Some(name), listener);
    }
    if !rest.is_empty()
        && RULE_STARTS.contains(&first_word.trim_end_matches(';').to_lowercase().as_str())
    {
        return session.define(super::COMMAND_LINE, argument, listener);
    }
    if argument.ends_with(".game")
        || argument.ends_with(".txt")
        || argument.contains('/') && !argument.contains(['(', '['])
    {
        return session.load_game(argument, None, listener);
    }
    let name_end = argument.find(['(', '[', ' ']).unwrap_or(argument.len());
    (
        Summary::default(),
        argument[..name_end].replace('-', "_") + &argument[name_end..],
    )
}

/// Numbers may be separated by spaces, commas or `⊕`, and may stand in parentheses.
pub fn position(game: &str, numbers: &[String]) -> String {
    let text = numbers.join(" ").replace('⊕', ",").replace(": ", ":");
    let text = text.trim();
    let inner = text
        .strip_prefix('(')
        .and_then(|text| text.strip_suffix(')'))
        .filter(|inner| !inner.contains(['(', ')']));
    // Spaces separate numbers, unless they stand around an operator.
    let mut text = inner.unwrap_or(text).to_string();
    for operator in ["+", "-", "*", "^", "/"] {
        text = text.replace(&format!(" {operator} "), operator);
    }
    let numbers = text
        .split([' ', ','])
        .filter(|number| !number.is_empty())
        .join(", ");
    let is_position = game.ends_with(')')
        && (!game.starts_with("misere(") || game.ends_with("))"))
        && !game.starts_with('(');
    match game.contains(['+', '⊕']) {
        _ if numbers.is_empty() && is_position => game.to_string(),
        true => format!("({game})({numbers})"),
        false => format!("{game}({numbers})"),
    }
}

/// `period (…)` would be read as a call, so a game in parentheses loses them.
pub fn period(game: &str) -> String {
    let inner = game
        .strip_prefix('(')
        .and_then(|game| game.strip_suffix(')'))
        .filter(|inner| !inner.contains('('));
    format!("period {}", inner.unwrap_or(game))
}

/// What follows `explain` or `play`, which take a game, a position or a nim-sum alone.
pub fn subject(game: &str, numbers: &[String]) -> String {
    match numbers {
        [] => game.to_string(),
        _ if game.parse::<u64>().is_ok() => format!("{game} {}", numbers.join(" ")),
        _ => position(game, numbers),
    }
}
