//! Finding and reading rule files.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use grundy::{Import, Session, Stopper};

use crate::complaints::{Result, complaint};
use crate::encoding;

fn read(source: impl Read) -> Result<String, String> {
    let mut bytes = Vec::new();
    source
        .take(Session::LONGEST_TEXT as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(reason)?;
    if bytes.len() > Session::LONGEST_TEXT {
        return Err(format!(
            "it is larger than the limit of {} MB",
            Session::LONGEST_TEXT >> 20
        ));
    }
    encoding::decode(&bytes)
}

/// The next line of standard input, as soon as it has come, so that another program can converse with this one.
pub fn next_input_line() -> Option<Result<String, String>> {
    static DECODED: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());
    let mut decoded = DECODED.lock().unwrap_or_else(PoisonError::into_inner);
    if decoded.is_empty() {
        let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
        let text = match (&mut input)
            .take(Session::LONGEST_TEXT as u64 + 1)
            .read_until(b'\n', &mut bytes)
        {
            Ok(0) => return None,
            Ok(_) if encoding::utf16(&bytes).is_some() => read(bytes.chain(input)),
            Ok(_) => read(&bytes[..]),
            Err(error) => Err(reason(error)),
        };
        match text {
            Ok(text) => decoded.extend(text.lines().map(String::from)),
            Err(reason) => return Some(Err(reason)),
        }
    }
    Some(Ok(decoded.pop_front().unwrap_or_default()))
}

fn read_path(path: &Path) -> Result<String, String> {
    read(std::fs::File::open(path).map_err(reason)?)
}

pub fn reason(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_string(),
        io::ErrorKind::IsADirectory => "it is a folder".to_string(),
        _ => error.to_string(),
    }
}

/// The name and text of a file, or of standard input for `-`.
pub fn read_argument(path: &str, stopper: &Stopper) -> Result<(String, String)> {
    let (name, text) = match path {
        "-" => ("<input>", awaited(stopper, || read(io::stdin().lock()))?),
        _ if Path::new(path).is_file() => (path, read_path(Path::new(path))),
        _ => {
            let owned = PathBuf::from(path);
            (path, awaited(stopper, move || read_path(&owned))?)
        }
    };
    let text = text.map_err(|reason| complaint(format!("cannot read `{name}`: {reason}")))?;
    Ok((name.to_string(), text))
}

/// Waits on another thread, so that Ctrl-C and the time limit work while input is awaited.
pub fn awaited<T: Send + 'static>(
    stopper: &Stopper,
    read: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(read()));

    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => stopper.reason().map_or(Ok(()), Err)?,
            other => {
                return other.map_err(|error| complaint(format!("cannot read the input: {error}")));
            }
        }
    }
}

/// The path itself, or for a folder, every rule file in it and below it.
pub fn rule_files(path: &str) -> Result<Vec<String>> {
    if !Path::new(path).is_dir() {
        return Ok(vec![path.to_string()]);
    }
    let is_hidden = |path: &Path| {
        path.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let is_visible = |entry: &walkdir::DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let is_rule_file = |path: &Path| {
        let name = path.to_string_lossy().to_lowercase();
        name.ends_with(".game") || name.ends_with(".game.txt")
    };
    let mut found: Vec<String> = Vec::new();
    for entry in walkdir::WalkDir::new(path)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_visible)
    {
        let wanted = match &entry {
            Ok(entry) => Some(entry.path()).filter(|path| path.is_file() && is_rule_file(path)),
            // A link back up leads only to files that are found anyway.
            Err(error) if error.loop_ancestor().is_some() => None,
            // What may have held rules is listed, so that reading it fails in plain sight.
            Err(error) => error.path().filter(|path| {
                !is_hidden(path)
                    && (is_rule_file(path) || path.extension().is_none() || path.is_dir())
            }),
        };
        found.extend(wanted.map(|path| path.display().to_string()));
    }
    found.sort_by(|a, b| Path::new(a).cmp(Path::new(b)));
    match found.is_empty() {
        true => Err(
            complaint(format!("the folder `{path}` holds no .game file"))
                .with_help("name the files themselves if they end otherwise"),
        ),
        false => Ok(found),
    }
}

/// It changes whenever the file is written.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let details = std::fs::metadata(path).ok()?;
    Some((details.modified().ok()?, details.len()))
}

pub fn beside(importer: &str, path: &str) -> PathBuf {
    Path::new(importer)
        .parent()
        .unwrap_or(Path::new(""))
        .join(path)
}

pub fn import(path: &Path) -> Result<Import, String> {
    Ok(Import {
        // A device or a pipe could keep the run waiting for ever.
        text: if path.exists() && !path.is_file() && !path.is_dir() {
            Err("it is not a plain file".to_string())
        } else {
            read_path(path)
        }?,
        identity: path
            .canonicalize()
            .unwrap_or_else(|_| path.to_path_buf())
            .display()
            .to_string(),
        name: path.display().to_string(),
    })
}
