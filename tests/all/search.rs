//! Tables, rays, outcome-only solving and the memo, against plain search on random rules.

use std::collections::HashMap;

use fastrand::Rng;
use grundy::Status;
use itertools::Itertools;
use serde_json::json;

use crate::reference::{Reference, Rules, Spelling, Sum};
use crate::support::{ask, assert_holds, run_in, session_with};

const SPELLINGS: [Spelling; 4] = [
    Spelling::Take,
    Spelling::MoveTo,
    Spelling::Opaque,
    Spelling::Interpreted,
];

fn random_sum(rng: &mut Rng, rules: &Rules, parts: usize, largest: i64) -> Sum {
    let part = || rules.opening(&(0..rules.piles).map(|_| rng.i64(0..=largest)).collect_vec());
    std::iter::repeat_with(part)
        .filter(|part| rules.is_legal(part))
        .take(parts)
        .collect()
}

#[test]
fn values_and_outcomes_in_any_order() {
    for seed in 0..240 {
        let rng = &mut Rng::with_seed(seed);
        let rules = Rules::random(rng, 1 + seed as usize % 3, false);
        let largest = if rules.misere && rules.splits() {
            13
        } else {
            [45, 13, 6][rules.piles - 1]
        };
        let mut reference = Reference::new(&rules);
        for text in SPELLINGS.map(|spelling| rules.text(spelling)) {
            let session = &mut session_with(&text);
            for _ in 0..25 {
                let sum = random_sum(rng, &rules, 1, largest);
                let (position, value) = (rules.written(&sum), reference.value(&sum));
                let (question, expected) = match rng.bool() {
                    true => (format!("g({position})"), json!(value)),
                    false => (format!("{position} is P"), json!(value == 0)),
                };
                assert_eq!(
                    ask(session, &question),
                    json!({ "value": expected }),
                    "{text}; {question}"
                );
            }
        }
    }
}

#[test]
fn moves_and_remoteness_of_sums() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let rules = Rules::random(rng, 1 + seed as usize % 2, false);
        let mut reference = Reference::new(&rules);
        let text = rules.text(SPELLINGS[seed as usize % 3]);
        let session = &mut session_with(&text);
        for parts in [1, 1, 2, 2] {
            let sum: Sum = random_sum(rng, &rules, parts, [9, 4][rules.piles - 1])
                .into_iter()
                .sorted()
                .collect();
            let (p, options) = (rules.written(&sum), rules.options(&sum));
            let winning = options
                .iter()
                .filter(|option| reference.value(option) == 0)
                .collect_vec();
            let set = |sums: Vec<&Sum>| {
                format!(
                    "{{{}}}",
                    sums.into_iter().map(|sum| rules.written(sum)).join(", ")
                )
            };
            let checks = format!(
                "check options({p}) == {}\ncheck winning({p}) == {}\ncheck g({p}) == {} and remoteness({p}) == {}",
                set(options.iter().collect()),
                set(winning),
                reference.value(&sum),
                reference.remoteness(&sum)
            );
            assert_eq!(
                run_in(session, &checks),
                (Status::Success, String::new()),
                "{text}"
            );
        }
    }
}

#[test]
fn a_table_widens_and_outgrows_its_box() {
    assert_holds(
        "game wide { take any; take 1 if isqrt(n) < 0 }
         check all(g(n) == n for n in {254, 255, 256, 65534, 65535, 65536, 70000})
         game two(x, y) { take any from x or y; take 1 from x if isqrt(x) < 0 }
         check all(g(x, y) == x xor y for (x, y) in [(3, 300), (300, 3), (400, 400), (1, 5000), (5000, 1)])",
    );
}

#[test]
fn the_memo_holds_values_and_numbers_too_large_for_its_pages() {
    assert_holds(
        "game copy { move to nim(k) for k in 0..n-1 if isqrt(k) >= 0 }
         check g(nim(66000)) == 66000 and g(copy(66000)) == 66000
         game halve(x, y) { move to (x // 2, y) if isqrt(x) > 0; move to (x, y // 2) if y > 0 }
         check g(2^60, 2^41) == 1 and g(2^60, 2^40) == 0",
    );
}

#[test]
fn depth_costs_no_stack() {
    // `popcount` keeps the prover out, and the second game keeps tables out too.
    assert_holds("take 1 if popcount(n) > 0; check g(10^6) == 0");
    assert_holds("take 1; check g(10^7) == 0 and g(10^7 - 1) == 1");
    assert_holds("game up { move to n + 1 if n < 10^6 and popcount(n) >= 0 }; check g(1) == 1");
}

#[test]
fn a_fault_counts_only_where_play_can_reach() {
    assert_holds("game t { take 2 + 0 // (n - 7) }; check g(10000) == 0 and g(6) == 1");
    assert_holds("game t { take 2; take n / 2 if n in 3..4 }; check g(1000) == 0");
    assert_eq!(
        crate::support::run("game t { take 2 + 0 // (n - 7) }; g(10001)").0,
        Status::BadInput
    );
}

/// Outcomes of two tokens on a graph beside a Nim pile, by repeating the definition until nothing changes.
fn loopy_outcomes(
    arrows: &[Vec<usize>],
    misere: bool,
) -> HashMap<(usize, usize, usize), &'static str> {
    let states = itertools::iproduct!(0..arrows.len(), 0..arrows.len(), 0..4usize).collect_vec();
    let mut outcomes: HashMap<_, _> = states.iter().map(|&state| (state, "D")).collect();
    for _ in 0..states.len() {
        for &(a, b, pile) in &states {
            let moves = arrows[a]
                .iter()
                .map(|&a| (a, b, pile))
                .chain(arrows[b].iter().map(|&b| (a, b, pile)));
            let options = moves
                .chain((0..pile).map(|pile| (a, b, pile)))
                .map(|option| outcomes[&option])
                .collect_vec();
            if options.contains(&"P") || options.is_empty() && misere {
                outcomes.insert((a, b, pile), "N");
            } else if !options.contains(&"D") {
                outcomes.insert((a, b, pile), "P");
            }
        }
    }
    outcomes
}

#[test]
fn sums_on_graphs_with_cycles() {
    let mut draws = 0;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let arrows = (0..6)
            .map(|from| {
                (0..6)
                    .filter(|&to| rng.u8(..if to < from { 2 } else { 8 }) == 0)
                    .collect_vec()
            })
            .collect_vec();
        let lines = arrows
            .iter()
            .enumerate()
            .flat_map(|(from, heads)| heads.iter().map(move |to| format!("{from} -> {to}")));
        let text = format!("graph t {{ 0; 1; 2; 3; 4; 5; {} }}", lines.format("; "));
        let (session, misere) = (&mut session_with(&text), seed % 4 == 0);
        for ((a, b, pile), expected) in loopy_outcomes(&arrows, misere).into_iter().sorted() {
            let position = format!(
                "{}(t({a}, {b}) + nim({pile}))",
                if misere { "misere" } else { "" }
            );
            let by_value = format!("g({position}) == 0");
            assert_eq!(
                ask(session, &format!("[outcome({position}), {by_value}]")),
                json!({ "value": [expected, expected == "P"] }),
                "{text}; {position}"
            );
            draws += usize::from(expected == "D");
        }
    }
    assert!(draws > 500, "the graphs hardly have draws");
}
