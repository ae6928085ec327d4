//! The `play` statement: a match against the solver, or between two people.

use super::{Match, Pass, PositionHandle, Session};
use crate::answer::{Body, Event, NumberedMove, Side};
use crate::error::{Error, Result};
use crate::ir::Position;
use crate::syntax::ast::Seating;
use crate::theory::Player;
use crate::{MoveHandle, Opponent, Reading, Seat};

const MOST_SHOWN: usize = 30;

const HELP: &str = "\
Type a move in any of these ways:
  3                     an amount
  take 3 from pile 2    in words; also `take 2 from x and y`, `split into 3 + 4`, `x to 5`, `A -> B`
  1,2 1,3               on a board, the cells that change; a move with words of its own takes those
  1 4 5                 the new position; also `nim(1, 4, 5)`
  #2                    a number from the list that `moves` shows
`hint` suggests a move, `undo` takes yours back, `second` lets the solver start, and `quit` ends the match.
`errs 30` makes the solver err in 30% of its moves, and after `friend` a second person plays in its place.";

enum Choice {
    Move(Box<MoveHandle>),
    Undo,
    GoSecond,
    Face(Opponent),
    Quit,
}

fn tell(pass: &mut Pass, event: Event) {
    pass.say(Body::Match(event));
}

fn refuse(pass: &mut Pass, reason: impl Into<String>) {
    tell(
        pass,
        Event::Refused {
            reason: reason.into(),
        },
    );
}

impl Session {
    pub(super) fn play(
        &mut self,
        position: Position,
        Seating {
            solver_starts,
            side,
        }: Seating,
        pass: &mut Pass,
    ) -> Result<()> {
        if self.console.is_none() && !pass.leaves_matches {
            return Err(Error::input("there is nobody to play against here")
                .help("use `grundy play` or the REPL"));
        }
        // A position that is out of reach is refused before anyone has moved.
        self.engine.outcome(&position)?;
        let (misere, nature, mut start) =
            (position.misere, position.nature(), PositionHandle(position));
        let side = side.filter(|_| nature.is_partizan);
        tell(
            pass,
            Event::Start {
                position: start.to_string(),
                misere,
                rules: start.rules(),
                solver_starts,
                side,
                has_endings: nature.has_endings,
            },
        );
        if pass.leaves_matches {
            return Ok(());
        }
        let abandoned = || Event::End {
            winner: None,
            ending: None,
            misere,
            review: None,
        };
        if nature.is_partizan {
            let Some(side) = side.map_or_else(|| self.ask_side(pass), |side| Ok(Some(side)))?
            else {
                tell(pass, abandoned());
                return Ok(());
            };
            start = start.with_mover(if solver_starts { side.opponent() } else { side });
        }
        let mut game = Match::starting(start, self)?;
        let (mut solver, mut opponent, mut has_begun) = (
            if solver_starts {
                Seat::First
            } else {
                Seat::Second
            },
            self.opponent,
            false,
        );
        self.luck = self.luck.wrapping_add(1);
        while !pass.is_over {
            self.engine.budget.check()?;
            let side = |seat: Seat| match (opponent, seat) {
                (Opponent::Person, Seat::First) => Side::First,
                (Opponent::Person, Seat::Second) => Side::Second,
                _ if seat == solver => Side::Solver,
                _ => Side::Player,
            };
            if game.is_over() {
                tell(
                    pass,
                    Event::End {
                        winner: game.winner().map(side),
                        ending: game.ending().map(String::from),
                        misere,
                        review: game.reviewed(self)?,
                    },
                );
                break;
            }
            let by = side(game.turn());
            let choice = match (by, opponent) {
                (Side::Solver, Opponent::Solver(errs)) => {
                    Choice::Move(Box::new(self.solvers_move(&game, errs)?))
                }
                _ => self.ask_player(&game, by, pass)?,
            };
            match choice {
                Choice::Move(chosen) => {
                    tell(
                        pass,
                        Event::Move {
                            by,
                            played: chosen.described(),
                        },
                    );
                    game.advance(&chosen, self)?;
                    has_begun = true;
                }
                Choice::Undo
                    if game.go_back(if opponent == Opponent::Person { 1 } else { 2 }, self)? => {}
                Choice::Undo => refuse(pass, "There is no move of yours to undo."),
                Choice::GoSecond if has_begun => {
                    refuse(pass, "The match has begun, and nobody may pass.")
                }
                Choice::GoSecond => {
                    // The player keeps their side, so the other now starts.
                    if let Some(side) = game.position().mover() {
                        game = Match::starting(game.position().with_mover(side.opponent()), self)?;
                    }
                    solver = Seat::First;
                }
                // Whoever asks for the solver keeps the move.
                Choice::Face(other) => {
                    (opponent, solver) = (
                        other,
                        if game.turn() == Seat::First {
                            Seat::Second
                        } else {
                            Seat::First
                        },
                    )
                }
                Choice::Quit => {
                    tell(pass, abandoned());
                    break;
                }
            }
        }
        Ok(())
    }

    /// `None` if no more lines will come.
    fn read_line(&mut self, pass: &Pass) -> Result<Option<String>> {
        self.engine.save_tables();
        let line = self
            .console
            .as_mut()
            .filter(|_| !pass.is_over)
            .and_then(|console| console());
        self.engine.budget.check().map(|()| line)
    }

    /// `None` if the player leaves.
    fn ask_side(&mut self, pass: &mut Pass) -> Result<Option<Player>> {
        loop {
            tell(pass, Event::Sides {});
            match self
                .read_line(pass)?
                .unwrap_or_else(|| "quit".to_string())
                .trim()
                .to_lowercase()
                .trim_start_matches("as ")
            {
                "left" | "l" => return Ok(Some(Player::Left)),
                "right" | "r" => return Ok(Some(Player::Right)),
                "quit" | "exit" => return Ok(None),
                _ => {}
            }
        }
    }

    fn solvers_move(&mut self, game: &Match, errs: u8) -> Result<MoveHandle> {
        let luck = self.luck;
        Ok(game
            .reply(self, errs, luck)?
            .expect("the position has a move"))
    }

    fn ask_player(&mut self, game: &Match, by: Side, pass: &mut Pass) -> Result<Choice> {
        tell(
            pass,
            Event::Turn {
                position: game.position().to_string(),
                drawing: game.drawing(),
                by: (by != Side::Player).then_some(by),
                player: game.position().mover(),
            },
        );
        let moves = game.moves();
        let choices = |places: Vec<usize>, most: usize, has_more: bool| Event::Moves {
            moves: places
                .iter()
                .take(most)
                .map(|&place| NumberedMove {
                    number: place + 1,
                    played: moves[place].described(),
                })
                .collect(),
            has_more: has_more || places.len() > most,
        };
        loop {
            let Some(line) = self.read_line(pass)? else {
                return Ok(Choice::Quit);
            };
            let event = match line.trim().to_lowercase().as_str() {
                "" => continue,
                "quit" | "exit" | "resign" => return Ok(Choice::Quit),
                "undo" => return Ok(Choice::Undo),
                "second" => return Ok(Choice::GoSecond),
                "friend" => return Ok(Choice::Face(Opponent::Person)),
                typed if let Some(rate) = typed.strip_prefix("errs") => {
                    match rate.trim_matches([' ', '%']).parse() {
                        Ok(errs @ 0..=100) => return Ok(Choice::Face(Opponent::Solver(errs))),
                        _ => Event::Refused {
                            reason: "Give a rate from 0 to 100, as in `errs 30`.".to_string(),
                        },
                    }
                }
                "help" | "?" => Event::Help {
                    help: HELP.to_string(),
                },
                "moves" | "list" => choices(
                    (0..moves.len()).collect(),
                    10 * MOST_SHOWN,
                    game.has_more_moves(),
                ),
                "hint" => Event::Hint {
                    played: self.solvers_move(game, 0)?.described(),
                    outcome: self.engine.outcome(&game.position().0)?,
                },
                _ => match game.reading(&line, self)? {
                    Reading::Move(chosen) => return Ok(Choice::Move(chosen)),
                    Reading::Refused(reason) => Event::Refused { reason },
                    Reading::Several(places) => {
                        refuse(
                            pass,
                            "That could be several moves; pick one by its `#` number.",
                        );
                        choices(places, MOST_SHOWN, false)
                    }
                },
            };
            tell(pass, event);
        }
    }
}
