//! The search of a position that is known only by which of its moves rule out which.

use smallvec::SmallVec;

use super::conflicts::Conflicts;
use super::masks::{Mask, Wide, canonical_order};
use super::nimbers::{MaskRules, Nimbers, Piece, Search};

/// A part is the set of its open moves.
struct Rivals<M> {
    kills: Vec<M>,
    /// The moves that each rules out or is ruled out by.
    links: Vec<M>,
}

/// `None` if there are too many moves.
pub fn search(conflicts: &Conflicts) -> Option<Box<dyn Nimbers>> {
    fn with<M: Mask>(conflicts: &Conflicts) -> Option<Box<dyn Nimbers>> {
        if conflicts.kills.len() > M::WIDTH {
            return None;
        }
        let kills: Vec<M> = conflicts
            .kills
            .iter()
            .map(|killed| M::of(killed.iter().copied()))
            .collect();
        let mut links = kills.clone();
        for (one, killed) in kills.iter().enumerate() {
            killed
                .places()
                .for_each(|killed| links[killed] = links[killed] | M::bit(one));
        }
        Some(Box::new(Search::new(Rivals { kills, links })))
    }
    with::<u64>(conflicts)
        .or_else(|| with::<u128>(conflicts))
        .or_else(|| with::<Wide>(conflicts))
}

impl<M: Mask> MaskRules for Rivals<M> {
    type Mask = M;

    fn moves(&self, part: M, moves: &mut Vec<(M, u32)>) {
        moves.extend(part.places().map(|played| (part & !self.kills[played], 0)));
    }

    fn split(&self, mut position: M, pieces: &mut Vec<Piece<M>>) {
        while !position.is_zero() {
            let (mut part, mut new) = (M::zero(), M::bit(position.lowest()));
            while !new.is_zero() {
                part = part | new;
                new = new
                    .places()
                    .fold(M::zero(), |near, one| near | self.links[one])
                    & position
                    & !part;
            }
            position = position & !part;
            pieces.push(Piece {
                mask: part,
                hardness: part.count_ones(),
            });
        }
    }

    fn longest_play(&self, part: M) -> u32 {
        part.count_ones()
    }

    fn form(&self, part: M) -> Option<Box<[u64]>> {
        let moves: SmallVec<[usize; 64]> = Some(part)
            .filter(|part| part.count_ones() <= 64)?
            .places()
            .collect();
        // A move's number is the count of those before it in the part.
        let rank = |one: usize| (part & (M::bit(one) - M::one())).count_ones() as usize;
        let links: SmallVec<[u64; 64]> = moves
            .iter()
            .map(|&one| u64::of((self.links[one] & part).places().map(rank)))
            .collect();
        let (order, mut renamed) = (canonical_order(&links), [0; 64]);
        order
            .iter()
            .enumerate()
            .for_each(|(new, &old)| renamed[old] = new);
        Some(
            order
                .iter()
                .map(|&old| {
                    u64::of(
                        (self.kills[moves[old]] & part)
                            .places()
                            .map(|killed| renamed[rank(killed)]),
                    )
                })
                .collect(),
        )
    }
}
