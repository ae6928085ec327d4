//! The command line: arguments, files, signals and the terminal. Nothing else touches them.

mod arguments;
mod files;
mod game_argument;
mod printer;
mod repl;
mod timer;

use std::io::IsTerminal;
use std::process::ExitCode;

use crate::{Session, Settings, Status, Stopper, Summary};
use arguments::{Command, Options};
use printer::Printer;
use timer::Timer;

/// The names that errors give to text that comes from no file.
const COMMAND_LINE: &str = "<command line>";
const STACK_BYTES: usize = 256 << 20;

/// Runs the program. `memory_meter` gives the bytes that the process holds.
pub fn main(memory_meter: fn() -> usize) -> ExitCode {
    let (command, options) = arguments::parse();
    let stopper = Stopper::default();
    let handler = stopper.clone();
    // Without a handler Ctrl-C still ends the program, so a failure here can be ignored.
    let _ = ctrlc::set_handler(move || {
        handler.interrupt();
    });
    // Deeply nested values are dropped and printed by recursion.
    let worker = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            let mut program = Program {
                printer: Printer::new(options.json),
                options,
                stopper,
                memory_meter,
            };
            let status = program.run(command);
            program.printer.finish(status)
        });
    match worker.map(std::thread::JoinHandle::join) {
        Ok(Ok(status)) => ExitCode::from(status.code()),
        Ok(Err(panic)) => std::panic::resume_unwind(panic),
        Err(error) => {
            eprintln!("error: cannot start: {error}");
            ExitCode::from(Status::Undecided.code())
        }
    }
}

struct Program {
    options: Options,
    printer: Printer,
    stopper: Stopper,
    memory_meter: fn() -> usize,
}

impl Program {
    fn session(&self) -> Session {
        Session::new(Settings {
            misere: self.options.misere,
            memory_limit: self.options.memory.unwrap_or(crate::limits::DEFAULT_MEMORY),
            memory_meter: Some(self.memory_meter),
            loader: Some(Box::new(files::import)),
            stopper: self.stopper.clone(),
        })
    }

    fn timer(&self) -> Option<Timer> {
        self.options
            .timeout
            .map(|limit| Timer::start(limit, self.stopper.clone()))
    }

    fn run(&mut self, command: Option<Command>) -> Status {
        let command = match command {
            Some(command) => command,
            None if std::io::stdin().is_terminal() => return self.repl(),
            None => Command::Run {
                files: vec!["-".to_string()],
            },
        };
        let _timer = self.timer();
        let result = match command {
            Command::Run { files } => return self.run_files(&files, false).status,
            Command::Check { files } => {
                let summary = self.run_files(&files, true);
                self.printer.tally(summary);
                return summary.status;
            }
            Command::Eval { statements, files } => self.eval(&files, &statements.join("\n")),
            Command::Prove { claim, files } => self.eval(&files, &format!("prove {claim}")),
            Command::Games => self.eval(&[], "games"),
            Command::Solve { game, numbers } => {
                self.about_game(&game, |game| game_argument::position(game, &numbers))
            }
            Command::Table { game, ranges } => {
                self.about_game(&game, |game| format!("table {game} {}", ranges.join(" ")))
            }
            Command::Period { game } => self.about_game(&game, |game| {
                format!("period {}", game_argument::after_keyword(game))
            }),
            Command::Formula { game, names } if names.is_empty() => {
                self.about_game(&game, |game| format!("formula {game}"))
            }
            Command::Formula { game, names } => self.about_game(&game, |game| {
                format!("formula {}", game_argument::position(game, &names))
            }),
            Command::Show { game } => self.about_game(&game, |game| format!("show {game}")),
        };
        result.unwrap_or_else(|status| status)
    }

    fn run_files(&mut self, paths: &[String], only_checks: bool) -> Summary {
        let mut total = Summary::default();
        self.printer.hide_proofs(only_checks);
        for path in paths {
            match files::read_argument(path, &self.stopper) {
                Ok((name, text)) if only_checks => {
                    total += self.session().check(&name, &text, self.printer.listener())
                }
                Ok((name, text)) => {
                    total += self.session().run(&name, &text, self.printer.listener())
                }
                Err(error) => total.status = total.status.max(self.printer.complain(error)),
            }
            if total.status == Status::Interrupted {
                break;
            }
        }
        total
    }

    fn eval(&mut self, imports: &[String], statements: &str) -> Result<Status, Status> {
        let mut session = self.session();
        for path in imports {
            succeeded(session.load(path, self.printer.listener()))?;
        }
        Ok(session
            .run(COMMAND_LINE, statements, self.printer.listener())
            .status)
    }

    /// Runs the statement that `statement` makes of the game's name.
    fn about_game(
        &mut self,
        argument: &str,
        statement: impl FnOnce(&str) -> String,
    ) -> Result<Status, Status> {
        let mut session = self.session();
        let (summary, game) =
            game_argument::resolve(argument, &mut session, &mut self.printer.listener());
        succeeded(summary)?;
        Ok(session
            .run(COMMAND_LINE, &statement(&game), self.printer.listener())
            .status)
    }
}

fn succeeded(summary: Summary) -> Result<(), Status> {
    if summary.status == Status::Success {
        Ok(())
    } else {
        Err(summary.status)
    }
}
