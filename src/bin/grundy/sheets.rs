//! `grundy sheet` and `grundy mark`.

use std::collections::BTreeMap;
use std::path::Path;

use grundy::answer::{Body, Item, Marks};
use grundy::{Format, Session, Sheet, Status};
use itertools::Itertools;

use crate::class::{self, Student};
use crate::complaints::{Result, complaint};
use crate::files;
use crate::program::Program;
use crate::saving::{self, Access};

const EXTENSIONS: [(&str, Format); 3] = [
    ("html", Format::Html),
    ("md", Format::Markdown),
    ("tex", Format::Latex),
];

/// A file's name and text.
type File = (String, String);

impl Program {
    /// Warnings are the same in most versions, so only the first gives them.
    fn version(&mut self, (name, text): &File, seed: u64, warns: bool) -> Result<(Session, Sheet)> {
        let mut session = self.session();
        let sheet = Sheet::new(&mut session, name, text, seed)?;
        for warning in sheet.warnings().iter().filter(|_| warns) {
            self.printer.complain(warning.clone());
        }
        Ok((session, sheet))
    }

    pub fn sheet(
        &mut self,
        path: &str,
        only_questions: bool,
        versions: Option<u64>,
    ) -> Result<Status> {
        let (file, output) = (
            files::read_argument(path, &self.stopper)?,
            self.printer.picture.take(),
        );
        let is_chosen = |(extension, format): &(&str, Format)| match self.printer.format {
            Format::Text => output
                .as_ref()
                .and_then(|path| path.extension())
                .is_some_and(|own| own.eq_ignore_ascii_case(extension)),
            chosen => chosen == *format,
        };
        let (extension, format) = EXTENSIONS
            .into_iter()
            .find(is_chosen)
            .or((self.printer.format == Format::Text).then_some(EXTENSIONS[0]))
            .ok_or_else(|| {
                complaint("a sheet is a document")
                    .with_help("choose `--format html`, `md` or `latex`")
            })?;
        let Some(count) = versions else {
            let (mut session, sheet) = self.version(&file, self.options.seed.unwrap_or(1), true)?;
            let document = sheet.paper(&mut session, !only_questions)?.document(format);
            match output {
                Some(own)
                    if own.canonicalize().is_ok_and(|own| {
                        Path::new(path)
                            .canonicalize()
                            .is_ok_and(|source| own == source)
                    }) =>
                {
                    return Err(complaint(format!("this would replace `{path}` itself"))
                        .with_help(format!("name another file, such as `sheet.{extension}`")));
                }
                Some(own) => saving::replace(&own, document.as_bytes(), Access::Unchanged)?,
                None => self.printer.line(document.trim_end()),
            }
            return Ok(Status::Success);
        };
        let folder = output
            .filter(|_| self.options.seed.is_none())
            .ok_or_else(|| {
                complaint("`--versions` writes the seeds from 1 into a folder")
                    .with_help("add `--output FOLDER`, and leave out `--seed`")
            })?;
        // A version that fails must not leave half a class's sheets behind.
        let mut documents = Vec::new();
        for seed in 1..=count {
            let (mut session, sheet) = self.version(&file, seed, seed == 1)?;
            for (kind, is_solved) in [("questions", false), ("solutions", true)]
                .into_iter()
                .take(if only_questions { 1 } else { 2 })
            {
                let mut paper = sheet.paper(&mut session, is_solved)?;
                paper.version = Some(seed);
                documents.push((
                    folder.join(format!(
                        "{kind}-{seed:0width$}.{extension}",
                        width = count.to_string().len()
                    )),
                    paper.document(format),
                ));
            }
        }
        std::fs::create_dir_all(&folder).map_err(|error| {
            complaint(format!(
                "cannot make the folder `{}`: {error}",
                folder.display()
            ))
        })?;
        documents.iter().try_for_each(|(path, document)| {
            saving::replace(path, document.as_bytes(), Access::Unchanged)
        })?;
        self.printer.note(&format!(
            "Saved {} files in {}",
            documents.len(),
            folder.display()
        ));
        Ok(Status::Success)
    }

    /// The error says why the row cannot be marked.
    fn seed_of(
        &self,
        student: &Student,
        has_versions: bool,
    ) -> std::result::Result<u64, (String, &'static str)> {
        let written = student
            .seed
            .as_deref()
            .unwrap_or_default()
            .trim_start_matches('\'');
        let whole = [".0", ",0", ".00", ",00"]
            .iter()
            .find_map(|end| written.strip_suffix(end))
            .unwrap_or(written)
            .to_lowercase();
        match whole.trim_start_matches("version").trim().parse() {
            _ if student.is_too_long => Err((
                "has more cells than there are headings".to_string(),
                "put quotes around an answer that holds the separator",
            )),
            Ok(seed) => Ok(seed),
            Err(_) if !has_versions => Ok(self.options.seed.unwrap_or(1)),
            Err(_) if written.is_empty() => self.options.seed.ok_or((
                "has no seed".to_string(),
                "fill in the number of their version, or give one for all with `--seed`",
            )),
            Err(_) => Err((
                format!(
                    "has the seed `{}`, which is no whole number",
                    written.escape_debug()
                ),
                "fill in the number of their version",
            )),
        }
    }

    pub fn mark(&mut self, path: &str, answers: &str) -> Result<Status> {
        let (file, (class_name, text)) = (
            files::read_argument(path, &self.stopper)?,
            files::read_argument(answers, &self.stopper)
                .map_err(|error| error.with_help("a spreadsheet can save its answers as CSV"))?,
        );
        let (mut session, first) = self.version(&file, self.options.seed.unwrap_or(1), true)?;
        let class = class::read(&text, first.question_count()).map_err(|(problem, help)| {
            complaint(format!("cannot read `{class_name}`: {problem}")).with_help(help)
        })?;
        for item in first.paper(&mut session, false)?.items {
            if let Item::Question {
                number,
                is_marked: true,
                ..
            } = item
                && class.missing.contains(&number)
            {
                self.printer.complain(
                    complaint(format!(
                        "`{class_name}` has no column for question {number}"
                    ))
                    .with_help(format!("head it `{number}`"))
                    .into_warning(),
                );
            }
        }
        if class.students.is_empty() {
            return Err(complaint(format!(
                "`{class_name}` has no student below its headings"
            )));
        }
        let (mut status, mut by_seed, mut marked) = (
            Status::Success,
            BTreeMap::<u64, Vec<&Student>>::new(),
            Vec::new(),
        );
        for student in &class.students {
            match self.seed_of(student, first.has_versions()) {
                Ok(seed) => by_seed.entry(seed).or_default().push(student),
                Err((problem, help)) => {
                    let row = format!(
                        "`{}`, in line {} of `{class_name}`,",
                        student.name.escape_debug(),
                        student.line
                    );
                    status = status.max(self.printer.complain(
                        complaint(format!("{row} {problem}, and is not marked")).with_help(help),
                    ));
                }
            }
        }
        for (seed, students) in by_seed {
            match self.version(&file, seed, false) {
                Ok((mut session, sheet)) => {
                    for student in students {
                        let marks = student
                            .answers
                            .iter()
                            .zip(1..)
                            .map(|(answer, number)| sheet.mark(&mut session, number, answer));
                        marked.push((
                            student.line,
                            Marks::new(&student.name, seed, marks.try_collect()?),
                        ));
                    }
                }
                Err(error) if self.stopper.reason().is_some() => return Err(error),
                Err(error) => {
                    let names = students
                        .iter()
                        .map(|student| student.name.escape_debug())
                        .join(", ");
                    status = status
                        .max(self.printer.complain(
                            error.with_help(format!("so these are not marked: {names}")),
                        ));
                }
            }
        }
        marked.sort_by_key(|(line, _)| *line);
        let _ = marked
            .into_iter()
            .try_for_each(|(_, marks)| self.printer.listener()(Body::Marks(marks).into()));
        Ok(status)
    }
}
