//! Some positions, closed under moves, with their values and the arrows between them.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Engine;
use crate::answer::{Node, Reach};
use crate::error::Result;
use crate::ir::{Part, Position};

/// The parts of each game in rising order, in the places that the game has in the sum.
fn sorted(position: &Position) -> Position {
    let mut by_game = position
        .parts
        .iter()
        .sorted_by(|a, b| b.key().cmp(&a.key()))
        .into_group_map_by(|part| part.game.id);
    let least_left = |place: &Part| by_game.get_mut(&place.game.id)?.pop().cloned();
    Position {
        parts: position.parts.iter().filter_map(least_left).collect(),
        ..*position
    }
}

/// `positions` must hold every option of each.
pub fn reach(engine: &mut Engine, title: String, positions: Vec<Position>) -> Result<Reach> {
    let positions = IndexSet::<Position, FxBuildHasher>::from_iter(positions);
    let game = positions
        .iter()
        .find_map(|position| position.parts.first())
        .map(|part| &part.game);
    let (budget, mut nodes) = (engine.budget.clone(), Vec::new());
    let task = budget.task(positions.len() as u64);
    for position in &positions {
        task.reach(nodes.len() as u64);
        let options = super::moves::options(position, &budget)?;
        let shown = sorted(position);
        let node = Node {
            position: position.to_string(),
            label: game.map_or_else(|| shown.to_string(), |game| shown.label(game)),
            value: engine.grundy(position)?,
            options: options
                .iter()
                .filter_map(|option| positions.get_index_of(option))
                .unique()
                .collect(),
        };
        budget.push(&mut nodes, node)?;
    }
    let is_sorted = positions
        .iter()
        .any(|position| !position.parts.iter().map(|part| part.game.id).all_unique());
    Ok(Reach {
        title,
        nodes,
        is_sorted,
    })
}
