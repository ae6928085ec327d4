//! `formula` finds short formulas from the rules alone, and what it prints is true.

use fastrand::Rng;
use grundy::Status;
use itertools::Itertools;
use serde_json::json;

use crate::reference::{Reference, Rules, Spelling};
use crate::support::{ask, grundy, root, run_in, session_with, transcript};

#[test]
fn built_in_games_need_no_claim() {
    let cases = [
        ("fifteen", "fifteen"),
        ("parity_take", "parity_take"),
        ("odd_take", "odd_take"),
        ("lasker", "lasker"),
        ("nim", "nim(a, b, c)"),
        ("nim", "misere(nim(a, b, c))"),
        ("staircase", "staircase(a, b, c, d, e)"),
        ("three_coins", "three_coins"),
        ("wythoff", "wythoff"),
        ("fibonacci_nim", "fibonacci_nim"),
        ("subtraction", "subtraction[1, 3, 4, 5]"),
        ("subtraction", "subtraction[1, 2, 6]"),
        ("subtraction", "subtraction[2, 3, 6]"),
    ];
    let found = cases.map(|(name, subject)| {
        let text = std::fs::read_to_string(root().join(format!("rules/{name}.game"))).unwrap();
        let mut rules = text
            .lines()
            .filter(|line| !line.trim().starts_with("claim") && !line.starts_with("check"));
        let (status, printed) = run_in(
            &mut session_with(&rules.join("\n")),
            &format!("formula {subject}"),
        );
        assert_eq!(status, Status::Success, "{subject}: {printed}");
        format!("{subject}\n{printed}")
    });
    insta::assert_snapshot!(found.join("\n\n"));
}

#[test]
fn what_is_printed() {
    insta::assert_snapshot!(transcript(
        "game king(x, y) { take 1 from x or y; take 1 from x and y }; formula
        formula subtraction[2, 4, 7]
        formula misere(fifteen)
        formula nim(a) + fifteen(b)
        formula subtract_square
        formula aliquot
        
        formula nim(3)
        formula staircase"
    ));
}

#[test]
fn a_printed_formula_pasted_back_is_proved_and_agrees_with_plain_search() {
    let mut pasted = 0;
    for seed in 0..48 {
        let piles = if seed % 4 == 0 { 2 } else { 1 };
        let rules = Rules::random(&mut Rng::with_seed(seed), piles, true);
        if rules.splits() {
            continue;
        }
        let text = rules.text(Spelling::Take);
        let printed = grundy(&["formula", &text, "--timeout", "2"]).stdout;
        for line in printed.lines().filter(|line| line.contains("# proved")) {
            let with_claim = format!("{}\n{line}\n}}", text.strip_suffix('}').unwrap());
            let session = &mut grundy::Session::default();
            assert_eq!(
                ask(session, &with_claim)["verdict"],
                "proved",
                "{with_claim}"
            );
            let claim = line["claim ".len()..].split('#').next().unwrap();
            let mut reference = Reference::new(&rules);
            for numbers in (0..piles)
                .map(|_| 0..[90, 14][piles - 1])
                .multi_cartesian_product()
            {
                let Some(value) = reference.of_piles(&numbers) else {
                    continue;
                };
                let fields = rules
                    .names()
                    .split(", ")
                    .zip(&numbers)
                    .map(|(name, number)| format!("let {name} = {number}"))
                    .join("; ");
                let claim = claim.replacen("P iff", "g == 0 iff", 1);
                let question = format!("{fields}; let last = 0; let g = {value}; {claim}");
                assert_eq!(
                    ask(session, &question),
                    json!({ "value": true }),
                    "{text}; {question}"
                );
            }
            pasted += 1;
        }
    }
    assert!(pasted >= 40, "only {pasted} formulas were printed");
}

#[test]
fn a_proved_formula_answers_huge_questions() {
    let session =
        &mut session_with("game king(x, y) { take 1 from x or y; take 1 from x and y }; formula");
    let report = ask(session, "king(10^18, 10^18 + 1)");
    assert_eq!(
        (&report["outcome"], &report["basis"]),
        (&json!("N"), &json!("proof"))
    );
}
