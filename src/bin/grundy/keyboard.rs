//! The one line editor. It keeps what was typed ahead, so the prompt and a match must share it.

use std::cell::{RefCell, RefMut};
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;

use rustyline::history::MemHistory;
use rustyline::{Behavior, ColorMode, CompletionType, Config};

use crate::editing::Editing;
use crate::history::History;
use crate::printer;
use crate::progress::Indicator;

type Editor = rustyline::Editor<Editing, MemHistory>;

#[derive(Clone)]
pub struct Keyboard {
    /// Made on first use, since most runs read no terminal.
    editor: Rc<RefCell<Option<Editor>>>,
    past_moves: Rc<RefCell<MemHistory>>,
    progress: Indicator,
}

fn new_editor() -> rustyline::Result<Editor> {
    let colours = if printer::has_colour(&io::stdin()) {
        ColorMode::Enabled
    } else {
        ColorMode::Disabled
    };
    // Redirected output is for answers alone.
    let behavior = if io::stdout().is_terminal() {
        Behavior::Stdio
    } else {
        Behavior::PreferTerm
    };
    let config = Config::builder()
        .max_history_size(History::LONGEST)?
        .completion_type(CompletionType::List)
        .color_mode(colours)
        .behavior(behavior)
        .build();
    let history = MemHistory::with_config(&config);
    Editor::with_history(config, history)
}

impl Keyboard {
    pub fn new(progress: Indicator) -> Keyboard {
        Keyboard {
            editor: Rc::default(),
            past_moves: Rc::default(),
            progress,
        }
    }

    pub fn editor(&self) -> rustyline::Result<RefMut<'_, Editor>> {
        let mut slot = self.editor.borrow_mut();
        if slot.is_none() {
            *slot = Some(new_editor()?);
        }
        Ok(RefMut::map(slot, |slot| {
            slot.as_mut().expect("it has just been made")
        }))
    }

    pub fn read(&self, prompt: &str) -> rustyline::Result<String> {
        let wait = || {
            // On a terminal that cannot edit, the editor would write its prompt among the answers.
            if printer::is_dumb_terminal() && !io::stdout().is_terminal() {
                write!(io::stderr(), "{prompt}")?;
                return self.editor()?.readline("");
            }
            self.editor()?.readline(prompt)
        };
        self.progress.hidden(|| crate::signals::while_idle(wait))
    }

    /// Moves have a history of their own, and are not completed or coloured as statements are.
    pub fn read_move(&self) -> rustyline::Result<String> {
        let swap = |editing: Option<Editing>| -> rustyline::Result<Option<Editing>> {
            let mut editor = self.editor()?;
            std::mem::swap(editor.history_mut(), &mut self.past_moves.borrow_mut());
            let before = editor.helper_mut().map(std::mem::take);
            editor.set_helper(editing);
            Ok(before)
        };
        let editing = swap(None)?;
        let line = self
            .read("your move> ")
            .and_then(|line| self.editor()?.add_history_entry(&line).map(|_| line));
        swap(editing)?;
        line
    }
}
