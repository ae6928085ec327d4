//! A game's header and clauses to its rules.

use std::rc::Rc;

use super::desugar::core_clause;
use super::expr::check_distinct;
use super::sugar::{Timing, WrittenMove};
use super::{Compiler, GameContext, Local, Scope};
use crate::error::{Error, Result};
use crate::eval::question_in_rule;
use crate::ir::{Declared, Expr, Family, Layout, Objects, Rules, Step};
use crate::operators::FieldKind;
use crate::syntax::ast::{self, ClauseKind};

/// All of a game's definition but its clauses.
#[derive(Default)]
pub struct Header<'h> {
    pub parameters: &'h [ast::Declared],
    /// Left out, they are `(n)`.
    pub fields: Option<&'h [ast::Declared]>,
    pub text: String,
    pub notes: Vec<String>,
}

impl<'h> Header<'h> {
    pub fn of(game: &'h ast::Game, statement: &ast::Statement) -> Header<'h> {
        Header {
            parameters: &game.parameters,
            fields: game.fields.as_deref(),
            text: statement.span.text().to_string(),
            notes: documentation(&statement.notes),
        }
    }
}

/// The last group of `##` lines, which is the one directly above.
pub fn documentation(notes: &[String]) -> Vec<String> {
    notes
        .rsplit(String::is_empty)
        .next()
        .unwrap_or_default()
        .to_vec()
}

impl<'a> Compiler<'a> {
    /// Each clause comes with the definitions in force where it stands.
    pub fn game(
        &mut self,
        family: &Rc<Family>,
        header: Header,
        clauses: &[(&'a Scope, &ast::Clause)],
    ) -> Result<()> {
        self.game = Some(GameContext {
            family: family.clone(),
            in_claim: false,
            owner: None,
            uses_last: false,
            moves: Vec::new(),
            ends: Vec::new(),
            needs_no_last: Vec::new(),
        });
        let mut rules = self.header(header)?;
        super::players::check_order(clauses.iter().map(|(_, clause)| *clause))?;
        for (scope, clause) in clauses {
            self.scope = scope;
            self.top_clause(clause, &mut rules)?;
        }
        let GameContext {
            mut moves,
            ends,
            uses_last,
            needs_no_last,
            ..
        } = self.game.take().expect("it was set above");
        rules.has_first = moves.iter().any(|own| own.timing == Timing::First);
        if rules.has_first || uses_last {
            needs_no_last.into_iter().next().map_or(Ok(()), Err)?;
            match &mut rules.layout {
                Layout::Objects(_, has_last) => *has_last = true,
                layout => *layout = Layout::WithLast,
            }
        }
        for own in moves
            .iter_mut()
            .filter(|own| rules.has_first && own.timing == Timing::Always)
        {
            own.timing = Timing::Later;
        }
        let named = rules.endings.iter().map(|(_, condition)| condition);
        let stops: Vec<Expr> = named.chain(&ends).cloned().collect();
        let core = |own| core_clause(own, &stops, &rules, &mut self.next_slot);
        rules.clauses = moves.iter().map(core).collect();
        let is_ordinary = rules.own_nature().is_ordinary();
        if let Some((_, coins)) = clauses
            .iter()
            .find(|(_, clause)| matches!(clause.kind, ClauseKind::Coins(_)) && !is_ordinary)
        {
            return Err(super::players::coins_that_do_not_add().at(&coins.span));
        }
        rules.key =
            (!rules.has_objects() && is_ordinary).then(|| super::sugar::key(&rules, ends, moves));
        family.define(rules);
        Ok(())
    }

    pub(super) fn context(&mut self) -> &mut GameContext {
        self.game
            .as_mut()
            .expect("a clause is compiled inside its game")
    }

    fn header(&mut self, header: Header) -> Result<Rules> {
        let fields = header.fields.filter(|fields| !fields.is_empty());
        check_distinct(
            header
                .parameters
                .iter()
                .chain(fields.unwrap_or_default())
                .map(|declared| &declared.name),
        )?;
        if let Some(parameter) = header
            .parameters
            .iter()
            .find(|declared| declared.name.text == "n" && fields.is_none())
        {
            return Err(
                Error::input("`n` is the pile of a game that lists no fields")
                    .at(&parameter.name.span)
                    .help("rename the parameter, or name the field, as in `game t[n](pile)`"),
            );
        }
        let misdeclared = header.parameters.iter().chain(
            fields
                .unwrap_or_default()
                .iter()
                .filter(|field| field.takes_rest),
        );
        if let Some(declared) = misdeclared
            .into_iter()
            .find(|declared| declared.kind != FieldKind::Number)
        {
            return Err(Error::input(
                "only a single field can be declared as a board, a set or a graph",
            )
            .at(&declared.name.span)
            .help(
                "a parameter takes any value as it is; several boards are a sum, as in `t(a, b)`",
            ));
        }
        let (parameters, fields) = self.rule(|compiler| {
            // Slots are handed out before any default is compiled, so that they stay together.
            let mut slots = compiler.next_slot..;
            compiler.next_slot += header.parameters.len() + fields.map_or(1, <[_]>::len);
            let parameters = compiler.declared(header.parameters, &mut slots)?;
            let Some(fields) = fields else {
                compiler.locals.push(Local {
                    name: "n".to_string(),
                    slot: slots.start,
                    lazy: None,
                });
                let pile = Declared {
                    name: "n".to_string(),
                    slot: slots.start,
                    kind: FieldKind::Number,
                    takes_rest: false,
                    default: None,
                };
                return Ok((parameters, vec![pile]));
            };
            Ok((parameters, compiler.declared(fields, &mut slots)?))
        })?;
        let mut rules = Rules::new(parameters, fields, header.text, header.notes);
        if rules
            .fields
            .iter()
            .any(|field| field.kind != FieldKind::Number)
        {
            rules.layout = Layout::Objects(Objects::default(), false);
        }
        Ok(rules)
    }

    fn declared(
        &mut self,
        list: &[ast::Declared],
        slots: &mut std::ops::RangeFrom<usize>,
    ) -> Result<Vec<Declared>> {
        if let Some(early) = list
            .iter()
            .rev()
            .skip(1)
            .find(|declared| declared.takes_rest)
        {
            return Err(Error::input("only the last name can take the rest")
                .at(&early.name.span)
                .help(format!("move `{}...` to the end", early.name.text)));
        }
        let declare = |(declared, slot): (&ast::Declared, usize)| {
            let default = declared
                .default
                .as_ref()
                .map(|default| self.expr(default))
                .transpose()?;
            let name = declared.name.text.clone();
            self.locals.push(Local {
                name: name.clone(),
                slot,
                lazy: None,
            });
            Ok(Declared {
                name,
                slot,
                kind: declared.kind,
                takes_rest: declared.takes_rest,
                default,
            })
        };
        list.iter().zip(slots).map(declare).collect()
    }

    /// Compiles part of a rule, which may ask no question.
    pub(super) fn rule<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        match self.watching(work)? {
            (_, Some(question)) => Err(question_in_rule().at(&question)),
            (result, None) => Ok(result),
        }
    }

    fn top_clause(&mut self, clause: &ast::Clause, rules: &mut Rules) -> Result<()> {
        match &clause.kind {
            ClauseKind::Require(condition) => rules
                .requires
                .push(self.rule(|compiler| compiler.condition(condition))?),
            ClauseKind::End(condition) => {
                let end = self.rule(|compiler| compiler.condition(condition))?;
                self.context().ends.push(end);
            }
            ClauseKind::Ending(ending, condition) => rules.endings.push((
                *ending,
                self.rule(|compiler| compiler.condition(condition))?,
            )),
            ClauseKind::Misere => rules.misere = true,
            ClauseKind::Forbid(patterns, direction) => {
                let requires = self
                    .rule(|compiler| compiler.forbid(patterns, *direction, &clause.span, rules))?;
                rules.requires.extend(requires);
            }
            ClauseKind::Coins(first) => self.coins(*first, &clause.span, rules)?,
            ClauseKind::Picture(..) if rules.picture.is_some() => {
                return Err(Error::input("this game has a `picture` already")
                    .at(&clause.span)
                    .help("keep one of them"));
            }
            ClauseKind::Picture(board, first) => {
                rules.picture = Some((self.description(board)?, *first))
            }
            ClauseKind::Claim(_) if rules.has_objects() => {
                return Err(Error::input("a claim is about every position, and these cannot be counted through")
                    .at(&clause.span)
                    .help("test it on all that one position can reach: `check all(… for p in positions(…))`"));
            }
            ClauseKind::Claim(condition) => rules.claims.push(self.claim(condition)?),
            ClauseKind::Start(_) if rules.start.is_some() => {
                return Err(Error::input("this game has a `start` already")
                    .at(&clause.span)
                    .help("keep one of them"));
            }
            ClauseKind::Start(items) => {
                // A start cannot depend on a position, so only the parameters are in sight.
                let hidden = self.locals.split_off(rules.parameters.len());
                rules.start = Some(self.rule(|compiler| compiler.arguments(items))?);
                self.locals.extend(hidden);
            }
            _ => self.block_clause(clause, &[], rules)?,
        }
        Ok(())
    }

    fn claim(&mut self, condition: &ast::Expr) -> Result<Expr> {
        self.context().in_claim = true;
        let claim = self.watching(|compiler| compiler.condition(condition));
        self.context().in_claim = false;
        Ok(claim?.0)
    }

    fn block(&mut self, clauses: &[ast::Clause], guards: &[Step], rules: &Rules) -> Result<()> {
        if self.context().owner.is_none() {
            super::players::check_order(clauses.iter())?;
        }
        self.enclosed(|compiler| {
            clauses
                .iter()
                .try_for_each(|clause| compiler.block_clause(clause, guards, rules))
        })
    }

    /// `guards` are the conditions of the blocks around the clause.
    fn block_clause(&mut self, clause: &ast::Clause, guards: &[Step], rules: &Rules) -> Result<()> {
        match &clause.kind {
            ClauseKind::Move {
                first,
                action,
                steps,
                called,
            } => {
                let compiled = self.rule(|compiler| {
                    compiler.enclosed(|compiler| {
                        let steps = [guards, &compiler.steps(steps)?].concat();
                        let action = compiler.action(action, &clause.span, rules)?;
                        let timing = if *first {
                            Timing::First
                        } else {
                            Timing::Always
                        };
                        Ok(WrittenMove {
                            owner: compiler.context().owner,
                            called: called
                                .as_ref()
                                .map(|words| compiler.called(words, &steps, &action))
                                .transpose()?,
                            steps,
                            action,
                            timing,
                            span: clause.span.clone(),
                        })
                    })
                })?;
                self.context().moves.push(compiled);
            }
            ClauseKind::Branch {
                condition,
                then,
                otherwise,
            } => {
                let condition = Rc::new(self.rule(|compiler| compiler.condition(condition))?);
                for (block, wanted) in [(then, true), (otherwise, false)] {
                    let guards = [guards, &[Step::Guard(condition.clone(), wanted)]].concat();
                    self.block(block, &guards, rules)?;
                }
            }
            ClauseKind::Owned {
                player, clauses, ..
            } => {
                let outer = self.context().owner.replace(*player);
                if outer == Some(player.opponent()) {
                    return Err(Error::input(format!(
                        "this stands among {}'s moves, so nobody could play it",
                        player.opponent()
                    ))
                    .at(&clause.span)
                    .help("close that block with `}` first"));
                }
                self.block(clauses, guards, rules)?;
                self.context().owner = outer;
            }
            ClauseKind::Let(definition) => {
                let (value, asked) = self.watching(|compiler| compiler.definition(definition))?;
                let lazy = Some((Rc::new(value), asked.is_some()));
                let slot = self.fresh_slot();
                self.locals.push(Local {
                    name: definition.name.text.clone(),
                    slot,
                    lazy,
                });
            }
            _ => {
                return Err(Error::input("a block holds only moves, `let` and `if`")
                    .at(&clause.span)
                    .label("this is about the whole game")
                    .help(
                        "move it out of the block; a condition can go inside it, as in `end if a \
                         and b`",
                    ));
            }
        }
        Ok(())
    }
}
