//! A period as one row among many.

use itertools::Itertools;

use super::export;
use crate::Diagnostic;
use crate::answer::{Cause, Pattern, Period, PeriodFinding};
use crate::report::{Format, Style};
use crate::theory::Periodicity;

const COLUMNS: &str = "game,period,preperiod,saltus,proved,looked_below,guessed_period,\
                       guessed_preperiod,guessed_saltus";

pub fn heading(style: Style) -> Result<Option<&'static str>, Diagnostic> {
    match style.format {
        Format::Text | Format::Json => Ok(None),
        Format::Csv => Ok(Some(COLUMNS)),
        _ => Err(Diagnostic::error(
            Cause::Input,
            "several periods can be written only as text, csv or json",
        )
        .with_help(format!(
            "write {}, or ask about one game",
            style.controls.csv()
        ))),
    }
}

pub fn text(game: &str, period: &Period) -> String {
    let words = |pattern: &Pattern| {
        let Periodicity {
            period,
            preperiod,
            saltus,
        } = pattern.periodicity;
        format!("period {period}, preperiod {preperiod}, saltus {saltus}")
    };
    match &period.finding {
        PeriodFinding::Proved { pattern, .. } => format!("{game}: {}, proved", words(pattern)),
        PeriodFinding::Open {
            looked_below,
            guess,
            ..
        } => {
            let guess = guess
                .iter()
                .map(|guess| format!("; a guess: {}", words(guess)));
            format!(
                "{game}: not decided below {looked_below}{}",
                guess.format("")
            )
        }
    }
}

pub fn csv(game: &str, period: &Period) -> String {
    let (proved, looked, guess) = match &period.finding {
        PeriodFinding::Proved { pattern, .. } => (Some(pattern), String::new(), None),
        PeriodFinding::Open {
            looked_below,
            guess,
            ..
        } => (None, looked_below.to_string(), guess.as_ref()),
    };
    let cells = |pattern: Option<&Pattern>| {
        pattern.map_or_else(
            Default::default,
            |Pattern {
                 periodicity: shape, ..
             }| {
                [shape.period, shape.preperiod, shape.saltus].map(|number| number.to_string())
            },
        )
    };
    export::csv_text([[
        &[export::text_cell(game)][..],
        &cells(proved),
        &[period.proved.to_string(), looked],
        &cells(guess),
    ]
    .concat()])
}
