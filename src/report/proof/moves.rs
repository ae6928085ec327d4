//! Positions and moves that have letters for their numbers.

use itertools::Itertools;

use crate::answer::{GeneralMove, Positions, Taking};

/// As in "8k + 4", or "a sum of i and j".
pub fn parts(positions: &Positions) -> String {
    match &positions.parts[..] {
        [] => "nothing".into(),
        [only] => format!("${only}$"),
        several => format!("the parts {}", super::listed(several, "and")),
    }
}

/// The condition after a word, or nothing.
pub fn condition(word: &str, positions: &Positions) -> String {
    positions
        .condition
        .iter()
        .map(|condition| format!(" {word} ${condition}$"))
        .collect()
}

pub fn positions(positions: &Positions) -> String {
    parts(positions) + &condition("with", positions)
}

fn taking(Taking { amount, from, onto }: &Taking) -> String {
    let place = |word: &str, pile: &Option<String>| {
        pile.iter().map(|pile| format!(" {word} ${pile}$")).join("")
    };
    format!("${amount}${}{}", place("from", from), place("onto", onto))
}

/// As in "take 4", if the rule has such words. The verbs are for taking, moving and splitting.
fn action(played: &GeneralMove, [take, shift, split]: [&str; 3]) -> Option<String> {
    let verb = if played.takes.iter().any(|own| own.onto.is_some()) {
        shift
    } else {
        take
    };
    let takes = (!played.takes.is_empty())
        .then(|| format!("{verb} {}", played.takes.iter().map(taking).format(" and ")));
    takes
        .into_iter()
        .chain(played.splits.then(|| split.to_string()))
        .reduce(|takes, split| format!("{takes} and {}", split.to_lowercase()))
}

/// As in "take 4 (legal, as n ≥ 4) to reach 8k".
pub fn order(played: &GeneralMove, aside: &str) -> String {
    match action(played, ["take", "move", "split"]) {
        // In a list of any length, only the changes can be given.
        Some(action) if played.to.parts.iter().any(|part| part.contains("==")) => {
            format!("{action}{aside}, so that {}", parts(&played.to))
        }
        Some(action) => format!("{action}{aside} to reach {}", parts(&played.to)),
        None => format!("move to {}{aside}", parts(&played.to)),
    }
}

/// As in "The move to (j, y) with j < x".
pub fn subject(played: &GeneralMove) -> String {
    let name = action(played, ["Taking", "Moving", "Splitting"])
        .unwrap_or_else(|| format!("The move to {}", parts(&played.to)));
    name + &played
        .to
        .condition
        .iter()
        .map(|condition| format!(", where ${condition}$,"))
        .join("")
}
