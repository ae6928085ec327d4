//! The binary: its commands, options, streams and exit statuses.

use serde_json::{Value as Json, json};

use crate::support::{grundy, grundy_in, root};

fn first_line(arguments: &[&str]) -> String {
    let output = grundy(arguments);
    assert_eq!(
        (output.status, output.stderr.as_str()),
        (0, ""),
        "{arguments:?}"
    );
    output.stdout.lines().next().unwrap().to_string()
}

#[test]
fn numbers_may_be_written_in_many_ways() {
    for numbers in [
        &["3", "8"][..],
        &["3,8"],
        &["3,", "2^3"],
        &["(3, 8)"],
        &["3", "⊕", "8"],
        &["(3", "8)"],
        &["3", "2 ^ 3"],
    ] {
        assert!(
            first_line(&[&["solve", "nim"], numbers].concat())
                .starts_with("nim(3, 8): g = 3 ⊕ 8 = 11,"),
            "{numbers:?}"
        );
    }
}

#[test]
fn games_may_be_named_in_many_ways() {
    for (arguments, start) in [
        (&["fibonacci-nim"][..], "fibonacci_nim(20):"),
        (
            &["fibonacci_nim", "17", "last:", "3"],
            "fibonacci_nim(17, last: 3):",
        ),
        (
            &["subtraction[1,3,4]", "9"],
            "subtraction[1, 3, 4](9): g = 0",
        ),
        (&[".77", "5"], "0.77(5): g = 4"),
        (&["take 1,3,4", "9"], "game1(9): g = 0"),
        (&["nim + kayles", "1", "5"], "nim(1) + kayles(5):"),
        (&["nim(3, 4)"], "nim(3, 4):"),
        (&["nim", "1", "--misere"], "misere(nim(1)): g = 0"),
        (&["take 1; start 3", "--misere"], "misere(game1(3)): g = 0"),
    ] {
        let line = first_line(&[&["solve"], arguments].concat());
        assert!(line.starts_with(start), "{arguments:?}: {line}");
    }
}

#[test]
fn files_give_their_games_and_import_beside_themselves() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    for (name, text) in [
        ("new.game", "take 1, 2, 6\ng(1)"),
        ("nim.game", "take 2"),
        (
            "sub/two.game",
            "import \"base.game\"\ngame a { take k }\ngame b { take 1 }\ncheck false",
        ),
        ("sub/base.game", "let k = 3\n1 // 0"),
        ("loop.game", "import \"loop.game\""),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let run = |arguments: &[&str]| grundy_in(folder.path(), arguments, "");
    assert!(
        run(&["solve", "new.game", "100"])
            .stdout
            .starts_with("new(100): g = 2,")
    );
    assert!(
        run(&["solve", "nim.game", "2"])
            .stdout
            .starts_with("game1(2): g = 1,")
    );
    assert!(
        run(&["solve", "sub/two.game:a", "3"])
            .stdout
            .starts_with("a(3): g = 1,")
    );
    assert_eq!(
        run(&["eval", "[k, g(a(3))]", "-f", "sub/two.game"]).stdout,
        "[3, 1]\n"
    );
    for (arguments, complaint) in [
        (&["solve", "sub/two.game", "3"][..], "its games are a, b"),
        (&["solve", "sub/two.game:c", "3"], "no game `c`"),
        (&["solve", "lost.game", "3"], "no such file"),
        (&["loop.game"], "imports itself"),
        (&["sub"], "it is a folder"),
        (&["slove", "nim"], "grundy solve"),
    ] {
        let output = run(arguments);
        assert!(
            output.status == 2 && output.stderr.contains(complaint) && output.stdout.is_empty(),
            "{arguments:?}: {}",
            output.stderr
        );
    }
}

#[test]
fn piped_input_is_read_as_a_file() {
    let output = grundy_in(root(), &[], "take 1\n  or 2\r\ng(5)\n");
    assert_eq!((output.status, output.stdout.as_str()), (0, "2\n"));
}

#[test]
fn check_counts_and_asks_nothing_else() {
    let output = grundy_in(
        root(),
        &["check", "-"],
        "1 // 0\ncheck true\ncheck 1 > 2\nprove n >= 0",
    );
    assert_eq!(
        (output.status, output.stdout.as_str()),
        (
            1,
            "<input>:3: this check is false: 1 > 2\n2 passed, 1 failed\n"
        )
    );
}

#[test]
fn the_worst_status_wins() {
    let undecided = "g(dim(10^18))";
    assert_eq!(grundy(&["eval", undecided, "1"]).status, 3);
    assert_eq!(grundy(&["eval", undecided, "check false"]).status, 1);
    assert_eq!(grundy(&["eval", "check false", "1 // 0"]).status, 2);
    assert_eq!(grundy(&["eval", "-1"]).stdout, "-1\n");
    assert_eq!(grundy(&["eval", "1", "--memory", "lots"]).status, 2);
}

#[test]
fn limits_end_an_endless_search() {
    let endless = "game t { move to n + 1 }; g(0)";
    let by_memory = grundy(&["eval", endless, "--memory", "32M"]);
    assert!(
        by_memory.status == 3 && by_memory.stderr.contains("memory limit of 32 MB"),
        "{}",
        by_memory.stderr
    );
    let by_time = grundy(&[
        "eval",
        "sum(isqrt(k) for k in 1..10^10)",
        "--timeout",
        "0.1",
    ]);
    assert!(
        by_time.status == 3 && by_time.stderr.contains("time limit"),
        "{}",
        by_time.stderr
    );
    let period = grundy(&["period", "grundys_game", "--timeout", "0.3"]);
    assert!(
        period.status == 3 && period.stdout.contains("looked at piles below"),
        "{}",
        period.stdout
    );
}

#[test]
fn json_is_one_object_a_line() {
    let statements = "6; [7/2, {1, 2}, P]; nim(12, 19, 27); kayles(10^18); nim(10^18); period kayles; prove n < 7; table nim 1";
    let output = grundy(&["eval", "--json", statements]);
    let objects: Vec<Json> = output
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let expected = [
        json!({ "value": 6 }),
        json!({ "value": ["7/2", [1, 2], "P"] }),
        json!({ "position": "nim(12, 19, 27)", "grundy": 4, "outcome": "N", "basis": "search",
                "winning": [{ "move": "take 4 from pile 1", "to": "nim(8, 19, 27)" }] }),
        json!({ "grundy": 1, "basis": "period" }),
        json!({ "basis": "proof" }),
        json!({ "game": "kayles", "period": 12, "preperiod": 71, "saltus": 0, "proved": true }),
        json!({ "verdict": "refuted", "counterexample": { "n": 7 } }),
        json!({ "columns": ["n", "g"], "rows": [[0, 0], [1, 1]] }),
    ];
    assert_eq!(objects.len(), expected.len());
    for (object, expected) in objects.iter().zip(&expected) {
        expected
            .as_object()
            .unwrap()
            .iter()
            .for_each(|(key, value)| assert_eq!(&object[key], value, "{object}"));
    }
}

#[test]
fn check_goes_through_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("late")).unwrap();
    for (name, text) in [
        ("a.game", "check true"),
        ("late/b.game.txt", "check true; check false"),
        ("notes.md", "check false"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let output = grundy_in(folder.path(), &["check", "."], "");
    assert!(
        output.status == 1
            && output
                .stdout
                .ends_with("b.game.txt: 1 passed, 1 failed\n2 passed, 1 failed\n"),
        "{}",
        output.stdout
    );
}

#[test]
fn rules_need_their_quotes() {
    for command in ["solve", "table", "period"] {
        let output = grundy(&[command, "take", "1,2", "10"]);
        assert!(
            output.status == 2 && output.stderr.contains("need quotes"),
            "{}",
            output.stderr
        );
    }
}

#[cfg(unix)]
#[test]
fn check_follows_links_and_says_which_files_stopped_early() {
    let folder = tempfile::tempdir().unwrap();
    let place = |name: &str| folder.path().join(name);
    for name in ["class", "elsewhere"] {
        std::fs::create_dir(place(name)).unwrap();
    }
    std::fs::write(place("class/a.game"), "check true; oops; check oops").unwrap();
    std::fs::write(place("elsewhere/b.game"), "check false").unwrap();
    for (link, target) in [
        ("linked", "../elsewhere"),
        ("loop", "."),
        ("lost", "../gone"),
        (".#a.game", "lock"),
    ] {
        std::os::unix::fs::symlink(target, place("class").join(link)).unwrap();
    }
    let output = grundy_in(folder.path(), &["check", "class", "--json"], "");
    let tallies = output.stdout.lines().filter_map(|line| {
        let object: serde_json::Value = serde_json::from_str(line).unwrap();
        Some(format!(
            "{} {} {}",
            object["file"].as_str()?,
            object["complete"],
            object["status"]
        ))
    });
    assert_eq!(
        (
            output.status,
            tallies.collect::<Vec<_>>().join(", ").as_str()
        ),
        (
            2,
            "class/a.game false 2, class/linked/b.game true 1, class/lost false 2"
        )
    );
}
