//! A clause as linear moves.

use itertools::Itertools;

use super::lower::Lowering;
use super::symbol::{Env, Sym, not_linear};
use super::{Cond, Move, Nest, Piece, Term, Var};
use crate::error::{At, Result};
use crate::ir::{Clause, ClauseStep, Expr, Slot, Target};

/// The clause that is being restated, and its moves so far.
struct Turn<'t> {
    from: &'t Piece,
    clause: &'t Clause,
    index: usize,
    moves: Vec<Move>,
    /// The variables of the endless `for`s around the present place.
    rising: Vec<Var>,
    /// For the wording of the move in hand.
    shown: Vec<(Slot, Term)>,
}

impl<'a> Lowering<'a> {
    pub(super) fn clause(&mut self, from: &Piece, index: usize) -> Result<Vec<Move>> {
        self.clause_in(
            from,
            (index, &from.game.rules.clauses[index]),
            &mut self.env_at(from),
        )
    }

    pub(super) fn clause_in(
        &mut self,
        from: &Piece,
        (index, clause): (usize, &Clause),
        env: &mut Env,
    ) -> Result<Vec<Move>> {
        let mut turn = Turn {
            from,
            clause,
            index,
            moves: Vec::new(),
            rising: Vec::new(),
            shown: Vec::new(),
        };
        self.clause_steps(&mut turn, &clause.steps, env)?;
        let faults = self.hazards.drain(..).map(|hazard| Move {
            vars: hazard.vars,
            guards: hazard.conditions,
            legality: Vec::new(),
            target: None,
            shown: Vec::new(),
            clause: index,
        });
        let moves: Vec<Move> = turn
            .moves
            .into_iter()
            .chain(faults)
            .filter_map(Move::simplified)
            .collect();
        let is_finite = moves.iter().all(|each| Nest::of(each).is_some());
        is_finite.then_some(moves).ok_or_else(not_linear)
    }

    fn clause_steps(&mut self, turn: &mut Turn, steps: &[ClauseStep], env: &mut Env) -> Result<()> {
        let Some((step, rest)) = steps.split_first() else {
            return self.target(turn, env);
        };
        let go_on = &mut |lowering: &mut Self, env: &mut Env| {
            if matches!(step, ClauseStep::ForRising(_)) {
                turn.rising.clone_from(&lowering.endless);
            }
            lowering.clause_steps(turn, rest, env)
        };
        match step {
            ClauseStep::Plain(step) => self.walk(std::slice::from_ref(step), false, env, go_on),
            ClauseStep::Let(slot, value) => {
                let value = self.lower(value, env)?;
                env.set(*slot, value);
                go_on(self, env)
            }
            ClauseStep::ForRising(rising) => {
                self.walk(std::slice::from_ref(rising.step()), true, env, go_on)
            }
            ClauseStep::ForAmount { slot, listed, most } => {
                self.for_amount(*slot, listed, most, env, go_on)
            }
            ClauseStep::ForSplit(sharing) => self.for_split(sharing, env, go_on),
        }
    }

    fn target(&mut self, turn: &mut Turn, env: &mut Env) -> Result<()> {
        let term = |slot: Slot| env.symbol(slot).ok()?.as_whole();
        let amounts = turn.clause.steps.iter().filter_map(|step| match step {
            ClauseStep::ForAmount { slot, .. } => term(*slot),
            _ => None,
        });
        // Otherwise the loop may have no end, which is for the evaluator to say.
        let rises = |&var: &Var| {
            amounts
                .clone()
                .any(|amount| amount.split(var).is_some_and(|(slope, _)| slope > 0))
        };
        if !turn.rising.iter().all(rises) {
            return Err(not_linear());
        }
        let slots = turn.clause.worded_slots().into_iter();
        turn.shown = slots.filter_map(|slot| Some((slot, term(slot)?))).collect();
        match &turn.clause.target {
            Target::Written(targets) | Target::Numbers(targets) if self.nim_sums.is_some() => {
                targets.iter().try_for_each(|target| {
                    let item = self.lower(target, env)?.item_of_same_length()?;
                    let piece = Piece {
                        game: turn.from.game.clone(),
                        fields: vec![item],
                    };
                    self.record(turn, vec![piece], Cond::Const(true), Vec::new());
                    Ok(())
                })
            }
            Target::Written(targets) => targets.iter().try_for_each(|target| {
                let value = self.lower(target, env)?;
                self.move_to(turn, target, &value).at(&target.span)
            }),
            Target::Numbers(exprs) => {
                let values = self
                    .lower_all(exprs, env)?
                    .into_iter()
                    .flat_map(|value| value.as_list().unwrap_or_else(|| vec![value]));
                let numbers: Vec<Term> = values.map(|value| self.whole(&value)).try_collect()?;
                let game = &turn.from.game;
                let piece = |fields: &[Term]| Piece {
                    game: game.clone(),
                    fields: fields.to_vec(),
                };
                self.offer(
                    turn,
                    numbers
                        .chunks(game.rules.part_size(numbers.len()))
                        .map(piece)
                        .collect(),
                )
            }
        }
    }

    fn offer(&mut self, turn: &mut Turn, target: Vec<Piece>) -> Result<()> {
        self.evaluator.budget.spend(128)?;
        let legality = target
            .iter()
            .map(|piece| self.legality(piece))
            .collect::<Result<Vec<_>>>()?;
        let natural = Cond::all(target.iter().map(Piece::is_natural));
        self.record(turn, target, natural, legality);
        Ok(())
    }

    fn record(&self, turn: &mut Turn, target: Vec<Piece>, natural: Cond, legality: Vec<Cond>) {
        turn.moves.push(Move {
            vars: self.vars.clone(),
            guards: self.path.iter().cloned().chain([natural]).collect(),
            legality,
            target: Some(target),
            clause: turn.index,
            shown: turn.shown.clone(),
        });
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
        turn.from.game.check_play_of_target(pieces.len(), misere)?;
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

        game.check_bare_target(fields.len())?;
        self.offer(
            turn,
            vec![Piece {
                game: game.clone(),
                fields,
            }],
        )
    }
}
