//! The built-in games and the worksheets.

use crate::support::{files_in, grundy, root};

#[test]
fn every_built_in_game_passes_its_checks_and_its_claims_are_proved() {
    let listed = grundy(&["games"]).stdout;
    for path in files_in(&root().join("rules"), "game") {
        let (name, text) = (
            path.file_stem().unwrap().to_str().unwrap(),
            std::fs::read_to_string(&path).unwrap(),
        );
        assert!(
            text.starts_with("## ") && text.contains("\ncheck ") && text.contains("\nsolve "),
            "{name} needs documentation, a check and an example"
        );
        assert!(
            listed.contains(&format!("\n  {name}")),
            "{name} is not listed"
        );
        let output = grundy(&["check", path.to_str().unwrap()]);
        assert!(
            output.stdout.ends_with(" passed, 0 failed\n") && output.stderr.is_empty(),
            "{name}: {}{}",
            output.stdout,
            output.stderr
        );
    }
}

#[test]
fn the_worksheets_print_their_answers() {
    for path in files_in(&root().join("examples"), "game") {
        let output = grundy(&[path.to_str().unwrap()]);
        assert_eq!(
            (output.status, output.stderr.as_str()),
            (0, ""),
            "{}",
            path.display()
        );
        insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), output.stdout);
    }
}
