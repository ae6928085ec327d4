//! A move as somebody says it, taken apart without looking at the legal moves.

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
    /// It was nothing but numbers, which `takes` then holds.
    pub is_bare: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Awaiting {
    Amount,
    Onto,
    Sizes,
    NewValue,
}

const FILLERS: [&str; 18] = [
    "take", "remove", "subtract", "from", "and", "the", "of", "in", "move", "split", "then",
    "rest", "stones", "stone", "coins", "coin", "chips", "counters",
];

fn words(line: &str) -> Vec<String> {
    // A listed move ends in its `for` variables, which add nothing.
    let line = line
        .rsplit_once(" (")
        .filter(|(_, end)| end.contains('='))
        .map_or(line, |(start, _)| start);
    let spaced = line.replace("->", " to ").replace(['→', '='], " to ");
    let words = spaced.split(|c: char| c.is_whitespace() || ",():+⊕".contains(c));
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

impl Phrase {
    /// The error is the reason, in a sentence.
    pub fn parse(line: &str, position: &Position) -> Result<Phrase, String> {
        let words = words(line);
        let mut phrase = Phrase {
            is_bare: words.iter().all(|word| plain_number(word).is_some()),
            ..Phrase::default()
        };
        let (mut awaiting, mut named) = (Awaiting::Amount, None);
        let mut words = words.iter().map(String::as_str);
        while let Some(word) = words.next() {
            let lower = word.to_lowercase();
            let mut fields = phrase.fields_named(word, position);
            match (lower.as_str(), plain_number(word)) {
                _ if !fields.is_empty() => {}
                _ if awaiting == Awaiting::NewValue => {
                    // `z: 25 → 19` says the old value too.
                    phrase.takes.clear();
                    phrase.changes.push((named.take(), word.to_string()));
                    awaiting = Awaiting::Amount;
                }
                (_, Some(size)) if awaiting == Awaiting::Sizes => phrase.sizes.push(size),
                (_, Some(amount)) => phrase.takes.push((amount, None)),
                ("pile" | "heap" | "row" | "part" | "token", _) => {
                    fields.extend(phrase.numbered(word, words.next(), position)?)
                }
                ("onto", _) => awaiting = Awaiting::Onto,
                ("into" | "leaving" | "leave", _) => awaiting = Awaiting::Sizes,
                ("to", _) => awaiting = Awaiting::NewValue,
                (filler, _) if FILLERS.contains(&filler) => {}
                // A vertex: the last one named is where the token goes.
                _ if position
                    .parts
                    .iter()
                    .any(|part| part.game.rules.graph.is_some()) =>
                {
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
            self.part = Some(place as usize - 1);
        }
        Ok(within.map(|_| place as usize - 1))
    }
}
