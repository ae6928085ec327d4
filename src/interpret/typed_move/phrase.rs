//! A move as somebody says it, taken apart without looking at the legal moves.

use crate::casts::ToIndex;
use crate::ir::Position;
use crate::syntax::plain_number;

#[derive(Default)]
pub struct Phrase {
    /// Which part of a sum moves, counted from 0.
    pub part: Option<usize>,
    /// Each amount, with the field that it leaves if that was said.
    pub takes: Vec<(i64, Option<usize>)>,
    pub onto: Option<usize>,
    /// The piles that a split leaves.
    pub sizes: Vec<i64>,
    /// What fields become: a number or a vertex.
    pub changes: Vec<(Option<usize>, String)>,
    /// It spoke of splitting.
    pub splits: bool,
    /// A number that changes, as in `5 to 3`.
    pub old: Option<i64>,
    /// It was nothing but numbers, which `takes` then holds.
    pub is_bare: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Awaiting {
    Amount,
    Source,
    Onto,
    Sizes,
    NewValue,
}

const FILLERS: &str = "i take remove subtract pick eat bite knock up down off away out over and \
                       the of in move then rest please stones stone coins coin chips counters \
                       matches tokens pins piles heaps";
const CARDINALS: [&str; 10] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
];
const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

fn words(line: &str, has_vertices: bool) -> Vec<String> {
    // A listed move ends in its `for` variables, which add nothing.
    let line = line
        .rsplit_once(" (")
        .filter(|(_, end)| end.contains('='))
        .map_or(line, |(start, _)| start);
    let spaced = line.replace("->", " to ").replace(['→', '='], " to ");
    let words = spaced.split(|c: char| c.is_whitespace() || ",():+⊕".contains(c));
    let mut words: Vec<String> = words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect();
    let counted = |names: &[&str], word: &str| {
        names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(word))
            .map(|place| (place + 1).to_string())
    };
    for place in (0..words.len()).filter(|_| !has_vertices) {
        if let Some(number) = counted(&CARDINALS, &words[place]) {
            words[place] = number;
        }
        // `the second pile` is `pile 2`.
        if let Some(number) = counted(&ORDINALS, &words[place]).filter(|_| place + 1 < words.len())
        {
            words[place] = std::mem::replace(&mut words[place + 1], number);
        }
    }
    words
}

impl Phrase {
    /// The error is the reason, in a sentence.
    pub fn parse(line: &str, position: &Position) -> Result<Phrase, String> {
        let has_vertices = position
            .parts
            .iter()
            .any(|part| part.game.rules.layout.vertices().is_some());
        let words = words(line, has_vertices);
        let mut phrase = Phrase {
            is_bare: words.iter().all(|word| plain_number(word).is_some()),
            ..Phrase::default()
        };
        let (mut awaiting, mut named, mut takes_all) = (Awaiting::Amount, None, false);
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let lower = word.to_lowercase();
            let mut fields = phrase.fields_named(word, position);
            match (lower.as_str(), plain_number(word)) {
                _ if !fields.is_empty() => {}
                ("pile" | "heap" | "row", _) if awaiting == Awaiting::NewValue => {
                    awaiting = Awaiting::Onto;
                    fields.extend(phrase.numbered(word, words.next(), position)?)
                }
                _ if awaiting == Awaiting::NewValue => {
                    // `z: 25 → 19` says the old value too.
                    phrase.old = phrase
                        .takes
                        .drain(..)
                        .map(|(old, _)| old)
                        .next_back()
                        .filter(|_| !has_vertices);
                    phrase.changes.push((named.take(), word.to_string()));
                    awaiting = Awaiting::Amount;
                }
                (_, Some(size)) if awaiting == Awaiting::Sizes => phrase.sizes.push(size),
                (_, Some(number))
                    if awaiting == Awaiting::Source && !has_vertices && !line.contains(" to ") =>
                {
                    fields.extend(phrase.pile_meant(number, position)?)
                }
                (_, Some(amount)) => phrase.takes.push((amount, None)),
                ("from", _) => awaiting = Awaiting::Source,
                ("all" | "everything", _) => takes_all = true,
                ("split", _) => (awaiting, phrase.splits) = (Awaiting::Sizes, true),
                ("pile" | "heap" | "row" | "part" | "token", _) => {
                    fields.extend(phrase.numbered(word, words.next(), position)?)
                }
                ("onto", _) => awaiting = Awaiting::Onto,
                ("into" | "leaving" | "leave", _) => {
                    phrase.old = phrase.sizes.pop().filter(|_| phrase.takes.is_empty());
                    awaiting = Awaiting::Sizes;
                }
                ("to", _) => awaiting = Awaiting::NewValue,
                (filler, _) if FILLERS.split(' ').any(|known| known == filler) => {}
                // A vertex: the last one named is where the token goes.
                _ if has_vertices => {
                    phrase.part = phrase.part.or_else(|| {
                        position
                            .parts
                            .iter()
                            .position(|part| part.arguments() == word && line.trim() != word)
                    });
                    phrase.changes.push((None, word.to_string()));
                }
                _ => {
                    return Err(format!(
                        "`{word}` means nothing here; `help` shows how to type a move."
                    ));
                }
            }
            if awaiting == Awaiting::Source && !["from", "the"].contains(&lower.as_str()) {
                awaiting = Awaiting::Amount;
            }
            for field in fields {
                named = Some(field);
                match (awaiting, phrase.takes.last_mut()) {
                    (Awaiting::Onto, _) => phrase.onto = Some(field),
                    (_, Some((_, source @ None))) => *source = Some(field),
                    (_, Some(&mut (amount, _))) => phrase.takes.push((amount, Some(field))),
                    (_, None) => {}
                }
            }
        }
        if takes_all {
            let part = position.parts.get(phrase.part.unwrap_or(0)).filter(|part| {
                (phrase.part.is_some() || position.parts.len() == 1)
                    && (named.is_some() || part.declared().len() == 1)
            });
            let size = part
                .and_then(|part| part.fields.get(named.unwrap_or(0)))
                .ok_or("Say from which pile, as in `take all from pile 2`.")?;
            phrase.takes.push((*size, named));
        }
        // In `A → B`, the first vertex only says which token moves.
        if phrase.changes.len() == 2 && phrase.changes.iter().all(|(field, _)| field.is_none()) {
            phrase.changes.remove(0);
        }
        Ok(phrase)
    }

    fn fields_named(&mut self, word: &str, position: &Position) -> Vec<usize> {
        let parts = position
            .parts
            .iter()
            .enumerate()
            .filter(|(index, _)| self.part.is_none_or(|part| part == *index));
        for (_, part) in parts {
            let names = part.game.rules.field_names(part.fields.len());
            if let Some(field) = names.iter().position(|name| name == word) {
                return vec![field];
            }
            if ["both", "each"].contains(&word) && part.declared().len() > 1 {
                return (0..part.declared().len()).collect();
            }
        }
        Vec::new()
    }

    /// Reads `from 2`, which may give a pile's number or its size.
    fn pile_meant(&mut self, number: i64, position: &Position) -> Result<Option<usize>, String> {
        let sizes = super::numbers(position);
        let by_size = sizes
            .iter()
            .position(|&size| size == number)
            .map(|place| place as i64 + 1);
        let is_clear = position.parts.len() == 1 || sizes.len() == position.parts.len();
        match (by_size, (1..=sizes.len() as i64).contains(&number)) {
            (Some(place), is_place) if is_clear && (!is_place || place == number) => {
                self.numbered("pile", Some(&place.to_string()), position)
            }
            (None, _) => self.numbered("pile", Some(&number.to_string()), position),
            _ => Err(format!(
                "Say which pile by its number, as in `take 1 from pile {number}`."
            )),
        }
    }

    /// Reads `pile 2`, which is a part of a sum, or else a field.
    fn numbered(
        &mut self,
        noun: &str,
        word: Option<&str>,
        position: &Position,
    ) -> Result<Option<usize>, String> {
        let Some(place) = word.and_then(plain_number) else {
            return Err(format!("Say which {noun}, as in `take 1 from {noun} 2`."));
        };
        let within = position
            .parts
            .get(self.part.unwrap_or(0))
            .filter(|part| !part.game.rules.is_one_pile());
        let within =
            within.filter(|_| noun != "part" && (position.parts.len() == 1 || self.part.is_some()));
        let count = within.map_or(position.parts.len(), |part| part.declared().len());
        if !(1..=count as i64).contains(&place) {
            return Err(format!(
                "There is no {noun} {place}; they are numbered from 1 to {count}."
            ));
        }
        if within.is_none() {
            self.part = Some(place.to_index() - 1);
        }
        Ok(within.map(|_| place.to_index() - 1))
    }
}
