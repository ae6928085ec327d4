//! From arguments to positions, and the questions asked about them.

use std::rc::Rc;

use smallvec::SmallVec;

use super::calls::Given;
use super::{Evaluator, Frame, store};
use crate::error::{At, Error, ErrorKind, Result, counted};
use crate::ir::{
    Arguments, Expr, Family, Fields, Game, Instance, Origin, Part, Position, Question, Value,
};
use crate::theory::Player;

use crate::operators::FieldKind;

/// A `...` parameter keeps a longer range whole.
const SPREAD_PARAMETER: u64 = 1 << 16;

pub fn ambiguous_circled_plus() -> Error {
    Error::input("`⊕` between these numbers could separate piles or be their nim-sum")
        .help("write `,` between piles, or `xor` for the nim-sum")
}

pub fn field(value: &Value, name: &str) -> Result<Value> {
    let part = match value {
        Value::Position(position) if position.parts.len() == 1 => &position.parts[0],
        Value::Position(position) => {
            let parts = counted(position.parts.len(), "part");
            return Err(Error::input(format!(
                "{} has {parts}, so it has no one `{name}`",
                value.brief()
            ))
            .help(format!("pick a part first: `parts(p)[1].{name}`")));
        }
        Value::Giant(giant) => return super::giants::field(giant, name),
        other => return Err(other.mismatch("a position")),
    };
    let rules = &part.game.rules;
    match (
        rules.fields.iter().position(|field| field.name == name),
        part.last(),
    ) {
        (Some(index), _) => Ok(part.field(index)),
        (None, Some(last)) if rules.is_last_label(name) => Ok(Value::Int(last)),
        _ => Err(part.game.no_such_field(name)),
    }
}

impl Evaluator<'_> {
    pub fn instantiate(
        &mut self,
        family: &Rc<Family>,
        misere: bool,
        values: Vec<Value>,
    ) -> Result<Value> {
        let rules = family.rules()?;
        let (given, mut values) = (values.len(), values.into_iter());
        let mut frame = Frame::new();
        let mut parameters = Vec::new();
        for parameter in &rules.parameters {
            let value = match parameter.takes_rest {
                true => Some(self.spread_parameter(values.by_ref().collect())?),
                false => values.next(),
            };
            let value = match (value, &parameter.default) {
                (Some(value), _) => value,
                (None, Some(default)) => self.eval(default, &mut frame)?,
                (None, None) => break,
            };
            store(&mut frame, parameter.slot, value.clone());
            parameters.push(value);
        }
        if parameters.len() < rules.parameters.len() || values.next().is_some() {
            let wanted = counted(rules.parameters.len(), "parameter");
            return Err(Error::input(format!(
                "`{}` takes {wanted}, but was given {given}",
                family.name
            ))
            .help(format!("it is written `{}`", family.header())));
        }
        Ok(Game {
            misere,
            ..Game::of(family.instance(parameters)?)
        }
        .into())
    }

    fn spread_parameter(&mut self, values: Vec<Value>) -> Result<Value> {
        let stays_whole = |value: &Value| matches!(value, Value::Set(set) if set.len().is_none_or(|len| len > SPREAD_PARAMETER));
        let mut items = Vec::new();
        for value in &values {
            match value {
                _ if stays_whole(value) && values.len() == 1 => return Ok(value.clone()),
                Value::List(list) if list.iter().any(Value::is_collection) && values.len() > 1 => {
                    items.push(value.clone())
                }
                _ if value.is_collection() && !stays_whole(value) => {
                    self.extend(&mut items, value)?
                }
                _ => items.push(value.clone()),
            }
        }
        Ok(items.into())
    }

    /// The arguments of a game or a question, where `5 ⊕ 10` is two piles.
    pub(super) fn piles_given<'n>(
        &mut self,
        arguments: &'n Arguments,
        frame: &mut Frame,
    ) -> Result<Given<'n>> {
        let mut given = self.given(arguments, frame, false)?;
        let written = arguments.values();
        let values = given
            .positional
            .iter()
            .chain(given.named.iter().map(|(_, value)| value));
        let Some((joined, _)) = written
            .zip(values)
            .find(|(expr, value)| expr.is_circled_plus() && value.is_number())
        else {
            return Ok(given);
        };
        match joined.literal_piles() {
            Some(piles) if given.positional.len() == 1 && given.named.is_empty() => {
                given.positional = piles.into()
            }
            _ => return Err(ambiguous_circled_plus().at(&joined.span)),
        }
        Ok(given)
    }

    /// The position that a game's arguments describe.
    pub(super) fn position(&mut self, game: &Game, given: Given) -> Result<Position> {
        let mut position = Position::of(&[], game.misere);
        if given.positional.is_empty() && given.named.is_empty() {
            for member in &game.members {
                position.parts.extend(self.start(member)?.parts);
            }
            return Ok(position);
        }
        let values = self.spread(given.positional, Some(game))?;
        if let Some(only) = game.single()
            && let Some(first) = only.rules.coins
            && let Some(picture) = values.iter().find_map(|value| {
                if let Value::Board(board) = value {
                    Some(board)
                } else {
                    None
                }
            })
        {
            if values.len() + given.named.len() > 1 {
                return Err(Position::two_pictures());
            }
            position.parts = super::fields::heads(only, first, picture)?.into();
            position
                .parts
                .iter_mut()
                .try_for_each(|part| self.note_if_spent(part))?;
            return Ok(position);
        }
        let labels: SmallVec<[&str; 2]> = given.named.iter().map(|(label, _)| *label).collect();
        game.bind(values.len(), &labels, &mut |game, origins| {
            let mut fields = Fields::new();
            for origin in origins {
                match *origin {
                    Origin::Given(place) => {
                        fields.push(self.field_number(game, fields.len(), &values[place])?)
                    }
                    Origin::Named(place) => {
                        fields.push(self.field_number(game, fields.len(), &given.named[place].1)?)
                    }
                    Origin::NamedList(place) => {
                        fields.extend(self.whole_numbers(&given.named[place].1)?)
                    }
                    Origin::Zero => fields.push(0),
                    Origin::Default(default) => {
                        let mut frame = game.frame();
                        for (earlier, &number) in game.rules.fields.iter().zip(&fields) {
                            let objects = game
                                .rules
                                .layout
                                .objects()
                                .filter(|_| earlier.kind != FieldKind::Number);
                            frame[earlier.slot] =
                                objects.map_or(Value::Int(number), |objects| objects.value(number));
                        }
                        let value = self.deeper(|evaluator| evaluator.eval(default, &mut frame))?;
                        fields.push(
                            self.field_number(game, fields.len(), &value)
                                .at(&default.span)?,
                        );
                    }
                }
            }
            let mut part = Part::of(game, fields);
            if part.is_negative() && !self.in_rule {
                return Err(negative(&part));
            }
            self.note_if_spent(&mut part)
                .map(|()| position.parts.push(part))
        })?;
        // A pair that cancels is no excuse for a coin that is not there.
        if !position.parts.iter().any(|part| {
            part.game
                .rules
                .coins
                .is_some_and(|first| part.fields.iter().any(|&field| field < first))
        }) {
            crate::ir::cancel_coins(&mut position.parts);
        }
        Ok(position)
    }

    /// `game(values…)`.
    pub fn position_of(&mut self, game: &Game, values: Vec<Value>) -> Result<Position> {
        self.position(
            game,
            Given {
                positional: values.into(),
                named: Vec::new(),
            },
        )
    }

    /// The position at each vertex of a graph.
    pub fn vertices(&mut self, game: &Game) -> Result<Vec<Position>> {
        let Some(vertices) = game.vertices() else {
            return Err(Error::input(format!("`{game}` is not a graph"))
                .help("`positions(p)` lists what a position of any game can reach"));
        };
        let position = |index| {
            Ok(Position::single(
                self.part(&game.members[0], &[index])?,
                game.misere,
            ))
        };
        (0..vertices.len() as i64).map(position).collect()
    }

    fn start(&mut self, instance: &Rc<Instance>) -> Result<Position> {
        let Some(start) = &instance.rules.start else {
            return Err(Error::input(format!(
                "`{instance}` has no `start`, so a position needs its numbers"
            ))
            .help(instance.usage()));
        };
        self.deeper(|evaluator| {
            let given = evaluator.piles_given(start, &mut instance.frame())?;
            evaluator
                .position(&Game::of(instance.clone()), given)
                .at(&start.positional[0].span)
        })
    }

    pub fn ask(
        &mut self,
        question: Question,
        arguments: &Arguments,
        current: Option<&Expr>,
        frame: &mut Frame,
    ) -> Result<Value> {
        if let (Question::Is(_), [subject]) = (question, &arguments.positional[..])
            && subject.is_circled_plus()
            && self.eval(subject, frame)?.is_number()
        {
            return Err(ambiguous_circled_plus()
                .at(&subject.span)
                .help("write piles as `(5, 10) is P`, and the nim-sum with `xor`"));
        }
        let given = self.piles_given(arguments, frame)?;
        let current = current.map(|game| self.eval(game, frame)).transpose()?;
        self.answer(question, given, current.as_ref())
    }

    /// The position that a question with these arguments is about.
    pub fn asked_about(
        &mut self,
        arguments: &Arguments,
        current: Option<&Expr>,
        frame: &mut Frame,
    ) -> Result<Position> {
        let given = self.piles_given(arguments, frame)?;
        let current = current.map(|game| self.eval(game, frame)).transpose()?;
        self.subject(given, current.as_ref())
    }

    /// The value of one part in normal play.
    pub fn grundy(&mut self, part: Part) -> Result<Value> {
        self.host()?
            .ask(Question::Grundy, &Position::single(part, false))
    }

    pub(super) fn answer(
        &mut self,
        question: Question,
        given: Given,
        current: Option<&Value>,
    ) -> Result<Value> {
        match (question, &given.positional[..]) {
            (_, [Value::Position(position)]) if given.named.is_empty() => {
                self.host()?.ask(question, position)
            }
            (Question::Is(wanted), [subject @ Value::Outcome(outcome)])
                if !is_vertex_of(current, subject) =>
            {
                Ok(Value::Bool(*outcome == wanted))
            }
            _ if let Some((giant, mover)) = self.giant_subject(&given, current)? => {
                self.host()?.ask_giant(question, &giant, mover)
            }
            _ => {
                let position = self.subject(given, current)?;
                if position.mover.is_some() && !question.takes_player() {
                    return Err(Error::input(
                        "this question is about both starts, so it takes no player",
                    )
                    .help("`winner(p, L)` says who wins if Left starts"));
                }
                self.host()?.ask(question, &position)
            }
        }
    }

    /// The position that a question's arguments describe, with the mover that they name.
    fn subject(&mut self, mut given: Given, current: Option<&Value>) -> Result<Position> {
        let mover = mover(&given.positional)?;
        given
            .positional
            .truncate(given.positional.len() - usize::from(mover.is_some()));
        Ok(Position {
            mover,
            ..self.position_given(given, current)?
        })
    }

    fn position_given(&mut self, given: Given, current: Option<&Value>) -> Result<Position> {
        let holds_position = |value: &Value| match value {
            Value::List(items) => items.first().is_some_and(is_played_as_it_is),
            other => is_played_as_it_is(other),
        };
        if given.named.is_empty() && given.positional.iter().any(holds_position) {
            return sum_of(&self.spread(given.positional, None)?, self.budget);
        }
        match (&given.positional[..], current) {
            ([game @ (Value::Game(_) | Value::Family(..)), ..], _) => {
                Err(game.mismatch("a position"))
            }
            (_, Some(game)) => self.position(game.game()?, given),
            ([fraction @ Value::Exact(_)], None) if fraction.canonical().is_ok() => {
                Err(fraction.mismatch("a position").help(
                    "a plain number in a question is a pile; as a game, write its form, such as `{0 | 1}` for 1/2",
                ))
            }
            (_, None) => Err(Error::input(
                "no game is current, so these numbers are not a position",
            )
            .help(
                "name the game, as in `g(nim(3))`, or first write `use nim` or a rule such as \
                 `take 1, 2`",
            )),
        }
    }
}

fn is_played_as_it_is(value: &Value) -> bool {
    matches!(value, Value::Position(_) | Value::Canonical(_))
}

/// The player that a question's last argument names. Among bare vertices, one called `L` is a token.
fn mover(arguments: &[Value]) -> Result<Option<Player>> {
    match arguments {
        [.., Value::Outcome(letter)] if letter.player().is_some() => Ok(letter.player()),
        [first, last]
            if is_played_as_it_is(first)
                && !is_played_as_it_is(last)
                && !last.is_collection()
                && (!last.is_number() || crate::ir::Nature::of_value(first).is_partizan) =>
        {
            last.player().map(Some)
        }
        _ => Ok(None),
    }
}

pub fn sum_of(values: &[Value], budget: &crate::budget::Budget) -> Result<Position> {
    let mut sum = Position::default();
    for value in values {
        match value {
            Value::Position(position) => sum.add(position)?,
            Value::Canonical(value) => sum.add(&Position::of_value(value.clone(), budget)?)?,
            other => {
                return Err(other
                    .mismatch("a position")
                    .help("in a sum, write every part with its game"));
            }
        }
    }
    Ok(sum)
}

pub fn negative(part: &Part) -> Error {
    Error::new(ErrorKind::Illegal, format!("{part} has a negative number"))
        .help("the numbers of a position are at least 0")
}

fn is_vertex_of(game: Option<&Value>, vertex: &Value) -> bool {
    matches!(game, Some(Value::Game(game)) if game.vertices().is_some_and(|vertices| vertices.contains(vertex)))
}
