//! Boards, sets, graphs and coins in the language, in words and in pictures.

use grundy::{Format, Match, Reading, Session, Status};

use crate::support::{assert_holds, grundy, grundy_in, run, session_with, transcript};

#[test]
fn their_functions_give_what_the_manual_says() {
    assert_holds(
        r###"let b = "
            #.x
            ##o"
        check b == "#.x|##o" and b == board([["#", ".", "x"], "##o"]) and [rows(b), columns(b)] == [2, 3]
        check b[2, 3] == "o" and b[(1, 2)] == "." and b[1.., 2..] == ".x|#o" and b[1, 3..2] + 2 * "ab" == "abab"
        check cells(b, "#") == {(1, 1), (2, 1), (2, 2)} and neighbours(b, (2, 3)) == {(1, 3), (2, 2)}
        check put(b, cells(b, "#"), "-") == "-.x|--o" and occurs("ox", b) and not occurs("o.", b)
        let G = graph { 1 -- 2 -- 2
                        1 -- 2; -4 }
        check edges(G) == [(1, 2), (1, 2), (2, 2)] and degree(G, 2) == 4 and neighbours(G, 2) == {1, 2}
        check components(G) == [graph { -4 }, delete(G, -4)] and cut(cut(component(G, 1), (2, 1)), (2, 2)) == path(2)
        check len(edges(cycle(2))) == 2 and len(edges(complete(5))) == 10 and grid(1, 4) == path(4) and grid(0, 3) == graph {}
        check {1, 5} + (2..3) == {1, 2, 3, 5} and 9 in {1} + (7..)
        game mark(b: board, spare = rows(b)) { change "?" to "x"; take 1 from spare }
        check options(mark("xo")) == [mark("xx"), mark("xo", 0)]
        game grow(xs: set, ks...) { move to (xs + {k}, remove(ks, k)) for k in ks }
        check options(grow({1}, 2..3)) == [grow({1, 2}, 3), grow(1..3 step 2, 2)]
        check node_kayles(graph {}) == nothing and turning_turtles(4, 2, 4) == turning_turtles("TH")"###,
    );
}

#[test]
fn a_position_reads_back_as_itself() {
    let mut session = session_with("game s(xs: set, k) { move to (xs except x, k) for x in xs }");
    for text in [
        "cram(\"..#|...\", \".\")",
        "cram(\".\" + \"/\" + \".\")",
        "s({(1, 2), (3, 4)}, 7)",
        "misere(arc_kayles(graph { 3 -- 1 -- 1; 3 -- 1; -2 }))",
        "northcott(\"o.x\")",
    ] {
        let position = session.position(text).unwrap();
        assert_eq!(session.position(&position.to_string()).unwrap(), position);
    }
}

#[test]
fn new_words_yield_to_the_user_s() {
    assert_holds(
        "let change = 2; let picture(x) = x; let called = 3; let coins = 1; let graph = 4; let forbid = [1]
        change; picture (3); forbid [1]; coins; change - 1
        game t { take 1..called; take 5 if n == graph }
        check g(t(3)) == 3
        prove rows + path + cram + board >= rows
        game u { move to grid(n) }
        game grid { take 1 }
        check g(u(1)) == 0",
    );
}

#[test]
fn slips_are_named() {
    insta::assert_snapshot!(transcript(
        r###"nim("...")
        nim(path(2))
        cram(3, 4)
        cram("..|.")
        cram(". .")
        cram("…")
        cram("../..")
        cram(".?")
        cram("..⏎g(1)
        cram("..O")
        cram(board(300, 300))
        "..|.." + ".."
        "ab"[1, 3]
        game t(b: board) { change ".." to "##" }
        game t(b: board) { change ".." to "##" in any direction }
        game t(b: board) { change ".." to "#" as drawn }
        game t(b: board) { change "x?" to "?x" as drawn }
        game t { forbid "x" }
        game t(b: board) { take 1 }
        game t(b: grid) { }
        game t(b: board) { change "." to "x"; claim g == 0 }
        game t(b: board) { change "." to "x"; forbid "xx" any way round }; t("xx")
        game t(xs: set) { move to [x for x in xs if x > 1] }; t({1, 2})
        game t(xs: set) { }; t([1, 2])
        game t { take 1 called "lose {1 / (n - 4)}"; picture 7 }; t(4) + nim(1)
        table cram
        formula node_kayles
        graph t { 1 -- 2 }
        graph { A -- B }
        graph { 1 -> 2 }
        graph { 1 -- 2, 3 }
        graph(1..2, [(1, 2), (2, 1)])
        delete(path(3), (1, 2))
        cut(path(3), (1, 3))
        ruler("TH", "H")
        ruler("TH") + ruler("H")
        ruler("th")
        g(ruler(0, 0))
        game t { coins from 1; move to n + 1 if n < 3; move to n - 1 }; g(t(2))"###
    ));
}

#[test]
fn reports_and_working_draw_and_word_them() {
    insta::assert_snapshot!(transcript(
        r#"cram("..#|...") + arc_kayles(path(3)) + nim(2)
        explain cram("..#....")
        explain cram(board(2, 3))
        explain node_kayles(cycle(8))
        turning_corners("TTT|THT|TTH")
        game t(xs: set) { move to (xs except k) + {k - 3} for k in xs if k > 3 }; t({2, 4})
        game t(G: graph) { move to cut(G, e) for e in edges(G) }; t(path(2))
        peg_duotaire("oo.")
        welter(1, 4)
        three_coins(10^18, 10^18 + 5, 10^18 + 7)"#
    ));
}

#[test]
fn a_move_is_typed_in_its_own_words_or_by_what_it_touches() {
    let mut session = Session::default();
    for (from, line, to) in [
        (
            "left_handed_queen(4, 6)",
            "Left 2",
            "left_handed_queen(2, 6)",
        ),
        (
            "left_handed_queen(4, 6)",
            "x to 1",
            "left_handed_queen(1, 6)",
        ),
        (
            "left_handed_queen(9000, 2)",
            "left 7777",
            "left_handed_queen(1223, 2)",
        ),
        ("chomp(3, 3)", "bite row 2 column 2", "chomp(3, 1)"),
        (
            "cram(\"...|...\")",
            "(2, 1) and (1, 1)",
            "cram(\"#..|#..\")",
        ),
        ("cram(\"...\")", "\".##\"", "cram(\".##\")"),
        (
            "cram(\"..\") + nim(3)",
            "take 2 from pile 2",
            "cram(\"..\") + nim(1)",
        ),
        (
            "node_kayles(complete(3), path(2))",
            "take 3",
            "node_kayles(path(2))",
        ),
        (
            "turning_turtles(2, 3, 5)",
            "turn 5 and 2",
            "turning_turtles(3)",
        ),
    ] {
        let [from, to] = [from, to].map(|text| session.position(text).unwrap());
        let game = Match::new(&mut session, from).unwrap();
        assert!(
            matches!(game.read(&mut session, line), Ok(Reading::Move(chosen)) if chosen.to() == to),
            "{line}"
        );
        assert!(matches!(
            game.read(&mut session, "1,1 2,2"),
            Ok(Reading::Refused(_))
        ));
    }
}

#[test]
fn a_picture_keeps_its_size_in_a_match() {
    let mut session = Session::default();
    let start = session.position("three_coins(1, 2, 5)").unwrap();
    let mut game = Match::new(&mut session, start).unwrap();
    assert_eq!(
        Vec::from_iter(game.spots()[0].iter().map(|spot| spot.place)),
        [2, 4]
    );
    game.play(&mut session, &game.moves()[0]).unwrap();
    assert_eq!(game.drawing().to_string(), "   1 2 3 4 5\n   A B C · ·");
}

#[test]
fn words_and_pictures_change_no_value() {
    let (status, printed) = run(
        "game t { take 1, 2 called \"after {last}\"; picture last * \"o\" }; show; table 0..2; options(2)",
    );
    assert!(
        status == Status::Success && printed.ends_with("[t(1), t(0)]"),
        "{printed}"
    );
}

#[test]
fn pieces_and_words_stay_text() {
    let mut html = String::new();
    Session::default().run(
        "<line>",
        "game t(b: board) { change \"<\" to \"&\" called \"<b>&\" }; t(\"<&\")",
        |answer| {
            html += &answer.render(Format::Html.into());
            std::ops::ControlFlow::Continue(())
        },
    );
    let page = format!("<div>{html}</div>");
    let page = roxmltree::Document::parse(&page).unwrap();
    assert!(
        page.descendants().any(|node| node.has_tag_name("circle"))
            && !page.descendants().any(|node| node.has_tag_name("b"))
    );
}

#[test]
fn the_command_line_takes_them_and_saves_their_pictures() {
    for (arguments, position) in [
        (&["cram", "..#|...", ".."][..], "cram(\"..#|...\", \"..\")"),
        (&["cram", "board(1, 2)"], "cram(\"..\")"),
        (&["ruler", "THH"], "ruler(2, 3)"),
        (&["ruler", "2", "3"], "ruler(2, 3)"),
        (
            &["geography", "graph { 1 -- 2 }", "2"],
            "geography(graph { 1 -- 2 }, 2)",
        ),
    ] {
        let output = grundy(&[&["solve"], arguments].concat());
        assert!(output.stdout.starts_with(position), "{}", output.stderr);
    }
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        grundy_in(
            folder.path(),
            &["solve", "node_kayles", "cycle(5)", "--output", "ring.svg"],
            ""
        )
        .status,
        0
    );
    let svg = std::fs::read_to_string(folder.path().join("ring.svg")).unwrap();
    assert_eq!(
        roxmltree::Document::parse(&svg)
            .unwrap()
            .descendants()
            .filter(|node| node.has_tag_name("circle"))
            .count(),
        5
    );
}
