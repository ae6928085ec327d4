//! Writing a file so that it is either wholly new or as it was.
//!
//! The new text goes into a draft beside the file, which is then renamed. A draft is locked while
//! its writer lives, so one that can be locked was left by a writer that was killed.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use crate::complaints::{Result, complaint};
use crate::files;

const DRAFT_START: &str = ".grundy-";
const DRAFT_END: &str = ".tmp";
/// A folder is locked only for a moment, so a longer wait means that its holder is stuck.
const LOCK_TRIES: u32 = 400;
const LOCK_PAUSE: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// That of the old file, or else the usual.
    Unchanged,
    OwnerOnly,
}

pub fn replace(path: &Path, bytes: &[u8], access: Access) -> Result<()> {
    sweep_drafts(folder_of(&target_of(path)));
    replace_if(path, access, &mut |file| file.write_all(bytes), &|| true)
}

/// No other writer can come between `is_wanted` and the replacement.
pub fn replace_if(
    path: &Path,
    access: Access,
    fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    is_wanted: &dyn Fn() -> bool,
) -> Result<()> {
    let mut write = || {
        let target = target_of(path);
        let (folder, old) = (folder_of(&target), fs::metadata(&target).ok());
        if old
            .as_ref()
            .is_some_and(|old| !old.is_file() || old.permissions().readonly())
        {
            return Err(io::Error::other("it is read-only, or not a plain file"));
        }
        let mut draft = with_lock(folder, || {
            tempfile::Builder::new()
                .prefix(DRAFT_START)
                .suffix(DRAFT_END)
                .make_in(folder, |name| new_draft(name, access))
        })?;
        fill(draft.as_file_mut())?;
        if let Some(old) = old.filter(|_| access == Access::Unchanged) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        with_lock(folder, || match is_wanted() {
            true => draft
                .persist(&target)
                .map(drop)
                .map_err(|failure| failure.error),
            false => Ok(()),
        })
    };
    write().map_err(|error: io::Error| {
        let why = match error.kind() {
            io::ErrorKind::NotFound => "there is no such folder".to_string(),
            _ => files::reason(error),
        };
        complaint(format!("cannot write `{}`: {why}", path.display()))
            .with_help("any older file of that name is as it was")
    })
}

/// Removes the drafts whose writers are gone.
pub fn sweep_drafts(folder: &Path) {
    let is_draft = |entry: &fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_file())
            && entry
                .file_name()
                .to_str()
                .is_some_and(|name| name.starts_with(DRAFT_START) && name.ends_with(DRAFT_END))
    };
    for draft in fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(is_draft)
    {
        with_lock(folder, || {
            if File::open(draft.path()).is_ok_and(|file| file.try_lock().is_ok()) {
                let _ = fs::remove_file(draft.path());
            }
        });
    }
}

/// A link keeps pointing at the file.
fn target_of(path: &Path) -> std::path::PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_path_buf())
}

fn folder_of(file: &Path) -> &Path {
    file.parent()
        .filter(|folder| *folder != Path::new(""))
        .unwrap_or(Path::new("."))
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn new_draft(name: &Path, access: Access) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    if access == Access::OwnerOnly {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let file = options.write(true).create_new(true).open(name)?;
    // Where files cannot be locked, nothing is swept either.
    let _ = file.try_lock();
    Ok(file)
}

/// Some systems cannot lock a folder, and the work must still be done there.
fn with_lock<T>(folder: &Path, work: impl FnOnce() -> T) -> T {
    let lock = File::open(folder);
    for _ in 0..LOCK_TRIES {
        match lock.as_ref().map(File::try_lock) {
            Ok(Err(TryLockError::WouldBlock)) => std::thread::sleep(LOCK_PAUSE),
            _ => break,
        }
    }
    work()
}
