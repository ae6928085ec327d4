//! Reading rule files.

use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::{Import, Stopper, limits};

fn read(source: impl Read) -> std::result::Result<String, String> {
    let mut bytes = Vec::new();
    source
        .take(limits::SOURCE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(reason)?;
    if bytes.len() > limits::SOURCE_BYTES {
        return Err(format!(
            "it is larger than the limit of {} MB",
            limits::SOURCE_BYTES >> 20
        ));
    }
    String::from_utf8(bytes).map_err(|_| {
        "it is not UTF-8 text; save it as plain text with the encoding UTF-8".to_string()
    })
}

fn read_path(path: &Path) -> std::result::Result<String, String> {
    read(std::fs::File::open(path).map_err(reason)?)
}

fn reason(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_string(),
        io::ErrorKind::IsADirectory => "it is a folder".to_string(),
        _ => error.to_string(),
    }
}

/// The name and text of a file, or of standard input for `-`.
pub fn read_argument(path: &str, stopper: &Stopper) -> Result<(String, String)> {
    let (name, text) = match path {
        "-" => ("<input>", read_input(stopper)?),
        _ => (path, read_path(Path::new(path))),
    };
    let text = text.map_err(|reason| Error::input(format!("cannot read `{name}`: {reason}")))?;
    Ok((name.to_string(), text))
}

/// Reads on another thread, so that Ctrl-C and the time limit work while input is awaited.
fn read_input(stopper: &Stopper) -> Result<std::result::Result<String, String>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(read(io::stdin().lock())));
    let budget = Budget::new(stopper.clone(), usize::MAX, || 0);
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => budget.check()?,
            other => return Ok(other.unwrap_or_else(|error| Err(error.to_string()))),
        }
    }
}

pub fn import(importer: &str, path: &str) -> std::result::Result<Import, String> {
    let path = Path::new(importer)
        .parent()
        .unwrap_or(Path::new(""))
        .join(path);
    Ok(Import {
        text: read_path(&path)?,
        identity: path
            .canonicalize()
            .unwrap_or_else(|_| path.clone())
            .display()
            .to_string(),
        name: path.display().to_string(),
    })
}
