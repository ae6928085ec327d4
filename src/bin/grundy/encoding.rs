//! The one place where bytes become text. `chardetng` guesses, and `encoding_rs` decodes; each step
//! around them says which files need it.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

const SAVE_AS_TEXT: &str =
    "copy the rules into a plain text editor, or save them as plain text (.txt)";

/// How other kinds of file begin. A decoder takes any bytes for text, so it cannot name these.
const SIGNATURES: [(&[u8], &str); 9] = [
    (b"%PDF-", "a PDF file"),
    (b"\xd0\xcf\x11\xe0", "a Word or other Office document"),
    (
        b"{\\rtf",
        "a Rich Text (RTF) document, as Word, WordPad and TextEdit save",
    ),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"\x1f\x8b", "a compressed file"),
    (b"<!DOCTYPE", "a web page"),
    (b"<html", "a web page"),
    (b"\xff\xfe\0\0", "UTF-32 text"),
];

fn other_kind(bytes: &[u8]) -> Option<&'static str> {
    let holds = |name: &[u8]| bytes.windows(name.len()).any(|window| window == name);
    match bytes.starts_with(b"PK\x03\x04") {
        true if holds(b"word/") => Some("a Word document"),
        true if holds(b"opendocument") => Some("a LibreOffice document"),
        true => Some("a ZIP archive, or a Word or other Office document"),
        false => SIGNATURES
            .iter()
            .find(|(start, _)| bytes.starts_with(start))
            .map(|(_, kind)| *kind),
    }
}

/// The detector knows no UTF-16, which some tools write with no mark. Rules are mostly ASCII, so
/// every other byte is then mostly 0.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros = |start: usize| {
        bytes
            .iter()
            .skip(start)
            .step_by(2)
            .filter(|&&byte| byte == 0)
            .count()
    };
    let (even, odd) = (zeros(0), zeros(1));
    (even.max(odd) > bytes.len() / 8 + 4 * even.min(odd)).then_some(if odd > even {
        UTF_16LE
    } else {
        UTF_16BE
    })
}

/// The encoding, if it is one in which a line cannot be decoded on its own.
pub fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    match Encoding::for_bom(bytes) {
        Some((marked, _)) => Some(marked).filter(|marked| !marked.is_ascii_compatible()),
        None => unmarked_utf16(bytes),
    }
}

/// Lines from two editors may stand in one file, so those that are UTF-8 stay out of the guess.
fn decode_lines(bytes: &[u8]) -> String {
    let lines = || bytes.split_inclusive(|&byte| byte == b'\n');
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in lines().filter(|line| str::from_utf8(line).is_err()) {
        detector.feed(line, false);
    }
    // Without a lean to Western Europe, `2×k` is taken for Big5.
    let guess = detector.guess(Some(b"fr"), Utf8Detection::Deny);
    lines()
        .map(|line| {
            str::from_utf8(line)
                .map_or_else(|_| guess.decode_without_bom_handling(line).0, Into::into)
        })
        .collect()
}

/// Every line of the result ends in `\n` alone. The error says what the bytes are instead, and what to do.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if let Some(kind) = other_kind(bytes) {
        return Err(format!("it is {kind}; {SAVE_AS_TEXT}"));
    }
    let text = utf16(bytes).map_or_else(
        || decode_lines(bytes),
        |encoding| encoding.decode(bytes).0.into_owned(),
    );
    // Old DOS editors end a file with Ctrl-Z.
    let text = text
        .trim_start_matches('\u{feff}')
        .trim_end_matches(['\x1a', '\0']);
    if text.contains('\0') {
        return Err(format!("it is not text; {SAVE_AS_TEXT}"));
    }
    // Text that was piped from a terminal program may hold its colours.
    Ok(console::strip_ansi_codes(text)
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}
