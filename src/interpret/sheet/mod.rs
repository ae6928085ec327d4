//! One version of a sheet: its questions, its solutions, and the marking of answers to it.

mod forms;
mod formulas;
mod key;
mod moves;
mod prose;
mod values;

use std::ops::ControlFlow;
use std::rc::Rc;

use key::Key;

use super::definitions::Text;
use super::statements::is_question;
use super::subjects::is_answer;
use super::{Mode, Pass, Session, State};
use crate::answer::{Body, Item, Mark, Paper, Prose};
use crate::chance::Chance;
use crate::compile::{Compiler, Scope, Siblings};
use crate::error::{At, Error, Result};
use crate::ir::{ExprKind, Primitive, Value};
use crate::syntax::ast::{self, StatementKind};
use crate::{Answer, Diagnostic, syntax};

/// A list of more positions than this gets no working.
const MOST_WORKINGS: usize = 12;

/// A text with `ask` statements, as one seed makes it. Use it with the session that made it.
///
/// ```
/// use grundy::{Format, Session, Sheet};
///
/// let mut session = Session::default();
/// let text = "take 1, 2\nlet n = random([40, 70])\n## Find $g({{n}})$.\nask g(n)";
/// let sheet = Sheet::new(&mut session, "sheet", text, 7)?;
/// assert!(sheet.paper(&mut session, false)?.document(Format::Markdown).contains("0)$"));
/// assert_eq!(sheet.mark(&mut session, 1, "1")?.right, Some(true));
/// # Ok::<(), grundy::Diagnostic>(())
/// ```
pub struct Sheet {
    name: String,
    statements: Vec<ast::Statement>,
    siblings: Siblings,
    chance: Chance,
    /// Each item, or else a statement that only the solutions show.
    lines: Vec<std::result::Result<Item, Place>>,
    questions: Vec<Question>,
    warnings: Vec<Diagnostic>,
}

/// A statement, and the definitions above it.
#[derive(Clone)]
struct Place {
    statement: usize,
    scope: Rc<Scope>,
}

struct Question {
    place: Place,
    key: Key,
}

fn asked(statement: &ast::Statement) -> Option<&ast::Statement> {
    match &statement.kind {
        StatementKind::Ask(asked) => Some(asked),
        _ => None,
    }
}

/// All that some work says. A warning is left out.
fn said(work: impl FnOnce(&mut Pass) -> Result<()>) -> Result<Vec<Answer>> {
    let mut answers = Vec::new();
    work(&mut Pass::new(Mode::Everything, &mut |answer: Answer| {
        answers.extend((!answer.is_diagnostic()).then_some(answer));
        ControlFlow::Continue(())
    }))?;
    Ok(answers)
}

impl Sheet {
    /// Runs its definitions and checks, and finds the right answers. It starts with none of the session's definitions.
    pub fn new(
        session: &mut Session,
        name: &str,
        text: &str,
        seed: u64,
    ) -> Result<Sheet, Diagnostic> {
        session.call(|session| {
            let mut scope = Scope::new(session.state.scope.catalogue.clone());
            scope.misere = session.state.scope.misere;
            (session.state, session.engine.chance) = (State::new(scope), Chance::new(seed));
            session.imports.forget();
            let source = syntax::source(name, text)?;
            let statements = session.parse(&source, None, &[])?;
            if !statements.iter().any(|statement| asked(statement).is_some()) {
                return Err(Error::input(format!("`{name}` asks no question")).help("mark each with `ask`, as in `ask g(100)`; the `##` lines above it are its text"));
            }
            let mut sheet = Sheet { name: name.to_string(), statements: Vec::new(), siblings: Siblings::default(), chance: Chance::new(seed), lines: Vec::new(), questions: Vec::new(), warnings: Vec::new() };
            let text = Text::new(name, &statements)?;
            sheet.read(session, &text, syntax::notes_at_end(&source.text))?;
            let siblings = text.siblings;
            Ok(Sheet { statements, siblings, chance: session.engine.chance, ..sheet })
        })
    }

    /// How many questions it has.
    pub fn question_count(&self) -> usize {
        self.questions.len()
    }

    /// Whether another seed may give another sheet.
    pub fn has_versions(&self) -> bool {
        self.chance.has_picked
    }

    /// About its rules. Show them to the teacher.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Unless `is_solved`, it holds nothing that was worked out for an answer.
    pub fn paper(&self, session: &mut Session, is_solved: bool) -> Result<Paper, Diagnostic> {
        let mut items = Vec::new();
        for line in &self.lines {
            items.extend(line.clone().ok());
            let solution = match line {
                Ok(Item::Question { number, .. }) if is_solved => {
                    self.solution(session, *number)?
                }
                Err(place) if is_solved => {
                    self.at(session, place, |session, statement, text| {
                        said(|pass| session.question(statement, text, pass))
                    })?
                }
                _ => continue,
            };
            items.push(Item::Solution(solution));
        }
        Ok(Paper {
            version: self.has_versions().then_some(self.chance.seed),
            is_solved,
            items,
        })
    }

    /// The answer to a question, which is counted from 1, and then its working.
    pub fn solution(
        &self,
        session: &mut Session,
        question: usize,
    ) -> Result<Vec<Answer>, Diagnostic> {
        self.at(
            session,
            &self.question(question)?.place,
            |session, statement, text| {
                let mut asked = asked(statement).expect("a question is an `ask`").clone();
                if let StatementKind::Formula(_, is_explained) = &mut asked.kind {
                    *is_explained = true;
                }
                let mut answers = said(|pass| session.question(&asked, text, pass))?;
                if let StatementKind::Value(expr) = &asked.kind {
                    let is_report = matches!(
                        answers[..],
                        [Answer {
                            body: Body::Report(_),
                            ..
                        }]
                    );
                    let working = session.working(expr, is_report, text)?;
                    answers.truncate(usize::from(!is_report || working.is_empty()));
                    answers.extend(working);
                }
                Ok(answers)
            },
        )
    }

    /// An answer that cannot be read, or does not end, is only wrong.
    pub fn mark(
        &self,
        session: &mut Session,
        question: usize,
        answer: &str,
    ) -> Result<Mark, Diagnostic> {
        let Question { place, key } = self.question(question)?;
        let (right, remark) = self.at(session, place, |session, _, text| {
            key.mark(answer, session, text)
        })?;
        Ok(Mark {
            question,
            answer: answer.to_string(),
            right,
            remark,
        })
    }

    fn question(&self, number: usize) -> Result<&Question> {
        self.questions
            .get(number.wrapping_sub(1))
            .ok_or_else(|| Error::input(format!("`{}` has no question {number}", self.name)))
    }

    fn at<T>(
        &self,
        session: &mut Session,
        place: &Place,
        work: impl FnOnce(&mut Session, &ast::Statement, &Text) -> Result<T>,
    ) -> Result<T, Diagnostic> {
        session.call(|session| {
            let (mut text, statement) = (
                Text::new(&self.name, &self.statements)?,
                &self.statements[place.statement],
            );
            (text.siblings, session.state.scope, session.engine.chance) =
                (self.siblings.clone(), place.scope.clone(), self.chance);
            let (key, repeats) = text.chance_keys[place.statement];
            session.engine.chance.begin(key, repeats);
            work(session, statement, &text).at(&statement.span)
        })
    }

    fn read(&mut self, session: &mut Session, text: &Text, last_notes: Vec<String>) -> Result<()> {
        let (mut warnings, mut failure, mut next) = (Vec::new(), None, 0);
        let mut listener = |answer: Answer| {
            match answer.body {
                Body::Diagnostic(found) => warnings.push(found),
                Body::FailedCheck(check) => failure = failure.take().or(Some(check)),
                _ => {}
            }
            ControlFlow::Continue(())
        };
        let (mut pass, mut notes) = (Pass::new(Mode::Definitions, &mut listener), Vec::new());
        while let Some(statement) = text.statements.get(next) {
            pass.mode = if matches!(statement.kind, StatementKind::Check(_)) {
                Mode::Checks
            } else {
                Mode::Definitions
            };
            let count = session
                .run_statement(text, next, &mut pass)
                .at(&statement.span)?;
            // A game's description is prose too, since the students need its rules.
            for own in text.statements[next..next + count]
                .iter()
                .filter(|own| !own.notes.is_empty())
            {
                notes.push(String::new());
                notes.extend_from_slice(&own.notes);
            }
            if is_question(statement)
                && !matches!(
                    statement.kind,
                    StatementKind::Check(_) | StatementKind::Play(..)
                )
            {
                self.add(session, text, next, std::mem::take(&mut notes))
                    .at(&statement.span)?;
            }
            next += count;
        }
        let last = &text.statements[text.statements.len() - 1];
        self.add_prose(session.prose(
            &[notes, vec![String::new()], last_notes].concat().join("\n"),
            last,
            text,
        )?);
        self.warnings = warnings;
        failure.map_or(Ok(()), |check| {
            let message = format!(
                "with the seed {}, `check {}` is false, at {}",
                self.chance.seed, check.check, check.at
            );
            Err(Error::input(message).help("mend the check, or narrow what `random` may pick"))
        })
    }

    fn add_prose(&mut self, prose: Prose) {
        self.lines
            .extend((!prose.markdown.trim().is_empty()).then_some(Ok(Item::Prose(prose))));
    }

    fn add(
        &mut self,
        session: &mut Session,
        text: &Text,
        index: usize,
        mut notes: Vec<String>,
    ) -> Result<()> {
        let (statement, place) = (
            &text.statements[index],
            Place {
                statement: index,
                scope: session.state.scope.clone(),
            },
        );
        let own = asked(statement).map_or(0, |_| {
            syntax::lines_directly_above(&statement.span).min(statement.notes.len())
        });
        let words = notes.split_off(notes.len() - own).join("\n");
        self.add_prose(session.prose(&notes.join("\n"), statement, text)?);
        let line = match (&statement.kind, asked(statement)) {
            (_, Some(asked)) => {
                let (key, mut words) = (
                    Key::of(asked, session, text)?,
                    session.prose(&words, statement, text)?,
                );
                if words.markdown.trim().is_empty() {
                    words.push_value(asked.span.one_line());
                }
                let item = Item::Question {
                    number: self.questions.len() + 1,
                    text: words,
                    is_marked: key.is_marked(),
                };
                self.questions.push(Question { place, key });
                Ok(item)
            }
            (StatementKind::Figure(subject), _) => Ok(Item::Figures(crate::engine::figures_of(
                &session.value_of(subject, text)?,
                &session.engine.budget,
            )?)),
            // A slip such as `aks(5)` would otherwise drop a question unseen.
            (StatementKind::Value(expr), _) => Compiler::new(&session.state.scope, &text.siblings)
                .expr(expr)
                .map(|_| Err(place))?,
            _ => Err(place),
        };
        self.lines.push(line);
        Ok(())
    }
}

impl Session {
    /// What `explain` gives, unless it would take a number for a pile that nobody asked about.
    fn working(&mut self, expr: &ast::Expr, is_position: bool, text: &Text) -> Result<Vec<Answer>> {
        let code = Compiler::new(&self.state.scope, &text.siblings).expr(expr)?;
        let is_calculation = code.nim_sum_operands().len() > 1
            || match &code.kind {
                ExprKind::Builtin(builtin, _) => {
                    builtin.name() == "nimmul"
                        || builtin.primitive() == Primitive::Fold(crate::ir::Fold::Nimsum)
                }
                other => matches!(other, ExprKind::Find(_)),
            };
        self.engine.chance.restart();
        let is_calculation = is_calculation
            || self
                .engine
                .evaluate(|evaluator| {
                    crate::engine::ValueQuestion::of(evaluator, &code, &mut Vec::new())
                })?
                .is_some();
        self.engine.chance.restart();
        let is_long = matches!(self.run_code(&code)?, Value::List(items) if items.len() > MOST_WORKINGS && !matches!(code.kind, ExprKind::Ask(..)));
        if is_long || !(is_position || is_calculation || is_answer(&code, &self.state.scope)) {
            return Ok(Vec::new());
        }
        self.engine.chance.restart();
        said(|pass| self.explain(Some(expr), false, text, pass)).or_else(|error| {
            if error.is_stop() {
                Err(error)
            } else {
                Ok(Vec::new())
            }
        })
    }
}
