//! Canonical forms against the definitions, on seeded random games that are never simplified.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::Itertools;

use crate::support::{assert_holds, grundy_in, run, transcript};

/// A game as its Left and Right options.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Tree([Vec<Tree>; 2]);

impl Tree {
    fn random(rng: &mut Rng, depth: usize) -> Tree {
        Tree([(); 2].map(|()| {
            let count = if depth == 0 {
                0
            } else {
                [0, 1, 1, 1, 2, 2, 3][rng.usize(..7)]
            };
            (0..count)
                .map(|_| {
                    let depth = rng.usize(..depth).max(rng.usize(..depth));
                    Tree::random(rng, depth)
                })
                .collect()
        }))
    }

    fn negated(&self) -> Tree {
        Tree([1, 0].map(|side| self.0[side].iter().map(Tree::negated).collect()))
    }

    fn text(&self) -> String {
        format!(
            "{{{}}}",
            self.0
                .iter()
                .map(|side| side.iter().map(Tree::text).join(", "))
                .join(" | ")
        )
    }
}

/// Whether a player who starts wins a sum, by trying every move.
fn starter_wins<'t>(
    sum: Vec<&'t Tree>,
    side: usize,
    known: &mut HashMap<(Vec<&'t Tree>, usize), bool>,
) -> bool {
    if let Some(&wins) = known.get(&(sum.clone(), side)) {
        return wins;
    }
    let wins = (0..sum.len()).any(|place| {
        sum[place].0[side].iter().any(|option| {
            let mut next = sum.clone();
            next[place] = option;
            !starter_wins(next, 1 - side, known)
        })
    });
    known.insert((sum, side), wins);
    wins
}

/// Whether Left, and then Right, wins by starting.
fn starters(sum: &[&Tree]) -> [bool; 2] {
    [0, 1].map(|side| starter_wins(sum.to_vec(), side, &mut HashMap::new()))
}

fn trees<const COUNT: usize>(seed: u64) -> [Tree; COUNT] {
    let rng = &mut Rng::with_seed(seed);
    [(); COUNT].map(|()| {
        Tree::random(
            rng,
            2 + usize::from(seed.is_multiple_of(2)) + usize::from(seed.is_multiple_of(8)),
        )
    })
}

#[test]
fn order_agrees_with_playing_the_difference_and_equal_values_have_one_form() {
    let mut equal = 0;
    for seed in 0..500 {
        let [x, y] = trees(seed);
        let [left, right] = starters(&[&y, &x.negated()]);
        let (x, y) = (x.text(), y.text());
        assert_holds(&format!(
            "let x = {x}; let y = {y}; check [x <= y, x >= y, x == y, x < y, confused(x, y)] == [{}, {}, {}, {}, {}]",
            !right,
            !left,
            !left && !right,
            left && !right,
            left && right
        ));
        assert_eq!(run(&x).1 == run(&y).1, !left && !right, "{x} and {y}");
        equal += usize::from(!left && !right && x != y);
    }
    assert!(equal > 10);
}

#[test]
fn values_add_as_games_do() {
    for seed in 0..300 {
        let [x, y, z] = trees(seed);
        let [left, right] = starters(&[&x, &y, &z.negated()]);
        let (x, y, z) = (x.text(), y.text(), z.text());
        assert_holds(&format!(
            "let x = {x}; let y = {y}; let z = {z}
            check [x + y <= z, x + y >= z] == [{}, {}] and x + y - y == x and 3 * x == x + x + x",
            !left, !right
        ));
    }
}

#[test]
fn every_value_reads_back_as_itself() {
    for seed in 0..500 {
        let [x, y] = trees(seed);
        let extra = ["0", "up", "3/4 + star(3)", "-2*up + star", "±1/2", "-5"]
            [seed.try_into().map_or(0, |seed: usize| seed % 6)];
        let value = format!("[{} + ({extra}), {} - {}]", x.text(), x.text(), y.text());
        let printed = run(&value).1;
        assert_holds(&format!("check {value} == {printed}"));
        assert_eq!(run(&printed).1, printed);
    }
}

#[test]
fn the_working_keeps_the_value_at_every_step() {
    let form =
        regex::Regex::new(r"(?m)(?:G = |That leaves |canonical form is )(\{.*\})(?: = .*)?\.$")
            .unwrap();
    let mut steps = 0;
    for seed in 0..200 {
        let [x] = trees(seed);
        let working = run(&format!("explain {}", x.text())).1;
        for found in form.captures_iter(&working) {
            let last = found[1].rsplit("That leaves ").next().unwrap();
            assert_holds(&format!("check {last} == {}", x.text()));
            steps += 1;
        }
    }
    assert!(steps > 300, "{steps}");
}

#[test]
fn stops_means_and_temperatures_meet_their_definitions() {
    for seed in 0..200 {
        let [x, y] = trees(seed);
        assert_holds(&format!(
            "let x = {} + ±({}/2); let y = {}
            let tiny = 1/1024
            check x < stops(x)[1] + tiny and not (x <= stops(x)[1] - tiny) and x > stops(x)[2] - tiny and not (x >= stops(x)[2] + tiny)
            check mean(x + y) == mean(x) + mean(y) and temperature(x + y) <= max(temperature(x), temperature(y))
            let room = max(temperature(x), 0) + tiny
            check all(k * mean(x) - room < k * x < k * mean(x) + room for k in 1..4)",
            x.text(), seed % 4, y.text()
        ));
    }
    assert_holds(
        "check [temperature(x) for x in [3, 3/4, star, ±2, {2 | -1/2}, {{4 | 2} | 0}, {{9 | 1} | 0}]] == [-1, -1/4, 0, 2, 5/4, 3/2, 1]",
    );
}

#[test]
fn a_vast_form_meets_a_limit_and_a_long_one_prints_shortened() {
    let deep = "let nest(k) = if k == 0 then 0 else {k | nest(k - 1) - 2 * k}";
    let (status, printed) = run(&format!("{deep}; nest(5000)"));
    assert!(
        status.code() == 3 && printed.contains("out of reach"),
        "{printed}"
    );
    let (status, printed) = run("game u { left: take 1, 3; right: take 2, 3 }; value(u(200))");
    assert!(status.code() == 0 && printed.len() < 25_000 && printed.contains('…'));
}

#[test]
fn working() {
    insta::assert_snapshot!(transcript(
        "explain {0, *, -1 | -1, {1 | -2}}
        explain {1/4, -1 | 2}
        explain {0 | *} + {0 | *}
        explain up > star
        explain temperature({{4 | 2} | 0})
        explain temperature(up)
        explain domineering(board(2, 2)) + cutcake(2, 4) + nim(1)
        explain value(domineering(board(2, 3)))
        [1 + star, up + star, 2 * down, ±(1/2), {1 | }, star(2) + star(3), {2 | 1} - 1]
        2*
        {1/3 | 1}
        max(up, star)
        nim(3) + 1/2"
    ));
}

#[test]
fn a_thermograph_can_be_saved() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = ["explain", "temperature({2 | -1/2})", "--output", "t.svg"];
    assert_eq!(grundy_in(folder.path(), &arguments, "").status, 0);
    let svg = std::fs::read_to_string(folder.path().join("t.svg")).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let labels = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    assert_eq!(
        labels.filter_map(|node| node.text()).collect_vec(),
        ["2", "3/4", "-1/2", "t = 5/4", "t = 0"]
    );
}
