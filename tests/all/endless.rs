//! Endless sets and `for`s: the right answer, the error, or a warning that says what is assumed.

use grundy::Status;

use crate::support::{assert_holds, run};

#[test]
fn numbers_may_fall_on_the_way_up() {
    for text in [
        "take {k*k - 5*k + 7 for k in 1..}; check 1 is N",
        "take k*k - 40*k + 401 for k in 1..; check 1 is N",
        "check 8 in {b^k for k in 1.. for b in [2, 3]}",
        "check 1 in {abs(k - 5) for k in 1..}",
        "check (find x in {k*k - 20*k + 105 for k in 1..} if x > 0) == 5",
        "game t(x, y) { take k from x and 10 - k from y for k in 1.. }; check t(9, 3) is N",
        "take a*b for a in 2.. for b in 2..; check options(9) == {game1(5), game1(3), game1(1), game1(0)}",
        "let f(k) = k*(k + 1)/2; take f(k) for k in 1..; check len(options(10)) == 4",
    ] {
        assert_eq!(run(text), (Status::Success, String::new()), "{text}");
    }
    assert_eq!(
        run("prove 1 not in {abs(k - 5) for k in 1..}").0,
        Status::Refuted
    );
    assert_holds("take a*a - b*b for a in 1.. for b in 0..a; check len(options(7)) == 5");
}

#[test]
fn numbers_that_never_get_away_are_an_error() {
    for text in [
        "take 10 - k for k in 1..; g(12)",
        "take 0 - k for k in 1..; options(9)",
        "take k mod 1000 + 1 for k in 1..; g(12)",
        "1 in {if k < 10^6 then k + 1 else 1 for k in 1..}",
        "let f(k) = if k == 1 then 5 else if k == 50 then 1 else 1 + f(k - 1); take f(k) for k in 1..; g(1)",
    ] {
        let (status, printed) = run(text);
        assert!(
            status == Status::BadInput && printed.contains("must rise"),
            "{text}\n{printed}"
        );
    }
}

#[test]
fn an_assumed_rise_is_pointed_out_once_and_proves_nothing() {
    let function = "let f(k) = if k == 0 then 0 else k + f(k - 1)";
    for (text, expected) in [
        ("take f(k) for k in 1..; g(100); g(200)", Status::Success),
        ("prove 2 not in {f(k) for k in 1..}", Status::Undecided),
        (
            "let absent = 2 not in {f(k) for k in 1..}; prove absent",
            Status::Undecided,
        ),
        ("take f(k) for k in 1..; prove 2 is P", Status::Undecided),
    ] {
        let (status, printed) = run(&format!("{function}; {text}"));
        let warnings = printed.matches("warning: the answer assumes").count();
        assert_eq!((status, warnings), (expected, 1), "{text}\n{printed}");
        assert!(!printed.contains("Proved"), "{text}\n{printed}");
    }
}

fn random_formula(random: &mut fastrand::Rng, depth: u32) -> String {
    let number = random.i32(1..12);
    if depth == 0 {
        return match random.u8(0..4) {
            0 => number.to_string(),
            1 => format!("(k - {number})"),
            _ => "k".to_string(),
        };
    }
    let (a, b) = (
        random_formula(random, depth - 1),
        random_formula(random, depth - 1),
    );
    match random.u8(0..11) {
        0 | 1 => format!("({a} + {b})"),
        2 | 3 => format!("({a} * {b})"),
        4 => format!("({a} - {b})"),
        5 => format!("abs({a} - {number})"),
        6 => format!("({a} // {number} + {b} mod 4)"),
        7 => format!("max({a}, {b})"),
        8 => format!("min({a}, {b})"),
        9 => format!("(abs({a}) xor {number})"),
        _ => format!("(if k > {number} then {a} else {b})"),
    }
}

/// With numbers this small, whatever an endless loop gives has been given by round 5,000.
#[test]
fn random_formulas_agree_with_a_long_finite_loop() {
    let (mut random, mut answered) = (fastrand::Rng::with_seed(11), 0);
    for _ in 0..120 {
        let formula = random_formula(&mut random, 2);
        for question in [
            "let s = {FORMULA for k in 1..END}; [n for n in 0..20 if n in s]",
            "take FORMULA for k in 1..END; [g(n) for n in 0..20]",
            "take FORMULA + j for k in 1..END for j in [0, 3] if k != 2; [g(n) for n in 0..20]",
            "game t(x, y) { take FORMULA from x and 9 - k mod 9 from y for k in 1..END }; g(12, 9)",
        ] {
            let text = question.replace("FORMULA", &format!("1 * {formula}"));
            let (status, endless) = run(&text.replace("END", ""));
            if status == Status::Success {
                let finite = run(&text.replace("END", "5000")).1;
                assert_eq!(endless.lines().next(), finite.lines().next(), "{text}");
                answered += 1;
            } else {
                assert!(endless.contains("must rise"), "{text}\n{endless}");
            }
        }
    }
    assert!(answered > 280, "{answered}");
}
