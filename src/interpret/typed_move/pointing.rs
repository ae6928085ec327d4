//! Moves that are typed in their game's own words, or by the cells, coins, members or vertices that they touch.

use itertools::Itertools;

use crate::budget::Budget;
use crate::effort;
use crate::engine::Played;
use crate::error::Result;
use crate::eval::{Evaluator, GO_ON, STOP};
use crate::ir::{Position, Way};
use crate::syntax::is_letter;

/// Neither capitals, spaces nor the usual punctuation matter.
fn essence(words: &str) -> Vec<String> {
    let runs = words.chars().chunk_by(|&c| is_letter(c));
    let runs = runs.into_iter().map(|(_, run)| {
        run.filter(|&c| !c.is_whitespace() && !",.;:()[]".contains(c))
            .collect::<String>()
    });
    runs.filter(|run| !run.is_empty())
        .map(|run| run.to_lowercase())
        .collect()
}

/// Whether these are a move's words. In a sum, `in part 2` may be left out, and so may the cells that follow the words of a `change`.
fn is_said(typed: &[String], position: &Position, played: &Played) -> bool {
    let own = essence(&played.shown(position).words);
    let lacks_place = matches!(&played.way, Way::Called(called, ..) if called.lacks_place);
    let before_cells = own
        .iter()
        .rposition(|word| word == "at")
        .filter(|_| lacks_place);
    let after_part = own.starts_with(&["in".into(), "part".into()]).then_some(3);
    let (starts, ends) = (
        [0].into_iter().chain(after_part),
        [own.len()].into_iter().chain(before_cells),
    );
    starts
        .cartesian_product(ends)
        .any(|(start, end)| own.get(start..end) == Some(typed))
}

fn is_pointed_at(typed: &[String], position: &Position, played: &Played) -> bool {
    let from = &position.parts[played.part];
    let (typed, is_own_part) = match typed {
        [first, second, number, rest @ ..] if [first, second] == ["in", "part"] => {
            (rest, *number == (played.part + 1).to_string())
        }
        _ => (typed, true),
    };
    let verbs: &[&str] = if from.game.rules.has_objects() {
        &[]
    } else {
        &["turn", "flip"]
    };
    let touches = played
        .turned_coins(from)
        .unwrap_or_else(|| played.touches(from, 0));
    let numbers = typed
        .iter()
        .filter_map(|word| word.parse::<i64>().ok())
        .collect_vec();
    let width = touches.first().map_or(0, |touch| touch.numbers().len());
    // Bare numbers among coins are the new position, and other words could say that another piece is meant.
    let is_plain = |word: &String| {
        word.parse::<i64>().is_ok()
            || [
                "and", "coin", "coins", "take", "turn", "flip", "-", "--", "l", "r", "cut",
            ]
            .contains(&word.as_str())
    };
    is_own_part
        && width > 0
        && typed.iter().all(is_plain)
        && (verbs.is_empty() || typed.iter().any(|word| verbs.contains(&word.as_str())))
        && numbers
            .chunks(width)
            .map(<[i64]>::to_vec)
            .sorted()
            .eq(touches.iter().map(|touch| touch.numbers()).sorted())
}

/// The places of the listed moves that a line means.
pub fn among(line: &str, position: &Position, moves: &[Played]) -> Vec<usize> {
    let typed = essence(line);
    let has_words = |played: &Played| {
        let rules = &position.parts[played.part].game.rules;
        matches!(played.way, Way::Called(..)) || rules.has_objects() || rules.coins.is_some()
    };
    let said = moves
        .iter()
        .positions(|played| has_words(played) && is_said(&typed, position, played))
        .collect_vec();
    match said.is_empty() {
        true => moves
            .iter()
            .positions(|played| has_words(played) && is_pointed_at(&typed, position, played))
            .collect(),
        false => said,
    }
}

/// A move that has these words of its own, but is not listed, as there are too many or another leaves the same.
pub fn beyond(line: &str, position: &Position, budget: &Budget) -> Result<Option<Played>> {
    let (typed, mut found) = (essence(line), None);
    let words = |text: &String| {
        essence(text)
            .into_iter()
            .filter(|word| word.chars().all(char::is_alphabetic))
            .collect_vec()
    };
    for (index, part) in position.parts.iter().enumerate() {
        // Only a clause whose first word was typed is worth going through.
        let clauses = part.game.clauses_open_to(position.mover).filter(|&clause| {
            let first = part.game.rules.clauses[clause]
                .called
                .as_ref()
                .map(|called| {
                    called
                        .pieces
                        .iter()
                        .flat_map(|(text, _)| words(text))
                        .next()
                });
            first.is_some_and(|first| first.is_none_or(|word| typed.contains(&word)))
        });
        budget.attempt(effort::TYPED_WORDS, || {
            Evaluator::for_rules(budget).each_move_of(part, clauses, &mut |offer| {
                budget.spend(256)?;
                found =
                    found.take().or(
                        Some(Played::new(position, index, offer.way(), offer.result))
                            .filter(|played| is_said(&typed, position, played)),
                    );
                if found.is_some() { STOP } else { GO_ON }
            })
        })?;
    }
    Ok(found)
}
