//! The clock behind `--timeout`.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::Stopper;

/// Stops the session when the time is up, unless it is dropped first.
pub struct Timer(Option<(Sender<()>, JoinHandle<()>)>);

impl Timer {
    pub fn start(limit: Duration, stopper: Stopper) -> Timer {
        let (cancel, cancelled) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            if cancelled.recv_timeout(limit) == Err(RecvTimeoutError::Timeout) {
                stopper.time_out();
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
