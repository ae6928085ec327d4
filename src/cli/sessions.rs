//! Sessions as the options ask for them, on any thread.

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use super::arguments::Options;
use super::progress::Progress;
use super::store::{Folder, Severity};
use super::watch::Watched;
use super::{files, printer};
use crate::error::{Error, Result};
use crate::interpret::Problem;
use crate::{Answer, Session, Settings, Status, Stopper, limits};

#[derive(Clone)]
pub struct Sessions {
    pub watched: Watched,
    options: Options,
    memory_limit: usize,
    memory_meter: fn() -> usize,
    progress: Progress,
    has_lost_a_table: Arc<AtomicBool>,
}

/// On a small machine, or in a small container, half of what there is.
fn default_memory() -> usize {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    let Some(mut system) = system.ok().filter(|system| system.total_memory() > 0) else {
        return limits::DEFAULT_MEMORY;
    };
    // A job or a service has a cgroup of its own, inside that of the machine or the container.
    let own_cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[pid]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(pid)?.cgroup_limits()
    });
    let totals = [
        Some(system.total_memory()),
        own_cgroup
            .or_else(|| system.cgroup_limits())
            .map(|limits| limits.total_memory),
    ];
    totals
        .into_iter()
        .flatten()
        .filter_map(|total| usize::try_from(total / 2).ok())
        .fold(limits::DEFAULT_MEMORY, usize::min)
}

impl Sessions {
    pub fn new(options: &Options, memory_meter: fn() -> usize, progress: Progress) -> Sessions {
        Sessions {
            watched: Watched::default(),
            options: options.clone(),
            memory_limit: options.memory.unwrap_or_else(default_memory),
            memory_meter,
            progress,
            has_lost_a_table: Arc::default(),
        }
    }

    pub fn make_store(&self) -> Result<()> {
        let make = |path: &PathBuf| {
            super::saving::sweep_drafts(path);
            std::fs::create_dir_all(path).map_err(|error| {
                Error::input(format!(
                    "cannot use `{}` as a store: {error}",
                    path.display()
                ))
                .help("name a folder that can be written")
            })
        };
        self.options.store.iter().try_for_each(make)
    }

    pub fn open(&self, stopper: &Stopper) -> Session {
        let watched = self.watched.clone();
        let import = move |importer: &str, path: &str| {
            let path = files::beside(importer, path);
            watched.add(path.clone());
            files::import(&path)
        };
        let mut session = Session::new(Settings {
            misere: self.options.misere,
            memory_limit: self.memory_limit,
            memory_meter: Some(self.memory_meter),
            loader: Some(Box::new(import)),
            stopper: stopper.clone(),
        });
        if let Some(path) = self.options.store.clone() {
            let sessions = self.clone();
            session
                .engine
                .keep_tables_in(Rc::new(Folder::new(path, move |error, severity| {
                    sessions.complain(error, severity)
                })));
        }
        session
    }

    fn complain(&self, error: Error, severity: Severity) {
        self.has_lost_a_table
            .fetch_or(severity == Severity::Error, Ordering::Relaxed);
        let answer = Answer::from(Problem {
            error,
            is_warning: severity == Severity::Warning,
            statement: None,
        });
        let _ = self.progress.hidden(|| {
            writeln!(
                std::io::stderr(),
                "{}",
                printer::diagnostic(&answer, self.options.format)
            )
        });
    }

    /// What `--verbose` adds.
    pub fn methods(&self, session: &Session) -> Vec<String> {
        let methods = if self.options.verbose {
            session.engine.methods()
        } else {
            Vec::new()
        };
        methods
            .iter()
            .map(|method| format!("method for {method}"))
            .collect()
    }

    /// The worst that has happened to the store.
    pub fn status(&self) -> Status {
        if self.has_lost_a_table.load(Ordering::Relaxed) {
            Status::BadInput
        } else {
            Status::Success
        }
    }
}
