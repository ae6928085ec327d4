//! Finding the bounds of a statement without parsing it, so that a broken one can be skipped.

use std::ops::Range;

use super::{is_letter, prepare};

/// Words that go on from the line above.
const CONTINUING: [&str; 10] = [
    "called", "and", "or", "for", "from", "onto", "then", "else", "except", "step",
];

/// Whether the line end at this place lies inside a statement.
fn is_bridged(code: &str, place: usize) -> bool {
    let (before, after) = (code[..place].trim_end(), code[place..].trim_start());
    let (last, next) = (
        before.rsplit(|c| !is_letter(c)).next(),
        after.split(|c| !is_letter(c)).next(),
    );
    let is_continuing = |word: Option<&str>| {
        word.is_some_and(|word| CONTINUING.contains(&word.to_lowercase().as_str()))
    };
    is_continuing(last)
        || is_continuing(next)
        || after.starts_with('{') && last.is_some_and(|word| !word.is_empty())
}

/// The statement around a place. A bracket that is never closed reaches to the end of its line,
/// and such a brace to the end of the text.
pub fn statement_around(text: &str, place: usize) -> Range<usize> {
    let code = prepare::only_code(text);
    let (mut open, mut pairs) = (Vec::<(usize, u8)>::new(), Vec::new());
    for (offset, byte) in code.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push((offset, byte)),
            b')' | b']' => pairs.extend(
                open.pop_if(|(_, opener)| *opener != b'{')
                    .map(|(start, _)| start..offset),
            ),
            b'}' => pairs.extend(
                std::iter::from_fn(|| open.pop())
                    .find(|(_, opener)| *opener == b'{')
                    .map(|(start, _)| start..offset),
            ),
            _ => {}
        }
    }
    pairs.extend(
        open.iter()
            .filter(|(_, opener)| *opener == b'{')
            .map(|&(start, _)| start..code.len()),
    );
    let is_bound = |&offset: &usize| {
        (code.as_bytes()[offset] == b';'
            || code.as_bytes()[offset] == b'\n' && !is_bridged(&code, offset))
            && !pairs.iter().any(|pair| pair.contains(&offset))
    };
    let start = (0..place).rev().find(is_bound).map_or(0, |bound| bound + 1);
    start..(place..code.len()).find(is_bound).unwrap_or(code.len())
}
