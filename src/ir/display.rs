//! Values as text that reads back as the same value.

use std::fmt::{self, Display, Formatter, Write};

use itertools::Itertools;

use super::{Function, Game, Instance, Part, Position, Range, Sequence, Set, Value};
use crate::theory::Grundy;

/// Parameters that rise by one for this long print as a range.
const SHORTEST_RUN: usize = 5;
const BRIEF_LENGTH: usize = 60;

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().join(separator)
}

impl Value {
    /// The value for a message: in backticks, and cut short if it is long.
    pub fn brief(&self) -> String {
        struct Limited(String);
        impl Write for Limited {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.push_str(text);
                if self.0.len() > BRIEF_LENGTH {
                    Err(fmt::Error)
                } else {
                    Ok(())
                }
            }
        }
        let mut text = Limited(String::new());
        match write!(text, "{self}") {
            Ok(()) => format!("`{}`", text.0),
            Err(_) => format!(
                "`{}…`",
                text.0.chars().take(BRIEF_LENGTH).collect::<String>()
            ),
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Value::Unset => write!(f, "?"),
            Value::Bool(truth) => write!(f, "{truth}"),

            Value::Int(number) => write!(f, "{number}"),
            Value::Big(number) => write!(f, "{number}"),
            Value::Giant(giant) => write!(f, "{giant}"),
            Value::Unlisted(unlisted) => write!(f, "{}", unlisted.arrangement),
            Value::Exact(number) => write!(f, "{number}"),
            Value::Canonical(value) => write!(f, "{value}"),
            Value::Infinite(options) => Grundy::Infinite(options.to_vec()).fmt(f),
            Value::Outcome(outcome) => write!(f, "{outcome}"),
            Value::Vertex(name) => write!(f, "{name}"),
            Value::List(items) => write!(f, "[{}]", items.iter().map(Element).format(", ")),
            Value::Set(set) => write!(f, "{set}"),
            Value::Board(board) => write!(f, "{board}"),
            Value::Graph(graph) => write!(f, "{graph}"),
            Value::Family(family, misere) => {
                let declared = family.rules().is_ok_and(|rules| rules.misere);
                played(f, *misere && !declared, &family.name)
            }
            Value::Game(game) => write!(f, "{game}"),
            Value::Position(position) => write!(f, "{position}"),
            Value::Function(function) => match &**function {
                Function::Defined(code, _) => write!(f, "{}", code.name),
                Function::Builtin(builtin, _) => write!(f, "{}", builtin.name()),
            },
        }
    }
}

/// A value inside brackets, where a bare range would spread.
struct Element<'a>(&'a Value);

impl Display for Element<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::Set(set) if matches!(**set, Set::Range(range) if !is_short(&range)) => {
                write!(f, "({set})")
            }
            value => write!(f, "{value}"),
        }
    }
}

fn is_short(range: &Range) -> bool {
    range.len().is_some_and(|len| len <= 100)
}

impl Display for Range {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.low, self.high.iter().format(""))?;
        match self.step {
            1 => Ok(()),
            step => write!(f, " step {step}"),
        }
    }
}

impl Display for Sequence {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Sequence::Squares => write!(f, "squares"),
            Sequence::Primes => write!(f, "primes"),
            Sequence::Fibonacci => write!(f, "fibonacci"),
            Sequence::Powers(base) => write!(f, "powers({base})"),
        }
    }
}

impl Display for Set {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Set::Items(items) => write!(f, "{{{}}}", items.iter().map(Element).format(", ")),
            Set::Range(range) if is_short(range) => write!(f, "{{{}}}", range.iter().format(", ")),
            Set::Range(range) => write!(f, "{range}"),
            Set::Sequence(sequence) => write!(f, "{sequence}"),
            Set::Except(kept, left_out) => match **left_out {
                Set::Except(..) => write!(f, "{kept} except ({left_out})"),
                _ => write!(f, "{kept} except {left_out}"),
            },
            Set::Union(sets) => {
                let members = sets.iter().flat_map(|set| match &**set {
                    Set::Items(items) => items.iter().map(Value::to_string).collect(),
                    Set::Range(range) => vec![range.to_string()],
                    other => vec![other.to_string()],
                });
                write!(f, "{{{}}}", members.format(", "))
            }
            Set::Generated(generator) => write!(f, "{}", generator.span.one_line()),
        }
    }
}

fn played(f: &mut Formatter<'_>, misere: bool, inner: impl Display) -> fmt::Result {
    if misere {
        write!(f, "misere({inner})")
    } else {
        write!(f, "{inner}")
    }
}

/// The items of a `...` parameter, with long runs as ranges.
fn spread_parameter(items: &[Value]) -> Vec<String> {
    let run_text = |run: &[Value]| match run {
        [first, .., last] if run.len() >= SHORTEST_RUN => format!("{first}..{last}"),
        _ => joined(run, ", "),
    };
    items
        .chunk_by(Value::is_followed_by)
        .map(run_text)
        .collect()
}

impl Display for Instance {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            if self.negates.is_some() { "-" } else { "" },
            self.family.name
        )?;
        if self.parameters.is_empty() {
            return Ok(());
        }
        let declared = self.rules.parameters.iter().zip(&self.parameters);
        let texts = declared.flat_map(|(parameter, value)| match value {
            Value::List(items) if parameter.takes_rest => spread_parameter(items),
            _ => vec![value.to_string()],
        });
        write!(f, "[{}]", texts.format(", "))
    }
}

impl Display for Game {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let declared = self
            .members
            .iter()
            .filter(|member| member.rules.misere)
            .count();
        if declared == 0 || declared == self.members.len() {
            return played(
                f,
                self.misere && declared == 0,
                self.members.iter().format(" + "),
            );
        }
        let members = self.members.iter().map(|member| match member.rules.misere {
            true => member.to_string(),
            false => format!("misere({member})"),
        });
        write!(f, "{}", members.format(" + "))
    }
}

impl Part {
    /// What stands between its parentheses.
    pub fn arguments(&self) -> String {
        let mut texts = match self.declared() {
            [] => vec!["[]".to_string()],
            numbers => (0..numbers.len())
                .map(|place| self.value_at(place).to_string())
                .collect(),
        };
        texts.extend(self.last().filter(|&last| last != 0).map(|last| {
            format!(
                "{}: {last}",
                if self.game.rules.has_last() {
                    "last"
                } else {
                    "turn"
                }
            )
        }));
        texts.join(", ")
    }

    /// Whether it can share parentheses with other piles of its game.
    fn is_plain_pile(&self) -> bool {
        self.game.rules.is_one_pile() && self.last().unwrap_or(0) == 0 && self.as_value().is_none()
    }
}

impl Display for Part {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.as_value() {
            Some(value) => write!(f, "{value}"),
            None => write!(f, "{}({})", self.game, self.arguments()),
        }
    }
}

impl Position {
    /// One of its parts that is a value. A bare number is read as one only beside a partizan position.
    fn summand(&self, value: &crate::canonical::Canonical) -> String {
        let is_partizan_game =
            |part: &Part| part.as_value().is_none() && part.game.nature().is_partizan;
        let text = value.to_string();
        match value.number() {
            _ if self.parts.len() == 1 => text,
            Some(number)
                if !is_partizan_game(&self.parts[0])
                    && self.parts.iter().any(|part| part.as_value().is_none()) =>
            {
                let [left, right] = crate::theory::Player::BOTH.map(|player| {
                    crate::canonical::Simple::from(number)
                        .options(player, 1)
                        .unwrap_or_default()
                });
                format!("{{{} | {}}}", joined(left, ""), joined(right, ""))
            }
            _ if value.simple().is_some() && text.contains(" + ") => format!("({text})"),
            _ => text,
        }
    }

    /// Just its numbers, if that says all among positions of `game`.
    pub fn label(&self, game: &Instance) -> String {
        let is_own = |part: &Part| {
            part.game.id == game.id && (self.parts.len() == 1 || part.is_plain_pile())
        };
        match !self.parts.is_empty() && self.parts.iter().all(is_own) {
            true => self.parts.iter().map(Part::arguments).join(", "),
            false => self.to_string(),
        }
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.parts.is_empty() {
            return played(f, self.misere, "nothing");
        }
        let declared = self
            .parts
            .iter()
            .filter(|part| part.game.rules.misere)
            .count();
        let wrap_all = self.misere && declared == 0;
        let shares =
            |a: &Part, b: &Part| a.game.id == b.game.id && a.is_plain_pile() && b.is_plain_pile();
        let groups = self.parts.chunk_by(shares).map(|group| {
            if let Some(value) = group[0].as_value() {
                return self.summand(value);
            }
            let game = &group[0].game;
            let text = format!("{game}({})", group.iter().map(Part::arguments).format(", "));
            let wrap = self.misere && !wrap_all && !game.rules.misere;
            if wrap {
                format!("misere({text})")
            } else {
                text
            }
        });
        let sum = groups.reduce(|sum, next| match next.strip_prefix('-') {
            Some(subtracted) => sum + " - " + subtracted,
            None => sum + " + " + &next,
        });
        played(f, wrap_all, sum.unwrap_or_default())
    }
}
