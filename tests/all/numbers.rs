//! Whole numbers of any size, and positions that hold them.

use fastrand::Rng;
use itertools::Itertools;

use crate::support::{assert_holds, grundy, transcript};

#[test]
fn arithmetic_agrees_with_128_bits() {
    let mut rng = Rng::with_seed(1);
    let mut number = || rng.i128(..) >> [2, 40, 63, 64, 65, 100][rng.usize(..6)];
    for (a, b) in (0..300)
        .map(|_| (number(), number()))
        .filter(|(_, b)| *b != 0)
    {
        let floor = a / b - i128::from(a % b != 0 && (a < 0) != (b < 0));
        let size = a.unsigned_abs();
        assert_holds(&format!(
            "let a = {a}; let b = {b}
            check [a + b, a - b, a // b, a mod b, a xor b, bitand(a, b), bitor(a, b), min(a, b), abs(a)] == {:?}
            check [isqrt(abs(a)), popcount(abs(a)), len(digits(abs(a))), floor(a / b), len({{a, b, a + 0}})] == [{}, {}, {}, {floor}, {}]
            check a * b / b == a and (a < b) == {} and (a is odd) == {} and (a / b + 1/3) * 3 * b == 3 * a + b and b divides a * b
            check gcd(6 * a, 10 * a) == 2 * abs(a) and lcm(a, b) * gcd(a, b) == abs(a * b) and floor(abs(a) * sqrt(2)) == isqrt(2 * a * a)",
            [a + b, a - b, floor, a - floor * b, a ^ b, a & b, a | b, a.min(b), a.abs()],
            size.isqrt(), size.count_ones(), size.to_string().len(), 1 + usize::from(a != b), a < b, a % 2 != 0
        ));
    }
}

fn random_calculation(rng: &mut Rng, depth: u32) -> String {
    let (a, b) = (rng.u8(1..90), rng.u8(0..40));
    let mut inner = || random_calculation(&mut rng.fork(), depth - 1);
    match if depth == 0 { a % 7 } else { 7 + a % 8 } {
        0 => format!("{a}^{b}"),
        1 => format!("factorial({b})"),
        2 => format!("binomial({a}^3, {b})"),
        3 => format!("len(tuples(1..{a}, {b}))"),
        4 => format!("({a}/2)"),
        5 => format!("len(multisets(1..{a}, {b}))"),
        6 => format!("len(partitions({a} * 5))"),
        7 | 8 => format!("({} * {})", inner(), inner()),
        9 => format!("({} - {})", inner(), inner()),
        10 => format!("({})^{}", inner(), b % 4),
        11 => format!("twice(-{})", inner()),
        12 => format!("sum(k * {} for k in 1..3)", inner()),
        13 => format!("product(k + {} for k in 1..3)", inner()),
        _ => format!("({} // {a})", inner()),
    }
}

#[test]
fn a_modulus_that_is_carried_inwards_changes_nothing() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let (calculation, modulus) = (
            random_calculation(rng, 3),
            ["7", "1024", "1000000007", "(10^30)", "(-9)", "1"][rng.usize(..6)],
        );
        assert_holds(&format!(
            "let twice(x) = 2 * x; let whole = {calculation}; check {calculation} mod {modulus} == whole mod {modulus}"
        ));
    }
    assert_holds(
        "check 2^(10^18) mod 1000000007 == 719476260 and factorial(1000002) mod 1000003 == 1000002
        check [fib(k) for k in 92..94] == [7540113804746346429, 12200160415121876738, 19740274219868223167] and fib(1000) == fib(999) + fib(998)
        check (find n in powers(3) if n > 10^30) == 3^63 and fib(300) in fibonacci and 10^40 in squares and 10^30 + 1 in odd and 3^99 not in powers(9)",
    );
}

#[test]
fn remainders_of_binomials_and_fibonacci_numbers_are_those_of_the_whole() {
    assert_holds(
        "let rest(whole, m) = whole - whole // m * m
        let moduli = [1, 2, 4, 12, 35, 97, 194, 1024, 10^9, 6^40 * 101]
        check all(binomial(n, k) mod m == rest(binomial(n, k), m) for n in [0, 9, 64, 200, 10^30] for k in 0..110 step 5 for m in moduli)
        check all(fib(n) mod m == rest(fib(n), m) for n in 0..400 for m in moduli)
        check fib(10^18) mod 10 == fib(10^18 mod 60) mod 10
        check binomial(2^21, 2^20) mod 4 == 2",
    );
}

#[test]
fn formulas_for_ranges_hold_to_their_ends() {
    assert_holds(
        "let every = -2^63..2^63 - 1
        check len(every) == 2^64 and sum(every) == -2^63 and len(tuples(every, 2)) == 2^128
        check all(nimsum(a..b) == nimsum(n for n in a..b) for a in 0..9 for b in 0..20)
        check nimsum(1..2^63 - 2) == 2^63 - 1",
    );
}

/// A position with small numbers is searched, and one that is a multiple of every likely period further on must agree with it.
#[test]
fn giant_piles_agree_with_small_ones() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let amounts = (0..rng.usize(1..4)).map(|_| rng.u8(1..7)).join(", ");
        let (pile, other, play) = (
            rng.u16(200..300),
            rng.u8(0..4),
            if seed % 4 == 0 { "misere" } else { "" },
        );
        let sum = if seed % 4 == 0 {
            String::new()
        } else {
            format!("+ nim({other})")
        };
        assert_holds(&format!(
            "game t {{ take {amounts} }}; let far = factorial(40); let at(n) = {play}(t(n) {sum})
            check g(at(far + {pile})) == g(at({pile})) and outcome(at(far + {pile})) == outcome(at({pile}))
            check {{parts(q)[1].n - far for q in winning(at(far + {pile}))}} == {{parts(q)[1].n for q in winning(at({pile}))}}
            check len(options(at(far + {pile}))) == len(options(at({pile})))"
        ));
    }
}

#[test]
fn giant_positions_follow_their_known_theories() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..6 {
        let [a, b, c] = [(); 3].map(|()| rng.u128(1 << 70..));
        assert_holds(&format!(
            "let xs = [{a}, {b}, {c}]; let s = nimsum(xs); let x = floor({a} * phi)
            check g(nim(xs)) == s and winning(nim(xs)) == {{nim(replace(xs, i, xs[i] xor s)) for i in 1..3 if (xs[i] xor s) < xs[i]}}
            check wythoff(x, x + {a}) is P and wythoff(x, x + {a}) in winning(wythoff(x + {b}, x + {a} + {b}))
            check fibonacci_nim(fib(100 + {a} mod 99)) is P and fibonacci_nim(fib(150) + 4) is N
            check winning(fibonacci_nim(fib(150) + 4)) == [fibonacci_nim(fib(150) + 3, last: 1), fibonacci_nim(fib(150), last: 4)]"
        ));
    }
}

#[test]
fn reports_and_refusals() {
    insta::assert_snapshot!(transcript(
        "nim(10^20, 5, 2^64)
        kayles(10^20); winning(kayles(10^20))
        game u { left: take 1, 3; right: take 2, 3 }; u(10^20)
        take 1, 2; solve 10^20 + 1
        subtract_prime(10^20)
        game t { require n is even; take 2 }; t(10^20 + 1)
        explain nim(10^20)
        nim(-10^20)
        [1e20, 100_000_000_000_000_000_000 / 7, -2^63, (10^20 + 1) * sqrt(2) / 3]
        2^(2^20)
        12^19^27
        factorial(10^6)
        1 / 3^50000
        1..10^20
        2^89 - 1 is prime
        game t { move to n * 2^62 }; g(t(5))"
    ));
    insta::assert_snapshot!(
        "json",
        grundy(&["eval", "--json", "[2^70, 1]; nim(2^70)"]).stdout
    );
}
