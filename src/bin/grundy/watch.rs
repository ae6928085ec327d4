//! `grundy run --watch`.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use grundy::Status;

use crate::complaints::{complaint, is_interrupted};
use crate::files::{Stamp, stamp};
use crate::program::Program;

/// Looking at the files works with every editor and file system, however they save.
const PAUSE: Duration = Duration::from_millis(80);

/// The files that have been read, each as it was then.
#[derive(Clone, Default)]
pub struct Watched(Arc<Mutex<BTreeMap<PathBuf, Stamp>>>);

impl Watched {
    pub fn add(&self, path: PathBuf) {
        let stamp = stamp(&path);
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(path, stamp);
    }

    fn has_changed(&self) -> bool {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .any(|(path, old)| stamp(path) != *old)
    }
}

impl Program {
    pub fn watch(&mut self, paths: &[String]) -> Status {
        if let Some(missing) = paths
            .iter()
            .find(|path| !std::path::Path::new(path).is_file())
        {
            return self.printer.complain(complaint(format!(
                "cannot watch `{missing}`: there is no such file"
            )));
        }
        self.is_watching = true;
        loop {
            self.sessions.watched = Watched::default();
            paths
                .iter()
                .for_each(|path| self.sessions.watched.add(path.into()));
            self.printer.restart();
            if std::io::stdout().is_terminal() {
                self.printer.line("\x1b[2J\x1b[H");
            }
            if !self.run_until_saved(paths) {
                return if self.printer.is_closed() {
                    Status::Success
                } else {
                    Status::Interrupted
                };
            }
            // An editor may save in several steps.
            std::thread::sleep(PAUSE);
            self.stopper.reset();
        }
    }

    /// A save also ends a run that is still going. False after Ctrl-C.
    fn run_until_saved(&mut self, paths: &[String]) -> bool {
        let (watched, stopper, is_over) = (
            self.sessions.watched.clone(),
            self.stopper.clone(),
            AtomicBool::new(false),
        );
        std::thread::scope(|scope| {
            let watcher = scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) && !is_interrupted(&stopper) {
                    if watched.has_changed() {
                        stopper.interrupt();
                        return true;
                    }
                    std::thread::sleep(PAUSE);
                }
                false
            });
            let timer = self.timer();
            let status = self.run_files(paths, false).status;
            drop(timer);
            is_over.store(self.printer.is_closed(), Ordering::Relaxed);
            if status != Status::Interrupted && !self.printer.is_closed() {
                self.printer.note("Watching for changes; Ctrl-C stops.");
            }
            self.printer
                .progress
                .hidden(|| watcher.join().unwrap_or(false))
        })
    }
}
