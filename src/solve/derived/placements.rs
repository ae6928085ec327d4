//! Patterns laid on one board: which of them can ever apply, and which cells they link.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::conflicts::Conflicts;
use super::patterns::Patterns;
use crate::budget::Budget;
use crate::error::Result;
use crate::groups::Groups;
use crate::ir::{Board, Cell, Change, Symmetry};

/// Rising.
type Pieces = SmallVec<[(Cell, char); 4]>;

struct Placement {
    /// The top left cell that it covers, and the cell beyond its bottom right one.
    extent: [Cell; 2],
    reads: Pieces,
    /// Just the cells that it alters. It reads them all.
    writes: Pieces,
}

/// The placements that some play might bring about.
pub struct Placements {
    board: Board,
    moves: Vec<Placement>,
    bans: Vec<Placement>,
    /// For each cell, whether a move alters it.
    is_alterable: Vec<bool>,
}

impl Placement {
    fn of(change: &Change, corner: Cell) -> Placement {
        let (height, width) = change.from.size();
        let reads: Pieces = change.reads(corner).collect();
        let writes = change
            .writes(corner)
            .filter(|write| !reads.contains(write))
            .collect();
        Placement {
            extent: [corner, (corner.0 + height, corner.1 + width)],
            reads,
            writes,
        }
    }
}

impl Placements {
    /// The patterns must have a filler.
    pub fn on(board: &Board, patterns: &Patterns, budget: &Budget) -> Result<Placements> {
        let mut possible: Vec<SmallVec<[char; 4]>> = board
            .pieces()
            .iter()
            .map(|&piece| smallvec![piece])
            .collect();
        let could_match = |possible: &[SmallVec<[char; 4]>], way: &Change, corner| {
            way.reads(corner)
                .all(|(cell, piece)| possible[board.place(cell)].contains(&piece))
        };
        let everywhere = |ways: &[Change]| {
            let places = ways
                .iter()
                .enumerate()
                .flat_map(|(place, way)| way.corners(board).map(move |corner| (place, corner)));
            budget
                .reserve(ways.len() * board.pieces().len() * 200)
                .map(|()| places.collect_vec())
        };
        let (mut waiting, mut moves, mut has_grown) =
            (everywhere(&patterns.changes)?, Vec::new(), true);
        while std::mem::take(&mut has_grown) {
            budget.spend(16 * waiting.len() as u64)?;
            waiting.retain(|&(way, corner)| {
                let is_live = could_match(&possible, &patterns.changes[way], corner);
                if is_live {
                    let placement = Placement::of(&patterns.changes[way], corner);
                    for &(cell, piece) in &placement.writes {
                        let known = &mut possible[board.place(cell)];
                        has_grown |= !known.contains(&piece);
                        known.extend((!known.contains(&piece)).then_some(piece));
                    }
                    moves.push(placement);
                }
                !is_live
            });
        }
        let bans = everywhere(&patterns.bans)?
            .into_iter()
            .filter(|&(way, corner)| could_match(&possible, &patterns.bans[way], corner));
        let bans = bans
            .map(|(way, corner)| Placement::of(&patterns.bans[way], corner))
            .collect();
        let is_alterable = possible.iter().map(|pieces| pieces.len() > 1).collect();
        Ok(Placements {
            board: board.clone(),
            moves,
            bans,
            is_alterable,
        })
    }

    /// The independent parts, each trimmed to what its placements cover. A cell that no move alters links nothing.
    pub fn parts(&self, filler: char) -> Vec<Board> {
        let alterable = |placement: &Placement| {
            let places = placement
                .reads
                .iter()
                .map(|&(cell, _)| self.board.place(cell));
            places
                .filter(|&place| self.is_alterable[place])
                .collect::<SmallVec<[usize; 4]>>()
        };
        let (mut groups, mut linked) = (Groups::new(self.is_alterable.len()), Vec::new());
        for placement in self.moves.iter().chain(&self.bans) {
            let cells = alterable(placement);
            linked.extend(cells.first().map(|&first| (first, placement)));
            groups.join(cells);
        }
        linked.sort_by_key(|&(first, _)| first);
        let part = |own: Vec<&Placement>| {
            let corners = own.iter().flat_map(|placement| placement.extent);
            let (top, bottom) = corners
                .clone()
                .map(|cell| cell.0)
                .minmax()
                .into_option()
                .unwrap_or_default();
            let (left, right) = corners
                .map(|cell| cell.1)
                .minmax()
                .into_option()
                .unwrap_or_default();
            let read = own.iter().flat_map(|placement| &placement.reads);
            Board::from_fn((bottom - top, right - left), |_| filler)
                .with(read.map(|&(cell, _)| ((cell.0 - top, cell.1 - left), self.board[cell])))
        };
        groups.sort(linked).into_iter().map(part).collect()
    }

    /// `None` unless a move can only rule others out, each on its own. The moves that are never legal are dropped.
    pub fn conflicts(&mut self, budget: &Budget) -> Result<Option<Conflicts>> {
        let board = &self.board;
        if !self
            .moves
            .iter()
            .flat_map(|own| &own.reads)
            .all(|&(cell, piece)| board[cell] == piece)
        {
            return Ok(None);
        }
        // For each ban, the pieces that it still lacks.
        let mut lacks = Vec::new();
        for ban in &self.bans {
            let (held, lacking): (Pieces, Pieces) = ban
                .reads
                .iter()
                .copied()
                .partition(|&(cell, piece)| board[cell] == piece);
            if lacking.len() > 2
                || held
                    .iter()
                    .any(|&(cell, _)| self.is_alterable[board.place(cell)])
            {
                return Ok(None);
            }
            lacks.push(lacking);
        }
        budget.spend((self.moves.len() * (16 + lacks.len())) as u64)?;
        let moves = std::mem::take(&mut self.moves)
            .into_iter()
            .unique_by(|own| (own.reads.clone(), own.writes.clone()));
        self.moves = moves
            .filter(|own| {
                !lacks
                    .iter()
                    .any(|lacking| lacking.iter().all(|piece| own.writes.contains(piece)))
            })
            .collect();

        let readers = self
            .moves
            .iter()
            .enumerate()
            .flat_map(|(place, own)| own.reads.iter().map(move |&(cell, _)| (cell, place)))
            .into_group_map();
        let writers = self
            .moves
            .iter()
            .enumerate()
            .flat_map(|(place, own)| own.writes.iter().map(move |&write| (write, place)))
            .into_group_map();
        let mut kills = Vec::new();
        for own in &self.moves {
            let killed = own
                .writes
                .iter()
                .flat_map(|(cell, _)| &readers[cell])
                .copied()
                .collect_vec();
            budget.spend(killed.len() as u64)?;
            kills.push(killed);
        }
        for lacking in lacks.iter().filter(|lacking| lacking.len() == 2) {
            let [first, second] =
                [0, 1].map(|side| writers.get(&lacking[side]).map_or(&[][..], Vec::as_slice));
            budget.spend((first.len() * second.len()) as u64)?;
            first.iter().for_each(|&one| kills[one].extend(second));
            second.iter().for_each(|&one| kills[one].extend(first));
        }
        Ok(Some(Conflicts::new(kills)))
    }

    pub fn result(&self, chosen: usize) -> Board {
        self.board.with(self.moves[chosen].writes.iter().copied())
    }

    /// The image of each move, where that is a move too.
    pub fn images(&self, symmetry: Symmetry) -> Vec<Option<usize>> {
        let size = self.board.size();
        let image = |pieces: &Pieces| {
            pieces
                .iter()
                .map(|&(cell, piece)| (symmetry.image(cell, size), piece))
                .sorted()
                .collect::<Pieces>()
        };
        let places: FxHashMap<_, _> = self
            .moves
            .iter()
            .enumerate()
            .map(|(place, own)| ((own.reads.clone(), own.writes.clone()), place))
            .collect();
        let keeps_size = symmetry.size(size) == size;
        self.moves
            .iter()
            .map(|own| {
                places
                    .get(&(image(&own.reads), image(&own.writes)))
                    .copied()
                    .filter(|_| keeps_size)
            })
            .collect()
    }
}
