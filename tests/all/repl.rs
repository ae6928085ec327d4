//! The REPL, through a pseudo-terminal.

use std::path::Path;
use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

fn start(history: &Path) -> PtySession {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command
        .env("GRUNDY_HISTORY", history)
        .env("TERM", "xterm")
        .env("NO_COLOR", "1");
    let mut terminal = spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("Ctrl-D leaves").unwrap();
    terminal
}

/// Waits until the line editor has the terminal, which it shows by turning on bracketed paste.
fn enter(terminal: &mut PtySession, keys: &str) {
    terminal.exp_string("\u{1b}[?2004h").unwrap();
    terminal.send(&format!("{keys}\r")).unwrap();
    terminal.flush().unwrap();
}

#[test]
fn it_survives_errors_and_interrupts_and_keeps_its_history() {
    let folder = tempfile::tempdir().unwrap();
    let history = folder.path().join("history");
    let terminal = &mut start(&history);
    for line in ["game t {", "take 1,", "", "2", "}", "1000 + g(5)"] {
        enter(terminal, line);
    }
    terminal.exp_string("1002").unwrap();
    enter(terminal, "game t { take 1 }; oops");
    terminal.exp_string("is not defined").unwrap();
    enter(terminal, "take");
    terminal.exp_string("needs an amount").unwrap();
    enter(terminal, "4000 + 4; sum(isqrt(k) for k in 1..10^10)");
    terminal.exp_string("4004").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_string("Interrupted").unwrap();
    enter(terminal, "2000 + g(t(5)) + 0 * 7");
    terminal.exp_string("2002").unwrap();
    enter(terminal, "quit");
    terminal.exp_eof().unwrap();

    let terminal = &mut start(&history);
    enter(terminal, "\u{1b}[A");
    terminal.exp_string("0 * 7").unwrap();
    terminal.exp_string("`t` is not defined").unwrap();
}
