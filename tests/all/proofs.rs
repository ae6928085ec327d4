//! Whatever is proved agrees with plain search, and whatever is false is not proved.

use fastrand::Rng;
use grundy::{Session, Status};
use itertools::Itertools;
use serde_json::json;

use crate::reference::{Amounts, Reference, Rules, Spelling};
use crate::support::{ask, assert_holds, run, run_in, session_with};

/// One-pile rules with bounded moves and no split, which always have a period.
fn periodic_rules(seed: u64) -> Rules {
    let rng = &mut Rng::with_seed(seed);
    std::iter::repeat_with(|| Rules::random(rng, 1, true))
        .find(|rules| !rules.splits())
        .unwrap()
}

fn proved_period(session: &mut Session) -> Option<[i64; 3]> {
    let answer = ask(session, "period");
    (answer["proved"] == true)
        .then(|| ["period", "preperiod", "saltus"].map(|key| answer[key].as_i64().unwrap()))
}

/// The values repeat as claimed far past the table that proved it, and with nothing less.
fn assert_least_period(rules: &Rules, [period, preperiod, saltus]: [i64; 3], reach: i64) {
    let mut reference = Reference::new(rules);
    let values = (0..reach + 3 * (preperiod + period))
        .map(|n| reference.of_piles(&[n]))
        .collect_vec();
    let repeats = |n: i64, period: i64, saltus: i64| {
        values[n as usize].map(|value| value + saltus) == values[(n + period) as usize]
    };
    let holds = |period: i64, saltus: i64| {
        (preperiod..values.len() as i64 - period).all(|n| repeats(n, period, saltus))
    };
    assert!(holds(period, saltus), "{rules:?}");
    assert!(
        preperiod == 0 || !repeats(preperiod - 1, period, saltus),
        "{rules:?}"
    );
    assert!(
        !(1..period).any(|less| holds(less, saltus * less / period)),
        "{rules:?}"
    );
}

#[test]
fn bounded_rules_get_their_least_period() {
    for seed in 0..150 {
        let rules = periodic_rules(seed);
        let text = rules.text([Spelling::Take, Spelling::MoveTo][seed as usize % 2]);
        let session = &mut session_with(&text);
        let shape @ [period, preperiod, _] =
            proved_period(session).unwrap_or_else(|| panic!("{text}"));
        assert_least_period(&rules, shape, 300);
        let like_huge = preperiod + (10i64.pow(18) - preperiod) % period;
        if let Some(value) = Reference::new(&rules).of_piles(&[like_huge]) {
            assert_eq!(
                ask(session, "g(10^18)"),
                json!({ "value": value }),
                "{text}"
            );
        }
    }
}

/// Short periods of splitting games and of unbounded amounts, as plain search suggests them.
fn rules_with_a_short_pattern() -> impl Iterator<Item = Rules> {
    let has_pattern = |rules: &Rules| {
        let mut reference = Reference::new(rules);
        let values = (0..70)
            .map(|n| reference.of_piles(&[n]).unwrap())
            .collect_vec();
        (1..7).any(|period| {
            (15..70 - period)
                .map(|n| values[n + period] - values[n])
                .all_equal()
        })
    };
    let is_simple = |rules: &Rules| {
        let clause_is_simple = |clause: &crate::reference::Clause| {
            matches!(clause.amounts, Amounts::Listed(_) | Amounts::Range(..))
                && clause
                    .split
                    .as_ref()
                    .is_none_or(|(counts, _)| !counts.contains(&3))
        };
        let is_unbounded = rules
            .clauses
            .iter()
            .any(|clause| matches!(clause.amounts, Amounts::Range(_, None, _)));
        !rules.misere
            && rules.forbidden.is_none()
            && (rules.splits() || is_unbounded)
            && rules.clauses.iter().all(clause_is_simple)
    };
    (0..)
        .map(|seed| Rules::random(&mut Rng::with_seed(seed), 1, false))
        .filter(is_simple)
        .filter(has_pattern)
}

#[test]
fn splits_and_unbounded_amounts_get_their_least_period() {
    let mut proved = 0;
    for rules in rules_with_a_short_pattern().take(40) {
        let output = crate::support::grundy(&[
            "eval",
            "--json",
            "--timeout",
            "2",
            &format!("{}; period", rules.text(Spelling::Take)),
        ]);
        let answer: serde_json::Value = serde_json::from_str(&output.stdout)
            .unwrap_or_else(|_| panic!("{rules:?}: {}", output.stderr));
        if answer["proved"] == true
            && answer["preperiod"].as_i64() < Some(100)
            && answer["period"].as_i64() < Some(50)
        {
            assert_least_period(
                &rules,
                ["period", "preperiod", "saltus"].map(|key| answer[key].as_i64().unwrap()),
                150,
            );
            proved += 1;
        }
    }
    assert!(proved >= 25, "only {proved} were proved");
}

#[test]
fn a_true_formula_is_proved_and_one_changed_value_is_found() {
    for seed in 0..60 {
        let rules = periodic_rules(seed);
        let text = rules.text(Spelling::Take);
        let [period, preperiod, _] = proved_period(&mut session_with(&text)).unwrap();
        let (mut reference, rng) = (Reference::new(&rules), &mut Rng::with_seed(seed));
        let case = |x: i64| {
            let test = if x < preperiod {
                format!("x == {x}")
            } else {
                format!("x mod {period} == {}", x % period)
            };
            format!(
                "if {test} then {} else ",
                reference.of_piles(&[x]).unwrap_or(0)
            )
        };
        let formula = format!("({}0)", (0..preperiod + period).map(case).join(""));
        assert_eq!(
            ask(
                &mut session_with(&text),
                &format!("prove g(x) == {formula}")
            )["verdict"],
            "proved",
            "{text}; {formula}"
        );
        let place = (rng.i64(0..10i64.pow(seed as u32 % 18 + 1))..)
            .find(|&x| rules.is_legal(&vec![x, 0]))
            .unwrap();
        let changed = ask(
            &mut session_with(&text),
            &format!("prove g(x) == {formula} + (if x == {place} then 1 else 0)"),
        );
        assert_eq!(
            (&changed["verdict"], &changed["counterexample"]),
            (&json!("refuted"), &json!({ "x": place })),
            "{text}"
        );
    }
}

#[test]
fn verdicts_on_two_piles_agree_with_plain_search() {
    let (mut proved, mut refuted) = (0, 0);
    for seed in 0..50 {
        let rules = Rules {
            forbidden: None,
            dead_end: None,
            ..Rules::random(&mut Rng::with_seed(seed), 2, true)
        };
        if rules.clauses.len() > 2
            || rules
                .clauses
                .iter()
                .any(|clause| clause.weights.contains(&-1))
        {
            continue;
        }
        let (text, mut reference) = (rules.text(Spelling::Take), Reference::new(&rules));
        let shift = [12, 4, 24][seed as usize % 3];
        let answer = ask(
            &mut session_with(&text),
            &format!("prove x >= 3 implies (t(x + {shift}, y) is P iff t(x, y) is P)"),
        );
        let fails = |&(x, y): &(i64, i64)| {
            x >= 3
                && (reference.of_piles(&[x + shift, y]) == Some(0))
                    != (reference.of_piles(&[x, y]) == Some(0))
        };
        let least = (0..50)
            .cartesian_product(0..50)
            .filter(fails)
            .map(|(x, y)| x.max(y))
            .min();
        let found = answer["counterexample"].as_object().map(|numbers| {
            numbers
                .values()
                .map(|number| number.as_i64().unwrap())
                .max()
                .unwrap()
        });
        assert_eq!(found.filter(|&largest| largest < 50), least, "{text}");
        proved += usize::from(answer["verdict"] == "proved");
        refuted += usize::from(found.is_some());
    }
    assert!(
        proved >= 3 && refuted >= 3,
        "{proved} proved and {refuted} refuted"
    );
}

#[test]
fn a_game_that_never_ends_is_not_proved() {
    // Each formula meets the other conditions of the induction.
    for (rules, formula) in [
        ("move to n + 1", "t(n) is P iff n is even"),
        ("move to n + 1", "g(t(n)) == n mod 2"),
        (
            "take 1 if n != 10^9; move to n + 1 if n == 10^9",
            "t(n) is P iff n is even",
        ),
        ("move to n xor 1", "t(n) is P iff n is odd"),
    ] {
        let answer = ask(
            &mut session_with(&format!("game t {{ {rules} }}")),
            &format!("prove {formula}"),
        );
        assert!(
            answer["verdict"] == "tested" || answer["verdict"] == "refuted",
            "{rules}: {answer}"
        );
    }
}

#[test]
fn a_late_exception_fools_nothing() {
    assert_holds(
        "take 1; take 2 if n == 100000; check [period(game1), preperiod(game1)] == [2, 100001]",
    );
    let session = &mut session_with("take 1; take 2 if n == 10^12");
    assert_eq!(ask(session, "period")["proved"], false);
    assert_eq!(
        ask(session, "prove n is P iff n is even")["counterexample"],
        json!({ "n": 1_000_000_000_000i64 })
    );
    // The value is 1, where the pattern before the exception would give 0.
    let (status, printed) = run_in(session, "g(10^15)");
    assert_eq!(status, Status::Undecided, "{printed}");
    assert!(printed.contains("out of reach"), "{printed}");
    assert_holds("take 1; take 2 if n == 100000; check [g(10^15), g(10^15 + 1)] == [1, 0]");
    let session = &mut session_with(
        "game t(x, y) { take 1 from x or y; take 2 from x if x == 5001 and y == 7 }",
    );
    assert_eq!(
        ask(session, "prove t(x, y) is P iff x + y is even")["counterexample"],
        json!({ "x": 5001, "y": 7 })
    );
}

#[test]
fn a_rule_that_fails_somewhere_is_not_proved() {
    let (status, printed) =
        run("game t { take 1; take 1/2 if n == 10^9 }; prove t(n) is P iff n is even");
    assert_eq!(status, Status::Undecided, "{printed}");
}

#[test]
fn a_claim_that_is_refuted_or_only_tested_answers_nothing() {
    assert_eq!(
        ask(
            &mut Session::default(),
            "game t { take 1, 2; claim g == n mod 2 }; g(10^18 + 1)"
        ),
        json!({ "value": 2 })
    );
    let (status, printed) =
        run("game t { take divisors(n) except n; claim P iff n is odd or n == 0 }; t(10^18) is P");
    assert_eq!(status, Status::Undecided);
    assert!(
        printed.contains("would give N, but it is not proved"),
        "{printed}"
    );
}

#[test]
fn moves_found_by_proof_are_those_that_search_finds() {
    // With this many options the prover lists the moves, and yet they can all be gone through.
    assert_holds(
        "let same(p) = winning(p) == {q for q in options(p) if q is P}
         check g(lasker(10^18)) > 0 and g(kayles(10^18)) > 0 and wythoff(10^18, 0) is N
         check same(lasker(300001) + nim(77)) and same(lasker(262147, 131072))
         check same(kayles(150001) + nim(200000)) and same(wythoff(200000, 210000))",
    );
    let session = &mut session_with("check g(kayles(10^18)) > 0");
    let by_search = ask(session, "count(q is P for q in options(kayles(200003)))");
    assert_eq!(
        ask(session, "kayles(200003)")["winning_count"],
        by_search["value"]
    );
}

#[test]
fn counts_over_vast_ranges() {
    assert_holds(
        "check count(n for n in 0..10^18 - 1 if subtraction[1, 2](n) is P) == (10^18 + 2) // 3
         check count(1 for a in -5..10^9 for b in a..a + 2 if b is odd) == 3 * (10^9 + 6) / 2
         check count(n for n in 0..2^40 - 1 if nim(n, 2 * n, 3 * n) is P) == fib(42)
         check all(nim(n, n) is P for n in 0..10^18) and not any(kayles(n) is P for n in 1..10^18)
         check (find n in 10^17.. if n mod 1009 == 7 and n > 10^18) == 10^18 + (7 - 10^18) mod 1009
         check (find y in 0.. if wythoff(floor(10^15 * phi), y) is P) == floor(10^15 * phi^2)",
    );
    assert_eq!(
        run("count(n for n in 1..10^18 if n is prime)").0,
        Status::Undecided
    );
}

#[test]
fn variants_need_no_claim() {
    assert_holds(
        "game queen(x, y) { take any from x or y; take any from x and y }
         check queen(floor(10^17 * phi), floor(10^17 * phi^2)) is P
         game doubling { first take 1..n-1; take 1..2*last }
         check doubling(fib(85)) is P and doubling(fib(85) + 2) is N
         game no_more { first take 1..n-1; take 1..last }
         prove n >= 1 implies (no_more(n) is P iff n in powers(2))
         prove moore[2](a, b, c) is P iff a == b == c
         prove g(welter(a, b)) == (a xor b) - 1",
    );
}

#[test]
fn a_pattern_may_pass_through_minus_one() {
    assert_holds("take 2..; check [period(game1), saltus(game1), preperiod(game1)] == [2, 1, 0]");
    assert_holds(
        "take any; end if n == 1; check g(5) == 4 and [period(game1), saltus(game1)] == [1, 1]",
    );
}

#[test]
fn a_statement_with_no_legal_case_is_an_error() {
    for statement in [
        "prove all(turning_turtles(k) is P for k in 0..n)",
        "prove all(empty_and_divide(k, n) is P for k in 0..n)",
        "prove three_coins(z + 2, z + 1, z) is N",
        "game t { take 1, 2; require n < 0; claim g == 7 }",
        "count(n for n in 0..10^18 if turning_turtles(n) is N)",
    ] {
        let (status, printed) = run(statement);
        assert!(
            status == Status::BadInput && printed.contains("legal"),
            "{statement}: {printed}"
        );
    }
}

#[test]
fn a_proof_names_the_cases_that_it_leaves_out() {
    let session = &mut session_with(
        "game t(xs...) { take any from xs[1]; require len(xs) == 2; claim g == xs[1] }",
    );
    for (statement, left_out) in [
        ("g(nim(n - 3)) == n - 3", json!({ "n": 0 })),
        ("n >= 3 implies g(nim(n - 3)) == n - 3", json!(null)),
        (
            "a > b and b > 0 implies chomp(a, 2 * b - 2) is N or true",
            json!({ "a": 5, "b": 4 }),
        ),
    ] {
        let answer = ask(session, &format!("prove {statement}"));
        assert_eq!(
            (&answer["verdict"], &answer["left_out"]),
            (&json!("proved"), &left_out),
            "{statement}"
        );
    }
}

#[test]
fn a_formula_for_far_reaching_moves_is_compared_with_the_period() {
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let (least, most) = (rng.i64(1..5), rng.i64(101..3000));
        let (period, wrong) = (least + most, rng.i64(1..7 * (least + most)));
        let session = &mut session_with(&format!("take {least}..{most}"));
        let formula = format!("(n mod {period}) // {least}");
        let slip = format!("n mod {} == {wrong}", 7 * period);
        for (statement, counterexample) in [
            (format!("g(n) == {formula}"), json!(null)),
            (format!("n is P iff n mod {period} < {least}"), json!(null)),
            (
                format!("g(n) == {formula} + (if {slip} then 1 else 0)"),
                json!({ "n": wrong }),
            ),
            (
                format!("n is P iff (n mod {period} < {least}) != ({slip})"),
                json!({ "n": wrong }),
            ),
        ] {
            let answer = ask(session, &format!("prove {statement}"));
            let verdict = if counterexample.is_null() {
                "proved"
            } else {
                "refuted"
            };
            assert_eq!(
                (&answer["verdict"], &answer["counterexample"]),
                (&json!(verdict), &counterexample),
                "take {least}..{most}: {statement}"
            );
        }
    }
}

#[test]
fn a_period_too_long_for_an_automaton_still_answers() {
    assert_holds(
        "game t { take 1..10^5 }
         check winning(t(10^18) + nim(5)) == {t(10^18 - 10^18 mod 100001 + 5) + nim(5)}
         check len(winning(0.[1](10^10))) == 1",
    );
}
