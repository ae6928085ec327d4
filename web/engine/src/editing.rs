//! Colours, underlines, completion and help. The page counts places in UTF-16 units, and the library in bytes.

use std::ops::Range;

use grundy::answer::{Place, Severity};
use grundy::{Diagnostic, Session, Token, Vocabulary};
use serde_json::{Value as Json, json};

/// The byte at which each UTF-16 unit's character starts, and then the end.
pub struct Units(Vec<usize>);

impl Units {
    pub fn of(text: &str) -> Units {
        let starts = text
            .char_indices()
            .flat_map(|(start, c)| std::iter::repeat_n(start, c.len_utf16()));
        Units(starts.chain([text.len()]).collect())
    }

    fn unit(&self, byte: usize) -> usize {
        self.0
            .partition_point(|&start| start < byte)
            .min(self.0.len() - 1)
    }

    fn byte(&self, unit: usize) -> usize {
        self.0[unit.min(self.0.len() - 1)]
    }

    pub fn range(&self, bytes: &Range<usize>) -> [usize; 2] {
        [self.unit(bytes.start), self.unit(bytes.end)]
    }

    /// `None` unless it points into the file of this name.
    pub fn underline(&self, found: &Diagnostic, name: &str) -> Option<Json> {
        let mut places = found
            .labels
            .iter()
            .map(|label| &label.place)
            .chain(found.statement.as_deref());
        let [from, to] = self.range(&places.find(|place: &&Place| place.file == name)?.range);
        let severity = if found.severity == Severity::Warning {
            "warning"
        } else {
            "error"
        };
        Some(
            json!({ "from": from, "to": to, "severity": severity, "message": crate::shown::sentence(found) }),
        )
    }
}

#[derive(Default)]
pub struct Editor {
    vocabulary: Vocabulary,
}

impl Editor {
    pub fn analyse(&mut self, session: &Session, name: &str, text: &str) -> Json {
        let (analysis, units) = (session.analyse(name, text), Units::of(text));
        self.vocabulary = analysis.vocabulary;
        let token = |(range, token): (Range<usize>, Token)| {
            let kind = match token {
                Token::Keyword => "keyword",
                Token::Number | Token::Quoted => "number",
                Token::Comment if text[range.clone()].starts_with("##") => "heading",
                Token::Comment => "comment",
                _ => "name",
            };
            let [from, to] = units.range(&range);
            json!({ "from": from, "to": to, "kind": kind })
        };
        let underlines: Json = analysis
            .diagnostics
            .iter()
            .filter_map(|found| units.underline(found, name))
            .collect();
        json!({ "tokens": Json::from_iter(self.vocabulary.tokens(text).into_iter().map(token)), "underlines": underlines })
    }

    pub fn complete(&self, text: &str, place: usize) -> Json {
        let units = Units::of(text);
        let found = self.vocabulary.completions(text, units.byte(place));
        json!({ "from": units.unit(found.start), "words": found.words })
    }

    pub fn hover(&self, text: &str, place: usize) -> Json {
        self.vocabulary
            .help(text, Units::of(text).byte(place))
            .into()
    }
}
