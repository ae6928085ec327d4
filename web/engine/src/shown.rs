//! An entry's answers as HTML, each with the next steps that it offers.

use std::ops::ControlFlow;

use grundy::answer::{Body, Cause, Event, Place};
use grundy::{Answer, Diagnostic, Entry, Format, Status, Style, Summary};
use serde_json::{Value as Json, json};

use crate::Sheet;
use crate::editing::Units;

/// Laying out more than this would freeze the page.
const MOST_HTML: usize = 1 << 20;

pub fn sentence(found: &Diagnostic) -> String {
    [found.message.clone()]
        .into_iter()
        .chain(found.help.clone())
        .collect::<Vec<_>>()
        .join("\n")
}

pub fn held_up(earlier: &Place) -> Diagnostic {
    Diagnostic::error(
        Cause::Input,
        format!("This waits for line {}, which has an error.", earlier.line),
    )
}

pub fn entries(text: &str, entries: &[Entry]) -> Json {
    let units = Units::of(text);
    let entry = |entry: &Entry| {
        let [from, to] = units.range(&entry.place.range);
        json!({ "from": from, "to": to, "line": entry.place.line, "code": entry.place.code, "headings": entry.headings, "key": entry.key.to_string() })
    };
    entries.iter().map(entry).collect()
}

pub struct Shown {
    name: String,
    units: Units,
    answers: Vec<Json>,
    /// With the values of a question's `{{…}}` put in.
    headings: Vec<String>,
    underlines: Vec<Json>,
    room: usize,
    names_places: bool,
}

fn offers(body: &Body) -> Json {
    match body {
        Body::Value { .. } => json!({ "kind": "value" }),
        Body::Report(report) => json!({ "kind": "report", "position": report.position }),
        Body::Explanation(explanation) => {
            json!({ "kind": "working", "position": explanation.report.position })
        }
        Body::ValueWorking(working) if let Some(report) = &working.report => {
            json!({ "kind": "working", "position": report.position })
        }
        Body::Match(Event::Start {
            position,
            solver_starts,
            side,
            ..
        }) => {
            json!({ "kind": "match", "position": position, "seating": { "solverStarts": solver_starts, "side": side } })
        }
        Body::Table(_) => json!({ "kind": "table" }),
        Body::Formula(_) => json!({ "kind": "formula" }),
        _ => json!({ "kind": "other" }),
    }
}

impl Shown {
    pub fn new(sheet: &Sheet) -> Shown {
        Shown {
            name: sheet.name.clone(),
            units: Units::of(&sheet.text),
            answers: Vec::new(),
            headings: Vec::new(),
            underlines: Vec::new(),
            room: MOST_HTML,
            names_places: false,
        }
    }

    pub fn add(&mut self, mut answer: Answer) -> ControlFlow<()> {
        self.headings.append(&mut answer.headings);
        let mut style = Style::from(Format::Html);
        style.controls.csv = Some("the download");
        let (html, mut shown) = (answer.render(style), offers(&answer.body));
        self.names_places |= matches!(answer.body, Body::Diagnostic(_) | Body::FailedCheck(_));
        if let Body::Diagnostic(found) = &answer.body {
            self.underlines.extend(
                self.units
                    .underline(found, &self.name)
                    .filter(|_| found.status() != Status::Undecided),
            );
        }
        let room = self.room.checked_sub(html.len());
        shown["html"] = room.map(|_| html).into();
        self.answers.push(shown);
        self.room = room.unwrap_or(0);
        if room.is_some() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }

    pub fn finish(self, summary: Summary) -> Json {
        json!({
            "state": "answered", "answers": self.answers, "headings": self.headings, "underlines": self.underlines,
            "namesPlaces": self.names_places, "status": summary.status, "passed": summary.passed,
        })
    }
}
