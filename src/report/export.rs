//! Tables for other programs: CSV, and the OEIS's b-files. Illegal positions are left out.

use std::fmt::Write;

use crate::engine::Grid;
use crate::interpret::Table;
use crate::ir::{Fields, Grundy};

pub const REACH_COLUMNS: [&str; 4] = ["position", "g", "outcome", "terminal"];

pub fn rows(grid: &Grid) -> impl Iterator<Item = (Fields, Grundy)> {
    grid.places()
        .filter_map(|place| Some((grid.numbers(place), grid.value(place)?)))
}

pub fn columns(grid: &Grid) -> impl Iterator<Item = &str> {
    grid.axes.iter().map(|axis| axis.name.as_str()).chain(["g"])
}

#[cfg(feature = "cli")]
pub fn check_format(table: &Table, format: super::Format) -> crate::error::Result<()> {
    if format != super::Format::Bfile
        || matches!(table, Table::Grid(grid) if grid.varying().len() == 1)
    {
        return Ok(());
    }
    Err(crate::error::Error::input("a b-file lists the values along one number, and this table has more")
        .help("vary one field, as in `table wythoff 3..3, 0..100` or `table fibonacci_nim 0..100`, or use `--format csv`"))
}

pub fn csv(table: &Table) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let written = match table {
        Table::Grid(grid) => {
            let heading = if grid.start == 0 {
                writer.write_record(columns(grid))
            } else {
                Ok(())
            };
            heading.and_then(|()| {
                rows(grid).try_for_each(|(numbers, value)| {
                    writer.write_record(
                        numbers
                            .iter()
                            .map(i64::to_string)
                            .chain([value.to_string()]),
                    )
                })
            })
        }
        Table::Reach(reach) => writer.write_record(REACH_COLUMNS).and_then(|()| {
            reach.nodes.iter().try_for_each(|node| {
                let (value, is_terminal) = (&node.value, node.options.is_empty());
                writer.write_record([
                    node.position.to_string(),
                    value.to_string(),
                    value.outcome().to_string(),
                    is_terminal.to_string(),
                ])
            })
        }),
    };
    let bytes = written
        .ok()
        .and_then(|()| writer.into_inner().ok())
        .expect("rows of one length always go into memory");
    String::from_utf8_lossy(&bytes).trim_end().to_string()
}

pub fn bfile(table: &Table) -> String {
    let Table::Grid(grid) = table else {
        return String::new();
    };
    let along = grid
        .axes
        .iter()
        .position(|axis| axis.size() > 1)
        .unwrap_or(0);
    let mut text = String::new();
    for (numbers, value) in rows(grid) {
        let _ = writeln!(text, "{} {value}", numbers[along]);
    }
    text.pop();
    text
}
