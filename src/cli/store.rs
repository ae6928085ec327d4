//! The folder behind `--store`.

use std::cell::Cell;
use std::io::{self, Write};
use std::path::PathBuf;

use super::files;
use crate::error::{Error, Result};
use crate::solve::Store;

pub struct Folder {
    path: PathBuf,
    complain: Box<dyn Fn(Error, Severity)>,
    /// One failure to save is enough to hear about.
    has_failed: Cell<bool>,
}

#[derive(PartialEq)]
pub enum Severity {
    Warning,
    Error,
}

impl Folder {
    pub fn new(path: PathBuf, complain: impl Fn(Error, Severity) + 'static) -> Folder {
        Folder {
            path,
            complain: Box::new(complain),
            has_failed: Cell::new(false),
        }
    }
}

impl Store for Folder {
    fn load(&self, name: &str, reserve: &dyn Fn(usize) -> Result<()>) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(name);
        let Ok(details) = path.metadata() else {
            return Ok(None);
        };
        if !details.is_file() {
            self.reject(name, "it is not a plain file");
            return Ok(None);
        }
        reserve(details.len().try_into().unwrap_or(usize::MAX))?;
        Ok(std::fs::read(path)
            .inspect_err(|error| self.reject(name, &error.to_string()))
            .ok())
    }

    fn save(&self, name: &str, write: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) {
        if let Err(error) = files::replace_with(&self.path.join(name), write)
            && !self.has_failed.replace(true)
        {
            (self.complain)(error, Severity::Error);
        }
    }

    fn reject(&self, name: &str, reason: &str) {
        let message = format!(
            "the saved table `{}` is damaged: {reason}",
            self.path.join(name).display()
        );
        (self.complain)(
            Error::input(message).help("it is not used; the values are worked out again"),
            Severity::Warning,
        );
    }
}
