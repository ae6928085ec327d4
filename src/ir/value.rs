//! The values of the language.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::{
    Board, Builtin, Exact, Family, FunctionCode, Game, Giant, Graph, Kind, Position, Set, Unlisted,
};
use crate::canonical::Canonical;
use crate::error::{Error, Result};
use crate::theory::{Grundy, Outcome, Player};

#[derive(Clone)]
pub enum Value {
    /// A slot that has no value yet. Never the result of an expression.
    Unset,
    Bool(bool),
    Int(i64),
    /// A whole number that does not fit `Int`.
    Big(Rc<BigInt>),
    /// A number that is not whole.
    Exact(Rc<Exact>),
    /// The value of a partizan game. If it is a number it equals that number, but is never taken for a pile.
    Canonical(Canonical),
    /// A generalised Grundy value, with the finite values of its options.
    Infinite(Rc<Vec<i64>>),
    Outcome(Outcome),
    Vertex(Rc<String>),
    List(Rc<Vec<Value>>),
    Set(Rc<Set>),
    Board(Rc<Board>),
    Graph(Rc<Graph>),
    /// A game that still needs its parameters, and whether it is played misère.
    Family(Rc<Family>, bool),
    Game(Rc<Game>),
    Position(Rc<Position>),
    /// A position with a number that does not fit a `Part`.
    Giant(Rc<Giant>),
    /// A list that has not been built. `Evaluator::eval` builds it, so only what asks for one meets one.
    Unlisted(Rc<Unlisted>),
    Function(Rc<Function>),
}

pub enum Function {
    /// The frame holds what the definition could see.
    Defined(Rc<FunctionCode>, Vec<Value>),
    /// With the game that was current where the name was written.
    Builtin(Builtin, Option<Value>),
}

const MOST_HASHED: usize = 1 << 12;

/// Stands among finite values for a position that is not legal.
pub const ILLEGAL: i64 = -1;

impl From<Grundy> for Value {
    fn from(grundy: Grundy) -> Value {
        match grundy {
            Grundy::Finite(value) => Value::Int(value),
            Grundy::Infinite(options) => Value::Infinite(Rc::new(options)),
        }
    }
}

impl From<Exact> for Value {
    fn from(number: Exact) -> Value {
        match number {
            _ if let Some(whole) = number.to_int() => Value::Int(whole),
            Exact::Wide(surd) if surd.radicand == 0 && surd.denominator.is_one() => {
                surd.whole.into()
            }
            other => Value::Exact(Rc::new(other)),
        }
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Value {
        number
            .to_i64()
            .map_or_else(|| Value::Big(Rc::new(number)), Value::Int)
    }
}

impl From<Player> for Value {
    fn from(player: Player) -> Value {
        Value::Outcome(player.letter())
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Value {
        Value::List(Rc::new(items))
    }
}

impl From<Set> for Value {
    fn from(set: Set) -> Value {
        Value::Set(Rc::new(set))
    }
}

impl From<Board> for Value {
    fn from(board: Board) -> Value {
        Value::Board(Rc::new(board))
    }
}

impl From<Graph> for Value {
    fn from(graph: Graph) -> Value {
        Value::Graph(Rc::new(graph))
    }
}

impl From<Position> for Value {
    fn from(position: Position) -> Value {
        Value::Position(Rc::new(position))
    }
}

impl From<Game> for Value {
    fn from(game: Game) -> Value {
        Value::Game(Rc::new(game))
    }
}

impl Value {
    pub fn ints(numbers: impl IntoIterator<Item = i64>) -> Value {
        numbers
            .into_iter()
            .map(Value::Int)
            .collect::<Vec<_>>()
            .into()
    }

    pub fn kind(&self) -> Kind {
        match self {
            Value::Unset => Kind::Unknown,
            Value::Bool(_) => Kind::Truth,
            Value::Int(_) | Value::Big(_) | Value::Exact(_) | Value::Infinite(_) => Kind::Number,
            Value::Canonical(value) if value.number().is_some() => Kind::Number,
            Value::Canonical(_) => Kind::Canonical,
            Value::Outcome(_) => Kind::Outcome,
            Value::Vertex(_) => Kind::Vertex,
            Value::List(_) | Value::Unlisted(_) => Kind::List,
            Value::Set(_) => Kind::Set,
            Value::Board(_) => Kind::Board,
            Value::Graph(_) => Kind::Graph,
            Value::Family(..) | Value::Game(_) => Kind::Game,
            Value::Position(_) | Value::Giant(_) => Kind::Position,
            Value::Function(_) => Kind::Function,
        }
    }

    /// Whether both are whole numbers, and the second is one more.
    pub fn is_followed_by(&self, next: &Value) -> bool {
        matches!((self, next), (Value::Int(a), Value::Int(b)) if a.checked_add(1) == Some(*b))
    }

    pub fn is_number(&self) -> bool {
        matches!(
            *self.plain(),
            Value::Int(_) | Value::Big(_) | Value::Exact(_)
        )
    }

    pub fn is_whole(&self) -> bool {
        matches!(self, Value::Int(_) | Value::Big(_))
    }

    /// A whole number of any size.
    pub fn whole(&self) -> Result<Cow<'_, BigInt>> {
        match self {
            Value::Big(number) => Ok(Cow::Borrowed(number)),
            _ => self.int().map(|number| Cow::Owned(number.into())),
        }
    }

    /// With a value that is a number as just that number.
    #[inline]
    pub fn plain(&self) -> Cow<'_, Value> {
        match self {
            Value::Canonical(value) if let Some(number) = value.number() => {
                Cow::Owned(Exact::from(number).into())
            }
            _ => Cow::Borrowed(self),
        }
    }

    /// A value, or a number that is one.
    pub fn canonical(&self) -> Result<Canonical> {
        match self {
            Value::Canonical(value) => Ok(value.clone()),
            Value::Int(_) | Value::Big(_) | Value::Exact(_) => {
                Ok(crate::canonical::Simple::from(self.exact()?.dyadic()?).into())
            }
            Value::Position(_) => Err(self
                .mismatch("a value")
                .help("write `value(p)` for the value of a position")),
            _ => Err(self.not_a_number("a value")),
        }
    }

    /// A vertex may hide the name of a player, and then stands for them.
    pub fn player(&self) -> Result<Player> {
        let player = self
            .name()
            .and_then(Outcome::from_name)
            .and_then(Outcome::player);
        player.ok_or_else(|| {
            self.mismatch("a player")
                .help("write `L` for Left or `R` for Right; a name of yours would hide them")
        })
    }

    /// `L` and `R` were free for vertices before they were outcomes, so they compare as those do.
    fn name(&self) -> Option<&str> {
        match self {
            Value::Vertex(name) => Some(name),
            Value::Outcome(Outcome::L) => Some("L"),
            Value::Outcome(Outcome::R) => Some("R"),
            _ => None,
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Value::List(_) | Value::Set(_) | Value::Unlisted(_))
    }

    pub fn is_endless(&self) -> bool {
        matches!(self, Value::Set(set) if set.is_endless())
    }

    #[inline]
    pub fn int(&self) -> Result<i64> {
        match self {
            Value::Int(number) => Ok(*number),
            _ => Err(self.not_a_number("a whole number")),
        }
    }

    pub fn exact(&self) -> Result<Exact> {
        match self {
            Value::Int(number) => Ok(Exact::from(*number)),
            Value::Big(number) => Ok((**number).clone().into()),
            Value::Exact(number) => Ok((**number).clone()),
            Value::Canonical(value) if let Some(number) = value.number() => Ok(number.into()),
            _ => Err(self.not_a_number("a number")),
        }
    }

    pub fn floor(&self) -> Result<i64> {
        match self {
            Value::Int(number) => Ok(*number),
            _ => self.exact()?.floor().to_int().ok_or_else(Error::overflow),
        }
    }

    pub fn ceil(&self) -> Result<i64> {
        match self {
            Value::Int(number) => Ok(*number),
            _ => self.exact()?.ceil().to_int().ok_or_else(Error::overflow),
        }
    }

    #[inline]
    pub fn truth(&self) -> Result<bool> {
        match self {
            Value::Bool(truth) => Ok(*truth),
            _ => Err(self.not_a_condition()),
        }
    }

    pub fn board(&self) -> Result<&Rc<Board>> {
        match self {
            Value::Board(board) => Ok(board),
            _ => Err(self.mismatch("a board")),
        }
    }

    pub fn graph(&self) -> Result<&Rc<Graph>> {
        match self {
            Value::Graph(graph) => Ok(graph),
            _ => Err(self.mismatch("a graph")),
        }
    }

    /// The members of a set that lists them, as a field's set does.
    pub fn listed_members(&self) -> Option<&[Value]> {
        match self {
            Value::Set(set) if let Set::Items(items) = &**set => Some(items),
            _ => None,
        }
    }

    /// Those of a list, or of a set that lists them. Anything else has none.
    pub fn held_items(&self) -> &[Value] {
        match self {
            Value::List(items) => items,
            _ => self.listed_members().unwrap_or_default(),
        }
    }

    pub fn game(&self) -> Result<&Rc<Game>> {
        match self {
            Value::Game(game) => Ok(game),
            Value::Family(family, _) => Err(family.needs_parameters()),
            _ => Err(self.mismatch("a game")),
        }
    }

    /// The same position or game in misère play.
    pub fn misere(&self) -> Result<Value> {
        match self {
            Value::Canonical(value) => Err(Position::value_in_misere(value)),
            Value::Position(position) => Ok(Position::of(&position.parts, true).into()),
            Value::Giant(giant) => Ok(Giant {
                parts: giant.parts.clone(),
                misere: true,
            }
            .into()),
            Value::Game(game) => Ok(Game {
                members: game.members.clone(),
                misere: true,
            }
            .into()),
            Value::Family(family, _) => Ok(Value::Family(family.clone(), true)),
            other => Err(other
                .mismatch("a position or a game")
                .help("name the game, as in `misere(nim(3, 4))`")),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Value::Unset => 0,
            Value::Bool(_) => 1,
            Value::Int(_) | Value::Big(_) | Value::Exact(_) => 2,
            Value::Infinite(_) => 3,
            Value::Vertex(_) | Value::Outcome(Outcome::L | Outcome::R) => 5,
            Value::Outcome(_) => 4,
            Value::List(_) => 6,
            Value::Set(_) => 7,
            Value::Family(..) => 8,
            Value::Game(_) => 9,
            Value::Position(_) => 10,
            Value::Function(_) => 11,
            Value::Board(_) => 12,
            Value::Graph(_) => 13,
            Value::Canonical(_) if self.is_number() => 2,
            Value::Canonical(_) => 14,
            Value::Giant(_) => 15,
            Value::Unlisted(_) => 16,
        }
    }
}

/// The order of a set's members. Numbers rise; the rest is arbitrary but fixed.
impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        use Value::*;
        match (self, other) {
            (Int(a), Int(b)) => a.cmp(b),
            (Exact(a), Exact(b)) => a.compare(b),
            (Exact(a), Int(b)) => a.compare(&(*b).into()),
            (Int(a), Exact(b)) => b.compare(&(*a).into()).reverse(),
            (Big(a), Big(b)) => a.cmp(b),
            (Big(a), Int(_)) => a.sign().cmp(&num_bigint::Sign::NoSign),
            (Big(a), Exact(b)) => b.compare(&(**a).clone().into()).reverse(),
            (Int(_) | Exact(_), Big(_)) => other.cmp(self).reverse(),
            (Giant(a), Giant(b)) => a.order(b),
            (Unlisted(a), Unlisted(b)) => Rc::as_ptr(a).cmp(&Rc::as_ptr(b)),
            (Bool(a), Bool(b)) => a.cmp(b),
            (Infinite(a), Infinite(b)) => a.cmp(b),
            (Canonical(_), _) | (_, Canonical(_)) if self.is_number() && other.is_number() => {
                self.plain().cmp(&other.plain())
            }
            (Canonical(a), Canonical(b)) if !self.is_number() && !other.is_number() => a.cmp(b),
            _ if let (Some(a), Some(b)) = (self.name(), other.name()) => a.cmp(b),
            (Outcome(a), Outcome(b)) => a.cmp(b),
            (List(a), List(b)) => a.cmp(b),
            (Set(a), Set(b)) => a.order(b),
            (Board(a), Board(b)) => a.cmp(b),
            (Graph(a), Graph(b)) => a.cmp(b),
            (Family(a, x), Family(b, y)) => (a.id, x).cmp(&(b.id, y)),
            (Game(a), Game(b)) => a.identity().cmp(&b.identity()),
            (Position(a), Position(b)) => a.cmp(b),
            (Function(a), Function(b)) => Rc::as_ptr(a).cmp(&Rc::as_ptr(b)),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Int(number) => number.hash(state),
            Value::Big(number) => number.hash(state),
            Value::Exact(number) => number.hash(state),
            Value::Canonical(_) if self.is_number() => self.plain().hash(state),
            Value::Canonical(value) => value.hash(state),
            Value::Vertex(_) | Value::Outcome(_) => self.name().hash(state),
            Value::List(items) => items.hash(state),
            // A range equals the listed set of its members.
            Value::Set(set) => match &**set {
                Set::Items(items) => items
                    .iter()
                    .take(MOST_HASHED)
                    .for_each(|item| item.hash(state)),
                Set::Range(range) => range
                    .iter()
                    .take(MOST_HASHED)
                    .for_each(|item| item.hash(state)),
                _ => {}
            },
            Value::Board(board) => board.hash(state),
            Value::Graph(graph) => graph.hash(state),
            Value::Position(position) => position.hash(state),
            _ => self.rank().hash(state),
        }
    }
}

impl Function {
    /// Whether it asks about positions, which a rule may not.
    pub fn asks(&self) -> bool {
        match self {
            Function::Defined(code, _) => code.asks,
            Function::Builtin(builtin, _) => builtin.is_question(),
        }
    }
}
