//! An impartial game that has the outcomes of a partizan one, or of one with named endings, for the prover to reason about.
//!
//! If the game is partizan, the stand-in's last number says whose turn it is: 0 for Left, and 1 for Right.
//! `linear` makes its moves, and the partizan solver gives its outcomes. Nothing runs its clauses.

use std::rc::Rc;

use super::{Clause, ClauseStep, Family, Instance, Layout, Part, Rules, Step, Target, Wording};
use crate::operators::Ending;
use crate::theory::{Outcome, Player};

pub struct StandIn {
    pub game: Rc<Instance>,
    pub misere: bool,
}

/// A player who has won, or in misère play lost, gets one move that leaves nothing. A draw gets a clause with no target.
fn ending_clauses(rules: &Rules, misere: bool) -> Vec<Clause> {
    let mut clauses = Vec::new();
    for (place, (ending, condition)) in rules.endings.iter().enumerate() {
        let guards = rules.endings[..=place]
            .iter()
            .enumerate()
            .map(|(other, (_, holds))| {
                ClauseStep::Plain(Step::Guard(Rc::new(holds.clone()), other == place))
            });
        let movers: Vec<Player> = Player::BOTH
            .into_iter()
            .filter(|&mover| ending.outcome(mover) != if misere { Outcome::N } else { Outcome::P })
            .collect();
        clauses.extend((!movers.is_empty()).then(|| Clause {
            owner: (movers.len() == 1).then(|| movers[0]),
            steps: guards.collect(),
            target: if *ending == Ending::Draw {
                Target::Written(Vec::new())
            } else {
                Target::Numbers(Vec::new())
            },
            wording: Wording::Variables(Vec::new()),
            called: None,
            span: condition.span.clone(),
        }));
    }
    clauses
}

impl Instance {
    /// For a game of numbers that is not ordinary, and not negated.
    pub fn stand_in(self: &Rc<Instance>, misere: bool) -> Rc<Instance> {
        let known = &mut self.stand_ins.borrow_mut()[usize::from(misere)];
        if let Some(known) = known.upgrade() {
            return known;
        }
        let (own, family) = (&self.rules, Family::new(&self.family.name));
        family.define(Rules {
            layout: match (self.nature().is_partizan, own.has_last()) {
                (true, has_last) => Layout::WithTurn(has_last),
                (false, true) => Layout::WithLast,
                (false, false) => Layout::Piles,
            },
            misere: own.misere,
            clauses: [own.clauses.clone(), ending_clauses(own, misere)].concat(),
            requires: own.requires.clone(),
            stands_for: Some(StandIn {
                game: self.clone(),
                misere,
            }),
            ..Rules::new(
                own.parameters.clone(),
                own.fields.clone(),
                own.text.clone(),
                Vec::new(),
            )
        });
        let stand_in = family
            .instance(self.parameters.clone())
            .expect("it has been defined");
        *known = Rc::downgrade(&stand_in);
        stand_in
    }
}

impl Part {
    /// The part of a stand-in that is P just when this one is lost for the mover.
    pub fn stand_in(&self, mover: Player, misere: bool) -> Part {
        let (game, mover) = self.game.unnegated(mover);
        let (game, mut fields) = (game.stand_in(misere), self.fields.clone());
        fields.extend(game.rules.has_turn().then_some(mover.index() as i64));
        Part::of(&game, fields)
    }

    /// The way back, for a part of a stand-in. `None` if its turn is nobody's.
    pub fn stood_for(&self, StandIn { game, .. }: &StandIn) -> Option<(Part, Player)> {
        let mut fields = self.fields.clone();
        let turn = if self.game.rules.has_turn() {
            fields.pop()?
        } else {
            0
        };
        Some((
            Part::of(game, fields),
            *Player::BOTH.get(usize::try_from(turn).ok()?)?,
        ))
    }
}
