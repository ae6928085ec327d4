//! What the fuzzers in `fuzz/` call. Work is limited in steps, so any hang is a loop that could
//! not be stopped.

use std::ops::ControlFlow;

use crate::report::{Format, Style};
use crate::{Session, Settings, syntax};

const STEPS: u64 = 300_000;
const MEMORY: usize = 32 << 20;

fn text(bytes: &[u8]) -> String {
    crate::cli::decode(bytes).unwrap_or_default()
}

pub fn parse(bytes: &[u8]) {
    let text = text(bytes);
    syntax::is_unfinished(&text);
    run_within(&text, 0);
}

pub fn run(bytes: &[u8]) {
    run_within(&text(bytes), STEPS);
}

fn run_within(text: &str, steps: u64) {
    let mut session = Session::new(Settings {
        memory_limit: MEMORY,
        ..Settings::default()
    });
    let mut moves: Vec<String> = text.lines().rev().take(4).map(String::from).collect();
    session.console = Some(Box::new(move || moves.pop()));
    let listener = |answer: crate::Answer| {
        answer.to_json();
        for format in [Format::Text, Format::Md, Format::Latex, Format::Csv] {
            answer.text(Style {
                format,
                ..Style::default()
            });
        }
        ControlFlow::Continue(())
    };
    let _ = session
        .engine
        .budget
        .clone()
        .attempt(steps, || Ok(session.run("fuzz.game", text, listener)));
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
