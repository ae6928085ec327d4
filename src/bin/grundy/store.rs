//! The folder behind `--store`.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use grundy::{Diagnostic, Store};

use crate::complaints::complaint;
use crate::files::{Stamp, stamp};
use crate::saving::{self, Access};

pub struct Folder {
    path: PathBuf,
    complain: Box<dyn Fn(Diagnostic)>,
    /// One failure to save is enough to hear about.
    has_failed: Cell<bool>,
    /// Each file as it was when it was loaded.
    loaded: RefCell<HashMap<String, Stamp>>,
    /// The same for the damaged ones, which may be replaced however long they are.
    damaged: RefCell<HashMap<String, Stamp>>,
}

impl Folder {
    pub fn new(path: PathBuf, complain: impl Fn(Diagnostic) + 'static) -> Folder {
        Folder {
            path,
            complain: Box::new(complain),
            has_failed: Cell::new(false),
            loaded: RefCell::default(),
            damaged: RefCell::default(),
        }
    }
}

impl Store for Folder {
    fn load(&self, name: &str, fits: &dyn Fn(usize) -> bool) -> Option<Vec<u8>> {
        let path = self.path.join(name);
        self.loaded
            .borrow_mut()
            .insert(name.to_string(), stamp(&path));
        let details = path.metadata().ok()?;
        if !details.is_file() {
            self.reject(name, "it is not a plain file");
            return None;
        }
        details.len().try_into().ok().filter(|&size| fits(size))?;
        std::fs::read(path)
            .inspect_err(|error| self.reject(name, &error.to_string()))
            .ok()
    }

    fn save(
        &self,
        name: &str,
        write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
        holds_as_much: &dyn Fn(&mut dyn Read) -> bool,
    ) {
        let path = self.path.join(name);
        let is_wanted = || {
            !path.is_file()
                || self.damaged.borrow().get(name) == Some(&stamp(&path))
                || !File::open(&path).is_ok_and(|mut file| holds_as_much(&mut file))
        };
        if is_wanted()
            && let Err(error) = saving::replace_if(&path, Access::Unchanged, write, &is_wanted)
            && !self.has_failed.replace(true)
        {
            (self.complain)(error);
        }
    }

    fn reject(&self, name: &str, reason: &str) {
        self.damaged
            .borrow_mut()
            .extend(self.loaded.borrow_mut().remove_entry(name));
        let message = format!(
            "the saved table `{}` is damaged: {reason}",
            self.path.join(name).display()
        );
        (self.complain)(
            complaint(message)
                .with_help("it is not used; the values are worked out again")
                .into_warning(),
        );
    }
}
