//! What a computation may spend. Every long loop reports here, and so can be stopped.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

use crate::assumptions::Assumptions;
use crate::error::{Error, ErrorKind, Result};
use crate::gauge::Gauge;
use crate::{Diagnostic, Progress, limits};

pub use crate::gauge::Task;

const STEPS_BETWEEN_CHECKS: u64 = 2048;
const STEPS_BETWEEN_REPORTS: u64 = 1 << 18;

const RUNNING: u8 = 0;
const INTERRUPTED: u8 = 1;
const TIMED_OUT: u8 = 2;

/// Stops a session's computation from another thread or a signal handler.
#[derive(Clone, Debug, Default)]
pub struct Stopper(Arc<Shared>);

/// What a computation shares with the thread that watches it.
#[derive(Debug, Default)]
struct Shared {
    state: AtomicU8,
    /// The computation is in code that cannot look at `state`.
    is_unwatched: AtomicBool,
    gauge: Gauge,
}

impl Stopper {
    /// Stops as Ctrl-C does.
    pub fn interrupt(&self) {
        self.0.state.store(INTERRUPTED, Ordering::Relaxed);
    }

    /// Stops because the time is up.
    pub fn time_out(&self) {
        let _ =
            self.0
                .state
                .compare_exchange(RUNNING, TIMED_OUT, Ordering::Relaxed, Ordering::Relaxed);
    }

    /// How far the computation has got.
    pub fn progress(&self) -> Progress {
        self.0.gauge.read()
    }

    /// Why the computation must stop, if it has been told to.
    pub fn reason(&self) -> Option<Diagnostic> {
        self.error().map(Diagnostic::from)
    }

    fn error(&self) -> Option<Error> {
        match self.0.state.load(Ordering::Relaxed) {
            INTERRUPTED => Some(interrupted()),
            TIMED_OUT => {
                let error = Error::new(ErrorKind::Timeout, "the time limit was reached");
                Some(match self.progress().size_reached() {
                    Some(size) => error.help(format!("it had got to {size}")),
                    None => error,
                })
            }
            _ => None,
        }
    }

    /// Whether the computation is in work that cannot notice a stop, such as parsing or sorting.
    /// A program that must stop on time can then only end itself.
    pub fn is_unwatched(&self) -> bool {
        self.0.is_unwatched.load(Ordering::SeqCst)
    }

    /// Runs such work, unless it is time to stop already.
    pub fn unwatched<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let was_unwatched = self.0.is_unwatched.swap(true, Ordering::SeqCst);
        let result = self.error().is_none().then(work);
        self.0.is_unwatched.store(was_unwatched, Ordering::SeqCst);
        result
    }

    /// Lets the session compute again.
    pub fn reset(&self) {
        self.0.state.store(RUNNING, Ordering::Relaxed);
    }
}

/// Hears how far a computation has got, about once a millisecond and on the same thread.
/// `Break` interrupts the present call of the session.
pub type Observer = Box<dyn FnMut(Progress) -> ControlFlow<()>>;

pub struct Budget {
    pub observer: RefCell<Option<Observer>>,
    next_report: Cell<u64>,
    /// The observer has asked for a stop.
    is_called_off: Cell<bool>,
    /// The loops that were cut short on trust.
    pub assumptions: Assumptions,
    stopper: Stopper,
    memory_limit: usize,
    /// Bytes that the process holds. Without a meter, each structure is limited on its own.
    meter: fn() -> usize,
    steps: Cell<u64>,
    next_check: Cell<u64>,
    step_limit: Cell<u64>,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::new(Stopper::default(), limits::DEFAULT_MEMORY, || 0)
    }
}

impl Budget {
    /// A fresh budget with the same limits and the same stopper.
    pub fn sibling(&self) -> Budget {
        Budget::new(self.stopper.clone(), self.memory_limit, self.meter)
    }

    pub fn new(stopper: Stopper, memory_limit: usize, meter: fn() -> usize) -> Budget {
        Budget {
            observer: RefCell::default(),
            next_report: Cell::new(0),
            is_called_off: Cell::new(false),
            assumptions: Assumptions::default(),
            stopper,
            memory_limit,
            meter,
            steps: Cell::new(0),
            next_check: Cell::new(0),
            step_limit: Cell::new(u64::MAX),
        }
    }

    /// Counts work. A step is a few nanoseconds, such as looking at one option.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<()> {
        let total = self.steps.get().wrapping_add(steps);
        self.steps.set(total);
        if total >= self.next_check.get() {
            self.check()
        } else {
            Ok(())
        }
    }

    pub fn task(&self, total: u64) -> Task<'_> {
        self.stopper.0.gauge.task(total)
    }

    /// The task of filling a table from `first` cells to `end`.
    pub fn filling(&self, first: u64, end: u64) -> Task<'_> {
        self.stopper.0.gauge.filling(first, end)
    }

    #[inline]
    pub fn count_position(&self) {
        self.stopper.0.gauge.count_position();
    }

    /// Forgets that the observer stopped an earlier call.
    pub fn begin_call(&self) {
        self.is_called_off.set(false);
    }

    /// Starts the counts of progress afresh.
    pub fn begin_statement(&self) {
        self.stopper.0.gauge.clear();
        self.next_report.set(0);
    }

    pub fn unwatched<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        self.stopper
            .unwatched(work)
            .ok_or_else(|| self.stopper.error().unwrap_or_else(interrupted))
    }

    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    /// What the present attempt still allows.
    pub fn steps_left(&self) -> u64 {
        self.step_limit.get().saturating_sub(self.steps.get())
    }

    /// Fails at once if work of this size would outlast the present attempt.
    pub fn foresee(&self, steps: u64) -> Result<()> {
        if self.steps.get().saturating_add(steps) > self.step_limit.get() {
            return Err(out_of_effort());
        }
        Ok(())
    }

    #[cold]
    pub fn check(&self) -> Result<()> {
        if self.steps.get() >= self.next_report.get()
            && !self.is_called_off.get()
            && let Some(observer) = &mut *self.observer.borrow_mut()
        {
            self.next_report
                .set(self.steps.get() + STEPS_BETWEEN_REPORTS);
            self.is_called_off
                .set(observer(self.stopper.progress()).is_break());
        }
        self.stopper
            .error()
            .or_else(|| self.is_called_off.get().then(interrupted))
            .map_or(Ok(()), Err)?;
        self.foresee(0)?;
        self.next_check.set(self.steps.get() + STEPS_BETWEEN_CHECKS);
        self.reserve(0)
    }

    /// Runs `work` for about `steps` steps at most; `None` means that they ran out.
    pub fn attempt<T>(&self, steps: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let outer = self.step_limit.get();
        let inner = self.steps.get().saturating_add(steps);
        self.step_limit.set(inner.min(outer));
        let result = work();
        self.step_limit.set(outer);
        match result {
            Err(error) if error.kind == ErrorKind::Effort && inner < outer => Ok(None),
            other => other.map(Some),
        }
    }

    /// Whether this much would fit if nothing else were held.
    pub fn could_hold(&self, bytes: usize) -> bool {
        bytes <= self.memory_limit
    }

    pub fn has_room(&self, bytes: usize) -> bool {
        (self.meter)().saturating_add(bytes) <= self.memory_limit
    }

    /// Fails unless this many more bytes fit.
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        if self.has_room(bytes) {
            return Ok(());
        }
        let message = format!(
            "this needs more than the memory limit of {} MB",
            self.memory_limit >> 20
        );
        Err(Error::new(ErrorKind::Memory, message))
    }

    /// Makes room for `extra` more items, if the limit allows it.
    #[inline]
    pub fn grow<T>(&self, items: &mut Vec<T>, extra: usize) -> Result<()> {
        if items.capacity() - items.len() < extra {
            let wanted = extra.max(items.len() / 2).max(4);
            self.reserve(wanted.saturating_mul(size_of::<T>()))?;
            items.reserve_exact(wanted);
        }
        Ok(())
    }

    #[inline]
    pub fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<()> {
        self.grow(items, 1)?;
        items.push(item);
        Ok(())
    }

    /// Call before adding to a hash table, which doubles when it is full.
    #[inline]
    pub fn before_insert(&self, len: usize, capacity: usize, entry_bytes: usize) -> Result<()> {
        if len == capacity {
            self.reserve(capacity * (entry_bytes + 1) * 7 / 3)?;
        }
        Ok(())
    }
}

fn out_of_effort() -> Error {
    Error::new(ErrorKind::Effort, "this takes too much work")
}

fn interrupted() -> Error {
    Error::new(ErrorKind::Interrupted, "interrupted")
}
