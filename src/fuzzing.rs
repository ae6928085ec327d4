//! What the fuzzers in `fuzz/` call. Work is limited in steps, so any hang is a loop that could
//! not be stopped.

use std::ops::ControlFlow;

use crate::report::Format;
use crate::{Session, Settings};

const MOST_REPORTS: u32 = 12;
const MEMORY: usize = 32 << 20;

pub fn parse(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    crate::Completeness::of(&text);
    Session::default()
        .analyse("fuzz.game", &text)
        .vocabulary
        .tokens(&text);
}

pub fn run(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (mut moves, mut reports): (Vec<String>, u32) =
        (text.lines().rev().take(4).map(String::from).collect(), 0);
    let observer = move |_| {
        reports += 1;
        if reports < MOST_REPORTS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let mut session = Session::new(Settings {
        memory_limit: MEMORY,
        console: Some(Box::new(move || moves.pop())),
        observer: Some(Box::new(observer)),
        ..Settings::default()
    });
    session.run("fuzz.game", &text, |answer| {
        for format in [
            Format::Text,
            Format::Json,
            Format::Markdown,
            Format::Latex,
            Format::Csv,
        ] {
            answer.render(format.into());
        }
        ControlFlow::Continue(())
    });
}

/// The bytes stand for a saved table's cells, under a right header and checksum, and then for a whole file.
pub fn saved_table(bytes: &[u8]) {
    const GAMES: [&str; 6] = [
        "0.6",
        "game t { take 1, 4, 40 }",
        "game t { take squares }",
        "game t { take 1..n/2 }",
        "game t { take odd; require n != 5 }",
        "game t { take digits(n) }",
    ];
    if let Some((&choice, cells)) = bytes.split_first() {
        crate::solve::resume_from(
            &crate::testing::game(GAMES[usize::from(choice / 2) % GAMES.len()]),
            choice % 2 == 0,
            cells,
        );
    }
}
