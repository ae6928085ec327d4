//! The language's finer points.

use grundy::{Session, Status};

use crate::support::{assert_holds, run, run_in, session_with};

#[test]
fn numbers_are_exact() {
    assert_holds(
        "check -9 // 4 == -3 and -9 % 4 == 3 and 9 % -4 == -3 and (7/2) mod 2 == 3/2 and 2^-2 == 1/4 and 0^0 == 1
         check phi^2 == phi + 1 and sqrt(8) == 2 * sqrt(2) and sqrt(9/4) == 3/2 and 1 / sqrt(2) == sqrt(2) / 2
         check sqrt(2) < sqrt(3) and sqrt(2) + 1 > sqrt(5) and ceil(-sqrt(2)) == -1 and floor(-phi) == -2
         check floor(4 * 10^18 * sqrt(5)) == 8_944_271_909_999_158_785
         check nimmul(4, 4) == 6 and nimmul(16, 16) == 24 and nimmul(2^32, 2) == 2^33
         check divisors(36) == {1, 2, 3, 4, 6, 9, 12, 18, 36} and len(divisors(10^18)) == 361 and divisors(0) == {}
         check len(divisors(2^61 - 1)) == 2 and fib(92) > fib(91) and digits(0) == [0] and lcm(0, 5) == 0",
    );
}

#[test]
fn collections() {
    assert_holds(
        "check partitions(4) == [[1, 1, 1, 1], [1, 1, 2], [1, 3], [2, 2], [4]] and partitions(0) == [[]]
         check subsets([3, 1, 2], 2) == [[3, 1], [3, 2], [1, 2]] and tuples([]) == [[]]
         check [(1..2), 3] == [{1, 2}, 3] and [1..2, 3] == [1, 2, 3] and len(1..10^18) == 10^18
         check 7 in {1, 5..} and 3 not in {1, 5..} and 9 in odd except primes and 3/2 not in 1..2",
    );
}

#[test]
fn statements_run_on() {
    assert_holds(
        "game t(x, y)
         {
           take 1,
             2
             from x
             or y
           take k from x
             and 2 * k from y   # a comment
             for k in 1..
           if x > 9 { take 9 from x }
           else { take 8 from y }
         }
         check len(options(3, 4)) ==
           6
         check 1 ＋ （2） ＝＝ 3 and 2\u{a0}≥ 1",
    );
}

#[test]
fn scope_is_lexical() {
    assert_holds(
        "let a = 1; take a; let a = 3; take a
         check options(5) == {game1(4), game1(2)}
         let value(n) = g(n)
         use nim
         check value(4) == 0 and g(4) == 4
         graph small { g -> b; D -> g }
         check g(g) == 1 and D is P and outcome(g) is N
         prove nim(g, b) is P iff g == b",
    );
}

#[test]
fn games_name_each_other_in_any_order() {
    assert_holds("game a { move to b(n - 1) }; check g(a(1)) == 1; game b { move to a(n - 1) }");
    let (status, printed) =
        run("game a { move to b(n - 1) }; g(a(1)); let k = 2; game b { take k }");
    assert!(
        status == Status::BadInput && printed.contains("not defined yet"),
        "{printed}"
    );
}

#[test]
fn an_endless_for_stops_at_the_pile_whatever_its_if_says() {
    assert_holds("take k * k for k in 1.. if k > 100 or k == 2; check options(50) == [game1(46)]");
    assert_eq!(run("take 10 - k for k in 1..; g(5)").0, Status::BadInput);
}

#[test]
fn printed_values_read_back() {
    let session = &mut session_with(
        "game lose { take 1; misere }; game two[a, b...] { take a, b }; graph ring { A -> A, B; B -> 7 }",
    );
    for value in [
        "-7/2",
        "(1 - sqrt(12)) / 5",
        "-phi",
        "[(1..200), {2, 1}, []]",
        "{1, 5..}",
        "odd except 3",
        "g(ring(A))",
        "-2^62 * 2",
        "[nim(3, 0) + wythoff(1, 2) + nim(1)]",
        "[fibonacci_nim(5, last: 2) + fibonacci_nim(4, 3)]",
        "[staircase([])]",
        "[misere(nim(1) + kayles(2)), misere(nothing), lose(2) + misere(nim(1))]",
        "[ring(A, 7), 0.77(3), 4.[3](2)]",
        "[two[1..2, 3..9, 11](4), subtraction[squares](9), subtraction[2, primes](9)]",
        "[misere(nim + kayles)]",
    ] {
        let (status, printed) = run_in(session, value);
        assert_eq!(status, Status::Success, "{value}: {printed}");
        assert_eq!(
            run_in(session, &format!("({value}) == ({printed})")).1,
            "true",
            "{value} printed {printed}"
        );
    }
}

#[test]
fn a_failed_line_changes_nothing() {
    let session = &mut session_with("let a = 1; game t { take 1 }");
    assert_eq!(
        run_in(session, "let a = 2; game t { take 2 }; 1 // 0").0,
        Status::BadInput
    );
    assert_eq!(run_in(session, "[a, g(1), g(t(1))]").1, "[1, 1, 1]");
}

#[test]
fn a_redefined_game_gets_new_tables() {
    let session = &mut session_with("game t { take 1 }; let old = t; check g(2) == 0");
    assert_eq!(
        run_in(
            session,
            "game t { take 2 }; [g(2), g(old(2)), t(2) == old(2)]"
        )
        .1,
        "[1, 0, false]"
    );
}

#[test]
fn clauses_on_separate_lines_make_one_game() {
    let session = &mut Session::default();
    for line in ["take 1", "let k = 2", "take k"] {
        assert_eq!(run_in(session, line), (Status::Success, String::new()));
    }
    assert_eq!(run_in(session, "options(5)").1, "[game1(4), game1(3)]");
    assert_eq!(run_in(session, "take 4; options(5)").1, "[game2(1)]");
}

#[test]
fn deep_input_is_refused() {
    for text in [
        "(".repeat(5000),
        "1 + ".repeat(5000) + "1",
        "-".repeat(100_000) + "1",
        "if true then 1 else ".repeat(20_000) + "2",
    ] {
        assert_eq!(run(&text).0, Status::Undecided, "{}", &text[..20]);
    }
    assert_holds("let f(k) = if k == 0 then 0 else f(k - 1) + 1; check f(15000) == 15000");
}

#[test]
fn a_code_may_start_with_c() {
    assert_holds(
        "game t { split into 2, 3; take 1 then split into 0..3 }
         check all(g(C.F(n)) == g(t(n)) and g(c.F0(n)) == g(t(n)) for n in 0..30)
         game u { split into 2, 3; take any then split into 0, 1 }
         check all(g(C.[3](n)) == g(u(n)) and g(C.3[3](n)) == g(u(n)) for n in 0..30) and C.F[0](1) is N
         game pair(a, b) { take 1 from a or b }; let C = pair(3, 4); check C.b == 4",
    );
    assert_eq!(run("[c.70(2)]").1, "[C.7(2)]");
}
