//! A text whose statements are answered one at a time, in any order, as an editor needs.

use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use super::definitions::{Text, game_name, row_length};
use super::statements::is_question;
use super::{Failure, Mode, Pass, Session, State};
use crate::answer::{Body, Place};
use crate::compile::{Scope, Siblings};
use crate::error::{Error, Result, closest};
use crate::source::{Source, Span};
use crate::syntax::ast::{self, StatementKind};
use crate::syntax::{self, KEYWORDS, is_letter, leading_word, words};
use crate::{Answer, Diagnostic, Summary, limits};

/// Each statement that cannot be read costs one more reading of the text.
const MOST_BROKEN: usize = 30;
const DEFINING: [&str; 19] = [
    "change", "forbid", "coins", "picture", "take", "split", "move", "first", "require", "end",
    "start", "misere", "claim", "game", "graph", "let", "use", "import", "if",
];

/// One statement of a [`Worksheet`], or the clauses of one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Where it stands.
    pub place: Place,
    /// The `##` lines that head it. An empty one stands for a gap.
    pub headings: Vec<String>,
    /// It is the same in any text in which the entry means the same, given the same imported files.
    pub key: u128,
    /// The place of its first statement, or why it cannot be read.
    content: Result<usize, Diagnostic>,
    /// Later entries may depend on it.
    may_define: bool,
}

/// A text whose questions do not wait for one another. An error in a question costs only that
/// question, but one in a definition holds up all that follows.
///
/// ```
/// use grundy::{Session, Worksheet};
/// use std::ops::ControlFlow;
///
/// let mut session = Session::default();
/// let mut sheet = Worksheet::new(&mut session, "sheet", "take 1, 2\ng(5 +)\ng(5)");
/// let mut shown = String::new();
/// sheet.run(&mut session, 2, |answer| {
///     shown = answer.to_string();
///     ControlFlow::Continue(())
/// }).unwrap();
/// assert_eq!((sheet.entries()[2].place.line, shown.as_str()), (3, "2"));
/// ```
pub struct Worksheet {
    name: String,
    statements: Vec<ast::Statement>,
    siblings: Siblings,
    entries: Vec<Entry>,
    /// What stands before each entry, as far as that is known, with the count of made-up names.
    states: Vec<(State, u64)>,
}

/// Whether a line may have been meant as a definition, as `tkae 1, 2` is.
fn looks_like_a_definition(line: &str) -> bool {
    let line = line.trim_start();
    let (word, rest) = line.split_at(leading_word(line).len());
    // `len(…)` is no slip for `let`.
    let is_call = rest.starts_with(['(', '[']) && !DEFINING.contains(&word);
    !is_call
        && closest(word, KEYWORDS.into_iter().chain(DEFINING))
            .is_some_and(|keyword| DEFINING.contains(&keyword))
}

/// Whether what cannot be read is surely a question, so that the rest means the same without it.
fn looks_like_a_question(code: &str) -> bool {
    let rest = code.trim_start().trim_start_matches(is_letter);
    let is_asking = words(code).next().is_some_and(|word| {
        word.eq_ignore_ascii_case("solve") || KEYWORDS.contains(&word.to_lowercase().as_str())
    });
    (is_asking || rest.starts_with(['(', '[']))
        && !code.split(['\n', ';']).any(looks_like_a_definition)
}

/// The statements that can be read, and the stretches that cannot.
fn read(
    session: &Session,
    source: &Rc<Source>,
) -> (Vec<ast::Statement>, Vec<(Range<usize>, Error)>) {
    let mut broken: Vec<(Range<usize>, Error)> = Vec::new();
    loop {
        let skipped = broken.iter().map(|(range, _)| range.clone()).collect_vec();
        let parsed = session
            .parse(source, None, &skipped)
            .and_then(|statements| Text::new("", &statements).map(drop).map(|()| statements));
        let error = match parsed {
            Ok(statements) => return (statements, broken),
            Err(error) => error,
        };
        match error
            .span
            .as_ref()
            .map(|span| syntax::statement_around(&source.text, span.range().start))
        {
            Some(range) if !skipped.contains(&range) && skipped.len() < MOST_BROKEN => {
                broken.push((range, error))
            }
            _ => {
                return (
                    Vec::new(),
                    vec![(
                        0..source.text.len(),
                        broken.into_iter().next().map_or(error, |(_, first)| first),
                    )],
                );
            }
        }
    }
}

/// The entries in their order, each with its text, but with no key so far.
fn entries(
    source: &Rc<Source>,
    statements: &[ast::Statement],
    broken: Vec<(Range<usize>, Error)>,
) -> Vec<(Entry, String)> {
    let (mut entries, mut next, code) = (Vec::new(), 0, syntax::only_code(&source.text));
    while let Some(first) = statements.get(next) {
        let (row, mut unheard) = (
            &statements[next..][..row_length(&statements[next..])],
            |_| ControlFlow::Continue(()),
        );
        let (span, mut pass) = (
            first.span.to(&row[row.len() - 1].span),
            Pass::new(Mode::Everything, &mut unheard),
        );
        row.iter().for_each(|statement| pass.meet(statement));
        let may_define = !is_question(first)
            || matches!(first.kind, StatementKind::Value(_))
                && looks_like_a_definition(span.text())
                && !statements
                    .iter()
                    .filter_map(game_name)
                    .any(|name| words(span.text()).next() == Some(&name.text));

        // A second statement of the same text picks afresh.
        let may_pick = span.text().to_lowercase().contains("random");
        let repeats = statements[..next]
            .iter()
            .filter(|other| may_pick && other.span.text() == first.span.text());
        let notes = first
            .notes
            .iter()
            .filter(|_| may_define || first.kind.is_handed_out())
            .join("\n")
            + &"\n".repeat(repeats.count());
        entries.push((
            Entry {
                place: span.as_given(),
                headings: pass.headings,
                key: 0,
                content: Ok(next),
                may_define,
            },
            notes + "\n" + span.text(),
        ));
        next += row.len();
    }
    for (range, error) in broken {
        let own = &code[range.clone()];
        let span = Span::new(source, range.end - own.trim_start().len()..range.end);
        let place = span.as_given();
        // Without it, the clauses on either side would make one game.
        let is_inside = entries
            .iter()
            .any(|(entry, _)| entry.place.range.contains(&place.range.start));
        let text = format!("broken {}", span.text());
        entries.push((
            Entry {
                place,
                headings: Vec::new(),
                key: 0,
                content: Err(error.into()),
                may_define: is_inside || !looks_like_a_question(own),
            },
            text,
        ));
    }
    entries.sort_by_key(|(entry, _)| entry.place.range.start);
    entries
}

/// An entry's meaning rests on the definitions above it, and on any later game that those or it may name.
fn with_keys(
    name: &str,
    entries: Vec<(Entry, String)>,
    statements: &[ast::Statement],
) -> Vec<Entry> {
    let games = statements
        .iter()
        .filter_map(game_name)
        .map(|name| name.text.as_str())
        .collect_vec();
    let [mut above, mut all] = [(); 2].map(|()| Xxh3::new());
    above.update(name.as_bytes());
    entries
        .iter()
        .filter(|(entry, _)| entry.may_define)
        .for_each(|(_, text)| all.update(text.as_bytes()));
    let (mut later, mut looks_ahead) = (&games[..], false);
    let keyed = |(entry, text): (Entry, String)| {
        if entry
            .content
            .as_ref()
            .is_ok_and(|&first| game_name(&statements[first]).is_some())
        {
            later = &later[1..];
        }
        // A game with no header takes its name from what is free in the whole text.
        let is_headerless = entry
            .content
            .as_ref()
            .is_ok_and(|&first| matches!(statements[first].kind, StatementKind::Clause(_)));
        let names_later = looks_ahead || words(&text).any(|word| later.contains(&word));
        let mut own = above.clone();
        own.update(
            &[
                text.as_bytes(),
                &[0xff],
                &(if names_later { all.digest128() } else { 0 }).to_le_bytes(),
            ]
            .concat(),
        );
        own.update(games.iter().filter(|_| is_headerless).join(" ").as_bytes());
        if entry.may_define {
            (above, looks_ahead) = (own.clone(), names_later);
        }
        Entry {
            key: own.digest128(),
            ..entry
        }
    };
    entries.into_iter().map(keyed).collect()
}

impl Worksheet {
    /// Reads the text, but runs nothing. It starts with none of the session's definitions.
    pub fn new(session: &mut Session, name: &str, text: &str) -> Worksheet {
        session.engine.budget.begin_call();
        session.imports.forget();
        let (source, (statements, broken)) = match syntax::source(name, text) {
            Ok(source) => (
                source.clone(),
                limits::with_stack(|| read(session, &source)),
            ),
            Err(error) => (Source::new(name, ""), (Vec::new(), vec![(0..0, error)])),
        };
        let mut scope = Scope::new(session.state.scope.catalogue.clone());
        scope.misere = session.state.scope.misere;
        Worksheet {
            name: name.to_string(),
            siblings: Text::new(name, &statements)
                .map(|text| text.siblings)
                .unwrap_or_default(),
            entries: with_keys(name, entries(&source, &statements, broken), &statements),
            statements,
            states: vec![(State::new(scope), 0)],
        }
    }

    /// In the order of the text.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Gives the session just the definitions that stand above an entry, or names the one that fails.
    pub fn go_to(&mut self, session: &mut Session, entry: usize) -> Result<(), Box<Place>> {
        let entry = entry.min(self.entries.len());
        for earlier in self.states.len() - 1..entry {
            // What reads as a question but looks like a definition must be asked, to see whether it is a slip.
            let mode = match self.entries[earlier].content {
                Ok(first) if is_question(&self.statements[first]) => Mode::Everything,
                _ => Mode::Definitions,
            };
            if !self.entries[earlier].may_define {
                self.states.push(self.states[earlier].clone());
            } else if !self.attempt(
                session,
                earlier,
                &mut Pass::new(mode, &mut |_| ControlFlow::Continue(())),
            ) {
                return Err(Box::new(self.entries[earlier].place.clone()));
            }
        }
        session.state = self.states[entry].0.clone();
        Ok(())
    }

    /// Answers one entry, after [`Worksheet::go_to`]. For `play`, it gives only the start of the match.
    pub fn run(
        &mut self,
        session: &mut Session,
        entry: usize,
        mut listener: impl FnMut(Answer) -> ControlFlow<()>,
    ) -> Result<Summary, Box<Place>> {
        self.go_to(session, entry)?;
        let mut pass = Pass::new(Mode::Everything, &mut listener);
        pass.leaves_matches = true;
        pass.summary.stopped_early =
            entry < self.entries.len() && !self.attempt(session, entry, &mut pass);
        Ok(pass.summary)
    }

    /// Runs an entry whose state is known. Gives whether it got through.
    fn attempt(&mut self, session: &mut Session, entry: usize, pass: &mut Pass) -> bool {
        let first = match &self.entries[entry].content {
            Ok(first) => *first,
            Err(error) => {
                pass.say(Body::Diagnostic(error.clone()));
                return false;
            }
        };
        let mut text = Text::new(&self.name, &self.statements).expect("it has been read");
        text.siblings = self.siblings.clone();
        let (state, numbered) = self.states[entry].clone();
        (session.state, text.numbered) = (state, numbered.into());
        session.engine.budget.begin_call();
        if self.statements[first].kind.is_handed_out() {
            pass.headings = self.entries[entry].headings.clone();
        }
        if let Err(error) = limits::with_stack(|| session.run_statement(&text, first, pass)) {
            let span = &self.statements[first].span;
            pass.fail(Failure {
                error: error.at(span),
                statement: Some(span.clone()),
            });
            return false;
        }
        pass.headings.clear();
        // The row held all of its game's clauses.
        session.state.open = None;
        self.states.extend(
            (self.states.len() == entry + 1).then(|| (session.state.clone(), text.numbered.get())),
        );
        true
    }
}
