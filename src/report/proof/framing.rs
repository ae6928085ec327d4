//! The steps that any form of argument may need.

use itertools::Itertools;

use super::{listed, stated, tuple};
use crate::answer::{Framing, Repeat, Theorem};

pub fn worded(point: &Framing) -> String {
    match point {
        Framing::Calculation => "No name ranges here, so it was simply worked out.".into(),
        Framing::Lemma(lemma) => format!("Lemma: {}.", stated(lemma)),
        Framing::Sums => "The value of a sum is the nim-sum of its parts' values (the Sprague-Grundy theorem).".into(),
        Framing::Closed(region) => format!("Only positions with ${region}$ matter, as no move leaves them."),
        Framing::Ending { ranks, splits } => ending(ranks, *splits),
        Framing::PutIn(Some(statement)) => format!("With that put in, it remains to show that ${statement}$."),
        Framing::PutIn(None) => "With that put in, the statement is about numbers alone.".into(),
        Framing::Same { has_lemmas: true } => "The statement follows at once by putting that in.".into(),
        Framing::Same { has_lemmas: false } => "Once its terms are collected, the statement is plainly true.".into(),
        Framing::Agreement { names, modulus, from } => agreement(names, *modulus, *from),
        Framing::Table { pile, rows, has_values } => table(pile, rows, *has_values),
        Framing::Outcomes { pile, outcomes, has_turn } => format!(
            "Where the game is not yet over, {}. For ${pile}$ from 0 to {} that gives the outcomes: {}.",
            if *has_turn { "a player who starts wins just when they have a move to a position that the other loses by starting" } else { "a position is N just when some move leads to a P-position" },
            outcomes.len() - 1,
            crate::report::period::letters(outcomes, usize::MAX)
        ),
        Framing::StandIn { subject, has_turn, has_endings, misere } => stand_in(subject, *has_turn, *has_endings, *misere),
        Framing::Repeat { pile, repeat, has_values } => repeats(pile, repeat, *has_values),
        Framing::Induction { has_values: true } => {
            "So the formula is the mex of its own values at the options. As play ends, by induction it is $g$.".into()
        }
        Framing::Induction { has_values: false } => "As play ends, by induction the good positions are exactly the P-positions.".into(),
    }
}

fn stand_in(subject: &str, has_turn: bool, has_endings: bool, misere: bool) -> String {
    let turn = has_turn.then(|| {
        format!("Write ${subject}$ for a position together with whose turn it is: 0 for Left, and 1 for Right. Each move hands the turn over, so this game is impartial, and P means that the player to move loses.")
    });
    let endings = has_endings.then(|| {
        format!("Where an ending says that the player to move has {}, give them one last move, which leaves nothing. That changes no outcome.", if misere { "lost" } else { "won" })
    });
    turn.into_iter().chain(endings).join(" ")
}

fn ending(ranks: &[String], splits: bool) -> String {
    let lowers = if splits {
        "every part that a move leaves has a smaller"
    } else {
        "every move lowers"
    };
    match ranks {
        [] => "Play ends, as no move stays in this game.".into(),
        [rank] => format!("Play ends, as {lowers} ${rank}$."),
        _ => format!(
            "Play ends, as {lowers} ${}$ in dictionary order.",
            tuple(ranks)
        ),
    }
}

fn agreement(names: &[String], modulus: i128, from: i128) -> String {
    let names = listed(names, "and");
    let rest = match modulus {
        1 => format!("it holds whatever {names} may be"),
        _ => format!(
            "only the remainder of {names} mod {modulus} matters, and it holds for each of those remainders"
        ),
    };
    match from {
        0 => format!("Here {rest}."),
        _ => format!("That holds for each {names} below {from}. From there on {rest}."),
    }
}

fn table(pile: &str, rows: &[Vec<Option<u32>>], has_values: bool) -> String {
    let cell = |value: &Option<u32>| match value {
        None => "·".to_string(),
        Some(value) if has_values => value.to_string(),
        Some(value) => if *value == 0 { "P" } else { "N" }.to_string(),
    };
    let row = |(last, row): (usize, &Vec<Option<u32>>)| {
        let cells = row.iter().map(cell).join(" ");
        if rows.len() > 1 {
            format!("after a move of {last}, {cells}")
        } else {
            cells
        }
    };
    let rule = match has_values {
        true => "Each value is the mex of its options' values",
        false => "A position that has a move is N just when one leads to a P-position",
    };
    format!(
        "{rule}. For ${pile}$ from 0 to {} that gives: {}.",
        rows[0].len() - 1,
        rows.iter().enumerate().map(row).format("; ")
    )
}

fn repeats(
    n: &str,
    Repeat {
        period,
        seen,
        theorem,
    }: &Repeat,
    has_values: bool,
) -> String {
    let (what, same) = match has_values {
        true => ("value", format!("$g({n} + {period}) == g({n})$")),
        false => (
            "outcome",
            format!("that ${n} + {period}$ and ${n}$ have the same outcome"),
        ),
    };
    let shown = format!(
        "The table shows {same} for ${n}$ from {} to {}",
        seen.start,
        seen.end - 1
    );
    match *theorem {
        Theorem::Window {
            reach,
            modulus,
            from,
            largest_last,
        } => {
            let start = if from > reach {
                format!("from ${n} == {from}$ on, ")
            } else {
                String::new()
            };
            let way = if modulus > 1 {
                format!("in a way that depends only on ${n} mod {modulus}$")
            } else {
                "always in the same way".into()
            };
            let for_last = if largest_last > 0 {
                format!(", whatever the previous move, which is at most {largest_last}")
            } else {
                String::new()
            };
            format!(
                "A move takes at most {reach}, so {start}each {what} follows from the {reach} before it, {way}. {shown}{for_last}. \
                 A whole window has come again, so by induction the period {period} holds for ever."
            )
        }
        Theorem::Splits { reach, piles, .. } => format!(
            "{shown}. A move takes at most {reach} and leaves at most {piles} piles. From any ${n} >= {}$, the largest pile that is left \
             lies in the periodic part, so adding {period} to it matches the options of ${n}$ with those of ${n} + {period}$, value for value. \
             By induction the period holds for ever (the theorem of Guy and Smith).",
            seen.end
        ),
    }
}
