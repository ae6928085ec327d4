//! The conformance files, which live beside the repository in `../shared`.
//! Run them with `cargo test --release -- --ignored conformance`.

use crate::support::{files_in, grundy, shared, shared_rows};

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
    for row in shared_rows("conformance/errors.tsv") {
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
