//! Text that could be read in two ways gets the right reading, or a message.

use grundy::Status;

use crate::support::{ask, grundy, run, session_with};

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

#[test]
fn a_list_is_explained_item_by_item() {
    let answer = |subject: &str| run(&format!("take 1, 2, 6; let ns = [4, 6]; {subject}"));
    let both = answer("explain 4; explain 6");
    assert!(both.0 == Status::Success && both.1.contains("(6)"));
    for list in [
        "[4, 6]",
        "[g(4), outcome(6)]",
        "(g(4), g(6))",
        "[g(n) for n in ns]",
        "{g(n) for n in ns}",
        "[n is P for n in 4..6 if n != 5]",
        "[2 * k for k in 2..3]",
        "[4..6 step 2]",
        "[[g(n)] for n in ns]",
        "[if n > 4 then g(n) else g(4) for n in [0, 6]]",
        "reversed([game1(6), game1(4)])",
    ] {
        assert_eq!(answer(&format!("explain {list}")), both, "{list}");
    }
    assert_eq!(answer("explain (4, 6)"), answer("explain game1(4, 6)"));
    for nim_sum in ["nimsum(4, 6)", "nimsum(ns)", "nimsum(n for n in ns)"] {
        assert_eq!(
            answer(&format!("explain {nim_sum}")),
            answer("explain 4 xor 6")
        );
    }
    assert_eq!(answer("explain g(4) ⊕ g(6)"), answer("explain 1 xor 3"));
}

#[test]
fn a_computed_value_is_never_taken_for_a_pile() {
    let answer = |text: &str| {
        run(&format!(
            "take 1, 2, 6; let v = g(6); let f(n) = g(n); {text}"
        ))
    };
    for text in [
        "explain g(4) + g(6)",
        "explain v",
        "explain (v, 4)",
        "explain f(6)",
        "explain sorted([g(6), g(4)])",
        "explain [k for k in [g(4), g(6)]]",
        "explain mex(0, 1, 3)",
        "explain preperiod(game1)",
        "play v + 1",
    ] {
        let (status, printed) = answer(text);
        assert!(
            status == Status::BadInput && printed.contains("a value and not a position"),
            "{text}: {printed}"
        );
    }
    for pile in [
        "let k = find n in 1.. if g(n) == 3; explain k",
        "explain options(7)[1].n",
        "explain g(2 * v)",
    ] {
        assert_eq!(answer(pile), answer("explain 6"), "{pile}");
    }
}

#[test]
fn merged_positions_are_shown_sorted() {
    let triple = regex::Regex::new(r"[ ,]\((\d), (\d), (\d)\)").unwrap();
    for statement in ["plot nim(3, 1, 2)", "table nim(3, 1, 2)"] {
        let (_, printed) = run(statement);
        let triples: Vec<[&str; 3]> = triple
            .captures_iter(&printed)
            .map(|found| found.extract().1)
            .collect();
        assert!(
            triples.len() > 20 && triples.iter().all(|piles| piles.is_sorted()),
            "{printed}"
        );
        assert!(printed.contains("shown once, sorted"));
    }
    let (_, ordered) = run("plot wythoff(2, 1)");
    assert!(ordered.contains("(2, 0)") && !ordered.contains("sorted"));
}

#[test]
fn every_reader_of_the_rules_takes_the_same_spellings() {
    for rules in [
        "move to self(n - 1, last: 1); take 2 if last == 1",
        "move to SELF(n - 1, LAST: 1); take 2 if Last == 1",
        "let less(a, b) = a - b; move to self(less(b: 1, a: n), last: 1); take 2 if last == 1",
    ] {
        crate::support::assert_holds(&format!(
            "game t {{ {rules} }}; check g(10^18) == 1; prove t(n, Last: 1).LAST == 1"
        ));
    }
}

#[test]
fn advice_is_given_only_where_it_applies() {
    const XOR: &str = "write `xor`";
    const OWN_LINE: &str = "on its own line";
    const ONLY_CLAUSES: &str = "only clauses";
    for (advice, applies, text) in [
        (XOR, true, "prove g(nim(a, b)) == a ^ b"),
        (XOR, false, "prove n < 10^6"),
        (XOR, false, "prove n^2 < 2^n"),
        (XOR, false, "10^10^19"),
        (
            "every `k`",
            true,
            "take 1, 3, 4, 5; prove n is P iff n == 8*k or n == 8*k + 2",
        ),
        ("any(", true, "prove n is even iff 2*k == n"),
        ("any(", false, "prove nim(n, k) is P iff n == 2*k"),
        ("any(", true, "take 1, 2; claim P iff n == 3*k"),
        ("every `pi`", true, "prove pi > 3"),
        (OWN_LINE, true, "take 1, 2 g(5)"),
        (OWN_LINE, true, "let k = 2 take k"),
        (OWN_LINE, false, "check 2 n == 4"),
        (OWN_LINE, false, "nim(3 4)"),
        (OWN_LINE, false, "g(5))"),
        (OWN_LINE, false, "table 0.."),
        (OWN_LINE, false, "5 +* 3"),
        (ONLY_CLAUSES, true, "game t { take 1\ng(5) }"),
        (ONLY_CLAUSES, false, "game t { take 1\n@ }"),
        (ONLY_CLAUSES, false, "first 3"),
        (ONLY_CLAUSES, false, "{1, 2\n@}"),
    ] {
        let (status, printed) = run(text);
        assert!(
            status != Status::Success && printed.contains(advice) == applies,
            "{text}: {printed}"
        );
    }
}

#[test]
fn the_wording_that_is_offered_for_some_k_is_proved() {
    let (_, printed) = run("take 1, 3, 4, 5; prove n is P iff n == 8*k or n == 8*k + 2");
    let offered = printed.rsplit('`').nth(1).unwrap().replace('\n', " ");
    crate::support::assert_holds(&format!("take 1, 3, 4, 5; prove n is P iff {offered}"));
}

#[test]
fn a_report_reaches_the_value_where_few_positions_are_legal() {
    let session = &mut session_with("");
    for rows in [
        "10, 10, 10, 10, 10, 10, 10",
        "14, 14, 14, 14, 14, 14",
        "30, 30, 30, 30",
    ] {
        let report = ask(session, &format!("chomp({rows})"));
        assert_eq!(report["outcome"], "N");
        assert!(report["grundy"].as_u64() > Some(0), "{report}");
    }
}

#[test]
fn a_time_limit_names_the_size_reached() {
    for (question, size) in [
        ("g(grundys_game(10^8))", "values in a table"),
        ("misere(kayles(100))", "positions by search"),
    ] {
        let output = grundy(&["eval", "--timeout", "2", question]);
        assert_eq!(output.status, 3);
        assert!(output.stderr.contains(size), "{}", output.stderr);
    }
}
