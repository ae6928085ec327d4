//! Answers that list moves: by where they lead, or in words.

use itertools::Itertools;

use super::key::Fault;
use super::values::{is_none, literal, with_commas, words};
use crate::engine::{self, Played};
use crate::error::{Error, Result};
use crate::interpret::Session;
use crate::interpret::typed_move::{self, Meaning};
use crate::ir::{Game, Position, Set, Value};

const MOST_LISTED: usize = 5000;
/// The words of one move hold at most this many commas and `and`s.
const MOST_PIECES: usize = 8;

struct Reader<'r> {
    from: &'r Position,
    moves: Vec<Played>,
    is_complete: bool,
    session: &'r mut Session,
}

/// Where an answer could be cut into items: the stretches between the separators that stand outside brackets and quotes.
fn pieces(answer: &str) -> Vec<std::ops::Range<usize>> {
    let (mut pieces, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (place, c) in answer.char_indices() {
        is_quoted ^= c == '"';
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        let separator = [",", ";", "\n", " and ", " or ", " / "]
            .into_iter()
            .find(|own| answer[place..].starts_with(own));
        if let Some(separator) = separator.filter(|_| depth <= 0 && !is_quoted && place >= start) {
            pieces.push(start..place);
            start = place + separator.len();
        }
    }
    pieces.push(start..answer.len());
    pieces.retain(|piece| !answer[piece.clone()].trim().is_empty());
    pieces
}

fn without_brackets(answer: &str) -> &str {
    let inner = answer
        .strip_prefix(['[', '{'])
        .and_then(|rest| rest.strip_suffix([']', '}']));
    inner
        .filter(|_| pieces(answer).len() == 1)
        .unwrap_or(answer)
}

/// What tells one position's text from another's, in any order.
fn essence(text: &str) -> Vec<&str> {
    text.split(|c: char| c.is_whitespace() || ",()\"".contains(c))
        .filter(|word| !word.is_empty())
        .sorted()
        .collect()
}

impl Reader<'_> {
    fn count(&self) -> usize {
        self.from
            .parts
            .iter()
            .map(|part| part.declared().len())
            .sum()
    }

    /// The position of the same games that has these numbers. Its `last` is that of the move to it, if there is one.
    fn position(&mut self, numbers: Vec<Value>) -> Result<Position> {
        let mut members: smallvec::SmallVec<[_; 1]> = self
            .from
            .parts
            .iter()
            .map(|part| part.game.clone())
            .collect();
        if members
            .iter()
            .all(|game| game.id == members[0].id && game.rules.is_one_pile())
        {
            members.truncate(1);
        }
        let game = Game {
            members,
            misere: self.from.misere,
        };
        let written = self
            .session
            .engine
            .evaluate(|evaluator| evaluator.position_of(&game, numbers))?;
        Ok(self.read("", Some(written.clone()))?.unwrap_or(written))
    }

    fn read(&mut self, line: &str, written: Option<Position>) -> Result<Option<Position>> {
        Ok(
            match typed_move::read(
                line,
                written,
                self.from,
                &self.moves,
                self.is_complete,
                &mut self.session.engine,
            )? {
                Meaning::Move(played) => Some(played.to),
                _ => None,
            },
        )
    }

    /// As in `98, 94` or `(8, 19, 27), (12, 19, 31)`.
    fn by_numbers(&mut self, items: &[Value]) -> Result<Vec<Position>> {
        let groups = match items {
            // From one pile, `(98, 94)` is two moves, unless one move can leave two piles.
            [Value::List(inner)]
                if inner.iter().any(Value::is_collection)
                    || self.count() == 1
                        && self.moves.iter().all(|played| played.result.len() < 2) =>
            {
                return self.by_numbers(inner);
            }
            _ if items.iter().any(Value::is_collection) => {
                items.iter().map(|item| vec![item.clone()]).collect_vec()
            }
            _ if items.len().is_multiple_of(self.count()) => {
                items.chunks(self.count()).map(<[Value]>::to_vec).collect()
            }
            _ => {
                return Err(Error::input(format!(
                    "write each position in brackets, with all its {} numbers",
                    self.count()
                )));
            }
        };
        groups
            .into_iter()
            .map(|numbers| self.position(numbers))
            .collect()
    }

    /// One move: as the position that it leaves, in words, or as both.
    fn one(&mut self, item: &str) -> Result<Option<Position>> {
        let (item, game) = (item.trim(), &self.from.parts[0].game);
        let is_written = |played: &&Played| {
            item.replace(' ', "") == played.to.to_string().replace(' ', "")
                || !game.rules.layout.is_numeric()
                    && game.rules.is_one_pile()
                    && essence(item) == essence(&played.to.label(game))
        };
        if let Some(played) = self.moves.iter().find(is_written) {
            return Ok(Some(played.to.clone()));
        }
        // The game's name may stand before its numbers, as it does in the solutions.
        let (joined, row) = (
            item.replace(&format!(") + {game}("), ", "),
            format!("\"{}\"", item.trim_matches('"')),
        );
        let is_row_of_coins = row.chars().all(|c| "HT|\"".contains(c));
        let operands = joined
            .strip_prefix(&game.to_string())
            .or(item.strip_prefix("move to"))
            .or(item.strip_prefix("to "))
            .or(Some(item).filter(|_| item.starts_with('(')))
            .or(is_row_of_coins.then_some(&row));
        if let Some(Ok(numbers)) = operands.map(|operands| literal(operands, true, self.session)) {
            match self.position(vec![numbers]) {
                // It may yet be a move in words.
                Err(error) if !error.is_stop() => {}
                position => return position.map(Some),
            }
        }
        // A number from `moves` means nothing here.
        let mut found = if item.starts_with('#') {
            None
        } else {
            self.read(item, None)?
        };
        if let (None, Some((words, target))) =
            (&found, item.rsplit_once('→').or(item.rsplit_once("->")))
        {
            let (said, reached) = (
                self.read(words, None)?,
                self.one(&format!("to {}", target.trim()))?
                    .or(self.one(target)?),
            );
            found = said.filter(|said| Some(said) == reached.as_ref());
        }
        Ok(found)
    }

    /// Gives the moves, and what is no move. Each move takes as many pieces as it can, but never one that starts as it does.
    fn in_words<'a>(&mut self, answer: &'a str) -> Result<(Vec<Position>, Vec<&'a str>)> {
        let (pieces, mut next, mut found, mut others) = (pieces(answer), 0, Vec::new(), Vec::new());
        let verb =
            |piece: &std::ops::Range<usize>| words(&answer[piece.clone()]).into_iter().next();
        while let Some(first) = pieces.get(next) {
            let joinable = pieces[next + 1..]
                .iter()
                .take(MOST_PIECES)
                .take_while(|piece| {
                    verb(piece) != verb(first) && !answer[..piece.start].ends_with(" or ")
                })
                .count();
            let mut read = None;
            for last in (next..=next + joinable).rev() {
                read = self
                    .one(&answer[first.start..pieces[last].end])?
                    .map(|to| (to, last));
                if read.is_some() {
                    break;
                }
            }
            others.extend(read.is_none().then(|| answer[first.clone()].trim()));
            next = read.as_ref().map_or(next, |(_, last)| *last) + 1;
            found.extend(read.map(|(to, _)| to));
        }
        Ok((found, others))
    }
}

pub fn fault(
    answer: &str,
    from: &Position,
    right: &Value,
    only_winning: bool,
    session: &mut Session,
) -> Result<Fault> {
    let (moves, is_complete) = engine::choices(from, MOST_LISTED, &session.engine.budget)?;
    let is_numeric = from
        .parts
        .iter()
        .all(|part| part.game.rules.layout.is_numeric());
    let (inner, mut reader) = (
        without_brackets(answer),
        Reader {
            from,
            moves,
            is_complete,
            session,
        },
    );
    let is_in_numbers = is_numeric && !with_commas(inner).contains(char::is_alphabetic);
    let (given, others) = match is_in_numbers.then(|| {
        literal(
            &format!("[{}]", with_commas(inner)),
            inner.contains('^'),
            reader.session,
        )
    }) {
        _ if is_none(answer)
            && !reader
                .moves
                .iter()
                .any(|played| played.to.to_string() == answer) =>
        {
            Default::default()
        }
        _ if reader.count() == 0 => (Vec::new(), vec![answer]),
        Some(Ok(Value::List(items))) => (reader.by_numbers(&items)?, Vec::new()),
        _ => reader.in_words(inner)?,
    };
    let given: Value = Set::of(given.into_iter().map(Value::from).collect()).into();
    let right: Value = Set::of(
        session
            .engine
            .evaluate(|evaluator| evaluator.items(right))?
            .to_vec(),
    )
    .into();
    let mut remarks = others
        .iter()
        .take(3)
        .map(|other| format!("\"{other}\" is not a move from {from}, or does not say which."))
        .collect_vec();
    if given != right {
        remarks.extend(engine::wrong_moves(
            &mut session.engine,
            &right,
            &given,
            from,
            only_winning,
        )?);
    }
    Ok((!remarks.is_empty()).then(|| remarks.join(" ")))
}
