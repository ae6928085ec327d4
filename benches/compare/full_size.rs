//! Questions at their published size.

/// A name, the arguments of `sieves.c` if it has this case, and the question.
pub const QUESTIONS: [(&str, Option<&str>, &str); 9] = [
    ("Full size: rays in two piles to 10^7", Some("pairs 10000000"), "game t(x, y) { take any from x or y; take any from x and y
        take k from x and 2*k from y for k in 1..; take 2*k from x and k from y for k in 1.. }
        sum(x + y for x in 0..10^7/2 for y in x..10^7 - x if t(x, y) is P)"),
    ("Full size: rays in three piles to 1,000", Some("triples 1000"), "game t(x, y, z) { take any from x or y or z; take any from x and y and z
        take any from x and y; take any from x and z; take any from y and z }
        sum(x + y + z for x in 0..1000 for y in x..1000 for z in y..1000 if t(x, y, z) is P)"),
    ("Full size: practical amounts, by a filter", Some("amounts 106989"), "let gapless(ds, i, s) = i > len(ds) or (ds[i] <= s + 1 and gapless(ds, i + 1, s + ds[i]))
        take k for k in 1..n if gapless(sorted(divisors(k)), 1, 0)
        count(n for n in 0..106989 if n is P)"),
    ("Full size: three piles of squares to 10^5", Some("multisets 100000"), "count(t for t in multisets(0..10^5, 3) if subtract_square(t) is P)"),
    ("Full size: 100 coins on a board of 10^7", None, "game coin(x, y) { take 2, 3, 5, 7 from x or y }
        count(t for t in tuples(tuples(0..10000018, 2), 100) if sum(coin(at) for at in t) is N) mod 10^9"),
    ("Full size: partitions of 200, for 199 splitting games", None, "game t[k] { split into 2..k }
        sum(count(s for s in partitions(200) if t[k](s) is N) for k in 2..200) mod (10^9 + 7)"),
    ("Full size: 10^12 piles that split into divisors, to 10^7", None, "move to self(a) + self(b) for a in divisors(n) except {1, n} for b in divisors(n) except {1, n}
        count(t for t in tuples(2..10^7, 10^12) if t is N) mod 987654321"),
    ("Full size: a sum of best openings to 10^18", None, "let best(n) = max([k for k in 1..n-1 if fibonacci_nim(n - k, last: k) is P], default: 0)
        sum(best(n) for n in 1..10^18) mod 10^8"),
    ("Full size: a sum over unequal Nim to 10^18", None, "game t(a, b, c) { require a != b and b != c and a != c; take any from a or b or c }
        let m = 10^18; sum(a + b + c for a in 1..m-1 for b in a+1..m-1 for c in b+1..m-1 if t(a, b, c) is P) mod 10^9"),
];
