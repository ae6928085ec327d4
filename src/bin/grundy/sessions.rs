//! Sessions as the options ask for them, on any thread.

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use grundy::{Diagnostic, Session, Settings, Status, Stopper};
use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

use crate::arguments::Options;
use crate::complaints::{Result, complaint};
use crate::progress::Indicator;
use crate::store::Folder;
use crate::watch::Watched;
use crate::{files, printer};

#[derive(Clone)]
pub struct Sessions {
    pub watched: Watched,
    options: Options,
    memory_limit: usize,
    memory_meter: fn() -> usize,
    progress: Indicator,
    has_lost_a_table: Arc<AtomicBool>,
}

/// On a small machine, or in a small container, half of what there is.
fn default_memory() -> usize {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
    );
    let Some(mut system) = system.ok().filter(|system| system.total_memory() > 0) else {
        return Settings::default().memory_limit;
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
        .fold(Settings::default().memory_limit, usize::min)
}

impl Sessions {
    pub fn new(options: &Options, memory_meter: fn() -> usize, progress: Indicator) -> Sessions {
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
            crate::saving::sweep_drafts(path);
            std::fs::create_dir_all(path).map_err(|error| {
                complaint(format!(
                    "cannot use `{}` as a store: {error}",
                    path.display()
                ))
                .with_help("name a folder that can be written")
            })
        };
        self.options.store.iter().try_for_each(make)
    }

    pub fn settings(&self, stopper: &Stopper, max_heap: Option<usize>) -> Settings {
        let watched = self.watched.clone();
        let import = move |importer: &str, path: &str| {
            let path = files::beside(importer, path);
            watched.add(path.clone());
            files::import(&path)
        };
        let mut settings = Settings::default();
        (settings.misere, settings.max_heap) = (self.options.misere, max_heap);
        (settings.memory_limit, settings.memory_meter) =
            (self.memory_limit, Some(self.memory_meter));
        settings.loader = Some(Box::new(import));
        settings.stopper = stopper.clone();
        settings.seed = self.options.seed.unwrap_or(settings.seed);
        if let Some(path) = self.options.store.clone() {
            let sessions = self.clone();
            settings.store = Some(Rc::new(Folder::new(path, move |found| {
                sessions.complain(found)
            })));
        }
        settings
    }

    fn complain(&self, found: Diagnostic) {
        self.has_lost_a_table
            .fetch_or(found.status() != Status::Success, Ordering::Relaxed);
        let text = printer::diagnostic(found, self.options.format());
        let _ = self
            .progress
            .hidden(|| writeln!(std::io::stderr(), "{text}"));
    }

    /// What `--verbose` adds.
    pub fn methods(&self, session: &Session) -> Vec<String> {
        let methods = if self.options.verbose {
            session.methods()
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
