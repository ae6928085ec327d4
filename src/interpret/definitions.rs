//! Statements that define games and names.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Mode, Pass, Session, joins};
use crate::answer::Body;
use crate::compile::{Compiler, Header, Scope, Siblings, compile_graph};
use crate::engine::{Judge, Statement};
use crate::error::{Error, Result};
use crate::ir::{Family, Reliance, Value, joined};
use crate::source::Span;
use crate::syntax::ast::{self, ClauseKind, StatementKind};

/// A parsed text. Its games exist from the start, so that they can name each other.
pub(super) struct Text<'t> {
    pub name: &'t str,
    pub statements: &'t [ast::Statement],
    pub siblings: Siblings,
    places: FxHashMap<&'t str, usize>,
    /// The names that its `let`s define.
    lets: FxHashSet<&'t str>,
    /// The number in the last name that was made up for a game with no header.
    pub numbered: Cell<u64>,
    /// It has an `ask` or a `figure`, so `{{…}}` in its `##` lines stands for a value.
    pub is_sheet: bool,
    /// For each statement, its key for `random`, and how many earlier ones have the same.
    pub chance_keys: Vec<(u64, u64)>,
}

/// Clauses with no header, each with the definitions in force where it stands.
#[derive(Clone)]
pub(super) struct Headerless {
    name: String,
    clauses: Vec<(Rc<Scope>, ast::Clause)>,
}

/// A statement that defined something.
#[derive(Clone)]
pub(super) enum Made {
    /// With its name, and its `##` lines.
    Game(String, Span, Vec<String>),
    /// With the name of its game.
    Clause(String, Span),
    Let(String, Span),
    Use(Span),
    Import(String),
    /// A file begins, so that no game goes on past here.
    Break,
}

pub(super) fn game_name(statement: &ast::Statement) -> Option<&ast::Name> {
    match &statement.kind {
        StatementKind::Game(game) => Some(&game.name),
        StatementKind::Graph(graph) => Some(&graph.name),
        _ => None,
    }
}

/// How many of these statements, from the first, belong together. Only clauses with no header do.
pub(super) fn row_length(statements: &[ast::Statement]) -> usize {
    let is_clause = |statement: &ast::Statement| matches!(statement.kind, StatementKind::Clause(_));
    let row = statements.iter().take_while(|statement| {
        is_clause(&statements[0])
            && (is_clause(statement) || matches!(statement.kind, StatementKind::Let(_)))
    });
    row.enumerate()
        .filter(|(_, statement)| is_clause(statement))
        .last()
        .map_or(1, |(last, _)| last + 1)
}

impl<'t> Text<'t> {
    pub fn new(name: &'t str, statements: &'t [ast::Statement]) -> Result<Text<'t>> {
        let defined = |statement: &'t ast::Statement| match &statement.kind {
            StatementKind::Let(definition) => Some(definition.name.text.as_str()),
            _ => None,
        };
        let mut counts = FxHashMap::<u64, u64>::default();
        let keyed = |statement: &ast::Statement| {
            let key = crate::chance::key_of(&statement.span.one_line());
            (
                key,
                *counts
                    .entry(key)
                    .and_modify(|count| *count += 1)
                    .or_default(),
            )
        };
        let mut text = Text {
            is_sheet: statements.iter().any(|own| own.kind.is_handed_out()),
            chance_keys: statements.iter().map(keyed).collect(),
            numbered: Cell::new(0),
            lets: statements.iter().filter_map(defined).collect(),
            name,
            statements,
            siblings: Siblings::default(),
            places: FxHashMap::default(),
        };
        for (index, game) in statements
            .iter()
            .enumerate()
            .filter_map(|(index, statement)| Some((index, game_name(statement)?)))
        {
            if let Some(earlier) = text.places.insert(&game.text, index) {
                return Err(Error::input(format!("`{}` is defined twice", game.text))
                    .at(&game.span)
                    .help(format!(
                        "rename one of them; the first is at {}",
                        statements[earlier].span.place()
                    )));
            }
            text.siblings
                .insert(game.text.clone(), Family::new(&game.text));
        }
        Ok(text)
    }

    /// Whether the game at `later` would mean the same if it stood just after `index`.
    fn may_move_up(&self, later: usize, index: usize) -> bool {
        let source = self.statements[later].span.text();
        self.statements[index + 1..later]
            .iter()
            .all(|between| match &between.kind {
                StatementKind::Let(definition) => !source.contains(&definition.name.text),
                StatementKind::Graph(_) | StatementKind::Import(_) | StatementKind::Clause(_) => {
                    false
                }
                _ => true,
            })
    }

    /// The name for a game with no header.
    fn free_name(&self, scope: &Scope) -> String {
        let is_free = |name: &String| {
            !scope.is_taken(name)
                && !self.siblings.contains_key(name)
                && !self.lets.contains(name.as_str())
        };
        let stem =
            Some(super::imports::stem(self.name)).filter(|stem| crate::syntax::is_name(stem));
        let numbered_names = std::iter::repeat_with(|| {
            self.numbered.update(|number| number + 1);
            format!("game{}", self.numbered.get())
        });
        stem.into_iter()
            .chain(numbered_names)
            .find(is_free)
            .expect("the numbers never run out")
    }
}

impl Session {
    fn scope_mut(&mut self) -> &mut Scope {
        Rc::make_mut(&mut self.state.scope)
    }

    /// `open` is the game that a clause belongs to.
    pub(super) fn note_definition(&mut self, statement: &ast::Statement, open: &str) {
        let span = statement.span.clone();
        let made = match (&statement.kind, game_name(statement)) {
            (_, Some(name)) => Made::Game(
                name.text.clone(),
                span,
                crate::compile::documentation(&statement.notes),
            ),
            (StatementKind::Clause(_), _) => Made::Clause(open.to_string(), span),
            (StatementKind::Let(definition), _) => Made::Let(definition.name.text.clone(), span),
            (StatementKind::Use(_), _) => Made::Use(span),
            _ => return,
        };
        Rc::make_mut(&mut self.state.made_by).push(made);
    }

    pub(super) fn define_name(&mut self, definition: &ast::Definition, text: &Text) -> Result<()> {
        let code = Compiler::new(&self.state.scope, &text.siblings).definition(definition)?;
        let value = match self.dry_run {
            Some(_) => self.run_code(&code)?,
            None => self
                .engine
                .evaluate(|evaluator| evaluator.eval_lazily(&code, &mut Vec::new()))?,
        };
        let assumptions = &self.engine.budget.assumptions;
        if let Some(source) = Reliance::of_expr(&code, assumptions) {
            assumptions.add_name(&definition.name.text, source);
        }
        let is_answer = super::subjects::is_answer(&code, &self.state.scope);
        self.scope_mut()
            .define(&definition.name.text, value, is_answer);
        Ok(())
    }

    pub(super) fn use_game(&mut self, game: &ast::Expr, text: &Text) -> Result<()> {
        let value = self.value_of(game, text)?;
        if let (Value::Unset, Some(dry_run)) = (&value, &mut self.dry_run) {
            dry_run.may_lack_current_game = true;
            return Ok(());
        }
        value.game().map_err(|error| error.at(&game.span))?;
        self.scope_mut().current = Some(value);
        Ok(())
    }

    pub(super) fn define_game(&mut self, text: &Text, index: usize, pass: &mut Pass) -> Result<()> {
        let awaited = self.compile_game(text, index, pass)?;
        let statement = &text.statements[index];
        let family = &text.siblings[&game_name(statement).expect("this statement is a game").text];
        self.scope_mut().define_game(family)?;
        self.compile_early(awaited, text, index, pass)?;
        self.examine(family, statement, pass)
    }

    /// Gives the names of the later games that this one needs.
    fn compile_game(&mut self, text: &Text, index: usize, pass: &mut Pass) -> Result<Vec<String>> {
        let (statement, scope) = (&text.statements[index], &*self.state.scope);
        let mut compiler = Compiler::new(scope, &text.siblings);
        match &statement.kind {
            StatementKind::Game(game) if !text.siblings[&game.name.text].is_defined() => {
                let clauses: Vec<_> = game.clauses.iter().map(|clause| (scope, clause)).collect();
                compiler.game(
                    &text.siblings[&game.name.text],
                    Header::of(game, statement),
                    &clauses,
                )?;
            }
            StatementKind::Graph(graph) => compile_graph(
                &text.siblings[&graph.name.text],
                graph,
                statement,
                &self.engine.budget,
            )?,
            _ => {}
        }
        compiler
            .warnings
            .into_iter()
            .for_each(|warning| pass.warn(warning));
        Ok(compiler.awaited)
    }

    /// Compiles games ahead of their place, so that a question need not wait for them.
    fn compile_early(
        &mut self,
        mut awaited: Vec<String>,
        text: &Text,
        index: usize,
        pass: &mut Pass,
    ) -> Result<()> {
        while let Some(name) = awaited.pop() {
            let place = text.places[name.as_str()];
            if place > index && !text.siblings[&name].is_defined() && text.may_move_up(place, index)
            {
                awaited.extend(self.compile_game(text, place, pass)?);
            }
        }
        Ok(())
    }

    /// Defines the game that the clauses from `index` on make. Gives the count of statements used.
    pub(super) fn define_headerless(
        &mut self,
        text: &Text,
        index: usize,
        pass: &mut Pass,
    ) -> Result<usize> {
        let rest = &text.statements[index..];
        let count = row_length(rest);
        let fresh = || Headerless {
            name: text.free_name(&self.state.scope),
            clauses: Vec::new(),
        };
        let was_open = self.state.open.is_some();
        let mut open = self.state.open.take().unwrap_or_else(fresh);
        rest[1..count].iter().for_each(|later| pass.meet(later));
        for statement in &rest[..count] {
            self.check_keyword(statement)?;
            self.note_definition(statement, &open.name);
            match &statement.kind {
                StatementKind::Clause(clause) => open
                    .clauses
                    .push((self.state.scope.clone(), clause.clone())),
                StatementKind::Let(definition) => self.define_name(definition, text)?,
                _ => unreachable!("the row holds only clauses and lets"),
            }
        }
        let family = Family::new(&open.name);
        let clauses: Vec<_> = open
            .clauses
            .iter()
            .map(|(scope, clause)| (&**scope, clause))
            .collect();
        check_has_moves(&clauses, self.state.scope.current.is_some(), pass)?;
        let lines = joined(
            clauses
                .iter()
                .map(|(_, clause)| format!("  {}\n", clause.span.text().replace('\n', "\n  "))),
            "",
        );
        let header = Header {
            text: format!("game {} {{\n{lines}}}", open.name),
            notes: crate::compile::documentation(&rest[0].notes),
            ..Header::default()
        };
        let notice = joins::notice(&rest[..count], was_open, &header.text);
        let mut compiler = Compiler::new(clauses[0].0, &text.siblings);
        compiler.game(&family, header, &clauses)?;
        let Compiler {
            warnings, awaited, ..
        } = compiler;
        warnings.into_iter().for_each(|warning| pass.warn(warning));
        if pass.is_typed && pass.mode == Mode::Everything {
            notice.into_iter().for_each(|notice| {
                pass.say(Body::Rules {
                    game: open.name.clone(),
                    rules: notice,
                })
            });
        } else {
            joins::warning(&rest[..count])
                .into_iter()
                .for_each(|warning| pass.warn(warning));
        }
        // While a clause holds the scope, defining anything copies it.
        let may_go_on = rest[count..]
            .iter()
            .all(|later| matches!(later.kind, StatementKind::Let(_)));
        let open = may_go_on.then_some(open);
        self.scope_mut().define_game(&family)?;
        self.state.open = open;
        self.compile_early(awaited, text, index + count - 1, pass)?;
        self.examine(&family, &rest[0], pass)?;
        Ok(count)
    }

    /// Warns of likely slips in a game, and tries its claims.
    fn examine(
        &mut self,
        family: &Rc<Family>,
        statement: &ast::Statement,
        pass: &mut Pass,
    ) -> Result<()> {
        let rules = family.rules()?;
        let value = family.value()?;
        let Value::Game(game) = &value else {
            if let Some(claim) = rules
                .claims
                .first()
                .filter(|_| pass.mode != Mode::Definitions)
            {
                pass.warn(
                    Error::input(
                        "a claim about a game with parameters is tried only when a question needs \
                         it",
                    )
                    .at(&claim.span)
                    .help(format!(
                        "to see a verdict, choose the parameters: `prove g({}[…](n)) == …`",
                        family.name
                    )),
                );
            }
            return Ok(());
        };
        let instance = &game.members[0];
        super::warnings::about_game(instance, &statement.span, &self.engine.budget)
            .into_iter()
            .for_each(|warning| pass.warn(warning));
        let tried = if pass.mode == Mode::Definitions {
            0
        } else {
            rules.claims.len()
        };
        for index in 0..tried {
            let verdict = Judge {
                engine: &mut self.engine,
                statement: Statement::Claim(instance, index),
            }
            .decide()?;
            pass.say(Body::Verdict(verdict));
        }
        Ok(())
    }
}

/// Clauses that stray from their game would otherwise quietly make an empty one.
fn check_has_moves(
    clauses: &[(&Scope, &ast::Clause)],
    follows_a_game: bool,
    pass: &mut Pass,
) -> Result<()> {
    let gives_moves = |clause: &ast::Clause| {
        matches!(
            clause.kind,
            ClauseKind::Move { .. } | ClauseKind::Branch { .. } | ClauseKind::Owned { .. }
        )
    };
    if clauses.iter().any(|(_, clause)| gives_moves(clause)) {
        return Ok(());
    }
    if let Some((_, claim)) = clauses
        .iter()
        .find(|(_, clause)| matches!(clause.kind, ClauseKind::Claim(_)))
    {
        return Err(Error::input("this claim belongs to no game")
            .at(&claim.span)
            .help(
                "put it among the game's clauses, or ask from outside: `prove g(n) == n mod 3`",
            ));
    }
    if follows_a_game {
        pass.warn(
            Error::input("this starts a new game, which has no moves so far")
                .at(&clauses[0].1.span)
                .help(
                    "to change the game above, put this among its clauses; for misère play of it, \
                     write `use misere(GAME)`",
                ),
        );
    }
    Ok(())
}
