//! Each kind of table against plain search, on random rules of its shape. The tables grow in uneven
//! steps, and are stopped on the way.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use crate::budget::Budget;
use crate::casts::ToIndex;
use crate::eval::Evaluator;
use crate::ir::Part;
use crate::solve::tables::choice;
use crate::solve::{Profile, Want};
use crate::testing::{Plain, game};

/// Compares every position in a box, and gives the table's method.
fn check(text: &str, sizes: &[i64], want: Want, rng: &mut Rng) -> String {
    // Otherwise each evaluation would map a stack of its own.
    crate::limits::with_stack(|| compare(text, sizes, want, rng))
}

fn compare(text: &str, sizes: &[i64], want: Want, rng: &mut Rng) -> String {
    let (game, budget) = (game(text), &Budget::default());
    let profile = Profile::of(&game, sizes.len(), budget).unwrap();
    let mut table = choice::empty(
        &profile,
        sizes,
        (choice::kind(&profile, want), game.rules.misere),
        budget,
    )
    .unwrap()
    .unwrap();
    let end = table
        .index(&sizes.iter().map(|size| size - 1).collect_vec())
        .unwrap()
        + 1;
    while table.len() < end {
        let most = end >> rng.u32(0..8);
        let next = end.min(table.len() + 1 + rng.u64(..=most));
        let allowance = if rng.bool() {
            rng.u64(..50_000)
        } else {
            u64::MAX
        };
        assert_ne!(
            budget
                .attempt(allowance, || table.fill_to(next, budget))
                .unwrap(),
            Some(false),
            "{text}"
        );
    }
    let mut plain = Plain::new(&game);
    let cut = |value: u32| {
        if want == Want::Outcome {
            value.min(1)
        } else {
            value
        }
    };
    for fields in sizes.iter().map(|&size| 0..size).multi_cartesian_product() {
        let is_legal = Evaluator::for_rules(budget)
            .is_legal(&Part::new(&game, &fields))
            .unwrap();
        assert_eq!(
            table.get(&fields).map(cut),
            is_legal.then(|| cut(plain.value(&fields))),
            "{text} at {fields:?}"
        );
    }
    table.method()
}

fn amounts(rng: &mut Rng, count: usize, largest: i64) -> String {
    (0..count).map(|_| rng.i64(1..=largest)).join(", ")
}

fn ending(rng: &mut Rng) -> &'static str {
    if rng.u8(..4) == 0 { "; misere" } else { "" }
}

fn pick<'t>(rng: &mut Rng, choices: &[&'t str]) -> &'t str {
    choices[rng.usize(..choices.len())]
}

#[test]
fn offsets_of_one_pile() {
    for (seed, count) in (0..).zip([1, 2, 3, 5, 14, 15, 16, 30, 31, 32, 50, 62].repeat(2)) {
        let rng = &mut Rng::with_seed(seed);
        let largest = [count as i64, 40, 700, 5000][rng.usize(..4)];
        let listed = if seed % 4 == 1 {
            (1..=count).join(", ")
        } else {
            amounts(rng, count, largest)
        };
        let clauses = listed
            .split(", ")
            .map(|amount| format!("take {amount}"))
            .join("; ");
        let method = check(
            &format!("game t {{ {clauses}{} }}", ending(rng)),
            &[if count < 6 { 50_000 } else { 6000 }],
            Want::Value,
            rng,
        );
        assert!(method.contains("fixed offsets"), "{listed}: {method}");
    }
}

#[test]
fn offsets_that_settle_down() {
    for text in [
        "0.22",
        "0.1032",
        "game t { take 1, 4; take 2 if n > 40; take 3..30 if n == 35; end if n == 9 }",
    ] {
        let method = check(text, &[2000], Want::Value, &mut Rng::with_seed(0));
        assert!(method.contains("fixed offsets"), "{text}: {method}");
    }
}

#[test]
fn offsets_of_several_piles() {
    let mut by_kernel = 0;
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let sizes: &[i64] =
            [&[40, 150][..], &[300, 7], &[3, 5000], &[12, 9, 50]][seed.to_index() % 4];
        let names = &["x", "y", "z"][..sizes.len()];
        let count = rng.usize(1..20);
        let mut target = |_| {
            let moved = rng.usize(..names.len());
            let mut field = |(place, name): (usize, &&str)| {
                let most = [0, 3, 12, 45][rng.usize(..4)];
                format!("{name} - {}", i64::from(place == moved) + rng.i64(0..=most))
            };
            format!("({})", names.iter().enumerate().map(&mut field).join(", "))
        };
        let targets = (0..count).map(&mut target).join(" or ");
        let method = check(
            &format!(
                "game t({}) {{ move to {targets}{} }}",
                names.join(", "),
                ending(rng)
            ),
            sizes,
            Want::Value,
            rng,
        );
        by_kernel += usize::from(method.contains("fixed offsets"));
    }
    assert!(by_kernel >= 35, "{by_kernel}");
}

fn sparse_rules(rng: &mut Rng) -> String {
    let (largest, count) = ([600, 3000][rng.usize(..2)], rng.usize(70..90));
    let many = amounts(rng, count, largest);
    let endless = pick(
        rng,
        &[
            "squares",
            "squares except 1",
            "fibonacci",
            "powers(3)",
            "k * (k + 1) / 2 for k in 1..",
            "{k^3 + 700 for k in 1..}",
            "primes except 1..1500",
            &many,
        ],
    );
    format!(
        "game t {{ take {endless}; take {}{} }}",
        rng.i64(1..1200),
        ending(rng)
    )
}

#[test]
fn sieves_of_values() {
    for seed in 0..14 {
        let rng = &mut Rng::with_seed(seed);
        let text = sparse_rules(rng);
        let method = check(&text, &[rng.i64(2500..4000)], Want::Value, rng);
        assert!(method.contains("sieve for each value"), "{text}: {method}");
    }
    check(
        "game t { take powers(5), 700, 33000 }",
        &[80_000],
        Want::Value,
        &mut Rng::with_seed(0),
    );
}

/// The values outgrow a byte, and then the sieve.
#[test]
fn a_sieve_hands_over() {
    let methods = [(300, 2000), (700, 2600)].map(|(most, size)| {
        check(
            &format!("game t {{ take 1..{most} except {most} - 9; take squares }}"),
            &[size],
            Want::Value,
            &mut Rng::with_seed(1),
        )
    });
    assert!(
        methods[0].contains("sieve") && !methods[1].contains("sieve"),
        "{methods:?}"
    );
}

#[test]
fn sieves_of_outcomes() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let (text, size) = match seed % 2 {
            0 => (sparse_rules(rng), rng.i64(1..6000)),
            _ => (
                format!(
                    "game t {{ take {}{} }}",
                    amounts(rng, 4, 2 << (seed / 2)),
                    ending(rng)
                ),
                40_000,
            ),
        };
        assert!(
            check(&text, &[size], Want::Outcome, rng).contains("a bit for each"),
            "{text}"
        );
    }
}

#[test]
fn few_moves_with_values_on_both_sides_of_64() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let irregular = pick(
            rng,
            &[
                "take digits(n)",
                "take divisors(n) except n",
                "move to n // 3 if n > 0",
                "take 1..popcount(n)",
                "take 1..40 if isqrt(n) > 20; take 41..80 if isqrt(n) > 70",
            ],
        );
        let (count, more) = (
            rng.usize(1..5),
            pick(rng, &["", "; take 1..30", "; split into 2 if n == 4500"]),
        );
        let text = format!(
            "game t {{ {irregular}; take {}{more} }}",
            amounts(rng, count, 90)
        );
        check(&text, &[6000], Want::Value, rng);
    }
}

#[test]
fn running_mex() {
    for seed in 0..36 {
        let rng = &mut Rng::with_seed(seed);
        let ranges = [
            "take 1..n/2",
            "take n/3..n/2",
            "take 5..300",
            "move to 0..n/2 if n > 0",
            "take 1..n mod 200",
            "take 1..60 + isqrt(n)",
            "take n/4..n if n is odd",
        ];
        let (first, second) = (
            pick(rng, &ranges),
            pick(
                rng,
                &[
                    "take 1",
                    "take squares",
                    "take odd",
                    "take 70..n/2 if n mod 3 == 0",
                ],
            ),
        );
        let want = if seed % 3 == 0 {
            Want::Outcome
        } else {
            Want::Value
        };
        let method = check(
            &format!(
                "game t {{ {first}; {second} if n mod 5 != 1{} }}",
                ending(rng)
            ),
            &[800],
            want,
            rng,
        );
        assert!(
            method.contains("running mex") || want == Want::Outcome,
            "{first}: {method}"
        );
    }
    let method = check(
        "game t(x, y) { take 1..y/2 from y; take 1..2 from x }",
        &[5, 500],
        Want::Value,
        &mut Rng::with_seed(0),
    );
    assert!(method.contains("running mex"), "{method}");
}

/// The values pass each level of the tally's summaries.
#[test]
fn a_running_mex_of_large_values() {
    let (game, budget) = (game("game t { take 1..n/2 }"), &Budget::default());
    let profile = Profile::of(&game, 1, budget).unwrap();
    let mut table = choice::empty(&profile, &[1], (Want::Value, false), budget)
        .unwrap()
        .unwrap();
    assert!(table.fill_to(1_200_000, budget).unwrap());
    for pile in 0..1_200_000u32 {
        assert_eq!(
            table.get(&[pile.into()]),
            Some(pile >> (pile.trailing_ones() + 1)),
            "{pile}"
        );
    }
}

#[test]
fn caps_that_rise_with_last() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let cap = pick(
            rng,
            &[
                "last",
                "2*last",
                "3*last/2",
                "last + 2",
                "last - 1",
                "min(3*last, 11)",
                "phi*last",
                "min(2*last, n//2)",
                "min(last + 1, n - 3)",
            ],
        );
        let opening = pick(
            rng,
            &[
                "first take 1..n-1; ",
                "first take 1..3; ",
                "first take 1..n/2; ",
                "",
            ],
        );
        let text = format!("game t {{ {opening}take 1..{cap}{} }}", ending(rng));
        assert!(
            check(&text, &[70, 75], Want::Value, rng).contains("caps"),
            "{text}"
        );
    }
}

#[test]
fn splits_however_they_are_written() {
    let mut methods = BTreeSet::new();
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let amount = rng.i64(1..5);
        let text = match seed % 5 {
            0 => format!(
                "{}.{}{}",
                4 * rng.u8(..2),
                (0..amount - 1).map(|_| rng.u8(..8)).join(""),
                rng.u8(4..8)
            ),
            1 => format!(
                "game t {{ take 1..{amount} then split into 2 unequal; take {} }}",
                amounts(rng, 2, 9)
            ),
            2 => format!(
                "game t {{ move to self(a) + self(n - {amount} - a) for a in {}..n - {amount} }}",
                rng.u8(..2)
            ),
            3 => format!(
                "game t {{ move to self(n - a - {amount}, a) for a in 1..(n - {})/2; take 3 if n > 20 }}",
                amount + rng.i64(-1..2)
            ),
            _ => format!(
                "game t {{ split into 2 unequal; {} }}",
                pick(
                    rng,
                    &[
                        "take squares",
                        "take 1 if n is odd",
                        "take digits(n)",
                        "move to nothing if n mod 7 == 0"
                    ]
                )
            ),
        };
        let method = check(&text, &[rng.i64(600..1100)], Want::Value, rng);
        assert!(method.contains("splits in two"), "{text}: {method}");
        methods.insert(method);
    }
    assert!(methods.len() > 3, "{methods:?}");
}

#[test]
fn near_misses_get_no_kernel() {
    for clauses in [
        "move to self(a, n - a) for a in 2..n-2",
        "move to self(a, n - a) for a in 1..n/2 - 1",
        "move to self(a, n - a) for a in 1..n-1 step 2",
        "move to self(a, n - a) for a in 1..min(n - 1, 300)",
        "split into 2 if n is odd; take 1",
        "split into 2; require n != 400",
        "take squares if n is odd; take 1",
        "take k for k in 1..n/2 if k is square",
        "take k*k for k in 1..; end if n == 600",
    ] {
        let method = check(
            &format!("game t {{ {clauses} }}"),
            &[900],
            Want::Value,
            &mut Rng::with_seed(0),
        );
        assert!(method.starts_with("a table, from"), "{clauses}: {method}");
    }
}
