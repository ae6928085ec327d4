//! Answers as JSON objects. Keys may be added, but none may go or change its meaning.

mod exact;
mod tables;

pub use exact::line;
use serde_json::{Map, Value as Json, json};
pub use tables::TableWriter;

use super::document::{
    Block, {self},
};
use super::moves::words;
use super::{Style, explanation};
use crate::engine::{
    Basis, Finding, FormulaReport, PeriodFinding, PeriodReport, Played, Report, Sides, Verdict,
};
use crate::interpret::{Body, Event, Problem};
use crate::ir::{Position, Set, Value};
use crate::source::Span;
use crate::theory::Grundy;

/// A longer range is given as text.
const LONGEST_RANGE: u64 = 1 << 20;

pub fn object(body: &Body) -> Json {
    match body {
        Body::Headings => json!({}),
        Body::Picture(_, path) => json!({ "picture": path }),
        Body::Tally(file, summary) => {
            let mut object = json!({ "passed": summary.passed, "failed": summary.failed, "undecided": summary.undecided });
            file.iter().for_each(|file| object["file"] = json!(file));
            object["complete"] = json!(!summary.stopped_early);
            object["status"] = json!(summary.status.code());
            object
        }
        Body::Value(result) => json!({ "value": value(result) }),
        Body::Report(found) => report(found),
        Body::Rules(name, source) => json!({ "game": name, "rules": source }),
        Body::Games(listings) => {
            let games = listings.iter().map(|game| {
                let name = game.header.split(['(', '[']).next();
                json!({ "name": name, "header": game.header, "summary": game.summary, "built_in": game.is_built_in })
            });
            json!({ "games": games.collect::<Json>() })
        }
        Body::Help(text) => json!({ "help": text }),
        Body::Table(_) | Body::Plot(_) => unreachable!("a table is written in pieces"),
        Body::Explanation(found) => {
            let mut object = report(&found.report);
            object["working"] = working(&explanation::blocks(found, Style::default()));
            object
        }
        Body::NimSum(numbers) => {
            let sum = numbers.iter().fold(0, |sum, number| sum ^ number);
            json!({ "value": sum, "working": working(&explanation::nim_sum(numbers)) })
        }
        Body::Match(found) => event(found),
        Body::FailedCheck(condition, evidence) => json!({
            "check": condition.one_line(),
            "passed": false,
            "at": condition.place(),
            "case": named(&evidence.case),
            "sides": sides(&evidence.sides),
            "remarks": evidence.remarks,
        }),
        Body::Period(found) => period(found),
        Body::Formula(found) => formula(found),
        Body::Verdict(found) => verdict(found),
        Body::Problem(found) => problem(found),
    }
}

fn problem(problem: &Problem) -> Json {
    let (error, key) = (
        &problem.error,
        if problem.is_warning {
            "warning"
        } else {
            "error"
        },
    );
    let span = error.span.as_ref();
    json!({
       key: error.message,
       "at": span.map(Span::place),
       "help": error.help,
       "file": span.map(|span| &span.source.name),
       "line": span.map(Span::line),
       "column": span.map(Span::column),
       "position": error.position,
       "status": problem.status().code(),
    })
}

fn value(found: &Value) -> Json {
    match found {
        Value::Int(number) => json!(number),
        Value::Bool(truth) => json!(truth),
        Value::List(items) => items.iter().map(value).collect(),
        Value::Set(set) => match &**set {
            Set::Items(items) => items.iter().map(value).collect(),
            Set::Range(range) if range.len().is_some_and(|len| len <= LONGEST_RANGE) => {
                range.iter().collect()
            }
            _ => json!(found.to_string()),
        },
        _ => json!(found.to_string()),
    }
}

fn grundy(found: Option<&Grundy>) -> Json {
    found.map_or(Json::Null, |found| value(&found.clone().into()))
}

fn named(values: &[(String, Value)]) -> Json {
    Json::Object(
        values
            .iter()
            .map(|(name, found)| (name.clone(), value(found)))
            .collect(),
    )
}

fn sides(sides: &Sides) -> Json {
    sides
        .iter()
        .map(|(text, found)| json!({ "text": text, "value": value(found) }))
        .collect()
}

fn report(report: &Report) -> Json {
    let entry = |own: &Played| played(&report.position, own);
    let mut object = json!({
        "position": report.position.to_string(),
        "grundy": grundy(report.grundy.as_ref()),
        "outcome": report.outcome.to_string(),
        "basis": match report.basis {
            Basis::Search => "search",
            Basis::Period => "period",
            Basis::Proof => "proof",
        },
        "winning": report.winning.as_ref().map(|moves| moves.shown.iter().map(entry).collect::<Json>()),
    });
    if let Some(moves) = report
        .winning
        .as_ref()
        .filter(|moves| moves.count > moves.shown.len() as u128)
    {
        let count = moves.count;
        object["winning_count"] =
            u64::try_from(count).map_or_else(|_| json!(count.to_string()), |count| json!(count));
    }
    object
}

fn played(from: &Position, played: &Played) -> Json {
    let mut entry = json!({ "move": words(from, played), "to": played.to.to_string() });
    if let Some(progress) = played.makes_progress {
        entry["progress"] = json!(progress);
    }
    entry
}

fn event(event: &Event) -> Json {
    let side = |is_solver: bool| if is_solver { "solver" } else { "player" };
    let with = |mut object: Json, key: &str, value: Json| {
        object[key] = value;
        object
    };
    let (name, details) = match event {
        Event::Began(position) => ("start", json!({ "position": position.to_string() })),
        Event::Turn(position, _) => ("turn", json!({ "position": position.to_string() })),
        Event::Moved {
            by_solver,
            from,
            played: own,
        } => (
            "move",
            with(played(from, own), "by", json!(side(*by_solver))),
        ),
        Event::Choices(from, moves, _) => {
            let moves = moves
                .iter()
                .map(|(number, own)| with(played(from, own), "number", json!(number)));
            ("moves", json!({ "moves": moves.collect::<Json>() }))
        }
        Event::Hint(from, outcome, own) => (
            "hint",
            with(played(from, own), "outcome", json!(outcome.to_string())),
        ),
        Event::Refused(reason) => ("refused", json!({ "reason": reason })),
        Event::Help => ("help", json!({ "help": super::play::text(event) })),
        Event::Over { solver_won, .. } => ("end", json!({ "winner": side(*solver_won) })),
        Event::Left => ("end", json!({ "winner": null })),
    };
    with(details, "event", json!(name))
}

fn working(blocks: &[Block]) -> Json {
    document::text(
        blocks,
        Style {
            width: super::UNWRAPPED,
            ..Style::default()
        },
    )
    .lines()
    .collect()
}

fn verdict(verdict: &Verdict) -> Json {
    let found = match &verdict.finding {
        Finding::Proved { argument, left_out } => {
            let left_out = left_out.as_ref().map(|case| named(case));
            json!({ "verdict": "proved", "argument": argument, "left_out": left_out })
        }
        Finding::Refuted {
            counterexample,
            sides: found,
            ..
        } => {
            json!({ "verdict": "refuted", "counterexample": named(counterexample), "sides": sides(found) })
        }
        Finding::Tested {
            below,
            cases,
            reason,
        } => json!({ "verdict": "tested", "up_to": below - 1, "cases": cases, "reason": reason }),
    };
    let mut object: Map<String, Json> = found.as_object().cloned().unwrap_or_default();
    object.insert("statement".into(), json!(verdict.text));
    object.extend(verdict.game.iter().map(|game| ("game".into(), json!(game))));
    object.insert("ranged".into(), json!(verdict.ranged));
    object.extend(
        verdict
            .longest_list
            .map(|longest| ("longest_list".into(), json!(longest))),
    );
    object.insert("fixed".into(), named(&verdict.fixed));
    Json::Object(object)
}

pub fn period(report: &PeriodReport) -> Json {
    match &report.finding {
        PeriodFinding::Proved(column, argument) => json!({
            "game": report.game,
            "period": column.shape.period,
            "preperiod": column.shape.preperiod,
            "saltus": column.shape.saltus,
            "proved": true,
            "p_positions": column.p_positions(&report.pile),
            "argument": argument,
        }),
        PeriodFinding::Open(progress, _) => {
            let guess = progress.guess.as_ref().map(|guess| guess.shape);
            json!({
                "game": report.game,
                "period": null,
                "preperiod": null,
                "saltus": null,
                "proved": false,
                "looked_below": progress.looked,
                "guess": guess.map(|shape| json!({ "period": shape.period, "preperiod": shape.preperiod, "saltus": shape.saltus })),
            })
        }
    }
}

fn formula(report: &FormulaReport) -> Json {
    let findings = &report.findings;
    let (verdict, p) = if findings.is_proved() {
        ("proved", &findings.p)
    } else {
        ("tested", &findings.guess)
    };
    let mut object = json!({ "game": report.subject, "verdict": verdict, "p": p, "g": findings.g });
    if let Some(automaton) = &findings.automaton {
        object["automaton"] = json!(automaton);
    }
    if !findings.is_proved() {
        object["reason"] = json!(super::formula::why_open(report));
    }
    if findings.p.is_none() {
        object["first_p_positions"] = json!(findings.first_p_positions);
    }
    object
}
