//! Places for the vertices of a graph, so that distances on the page are like distances along its edges.

use itertools::Itertools;

use super::sketch::Point;

const ROUNDS: usize = 150;
/// Each start can end in a tangle, so the best of several is kept.
const STARTS: usize = 8;

/// Vertices that no path joins count as a little farther apart than any that one does.
fn distances(count: usize, edges: &[[usize; 2]]) -> Vec<Vec<f64>> {
    let mut apart = vec![vec![f64::INFINITY; count]; count];
    edges
        .iter()
        .for_each(|&[a, b]| (apart[a][b], apart[b][a]) = (1.0, 1.0));
    (0..count).for_each(|vertex| apart[vertex][vertex] = 0.0);
    for (via, from, to) in itertools::iproduct!(0..count, 0..count, 0..count) {
        apart[from][to] = apart[from][to].min(apart[from][via] + apart[via][to]);
    }
    let farthest = apart
        .iter()
        .flatten()
        .copied()
        .filter(|distance| distance.is_finite())
        .fold(1.0, f64::max);
    apart.iter_mut().flatten().for_each(|distance| {
        *distance = if distance.is_finite() {
            *distance
        } else {
            1.0 + farthest / 2.0
        }
    });
    apart
}

fn length(a: Point, b: Point) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt().max(1e-6)
}

/// Stress majorisation: each vertex in turn goes to the mean of where the others would have it.
fn relaxed(mut points: Vec<Point>, apart: &[Vec<f64>]) -> (f64, Vec<Point>) {
    let others = |vertex: usize| (0..apart.len()).filter(move |&other| other != vertex);
    for vertex in (0..ROUNDS)
        .flat_map(|_| 0..apart.len())
        .filter(|_| apart.len() > 1)
    {
        let (own, mut sum, mut total) = (points[vertex], (0.0, 0.0), 0.0);
        for other in others(vertex) {
            let (at, weight, stretch) = (
                points[other],
                apart[vertex][other].powi(-2),
                apart[vertex][other] / length(own, points[other]),
            );
            sum = (
                sum.0 + weight * (at.0 + stretch * (own.0 - at.0)),
                sum.1 + weight * (at.1 + stretch * (own.1 - at.1)),
            );
            total += weight;
        }
        points[vertex] = (sum.0 / total, sum.1 / total);
    }
    let strain =
        |(a, b): (usize, usize)| (length(points[a], points[b]) / apart[a][b] - 1.0).powi(2);
    (
        (0..apart.len()).tuple_combinations().map(strain).sum(),
        points,
    )
}

/// An edge is about 1 long, and the longest way across runs from left to right.
pub fn places(count: usize, edges: &[[usize; 2]]) -> Vec<Point> {
    let apart = distances(count, edges);
    let on_a_spiral = |start: usize| {
        (0..count)
            .map(|vertex| {
                let (angle, radius) = (
                    vertex as f64 * (std::f64::consts::TAU / count as f64 + 0.83 * start as f64),
                    1.0 + (start * vertex % 3) as f64,
                );
                (radius * angle.cos(), radius * angle.sin())
            })
            .collect()
    };
    let tries = (0..STARTS).map(|start| relaxed(on_a_spiral(start), &apart));
    let (_, points) = tries
        .reduce(|best, next| if next.0 < 0.99 * best.0 { next } else { best })
        .unwrap_or_default();
    let mean = points.iter().fold((0.0, 0.0), |sum, at| {
        (sum.0 + at.0 / count as f64, sum.1 + at.1 / count as f64)
    });
    let centred = points
        .iter()
        .map(|at| (at.0 - mean.0, at.1 - mean.1))
        .collect_vec();
    let (across, skew) = centred.iter().fold((0.0, 0.0), |sum, (x, y)| {
        (sum.0 + x * x - y * y, sum.1 + 2.0 * x * y)
    });
    let (sin, cos) = (f64::atan2(skew, across) / 2.0).sin_cos();
    let turned = centred
        .iter()
        .map(|(x, y)| (x * cos + y * sin, y * cos - x * sin))
        .collect_vec();
    // The first vertex goes to the top left.
    let signs = turned
        .first()
        .map_or((1.0, 1.0), |first| (-first.0.signum(), -first.1.signum()));
    turned
        .iter()
        .map(|(x, y)| (x * signs.0, y * signs.1))
        .collect()
}
