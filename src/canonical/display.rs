//! A value in its shortest usual form, which reads back as itself unless it has had to be shortened.

use std::fmt;

use itertools::Itertools;

use super::{Algebra, Canonical, Dyadic, Shape, Simple};
use crate::budget::Budget;
use crate::limits;

/// About how long a value is once it is shortened.
const SHORTENED_LENGTH: usize = 240;

impl fmt::Display for Simple {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrow = if self.ups > 0 { "↑" } else { "↓" };
        let terms = [
            (self.number != Dyadic::ZERO || self.is_number()).then(|| self.number.to_string()),
            match self.ups.abs() {
                0 => None,
                1 => Some(arrow.to_string()),
                count => Some(format!("{count}*{arrow}")),
            },
            match self.star {
                0 => None,
                1 => Some("*".to_string()),
                size => Some(format!("*{size}")),
            },
        ];
        write!(f, "{}", terms.iter().flatten().format(" + "))
    }
}

/// The `x` of `{x | -x}`.
fn switched(value: &Canonical) -> Option<&Canonical> {
    let Shape::Braces([left, right]) = &value.0.shape else {
        return None;
    };
    let ([left], [right], [high, low]) = (&left[..], &right[..], value.stops()) else {
        return None;
    };
    let is_opposite = || {
        Algebra::with(&Budget::default(), |algebra| algebra.negate(left))
            .is_ok_and(|negative| negative == *right)
    };
    (high == -low && is_opposite()).then_some(left)
}

/// Braces deeper than `depth` become dots. Fails once the text is longer than `most`.
fn write(value: &Canonical, depth: usize, most: usize, text: &mut String) -> Option<()> {
    match &value.0.shape {
        Shape::Simple(simple) => *text += &simple.to_string(),
        Shape::Braces(_) if depth == 0 => text.push('…'),
        _ if let Some(size) = switched(value) => {
            // `±` takes a product or a quotient, but not a sum.
            let is_sum = size
                .simple()
                .is_some_and(|simple| simple.to_string().contains(" + "));
            *text += if is_sum { "±(" } else { "±" };
            write(size, depth - 1, most, text)?;
            text.extend(is_sum.then_some(')'));
        }
        Shape::Braces(sides) => {
            for (side, opening) in sides.iter().zip(["{", " | "]) {
                for (place, option) in side.iter().enumerate() {
                    *text += if place == 0 { opening } else { ", " };
                    write(option, depth - 1, most, text)?;
                }
            }
            text.push('}');
        }
    }
    (text.len() <= most).then_some(())
}

impl Canonical {
    fn written(&self, depth: usize, most: usize) -> Option<String> {
        let mut text = String::new();
        write(self, depth, most, &mut text).map(|()| text)
    }

    /// In about `most` bytes, with `…` for the inner braces if need be.
    pub fn shortened(&self, most: usize) -> String {
        let tries = (1..=self.depth().clamp(1, limits::BRACKET_DEPTH / 2))
            .map_while(|depth| self.written(depth, most));
        tries.last().unwrap_or_else(|| {
            self.simple()
                .map_or("{… | …}".to_string(), |simple| simple.to_string())
        })
    }
}

impl fmt::Display for Canonical {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // What is deeper could not be read back inside a call or a list.
        let whole = (self.depth() + 4 <= limits::BRACKET_DEPTH)
            .then(|| self.written(self.depth(), limits::PRINTED_VALUE));
        f.write_str(
            &whole
                .flatten()
                .unwrap_or_else(|| self.shortened(SHORTENED_LENGTH)),
        )
    }
}
