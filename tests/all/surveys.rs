//! `grundy period` on many games, and `--store`.

use std::path::Path;

use crate::support::{files_in, grundy, grundy_in, root};

#[test]
fn rows_come_in_order_on_any_count_of_threads() {
    let list = "0.77\n\n# a comment\n0.6\ntake 1, 3\nwythoff\n0.137\r\n";
    let survey = |threads| {
        grundy_in(
            root(),
            &[
                "period",
                "--format",
                "csv",
                "--max-heap",
                "2000",
                "--threads",
                threads,
            ],
            list,
        )
    };
    let (one, three) = (survey("1"), survey("3"));
    assert_eq!(
        one.stdout.lines().skip(1).collect::<Vec<_>>(),
        [
            "0.77,12,71,0,true,,,,",
            "0.6,,,,false,2001,,,",
            "\"take 1, 3\",2,0,0,true,,,,",
            "0.137,34,52,0,true,,,,"
        ]
    );
    assert!(
        one.status == 2 && one.stderr.contains("`wythoff` is not a game with one pile"),
        "{}",
        one.stderr
    );
    assert_eq!(
        (one.stdout, one.stderr, one.status),
        (three.stdout, three.stderr, three.status)
    );
}

#[test]
fn each_game_has_its_own_time_limit() {
    let output = grundy(&[
        "period",
        "0.6",
        "0.77",
        "--timeout",
        "1",
        "--threads",
        "1",
        "--json",
    ]);
    let proved: Vec<_> = output
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["proved"].clone())
        .collect();
    assert_eq!(
        (output.status, proved),
        (3, vec![false.into(), true.into()])
    );
}

fn ask_with_store(store: &Path, statements: &str) -> (String, String) {
    let output = grundy(&[
        "eval",
        statements,
        "--verbose",
        "--store",
        store.to_str().unwrap(),
    ]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    (output.stdout, output.stderr)
}

#[test]
fn a_store_resumes_by_the_rules_and_never_trusts_a_damaged_file() {
    let store = tempfile::tempdir().unwrap();
    let expected = grundy(&["eval", "g(0.6(5000))"]).stdout;
    ask_with_store(store.path(), "g(0.6(9000))");
    let (value, methods) = ask_with_store(
        store.path(),
        "game mine { take 1 then split into 1, 2 }; g(5000)",
    );
    assert!(
        value == expected && methods.contains("(9001 cells)"),
        "{methods}"
    );
    assert!(
        !ask_with_store(
            store.path(),
            "game mine { take 1 then split into 0, 2 }; g(500)"
        )
        .1
        .contains("9001")
    );

    let [file] = &files_in(store.path(), "table")[..] else {
        panic!("one table is long enough to be saved")
    };
    let mut bytes = std::fs::read(file).unwrap();
    bytes[3000] ^= 1;
    std::fs::write(file, bytes).unwrap();
    let (value, complaint) = ask_with_store(store.path(), "g(0.6(5000))");
    assert!(
        value == expected && complaint.contains("is damaged"),
        "{complaint}"
    );
    assert!(
        !ask_with_store(store.path(), "g(0.6(5000))")
            .1
            .contains("damaged")
    );
}

#[test]
fn a_stopped_run_keeps_its_table() {
    let store = tempfile::tempdir().unwrap();
    let output = grundy(&[
        "period",
        "0.6",
        "--timeout",
        "1",
        "--store",
        store.path().to_str().unwrap(),
    ]);
    assert_eq!(
        (output.status, files_in(store.path(), "table").len()),
        (3, 1)
    );
}

/// Every later release must still open the files in `tables/`.
#[test]
fn tables_of_format_1_open() {
    let store = tempfile::tempdir().unwrap();
    for file in files_in(&root().join("tests/all/tables"), "table") {
        std::fs::copy(&file, store.path().join(file.file_name().unwrap())).unwrap();
    }
    let statements = include_str!("tables/questions.game").replace("2000", "20");
    let (values, methods) = ask_with_store(store.path(), &statements);
    let sizes: Vec<_> = methods
        .lines()
        .filter_map(|line| line.rsplit_once('('))
        .map(|(_, size)| size)
        .collect();
    assert_eq!(
        (values, sizes),
        (
            grundy(&["eval", &statements]).stdout,
            vec!["2001 cells)", "2048 cells)", "2317 cells)", "2001 cells)"]
        )
    );
}

/// A run that has worked out a table of 5,001 values, and is busy with `rest`.
fn waiting_run(store: &Path, rest: &str) -> std::process::Child {
    use std::io::BufRead;
    use std::process::{Command, Stdio};
    let mut child = Command::new(env!("CARGO_BIN_EXE_grundy"))
        .args(["eval", &format!("g(0.6(5000)); {rest}"), "--store"])
        .arg(store)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut output = std::io::BufReader::with_capacity(1, child.stdout.as_mut().unwrap());
    output.read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn a_short_table_never_replaces_a_longer_one() {
    let store = tempfile::tempdir().unwrap();
    let slow = waiting_run(store.path(), "play nim(1); g(0.6(6000))");
    ask_with_store(store.path(), "g(0.6(30000))");
    assert!(slow.wait_with_output().unwrap().status.success());
    let (_, methods) = ask_with_store(store.path(), "g(0.6(20))");
    assert!(methods.contains("(30001 cells)"), "{methods}");
}

#[cfg(unix)]
#[test]
fn a_request_to_end_saves_the_tables() {
    use std::os::unix::process::ExitStatusExt;
    let store = tempfile::tempdir().unwrap();
    let mut child = waiting_run(store.path(), "sum(isqrt(k) for k in 1..10^11)");
    let kill = ["-c", &format!("kill -TERM {}", child.id())];
    std::process::Command::new("sh")
        .args(kill)
        .status()
        .unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(15));
    assert!(
        ask_with_store(store.path(), "g(0.6(20))")
            .1
            .contains("(5001 cells)")
    );
}

#[test]
fn only_the_drafts_of_dead_writers_are_swept() {
    let store = tempfile::tempdir().unwrap();
    let files =
        [".grundy-dead.tmp", ".grundy-live.tmp", "mine.tmp"].map(|name| store.path().join(name));
    files
        .iter()
        .for_each(|file| std::fs::write(file, "").unwrap());
    let live = std::fs::File::open(&files[1]).unwrap();
    live.lock().unwrap();
    ask_with_store(store.path(), "1");
    assert_eq!(files.map(|file| file.exists()), [false, true, true]);
}
