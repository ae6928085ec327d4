//! Blocks as LaTeX that needs no package, in which nothing that the user wrote can become a command.

mod characters;
mod tables;

use itertools::Itertools;

use super::document::Block;
use super::math::{Breaks, Span, spans};
use crate::report::outline::Line;
use characters::escaped_in_columns;

pub use characters::escaped;
pub use tables::fitting_columns;

/// LaTeX's own limit on nested lists.
const DEEPEST_LIST: usize = 4;
/// How many typewriter characters fit a line of `article`, and the command for that size.
const TYPE_SIZES: [(usize, &str); 4] = [
    (62, ""),
    (80, r"\fontsize{8}{9}\selectfont"),
    (92, r"\fontsize{7}{8}\selectfont"),
    (108, r"\fontsize{6}{7}\selectfont"),
];
/// The width of a plot whose type is still easy to read.
pub const PLOT_WIDTH: usize = 80;

fn paragraph(text: &str) -> String {
    let span = |span: Span| match span {
        Span::Code(code) => format!(r"\texttt{{{}}}", escaped(code)),
        _ => span
            .tex(Breaks::Freely)
            .unwrap_or_else(|| escaped(&span.plain())),
    };
    spans(text).into_iter().map(span).join("")
}

/// Long numbers and formulas cannot be hyphenated, so justified lines would run into the margin.
fn ragged(text: &str) -> String {
    format!(r"{{\raggedright {text}\par}}")
}

fn outline(items: &[Line]) -> String {
    let (mut lines, mut open) = (Vec::new(), 0);
    for &Line {
        depth, ref text, ..
    } in items.iter().chain([&Line::whole(0, "")])
    {
        let depth = depth.min(DEEPEST_LIST);
        lines.extend((open..depth).map(|_| r"\begin{itemize}\raggedright".to_string()));
        lines.extend((depth..open).map(|_| r"\end{itemize}".to_string()));
        open = depth;
        lines.push(match depth {
            0 if text.is_empty() => continue,
            0 => ragged(&paragraph(text)),
            _ => format!(r"\item {}", paragraph(text)),
        });
    }
    lines.join("\n")
}

/// `verbatim` could be ended from inside, by a comment in the rules.
fn typewritten(text: &str) -> String {
    let lengths = text.lines().map(|line| line.chars().count());
    // A line that fits no size wraps anyway, so it does not shrink the others.
    let size = lengths
        .filter_map(|length| TYPE_SIZES.iter().find(|(most, _)| length <= *most))
        .max();
    let line = |line: &str| format!(r"\mbox{{}}{}", escaped_in_columns(line));
    format!(
        "\\begin{{flushleft}}\\ttfamily{}\n{}\n\\end{{flushleft}}",
        size.map_or("", |(_, command)| command),
        text.lines().map(line).join("\\\\\n")
    )
}

/// Only the `svg` package can show the picture, so its file is named as well.
fn picture(title: &str, path: &str) -> String {
    let caption = ragged(&format!(
        r"{}: see \texttt{{{}}}.",
        escaped(title),
        escaped(path)
    ));
    match path
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "/.-_".contains(c))
    {
        true => format!(
            "{caption}\n\\ifdefined\\includesvg\\noindent\\includesvg[width=\\linewidth]{{{path}}}\\par\\fi"
        ),
        false => caption,
    }
}

pub fn text(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(lines) => {
            let headings = lines
                .split(String::is_empty)
                .map(|group| format!(r"\subsubsection*{{{}}}", escaped(&group.join(" "))));
            headings.format("\n").to_string()
        }
        Block::Text(text) => ragged(&paragraph(text)),
        Block::Outline(lines) => outline(lines),
        Block::Verbatim(text) => typewritten(text),
        Block::Table(cells) => tables::text(cells),
        Block::Figure(figure) => match figure.latex() {
            Some(picture) if figure.label.is_empty() => picture,
            Some(picture) => format!(
                "{}\\nopagebreak\n{picture}",
                ragged(&escaped(&format!("{}:", figure.label)))
            ),
            None => typewritten(&figure.to_string()),
        },
        #[cfg(feature = "pictures")]
        Block::Svg { title, .. } => escaped(title),
        Block::Picture { title, path } => picture(title, path),
    };
    blocks.iter().map(block).join("\n") + "\n"
}
