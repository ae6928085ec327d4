//! What is derived for boards, sets and graphs, against plain search on random rules.

use fastrand::Rng;
use grundy::Session;
use itertools::Itertools;

use crate::support::{ask, session_with};

fn pick<'w>(rng: &mut Rng, words: &[&'w str]) -> &'w str {
    words[rng.usize(..words.len())]
}

/// The game `t`, and its twin `plain`, whose `require` sees the whole position and so allows no shortcut.
fn twins(field: &str, kind: &str, clauses: &str) -> Session {
    session_with(&format!(
        "game t({field}: {kind}) {{ {clauses} }}\ngame plain({field}: {kind}) {{ {clauses}; require {field} == {field} }}"
    ))
}

/// Gives the methods that `t` got.
fn compare(session: &mut Session, argument: &str, rules: &str) -> String {
    let questions = |game: &str| {
        let p = format!("{game}({argument})");
        format!(
            "[outcome({p}), len(winning({p})), g({p}), g({p} + nim(2)), g(misere({p})), outcome(misere({p} + nim(2))), if {p} is D then 0 else remoteness({p})]"
        )
    };
    assert_eq!(
        ask(session, &questions("t")),
        ask(session, &questions("plain")),
        "{rules}\nat {argument}"
    );
    let methods = session.methods();
    assert!(
        !methods
            .iter()
            .any(|method| method.starts_with("plain") && method.contains("masks"))
    );
    methods.join("\n")
}

fn drawn(pieces: &[char], columns: usize) -> String {
    format!(
        "\"{}\"",
        pieces.chunks(columns).map(String::from_iter).join("|")
    )
}

fn random_pieces(rng: &mut Rng, from: &str, count: usize) -> Vec<char> {
    (0..count)
        .map(|_| rng.choice(from.chars().collect_vec()).unwrap())
        .collect()
}

fn random_patterns(rng: &mut Rng) -> String {
    // Covering, marking, and rules that can undo each other.
    let (reads, writes, bans) =
        [("....?", "#", 0), ("....x?", "xxo", 2), ("..xo?", ".xo", 1)][rng.usize(..3)];
    let shape =
        |rng: &mut Rng| [(1, 1), (1, 2), (1, 2), (2, 1), (1, 3), (2, 2), (2, 3)][rng.usize(..7)];
    let way = |rng: &mut Rng| pick(rng, &["as drawn", "any way round"]);
    let mut clauses = Vec::new();
    for _ in 0..rng.usize(1..=2) {
        let (rows, columns) = shape(rng);
        let from = random_pieces(rng, reads, rows * columns);
        let new = |&old: &char| {
            if old == '?' && rng.usize(..8) > 0 || writes.len() > 1 && rng.usize(..4) == 0 {
                old
            } else {
                random_pieces(rng, writes, 1)[0]
            }
        };
        let to = from.iter().map(new).collect_vec();
        let guard = match rng.usize(..12) {
            0 => " if not occurs(\"xx\", b)",
            1 => " if b[1, 1] == \".\"",
            2 => " if columns(b) > 2",
            3 => " if len(cells(b, \".\")) is even",
            _ => "",
        };
        clauses.push(format!(
            "change {} to {} {}{guard}",
            drawn(&from, columns),
            drawn(&to, columns),
            way(rng)
        ));
    }
    for _ in 0..rng.usize(..=bans) {
        let (rows, columns) = shape(rng);
        let mut pieces = random_pieces(rng, "xxxo.?", rows * columns);
        pieces[0] = 'x';
        clauses.push(format!("forbid {} {}", drawn(&pieces, columns), way(rng)));
    }
    clauses.extend(
        (rng.usize(..10) == 0)
            .then(|| format!("end if occurs(\"{}\", b)", pick(rng, &["xo", "#.#"]))),
    );
    clauses.join("; ")
}

#[test]
fn random_patterns_agree_with_plain_search() {
    let (mut rng, mut methods) = (Rng::with_seed(15), Vec::new());
    for _ in 0..400 {
        let rules = random_patterns(&mut rng);
        let mut session = twins("b", "board", &rules);
        for _ in 0..3 {
            let (rows, columns) = match rules.contains("to \"#") {
                true => [(3, 4), (4, 3), (2, 6), (1, 11)][rng.usize(..4)],
                false => [(2, 3), (3, 2), (1, 6), (1, 7)][rng.usize(..4)],
            };
            let board = drawn(
                &random_pieces(&mut rng, "........#xo", rows * columns),
                columns,
            );
            if session.position(&format!("t({board})")).is_ok() {
                methods.push(compare(&mut session, &board, &rules));
            }
        }
    }
    for method in [
        "t: shapes as bit masks",
        "t: moves as bit masks",
        "t: search",
    ] {
        assert!(
            methods.iter().filter(|own| own.contains(method)).count() > 80,
            "{method}"
        );
    }
}

#[test]
fn random_graph_rules_agree_with_plain_search() {
    let by_vertex = [
        "delete(G, v)",
        "delete(G, v, neighbours(G, v))",
        "delete(G, neighbours(G, v))",
        "delete(G, vertices(component(G, v)))",
        "delete(G, {u for u in neighbours(G, v) if u > v}, v)",
        "delete(G, min(vertices(G)), v)",
        "delete(G, {w for u in neighbours(G, v) for w in neighbours(G, u)}, v)",
        "component(delete(G, neighbours(G, v) except v), v)",
        "(if degree(G, v) == 1 then delete(G, v, neighbours(G, v)) else delete(G, v))",
    ];
    let vertex_guards = [
        "",
        "",
        "",
        "if degree(G, v) is even",
        "if v is odd",
        "if len(vertices(G)) > 2",
        "if v != 3",
        "if any(u < v for u in neighbours(G, v))",
        "if 2 in vertices(G)",
        "for u in neighbours(G, v) if u != v",
    ];
    let by_edge = [
        "delete(G, u, v)",
        "delete(G, u)",
        "cut(G, (u, v))",
        "delete(G, v, neighbours(G, u))",
        "delete(cut(G, (v, u)), u)",
    ];
    let edge_guards = [
        "",
        "",
        "if u + 1 == v",
        "if degree(G, u) > 1",
        "if len(edges(G)) is odd",
    ];
    let (mut rng, mut fast) = (Rng::with_seed(16), 0);
    for _ in 0..250 {
        let count = rng.usize(1..=2);
        let clause = |_| match rng.bool() {
            true => format!(
                "move to {} for v in vertices(G) {}",
                pick(&mut rng, &by_vertex),
                pick(&mut rng, &vertex_guards)
            ),
            false => format!(
                "move to {} for (u, v) in edges(G) {}",
                pick(&mut rng, &by_edge),
                pick(&mut rng, &edge_guards)
            ),
        };
        let rules = (0..count).map(clause).join("; ");
        let edges = (0..rng.usize(3..=7))
            .map(|_| format!("{} -- {}", rng.usize(1..=7), rng.usize(1..=7)))
            .join("; ");
        fast += usize::from(
            compare(
                &mut twins("G", "graph", &rules),
                &format!("graph {{ {edges}; 8 }}"),
                &rules,
            )
            .contains("bit masks"),
        );
    }
    assert!(fast > 15, "{fast}");
}

#[test]
fn random_set_rules_agree_with_plain_search() {
    let clauses = [
        "move to xs except divisors(k) for k in xs",
        "move to xs except {k, 2 * k} for k in xs",
        "move to xs except {k, k + 1} for k in xs if k + 1 in xs",
        "move to xs except {a, b} for a in xs, b in xs if a + b == 9",
        "move to xs except k for k in xs if k + 2 not in xs",
        "move to xs except {k + 1} for k in xs if k is odd",
        "move to xs except (k..) for k in xs if k > 4",
        "move to xs except k for k in xs if k - 3 in xs and k is even",
        "move to xs except s for s in subsets(xs, 2) if sum(s) is prime",
        "move to xs except max(xs) for k in xs",
        "move to xs except k for k in 1..4 if k in xs",
        "move to (xs except k) + {k // 2} for k in xs if k > 5",
    ];
    let (mut rng, mut fast) = (Rng::with_seed(17), 0);
    for _ in 0..200 {
        let rules = (0..rng.usize(1..=2))
            .map(|_| pick(&mut rng, &clauses))
            .join("; ");
        let set = format!("{{{}}}", (1..=10).filter(|_| rng.usize(..4) > 0).join(", "));
        fast += usize::from(
            compare(&mut twins("xs", "set", &rules), &set, &rules).contains("bit masks"),
        );
    }
    assert!(fast > 50, "{fast}");
}

#[test]
fn every_mirror_strategy_is_right() {
    let (mut rng, mut found) = (Rng::with_seed(18), 0);
    for _ in 0..300 {
        let rules = random_patterns(&mut rng);
        let (rows, columns) = [(2, 3), (2, 2), (1, 6), (1, 7), (3, 3)]
            [rng.usize(..if rules.contains("to \"#") { 5 } else { 4 })];
        let (mut session, board) = (
            twins("b", "board", &rules),
            format!("board({rows}, {columns})"),
        );
        let working = ask(&mut session, &format!("explain t({board})"))["working"].to_string();
        for (words, outcome) in [
            ("The second player answers", "P"),
            ("The first player starts with", "N"),
        ] {
            if working.contains(words) {
                assert_eq!(
                    ask(&mut session, &format!("outcome(plain({board}))"))["value"],
                    outcome,
                    "{rules} on {board}"
                );
                found += 1;
            }
        }
    }
    assert!(found > 20, "{found}");
}

#[test]
fn every_width_of_mask_gives_the_same_values() {
    let mut session = session_with(
        r##"game spaced(b: board) { change "." to "x"; forbid "xx" any way round }
        game chain(xs: set) { move to xs except (k..) for k in xs }"##,
    );
    for question in [
        "all(g(cram(n * \".\")) == g(dawsons_kayles(n)) for n in [63, 64, 65, 127, 128, 129, 201])",
        "all(g(cram(board(n, 1))) == g(spaced((n - 1) * \".\")) for n in [66, 131])",
        // Too wide for any mask until it is split.
        "g(cram(100 * \"....##\" + \".....\" + 7 * \".\")) == g(dawsons_kayles(12))",
        // Values that are too large for the masks.
        "g(chain(1..31)) == 31 and g(chain(1..70)) == 70",
        "cram(board(20, 20)) is P and cram(board(20, 21)) is N and node_kayles(cycle(300)) is P",
    ] {
        assert_eq!(ask(&mut session, question)["value"], true, "{question}");
    }
}

/// The value of a row of coins in misère play, where a move turns a head and up to `most` coins on its left.
fn misere_row(heads: u32, most: u32, known: &mut [Option<u32>]) -> u32 {
    if let Some(value) = known[heads as usize] {
        return value;
    }
    let turns = (1..known.len() as u32)
        .filter(|turned| heads >> turned.ilog2() & 1 == 1 && turned.count_ones() <= most + 1);
    let values = turns
        .map(|turned| misere_row(heads ^ turned, most, known))
        .collect_vec();
    let value = if values.is_empty() {
        1
    } else {
        (0..).find(|value| !values.contains(value)).unwrap()
    };
    *known[heads as usize].insert(value)
}

#[test]
fn coins_agree_with_a_search_of_whole_rows() {
    let mut session = Session::default();
    for (game, most) in [("turning_turtles", 1), ("mock_turtles", 2)] {
        let mut known = vec![None; 64];
        for heads in 0..64 {
            let row: String = (0..6)
                .map(|coin| if heads >> coin & 1 == 1 { 'H' } else { 'T' })
                .collect();
            assert_eq!(
                ask(&mut session, &format!("g(misere({game}(\"{row}\")))"))["value"],
                misere_row(heads, most, &mut known),
                "{game} at {row}"
            );
        }
    }
}
