//! A period as one row among many.

use super::{Format, export, json};
use crate::engine::{PeriodFinding, PeriodReport};
use crate::error::{Error, Result};
use crate::theory::Periodicity;

const COLUMNS: &str = "game,period,preperiod,saltus,proved,looked_below,guessed_period,\
                       guessed_preperiod,guessed_saltus";

pub fn heading(format: Format) -> Result<Option<&'static str>> {
    match format {
        Format::Text | Format::Json => Ok(None),
        Format::Csv => Ok(Some(COLUMNS)),
        _ => Err(
            Error::input("several periods can be written only as text, csv or json")
                .help("write `--format csv`, or ask about one game"),
        ),
    }
}

/// `game` is as the user gave it.
pub fn row(game: &str, report: &PeriodReport, format: Format) -> String {
    let (proved, looked, guess) = match &report.finding {
        PeriodFinding::Proved(column, _) => (Some(column.shape), None, None),
        PeriodFinding::Open(progress, _) => (
            None,
            Some(progress.looked),
            progress.guess.as_ref().map(|guess| guess.shape),
        ),
    };
    let words = |shape: Periodicity| {
        format!(
            "period {}, preperiod {}, saltus {}",
            shape.period, shape.preperiod, shape.saltus
        )
    };
    let cells = |shape: Option<Periodicity>| {
        shape.map_or_else(Default::default, |shape| {
            [shape.period, shape.preperiod, shape.saltus].map(|number| number.to_string())
        })
    };
    match (format, proved) {
        (Format::Json, _) => {
            let mut object = json::period(report);
            object["input"] = game.into();
            json::line(object)
        }
        (Format::Csv, _) => {
            let status = [proved.is_some().to_string(), crate::ir::joined(looked, "")];
            export::csv_text([[
                &[export::text_cell(game)][..],
                &cells(proved),
                &status,
                &cells(guess),
            ]
            .concat()])
        }
        (_, Some(shape)) => format!("{game}: {}, proved", words(shape)),
        _ => {
            let guess = guess
                .map(|guess| format!("; a guess: {}", words(guess)))
                .unwrap_or_default();
            format!("{game}: not decided below {}{guess}", looked.unwrap_or(0))
        }
    }
}
