//! The `play` statement: a match against the solver.

use super::typed_move::{
    Reading, {self},
};
use super::{Body, Pass, Session};
use crate::compile::{Compiler, Siblings};
use crate::engine::Played;
use crate::error::{Error, Result};
use crate::ir::{Position, Value};
use crate::syntax::ast::StatementKind;
use crate::syntax::{self};
use crate::theory::Outcome;

/// Of more moves than this in one part, the rest are checked when they are typed.
const MOST_LISTED: usize = 5000;
const MOST_SHOWN: usize = 30;

/// Gives the player's next line, or `None` when there are no more.
pub type Console = Box<dyn FnMut() -> Option<String>>;

pub enum Event {
    Began(Position),
    /// The player is to move. With the positions that they can move to.
    Turn(Position, Vec<Position>),
    Moved {
        by_solver: bool,
        from: Position,
        played: Played,
    },
    /// Moves with their numbers, and whether there are more.
    Choices(Position, Vec<(usize, Played)>, bool),
    Hint(Position, Outcome, Played),
    Refused(String),
    Help,
    Over {
        last: Position,
        solver_won: bool,
    },
    Left,
}

enum Choice {
    Move(Box<Played>),
    Undo,
    GoSecond,
    Quit,
}

fn tell(pass: &mut Pass, event: Event) {
    pass.say(Body::Match(event));
}

impl Session {
    pub(super) fn play(
        &mut self,
        mut position: Position,
        mut solver_moves: bool,

        pass: &mut Pass,
    ) -> Result<()> {
        if self.console.is_none() {
            return Err(Error::input("there is nobody to play against here")
                .help("use `grundy play` or the REPL"));
        }
        // A position that is out of reach is refused before anyone has moved.
        self.engine.outcome(&position)?;
        tell(pass, Event::Began(position.clone()));
        // Where the player has moved from, for `undo`.
        let (mut history, mut has_begun) = (Vec::new(), false);
        while !pass.is_over {
            self.engine.budget.check()?;
            let (moves, is_complete) = self
                .engine
                .moves(&position, if solver_moves { 1 } else { MOST_LISTED })?;
            if moves.is_empty() {
                let solver_won = solver_moves == position.misere;
                tell(
                    pass,
                    Event::Over {
                        last: position,
                        solver_won,
                    },
                );
                break;
            }
            let played = if solver_moves {
                self.engine
                    .best_move(&position)?
                    .expect("the position has a move")
            } else {
                tell(
                    pass,
                    Event::Turn(
                        position.clone(),
                        moves.iter().map(|played| played.to.clone()).collect(),
                    ),
                );
                match self.ask_player(&position, &moves, is_complete, pass)? {
                    Choice::Move(played) => {
                        history.push(position.clone());
                        *played
                    }
                    Choice::Undo => {
                        match history.pop() {
                            Some(earlier) => position = earlier,
                            None => tell(
                                pass,
                                Event::Refused("There is no move of yours to undo.".to_string()),
                            ),
                        }
                        continue;
                    }
                    Choice::GoSecond => {
                        solver_moves = !has_begun;
                        if has_begun {
                            tell(
                                pass,
                                Event::Refused(
                                    "The match has begun, and nobody may pass.".to_string(),
                                ),
                            );
                        }
                        continue;
                    }
                    Choice::Quit => {
                        tell(pass, Event::Left);
                        break;
                    }
                }
            };
            let from = std::mem::replace(&mut position, played.to.clone());
            tell(
                pass,
                Event::Moved {
                    by_solver: solver_moves,
                    from,
                    played,
                },
            );
            (solver_moves, has_begun) = (!solver_moves, true);
        }
        Ok(())
    }

    fn ask_player(
        &mut self,
        position: &Position,
        moves: &[Played],
        is_complete: bool,
        pass: &mut Pass,
    ) -> Result<Choice> {
        let choices = |places: &[usize], most: usize, is_complete: bool| {
            let numbered = places
                .iter()
                .take(most)
                .map(|&place| (place + 1, moves[place].clone()));
            Event::Choices(
                position.clone(),
                numbered.collect(),
                !is_complete || places.len() > most,
            )
        };
        loop {
            self.engine.save_tables();
            let line = self
                .console
                .as_mut()
                .filter(|_| !pass.is_over)
                .and_then(|console| console());
            self.engine.budget.check()?;
            let Some(line) = line else {
                return Ok(Choice::Quit);
            };
            let event = match line.trim().to_lowercase().as_str() {
                "" => continue,
                "quit" | "exit" | "resign" => return Ok(Choice::Quit),
                "undo" => return Ok(Choice::Undo),
                "second" => return Ok(Choice::GoSecond),
                "help" | "?" => Event::Help,
                "moves" | "list" => choices(
                    &Vec::from_iter(0..moves.len()),
                    10 * MOST_SHOWN,
                    is_complete,
                ),
                "hint" => {
                    let best = self
                        .engine
                        .best_move(position)?
                        .expect("the position has a move");
                    Event::Hint(position.clone(), self.engine.outcome(position)?, best)
                }
                _ => {
                    let written = self.written_position(&line)?;
                    match typed_move::read(
                        &line,
                        written,
                        position,
                        moves,
                        is_complete,
                        &mut self.engine,
                    )? {
                        Reading::Move(played) => return Ok(Choice::Move(played)),
                        Reading::Refused(reason) => Event::Refused(reason),
                        Reading::Several(places) => {
                            tell(
                                pass,
                                Event::Refused(
                                    "That could be several moves; pick one by its `#` number."
                                        .to_string(),
                                ),
                            );
                            choices(&places, MOST_SHOWN, true)
                        }
                    }
                }
            };
            tell(pass, event);
        }
    }

    /// The position that a line is an expression for, if it is one.
    fn written_position(&mut self, line: &str) -> Result<Option<Position>> {
        let value =
            syntax::parse("<move>", line, &|_| false).and_then(
                |statements| match &statements[..] {
                    [
                        syntax::ast::Statement {
                            kind: StatementKind::Value(expr),
                            ..
                        },
                    ] => {
                        let code =
                            Compiler::new(&self.state.scope, &Siblings::default()).expr(expr)?;
                        self.engine
                            .evaluate(|evaluator| evaluator.eval(&code, &mut Vec::new()))
                            .map(Some)
                    }
                    _ => Ok(None),
                },
            );
        match value {
            Ok(Some(Value::Position(position))) => Ok(Some((*position).clone())),
            Err(error) if error.is_stop() => Err(error),
            _ => Ok(None),
        }
    }
}
