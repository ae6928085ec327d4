//! A clause with no linear form as code.

use std::rc::Rc;

use super::builder::Builder;
use super::code::{Emission, ListOperation, Op, Operation, Register};
use super::item::{Env, Item, RegisterPart, bind};
use super::positions::rules_env;
use super::unsupported;
use crate::error::Result;
use crate::eval::{Evaluator, never_falls};
use crate::ir::{Action, Expr, ExprKind, Instance, Leg, Split, Step, Timing, Value};
use crate::linear::{Route, routes};
use crate::operators::Sizes;

/// A `take`, with a route chosen for each leg.
#[derive(Clone, Copy)]
struct Taking<'t> {
    from: &'t RegisterPart,
    legs: &'t [Leg],
    routes: &'t [Route],
    split: Option<&'t Split>,
}

impl Builder<'_> {
    pub(super) fn clause(&mut self, game: &Rc<Instance>, arity: usize, index: usize) -> Result<()> {
        self.in_rule = true;
        let (clause, from) = (
            &game.rules.clauses[index],
            &RegisterPart {
                game: game.clone(),
                fields: (0..arity).collect(),
            },
        );
        let env = &mut rules_env(game, &from.fields);
        let mut is_open = self.constant(1);
        for end in &game.rules.ends {
            is_open = self.and(is_open, |builder| {
                builder
                    .condition(end, env)
                    .map(|has_ended| builder.not(has_ended))
            })?;
        }
        if clause.timing != Timing::Always {
            let is_first = self.not(arity - 1);
            let in_time = self.with_constant(
                Operation::Equal,
                is_first,
                (clause.timing == Timing::First).into(),
            );
            is_open = self.apply(Operation::BitAnd, is_open, in_time);
        }
        self.when(is_open, |builder| match &clause.action {
            Action::Take(legs, split) => builder.take_steps(
                &clause.steps,
                Taking {
                    from,
                    legs,
                    routes: &[],
                    split: split.as_ref(),
                },
                env,
            ),
            Action::Split(split) => builder.walk(&clause.steps, env, &mut |builder, env| {
                builder.split(game, split, 2, from.fields[0], env)
            }),
            Action::MoveTo(targets) => builder.walk(&clause.steps, env, &mut |builder, env| {
                targets
                    .iter()
                    .try_for_each(|target| builder.move_to(game, target, env))
            }),
        })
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

    fn emit(
        &mut self,
        pieces: &[RegisterPart],
        step: Vec<i64>,
        count: Register,
        picks: Option<(Register, Register)>,
    ) {
        let parts = pieces
            .iter()
            .map(|piece| (piece.game.clone(), piece.fields.len()))
            .collect();
        let first = pieces
            .iter()
            .flat_map(|piece| piece.fields.clone())
            .collect();
        self.push(Op::Emit(Box::new(Emission {
            parts,
            first,
            step,
            count,
            picks,
        })));
    }

    fn offer(&mut self, pieces: &[RegisterPart]) -> Result<()> {
        let mut is_legal = self.constant(1);
        for piece in pieces
            .iter()
            .filter(|piece| !piece.game.rules.requires.is_empty())
        {
            is_legal = self.and(is_legal, |builder| {
                builder.is_legal(&piece.game, &mut rules_env(&piece.game, &piece.fields))
            })?;
        }
        self.emit(pieces, Vec::new(), is_legal, None);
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
        if let (Item::List(list), 0, false) = (&item, rules.scalar_count(), rules.has_last) {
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
        if misere != rules.misere && (misere || !pieces.is_empty()) {
            return unsupported();
        }
        if pieces.len() > 1 {
            self.give_up_if_negative(&pieces);
        }
        self.offer(&pieces)
    }

    fn move_to_fields(&mut self, game: &Rc<Instance>, items: &[Item]) -> Result<()> {
        if game.rules.has_last || !game.rules.accepts(items.len()) {
            return unsupported();
        }
        let fields = self.wholes(items)?;
        self.offer(&[RegisterPart {
            game: game.clone(),
            fields,
        }])
    }

    /// The last `for` of a `take` may be endless.
    fn take_steps(&mut self, steps: &[Step], taking: Taking, env: &mut Env) -> Result<()> {
        let last_loop = steps.iter().rposition(|step| step.pattern().is_some());
        let is_endless = |place: &usize| match &steps[*place] {
            Step::For(_, source) => {
                matches!(&source.kind, ExprKind::Range { high: None, .. })
                    || matches!(&source.kind, ExprKind::Constant(set) if set.is_endless())
            }
            Step::Guard(..) => false,
        };
        match last_loop.filter(is_endless) {
            None => self.walk(steps, env, &mut |builder, env| builder.take(taking, env)),
            Some(place) => {
                let game = &taking.from.game;
                let amount = match taking.legs {
                    [Leg { amounts, .. }] if let [amount] = &amounts[..] => amount,
                    _ => return unsupported(),
                };
                if !never_falls(
                    &game.rules,
                    &steps[..=place],
                    amount,
                    &game.frame(),
                    self.budget,
                )? {
                    return unsupported();
                }
                self.walk(&steps[..place], env, &mut |builder, env| {
                    builder.take_endless(&steps[place..], amount, taking, env)
                })
            }
        }
    }

    /// For an amount that never falls. It gives up where the amount stands still.
    fn take_endless(
        &mut self,
        steps: &[Step],
        amount: &Expr,
        taking: Taking,
        env: &mut Env,
    ) -> Result<()> {
        let [Step::For(pattern, source), guards @ ..] = steps else {
            return unsupported();
        };
        let Item::Range { low, step, .. } = self
            .expr(source, env)
            .and_then(|source| self.opened(&source))?
        else {
            return unsupported();
        };
        let Some(largest) = self.across(Operation::Max, taking.from.fields.clone()) else {
            return unsupported();
        };
        let [least, high] = [i64::MIN, i64::MAX].map(|number| self.constant(number));
        let previous = self.variable(least);
        self.labelled(|builder, label| {
            builder.count((low, high, step), |builder, member| {
                bind(env, pattern, Item::Whole(member))?;
                let amount = builder
                    .expr(amount, env)
                    .and_then(|amount| builder.ceil(&amount))?;
                let test = builder.variable_at(builder.depth());
                builder.push(Op::Less(test, previous, amount));
                builder.push(Op::If {
                    test,
                    then: Box::default(),
                    otherwise: Box::new([Op::GiveUp]),
                });
                builder.push(Op::Copy(previous, amount));
                builder.walk(guards, env, &mut |builder, env| builder.take(taking, env))?;
                let is_beyond = builder.apply(Operation::Less, largest, amount);
                builder.when_do(is_beyond, Op::Leave(label));
                Ok(())
            })
        })
    }

    fn take(&mut self, taking: Taking, env: &mut Env) -> Result<()> {
        let (from, budget) = (taking.from, self.budget);
        let choices = routes(
            taking.legs,
            &from.game.rules,
            from.fields.len(),
            budget,
            &mut |index| self.expr(index, env)?.known()?.int(),
        )?;
        choices
            .iter()
            .try_for_each(|routes| self.take_leg(Taking { routes, ..taking }, from, env))
    }

    /// Chooses an amount for the first leg that is left. `so_far` is after the earlier ones.
    fn take_leg(&mut self, taking: Taking, so_far: &RegisterPart, env: &mut Env) -> Result<()> {
        let ([leg, legs @ ..], [route, routes @ ..]) = (taking.legs, taking.routes) else {
            return match taking.split {
                Some(split) => self.split(&so_far.game, split, 0, so_far.fields[0], env),
                None => self.offer(std::slice::from_ref(so_far)),
            };
        };
        let piles = route
            .sources
            .iter()
            .map(|&field| taking.from.fields[field])
            .collect();
        let (one, most) = (
            self.constant(1),
            self.across(Operation::Min, piles)
                .expect("a leg has a source"),
        );
        let rules = &so_far.game.rules;
        let is_one_run = legs.is_empty()
            && route.onto.is_none()
            && taking.split.is_none()
            && rules.requires.is_empty();
        for amounts in self.exprs(&leg.amounts, env)? {
            let (first, step, count, picks) = match self.bounded(&amounts, most)? {
                Item::Range {
                    low,
                    high: Some(high),
                    step,
                } if is_one_run => (low, step, self.range_size(low, high, step), None),
                Item::List(list) | Item::Set(list) if is_one_run => {
                    (one, 1, most, Some((list, one)))
                }
                amounts => {
                    let amounts = if amounts.is_number() {
                        Item::Row(vec![amounts])
                    } else {
                        amounts
                    };
                    let mut play = |builder: &mut Self, amount: Item| {
                        let amount = builder.whole(&amount)?;
                        let fits = builder.is_within(amount, one, most);
                        builder.when(fits, |builder| {
                            let after = builder.after(so_far, route, amount);
                            builder.take_leg(
                                Taking {
                                    legs,
                                    routes,
                                    ..taking
                                },
                                &after,
                                env,
                            )
                        })
                    };
                    match amounts.as_row().filter(|items| items.len() == 1) {
                        Some(mut only) => play(self, only.remove(0))?,
                        None => self.each(&amounts, &mut play)?,
                    }
                    continue;
                }
            };
            let slope = |field: usize| match route.sources.contains(&field) {
                true => -step,
                false => step * i64::from(rules.has_last && field + 1 == so_far.fields.len()),
            };
            let after = self.after(so_far, route, first);
            self.emit(
                &[after],
                (0..so_far.fields.len()).map(slope).collect(),
                count,
                picks,
            );
        }
        Ok(())
    }

    /// Amounts of which those from 1 to `most` are the same, and of which there are not endlessly many.
    fn bounded(&mut self, amounts: &Item, most: Register) -> Result<Item> {
        Ok(match self.opened(amounts)? {
            Item::Range { low, high, step } => {
                let before = self.with_constant(Operation::Subtract, low, 1);
                let remainder = if step == 1 {
                    self.constant(0)
                } else {
                    self.with_constant(Operation::Modulo, before, step)
                };
                let least = self.with_constant(Operation::Add, remainder, 1);
                Item::Range {
                    low: self.apply(Operation::Max, low, least),
                    high: Some(high.map_or(most, |high| self.apply(Operation::Min, high, most))),
                    step,
                }
            }
            Item::Sequence(sequence) => {
                Item::Set(self.list(ListOperation::Members(sequence), &[most]))
            }
            Item::Except(kept, left_out) => {
                Item::Except(Rc::new(self.bounded(&kept, most)?), left_out)
            }
            other => other,
        })
    }

    fn after(&mut self, before: &RegisterPart, route: &Route, amount: Register) -> RegisterPart {
        let mut after = before.clone();
        for &source in &route.sources {
            after.fields[source] = self.apply(Operation::Subtract, after.fields[source], amount);
            if let Some(onto) = route.onto {
                after.fields[onto] = self.apply(Operation::Add, after.fields[onto], amount);
            }
        }
        if let Some(last) = after
            .fields
            .last_mut()
            .filter(|_| before.game.rules.has_last)
        {
            *last = amount;
        }
        after
    }

    fn split(
        &mut self,
        game: &Rc<Instance>,
        split: &Split,
        fewest: i64,
        rest: Register,
        env: &mut Env,
    ) -> Result<()> {
        let mut counts = Vec::new();
        for listed in self.exprs(&split.counts, env)? {
            match listed.known()? {
                Value::Int(count) => counts.push(*count),
                several => counts.extend(Evaluator::for_rules(self.budget).whole_numbers(several)?),
            }
        }
        let (pile, is_empty) = (
            |size: Register| RegisterPart {
                game: game.clone(),
                fields: vec![size],
            },
            self.not(rest),
        );
        for count in counts.into_iter().filter(|&count| count >= fewest) {
            match count {
                0 => self.emit(&[], Vec::new(), is_empty, None),
                1 => {
                    let has_some = self.not(is_empty);
                    self.when(has_some, |builder| builder.offer(&[pile(rest)]))?
                }
                2 if split.sizes != Sizes::Equal && game.rules.requires.is_empty() => {
                    let shared = self.with_constant(
                        Operation::Subtract,
                        rest,
                        (split.sizes == Sizes::Unequal).into(),
                    );
                    let (count, larger) = (
                        self.with_constant(Operation::FloorDivide, shared, 2),
                        self.with_constant(Operation::Subtract, rest, 1),
                    );
                    let smaller = self.constant(1);
                    self.emit(&[pile(smaller), pile(larger)], vec![1, -1], count, None);
                }
                _ => return unsupported(),
            }
        }
        Ok(())
    }
}
