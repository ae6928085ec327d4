//! SVG charts of one or two fields. The marks are binned and joined into a few paths, so that the
//! file's size does not grow with the table's.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::bins::{Bins, Mark};
use super::shade;
use crate::answer::{Axis, Grid};
use crate::casts::{Narrow, Truncate};
use crate::report::table;

pub type Drawn<T> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub type Canvas<'c> = DrawingArea<SVGBackend<'c>, Shift>;

/// From the palette of Okabe and Ito.
pub const ORANGE: RGBColor = RGBColor(213, 94, 0);
pub const BLUE_INK: RGBColor = RGBColor(0, 114, 178);
pub const GREY: RGBColor = RGBColor(130, 130, 130);
const LEVELS: usize = 12;
const LEGEND_WIDTH: u32 = 130;
/// Up to this many cells a side, a map shows each value.
const NUMBERED_SIDE: usize = 25;

pub fn font(size: u32, colour: &RGBColor, across: HPos) -> TextStyle<'_> {
    ("sans-serif", size)
        .into_font()
        .color(colour)
        .pos(Pos::new(across, VPos::Center))
}

fn level_colour(level: usize) -> RGBColor {
    let (red, green, blue) = shade(level as f64 / (LEVELS - 1) as f64);
    RGBColor(red, green, blue)
}

/// Where the bins lie on the page.
pub struct Frame {
    pub pixels: (Range<i32>, Range<i32>),
    columns: usize,
    rows: usize,
}

impl Frame {
    pub fn cell(&self) -> (f64, f64) {
        (
            self.pixels.0.len() as f64 / self.columns as f64,
            self.pixels.1.len() as f64 / self.rows as f64,
        )
    }

    pub fn centre(&self, column: usize, row: usize) -> (i32, i32) {
        let (width, height) = self.cell();
        (
            self.pixels.0.start + (width * (column as f64 + 0.5)).truncated::<i32>(),
            self.pixels.1.end - (height * (row as f64 + 0.5)).truncated::<i32>(),
        )
    }

    /// A group in which one unit is one bin.
    pub fn scaled(&self, paths: &str) -> String {
        let (width, height) = self.cell();
        let (left, bottom) = (self.pixels.0.start, self.pixels.1.end);
        format!(
            "<g transform=\"matrix({width:.4} 0 0 -{height:.4} {left} {bottom}) translate(0 .5)\" \
             shape-rendering=\"crispEdges\" stroke-width=\"1.04\">\n{paths}</g>\n"
        )
    }

    /// A dot for each bin that passes, with those side by side joined if they would overlap anyway.
    fn dots(
        &self,
        bins: &Bins,
        test: impl Fn(Mark) -> bool,
        colour: RGBColor,
        size: f64,
    ) -> String {
        let mut data = String::new();
        for (row, run, _) in runs(bins, |mark| test(mark).then_some(())) {
            let length = if self.cell().0 < size * 0.7 {
                run.len()
            } else {
                1
            };
            for column in run.step_by(length) {
                let ((x, y), (end, _)) = (
                    self.centre(column, row),
                    self.centre(column + length - 1, row),
                );
                let _ = write!(data, "M{x} {y}h{}", end - x);
            }
        }
        path(
            &data,
            colour,
            &format!(" stroke-width=\"{size:.1}\" stroke-linecap=\"round\""),
        )
    }
}

pub fn path(data: &str, RGBColor(red, green, blue): RGBColor, attributes: &str) -> String {
    format!(
        "<path fill=\"none\" stroke=\"#{red:02x}{green:02x}{blue:02x}\"{attributes} \
         d=\"{data}\"/>\n"
    )
}

/// Each stretch of a row whose bins have the same key.
fn runs<K: PartialEq>(
    bins: &Bins,
    key: impl Fn(Mark) -> Option<K>,
) -> Vec<(usize, Range<usize>, K)> {
    let mut runs = Vec::new();
    for row in 0..bins.rows {
        let mut start = 0;
        for run in bins.row(row).chunk_by(|a, b| key(*a) == key(*b)) {
            runs.extend(key(run[0]).map(|key| (row, start..start + run.len(), key)));
            start += run.len();
        }
    }
    runs
}

/// An axis as a chart sees it: its name, how many places it has, and the label of each.
pub struct Scale<'s>(pub &'s str, pub u64, pub &'s dyn Fn(u64) -> String);

impl Scale<'_> {
    fn label(&self, place: f64) -> String {
        let is_own =
            (place - place.round()).abs() < 1e-6 && (0.0..self.1 as f64).contains(&place.round());
        if is_own {
            (self.2)(place.round().truncated::<u64>())
        } else {
            String::new()
        }
    }
}

pub fn axes(
    canvas: &Canvas,
    title: &str,
    [across, up]: [Scale; 2],
    [columns, rows]: [usize; 2],
) -> Drawn<Frame> {
    canvas.fill(&WHITE)?;
    // A chart's own caption asks a browser's window for its size, and a worker has no window.
    let middle = (canvas.dim_in_pixel().0 - LEGEND_WIDTH) / 2 + 30;
    canvas.draw_text(
        title,
        &font(22, &BLACK, HPos::Center),
        (middle.cast_signed(), 24),
    )?;
    let room = |scale: &Scale| 8 * scale.label((scale.1 - 1) as f64).len().narrow::<u32>();
    let mut chart = ChartBuilder::on(canvas)
        .margin(14)
        .margin_top(46)
        .margin_right(LEGEND_WIDTH)
        .x_label_area_size(44)
        .y_label_area_size(40 + room(&up))
        .build_cartesian_2d(-0.5..across.1 as f64 - 0.5, -0.5..up.1 as f64 - 0.5)?;
    chart
        .configure_mesh()
        .disable_mesh()
        .x_labels((500 / (room(&across) + 12) as usize).clamp(2, 12))
        .x_desc(across.0)
        .y_desc(up.0)
        .x_label_formatter(&|place| across.label(*place))
        .y_label_formatter(&|place| up.label(*place))
        .label_style(("sans-serif", 15))
        .axis_desc_style(("sans-serif", 18))
        .draw()?;
    Ok(Frame {
        pixels: chart.plotting_area().get_pixel_range(),
        columns,
        rows,
    })
}

fn along<'a>(axis: &'a Axis, at: &'a dyn Fn(u64) -> String) -> Scale<'a> {
    Scale(&axis.name, axis.size(), at)
}

/// Gives the height of the next free line.
fn legend(canvas: &Canvas, frame: &Frame, bins: &Bins, with_value: bool) -> Drawn<i32> {
    let entries = [
        (true, ORANGE, "P-position"),
        (with_value, BLUE_INK, "N-position"),
        (bins.has(Mark::Infinite), GREY, "infinite"),
    ];
    let (x, mut y) = (frame.pixels.0.end + 24, frame.pixels.1.start + 10);
    for (_, colour, text) in entries.iter().filter(|(is_used, ..)| *is_used) {
        canvas.draw(&Circle::new((x, y), 5, colour.filled()))?;
        canvas.draw_text(text, &font(15, &BLACK, HPos::Left), (x + 12, y))?;
        y += 24;
    }
    Ok(y)
}

/// Draws with plotters, and then puts the marks that `draw` gives just above the background.
pub fn picture(size: (u32, u32), draw: impl FnOnce(&Canvas) -> Drawn<String>) -> Drawn<String> {
    let mut text = String::new();
    let marks = {
        let canvas = SVGBackend::with_string(&mut text, size).into_drawing_area();
        let marks = draw(&canvas)?;
        canvas.present()?;
        marks
    };
    text.insert_str(
        text.find("/>").map_or(0, |background| background + 3),
        &marks,
    );
    Ok(text)
}

pub fn points(grid: &Grid) -> Drawn<String> {
    let (axis, bins) = (grid.varying()[0], Bins::of_points(grid, [330, 150]));
    let (least, greatest) = bins.values;
    picture((900, 460), |canvas| {
        let values = Scale("Grundy value", greatest.abs_diff(least) + 1, &|place| {
            (least + place as i64).to_string()
        });
        let frame = axes(
            canvas,
            &format!("Grundy values of {}", table::title(grid)),
            [along(axis, &|place| axis.at(place).to_string()), values],
            [bins.columns, bins.rows],
        )?;
        legend(canvas, &frame, &bins, true)?;
        let size = (frame.cell().0 * 1.2).clamp(3.0, 9.0);
        Ok(
            frame.dots(&bins, |mark| matches!(mark, Mark::Value(_)), BLUE_INK, size)
                + &frame.dots(&bins, |mark| mark == Mark::Infinite, GREY, size)
                + &frame.dots(&bins, |mark| mark == Mark::P, ORANGE, size + 2.0),
        )
    })
}

pub fn map(grid: &Grid) -> Drawn<String> {
    let (fields, bins) = (grid.varying(), Bins::of_map(grid, [150, 150]));
    picture((720, 620), |canvas| {
        let (across, up) = (fields[0], fields[1]);
        let frame = axes(
            canvas,
            &format!("Grundy values of {}", table::title(grid)),
            [
                along(across, &|place| across.at(place).to_string()),
                along(up, &|place| up.at(place).to_string()),
            ],
            [bins.columns, bins.rows],
        )?;
        let top = legend(canvas, &frame, &bins, false)?;
        colour_bar(canvas, (frame.pixels.0.end + 18, top + 34), bins.values)?;
        let colour = |mark: Mark| match mark {
            Mark::Empty => None,
            Mark::Value(value) => Some(level_colour(bins.level(value, LEVELS)).rgb()),
            Mark::Infinite => Some(GREY.rgb()),
            Mark::P => Some(ORANGE.rgb()),
        };
        let mut layers: BTreeMap<(u8, u8, u8), String> = BTreeMap::new();
        for (row, run, colour) in runs(&bins, colour) {
            let _ = write!(
                layers.entry(colour).or_default(),
                "M{} {row}h{}",
                run.start,
                run.len()
            );
        }
        if grid.total() == (bins.columns * bins.rows) as u64
            && bins.columns.max(bins.rows) <= NUMBERED_SIDE
            && bins.values.1 < 1000
        {
            numbers(canvas, &frame, &bins)?;
        }
        let paths = layers
            .iter()
            .map(|(&(red, green, blue), data)| path(data, RGBColor(red, green, blue), ""));
        Ok(frame.scaled(&paths.collect::<String>()))
    })
}

fn colour_bar(canvas: &Canvas, (x, top): (i32, i32), (least, greatest): (i64, i64)) -> Drawn<()> {
    const STEP: i32 = 16;
    for level in 0..LEVELS {
        let y = top + STEP * (LEVELS - 1 - level).narrow::<i32>();
        canvas.draw(&Rectangle::new(
            [(x, y), (x + STEP, y + STEP)],
            level_colour(level).filled(),
        ))?;
    }
    let label = font(15, &BLACK, HPos::Left);
    canvas.draw_text("Grundy value", &label, (x, top - STEP))?;
    canvas.draw_text(
        &greatest.to_string(),
        &label,
        (x + STEP + 6, top + STEP / 2),
    )?;
    canvas.draw_text(
        &least.to_string(),
        &label,
        (x + STEP + 6, top + STEP * LEVELS.narrow::<i32>() - STEP / 2),
    )
}

fn numbers(canvas: &Canvas, frame: &Frame, bins: &Bins) -> Drawn<()> {
    for (row, column) in itertools::iproduct!(0..bins.rows, 0..bins.columns) {
        let (value, is_dark) = match bins.row(row)[column] {
            Mark::P => (0, true),
            Mark::Value(value) => (value, bins.level(value, LEVELS) >= LEVELS / 2),
            _ => continue,
        };
        canvas.draw_text(
            &value.to_string(),
            &font(14, if is_dark { &WHITE } else { &BLACK }, HPos::Center),
            frame.centre(column, row),
        )?;
    }
    Ok(())
}
