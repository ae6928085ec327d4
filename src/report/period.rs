//! A proved period, with its values, its P-positions and the argument.

use itertools::Itertools;

use super::{diagnostic, proof};
use crate::answer::{Outcome, Pattern, Period, PeriodFinding, Proof};
use crate::casts::ToIndex;
use crate::report::Style;
use crate::report::math::quoted;
use crate::report::outline::Line;
use crate::theory::Periodicity;

const MOST_VALUES: usize = 120;

/// An illegal pile is a dot.
pub fn values(values: &[Option<u32>]) -> String {
    let shown = values
        .iter()
        .take(MOST_VALUES)
        .map(|value| value.map_or("·".to_string(), |value| value.to_string()))
        .join(" ");
    if values.len() > MOST_VALUES {
        format!("{shown} … (`table` shows more)")
    } else {
        shown
    }
}

/// The first `most`. An illegal pile is a dot.
pub fn letters(outcomes: &[Option<Outcome>], most: usize) -> String {
    let letters = outcomes
        .iter()
        .take(most)
        .map(|outcome| outcome.map_or("·".to_string(), |outcome| outcome.to_string()));
    letters
        .chain((outcomes.len() > most).then(|| "… (`table` shows more)".to_string()))
        .join(" ")
}

fn outcomes(found: &Period, pattern: &Pattern, proof: &Proof, style: Style) -> Vec<Line> {
    let (
        Periodicity {
            period, preperiod, ..
        },
        n,
    ) = (pattern.periodicity, &pattern.p_positions.pile);
    let (before, repeating) = found.outcomes.split_at(preperiod.to_index());
    let mut lines = vec![Line::whole(
        0,
        format!(
            "{}: the outcomes have period {period}, preperiod {preperiod}, proved.",
            found.game
        ),
    )];
    lines.extend((preperiod > 0).then(|| {
        Line::prose(
            1,
            format!("First outcomes: {}", letters(before, MOST_VALUES)),
        )
    }));
    lines.push(Line::prose(
        1,
        format!(
            "From {n} = {preperiod}: {}",
            letters(repeating, MOST_VALUES)
        ),
    ));
    lines.extend(
        found
            .classes
            .iter()
            .map(|(class, piles)| Line::prose(1, format!("{class}-positions: {piles}."))),
    );
    lines.push(Line::prose(1, "Proof:"));
    lines.extend(proof::lines(proof, 2, style.is_verbose));
    lines
}

pub fn lines(found: &Period, style: Style) -> Vec<Line> {
    match &found.finding {
        PeriodFinding::Proved { pattern, proof } if !found.outcomes.is_empty() => {
            outcomes(found, pattern, proof, style)
        }
        PeriodFinding::Proved { pattern, proof } => proved(&found.game, pattern, proof, style),
        PeriodFinding::Open { guess, why, .. } => {
            let mut lines = vec![Line::whole(0, format!("Not decided: {}.", why.message))];
            lines.extend(
                diagnostic::help(why, style.controls)
                    .unwrap_or_default()
                    .lines()
                    .map(|line| Line::prose(1, line)),
            );
            lines.extend(guess.iter().map(|guess| {
                Line::prose(
                    1,
                    format!(
                        "if it held, the P-positions would be: {}",
                        guess.p_positions
                    ),
                )
            }));
            lines
        }
    }
}

fn proved(game: &str, pattern: &Pattern, proof: &Proof, style: Style) -> Vec<Line> {
    let (
        Periodicity {
            period,
            preperiod,
            saltus,
        },
        n,
    ) = (pattern.periodicity, &pattern.p_positions.pile);
    let (rise, with_saltus) = if saltus > 0 {
        (format!(" + {saltus}"), format!(", saltus {saltus}"))
    } else {
        Default::default()
    };
    let (before, repeating) = pattern.values.split_at(preperiod.to_index());
    let mut lines = vec![
        Line::whole(
            0,
            format!("{game}: period {period}, preperiod {preperiod}{with_saltus}, proved."),
        ),
        Line::prose(
            1,
            format!(
                "{} for all {}.",
                quoted(format!("g({n} + {period}) == g({n}){rise}")),
                quoted(format!("{n} >= {preperiod}"))
            ),
        ),
    ];
    lines.extend(
        (preperiod > 0).then(|| Line::prose(1, format!("First values: {}", values(before)))),
    );
    lines.push(Line::prose(
        1,
        format!("From {n} = {preperiod}: {}", values(repeating)),
    ));
    lines.push(Line::prose(
        1,
        format!("P-positions: {}.", pattern.p_positions),
    ));
    lines.push(Line::prose(1, "Proof:"));
    lines.extend(proof::lines(proof, 2, style.is_verbose));
    lines
}
