//! Statements that ask something.

use itertools::{Either, Itertools};

use super::definitions::Text;
use super::subjects::Subject;
use super::{Mode, Pass, Session};
use crate::answer::{Body, Formula, Listing, NimSum};
use crate::compile::{Catalogue, Compiler};
use crate::engine::{self, Analyst, Judge, Statement};
use crate::error::{At, Error, Result};
use crate::ir::{Expr, Family, Value};
use crate::syntax::ast::{self, StatementKind};

impl Session {
    pub(super) fn value_of(&mut self, expr: &ast::Expr, text: &Text) -> Result<Value> {
        let code = Compiler::new(&self.state.scope, &text.siblings).expr(expr)?;
        self.run_code(&code)
    }

    pub(super) fn run_code(&mut self, code: &Expr) -> Result<Value> {
        match &self.dry_run {
            Some(dry_run) => dry_run.guess(code, self),
            None => self
                .engine
                .evaluate(|evaluator| evaluator.eval(code, &mut Vec::new())),
        }
    }

    pub(super) fn game_in_use(&self) -> Result<Value> {
        self.state.scope.current_game().ok_or_else(|| {
            Error::input("no game is current").help(
                "name one after the keyword, or first write `use nim` or a rule such as `take 1, \
                 2`",
            )
        })
    }

    pub(super) fn game_or_current(
        &mut self,
        game: Option<&ast::Expr>,
        text: &Text,
    ) -> Result<Value> {
        game.map_or_else(|| Ok(None), |game| self.value_of(game, text).map(Some))?
            .map_or_else(|| self.game_in_use(), Ok)
    }

    pub(super) fn warn_about_value(&self, expr: &ast::Expr, pass: &mut Pass) {
        if let Some(warning) = super::warnings::about_value(expr).filter(|_| !self.defines("g")) {
            pass.warn(warning);
        }
    }

    pub(super) fn question(
        &mut self,
        statement: &ast::Statement,
        text: &Text,
        pass: &mut Pass,
    ) -> Result<()> {
        if let Some(meant) = self.meant_by_explain(statement, text) {
            return self.question(&meant, text, pass);
        }
        if let StatementKind::Ask(asked) = &statement.kind {
            return self.question(asked, text, pass);
        }
        if let StatementKind::Value(expr) = &statement.kind {
            self.warn_about_value(expr, pass);
        }
        let body = match &statement.kind {
            StatementKind::Check(condition) => match self.check_condition(condition, text)? {
                Some(failure) => failure,
                None => {
                    pass.summary.passed += 1;
                    return Ok(());
                }
            },
            StatementKind::Prove(condition) => {
                let proposition =
                    Compiler::new(&self.state.scope, &text.siblings).proposition(condition)?;
                let statement = Statement::Prove(&proposition);
                Body::Verdict(
                    self.engine
                        .reasoning(|engine| Judge { engine, statement }.decide())?,
                )
            }
            _ if pass.mode == Mode::Checks => return Ok(()),
            StatementKind::Solve(subject) => self.solve(subject, text)?,
            StatementKind::Value(expr) if let Some(subject) = self.to_solve(expr, text) => {
                self.solve(&subject, text)?
            }
            StatementKind::Value(expr) => match self.value_of(expr, text)? {
                Value::Position(position) => {
                    Body::Report(Analyst::new(&mut self.engine).report(&position)?)
                }
                Value::Giant(giant) => {
                    Body::Report(engine::giant_report(&mut self.engine, &giant)?)
                }
                game @ (Value::Game(_) | Value::Family(..)) => shown_rules(&game)?,
                value => Body::Value {
                    value: self.engine.budget.unwatched(|| engine::evaluated(&value))?,
                },
            },
            StatementKind::Show(game) => shown_rules(&self.game_or_current(game.as_ref(), text)?)?,
            StatementKind::Table(arguments) => {
                return self.table(arguments, text, pass);
            }
            StatementKind::Plot(arguments) => Body::Plot(self.plot(arguments, text)?),
            StatementKind::Explain(subject, is_full) => {
                return self.explain(subject.as_ref(), *is_full, text, pass);
            }
            StatementKind::Play(subject, seating) => {
                let position = self.position_meant(subject.as_ref(), text)?;
                return self.play(position, *seating, pass);
            }
            StatementKind::Help(topic) => self.help(topic.as_ref(), text)?,
            StatementKind::Figure(subject) => {
                let value = self.value_of(subject, text)?;
                Body::Figures {
                    figures: engine::figures_of(&value, &self.engine.budget).at(&subject.span)?,
                }
            }
            StatementKind::Games => Body::Games {
                games: self.listings()?,
            },
            StatementKind::Period(game) => {
                let game = self.game_or_current(game.as_ref(), text)?;
                Body::Period(Box::new(engine::period(&mut self.engine, game.game()?)?))
            }
            StatementKind::Formula(subject, is_explained) => {
                let formulas = self.formula(subject.as_ref(), text)?;
                for (place, formula) in formulas.iter().enumerate() {
                    // Formulas that share a proof have it once, after them all.
                    let is_explained = *is_explained
                        && formulas
                            .get(place + 1)
                            .is_none_or(|next| next.proof != formula.proof);
                    pass.say(Body::Formula(Box::new(Formula {
                        is_explained,
                        ..formula.clone()
                    })));
                }
                return Ok(());
            }
            _ => unreachable!("this statement is no question"),
        };
        pass.say(body);
        Ok(())
    }

    /// `solve 3 4` and `solve(p)` are read as calls, since the user may have a `solve` of their own.
    pub(super) fn to_solve(&self, call: &ast::Expr, text: &Text) -> Option<ast::Expr> {
        let ast::ExprKind::Call(callee, items) = &call.kind else {
            return None;
        };
        let name = callee
            .as_name()
            .filter(|name| name.eq_ignore_ascii_case("solve"))?;
        if self.state.scope.get(name).is_some()
            || text.siblings.contains_key(name)
            || items.iter().any(|item| item.label.is_some())
        {
            return None;
        }
        Some(match &items[..] {
            [only] => only.value.clone(),
            _ => ast::Expr {
                kind: ast::ExprKind::Collection(
                    ast::Bracket::Round,
                    items.iter().map(|item| item.value.clone()).collect(),
                ),
                ..call.clone()
            },
        })
    }

    /// `explain formula` and `explain period(0.77)` are read as values, since the user may have defined those words.
    pub(super) fn meant_by_explain(
        &self,
        statement: &ast::Statement,
        text: &Text,
    ) -> Option<ast::Statement> {
        let StatementKind::Explain(Some(subject), _) = &statement.kind else {
            return None;
        };
        let (word, operand) = match &subject.kind {
            ast::ExprKind::Call(callee, items) if let [only] = &items[..] => {
                (callee.as_name()?, Some(only.value.clone()))
            }
            _ => (subject.as_name()?, None),
        };
        let kind = match word.to_lowercase().as_str() {
            _ if self.defines(word) || text.siblings.contains_key(word) => return None,
            "formula" => StatementKind::Formula(operand, true),
            "period" => StatementKind::Period(operand),
            "prove" => StatementKind::Prove(operand?),
            _ => return None,
        };
        Some(ast::Statement {
            kind,
            span: statement.span.clone(),
            notes: Vec::new(),
            has_keyword: false,
        })
    }

    fn solve(&mut self, subject: &ast::Expr, text: &Text) -> Result<Body> {
        let report = match self.any_position_meant(subject, text)? {
            Either::Left(giant) => engine::giant_report(&mut self.engine, &giant),
            Either::Right(position) => Analyst::new(&mut self.engine).report(&position),
        };
        report.map(Body::Report)
    }

    pub(super) fn explain(
        &mut self,
        subject: Option<&ast::Expr>,
        is_full: bool,
        text: &Text,
        pass: &mut Pass,
    ) -> Result<()> {
        let subjects = self.subjects_to_explain(subject, text)?;
        if subjects.is_empty() {
            return Err(Error::input(
                "this list is empty, so there is nothing to explain",
            ));
        }
        for subject in subjects {
            pass.say(match subject {
                Subject::NimSum(numbers) => Body::NimSum(NimSum { numbers }),
                Subject::Calculation(calculation) => Body::Calculation(Box::new(calculation)),
                Subject::Search(search) => {
                    engine::explain_search(&mut self.engine, &search, is_full)?
                }
                Subject::Values(question) => Body::ValueWorking(Box::new(
                    engine::ValueExplainer::new(&mut self.engine, is_full).question(&question)?,
                )),
                Subject::Position(position, _) if !position.nature().is_ordinary() => {
                    Body::ValueWorking(Box::new(
                        engine::ValueExplainer::new(&mut self.engine, is_full)
                            .position(&position)?,
                    ))
                }
                Subject::Position(position, want) => Body::Explanation(Box::new(engine::explain(
                    &mut self.engine,
                    &position,
                    want,
                    is_full,
                )?)),
            });
            if pass.is_over {
                break;
            }
        }
        Ok(())
    }

    fn formula(&mut self, subject: Option<&ast::Expr>, text: &Text) -> Result<Vec<Formula>> {
        // A name on its own never ranges, so an unknown one is a slip.
        if let Some(position) = subject.filter(|subject| subject.as_name().is_none()) {
            let position =
                Compiler::new(&self.state.scope, &text.siblings).proposition(position)?;
            if !position.unknowns.is_empty() {
                return engine::formula_for_position(&mut self.engine, &position);
            }
        }
        match self.game_or_current(subject, text)? {
            Value::Position(position) => Err(Error::input(format!(
                "{position} is one position, so there is nothing for a formula to range over"
            ))
            .help(
                "write names that are not defined in place of its numbers, as in `formula nim(a, \
                 b, c)`",
            )),
            game => engine::formula_for_game(&mut self.engine, game.game()?),
        }
    }

    /// `None` if the condition holds.
    fn check_condition(&mut self, condition: &ast::Expr, text: &Text) -> Result<Option<Body>> {
        let (code, frame) = (
            Compiler::new(&self.state.scope, &text.siblings).expr(condition)?,
            &mut Vec::new(),
        );
        if self
            .engine
            .evaluate(|evaluator| evaluator.holds(&code, frame))
            .at(&condition.span)?
        {
            return Ok(None);
        }
        self.engine.chance.restart();
        Ok(Some(Body::FailedCheck(engine::failed_check(
            &mut self.engine,
            &condition.span,
            &code,
            frame,
        )?)))
    }

    pub(super) fn listings(&self) -> Result<Vec<Listing>> {
        let mut listings = Vec::new();
        let scope = &self.state.scope;
        for (name, text) in Catalogue::files().sorted() {
            let game = scope.catalogue.game(name)?.expect("it is in the catalogue");
            let family = families(&game)?[0];
            listings.push(Listing {
                name: name.to_string(),
                header: family.header().replacen(&family.name, name, 1),
                summary: text
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches(['#', ' '])
                    .to_string(),
                built_in: true,
                example: Catalogue::example(text).map(String::from),
            });
        }
        for (_, game) in scope.games() {
            let family = families(game)?[0];
            let summary = family.rules()?.notes.first().cloned().unwrap_or_default();
            listings.push(Listing {
                name: family.name.clone(),
                header: family.header(),
                summary,
                built_in: false,
                example: None,
            });
        }
        Ok(listings)
    }
}

pub(super) fn families(value: &Value) -> Result<Vec<&Family>> {
    let members = match value {
        Value::Family(family, _) => return Ok(vec![family]),
        Value::Position(position) => position.parts.iter().map(|part| &part.game).collect_vec(),
        other => other.game()?.members.iter().collect(),
    };
    Ok(members
        .into_iter()
        .map(|member| &*member.family)
        .unique_by(|family| family.id)
        .collect())
}

/// The source of each game that a value is made of.
pub(super) fn rules_of(value: &Value) -> Result<String> {
    let (name, families) = (value.to_string(), families(value)?);
    let mut blocks = Vec::new();
    if families.len() != 1 || families[0].name != name || name.contains('.') {
        blocks.push(format!("# {name} is played by these rules:"));
    }
    for family in families {
        let rules = family.rules()?;
        blocks.extend(rules.notes.iter().map(|note| format!("## {note}")));
        blocks.push(rules.text.clone());
    }
    Ok(blocks.join("\n"))
}

fn shown_rules(value: &Value) -> Result<Body> {
    Ok(Body::Rules {
        game: value.to_string(),
        rules: rules_of(value)?,
    })
}
