//! Text as the grammar sees it, and the way back to the text as it was given.

use std::ops::Range;

use itertools::Itertools;

use super::lookalikes;

pub fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„')
}

#[derive(Clone, Copy, PartialEq)]
pub enum Region {
    Code,
    Comment,
    Quoted,
}

impl Region {
    pub fn after(self, c: char) -> Region {
        match (self, c) {
            (Region::Comment, '\n') => Region::Code,
            (Region::Code, '#') => Region::Comment,
            (Region::Code, c) if is_quote(c) => Region::Quoted,
            (Region::Quoted, c) if is_quote(c) => Region::Code,
            _ => self,
        }
    }
}

const LINE_ENDS: [char; 6] = ['\n', '\r', '\u{b}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Unifies line ends, and outside comments and strings replaces look-alike characters.
pub fn normalize(text: &str) -> String {
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let unified = text.chars().map(|c| match c {
        _ if LINE_ENDS.contains(&c) => '\n',
        '＂' => '"',
        '＃' => '#',
        '\u{a0}' | '\u{202f}' => ' ',
        _ => c,
    });
    let mut region = Region::Code;
    let stretches = unified.chunk_by(|&c| {
        region = region.after(c);
        region
    });
    let stretch = |(region, chars): (Region, _)| {
        let text = String::from_iter(chars);
        if region == Region::Code && !text.bytes().all(|byte| byte.is_ascii() && byte != 0x0c) {
            lookalikes::plain(&text)
        } else {
            text
        }
    };
    stretches.into_iter().map(stretch).collect()
}

/// Where a line lies in a text that is not normalised. Lines count from 1.
pub fn given_line(given: &str, line: usize) -> Range<usize> {
    let end_from = |start: usize| {
        given[start..]
            .find(LINE_ENDS)
            .map_or(given.len(), |length| start + length)
    };
    let start = (1..line).fold(0, |start, _| {
        let rest = &given[end_from(start)..];
        let after = rest
            .strip_prefix("\r\r\n")
            .or(rest.strip_prefix("\r\n"))
            .or(rest.strip_prefix(LINE_ENDS));
        given.len() - after.map_or(0, str::len)
    });
    start..end_from(start)
}

/// The bytes of a line that give an offset in its normal form. As the start of a range, the offset
/// means the last place that has not passed it; as an end, the first that has reached it.
pub fn given_offset(line: &str, offset: usize, is_end: bool) -> usize {
    if line.is_ascii() {
        return offset.min(line.len());
    }
    let places = line
        .char_indices()
        .map(|(place, _)| place)
        .chain([line.len()])
        .collect_vec();
    let before = places
        .partition_point(|&place| normalize(&line[..place]).len() < offset + usize::from(!is_end));
    places[(before - usize::from(!is_end)).min(places.len() - 1)]
}
