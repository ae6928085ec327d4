//! Expressions of the language inside prose, written as mathematics.

mod html;
mod plain;
mod tex;
mod tokens;

use std::fmt::Display;

pub use tex::Breaks;

// Unicode sets these aside for a program's own use, so no text means anything by them.
const FORMULA: char = '\u{fdd0}';
const QUOTED: char = '\u{fdd1}';

/// A stretch of a paragraph.
#[derive(Clone, Copy)]
pub enum Span<'s> {
    Prose(&'s str),
    Code(&'s str),
    /// Plain text gives it the usual symbols.
    Formula(&'s str),
    /// Plain text leaves it as it is.
    Quoted(&'s str),
}

/// Our own wording, in which dollar signs enclose expressions.
pub fn with_formulas(wording: &str) -> String {
    wording.replace('$', FORMULA.encode_utf8(&mut [0; 4]))
}

/// An expression that is typeset where a format can do that, and otherwise stays as it is.
pub fn quoted(expression: impl Display) -> String {
    format!("{QUOTED}{expression}{QUOTED}")
}

/// The stretches between marks, each with whether it is inside a pair of them.
fn marked(text: &str, mark: char) -> Vec<(&str, bool)> {
    let is_paired =
        text.matches(mark).count().is_multiple_of(2) && !(mark == '`' && text.contains("``"));
    match is_paired {
        true => text
            .split(mark)
            .zip([false, true].into_iter().cycle())
            .collect(),
        false => vec![(text, false)],
    }
}

fn carved<'s>(spans: Vec<Span<'s>>, mark: char, inner: fn(&'s str) -> Span<'s>) -> Vec<Span<'s>> {
    let piece = |(text, is_inside)| {
        if is_inside {
            inner(text)
        } else {
            Span::Prose(text)
        }
    };
    let pieces = |span| match span {
        Span::Prose(text) => marked(text, mark).into_iter().map(piece).collect(),
        other => vec![other],
    };
    spans.into_iter().flat_map(pieces).collect()
}

/// Backticks mark code.
pub fn spans(paragraph: &str) -> Vec<Span<'_>> {
    let spans = carved(vec![Span::Prose(paragraph)], FORMULA, Span::Formula);
    carved(carved(spans, QUOTED, Span::Quoted), '`', Span::Code)
}

impl Span<'_> {
    pub fn plain(self) -> String {
        match self {
            Span::Prose(text) | Span::Quoted(text) => text.to_string(),
            Span::Code(code) => format!("`{code}`"),
            Span::Formula(expression) => tokens::parse(expression)
                .map_or_else(|| expression.to_string(), |nodes| plain::written(&nodes)),
        }
    }

    /// `None` unless it is an expression.
    pub fn html(self) -> Option<String> {
        let (Span::Formula(expression) | Span::Quoted(expression)) = self else {
            return None;
        };
        Some(format!(
            r#"<span class="math">{}</span>"#,
            html::written(&tokens::parse(expression)?)
        ))
    }

    /// With its dollar signs. `None` unless it is an expression whose every character TeX can set.
    pub fn tex(self, breaks: Breaks) -> Option<String> {
        let (Span::Formula(expression) | Span::Quoted(expression)) = self else {
            return None;
        };
        let tex = tex::written(
            &tokens::parse(expression).filter(|nodes| !nodes.is_empty())?,
            breaks,
        )?;
        Some(format!("${tex}$"))
    }
}

/// A paragraph for a screen.
pub fn plain(paragraph: &str) -> String {
    spans(paragraph).into_iter().map(Span::plain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expressions_get_the_usual_symbols() {
        for (expression, plain, tex) in [
            (
                "x xor y != 8*k + 4",
                "x ⊕ y ≠ 8k + 4",
                r"x \oplus y \ne 8 k + 4",
            ),
            (
                "floor(n * phi) >= abs(x - y)",
                "⌊nφ⌋ ≥ |x - y|",
                r"\lfloor n \varphi \rfloor \ge \vert x - y \vert",
            ),
            ("n / 2*k", "n / 2·k", r"n / 2 \cdot k"),
            ("1 + 3*n // 2", "1 + ⌊3n/2⌋", r"1 + \lfloor 3 n / 2 \rfloor"),
            ("2^n^2 * sqrt(2)", "2^n² · √2", r"2^{n^{2}} \cdot \sqrt{2}"),
            (
                "xs[i - 1]′ in {0, 2}",
                "xs[i - 1]′ ∈ {0, 2}",
                r"{\textrm{xs}_{i - 1}}' \in \lbrace 0 , 2 \rbrace",
            ),
            (
                "any(n > k for n in 1..)",
                "(∃n ≥ 1: n > k)",
                r"( \exists n \ge 1 \colon n > k )",
            ),
        ] {
            assert_eq!(Span::Formula(expression).plain(), plain);
            assert_eq!(
                Span::Formula(expression).tex(Breaks::Default),
                Some(format!("${tex}$"))
            );
        }
    }

    #[test]
    fn what_tex_cannot_set_stays_text() {
        for expression in ["куча(3)", "f(x", r"x \input y", "a $ b", ""] {
            assert_eq!(Span::Quoted(expression).tex(Breaks::Default), None);
            assert_eq!(plain(&quoted(expression)), expression);
        }
    }
}
