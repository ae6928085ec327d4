//! The methods that list no moves, against plain search on seeded random rules.

use fastrand::Rng;
use itertools::Itertools;

use crate::support::{ask, assert_gives, assert_holds, session_with};

#[test]
fn marked_lines_give_the_p_positions_of_plain_search() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (arity, top) = if seed % 2 == 0 { (2, 200) } else { (3, 30) };
        let names = &["x", "y", "z"][..arity];
        let mut vector = || loop {
            let vector = (0..arity)
                .map(|_| [0, 0, 1, 1, 2, 3][rng.usize(..6)])
                .collect_vec();
            if vector[..arity - 1].iter().any(|&number| number > 0) {
                break vector;
            }
        };
        // Each move is a vector, and any number of further steps. One has no step.
        let last = (0..arity)
            .map(|axis| usize::from(axis + 1 == arity))
            .collect_vec();
        let mut moves = vec![
            (last.clone(), last),
            (vector(), vec![0; arity]),
            (vector(), vector()),
        ];
        moves.extend(
            (0..seed % 5)
                .map(|_| vector())
                .map(|step| (step.clone(), step)),
        );
        let clause = |(first, step): &(Vec<usize>, Vec<usize>)| {
            let fields = itertools::izip!(names, first, step)
                .map(|(name, first, step)| format!("{name} - {first} - {step} * k"))
                .join(", ");
            let limit = step
                .iter()
                .position(|&number| number > 0)
                .map_or("0", |axis| names[axis]);
            format!("move to ({fields}) for k in 0..{limit}")
        };
        let mut found: Vec<Vec<usize>> = Vec::new();
        for position in itertools::repeat_n(0..=top, arity).multi_cartesian_product() {
            let reaches = |target: &Vec<usize>, (first, step): &(Vec<usize>, Vec<usize>)| {
                let gaps: Option<Vec<usize>> = itertools::izip!(&position, target, first)
                    .map(|(own, target, first)| usize::checked_sub(*own, target + first))
                    .collect();
                gaps.is_some_and(|gaps| {
                    let turns = gaps
                        .iter()
                        .zip(step)
                        .find_map(|(gap, step)| gap.checked_div(*step))
                        .unwrap_or(0);
                    gaps.iter()
                        .zip(step)
                        .all(|(gap, step)| *gap == turns * step)
                })
            };
            if !found
                .iter()
                .rev()
                .any(|target| moves.iter().any(|own| reaches(target, own)))
            {
                found.push(position);
            }
        }
        let session = &mut session_with(&format!(
            "game t({}) {{ {} }}",
            names.join(", "),
            moves.iter().map(clause).join("; ")
        ));
        let (all, loops) = (
            names.join(", "),
            names
                .iter()
                .rev()
                .map(|name| format!("for {name} in 0..{top}"))
                .join(" "),
        );
        let expected = found
            .iter()
            .filter(|own| own[0] != 3)
            .sorted_by_key(|own| own.iter().rev().copied().collect_vec())
            .collect_vec();
        assert_gives(
            session,
            &format!("[({all}) {loops} if t({all}) is P and x != 3]"),
            format!("{expected:?}"),
            "only its P-positions",
        );
        assert_gives(
            session,
            &format!("count(t(p) is P for p in [q for q in tuples(0..{top}, {arity})])"),
            found.len(),
            "marking lines, at a number",
        );
    }
    // A product has no automaton, so only the lines can answer this.
    assert_holds(
        "check sum(x * y for x in 0..10^5 for y in x..10^5 - x if wythoff(x, y) is P) == sum(floor(k * phi) * floor(k * phi^2) for k in 0..10^5 if floor(k * phi) + floor(k * phi^2) <= 10^5)",
    );
}

#[test]
fn sets_of_values_agree_with_listing_the_sums() {
    for seed in 0..80 {
        let rng = &mut Rng::with_seed(seed);
        let (low, width, amount) = (rng.u8(0..5), rng.u8(0..5), rng.u8(1..4));
        let counts = [
            format!("{low}..{}", low + width + 3),
            format!("{low}, {}", low + 3),
            format!("{low}..n"),
        ][rng.usize(..3)]
        .clone();
        let source = [
            "divisors(n) except {1, n}",
            "{n // 2, n // 3, n mod 4} except n",
            "n // 2..n - 2",
            "divisors(n - 1)",
        ][rng.usize(..4)];
        // The second of each pair ties the choices together, or lists the piles, so that its sums are listed.
        let (clause, listed) = match seed % 4 {
            0 => (
                format!("take {amount} then split into {counts}"),
                format!(
                    "move to sum([nothing] + [self(x) for x in s]) for s in partitions(n - {amount}) if len(s) in {{{counts}}}"
                ),
            ),
            1 => (
                format!("split into 2..{}", width + 3),
                format!(
                    "move to self(s) for s in partitions(n) if 2 <= len(s) <= {}",
                    width + 3
                ),
            ),
            2 => (
                format!("move to self(a) + self(b) for a in {source} for b in {source} if a <= b"),
                format!("move to self(a, b) for a in {source} for b in {source} if a - b <= 0"),
            ),
            _ => (
                format!(
                    "move to self(a) + self(b // 2) + self(1) for a in {source} if a is odd for b in 1..{amount}"
                ),
                format!(
                    "move to self(a, b // 2, 1) for a in {source} if a is odd for b in 1..{amount} if a + b > 0"
                ),
            ),
        };
        let rest = format!(
            "end if n < 2; {} {}",
            ["", "take 1;", "take 2 then split into 2;"][rng.usize(..3)],
            if seed % 5 == 0 { "require n != 5;" } else { "" }
        );
        let session = &mut session_with(&format!(
            "game t {{ {rest} {clause} }}; game listed {{ {rest} {listed} }}"
        ));
        let top = if seed % 4 < 2 { 20 } else { 70 };
        let expected =
            ask(session, &format!("[g(listed(n)) for n in 6..{top}]"))["value"].to_string();
        assert_gives(
            session,
            &format!("[g(t(n)) for n in 6..{top}]"),
            expected,
            "t: a table, from sets of values",
        );
    }
    assert_holds("game t { split into 2..8 }; check g(t(600)) == 599");
}

#[test]
fn a_filter_gets_the_kernel_of_its_set() {
    for seed in 0..12 {
        let (base, wanted) = (3 + seed % 4, 2 + seed % 3);
        let clause = [
            "take k for k in 1..n if f(k)",
            "take {k for k in 1..n if f(k)}",
            "move to n - k for k in 1..n if f(k)",
        ][seed % 3];
        let session = &mut session_with(&format!(
            "let ones(k) = if k == 0 then 0 else ones(k // {base}) + k mod {base}; let f(k) = ones(k) == {wanted}
            let S = {{k for k in 1..6000 if f(k)}}; game t {{ {clause} }}; game listed {{ take S }}"
        ));
        let expected =
            ask(session, "[g(listed(n)) for n in [6000, 5999, 700, 9]]")["value"].to_string();
        assert_gives(
            session,
            "[g(t(n)) for n in [6000, 5999, 700, 9]]",
            expected,
            "t: a sieve",
        );
    }
    // These depend on the pile after all.
    assert_holds(
        "let f(k) = k is prime; game t { take k for k in 1..n if f(k + n) }; game u { take k // 2 for k in 1..n if f(k) }
        game v { move to n - k for k in 1..n + 0 if (k + n) is prime }; game w { take k // 2 for k in 1..n + 0 if k is prime }
        check all(g(t(n)) == g(v(n)) and g(u(n)) == g(w(n)) for n in [1500, 1499, 40])",
    );
}
