//! Each method for long loops against the plain loop, on seeded random rules.

use std::collections::BTreeMap;

use fastrand::Rng;
use grundy::Session;
use itertools::Itertools;

use crate::support::{ask, assert_gives, assert_holds, mex, session_with, transcript};

/// Some amounts, and the values of the piles up to `top`.
fn random_game(rng: &mut Rng, top: usize) -> (String, Vec<usize>) {
    let amounts = (0..rng.usize(1..5)).map(|_| rng.usize(1..9)).collect_vec();
    let has_squares = rng.bool();
    let mut values = Vec::new();
    for pile in 0..=top {
        let squares = (1..=pile.isqrt())
            .map(|root| root * root)
            .filter(|_| has_squares);
        values.push(mex(amounts
            .iter()
            .copied()
            .chain(squares)
            .filter_map(|amount| Some(values[pile.checked_sub(amount)?]))));
    }
    (
        format!(
            "game t {{ take {}{} }}",
            amounts.iter().join(", "),
            if has_squares { ", squares" } else { "" }
        ),
        values,
    )
}

/// For each count of picks up to `most`, how many have each nim-sum, by taking the values in one at a time.
fn picks(values: &[usize], most: usize, may_repeat: bool) -> Vec<[u128; 64]> {
    let mut counts = vec![[0; 64]; most + 1];
    counts[0][0] = 1;
    for value in values {
        for count in (1..=most).map(|count| if may_repeat { count } else { most + 1 - count }) {
            counts[count] =
                std::array::from_fn(|sum| counts[count][sum] + counts[count - 1][sum ^ value]);
        }
    }
    counts
}

fn tuples(values: &[usize], count: usize) -> [u128; 64] {
    let start = std::array::from_fn(|sum| u128::from(sum == 0));
    (0..count).fold(start, |counts, _| {
        std::array::from_fn(|sum| values.iter().map(|value| counts[sum ^ value]).sum())
    })
}

#[test]
fn unbuilt_collections_have_the_items_of_plain_loops() {
    for (n, k) in (0..5).cartesian_product(0..4) {
        let lists = |lists: Vec<Vec<usize>>| format!("{lists:?}");
        assert_holds(&format!(
            "let all_of(xs) = [x for x in xs]; let S = 1..{n}
            check all_of(subsets(S, {k})) == {} and multisets([1..{n}], {k}) == {} and all_of(tuples(S, {k})) == {} and subsets(S) == {}
            check [len(multisets(S, {k})), len(tuples(S, S, 1..{k})), count(subsets(S))] == [{}, {}, {}]
            check partitions({n} + {k}) == sorted([t for j in 0..{n} + {k} for t in multisets(1..{n} + {k}, j) if sum(t) == {n} + {k}])",
            lists((1..=n).combinations(k).collect()), lists((1..=n).combinations_with_replacement(k).collect()),
            lists(itertools::repeat_n(1..=n, k).multi_cartesian_product().collect()), lists((1..=n).powerset().collect()),
            (1..=n).combinations_with_replacement(k).count(), n * n * k, 1 << n
        ));
    }
    assert_holds(
        "let T = subsets(1..10^12, 3); check len(T) == binomial(10^12, 3) and (find t in T if sum(t) == 9) == [1, 2, 6]
        let few = subsets(1..4, 2); check few[2] == [1, 3] and [2, 4] in few and len(few + few) == 12
        check len(partitions(200)) == 3972999029388 and histogram([3, 1, 3]) == [(1, 1), (3, 2)] and product([]) == 1",
    );
}

#[test]
fn picks_are_counted_by_their_nim_sums() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (top, count, wanted) = (rng.usize(40..100), rng.usize(9..14), rng.usize(..3));
        let (rules, values) = random_game(rng, top);
        let (source, counts) = match seed % 4 {
            0 => (
                format!("tuples(1..{top}, {count})"),
                tuples(&values[1..], count),
            ),
            1 => (
                format!("multisets(0..{top}, {count})"),
                picks(&values, count, true)[count],
            ),
            2 => (
                format!("subsets(2..{top}, {count})"),
                picks(&values[2..], count, false)[count],
            ),
            _ => (format!("subsets(1..{top})"), {
                let by_size = picks(&values[1..], top, false);
                std::array::from_fn(|sum| by_size.iter().map(|own| own[sum]).sum())
            }),
        };
        let (total, modulus) = (
            counts.iter().sum::<u128>(),
            [1024, 1_000_000_007, 360][rng.usize(..3)],
        );
        let histogram = counts
            .iter()
            .enumerate()
            .filter(|(_, count)| **count > 0)
            .collect_vec();
        for (question, expected) in [
            (
                format!("count(s for s in {source} if t(s) is P)"),
                counts[0].to_string(),
            ),
            (
                format!("count(lost(s) for s in {source}) mod {modulus}"),
                (counts[0] % modulus).to_string(),
            ),
            (
                format!(
                    "count(s for s in {source} if sum(t(x) for x in s) + nim({wanted}) is N) mod {modulus}"
                ),
                ((total - counts[wanted]) % modulus).to_string(),
            ),
            (
                format!("count(s for s in {source} if nimsum(g(x) for x in s) in {{{wanted}, 5}})"),
                (counts[wanted] + counts[5]).to_string(),
            ),
            (
                format!("sum(g(s) for s in {source})"),
                (0..)
                    .zip(counts)
                    .map(|(sum, count)| sum * count)
                    .sum::<u128>()
                    .to_string(),
            ),
            (
                format!("histogram(g(t(s)) for s in {source})"),
                format!("{histogram:?}"),
            ),
        ] {
            assert_gives(
                &mut session_with(&format!("{rules}; let lost(s) = t(s) is P")),
                &question,
                expected,
                "by nim-sums",
            );
        }
    }
}

#[test]
fn partitions_are_counted_by_their_nim_sums() {
    /// Of the partitions of `rest` with no size above `most`.
    fn count(
        rest: usize,
        most: usize,
        sum: usize,
        values: &[usize],
        known: &mut BTreeMap<[usize; 3], u128>,
    ) -> u128 {
        if rest == 0 || known.contains_key(&[rest, most, sum]) {
            return known
                .get(&[rest, most, sum])
                .copied()
                .unwrap_or((sum == 0).into());
        }
        let total = (1..=most.min(rest))
            .map(|size| count(rest - size, size, sum ^ values[size], values, known))
            .sum();
        *known.entry([rest, most, sum]).or_insert(total)
    }
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let (total, (rules, values)) = (rng.usize(90..120), random_game(rng, 120));
        let (session, expected) = (
            &mut session_with(&rules),
            count(total, total, 0, &values, &mut BTreeMap::new()),
        );
        assert_gives(
            session,
            &format!("count(s for s in partitions({total}) if t(s) is P)"),
            expected,
            "by nim-sums",
        );
        assert_gives(
            session,
            &format!("count(s for s in partitions({total}) if t(s) is P) mod 1000"),
            expected % 1000,
            "by nim-sums",
        );
    }
}

#[test]
fn nested_loops_are_counted_by_their_nim_sums() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let (top, (rules, values)) = (rng.usize(900..1000), random_game(rng, 1000));
        let (odd, own) = (
            values[..=top]
                .iter()
                .copied()
                .skip(1)
                .step_by(2)
                .collect_vec(),
            &values[..=top],
        );
        let (pairs, singles) = (picks(&own[1..], 2, false)[2], tuples(&values[5..=700], 1));
        for (loops, expected) in [
            (
                format!("for a in 0..{top} for b in a..{top} for c in b..{top} if t(a, b, c) is P"),
                picks(own, 3, true)[3][0],
            ),
            (
                format!("for a in 3..{top} for b in 2..a-1 for c in 1..b-1 if g(t(a, b, c)) == 1"),
                picks(&own[1..], 3, false)[3][1],
            ),
            (
                format!(
                    "for (a, b, c) in tuples(0..{top}, 3) if a < b <= c - 1 and a is odd and b is odd and c is odd and t(a, b, c) is P"
                ),
                picks(&odd, 3, false)[3][0],
            ),
            (
                format!(
                    "for a in 1..{top} for b in a+1..{top} for c in 5..700 if t(c) + t(a, b) + nim(2) is P"
                ),
                (0..64).map(|sum| pairs[sum] * singles[sum ^ 2]).sum(),
            ),
        ] {
            let (session, method) = (
                &mut session_with(&rules),
                if rules.contains("squares") {
                    "by nim-sums"
                } else {
                    "a loop"
                },
            );
            assert_gives(session, &format!("count(a {loops})"), expected, method);
            assert_gives(
                session,
                &format!("count(a {loops}) mod 64"),
                expected % 64,
                method,
            );
        }
    }
}

/// Where the automaton answers a loop up to 10^12, it must agree with a plain one once a filter has cut that short.
#[test]
fn automata_fold_as_plain_loops_do() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let (top, k) = (rng.u8(20..60), rng.u8(1..5));
        let (position, inner) = [
            ("t(a, b)", "t(a - j)"),
            ("nim(a, b + 1)", "nim(j, b)"),
            ("wythoff(a, b)", "wythoff(j, b)"),
        ][rng.usize(..3)];
        let value = [
            format!("{k} * a - 3 * b + 1"),
            format!("(a + b) // {k} - a mod 3"),
            "max(a, 2 * b) - 70".to_string(),
            format!("max([j for j in 1..a if {inner} is P], default: -{k})"),
            format!("(find j in b..b + 9 if (j + a) mod 5 == {k})"),
            format!("count(j for j in 0..a if {inner} is P)"),
        ];
        let (value, session) = (
            &value[usize::try_from(seed % 6).unwrap()],
            &mut session_with(&format!("game t {{ take 1, {k} }}")),
        );
        let folds = if value.starts_with("count") {
            &["sum"][..]
        } else {
            &["sum", "min", "max", "histogram"][..3 + usize::from(seed % 6 == 2)]
        };
        for fold in folds {
            let question = |end: &str| {
                format!(
                    "{fold}({value} for a in 0..{end} for b in 0..{end} if a <= {top} and b <= {top} if {position} is N)"
                )
            };
            let expected = ask(session, &question(&top.to_string()))["value"].to_string();
            assert_gives(session, &question("10^12"), expected, "an automaton");
        }
    }
    assert_holds(
        "check sum(1..10^12) == sum(k for k in 1..10^12) and (find n in -10^15..10^15 if n > 10^14 and n mod 7 == 0) == 100000000000005",
    );
}

#[test]
fn a_long_period_gives_a_histogram() {
    let session = &mut session_with("let ends(n) = g(0.16(n))");
    let count = |session: &mut Session, low: i64, high: i64| {
        ask(
            session,
            &format!("count(n for n in {low}..{high} if ends(n) == 4)"),
        )["value"]
            .as_i64()
            .unwrap()
    };
    let (start, period) = (110_000, 149_459);
    let expected = count(session, 0, start + 76)
        + count(session, start + 77, start + 76 + period) * 1_000_000_000;
    assert_gives(
        session,
        &format!(
            "count(n for n in 0..{} if ends(n) == 4)",
            start + 76 + period * 1_000_000_000
        ),
        expected,
        "histogram",
    );
}

#[test]
fn an_empty_sum_of_positions_is_no_pile() {
    assert_holds(
        "game m { take 1; misere }
        check count(t for t in subsets(1..5) if sum(kayles(x) for x in t) is P) == count(t for t in subsets(1..5) if kayles(t) is P)
        check count(t for t in subsets(1..3) if sum(subtraction[1](x) + nim(x) for x in t) + nim(2) is P) == 4
        check count(n for n in 1..10^5 if sum(kayles(x) for x in []) is P) == 10^5
        check count(n for n in 1..10^12 if sum(kayles(x) for x in []) is P) == 10^12
        check sum(m(x) for x in []) is N and sum(x for x in []) == 0",
    );
}

#[test]
fn the_length_of_a_list_is_counted_like_any_loop() {
    assert_holds(
        "check len([t for t in subsets(1..60) if nim(t) is P]) == 2^54
        check len([x for x in [true, false, 3]]) == 3",
    );
}

#[test]
fn what_no_method_covers_is_refused() {
    insta::assert_snapshot!(transcript(
        "sum(n * n for n in 1..10^18)
        count(n for n in 1..10^18 if n is prime)
        count(s for s in tuples(1..100, 20) if misere(nim(s)) is P)
        count(s for s in tuples(1..100, 20) if misere(sum(nim(x) for x in s)) is P)
        count(s for s in tuples(1..100, 20) if sum(misere(nim(x)) for x in s) is P)
        count(s for s in tuples(1..100, 20) if nim(s) is P and s[1] > 3)
        count(s for s in tuples(1..100, 20) if nim(s) + kayles(s) is P)
        count(s for s in tuples(1..10, 10^12) if nim(s) is P)
        game t { require n != 7; take 1 }; count(s for s in multisets(1..99, 20) if t(s) is P)
        game rays(x, y) { take any from x or y; take k from x and 2*k from y for k in 1..; take k from x and k from y for k in 1.. }; count(x for x in 0..10^12 for y in 0..10^12 if rays(x, y) is P)
        count(t for t in tuples(1..10^7, 10^7) if nim(t) is P) mod 10^9
        subsets(1..100, 50)
        product(1..10^18)"
    ));
}
