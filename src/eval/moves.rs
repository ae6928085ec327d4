//! Running a game's clauses at a position, to get its moves.

use std::rc::Rc;

use smallvec::SmallVec;

use super::positions::{ambiguous_circled_plus, negative, sum_of};
use super::{Evaluator, Flow, Frame, GO_ON, STOP, store};
use crate::effort;
use crate::error::{At, Error, ErrorKind, Result};
use crate::ir::{
    Clause, ClauseStep, Expr, ExprKind, Fields, Instance, Nature, Part, Position, Target, Value,
    Way,
};
use crate::theory::Player;

use crate::operators::{Ending, FieldKind};

/// One move, with all that its wording needs.
pub struct Offer<'m> {
    pub clause: &'m Clause,
    pub frame: &'m [Value],
    /// What takes the place of the part that moved.
    pub result: &'m [Part],
}

impl Offer<'_> {
    pub fn way(&self) -> Way {
        self.clause.way(|slot| self.frame.get(slot).cloned())
    }
}

pub type Visit<'v> = &'v mut dyn FnMut(&Offer) -> Result<Flow>;

/// The clause that is running, and where its moves go.
struct Turn<'t> {
    part: &'t Part,
    clause: &'t Clause,
    visit: Visit<'t>,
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
                "`{}` {} `{}`",
                part.game.family.header(),
                if is_whole_clause(condition) {
                    "has the rule"
                } else {
                    "requires"
                },
                condition.span.one_line()
            ))),
        }
    }

    /// The first of its game's named endings that holds, with its condition.
    pub fn ending<'p>(&mut self, part: &'p Part) -> Result<Option<(Ending, &'p Expr)>> {
        let mut frame = None;
        for (ending, condition) in &part.game.rules.endings {
            let frame = frame.get_or_insert_with(|| part.frame());
            if self
                .holds(condition, frame)
                .map_err(|error| error.in_position(|| part.to_string()))?
            {
                let ending = match *ending {
                    Ending::Wins(winner) => Ending::Wins(part.game.unnegated(winner).1),
                    other => other,
                };
                return Ok(Some((ending, condition)));
            }
        }
        Ok(None)
    }

    /// Whether either player has one.
    pub fn has_move(&mut self, part: &Part) -> Result<bool> {
        Ok(self.each_move(part, &mut |_| STOP)?.is_break())
    }

    /// Sets `is_spent`. Rules that fail at the part leave it as it is.
    pub fn note_if_spent(&mut self, part: &mut Part) -> Result<()> {
        if !part.is_blank() || !part.game.rules.endings.is_empty() {
            return Ok(());
        }
        let key = (part.fields.len(), part.last().unwrap_or(0));
        let known = part.game.spent.borrow().get(&key).copied();
        // One blank part may lead to another, and that to a third, without end.
        if known.is_some() || self.is_probing {
            part.is_spent = known == Some(true);
            return Ok(());
        }
        let mut probe = Evaluator {
            is_probing: true,
            ..Evaluator::for_rules(self.budget)
        };
        part.is_spent = match self
            .budget
            .attempt(effort::BLANK_PART, || probe.has_move(part))
        {
            Err(error) if error.is_stop() => return Err(error),
            has_move => matches!(has_move, Ok(Some(false))),
        };
        part.game.spent.borrow_mut().insert(key, part.is_spent);
        Ok(())
    }

    /// A part that is ready to be compared.
    pub fn part(&mut self, game: &Rc<Instance>, fields: &[i64]) -> Result<Part> {
        let mut part = Part::new(game, fields);
        self.note_if_spent(&mut part).map(|()| part)
    }

    /// Visits the moves in the order of the clauses. A result may come more than once.
    pub fn each_move(&mut self, part: &Part, visit: Visit) -> Result<Flow> {
        self.each_move_of(part, 0..part.game.rules.clauses.len(), visit)
    }

    /// The same for one player's moves, if one is given.
    pub fn each_move_by(
        &mut self,
        part: &Part,
        mover: Option<Player>,
        visit: Visit,
    ) -> Result<Flow> {
        self.each_move_of(part, part.game.clauses_open_to(mover), visit)
    }

    /// Visits the moves that some of the clauses give.
    pub fn each_move_of(
        &mut self,
        part: &Part,
        clauses: impl Iterator<Item = usize>,
        visit: Visit,
    ) -> Result<Flow> {
        self.budget.spend(16)?;
        let frame = &mut part.frame();
        for clause in clauses.map(|index| &part.game.rules.clauses[index]) {
            let flow = self.clause_steps(
                &mut Turn {
                    part,
                    clause,
                    visit,
                },
                &clause.steps,
                frame,
            );
            if flow
                .map_err(|error| error.at(&clause.span).in_position(|| part.to_string()))?
                .is_break()
            {
                return STOP;
            }
        }
        GO_ON
    }

    fn clause_steps(
        &mut self,
        turn: &mut Turn,
        steps: &[ClauseStep],
        frame: &mut Frame,
    ) -> Result<Flow> {
        let Some((step, rest)) = steps.split_first() else {
            return self.target(turn, frame);
        };
        let (game, clause) = (&*turn.part.game, turn.clause);
        let go_on = &mut |evaluator: &mut Self, frame: &mut Frame| {
            evaluator.clause_steps(turn, rest, frame)
        };
        match step {
            ClauseStep::Plain(guard @ crate::ir::Step::Guard(_, wanted)) => {
                match self.passes(guard, (game, clause), frame)? == *wanted {
                    true => go_on(self, frame),
                    false => GO_ON,
                }
            }
            ClauseStep::Plain(step) => self.walk(std::slice::from_ref(step), frame, go_on),
            ClauseStep::Let(slot, value) => {
                let value = self.eval(value, frame)?;
                store(frame, *slot, value);
                go_on(self, frame)
            }
            ClauseStep::ForRising(rising) => self.for_rising(rising, frame, go_on),
            ClauseStep::ForAmount { slot, listed, most } => {
                self.for_amount(*slot, listed, most, frame, go_on)
            }
            ClauseStep::ForSplit(sharing) => self.for_split(sharing, frame, go_on),
        }
    }

    fn target(&mut self, turn: &mut Turn, frame: &mut Frame) -> Result<Flow> {
        let exprs = match &turn.clause.target {
            Target::Numbers(exprs) => exprs,
            Target::Written(targets) => {
                for target in targets {
                    if self
                        .move_to(turn, target, frame)
                        .at(&target.span)?
                        .is_break()
                    {
                        return STOP;
                    }
                }
                return GO_ON;
            }
        };
        let (game, mut numbers) = (&turn.part.game, Fields::new());
        for expr in exprs {
            match self.eval(expr, frame)? {
                Value::List(items) => {
                    numbers.extend(items.iter().map(Value::int).collect::<Result<Fields>>()?)
                }
                Value::Int(number) => numbers.push(number),
                object => numbers.push(self.field_number(game, numbers.len(), &object)?),
            }
        }
        let parts = numbers
            .chunks(game.rules.part_size(numbers.len()))
            .map(|fields| Part::new(game, fields));
        self.offer(turn, &mut parts.collect::<SmallVec<[Part; 3]>>(), frame)
    }

    /// Passes a move on, unless it leads to an illegal position.
    fn offer(&mut self, turn: &mut Turn, result: &mut [Part], frame: &Frame) -> Result<Flow> {
        self.budget.spend(4)?;
        Nature::check_sum(result)?;
        for part in &mut *result {
            if !self.is_legal(part)? {
                return GO_ON;
            }
            self.note_if_spent(part)?;
        }
        (turn.visit)(&Offer {
            clause: turn.clause,
            frame,
            result,
        })
    }

    fn move_to(&mut self, turn: &mut Turn, target: &Expr, frame: &mut Frame) -> Result<Flow> {
        let value = self.eval(target, frame)?;
        check_circled_plus(target, &value)?;
        let rules = &turn.part.game.rules;
        match &value {
            Value::Position(position) => self.move_to_position(turn, position, frame),
            Value::Canonical(value) => self.move_to_position(
                turn,
                &Position::of_value(value.clone(), self.budget)?,
                frame,
            ),
            Value::List(items) if items.iter().any(|item| matches!(item, Value::Position(_))) => {
                self.move_to_position(turn, &sum_of(items, self.budget)?, frame)
            }
            Value::List(items)
                if rules.is_one_pile()
                    && rules.fields[0].kind == FieldKind::Set
                    && !matches!(items.first(), Some(Value::Set(_))) =>
            {
                Err(rules.fields[0].refusal(&value))
            }
            Value::List(items) if items.is_empty() && rules.scalar_count() > 0 => {
                self.offer(turn, &mut [], frame)
            }
            Value::List(items) => self.move_to_fields(turn, items, frame),
            Value::Set(_) if rules.has_objects() => {
                self.move_to_fields(turn, std::slice::from_ref(&value), frame)
            }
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

        let is_spread = |place: usize| match rules.has_objects() {
            true => place >= rules.scalar_count(),
            false => !items.iter().all(Value::is_collection),
        };
        let mut fields = Fields::with_capacity(items.len());
        for item in items {
            match item {
                Value::List(list) if rules.has_list() && is_spread(fields.len()) => {
                    fields.extend(list.iter().map(Value::int).collect::<Result<Fields>>()?)
                }
                _ if rules.has_objects() => {
                    fields.push(self.field_number(game, fields.len(), item)?)
                }
                _ => fields.push(item.int()?),
            }
        }
        game.check_bare_target(fields.len())?;
        let part = Part::of(game, fields);
        if part.is_negative() {
            GO_ON
        } else {
            self.offer(turn, &mut [part], frame)
        }
    }

    fn move_to_position(
        &mut self,
        turn: &mut Turn,
        target: &Position,
        frame: &Frame,
    ) -> Result<Flow> {
        turn.part
            .game
            .check_play_of_target(target.parts.len(), target.misere)?;
        let own = turn.part.game.nature();
        if own.and(target.nature()) != own {
            return Err(Error::input(format!("nothing in the rules of `{}` shows that it can lead to {target}, which is another kind of game", turn.part.game))
                .help("name that game in the rules, or give it as a parameter"));
        }
        // Rules speak as they are written, so what they name is still to be exchanged.
        let negated = turn
            .part
            .game
            .negates
            .is_some()
            .then(|| target.negated(self.budget))
            .transpose()?;
        let target = negated.as_ref().unwrap_or(target);
        match target.parts.iter().find(|part| part.is_negative()) {
            None => self.offer(turn, &mut target.parts.clone(), frame),
            Some(_) if target.parts.len() == 1 => GO_ON,
            Some(part) => Err(Error::input(format!(
                "one part of this sum is {part}, which is negative"
            ))
            .help("write `max(0, …)` if that part should be empty, or guard the move with `if`")),
        }
    }
}

/// Whether a requirement stands for a `forbid` or `coins`, whose text it then shares with its parts.
fn is_whole_clause(condition: &Expr) -> bool {
    condition
        .children()
        .first()
        .is_some_and(|inner| inner.span == condition.span)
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
