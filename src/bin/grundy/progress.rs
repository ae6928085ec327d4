//! A progress bar on standard error, for work that has taken a second.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use grundy::Stopper;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const CENTURY: f64 = 3.2e9;
const MEASURED: &str = "{elapsed} [{bar:20}] {percent}%{wide_msg}";
const UNMEASURED: &str = "{spinner} working for {elapsed}{wide_msg}";

#[derive(Default)]
struct State {
    /// When the present stretch of silent work began.
    since: Option<Instant>,
    bar: Option<ProgressBar>,
    pace: Option<Pace>,
}

/// How the present task has got on.
struct Pace {
    total: u64,
    began: Instant,
    /// Seconds since it began, and how much was done by then.
    samples: Vec<(f64, u64)>,
}

/// A later value often costs more than an earlier one, so time is taken to grow as a power of what
/// is done. The power comes from the second half of the time so far.
fn seconds_left(samples: &[(f64, u64)], total: u64) -> Option<f64> {
    let &(now, done) = samples.last().filter(|(_, done)| *done > 0)?;
    let &(then, earlier) = samples.iter().rfind(|(time, _)| *time <= now / 2.0)?;
    let power = match earlier > 0 && earlier < done && then > 0.0 {
        true => ((now / then).ln() / (done as f64 / earlier as f64).ln()).clamp(1.0, 3.0),
        false => 1.0,
    };
    Some(now * ((total as f64 / done as f64).powf(power) - 1.0).max(0.0))
}

/// It shows nothing unless standard error is a terminal.
#[derive(Clone)]
pub struct Indicator {
    state: Arc<Mutex<State>>,
    /// The thread that draws ends when the last of these is dropped.
    _alive: Sender<()>,
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn sample(&mut self, done: u64, total: u64) -> Option<f64> {
        let is_over = |pace: &mut Pace| {
            pace.total != total || pace.samples.last().is_some_and(|&(_, last)| last > done)
        };
        if self.pace.take_if(is_over).is_some() {
            self.clear();
        }
        let pace = self.pace.get_or_insert_with(|| Pace {
            total,
            began: Instant::now(),
            samples: Vec::new(),
        });
        let time = pace.began.elapsed().as_secs_f64();
        // Samples thin out, so that a run of days keeps few.
        if pace
            .samples
            .last()
            .is_none_or(|&(last, _)| time > last * 1.01)
        {
            pace.samples.push((time, done));
        }
        seconds_left(&pace.samples, total).filter(|_| total > 0)
    }

    fn draw(&mut self, stopper: &Stopper) {
        let (done, total) = stopper.progress().task.unwrap_or_default();
        let left = self.sample(done, total);
        let Some(elapsed) = self
            .since
            .map(|since| since.elapsed())
            .filter(|&elapsed| elapsed >= PATIENCE)
        else {
            return;
        };
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template(if total > 0 { MEASURED } else { UNMEASURED });
            ProgressBar::new(total)
                .with_style(style.expect("the template is right").progress_chars("=> "))
                .with_elapsed(elapsed)
        });
        let estimate = left.map(|seconds| match seconds < CENTURY {
            true => format!(
                "about {} left",
                HumanDuration(Duration::from_secs_f64(seconds))
            ),
            false => "centuries left".to_string(),
        });
        let news = estimate.or_else(|| stopper.progress().size_reached());
        bar.set_message(match news {
            Some(news) => format!(", {news}; Ctrl-C stops"),
            None => "; Ctrl-C stops".to_string(),
        });
        bar.set_position(done);
        bar.tick();
    }
}

impl Indicator {
    pub fn new(stopper: &Stopper) -> Indicator {
        let ((alive, gone), state) = (mpsc::channel(), Arc::<Mutex<State>>::default());
        if std::io::stderr().is_terminal() {
            let (state, stopper) = (state.clone(), stopper.clone());
            std::thread::spawn(move || {
                while gone.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    lock(&state).draw(&stopper);
                }
            });
        }
        Indicator {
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

#[cfg(test)]
mod tests {
    use super::seconds_left;

    #[test]
    fn the_estimate_follows_the_growth() {
        let linear = [(1.0, 100), (2.0, 200), (4.0, 400)];
        assert_eq!(seconds_left(&linear, 1000).map(f64::round), Some(6.0));
        let quadratic = [(1.0, 100), (4.0, 200), (16.0, 400)];
        assert_eq!(seconds_left(&quadratic, 1000).map(f64::round), Some(84.0));
        assert_eq!(seconds_left(&[(1.0, 0), (2.0, 0)], 1000), None);
    }
}
