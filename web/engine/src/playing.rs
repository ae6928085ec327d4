//! A match, as the page steps and draws it. Numbers go as text, which JavaScript does not round.

use grundy::answer::{Cause, Figure, Move, Player, Shape, Spot};
use grundy::{Diagnostic, Match, MoveHandle, Reading, Seat, Session};
use serde::Deserialize;
use serde_json::{Value as Json, json};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum Step {
    /// By its place among the listed moves.
    Move {
        place: usize,
    },
    Type {
        line: String,
    },
    Solver {
        errs: u8,
        luck: u32,
    },
    Undo {
        moves: usize,
    },
    Hint,
    SetUp {
        figure: usize,
        place: usize,
    },
}

pub struct Play {
    game: Match,
    rules: String,
    hint: Option<Json>,
}

fn refusal(reason: &str) -> Diagnostic {
    Diagnostic::error(Cause::Input, reason)
}

pub fn no_match() -> Diagnostic {
    refusal("The match was stopped. Start it again.")
}

fn seat(seat: Seat) -> u8 {
    u8::from(seat == Seat::Second)
}

fn worded(played: &Move) -> Json {
    json!({ "words": played.words, "to": played.to })
}

fn drawn(figure: &Figure) -> Json {
    match &figure.shape {
        Shape::Pile {
            size,
            at: [part, field],
            ..
        } => {
            json!({ "label": figure.label, "text": size.to_string(), "pile": { "part": part, "field": field } })
        }
        Shape::Text(text) => json!({ "label": figure.label, "text": text }),
        _ => json!({ "label": figure.label, "svg": figure.svg() }),
    }
}

fn numbers<'n>(parts: impl Iterator<Item = &'n [i64]>) -> Json {
    parts
        .map(|part| Json::from_iter(part.iter().map(i64::to_string)))
        .collect()
}

impl Play {
    /// `right_starts` matters only in a partizan game.
    pub fn new(
        session: &mut Session,
        position: &str,
        right_starts: bool,
    ) -> Result<Play, Diagnostic> {
        let mut start = session.position(position)?;
        if start.is_partizan() {
            start = start.with_mover(if right_starts {
                Player::Right
            } else {
                Player::Left
            });
        }
        // A position that is out of reach is refused before anyone has moved.
        session.outcome(&start)?;
        Ok(Play {
            rules: start.rules(),
            game: Match::new(session, start)?,
            hint: None,
        })
    }

    pub fn take(&mut self, session: &mut Session, step: Step) -> Result<(), Diagnostic> {
        self.hint = None;
        let chosen = match step {
            Step::Move { place } => self.game.moves().into_iter().nth(place),
            Step::Solver { errs, luck } => self.game.solvers_move(session, errs, luck.into())?,
            Step::Type { line } => match self.game.read(session, &line)? {
                Reading::Move(chosen) => Some(*chosen),
                Reading::Refused(reason) => return Err(refusal(&reason)),
                _ => {
                    return Err(refusal(
                        "That could be several moves; pick one from the list.",
                    ));
                }
            },
            Step::Undo { moves } => {
                return (0..moves).try_for_each(|_| self.game.undo(session).map(drop));
            }
            Step::SetUp { figure, place } => {
                match self.game.set_up(session, Spot { figure, place })? {
                    true => None,
                    false => return Err(refusal("No other piece can stand there.")),
                }
            }
            Step::Hint => {
                let outcome = session.outcome(self.game.position())?;
                self.hint = session
                    .best_move(self.game.position())?
                    .map(|best| json!({ "outcome": outcome, "move": worded(&best.described()) }));
                None
            }
        };
        chosen.map_or(Ok(()), |chosen| self.game.play(session, &chosen))
    }

    pub fn view(&self, session: &mut Session) -> Result<Json, Diagnostic> {
        let (game, count) = (&self.game, self.game.position().parts().count());
        let listed = |(chosen, spots): (&MoveHandle, Vec<Spot>)| {
            let spots = Json::from_iter(
                spots
                    .iter()
                    .map(|spot| format!("{} {}", spot.figure, spot.place)),
            );
            let (played, to) = (chosen.described(), chosen.to());
            let result = to
                .parts()
                .skip(played.part)
                .take((to.parts().count() + 1).saturating_sub(count));
            json!({ "words": played.words, "to": played.to, "part": played.part, "result": numbers(result), "spots": spots })
        };
        Ok(json!({
            "position": game.position().to_string(), "parts": numbers(game.position().parts()), "figures": Json::from_iter(game.drawing().figures.iter().map(drawn)), "hasBoard": game.has_board(),
            "rules": self.rules, "misere": game.position().is_misere(), "turn": seat(game.turn()), "player": game.position().mover(),
            "isOver": game.is_over(),
            "winner": game.winner().map(seat),
            "ending": game.ending(),
            "hasEndings": game.position().has_endings(),
            "moves": Json::from_iter(game.moves().iter().zip(game.spots()).map(listed)), "hasMoreMoves": game.has_more_moves(),
            "history": Json::from_iter(game.history().iter().map(|played| worded(&played.described()))), "hint": self.hint,
            "review": game.review(session)?.map(|review| json!({ "text": review.to_string(), "number": review.mistake.map(|mistake| mistake.number) })),
            "warnings": Json::from_iter(session.take_warnings().iter().map(crate::shown::sentence)),
        }))
    }
}
