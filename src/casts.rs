//! The only ways to a narrower number. `as` would wrap, and in a browser `usize` has 32 bits.

use num_traits::AsPrimitive;

pub trait ToIndex {
    /// What is negative or too large becomes a place that no list has, never that of another item.
    fn to_index(self) -> usize;
}

impl<T: TryInto<usize>> ToIndex for T {
    #[inline(always)]
    fn to_index(self) -> usize {
        self.try_into().unwrap_or(usize::MAX)
    }
}

pub trait Narrow: Copy {
    /// For a whole number that is known to fit. The tests check that it does.
    #[inline(always)]
    fn narrow<T: TryFrom<Self> + Copy + 'static>(self) -> T
    where
        Self: AsPrimitive<T>,
    {
        debug_assert!(T::try_from(self).is_ok(), "a number does not fit its type");
        self.as_()
    }
}

impl<T: num_traits::PrimInt> Narrow for T {}

pub trait Truncate {
    /// Without its fraction, and within the bounds of its type.
    fn truncated<T: Copy + 'static>(self) -> T
    where
        Self: AsPrimitive<T>,
    {
        self.as_()
    }
}

impl Truncate for f64 {}
