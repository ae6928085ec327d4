//! The pieces of a covering game as numbers, for a search that tells the players apart.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::covering::Covering;
use super::masks::Mask;
use crate::budget::Budget;
use crate::casts::Narrow;
use crate::error::Result;
use crate::theory::Player;

/// A piece's number, and whether it is the negative of that piece.
pub type Cover = (u32, bool);

/// Whatever the width of the masks.
pub trait Covers {
    /// The independent pieces of the position that has these free cells.
    fn pieces(&mut self, cells: &[usize]) -> Vec<Cover>;

    /// Visits the pieces that each of a player's moves leaves.
    fn each_option(
        &mut self,
        piece: u32,
        player: Player,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Cover]) -> Result<()>,
    ) -> Result<()>;

    fn cell_count(&self, piece: u32) -> u32;

    /// How many more moves Left has than Right.
    fn lead(&self, piece: u32) -> i64;

    /// How many pieces have a number.
    fn count(&self) -> usize;
}

pub(super) struct Numbering<M> {
    covering: Covering<M>,
    masks: IndexSet<M, FxBuildHasher>,
    pieces: Vec<Cover>,
}

impl<M: Mask> Numbering<M> {
    pub fn new(covering: Covering<M>) -> Numbering<M> {
        Numbering {
            covering,
            masks: IndexSet::default(),
            pieces: Vec::new(),
        }
    }

    fn split(&mut self, position: M) {
        let Numbering {
            covering,
            masks,
            pieces,
        } = self;
        pieces.clear();
        covering.each_piece(position, |part| {
            let mut least = (!M::zero(), false);
            let part = covering.each_image(part, |symmetry, image| {
                if covering.keeps[symmetry] | covering.exchanges[symmetry] && image < least.0 {
                    least = (image, !covering.keeps[symmetry]);
                }
            });
            let (mask, is_negated) = least.min((part, false));
            pieces.push((masks.insert_full(mask).0.narrow(), is_negated));
        });
    }
}

impl<M: Mask> Covers for Numbering<M> {
    fn pieces(&mut self, cells: &[usize]) -> Vec<Cover> {
        self.split(M::of(cells.iter().copied()));
        self.pieces.clone()
    }

    fn each_option(
        &mut self,
        piece: u32,
        player: Player,
        budget: &Budget,
        visit: &mut dyn FnMut(&[Cover]) -> Result<()>,
    ) -> Result<()> {
        let part = self.masks[piece as usize];
        for place in 0..self.covering.shapes.len() {
            let shape = &self.covering.shapes[place];
            let (cells, corners) = (
                shape.cells,
                if shape.is_open_to[player.index()] {
                    Covering::corners(shape, part)
                } else {
                    M::zero()
                },
            );
            for corner in corners.places() {
                budget.spend(M::WIDTH as u64 / 4)?;
                budget.before_insert(
                    (self.masks.len() + 8).min(self.masks.capacity()),
                    self.masks.capacity(),
                    size_of::<M>() + 16,
                )?;
                self.split(part & !(cells << corner));
                visit(&self.pieces)?;
            }
        }
        Ok(())
    }

    fn cell_count(&self, piece: u32) -> u32 {
        self.masks[piece as usize].count_ones()
    }

    fn lead(&self, piece: u32) -> i64 {
        let shapes = self.covering.shapes.iter();
        shapes
            .map(|shape| {
                let [left, right] = shape.is_open_to.map(i64::from);
                (left - right)
                    * i64::from(Covering::corners(shape, self.masks[piece as usize]).count_ones())
            })
            .sum()
    }

    fn count(&self) -> usize {
        self.masks.len()
    }
}
