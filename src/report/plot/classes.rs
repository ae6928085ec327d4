//! Pictures of the outcomes in a box of one or two fields.

#[cfg(feature = "pictures")]
use plotters::{prelude::*, style::text_anchor::HPos};

use super::bins::first_place;
#[cfg(feature = "pictures")]
use super::charts::{self, Drawn, Scale, font};
use super::terminal;
use crate::answer::{Axis, Grid, OutcomeEntry, Outcomes};
use crate::casts::ToIndex;
use crate::report::Style;

/// A picture's cells. Where there are too many positions, each shows the first of those that it stands for.
struct Sampled<'s> {
    across: &'s Axis,
    /// The name of what runs upwards, and the label of each row from the bottom.
    up: (&'s str, Vec<String>),
    columns: usize,
    /// Row by row from the bottom.
    cells: Vec<Option<&'s OutcomeEntry>>,
    is_thinned: bool,
}

impl<'s> Sampled<'s> {
    /// With one field, each outcome has a row.
    fn of(
        outcomes: &'s Outcomes,
        grid: &'s Grid,
        [most_columns, most_rows]: [usize; 2],
    ) -> Sampled<'s> {
        let axes = grid.varying();
        let (across, depth) = (axes[0], axes.get(1).map_or(1, |up| up.size()));
        let (columns, rows) = (
            across.size().to_index().min(most_columns),
            depth.to_index().min(most_rows),
        );
        let entry = |column: usize, row: usize| {
            outcomes.entries[(first_place(column, columns, across.size()) * depth
                + first_place(row, rows, depth))
            .to_index()]
            .as_ref()
        };
        let (up, cells) = match axes.get(1) {
            Some(up) => (
                (
                    up.name.as_str(),
                    (0..rows)
                        .map(|row| up.at(first_place(row, rows, depth)).to_string())
                        .collect(),
                ),
                itertools::iproduct!(0..rows, 0..columns)
                    .map(|(row, column)| entry(column, row))
                    .collect(),
            ),
            None => {
                let classes = outcomes.classes().into_iter().rev();
                let cells = itertools::iproduct!(classes.clone(), 0..columns)
                    .map(|(class, column)| entry(column, 0).filter(|entry| entry.outcome == class));
                (
                    ("outcome", classes.map(|class| class.to_string()).collect()),
                    cells.collect(),
                )
            }
        };
        Sampled {
            across,
            up,
            columns,
            cells,
            is_thinned: ((columns * rows) as u64) < grid.total(),
        }
    }
}

const THINNED: &str = "Not every position fits, so some are left out.";

pub fn text(outcomes: &Outcomes, grid: &Grid, style: Style) -> String {
    let sampled = Sampled::of(
        outcomes,
        grid,
        [terminal::room(style) / 2, terminal::MAP_ROWS],
    );
    let row = |cells: &[Option<&OutcomeEntry>]| {
        cells
            .iter()
            .map(|cell| cell.map_or("  ".to_string(), |entry| format!("{} ", entry.outcome)))
            .collect()
    };
    let rows = sampled
        .up
        .1
        .iter()
        .cloned()
        .zip(sampled.cells.chunks(sampled.columns).map(row))
        .rev()
        .collect();
    let picture = terminal::framed(sampled.up.0, rows, sampled.across, sampled.columns, 2);
    let note = if sampled.is_thinned {
        format!("\n{THINNED}")
    } else {
        String::new()
    };
    format!(
        "Outcomes of {}\n{picture}\n{}{note}",
        outcomes.heading(),
        outcomes.key()
    )
}

#[cfg(feature = "pictures")]
pub fn draw(outcomes: &Outcomes, grid: &Grid) -> Drawn<String> {
    use std::fmt::Write;

    let is_map = grid.varying().len() == 2;
    let Sampled {
        across,
        up: (name, labels),
        columns,
        cells,
        is_thinned,
    } = Sampled::of(outcomes, grid, [if is_map { 150 } else { 330 }, 150]);
    let rows = labels.len().max(1);
    charts::picture(if is_map { (820, 680) } else { (900, 300) }, |canvas| {
        let along = |place| across.at(place).to_string();
        let up = |place: u64| labels.get(place.to_index()).cloned().unwrap_or_default();
        let scales = [
            Scale(&across.name, across.size(), &along),
            Scale(name, rows as u64, &up),
        ];
        let frame = charts::axes(
            canvas,
            &format!("Outcomes of {}", outcomes.heading()),
            scales,
            [columns, rows],
        )?;
        let (width, height) = frame.cell();
        let mut paths = String::new();
        for (class, line) in outcomes.classes().into_iter().zip(0..) {
            let ((fill, ink), mut data) = (super::network::colours(class), String::new());
            for (place, entry) in cells.iter().enumerate().filter_map(|(place, cell)| {
                Some((place, cell.filter(|entry| entry.outcome == class)?))
            }) {
                let (column, row) = (place % columns, place / columns);
                let _ = write!(data, "M{column} {row}h1");
                let value = entry
                    .value
                    .as_ref()
                    .map(|value| value.text.clone())
                    .filter(|text| 6.5 * text.chars().count() as f64 + 4.0 <= width);
                if width.min(height) >= 14.0 {
                    canvas.draw_text(
                        &value.unwrap_or_else(|| class.to_string()),
                        &font(14, &ink, HPos::Center),
                        frame.centre(column, row),
                    )?;
                }
            }
            paths += &charts::path(&data, fill, "");
            let (x, y) = (
                frame.pixels.0.end + 18,
                frame.pixels.1.start + 10 + 24 * line,
            );
            canvas.draw(&Rectangle::new(
                [(x - 6, y - 6), (x + 6, y + 6)],
                fill.filled(),
            ))?;
            canvas.draw_text(
                super::network::name(class),
                &font(15, &BLACK, HPos::Left),
                (x + 12, y),
            )?;
        }
        if is_thinned {
            canvas.draw_text(
                THINNED,
                &font(13, &BLACK, HPos::Left),
                (8, frame.pixels.1.end + 46),
            )?;
        }
        Ok(frame.scaled(&paths))
    })
}
