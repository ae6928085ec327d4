//! Pictures of tables, for the terminal and as SVG.

mod bins;
#[cfg(feature = "pictures")]
mod charts;
mod classes;
mod diagram;
#[cfg(feature = "pictures")]
pub mod layout;
#[cfg(feature = "pictures")]
mod network;
#[cfg(feature = "pictures")]
mod states;
mod terminal;

use super::Style;
use crate::answer::Table;
use crate::casts::Truncate;

use diagram::Diagram;
pub use diagram::heights;

pub fn text(table: &Table, style: Style) -> String {
    match table {
        Table::Reach(reach) => terminal::layers(&Diagram::of_reach(reach)),
        Table::Outcomes(outcomes) => match &outcomes.grid {
            Some(grid) => classes::text(outcomes, grid, style),
            None => terminal::layers(&Diagram::of_outcomes(outcomes)),
        },
        Table::Grid(grid) if grid.varying().len() == 1 => terminal::points(grid, style),
        Table::Grid(grid) => terminal::map(grid, style),
    }
}

impl Table {
    /// What a picture of it shows.
    pub fn caption(&self) -> String {
        match self {
            Table::Reach(reach) => format!("Positions and moves of {}", reach.title),
            Table::Outcomes(outcomes) if outcomes.grid.is_some() => {
                format!("Outcomes of {}", outcomes.heading())
            }
            Table::Outcomes(outcomes) => format!("Positions and moves of {}", outcomes.title),
            Table::Grid(grid) => format!("Grundy values of {}", super::table::title(grid)),
        }
    }

    /// The table of a [`Body::Plot`](crate::answer::Body::Plot) as an SVG file.
    #[cfg(feature = "pictures")]
    pub fn svg(&self) -> Result<String, crate::Diagnostic> {
        let drawn = match self {
            Table::Reach(reach) if reach.nodes.len() <= crate::limits::PLOTTED_POSITIONS => {
                network::draw(&Diagram::of_reach(reach), &self.caption())
            }
            Table::Outcomes(outcomes)
                if let Some(grid) = &outcomes.grid
                    && grid.varying().len() <= 2 =>
            {
                classes::draw(outcomes, grid)
            }
            Table::Outcomes(outcomes)
                if outcomes.grid.is_none()
                    && outcomes.entries.len() <= crate::limits::PLOTTED_POSITIONS =>
            {
                network::draw(&Diagram::of_outcomes(outcomes), &self.caption())
            }
            Table::Grid(grid) if grid.start == 0 && grid.is_last() && grid.varying().len() == 1 => {
                charts::points(grid)
            }
            Table::Grid(grid) if grid.start == 0 && grid.is_last() && grid.varying().len() == 2 => {
                charts::map(grid)
            }
            _ => return Err(refusal("it is too large; ask with `plot`")),
        };
        drawn.map_err(refusal)
    }
}

#[cfg(feature = "pictures")]
impl crate::answer::Automaton {
    /// Its states and arrows as an SVG file.
    pub fn svg(&self) -> Result<String, crate::Diagnostic> {
        let arrows: usize = self
            .states
            .iter()
            .map(|state| state.transitions.len())
            .sum();
        if arrows > crate::limits::DRAWN_ARROWS {
            return Err(refusal(format!(
                "the automaton has {arrows} arrows, and the most is {}",
                crate::limits::DRAWN_ARROWS
            )));
        }
        states::draw(self).map_err(refusal)
    }
}

#[cfg(feature = "pictures")]
fn refusal(why: impl std::fmt::Display) -> crate::Diagnostic {
    crate::Diagnostic::error(
        crate::answer::Cause::Limit,
        format!("this picture cannot be drawn: {why}"),
    )
}

/// Blue from light to dark, for a share from 0 to 1. Lightness alone carries the order, and
/// P-positions are orange, so no reader needs to tell red from green.
fn shade(share: f64) -> (u8, u8, u8) {
    let mix = |light: f64, dark: f64| (light + (dark - light) * share).truncated::<u8>();
    (mix(232.0, 8.0), mix(241.0, 60.0), mix(250.0, 125.0))
}
