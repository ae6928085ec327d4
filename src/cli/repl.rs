//! The interactive prompt.

use std::path::PathBuf;

use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use super::Program;
use crate::error::Error;
use crate::{Status, syntax};

const GREETING: &str = "Write rules such as `take 1, 3, 4`, or a position such as `nim(3, 4, 5)`. `help` says more; Ctrl-D leaves.";

/// `GRUNDY_HISTORY` names another file; set to nothing, it keeps no history.
fn history_path() -> Option<PathBuf> {
    if let Some(path) = std::env::var_os("GRUNDY_HISTORY") {
        return (!path.is_empty()).then(|| path.into());
    }
    let folder = dirs::state_dir()
        .or_else(dirs::data_local_dir)?
        .join("grundy");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}

/// Reads lines until they make whole statements. An empty line outside brackets ends the wait.
fn read_statements(editor: &mut DefaultEditor) -> rustyline::Result<String> {
    let mut text = editor.readline("> ")?;
    while syntax::is_unfinished(&text) {
        let line = match editor.readline("… ") {
            Err(ReadlineError::Eof) => break,
            line => line?,
        };
        if line.trim().is_empty() && !syntax::has_open_bracket(&text) {
            break;
        }
        text = format!("{text}\n{line}");
    }
    Ok(text)
}

impl Program {
    pub(super) fn repl(&mut self) -> Status {
        self.converse().unwrap_or_else(|error| {
            self.printer
                .complain(Error::input(format!("cannot read the terminal: {error}")))
        })
    }

    fn converse(&mut self) -> rustyline::Result<Status> {
        let mut editor =
            DefaultEditor::with_config(Config::builder().max_history_size(5000)?.build())?;
        let mut history = history_path();
        if let Some(path) = &history {
            // There is none on the first run.
            let _ = editor.load_history(path);
        }
        let mut session = self.session();
        self.printer
            .line(&format!("grundy {}\n{GREETING}", env!("CARGO_PKG_VERSION")));
        loop {
            let text = match read_statements(&mut editor) {
                Ok(text)
                    if ["quit", "exit"].contains(&text.trim()) && !session.defines(text.trim()) =>
                {
                    return Ok(Status::Success);
                }
                Ok(text) => text,
                Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Eof) => return Ok(Status::Success),
                Err(ReadlineError::Io(error))
                    if error.kind() == std::io::ErrorKind::InvalidData =>
                {
                    self.printer
                        .complain(Error::input("that line is not UTF-8 text"));
                    continue;
                }
                Err(error) => return Err(error),
            };
            editor.add_history_entry(&text)?;
            if let Some(Err(error)) = history.as_ref().map(|path| editor.append_history(path)) {
                self.printer.complain(
                    Error::input(format!("the history cannot be saved: {error}"))
                        .help("set GRUNDY_HISTORY to a file that can be written"),
                );
                history = None;
            }
            self.stopper.reset();
            let _timer = self.timer();
            session.run("<line>", &text, self.printer.listener());
        }
    }
}
