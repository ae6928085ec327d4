//! Results to standard output, diagnostics to standard error, and pictures to files.

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use grundy::answer::{Body, Cause, Figure, Finding};
use grundy::{Answer, Diagnostic, Format, Status, Stopper, Style, Summary, Writer};

use crate::arguments::Options;
use crate::complaints::{Result, complaint};
use crate::progress::Indicator;
use crate::saving::{self, Access};

pub struct Printer {
    pub format: Format,
    pub progress: Indicator,
    /// Keeps quiet about what is proved, as about a check that holds.
    pub hides_proofs: bool,
    /// `--output` takes a report's figures too.
    pub saves_figures: bool,
    stopper: Stopper,
    pub picture: Option<PathBuf>,
    pictures_saved: usize,
    writer: Writer,
    failure: Option<io::Error>,
    /// The worst that has happened to the output itself.
    status: Status,
}

pub fn has_colour(stream: &impl IsTerminal) -> bool {
    let is_wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    stream.is_terminal() && is_wanted && !is_dumb_terminal()
}

pub fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|term| term == "dumb")
}

/// For a stream that is no terminal.
pub fn style(format: Format) -> Style {
    let mut style = Style::from(format);
    style.controls.time = Some("`--timeout SECONDS`");
    style.controls.memory = Some("`--memory SIZE`");
    style.controls.csv = Some("`--format csv`");
    style.controls.full_working = Some("`--all` on the command line");
    style
}

/// An error or a warning, as standard error shows it.
pub fn diagnostic(found: Diagnostic, format: Format) -> String {
    let mut style = style(if format == Format::Json {
        format
    } else {
        Format::Text
    });
    style.colour = has_colour(&io::stderr());
    Answer::from(found).render(style)
}

fn unwatched(stopper: &Stopper, work: impl FnOnce() -> Result<String>) -> Result<String> {
    let stopped = || {
        stopper
            .reason()
            .unwrap_or(Diagnostic::error(Cause::Interrupted, "interrupted"))
    };
    stopper.unwatched(work).unwrap_or_else(|| Err(stopped()))
}

impl Printer {
    pub fn new(options: &Options, progress: Indicator, stopper: Stopper) -> Printer {
        let mut style = style(options.format());
        style.is_verbose = options.verbose;
        Printer {
            format: options.format(),
            progress,
            stopper,
            hides_proofs: false,
            saves_figures: false,
            picture: options.output.clone(),
            pictures_saved: 0,
            writer: Writer::new(style),
            failure: None,
            status: Status::Success,
        }
    }

    pub fn listener(&mut self) -> impl FnMut(Answer) -> ControlFlow<()> {
        |answer| match self.print(answer) {
            Ok(()) if self.failure.is_none() => ControlFlow::Continue(()),
            Ok(()) => ControlFlow::Break(()),
            Err(error) => {
                self.status = self.complain(error);
                ControlFlow::Break(())
            }
        }
    }

    /// Whether nothing more can be written.
    pub fn is_closed(&self) -> bool {
        self.failure.is_some()
    }

    fn print(&mut self, answer: Answer) -> Result<()> {
        match &answer.body {
            Body::Diagnostic(found) => self.diagnose(found.clone()),
            Body::Plot(table) if self.picture.is_some() => {
                self.print_picture(answer.headings.clone(), table.caption(), || table.svg())?
            }
            Body::Figures { figures }
                if self.picture.is_some()
                    && figures.iter().all(|figure| figure.svg().is_some()) =>
            {
                let mut headings = answer.headings.clone();
                for svg in figures.iter().filter_map(Figure::svg) {
                    self.print_picture(
                        std::mem::take(&mut headings),
                        "A figure".to_string(),
                        || Ok(svg),
                    )?;
                }
            }
            Body::Verdict(verdict)
                if self.hides_proofs
                    && self.format != Format::Json
                    && matches!(verdict.finding, Finding::Proved { .. }) => {}
            body => {
                let (style, columns) = (
                    &mut self.writer.style,
                    terminal_size::terminal_size_of(io::stdout()),
                );
                style.width = columns.map_or(Style::default().width, |(width, _)| width.0.into());
                (style.colour, style.cuts_wide_grids) =
                    (has_colour(&io::stdout()), columns.is_some());
                let text = match body {
                    // A long list takes a while to put into words.
                    Body::Value { .. } => unwatched(&self.stopper, || self.writer.write(&answer)),
                    _ => self.writer.write(&answer),
                };
                self.write(&text?, false);
            }
        }
        if let (Body::Report(report), Some(_), true) =
            (&answer.body, &self.picture, self.saves_figures)
        {
            for svg in report.figures.iter().filter_map(Figure::svg) {
                self.print_picture(Vec::new(), report.position.clone(), || Ok(svg))?;
            }
        }
        if let (Body::ValueWorking(working), Some(_)) = (&answer.body, &self.picture)
            && let Some(svg) = working.thermograph().and_then(Figure::svg)
        {
            self.print_picture(Vec::new(), working.text.clone(), || Ok(svg))?;
        }
        if let (Body::Formula(formula), Some(_)) = (&answer.body, &self.picture) {
            for automaton in &formula.automata {
                self.print_picture(Vec::new(), automaton.caption(), || automaton.svg())?;
            }
        }
        Ok(())
    }

    pub fn begin_survey(&mut self) -> Result<()> {
        let heading = self.writer.begin_survey()?;
        heading.into_iter().for_each(|heading| self.line(heading));
        Ok(())
    }

    fn diagnose(&mut self, found: Diagnostic) {
        if let Some(end) = self.writer.cut_short() {
            self.line(&end);
        }
        self.note(&diagnostic(found, self.format));
    }

    /// Writes to standard error, where there is nowhere left to report a failure.
    pub fn note(&self, text: &str) {
        let _ = self.progress.hidden(|| writeln!(io::stderr(), "{text}"));
    }

    /// Saves it, and prints a link. A second picture goes to `NAME-2.svg`, and so on.
    fn print_picture(
        &mut self,
        headings: Vec<String>,
        title: String,
        draw: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        let mut path = self.picture.clone().unwrap_or_default();
        self.pictures_saved += 1;
        if self.pictures_saved > 1 {
            path.set_file_name(format!(
                "{}-{}.svg",
                path.file_stem().unwrap_or_default().display(),
                self.pictures_saved
            ));
        }
        saving::replace(
            &path,
            unwatched(&self.stopper, draw)?.as_bytes(),
            Access::Unchanged,
        )?;
        let mut link = Answer::from(Body::Picture {
            title,
            path: path.display().to_string(),
        });
        link.headings = headings;
        self.print(link)?;
        if self.format != Format::Json {
            self.note(&format!("Saved {}", path.display()));
        }
        Ok(())
    }

    /// Starts the numbering of pictures again.
    pub fn restart(&mut self) {
        self.pictures_saved = 0;
    }

    pub fn line(&mut self, text: &str) {
        self.write(text, true);
    }

    fn write(&mut self, text: &str, ends_line: bool) {
        let write = || write!(io::stdout(), "{text}{}", if ends_line { "\n" } else { "" }).err();
        if self.failure.is_none() {
            self.failure = if io::stdout().is_terminal() {
                self.progress.hidden(write)
            } else {
                write()
            };
        }
    }

    /// Reports an error or a warning that arose outside any statement.
    pub fn complain(&mut self, found: Diagnostic) -> Status {
        let status = found.status();
        self.diagnose(found);
        status
    }

    /// The counts for one of several files, or with no `file` for all.
    pub fn tally(&mut self, file: Option<&str>, summary: Summary) {
        let _ = self.listener()(
            Body::Tally {
                file: file.map(String::from),
                summary,
            }
            .into(),
        );
    }

    /// A reader that has left is no error, but output that was lost is.
    pub fn finish(&mut self, mut status: Status) -> Status {
        if let Some(error) = self
            .failure
            .take()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
        {
            status =
                status.max(self.complain(complaint(format!("cannot write the output: {error}"))));
        }
        if self.picture.is_some() && self.pictures_saved == 0 && status == Status::Success {
            status = self.complain(
                complaint("`--output` saves a plot, an automaton or a board, and there was none")
                    .with_help("to save other answers, write `> FILE`"),
            );
        }
        self.progress.stop();
        status.max(self.status)
    }
}
