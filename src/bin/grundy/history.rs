//! The prompt's history, as a file with one JSON string a line.

use std::path::PathBuf;

use crate::complaints::Result;
use crate::saving::{self, Access};

pub struct History(PathBuf);

impl History {
    pub const LONGEST: usize = 5000;

    /// `GRUNDY_HISTORY` names another file; set to nothing, it keeps no history.
    pub fn find() -> Option<History> {
        if let Some(path) = std::env::var_os("GRUNDY_HISTORY") {
            return (!path.is_empty()).then(|| History(path.into()));
        }
        let folder = dirs::state_dir()
            .or_else(dirs::data_local_dir)?
            .join("grundy");
        std::fs::create_dir_all(&folder).ok()?;
        Some(History(folder.join("history")))
    }

    /// A line that is not JSON is kept as it stands.
    pub fn entries(&self) -> Vec<String> {
        let bytes = std::fs::read(&self.0).unwrap_or_default();
        let entry = |line: &str| serde_json::from_str(line).unwrap_or_else(|_| line.to_string());
        String::from_utf8_lossy(&bytes).lines().map(entry).collect()
    }

    /// The file is read afresh, so that several prompts can share it.
    pub fn add(&self, entry: &str) -> Result<()> {
        let mut entries = self.entries();
        entries.push(entry.to_string());
        let kept = &entries[entries.len().saturating_sub(History::LONGEST)..];
        let lines = kept
            .iter()
            .map(|entry| serde_json::json!(entry).to_string() + "\n");
        saving::replace(
            &self.0,
            lines.collect::<String>().as_bytes(),
            Access::OwnerOnly,
        )
    }
}
