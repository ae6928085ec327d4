//! Mathematics for a screen.

use super::tokens::{Bracket, Kind, Node, spelling};

pub fn written(nodes: &[Node]) -> String {
    let node = |node: &Node| {
        let text = match &node.kind {
            Kind::Number(text) | Kind::Word(text) => text.clone(),
            Kind::Symbol(symbol) => {
                spelling(*symbol).map_or_else(|| symbol.to_string(), String::from)
            }
            Kind::Group(bracket, inner) => {
                let (open, close) = match bracket {
                    Bracket::Round => ("(", ")"),
                    Bracket::Square => ("[", "]"),
                    Bracket::Curly => ("{", "}"),
                    Bracket::Floor => ("⌊", "⌋"),
                    Bracket::Ceiling => ("⌈", "⌉"),
                    Bracket::Bars => ("|", "|"),
                    Bracket::Root if inner.len() == 1 => ("√", ""),
                    Bracket::Root => ("√(", ")"),
                };
                format!("{open}{}{close}", written(inner))
            }
        };
        if node.is_spaced {
            format!(" {text}")
        } else {
            text
        }
    };
    nodes.iter().map(node).collect()
}
