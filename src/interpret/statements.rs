//! Going through the statements of a text.

use std::ops::Range;
use std::rc::Rc;

use super::definitions::Text;
use super::{Failure, Mode, Pass, Session};
use crate::Request;
use crate::error::{ErrorKind, Result};
use crate::source::Source;
use crate::syntax;
use crate::syntax::ast::{self, StatementKind};

impl Session {
    pub(super) fn run_text(
        &mut self,
        name: &str,
        text: &str,
        pass: &mut Pass,
    ) -> Result<(), Failure> {
        let statements = self.parse(&syntax::source(name, text)?, None, &[])?;
        self.run_statements(name, &statements, pass)
    }

    pub(super) fn parse(
        &self,
        source: &Rc<Source>,
        request: Option<Request>,
        skipped: &[Range<usize>],
    ) -> Result<Vec<ast::Statement>> {
        let (scope, budget) = (&self.state.scope, &self.engine.budget);
        budget
            .reserve(syntax::memory_needed(&source.text))
            .map_err(|error| {
                error.help(format!("`{}` is too long to read within it", source.name))
            })?;
        budget.unwatched(|| {
            syntax::parse_source(source, request, skipped, &|word| scope.get(word).is_some())
        })?
    }

    pub(super) fn run_statements(
        &mut self,
        name: &str,
        statements: &[ast::Statement],
        pass: &mut Pass,
    ) -> Result<(), Failure> {
        let (text, mut next) = (Text::new(name, statements)?, 0);
        while let Some(statement) = statements.get(next).filter(|_| !pass.is_over) {
            pass.meet(statement);
            next += match self.run_statement(&text, next, pass) {
                Ok(count) => count,
                Err(error) => {
                    let is_local = matches!(error.kind, ErrorKind::Limit | ErrorKind::Memory)
                        || self.dry_run.is_some() && !error.is_stop();
                    let failure = Failure {
                        error: error.at(&statement.span),
                        statement: Some(statement.span.clone()),
                    };
                    if !is_local || !is_question(statement) {
                        return Err(failure);
                    }
                    pass.fail(failure);
                    1
                }
            };
        }
        Ok(())
    }

    /// Runs the statement at `index`. Gives how many statements that took care of.
    pub(super) fn run_statement(
        &mut self,
        text: &Text,
        index: usize,
        pass: &mut Pass,
    ) -> Result<usize> {
        let result = self
            .check_keyword(&text.statements[index])
            .and_then(|()| self.statement(text, index, pass));
        self.engine
            .budget
            .assumptions
            .warnings()
            .into_iter()
            .for_each(|warning| pass.warn(warning));
        if result
            .as_ref()
            .is_err_and(|error| error.kind == ErrorKind::Memory)
        {
            self.engine.forget();
        }
        result
    }

    fn statement(&mut self, text: &Text, index: usize, pass: &mut Pass) -> Result<usize> {
        let statement = &text.statements[index];
        self.engine.budget.check()?;
        self.engine.budget.begin_statement();
        let (key, repeats) = text.chance_keys[index];
        self.engine.chance.begin(key, repeats);
        if !matches!(
            statement.kind,
            StatementKind::Clause(_) | StatementKind::Let(_)
        ) {
            self.state.open = None;
        }
        match &statement.kind {
            StatementKind::Clause(_) => return self.define_headerless(text, index, pass),
            StatementKind::Game(_) | StatementKind::Graph(_) => {
                self.define_game(text, index, pass)?
            }
            StatementKind::Let(definition) => self.define_name(definition, text)?,
            StatementKind::Use(game) => self.use_game(game, text)?,
            StatementKind::Import(path) => self
                .import(text.name, &path.text, pass)
                .map_err(|error| error.at(&path.span))?,
            _ if self.dry_run.is_some() && !self.imports.is_importing() => {
                self.inspect(statement, text, pass)?
            }
            _ if pass.mode == Mode::Definitions => {}
            _ => {
                if text.is_sheet && pass.mode == Mode::Everything {
                    let headings = pass
                        .headings
                        .iter()
                        .map(|line| Ok(self.prose(line, statement, text)?.filled()));
                    pass.headings = headings.collect::<Result<_>>()?;
                }
                self.question(statement, text, pass)?
            }
        }
        self.note_definition(statement, "");
        Ok(1)
    }

    /// A keyword at the start of a statement must not also be a name that the user defined.
    pub(super) fn check_keyword(&self, statement: &ast::Statement) -> Result<()> {
        let word = syntax::first_word(&statement.span);
        let is_later = syntax::LATER_KEYWORDS
            .iter()
            .any(|later| later.eq_ignore_ascii_case(word.text()));
        match statement.has_keyword && !is_later && self.defines(word.text()) {
            true => Err(syntax::keyword_clash(&word)),
            false => Ok(()),
        }
    }
}

pub(super) fn is_question(statement: &ast::Statement) -> bool {
    use StatementKind::*;
    !matches!(
        statement.kind,
        Clause(_) | Game(_) | Graph(_) | Let(_) | Use(_) | Import(_)
    )
}
