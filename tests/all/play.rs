//! Matches on piped input.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::Value as Json;

use crate::reference::{Reference, Rules, Spelling};
use crate::support::{grundy_in, root};

fn events(statements: &str, typed: &str) -> Vec<Json> {
    let output = grundy_in(root(), &["eval", "--json", statements], typed);
    assert_eq!(
        (output.status, output.stderr.as_str()),
        (0, ""),
        "{statements}"
    );
    output
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn a_whole_match() {
    let nim = grundy_in(
        root(),
        &["play", "nim", "1", "3"],
        "9\n1\nhint\n#3\nundo\nmoves\ntake 2 from pile 2\n1\n",
    )
    .stdout;
    let queen = grundy_in(
        root(),
        &["play", "left_handed_queen", "2", "3", "--second"],
        "quit\n",
    )
    .stdout;
    insta::assert_snapshot!(nim + &queen);
}

#[test]
fn moves_are_read_as_people_say_them() {
    for (position, typed, expected) in [
        ("fifteen(9)", "2", Some("fifteen(7)")),
        ("fifteen(9)", "I take two stones", Some("fifteen(7)")),
        ("fifteen(9)", "3", None),
        ("nim(3, 4, 5)", "take 3 from pile 2", Some("nim(3, 1, 5)")),
        (
            "nim(3, 4, 5)",
            "take all from the second pile",
            Some("nim(3, 0, 5)"),
        ),
        ("nim(3, 4, 5)", "2 from 1", Some("nim(1, 4, 5)")),
        ("nim(3, 4, 5)", "take 3 from 5", Some("nim(3, 4, 2)")),
        ("nim(3, 4, 5)", "take 2 from 3", None),
        ("nim(3, 4, 5)", "3 -> 1", Some("nim(1, 4, 5)")),
        ("nim(3, 4, 5)", "1 4 5", Some("nim(1, 4, 5)")),
        ("nim(3, 4, 5)", "nim(3, 4, 0)", Some("nim(3, 4, 0)")),
        (
            "nim(10^18, 7)",
            "take 10^17 from pile 1",
            Some("nim(900000000000000000, 7)"),
        ),
        (
            "wythoff(5, 9)",
            "take 2 from x and y",
            Some("wythoff(3, 7)"),
        ),
        ("wythoff(5, 9)", "y to 3", Some("wythoff(5, 3)")),
        ("lasker(5)", "split 2", None),
        ("lasker(5)", "split into 2", None),
        ("lasker(5)", "split 5 into 2 and 3", Some("lasker(2, 3)")),
        ("kayles(7)", "split 3 3", Some("kayles(3, 3)")),
        (
            "silver_dollar(2, 5, 7)",
            "move 5 to 3",
            Some("silver_dollar(2, 3, 7)"),
        ),
        (
            "staircase(1, 2, 3)",
            "move 1 from pile 3 to pile 2",
            Some("staircase(1, 3, 2)"),
        ),
        ("maze(A, B)", "A -> C", Some("maze(C, B)")),
    ] {
        let events = events(
            &format!("graph maze {{ A -> B, C; B -> C }}; play {position}"),
            typed,
        );
        let (event, to) = (events[2]["event"].as_str(), events[2]["to"].as_str());
        assert_eq!(
            (event, to),
            (
                Some(if expected.is_some() {
                    "move"
                } else {
                    "refused"
                }),
                expected
            ),
            "{position}: {typed}"
        );
    }
}

#[test]
fn the_solver_wins_fastest_and_loses_slowest() {
    let mut played = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let rules = Rules {
            forbidden: None,
            ..Rules::random(rng, 1, false)
        };
        let (sum, mut reference) = (
            vec![
                rules.opening(&[rng.i64(3..7)]),
                rules.opening(&[rng.i64(7..10)]),
            ],
            Reference::new(&rules),
        );
        let best = rules.options(&sum).into_iter().filter(|option| {
            reference.remoteness(option) + 1 == reference.remoteness(&sum)
                && (reference.value(option) == 0) != (reference.value(&sum) == 0)
        });
        let best = best.map(|option| rules.written(&option)).join(", ");
        let text = rules.text(Spelling::Take);
        if let Some(to) =
            events(&format!("{text}; play {} second", rules.written(&sum)), "")[1]["to"].as_str()
        {
            crate::support::assert_holds(&format!("{text}; check {to} in [{best}]"));
            played += 1;
        }
    }
    assert!(played > 30);
}

#[test]
fn last_comes_from_the_rules_however_many_moves_there_are() {
    let fixed = "move to self(k, last: 1) for k in 0..n-1";
    let either = "move to self(k, last: j) for j in 1..2 for k in 0..n-1";
    for (rules, typed, expected) in [
        (fixed, "t(@, last: 1)", Some("t(@, last: 1)")),
        (fixed, "t(@)", Some("t(@, last: 1)")),
        (fixed, "@", Some("t(@, last: 1)")),
        (fixed, "t(@, last: 10)", None),
        (either, "t(@, LAST: 2)", Some("t(@, last: 2)")),
        (either, "t(@)", None),
    ] {
        // Far more moves than are listed, and then few.
        for (from, to) in [("6000", "5990"), ("60", "50")] {
            let events = events(
                &format!("game t {{ {rules} }}; play t({from})"),
                &typed.replace('@', to),
            );
            let seen = (
                events[2]["event"].as_str(),
                events[2]["to"].as_str().map(String::from),
            );
            let event = if expected.is_some() {
                "move"
            } else {
                "refused"
            };
            assert_eq!(
                seen,
                (Some(event), expected.map(|text| text.replace('@', to))),
                "{rules}: {typed}"
            );
        }
    }
}

#[test]
fn two_people_play_and_the_review_names_the_losing_move() {
    let printed = grundy_in(
        root(),
        &["play", "fifteen", "7", "--friend"],
        "1\nundo\n2\n2\n1\n2\n",
    )
    .stdout;
    assert!(
        printed.contains("Take 1 or 2 from a pile of 15.") && printed.contains("Player 2 to move."),
        "{printed}"
    );
    assert!(printed.ends_with("Player 2 wins!\nThe game was lost at move 1, from fifteen(7): take 2. Instead, take 1 would have won, by leaving fifteen(6).\n"), "{printed}");
    let end = events("play fifteen(3)", "friend\n1\n2\n").pop().unwrap();
    assert_eq!(
        end,
        serde_json::json!({ "event": "end", "winner": "second", "review": { "mistake": null } })
    );
}

#[test]
fn the_solver_errs_about_as_often_as_it_is_told() {
    let session = &mut grundy::Session::default();
    let start = session.position("nim(9, 5, 3)").unwrap();
    let game = grundy::Match::new(session, start).unwrap();
    for (errs, expected) in [(0, 0..=0), (30, 45..=75), (100, 200..=200)] {
        let is_slip = |&luck: &u64| {
            let to = game
                .solvers_move(session, errs, luck)
                .unwrap()
                .unwrap()
                .to();
            to.parts().fold(0, |sum, part| sum ^ part[0]) != 0
        };
        assert!(expected.contains(&(0..200).filter(is_slip).count()));
    }
    assert_eq!(
        events("play fifteen(4)", "errs 100\n2\n")[4]["to"],
        "fifteen(1)"
    );
}
