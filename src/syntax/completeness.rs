//! Whether a prompt should ask for another line.

use pest::Parser;

use super::{Grammar, Rule, mistakes, prepare};
use crate::limits;
use crate::source::normalize;

/// How finished a text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Completeness {
    /// It can be run, or no further line would mend it.
    Finished,
    /// Another line could complete it.
    Unfinished,
    /// The same, and a bracket is open, so that an empty line does not mean that the user is done.
    InsideBrackets,
}

impl Completeness {
    /// Of the lines that have been typed so far.
    pub fn of(text: &str) -> Completeness {
        let code = prepare::blank_comments(&normalize(text));
        match prepare::open_bracket(&code) {
            // A board may run over several lines, but a file's name or a topic may not.
            _ if let Some(open) = prepare::open_quote(&code) => {
                match code[..open].trim_end().to_lowercase() {
                    before
                        if before.ends_with("import")
                            || before.ends_with("help")
                            || before.ends_with("called") =>
                    {
                        Completeness::Finished
                    }
                    _ => Completeness::InsideBrackets,
                }
            }
            _ if !is_unfinished(&code) => Completeness::Finished,
            Some(_) => Completeness::InsideBrackets,
            None => Completeness::Unfinished,
        }
    }
}

fn is_unfinished(code: &str) -> bool {
    if prepare::deepest_nesting(code) > limits::BRACKET_DEPTH {
        return false;
    }
    // A slip inside a game must not cut it short, or its later lines would be read on their own.
    if prepare::has_open_block(code) {
        return true;
    }
    let fails_at = |code: &str| {
        limits::with_stack(|| Grammar::parse(Rule::file, code).err())
            .map(|error| mistakes::offset(&error))
    };
    let end = code.trim_end().len();
    if fails_at(code).is_none_or(|offset| offset < end) {
        return false;
    }
    [
        "\n0", "\n{}", "\n}", "\n)", "\n]", "\ntake 1", "\nthen 0", "\nelse 0",
    ]
    .iter()
    .any(|more| fails_at(&format!("{code}{more}")).is_none_or(|offset| offset > code.len() + 1))
}
