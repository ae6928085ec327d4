//! A figure as squares, discs, lines and words, which each format then draws in its own way.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::springs;
use crate::answer::{Network, Shape};

/// Across and down, in pixels.
pub type Point = (f64, f64);

pub const CELL: f64 = 36.0;
const RULER: f64 = 22.0;
const EDGE: f64 = 76.0;
const RADIUS: f64 = 15.0;
const MEMBERS_IN_A_ROW: usize = 10;
const MARGIN: f64 = 6.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    Paper,
    Blocked,
    /// One of a few tints.
    Tint(u32),
    /// A token or a head, which must stand out with no colour too.
    Bold,
}

pub enum Mark {
    /// Its centre.
    Square(Point, Fill),
    Disc(Point, f64, Fill),
    /// With whether it ends in an arrow's head.
    Line(Vec<Point>, bool),
    /// A line that is one player's. Right's is broken, so that colour is not needed.
    Owned(Vec<Point>, crate::answer::Player),
    /// With the fill that it stands on. With none, it is a ruler's.
    Words(Point, String, Option<Fill>),
}

/// The marks of one thing, with its place and name if a move can touch it.
pub struct Group {
    pub spot: Option<(usize, String)>,
    pub marks: Vec<Mark>,
}

pub struct Sketch {
    /// Its top left corner, and its size.
    pub frame: [Point; 2],
    pub groups: Vec<Group>,
}

fn disc(at: Point, radius: f64, fill: Fill, text: &str) -> Vec<Mark> {
    vec![
        Mark::Disc(at, radius, fill),
        Mark::Words(at, text.to_string(), Some(fill)),
    ]
}

fn radius_for<'t>(texts: impl Iterator<Item = &'t String>) -> f64 {
    texts
        .map(|text| 5.0 + 4.4 * text.width() as f64)
        .fold(RADIUS, f64::max)
}

fn cells(rows: &[Vec<char>], first: i64, are_coins: bool) -> Vec<Group> {
    let (columns, centre) = (rows[0].len(), |place: usize| CELL * (place as f64 + 0.5));
    let number = |place: usize| (first + place as i64).to_string();
    let across = (0..columns)
        .map(|column| Mark::Words((centre(column), -RULER / 2.0), number(column), None));
    let down = (0..rows.len())
        .filter(|_| rows.len() > 1)
        .map(|row| Mark::Words((-RULER / 2.0, centre(row)), number(row), None));
    let cell = |(place, &piece): (usize, &char)| {
        let (row, column) = (place / columns, place % columns);
        let (at, fill) = (
            (centre(column), centre(row)),
            match piece {
                'H' if are_coins => Fill::Bold,
                'T' if are_coins => Fill::Paper,
                _ => Fill::Tint(u32::from(piece) % 5),
            },
        );
        let mut marks = vec![Mark::Square(
            at,
            if piece == '#' {
                Fill::Blocked
            } else {
                Fill::Paper
            },
        )];
        marks.extend(
            disc(at, 0.39 * CELL, fill, &piece.to_string())
                .into_iter()
                .filter(|_| !matches!(piece, '.' | '#')),
        );
        let name = if rows.len() > 1 {
            format!("cell ({}, {})", number(row), number(column))
        } else {
            format!("cell {}", number(column))
        };
        Group {
            spot: Some((place, name)),
            marks,
        }
    };
    let rulers = Group {
        spot: None,
        marks: across.chain(down).collect(),
    };
    std::iter::once(rulers)
        .chain(rows.iter().flatten().enumerate().map(cell))
        .collect()
}

fn members(names: &[String]) -> Vec<Group> {
    let radius = radius_for(names.iter());
    let member = |(place, name): (usize, &String)| {
        let [column, row] = [place % MEMBERS_IN_A_ROW, place / MEMBERS_IN_A_ROW]
            .map(|count| (2.0 * radius + 8.0) * count as f64);
        Group {
            spot: Some((place, name.clone())),
            marks: disc((column, row), radius, Fill::Paper, name),
        }
    };
    names.iter().enumerate().map(member).collect()
}

/// The point at a distance from `from`, on the way to `to`.
pub fn towards(from: Point, to: Point, distance: f64) -> Point {
    let share = distance / (to.0 - from.0).hypot(to.1 - from.1).max(1e-6);
    (
        from.0 + share * (to.0 - from.0),
        from.1 + share * (to.1 - from.1),
    )
}

/// The inner points of a bow that leaves the straight way by `height`.
fn bow(from: Point, to: Point, height: f64) -> Vec<Point> {
    let side = towards((0.0, 0.0), (from.1 - to.1, to.0 - from.0), height);
    let point = |share: f64| {
        let lift = 4.0 * share * (1.0 - share);
        (
            from.0 + share * (to.0 - from.0) + lift * side.0,
            from.1 + share * (to.1 - from.1) + lift * side.1,
        )
    };
    (2..=6)
        .filter(|_| height != 0.0)
        .map(|step| point(f64::from(step) / 8.0))
        .collect()
}

/// A loop to the right of a vertex, or for an undirected one, above it.
fn ring(at: Point, radius: f64, copy: usize, is_beside: bool) -> Vec<Point> {
    let size = 0.8 * radius + 5.0 * copy as f64;
    let point = |step: i32| {
        let (sin, cos) = (f64::from(step) * std::f64::consts::PI / 8.0).sin_cos();
        let (out, along) = (0.8 * radius + size * (0.7 + cos), size * sin);
        if is_beside {
            (at.0 + out, at.1 + along)
        } else {
            (at.0 + along, at.1 - out)
        }
    };
    (-5..=5).map(point).collect()
}

/// The vertices' centres, and the inner points of each edge that the layout bends.
fn laid_out(graph: &Network, radius: f64) -> (Vec<Point>, Vec<Vec<Point>>) {
    let links = graph
        .edges
        .iter()
        .map(|(ends, _)| *ends)
        .filter(|[a, b]| a != b)
        .collect_vec();
    #[cfg(feature = "pictures")]
    if graph.is_directed {
        use crate::report::plot::layout::{Link, laid_out};
        let links = links
            .iter()
            .map(|&[from, to]| Link {
                from,
                to,
                label: (0.0, 0.0),
            })
            .collect_vec();
        let layout = laid_out(
            &vec![(2.0 * radius, 2.0 * radius); graph.vertices.len()],
            &links,
        );
        let inner = |course: &Vec<Point>| course.iter().skip(1).dropping_back(1).copied().collect();
        return (layout.centres, layout.courses.iter().map(inner).collect());
    }
    let places = springs::places(graph.vertices.len(), &links);
    let closest = places
        .iter()
        .tuple_combinations()
        .map(|(a, b)| (a.0 - b.0).hypot(a.1 - b.1))
        .fold(1.0, f64::min);
    let scale = (EDGE - 2.0 * RADIUS + 2.0 * radius).max((2.0 * radius + 8.0) / closest.max(0.25));
    (
        places.iter().map(|(x, y)| (scale * x, scale * y)).collect(),
        vec![Vec::new(); links.len()],
    )
}

fn network(graph: &Network) -> Vec<Group> {
    let text = |(vertex, (name, _)): (usize, &(String, bool))| match graph
        .tokens
        .iter()
        .filter(|&&token| token == vertex)
        .count()
    {
        count @ 2.. => format!("{name}×{count}"),
        _ => name.clone(),
    };
    let (texts, radius) = (
        graph.vertices.iter().enumerate().map(text).collect_vec(),
        radius_for(graph.vertices.iter().map(|(name, _)| name)),
    );
    let (centres, bends) = laid_out(graph, radius);
    let (mut bends, mut groups) = (bends.into_iter(), Vec::new());
    for (place, &([a, b], is_left)) in graph.edges.iter().enumerate() {
        let copies = graph
            .edges
            .iter()
            .positions(|(ends, _)| *ends == [a, b])
            .collect_vec();
        let copy = copies.partition_point(|&other| other < place);
        let inner = match (a != b).then(|| bends.next().unwrap_or_default()) {
            None => ring(centres[a], radius, copy, graph.is_directed),
            Some(own) if own.is_empty() => bow(
                centres[a],
                centres[b],
                18.0 * (copy as f64 - (copies.len() - 1) as f64 / 2.0),
            ),
            Some(own) => own,
        };
        let rim = |vertex: usize, other: usize, next: Option<&Point>| {
            towards(centres[vertex], *next.unwrap_or(&centres[other]), radius)
        };
        let course = [
            vec![rim(a, b, inner.first())],
            inner.clone(),
            vec![rim(b, a, inner.last())],
        ]
        .concat();
        let owner = graph.owners[place];
        let name = format!(
            "edge {} {} {}",
            graph.vertices[a].0,
            crate::answer::Player::joint(owner),
            graph.vertices[b].0
        );
        groups.push((
            is_left,
            Group {
                spot: (!graph.is_directed).then_some((graph.vertices.len() + place, name)),
                marks: vec![match owner {
                    Some(owner) => Mark::Owned(course, owner),
                    None => Mark::Line(course, graph.is_directed),
                }],
            },
        ));
    }
    for (vertex, (name, is_left)) in graph.vertices.iter().enumerate() {
        let fill = if graph.tokens.contains(&vertex) {
            Fill::Bold
        } else {
            Fill::Paper
        };
        groups.push((
            *is_left,
            Group {
                spot: Some((vertex, format!("vertex {name}"))),
                marks: disc(centres[vertex], radius, fill, &texts[vertex]),
            },
        ));
    }
    // What is gone leaves no mark, but still takes its room.
    let room = |group: Group| Group {
        spot: None,
        marks: group
            .marks
            .iter()
            .flat_map(Mark::corners)
            .map(|at| Mark::Words(at, String::new(), None))
            .collect(),
    };
    groups
        .into_iter()
        .map(|(is_left, group)| if is_left { group } else { room(group) })
        .collect()
}

impl Mark {
    fn corners(&self) -> Vec<Point> {
        let around =
            |(x, y): Point, reach: f64| vec![(x - reach, y - reach), (x + reach, y + reach)];
        match self {
            Mark::Square(at, _) => around(*at, CELL / 2.0),
            Mark::Disc(at, radius, _) => around(*at, *radius),
            Mark::Line(points, _) | Mark::Owned(points, _) => points.clone(),
            Mark::Words(at, text, _) => around(*at, if text.is_empty() { 0.0 } else { 6.0 }),
        }
    }
}

impl Sketch {
    pub fn of(shape: &Shape) -> Option<Sketch> {
        let mut groups = match shape {
            Shape::Cells {
                rows,
                first,
                are_coins,
            } => cells(rows, *first, *are_coins),
            Shape::Members(names) => members(names),
            Shape::Network(graph) => network(graph),
            Shape::Thermograph(found) => found.groups(),
            Shape::Pile { .. } | Shape::Text(_) => return None,
        };
        let corners = groups
            .iter()
            .flat_map(|group| &group.marks)
            .flat_map(Mark::corners)
            .collect_vec();
        let (left, right) = corners.iter().map(|at| at.0).minmax().into_option()?;
        let (top, bottom) = corners.iter().map(|at| at.1).minmax().into_option()?;
        groups.iter_mut().for_each(|group| {
            group
                .marks
                .retain(|mark| !matches!(mark, Mark::Words(_, text, _) if text.is_empty()))
        });
        groups.retain(|group| !group.marks.is_empty());
        Some(Sketch {
            frame: [
                (left - MARGIN, top - MARGIN),
                (right - left + 2.0 * MARGIN, bottom - top + 2.0 * MARGIN),
            ],
            groups,
        })
    }
}

/// The two strokes of an arrow's head, as one line.
pub fn barbs(course: &[Point]) -> [Point; 3] {
    let tip = course[course.len() - 1];
    let back = towards(tip, course[course.len() - 2], 9.0);
    let side = (0.4 * (back.1 - tip.1), 0.4 * (tip.0 - back.0));
    [
        (back.0 + side.0, back.1 + side.1),
        tip,
        (back.0 - side.0, back.1 - side.1),
    ]
}
