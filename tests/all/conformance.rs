//! The conformance files and published values, which live beside the repository in `../shared`.
//! Run them with `cargo test --release -- --ignored conformance`.

use std::path::PathBuf;

use serde_json::{Value as Json, json};

use crate::support::{files_in, grundy, root};

fn shared(path: &str) -> PathBuf {
    root().join("../shared").join(path)
}

/// The rows of a table, without its comments and its header.
fn rows(path: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(shared(path)).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#')).skip(1);
    let rows: Vec<Vec<String>> = lines
        .map(|line| line.split('\t').map(String::from).collect())
        .collect();
    assert!(!rows.is_empty());
    rows
}

#[test]
#[ignore = "needs ../shared"]
fn every_file_passes() {
    for path in files_in(&shared("conformance"), "game") {
        let output = grundy(&["check", path.to_str().unwrap()]);
        assert!(
            output.status == 0 && output.stdout.ends_with(" 0 failed\n"),
            "{}: {}{}",
            path.display(),
            output.stdout,
            output.stderr
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_error_is_as_specified() {
    for row in rows("conformance/errors.tsv") {
        let output = grundy(&["eval", "--memory", "512M", "--timeout", "4", &row[0]]);
        let (printed, pattern) = (
            output.stdout + &output.stderr,
            regex::Regex::new(&format!("(?i){}", row[2])).unwrap(),
        );
        assert!(
            output.status.to_string() == row[1] && pattern.is_match(&printed),
            "{row:?}: status {}\n{printed}",
            output.status
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn published_periods_are_reproduced() {
    for row in rows("data/octal-periods.tsv") {
        let [period, preperiod, saltus] =
            [1, 2, 3].map(|column| row[column].parse::<i64>().unwrap());
        if period + preperiod < 50_000 {
            let answer: Json =
                serde_json::from_str(&grundy(&["period", &row[0], "--json"]).stdout).unwrap();
            assert_eq!(
                json!([answer["period"], answer["preperiod"], answer["saltus"]]),
                json!([period, preperiod, saltus]),
                "{}",
                row[0]
            );
        }
    }
}
