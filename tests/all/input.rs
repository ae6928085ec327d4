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
        let expected = run_bytes("plain.game", text.as_bytes());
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
