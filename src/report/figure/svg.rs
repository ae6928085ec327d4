//! A sketch as SVG. It has colours of its own, and classes by which a style sheet can give it others.

use itertools::Itertools;

use super::sketch::{CELL, Fill, Group, Mark, Point, Sketch, barbs};
use crate::answer::Player;
use crate::report::html::escaped;

const INK: &str = "#1f2328";
const GREY: &str = "#57606a";
const TINTS: [&str; 5] = ["#f9c89b", "#b5d4f4", "#c3e6c3", "#dcc9f0", "#f4e6a1"];

fn filled(fill: Fill) -> String {
    let (class, colour) = match fill {
        Fill::Paper => ("paper", "#fff"),
        Fill::Blocked => ("blocked", GREY),
        Fill::Tint(tint) => ("tint", TINTS[tint as usize]),
        Fill::Bold => ("bold", "#a84300"),
    };
    format!(r#"class="{class}" fill="{colour}" stroke="{GREY}""#)
}

fn points(course: &[Point]) -> String {
    course
        .iter()
        .map(|(x, y)| format!("{x:.1},{y:.1}"))
        .join(" ")
}

fn line(course: &[Point], owner: Option<Player>) -> String {
    let (class, colour, width, dashes) = match owner {
        None => ("edge", GREY, 2, ""),
        Some(Player::Left) => ("edge left", "#0072b2", 4, ""),
        Some(Player::Right) => ("edge right", "#d5321e", 4, r#" stroke-dasharray="8 4""#),
    };
    format!(
        r#"<polyline class="{class}" points="{}" fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"{dashes}/>"#,
        points(course)
    )
}

/// An unseen wide line makes an edge easy to tap.
fn margin(course: &[Point]) -> String {
    format!(
        r#"<polyline points="{}" fill="none" stroke="{GREY}" stroke-opacity="0" stroke-width="20"/>"#,
        points(course)
    )
}

fn mark(mark: &Mark) -> String {
    match mark {
        Mark::Square((x, y), fill) => format!(
            r#"<rect x="{}" y="{}" width="{CELL}" height="{CELL}" {}/>"#,
            x - CELL / 2.0,
            y - CELL / 2.0,
            filled(*fill)
        ),
        Mark::Disc((x, y), radius, fill) => format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {}/>"#,
            filled(*fill)
        ),
        Mark::Line(course, true) => line(course, None) + &line(&barbs(course), None),
        Mark::Line(course, false) => line(course, None) + &margin(course),
        Mark::Owned(course, owner) => line(course, Some(*owner)) + &margin(course),
        Mark::Words((x, y), text, on) => {
            let (class, colour, size) = match on {
                None => ("ruler", GREY, 12.0),
                Some(Fill::Paper) => ("on-paper", INK, 15.0),
                Some(Fill::Tint(_)) => ("on-tint", INK, 15.0),
                Some(_) => ("on-bold", "#fff", 15.0),
            };
            format!(
                r#"<text class="{class}" x="{x:.1}" y="{:.1}" fill="{colour}" font-size="{size}">{}</text>"#,
                y + 0.34 * size,
                escaped(text)
            )
        }
    }
}

pub fn text(
    Sketch {
        frame: [(left, top), (width, height)],
        groups,
    }: &Sketch,
) -> String {
    let group = |Group { spot, marks }: &Group| {
        let spot = spot
            .iter()
            .map(|(place, name)| format!(r#" data-place="{place}" data-name="{}""#, escaped(name)));
        format!(
            "<g{}>{}</g>",
            spot.format(""),
            marks.iter().map(mark).format("")
        )
    };
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="figure" width="{width:.0}" height="{height:.0}" viewBox="{left:.1} {top:.1} {width:.1} {height:.1}" font-family="sans-serif" text-anchor="middle">{}</svg>"#,
        groups.iter().map(group).format("")
    )
}
