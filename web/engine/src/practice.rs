//! One version of a sheet of `ask` questions, for a student to try or a teacher to print.

use grundy::answer::{Cause, Item};
use grundy::{Diagnostic, Format, Session};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::Sheet;

#[derive(Deserialize, PartialEq)]
pub struct Version {
    pub sheet: Sheet,
    /// As it was typed.
    seed: String,
}

pub struct Practice {
    pub version: Version,
    session: Session,
    set: grundy::Sheet,
}

fn offered(item: &Item) -> Json {
    let mut offered = json!({ "html": item.render(Format::Html) });
    if let Item::Question {
        number, is_marked, ..
    } = item
    {
        offered["question"] = json!({ "number": number, "isMarked": is_marked });
    }
    offered
}

impl Practice {
    pub fn new(mut session: Session, version: Version) -> Result<Practice, Diagnostic> {
        let seed = version.seed.parse().map_err(|_| {
            Diagnostic::error(Cause::Input, "A version is a whole number, such as 7.")
        })?;
        let set = grundy::Sheet::new(&mut session, &version.sheet.name, &version.sheet.text, seed)?;
        Ok(Practice {
            version,
            session,
            set,
        })
    }

    pub fn questions(&mut self) -> Result<Json, Diagnostic> {
        let items: Json = self
            .set
            .paper(&mut self.session, false)?
            .items
            .iter()
            .map(offered)
            .collect();
        Ok(json!({ "items": items, "hasVersions": self.set.has_versions() }))
    }

    pub fn mark(&mut self, question: usize, answer: &str) -> Result<Json, Diagnostic> {
        Ok(json!(self.set.mark(&mut self.session, question, answer)?))
    }

    pub fn solution(&mut self, question: usize) -> Result<Json, Diagnostic> {
        Ok(
            Item::Solution(self.set.solution(&mut self.session, question)?)
                .render(Format::Html)
                .into(),
        )
    }

    pub fn document(&mut self, is_solved: bool) -> Result<Json, Diagnostic> {
        Ok(self
            .set
            .paper(&mut self.session, is_solved)?
            .document(Format::Html)
            .into())
    }
}
