//! Setting a sheet, and marking the answers to it.

use fastrand::Rng;
use grundy::{Format, Session, Sheet, Status};
use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::support::{Output, answers, ask, grundy, grundy_in, root, run, transcript};

const QUIZ: &str = include_str!("../../examples/quiz.game");
const CLASS: &str = include_str!("../../examples/quiz-answers.csv");

fn set(text: &str, seed: u64) -> (Session, Sheet) {
    let mut session = Session::default();
    let sheet = Sheet::new(&mut session, "sheet", text, seed).unwrap();
    (session, sheet)
}

fn document(text: &str, seed: u64, is_solved: bool, format: Format) -> String {
    let (mut session, sheet) = set(text, seed);
    sheet
        .paper(&mut session, is_solved)
        .unwrap()
        .document(format)
}

fn marked(class: impl AsRef<[u8]>, flags: &[&str]) -> Output {
    grundy_in(
        root(),
        &[&["mark", "examples/quiz.game", "-"], flags].concat(),
        class,
    )
}

/// Sheets that have been handed out rely on these.
#[test]
fn a_seed_picks_the_same_in_every_release() {
    let picks = |seed: &str, text: &str| {
        grundy(&["eval", "--seed", seed, text])
            .stdout
            .lines()
            .join(" ")
    };
    assert_eq!(
        picks("1", "[random(1..100) for k in 1..5]"),
        "[84, 94, 37, 89, 94]"
    );
    assert_eq!(
        picks(
            "18446744073709551615",
            "let k = random(5..9); let n = random(m for m in 40..60 if m mod k == 0); [k, n]; random(1..10^18); random(1..10^18); random({2, 3, 5, 7})"
        ),
        "[9, 45] 271170288354011557 338008273536463164 7"
    );
    // Neither other statements nor spaces change a pick.
    assert_eq!(
        picks(
            "1",
            "let a = random(1..9); [random(1 .. 100)  for k in 1..5]"
        ),
        "[84, 94, 37, 89, 94]"
    );
}

#[test]
fn picks_are_even_and_independent() {
    let pairs = (1..=900).map(|seed| {
        document(
            "let a = random(1..3)\nlet b = random([1, 2, 3])\n## {{a}}{{b}}\nask 1",
            seed,
            false,
            Format::Markdown,
        )
    });
    let counts = pairs
        .map(|paper| paper.trim().rsplit(' ').next().unwrap().to_string())
        .counts();
    assert!(
        counts.len() == 9 && counts.values().all(|count| (65..135).contains(count)),
        "{counts:?}"
    );
}

#[test]
fn slips_are_named() {
    insta::assert_snapshot!(transcript(
        "take 1, random(2..5)
        let f(n) = random(1..n); take f(3); g(5)
        prove random(1..3) < 4
        random(n for n in 1..9 if n > 9)
        random(1..)
        ask
        ask table nim
        figure 3
        take 1, 2⏎## Find {{nope}}.⏎ask g(3)
        take 1, 2⏎## {{random(1..3)}}⏎ask g(3)"
    ));
}

#[test]
fn the_new_words_yield_to_the_users_own() {
    let text = "let ask = 3; let figure(n) = n + 1; let random(n) = 7; ask; ask - 1; figure (3); random(1)";
    assert_eq!(
        answers(text),
        [3, 2, 4, 7].map(|value| json!({ "value": value }))
    );
    assert!(
        run("game ask { take 1 }; ask 3")
            .1
            .starts_with("ask(3): g = 1")
    );
    assert_eq!(
        run("## {{kept}}\n1"),
        (Status::Success, "{{kept}}\n1".to_string())
    );
}

#[test]
fn both_sheets_are_whole_documents() {
    insta::assert_snapshot!("questions", document(QUIZ, 2, false, Format::Html));
    insta::assert_snapshot!("solutions", document(QUIZ, 2, true, Format::Markdown));
}

#[test]
fn no_prose_is_lost() {
    let text = "## # Title\n\ngraph maze { A -> B }\n## Rules.\ngame t { take 1 }\n## Alone.\n\n## Why?\nask g(3)\n## The end.";
    assert_eq!(
        document(text, 1, false, Format::Markdown)
            .lines()
            .filter(|line| !line.is_empty())
            .join("|"),
        "# Title|Rules.|Alone.|**1.** Why?|The end."
    );
    assert_eq!(run("## Heading\n\ngame t { take 1 }\ng(3)").1, "Heading\n1");
}

/// Two games that differ in every answer.
#[test]
fn the_questions_show_nothing_of_their_answers() {
    let text = |clause: &str| {
        format!(
            "game t {{ take 1, 2; {clause} }}\ngraph maze {{ A -> B }}\nfigure t(3) + maze(A)\n## One\nask g(t(3))\n## Two\nask winning(t(7))\n\
             ## Three\nask formula t\ntable t\nexplain t(9)\nplot t"
        )
    };
    for format in [Format::Html, Format::Markdown, Format::Latex] {
        let both =
            |is_solved| ["", "take 3"].map(|clause| document(&text(clause), 1, is_solved, format));
        assert!(both(false).iter().all_equal() && !both(true).iter().all_equal());
    }
}

#[test]
fn a_teachers_text_stays_text() {
    let text = "## # <script>a</script> ![b](http://example.org/b.png)\n## <img src=x> $a <m$ $\\text{<b>}$ $\\operatorname{<i>}$ $\\input{c}$ {{\"*x*\"}} $2^{{10}}$\nask 1";
    let html = document(text, 1, false, Format::Html);
    for markup in [
        "<script",
        "<img",
        "<b>",
        "<i>",
        "<em>",
        "example.org",
        "<mo><<",
    ] {
        assert!(!html.contains(markup), "{markup} in {html}");
    }
    assert!(
        html.contains("&lt;script&gt;") && html.contains("<mn>10</mn>"),
        "{html}"
    );
    let latex = document(text, 1, false, Format::Latex);
    assert!(
        !latex.contains(r"\input") && latex.contains("$2^{10}$"),
        "{latex}"
    );
}

#[test]
fn versions_are_written_all_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let write = |text: &str, into: &str| {
        grundy_in(
            folder.path(),
            &["sheet", "-", "--versions", "12", "--output", into],
            text,
        )
    };
    assert_eq!(write(QUIZ, "class").status, 0);
    assert_eq!(
        std::fs::read_dir(folder.path().join("class"))
            .unwrap()
            .count(),
        24
    );
    let read =
        |name: &str| std::fs::read_to_string(folder.path().join("class").join(name)).unwrap();
    assert_eq!(
        read("questions-07.html"),
        document(QUIZ, 7, false, Format::Html)
    );
    assert!(read("solutions-12.html").contains("Solutions, Version 12"));

    let failed = write("let k = random(1..3)\ncheck k < 3\nask k", "none");
    assert!(
        failed.status == 2
            && failed.stderr.contains("with the seed")
            && !folder.path().join("none").exists()
    );
    assert!(
        write("check true", "none")
            .stderr
            .contains("asks no question")
    );
    assert!(
        write("ask 1\naks(2)", "none")
            .stderr
            .contains("`aks` is not defined")
    );
}

#[test]
fn answers_are_read_as_students_write_them() {
    for row in include_str!("marking.tsv").lines().skip(1) {
        let (question, answer, pattern) = row.split('\t').collect_tuple().unwrap();
        let (mut session, sheet) = set(
            &format!("game chips {{ take 1, 2, 6 }}\nlet secret = 2\nask {question}"),
            1,
        );
        let mark = sheet.mark(&mut session, 1, answer).unwrap();
        assert!(
            regex::Regex::new(pattern).unwrap().is_match(&mark.remark),
            "{row}: {}",
            mark.remark
        );
        assert_eq!(mark.right == Some(true), pattern == "^Right", "{row}");
    }
}

#[test]
fn marks_agree_with_plain_search() {
    let mut rng = Rng::with_seed(19);
    for _ in 0..40 {
        let amounts = (1..=6)
            .filter(|&amount| amount == 1 || rng.bool())
            .collect_vec();
        let mut is_p = Vec::new();
        for pile in 0..400_usize {
            is_p.push(
                !amounts
                    .iter()
                    .any(|&amount| amount <= pile && is_p[pile - amount]),
            );
        }
        let text = format!(
            "take {}\nask winning(30)\nask formula",
            amounts.iter().join(", ")
        );
        let (mut session, sheet) = set(&text, 1);
        let period = usize::try_from(
            ask(
                &mut Session::default(),
                &format!("period(subtraction{amounts:?})"),
            )["value"]
                .as_u64()
                .unwrap(),
        )
        .unwrap();
        for errs in [false, true, true] {
            let (slip, residue) = (amounts[rng.usize(..amounts.len())], rng.usize(..period));
            let moves = amounts
                .iter()
                .filter(|&&amount| is_p[30 - amount] != (errs && amount == slip))
                .map(|amount| format!("take {amount}"))
                .join(", ");
            assert_eq!(
                sheet
                    .mark(
                        &mut session,
                        1,
                        if moves.is_empty() { "none" } else { &moves }
                    )
                    .unwrap()
                    .right,
                Some(!errs),
                "{text}: {moves}"
            );
            let residues = (0..period)
                .filter(|&own| is_p[own] != (errs && own == residue))
                .collect_vec();
            let formula = format!("n mod {period} in {{{}}}", residues.iter().join(", "));
            let is_right = (0..400).all(|pile| is_p[pile] == residues.contains(&(pile % period)));
            assert_eq!(
                sheet.mark(&mut session, 2, &formula).unwrap().right,
                Some(is_right),
                "{text}: {formula}"
            );
        }
    }
}

#[test]
fn a_class_is_read_as_spreadsheets_save_it() {
    let clean = marked(CLASS, &["--json"]).stdout;
    let scores = clean
        .lines()
        .map(|line| serde_json::from_str::<Json>(line).unwrap()["score"].clone());
    assert_eq!(scores.collect_vec(), [5, 3, 3, 3]);
    let resaved = |separator: u8, extra: bool| {
        let mut writer = csv::WriterBuilder::new()
            .delimiter(separator)
            .from_writer(Vec::new());
        for record in csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(CLASS.as_bytes())
            .records()
            .map(Result::unwrap)
        {
            writer
                .write_record(extra.then_some("Timestamp").into_iter().chain(&record))
                .unwrap();
        }
        String::from_utf8(writer.into_inner().unwrap()).unwrap()
    };
    let utf16 = format!("\u{feff}{}", resaved(b'\t', false))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect_vec();
    let texts = [
        format!("\u{feff}{}", CLASS.replace('\n', "\r\n")),
        CLASS.replace('\n', "\r"),
        format!("sep=;\n{}", resaved(b';', true)),
        format!(
            "Quiz 1, group B,,\n,,,\n{}\n,,,,\n",
            CLASS.replace(
                "name,seed,1,2,3",
                " Name ,VERSION,Q1,Question 2,3. Describe them"
            )
        ),
    ];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let output = marked(&saved, &["--json"]);
        assert_eq!(
            (output.stdout, output.stderr),
            (clean.clone(), String::new()),
            "{}",
            String::from_utf8_lossy(&saved)
        );
    }
    let western = marked(b"name;seed;1;2;3;4;5\nZo\xeb;1,0;2\n", &[]);
    assert!(
        western.stdout.starts_with("Zoë (version 1): 1 of 5"),
        "{}",
        western.stdout
    );
}

#[test]
fn a_row_that_cannot_be_marked_is_named() {
    for (rows, problem) in [
        ("b,,2", "has no seed"),
        ("b,one,2", "no whole number"),
        ("b,1,2,23,21,0,0,0", "more cells"),
    ] {
        let output = marked(format!("name,seed,1,2,3,4,5\n{rows}\na,1,2\n"), &[]);
        assert!(
            output.status == 2
                && output.stderr.contains(problem)
                && output.stderr.contains("line 2"),
            "{}",
            output.stderr
        );
        assert!(output.stdout.starts_with("a (version 1): 1 of 5"));
    }
    for (class, problem) in [
        ("a,1,2", "no row of headings"),
        ("name,seed,1,Q1\na,1,2,3", "mean the same"),
        ("name,seed,1\na,1,\"2\nb,1,2\n", "never closed"),
    ] {
        let output = marked(class, &[]);
        assert!(
            output.status == 2 && output.stdout.is_empty() && output.stderr.contains(problem),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn a_students_text_stays_text() {
    let class = "name,seed,1,2,3,4,5\n=1+1,1\n\"a\n  1. right\u{1b}[2J <b>\",1,<b>\n";
    assert!(
        marked(class, &["--format", "csv"])
            .stdout
            .contains("\n'=1+1,1,0,5,")
    );
    let text = marked(class, &[]).stdout;
    assert!(
        !text.contains('\u{1b}') && !text.contains("\n  1. right"),
        "{text}"
    );
    assert!(!marked(class, &["--format", "html"]).stdout.contains("<b>"));
}
