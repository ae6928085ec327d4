//! The command line: arguments, files, signals and the terminal. Nothing else touches them.

mod arguments;
mod console;
mod editing;
mod encoding;
mod files;
mod game_argument;
mod history;
mod keyboard;
mod printer;
mod progress;
mod repl;
mod saving;
mod sessions;
mod signals;
mod store;
mod survey;
mod timer;
mod watch;

use std::io::IsTerminal;
use std::process::ExitCode;

use arguments::{Command, Options};
#[cfg(fuzzing)]
pub(crate) use encoding::decode;
use printer::Printer;
use sessions::Sessions;
use timer::Timer;

use crate::error::Error;
use crate::report::Format;
use crate::{Session, Status, Stopper, Summary};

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
        timer::abandon_if_unheard(&handler);
    });
    if options.store.is_some() {
        signals::save_before_ending(stopper.clone());
    }
    // Deeply nested values are dropped and printed by recursion.
    let worker = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            let progress = progress::Progress::new(&stopper);
            let mut program = Program {
                sessions: Sessions::new(&options, memory_meter, progress.clone()),
                keyboard: keyboard::Keyboard::new(progress.clone()),
                printer: Printer::new(&options, progress, stopper.clone()),
                options,
                stopper,
                max_heap: None,
                is_watching: false,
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

struct Program {
    options: Options,
    printer: Printer,
    keyboard: keyboard::Keyboard,
    sessions: Sessions,
    stopper: Stopper,
    max_heap: Option<usize>,
    is_watching: bool,
}

impl Program {
    fn session(&self) -> Session {
        let mut session = self.sessions.open(&self.stopper);
        (session.is_printed, session.engine.max_heap) = (true, self.max_heap);
        session.console = Some(console::standard_input(
            self.stopper.clone(),
            self.printer.progress.clone(),
            self.keyboard.clone(),
        ));
        session
    }

    /// Ends the use of a session. Freeing its tables would only delay the end of the program.
    fn close(&mut self, session: Session) {
        self.name_methods(&session);
        std::mem::forget(session);
    }

    fn name_methods(&self, session: &Session) {
        self.sessions
            .methods(session)
            .iter()
            .for_each(|method| self.printer.note(method));
    }

    fn timer(&self) -> Option<Timer> {
        self.options
            .timeout
            .map(|limit| Timer::start(limit, self.stopper.clone()))
    }

    fn run(&mut self, command: Option<Command>) -> Status {
        if let Err(error) = self.sessions.make_store() {
            return self.printer.complain(error);
        }
        let command = match command {
            Some(command) => command,
            None if std::io::stdin().is_terminal() => return self.repl(),
            None => Command::Run {
                files: vec!["-".to_string()],
                watch: false,
            },
        };
        self.printer.progress.start();
        match command {
            Command::Run { files, watch: true } => return self.watch(&files),
            Command::Period { games, .. }
                if games.iter().any(|game| game_argument::is_cut_rule(game)) =>
            {
                return self.printer.complain(unquoted_rules());
            }
            Command::Period { games, .. } if games.is_empty() && std::io::stdin().is_terminal() => {
                return self
                    .printer
                    .complain(Error::input("`period` needs a game").help(
                        "write `grundy period kayles`, or give a list: `grundy period < games.txt`",
                    ));
            }
            Command::Period { games, max_heap }
                if games.len() != 1 || games[0] == "-" || self.printer.format == Format::Csv =>
            {
                return self.survey(
                    if games.is_empty() {
                        vec!["-".to_string()]
                    } else {
                        games
                    },
                    max_heap,
                );
            }
            Command::Period { max_heap, .. } => self.max_heap = max_heap,
            _ => {}
        }
        if self.options.store.is_none() {
            timer::allow_abandoning(self.printer.format);
        }
        let _timer = self.timer();
        let result = match command {
            Command::Run { files, .. } => return self.run_files(&files, false).status,
            Command::Check { files } => {
                let files = match files
                    .iter()
                    .map(|path| files::rule_files(path))
                    .collect::<Result<Vec<_>, _>>()
                {
                    Ok(files) => files.concat(),
                    Err(error) => return self.printer.complain(error),
                };
                let summary = self.run_files(&files, true);
                self.printer.tally(None, summary);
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
            Command::Period { games, .. } => self.about_game(&games[0], game_argument::period),
            Command::Formula { game, names } if names.is_empty() => {
                self.about_game(&game, |game| format!("formula {game}"))
            }
            Command::Formula { game, names } => self.about_game(&game, |game| {
                format!("formula {}", game_argument::position(game, &names))
            }),
            Command::Plot { game, ranges } => {
                self.about_game(&game, |game| format!("plot {game} {}", ranges.join(" ")))
            }
            Command::Explain { game, numbers, all } => self.about_game(&game, |game| {
                format!(
                    "explain {}{}",
                    if all { "all " } else { "" },
                    game_argument::subject(game, &numbers)
                )
            }),
            Command::Play {
                game,
                numbers,
                second,
            } => self.about_game(&game, |game| {
                format!(
                    "play {}{}",
                    game_argument::subject(game, &numbers),
                    if second { " second" } else { "" }
                )
            }),
            Command::Completions { shell } => {
                self.printer.line(arguments::completions(shell).trim_end());
                Ok(Status::Success)
            }
            Command::Man => {
                self.printer.line(
                    arguments::manual_page()
                        .expect("memory takes any text")
                        .trim_end(),
                );
                Ok(Status::Success)
            }
            Command::Show { game } => self.about_game(&game, |game| format!("show {game}")),
        };
        result.unwrap_or_else(|status| status)
    }

    fn run_files(&mut self, paths: &[String], only_checks: bool) -> Summary {
        let mut total = Summary::default();
        self.printer.hides_proofs = only_checks;
        for path in paths {
            let mut session = self.session();
            let summary = match self
                .printer
                .progress
                .hidden(|| files::read_argument(path, &self.stopper))
            {
                Ok((name, text)) if path != "-" && text.trim().is_empty() => {
                    self.printer.warn(
                        Error::input(format!("`{name}` is empty")).help("has it been saved?"),
                    );
                    Summary::default()
                }
                Ok((name, text)) if only_checks => {
                    session.check(&name, &text, self.printer.listener())
                }
                Ok((name, text)) if path == "-" => self.run_piped(&mut session, &name, &text),
                Ok((name, text)) => session.run(&name, &text, self.printer.listener()),
                Err(error) => Summary {
                    status: self.printer.complain(error),
                    stopped_early: true,
                    ..Summary::default()
                },
            };
            // `--watch` goes on after its last file.
            if paths.last().is_some_and(|last| std::ptr::eq(last, path)) && !self.is_watching {
                self.close(session);
            } else {
                self.name_methods(&session);
            }
            if only_checks && paths.len() > 1 {
                self.printer.tally(Some(path), summary);
            }
            total += summary;
            if total.status == Status::Interrupted || self.printer.is_closed() {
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
        let summary = session.run(COMMAND_LINE, statements, self.printer.listener());
        self.close(session);
        Ok(summary.status)
    }

    /// Runs the statement that `statement` makes of the game's name.
    fn about_game(
        &mut self,
        argument: &str,
        statement: impl FnOnce(&str) -> String,
    ) -> Result<Status, Status> {
        if game_argument::is_cut_rule(argument) {
            return Err(self.printer.complain(unquoted_rules()));
        }
        let mut session = self.session();
        let (summary, game) =
            game_argument::resolve(argument, &mut session, &mut self.printer.listener());
        succeeded(summary)?;
        let summary = session.run(COMMAND_LINE, &statement(&game), self.printer.listener());
        self.close(session);
        Ok(summary.status)
    }
}

fn unquoted_rules() -> Error {
    Error::input("rules on the command line need quotes around them")
        .help("as in `grundy solve \"take 1, 3, 4\" 100`")
}

fn succeeded(summary: Summary) -> Result<(), Status> {
    if summary.status == Status::Success {
        Ok(())
    } else {
        Err(summary.status)
    }
}
