//! What an editor needs to know of a text, found without answering any question.

use std::ops::{ControlFlow, Range};
use std::rc::Rc;

use StatementKind::*;
use itertools::Itertools;

use super::definitions::Text;
use super::{Mode, Pass, Session};
use crate::answer::Body;
use crate::compile::Compiler;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::eval::{Evaluator, Frame, Host};
use crate::ir::{Expr, Game, Position, Question, Value};
use crate::source::Source;
use crate::syntax;
use crate::syntax::ast::{self, StatementKind};
use crate::theory::Periodicity;
use crate::{Answer, Diagnostic, Vocabulary, effort};

/// Each broken statement costs one more reading of the text.
const MOST_SKIPPED: usize = 30;

/// From [`Session::analyse`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The warnings, and the first error of each statement, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    /// With the names that the text defines.
    pub vocabulary: Vocabulary,
}

pub struct DryRun {
    /// A statement that may have chosen it was skipped, so errors about it would mislead.
    pub may_lack_current_game: bool,
}

/// Answers nothing.
struct Mute;

impl Host for Mute {
    fn ask(&mut self, _: Question, _: &Position) -> Result<Value> {
        Err(Error::unknown())
    }

    fn periodicity(&mut self, _: &Game) -> Result<Periodicity> {
        Err(Error::unknown())
    }
}

impl DryRun {
    /// The value if it takes no question and only a moment, and otherwise `Value::Unset`.
    pub fn guess(&self, code: &Expr, session: &Session) -> Result<Value> {
        let budget = &session.engine.budget;
        let tried = budget.attempt(effort::ANALYSIS, || {
            Evaluator::new(budget, Some(&mut Mute)).eval(code, &mut Frame::new())
        });
        let is_doubtful =
            self.may_lack_current_game && super::subjects::is_answer(code, &session.state.scope);
        match tried {
            Err(error) if error.is_stop() || error.is_fault() && !is_doubtful => Err(error),
            other => Ok(other.ok().flatten().unwrap_or(Value::Unset)),
        }
    }
}

impl Session {
    /// Looks at a text as [`Session::run`] would find it, but answers no question, and goes on
    /// after errors. The session stays as it is.
    ///
    /// ```
    /// let text = "take 1, 2\ng(5 +)\ntable kyles\ng(10^18)";
    /// let analysis = grundy::Session::default().analyse("sheet", text);
    /// let places = analysis.diagnostics.iter().map(|found| &text[found.labels[0].place.range.clone()]);
    /// assert_eq!(Vec::from_iter(places), [")", "kyles"]);
    /// assert_eq!(analysis.vocabulary.completions("table kay", 9).words, ["kayles"]);
    /// ```
    pub fn analyse(&self, name: &str, text: &str) -> Analysis {
        let source = match syntax::source(name, text) {
            Ok(source) => source,
            Err(error) => {
                return Analysis {
                    diagnostics: vec![error.into()],
                    vocabulary: self.vocabulary(),
                };
            }
        };
        let (mut errors, mut skipped) = (Vec::<Diagnostic>::new(), Vec::new());
        loop {
            let (mut copy, mut diagnostics) = (self.for_dry_run(&source, &skipped), Vec::new());
            let mut listener = |answer: Answer| {
                if let Body::Diagnostic(found) = answer.body {
                    diagnostics.push(found);
                }
                ControlFlow::Continue(())
            };
            let result = crate::limits::with_stack(|| {
                let statements = copy.parse(&source, None, &skipped)?;
                copy.run_statements(
                    name,
                    &statements,
                    &mut Pass::new(Mode::Definitions, &mut listener),
                )
            });
            if let Err(failure) = result {
                let mut spans = failure.error.span.iter().chain(&failure.statement);
                let place = spans
                    .find(|span| Rc::ptr_eq(&span.source, &source))
                    .filter(|_| !failure.error.is_stop());
                let broken =
                    place.map(|span| syntax::statement_around(&source.text, span.range().start));
                errors.push(failure.into());
                if let Some(broken) = broken
                    .filter(|broken| !skipped.contains(broken) && skipped.len() < MOST_SKIPPED)
                {
                    skipped.push(broken);
                    continue;
                }
            }
            diagnostics.append(&mut errors);
            diagnostics.sort_by_key(|found| {
                found
                    .statement
                    .as_deref()
                    .or(found.labels.first().map(|label| &label.place))
                    .map(|place| place.range.start)
            });
            return Analysis {
                diagnostics,
                vocabulary: copy.vocabulary(),
            };
        }
    }

    /// What the skipped statements would have defined counts as defined, so that one slip gives one error.
    fn for_dry_run(&self, source: &Source, skipped: &[Range<usize>]) -> Session {
        let (mut state, mut imports, code) = (
            self.state.clone(),
            self.imports.clone(),
            syntax::only_code(&source.text),
        );
        for range in skipped {
            let mut words = code[range.clone()]
                .split(|c| !syntax::is_letter(c))
                .filter(|word| !word.is_empty());
            if let Some((keyword, name)) = words.next_tuple()
                && ["let", "game", "graph"].contains(&keyword.to_lowercase().as_str())
            {
                Rc::make_mut(&mut state.scope).define(name, Value::Unset, false);
            }
        }
        imports.forget();
        Session {
            engine: Engine::new(self.engine.budget.sibling(), None, None),
            state,
            imports,
            console: None,
            opponent: self.opponent,
            luck: self.luck,
            in_pieces: false,
            dry_run: Some(DryRun {
                may_lack_current_game: !skipped.is_empty(),
            }),
        }
    }

    /// Finds the errors of a question that show before anything is solved.
    pub(super) fn inspect(
        &mut self,
        statement: &ast::Statement,
        text: &Text,
        pass: &mut Pass,
    ) -> Result<()> {
        if let Some(meant) = self.meant_by_explain(statement, text) {
            return self.inspect(&meant, text, pass);
        }
        let operands = match &statement.kind {
            Prove(condition) | Formula(Some(condition), _)
                if matches!(statement.kind, Prove(_)) || condition.as_name().is_none() =>
            {
                return Compiler::new(&self.state.scope, &text.siblings)
                    .proposition(condition)
                    .map(drop);
            }
            Ask(asked) => return self.inspect(asked, text, pass),
            Help(topic) => return self.help(topic.as_ref(), text).map(drop),
            Value(expr) => {
                self.warn_about_value(expr, pass);
                vec![self.to_solve(expr, text).unwrap_or_else(|| expr.clone())]
            }
            Prove(expr) | Check(expr) | Solve(expr) | Figure(expr) => vec![expr.clone()],
            Show(expr) | Period(expr) | Formula(expr, _) | Explain(expr, _) | Play(expr, _) => {
                Vec::from_iter(expr.clone())
            }
            Table(operands) | Plot(operands) => operands.clone(),
            Games | Game(_) | Graph(_) | Let(_) | Clause(_) | Import(_) | Use(_) => Vec::new(),
        };
        let found = operands
            .iter()
            .try_for_each(|operand| self.value_of(operand, text).map(drop));
        // A misspelt rule, such as `tkae 1, 2`, reads as a question.
        if let (Err(error), Some(dry_run)) = (&found, &mut self.dry_run) {
            dry_run.may_lack_current_game |=
                error.span == Some(syntax::first_word(&statement.span));
        }
        found
    }
}
