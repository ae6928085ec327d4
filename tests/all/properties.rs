//! What must hold of every game, on seeded random rules.

use std::time::Duration;

use fastrand::Rng;
use grundy::{Session, Settings, Status, Stopper};
use itertools::Itertools;
use serde_json::json;

use crate::reference::{Rules, Spelling};
use crate::support::{ask, assert_holds, run_in, session_with};

fn random_value(rng: &mut Rng, depth: u32) -> String {
    let (a, b) = (rng.i64(-9..30), rng.i64(1..9));
    let mut inner = || {
        (0..rng.usize(0..4))
            .map(|_| random_value(&mut rng.fork(), depth - 1))
            .join(", ")
    };
    match (depth > 0).then(&mut inner).filter(|_| a % 2 == 0) {
        Some(items) if b % 2 == 0 => format!("[{items}]"),
        Some(items) => format!("{{{items}}}"),
        None => [
            format!("{a}"),
            format!("{a} / {b}"),
            format!("({a} - {b} * sqrt({})) / 6", a.abs()),
            format!("({a}..{} step {b})", a + b.pow(3)),
            format!("{a} < {b}"),
            format!("g(ring(A) + nim({b}))"),
            format!("outcome(nim({b}, 3))"),
            format!("nim({b}, 0) + wythoff({b}, 2) + ring(B)"),
            format!("misere(kayles({b}) + 0.137(3))"),
            format!("fibonacci_nim(9, last: {b}) + subtraction[1..{b}, 20](4)"),
            format!("staircase([1..{}])", b - 1),
            format!("misere(subtraction[{b}] + nim)"),
        ][rng.usize(..12)]
        .clone(),
    }
}

#[test]
fn every_printed_value_reads_back_as_itself() {
    let session = &mut session_with("graph ring { A -> A, B; B -> 7 }");
    for seed in 0..400 {
        let value = format!("[{}]", random_value(&mut Rng::with_seed(seed), 3));
        let (status, printed) = run_in(session, &value);
        assert_eq!(status, Status::Success, "{value}: {printed}");
        assert_eq!(
            run_in(session, &format!("{value} == {printed}")).1,
            "true",
            "{value} printed {printed}"
        );
    }
}

#[test]
fn a_sum_has_the_value_of_one_game_with_both_piles() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut amounts = || {
            [
                format!("{{{}, {}}}", rng.u8(1..4), rng.u8(1..9)),
                "squares".to_string(),
                "odd".to_string(),
                "(1..#/2)".to_string(),
                "divisors(#)".to_string(),
            ][rng.usize(..5)]
            .clone()
        };
        let (a, b, ending) = (
            amounts(),
            amounts(),
            if seed % 3 == 0 { "; misere" } else { "" },
        );
        assert_holds(&format!(
            "game a {{ take {}{ending} }}; game b {{ take {}{ending} }}; game both(x, y) {{ take {} from x; take {} from y{ending} }}
             check all(g(a(x) + b(y)) == g(both(x, y)) for x in 0..14 for y in 0..14)",
            a.replace('#', "n"), b.replace('#', "n"), a.replace('#', "x"), b.replace('#', "y")
        ));
    }
}

#[test]
fn every_winning_move_is_an_option_and_is_p() {
    for seed in 0..80 {
        let rng = &mut Rng::with_seed(seed);
        let rules = Rules {
            forbidden: None,
            ..Rules::random(rng, 1, seed % 2 == 0)
        };
        let largest = if rules.misere {
            9
        } else if seed % 2 == 0 && !rules.splits() {
            10i64.pow(18)
        } else {
            60
        };
        let p = format!("t({}) + t({})", rng.i64(0..largest), rng.i64(0..largest));
        assert_holds(&format!(
            "{}; let p = {p}; check winning(p) == {{q for q in options(p) if q is P}} and (p is N iff len(winning(p)) > 0 or len(options(p)) == 0 and {})",
            rules.text(Spelling::Take),
            rules.misere
        ));
    }
}

/// One session gets the questions in order. The other gets them shuffled, each after an interrupt.
#[test]
fn answers_do_not_depend_on_order_or_on_an_interrupt() {
    let mut interrupts = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let rules = Rules {
            forbidden: None,
            ..Rules::random(rng, 1 + seed as usize % 2, false)
        };
        let largest = match (rules.splits(), rules.piles) {
            (true, _) => {
                if rules.misere {
                    12
                } else {
                    50
                }
            }
            (_, 1) => 3000,
            _ => 40,
        };
        let text = rules.text(if seed % 3 == 0 {
            Spelling::Opaque
        } else {
            Spelling::Take
        });
        let mut questions = (0..6)
            .map(|turn| {
                format!(
                    "{}({})",
                    ["g", "outcome"][turn % 2],
                    (0..rules.piles).map(|_| rng.i64(0..largest)).join(", ")
                )
            })
            .collect_vec();
        let (calm, stopper, mut settings) = (
            &mut session_with(&text),
            Stopper::default(),
            Settings::default(),
        );
        let expected: std::collections::HashMap<_, _> = questions
            .iter()
            .map(|question| (question.clone(), ask(calm, question)))
            .collect();
        settings.stopper = stopper.clone();
        let troubled = &mut Session::new(settings);
        run_in(troubled, &text);
        rng.shuffle(&mut questions);
        for question in questions {
            let delay = Duration::from_micros(rng.u64(..400));
            std::thread::scope(|scope| {
                scope.spawn(|| {
                    std::thread::sleep(delay);
                    stopper.interrupt();
                });
                // The loop makes sure that there is work left to interrupt.
                interrupts += usize::from(
                    run_in(
                        troubled,
                        &format!("{question}; sum(isqrt(k) for k in 1..10^10)"),
                    )
                    .0 == Status::Interrupted,
                );
            });
            stopper.reset();
            assert_eq!(
                ask(troubled, &question),
                expected[&question],
                "{text}; {question}"
            );
        }
    }
    assert_eq!(interrupts, 240);
}

/// `[…]` lists every value by the evaluator, where a bare comprehension is compiled.
#[test]
fn a_long_comprehension_equals_its_list() {
    let session = &mut session_with(
        "game holes { take 1, 3; require n mod 1000 != 999 }; game rook(x, y) { take 1..3 from x or y }; take 1, 4, 9",
    );
    for comprehension in [
        "sum(g(0.6(n)) * n for n in 1..30000)",
        "count(n is P for n in 0..90000 step 7)",
        "max(g(n) + g(n // 2) - n mod 5 for n in 0..50000 if n is odd)",
        "nimsum(g(rook(x, y)) + x for x in 0..150 for y in x..200)",
        "count(kayles(a, b) is P for a in 0..200 for b in 0..200)",
        "count(misere(subtract_square(n)) is N for n in 0..40000)",
        "sum(g(holes(n)) for n in 0..30000 if n mod 1000 != 999)",
        "sum(g(fibonacci_nim(n, last: k)) for n in 0..200 for k in 0..200)",
        "all(g(n) < 3 or n < 40000 for n in 0..50000)",
        "sum(n / 2 for n in 1..30001)",
        "min(sum(digits(n)) + len(divisors(n)) for n in 5000..30000)",
    ] {
        let (name, inner) = comprehension
            .strip_suffix(')')
            .unwrap()
            .split_once('(')
            .unwrap();
        assert_eq!(
            ask(session, &format!("{comprehension} == {name}([{inner}])")),
            json!({ "value": true }),
            "{comprehension}"
        );
    }
    assert_eq!(
        ask(session, "find n in 0..10^6 if n > 70000 and n is P"),
        ask(session, "[n for n in 70001..70020 if n is P][1]")
    );
    for (comprehension, complaint) in [
        (
            "sum(g(holes(n)) for n in 0..90000 if n < 999 or n > 50000)",
            "holes(50999)",
        ),
        ("sum(10 // (n - 70000) for n in 0..90000)", "zero"),
        ("sum(g(60000 - n) for n in 0..90000)", "negative"),
    ] {
        let (status, printed) = run_in(session, comprehension);
        assert!(
            status == Status::BadInput && printed.contains(complaint),
            "{printed}"
        );
    }
    // The machine gives these up part of the way.
    assert_holds(
        "check sum(n + 2^46 for n in 0..200000) == 200001 * (100000 + 2^46) and max(n + 9223372036854700000 for n in 0..90000) == 9223372036854790000",
    );
}

#[test]
fn a_random_fold_equals_its_list() {
    let session = &mut session_with("game rook(x, y) { take 1..3 from x or y }; take 1, 4, 9");
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
        let terms = [
            "n",
            "k",
            "g(n)",
            "g(n // 3)",
            "g(rook(k, n))",
            "g(rook(n, 2))",
            "min(n, 40)",
            "max(n - 900, k)",
            "n * k",
            "(n xor 77)",
            "isqrt(n)",
        ];
        let fold = pick(&["sum", "nimsum", "min", "max", "count"]);
        let value = format!("{} {} {}", pick(&terms), pick(&["+", "-"]), pick(&terms));
        let filter = format!(
            "{} {} {}",
            pick(&terms),
            pick(&["<", "!=", ">="]),
            pick(&terms)
        );
        let loops = pick(&[
            "for k in 0..30 for n in k..1000 + k",
            "for n in 0..6000 for k in 1..n mod 11",
        ]);
        let inner = format!("{value} {loops} {} {filter}", pick(&["if", "if true or"]));
        assert_eq!(
            run_in(session, &format!("{fold}({inner})"))
                .1
                .lines()
                .next(),
            run_in(session, &format!("{fold}([{inner}])"))
                .1
                .lines()
                .next(),
            "{fold}({inner})"
        );
    }
}
