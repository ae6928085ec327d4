//! Mathematics as HTML that can break across lines: letters in italics, with powers and indices.

use super::plain::{brackets, symbol};
use super::tokens::{Kind, Node, exponent, is_index};
use crate::report::html::escaped;

pub fn written(nodes: &[Node]) -> String {
    let (mut html, mut place) = (String::new(), 0);
    while let Some(node) = nodes.get(place) {
        html += if node.is_spaced { " " } else { "" };
        html += &match &node.kind {
            Kind::Word(word) if word.chars().count() == 1 => format!("<var>{word}</var>"),
            Kind::Word(text) | Kind::Number(text) => escaped(text),
            Kind::Symbol('^') if let Some((shown, length)) = exponent(nodes, place) => {
                place += length;
                format!("<sup>{}</sup>", written(shown))
            }
            Kind::Symbol('-') => "−".to_string(),
            Kind::Symbol(other) => escaped(&symbol(*other)),
            Kind::Group(_, inner) if is_index(nodes, place) => {
                format!("<sub>{}</sub>", written(inner))
            }
            Kind::Group(bracket, inner) => {
                let (open, close) = brackets(*bracket, inner);
                format!("{open}{}{close}", written(inner))
            }
        };
        place += 1;
    }
    html
}
