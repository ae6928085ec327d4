//! Placing the boxes and arrows of a graph.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use plotters::prelude::*;

use super::charts::{Canvas, Drawn};
use crate::casts::Truncate;

pub type Point = (f64, f64);

/// It joins two different boxes.
pub struct Link {
    pub from: usize,
    pub to: usize,
    /// The room that its label needs.
    pub label: Point,
}

pub struct Layout {
    pub centres: Vec<Point>,
    pub courses: Vec<Vec<Point>>,
    /// The centre of each link's label.
    pub labels: Vec<Point>,
    pub size: Point,
}

pub fn laid_out(sizes: &[Point], links: &[Link]) -> Layout {
    let mut graph = Graph::with_options(GraphOptions {
        directed: true,
        multigraph: true,
        compound: true,
    });
    for (index, &(width, height)) in sizes.iter().enumerate() {
        graph.set_node(
            index.to_string(),
            Some(NodeLabel {
                width,
                height,
                ..NodeLabel::default()
            }),
        );
    }
    for &Link {
        from,
        to,
        label: (width, height),
    } in links
    {
        graph.set_edge(
            from.to_string(),
            to.to_string(),
            Some(EdgeLabel {
                width,
                height,
                label_offset: 2.0,
                ..EdgeLabel::default()
            }),
            None,
        );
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
    let edges = || {
        links
            .iter()
            .map(|link| graph.edge(&link.from.to_string(), &link.to.to_string(), None))
    };
    let centres: Vec<Point> = (0..sizes.len()).map(centre).collect();
    let courses: Vec<Vec<Point>> = edges()
        .map(|edge| {
            edge.into_iter()
                .flat_map(|edge| &edge.points)
                .map(|point| (point.x, point.y))
                .collect()
        })
        .collect();
    let labels: Vec<Point> = edges()
        .map(|edge| edge.and_then(|edge| edge.x.zip(edge.y)).unwrap_or_default())
        .collect();
    let boxes = centres
        .iter()
        .zip(sizes)
        .chain(labels.iter().zip(links.iter().map(|link| &link.label)));
    let corners = boxes.map(|((x, y), (width, height))| (x + width / 2.0, y + height / 2.0));
    let size = corners
        .chain(courses.iter().flatten().copied())
        .fold((0.0, 0.0), |(a, b), (x, y)| (x.max(a), y.max(b)));
    Layout {
        centres,
        courses,
        labels,
        size,
    }
}

pub fn pixel((x, y): Point) -> (i32, i32) {
    (x.round().truncated::<i32>(), y.round().truncated::<i32>())
}

pub fn arrow(canvas: &Canvas, course: &[Point]) -> Drawn<()> {
    arrow_in(canvas, course, RGBColor(90, 90, 90), 1)
}

pub fn arrow_in(canvas: &Canvas, course: &[Point], ink: RGBColor, width: u32) -> Drawn<()> {
    let [.., (from_x, from_y), (x, y)] = *course else {
        return Ok(());
    };

    canvas.draw(&PathElement::new(
        course.iter().copied().map(pixel).collect::<Vec<_>>(),
        ink.stroke_width(width),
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

/// An arrow that leaves a box at this point of its right side, and comes back.
pub fn loop_beside(canvas: &Canvas, (side, y): Point) -> Drawn<()> {
    arrow(
        canvas,
        &[
            (side, y - 10.0),
            (side + 20.0, y - 10.0),
            (side + 20.0, y + 10.0),
            (side, y + 10.0),
        ],
    )
}
