//! Text that could be read in two ways gets the right reading, or a message.

use grundy::Status;

use crate::support::run;

#[test]
fn a_gap_inside_a_game_with_no_header_is_pointed_out() {
    for (gap, warnings) in [
        ("\n", 0),
        ("; ", 0),
        ("\n# a comment\n", 0),
        ("\nlet k = 2\n", 0),
        ("\n\n", 1),
        ("\r\n  \r\n", 1),
        ("\n## Problem 2\n", 1),
        ("\n\nlet k = 2\n", 1),
        ("\n\ntake 1\n\n", 1),
    ] {
        let (status, printed) = run(&format!(
            "take 1, 3, 4, 5{gap}take 1, 2, 6\ncheck g(6) == 6"
        ));
        assert_eq!(
            (status, printed.matches("joins the rule above").count()),
            (Status::Success, warnings),
            "{gap:?}"
        );
    }
    assert!(
        run("take 1, 2\n\nclaim g == n mod 3")
            .1
            .starts_with("Proved")
    );
}
