//! The P-positions on a position's row, column and diagonal. Dollar signs enclose expressions.

use super::reasons::text;
use crate::answer::{Multiple, Pair, PairLine, Pairing};
use crate::report::document::Block;
use crate::report::math::with_formulas;
use crate::report::outline::Line;

impl Pairing {
    fn larger_slope(&self) -> String {
        if self.slope == "phi" {
            "phi^2".to_string()
        } else {
            format!("({} + {})", self.slope, self.gap)
        }
    }

    fn worked_out(&self, line: &PairLine) -> String {
        let slopes = [self.slope.clone(), self.larger_slope()];
        match line {
            PairLine::Diagonal { index, product } => {
                format!(
                    "With the difference {}: $n == {index}$, and ${index} * {} == {product}$",
                    index * i128::from(self.gap),
                    slopes[0]
                )
            }
            PairLine::Kept { name, size: 0, .. } => format!("With ${name} == 0$: $n == 0$"),
            PairLine::Kept { name, size, tries } => {
                let tried = |which: usize| {
                    let (
                        Multiple {
                            quotient,
                            index,
                            product,
                        },
                        slope,
                    ) = (&tries[which], &slopes[which]);
                    format!("${size} / {slope} == {quotient}$ and ${index} * {slope} == {product}$")
                };
                let found = match tries.len() {
                    1 => format!("{}, so {size} is the smaller", tried(0)),
                    _ => format!(
                        "{}, which skips {size}; {}, so {size} is the larger",
                        tried(0),
                        tried(1)
                    ),
                };
                format!(
                    "With ${name} == {size}$: {found} number for $n == {}$",
                    tries[tries.len() - 1].index
                )
            }
        }
    }
}

pub fn blocks(pairing: &Pairing) -> Vec<Block> {
    let line = |Pair {
                    line,
                    numbers: [x, y],
                    is_reached,
                }: &Pair| {
        let verdict = match is_reached {
            None => "",
            Some(true) => ", which a move reaches",
            Some(false) => ", which no move reaches",
        };
        Line::prose(
            1,
            with_formulas(&format!(
                "{}. The pair is $({x}, {y})${verdict}.",
                pairing.worked_out(line)
            )),
        )
    };
    let difference = if pairing.gap == 1 {
        "n".to_string()
    } else {
        format!("{}*n", pairing.gap)
    };
    let lead = format!(
        "It is proved that the P-positions are the pairs $(floor(n * {}), floor(n * {}))$, either way round, whose numbers differ by ${difference}$. \
         Each number stands in just one.",
        pairing.slope,
        pairing.larger_slope()
    );
    vec![
        text(lead),
        Block::Outline(pairing.pairs.iter().map(line).collect()),
    ]
}
