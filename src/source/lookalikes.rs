//! Characters from word processors, PDFs and other keyboards, as the grammar knows them.

use unicode_normalization::UnicodeNormalization;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

fn spelling(c: char) -> Option<&'static str> {
    Some(match c {
        '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{2069}'
        | '\u{feff}'
        | '\u{ad}' => "",
        '、' => ",",
        '‐' | '‑' | '‒' | '—' => "−",
        '∗' | '✕' | '∙' => "*",
        '÷' | '∕' | '⁄' => "/",
        '⩽' | '≦' => "≤",
        '⩾' | '≧' => "≥",
        '⟶' | '➔' | '\u{f0e0}' => "→",
        '⨁' => "⊕",
        '‥' => "..",
        'ϕ' => "φ",
        '½' => "(1/2)",
        '⌊' => " floor(",
        '⌈' => " ceil(",
        '⌋' | '⌉' => ")",
        '∧' => " and ",
        '∨' => " or ",
        '¬' => " not ",
        '⇒' | '⟹' => " implies ",
        '⇔' | '⟺' => " iff ",
        '∣' => " divides ",
        '∖' => " except ",
        _ => return None,
    })
}

/// Full-width forms, ligatures, and the letters of mathematical fonts.
fn is_styled(c: char) -> bool {
    matches!(c, '！'..='～' | 'ﬀ'..='ﬆ' | '\u{1d400}'..='\u{1d7ff}' | 'ℎ' | '\u{37e}')
}

/// A stretch of text that is neither a comment nor in quotes.
pub fn plain(code: &str) -> String {
    let (mut result, mut previous) = (String::with_capacity(code.len()), ' ');
    for c in code.nfc() {
        match (
            spelling(c),
            SUPERSCRIPTS.chars().position(|digit| digit == c),
        ) {
            (Some(text), _) => result += text,
            (_, Some(digit)) => {
                result += &format!(
                    "{}{digit}",
                    if SUPERSCRIPTS.contains(previous) {
                        ""
                    } else {
                        "^"
                    }
                )
            }
            _ if is_styled(c) => result.extend(std::iter::once(c).nfkc()),
            _ if c.is_whitespace() && !matches!(c, '\n' | '\t') => result.push(' '),
            _ => result.push(c),
        }
        previous = c;
    }
    result
}
