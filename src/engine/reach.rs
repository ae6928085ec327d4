//! Some positions, closed under moves, with their values and the arrows between them.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Engine;
use crate::error::Result;
use crate::ir::{Grundy, Position};

pub struct Reach {
    pub title: String,
    pub nodes: Vec<Node>,
}

pub struct Node {
    pub position: Position,
    /// Its numbers or its vertex, where that says all.
    pub label: String,
    pub value: Grundy,
    /// Places in `Reach::nodes`. A terminal position has none.
    pub options: Vec<usize>,
}

impl Engine {
    /// `positions` must hold every option of each.
    pub fn reach(&mut self, title: String, positions: Vec<Position>) -> Result<Reach> {
        let positions = IndexSet::<Position, FxBuildHasher>::from_iter(positions);
        let game = positions
            .iter()
            .find_map(|position| position.parts.first())
            .map(|part| &part.game);
        let (budget, mut nodes) = (self.budget.clone(), Vec::new());
        let task = budget.task(positions.len() as u64);
        for position in &positions {
            task.reach(nodes.len() as u64);
            let options = self.options(position)?;
            let node = Node {
                position: position.clone(),
                label: game.map_or_else(|| position.to_string(), |game| position.label(game)),
                value: self.grundy(position)?,
                options: options
                    .iter()
                    .filter_map(|option| positions.get_index_of(option))
                    .unique()
                    .collect(),
            };
            budget.push(&mut nodes, node)?;
        }
        Ok(Reach { title, nodes })
    }
}
