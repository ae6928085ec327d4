//! Working by the taught methods, the automaton that stands in for a formula, and typeset mathematics.

use fastrand::Rng;
use grundy::Session;
use itertools::Itertools;

use crate::support::{ask, grundy, grundy_in, run, session_with, transcript};

const NEAR: &str = "game near(x, y) { take any from x or y; take k from x and j from y for k in 1..x, j in k-1..k+1 }";

#[test]
fn each_method() {
    let printed = transcript(&format!(
        "game steps(x, y, z) {{ take any from x; take any from y onto x; take any from z onto y }}; explain steps(41, 7, 22); explain steps(30, 1, 30)
         {NEAR}; explain near(30, 71); explain find y in 0.. if near(y, 100) is P
         explain wythoff(97, 157); explain g(wythoff(9, 20))
         explain fibonacci_nim(20); explain fibonacci_nim(21)
         explain kayles(100, 203) + odd_take(50)
         explain misere(nim(30, 17, 9))
         explain nimmul(6, 9); explain find x in 0.. if 9 == 3 xor x xor 5; explain find k in 1.. if k*k > 500
         take 1, 2; explain formula; explain period; explain prove n is P iff 3 divides n
         take 1, 2; let formula = 3; explain formula"));
    insta::assert_snapshot!(printed);
}

#[test]
fn the_pairs_on_a_position_s_lines_are_its_winning_moves() {
    let (rng, session) = (&mut Rng::with_seed(5), &mut session_with(NEAR));
    let pair = regex::Regex::new(r"The pair is \((\d+, \d+)\)(, which a move reaches)?").unwrap();
    for game in ["wythoff", "near"].repeat(25) {
        let answer = ask(
            session,
            &format!("explain {game}({}, {})", rng.i64(6..70), rng.i64(6..70)),
        );
        let working = answer["working"].to_string();
        let pairs = pair
            .captures_iter(&working)
            .map(|found| (format!("{game}({})", &found[1]), found.get(2).is_some()))
            .collect_vec();
        assert!(
            !pairs.is_empty()
                && pairs
                    .iter()
                    .all(|(position, _)| ask(session, position)["outcome"] == "P"),
            "{answer}"
        );
        let reached = pairs
            .iter()
            .filter(|(_, is_reached)| *is_reached)
            .map(|(position, _)| position.as_str());
        let winning = answer["winning"]
            .as_array()
            .unwrap()
            .iter()
            .map(|played| played["to"].as_str().unwrap());
        assert_eq!(
            reached.sorted().dedup().collect_vec(),
            winning.sorted().collect_vec()
        );
    }
}

#[test]
fn every_line_of_a_nim_product_is_true() {
    let rng = &mut Rng::with_seed(3);
    let worth = |side: &str| {
        side.split(" ⊕ ")
            .map(|term| {
                term.split(" ⊗ ")
                    .map(|factor| factor.replace(['(', ')'], "").replace('·', "*"))
                    .reduce(|a, b| format!("nimmul({a}, {b})"))
                    .unwrap()
            })
            .join(" xor ")
    };
    for bits in [3, 4, 5, 8, 16, 31] {
        let answer = ask(
            &mut Session::default(),
            &format!(
                "explain nimmul({}, {})",
                rng.i64(2..1 << bits),
                rng.i64(2..1 << bits)
            ),
        );
        let lines = answer["working"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|line| line.as_str()?.strip_prefix("  "))
            .filter(|line| line.contains('='));
        let checks = lines
            .map(|line| format!("check {}", line.split(" = ").map(worth).join(" == ")))
            .join("\n");
        assert!(!checks.is_empty());
        crate::support::assert_holds(&checks);
    }
}

/// Its P-positions have no formula in the language.
const MOORE: &str = "moore[2](a, b, c, d)";

#[test]
fn the_automaton_in_json_agrees_with_search() {
    let session = &mut Session::default();
    let automaton = &ask(session, &format!("formula {MOORE}"))["automata"][0];
    assert_eq!(automaton["digits"], "binary digits");
    for piles in (0..4).map(|_| 0..6).multi_cartesian_product() {
        let state = (0..3)
            .rev()
            .try_fold(&automaton["states"][0], |state, place| {
                let digits =
                    serde_json::json!(piles.iter().map(|pile| pile >> place & 1).collect_vec());
                let arrow = state["transitions"]
                    .as_array()?
                    .iter()
                    .find(|arrow| arrow["on"].as_array().unwrap().contains(&digits))?;
                Some(&automaton["states"][arrow["to"].as_u64()? as usize])
            });
        let is_p = ask(
            &mut Session::default(),
            &format!("moore[2]({}) is P", piles.iter().join(", ")),
        );
        assert_eq!(
            is_p["value"],
            state.is_some_and(|state| state["accepts"] == true),
            "{piles:?}"
        );
    }
}

#[test]
fn the_automaton_is_a_table_and_a_picture() {
    insta::assert_snapshot!(run(&format!("formula {MOORE}")).1);
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        grundy_in(folder.path(), &["formula", MOORE, "--output", "a.svg"], "").status,
        0
    );
    let picture = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(
        roxmltree::Document::parse(&picture)
            .unwrap()
            .descendants()
            .any(|node| node.text().is_some_and(|text| text.contains("0111")))
    );
}

#[test]
fn markdown_and_latex_have_no_operators_of_the_language() {
    for format in ["md", "latex"] {
        let printed = grundy(&["examples/exercise.game", "--format", format]).stdout;
        assert!(
            printed.contains(r"x \oplus y \oplus z = 0")
                && printed.contains(r"\lfloor n \varphi \rfloor")
        );
        assert_eq!(
            printed.lines().find(|line| ["==", " xor ", "floor(", ">="]
                .iter()
                .any(|code| line.contains(code)
                    && !line.contains("##")
                    && !line.contains("section"))),
            None
        );
        assert!(!printed.contains(['\u{fdd0}', '\u{fdd1}']));
    }
}
