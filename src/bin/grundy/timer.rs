//! The clock behind `--timeout`, and the last resort when a computation cannot notice a stop.

use std::io::Write;
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use grundy::{Format, Stopper};

use crate::printer;

/// A short stretch of unwatched work gets this long to end.
const GRACE: Duration = Duration::from_millis(50);

/// Set once a stop may end the process, to the format for saying so.
static LAST_WORDS: OnceLock<Format> = OnceLock::new();

/// From now on a stop may end the process. That suits a run with nothing to keep or go back to.
pub fn allow_abandoning(format: Format) {
    LAST_WORDS.get_or_init(|| format);
}

/// Call after telling a computation to stop.
pub fn abandon_if_unheard(stopper: &Stopper) {
    let Some(&format) = LAST_WORDS.get().filter(|_| stopper.is_unwatched()) else {
        return;
    };
    std::thread::sleep(GRACE);
    if let Some(problem) = stopper.reason().filter(|_| stopper.is_unwatched()) {
        let status = problem.status();
        let _ = writeln!(
            std::io::stderr(),
            "{}",
            printer::diagnostic(problem, format)
        );
        std::process::exit(status.code().into());
    }
}

/// Stops the session when the time is up, unless it is dropped first.
pub struct Timer(Option<(Sender<()>, JoinHandle<()>)>);

impl Timer {
    pub fn start(limit: Duration, stopper: Stopper) -> Timer {
        let (cancel, cancelled) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            if cancelled.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                stopper.time_out();
                abandon_if_unheard(&stopper);
            }
        });
        Timer(Some((cancel, thread)))
    }
}

impl Drop for Timer {
    /// Waits for the thread, so that it cannot stop a later computation.
    fn drop(&mut self) {
        if let Some((cancel, thread)) = self.0.take() {
            drop(cancel);
            let _ = thread.join();
        }
    }
}
