//! What a move touches on a board, in a set, on a graph or among coins.

use itertools::{EitherOrBoth, Itertools};

use super::Played;
use crate::ir::{Cell, Edge, Graph, Part, Position, Value, Way, cancel_coins};

#[derive(Clone, PartialEq)]
pub enum Touch {
    /// With the piece that it leaves there.
    Cell(Cell, char),
    Removed(Value),
    Added(Value),
    Deleted(i64),
    Cut(Edge),
    /// Its numbers.
    Coin(Vec<i64>),
}

impl Touch {
    /// The numbers by which the user knows it.
    pub fn numbers(&self) -> Vec<i64> {
        match self {
            Touch::Cell((row, column), _) => vec![*row as i64 + 1, *column as i64 + 1],
            Touch::Removed(member) | Touch::Added(member) => member.int().into_iter().collect(),
            Touch::Deleted(vertex) => vec![*vertex],
            Touch::Cut(edge) => edge.ends.to_vec(),
            Touch::Coin(numbers) => numbers.clone(),
        }
    }
}

/// `None` if the new graph is no part of the old.
fn removed_from(old: &Graph, new: &Graph) -> Option<Vec<Touch>> {
    let is_kept = |vertex: &i64| new.vertices().binary_search(vertex).is_ok();
    let mut touches = old
        .vertices()
        .iter()
        .filter(|vertex| !is_kept(vertex))
        .copied()
        .map(Touch::Deleted)
        .collect_vec();
    for pair in old
        .edges()
        .iter()
        .filter(|edge| edge.ends.iter().all(is_kept))
        .merge_join_by(new.edges(), Ord::cmp)
    {
        match pair {
            EitherOrBoth::Left(&edge) => touches.push(Touch::Cut(edge)),
            EitherOrBoth::Right(_) => return None,
            EitherOrBoth::Both(..) => {}
        }
    }
    (old.vertices().len()
        == new.vertices().len()
            + touches
                .iter()
                .filter(|touch| matches!(touch, Touch::Deleted(_)))
                .count())
    .then_some(touches)
}

/// How one field has changed. `None` if that is best said by giving its new value.
pub fn differences(old: &Value, new: &Value) -> Option<Vec<Touch>> {
    match (old, new) {
        (Value::Board(old), Value::Board(new)) if old.size() == new.size() => Some(
            old.changes_to(new)
                .into_iter()
                .map(|(cell, piece)| Touch::Cell(cell, piece))
                .collect(),
        ),
        (Value::Graph(old), Value::Graph(new)) => removed_from(old, new),
        _ => {
            let (old, new) = (old.listed_members()?, new.listed_members()?);
            let only_in = |one: &[Value], other: &[Value]| {
                one.iter()
                    .filter(|member| other.binary_search(member).is_err())
                    .cloned()
                    .collect_vec()
            };
            Some(
                only_in(old, new)
                    .into_iter()
                    .map(Touch::Removed)
                    .chain(only_in(new, old).into_iter().map(Touch::Added))
                    .collect(),
            )
        }
    }
}

impl Played {
    /// The one part of the same game that it leaves.
    pub fn successor(&self, from: &Part) -> Option<&Part> {
        self.result.iter().exactly_one().ok().filter(|after| {
            after.game.id == from.game.id && after.fields.len() == from.fields.len()
        })
    }

    /// The coins that it turns, rising. `None` unless it is a move among coins that leaves only coins.
    pub fn turned_coins(&self, from: &Part) -> Option<Vec<Touch>> {
        from.game
            .rules
            .coins
            .filter(|_| self.result.iter().all(|part| part.game.id == from.game.id))?;
        let mut turned = Position::of(&self.result, false).parts;
        turned.push(from.clone());
        cancel_coins(&mut turned);
        Some(
            turned
                .iter()
                .map(|coin| coin.fields.to_vec())
                .sorted()
                .map(Touch::Coin)
                .collect(),
        )
    }

    /// What a player would point at in one field: the members, vertices or edge that its rule picks, or else all that changes.
    pub fn touches(&self, from: &Part, field: usize) -> Vec<Touch> {
        let (object, Way::To(variables)) = (from.field(field), self.way.plain()) else {
            return Vec::new();
        };
        let values = variables.iter().map(|(_, value)| value);
        let changed = || {
            self.successor(from)
                .and_then(|after| differences(&object, &after.field(field)))
                .unwrap_or_default()
        };
        let picked = match &object {
            Value::Graph(graph) => {
                let ends = values.flat_map(|value| match value {
                    Value::List(pair) => pair.to_vec(),
                    single => vec![single.clone()],
                });
                let owner = ends.clone().find_map(|item| item.player().ok());
                match ends
                    .filter_map(|end| end.int().ok())
                    .filter(|&end| graph.place(end).is_ok())
                    .collect_vec()[..]
                {
                    [a, b] if let Ok(place) = graph.find(Edge::new([a, b], owner)) => {
                        vec![Touch::Cut(graph.edges()[place])]
                    }
                    ref vertices => vertices.iter().copied().map(Touch::Deleted).collect(),
                }
            }
            _ => values
                .filter(|value| {
                    object
                        .listed_members()
                        .is_some_and(|members| members.contains(value))
                })
                .cloned()
                .map(Touch::Removed)
                .collect(),
        };
        if picked.is_empty() { changed() } else { picked }
    }
}
