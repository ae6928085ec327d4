//! From a typed line to one of the legal moves, or to the reason why it is none.

mod phrase;
mod pointing;

use itertools::Itertools;

use crate::engine::{Engine, Played};
use crate::error::Result;
use crate::ir::{Part, Position, Transfer, Way};
use phrase::Phrase;

const MOST_AMOUNTS: usize = 12;

pub enum Meaning {
    Move(Box<Played>),
    /// Places in the list of moves.
    Several(Vec<usize>),
    Refused(String),
}

/// What a move takes from each field. A `move to` counts too, if it only lowers fields.
fn transfers(position: &Position, played: &Played) -> Vec<Transfer> {
    let before = &position.parts[played.part];
    match (played.way.plain(), &played.result[..]) {
        (Way::Take(transfers, _), _) => transfers.clone(),
        (Way::To(_), [after])
            if after.game.id == before.game.id && before.game.rules.layout.is_numeric() =>
        {
            let falls = before
                .declared()
                .iter()
                .zip(after.declared())
                .map(|(old, new)| old - new);
            let changed = falls.enumerate().filter(|(_, fall)| *fall != 0);
            changed
                .map(|(from, amount)| Transfer {
                    from,
                    amount,
                    onto: None,
                })
                .collect()
        }
        _ => Vec::new(),
    }
}

fn numbers(position: &Position) -> Vec<i64> {
    position
        .parts
        .iter()
        .flat_map(Part::declared)
        .copied()
        .collect()
}

fn describes(phrase: &Phrase, position: &Position, played: &Played) -> bool {
    let transfers = transfers(position, played);
    let is_taken = |&(amount, from): &(i64, Option<usize>)| {
        transfers
            .iter()
            .any(|own| own.amount == amount && from.is_none_or(|from| from == own.from))
    };
    let is_said = |own: &Transfer| {
        phrase
            .takes
            .iter()
            .any(|&(amount, from)| own.amount == amount && from.is_none_or(|from| from == own.from))
    };
    let becomes = |(field, value): &(Option<usize>, String)| match (&played.result[..], field) {
        ([after], _) if after.game.rules.is_one_pile() => after.field(0).to_string() == *value,
        ([after], Some(field)) => after
            .fields
            .get(*field)
            .is_some_and(|own| own.to_string() == *value),
        ([after], None) => {
            phrase.old.is_some() && after.declared().iter().any(|own| own.to_string() == *value)
        }
        _ => false,
    };
    let count = |parts: &[Part], number: i64| {
        parts
            .iter()
            .flat_map(Part::declared)
            .filter(|&&own| own == number)
            .count()
    };
    let has_left = |old: i64| {
        count(&played.result, old) < count(&position.parts[played.part..=played.part], old)
    };
    // `split into 2` gives the count of the piles.
    let counts_piles = phrase.splits && phrase.sizes == [played.result.len() as i64];
    let sizes = |sizes: Vec<i64>| {
        sizes
            .into_iter()
            .filter(|&size| size > 0)
            .sorted()
            .collect_vec()
    };
    phrase.part.is_none_or(|part| part == played.part)
        && (phrase.takes.is_empty()
            || phrase.takes.iter().all(is_taken) && transfers.iter().all(is_said))
        && phrase
            .onto
            .is_none_or(|onto| transfers.iter().any(|own| own.onto == Some(onto)))
        && phrase.old.is_none_or(has_left)
        && (!phrase.splits || played.result.len() > 1)
        && (phrase.sizes.is_empty()
            || counts_piles
            || sizes(phrase.sizes.clone()) == sizes(numbers(&Position::of(&played.result, false))))
        && phrase.changes.iter().all(becomes)
}

/// The position with every `last` at 0, as it is written when `last` is left out.
fn opening(position: &Position) -> Position {
    let mut parts = position.parts.clone();
    for part in parts.iter_mut().filter(|part| part.game.rules.has_last()) {
        part.fields
            .last_mut()
            .into_iter()
            .for_each(|last| *last = 0);
    }
    Position::of(&parts, false)
}

/// Whether `written` is `option`, where `last` may be left out of any part.
fn is_written_as(option: &Position, written: &Position) -> bool {
    let states_last = |part: &&Part| part.last().is_some_and(|last| last != 0);
    opening(option) == opening(written)
        && written
            .parts
            .iter()
            .filter(states_last)
            .all(|part| part.is_spent || option.parts.contains(part))
}

/// `written` is the position that the line is an expression for, if it is one.
pub fn read(
    line: &str,
    written: Option<Position>,
    position: &Position,
    moves: &[Played],
    is_complete: bool,
    engine: &mut Engine,
) -> Result<Meaning> {
    if let Some(pick) = line.trim().strip_prefix('#') {
        let picked = pick
            .trim()
            .parse::<usize>()
            .ok()
            .and_then(|number| moves.get(number.checked_sub(1)?));
        let refusal = || {
            Meaning::Refused(format!(
                "The moves are numbered from 1 to {}; `moves` lists them.",
                moves.len()
            ))
        };
        return Ok(picked.map_or_else(refusal, |played| Meaning::Move(Box::new(played.clone()))));
    }
    if written.is_none() {
        match pointing::among(line, position, moves) {
            places if places.is_empty() => {}
            places if places.iter().map(|&place| &moves[place].to).all_equal() => {
                return Ok(Meaning::Move(Box::new(moves[places[0]].clone())));
            }
            places => return Ok(Meaning::Several(places)),
        }
        if let Some(played) = pointing::beyond(line, position, &engine.budget)? {
            return Ok(Meaning::Move(Box::new(played)));
        }
        // The numbers that stand for boards mean nothing to a player.
        let names_pile = position
            .parts
            .iter()
            .any(|part| !part.game.rules.has_objects())
            && line.to_lowercase().contains("pile");
        if position
            .parts
            .iter()
            .any(|part| part.game.rules.has_objects())
            && !names_pile
        {
            let example = moves
                .first()
                .map(|played| format!(", as in `{}`", played.shown(position).words))
                .unwrap_or_default();
            return Ok(Meaning::Refused(format!(
                "That is none of the moves. Type one as `moves` words it{example}."
            )));
        }
    }
    let phrase = match (&written, Phrase::parse(line, position)) {
        (Some(_), _) => Phrase::default(),
        (None, Ok(phrase)) => phrase,
        (None, Err(reason)) => return Ok(Meaning::Refused(reason)),
    };
    // One bare number is an amount wherever the rules speak of taking. Otherwise numbers are the new position.
    let takes = moves
        .iter()
        .any(|played| matches!(played.way.plain(), Way::Take(..)));
    let is_position =
        phrase.is_bare && (phrase.takes.len() > 1 || !takes && numbers(position).len() == 1);
    let typed = phrase.takes.iter().map(|(number, _)| *number).collect_vec();
    let piles = |numbers: Vec<i64>| {
        numbers
            .into_iter()
            .filter(|&pile| pile > 0)
            .sorted()
            .collect_vec()
    };
    let is_piles = position.parts.iter().map(|part| part.game.id).all_equal()
        && position.parts[0].game.rules.is_one_pile();
    let is_graph = !position.parts[0].game.rules.layout.is_numeric();
    let fits = |played: &Played| match &written {
        Some(written) => is_written_as(&played.to, written),
        None if is_position && is_graph => played
            .to
            .parts
            .iter()
            .map(Part::arguments)
            .eq(typed.iter().map(i64::to_string)),
        None if is_position && is_piles => piles(numbers(&played.to)) == piles(typed.clone()),
        None if is_position => numbers(&played.to) == typed,
        None => {
            !position.parts[played.part].game.rules.has_objects()
                && describes(&phrase, position, played)
        }
    };
    let mut places = moves.iter().positions(fits).collect_vec();
    // What was not said, such as a split or a second field, is taken as not meant.
    let extent = |place: &usize| {
        let (before, played) = (&position.parts[moves[*place].part], &moves[*place]);
        let changed = played.result.iter().flat_map(|after| {
            after
                .declared()
                .iter()
                .zip(before.declared())
                .filter(|(a, b)| a != b)
        });
        (
            played.result.len().max(1),
            if phrase.changes.is_empty() {
                0
            } else {
                changed.count()
            },
        )
    };
    let least = places.iter().map(extent).min();
    places.retain(|place| Some(extent(place)) == least);
    if !is_complete && places.is_empty() {
        let target = written
            .as_ref()
            .map(numbers)
            .or(is_position.then_some(typed));
        match &unlisted(&phrase, target, written.as_ref(), position, engine)?[..] {
            [] => {}
            [played] => return Ok(Meaning::Move(Box::new(played.clone()))),
            [one, other, ..] => {
                return Ok(Meaning::Refused(format!(
                    "That could be several moves; write the new position in full, such as `{}` or `{}`.",
                    one.to, other.to
                )));
            }
        }
    }
    Ok(match places[..] {
        [] if is_position || written.is_some() => {
            Meaning::Refused(match written.map(|written| engine.check_legal(&written)) {
                Some(Err(error)) => format!(
                    "{}: {}.",
                    error.message,
                    error.help.as_deref().unwrap_or_default()
                ),
                _ => "No one move leads to that position; `moves` lists those that there are."
                    .to_string(),
            })
        }
        [] => Meaning::Refused(why_not(&phrase, position, moves, is_complete)),
        [first, ..] if places.iter().map(|&place| &moves[place].to).all_equal() => {
            Meaning::Move(Box::new(moves[first].clone()))
        }
        _ => Meaning::Several(places),
    })
}

/// Moves beyond the listed ones, worked out from what was typed and then checked against the rules.
fn unlisted(
    phrase: &Phrase,
    target: Option<Vec<i64>>,
    written: Option<&Position>,
    position: &Position,
    engine: &mut Engine,
) -> Result<Vec<Played>> {
    let (old, mut start) = (numbers(position), 0);
    for (index, part) in position.parts.iter().enumerate() {
        let (mut after, own) = (part.clone(), start..start + part.declared().len());
        start = own.end;
        let mut taken = Vec::new();
        match &target {
            Some(new)
                if new.len() == old.len()
                    && new[..own.start] == old[..own.start]
                    && new[own.end..] == old[own.end..] =>
            {
                after.fields[..own.len()].copy_from_slice(&new[own]);
            }
            None if phrase.part.unwrap_or(0) == index
                && (phrase.part.is_some() || position.parts.len() == 1) =>
            {
                let sources = phrase.takes.iter().filter_map(|&(amount, from)| {
                    Some((amount, from.or((own.len() == 1).then_some(0))?))
                });
                taken.extend(sources.map(|(amount, from)| Transfer {
                    from,
                    amount,
                    onto: phrase.onto,
                }));
                for transfer in &taken {
                    let changes = [
                        (Some(transfer.from), transfer.amount.saturating_neg()),
                        (transfer.onto, transfer.amount),
                    ];
                    for (field, change) in changes {
                        field
                            .and_then(|field| after.fields.get_mut(field))
                            .into_iter()
                            .for_each(|field| *field = field.saturating_add(change));
                    }
                }
            }
            _ => continue,
        }
        if let Some(last) = after.fields.get_mut(part.declared().len()) {
            *last = written
                .and_then(|written| written.parts.get(index)?.last())
                .unwrap_or(0);
        }
        if after.is_negative() || part.game.rules.has_objects() {
            continue;
        }
        let way = if taken.is_empty() {
            Way::To(Vec::new())
        } else {
            Way::Take(taken, false)
        };
        let meant = crate::engine::options_meant(engine, (part, position.mover), &after)?
            .into_iter()
            .map(|option| Played::new(position, index, way.clone(), &[option]));
        let meant = meant
            .filter(|played| written.is_none_or(|written| is_written_as(&played.to, written)))
            .collect_vec();
        if !meant.is_empty() {
            return Ok(meant);
        }
    }
    Ok(Vec::new())
}

fn why_not(phrase: &Phrase, position: &Position, moves: &[Played], is_complete: bool) -> String {
    let is_meant = |part: usize| phrase.part.is_none_or(|meant| meant == part);
    let Some(&(amount, from)) = phrase.takes.first() else {
        return "The rules allow no such move; `moves` lists those that they do.".to_string();
    };
    let parts = position
        .parts
        .iter()
        .enumerate()
        .filter(|(index, _)| is_meant(*index));
    let piles = parts
        .flat_map(|(_, part)| part.declared().iter().enumerate())
        .filter(|(field, _)| from.is_none_or(|from| from == *field));
    let largest = piles.map(|(_, pile)| *pile).max().unwrap_or(0);
    let all = moves
        .iter()
        .filter(|played| is_meant(played.part))
        .flat_map(|played| transfers(position, played));
    let allowed = all
        .filter(|own| own.amount > 0 && from.is_none_or(|from| from == own.from))
        .map(|own| own.amount)
        .sorted()
        .dedup()
        .collect_vec();
    match allowed[..] {
        _ if amount < 1 => "A move takes at least 1.".to_string(),
        _ if amount > largest => format!("You cannot take {amount}: the most there is {largest}."),
        _ if allowed.contains(&amount) || !is_complete => {
            format!("You cannot take {amount} in that way; `moves` lists what you can do.")
        }
        [] => "Nothing can be taken there; `moves` lists what you can do.".to_string(),
        [low, .., high] if high - low + 1 == allowed.len() as i64 => {
            format!("You cannot take {amount}: the rules allow {low} to {high} there.")
        }
        _ => {
            let more = if allowed.len() > MOST_AMOUNTS {
                ", …"
            } else {
                ""
            };
            format!(
                "You cannot take {amount}: the rules allow only {}{more} there.",
                allowed.iter().take(MOST_AMOUNTS).join(", ")
            )
        }
    }
}
