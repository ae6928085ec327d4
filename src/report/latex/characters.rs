//! Any character as LaTeX that compiles with no package, and is never a command of the user's.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Each symbol, followed by the name of its command in mathematics.
const MATH_SYMBOLS: &str = "\
    ⊕oplus ⊗otimes ⊖ominus →to ←gets ↔leftrightarrow ↦mapsto ↑uparrow ↓downarrow ⇒Rightarrow \
    ⇐Leftarrow ⇔Leftrightarrow ⇑Uparrow ⇓Downarrow ⟶longrightarrow ⟹Longrightarrow \
    ⟺Longleftrightarrow ·cdot ⋅cdot ×times ÷div ∗ast ⋆star ±pm ∓mp ≤le ≥ge ⩽le ⩾ge ≠ne \
    ≡equiv ≈approx ≅cong ∼sim ≪ll ≫gg ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq \
    ∪cup ∩cap ∖setminus ∅emptyset ∧wedge ∨vee ¬neg ∀forall ∃exists ⊢vdash ⊥bot ⊤top ∣mid \
    ∥parallel ‖Vert ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle √surd ∑Sigma ∏Pi ∞infty \
    ∂partial ′prime ⋯cdots ●bullet •bullet ○circ ∘circ △triangle ♠spadesuit ♣clubsuit \
    ♥heartsuit ♦diamondsuit ℓell ℵaleph αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon \
    ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho ςvarsigma σsigma τtau \
    υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi \
    ΨPsi ΩOmega";
/// With the accented letters, what LaTeX's default fonts have beyond ASCII.
const OTHER_LETTERS: &str = "ßæÆøØœŒłŁı–—‘’“”¡¿";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣ";
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵏˣ";
const OGONEK: char = '\u{328}';

fn command(c: char) -> Option<&'static str> {
    Some(match c {
        '\\' => r"\textbackslash{}",
        '{' => r"\{",
        '}' => r"\}",
        '$' => r"\$",
        '&' => r"\&",
        '#' | '█' => r"\#",
        '%' => r"\%",
        '_' => r"\_",
        '^' => r"\textasciicircum{}",
        '~' => r"\textasciitilde{}",
        '<' => r"$<$",
        '>' => r"$>$",
        '|' | '│' | '┤' => r"$|$",
        '[' => "{[}",
        ']' => "{]}",
        '*' => "{*}",
        '-' | '‐' | '─' | '└' | '┬' => "{-}",
        '"' => "''",
        '`' => r"\`{}",
        '\u{a0}' => "~",
        '…' => r"\dots{}",
        '−' => "$-$",
        '⁄' => "/",
        '„' => ",,",
        '«' => r"$\ll$",
        '»' => r"$\gg$",
        '°' => r"$^\circ$",
        '§' => r"$\S$",
        '≢' => r"$\not\equiv$",
        '∤' => r"$\not|$",
        '░' => ".",
        '▒' => ":",
        '▓' => "+",
        _ if c.is_control() => " ",
        _ => return None,
    })
}

fn is_in_default_fonts(c: char) -> bool {
    let mut parts = std::iter::once(c).nfd();
    let is_accented = ('À'..='ž').contains(&c)
        && parts.next().is_some_and(|base| base.is_ascii())
        && parts.all(|mark| mark != OGONEK);
    c.is_ascii() || is_accented || OTHER_LETTERS.contains(c)
}

fn math_symbol(c: char) -> Option<String> {
    let name = MATH_SYMBOLS
        .split(' ')
        .find_map(|entry| entry.strip_prefix(c))?;
    Some(format!(r"$\{name}$"))
}

/// What XeLaTeX and LuaLaTeX can show as it is, with a stand-in for pdfLaTeX.
fn with_stand_in(c: char, stand_in: &str) -> String {
    format!(r"\ifdefined\Umathcode {c}\else{{{stand_in}}}\fi{{}}")
}

fn written(c: char) -> String {
    let plain: String = std::iter::once(c)
        .nfkd()
        .filter(|&part| !is_combining_mark(part))
        .collect();
    match command(c) {
        Some(command) => command.to_string(),
        None if is_in_default_fonts(c) => c.to_string(),
        None if let Some(symbol) = math_symbol(c) => symbol,
        None if SUBSCRIPTS.contains(c) => format!(r"\textsubscript{{{}}}", escaped(&plain)),
        None if SUPERSCRIPTS.contains(c) => format!(r"\textsuperscript{{{}}}", escaped(&plain)),
        // Forms such as `ℕ`, `½` and full-width letters.
        None if std::iter::once(c).nfd().eq([c]) && !plain.is_empty() && !plain.contains(c) => {
            escaped(&plain)
        }
        None if c.is_alphabetic() && plain.is_ascii() => with_stand_in(c, &escaped(&plain)),
        None => {
            with_stand_in(c, &format!("[U+{:04X}]", u32::from(c))) + r"\hfil\allowbreak\hfilneg{}"
        }
    }
}

pub fn escaped(text: &str) -> String {
    let mut result = String::new();
    for c in text.chars() {
        if c.is_ascii_alphanumeric() {
            result.push(c)
        } else {
            result += &written(c)
        }
    }
    result
}

/// For typewriter type, where spaces count and a symbol must be as wide as a letter.
pub fn escaped_in_columns(line: &str) -> String {
    let column = |c: char| match written(c) {
        _ if c == ' ' => r"\ ".to_string(),
        symbol if symbol.starts_with('$') => format!(r"\makebox[.5em]{{{symbol}}}"),
        other => other,
    };
    line.chars().map(column).collect()
}

/// About how wide a text is, in tenths of a digit.
pub fn width(text: &str) -> usize {
    let width = |c: char| match c {
        ' ' | '\u{a0}' | ',' | '.' | ':' | ';' | 'i' | 'l' | 'j' | 'f' | '[' | ']' | '-' => 7,
        '(' | ')' | 't' | 'r' | 's' => 8,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | '{' | '}' | '_' | '·' => 10,
        'a'..='z' if c != 'm' && c != 'w' => 12,
        '…' => 27,
        _ if !c.is_ascii() && written(c).contains("[U+") => 90,
        _ => 18,
    };
    text.chars().map(width).sum()
}
