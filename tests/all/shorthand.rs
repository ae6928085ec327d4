//! Short ways of writing that mean the same as a longer one.

use grundy::Status;

use crate::support::{assert_holds, run};

#[track_caller]
fn assert_same(setting: &str, pairs: &[(&str, &str)]) {
    for (short, long) in pairs {
        let [got, expected] = [short, long].map(|text| run(&format!("{setting}; {text}")));
        assert!(
            expected.0 == Status::Success && !expected.1.is_empty(),
            "{long}: {}",
            expected.1
        );
        assert_eq!(got, expected, "{short}");
    }
}

#[track_caller]
fn assert_fails(text: &str, status: Status, words: &str) {
    let (got, printed) = run(text);
    assert!(
        got == status && printed.contains(words),
        "{text}: {printed}"
    );
}

#[test]
fn bare_numbers_beside_a_position_are_one_of_the_current_game() {
    assert_holds(
        "game t { take 1, 2, 6; claim n == 0 or n - 1 in options(n) }
         check winning(100) == {98, 94} and {94, t(98)} == winning(100) and winning(100) != {98}
         check 98 in winning(100) and 99 not in winning(100) and t(3) in 1..5 and t(3) == 3
         check options(2) == 0..1 and winning(misere(t(2))) == [1] and winning(t(1, 2)) == {(1, 1)}
         use wythoff; check winning(6, 9) == [(4, 7)] and (4, 7) in winning(6, 9)
         graph m { A -> B, N; B -> N }; check winning(A) == {N} and options(A) == {B, N}",
    );
    assert_fails(
        "take 1, 2, 6; check winning(100) == {98}",
        Status::Refuted,
        "Missing: game1(94)",
    );
    assert_fails(
        "take 1, 2, 6; check winning(98) == {97}",
        Status::Refuted,
        "game1(97) does not win",
    );
    assert_fails(
        "take 1, 2, 6; prove n not in winning(100)",
        Status::Refuted,
        "n = 94",
    );
    assert_fails(
        "take 1, 2, 6; prove n < 0 or 4 not in {game1(4), 5}",
        Status::Refuted,
        "n = 0",
    );
    assert_fails(
        "check winning(nim(2, 1)) == [(1, 1)]",
        Status::BadInput,
        "cannot compare",
    );
}

#[test]
fn statements_may_be_written_as_commands_are() {
    assert_same(
        "take 1, 2, 6; start 9",
        &[
            ("g(4), g(6),\n nim(1)", "g(4); g(6); nim(1)"),
            ("explain g(4), g(6)", "explain [4, 6]"),
            ("solve nim 3 4 5", "nim(3, 4, 5)"),
            ("Solve(nim(3))", "nim(3)"),
            ("solve 0.77 5", "0.77(5)"),
            ("solve 3, 4", "game1(3, 4)"),
            ("solve 10^18", "game1(10^18)"),
            ("solve game1", "game1(9)"),
            ("misere nim 3 4 5", "misere(nim(3, 4, 5))"),
            ("solve Misère nim(1) + nim(1)", "misere(nim(1, 1))"),
            ("explain misere nim 1 2", "explain misere(nim(1, 2))"),
            ("plot nim 1 2 3", "plot nim(1, 2, 3)"),
            ("plot nim 1 2", "plot nim 0..1, 0..2"),
            ("let solve(a, b) = a + b; solve 3 4", "7"),
            ("let solve = 5; solve - 1", "4"),
        ],
    );
    assert_fails("1, 3, 4", Status::BadInput, "take 1, 3, 4");
}

#[test]
fn an_amount_may_say_what_is_taken() {
    assert_same(
        "1",
        &[
            ("take 1, 2 or 6 counters; table", "take 1, 2, 6; table"),
            (
                "take 1 match or 3..4 Matches if n > 2; table",
                "take 1, 3..4 if n > 2; table",
            ),
            ("take 2.. stones; table", "take 2..; table"),
            (
                "take 2 pins then split into 0..2; table",
                "take 2 then split into 0..2; table",
            ),
            (
                "game t(x, y) { take 1 coin from x and 2 coins from y }; table",
                "game t(x, y) { take 1 from x and 2 from y }; table",
            ),
            ("let stones = 3; take 1.. stones; table", "take 1..3; table"),
        ],
    );
    assert_fails(
        "let chips = 3; take 2 chips",
        Status::BadInput,
        "a name of yours",
    );
    assert_fails("take 1..stones", Status::BadInput, "not defined");
    assert_fails("take 2 dozen", Status::BadInput, "not expected");
}
