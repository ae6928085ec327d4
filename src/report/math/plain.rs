//! Mathematics for a screen.

use super::tokens::{Bracket, Kind, Node, spelling};

pub fn written(nodes: &[Node]) -> String {
    let node = |node: &Node| {
        let text = match &node.kind {
            Kind::Number(text) | Kind::Word(text) => text.clone(),
            Kind::Symbol(other) => symbol(*other),
            Kind::Group(bracket, inner) => {
                let (open, close) = brackets(*bracket, inner);
                format!("{open}{}{close}", written(inner))
            }
        };
        if node.is_spaced {
            format!(" {text}")
        } else {
            text
        }
    };
    let mut pieces: Vec<String> = nodes.iter().map(node).collect();
    for place in 1..pieces.len() {
        if pieces[place - 1] == "^"
            && pieces[place] == "2"
            && pieces.get(place + 1).is_none_or(|next| next != "^")
        {
            (pieces[place - 1], pieces[place]) = ("²".to_string(), String::new());
        }
    }
    pieces.concat()
}

pub fn symbol(symbol: char) -> String {
    spelling(symbol).map_or_else(|| symbol.to_string(), String::from)
}

pub fn brackets(bracket: Bracket, inner: &[Node]) -> (&'static str, &'static str) {
    match bracket {
        Bracket::Round => ("(", ")"),
        Bracket::Square => ("[", "]"),
        Bracket::Curly => ("{", "}"),
        Bracket::Floor => ("⌊", "⌋"),
        Bracket::Ceiling => ("⌈", "⌉"),
        Bracket::Bars => ("|", "|"),
        Bracket::Root if inner.len() == 1 => ("√", ""),
        Bracket::Root => ("√(", ")"),
    }
}
