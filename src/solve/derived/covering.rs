//! The search of a board on which each move uses up some free cells, in one of a few shapes.
//!
//! A position is then the set of its free cells. The board is laid with its long side across, and its bits run
//! down each column, so that a shape is tried everywhere at once by shifting.

use itertools::Itertools;
use smallvec::SmallVec;

use super::covers::{Covers, Numbering};
use super::masks::{Mask, Wide};
use super::nimbers::{MaskRules, Nimbers, Piece, Search};
use super::patterns::Patterns;
use crate::casts::Narrow;
use crate::ir::{ANY, Board, Cell, Symmetry};

/// What a cell adds to a part's hardness, what a symmetry takes off, and what each half step from the centre adds to a move's.
const CELL_WEIGHT: u32 = 64;
const SYMMETRY_WEIGHT: u32 = 48;
const DISTANCE_WEIGHT: u32 = 8;

/// The shapes of a game's moves, drawn with its free piece and `?`.
pub struct Shapes {
    pub free: char,
    shapes: Vec<Drawn>,
}

/// A shape, and whether Left and Right may lay it.
type Drawn = (Board, [bool; 2]);

pub(super) struct Shape<M> {
    pub is_open_to: [bool; 2],
    /// Its bits when it lies at the top left, and each of them.
    pub cells: M,
    offsets: SmallVec<[usize; 4]>,
    /// Where its top left corner may lie.
    fits: M,
    /// For each cell but the last, the place in `Covering::strides` of the way to the next.
    strides: SmallVec<[usize; 4]>,
}

pub(super) struct Covering<M> {
    size: Cell,
    pub shapes: Vec<Shape<M>>,
    strides: Vec<usize>,
    smallest: u32,
    rows: Vec<M>,
    /// The row and column of each bit.
    cells: Vec<(u16, u16)>,
    /// For each symmetry, whether it keeps the shapes.
    pub keeps: [bool; 8],
    /// And whether it turns each player's shapes into the other's.
    pub exchanges: [bool; 8],
    /// For each byte of a mask and each value of it, its images in the whole frame: as it is, and transposed.
    images: [Vec<[M; 4]>; 2],
}

const TRANSPOSITION: Symmetry = Symmetry {
    transposes: true,
    flips_rows: false,
    flips_columns: false,
};

impl Shapes {
    pub fn of(patterns: &Patterns) -> Option<Shapes> {
        let pieces = patterns
            .changes
            .iter()
            .flat_map(|change| change.from.pieces());
        let free = *pieces
            .filter(|&&piece| piece != ANY)
            .all_equal_value()
            .ok()?;
        // A margin of `?` would tie a shape to the board's edge, and parts are moved about.
        let has_no_margin = |shape: &Board| {
            Symmetry::all().all(|symmetry| {
                shape
                    .turned(symmetry)
                    .rows()
                    .next()
                    .is_some_and(|row| row.contains(&free))
            })
        };
        let covers = patterns
            .changes
            .iter()
            .all(|change| !change.to.pieces().contains(&free) && has_no_margin(&change.from));
        let shapes = patterns
            .changes
            .iter()
            .map(|change| change.from.clone())
            .unique()
            .map(|shape| {
                let is_open_to = patterns
                    .open_to
                    .each_ref()
                    .map(|own| own.iter().any(|change| change.from == shape));
                (shape, is_open_to)
            })
            .collect();
        (covers && patterns.bans.is_empty() && patterns.filler.is_some())
            .then_some(Shapes { free, shapes })
    }

    /// For every board of this size. `None` if it is too large.
    pub fn search(&self, size: Cell) -> Option<Box<dyn Nimbers>> {
        fn with<M: Mask>(shapes: &Shapes, size: Cell) -> Option<Box<dyn Nimbers>> {
            Some(Box::new(Search::new(shapes.covering::<M>(size)?)))
        }
        with::<u64>(self, size)
            .or_else(|| with::<u128>(self, size))
            .or_else(|| with::<Wide>(self, size))
    }

    /// The same for a search that tells the players apart.
    pub fn covers(&self, size: Cell) -> Option<Box<dyn Covers>> {
        fn with<M: Mask>(shapes: &Shapes, size: Cell) -> Option<Box<dyn Covers>> {
            Some(Box::new(Numbering::new(shapes.covering::<M>(size)?)))
        }
        with::<u64>(self, size)
            .or_else(|| with::<u128>(self, size))
            .or_else(|| with::<Wide>(self, size))
    }

    fn covering<M: Mask>(&self, (rows, columns): Cell) -> Option<Covering<M>> {
        let laid = |(shape, owners): &Drawn| {
            (
                if rows > columns {
                    shape.turned(TRANSPOSITION)
                } else {
                    shape.clone()
                },
                *owners,
            )
        };
        (rows * columns <= M::WIDTH).then(|| {
            Covering::new(
                &self.shapes.iter().map(laid).collect_vec(),
                (rows.min(columns), rows.max(columns)),
            )
        })
    }

    pub fn bits(&self, board: &Board) -> Vec<usize> {
        let (rows, columns) = board.size();
        let bit = |(row, column): Cell| {
            if rows > columns {
                row * columns + column
            } else {
                column * rows + row
            }
        };
        board
            .cells()
            .filter(|&(_, piece)| piece == self.free)
            .map(|(cell, _)| bit(cell))
            .collect()
    }
}

impl<M: Mask> Covering<M> {
    fn new(drawn: &[Drawn], size @ (rows, columns): Cell) -> Covering<M> {
        let (bit, mut strides) = (
            |(row, column): Cell| column * rows + row,
            indexmap::IndexSet::<usize>::new(),
        );
        let fitting = drawn
            .iter()
            .filter(|(shape, _)| shape.size().0 <= rows && shape.size().1 <= columns);
        let shape = |(shape, is_open_to): &Drawn| {
            let offsets: SmallVec<_> = shape
                .cells()
                .filter(|&(_, piece)| piece != ANY)
                .map(|(cell, _)| bit(cell))
                .sorted()
                .collect();
            Shape {
                is_open_to: *is_open_to,
                cells: M::of(offsets.iter().copied()),
                fits: M::of(
                    (0..=rows - shape.size().0)
                        .cartesian_product(0..=columns - shape.size().1)
                        .map(bit),
                ),
                strides: offsets
                    .iter()
                    .tuple_windows()
                    .map(|(one, next)| strides.insert_full(next - one).0)
                    .collect(),
                offsets,
            }
        };
        let shapes: Vec<Shape<M>> = fitting.map(shape).collect();
        let symmetries = Symmetry::all().collect_vec();
        let images = [&symmetries[..4], &symmetries[4..]].map(|flips| {
            let mut table = vec![[M::zero(); 4]; (rows * columns).div_ceil(8) << 8];
            for entry in (0..table.len()).filter(|entry| entry % 256 != 0) {
                let place = 8 * (entry / 256) + entry.trailing_zeros() as usize;
                let cell = flips[0].size((place % rows, place / rows));
                table[entry] = table[entry & (entry - 1)];
                for (image, flip) in table[entry]
                    .iter_mut()
                    .zip(&symmetries)
                    .filter(|_| cell.0 < rows && cell.1 < columns)
                {
                    *image = *image | M::bit(bit(flip.image(cell, size)));
                }
            }
            table
        });
        let turns_into = |new_owners: fn([bool; 2]) -> [bool; 2]| {
            std::array::from_fn(|place| {
                drawn.iter().all(|(shape, owners)| {
                    drawn.contains(&(shape.turned(symmetries[place]), new_owners(*owners)))
                })
            })
        };
        Covering {
            size,
            smallest: shapes
                .iter()
                .map(|shape| shape.cells.count_ones())
                .min()
                .unwrap_or(1),
            shapes,
            strides: strides.into_iter().collect(),
            rows: (0..rows)
                .map(|row| M::of((0..columns).map(|column| bit((row, column)))))
                .collect(),
            cells: (0..rows * columns)
                .map(|place| ((place % rows).narrow(), (place / rows).narrow()))
                .collect(),
            keeps: turns_into(|owners| owners),
            exchanges: turns_into(|[left, right]| [right, left]),
            images,
        }
    }

    /// The corners at which a shape lies on free cells.
    #[inline(always)]
    pub fn corners(shape: &Shape<M>, free: M) -> M {
        shape
            .offsets
            .iter()
            .fold(shape.fits, |corners, &offset| corners & free >> offset)
    }

    #[inline(always)]
    fn bottom_row(&self, part: M) -> usize {
        self.rows
            .iter()
            .rposition(|&row| !(row & part).is_zero())
            .unwrap_or(0)
    }

    /// The part moved to the top left, and `visit` for each other symmetry that fits, with the image moved there too.
    #[inline(always)]
    pub fn each_image(&self, part: M, mut visit: impl FnMut(usize, M)) -> M {
        let (rows, columns) = self.size;
        let top = self
            .rows
            .iter()
            .position(|&row| !(row & part).is_zero())
            .unwrap_or(0);
        let [left, right] =
            [part.lowest(), part.highest()].map(|place| usize::from(self.cells[place].1));
        let (height, width) = (self.bottom_row(part) + 1 - top, right + 1 - left);
        let part = part >> (left * rows + top);

        for (side, (height, width)) in [(height, width), (width, height)].into_iter().enumerate() {
            if height > rows {
                break;
            }
            let (mut images, mut rest, mut byte) = ([M::zero(); 4], part, 0);
            while !rest.is_zero() {
                let own = &self.images[side][byte + rest.low_byte()];
                images = std::array::from_fn(|flip| images[flip] | own[flip]);
                (rest, byte) = (rest >> 8, byte + 256);
            }
            let (up, back) = (rows - height, (columns - width) * rows);
            for (flip, shift) in [0, up, back, up + back].into_iter().enumerate() {
                if side + flip > 0 {
                    visit(4 * side + flip, images[flip] >> shift);
                }
            }
        }
        part
    }

    #[inline(always)]
    fn least_image(&self, part: M) -> Piece<M> {
        let mut images = [!M::zero(); 8];
        let part = self.each_image(part, |symmetry, image| {
            if self.keeps[symmetry] {
                images[symmetry] = image;
            }
        });
        Piece {
            mask: images.into_iter().fold(part, M::min),
            hardness: CELL_WEIGHT * part.count_ones()
                - SYMMETRY_WEIGHT * u32::from(images.contains(&part)),
        }
    }

    /// Visits the independent parts, without the cells that no move can cover.
    #[inline(always)]
    pub fn each_piece(&self, position: M, mut visit: impl FnMut(M)) {
        // For each stride, the cells that a move links with the cell so far beyond.
        let (mut live, mut links) = (
            M::zero(),
            SmallVec::<[M; 8]>::from_elem(M::zero(), self.strides.len()),
        );
        for shape in &self.shapes {
            let corners = Self::corners(shape, position);
            live = shape
                .offsets
                .iter()
                .fold(live, |live, &offset| live | corners << offset);
            shape
                .strides
                .iter()
                .zip(&shape.offsets)
                .for_each(|(&stride, &offset)| links[stride] = links[stride] | corners << offset);
        }
        let links = &links[..];
        while !live.is_zero() {
            let (mut part, mut before) = (M::bit(live.lowest()), M::zero());
            while part != before && part != live {
                before = part;
                for (&linked, &stride) in links.iter().zip(&self.strides) {
                    part = part | (part & linked) << stride | part >> stride & linked;
                }
            }
            live = live & !part;
            visit(part);
        }
    }
}

impl<M: Mask> MaskRules for Covering<M> {
    type Mask = M;

    /// Moves near the centre come first, as they split a part most evenly.
    fn moves(&self, part: M, moves: &mut Vec<(M, u32)>) {
        let (bottom, right) = (
            self.bottom_row(part).narrow::<u16>(),
            self.cells[part.highest()].1,
        );
        for shape in &self.shapes {
            for corner in Self::corners(shape, part).places() {
                let [first, last] =
                    [0, shape.offsets.len() - 1].map(|end| self.cells[corner + shape.offsets[end]]);
                let distance =
                    2 * (first.1 + last.1).abs_diff(right) + (first.0 + last.0).abs_diff(bottom);
                moves.push((
                    part & !(shape.cells << corner),
                    DISTANCE_WEIGHT * u32::from(distance),
                ));
            }
        }
    }

    fn split(&self, position: M, pieces: &mut Vec<Piece<M>>) {
        self.each_piece(position, |part| pieces.push(self.least_image(part)));
    }

    fn longest_play(&self, part: M) -> u32 {
        part.count_ones() / self.smallest
    }
}
