//! A clause with no linear form as code.

use std::rc::Rc;

use itertools::Itertools;

use super::builder::Builder;
use super::code::{Emission, Op, Register};
use super::item::{Env, Item, RegisterPart};
use super::unsupported;
use crate::error::Result;
use crate::ir::{Clause, ClauseStep, Expr, Instance, Target};

impl Builder<'_> {
    pub(super) fn clause(&mut self, game: &Rc<Instance>, arity: usize, index: usize) -> Result<()> {
        self.in_rule = true;
        let (clause, env) = (
            &game.rules.clauses[index],
            &mut Env::at_position(game, (0..arity).map(Item::Whole).collect()),
        );
        self.clause_steps(game, clause, &clause.steps, env)
    }

    fn clause_steps(
        &mut self,
        game: &Rc<Instance>,
        clause: &Clause,
        steps: &[ClauseStep],
        env: &mut Env,
    ) -> Result<()> {
        let Some((step, rest)) = steps.split_first() else {
            return self.target(game, &clause.target, env);
        };
        let go_on =
            &mut |builder: &mut Self, env: &mut Env| builder.clause_steps(game, clause, rest, env);
        match step {
            ClauseStep::Plain(crate::ir::Step::For(pattern, source)) if rest.is_empty() => {
                self.for_each((pattern, source), env, go_on)
            }
            ClauseStep::Plain(step) => self.walk(std::slice::from_ref(step), env, go_on),
            ClauseStep::Let(slot, value) => {
                let value = self.expr(value, env)?;
                env.set(*slot, value);
                go_on(self, env)
            }
            ClauseStep::ForRising(rising) => self.for_rising(game, rising, env, go_on),
            ClauseStep::ForAmount { slot, listed, most } => {
                self.for_amount(*slot, listed, most, env, go_on)
            }
            ClauseStep::ForSplit(sharing) => self.for_split(sharing, env, go_on),
        }
    }

    fn target(&mut self, game: &Rc<Instance>, target: &Target, env: &mut Env) -> Result<()> {
        match target {
            Target::Written(targets) => targets
                .iter()
                .try_for_each(|target| self.move_to(game, target, env)),
            Target::Numbers(exprs) => {
                let items = self
                    .exprs(exprs, env)?
                    .into_iter()
                    .flat_map(|item| item.as_row().unwrap_or_else(|| vec![item]));
                let numbers = self.wholes(&items.collect_vec())?;
                let part = |fields: &[Register]| RegisterPart {
                    game: game.clone(),
                    fields: fields.to_vec(),
                };
                self.offer(
                    &numbers
                        .chunks(game.rules.part_size(numbers.len()))
                        .map(part)
                        .collect_vec(),
                )
            }
        }
    }

    /// Whether a position meets the `require`s.
    fn is_legal(&mut self, game: &Instance, env: &mut Env) -> Result<Register> {
        let always = self.constant(1);
        game.rules
            .requires
            .iter()
            .try_fold(always, |so_far, require| {
                self.and(so_far, |builder| builder.condition(require, env))
            })
    }

    fn offer(&mut self, pieces: &[RegisterPart]) -> Result<()> {
        let mut is_legal = self.constant(1);
        for piece in pieces
            .iter()
            .filter(|piece| !piece.game.rules.requires.is_empty())
        {
            is_legal = self.and(is_legal, |builder| {
                builder.is_legal(
                    &piece.game,
                    &mut Env::at_position(
                        &piece.game,
                        piece.fields.iter().copied().map(Item::Whole).collect(),
                    ),
                )
            })?;
        }
        self.push(Op::Emit(Box::new(Emission {
            parts: pieces
                .iter()
                .map(|piece| (piece.game.clone(), piece.fields.len()))
                .collect(),
            first: pieces
                .iter()
                .flat_map(|piece| piece.fields.clone())
                .collect(),
            step: Vec::new(),
            count: is_legal,
            picks: None,
        })));
        Ok(())
    }

    fn move_to(&mut self, game: &Rc<Instance>, target: &Expr, env: &mut Env) -> Result<()> {
        let (rules, item) = (&game.rules, self.expr(target, env)?);
        if target.holds_circled_plus() {
            return unsupported();
        }
        if item.is_set() && rules.is_one_pile() {
            return self.each(&item, &mut |builder, pile| {
                builder.move_to_fields(game, &[pile])
            });
        }
        if let (Item::List(list), 0, false) = (&item, rules.scalar_count(), rules.has_last()) {
            let mut env = Env::new(game.frame());
            env.set(rules.fields[0].slot, item.clone());
            let is_legal = self.is_legal(game, &mut env)?;
            self.when_do(is_legal, Op::EmitList(game.clone(), *list));
            return Ok(());
        }
        let items = item.as_row().unwrap_or_else(|| vec![item]);
        if !items.iter().any(Item::is_position) && (!items.is_empty() || rules.scalar_count() == 0)
        {
            return self.move_to_fields(game, &items);
        }
        let (pieces, misere) = self.sum_of(&items)?;
        game.check_play_of_target(pieces.len(), misere)?;
        if pieces.len() > 1 {
            self.give_up_if_negative(&pieces);
        }
        self.offer(&pieces)
    }

    fn move_to_fields(&mut self, game: &Rc<Instance>, items: &[Item]) -> Result<()> {
        game.check_bare_target(items.len())?;
        let fields = self.wholes(items)?;
        self.offer(&[RegisterPart {
            game: game.clone(),
            fields,
        }])
    }
}
