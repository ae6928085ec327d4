//! Running text through the library and through the binary.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use grundy::{Session, Status};
use serde_json::Value as Json;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files of a folder that have an extension, by name.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> = paths
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect();
    paths.sort();
    assert!(
        !paths.is_empty(),
        "no .{extension} file in {}",
        folder.display()
    );
    paths
}

/// The status, and all that was printed.
pub fn run_in(session: &mut Session, text: &str) -> (Status, String) {
    let mut printed = Vec::new();
    let summary = session.run("<line>", text, |answer| {
        printed.push(answer.to_string());
        ControlFlow::Continue(())
    });
    (summary.status, printed.join("\n"))
}

pub fn run(text: &str) -> (Status, String) {
    run_in(&mut Session::default(), text)
}

#[track_caller]
pub fn assert_holds(text: &str) {
    let (status, printed) = run(text);
    assert_eq!(status, Status::Success, "{text}\n{printed}");
}

/// The last answer, as JSON. An error fails the test, so that two refusals never pass for agreement.
#[track_caller]
pub fn ask(session: &mut Session, text: &str) -> Json {
    let mut last = String::new();
    session.run("<line>", text, |answer| {
        let json = answer.to_json();
        // A warning may follow the answer.
        if last.is_empty() || !json.contains(r#""warning":"#) {
            last = json;
        }
        ControlFlow::Continue(())
    });
    let answer: Json = serde_json::from_str(&last).expect("there is an answer");
    assert!(answer.get("error").is_none(), "{text}: {answer}");
    answer
}

/// Every answer, as JSON.
pub fn answers(text: &str) -> Vec<Json> {
    let mut answers = Vec::new();
    Session::default().run("<line>", text, |answer| {
        answers.push(serde_json::from_str(&answer.to_json()).unwrap());
        ControlFlow::Continue(())
    });
    answers
}

#[track_caller]
pub fn session_with(definitions: &str) -> Session {
    let mut session = Session::default();
    let (status, printed) = run_in(&mut session, definitions);
    assert_eq!(status, Status::Success, "{definitions}\n{printed}");
    session
}

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn grundy_in(folder: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_grundy"));
    let output = command
        .current_dir(folder)
        .args(arguments)
        .write_stdin(input.as_ref())
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output {
        status: output.status.code().expect("it was not killed"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

pub fn grundy(arguments: &[&str]) -> Output {
    grundy_in(root(), arguments, "")
}

/// A transcript of separate runs, for a snapshot.
pub fn transcript(cases: &str) -> String {
    let entry = |case: &str| {
        let (status, printed) = run(&case.replace('⏎', "\n"));
        format!("> {case}\n{printed}\n[status {}]\n", status.code())
    };
    cases
        .lines()
        .map(str::trim)
        .filter(|case| !case.is_empty())
        .map(entry)
        .collect::<Vec<_>>()
        .join("\n")
}

/// Data that lives beside the repository.
pub fn shared(path: &str) -> PathBuf {
    root().join("../shared").join(path)
}

/// The rows of a table there, without its comments and its header.
pub fn shared_rows(path: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(shared(path)).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#')).skip(1);
    let rows: Vec<Vec<String>> = lines
        .map(|line| line.split('\t').map(String::from).collect())
        .collect();
    assert!(!rows.is_empty());
    rows
}

/// The question has this answer, and a method whose name holds `method` found it.
#[track_caller]
pub fn assert_gives(session: &mut Session, question: &str, expected: impl ToString, method: &str) {
    let answer = ask(
        session,
        &format!("({question}) == {}", expected.to_string()),
    );
    assert_eq!(
        answer["value"],
        true,
        "{question} is not {}, but {}",
        expected.to_string(),
        ask(session, question)
    );
    assert!(
        session.methods().iter().any(|line| line.contains(method)),
        "{question}: {:?}",
        session.methods()
    );
}

pub fn mex(values: impl IntoIterator<Item = usize>) -> usize {
    let values = values
        .into_iter()
        .collect::<std::collections::BTreeSet<_>>();
    (0..).find(|value| !values.contains(value)).unwrap()
}
