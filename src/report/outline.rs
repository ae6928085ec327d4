//! Paragraphs in nested lists.

use super::math::{Span, spans};
use super::style::UNWRAPPED;

const UNBROKEN: &str = "\u{a0}";
/// A formula up to this long stays on one line.
const LONGEST_UNBROKEN: usize = 32;

#[derive(Clone)]
pub struct Line {
    /// 0 outside any list.
    pub depth: usize,
    /// Backticks mark code.
    pub text: String,
    /// False where plain text lines up columns, or should stay easy to copy.
    wraps: bool,
}

impl Line {
    pub fn whole(depth: usize, text: impl Into<String>) -> Line {
        Line {
            depth,
            text: text.into(),
            wraps: false,
        }
    }

    pub fn prose(depth: usize, text: impl Into<String>) -> Line {
        Line {
            wraps: true,
            ..Line::whole(depth, text)
        }
    }
}

/// Each line as plain text, after its indent.
pub fn plain(lines: &[Line], width: usize) -> Vec<String> {
    let written = |line: &Line| {
        wrapped(
            &line.text,
            &"  ".repeat(line.depth),
            if line.wraps { width } else { UNWRAPPED },
        )
    };
    lines.iter().map(written).collect()
}

/// A paragraph broken into lines, each after `indent`.
pub fn wrapped(paragraph: &str, indent: &str, width: usize) -> String {
    let whole = |span: Span| match (span, span.plain()) {
        (Span::Formula(_), text) if text.chars().count() <= LONGEST_UNBROKEN => {
            text.replace(' ', UNBROKEN)
        }
        (_, text) => text,
    };
    let paragraph: &String = &spans(paragraph).into_iter().map(whole).collect();
    if width == UNWRAPPED {
        return format!("{indent}{paragraph}").replace(UNBROKEN, " ");
    }
    let inner = &paragraph[..paragraph.len() - paragraph.trim_start().len()];
    let (first, later) = (format!("{indent}{inner}"), format!("{indent}{inner}  "));
    let options = textwrap::Options::new(width.clamp(40, 100))
        .initial_indent(&first)
        .subsequent_indent(&later)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(paragraph.trim_start(), options).replace(UNBROKEN, " ")
}
