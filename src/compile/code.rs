//! Take-and-break codes, restated as the clauses that they stand for.

use std::fmt;

use num_rational::Ratio;

use crate::casts::Narrow;
use crate::error::{Error, Result};
use crate::ir::joined;
use crate::source::Span;

pub struct Code {
    /// The digit before the point, then one for each amount.
    digits: Vec<u32>,
    repeating: Vec<u32>,
}

impl Code {
    pub fn parse(literal: &Span) -> Result<Code> {
        let (whole, rest) = literal.text().split_once('.').unwrap_or_default();
        let first = match whole {
            "" | "0" => 0,
            "4" => 4,
            "8" => 8,
            "C" | "c" => 12,
            _ => return Err(decimal(literal)),
        };
        let (fixed, repeating) = rest.split_once('[').unwrap_or((rest, ""));
        let digits = |text: &str| {
            text.chars()
                .filter_map(|c| c.to_digit(16))
                .collect::<Vec<_>>()
        };
        let mut code = Code {
            digits: [vec![first], digits(fixed)].concat(),
            repeating: digits(repeating),
        };
        while code.repeating.is_empty() && code.digits.len() > 2 && code.digits.last() == Some(&0) {
            code.digits.pop();
        }
        Ok(code)
    }

    pub fn rules(&self) -> String {
        let piles = |digit: u32| joined((0..4).filter(|count| digit >> count & 1 == 1), ", ");
        let period = self.repeating.len();
        let mut text = String::from("game code {\n");
        for (amount, &digit) in self.digits.iter().chain(&self.repeating).enumerate() {
            let amounts = match amount < self.digits.len() {
                true => amount.to_string(),
                false if period == 1 => format!("{amount}.."),
                false => format!("{amount}.. step {period}"),
            };
            text += &match (amount, digit) {
                (_, 0) => continue,
                (0, _) => format!("  split into {}\n", piles(digit)),
                _ => format!("  take {amounts} then split into {}\n", piles(digit)),
            };
        }
        text + "}"
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |digits: &[u32]| joined(digits.iter().map(|digit| format!("{digit:X}")), "");
        write!(f, "{:X}.{}", self.digits[0], text(&self.digits[1..]))?;
        match self.repeating.is_empty() {
            true => Ok(()),
            false => write!(f, "[{}]", text(&self.repeating)),
        }
    }
}

/// The error for a literal with a point that is used as a number.
pub fn decimal(literal: &Span) -> Error {
    let (whole, decimals) = literal.text().split_once('.').unwrap_or_default();
    let numerator = format!("{whole}{decimals}").parse::<i64>().ok();
    let fraction = numerator
        .zip(10i64.checked_pow(decimals.len().narrow::<u32>()))
        .map(|(a, b)| Ratio::new(a, b));
    Error::input(format!(
        "`{}` is not a number: a point marks a take-and-break code",
        literal.text()
    ))
    .at(literal)
    .help(format!(
        "write an exact fraction such as `{}`; a code starts with 0, 4, 8 or C, as in `0.77`",
        fraction.unwrap_or(Ratio::new(3, 2))
    ))
}
