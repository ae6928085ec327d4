//! The library as the page's workers call it. `web/src/engine/protocol.ts` types the same messages.

mod editing;
mod gallery;
mod playing;
mod practice;
mod sessions;
mod shown;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use grundy::{Diagnostic, Format, Session, Style, Worksheet, Writer};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use wasm_bindgen::prelude::wasm_bindgen;

use playing::{Play, Step};
use practice::{Practice, Version};
use sessions::Surroundings;
use shown::Shown;

/// A text, with the other open files that it may import.
#[derive(Clone, Default, Deserialize, PartialEq)]
struct Sheet {
    name: String,
    text: String,
    files: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "camelCase")]
enum Call {
    Analyse {
        sheet: Sheet,
    },
    Complete {
        text: String,
        place: usize,
    },
    Hover {
        text: String,
        place: usize,
    },
    Gallery,
    Open {
        sheet: Sheet,
    },
    /// With no `statement`, the entry itself. Otherwise that, with the definitions above the entry.
    Answer {
        sheet: Sheet,
        entry: usize,
        statement: Option<String>,
        deadline: Option<f64>,
    },
    /// With no entry, the whole sheet.
    Export {
        sheet: Sheet,
        entry: Option<usize>,
        format: String,
    },
    Start {
        sheet: Sheet,
        entry: usize,
        position: String,
        #[serde(rename = "rightStarts")]
        right_starts: bool,
    },
    Play {
        step: Step,
    },
    Questions(Version),
    Mark {
        #[serde(flatten)]
        version: Version,
        question: usize,
        answer: String,
    },
    Solution {
        #[serde(flatten)]
        version: Version,
        question: usize,
    },
    Document {
        #[serde(flatten)]
        version: Version,
        solved: bool,
    },
}

/// One worker's session.
#[wasm_bindgen]
pub struct Engine {
    surroundings: Surroundings,
    session: Session,
    open: Option<(Sheet, Worksheet)>,
    editor: editing::Editor,
    play: Option<Play>,
    practice: Option<Practice>,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new()
    }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Engine {
        let surroundings = Surroundings::default();
        Engine {
            session: surroundings.session(),
            surroundings,
            open: None,
            editor: editing::Editor::default(),
            play: None,
            practice: None,
        }
    }

    /// Both the call and its reply are JSON.
    pub fn call(&mut self, call: &str) -> String {
        self.surroundings.set_deadline(None);
        let reply = match serde_json::from_str(call) {
            Ok(call) => self.reply(call).map_err(|error| shown::sentence(&error)),
            Err(error) => Err(format!("The text cannot be read: {error}.")),
        };
        reply
            .map_or_else(
                |refusal| json!({ "refusal": refusal }),
                |reply| json!({ "reply": reply }),
            )
            .to_string()
    }
}

impl Engine {
    fn open(&mut self, sheet: Sheet) -> (&mut Session, &mut Worksheet) {
        if self.open.as_ref().is_none_or(|(open, _)| *open != sheet) {
            self.open = None;
            // The tables of rules that have since been edited would otherwise pile up.
            if sessions::holds_much() {
                self.session = self.surroundings.session();
            }
            self.surroundings.set_files(sheet.files.clone());
        }
        let session = &mut self.session;
        let (_, worksheet) = self.open.get_or_insert_with(|| {
            let worksheet = Worksheet::new(session, &sheet.name, &sheet.text);
            (sheet, worksheet)
        });
        (session, worksheet)
    }

    fn reply(&mut self, call: Call) -> Result<Json, Diagnostic> {
        Ok(match call {
            Call::Analyse { sheet } => {
                self.surroundings.set_files(sheet.files);
                self.editor.analyse(&self.session, &sheet.name, &sheet.text)
            }
            Call::Complete { text, place } => self.editor.complete(&text, place),
            Call::Hover { text, place } => self.editor.hover(&text, place),
            Call::Gallery => gallery::games(&mut self.surroundings.session()),
            Call::Open { sheet } => {
                shown::entries(&sheet.text.clone(), self.open(sheet).1.entries())
            }
            Call::Answer {
                sheet,
                entry,
                statement,
                deadline,
            } => self.answer(sheet, entry, statement, deadline),
            Call::Export {
                sheet,
                entry,
                format,
            } => self.export(sheet, entry, &format)?.into(),
            Call::Start {
                sheet,
                entry,
                position,
                right_starts,
            } => {
                let (session, worksheet) = self.open(sheet);
                worksheet
                    .go_to(session, entry)
                    .map_err(|earlier| shown::held_up(&earlier))?;
                let play = Play::new(session, &position, right_starts)?;
                self.play.insert(play).view(&mut self.session)?
            }
            Call::Play { step } => {
                let play = self.play.as_mut().ok_or_else(playing::no_match)?;
                play.take(&mut self.session, step)?;
                play.view(&mut self.session)?
            }
            Call::Questions(version) => self.practice(version)?.questions()?,
            Call::Mark {
                version,
                question,
                answer,
            } => self.practice(version)?.mark(question, &answer)?,
            Call::Solution { version, question } => self.practice(version)?.solution(question)?,
            Call::Document { version, solved } => self.practice(version)?.document(solved)?,
        })
    }

    fn practice(&mut self, version: Version) -> Result<&mut Practice, Diagnostic> {
        let practice = match self.practice.take() {
            Some(open) if open.version == version => open,
            _ => {
                self.surroundings.set_files(version.sheet.files.clone());
                Practice::new(self.surroundings.session(), version)?
            }
        };
        Ok(self.practice.insert(practice))
    }

    fn answer(
        &mut self,
        sheet: Sheet,
        entry: usize,
        statement: Option<String>,
        deadline: Option<f64>,
    ) -> Json {
        let (mut shown, surroundings) = (Shown::new(&sheet), self.surroundings.clone());
        let (session, worksheet) = self.open(sheet);
        surroundings.set_deadline(deadline);
        let listener = |answer| shown.add(answer);
        let result = match statement {
            None => worksheet.run(session, entry, listener),
            Some(statement) => worksheet
                .go_to(session, entry)
                .map(|()| session.run("<question>", &statement, listener)),
        };
        match result {
            _ if surroundings.is_overdue() => json!({ "state": "paused" }),
            Err(earlier) => json!({ "state": "waiting", "line": earlier.line }),
            Ok(summary) => shown.finish(summary),
        }
    }

    fn export(
        &mut self,
        sheet: Sheet,
        entry: Option<usize>,
        format: &str,
    ) -> Result<String, Diagnostic> {
        let formats = [
            ("csv", Format::Csv),
            ("json", Format::Json),
            ("md", Format::Markdown),
            ("tex", Format::Latex),
        ];
        let format = formats
            .into_iter()
            .find(|(name, _)| *name == format)
            .map_or(Format::Text, |(_, format)| format);
        let (mut writer, mut written) = (Writer::new(Style::from(format)), Ok(String::new()));
        let listener = |answer| {
            written = std::mem::replace(&mut written, Ok(String::new()))
                .and_then(|text| Ok(text + &writer.write(&answer)?));
            if written.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        match entry {
            Some(entry) => {
                let (session, worksheet) = self.open(sheet);
                worksheet
                    .run(session, entry, listener)
                    .map_err(|earlier| shown::held_up(&earlier))?
            }
            None => {
                (self.open, self.session) = (None, self.surroundings.session());
                self.surroundings.set_files(sheet.files);
                self.surroundings
                    .session()
                    .run(&sheet.name, &sheet.text, listener)
            }
        };
        written
    }
}
