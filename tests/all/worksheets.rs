//! A text that is answered one entry at a time, and answers as HTML.

use std::ops::ControlFlow;

use grundy::{Answer, Format, Session, Worksheet};
use itertools::Itertools;

use crate::support::{files_in, root};

fn entry(sheet: &mut Worksheet, session: &mut Session, place: usize) -> Result<Vec<Answer>, usize> {
    let mut answers = Vec::new();
    let listener = |answer| {
        answers.push(answer);
        ControlFlow::Continue(())
    };
    sheet
        .run(session, place, listener)
        .map_err(|earlier| earlier.line)?;
    Ok(answers)
}

/// Each entry's answers, worked out from the last entry to the first.
fn backwards(text: &str) -> Vec<Result<Vec<Answer>, usize>> {
    let session = &mut Session::default();
    let sheet = &mut Worksheet::new(session, "<line>", text);
    let answers = (0..sheet.entries().len())
        .rev()
        .map(|place| entry(sheet, session, place))
        .collect_vec();
    answers.into_iter().rev().collect()
}

fn outline(text: &str) -> String {
    let shown = |answers: Result<Vec<Answer>, usize>| match answers {
        Err(line) => format!("waits for {line}"),
        Ok(answers) => answers
            .iter()
            .map(|answer| {
                if answer.is_diagnostic() {
                    "error".to_string()
                } else {
                    answer.to_string()
                }
            })
            .join(" "),
    };
    backwards(text).into_iter().map(shown).join("|")
}

#[test]
fn an_error_holds_up_only_what_may_depend_on_it() {
    for (text, expected) in [
        ("take 1\ng(3)\ntake 1..3\ng(3)", "|1||3"),
        (
            "take 1\ng(3 +)\n1/0\ntable kyles\ng(3)",
            "|error|error|error|1",
        ),
        ("use nim\ntake 1 2 +\ng(3)", "|error|waits for 2"),
        ("use nim\ntkae 1, 2\ng(3)", "|error|waits for 2"),
        ("use nim\ntkae 1\ng(3)", "|error|waits for 2"),
        ("len(5)\n6", "error|6"),
        ("game cake { take 1; require n < 5 }\ncake 9\n6", "|error|6"),
        ("let a = 1\nlet a = 1/0\na", "|error|waits for 2"),
        ("take 1\ng(3 +)\ntake 2\ng(2)", "|error|waits for 2"),
        ("game a { move to b(n) }\ngame b { take 1 }\ng(a(4))", "||1"),
    ] {
        assert_eq!(outline(text), expected, "{text}");
    }
}

#[test]
fn a_key_changes_just_when_the_meaning_may() {
    let key = |text: &str| {
        let sheet = Worksheet::new(&mut Session::default(), "sheet", text);
        sheet
            .entries()
            .iter()
            .find(|entry| entry.place.code == "g(5)")
            .unwrap()
            .key
    };
    assert_eq!(
        key("take 1\ng(5)"),
        key("\ntake 1\ng(4)\n## Why\ng(5)\nlet b = 2")
    );
    assert_ne!(key("take 1\ng(5)"), key("take 2\ng(5)"));
    assert_ne!(
        key("let k = 1\ntake k\ng(5)"),
        key("let k = 2\ntake k\ng(5)")
    );
    assert_ne!(
        key("game a { move to b(n) }\ng(5)\ngame b { take 1 }"),
        key("game a { move to b(n) }\ng(5)\ngame b { take 2 }")
    );
}

fn parsed(html: &str) -> String {
    let whole = format!("<div>{html}</div>");
    let document =
        roxmltree::Document::parse(&whole).unwrap_or_else(|error| panic!("{error}: {html}"));
    assert!(
        !document
            .descendants()
            .any(|node| node.has_tag_name("script")),
        "{html}"
    );
    document
        .descendants()
        .filter(|node| node.is_text())
        .filter_map(|node| node.text())
        .collect()
}

#[test]
fn the_examples_give_the_same_answers_in_any_order_and_sound_html() {
    for path in files_in(&root().join("examples"), "game") {
        let text = std::fs::read_to_string(path).unwrap();
        let answers = backwards(&text)
            .into_iter()
            .flat_map(Result::unwrap)
            .collect_vec();
        let essence = |json: &serde_json::Value| {
            ["value", "grundy", "winning", "verdict", "rows"].map(|key| json[key].clone())
        };
        let own = answers
            .iter()
            .map(|answer| essence(&serde_json::from_str(&answer.to_json()).unwrap()));
        assert_eq!(
            own.collect_vec(),
            crate::support::answers(&text)
                .iter()
                .map(essence)
                .collect_vec()
        );
        assert!(
            answers
                .iter()
                .all(|answer| !parsed(&answer.render(Format::Html.into())).is_empty())
        );
    }
}

#[test]
fn the_user_s_text_stays_text_in_html() {
    let hostile = "<script>\"&'</script>";
    let text = format!(
        "## {hostile}\ngame t {{ take 1 # {hostile}\n}}\nshow t\nimport \"<script>&\" # {hostile}"
    );
    let html = backwards(&text)
        .into_iter()
        .flat_map(Result::unwrap)
        .map(|answer| parsed(&answer.render(Format::Html.into())))
        .join("");
    assert_eq!(html.matches(hostile).count(), 3, "{html}");
}

#[test]
fn each_cell_of_a_table_names_its_position() {
    let cells =
        regex::Regex::new(r#"<td(?: class="zero")? data-position="([^"]*)">(\d+)<"#).unwrap();
    for table in [
        "kayles 3..9",
        "wythoff 2, 3",
        "fibonacci_nim 4, 2",
        "misere(nim) 4",
        "nim + kayles 2",
        "three_coins 1..1, 0..3, 0..4",
        "nim(1, 2)",
    ] {
        let html =
            backwards(&format!("table {table}")).remove(0).unwrap()[0].render(Format::Html.into());
        let checks = cells
            .captures_iter(&html)
            .map(|cell| format!("check g({}) == {}", &cell[1], &cell[2]))
            .collect_vec();
        assert!(checks.len() >= 3, "{html}");
        crate::support::assert_holds(&checks.join("\n"));
    }
}
