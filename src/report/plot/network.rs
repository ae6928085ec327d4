//! An SVG picture of positions and their moves.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use unicode_width::UnicodeWidthStr;

use super::charts::{BLUE_INK, Canvas, Drawn, GREY, ORANGE, font};
use crate::answer::{Node, Reach};
use crate::report::table::order_note;
use crate::theory::Outcome;

type Point = (f64, f64);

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

/// The centre of each position, and the course of each arrow. A move that passes is left out.
fn laid_out(reach: &Reach) -> (Vec<Point>, Vec<Vec<Point>>) {
    let mut graph = Graph::with_options(GraphOptions {
        directed: true,
        multigraph: true,
        compound: true,
    });
    for (index, node) in reach.nodes.iter().enumerate() {
        graph.set_node(
            index.to_string(),
            Some(NodeLabel {
                width: width_of(node),
                height: NODE_HEIGHT,
                ..NodeLabel::default()
            }),
        );
    }
    let moves = reach
        .nodes
        .iter()
        .enumerate()
        .flat_map(|(from, node)| node.options.iter().map(move |&to| (from, to)));
    let moves: Vec<(String, String)> = moves
        .filter(|(from, to)| from != to)
        .map(|(from, to)| (from.to_string(), to.to_string()))
        .collect();
    for (from, to) in &moves {
        graph.set_edge(from.as_str(), to.as_str(), Some(EdgeLabel::default()), None);
    }
    dagre::layout(
        &mut graph,
        Some(LayoutOptions {
            nodesep: 34.0,
            ranksep: 46.0,
            edgesep: 12.0,
            ..LayoutOptions::default()
        }),
    );
    let centre = |index: usize| {
        graph
            .node(&index.to_string())
            .and_then(|node| node.x.zip(node.y))
            .unwrap_or_default()
    };
    let course = |(from, to): &(String, String)| {
        let points = graph
            .edge(from, to, None)
            .into_iter()
            .flat_map(|edge| &edge.points);
        points.map(|point| (point.x, point.y)).collect()
    };
    (
        (0..reach.nodes.len()).map(centre).collect(),
        moves.iter().map(course).collect(),
    )
}

/// The fill and the ink.
fn colours(outcome: Outcome) -> (RGBColor, RGBColor) {
    match outcome {
        Outcome::P => (ORANGE, WHITE),
        Outcome::N => (RGBColor(232, 241, 250), BLACK),
        Outcome::D => (GREY, WHITE),
    }
}

fn pixel((x, y): Point) -> (i32, i32) {
    (x.round() as i32, y.round() as i32)
}

fn arrow(canvas: &Canvas, course: &[Point]) -> Drawn<()> {
    let [.., (from_x, from_y), (x, y)] = *course else {
        return Ok(());
    };
    let ink = RGBColor(90, 90, 90);
    canvas.draw(&PathElement::new(
        course.iter().copied().map(pixel).collect::<Vec<_>>(),
        ink,
    ))?;
    let barb = |turn: f64| {
        let angle = (y - from_y).atan2(x - from_x) + turn;
        pixel((x - 10.0 * angle.cos(), y - 10.0 * angle.sin()))
    };
    canvas.draw(&Polygon::new(
        [pixel((x, y)), barb(0.35), barb(-0.35)],
        ink.filled(),
    ))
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
    let (centres, courses) = laid_out(reach);
    let corners = centres
        .iter()
        .zip(&reach.nodes)
        .map(|(&(x, y), node)| (x + width_of(node) / 2.0, y + NODE_HEIGHT / 2.0));
    let (right, bottom) = corners
        .chain(courses.iter().flatten().copied())
        .fold((0.0, 0.0), |(a, b), (x, y)| (x.max(a), y.max(b)));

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
    let canvas =
        SVGBackend::with_string(&mut text, (width as u32, height as u32)).into_drawing_area();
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
            let side = x + width_of(node) / 2.0;
            arrow(
                &canvas,
                &[
                    (side, y - 10.0),
                    (side + 20.0, y - 10.0),
                    (side + 20.0, y + 10.0),
                    (side, y + 10.0),
                ],
            )?;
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
