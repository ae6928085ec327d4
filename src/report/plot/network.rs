//! An SVG picture of positions and their moves.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use unicode_width::UnicodeWidthStr;

use super::charts::{BLUE_INK, Canvas, Drawn, GREY, ORANGE, font};
use super::diagram::{Diagram, PositionBox};
use super::layout::{Layout, Link, Point, arrow, arrow_in, laid_out, loop_beside, pixel};
use crate::answer::Player;
use crate::casts::Truncate;

use crate::theory::Outcome;

const NODE_HEIGHT: f64 = 42.0;
const TOP: f64 = 56.0;
const OUTCOMES: [Outcome; 5] = [Outcome::P, Outcome::N, Outcome::L, Outcome::R, Outcome::D];
const OWNERS: &str = "A blue arrow is Left's move, and a thin red one Right's.";
const RED: RGBColor = RGBColor(213, 50, 30);

pub fn name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::P => "P-position",
        Outcome::N => "N-position",
        Outcome::L => "Left wins",
        Outcome::R => "Right wins",
        Outcome::D => "draw",
    }
}

fn width_of(node: &PositionBox) -> f64 {
    8.0 * node.label.width().max(node.value.width()) as f64 + 14.0
}

/// The fill and the ink.
pub fn colours(outcome: Outcome) -> (RGBColor, RGBColor) {
    match outcome {
        Outcome::P => (ORANGE, WHITE),
        Outcome::N => (RGBColor(232, 241, 250), BLACK),
        Outcome::D => (GREY, WHITE),
        Outcome::L => (BLUE_INK, WHITE),
        Outcome::R => (RGBColor(244, 178, 196), BLACK),
    }
}

fn boxed(canvas: &Canvas, (x, y): Point, (width, height): Point, outcome: Outcome) -> Drawn<()> {
    let corners = [
        pixel((x - width / 2.0, y - height / 2.0)),
        pixel((x + width / 2.0, y + height / 2.0)),
    ];
    canvas.draw(&Rectangle::new(corners, colours(outcome).0.filled()))?;
    canvas.draw(&Rectangle::new(
        corners,
        if outcome == Outcome::N {
            BLUE_INK
        } else {
            colours(outcome).0
        },
    ))
}

pub fn draw(diagram: &Diagram, title: &str) -> Drawn<String> {
    let sizes: Vec<Point> = diagram
        .boxes
        .iter()
        .map(|node| (width_of(node), NODE_HEIGHT))
        .collect();
    let moves = diagram.boxes.iter().enumerate().flat_map(|(from, node)| {
        node.arrows.iter().map(move |&(to, owner)| {
            (
                Link {
                    from,
                    to,
                    label: (0.0, 0.0),
                },
                owner,
            )
        })
    });
    let (links, owners): (Vec<_>, Vec<_>) = moves.filter(|(link, _)| link.from != link.to).unzip();
    let Layout {
        centres,
        courses,
        size: (right, bottom),
        ..
    } = laid_out(&sizes, &links);

    let note = diagram.note.or(diagram.has_owners().then_some(OWNERS));
    let used: Vec<Outcome> = OUTCOMES
        .into_iter()
        .filter(|outcome| diagram.boxes.iter().any(|node| node.outcome == *outcome))
        .collect();
    let (width, height) = (
        (right + 70.0)
            .max(11.0 * title.width() as f64)
            .max(20.0 + 120.0 * used.len().max(3) as f64)
            .max(6.5 * note.map_or(0, str::len) as f64 + 34.0),
        TOP + bottom + if note.is_some() { 84.0 } else { 60.0 },
    );
    let placed = |(x, y): Point| (x + (width - right) / 2.0, y + TOP);
    let mut text = String::new();
    let canvas = SVGBackend::with_string(
        &mut text,
        (width.truncated::<u32>(), height.truncated::<u32>()),
    )
    .into_drawing_area();
    canvas.fill(&WHITE)?;
    canvas.draw_text(
        title,
        &font(22, &BLACK, HPos::Center),
        pixel((width / 2.0, 24.0)),
    )?;
    for (course, owner) in courses.into_iter().zip(owners) {
        let course: Vec<Point> = course.into_iter().map(placed).collect();
        match owner {
            None => arrow(&canvas, &course)?,
            Some(Player::Left) => arrow_in(&canvas, &course, BLUE_INK, 3)?,
            Some(Player::Right) => arrow_in(&canvas, &course, RED, 1)?,
        }
    }
    for (index, (node, &centre)) in diagram.boxes.iter().zip(&centres).enumerate() {
        let ((x, y), outcome) = (placed(centre), node.outcome);
        boxed(&canvas, (x, y), (width_of(node), NODE_HEIGHT), outcome)?;
        canvas.draw_text(
            node.label,
            &font(17, &colours(outcome).1, HPos::Center),
            pixel((x, y - 9.0)),
        )?;
        canvas.draw_text(
            &node.value,
            &font(15, &colours(outcome).1, HPos::Center),
            pixel((x, y + 10.0)),
        )?;
        if node.arrows.iter().any(|(to, _)| *to == index) {
            loop_beside(&canvas, (x + width_of(node) / 2.0, y))?;
        }
    }
    for (place, outcome) in used.iter().enumerate() {
        let x = 24.0 + 120.0 * place as f64;
        boxed(&canvas, (x, height - 22.0), (14.0, 14.0), *outcome)?;
        canvas.draw_text(
            name(*outcome),
            &font(15, &BLACK, HPos::Left),
            pixel((x + 14.0, height - 22.0)),
        )?;
    }
    if let Some(note) = note {
        canvas.draw_text(
            note,
            &font(15, &BLACK, HPos::Left),
            pixel((17.0, height - 46.0)),
        )?;
    }
    canvas.present()?;
    drop(canvas);
    Ok(text)
}
