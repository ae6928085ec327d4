//! Bare numbers that are compared with a position mean a position of the current game.

use super::Evaluator;
use crate::error::{Error, Result};
use crate::ir::{Game, Position, Set, Value};
use crate::operators::Relation;

/// A position that the value is or lists, and how many collections lie around it. A set is sorted
/// by kind, and a list that mixes kinds is rare, so only the ends are looked at.
fn position_in(value: &Value) -> Option<(&Position, usize)> {
    if let Value::Position(position) = value {
        return Some((position, 0));
    }
    let members = value.held_items();
    let mut ends = members
        .first()
        .into_iter()
        .chain(members.last().filter(|_| members.len() > 1));
    ends.find_map(|member| match member {
        Value::Position(position) => Some((&**position, 1)),
        _ => None,
    })
}

/// Whether comparing these could involve the current game.
pub fn involves_positions(left: &Value, right: &Value) -> bool {
    position_in(left).or(position_in(right)).is_some()
}

/// Whether the current game could change what comparing these gives.
pub fn mixes_numbers_with_positions(left: &Value, right: &Value) -> bool {
    involves_positions(left, right) && !(is_only_positions(left) && is_only_positions(right))
}

fn is_only_positions(value: &Value) -> bool {
    let is_position = |value: &Value| matches!(value, Value::Position(_));
    is_position(value)
        || !value.held_items().is_empty() && value.held_items().iter().all(is_position)
}

impl Evaluator<'_> {
    /// Both sides, with positions in place of the numbers that stand against positions.
    pub fn with_positions(
        &mut self,
        relation: Relation,
        [left, right]: [&Value; 2],
        current: &Value,
    ) -> Result<[Value; 2]> {
        let nesting = match relation {
            Relation::Equal | Relation::Unequal => Some(0),
            Relation::In | Relation::NotIn => Some(1),
            _ => None,
        };
        let pattern = nesting.and_then(|nesting| {
            let from_right = || {
                position_in(right)
                    .and_then(|(position, depth)| Some((position, depth.checked_sub(nesting)?)))
            };
            position_in(left)
                .or_else(from_right)
                .map(|(position, depth)| (position.misere, depth, nesting))
        });
        let (Some((misere, depth, nesting)), Ok(game)) = (pattern, current.game()) else {
            return Ok([left.clone(), right.clone()]);
        };
        if let (
            [Value::Position(position), Value::Int(number)]
            | [Value::Int(number), Value::Position(position)],
            0,
        ) = ([left, right], nesting)
            && position.nature().is_partizan
        {
            self.budget.assumptions.remark(
                Error::input(
                    "a number that is compared with a position is a pile, and not a value",
                )
                .help(format!(
                    "to compare values, write `value(p) == {number}`; for the pile, name its game"
                )),
            );
        }
        let game = Game {
            misere,
            members: game.members.clone(),
        };
        Ok([
            self.as_positions(left, depth, &game)?,
            self.as_positions(right, depth + nesting, &game)?,
        ])
    }

    fn as_positions(&mut self, value: &Value, depth: usize, game: &Game) -> Result<Value> {
        let is_pile = |value: &Value| match value {
            Value::Int(_) => true,
            Value::Board(_) | Value::Graph(_) => {
                game.has_objects() || game.members[0].rules.coins.is_some()
            }
            Value::Vertex(_) | Value::Outcome(_) => game
                .vertices()
                .is_some_and(|vertices| vertices.contains(value)),
            _ => false,
        };
        let is_piles =
            matches!(value, Value::List(items) if !items.is_empty() && items.iter().all(is_pile));
        if depth == 0 && (is_pile(value) || is_piles) {
            return self.position_of(game, vec![value.clone()]).map(Value::from);
        }
        if depth == 0 || is_only_positions(value) || !value.is_collection() || value.is_endless() {
            return Ok(value.clone());
        }
        let mut positions = Vec::new();
        for item in self.items(value)?.iter() {
            let position = self.as_positions(item, depth - 1, game)?;
            self.budget.spend(16)?;
            self.budget.push(&mut positions, position)?;
        }
        Ok(match value {
            Value::List(_) => positions.into(),
            _ => Set::of(positions).into(),
        })
    }
}
