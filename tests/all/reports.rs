//! Snapshots of what answers look like. Review changes with `cargo insta review`.

use crate::support::transcript;

#[test]
fn positions() {
    insta::assert_snapshot!(transcript(
        "nim(12, 19, 27)
         nim 1 ⊕ 2 ⊕ 3
         nim(14) + subtraction[1..6](17) + parity_take(24)
         wythoff(13, 20) + nim(0)
         staircase(1, 2, 3)
         three_coins(6, 13, 25)
         fibonacci_nim()
         kayles(5)
         lasker(3) + nim(3)
         chomp(3, 3)
         mock_turtles(1, 4, 6)
         game t(x, y) { take k from x and 2*k from y for k in 1.. }; t(2, 4)
         misere(nim(1, 1, 5))
         misere(nim(0))
         graph door { A -> B; B -> A, C }; door(B)
         graph trap { A -> A, B; B -> C }; trap(A); trap(A) + nim(1)
         subtraction[1, 2, 6](10^18)
         nim(10^18, 10^18 + 1, 7)
         kayles(10^18)
         wythoff(10^18, 10^18 + 12345)"
    ));
}

#[test]
fn statements() {
    insta::assert_snapshot!(transcript(
        "## A heading⏎## in two lines⏎1 + 1⏎## Silent⏎check true
         check g(nim(3)) == 4; check 1 < 2 and nim(1) is P; 5
         take 1, 3; table; show
         table wythoff 4
         table three_coins 0..5
         table empty_and_divide 0..2, 1..4
         graph maze { A -> B, C; B -> C }; table
         table nim(1, 2)
         kayles
         show 0.137"
    ));
}

#[test]
fn verdicts() {
    insta::assert_snapshot!(transcript(
        "prove subtraction[1, 2, 6](n) is P iff n mod 7 in {0, 3}
         game last_loses { take 1..3; misere; claim P iff n mod 4 == 1 }
         game king(x, y) { take 1 from x or y; take 1 from x and y; claim P iff x is even and y is even }
         let k = 5; prove g(nim(a, k)) == a xor k
         game up { end if n >= 20; move to n + 1 or n + 2; require n <= 20; claim P iff n mod 3 == 2 }
         prove subtraction[1..1000](n) is P iff n == 0
         prove g(nim(a, b)) == a ^ b + 0
         prove a + b < 10^15 or a > b
         prove 2 + 2 == 4
         period subtraction[2, 4, 7]
         period lasker
         take 1; take 2 if n == 10^12; period"
    ));
}

#[test]
fn working() {
    insta::assert_snapshot!(transcript(
        "take 1, 2, 6; explain 6; explain 40; explain 10^18
        explain nim 12 19 27
        explain nim(1, 2) + kayles(3)
        explain 27 xor 17
        explain wythoff(3, 5)
        explain wythoff(10^18, 10^18 + 5)
        explain all subtract_square(3) + nim(1)
        explain misere(nim(1, 2))
        graph trap { A -> A, B; B -> C }; explain A; explain trap(A) + nim(1)"
    ));
}

#[test]
fn pictures_and_false_checks() {
    insta::assert_snapshot!(transcript(
        "plot kayles 0..30
        plot wythoff 0..12
        plot nim(1, 2)
        plot nim(9, 9, 9)
        table fibonacci_nim 5, 3
        check winning(nim(3, 5, 7)) == {nim(2, 5, 7), nim(3, 3, 7), nim(1, 1, 1)}
        check all(g(kayles(n)) < 5 for n in 1..99)
        check [g(fifteen(n)) for n in 0..4] == [0, 1, 2, 1, 1]
        help split; help fifteen; help tabel"
    ));
}
