//! Pictures of tables, for the terminal and as SVG.

mod bins;
#[cfg(feature = "cli")]
mod charts;
#[cfg(feature = "cli")]
mod network;
mod terminal;

use super::Style;
use crate::interpret::Table;

pub fn text(table: &Table, style: Style) -> String {
    match table {
        Table::Reach(reach) => terminal::layers(reach),
        Table::Grid(grid) if grid.varying().len() == 1 => terminal::points(grid, style),
        Table::Grid(grid) => terminal::map(grid, style),
    }
}

#[cfg(feature = "cli")]
pub fn title(table: &Table) -> String {
    match table {
        Table::Reach(reach) => format!("Positions and moves of {}", reach.title),
        Table::Grid(grid) => format!("Grundy values of {}", super::table::title(grid)),
    }
}

#[cfg(feature = "cli")]
pub fn svg(table: &Table) -> crate::error::Result<String> {
    let drawn = match table {
        Table::Reach(reach) => network::draw(reach, &title(table)),
        Table::Grid(grid) if grid.varying().len() == 1 => charts::points(grid),
        Table::Grid(grid) => charts::map(grid),
    };
    drawn.map_err(|error| {
        crate::error::Error::limit(format!("this picture cannot be drawn: {error}"))
    })
}

/// Blue from light to dark, for a share from 0 to 1. Lightness alone carries the order, and
/// P-positions are orange, so no reader needs to tell red from green.
fn shade(share: f64) -> (u8, u8, u8) {
    let mix = |light: f64, dark: f64| (light + (dark - light) * share) as u8;
    (mix(232.0, 8.0), mix(241.0, 60.0), mix(250.0, 125.0))
}
