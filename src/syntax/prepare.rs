//! What happens to text before the grammar sees it.

use std::rc::Rc;

use super::{Pair, Rule, leading_word, words};
use crate::error::{Error, Result};
use crate::limits;
use crate::source::{Region, Source, Span};

/// The same text with each comment's bytes turned to spaces, so offsets still agree.
pub fn blank_comments(text: &str) -> String {
    blank(text, |region| region == Region::Comment)
}

/// The same for what is in quotes too.
pub fn only_code(text: &str) -> String {
    blank(text, |region| region != Region::Code)
}

/// Each comment, and each stretch in quotes but for its closing mark.
pub fn stretches(text: &str) -> Vec<(Region, std::ops::Range<usize>)> {
    let (mut region, mut found) = (Region::Code, Vec::<(Region, std::ops::Range<usize>)>::new());
    for (place, c) in text.char_indices() {
        let before = std::mem::replace(&mut region, Region::Code);
        region = before.after(c);
        match found.last_mut() {
            _ if region == Region::Code => {}
            Some((_, range)) if region == before => range.end = place + c.len_utf8(),
            _ => found.push((region, place..place + c.len_utf8())),
        }
    }
    found
}

/// The offset of a quotation mark that is never closed.
pub fn open_quote(code: &str) -> Option<usize> {
    let quoted = stretches(code)
        .into_iter()
        .filter(|(region, _)| *region == Region::Quoted)
        .map(|(_, range)| range)
        .collect::<Vec<_>>();
    let last = quoted.last().filter(|last| last.end == code.len())?;
    // A later mark has closed the one at fault, and so on; the first stretch that spans lines is the likeliest.
    Some(
        quoted
            .iter()
            .find(|&range| code[range.clone()].contains('\n'))
            .unwrap_or(last)
            .start,
    )
}

fn blank(text: &str, hidden: impl Fn(Region) -> bool) -> String {
    let mut region = Region::Code;
    let mut result = String::with_capacity(text.len());
    for c in text.chars() {
        region = region.after(c);
        if hidden(region) {
            result.extend(std::iter::repeat_n(' ', c.len_utf8()));
        } else {
            result.push(c);
        }
    }
    result
}

/// Calls `visit` with the offsets of the brackets that are open after each bracket.
fn scan_brackets(code: &str, mut visit: impl FnMut(&[usize])) -> Vec<usize> {
    let mut open = Vec::new();
    for (offset, byte) in only_code(code).bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push(offset),
            b')' | b']' | b'}' => drop(open.pop()),
            _ => continue,
        }
        visit(&open);
    }
    open
}

/// The offset of the innermost bracket that is still open at the end.
pub fn open_bracket(code: &str) -> Option<usize> {
    scan_brackets(code, |_| {}).pop()
}

/// Whether a `{` that stands in no other bracket is still open at the end.
pub fn has_open_block(code: &str) -> bool {
    scan_brackets(code, |_| {})
        .first()
        .is_some_and(|&open| code[open..].starts_with('{'))
}

pub fn deepest_nesting(code: &str) -> usize {
    let mut deepest = 0;
    scan_brackets(code, |open| deepest = deepest.max(open.len()));
    deepest
}

/// Refuses what the grammar must not be given: open quotes, deep nesting, and `//` comments.
pub fn check_outline(source: &Rc<Source>, code: &str) -> Result<()> {
    if let Some(start) = open_quote(code) {
        let end = start + code[start..].chars().next().map_or(0, char::len_utf8);
        return Err(Error::input("these quotes are never closed")
            .at(&Span::new(source, start..end))
            .label("opened here")
            .help("add the matching `\"`"));
    }
    let mut offset = 0;
    for line in code.split_inclusive('\n') {
        let text = line.trim_start();
        if text.starts_with("//") {
            let start = offset + line.len() - text.len();
            return Err(Error::input("`//` divides; it does not start a comment")
                .at(&Span::new(source, start..start + 2))
                .help("start a comment with `#`"));
        }
        offset += line.len();
    }
    let mut too_deep = None;
    scan_brackets(code, |open| {
        too_deep = too_deep.or(open.get(limits::BRACKET_DEPTH).copied());
    });
    match too_deep {
        None => Ok(()),
        Some(start) => Err(Error::limit(format!(
            "brackets are nested more than {} deep",
            limits::BRACKET_DEPTH
        ))
        .at(&Span::new(source, start..start + 1))
        .help("name the inner parts with `let`")),
    }
}

/// The `##` lines between the previous statement and the one that starts at `start`.
/// Those directly above come last; an empty string stands for each gap.
pub fn notes_above(text: &str, code: &str, start: usize) -> Vec<String> {
    // The last row of a board may start with `##` too.
    let after_code = code[..start].trim_end().len();
    let first_line = if after_code == 0 {
        0
    } else {
        text[after_code..start]
            .find('\n')
            .map_or(start, |end| after_code + end)
    };
    let mut lines = text[first_line..start].rsplit('\n');
    if lines.next().is_some_and(|before| !before.trim().is_empty()) {
        return Vec::new();
    }
    let mut notes: Vec<String> = Vec::new();
    for line in lines.map(str::trim) {
        if let Some(note) = line.strip_prefix("##") {
            notes.push(note.strip_prefix(' ').unwrap_or(note).to_string());
        } else if line.is_empty() {
            if notes.last().is_some_and(|note| !note.is_empty()) {
                notes.push(String::new());
            }
        } else if !line.starts_with('#') {
            break;
        }
    }
    notes.pop_if(|note| note.is_empty());
    notes.reverse();
    notes
}

/// The same for those that no statement follows.
pub fn notes_at_end(text: &str) -> Vec<String> {
    let text = format!("{text}\n");
    notes_above(&text, &blank_comments(&text), text.len())
}

/// How many of a statement's notes stand directly above it, with no blank line between.
pub fn lines_directly_above(statement: &Span) -> usize {
    let mut lines = statement.source.text[..statement.range().start]
        .rsplit('\n')
        .map(str::trim)
        .skip(1);
    lines
        .by_ref()
        .take_while(|line| line.starts_with('#'))
        .filter(|line| line.starts_with("##"))
        .count()
}

/// `ask (1, 2)` and `figure [x]` read as values, since the user may have defined those words. This marks them as
/// keywords where the user has not, and no import could have. `None` if there is nothing to mark.
pub fn with_keywords_marked<'p>(
    statements: impl Iterator<Item = Pair<'p>> + Clone,
    code: &str,
    is_defined: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let is_own = |word: &str| {
        let names = |statement: Pair| match statement.as_rule() {
            Rule::import => true,
            Rule::definition | Rule::game => {
                super::optional(&statement, Rule::name).is_some_and(|name| name.as_str() == word)
            }
            Rule::graph => words(statement.as_str()).any(|name| name == word),
            _ => false,
        };
        is_defined(word) || statements.clone().any(names)
    };
    let mut marked = None;
    for value in statements
        .clone()
        .filter(|statement| statement.as_rule() == Rule::value)
    {
        let word = leading_word(value.as_str());
        let has_operand = value.as_str().trim_end().len() > word.len();
        if ["ask", "figure"]
            .iter()
            .any(|keyword| keyword.eq_ignore_ascii_case(word))
            && has_operand
            && !is_own(word)
        {
            let end = value.as_span().start() + word.len();
            marked
                .get_or_insert_with(|| code.to_string())
                .replace_range(end - 1..end, "\u{1}");
        }
    }
    marked
}
