//! A table's object, written stretch by stretch as the values come.

use std::fmt::Write;

use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::{Value as Json, json};

use super::exact;
use crate::answer::{Grid, Reach, Table};
use crate::report::export;

#[derive(Default)]
pub struct TableWriter {
    rows: usize,
    /// The rows that hold a large number, each with its place, in text.
    large_rows: Vec<(usize, String)>,
    is_open: bool,
}

impl Serialize for Reach {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = self.nodes.iter().map(|node| {
            (
                &node.position,
                &node.value,
                node.value.outcome(),
                node.options.is_empty(),
            )
        });
        json!({ "columns": export::REACH_COLUMNS, "rows": rows.collect_vec() })
            .serialize(serializer)
    }
}

impl Serialize for Grid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = self
            .rows()
            .map(|(numbers, value)| row(numbers.as_ref(), json!(value)));
        json!({ "game": self.game, "columns": export::columns(self).collect_vec(), "rows": rows.collect_vec() }).serialize(serializer)
    }
}

fn row(numbers: &[i64], value: Json) -> Json {
    numbers
        .iter()
        .map(|number| json!(number))
        .chain([value])
        .collect()
}

impl TableWriter {
    /// This stretch's share of the text.
    pub fn piece(&mut self, table: &Table) -> String {
        match table {
            Table::Grid(grid) => self.stretch(grid),
            other => exact::line(json!(other)),
        }
    }

    /// What ends a table that was cut short, if one was.
    pub fn cut_short(&mut self) -> Option<String> {
        self.is_open
            .then(|| self.end_of_rows() + r#","complete":false}"#)
    }

    fn stretch(&mut self, grid: &Grid) -> String {
        let mut text = String::new();
        if grid.start == 0 {
            *self = TableWriter {
                is_open: true,
                ..TableWriter::default()
            };
            text = format!(
                r#"{{"game":{},"columns":{},"rows":["#,
                json!(grid.game),
                export::columns(grid).collect::<Json>()
            );
        }
        for (numbers, value) in grid.rows() {
            let numbers = numbers.as_ref();
            let (comma, value) = (if self.rows > 0 { "," } else { "" }, json!(value));
            let _ = write!(text, "{comma}[{},{value}]", numbers.iter().format(","));
            if numbers
                .iter()
                .copied()
                .chain(value.as_i64())
                .any(exact::is_large)
            {
                self.large_rows
                    .push((self.rows, exact::in_text(&row(numbers, value)).to_string()));
            }
            self.rows += 1;
        }
        if grid.is_last() {
            text + &self.end_of_rows() + "}"
        } else {
            text
        }
    }

    fn end_of_rows(&mut self) -> String {
        let TableWriter {
            rows, large_rows, ..
        } = std::mem::take(self);
        if large_rows.is_empty() {
            return "]".to_string();
        }
        let mut twins = vec!["null"; rows];
        large_rows
            .iter()
            .for_each(|(place, row)| twins[*place] = row);
        format!(r#"],"rows_text":[{}]"#, twins.join(","))
    }
}
