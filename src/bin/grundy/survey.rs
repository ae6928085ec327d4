//! `grundy period` on many games: one row for each, in their order, worked out on several threads.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use grundy::answer::{Body, Cause};
use grundy::{Answer, Diagnostic, Format, Request, Session, Status, Stopper};
use itertools::Itertools;

use crate::complaints::{complaint, is_interrupted};
use crate::program::Program;
use crate::sessions::Sessions;
use crate::timer::Timer;
use crate::{COMMAND_LINE, STACK_BYTES, files, game_argument, printer};

/// How often the main thread looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(20);

/// A game, or why the list could not be read.
type Listed = Result<String, String>;

/// What one game has to say.
#[derive(Default)]
struct Row {
    text: Option<String>,
    notes: Vec<String>,
    status: Status,
}

struct Worker {
    games: Arc<Mutex<Receiver<(usize, Listed)>>>,
    rows: Sender<(usize, Row)>,
    /// How many workers are in the middle of a game.
    busy: Arc<AtomicUsize>,
    sessions: Sessions,
    stopper: Stopper,
    format: Format,
    timeout: Option<Duration>,
    max_heap: Option<usize>,
}

impl Worker {
    fn work(self) {
        let next = || {
            self.games
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .recv()
                .ok()
        };
        while let Some((place, game)) = next() {
            self.busy.fetch_add(1, Ordering::SeqCst);
            let is_over =
                is_interrupted(&self.stopper) || self.rows.send((place, self.row(&game))).is_err();
            self.busy.fetch_sub(1, Ordering::SeqCst);
            if is_over {
                break;
            }
            // The main thread repeats an interruption for as long as anybody is busy.
            self.stopper.reset();
        }
    }

    fn row(&self, game: &Listed) -> Row {
        let game = match game {
            Ok(game) => game,
            Err(reason) => {
                let problem = complaint(format!("cannot read the list of games: {reason}"));
                return Row {
                    text: None,
                    status: problem.status(),
                    notes: vec![printer::diagnostic(problem, self.format)],
                };
            }
        };
        let (mut row, mut session) = (
            Row::default(),
            Session::new(self.sessions.settings(&self.stopper, self.max_heap)),
        );
        let _timer = self
            .timeout
            .map(|limit| Timer::start(limit, self.stopper.clone()));
        let mut listener = |answer: Answer| {
            match answer.body {
                Body::Period(period) => {
                    row.text = Some(
                        Answer::from(Body::Survey {
                            input: game.clone(),
                            period,
                        })
                        .render(printer::style(self.format)),
                    )
                }
                Body::Diagnostic(found) => row.notes.push(printer::diagnostic(found, self.format)),
                _ => {}
            }
            ControlFlow::Continue(())
        };
        let status = match game_argument::resolve(game, &mut session, &mut listener) {
            Ok(game) => {
                session
                    .ask(COMMAND_LINE, Request::Period, &game, listener)
                    .status
            }
            Err(status) => status,
        };
        row.notes.extend(self.sessions.methods(&session));
        Row { status, ..row }
    }
}

/// The games, of which `-` stands for each line of standard input that is not blank or a comment.
fn listed(games: Vec<String>) -> impl Iterator<Item = Listed> {
    games.into_iter().flat_map(|game| {
        let is_input = game == "-";
        let lines = std::iter::from_fn(move || is_input.then(files::next_input_line)?)
            .take_while_inclusive(Result::is_ok);
        lines
            .map_ok(|line| {
                line.split('#')
                    .next()
                    .unwrap_or_default()
                    .trim()
                    .to_string()
            })
            .filter_ok(|line| !line.is_empty())
            .chain((!is_input).then_some(Ok(game)))
    })
}

impl Program {
    pub fn survey(&mut self, games: Vec<String>, max_heap: Option<usize>) -> Status {
        let format = self.printer.format;
        if let Err(error) = self.printer.begin_survey() {
            return self.printer.complain(error);
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let most = if games.iter().any(|game| game == "-") {
            usize::MAX
        } else {
            games.len()
        };
        let stoppers: Vec<Stopper> = (0..self
            .options
            .threads
            .map_or_else(cores, usize::from)
            .min(most))
            .map(|_| Stopper::default())
            .collect();
        let ((queue, queued), (rows, finished)) = (mpsc::sync_channel(0), mpsc::channel());
        // Threads are left to end with the program, since one may be waiting for input.
        std::thread::spawn(move || {
            listed(games)
                .enumerate()
                .try_for_each(|game| queue.send(game))
        });
        let (games, busy) = (Arc::new(Mutex::new(queued)), Arc::<AtomicUsize>::default());
        for stopper in &stoppers {
            let worker = Worker {
                games: games.clone(),
                rows: rows.clone(),
                busy: busy.clone(),
                sessions: self.sessions.clone(),
                stopper: stopper.clone(),
                timeout: self.options.timeout,
                format,
                max_heap,
            };
            if let Err(error) = std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn(|| worker.work())
            {
                return self.printer.complain(
                    Diagnostic::error(Cause::Limit, format!("cannot start a thread: {error}"))
                        .with_help("ask for fewer with `--threads`"),
                );
            }
        }
        drop(rows);
        self.print_rows(&finished, &stoppers, &busy)
    }

    fn print_rows(
        &mut self,
        finished: &Receiver<(usize, Row)>,
        stoppers: &[Stopper],
        busy: &AtomicUsize,
    ) -> Status {
        let (mut waiting, mut printed, mut status) = (BTreeMap::new(), 0, Status::Success);
        while !self.printer.is_closed() {
            let is_interrupted = is_interrupted(&self.stopper);
            if is_interrupted {
                stoppers.iter().for_each(Stopper::interrupt);
                status = Status::Interrupted;
            }
            match finished.recv_timeout(PATIENCE) {
                Ok((place, row)) => drop(waiting.insert(place, row)),
                // A game that was stopped may still be saving its table.
                Err(RecvTimeoutError::Timeout)
                    if !is_interrupted || busy.load(Ordering::SeqCst) > 0 => {}
                Err(_) => break,
            }
            while let Some(row) = waiting.remove(&printed) {
                row.notes.iter().for_each(|note| self.printer.note(note));
                row.text.iter().for_each(|text| self.printer.line(text));
                (printed, status) = (printed + 1, status.max(row.status));
            }
        }
        status
    }
}
