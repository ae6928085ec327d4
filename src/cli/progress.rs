//! A progress bar on standard error, for work that has taken a second.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::Stopper;

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const MEASURED: &str = "{elapsed} [{bar:30}] {percent}%, about {eta} left; Ctrl-C stops";
const UNMEASURED: &str = "{spinner} working for {elapsed}; Ctrl-C stops";

#[derive(Default)]
struct State {
    /// When the present stretch of silent work began.
    since: Option<Instant>,
    /// With the size of the task that it shows, or 0.
    bar: Option<(ProgressBar, u64)>,
}

/// It shows nothing unless standard error is a terminal.
#[derive(Clone)]
pub struct Progress {
    state: Arc<Mutex<State>>,
    /// The thread that draws ends when the last of these is dropped.
    _alive: Sender<()>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn clear(&mut self) {
        if let Some((bar, _)) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn draw(&mut self, stopper: &Stopper) {
        let Some(elapsed) = self
            .since
            .map(|since| since.elapsed())
            .filter(|&elapsed| elapsed >= PATIENCE)
        else {
            return;
        };
        let (done, total) = stopper.progress().unwrap_or_default();
        if self
            .bar
            .as_ref()
            .is_some_and(|(bar, own)| *own != total || bar.position() > done)
        {
            self.clear();
        }
        let (bar, _) = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(if total > 0 { MEASURED } else { UNMEASURED });
            let bar = ProgressBar::new(total)
                .with_style(style.expect("the template is right").progress_chars("=> "));
            let bar = bar.with_elapsed(elapsed).with_position(done);
            bar.reset_eta();
            (bar, total)
        });
        bar.set_position(done);
        bar.tick();
    }
}

impl Progress {
    pub fn new(stopper: &Stopper) -> Progress {
        let ((alive, gone), state) = (mpsc::channel(), Arc::<Mutex<State>>::default());
        if std::io::stderr().is_terminal() {
            let (state, stopper) = (state.clone(), stopper.clone());
            std::thread::spawn(move || {
                while gone.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    lock(&state).draw(&stopper);
                }
            });
        }
        Progress {
            state,
            _alive: alive,
        }
    }

    /// Runs `work`, which writes to the terminal or waits for it, with no bar in the way.
    pub fn hidden<T>(&self, work: impl FnOnce() -> T) -> T {
        self.stop();
        let result = work();
        self.start();
        result
    }

    pub fn start(&self) {
        lock(&self.state).since = Some(Instant::now());
    }

    pub fn stop(&self) {
        let mut state = lock(&self.state);
        state.since = None;
        state.clear();
    }
}
