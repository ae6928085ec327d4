//! The conformance files, which live beside the repository in `../shared`.
//! Run them with `cargo test --release -- --ignored conformance`.

use crate::arguments::assert_facts_hold;
use crate::support::{answers, files_in, grundy, grundy_in, shared, shared_rows};

#[test]
#[ignore = "needs ../shared"]
fn every_file_passes() {
    for path in files_in(&shared("conformance"), "game").into_iter().chain(
        [
            "cases/boards.game",
            "cases/partizan.game",
            "cases/counting.game",
        ]
        .map(shared),
    ) {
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

/// Each row is statements, the statuses that are allowed, and a pattern for either stream.
fn assert_rows_hold(table: &str) {
    for row in shared_rows(table) {
        let output = grundy(&["eval", "--memory", "512M", "--timeout", "4", &row[0]]);
        let (status, pattern) = (
            output.status.to_string(),
            regex::Regex::new(&format!("(?i){}", row[2])).unwrap(),
        );
        let printed = output.stdout + &output.stderr;
        assert!(
            row[1].split(' ').any(|allowed| allowed == status) && pattern.is_match(&printed),
            "{row:?}: status {status}\n{printed}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_error_is_as_specified() {
    assert_rows_hold("conformance/errors.tsv");
    assert_rows_hold("cases/boards-errors.tsv");
    assert_rows_hold("cases/partizan-errors.tsv");
}

#[test]
#[ignore = "needs ../shared"]
fn the_sheet_is_set_and_marked() {
    let (path, folder) = (shared("cases/sheet.game"), tempfile::tempdir().unwrap());
    let path = path.to_str().unwrap();
    assert_eq!(
        grundy_in(
            folder.path(),
            &["sheet", path, "--versions", "30", "--output", "."],
            ""
        )
        .status,
        0
    );
    let marks = grundy_in(
        folder.path(),
        &["mark", path, "-"],
        "name,seed,1,2,3,4,5\na,1,1,45 39,3 divides n,N,8 19 27",
    );
    assert!(
        marks.stdout.starts_with("a (version 1): 5 of 5"),
        "{}",
        marks.stdout
    );
}

#[test]
#[ignore = "needs ../shared"]
fn every_slip_is_mended() {
    assert_rows_hold("cases/slips.tsv");
}

#[test]
#[ignore = "needs ../shared"]
fn every_argument_is_given() {
    let text = std::fs::read_to_string(shared("cases/arguments.game")).unwrap();
    let (with_arguments, _) = text.split_once("## Reach").unwrap();
    let (all, first) = (answers(&text), answers(with_arguments));
    assert!(first.len() > 10 && all.len() > first.len());
    for (place, answer) in all.iter().enumerate() {
        assert!(
            answer["verdict"] == "proved"
                && (place >= first.len() || answer["style"] == "argument"),
            "{answer}"
        );
        assert_facts_hold(answer, &mut Default::default());
    }
}
