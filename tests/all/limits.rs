//! Past a limit comes a refusal, and a failed write loses nothing.

use grundy::Status;
use itertools::Itertools;

use crate::support::{grundy, grundy_in, run};

#[test]
fn what_cannot_fit_is_refused() {
    let doubled = |first: &str, step: &str| {
        format!(
            "let a = {first}; {} a == a",
            format!("let a = {step}; ").repeat(60)
        )
    };
    for text in [
        doubled("[1]", "[a, a]"),
        doubled("[1]", "a + a"),
        doubled("nim(1)", "a + a"),
        doubled("nim", "a + a"),
        "[1..10^12]".to_string(),
        "subsets([1..40])".to_string(),
        "sum(10^5 * nim(1) for k in 1..10^6)".to_string(),
        "g(0.6(10^10))".to_string(),
        "take 1 if popcount(n) > 0; g(10^9)".to_string(),
        "positions(wythoff(10^4, 10^4))".to_string(),
        format!("graph t {{ {0} -> {0} }}", (0..3000).join(", ")),
        "plot wythoff 10^5".to_string(),
    ] {
        let output = grundy(&["eval", "--memory", "64M", &text]);
        assert!(
            output.status == 3 && output.stderr.contains("memory limit of 64 MB"),
            "{}: {}",
            &text[..text.len().min(40)],
            output.stderr
        );
    }
}

#[test]
fn nesting_has_limits() {
    for wrap in [
        "[f(k - 1)]",
        "{f(k - 1)}",
        "replace([0], 1, f(k - 1))",
        "subtraction[[f(k - 1)]]",
    ] {
        let (status, printed) = run(&format!("let f(k) = if k == 0 then 0 else {wrap}; f(5000)"));
        assert!(
            status == Status::Undecided && printed.contains("nested more than"),
            "{wrap}: {printed}"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    for file in 0..70 {
        std::fs::write(
            folder.path().join(format!("{file}.game")),
            format!("import \"{}.game\"", file + 1),
        )
        .unwrap();
    }
    std::fs::write(folder.path().join("long.game"), "1\n".repeat(100_000)).unwrap();
    for (arguments, complaint) in [
        (&["0.game"][..], "imports are nested"),
        (&["long.game", "--memory", "8M"], "too long to read"),
    ] {
        let output = grundy_in(folder.path(), arguments, "");
        assert!(
            output.status == 3 && output.stderr.contains(complaint),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn a_picture_that_cannot_be_written_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.svg");
    std::fs::write(&old, "old").unwrap();
    let mut permissions = old.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&old, permissions).unwrap();
    for path in ["old.svg", "nowhere/new.svg"] {
        let output = grundy_in(folder.path(), &["plot", "nim", "--output", path], "");
        assert!(
            output.status == 2 && output.stderr.contains("cannot write"),
            "{}",
            output.stderr
        );
    }
    assert_eq!(
        (
            std::fs::read_to_string(old).unwrap().as_str(),
            folder.path().read_dir().unwrap().count()
        ),
        ("old", 1)
    );
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.svg"), "old").unwrap();
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" plot wythoff --output old.svg";
    let output = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_grundy")])
        .current_dir(&folder)
        .output()
        .unwrap();
    assert_eq!(
        output.status.code(),
        Some(2),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    assert_eq!(
        (
            std::fs::read_to_string(folder.path().join("old.svg"))
                .unwrap()
                .as_str(),
            folder.path().read_dir().unwrap().count()
        ),
        ("old", 1)
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    use std::process::{Command, Stdio};
    let mut child = Command::new(env!("CARGO_BIN_EXE_grundy"))
        .args(["table", "nim", "10^10", "--format", "csv"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(0), &b""[..])
    );
}
