//! Answers in a row, as the text of one file or stream.

use super::{export, json, survey};
use crate::answer::{Body, Table};
use crate::report::{Format, Style};
use crate::{Answer, Diagnostic};

/// Turns each answer of a run into the text to append, line ends included. It joins the pieces of
/// a long table, and refuses what a format cannot hold.
pub struct Writer {
    /// It may change between answers, as when a window is resized.
    pub style: Style,
    has_written: bool,
    json_table: json::TableWriter,
    /// How far a b-file has come.
    last_index: Option<i64>,
}

impl Writer {
    /// With nothing written so far.
    pub fn new(style: Style) -> Writer {
        Writer {
            style,
            has_written: false,
            json_table: json::TableWriter::default(),
            last_index: None,
        }
    }

    /// The next piece, which may be empty.
    pub fn write(&mut self, answer: &Answer) -> Result<String, Diagnostic> {
        let format = self.style.format;
        let goes_on = match &answer.body {
            Body::Headings {} if matches!(format, Format::Csv | Format::Json | Format::Bfile) => {
                return Ok(String::new());
            }
            Body::Table(table @ Table::Grid(grid)) if format == Format::Json => {
                return Ok(self.json_table.piece(table) + if grid.is_last() { "\n" } else { "" });
            }
            Body::Table(table) if format == Format::Bfile => {
                export::check_bfile(table, &mut self.last_index, self.style.controls)
                    .map(|()| false)?
            }
            body => matches!(body, Body::Table(Table::Grid(grid)) if grid.start > 0),
        };
        let mut text = answer.render(self.style);
        if let (Body::Marks(marks), Format::Csv, false) = (&answer.body, format, self.has_written) {
            text = format!("{}\n{text}", super::marks::csv_heading(marks));
        }
        if !text.is_empty() {
            if format == Format::Text
                && self.has_written
                && (goes_on || !answer.headings.is_empty())
            {
                text.insert(0, '\n');
            }
            text.push('\n');
        }
        self.has_written = true;
        Ok(text)
    }

    /// What ends a table that an error has cut short, if there is one.
    pub fn cut_short(&mut self) -> Option<String> {
        self.json_table.cut_short()
    }

    /// What comes before the rows of a [`Body::Survey`].
    pub fn begin_survey(&self) -> Result<Option<&'static str>, Diagnostic> {
        survey::heading(self.style)
    }
}
