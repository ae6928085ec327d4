//! A class's answers, as a spreadsheet or a web form saves them.

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Column {
    Name,
    Seed,
    Question(usize),
}

pub struct Student {
    pub line: u64,
    pub name: String,
    /// As it is written. Absent if there is no such column.
    pub seed: Option<String>,
    /// One for each question.
    pub answers: Vec<String>,
    /// It has cells that no heading stands over, so the others may have slipped.
    pub is_too_long: bool,
}

pub struct Class {
    pub students: Vec<Student>,
    /// The questions that have no column.
    pub missing: Vec<usize>,
}

/// A question's heading is its number, perhaps after `Q` or `Question`, and perhaps before its text.
fn column(heading: &str) -> Option<Column> {
    let heading = heading
        .trim()
        .trim_matches(['\'', ':', '*', '?'])
        .trim()
        .to_lowercase();
    match &heading[..] {
        "name" | "your name" | "full name" | "student" | "student name" => {
            return Some(Column::Name);
        }
        "seed" | "version" | "your version" | "version number" => return Some(Column::Seed),
        _ => {}
    }
    let bare = ["question", "answer", "q"]
        .iter()
        .find_map(|word| heading.strip_prefix(word))
        .unwrap_or(&heading)
        .trim_start_matches([' ', '.', '#', '_']);
    let rest = bare.trim_start_matches(|c: char| c.is_ascii_digit());
    let ends = rest.is_empty()
        || rest == ".0"
        || rest.starts_with(['.', ')', ':'])
            && !rest[1..].starts_with(|c: char| c.is_ascii_digit());
    bare[..bare.len() - rest.len()]
        .parse()
        .ok()
        .filter(|_| ends)
        .map(Column::Question)
}

fn records(text: &str, separator: u8) -> Vec<StringRecord> {
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    reader
        .records()
        .map(|record| record.expect("text in memory, in rows of any length, can always be read"))
        .collect()
}

fn is_header(record: &StringRecord) -> bool {
    let columns = record.iter().filter_map(column).collect_vec();
    columns.contains(&Column::Name)
        && columns
            .iter()
            .any(|column| matches!(column, Column::Question(_)))
}

/// The error says what is wrong with the file, and what to do.
pub fn read(text: &str, questions: usize) -> Result<Class, (String, &'static str)> {
    let with_header = |separator| {
        let records = records(text, separator);
        records
            .iter()
            .position(is_header)
            .map(|place| (place, records))
    };
    let (place, records) = SEPARATORS
        .into_iter()
        .filter_map(with_header)
        .min_by_key(|(place, _)| *place)
        .ok_or((
            "it has no row of headings".to_string(),
            "head its columns `name`, `seed`, `1`, `2` and so on, and save it as CSV",
        ))?;
    let (header, rows) = (&records[place], &records[place + 1..]);
    let columns = header.iter().map(column).collect_vec();
    // Beside `name`, a column `student` is just one more.
    let exact = |word: &str| {
        header
            .iter()
            .position(|heading| heading.trim().eq_ignore_ascii_case(word))
    };
    let is_doubtful = |own: &&Column| match own {
        Column::Name => exact("name").is_none(),
        Column::Seed => exact("seed").is_none(),
        Column::Question(number) => *number <= questions,
    };
    if let Some(twice) = columns
        .iter()
        .flatten()
        .filter(is_doubtful)
        .duplicates()
        .next()
    {
        let headings = header
            .iter()
            .filter(|heading| column(heading) == Some(*twice))
            .join("` and `");
        return Err((
            format!("the columns `{headings}` mean the same"),
            "rename or remove one of them",
        ));
    }
    let line = |row: &StringRecord| row.position().map_or(0, csv::Position::line);
    // A cell whose quotes are never closed swallows every row below it.
    if let Some(last) = rows.last().filter(|last| {
        last.iter()
            .next_back()
            .is_some_and(|cell| cell.contains('\n'))
            && !text.trim_end().ends_with('"')
    }) {
        return Err((
            format!("the quotes in line {} are never closed", line(last)),
            "add the missing `\"`, or save the file again from a spreadsheet",
        ));
    }
    let find = |wanted: Column| columns.iter().position(|own| *own == Some(wanted));
    let (name, seed) = (
        exact("name").or(find(Column::Name)),
        exact("seed").or(find(Column::Seed)),
    );
    let student = |row: &StringRecord| {
        let cell = |place: Option<usize>| {
            place
                .and_then(|place| row.get(place))
                .unwrap_or_default()
                .trim()
                .to_string()
        };
        Student {
            line: line(row),
            name: cell(name),
            seed: seed.map(|_| cell(seed)),
            answers: (1..=questions)
                .map(|number| cell(find(Column::Question(number))))
                .collect(),
            is_too_long: row
                .iter()
                .skip(header.len())
                .any(|cell| !cell.trim().is_empty()),
        }
    };
    let is_student =
        |own: &Student| !own.name.is_empty() || own.answers.iter().any(|answer| !answer.is_empty());
    Ok(Class {
        students: rows
            .iter()
            .filter(|row| *row != header)
            .map(student)
            .filter(is_student)
            .collect(),
        missing: (1..=questions)
            .filter(|&number| find(Column::Question(number)).is_none())
            .collect(),
    })
}
