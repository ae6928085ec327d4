//! The machine against the evaluator, on random rules. Faults are frequent in them.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Machine, Run};
use crate::budget::Budget;
use crate::eval::GO_ON;
use crate::ir::Part;
use crate::linear::Form;
use crate::testing::{options, try_game};

/// In each pattern, `#` is a number, `?` a condition, `@` a list and `$` a finite set.
const NUMBERS: &[&str] = &[
    "(# + #)",
    "(# - #)",
    "(# * #)",
    "(# // #)",
    "(# mod #)",
    "(# / 2)",
    "floor(# / #)",
    "ceil(# / 3)",
    "(# xor #)",
    "(# ^ 2)",
    "abs(#)",
    "(-#)",
    "min(#, #)",
    "max(#, #, #)",
    "isqrt(#)",
    "ilog2(#)",
    "popcount(#)",
    "gcd(#, #)",
    "gcd(#, #, #)",
    "lcm(@)",
    "mex($)",
    "fib(#)",
    "nimmul(#, #)",
    "bitand(#, #)",
    "bitor(#, #)",
    "(if ? then # else #)",
    "len(@)",
    "len($)",
    "@[#]",
    "@[1]",
    "sum(@)",
    "nimsum(@)",
    "min(@)",
    "max($, default: #)",
    "count(? for k in $)",
    "sum(# for k in @ if ?)",
    "(find k in $ if ?)",
    "twice(#)",
    "half",
    "(# * 4611686018427387904)",
];
const CONDITIONS: &[&str] = &[
    "(# < #)",
    "(# == #)",
    "(# != #)",
    "(# <= # < #)",
    "(? and ?)",
    "(? or ?)",
    "(not ?)",
    "(? implies ?)",
    "(? iff ?)",
    "(# is odd)",
    "(# is prime)",
    "(# divides #)",
    "(# in $)",
    "(# not in @)",
    "(# in squares)",
    "(# in 2.. step 3)",
    "(@ == @)",
    "((#, #) != (1, 0))",
    "all(? for k in $)",
    "any(? for k in @)",
];
const LISTS: &[&str] = &[
    "[#, #]",
    "[#, 1..#]",
    "digits(#)",
    "digits(#, 3)",
    "(@ + @)",
    "sorted(@)",
    "sorted($)",
    "reversed(@)",
    "replace(@, #, #)",
    "remove(@, #)",
    "[# for k in $]",
    "[# for k in 1..3 if ?]",
    "(if ? then [#, #] else [#, 1])",
];
const SETS: &[&str] = &[
    "(#..#)",
    "(1..#)",
    "(#..# step 2)",
    "{#, #}",
    "divisors(#)",
    "($ except #)",
    "($ except $)",
    "{# for k in @}",
    "(1..30)",
    "(# .. # except primes)",
];

fn filled(pattern: &str, leaves: [&[&str]; 2], depth: u32, rng: &mut Rng) -> String {
    let mut fill = |c: char| {
        let choices = match (c, depth == 0 || rng.u8(..4) == 0) {
            ('#', true) => leaves[0],
            ('?', true) => &["(k > 1)", "(k is even)", "true"],
            ('@', true) => leaves[1],
            ('$', true) => &["(1..k)", "{2, 5}"],
            ('#', _) => NUMBERS,
            ('?', _) => CONDITIONS,
            ('@', _) => LISTS,
            ('$', _) => SETS,
            _ => return c.to_string(),
        };
        filled(
            choices[rng.usize(..choices.len())],
            leaves,
            depth.saturating_sub(1),
            rng,
        )
    };
    pattern.chars().map(&mut fill).collect()
}

/// A game, and how many numbers its positions have.
fn random_game(rng: &mut Rng) -> (String, usize) {
    let one_pile = &[
        "take #",
        "take $, # if ?",
        "take @",
        "take primes except $",
        "take odd if ?",
        "take k * k + x mod 3 for k in 1.. if ?",
        "take # for k in 1..",
        "take $ then split into 0..2",
        "split into 2 unequal if ?",
        "move to $",
        "move to # for k in @",
        "move to self(#, #) or nothing",
    ][..];
    let (header, clauses, lists, arity) = match rng.u8(..5) {
        0 | 1 => ("x", one_pile, &["[x, 2]"][..], 1),
        2 => (
            "x",
            &[
                "take $ if last >= 0",
                "move to self(#, last: #)",
                "first take @",
            ][..],
            &["[x, last]"][..],
            2,
        ),
        3 => (
            "x, y",
            &[
                "take $ from x or y",
                "take # from x and # from y",
                "take @ from x and y",
                "take $ from y onto x",
                "move to (#, #) for k in $",
                "move to (#, #) for k in 0..x + y if ?",
            ][..],
            &["[x, y]"][..],
            2,
        ),
        _ => (
            "x, xs...",
            &[
                "take $ from xs",
                "take # from xs[k] onto x for k in 1..3",
                "move to (#, #, #, #)",
                "move to [x] + ys for ys in tuples([0..k for k in xs]) if sum(ys) < #",
            ][..],
            &["xs", "xs[2..]"][..],
            3,
        ),
    };
    let (header, clause) = if arity == 3 && rng.bool() {
        ("xs...", "move to @ for k in $ if ?")
    } else {
        (header, clauses[rng.usize(..clauses.len())])
    };
    let extra = ["", "", "; require ?", "; end if ?"][rng.usize(..4)];
    let body = filled(
        &format!("{clause}{extra}"),
        [&["x", "x", "k", "k", "1", "2", "3", "7"], lists],
        rng.u32(1..4),
        rng,
    );
    let x = if header == "xs..." {
        "let x = len(xs) + sum(xs); "
    } else {
        ""
    };
    (
        format!(
            "game t({header}) {{ {x}let k = x mod 4; let half = x / 2; let twice(v) = v + v; {body} }}"
        ),
        arity,
    )
}

#[test]
fn it_gives_the_same_options_or_gives_up() {
    // Otherwise each evaluation would map a stack of its own.
    crate::limits::with_stack(compare_on_random_games);
}

fn compare_on_random_games() {
    let (budget, mut agreed, mut faults) = (&Budget::default(), 0, 0);
    for seed in 0..6000 {
        let rng = &mut Rng::with_seed(seed);
        let (text, arity) = random_game(rng);
        // A range up to a vast number would never end.
        let Some(game) = try_game(&text)
            .ok()
            .filter(|_| !text.contains("4611") || !text.contains(".."))
        else {
            continue;
        };
        let form = Form::new(&game, arity, budget).unwrap();
        let from_linear = form
            .opaque
            .is_empty()
            .then(|| Machine::for_moves(&form.moves, arity, budget).unwrap());
        let from_clause = Machine::for_clause(&form, 0, budget).unwrap();
        for (machine, is_exact) in [(from_clause, false), (from_linear, true)] {
            let Some(mut machine) = machine else { continue };
            for _ in 0..8 {
                let part = Part::new(&game, &Vec::from_iter((0..arity).map(|_| rng.i64(0..12))));
                if !crate::eval::Evaluator::for_rules(budget)
                    .is_legal(&part)
                    .unwrap_or(false)
                {
                    continue;
                }
                let mut found = BTreeSet::new();
                let mut collect = |run: &Run| {
                    run.each(|numbers| {
                        found.insert(
                            run.parts_at(numbers)
                                .iter()
                                .map(|part| part.fields.to_vec())
                                .collect::<Vec<_>>(),
                        );
                        GO_ON
                    })
                };
                let has_finished = machine
                    .run(&part.fields, budget, &mut collect)
                    .unwrap()
                    .is_some();
                // Amounts that stand still are followed for a long time before they are refused.
                let Some(expected) = budget
                    .attempt(1 << 14, || options(&part, budget))
                    .transpose()
                else {
                    continue;
                };
                let expected = expected.map_err(|error| error.message.clone());
                faults += usize::from(expected.is_err());
                let fails_with = |words: &str| {
                    expected
                        .as_ref()
                        .is_err_and(|message| message.contains(words))
                };
                // Only the evaluator is troubled by amounts that never rise and never give a move,
                // or by an overflow that the linear form's exact arithmetic cancels.
                let is_excused = found.is_empty() && fails_with("must rise")
                    || is_exact && fails_with("overflow");
                if has_finished && !is_excused {
                    // The linear form leaves an empty pile where the evaluator leaves none.
                    let plain = |options: BTreeSet<Vec<Vec<i64>>>| {
                        BTreeSet::from_iter(
                            options
                                .into_iter()
                                .map(|option| if option == [[0]] { Vec::new() } else { option }),
                        )
                    };
                    agreed += usize::from(!found.is_empty());
                    assert_eq!(Ok(plain(found)), expected.map(plain), "{text} at {part}");
                }
            }
        }
    }
    assert!(
        agreed > 8000 && faults > 2000,
        "{agreed} agreed, with {faults} faults"
    );
}
