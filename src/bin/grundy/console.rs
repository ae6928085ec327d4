//! Where a match gets the player's moves.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::rc::Rc;

use grundy::{Console, Session, Status, Stopper, Summary};
use rustyline::error::ReadlineError;

use crate::files;
use crate::keyboard::Keyboard;
use crate::program::Program;
use crate::progress::Indicator;

pub fn standard_input(stopper: Stopper, progress: Indicator, keyboard: Keyboard) -> Console {
    Box::new(move || match io::stdin().is_terminal() {
        true => keyboard
            .read_move()
            .inspect_err(|error| {
                if matches!(error, ReadlineError::Interrupted) {
                    stopper.interrupt()
                }
            })
            .ok(),
        false => progress.hidden(|| files::awaited(&stopper, files::next_input_line).ok()??.ok()),
    })
}

impl Program {
    /// Runs piped statements, among which the lines after a `play` are its moves.
    pub fn run_piped(&mut self, name: &str, text: &str) -> (Session, Summary) {
        let lines: Rc<RefCell<VecDeque<String>>> =
            Rc::new(RefCell::new(text.lines().map(String::from).collect()));
        let (total, moves) = (lines.borrow().len(), lines.clone());
        let mut session = self.session_with(Box::new(move || moves.borrow_mut().pop_front()));
        let starts_match = |line: &String| {
            let code = line.split('"').step_by(2).collect::<String>();
            let mut statements = code.split('#').next().unwrap_or_default().split(';');
            statements.any(|statement| {
                statement
                    .trim_start()
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .next()
                    .is_some_and(|word| word.eq_ignore_ascii_case("play"))
            })
        };
        let mut summary = Summary::default();
        while !lines.borrow().is_empty()
            && summary.status < Status::BadInput
            && !self.printer.is_closed()
        {
            let mut rest = lines.borrow_mut();
            // Blank lines stand for those already read, so that errors give the right line.
            let mut piece = "\n".repeat(total - rest.len());
            let count = rest
                .iter()
                .position(starts_match)
                .map_or(rest.len(), |place| place + 1);
            piece.extend(rest.drain(..count).map(|line| line + "\n"));
            drop(rest);
            summary += session.run(name, &piece, self.printer.listener());
        }
        (session, summary)
    }
}
