//! Partizan games and named endings for the prover, by way of their impartial stand-ins.

use std::rc::Rc;

use super::lower::Lowering;
use super::symbol::{Sym, not_linear};
use super::{Cond, Move, Piece, Term, Var};
use crate::casts::Narrow;
use crate::error::Result;
use crate::ir::{Instance, Question, StandIn, Target};
use crate::theory::{Outcome, Player};

impl Piece {
    /// The piece that is P just when this one is lost for the mover. An ordinary piece is its own.
    pub fn stand_in(&self, mover: Player, misere: bool) -> Piece {
        if self.game.nature().is_ordinary() {
            return self.clone();
        }
        let (game, mover) = self.game.unnegated(mover);
        let game = game.stand_in(misere);
        let turn = game
            .rules
            .has_turn()
            .then(|| Term::constant(mover.index() as i64));
        Piece {
            fields: self.fields.iter().cloned().chain(turn).collect(),
            game,
        }
    }
}

fn are_ordinary(pieces: &[Piece]) -> bool {
    pieces.iter().all(|piece| piece.game.nature().is_ordinary())
}

impl Lowering<'_> {
    /// What the `require`s of a stand-in ask, and that the turn is somebody's.
    pub(super) fn stand_in_legality(
        &mut self,
        game: &Rc<Instance>,
        origin: &StandIn,
        arity: usize,
    ) -> Result<Cond> {
        let own = arity - usize::from(game.rules.has_turn());
        let turn =
            (own < arity).then(|| Cond::at_most(Term::var(own.narrow::<Var>()), Term::constant(1)));
        Ok(Cond::all(
            [self.legality(&Piece::generic(&origin.game, own))?]
                .into_iter()
                .chain(turn),
        ))
    }

    /// A clause of a stand-in. Each move is for one turn, and hands the turn over.
    pub(super) fn stand_in_clause(
        &mut self,
        game: &Rc<Instance>,
        origin: &StandIn,
        arity: usize,
        index: usize,
    ) -> Result<Vec<Move>> {
        let (clause, own) = (
            &game.rules.clauses[index],
            arity - usize::from(game.rules.has_turn()),
        );
        if matches!(&clause.target, Target::Written(targets) if targets.is_empty()) {
            return Err(not_linear());
        }
        let from = Piece::generic(&origin.game, own);
        let (plain, mut moves) = (
            self.clause_in(&from, (index, clause), &mut self.env_at(&from))?,
            Vec::new(),
        );
        if plain
            .iter()
            .any(|each| each.pieces().len() > 1 && !are_ordinary(each.pieces()))
        {
            return Err(not_linear());
        }
        let movers = Player::BOTH
            .into_iter()
            .take(1 + arity - own)
            .filter(|&mover| clause.is_open_to(Some(mover)));
        for (mover, each) in itertools::iproduct!(movers, plain) {
            let is_turn = (own < arity).then(|| {
                Cond::equal(
                    Term::var(own.narrow::<Var>()),
                    Term::constant(mover.index() as i64),
                )
            });
            moves.push(Move {
                guards: each.guards.iter().cloned().chain(is_turn).collect(),
                target: each.target.as_ref().map(|pieces| {
                    pieces
                        .iter()
                        .map(|piece| piece.stand_in(mover.opponent(), origin.misere))
                        .collect()
                }),
                ..each
            });
        }
        Ok(moves)
    }

    /// A question about one part that is not ordinary, or one that names a mover.
    pub(super) fn ask_with_sides(
        &mut self,
        question: Question,
        (pieces, misere): (&[Piece], bool),
        mover: Option<Player>,
    ) -> Result<Sym> {
        let is_opened = |piece: &Piece| {
            self.opened
                .as_ref()
                .is_some_and(|opened| opened.game.id == piece.game.id)
        };
        let ([piece], false) = (
            pieces,
            pieces
                .iter()
                .any(|piece| is_opened(piece) || !piece.game.rules.layout.is_numeric()),
        ) else {
            return Err(not_linear());
        };
        let mut loses = |mover: Player| {
            let asked = vec![piece.stand_in(mover, misere)];
            self.asked.push((asked.clone(), misere));
            Cond::is_p(&asked, misere)
        };
        let outcomes = match (question, mover) {
            (Question::Winner, Some(mover)) => {
                let loses = loses(mover);
                vec![
                    (mover.letter(), !loses.clone()),
                    (mover.opponent().letter(), loses),
                ]
            }
            (Question::Outcome | Question::Is(_), None) => {
                let [left, right] = Player::BOTH
                    .map(loses)
                    .map(|loses| [(Outcome::N, !loses.clone()), (Outcome::P, loses)]);
                let starts = itertools::iproduct!(left, right);
                starts
                    .map(|(left, right)| {
                        (
                            Outcome::of_starts([left.0, right.0]),
                            Cond::all([left.1, right.1]),
                        )
                    })
                    .collect()
            }
            _ => return Err(not_linear()),
        };
        Ok(match question {
            Question::Is(wanted) => super::lower::has_outcome(&outcomes, wanted).into(),
            _ => Sym::Outcome(outcomes),
        })
    }
}
