//! A clause as linear moves.

use itertools::Itertools;

use super::lower::Lowering;
use super::members::{Visit, runs};
use super::symbol::{Env, Sym, not_linear};
use super::{Cond, Move, Nest, Piece, Route, Term, routes};
use crate::error::{At, Result};
use crate::ir::{Action, Expr, Leg, Part, Set, Split, Timing, Value};
use crate::operators::Sizes;
use crate::source::Span;

const MOST_PILES: i64 = 6;

type VisitAmounts<'v, 'a> = &'v mut dyn FnMut(&mut Lowering<'a>, &[Term], &mut Env) -> Result<()>;

/// The clause that is being restated, and its moves so far.
struct Turn<'t> {
    from: &'t Piece,
    clause: usize,
    moves: Vec<Move>,
    /// The wording of the move in hand.
    transfers: Vec<(Term, usize, Option<usize>)>,
    variables: Vec<(String, Term)>,
}

impl<'a> Lowering<'a> {
    pub(super) fn clause(&mut self, from: &Piece, index: usize) -> Result<Vec<Move>> {
        let rules = &from.game.rules;
        let clause = &rules.clauses[index];
        let (env, turn) = (
            &mut from.env(),
            &mut Turn {
                from,
                clause: index,
                moves: Vec::new(),
                transfers: Vec::new(),
                variables: Vec::new(),
            },
        );
        let mut open = Cond::Const(true);
        for end in &rules.ends {
            let ended = self.assuming(open.clone(), |lowering| lowering.condition(end, env))?;
            open = Cond::all([open].into_iter().chain(ended.map(|ended| !ended)));
        }
        let last = from.fields.last().cloned().unwrap_or_default();
        let in_time = match clause.timing {
            Timing::Always => Cond::Const(true),
            Timing::First => Cond::zero(last),
            Timing::Later => Cond::at_least_zero(last - 1),
        };
        let is_take = matches!(clause.action, Action::Take(..));
        self.assuming(Cond::all([open, in_time]), |lowering| {
            lowering.walk(
                &clause.steps,
                is_take,
                env,
                &mut |lowering, env| match &clause.action {
                    Action::Take(legs, split) => lowering.take(turn, legs, split.as_ref(), env),
                    Action::Split(split) => {
                        lowering.split(turn, split, 2, from.fields[0].clone(), env)
                    }
                    Action::MoveTo(targets) => targets.iter().try_for_each(|target| {
                        let value = lowering.lower(target, env)?;
                        let named = |(slot, name): (usize, &Span)| {
                            Some((name.text().to_string(), env.symbol(slot).ok()?.as_whole()?))
                        };
                        turn.variables = clause.variables().filter_map(named).collect();
                        lowering.move_to(turn, target, &value).at(&target.span)
                    }),
                },
            )
        })?;
        let faults = self.hazards.drain(..).map(|hazard| Move {
            vars: hazard.vars,
            guards: hazard.conditions,
            legality: Vec::new(),
            target: None,
            transfers: Vec::new(),
            variables: Vec::new(),
            clause: index,
        });
        let moves: Vec<Move> = turn
            .moves
            .drain(..)
            .chain(faults)
            .filter_map(Move::simplified)
            .collect();
        let is_finite = moves.iter().all(|each| Nest::of(each).is_some());
        is_finite.then_some(moves).ok_or_else(not_linear)
    }

    fn offer(&mut self, turn: &mut Turn, target: Vec<Piece>) -> Result<()> {
        self.evaluator.budget.spend(256)?;
        let legality = target
            .iter()
            .map(|piece| self.legality(piece))
            .collect::<Result<Vec<_>>>()?;
        turn.moves.push(Move {
            vars: self.vars.clone(),
            guards: self
                .path
                .iter()
                .cloned()
                .chain(target.iter().map(Piece::is_natural))
                .collect(),
            legality,
            target: Some(target),
            clause: turn.clause,
            transfers: turn.transfers.clone(),
            variables: turn.variables.clone(),
        });
        Ok(())
    }

    fn move_to(&mut self, turn: &mut Turn, target: &Expr, value: &Sym) -> Result<()> {
        let rules = &turn.from.game.rules;

        if target.holds_circled_plus() && value.as_position().is_none() {
            return Err(not_linear());
        }
        if let Sym::Choice(cond, then, otherwise) = value {
            self.assuming(cond.clone(), |lowering| {
                lowering.move_to(turn, target, then)
            })?;
            return self
                .assuming(!cond.clone(), |lowering| {
                    lowering.move_to(turn, target, otherwise)
                })
                .map(drop);
        }
        if value.is_set() && rules.is_one_pile() {
            let endless = self.endless.len();
            return self.members(
                value,
                &mut |lowering, pile| match lowering.endless.len() > endless {
                    true => Err(not_linear()),
                    false => lowering.move_to_fields(turn, &[pile]),
                },
            );
        }
        let items = value.as_list().unwrap_or_else(|| vec![value.clone()]);
        if items.iter().all(|item| item.as_position().is_none())
            && (!items.is_empty() || rules.scalar_count() == 0)
        {
            return self.move_to_fields(turn, &items);
        }
        let (pieces, misere) = super::positions::sum(&items)?;
        if misere != rules.misere && (misere || !pieces.is_empty()) {
            return Err(not_linear());
        }
        if pieces.len() > 1 {
            self.hazard(!Cond::all(pieces.iter().map(Piece::is_natural)), false);
        }
        self.offer(turn, pieces)
    }

    fn move_to_fields(&mut self, turn: &mut Turn, items: &[Sym]) -> Result<()> {
        let game = &turn.from.game;
        let fields: Vec<Term> = items
            .iter()
            .map(|item| self.whole(item))
            .collect::<Result<_>>()?;

        if game.rules.has_last || !game.rules.accepts(fields.len()) {
            return Err(not_linear());
        }
        self.offer(
            turn,
            vec![Piece {
                game: game.clone(),
                fields,
            }],
        )
    }

    fn take(
        &mut self,
        turn: &mut Turn,
        legs: &[Leg],
        split: Option<&Split>,
        env: &mut Env,
    ) -> Result<()> {
        let (from, budget) = (turn.from, self.evaluator.budget);
        let choices = routes(
            legs,
            &from.game.rules,
            from.fields.len(),
            budget,
            &mut |index| self.lower(index, env)?.known()?.int(),
        )?;
        let endless = self.endless.clone();
        for routes in choices {
            self.amounts(legs, &mut Vec::new(), env, &mut |lowering, amounts, env| {
                // Otherwise the loop may have no end, which is for the evaluator to say.
                let rises = |&var| {
                    let mut slopes = amounts.iter().filter_map(|amount| amount.split(var));
                    slopes.any(|(slope, _)| slope > 0)
                };
                match endless.iter().all(rises) {
                    true => lowering.transfer(turn, &routes, amounts, split, env),
                    false => Err(not_linear()),
                }
            })?;
        }
        Ok(())
    }

    /// Visits each choice of one amount for every leg.
    fn amounts(
        &mut self,
        legs: &[Leg],
        chosen: &mut Vec<Term>,
        env: &mut Env,
        visit: VisitAmounts<'_, 'a>,
    ) -> Result<()> {
        let Some(leg) = legs.get(chosen.len()) else {
            return visit(self, chosen, env);
        };
        for amounts in &leg.amounts {
            let value = self.lower(amounts, env)?;
            self.numbers(&value, &mut |lowering, amount| {
                let amount = lowering.whole(&amount)?;
                let is_positive = Cond::at_least_zero(amount.clone() - 1);
                chosen.push(amount);
                let result = lowering.assuming(is_positive, |lowering| {
                    lowering.amounts(legs, chosen, env, visit)
                });
                chosen.pop();
                result.map(drop)
            })
            .at(&amounts.span)?;
        }
        Ok(())
    }

    /// Visits the numbers of a number, range, set or list, however nested.
    fn numbers(&mut self, value: &Sym, visit: Visit<'_, 'a>) -> Result<()> {
        let listed = match value {
            _ if value.is_number() => return visit(self, value.clone()),
            Sym::Known(Value::List(items)) => &items[..],
            Sym::Known(Value::Set(set)) if let Set::Items(items) = &**set => items,
            Sym::Choice(cond, then, otherwise) => {
                self.assuming(cond.clone(), |lowering| lowering.numbers(then, visit))?;
                return self
                    .assuming(!cond.clone(), |lowering| lowering.numbers(otherwise, visit))
                    .map(drop);
            }
            _ => {
                return self.members(value, &mut |lowering, member| {
                    lowering.numbers(&member, visit)
                });
            }
        };
        runs(listed)
            .iter()
            .try_for_each(|run| self.numbers(run, visit))
    }

    fn transfer(
        &mut self,
        turn: &mut Turn,
        routes: &[Route],
        amounts: &[Term],
        split: Option<&Split>,
        env: &mut Env,
    ) -> Result<()> {
        let mut target = turn.from.clone();
        turn.transfers.clear();
        for (route, amount) in routes.iter().zip(amounts) {
            for &source in &route.sources {
                turn.transfers.push((amount.clone(), source, route.onto));
                target.fields[source] = target.fields[source].clone() - amount.clone();
                if let Some(onto) = route.onto {
                    target.fields[onto] = target.fields[onto].clone() + amount.clone();
                }
            }
        }
        if let Some(split) = split {
            let rest = target.fields.remove(0);
            return self
                .assuming(Cond::at_least_zero(rest.clone()), |lowering| {
                    lowering.split(turn, split, 0, rest, env)
                })
                .map(drop);
        }
        if let Some(last) = target
            .fields
            .last_mut()
            .filter(|_| turn.from.game.rules.has_last)
        {
            *last = amounts[0].clone();
        }
        self.offer(turn, vec![target])
    }

    fn split(
        &mut self,
        turn: &mut Turn,
        split: &Split,
        fewest: i64,
        rest: Term,
        env: &mut Env,
    ) -> Result<()> {
        let mut counts = Vec::new();
        for listed in self.lower_all(&split.counts, env)? {
            let listed = if listed.is_number() {
                vec![listed]
            } else {
                self.items(&listed)?
            };
            for count in listed {
                counts.push(count.known()?.int()?);
            }
        }
        let game = &turn.from.game;
        let counts: Vec<i64> = counts
            .into_iter()
            .filter(|&count| count >= fewest)
            .sorted()
            .dedup()
            .collect();
        // Leaving nothing or one pile is a plain take, where an empty pile is as good as none.
        let is_plain = counts.starts_with(&[0, 1])
            && game.rules.requires.is_empty()
            && Part::new(game, &[0]).is_spent();
        if is_plain {
            self.offer(
                turn,
                vec![Piece {
                    game: game.clone(),
                    fields: vec![rest.clone()],
                }],
            )?;
        }
        for &count in &counts[if is_plain { 2 } else { 0 }..] {
            match count {
                0 => self
                    .assuming(Cond::zero(rest.clone()), |lowering| {
                        lowering.offer(turn, Vec::new())
                    })
                    .map(drop)?,
                ..=MOST_PILES => {
                    self.share(turn, split.sizes, count, rest.clone(), &mut Vec::new())?
                }
                _ => return Err(not_linear()),
            }
        }
        Ok(())
    }

    /// Shares `rest` among `count` more piles, none smaller than those before it.
    fn share(
        &mut self,
        turn: &mut Turn,
        sizes: Sizes,
        count: i64,
        rest: Term,
        piles: &mut Vec<Term>,
    ) -> Result<()> {
        let mut place = |lowering: &mut Self, pile: Term| {
            let in_order = match (piles.last().cloned(), sizes) {
                (None, _) => Cond::at_least_zero(pile.clone() - 1),
                (Some(previous), Sizes::Any) => Cond::at_most(previous, pile.clone()),
                (Some(previous), Sizes::Equal) => Cond::equal(previous, pile.clone()),
                (Some(previous), Sizes::Unequal) => Cond::less(previous, pile.clone()),
            };
            piles.push(pile.clone());
            let result = lowering.assuming(in_order, |lowering| {
                if count > 1 {
                    return lowering.share(turn, sizes, count - 1, rest.clone() - pile, piles);
                }
                let piece = |pile: &Term| Piece {
                    game: turn.from.game.clone(),
                    fields: vec![pile.clone()],
                };
                lowering.offer(turn, piles.iter().map(piece).collect())
            });
            piles.pop();
            result.map(drop)
        };
        match count {
            1 => place(self, rest.clone()),
            _ => self.with_var(|lowering, var| place(lowering, Term::var(var))),
        }
    }
}
