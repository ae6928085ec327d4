//! Whether the two players have the same moves, and whether only having no move decides.

use super::walk::{Met, Walk};
use super::{ExprKind, Game, Instance, Part, Position, Rules, Value};
use crate::error::{Error, Result};
use crate::operators::Ending;

/// A game has the nature of every game that it can lead to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Nature {
    pub is_partizan: bool,
    pub has_endings: bool,
}

impl Nature {
    /// Whether the theory of Sprague and Grundy applies.
    pub fn is_ordinary(self) -> bool {
        self == Nature::default()
    }

    pub fn and(self, other: Nature) -> Nature {
        Nature {
            is_partizan: self.is_partizan || other.is_partizan,
            has_endings: self.has_endings || other.has_endings,
        }
    }

    pub fn of_parts(parts: &[Part]) -> Nature {
        parts
            .iter()
            .map(|part| part.game.nature())
            .fold(Nature::default(), Nature::and)
    }

    pub fn of_value(value: &Value) -> Nature {
        let mut nature = Nature::default();
        Walk::new(|met: Met| nature.note(&met)).value(value);
        nature
    }

    /// It never ends a walk.
    fn note(&mut self, met: &Met) -> Option<()> {
        match met {
            Met::Rules(Some(rules)) => *self = self.and(rules.own_nature()),
            Met::Value(Value::Canonical(_)) => self.is_partizan = true,
            Met::Expr(expr) if let ExprKind::Builtin(builtin, _) = &expr.kind => {
                self.is_partizan |= builtin.is_of_values()
            }
            _ => {}
        }
        None
    }

    /// Fails if these parts may not be played as a sum.
    pub fn check_sum(parts: &[Part]) -> Result<()> {
        match parts.iter().find(|part| parts.len() > 1 && part.game.nature().has_endings) {
            None => Ok(()),
            Some(part) => Err(Error::input(format!("an ending of `{}` ends the whole game, so {part} cannot be one part of a sum", part.game))
                .help("give the game a field for each pile, or a list `xs...`, so that its endings see them all; or use `end if`, which ends only its own part")),
        }
    }
}

impl Rules {
    /// Apart from the games that it leads to.
    pub fn own_nature(&self) -> Nature {
        let names_winner = self
            .endings
            .iter()
            .any(|(ending, _)| matches!(ending, Ending::Wins(_)));
        Nature {
            is_partizan: names_winner || self.clauses.iter().any(|clause| clause.owner.is_some()),
            has_endings: !self.endings.is_empty(),
        }
    }
}

impl Instance {
    #[inline]
    pub fn nature(&self) -> Nature {
        self.known_nature
            .get()
            .unwrap_or_else(|| self.find_nature())
    }

    #[cold]
    fn find_nature(&self) -> Nature {
        let (mut nature, mut is_final) = (Nature::default(), true);
        let look = |met: Met| {
            is_final &= !matches!(met, Met::Rules(None));
            nature.note(&met)
        };
        Walk::new(look).instance(self);
        self.known_nature.set(is_final.then_some(nature));
        nature
    }
}

impl Game {
    pub fn nature(&self) -> Nature {
        self.members
            .iter()
            .map(|member| member.nature())
            .fold(Nature::default(), Nature::and)
    }
}

impl Position {
    pub fn nature(&self) -> Nature {
        Nature::of_parts(&self.parts)
    }
}
