//! One version of a sheet, and the marks for answers to it.

use serde::Serialize;

use super::{Answer, Figure};

/// What is handed out: the questions alone, or with their solutions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Paper {
    /// Its seed, unless every seed gives the same.
    pub version: Option<u64>,
    /// Whether it has the solutions.
    pub is_solved: bool,
    /// In their order.
    pub items: Vec<Item>,
}

/// One thing on a [`Paper`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Item {
    /// Titles and paragraphs.
    Prose(Prose),
    /// From `figure`.
    Figures(Vec<Figure>),
    /// From `ask`.
    #[non_exhaustive]
    Question {
        /// Counted from 1.
        number: usize,
        /// Its words.
        text: Prose,
        /// False if only a person can mark it.
        is_marked: bool,
    },
    /// The answer to the question above, and then its working; or what another statement prints.
    Solution(Vec<Answer>),
}

/// Markdown, with values that must stay text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prose {
    /// Each value has a character of its own here, from `FIRST_HOLE` up.
    pub(crate) markdown: String,
    pub(crate) values: Vec<String>,
}

/// Characters from here on are for private use.
const FIRST_HOLE: u32 = 0xf0000;

impl Prose {
    pub(crate) fn push_value(&mut self, value: String) {
        self.markdown.extend(
            u32::try_from(self.values.len())
                .ok()
                .and_then(|place| char::from_u32(FIRST_HOLE + place)),
        );
        self.values.push(value);
    }

    /// A stretch of its Markdown, with each value as `write` gives it.
    pub(crate) fn fill(&self, stretch: &str, write: impl Fn(&str) -> String) -> String {
        let value = |c: char| {
            self.values
                .get(u32::from(c).checked_sub(FIRST_HOLE)? as usize)
        };
        stretch
            .chars()
            .map(|c| value(c).map_or_else(|| c.to_string(), |value| write(value)))
            .collect()
    }

    pub(crate) fn filled(&self) -> String {
        self.fill(&self.markdown, str::to_string)
    }
}

/// One student's marks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Marks {
    /// As it was given.
    pub name: String,
    /// Of their version.
    pub seed: u64,
    /// The count of right answers.
    pub score: usize,
    /// The count of questions that are marked.
    pub out_of: usize,
    /// One for each question.
    pub answers: Vec<Mark>,
}

/// The mark for one answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// Counted from 1.
    pub question: usize,
    /// What the student wrote.
    pub answer: String,
    /// Absent if it is left for a person.
    pub right: Option<bool>,
    /// Sentences, in plain text.
    pub remark: String,
}

impl Marks {
    /// With the totals of these.
    pub fn new(name: &str, seed: u64, answers: Vec<Mark>) -> Marks {
        Marks {
            name: name.to_string(),
            seed,
            score: answers
                .iter()
                .filter(|mark| mark.right == Some(true))
                .count(),
            out_of: answers.iter().filter(|mark| mark.right.is_some()).count(),
            answers,
        }
    }
}
