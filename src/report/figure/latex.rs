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
    let stroke = |(a, b): (&Point, &Point), density: f64| {
        let dots = (density * unit * (a.0 - b.0).hypot(a.1 - b.1))
            .ceil()
            .max(2.0);
        format!(
            r"\qbezier[{dots}]{}{}{}",
            at(*a),
            at(((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0)),
            at(*b)
        )
    };
    let dotted = |course: &[Point], density: f64| {
        course
            .iter()
            .tuple_windows()
            .map(|ends| stroke(ends, density))
            .join("\n")
    };
    let line = |course: &[Point]| dotted(course, 2.5);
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
        Mark::Owned(course, owner) => format!(
            r"{{\linethickness{{1.4pt}}{}}}",
            dotted(
                course,
                if *owner == crate::answer::Player::Left {
                    2.5
                } else {
                    0.35
                }
            )
        ),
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
