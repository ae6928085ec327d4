//! Games with different moves for the two players, against plain search on seeded random rules.

use std::collections::HashMap;

use fastrand::Rng;
use grundy::Session;
use grundy::answer::{Outcome, Player};
use itertools::Itertools;

use crate::support::{ask, assert_holds, grundy, grundy_in, root, session_with, transcript};

const PLAYERS: [&str; 2] = ["L", "R"];

/// Who wins, as 0 for Left and 1 for Right, and after how many moves. A draw is `None`.
type Verdict = Option<(usize, usize)>;

/// Works back from the ends, a move at a time, for every position and player to move.
fn solve<P: Clone + Eq + std::hash::Hash>(
    positions: &[P],
    options: impl Fn(&P, usize) -> Vec<P>,
    ending: impl Fn(&P, usize) -> Option<Option<usize>>,
    is_misere: bool,
) -> HashMap<(P, usize), Verdict> {
    let mut known: HashMap<(P, usize), Verdict> = HashMap::new();
    for round in 0.. {
        let decide = |position: &P, mover: usize| {
            if let Some(winner) = ending(position, mover) {
                return Some(winner.map(|winner| (winner, 0)));
            }
            let winners = options(position, mover)
                .into_iter()
                .map(|next| Some(known.get(&(next, 1 - mover))?.as_ref()?.0))
                .collect_vec();
            if winners.contains(&Some(mover)) || winners.is_empty() && is_misere {
                return Some(Some((mover, round)));
            }
            winners
                .iter()
                .all(Option::is_some)
                .then_some(Some((1 - mover, round)))
        };
        let open = positions
            .iter()
            .cloned()
            .cartesian_product(0..2)
            .filter(|key| !known.contains_key(key));
        let found = open
            .filter_map(|(position, mover)| {
                Some(((position.clone(), mover), decide(&position, mover)?))
            })
            .collect_vec();
        if found.is_empty() && round > 0 {
            break;
        }
        known.extend(found);
    }
    known
}

fn letter(verdict: Option<&Verdict>) -> &'static str {
    verdict
        .copied()
        .flatten()
        .map_or("D", |(winner, _)| PLAYERS[winner])
}

/// One pile, with steps for each player that may go up, and perhaps an ending.
struct Steps {
    steps: [Vec<i64>; 2],
    ending: Option<(&'static str, i64)>,
}

const TOP: i64 = 9;

impl Steps {
    fn random(rng: &mut Rng, may_rise: bool, may_end: bool) -> Steps {
        let steps = [(); 2].map(|()| {
            (0..rng.usize(1..4))
                .map(|_| {
                    if may_rise && rng.u8(..4) == 0 {
                        rng.i64(0..3)
                    } else {
                        -rng.i64(1..5)
                    }
                })
                .collect()
        });
        let endings = [
            "left wins",
            "right wins",
            "mover wins",
            "mover loses",
            "draw",
        ];
        Steps {
            steps,
            ending: may_end.then(|| (endings[rng.usize(..5)], rng.i64(0..6))),
        }
    }

    fn text(&self, top: Option<i64>) -> String {
        let [left, right] = self.steps.each_ref().map(|steps| {
            steps
                .iter()
                .map(|step| format!("n + ({step})"))
                .join(" or ")
        });
        let bound = top
            .map(|top| format!("require n <= {top};"))
            .unwrap_or_default();
        let ending = self
            .ending
            .map(|(kind, at)| format!("{kind} if n == {at};"))
            .unwrap_or_default();
        format!("game t {{ {bound} {ending} left: move to {left}; right: move to {right} }}")
    }

    fn options(&self, pile: i64, mover: usize, top: i64) -> Vec<i64> {
        let next = self.steps[mover].iter().map(|step| pile + step);
        next.filter(|next| (0..=top).contains(next))
            .sorted()
            .dedup()
            .collect()
    }

    fn ending(&self, pile: i64, mover: usize) -> Option<Option<usize>> {
        self.ending
            .filter(|(_, at)| *at == pile)
            .map(|(kind, _)| match kind {
                "left wins" => Some(0),
                "right wins" => Some(1),
                "mover wins" => Some(mover),
                "mover loses" => Some(1 - mover),
                _ => None,
            })
    }
}

#[test]
fn winners_moves_and_remoteness_agree_with_plain_search() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let (may_rise, may_end, is_misere) = (rng.bool(), rng.bool(), rng.bool());
        let rules = Steps::random(rng, may_rise, may_end);
        let known = solve(
            &(0..=TOP).collect_vec(),
            |&pile, mover| rules.options(pile, mover, TOP),
            |&pile, mover| rules.ending(pile, mover),
            is_misere,
        );
        let at = |pile: i64| {
            if is_misere {
                format!("misere(t({pile}))")
            } else {
                format!("t({pile})")
            }
        };
        let checks = (0..=TOP).cartesian_product(0..2).map(|(pile, mover)| {
            let (own, question) = (
                known.get(&(pile, mover)),
                format!("({}, {})", at(pile), PLAYERS[mover]),
            );
            let wins = |next: &i64| {
                rules.ending(pile, mover).is_none()
                    && letter(known.get(&(*next, 1 - mover))) == PLAYERS[mover]
            };
            let winning = rules
                .options(pile, mover, TOP)
                .into_iter()
                .filter(wins)
                .map(at)
                .join(", ");
            let length = own
                .copied()
                .flatten()
                .map(|(_, length)| format!("and remoteness{question} == {length}"))
                .unwrap_or_default();
            format!(
                "check winner{question} == {} and winning{question} == {{{winning}}} {length}",
                letter(own)
            )
        });
        assert_holds(&format!(
            "{}\n{}",
            rules.text(Some(TOP)),
            checks.format("\n")
        ));
    }
}

#[test]
fn sums_and_differences_agree_with_plain_search() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let (may_rise, is_misere) = (seed % 3 == 1, seed % 3 == 2);
        let rules = Steps::random(rng, may_rise, false);
        // The second pile is negated, and the third is a pile of Nim.
        let options = |&(a, b, c): &(i64, i64, i64), mover: usize| {
            let first = rules.options(a, mover, 6).into_iter().map(|a| (a, b, c));
            let second = rules
                .options(b, 1 - mover, 6)
                .into_iter()
                .map(|b| (a, b, c));
            first
                .chain(second)
                .chain((0..c).map(|c| (a, b, c)))
                .collect()
        };
        let positions = itertools::iproduct!(0..=6, 0..=6, 0..3).collect_vec();
        let known = solve(&positions, options, |_, _| None, is_misere);
        let checks = (0..12).map(|_| {
            let position @ (a, b, c) = positions[rng.usize(..positions.len())];
            let sum = format!("{}(t({a}) - t({b}) + nim({c}))", if is_misere { "misere" } else { "" });
            let winners = [0, 1].map(|mover| letter(known.get(&(position, mover))));
            let values = format!(
                "and value{sum} == value(t({a})) - value(t({b})) + star({c}) and [value{sum} <= 0, value{sum} >= 0] == [{}, {}]",
                winners[0] == "R", winners[1] == "L"
            );
            format!("check [winner({sum}, L), winner({sum}, R)] == [{}] {}", winners.join(", "), if seed % 3 == 0 { &values } else { "" })
        });
        assert_holds(&format!("{}\n{}", rules.text(Some(6)), checks.format("\n")));
    }
}

#[test]
fn periods_and_vast_piles_agree_with_plain_search() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (rules, piles) = (
            Steps::random(rng, false, seed % 2 == 0),
            (0..160).collect_vec(),
        );
        let known = solve(
            &piles,
            |&pile, mover| rules.options(pile, mover, 160),
            |&pile, mover| rules.ending(pile, mover),
            false,
        );
        let winners = |pile: i64| [0, 1].map(|mover| letter(known.get(&(pile, mover))));
        let session = &mut session_with(&rules.text(None));
        let answer = ask(session, "period t");
        if rules.ending.is_some_and(|(kind, _)| kind == "draw") && answer["proved"] != true {
            continue;
        }
        let [period, preperiod] = ["period", "preperiod"].map(|key| {
            answer[key]
                .as_i64()
                .unwrap_or_else(|| panic!("{}: {answer}", rules.text(None)))
        });
        assert!(
            (preperiod..160 - period).all(|pile| winners(pile) == winners(pile + period)),
            "{answer}"
        );
        let (vast, near) = (
            10_i64.pow(18),
            preperiod + (10_i64.pow(18) - preperiod) % period,
        );
        let found = ask(
            session,
            &format!("[winner(t({vast}), L), winner(t({vast}), R)]"),
        );
        assert_eq!(
            found["value"],
            serde_json::json!(winners(near)),
            "{}",
            rules.text(None)
        );
        let claim = ask(
            session,
            "prove n >= 30 implies (t(n) is L iff t(n + 1) is L)",
        );
        let holds = (30..150)
            .map(|pile| winners(pile) == ["L", "L"])
            .all_equal();
        assert!(
            claim["verdict"] == if holds { "proved" } else { "refuted" }
                || holds && claim["verdict"] == "tested" && rules.ending.is_some(),
            "{}: {claim}",
            rules.text(None)
        );
    }
}

/// Splitting, symmetry and bit masks must not change a value. A rule with an `if` that counts the cells gets none of them.
#[test]
fn shortcuts_on_boards_keep_the_value() {
    let changes = [
        r###"".." to "##""###,
        r###"".|." to "#|#""###,
        r####""..." to "###""####,
        r###""..|.?" to "##|#?""###,
        r##""." to "#""##,
        r#""xo" to ".x""#,
        r#""ox" to ".o""#,
        r#""x." to ".x""#,
        r#"".o" to "o.""#,
    ];
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let has_pieces = seed % 3 == 0;
        let [left, right] = [(); 2].map(|()| {
            let place = rng.usize(..if has_pieces { changes.len() } else { 5 });
            format!(
                "change {} {}",
                changes[place],
                if place < 7 && rng.bool() {
                    "any way round"
                } else {
                    "as drawn"
                }
            )
        });
        let (pieces, columns) = (if has_pieces { "..xo" } else { ".....#" }, rng.usize(2..5));
        let board = (0..rng.usize(1..4))
            .map(|_| {
                String::from_iter(
                    (0..columns).map(|_| char::from(rng.choice(pieces.bytes()).unwrap())),
                )
            })
            .join("|");
        assert_holds(&format!(
            r#"game t(b: board) {{ left: {left}; right: {right} }}
            game whole(b: board) {{ left: {left} if len(cells(b)) > 0; right: {right} if len(cells(b)) > 0 }}
            let p = t("{board}"); let q = whole("{board}")
            check outcome(p) == outcome(q) and value(p) == value(q) and value(-p) == -value(q)
            check all([s.b for s in winning(p, side)] == [s.b for s in options(q, side) if winner(s, if side == L then R else L) == side] for side in [L, R])
            check outcome(misere(p)) == outcome(misere(q))"#
        ));
    }
}

#[test]
fn the_library_gives_each_player_their_own_moves() {
    let mut session = Session::default();
    let position = session.position("cutcake(2, 4) + nim(1)").unwrap();
    assert!(position.is_partizan() && position.mover().is_none());
    assert_eq!(session.outcome(&position).unwrap(), Outcome::L);
    assert_eq!(session.canonical_form(&position).unwrap().text, "1 + *");
    assert!(session.options(&position, 9).is_err());
    let moves = [Player::Left, Player::Right].map(|player| {
        session
            .options(&position.with_mover(player), 9)
            .unwrap()
            .len()
    });
    assert_eq!(moves, [3, 2]);
}

#[test]
fn matches() {
    let play = |arguments: &[&str], typed: &str| {
        grundy_in(root(), &[&["play"], arguments].concat(), typed).stdout
    };
    insta::assert_snapshot!(
        [
            play(
                &["domineering(board(2, 2))"],
                "middle\nright\nlay a domino\n1,1 1,2\n"
            ),
            play(
                &["tic_tac_toe", "xo.|.x.|.xo", "--as", "right", "--second"],
                "hint\nmoves\n#1\n#1\n"
            ),
            play(
                &["{2 | -1} + up", "--as", "left"],
                "moves\n#1\nmoves\n#1\n#1\n"
            ),
            play(
                &["toads_and_frogs", "T.F", "--as", "left"],
                "step a toad\nstep a toad\n"
            ),
        ]
        .join("\n")
    );
}

#[test]
fn a_value_that_is_a_number_is_never_a_pile() {
    for target in [
        "{1 | 3}",
        "two",
        "{n - 4 | n - 2}",
        "two + 0",
        "two + n - 5",
        "abs(two)",
        "max(two, two - n)",
        "[two][1]",
        "(if n > 3 then two else 0)",
        "same(two)",
        "x for x in [two]",
        "x for x in {two}",
        "x for x in [two, 0]",
        "x for x in [two - k for k in 0..n]",
        "x for x in [two - k for k in 0..40]",
        "x for x in many",
        "x for x in {y for y in many}",
        "many[n - 4]",
    ] {
        assert_holds(&format!(
            "let two = {{1 | 3}}; let same(x) = x; let many = [two - k for k in 0..40]
            game w {{ end if n != 5; left: move to {target} }}
            check value(w(5)) == 3"
        ));
    }
    assert_holds(
        "game w[x] { left: move to x if n == 5 }; let pile = w[2]; let number = w[{1 | 3}]
        check value(pile(5)) == 1 and value(number(5)) == 3
        use nim; check outcome(max({1 | 3} + 0 * k for k in 1..9000)) is L",
    );
}

#[test]
fn a_value_is_refused_where_all_play_is_misere() {
    for question in ["outcome(star)", "solve up", "outcome({ | })"] {
        let output = grundy(&["--misere", "eval", question]);
        assert!(output.stderr.contains("only in normal play"), "{question}");
    }
}

#[test]
fn reports_and_errors() {
    insta::assert_snapshot!(transcript(
        r#"domineering(board(2, 3)) + nim(1)
        game u { left: take 1, 3; right: take 2, 3 }; table u 0..6; period u; explain formula u; u(10^18)
        game u { left: take 1, 3; right: take 2, 3 }; prove u(n) is L iff n == 1 or n >= 4; prove u(n) is L iff n >= 1
        table cutcake 1..3, 1..6
        tic_tac_toe("xx.|oo.|...")
        game rope { require n <= 4; end if n == 0 or n == 4; left: move to n - 1; right: move to n + 1 }; rope(1); value(rope(1))
        g(cutcake(2, 2))
        options(cutcake(2, 2))
        cutcake(2, 2) < cutcake(2, 4)
        tic_tac_toe() + nim(1)
        value(tic_tac_toe())
        value(misere(cutcake(2, 2)))
        game u { left: take 1; take 2 }
        game u { win if n == 0; take 1 }
        game u(n, turn) { move to (n - 1 - turn, 1 - turn) }; outcome(u(3, 0) + u(2, 0))
        game u { left: take 1, right: take 2 }
        star + 1*
        outcome(1/2)
        game u { left: take 1, 4; right: take 2, 3 }; u(7) == 0
        prove star(n) + up > 0 iff n != 1 or n > 9
        let L = 3; let up = 2; [L + up, cutcake(2, 4) is L]"#
    ));
    let statements = r#"cutcake(2, 2) + star; tic_tac_toe("xxx|oo.|..."); table cutcake 1..1, 1..2; value(cutcake(2, 4) + up)"#;
    insta::assert_snapshot!("json", grundy(&["eval", "--json", statements]).stdout);
}
