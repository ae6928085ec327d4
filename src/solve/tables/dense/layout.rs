//! The order of a box's cells. The first number has no bound, so a table grows by whole layers.

pub struct Layout {
    pub sizes: Vec<i64>,
    pub strides: Vec<usize>,
}

impl Layout {
    pub fn new(sizes: &[i64]) -> Option<Layout> {
        let mut strides = vec![1usize; sizes.len()];
        for field in (1..sizes.len()).rev() {
            strides[field - 1] = strides[field].checked_mul(sizes[field].try_into().ok()?)?;
        }
        Some(Layout {
            sizes: [&[i64::MAX], &sizes[1..]].concat(),
            strides,
        })
    }

    #[inline]
    pub fn index(&self, fields: &[i64]) -> Option<usize> {
        let mut index = 0usize;
        for ((&field, &size), &stride) in fields.iter().zip(&self.sizes).zip(&self.strides) {
            if field as u64 >= size as u64 {
                return None;
            }
            index = index.checked_add(usize::try_from(field).ok()?.checked_mul(stride)?)?;
        }
        Some(index)
    }

    pub fn position(&self, index: usize) -> Vec<i64> {
        self.strides
            .iter()
            .zip(&self.sizes)
            .map(|(stride, size)| (index / stride) as i64 % size)
            .collect()
    }

    /// The cells from this position to the end of its row.
    pub fn rest_of_row(&self, fields: &[i64]) -> usize {
        let last = fields.len() - 1;
        usize::try_from(self.sizes[last] - fields[last]).unwrap_or(usize::MAX)
    }
}

/// Whether taking this vector leaves no number below 0.
#[inline]
pub fn reaches(at: &[i64], delta: &[i64]) -> bool {
    at.iter().zip(delta).all(|(at, delta)| at >= delta)
}
