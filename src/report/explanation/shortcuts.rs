//! The independent parts of a board, set or graph, and mirror strategies.

use itertools::Itertools;

use super::sums::binary_columns;
use crate::answer::{Mirror, Reflection};
use crate::error::counted;
use crate::report::document::{Block, Cells};

pub fn parts(position: &str, parts: &[(String, i64)]) -> Vec<Block> {
    let lead = format!(
        "No move in {position} bears on more than one of these {}, so its value is the nim-sum of theirs. Write them in binary, and add each column without carrying:",
        counted(parts.len(), "part")
    );
    vec![Block::Text(lead), binary_columns(parts)]
}

pub fn mirror(position: &str, mirror: &Mirror, is_part: bool) -> Vec<Block> {
    let who = match &mirror.opening {
        Some(opening) => format!(
            "The first player starts with: {}. They then answer",
            opening.words
        ),
        None if is_part => format!("In {position}, the second player answers"),
        None => "The second player answers".to_string(),
    };
    let answer = match mirror.symmetry {
        Some(Reflection::HalfTurn) => "its image under a half turn of the board",
        Some(Reflection::TopToBottom) => "its mirror image, top to bottom",
        Some(Reflection::LeftToRight) => "its mirror image, left to right",
        Some(Reflection::FallingDiagonal) => "its mirror image in the diagonal from the top left",
        Some(Reflection::RisingDiagonal) => "its mirror image in the diagonal from the top right",
        None => "its partner in this table",
    };
    let value = if mirror.opening.is_some() {
        ""
    } else {
        ", and the value is 0"
    };
    let mut blocks = vec![Block::Text(format!(
        "{who} each move with {answer}. No move rules out its own answer, and after both, the moves that are left pair off as before. So there is always an answer: the other player runs out of moves first{value}."
    ))];
    if mirror.symmetry.is_none() {
        let more = (mirror.pair_count > mirror.pairs.len()).then(|| {
            vec![format!(
                "and {} more",
                mirror.pair_count - mirror.pairs.len()
            )]
        });
        let rows = mirror
            .pairs
            .iter()
            .map(|pair| pair.iter().cloned().collect_vec())
            .chain(more);
        blocks.push(Block::Table(Cells::with_words(
            &[0, 1],
            &["move", "partner"],
            rows,
        )));
    }
    blocks
}
