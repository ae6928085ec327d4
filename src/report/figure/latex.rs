//! A sketch in LaTeX's own `picture`, which needs no package.

use itertools::Itertools;

use super::sketch::{CELL, Fill, Mark, Point, Sketch, barbs};
use crate::report::latex::escaped;

/// In points: a pixel, and the room on a page of `article`.
const PIXEL: f64 = 0.5;
const ROOM: Point = (340.0, 480.0);

pub fn text(
    Sketch {
        frame: [(left, top), (width, height)],
        groups,
    }: &Sketch,
) -> String {
    let unit = PIXEL.min(ROOM.0 / width).min(ROOM.1 / height);
    let at = |(x, y): Point| format!("({:.1},{:.1})", x - left, top + height - y);
    // Slopes are free only on a curve, which is set as dots.
    let stroke = |(a, b): (&Point, &Point)| {
        let dots = (2.5 * unit * (a.0 - b.0).hypot(a.1 - b.1)).ceil().max(2.0);
        format!(
            r"\qbezier[{dots}]{}{}{}",
            at(*a),
            at(((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0)),
            at(*b)
        )
    };
    let line = |course: &[Point]| course.iter().tuple_windows().map(stroke).join("\n");
    let circle = |centre: Point, radius: f64| {
        format!(r"\put{}{{\circle{{{:.1}}}}}", at(centre), 2.0 * radius)
    };
    let mark = |mark: &Mark| match mark {
        Mark::Square((x, y), fill) => format!(
            r"\put{}{{{}}}",
            at((x - CELL / 2.0, y + CELL / 2.0)),
            match fill {
                Fill::Blocked => format!(r"\rule{{{CELL}\unitlength}}{{{CELL}\unitlength}}"),
                _ => format!(r"\framebox({CELL},{CELL}){{}}"),
            }
        ),
        Mark::Disc(centre, radius, Fill::Bold) => format!(
            r"{{\thicklines{}{}}}",
            circle(*centre, *radius),
            circle(*centre, radius - 2.5)
        ),
        Mark::Disc(centre, radius, _) => circle(*centre, *radius),
        Mark::Line(course, false) => line(course),
        Mark::Line(course, true) => format!("{}\n{}", line(course), line(&barbs(course))),
        Mark::Words(centre, text, on) => {
            let size = if on.is_none() || unit < 0.8 * PIXEL {
                r"\tiny"
            } else {
                r"\scriptsize"
            };
            format!(
                r"\put{}{{\makebox(0,0){{{size} {}}}}}",
                at(*centre),
                escaped(text)
            )
        }
    };
    format!(
        "\\begin{{flushleft}}\\setlength{{\\unitlength}}{{{unit:.3}pt}}\\begin{{picture}}({width:.0},{height:.0})\n{}\n\\end{{picture}}\\end{{flushleft}}",
        groups
            .iter()
            .flat_map(|group| &group.marks)
            .map(mark)
            .format("\n")
    )
}
