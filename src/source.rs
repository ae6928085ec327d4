//! Source text, and places in it.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

/// A file, a REPL line or a command-line argument.
pub struct Source {
    pub name: String,
    pub text: String,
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
            start: range.start as u32,
            end: range.end as u32,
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
        let code = self
            .text()
            .lines()
            .filter_map(|line| line.split('#').next());
        code.map(str::trim).collect::<Vec<_>>().join(" ")
    }

    fn before(&self) -> &str {
        &self.source.text[..self.start as usize]
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.before().matches('\n').count() + 1
    }

    /// In characters, counted from 1.
    pub fn column(&self) -> usize {
        self.before()
            .chars()
            .rev()
            .take_while(|&c| c != '\n')
            .count()
            + 1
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
