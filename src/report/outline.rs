//! Paragraphs in nested lists.

use super::style::UNWRAPPED;

#[derive(Clone)]
pub struct Line {
    /// 0 outside any list.
    pub depth: usize,
    pub number: Option<usize>,
    /// Backticks mark code.
    pub text: String,
    /// False where plain text lines up columns, or should stay easy to copy.
    wraps: bool,
}

impl Line {
    pub fn whole(depth: usize, text: impl Into<String>) -> Line {
        Line {
            depth,
            number: None,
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

    pub fn numbered(depth: usize, number: usize, text: impl Into<String>) -> Line {
        Line {
            number: Some(number),
            ..Line::prose(depth, text)
        }
    }
}

/// Each line as plain text, after its indent.
pub fn plain(lines: &[Line], width: usize) -> Vec<String> {
    // The indent of each depth that is open. What is under a number lines up with its text.
    let mut indents = vec![0];
    let written = |line: &Line| {
        indents.resize(line.depth + 1, 2 * line.depth);
        let (indent, number) = (
            indents[line.depth],
            line.number
                .map(|number| format!("{number}. "))
                .unwrap_or_default(),
        );
        indents.push(indent + number.len().max(2));
        wrapped(
            &(number + &line.text),
            &" ".repeat(indent),
            if line.wraps { width } else { UNWRAPPED },
        )
    };
    lines.iter().map(written).collect()
}

/// A paragraph broken into lines, each after `indent`.
pub fn wrapped(paragraph: &str, indent: &str, width: usize) -> String {
    let paragraph = &super::math::plain(paragraph);
    if width == UNWRAPPED {
        return format!("{indent}{paragraph}");
    }
    let inner = &paragraph[..paragraph.len() - paragraph.trim_start().len()];
    let (first, later) = (format!("{indent}{inner}"), format!("{indent}{inner}  "));
    let options = textwrap::Options::new(width.clamp(40, 100))
        .initial_indent(&first)
        .subsequent_indent(&later)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(paragraph.trim_start(), options)
}
