//! The command line: arguments, files, signals and the terminal. Nothing else touches them.

mod arguments;
mod class;
mod complaints;
mod console;
mod editing;
mod encoding;
mod files;
mod game_argument;
mod history;
mod keyboard;
mod printer;
mod program;
mod progress;
mod repl;
mod saving;
mod sessions;
mod sheets;
mod signals;
mod store;
mod survey;
mod timer;
mod watch;

use std::alloc::System;
use std::process::ExitCode;

use cap::Cap;
use grundy::{Status, Stopper};

use printer::Printer;
use program::Program;
use sessions::Sessions;

/// The names that errors give to text that comes from no file.
const COMMAND_LINE: &str = "<command line>";
const STACK_BYTES: usize = 256 << 20;

/// Counts the bytes in use, so that `--memory` covers everything that grows.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

fn main() -> ExitCode {
    let (command, options) = arguments::parse();
    let stopper = Stopper::default();
    let handler = stopper.clone();
    // Without a handler Ctrl-C still ends the program, so a failure here can be ignored.
    let _ = ctrlc::set_handler(move || {
        handler.interrupt();
        timer::abandon_if_unheard(&handler);
    });
    if options.store.is_some() {
        signals::save_before_ending(stopper.clone());
    }
    // Deeply nested values are dropped and printed by recursion.
    let worker = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            let progress = progress::Indicator::new(&stopper);
            let mut program = Program {
                sessions: Sessions::new(&options, || ALLOCATOR.allocated(), progress.clone()),
                keyboard: keyboard::Keyboard::new(progress.clone()),
                printer: Printer::new(&options, progress, stopper.clone()),
                options,
                stopper,
                max_heap: None,
                is_watching: false,
                opponent: grundy::Opponent::Solver(0),
            };
            let status = program.run(command).max(program.sessions.status());
            program.printer.finish(status)
        });
    match worker.map(std::thread::JoinHandle::join) {
        Ok(Ok(status)) => {
            signals::end_if_asked();
            ExitCode::from(status.code())
        }
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => {
            eprintln!("error: cannot start: {error}");
            ExitCode::from(Status::Undecided.code())
        }
    }
}
