//! Carrying out one command.

use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;

use grundy::{Console, Diagnostic, Format, Opponent, Request, Session, Status, Stopper, Summary};

use crate::arguments::{self, Command, Options};
use crate::complaints::complaint;
use crate::game_argument::{self, succeeded};
use crate::printer::Printer;
use crate::sessions::Sessions;
use crate::timer::{self, Timer};
use crate::{COMMAND_LINE, console, files, keyboard};

pub struct Program {
    pub options: Options,
    pub printer: Printer,
    pub keyboard: keyboard::Keyboard,
    pub sessions: Sessions,
    pub stopper: Stopper,
    pub max_heap: Option<usize>,
    pub is_watching: bool,
    pub opponent: Opponent,
}

impl Program {
    pub fn session(&self) -> Session {
        self.session_with(console::standard_input(
            self.stopper.clone(),
            self.printer.progress.clone(),
            self.keyboard.clone(),
        ))
    }

    pub fn session_with(&self, console: Console) -> Session {
        let mut settings = self.sessions.settings(&self.stopper, self.max_heap);
        (settings.in_pieces, settings.console) = (true, Some(console));
        (settings.opponent, settings.luck) = (self.opponent, RandomState::new().hash_one(()));
        Session::new(settings)
    }

    /// Ends the use of a session. Freeing its tables would only delay the end of the program.
    fn close(&mut self, session: Session) {
        self.name_methods(&session);
        std::mem::forget(session);
    }

    pub fn name_methods(&self, session: &Session) {
        self.sessions
            .methods(session)
            .iter()
            .for_each(|method| self.printer.note(method));
    }

    pub fn timer(&self) -> Option<Timer> {
        self.options
            .timeout
            .map(|limit| Timer::start(limit, self.stopper.clone()))
    }

    pub fn run(&mut self, command: Option<Command>) -> Status {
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
                    .complain(complaint("`period` needs a game").with_help(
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
            Command::Play { errs, friend, .. } => {
                self.opponent = if friend {
                    Opponent::Person
                } else {
                    Opponent::Solver(errs)
                }
            }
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
            Command::Eval { statements, files } => self.eval(&files, None, &statements.join("\n")),
            Command::Prove { claim, files } => self.eval(&files, Some(Request::Prove), &claim),
            Command::Sheet {
                file,
                questions,
                versions,
            } => self
                .sheet(&file, questions, versions)
                .map_err(|error| self.printer.complain(error)),
            Command::Mark { file, answers } => self
                .mark(&file, &answers)
                .map_err(|error| self.printer.complain(error)),
            Command::Games => self.eval(&[], None, "games"),
            Command::Solve { game, numbers } => {
                self.printer.saves_figures = true;
                self.about_position(&game, &numbers, None, game_argument::position)
            }
            Command::Table { game, ranges } => {
                self.about_game(&game, Some(Request::Table), |game| {
                    [vec![game], ranges].concat().join(" ")
                })
            }
            Command::Plot { game, ranges } => self.about_game(&game, Some(Request::Plot), |game| {
                [vec![game], ranges].concat().join(" ")
            }),
            Command::Period { games, .. } => {
                self.about_game(&games[0], Some(Request::Period), |game| game)
            }
            Command::Formula {
                game,
                names,
                explain,
            } => self.about_game(
                &game,
                Some(Request::Formula {
                    is_explained: explain,
                }),
                |game| game_argument::subject(&game, &names),
            ),
            Command::Explain { game, numbers, all } => self.about_position(
                &game,
                &numbers,
                Some(Request::Explain { is_full: all }),
                game_argument::subject,
            ),
            Command::Play {
                game,
                numbers,
                second,
                side,
                ..
            } => self.about_position(
                &game,
                &numbers,
                Some(Request::Play {
                    solver_starts: second,
                }),
                |game, numbers| {
                    game_argument::subject(game, numbers)
                        + &side
                            .iter()
                            .map(|side| format!(" as {side}"))
                            .collect::<String>()
                },
            ),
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
            Command::Show { game } => self.about_game(&game, Some(Request::Show), |game| game),
        };
        result.unwrap_or_else(|status| status)
    }

    pub fn run_files(&mut self, paths: &[String], only_checks: bool) -> Summary {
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
                    self.printer.complain(
                        complaint(format!("`{name}` is empty"))
                            .with_help("has it been saved?")
                            .into_warning(),
                    );
                    Summary::default()
                }
                Ok((name, text)) if only_checks => {
                    session.check(&name, &text, self.printer.listener())
                }
                Ok((name, text)) if path == "-" => {
                    let summary;
                    (session, summary) = self.run_piped(&name, &text);
                    summary
                }
                Ok((name, text)) => session.run(&name, &text, self.printer.listener()),
                Err(error) => {
                    let mut summary = Summary::default();
                    (summary.status, summary.stopped_early) = (self.printer.complain(error), true);
                    summary
                }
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

    fn eval(
        &mut self,
        imports: &[String],
        request: Option<Request>,
        text: &str,
    ) -> Result<Status, Status> {
        let mut session = self.session();
        for path in imports {
            succeeded(session.load(path, self.printer.listener()))?;
        }
        Ok(self.answer(session, request, text))
    }

    /// With no request, the text is statements.
    fn answer(&mut self, mut session: Session, request: Option<Request>, text: &str) -> Status {
        let summary = match request {
            Some(request) => session.ask(COMMAND_LINE, request, text, self.printer.listener()),
            None => session.run(COMMAND_LINE, text, self.printer.listener()),
        };
        self.close(session);
        summary.status
    }

    /// `operands` puts the command's other arguments after an expression for the game.
    fn about_game(
        &mut self,
        argument: &str,
        request: Option<Request>,
        operands: impl FnOnce(String) -> String,
    ) -> Result<Status, Status> {
        self.about_position(argument, &[], request, |game, _| operands(game.to_string()))
    }

    fn about_position(
        &mut self,
        argument: &str,
        fields: &[String],
        request: Option<Request>,
        operands: impl FnOnce(&str, &[String]) -> String,
    ) -> Result<Status, Status> {
        if game_argument::is_cut_rule(argument) {
            return Err(self.printer.complain(unquoted_rules()));
        }
        let mut session = self.session();
        let game = game_argument::resolve(argument, &mut session, &mut self.printer.listener())?;
        let fields = game_argument::with_quotes(fields, &game, &mut session);
        Ok(self.answer(session, request, &operands(&game, &fields)))
    }
}

fn unquoted_rules() -> Diagnostic {
    complaint("rules on the command line need quotes around them")
        .with_help("as in `grundy solve \"take 1, 3, 4\" 100`")
}
