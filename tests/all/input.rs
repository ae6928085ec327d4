//! Rule files as people save them, and as newcomers write them.

use grundy::Status;
use itertools::Itertools;

use crate::support::{files_in, grundy_in, root, run};

fn run_bytes(name: &str, bytes: &[u8]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let output = grundy_in(folder.path(), &[name], "");
    (output.status, output.stdout + &output.stderr)
}

/// Changes each line that holds no comment.
fn in_code(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines()
        .map(|line| {
            if line.contains('#') {
                line.to_string()
            } else {
                change(line)
            }
        })
        .join("\n")
        .into()
}

#[test]
fn the_examples_mean_the_same_however_they_are_saved() {
    for path in files_in(&root().join("examples"), "game") {
        let text =
            std::fs::read_to_string(&path).unwrap().replace(" ⊕ ", ", ") + "## Übung – misère\n1\n";
        let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
            format!("{mark}{text}")
                .encode_utf16()
                .flat_map(bytes)
                .collect_vec()
        };
        let full_width = |c: char| {
            if c.is_ascii_punctuation() {
                char::from_u32(c as u32 + 0xfee0).unwrap()
            } else {
                c
            }
        };
        let variants: [(&str, Vec<u8>); 12] = [
            (
                "colours",
                text.lines()
                    .map(|line| format!("\x1b[32m{line}\x1b[0m\n"))
                    .join("")
                    .into(),
            ),
            ("CRLF", text.replace('\n', "\r\n").into()),
            ("CR", text.replace('\n', "\r").into()),
            ("a mark, and Ctrl-Z", format!("\u{feff}{text}\x1a").into()),
            ("UTF-16 LE", utf16("\u{feff}", u16::to_le_bytes)),
            ("UTF-16 BE", utf16("\u{feff}", u16::to_be_bytes)),
            ("UTF-16 with no mark", utf16("", u16::to_le_bytes)),
            (
                "Windows-1252",
                text.chars()
                    .map(|c| {
                        if c == '–' {
                            0x96
                        } else {
                            u8::try_from(c).unwrap()
                        }
                    })
                    .collect(),
            ),
            (
                "tabs",
                in_code(&text, |line| line.replace("  ", "\t") + "\t"),
            ),
            ("no-break spaces", text.replace(' ', "\u{a0}").into()),
            (
                "full-width",
                in_code(&text, |line| line.chars().map(full_width).collect()),
            ),
            (
                "capitals and ligatures",
                in_code(&text, |line| {
                    line.replace("table", "TABLE")
                        .replace("prove", "Prove")
                        .replace("fi", "ﬁ")
                }),
            ),
        ];
        let expected = run_bytes("a plain copy.game", text.as_bytes());
        assert_eq!(expected.0, 0);
        // The long worksheet gets every third way.
        for (way, bytes) in variants
            .iter()
            .step_by(if text.len() > 3000 { 3 } else { 1 })
        {
            assert_eq!(
                run_bytes("Übung 4 (copy).game.txt", bytes),
                expected,
                "{} with {way}",
                path.display()
            );
        }
    }
}

#[test]
fn pasted_symbols() {
    crate::support::assert_holds(
        "let 𝑛 = 7; check n ∗ 2 == 14 ∧ ¬(n ⩾ 8) ∧ ⌊n ÷ 2⌋ == 3 ∧ ⌈n ⁄ 2⌉ == 4 ∧ n² == 49 ∧ 2¹⁰ == 1024 ∧ n ‐ 1 == 6
         check (7 ∣ 14 ⇒ true) ⇔ ½ == 1/2
         let U\u{308}bung = 1; check Übung == 1
         game t { take 1; mise\u{300}re }; check g(0) == 1",
    );
}

#[test]
fn other_kinds_of_file_are_named() {
    for (bytes, kind) in [
        (&b"%PDF-1.7\n"[..], "a PDF"),
        (b"PK\x03\x04\x14\0word/document.xml", "a Word document"),
        (b"\xd0\xcf\x11\xe0\xa1", "Word"),
        (b"{\\rtf1\\ansi take 1}", "Rich Text"),
        (b"\x7fELF\x02\0\0\0\0\0\x03", "not text"),
    ] {
        let (status, printed) = run_bytes("sheet.game", bytes);
        assert!(
            status == 2 && printed.contains(kind) && printed.contains("plain text"),
            "{printed}"
        );
    }
}

/// Each row is a guess at the language, and then text that does what was meant. A model wrote them
/// from prose, with no sight of the grammar.
#[test]
fn a_guess_works_or_is_shown_the_right_wording() {
    let mut advice = Vec::new();
    for (guess, meant) in include_str!("newcomers.tsv")
        .lines()
        .map(|line| line.split_once('\t').unwrap())
    {
        let [guessed, expected] = [guess, meant].map(|text| run(&text.replace('⏎', "\n")));
        assert_eq!(expected.0, Status::Success, "{meant}");
        match guessed
            .1
            .lines()
            .find_map(|line| line.trim().strip_prefix("help: "))
        {
            Some(help) => advice.push(format!("> {guess}\n{help}")),
            None => assert_eq!(guessed, expected, "{guess} is misread"),
        }
    }
    insta::assert_snapshot!(advice.join("\n"));
}

#[test]
fn an_empty_file_is_pointed_out() {
    let (status, printed) = run_bytes("new.game", b"\r\n");
    assert!(status == 0 && printed.contains("is empty"), "{printed}");
}

#[test]
fn older_encodings_are_told_apart() {
    for (encoding, heading, code) in [
        (
            encoding_rs::GBK,
            "第一题：每次可以取一个或两个石子",
            "take 1，2；g（5）",
        ),
        (
            encoding_rs::SHIFT_JIS,
            "問題：石を一つか二つ取るゲームです",
            "take 1, 2; g(5)",
        ),
        (
            encoding_rs::WINDOWS_1251,
            "Задача: можно взять один или два камня",
            "take 1, 2; g(5)",
        ),
        (encoding_rs::WINDOWS_1252, "One", "let k = 1; 2×k"),
        (encoding_rs::WINDOWS_1252, "One", "take\u{a0}1…2;\u{a0}g(5)"),
        (
            encoding_rs::WINDOWS_1252,
            "Große Übung",
            "let größe = 2; größe² ÷ 2",
        ),
    ] {
        let text = format!("## {heading}\n{code}\n");
        assert_eq!(
            run_bytes("old.game", &encoding.encode(&text).0),
            (0, format!("{heading}\n2\n"))
        );
    }
    assert_eq!(
        run_bytes("mixed.game", b"## \xc3\xa9\n1\n## caf\xe9\n2"),
        (0, "é\n1\n\ncafé\n2\n".to_string())
    );
}

#[test]
fn lists_and_moves_are_read_as_files_are() {
    for (arguments, text) in [
        (&["period"][..], "0.77\n\n0.07\n"),
        (&["play", "nim", "3"], "hint\n3\n"),
        (&[], "play nim 3\n3\n1 + 1\n"),
    ] {
        let utf16 = |text: String, bytes: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(bytes).collect_vec()
        };
        let expected = grundy_in(root(), arguments, text).stdout;
        assert!(expected.lines().count() >= 2);
        for bytes in [
            text.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{}\x1a", text.replace('\n', "\r\n")).into_bytes(),
            utf16(format!("\u{feff}{text}"), u16::to_le_bytes),
            utf16(format!("\u{feff}{text}"), u16::to_be_bytes),
            utf16(text.to_string(), u16::to_le_bytes),
        ] {
            let output = grundy_in(root(), arguments, &bytes);
            assert_eq!((output.status, &output.stdout), (0, &expected), "{bytes:?}");
        }
    }
    let output = grundy_in(root(), &["period"], "%PDF-1.7\n0.77\n");
    assert!(output.status == 2 && output.stderr.contains("a PDF") && output.stdout.is_empty());
}
