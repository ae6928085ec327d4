//! A table's values, in the narrowest type that holds them.

use num_traits::{AsPrimitive, Bounded, NumCast};

use crate::budget::Budget;
use crate::error::Result;

/// A type's greatest value marks an illegal position.
pub trait Cell: Copy + PartialEq + Bounded + NumCast + AsPrimitive<u32> {
    #[inline]
    fn value(self) -> Option<u32> {
        (self != Self::max_value()).then(|| self.as_())
    }

    /// `None` if the type is too narrow.
    #[inline]
    fn of(value: Option<u32>) -> Option<Self> {
        value.map_or(Some(Self::max_value()), |value| {
            Self::from(value).filter(|&cell| cell != Self::max_value())
        })
    }
}

impl<T: Copy + PartialEq + Bounded + NumCast + AsPrimitive<u32>> Cell for T {}

pub enum Cells {
    Narrow(Vec<u8>),
    Medium(Vec<u16>),
    Wide(Vec<u32>),
}

/// The same code for the vector of each width.
macro_rules! any_width {
    ($cells:expr, $vector:ident => $body:expr) => {
        match $cells {
            Cells::Narrow($vector) => $body,
            Cells::Medium($vector) => $body,
            Cells::Wide($vector) => $body,
        }
    };
}
pub(super) use any_width;

impl Cells {
    pub fn len(&self) -> usize {
        any_width!(self, cells => cells.len())
    }

    /// False if there is no wider type.
    pub fn widen(&mut self, budget: &Budget) -> Result<bool> {
        *self = match self {
            Cells::Narrow(cells) => Cells::Medium(widened(cells, budget)?),
            Cells::Medium(cells) => Cells::Wide(widened(cells, budget)?),
            Cells::Wide(_) => return Ok(false),
        };
        Ok(true)
    }

    /// Adds values, each of which is below `u32::MAX`.
    pub fn extend(
        &mut self,
        values: impl ExactSizeIterator<Item = Option<u32>> + Clone,
        budget: &Budget,
    ) -> Result<()> {
        let largest = values.clone().max().flatten();
        while !any_width!(&*self, cells => holds(cells, largest)) && self.widen(budget)? {}
        any_width!(self, cells => append(cells, values, budget))
    }
}

fn holds<T: Cell>(_: &[T], value: Option<u32>) -> bool {
    T::of(value).is_some()
}

fn widened<T: Cell, U: Cell>(cells: &[T], budget: &Budget) -> Result<Vec<U>> {
    let mut wider = Vec::new();
    append(&mut wider, cells.iter().map(|cell| cell.value()), budget).map(|()| wider)
}

fn append<T: Cell>(
    cells: &mut Vec<T>,
    values: impl ExactSizeIterator<Item = Option<u32>>,
    budget: &Budget,
) -> Result<()> {
    budget.grow(cells, values.len())?;
    cells.extend(values.map(|value| T::of(value).unwrap_or(T::max_value())));
    Ok(())
}
