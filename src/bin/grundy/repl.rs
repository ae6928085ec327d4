//! The interactive prompt.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use grundy::{Completeness, Session, Status};
use rustyline::error::ReadlineError;

use crate::complaints::{Result, complaint};
use crate::editing::Editing;
use crate::files;
use crate::history::History;
use crate::keyboard::Keyboard;
use crate::program::Program;
use crate::saving::{self, Access};

const GREETING: &str = "Write rules such as `take 1, 3, 4`, or a position such as `nim(3, 4, 5)`. \
                        `help` says more; Ctrl-D leaves.";

/// Reads lines until they make whole statements. An empty line outside brackets ends the wait.
fn read_statements(keyboard: &Keyboard, session: &Session) -> rustyline::Result<String> {
    let mut text = keyboard.read("> ")?;
    while own_command(&text, session).is_none() && Completeness::of(&text) != Completeness::Finished
    {
        let line = match keyboard.read("… ") {
            Err(ReadlineError::Eof) => break,
            line => line?,
        };
        if line.trim().is_empty() && Completeness::of(&text) != Completeness::InsideBrackets {
            break;
        }
        text = format!("{text}\n{line}");
    }
    Ok(text)
}

/// A command that only the prompt has, with its file. It yields to a name that the user defined.
fn own_command(text: &str, session: &Session) -> Option<(&'static str, String)> {
    let (word, rest) = text
        .trim()
        .split_once(char::is_whitespace)
        .unwrap_or((text.trim(), ""));
    let command = ["load", "reload", "save", "quit", "exit"]
        .into_iter()
        .find(|command| command.eq_ignore_ascii_case(word))?;
    let path = rest
        .trim()
        .trim_matches(['"', '\'', '“', '”'])
        .replace("\\ ", " ");
    let path = path
        .strip_prefix("~/")
        .zip(dirs::home_dir())
        .map_or(path.clone(), |(rest, home)| {
            home.join(rest).display().to_string()
        });
    (!session.defines(word)).then_some((command, path))
}

impl Program {
    pub fn repl(&mut self) -> Status {
        self.converse().unwrap_or_else(|error| {
            self.printer
                .complain(complaint(format!("cannot read the terminal: {error}")))
        })
    }

    fn converse(&mut self) -> rustyline::Result<Status> {
        let keyboard = self.keyboard.clone();
        keyboard.editor()?.set_helper(Some(Editing::default()));
        let (mut history, mut session, mut loaded) = (History::find(), self.session(), None);
        for entry in history.iter().flat_map(History::entries) {
            keyboard.editor()?.add_history_entry(entry)?;
        }
        let greeting = format!("grundy {}\n{GREETING}", env!("CARGO_PKG_VERSION"));
        if std::io::stdout().is_terminal() {
            self.printer.line(&greeting);
        } else {
            self.printer.note(&greeting);
        }
        loop {
            if let Some(editing) = keyboard.editor()?.helper_mut() {
                editing.vocabulary = session.vocabulary();
            }
            let text = match read_statements(&keyboard, &session) {
                Ok(text) => text,
                Err(ReadlineError::Interrupted) => continue,
                Err(ReadlineError::Eof) => return Ok(Status::Success),
                Err(ReadlineError::Io(error))
                    if error.kind() == std::io::ErrorKind::InvalidData =>
                {
                    self.printer
                        .complain(complaint("that line is not UTF-8 text"));
                    continue;
                }
                Err(error) => return Err(error),
            };
            let command = own_command(&text, &session);
            if matches!(command, Some(("quit" | "exit", _))) {
                return Ok(Status::Success);
            }
            if keyboard.editor()?.add_history_entry(&text)?
                && let Some(Err(error)) = history.as_ref().map(|history| history.add(&text))
            {
                self.printer.complain(error.with_help(
                    "the history is not kept; set GRUNDY_HISTORY to a file that can be written",
                ));
                history = None;
            }
            self.stopper.reset();
            let _timer = self.timer();
            let done = match command {
                None => {
                    session.run_typed("<line>", &text, self.printer.listener());
                    self.name_methods(&session);
                    Ok(())
                }
                Some(("reload", _)) => self.load(loaded.as_deref(), &mut session),
                Some((command, path)) if path.is_empty() => {
                    Err(complaint(format!("`{command}` needs a file"))
                        .with_help(format!("write `{command} rules.game`")))
                }
                Some(("save", path)) => self.save(&PathBuf::from(path), &session),
                Some((_, path)) => self.load(Some(loaded.insert(path)), &mut session),
            };
            if let Err(error) = done {
                self.printer.complain(error);
            }
        }
    }

    fn load(&mut self, path: Option<&str>, session: &mut Session) -> Result<()> {
        let path = path.filter(|path| *path != "-").ok_or_else(|| {
            complaint("no file has been loaded").with_help("first write `load rules.game`")
        })?;
        let (name, text) = files::read_argument(path, &self.stopper)?;
        if session.reload(&name, &text, self.printer.listener()) {
            self.printer.note(&format!("Loaded {path}"));
        }
        Ok(())
    }

    fn save(&mut self, path: &Path, session: &Session) -> Result<()> {
        let text = session.definitions_as_text();
        if text.is_empty() {
            return Err(complaint("there is nothing to save yet")
                .with_help("`save` writes the games and names that you have defined"));
        }
        if path.symlink_metadata().is_ok() {
            let answer = self
                .keyboard
                .read(&format!("{} exists. Replace it? [y/N] ", path.display()));
            if !answer
                .is_ok_and(|answer| ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
            {
                self.printer.note("Nothing was saved.");
                return Ok(());
            }
        }
        saving::replace(path, text.as_bytes(), Access::Unchanged)?;
        self.printer.note(&format!("Saved {}", path.display()));
        Ok(())
    }
}
