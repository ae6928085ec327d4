//! What a session needs from a browser: a clock, a memory limit and files.

use std::alloc::System;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::rc::Rc;

use cap::Cap;
use grundy::{Import, Progress, Session, Settings};
use wasm_bindgen::prelude::wasm_bindgen;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// A browser's heap never shrinks, and can grow to twice what is in use.
const MEMORY_LIMIT: usize = 512 << 20;
const MUCH_MEMORY: usize = 64 << 20;
const MILLISECONDS_BETWEEN_REPORTS: f64 = 150.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(share: Option<f64>, reached: Option<String>);
}

pub fn holds_much() -> bool {
    ALLOCATOR.allocated() > MUCH_MEMORY
}

#[derive(Clone, Default)]
pub struct Surroundings(Rc<Shared>);

#[derive(Default)]
struct Shared {
    files: RefCell<BTreeMap<String, String>>,
    deadline: Cell<Option<f64>>,
    is_overdue: Cell<bool>,
    next_report: Cell<f64>,
}

impl Shared {
    fn observe(&self, progress: Progress) -> ControlFlow<()> {
        let time = now();
        if time >= self.next_report.get() {
            self.next_report.set(time + MILLISECONDS_BETWEEN_REPORTS);
            report_progress(
                progress
                    .task
                    .map(|(done, total)| done as f64 / total as f64),
                progress.size_reached(),
            );
        }
        self.is_overdue
            .set(self.deadline.get().is_some_and(|deadline| time > deadline));
        if self.is_overdue.get() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    /// The page has no folders, so only the end of a path counts.
    fn import(&self, path: &str) -> Result<Import, String> {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_string();
        let text = self
            .files
            .borrow()
            .get(&name)
            .cloned()
            .ok_or("none of your files has that name; open it here first")?;
        Ok(Import {
            identity: name.clone(),
            name,
            text,
        })
    }
}

impl Surroundings {
    pub fn session(&self) -> Session {
        let (mut settings, watcher, reader) = (Settings::default(), self.0.clone(), self.0.clone());
        settings.memory_limit = MEMORY_LIMIT;
        settings.memory_meter = Some(|| ALLOCATOR.allocated());
        settings.observer = Some(Box::new(move |progress| watcher.observe(progress)));
        settings.loader = Some(Box::new(move |_, path| reader.import(path)));
        settings.in_pieces = true;
        Session::new(settings)
    }

    pub fn set_files(&self, files: BTreeMap<String, String>) {
        self.0.files.replace(files);
    }

    /// In milliseconds from now.
    pub fn set_deadline(&self, deadline: Option<f64>) {
        self.0.deadline.set(deadline.map(|allowed| now() + allowed));
        self.0.is_overdue.set(false);
        self.0.next_report.set(now() + MILLISECONDS_BETWEEN_REPORTS);
    }

    pub fn is_overdue(&self) -> bool {
        self.0.is_overdue.get()
    }
}
