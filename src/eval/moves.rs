//! Running a game's clauses at a position, to get its moves.

use super::positions::{ambiguous_circled_plus, negative, sum_of};
use super::{Evaluator, Flow, Frame, GO_ON, STOP};
use crate::error::{At, Error, ErrorKind, Result, counted};
use crate::ir::{Action, Clause, Expr, ExprKind, Fields, Part, Position, Timing, Value};

/// An amount that leaves one field, and perhaps joins another.
#[derive(Clone, Copy, PartialEq)]
pub struct Transfer {
    pub from: usize,
    pub amount: i64,
    pub onto: Option<usize>,
}

/// One move, with all that its wording needs.
pub struct Move<'m> {
    /// Absent for an arrow of a graph.
    pub clause: Option<&'m Clause>,
    pub frame: &'m [Value],
    pub transfers: &'m [Transfer],
    /// What takes the place of the part that moved.
    pub result: &'m [Part],
}

pub type Visit<'v> = &'v mut dyn FnMut(&Move) -> Result<Flow>;

/// The clause that is running, and where its moves go.
pub(super) struct Turn<'t> {
    pub part: &'t Part,
    pub clause: &'t Clause,
    pub visit: Visit<'t>,
}

impl Evaluator<'_> {
    /// The `require` that a part breaks, if any.
    fn broken_requirement<'p>(&mut self, part: &'p Part) -> Result<Option<&'p Expr>> {
        let requires = &part.game.rules.requires;
        if requires.is_empty() {
            return Ok(None);
        }
        let mut frame = part.frame();
        for condition in requires {
            if !self
                .holds(condition, &mut frame)
                .map_err(|error| error.in_position(|| part.to_string()))?
            {
                return Ok(Some(condition));
            }
        }
        Ok(None)
    }

    pub fn is_legal(&mut self, part: &Part) -> Result<bool> {
        Ok(self.broken_requirement(part)?.is_none())
    }

    /// Fails for a position that nobody may ask about.
    pub fn check_legal(&mut self, part: &Part) -> Result<()> {
        if part.is_negative() {
            return Err(negative(part));
        }
        match self.broken_requirement(part)? {
            None => Ok(()),
            Some(condition) => Err(Error::new(
                ErrorKind::Illegal,
                format!("{part} is not a legal position"),
            )
            .help(format!(
                "`{}` requires `{}`",
                part.game.family.header(),
                condition.span.one_line()
            ))),
        }
    }

    pub fn has_move(&mut self, part: &Part) -> Result<bool> {
        Ok(self.each_move(part, &mut |_| STOP)?.is_break())
    }

    /// Visits the moves in the order of the clauses. A result may come more than once.
    pub fn each_move(&mut self, part: &Part, visit: Visit) -> Result<Flow> {
        self.each_move_of(part, 0..part.game.rules.clauses.len(), visit)
    }

    /// Visits the moves that some of the clauses give.
    pub fn each_move_of(
        &mut self,
        part: &Part,
        clauses: impl Iterator<Item = usize>,
        visit: Visit,
    ) -> Result<Flow> {
        self.run_clauses(part, clauses, visit)
            .map_err(|error| error.in_position(|| part.to_string()))
    }

    fn run_clauses(
        &mut self,
        part: &Part,
        clauses: impl Iterator<Item = usize>,
        visit: Visit,
    ) -> Result<Flow> {
        let rules = &part.game.rules;
        self.budget.spend(16)?;
        if let Some(graph) = &rules.graph {
            for &vertex in &graph.arrows[part.fields[0] as usize] {
                let result = &[Part::new(&part.game, &[vertex as i64])];
                if visit(&Move {
                    clause: None,
                    frame: &[],
                    transfers: &[],
                    result,
                })?
                .is_break()
                {
                    return STOP;
                }
            }
            return GO_ON;
        }
        let frame = &mut part.frame();
        for condition in &rules.ends {
            if self.holds(condition, frame)? {
                return GO_ON;
            }
        }
        let wrong_time = if part.last() == Some(0) {
            Timing::Later
        } else {
            Timing::First
        };
        for clause in clauses
            .map(|index| &rules.clauses[index])
            .filter(|clause| clause.timing != wrong_time)
        {
            let turn = &mut Turn {
                part,
                clause,
                visit,
            };
            let flow = match &clause.action {
                Action::Take(legs, split) => self.take(turn, legs, split.as_ref(), frame),
                Action::Split(split) => self.walk(&clause.steps, frame, &mut |evaluator, frame| {
                    evaluator.split(turn, split, &[], part.fields[0], frame)
                }),
                Action::MoveTo(targets) => {
                    self.walk(&clause.steps, frame, &mut |evaluator, frame| {
                        for target in targets {
                            if evaluator
                                .move_to(turn, target, frame)
                                .at(&target.span)?
                                .is_break()
                            {
                                return STOP;
                            }
                        }
                        GO_ON
                    })
                }
            };
            if flow.at(&clause.span)?.is_break() {
                return STOP;
            }
        }
        GO_ON
    }

    /// Passes a move on, unless it leads to an illegal position.
    pub(super) fn offer(
        &mut self,
        turn: &mut Turn,
        transfers: &[Transfer],
        result: &[Part],
        frame: &Frame,
    ) -> Result<Flow> {
        self.budget.spend(4)?;
        for part in result {
            if !self.is_legal(part)? {
                return GO_ON;
            }
        }
        (turn.visit)(&Move {
            clause: Some(turn.clause),
            frame,
            transfers,
            result,
        })
    }

    fn move_to(&mut self, turn: &mut Turn, target: &Expr, frame: &mut Frame) -> Result<Flow> {
        let value = self.eval(target, frame)?;
        check_circled_plus(target, &value)?;
        let rules = &turn.part.game.rules;
        match &value {
            Value::Position(position) => self.move_to_position(turn, position, frame),
            Value::List(items) if items.iter().any(|item| matches!(item, Value::Position(_))) => {
                self.move_to_position(turn, &sum_of(items)?, frame)
            }
            Value::List(items) if items.is_empty() && rules.scalar_count() > 0 => {
                self.offer(turn, &[], &[], frame)
            }
            Value::List(items) => self.move_to_fields(turn, items, frame),
            Value::Set(_) if rules.is_one_pile() => {
                super::members::check_finite(&value)?;
                self.each(&value, &mut |evaluator, pile| {
                    let pile = pile
                        .int()
                        .map_err(|error| error.help("choose among positions with `or` or `for`"))?;
                    evaluator.move_to_fields(turn, &[Value::Int(pile)], frame)
                })
            }
            Value::Set(_) => Err(
                Error::input("a set is a target only in a game with one pile")
                    .help("choose with `for`, as in `move to (a, y) for a in 0..x-1`"),
            ),
            Value::Game(_) | Value::Family(..) => {
                Err(value.not_a_number("a position or a whole number"))
            }
            number => self.move_to_fields(turn, std::slice::from_ref(number), frame),
        }
    }

    fn move_to_fields(&mut self, turn: &mut Turn, items: &[Value], frame: &Frame) -> Result<Flow> {
        let game = &turn.part.game;
        let rules = &game.rules;
        if rules.has_last {
            return Err(Error::missing_last());
        }
        let mut fields = Fields::with_capacity(items.len());
        for item in items {
            match item {
                Value::List(list)
                    if rules.has_list() && !items.iter().all(Value::is_collection) =>
                {
                    fields.extend(list.iter().map(Value::int).collect::<Result<Fields>>()?)
                }
                _ => fields.push(item.int()?),
            }
        }
        if rules.is_one_pile() && fields.len() > 1 {
            return Err(Error::input(
                "a list of several numbers could mean a choice or several piles",
            )
            .help("`move to a or b` is a choice; `move to self(a, b)` leaves two piles"));
        }
        if !rules.accepts(fields.len()) {
            let (given, header) = (counted(fields.len(), "number"), game.family.header());
            return Err(Error::input(format!(
                "this target gives {given}, but the game is `{header}`"
            ))
            .help("give every new field, as in `move to (x - 1, y)`"));
        }
        let part = Part {
            game: game.clone(),
            fields,
        };
        if part.is_negative() {
            GO_ON
        } else {
            self.offer(turn, &[], &[part], frame)
        }
    }

    fn move_to_position(
        &mut self,
        turn: &mut Turn,
        target: &Position,
        frame: &Frame,
    ) -> Result<Flow> {
        if target.misere != turn.part.game.rules.misere && !target.is_neutral() {
            return Err(
                Error::input("a move cannot switch between normal and misère play").help(
                    "give both games a `misere` clause or neither; `misere(G)` also switches \
                     every game that G leads to",
                ),
            );
        }
        match target.parts.iter().find(|part| part.is_negative()) {
            None => self.offer(turn, &[], &target.parts, frame),
            Some(_) if target.parts.len() == 1 => GO_ON,
            Some(part) => Err(Error::input(format!(
                "one part of this sum is {part}, which is negative"
            ))
            .help("write `max(0, …)` if that part should be empty, or guard the move with `if`")),
        }
    }
}

impl Error {
    pub fn missing_last() -> Error {
        Error::input(
            "in a game that uses the previous move, `move to` must say what `last` becomes",
        )
        .help("write the target as `self(n // 2, last: 1)`")
    }
}

fn check_circled_plus(target: &Expr, value: &Value) -> Result<()> {
    match (&target.kind, value) {
        (ExprKind::List(elements), Value::List(items)) if elements.len() == items.len() => elements
            .iter()
            .zip(items.iter())
            .try_for_each(|(element, item)| check_circled_plus(&element.value, item)),
        _ if target.is_circled_plus() && value.is_number() => Err(ambiguous_circled_plus()
            .at(&target.span)
            .help("write `self(a, b)` for two piles, or `xor` for the nim-sum")),
        _ => Ok(()),
    }
}
