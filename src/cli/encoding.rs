//! A file's bytes as text, however an editor saved them.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

const SAVE_AS_TEXT: &str =
    "copy the rules into a plain text editor, or save them as plain text (.txt)";

/// How other kinds of file begin.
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

/// Rules are mostly ASCII, so in UTF-16 every other byte is mostly 0.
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

/// The error says what the bytes are instead, and what to do.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if let Some(kind) = other_kind(bytes) {
        return Err(format!("it is {kind}; {SAVE_AS_TEXT}"));
    }
    let encoding = Encoding::for_bom(bytes)
        .map(|(encoding, _)| encoding)
        .or_else(|| unmarked_utf16(bytes));
    let text = match encoding {
        Some(encoding) => encoding.decode(bytes).0.into_owned(),
        // Lines from two editors may stand in one file.
        None => bytes
            .split_inclusive(|&byte| byte == b'\n')
            .map(|line| {
                str::from_utf8(line).map_or_else(
                    |_| WINDOWS_1252.decode_without_bom_handling(line).0,
                    Into::into,
                )
            })
            .collect(),
    };
    // Old DOS editors end a file with Ctrl-Z.
    let text = text.trim_end_matches(['\x1a', '\0']);
    if text.contains('\0') {
        Err(format!("it is not text; {SAVE_AS_TEXT}"))
    } else {
        // Text that was piped from a terminal program may hold its colours.
        Ok(console::strip_ansi_codes(text).into_owned())
    }
}
