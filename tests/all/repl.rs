//! The REPL, through a pseudo-terminal.

use std::path::Path;
use std::process::Command;

use rexpect::session::{PtySession, spawn_command};

/// It runs in the folder that holds the history.
fn start(history: &Path) -> PtySession {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command
        .env("GRUNDY_HISTORY", history)
        .env("TERM", "xterm")
        .env("NO_COLOR", "1")
        .current_dir(history.parent().unwrap());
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
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&history.metadata().unwrap()) & 0o077,
        0
    );

    let terminal = &mut start(&history);
    enter(terminal, "\u{1b}[A");
    terminal.exp_string("0 * 7").unwrap();
    terminal.exp_string("`t` is not defined").unwrap();
}

#[test]
fn it_completes_hints_saves_and_loads() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.game");
    let terminal = &mut start(&folder.path().join("history"));
    for (keys, expected) in [
        ("1000 + g(wyth\t(4, 5))", "1006"),
        ("game slip {\rtake 1 frm n\r}", "`frm` was not expected"),
        ("let k = 2; take 1, k; 2000 + g(5)", "2002"),
        ("save mine.game", "Saved"),
        ("save mine.game\rn", "Nothing was saved"),
    ] {
        keys.split('\r').for_each(|line| enter(terminal, line));
        terminal.exp_string(expected).unwrap();
    }
    assert_eq!(
        crate::support::grundy(&["eval", "[k, g(5)]", "-f", file.to_str().unwrap()]).stdout,
        "[2, 2]\n"
    );
    for (text, command, question, expected) in [
        (
            "game gone { take 3 }",
            "load mi\t",
            "3000 + g(gone(3))",
            "3001",
        ),
        (
            "take 4",
            "reload",
            "4000 + g(4); gone",
            "`gone` is not defined",
        ),
    ] {
        std::fs::write(&file, text).unwrap();
        enter(terminal, command);
        terminal.exp_string("Loaded mine.game").unwrap();
        enter(terminal, question);
        terminal.exp_string(expected).unwrap();
    }
}

#[test]
fn a_terminal_gets_colour_hints_and_a_progress_bar() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command
        .env("GRUNDY_HISTORY", "")
        .env("TERM", "xterm")
        .env_remove("NO_COLOR");
    let terminal = &mut spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("\u{1b}[?2004h").unwrap();
    terminal.send("check wythoff(").unwrap();
    terminal.flush().unwrap();
    terminal.exp_string("\u{1b}[1;34mcheck").unwrap();
    terminal.exp_string("\u{1b}[2mx, y)").unwrap();
    terminal
        .send("1, 2) is P; sum(isqrt(k) for k in 1..10^11)\r")
        .unwrap();
    terminal.flush().unwrap();
    terminal.exp_string("left; Ctrl-C stops").unwrap();
    terminal.send_control('c').unwrap();
    terminal.exp_string("Interrupted").unwrap();
}

#[test]
fn watch_runs_again_when_an_import_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("sheet.game", "import \"base.game\"\n1000 + k");
    write("base.game", "let k = 1");
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command
        .args(["run", "--watch", "sheet.game"])
        .current_dir(&folder);
    let terminal = &mut spawn_command(command, Some(60_000)).unwrap();
    terminal.exp_string("1001").unwrap();
    write("base.game", "let k = 22");
    terminal.exp_string("1022").unwrap();
}

#[test]
fn a_clause_that_joins_a_rule_shows_the_whole_rule() {
    let folder = tempfile::tempdir().unwrap();
    let terminal = &mut start(&folder.path().join("history"));
    enter(terminal, "take 1, 3, 4, 5");
    enter(terminal, "take 1, 2, 6");
    for shown in [
        "joins the rule above",
        "  take 1, 3, 4, 5",
        "  take 1, 2, 6",
        "start afresh",
    ] {
        terminal.exp_string(shown).unwrap();
    }
    enter(terminal, "1000 + g(6)");
    terminal.exp_string("1006").unwrap();
    enter(terminal, "take 1, 2, 6");
    enter(terminal, "1000 + g(6)");
    assert!(!terminal.exp_string("1003").unwrap().contains("joins"));
}

#[test]
fn lines_that_are_typed_ahead_reach_the_prompt_and_the_match() {
    let folder = tempfile::tempdir().unwrap();
    let terminal = &mut start(&folder.path().join("history"));
    enter(
        terminal,
        "sum(isqrt(k) for k in 1..10^6)\r1000 + 1\rplay nim(3)\r3\r2000 + 2",
    );
    for expected in ["1001", "You win", "2002"] {
        terminal.exp_string(expected).unwrap();
    }
}

#[test]
fn redirected_output_holds_only_answers() {
    for kind in ["xterm", "dumb"] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command
            .args(["-c", r#"exec "$0" > answers"#, env!("CARGO_BIN_EXE_grundy")])
            .env("GRUNDY_HISTORY", "")
            .env("TERM", kind)
            .current_dir(&folder);
        let terminal = &mut spawn_command(command, Some(60_000)).unwrap();
        terminal.exp_string("Ctrl-D leaves").unwrap();
        terminal.exp_string("> ").unwrap();
        terminal.send("1000 + 1\rquit\r").unwrap();
        terminal.flush().unwrap();
        terminal.exp_eof().unwrap();
        assert_eq!(
            std::fs::read_to_string(folder.path().join("answers")).unwrap(),
            "1001\n"
        );
    }
}
