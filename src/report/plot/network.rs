//! An SVG picture of positions and their moves.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use unicode_width::UnicodeWidthStr;

use super::charts::{BLUE_INK, Canvas, Drawn, GREY, ORANGE, font};
use super::layout::{Layout, Link, Point, arrow, laid_out, loop_beside, pixel};
use crate::answer::{Node, Reach};
use crate::casts::Truncate;
use crate::report::table::order_note;
use crate::theory::Outcome;

const NODE_HEIGHT: f64 = 42.0;
const TOP: f64 = 56.0;
const LEGEND: [(Outcome, &str); 3] = [
    (Outcome::P, "P-position"),
    (Outcome::N, "N-position"),
    (Outcome::D, "draw"),
];

fn value_text(node: &Node) -> String {
    format!("g = {}", node.value)
}

fn width_of(node: &Node) -> f64 {
    8.0 * node.label.width().max(value_text(node).width()) as f64 + 14.0
}

/// The fill and the ink.
fn colours(outcome: Outcome) -> (RGBColor, RGBColor) {
    match outcome {
        Outcome::P => (ORANGE, WHITE),
        Outcome::N => (RGBColor(232, 241, 250), BLACK),
        Outcome::D => (GREY, WHITE),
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

pub fn draw(reach: &Reach, title: &str) -> Drawn<String> {
    let sizes: Vec<Point> = reach
        .nodes
        .iter()
        .map(|node| (width_of(node), NODE_HEIGHT))
        .collect();
    let moves = reach.nodes.iter().enumerate().flat_map(|(from, node)| {
        node.options.iter().map(move |&to| Link {
            from,
            to,
            label: (0.0, 0.0),
        })
    });
    let Layout {
        centres,
        courses,
        size: (right, bottom),
        ..
    } = laid_out(
        &sizes,
        &moves
            .filter(|link| link.from != link.to)
            .collect::<Vec<_>>(),
    );

    let note = order_note(reach);
    let (width, height) = (
        (right + 70.0)
            .max(11.0 * title.width() as f64)
            .max(380.0)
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
    for course in courses {
        arrow(&canvas, &course.into_iter().map(placed).collect::<Vec<_>>())?;
    }
    for (index, (node, &centre)) in reach.nodes.iter().zip(&centres).enumerate() {
        let ((x, y), outcome) = (placed(centre), node.value.outcome());
        boxed(&canvas, (x, y), (width_of(node), NODE_HEIGHT), outcome)?;
        canvas.draw_text(
            &node.label,
            &font(17, &colours(outcome).1, HPos::Center),
            pixel((x, y - 9.0)),
        )?;
        canvas.draw_text(
            &value_text(node),
            &font(15, &colours(outcome).1, HPos::Center),
            pixel((x, y + 10.0)),
        )?;
        if node.options.contains(&index) {
            loop_beside(&canvas, (x + width_of(node) / 2.0, y))?;
        }
    }
    let used = LEGEND.iter().filter(|(outcome, _)| {
        reach
            .nodes
            .iter()
            .any(|node| node.value.outcome() == *outcome)
    });
    for (place, (outcome, name)) in used.enumerate() {
        let x = 24.0 + 120.0 * place as f64;
        boxed(&canvas, (x, height - 22.0), (14.0, 14.0), *outcome)?;
        canvas.draw_text(
            name,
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
