//! Recognising what is regular in a game's moves. Nothing here fills a table.

pub mod caps;
pub mod generator;
pub mod independent;
pub mod kernel;
pub mod moves;
pub mod tail;

use std::rc::Rc;

use kernel::Kernel;
use moves::Shapes;

use super::{Budget, Form, Instance, Want};
use crate::error::Result;
use crate::linear::Move;

/// A game's moves by their shapes, and the kernel that those allow.
pub struct Profile {
    pub shapes: Rc<Shapes>,
    pub kernel: Kernel,
}

impl Profile {
    pub fn of(game: &Rc<Instance>, arity: usize, budget: &Budget) -> Result<Rc<Profile>> {
        let shapes = Rc::new(Shapes::of(Rc::new(Form::new(game, arity, budget)?)));
        Ok(Rc::new(Profile {
            kernel: Kernel::of(&shapes, budget)?,
            shapes,
        }))
    }

    /// False if a table is sure to meet a move that leaves its box.
    pub fn may_fit_table(&self) -> bool {
        let rules = &self.shapes.form.game.rules;
        let stays = self
            .shapes
            .form
            .moves
            .iter()
            .flat_map(Move::pieces)
            .all(|piece| self.shapes.form.is_own(piece));
        stays
            && self.shapes.form.arity > 0
            && (!rules.has_last() || matches!(self.kernel, Kernel::Thresholds(_)))
            && rules.layout.is_numeric()
    }

    /// A search from this position is sure to meet at least this many others.
    pub fn least_positions(&self, fields: &[i64], want: Want) -> u64 {
        let turns = |delta: &[i64]| {
            fields
                .iter()
                .zip(delta)
                .filter_map(|(field, delta)| field.checked_div(*delta))
                .min()
                .unwrap_or(0) as u64
        };
        let plain = || {
            self.shapes
                .offsets
                .iter()
                .chain(self.shapes.rays.iter().map(|ray| &ray.first))
                .filter(|offset| offset.guards.is_empty())
                .map(|offset| turns(&offset.delta))
        };
        match (&self.kernel, want) {
            (Kernel::Splits(_), Want::Value) => fields[0] as u64 / 2,
            (_, Want::Value) if self.shapes.is_unrestricted() => plain().max().unwrap_or(0),
            (Kernel::Offsets { .. }, _) if fields.len() == 1 => plain().min().unwrap_or(0),
            _ => 0,
        }
    }
}
