//! Blocks as HTML, in which nothing that the user wrote can become markup.

use itertools::Itertools;

use super::Controls;
use super::document::{Block, Cells};
use super::math::{Span, spans};
use super::outline::Line;
use crate::answer::{Cause, Diagnostic, Severity};

/// It is safe in an attribute too.
pub fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(text).into_owned()
}

fn inline(text: &str) -> String {
    let span = |span: Span| match span {
        Span::Code(code) => format!("<code>{}</code>", escaped(code)),
        _ => span.html().unwrap_or_else(|| escaped(&span.plain())),
    };
    spans(text).into_iter().map(span).join("")
}

fn outline(lines: &[Line]) -> String {
    let (mut html, mut open) = (String::new(), 0);
    for Line { depth, text, .. } in lines.iter().chain([&Line::whole(0, "")]) {
        html += &"</li></ul>".repeat(open - open.min(*depth));
        html += &if *depth > open {
            "<ul><li>".repeat(depth - open)
        } else {
            "</li><li>".repeat(1.min(*depth))
        };
        open = *depth;
        html += &match depth {
            0 if !text.is_empty() => format!("<p>{}</p>", inline(text)),
            _ => inline(text),
        };
    }
    html
}

fn table(cells: &Cells) -> String {
    let cell = |row: usize, column: usize| {
        let text = cells.rows[row].get(column).map_or("", String::as_str);
        let is_heading = !text.is_empty() && (row == 0 || column == 0 && cells.marks_zeros);
        let class = match cells.wordy.contains(&column) && !cells.marks_zeros {
            true => r#" class="words""#,
            false if !text.is_empty() && cells.stands_out(row, column) => r#" class="zero""#,
            false => "",
        };
        let position = cells
            .positions
            .get(row)
            .and_then(|row| row.get(column))
            .filter(|position| !is_heading && !position.is_empty());
        let (tag, link) = (
            if is_heading { "th" } else { "td" },
            position.map(|position| format!(r#" data-position="{}""#, escaped(position))),
        );
        format!(
            "<{tag}{class}{}>{}</{tag}>",
            link.unwrap_or_default(),
            escaped(text)
        )
    };
    let columns = cells.column_count();
    let line = |row: usize| {
        let class = if cells.has_total && row + 1 == cells.rows.len() {
            r#" class="total""#
        } else {
            ""
        };
        format!(
            "<tr{class}>{}</tr>",
            (0..columns).map(|column| cell(row, column)).format("")
        )
    };
    // With `tabindex`, a keyboard can scroll a table that is too wide.
    format!(
        r#"<div class="wide" tabindex="0"><table><thead>{}</thead><tbody>{}</tbody></table></div>"#,
        line(0),
        (1..cells.rows.len()).map(line).format("")
    )
}

pub fn text(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(lines) => lines
            .split(String::is_empty)
            .map(|group| format!("<h3>{}</h3>", escaped(&group.join(" "))))
            .join("\n"),
        Block::Text(text) => format!("<p>{}</p>", inline(text)),
        Block::Outline(lines) => outline(lines),
        Block::Verbatim(text) => format!("<pre>{}</pre>", escaped(text)),
        Block::Table(cells) => table(cells),
        Block::Figure(figure) => match figure.svg() {
            Some(svg) => {
                let caption = Some(&figure.label)
                    .filter(|label| !label.is_empty())
                    .map(|label| format!("<figcaption>{}</figcaption>", escaped(label)));
                format!(
                    r#"<figure>{}<div role="img" aria-label="{}">{svg}</div></figure>"#,
                    caption.unwrap_or_default(),
                    escaped(&figure.to_string())
                )
            }
            None => format!("<pre>{}</pre>", escaped(&figure.to_string())),
        },
        Block::Picture { title, path } => format!(
            r#"<img alt="{}" src="{}"/>"#,
            escaped(title),
            super::markdown::address(path)
        ),
        #[cfg(feature = "pictures")]
        Block::Svg { title, svg } => format!(
            r#"<div role="img" aria-label="{}">{svg}</div>"#,
            escaped(title)
        ),
    };
    blocks.iter().map(block).join("\n")
}

pub fn diagnostic(found: &Diagnostic, controls: Controls) -> String {
    let (class, lead) = match found.cause {
        _ if found.severity == Severity::Warning => ("warning", "Warning"),
        Cause::Input => ("error", "Error"),
        _ => ("warning", "Not decided"),
    };
    let position = found
        .position
        .iter()
        .map(|position| format!(", at {position}"))
        .join("");
    let mut html = format!(
        r#"<p class="{class}"><strong>{lead}:</strong> {}.</p>"#,
        inline(&(found.message.clone() + &position))
    );
    for label in found
        .labels
        .iter()
        .filter(|label| label.place.whole_line.len() <= super::diagnostic::LONGEST_QUOTE)
    {
        let (place, line) = (&label.place, &label.place.whole_line);
        let [start, end] = [place.range.start, place.range.end]
            .map(|offset| line.len().min(offset - place.line_start));
        let [before, marked, after] =
            [&line[..start], &line[start..end], &line[end..]].map(escaped);
        let remark = label
            .text
            .iter()
            .map(|text| format!(" ({})", inline(text)))
            .join("");
        html += &format!(
            "<p>{}: <code>{before}<mark>{marked}</mark>{after}</code>{remark}</p>",
            escaped(&place.to_string())
        );
    }
    let help = super::diagnostic::help(found, controls).unwrap_or_default();
    html + &help
        .lines()
        .map(|line| format!(r#"<p class="help">{}</p>"#, inline(line)))
        .join("")
}
