//! Blocks as Markdown, in which nothing that the user wrote can become markup.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::document::{Block, Cells};
use super::math::{Breaks, Span, spans};
use crate::report::outline::Line;

pub fn escaped(text: &str) -> String {
    let mut result = String::new();
    for (previous, c) in std::iter::once(' ').chain(text.chars()).tuple_windows() {
        match c {
            '<' => result += "&lt;",
            '&' => result += "&amp;",
            '\u{a0}' => result.push(' '),
            // Within a word, an underscore is plain.
            '_' if previous.is_alphanumeric() => result.push(c),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => result.extend(['\\', c]),
            _ if c.is_control() => result.push(' '),
            _ => result.push(c),
        }
    }
    result
}

/// What starts a line could also start a list, a quotation or a rule.
fn guarded(line: String) -> String {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_marker = match rest.len() == line.len() {
        true => rest.starts_with(['-', '+', '>', '=']),
        false => rest.starts_with(['.', ')']) && rest[1..].chars().next().is_none_or(|c| c == ' '),
    };
    if is_marker {
        format!("{}\\{rest}", &line[..line.len() - rest.len()])
    } else {
        line.to_string()
    }
}

fn paragraph(text: &str) -> String {
    let span = |span: Span| match span {
        Span::Code(_) => span.plain(),
        _ => span
            .tex(Breaks::Default)
            .unwrap_or_else(|| escaped(&span.plain())),
    };
    guarded(spans(text).into_iter().map(span).join(""))
}

fn outline(items: &[Line]) -> String {
    let mut lines = Vec::new();
    let mut previous = None;
    for &Line {
        depth, ref text, ..
    } in items
    {
        lines.extend(
            previous
                .filter(|&previous| previous == 0 || depth == 0)
                .map(|_| String::new()),
        );
        lines.push(match depth {
            0 => paragraph(text),
            _ => format!("{}-  {}", "   ".repeat(depth - 1), paragraph(text)),
        });
        previous = Some(depth);
    }
    lines.join("\n")
}

fn table(cells: &Cells) -> String {
    let columns = 0..cells.column_count();
    let line = |row: usize| {
        let is_total = cells.has_total && row + 1 == cells.rows.len();
        let cell = |column: usize| match cells.rows[row].get(column).filter(|text| !text.is_empty())
        {
            Some(text) if is_total || cells.stands_out(row, column) => {
                format!("**{}**", escaped(text))
            }
            text => text.map(|text| escaped(text)).unwrap_or_default(),
        };
        format!("| {} |", columns.clone().map(cell).format(" | "))
    };
    let rule = columns
        .clone()
        .map(|column| {
            if cells.wordy.contains(&column) {
                ":--"
            } else {
                "--:"
            }
        })
        .join("|");
    [line(0), format!("|{rule}|")]
        .into_iter()
        .chain((1..cells.rows.len()).map(line))
        .join("\n")
}

fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{text}\n{fence}")
}

/// A file's path as a link's address.
pub fn address(path: &str) -> String {
    const SPECIAL: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_');
    utf8_percent_encode(&path.replace(std::path::MAIN_SEPARATOR, "/"), SPECIAL).to_string()
}

/// It ends in a blank line, which keeps it apart from the next answer.
pub fn text(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(lines) => {
            let headings = lines
                .split(String::is_empty)
                .map(|group| format!("### {}", escaped(&group.join(" "))));
            headings.format("\n\n").to_string()
        }
        Block::Text(text) => paragraph(text),
        Block::Outline(lines) => outline(lines),
        Block::Verbatim(text) => fenced(text),
        Block::Figure(figure) => fenced(&figure.to_string()),
        Block::Table(cells) => table(cells),
        #[cfg(feature = "pictures")]
        Block::Svg { title, .. } => escaped(title),
        Block::Picture { title, path } => format!("![{}]({})", escaped(title), address(path)),
    };
    blocks.iter().map(block).join("\n\n") + "\n"
}
