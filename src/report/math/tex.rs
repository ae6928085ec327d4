//! Mathematics as TeX that needs no package, and that Markdown's renderers know too.

use super::tokens::{Bracket, Kind, Node, RANGE, exponent, is_index};

/// Each symbol, followed by its command.
const SYMBOLS: &str = r"⊕\oplus ⊗\otimes ≠\ne ≤\le ≥\ge ·\cdot ×\times ⇒\Rightarrow ⇔\Leftrightarrow φ\varphi ∈\in ∉\notin ∃\exists ∀\forall :\colon …\ldots %\bmod →\to |\mid";

/// Where a line may end inside a formula.
#[derive(Clone, Copy, PartialEq)]
pub enum Breaks {
    /// Where the renderer likes.
    Default,
    /// Also after a comma or a word, as a page needs.
    Freely,
}

fn upright(word: &str) -> Option<String> {
    word.is_ascii()
        .then(|| format!(r"\textrm{{{}}}", word.replace('_', r"\_")))
}

fn name(word: &str) -> Option<String> {
    let (letter, digits) = word
        .split_at_checked(1)
        .filter(|(letter, _)| *letter != "_")
        .unwrap_or(("", word));
    match digits {
        "" => Some(letter.to_string()),
        _ if !letter.is_empty() && digits.chars().all(|c| c.is_ascii_digit()) => {
            Some(format!("{{{letter}_{{{digits}}}}}"))
        }
        _ => upright(word),
    }
}

fn symbol(symbol: char) -> Option<String> {
    match symbol {
        RANGE => Some(r"{.}{.}".to_string()),
        _ if "=<>+-/,.;".contains(symbol) => Some(symbol.to_string()),
        _ => SYMBOLS
            .split(' ')
            .find_map(|entry| entry.strip_prefix(symbol))
            .map(String::from),
    }
}

fn group(bracket: Bracket, inner: String) -> String {
    let (open, close) = match bracket {
        Bracket::Round => ("(", ")"),
        Bracket::Square => (r"\lbrack", r"\rbrack"),
        Bracket::Curly => (r"\lbrace", r"\rbrace"),
        Bracket::Floor => (r"\lfloor", r"\rfloor"),
        Bracket::Ceiling => (r"\lceil", r"\rceil"),
        Bracket::Bars => (r"\vert", r"\vert"),
        Bracket::Root => return format!(r"\sqrt{{{inner}}}"),
    };
    format!("{open} {inner} {close}")
}

pub fn written(nodes: &[Node], breaks: Breaks) -> Option<String> {
    let (mut pieces, mut place) = (Vec::<String>::new(), 0);
    let may_break = if breaks == Breaks::Freely {
        r"\allowbreak"
    } else {
        ""
    };
    while let Some(node) = nodes.get(place) {
        let piece = match &node.kind {
            Kind::Word(_) if node.is_word("mod") => r"\bmod".to_string(),
            Kind::Word(word) if node.is_joining_word() => {
                let before = if place == 0 || nodes[place - 1].is_joining_word() {
                    ""
                } else {
                    " "
                };
                upright(&format!("{before}{word} "))? + may_break
            }
            Kind::Word(word) => name(word)?,
            Kind::Number(number) if number.chars().all(|c| c.is_ascii_digit() || c == '.') => {
                number.clone()
            }
            Kind::Number(code) => upright(code)?,
            Kind::Symbol('^') => {
                let (bare, length) = exponent(nodes, place)?;
                place += length;
                let base = pieces.pop()?;
                let base = if base.contains(['^', '\'']) {
                    format!("{{{base}}}")
                } else {
                    base
                };
                format!("{base}^{{{}}}", written(bare, Breaks::Default)?)
            }
            Kind::Symbol('′') => format!("{{{}}}'", pieces.pop()?),
            Kind::Symbol(',') => format!(",{may_break}"),
            Kind::Symbol(other) => symbol(*other)?,
            Kind::Group(_, inner) if is_index(nodes, place) => {
                format!("{}_{{{}}}", pieces.pop()?, written(inner, Breaks::Default)?)
            }
            Kind::Group(bracket, inner) => group(*bracket, written(inner, breaks)?),
        };
        pieces.push(piece);
        place += 1;
    }
    Some(pieces.join(" "))
}
