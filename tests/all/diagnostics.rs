//! Snapshots of what errors look like. Review changes with `cargo insta review`.

use crate::support::transcript;

#[test]
fn syntax() {
    insta::assert_snapshot!(transcript(
        "take
         tkae 1..3
         remove 1, 2
         take 1 form x
         take 1 and 2
         take 1 to 3
         take 2n
         take 1, 3, 5…
         take 1, 3, 5, ...
         take 1,000
         take 1.5*last
         game t { take 1
         game t { take 1⏎g(3) }
         g(nim(3, 4)⏎g(5)
         [1, 2)
         1 +
         check 1 < 2 && 2 < 3
         if true then 1
         let in = 3
         let table = 3; table + 1
         // a comment
         nim 3 -1
         3 is big
         1 != 2 != 3
         take 1 if n == 2 mod 3
         [0, k for k in 1..3]"
    ));
}

#[test]
fn rules() {
    insta::assert_snapshot!(transcript(
        "take 0, 1
         take 0..2
         take -1
         take 1..N
         take divisors(n) except 1, n
         take 1; lose if n == 0
         take 1..2*last
         take 1..last; split into 2
         first take 1; move to n - 1
         split into 1..3
         let half = n // 2
         take 1 if n - 1 is P
         let wins(k) = nim(k) is N; take 1 if wins(n)
         if n > 3 { start 5 }
         move to n - 1, n - 2
         game t(x, y) { take 1 }
         game t(x, y) { take 1 from z }
         game t(x, y, z) { take 1 from x and y or z }
         game t(x, y) { split into 2 }
         game t { take 1 }⏎game t { take 2 }
         game t { take 1 }; claim g == n mod 2
         game t { take 1 }; misere
         take n / 2⏎g(6)
         move to [n - 1, n - 2]; g(3)
         move to self(i - 2) + self(n - i) for i in 1..n; g(3)
         move to misere(nim(n)); g(1)
         game t(x, y) { move to x - 1 }; g(1, 1)"
    ));
}

#[test]
fn values() {
    insta::assert_snapshot!(transcript(
        "wythof(3, 5)
         wythoff(3)
         wythoff(x: 3, z: 1)
         nim(-1)
         nim(7/2)
         nim()
         nim([(1, 2)])
         subtraction(5)
         (nim + staircase)(1, 2)
         three_coins(3, 3, 9)
         g(3)
         g(nim)
         g(nim(1)) ^ g(nim(2))
         let a = 1; nim(a ⊕ 4)
         use nim; 1 ⊕ 2 is P
         misere(nim(1)) + nim(2)
         winning(nim(2, 1)) == [(1, 1)]
         2^2^64
         sqrt(2) + sqrt(3)
         [1, 2][0]
         [1, 2] except 1
         [k for k in primes]
         5 in {k mod 3 for k in 1..}
         find k in 1..9 if k > 9
         max([])
         gcd()
         1 or 2
         graph m { Start -> Goal }; g(Stort)
         graph m { A -> A }; remoteness(A)
         period(wythoff)
         let f(k) = f(k + 1); f(0)
         g(dim(10^18))"
    ));
}
