//! From a command's GAME and NUMBERS to the text of an expression.

use std::ops::ControlFlow;
use std::path::Path;

use grundy::{Answer, Session, Status, Summary};
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::complaints::{closest, complaint};

type Listener<'l> = &'l mut dyn FnMut(Answer) -> ControlFlow<()>;

const RULE_STARTS: [&str; 19] = [
    "left", "left:", "right", "right:", "mover", "draw", "coins", "take", "split", "move", "first",
    "if", "require", "end", "start", "misere", "let", "game", "graph",
];

/// Whether the shell has cut rules apart, because they were not in quotes.
pub fn is_cut_rule(argument: &str) -> bool {
    RULE_STARTS.contains(&argument.to_lowercase().as_str()) && !Path::new(argument).is_file()
}

/// Brings in the game's definition if it needs one, and gives an expression for it.
pub fn resolve(
    argument: &str,
    session: &mut Session,
    listener: Listener,
) -> Result<String, Status> {
    let is_file = |path: &str| Path::new(path).is_file();
    let (first_word, rest) = argument
        .trim()
        .split_once(char::is_whitespace)
        .unwrap_or((argument, ""));
    if is_file(argument) {
        return game_in_file(session, argument, None, listener);
    }
    if let Some((path, name)) = argument
        .rsplit_once(':')
        .filter(|(path, _)| is_file(path) || path.ends_with(".game"))
    {
        return game_in_file(session, path, Some(name), listener);
    }
    let first_word = first_word.split([';', ':', '{']).next().unwrap_or_default();
    if !rest.is_empty() && RULE_STARTS.contains(&first_word.to_lowercase().as_str()) {
        succeeded(session.define(crate::COMMAND_LINE, argument, listener))?;
        return Ok(session
            .current_game()
            .map(|game| game.to_string())
            .unwrap_or_default());
    }
    if argument.ends_with(".game")
        || argument.ends_with(".txt")
        || argument.contains('/') && !argument.contains(['(', '['])
    {
        return game_in_file(session, argument, None, listener);
    }
    let name_end = argument.find(['(', '[', ' ']).unwrap_or(argument.len());
    Ok(argument[..name_end].replace('-', "_") + &argument[name_end..])
}

pub fn succeeded(summary: Summary) -> Result<(), Status> {
    match summary.status {
        Status::Success => Ok(()),
        failure => Err(failure),
    }
}

/// Imports a file and names its game: the one asked for, the one named as the file is, or its only one.
fn game_in_file(
    session: &mut Session,
    path: &str,
    wanted: Option<&str>,
    listener: Listener,
) -> Result<String, Status> {
    succeeded(session.load(path, &mut *listener))?;
    let games = session
        .games()
        .into_iter()
        .map(|(name, _)| name)
        .collect_vec();
    let stem = Path::new(path)
        .file_prefix()
        .unwrap_or_default()
        .to_string_lossy()
        .nfc()
        .collect();
    let name = wanted.map_or(stem, String::from).replace('-', "_");
    let family = name.split('[').next().unwrap_or_default();
    if games.iter().any(|game| game == family)
        || session.defines(family) && session.game(family).is_ok()
    {
        return Ok(name);
    }
    let listed = format!(
        "its games are {}; choose one as `{path}:NAME`",
        games.join(", ")
    );
    let problem = match (wanted, &games[..]) {
        (None, [only]) => return Ok(only.clone()),
        (_, []) => complaint(format!("`{path}` defines no game"))
            .with_help("write its rules in the file, such as `take 1, 2`"),
        (None, _) => complaint(format!("`{path}` has several games")).with_help(listed),
        (Some(_), _) => {
            let meant = closest(&name, games.iter().map(String::as_str));
            complaint(format!("`{path}` has no game `{name}`"))
                .with_help(meant.map_or(listed, |meant| format!("did you mean `{meant}`?")))
        }
    };
    let _ = listener(problem.into());
    Err(Status::BadInput)
}

/// Gives back the quotes that a shell has taken from a board or a row of coins.
pub fn with_quotes(arguments: &[String], game: &str, session: &mut Session) -> Vec<String> {
    let takes_pictures =
        !arguments.is_empty() && session.game(game).is_ok_and(|game| game.takes_pictures());
    let is_expression = |argument: &str| {
        argument.contains(['"', '(', '{', '[', ':'])
            || argument.starts_with(|c: char| c.is_ascii_digit() || ",⊕".contains(c))
                && !argument.contains('|')
    };
    let quoted = |argument: &String| {
        if takes_pictures && !is_expression(argument) {
            format!("\"{argument}\"")
        } else {
            argument.clone()
        }
    };
    arguments.iter().map(quoted).collect()
}

/// Numbers may be separated by spaces, commas or `⊕`, and may stand in parentheses.
pub fn position(game: &str, numbers: &[String]) -> String {
    // A board, a set or a graph is one argument, spaces and all.
    if numbers.iter().any(|argument| argument.contains(['"', '{'])) {
        let arguments = numbers
            .iter()
            .map(|argument| argument.trim_end_matches(','))
            .join(", ");
        return if game.contains(['+', '⊕']) {
            format!("({game})({arguments})")
        } else {
            format!("{game}({arguments})")
        };
    }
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

/// What follows `explain` or `play`, which take a game, a position or a nim-sum alone.
pub fn subject(game: &str, numbers: &[String]) -> String {
    match numbers {
        [] => game.to_string(),
        _ if game.parse::<u64>().is_ok() => format!("{game} {}", numbers.join(" ")),
        _ => position(game, numbers),
    }
}
