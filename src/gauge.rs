//! How far a computation has got, for whoever watches it. Only the computation writes here.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// A few long steps say less than the progress within each.
const SMALLEST_TASK: u64 = 16;

#[derive(Debug, Default)]
pub struct Gauge {
    done: AtomicU64,
    /// 0 while no task knows its size.
    total: AtomicU64,
    /// The cells of the longest table that this statement has worked on.
    tabled: AtomicU64,
    searched: AtomicU64,
}

/// A loop of known length. Only the outermost one shows as progress.
pub struct Task<'t> {
    gauge: &'t Gauge,
    is_outermost: bool,
    /// If it fills a table, the cells that the table had before.
    first_cell: Option<u64>,
}

impl Task<'_> {
    #[inline]
    pub fn reach(&self, done: u64) {
        if self.is_outermost {
            self.gauge.done.store(done, Relaxed);
        }
        if let Some(first) = self.first_cell {
            let tabled = &self.gauge.tabled;
            tabled.store(tabled.load(Relaxed).max(first + done), Relaxed);
        }
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        if self.is_outermost {
            self.gauge.total.store(0, Relaxed);
        }
    }
}

impl Gauge {
    pub fn task(&self, total: u64) -> Task<'_> {
        let is_outermost = total >= SMALLEST_TASK && self.total.load(Relaxed) == 0;
        if is_outermost {
            self.done.store(0, Relaxed);
            self.total.store(total, Relaxed);
        }
        Task {
            gauge: self,
            is_outermost,
            first_cell: None,
        }
    }

    pub fn filling(&self, first: u64, end: u64) -> Task<'_> {
        let mut task = self.task(end.saturating_sub(first));
        task.first_cell = Some(first);
        task
    }

    #[inline]
    pub fn count_position(&self) {
        self.searched
            .store(self.searched.load(Relaxed) + 1, Relaxed);
    }

    pub fn clear(&self) {
        self.tabled.store(0, Relaxed);
        self.searched.store(0, Relaxed);
    }

    pub fn read(&self) -> Progress {
        let [done, total, tabled, searched] =
            [&self.done, &self.total, &self.tabled, &self.searched]
                .map(|count| count.load(Relaxed));
        Progress {
            task: (total > 0).then_some((done, total)),
            tabled,
            searched,
        }
    }
}

/// How far a statement has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How much of the present loop is done, and its size, if that is known.
    pub task: Option<(u64, u64)>,
    tabled: u64,
    searched: u64,
}

impl Progress {
    /// A phrase such as "5000 values in a table".
    pub fn size_reached(&self) -> Option<String> {
        match (self.tabled, self.searched) {
            (0, 0) => None,
            (tabled, searched) if tabled >= searched => Some(format!("{tabled} values in a table")),
            (_, searched) => Some(format!("{searched} positions by search")),
        }
    }
}
