//! Results to standard output, diagnostics to standard error, and pictures to files.

use std::io::{
    IsTerminal, Write, {self},
};
use std::ops::ControlFlow;
use std::path::PathBuf;

use super::arguments::Options;
use super::progress::Progress;
use super::saving::{
    Access, {self},
};
use crate::engine::Finding;
use crate::error::{Error, Result};
use crate::interpret::{Body, Problem, Table};
use crate::report::{
    Format, Style, {self},
};
use crate::{Answer, Status, Stopper, Summary};

pub struct Printer {
    pub format: Format,
    pub progress: Progress,
    /// Keeps quiet about what is proved, as about a check that holds.
    pub hides_proofs: bool,
    stopper: Stopper,
    picture: Option<PathBuf>,
    pictures_saved: usize,
    has_printed: bool,
    json_table: report::TableWriter,
    /// How far a b-file has come.
    last_index: Option<i64>,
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

/// An error or a warning, as standard error shows it.
pub fn diagnostic(answer: &Answer, format: Format) -> String {
    match format {
        Format::Json => answer.to_json(),
        _ => answer.text(Style {
            colour: has_colour(&io::stderr()),
            ..Style::default()
        }),
    }
}

impl Printer {
    pub fn new(options: &Options, progress: Progress, stopper: Stopper) -> Printer {
        Printer {
            format: options.format,
            progress,
            stopper,
            hides_proofs: false,
            picture: options.output.clone(),
            pictures_saved: 0,
            has_printed: false,
            json_table: report::TableWriter::default(),
            last_index: None,
            failure: None,
            status: Status::Success,
        }
    }

    pub fn listener(&mut self) -> impl FnMut(Answer) -> ControlFlow<()> {
        |answer| match self.print(&answer) {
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

    fn style(&self) -> Style {
        let columns =
            terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
        Style {
            width: columns.unwrap_or(Style::default().width),
            colour: has_colour(&io::stdout()),
            format: self.format,
            is_terminal: columns.is_some(),
        }
    }

    fn print(&mut self, answer: &Answer) -> Result<()> {
        match &answer.body {
            Body::Problem(_) => self.diagnose(answer),
            Body::Headings if !matches!(self.format, Format::Text | Format::Md | Format::Latex) => {
            }
            Body::Plot(table) if self.picture.is_some() => {
                let path = self.save_picture(table)?;
                self.print(&Answer {
                    notes: answer.notes.clone(),
                    body: Body::Picture(report::plot_title(table), path.clone()),
                })?;
                if self.format != Format::Json {
                    self.note(&format!("Saved {path}"));
                }
            }
            Body::Table(table @ Table::Grid(grid)) if self.format == Format::Json => {
                let piece = self.json_table.piece(table);
                self.write(&piece, grid.is_last());
            }
            // A long list takes a while to put into words.
            Body::Value(_)
                if answer.notes.is_empty()
                    && matches!(self.format, Format::Text | Format::Json) =>
            {
                let text = self.stopper.unwatched(|| {
                    if self.format == Format::Json {
                        answer.to_json()
                    } else {
                        answer.text(self.style())
                    }
                })?;
                self.line(&text);
            }
            _ if self.format == Format::Json => self.line(&answer.to_json()),
            Body::Verdict(verdict)
                if self.hides_proofs && matches!(verdict.finding, Finding::Proved { .. }) => {}
            body => {
                if let (Body::Table(table), Format::Bfile) = (body, self.format) {
                    report::check_bfile(table, &mut self.last_index)?;
                }
                let (text, is_headed) = (answer.text(self.style()), !answer.notes.is_empty());
                let goes_on = matches!(body, Body::Table(Table::Grid(grid)) if grid.start > 0);
                if self.format == Format::Text
                    && self.has_printed
                    && (is_headed || goes_on)
                    && !text.is_empty()
                {
                    self.line("");
                }
                self.write(&text, !text.is_empty());
            }
        }
        Ok(())
    }

    fn diagnose(&mut self, answer: &Answer) {
        if let Some(end) = self.json_table.cut_short() {
            self.line(&end);
        }
        self.note(&diagnostic(answer, self.format));
    }

    /// Writes to standard error, where there is nowhere left to report a failure.
    pub fn note(&self, text: &str) {
        let _ = self.progress.hidden(|| writeln!(io::stderr(), "{text}"));
    }

    /// Gives the file's name. A second picture goes to `NAME-2.svg`, and so on.
    fn save_picture(&mut self, table: &Table) -> Result<String> {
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
            self.stopper.unwatched(|| report::svg(table))??.as_bytes(),
            Access::Unchanged,
        )?;
        Ok(path.display().to_string())
    }

    /// Starts the numbering of pictures again.
    pub fn restart(&mut self) {
        self.pictures_saved = 0;
    }

    pub fn line(&mut self, text: &str) {
        self.write(text, true);
    }

    fn write(&mut self, text: &str, ends_line: bool) {
        self.has_printed = true;
        let write = || write!(io::stdout(), "{text}{}", if ends_line { "\n" } else { "" }).err();
        if self.failure.is_none() {
            self.failure = if io::stdout().is_terminal() {
                self.progress.hidden(write)
            } else {
                write()
            };
        }
    }

    /// Reports an error that arose outside any statement.
    pub fn complain(&mut self, error: Error) -> Status {
        let problem = Problem {
            error,
            is_warning: false,
            statement: None,
        };
        let status = problem.status();
        self.diagnose(&problem.into());
        status
    }

    pub fn warn(&mut self, error: Error) {
        self.diagnose(
            &Problem {
                error,
                is_warning: true,
                statement: None,
            }
            .into(),
        );
    }

    /// The counts for one of several files, or with no `file` for all.
    pub fn tally(&mut self, file: Option<&str>, summary: Summary) {
        let _ = self.listener()(Body::Tally(file.map(String::from), summary).into());
    }

    /// A reader that has left is no error, but output that was lost is.
    pub fn finish(&mut self, mut status: Status) -> Status {
        if let Some(error) = self
            .failure
            .take()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
        {
            status = status
                .max(self.complain(Error::input(format!("cannot write the output: {error}"))));
        }
        if self.picture.is_some() && self.pictures_saved == 0 && status == Status::Success {
            status = self.complain(
                Error::input("`--output` saves a plot, and there was none")
                    .help("to save other answers, write `> FILE`"),
            );
        }
        self.progress.stop();
        status.max(self.status)
    }
}
