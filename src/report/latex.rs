//! Blocks as LaTeX that needs no package, in which nothing that the user wrote can become a command.

use itertools::Itertools;

use super::document::{Block, Cells, outline_items, spans};

/// A `tabular` cannot run over a page, so a longer one is cut up.
const ROWS_TO_A_PAGE: usize = 40;
/// LaTeX's own limit on nested lists.
const DEEPEST_LIST: usize = 4;
/// A column with longer text than this wraps.
const WIDEST_COLUMN: usize = 32;

fn command(c: char) -> Option<&'static str> {
    Some(match c {
        '\\' => r"\textbackslash{}",
        '{' => r"\{",
        '}' => r"\}",
        '$' => r"\$",
        '&' => r"\&",
        '#' => r"\#",
        '%' => r"\%",
        '_' => r"\_",
        '^' => r"\textasciicircum{}",
        '~' => r"\textasciitilde{}",
        '<' => r"$<$",
        '>' => r"$>$",
        '|' => r"$|$",
        '[' => "{[}",
        ']' => "{]}",
        '*' => "{*}",
        '-' => "{-}",
        '"' => "''",
        '`' => r"\`{}",
        '\u{a0}' => "~",
        '⊕' => r"$\oplus$",
        '→' => r"$\to$",
        '…' => r"\dots{}",
        '·' | '⋅' => r"$\cdot$",
        '×' => r"$\times$",
        '−' => "$-$",
        '≤' => r"$\le$",
        '≥' => r"$\ge$",
        '≠' => r"$\ne$",
        '∈' => r"$\in$",
        '∉' => r"$\notin$",
        '∞' => r"$\infty$",
        'φ' => r"$\varphi$",
        '●' | '•' => r"$\bullet$",
        '○' => r"$\circ$",
        '─' | '└' | '┬' => "{-}",
        '│' | '┤' => r"$|$",
        '░' => ".",
        '▒' => ":",
        '▓' => "+",
        '█' => r"\#",
        _ if c.is_control() => " ",
        _ => return None,
    })
}

fn escaped(text: &str) -> String {
    let mut result = String::new();
    for c in text.chars() {
        match command(c) {
            Some(command) => result += command,
            None => result.push(c),
        }
    }
    result
}

fn paragraph(text: &str) -> String {
    let span = |(text, is_code): (&str, bool)| {
        if is_code {
            format!(r"\texttt{{{}}}", escaped(text))
        } else {
            escaped(text)
        }
    };
    spans(text).into_iter().map(span).join("")
}

fn outline(text: &str) -> String {
    let (mut lines, mut open) = (Vec::new(), 0);
    for (depth, number, text) in outline_items(text).into_iter().chain([(0, None, "")]) {
        let depth = depth.min(DEEPEST_LIST);
        lines.extend((open..depth).map(|_| r"\begin{itemize}".to_string()));
        lines.extend((depth..open).map(|_| r"\end{itemize}".to_string()));
        open = depth;
        lines.push(match (depth, number) {
            (0, _) if text.is_empty() => continue,
            (0, _) => format!(r"\noindent {}\par", paragraph(text)),
            (_, Some(number)) => format!(r"\item[{number}.] {}", paragraph(text)),
            _ => format!(r"\item {}", paragraph(text)),
        });
    }
    lines.join("\n")
}

fn table(cells: &Cells) -> String {
    let columns = 0..cells.column_count();
    let is_wide = |column: &usize| {
        cells
            .rows
            .iter()
            .filter_map(|row| row.get(*column))
            .any(|text| text.chars().count() > WIDEST_COLUMN)
    };
    let share = 0.7 / cells.wordy.len().max(2) as f64;
    let alignment = |column: usize| match cells.wordy.contains(&column) {
        _ if is_wide(&column) => format!(r"p{{{share:.2}\linewidth}}"),
        true => "l".to_string(),
        false => "r".to_string(),
    };
    let layout = format!(
        "{}|{}",
        alignment(0),
        columns.clone().skip(1).map(alignment).join("")
    );
    let line = |row: usize| {
        let cell = |(column, text): (usize, &String)| match cells.stands_out(row, column) {
            true => format!(r"\textbf{{{}}}", escaped(text)),
            false => escaped(text),
        };
        let rule = if cells.has_total && row + 1 == cells.rows.len() {
            "\\hline\n"
        } else {
            ""
        };
        format!(
            r"{rule}{} \\",
            cells.rows[row].iter().enumerate().map(cell).format(" & ")
        )
    };
    let page = |first: usize| {
        let rows = (first..cells.rows.len())
            .take(ROWS_TO_A_PAGE)
            .map(line)
            .join("\n");
        format!(
            "\\begin{{flushleft}}\n\\begin{{tabular}}{{{layout}}}\n{}\n\\hline\n{rows}\n\\\
             end{{tabular}}\n\\end{{flushleft}}",
            line(0)
        )
    };
    (1..cells.rows.len().max(2))
        .step_by(ROWS_TO_A_PAGE)
        .map(page)
        .join("\n")
}

/// Only the `svg` package can show the picture, so its file is named as well.
fn picture(title: &str, path: &str) -> String {
    let caption = format!(
        r"\noindent {}: see \texttt{{{}}}.\par",
        escaped(title),
        escaped(path)
    );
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
        Block::Text(text) => format!(r"\noindent {}\par", paragraph(text)),
        Block::Outline(text) => outline(text),
        // `verbatim` could be ended from inside, by a comment in the rules.
        Block::Verbatim(text) => {
            let line = |line: &str| format!(r"\mbox{{}}{}", escaped(line).replace(' ', r"\ "));
            format!(
                "\\begin{{flushleft}}\\ttfamily\n{}\n\\end{{flushleft}}",
                text.lines().map(line).join("\\\\\n")
            )
        }
        Block::Table(cells) => table(cells),
        Block::Picture { title, path } => picture(title, path),
    };
    blocks.iter().map(block).join("\n") + "\n"
}
