//! A thermograph as a sketch, and in characters. As is usual, greater numbers lie to the left, and the tax rises.

use itertools::Itertools;

use super::sketch::{Group, Mark, Point};
use crate::answer::{Corner, Player, Thermograph};
use crate::casts::{ToIndex, Truncate};

/// Up to where the walls meet: in pixels, and in lines of text.
const HEIGHT: f64 = 150.0;
const ROWS: usize = 8;
/// In pixels. Nearer labels would touch.
const LABEL_ROOM: f64 = 34.0;

impl Thermograph {
    fn top(&self) -> &Corner {
        &self.walls[0][self.walls[0].len() - 1]
    }

    /// Both stops and the mean, from left to right.
    fn feet(&self) -> impl Iterator<Item = &(f64, String)> {
        [
            &self.walls[0][0].stop,
            &self.top().stop,
            &self.walls[1][0].stop,
        ]
        .into_iter()
        .dedup()
    }

    pub(super) fn groups(&self) -> Vec<Group> {
        let top = self.top();
        let scale = if top.tax.0 > 0.0 {
            HEIGHT / top.tax.0
        } else {
            0.0
        };
        let at = |stop: f64, tax: f64| -> Point { ((top.stop.0 - stop) * scale, -tax * scale) };
        let point = |corner: &Corner| at(corner.stop.0, corner.tax.0);
        let (left, right, peak) = (
            point(&self.walls[0][0]).0 - 24.0,
            point(&self.walls[1][0]).0 + 24.0,
            point(top),
        );
        let mut marks = vec![
            Mark::Line(vec![(left, 0.0), (right, 0.0)], false),
            Mark::Line(vec![peak, (0.0, peak.1 - 44.0)], true),
        ];
        let walls = Player::BOTH
            .into_iter()
            .zip(&self.walls)
            .filter(|(_, wall)| wall.len() > 1);
        marks.extend(
            walls.map(|(player, wall)| Mark::Owned(wall.iter().map(point).collect(), player)),
        );
        let mut last = (f64::NEG_INFINITY, 0.0);
        for (stop, text) in self.feet() {
            let across = at(*stop, 0.0).0;
            last = (
                across,
                if across - last.0 < LABEL_ROOM {
                    last.1 + 14.0
                } else {
                    14.0
                },
            );
            marks.extend([
                Mark::Line(vec![(across, 0.0), (across, 5.0)], false),
                Mark::Words(last, text.clone(), None),
            ]);
        }
        let taxes = self
            .walls
            .iter()
            .flatten()
            .map(|corner| &corner.tax)
            .filter(|_| top.tax.0 > 0.0)
            .sorted_by(|a, b| b.0.total_cmp(&a.0));
        for (tax, text) in taxes.dedup_by(|a, b| (a.0 - b.0) * scale < 12.0) {
            let label = format!("t = {text}");
            let across = right + 8.0 + 3.5 * label.len() as f64;
            // Empty words leave no mark, but keep the label inside the frame.
            marks.extend([
                Mark::Words((2.0 * across - right, 0.0), String::new(), None),
                Mark::Words((across, -tax * scale), label, None),
            ]);
        }
        vec![Group { spot: None, marks }]
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let top = self.top();
        let (rows, high) = (
            if top.tax.0 > 0.0 { ROWS } else { 0 },
            self.walls[0][0].stop.0,
        );
        let column = |stop: f64| {
            3 + if rows > 0 {
                ((high - stop) / top.tax.0 * 2.0 * ROWS as f64)
                    .round()
                    .truncated::<i64>()
                    .to_index()
            } else {
                0
            }
        };
        let drawn = |marks: &[(usize, &str)]| {
            marks.iter().fold(String::new(), |line, (column, text)| {
                format!("{line:column$}{text}")
            })
        };
        let mast = column(top.stop.0);
        let mut lines = vec![
            drawn(&[(mast, "|")]),
            drawn(&[(
                mast,
                &if rows > 0 {
                    format!("|  t = {}", top.tax.1)
                } else {
                    "|".to_string()
                },
            )]),
        ];
        for row in (0..rows).rev() {
            let tax = top.tax.0 * (row as f64 + 0.5) / ROWS as f64;
            let [left, right] =
                [(&self.walls[0], "/"), (&self.walls[1], "\\")].map(|(wall, slant)| {
                    let (from, to) = wall
                        .iter()
                        .tuple_windows()
                        .find(|(_, to)| to.tax.0 >= tax)
                        .unwrap_or((top, top));
                    let stop = from.stop.0
                        + (to.stop.0 - from.stop.0) * (tax - from.tax.0) / (to.tax.0 - from.tax.0);
                    (column(stop), if from.stop == to.stop { "|" } else { slant })
                });
            lines.push(drawn(&[left, right]));
        }
        lines.push("─".repeat(column(self.walls[1][0].stop.0) + 4));
        let labels = self.feet().fold(String::new(), |line, (stop, text)| {
            format!(
                "{line:width$} {text}",
                width = column(*stop).saturating_sub(1 + text.len() / 2)
            )
        });
        lines.push(labels);
        lines
    }
}
