//! Every fact of an argument is true by plain arithmetic, and nothing false gets an argument.

use std::collections::HashSet;

use fastrand::Rng;
use grundy::Session;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::reference::{Reference, Rules, Spelling};
use crate::support::{answers, ask, session_with, transcript};

/// About how many cases of each fact are worked out.
const CASES: f64 = 6000.0;
const IRRATIONALS: &str =
    "[sqrt(2) - 1, sqrt(2) / 2, 2 - sqrt(2), sqrt(2) / 9, 2 * sqrt(2) / 3, sqrt(2)]";

/// Each fact is proved in a session that knows no game, and is then worked out case by case.
pub fn assert_facts_hold(proof: &Json, seen: &mut HashSet<String>) {
    let session = &mut Session::default();
    for step in proof["steps"].as_array().unwrap() {
        assert!(
            step["text"].is_string() && step["fact"].is_string() != step["result"].is_string(),
            "{step}"
        );
        let Some(fact) = step["fact"]
            .as_str()
            .filter(|fact| seen.insert(fact.to_string()))
        else {
            continue;
        };
        let verdict = ask(session, &format!("prove {fact}"));
        assert_eq!(verdict["verdict"], "proved", "{verdict}");
        let names = verdict["ranged"].as_array().unwrap();
        let is_irrational = |name: &Json| {
            verdict["irrational"]
                .as_array()
                .is_some_and(|names| names.contains(name))
        };
        let side = CASES
            .powf(1.0 / names.len().max(1) as f64)
            .clamp(2.0, 150.0) as i64;
        let each = |name: &Json| {
            format!(
                "for {} in {}",
                name.as_str().unwrap(),
                if is_irrational(name) {
                    IRRATIONALS.to_string()
                } else {
                    format!("0..{side}")
                }
            )
        };
        // A list is never left to the prover.
        let failures = format!(
            "[1 for unused in [0] {} if not ({fact})]",
            names.iter().map(each).join(" ")
        );
        assert_eq!(ask(session, &failures), json!({ "value": [] }), "{fact}");
    }
}

fn random_rules(seed: u64) -> Rules {
    let mut rules = Rules::random(
        &mut Rng::with_seed(seed),
        1 + usize::from(seed % 4 == 3),
        !seed.is_multiple_of(3),
    );
    // Splits seldom have a formula, and the search for one is long.
    rules
        .clauses
        .iter_mut()
        .for_each(|clause| clause.split = None);
    rules
}

#[test]
fn the_facts_of_random_rules_hold_and_a_changed_formula_is_refuted() {
    let (mut arguments, seen) = (0, &mut HashSet::new());
    for (seed, rules) in (0..60).map(|seed| (seed, random_rules(seed))) {
        let (text, names) = (rules.text(Spelling::Take), rules.names());
        if rules.uses_last()
            || ["squares", "divisors", "x/2"]
                .iter()
                .any(|word| text.contains(word))
            || rules.piles > 1 && seed % 3 == 0
        {
            continue;
        }
        let found = ask(&mut session_with(&text), "formula");
        for (key, proof) in [("p", &found), ("g", &found["g_proof"])]
            .into_iter()
            .filter(|(_, proof)| proof["style"] == "argument")
        {
            arguments += 1;
            assert_facts_hold(proof, seen);
            let (formula, rng) = (found[key].as_str().unwrap(), &mut Rng::with_seed(seed));
            let mut points =
                std::iter::repeat_with(|| (0..rules.piles).map(|_| rng.i64(0..25)).collect_vec());
            let point = points
                .find(|point| Reference::new(&rules).of_piles(point).is_some())
                .unwrap();
            let here = names
                .split(", ")
                .zip(&point)
                .map(|(name, number)| format!("{name} == {number}"))
                .join(" and ");
            let changed = match key {
                "p" => format!("prove t({names}) is P iff (({formula}) != ({here}))"),
                _ => format!("prove g(t({names})) == ({formula}) + (if {here} then 1 else 0)"),
            };
            let verdict = ask(&mut session_with(&text), &changed);
            assert!(
                verdict["verdict"] == "refuted" && verdict["steps"].is_null(),
                "{text}: {verdict}"
            );
        }
    }
    assert!(arguments >= 40, "only {arguments} arguments were given");
}

#[test]
fn one_late_exception_in_the_rules_ends_the_argument() {
    let rng = &mut Rng::with_seed(13);
    for (rules, extra, claim) in [
        (
            "t { take 1, 3, 4, 5",
            "take 8 if n == 8*#",
            "P iff n mod 8 in {0, 2}",
        ),
        (
            "t { if n is odd { take 1 } else { take even }",
            "take 2 if n == 2*# + 1",
            "g == (if n is even then n / 2 else if n == 1 then 1 else 0)",
        ),
        (
            "t(x, y) { take any from x or y",
            "take 1 from x and y if x == # and y == #",
            "g == x xor y",
        ),
        (
            "t(x, y) { take any from x or y",
            "end if x == # and y == 0",
            "P iff x == y",
        ),
        (
            "t(x, y) { take any from x or y; take any from x and y",
            "move to (0, 0) if x > #",
            "P iff min(x, y) == floor(abs(x - y) * phi)",
        ),
        (
            "t(xs...) { take any from xs",
            "take 1 from xs[1] and xs[2] if len(xs) > 1 and xs[1] > #",
            "g == nimsum(xs)",
        ),
        (
            "t(xs...) { take any from xs",
            "take 1 from xs[1] and xs[2] if len(xs) > #",
            "g == nimsum(xs)",
        ),
    ] {
        assert_eq!(
            answers(&format!("game {rules}; claim {claim} }}"))[0]["style"],
            "argument",
            "{rules}"
        );
        let extra = extra.replace('#', &rng.i64(300..900).to_string());
        let verdict = &answers(&format!("game {rules}; {extra}; claim {claim} }}"))[0];
        assert!(
            verdict["verdict"].is_string()
                && (verdict["verdict"] != "proved" || verdict["longest_list"].is_number()),
            "{verdict}"
        );
    }
}

const FORMS: &str = "\
    prove a xor b == c iff a == c xor b
    game evens { take 2, 4; claim g == n mod 6 // 2 }
    game slide(x, y) { require x < y; move to (a, y) for a in 0..x-1; move to (x, b) for b in x+1..y-1; claim P iff y - x == 1 }
    game halves(x, y) { take even from x; take any from y; claim g == (x // 2) xor y }
    game up(xs...) { take any from xs[len(xs)] if len(xs) > 0; take any from xs[i] onto xs[i+1] for i in 1..len(xs)-1; claim g == nimsum(xs[i] for i in 1..len(xs) if (len(xs) - i) is even) }
    game near(x, y) { take any from x or y; take k from x and j from y for k in 1..x, j in k-1..k+1 }; explain formula
    prove m >= 2 implies g(subtraction[1..m-1](n)) == n mod m
    prove g(lasker(4*k + 3)) == 4*k + 4
    explain formula misere(nim(a, b))
    prove a is irrational and n >= 1 implies floor(n * a) + floor(-n * a) == -1
    prove count(y for y in 0..2*x if wythoff(x, y) is P) == 1";

#[test]
fn each_form_of_argument() {
    insta::assert_snapshot!(transcript(FORMS));
    FORMS
        .lines()
        .flat_map(answers)
        .filter(|answer| answer["verdict"] == "proved")
        .for_each(|proof| assert_facts_hold(&proof, &mut HashSet::new()));
}

#[test]
fn statements_as_textbooks_write_them() {
    for (statement, verdict) in [
        ("fifteen(n) is P iff n in {3*k for k in 0..}", "proved"),
        ("fifteen(n) is P iff n in {3*k for k in 1..}", "refuted"),
        (
            "k is odd implies (subtraction[1, k](n) is P iff n is even)",
            "proved",
        ),
        (
            "k >= 1 implies (subtraction[1, k](n) is P iff n is even)",
            "refuted",
        ),
        (
            "k >= 1 implies g(subtraction[1..k](n)) == n mod (k + 2)",
            "refuted",
        ),
        (
            "n >= 3 implies g(wythoff(1, n + 3)) == g(wythoff(1, n)) + 3",
            "proved",
        ),
        ("any(fifteen(n + k) is P for k in 0..)", "proved"),
        ("any(2*k == n for k in 0..)", "refuted"),
        (
            "mex(g(fifteen(n)), g(fifteen(n + 1))) == g(fifteen(n + 2))",
            "proved",
        ),
        ("count(k for k in n..n+5 if fifteen(k) is P) == 2", "proved"),
        (
            "count(k for k in n..n+4 if fifteen(k) is P) == 2",
            "refuted",
        ),
    ] {
        assert_eq!(
            ask(&mut Session::default(), &format!("prove {statement}"))["verdict"],
            verdict,
            "{statement}"
        );
    }
}

#[test]
fn statements_about_every_irrational_number() {
    for (statement, verdict) in [
        (
            "floor((n + 1) * a) - floor(n * a) in {floor(a), floor(a) + 1}",
            "proved",
        ),
        (
            "floor((m + n) * a) >= floor(m * a) + floor(n * a)",
            "proved",
        ),
        (
            "floor((m + n) * a) == floor(m * a) + floor(n * a)",
            "refuted",
        ),
        ("frac(a) + frac(-a) == 1", "proved"),
        ("frac(n * a) + frac(-n * a) == 1", "refuted"),
        ("floor(2 * a) == floor(a) + floor(a + 1/2)", "proved"),
        (
            "a > 1 and k >= 1 implies count(n for n in 1..k if floor(n * a) == k) <= 1",
            "proved",
        ),
        (
            "a > 1 and k >= 1 implies (any(floor(n * a) == k for n in 1..) iff floor((k + 1) / a) > floor(k / a))",
            "proved",
        ),
        (
            "a > 1 and k >= 1 implies (any(floor(n * a) == k for n in 1..) iff frac(k / a) < 1/a)",
            "refuted",
        ),
        (
            "a > 1 and k >= 1 implies any(floor(n * a) == k for n in 1..)",
            "refuted",
        ),
        (
            "a > 0 and a < 1 implies any(floor(n * a) == k for n in 1..)",
            "proved",
        ),
    ] {
        let answer = ask(
            &mut Session::default(),
            &format!("prove a is irrational implies ({statement})"),
        );
        assert_eq!(answer["verdict"], verdict, "{answer}");
    }
}

/// Sums of floors have small constants, so some are true, and any false one fails at a small case.
#[test]
fn a_random_bound_on_floors_is_proved_only_if_it_is_true() {
    let (rng, session, mut proved) = (&mut Rng::with_seed(7), &mut Session::default(), 0);
    for _ in 0..40 {
        let [p, q, r, s] = [(); 4].map(|()| rng.i64(-2..3));
        let sum = format!(
            "floor({p}*n*a + {q}*a) + floor({r}*n*a + {s}*a) - floor({}*n*a + {}*a)",
            p + r,
            q + s
        );
        let bound = format!(
            "{sum} {} {}",
            rng.choice(["<=", ">=", "=="]).unwrap(),
            rng.i64(-1..1)
        );
        let is_true = ask(
            session,
            &format!("[1 for a in {IRRATIONALS} for n in 0..40 if not ({bound})]"),
        ) == json!({ "value": [] });
        let answer = ask(
            session,
            &format!("prove a is irrational and n >= 0 implies {bound}"),
        );
        assert!(answer["verdict"] != "proved" || is_true, "{answer}");
        proved += usize::from(answer["verdict"] == "proved");
    }
    assert!(proved >= 10, "only {proved} were proved");
}
