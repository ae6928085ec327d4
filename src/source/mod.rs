//! Source text, and places in it.

mod lookalikes;
mod normal;

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use crate::answer::Place;
use crate::casts::Narrow;

pub use normal::{Region, normalize};

/// A file, a REPL line or a command-line argument.
pub struct Source {
    pub name: String,
    /// Normalised, as spans count it.
    pub text: String,
    /// The text as it was given, if that differs.
    given: Option<String>,
}

impl Source {
    pub fn new(name: &str, given: &str) -> Rc<Source> {
        let text = normalize(given);
        Rc::new(Source {
            name: name.to_string(),
            given: (text != given).then(|| given.to_string()),
            text,
        })
    }
}

/// A stretch of a source. It keeps the source alive, so an error can always quote it.
#[derive(Clone)]
pub struct Span {
    pub source: Rc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(source: &Rc<Source>, range: Range<usize>) -> Span {
        Span {
            source: source.clone(),
            start: range.start.narrow::<u32>(),
            end: range.end.narrow::<u32>(),
        }
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// The text on one line, without comments.
    pub fn one_line(&self) -> String {
        let (mut region, mut text) = (Region::Code, String::new());
        for line in self.text().split_inclusive('\n') {
            let is_row = region == Region::Quoted;
            let code: String = line
                .chars()
                .filter(|&c| {
                    region = region.after(c);
                    region != Region::Comment
                })
                .collect();
            let is_margin = text.ends_with(normal::is_quote)
                || code.trim().starts_with(normal::is_quote)
                || code.trim().is_empty();
            text += match is_row {
                true if is_margin => "",
                true => "|",
                false if text.is_empty() => "",
                false => " ",
            };
            text += code.trim();
        }
        text
    }

    fn before(&self) -> &str {
        &self.source.text[..self.start as usize]
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.before().matches('\n').count() + 1
    }

    /// The same stretch of the text as it was given.
    pub fn as_given(&self) -> Place {
        let (text, given) = (
            &self.source.text,
            self.source.given.as_ref().unwrap_or(&self.source.text),
        );
        let locate = |offset: usize, is_end: bool| {
            let (line, own) = (
                text[..offset].matches('\n').count() + 1,
                text[..offset].rsplit('\n').next().map_or(0, str::len),
            );
            let line = normal::given_line(given, line);
            (
                line.start + normal::given_offset(&given[line.clone()], own, is_end),
                line,
            )
        };
        let ((start, line), (end, _)) = (
            locate(self.range().start, false),
            locate(self.range().end, true),
        );
        Place {
            file: self.source.name.clone(),
            range: start..end.max(start),
            line: self.line(),
            column: given[line.start..start].chars().count() + 1,
            code: self.one_line(),
            line_start: line.start,
            whole_line: given[line].to_string(),
        }
    }

    /// `name:line`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.source.name, self.line())
    }

    pub fn contains(&self, inner: &Span) -> bool {
        Rc::ptr_eq(&self.source, &inner.source)
            && self.start <= inner.start
            && inner.end <= self.end
    }

    /// From the start of this span to the end of a later one.
    pub fn to(&self, later: &Span) -> Span {
        Span {
            end: later.end,
            ..self.clone()
        }
    }
}

/// The same place in the same source.
impl PartialEq for Span {
    fn eq(&self, other: &Span) -> bool {
        self.contains(other) && other.contains(self)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.text())
    }
}
