//! The method follows from the moves, however they are written.

use std::rc::Rc;

use crate::budget::Budget;
use crate::linear::Form;
use crate::solve::shape::moves::Shapes;
use crate::testing::game;

/// The offsets, the rays and what is left, for a game's text or a code.
fn method(text: &str, arity: usize) -> String {
    let budget = &Budget::default();
    let shapes = Shapes::of(Rc::new(Form::new(&game(text), arity, budget).unwrap()));
    let offsets: Vec<_> = shapes.offsets.iter().map(|offset| &offset.delta).collect();
    let rays: Vec<_> = shapes
        .rays
        .iter()
        .map(|ray| (&ray.first.delta, &ray.step))
        .collect();
    let others = match (!shapes.others.opaque().is_empty(), shapes.others.is_empty()) {
        (true, _) => "opaque",
        (_, true) => "none",
        _ => "runs",
    };
    format!("offsets {offsets:?}, rays {rays:?}, others {others}")
}

fn assert_all(texts: &[&str], arity: usize, expected: &str) {
    for text in texts {
        assert_eq!(method(text, arity), expected, "{text}");
    }
}

#[test]
fn a_window_is_offsets() {
    let texts = [
        "game t { take 1..3 }",
        "game t { take 3, 1 or 2 }",
        "game t { take 1..7/2 }",
        "game t { move to n - k for k in 1..n if k <= 3 }",
        "game t { move to n-3..n-1 }",
        "game t { move to self(n - k) for k in {1, 2, 3} }",
        "0.333",
    ];
    assert_all(&texts, 1, "offsets [[1], [2], [3]], rays [], others none");
}

#[test]
fn any_amount_is_a_ray() {
    let texts = [
        "game t { take any }",
        "game t { take 1..n }",
        "game t { take k for k in 1.. }",
        "game t { move to 0..n-1 }",
        "0.[3]",
    ];
    assert_all(&texts, 1, "offsets [], rays [([1], [1])], others none");
    let odd = [
        "game t { take odd }",
        "game t { take 1.. step 2 }",
        "game t { move to n - k for k in 1..n if k is odd }",
        "0.[30]",
    ];
    assert_all(&odd, 1, "offsets [], rays [([1], [2])], others none");
}

#[test]
fn a_queen_has_three_rays() {
    let texts = [
        "game t(x, y) { take any from x or y; take any from x and y }",
        "game t(x, y) { move to (a, y) for a in 0..x-1; move to (x, y - k) for k in 1..y
                        move to (x - k, y - k) for k in 1..min(x, y) }",
        "game t(xs...) { take any from xs; take k from xs[1] and k from xs[2] for k in 1.. }",
    ];
    assert_all(
        &texts,
        2,
        "offsets [], rays [([0, 1], [0, 1]), ([1, 0], [1, 0]), ([1, 1], [1, 1])], others none",
    );
}

#[test]
fn a_split_is_runs() {
    let texts = [
        "game t { take 1 or 2 then split into 0..2 }",
        "game t { take 1, 2; move to self(a, n - k - a) for k in 1..2, a in 1..n-k-1 }",
        "0.77",
    ];
    assert_all(&texts, 1, "offsets [[1], [2]], rays [], others runs");
}

#[test]
fn one_odd_clause_leaves_the_others_fast() {
    assert_all(
        &["game t { take odd; take divisors(n) }"],
        1,
        "offsets [], rays [([1], [2])], others opaque",
    );
}
