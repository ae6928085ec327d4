//! Answers as JSON objects. Keys may be added, but none may go or change its meaning.
//!
//! Most answers derive their keys. Those here have keys that hold wording or are worked out.

mod exact;
mod tables;

use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::style::UNWRAPPED;
use super::{diagnostic, document, explanation, outline, proof};
use crate::Diagnostic;
use crate::answer::{Body, Calculation, Explanation, NimSum, Place, Proof, ProofStep, Severity};
use crate::report::document::Block;
use crate::report::{Controls, Style};

pub use tables::TableWriter;

pub fn text(body: &Body, style: Style) -> String {
    exact::line(match body {
        Body::Table(table) | Body::Plot(table) => return TableWriter::default().piece(table),
        Body::Diagnostic(found) => problem(found, style.controls),
        Body::Explanation(found) => explained(found, style.controls),
        _ => json!(body),
    })
}

fn problem(found: &Diagnostic, controls: Controls) -> Json {
    let key = match found.severity {
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    let place = found.labels.first().map(|label| &label.place);
    json!({
        key: found.message, "at": place.map(Place::to_string), "help": diagnostic::help(found, controls),
        "file": place.map(|place| &place.file), "line": place.map(|place| place.line), "column": place.map(|place| place.column),
        "position": found.position, "status": found.status(),
    })
}

fn explained(found: &Explanation, controls: Controls) -> Json {
    let mut object = json!(found.report);
    object["working"] = working(&explanation::blocks(
        found,
        Style {
            controls,
            ..Style::default()
        },
    ));
    object
}

fn working(blocks: &[Block]) -> Json {
    document::text(
        blocks,
        Style {
            width: UNWRAPPED,
            ..Style::default()
        },
    )
    .lines()
    .collect()
}

impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        problem(self, Controls::default()).serialize(serializer)
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        explained(self, Controls::default()).serialize(serializer)
    }
}

impl Serialize for NimSum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sum = self.numbers.iter().fold(0, |sum, number| sum ^ number);
        json!({ "value": sum, "working": working(&explanation::nim_sum(&self.numbers)) })
            .serialize(serializer)
    }
}

impl Serialize for Proof {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let argument = outline::plain(&proof::lines(self, 0, false), UNWRAPPED);
        json!({ "argument": argument, "style": self.style, "steps": self.steps })
            .serialize(serializer)
    }
}

impl Serialize for ProofStep {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = json!(self.ground);
        (object["text"], object["depth"]) = (self.to_string().into(), self.depth.into());
        object.serialize(serializer)
    }
}

impl Serialize for Calculation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({ "value": self.value, "working": working(&explanation::calculation(self)) })
            .serialize(serializer)
    }
}

impl Serialize for crate::answer::ValueWorking {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = self
            .report
            .as_ref()
            .map_or_else(|| json!({ "value": self.value }), |report| json!(report));
        object["working"] = working(&explanation::value_working(self));
        object.serialize(serializer)
    }
}
