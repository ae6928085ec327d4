//! One student's marks.

use super::document::Block;
use super::export::{csv_text, text_cell};
use super::outline::Line;
use crate::answer::{Mark, Marks};

fn word(mark: &Mark) -> &'static str {
    match mark.right {
        Some(true) => "right",
        Some(false) => "wrong",
        None => "not marked",
    }
}

/// A student's text must not forge a line of the marks, or steer a terminal.
fn on_one_line(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || ['\u{2028}', '\u{2029}'].contains(&c),
        " ",
    )
}

pub fn block(marks: &Marks) -> Block {
    let line = |mark: &Mark| {
        let answer = Some(mark.answer.trim())
            .filter(|answer| !answer.is_empty())
            .map(|answer| format!(" [{answer}]"))
            .unwrap_or_default();
        let remark = if mark.right == Some(true) {
            String::new()
        } else {
            format!("  {}", mark.remark)
        };
        Line::whole(
            1,
            on_one_line(&format!(
                "{}. {}{answer}{remark}",
                mark.question,
                word(mark)
            )),
        )
    };
    let head = Line::whole(
        0,
        on_one_line(&format!(
            "{} (version {}): {} of {}",
            marks.name, marks.seed, marks.score, marks.out_of
        )),
    );
    Block::Outline(
        std::iter::once(head)
            .chain(marks.answers.iter().map(line))
            .collect(),
    )
}

pub fn csv_heading(marks: &Marks) -> String {
    let own = marks.answers.iter().flat_map(|mark| {
        [
            mark.question.to_string(),
            format!("remark {}", mark.question),
        ]
    });
    csv_text([["name", "seed", "score", "out_of"]
        .map(String::from)
        .into_iter()
        .chain(own)
        .collect()])
}

pub fn csv(marks: &Marks) -> String {
    let totals = [
        text_cell(&marks.name),
        marks.seed.to_string(),
        marks.score.to_string(),
        marks.out_of.to_string(),
    ];
    let own = marks.answers.iter().flat_map(|mark| {
        [
            mark.right
                .map(|right| u8::from(right).to_string())
                .unwrap_or_default(),
            text_cell(&mark.remark),
        ]
    });
    csv_text([totals.into_iter().chain(own).collect()])
}
