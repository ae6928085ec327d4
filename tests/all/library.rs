//! The public API, as a page, an editor or a Rust program uses it.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::rc::Rc;

use grundy::answer::{Body, Cause, Finding, Ground, Grundy, Outcome, ProofStyle, Severity};
use grundy::{
    Answer, Completeness, Format, Match, Reading, Request, Seat, Session, Settings, Token,
};

fn answers_in(session: &mut Session, text: &str) -> Vec<Answer> {
    let mut answers = Vec::new();
    session.run("test", text, |answer| {
        answers.push(answer);
        ControlFlow::Continue(())
    });
    answers
}

fn answers(text: &str) -> Vec<Answer> {
    answers_in(&mut Session::default(), text)
}

/// The text under each error of an analysis.
fn marked(text: &str) -> Vec<&str> {
    let found = Session::default().analyse("test", text).diagnostics;
    found
        .iter()
        .filter(|found| found.severity == Severity::Error)
        .map(|found| &text[found.labels[0].place.range.clone()])
        .collect()
}

const EVERY_KIND: &str = "take 1, 2, 6; g(9); {1..4}; nim(3, 4); show nim; games; help take; table 0..9; \
    plot nim(1, 2); explain 6; explain 5 xor 3; check g(1) == 0; period; formula; \
    prove g(n + 7) == g(n); prove g(n) < 3; oops";

#[test]
fn answers_travel_and_serialise_with_the_keys_of_their_json() {
    let sent = answers(EVERY_KIND);
    let kept = sent.clone();
    let received = std::thread::spawn(move || sent).join().unwrap();
    assert_eq!((received.len(), &received), (16, &kept));
    for answer in received {
        let written: serde_json::Value = serde_json::from_str(&answer.to_json()).unwrap();
        assert_eq!(serde_json::to_value(&answer).unwrap(), written);
    }
}

#[test]
fn the_library_names_no_flag() {
    let mut settings = Settings::default();
    settings.memory_limit = 1 << 20;
    let text = "table nim 0..40, 0..40, 0..40; explain nim(500); [n for n in 1..10^8]; help plot";
    let answers = answers_in(&mut Session::new(settings), text);
    assert!(answers.iter().any(
        |answer| matches!(&answer.body, Body::Diagnostic(found) if found.cause == Cause::Memory)
    ));
    for answer in answers {
        for format in [Format::Text, Format::Json] {
            let text = answer.render(format.into());
            assert!(!text.contains("`--"), "{text}");
        }
    }
}

#[test]
fn a_proof_is_data() {
    let Body::Verdict(verdict) = answers("prove fifteen(n) is P iff n mod 3 == 0")
        .remove(0)
        .body
    else {
        panic!("no verdict")
    };
    let Finding::Proved { proof, .. } = verdict.finding else {
        panic!("not proved")
    };
    assert_eq!(proof.style, ProofStyle::Argument);
    assert_eq!(
        proof.steps.last().unwrap().ground,
        Ground::Result("induction on a rank")
    );
}

#[test]
fn places_count_in_the_text_as_it_was_given() {
    let text = "# ü\r\nlet a = ⌊7 ÷ 2⌋\r\n\r\ncheck a² ∧\u{a0}oops > 1";
    let Body::Diagnostic(found) = answers(&text.replace("a² ∧", "a² > 1 ∧")).remove(0).body
    else {
        panic!("no error")
    };
    let place = &found.labels[0].place;
    assert_eq!(
        &text.replace("a² ∧", "a² > 1 ∧")[place.range.clone()],
        "oops"
    );
    assert_eq!((place.line, place.column), (4, 16));
}

#[test]
fn handles_agree_with_statements_and_outlive_their_names() {
    let mut session = Session::default();
    answers_in(&mut session, "game mine { take 1, 3, 4 }");
    let game = session.game("mine").unwrap();
    answers_in(&mut session, "game mine { take 1 }");
    let values = (0..7).map(|pile| {
        let position = session.position_of(&game, &[pile]).unwrap();
        session.value(&position).unwrap()
    });
    assert_eq!(
        Vec::from_iter(values),
        [0, 1, 0, 1, 2, 3, 2].map(Grundy::Finite)
    );
    let far = session.position_of(&game, &[10_i64.pow(18)]).unwrap();
    let winning = session.winning_moves(&far, 5).unwrap();
    assert_eq!(
        Vec::from_iter(winning.iter().map(|own| own.to_string())),
        ["take 1"]
    );
    assert_eq!(session.outcome(&winning[0].to()), Ok(Outcome::P));
    assert_eq!(
        session.position("nim(1, 2)"),
        session.position("nim(2) + nim(1)")
    );
    assert_eq!(
        session.position_of(&game, &[-1]).unwrap_err().cause,
        Cause::Input
    );
    assert!(session.game("5").is_err() && session.evaluate("take 1").is_err());
}

#[test]
fn a_match_is_stepped_and_refuses_a_stale_move() {
    let mut session = Session::default();
    let start = session.position("misere(nim(1, 2))").unwrap();
    let mut game = Match::new(&mut session, start.clone()).unwrap();
    assert_eq!(
        game.drawing().to_string(),
        "  pile 1   1  ●\n  pile 2   2  ●●"
    );
    assert!(
        matches!(game.read(&mut session, "1"), Ok(Reading::Several(places)) if places.len() == 2)
    );
    assert!(matches!(
        game.read(&mut session, "take 7"),
        Ok(Reading::Refused(_))
    ));
    let Ok(Reading::Move(chosen)) = game.read(&mut session, "take 2 from pile 2") else {
        panic!("no move")
    };
    game.play(&mut session, &chosen).unwrap();
    assert!(game.play(&mut session, &chosen).is_err());
    assert_eq!((game.turn(), game.winner()), (Seat::Second, None));
    game.play(&mut session, &game.moves()[0]).unwrap();
    assert_eq!(game.winner(), Some(Seat::First));
    let undone = [(); 3].map(|()| game.undo(&mut session).unwrap());
    assert_eq!((undone, game.position()), ([true, true, false], &start));
}

#[test]
fn an_observer_sees_progress_and_stops_only_the_present_call() {
    let (mut settings, is_armed) = (Settings::default(), Rc::new(Cell::new(true)));
    let armed = is_armed.clone();
    settings.observer = Some(Box::new(move |progress| match progress.size_reached() {
        Some(_) if armed.replace(false) => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    }));
    let mut session = Session::new(settings);
    assert_eq!(
        session.evaluate("g(0.6(10^7))").unwrap_err().cause,
        Cause::Interrupted
    );
    assert!(!is_armed.get());
    assert_eq!(session.evaluate("g(kayles(27))").unwrap().text, "8");
}

#[test]
fn a_request_is_its_statement() {
    for (request, keyword, operands) in [
        (Request::Table, "table", "wythoff 0..3, 0..4"),
        (Request::Period, "period", "kayles"),
        (Request::Explain { is_full: true }, "explain all", "nim 3 4"),
        (Request::Prove, "prove", "g(nim(n)) == n"),
        (
            Request::Formula {
                is_explained: false,
            },
            "formula",
            "nim(a, b)",
        ),
        (Request::Show, "show", "0.77"),
        (Request::Plot, "plot", "nim(1, 1)"),
    ] {
        let mut asked = Vec::new();
        Session::default().ask("test", request, operands, |answer| {
            asked.push(answer);
            ControlFlow::Continue(())
        });
        assert_eq!(asked, answers(&format!("{keyword} {operands}")));
    }
}

#[test]
fn an_analysis_gives_each_statements_error_and_no_echo() {
    let cases: [(&str, &[&str]); 9] = [
        ("game a { take }\ng(a(3))\ntable b", &["}", "b"]),
        ("let x = 1 +/ 2\nlet y = x + 1\ng(nim(y, z))", &["/", "z"]),
        ("take 1\ntake q\ntake r\ng(4)", &["q", "r"]),
        ("g(nim(3)\nlet w = 1/0\nnim(u)", &["(", "1/0", "u"]),
        (
            "g(wythoff(1))\nprove g(n) == oops(n)",
            &["wythoff(1)", "oops"],
        ),
        (
            "let v = g(0.6(10^15))\nlet xs = [v, v]\ngame t { take 1..xs[1] }\ncheck g(t(v)) == 2",
            &[],
        ),
        ("tkae 1, 2\ng(5)\nexplain 4\nlet k = g(3)", &["tkae"]),
        (
            "take k\n  for k in in 1..3\nsolve 3 4\nformula nim(a, b)",
            &["in"],
        ),
        (
            "let big = sum(k for k in 1..10^10)\nuse subtraction[big]\ng(big)",
            &[],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(marked(text), expected, "{text}");
    }
}

#[test]
fn an_analysis_defines_nothing_and_knows_the_texts_words() {
    let (session, text) = (
        Session::default(),
        "## Two rows.\ngame rows(left, right) { take 1 from left }\nro # 1",
    );
    let vocabulary = session.analyse("test", text).vocabulary;
    assert!(!session.defines("rows"));
    let end = text.len() - 4;
    assert_eq!(vocabulary.completions(text, end).words, ["rows"]);
    assert_eq!(
        vocabulary.help(text, 19).unwrap(),
        "rows(left, right)\nTwo rows."
    );
    assert!(vocabulary.help("take 1", 2).unwrap().contains("take 1, "));
    assert!(vocabulary.help("gcd(4, 6)", 0).unwrap().starts_with("gcd("));
    assert_eq!(vocabulary.hint("g(rows(3, "), Some("right)"));
    assert_eq!(
        vocabulary.tokens("table rows 5 é # if"),
        [
            (0..5, Token::Keyword),
            (6..10, Token::Name),
            (11..12, Token::Number),
            (16..20, Token::Comment)
        ]
    );
    assert_eq!(
        ["g(1)", "take 1,", "game a {"].map(Completeness::of),
        [
            Completeness::Finished,
            Completeness::Unfinished,
            Completeness::InsideBrackets
        ]
    );
}

#[test]
fn no_damage_to_a_text_makes_its_analysis_panic() {
    let (mut random, session) = (fastrand::Rng::with_seed(12), Session::default());
    let whole =
        format!("game a(x, y) {{\r\n take ⌊x÷2⌋ from x # é\n}}\nlet f(k) = k²\n{EVERY_KIND}");
    for _ in 0..150 {
        let text: String = whole.chars().filter(|_| random.u8(..) > 8).collect();
        let analysis = session.analyse("test", &text);
        for found in &analysis.diagnostics {
            assert!(
                found
                    .labels
                    .iter()
                    .all(|label| text.get(label.place.range.clone()).is_some()),
                "{text}"
            );
            assert!(
                found
                    .to_string()
                    .contains(found.message.lines().next().unwrap())
            );
        }
        let place = random.usize(..text.len() + 3);
        assert!(analysis.vocabulary.completions(&text, place).start <= place);
        analysis.vocabulary.help(&text, place);
    }
}
