//! Values that may depend on unknowns, and the frames that hold them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::real::Real;
use super::rows::Row;
use super::{Cond, Slots, Standing, Term, Var};
use crate::casts::Narrow;
use crate::error::{Error, ErrorKind, Result};
use crate::ir::{Comprehension, FunctionCode, Instance, Part, Pattern, Value};

pub fn not_linear() -> Error {
    Error::new(ErrorKind::NotLinear, "this is not linear")
}

/// A part of a position whose numbers are terms.
#[derive(Clone)]
pub struct Piece {
    pub game: Rc<Instance>,
    pub fields: Vec<Term>,
}

#[derive(Clone)]
pub enum Sym {
    Known(Value),
    Number(Real),
    Bool(Cond),
    /// Each that it may be, with where it is that one.
    Outcome(Vec<(crate::theory::Outcome, Cond)>),
    List(Vec<Sym>),
    Row(Row),
    /// How many values of a variable meet a condition. It can only be compared with a small number.
    Count(Var, Cond),
    Set(Vec<Sym>),
    Range {
        low: Term,
        high: Option<Term>,
        step: i64,
    },
    Except(Rc<Sym>, Rc<Sym>),
    /// A collection that cannot be listed, and whether it is a set. Only its members are of use.
    Comprehension(Rc<Comprehension>, Rc<Env>, bool),
    /// `tuples(…)` of these collections.
    Tuples(Vec<Sym>),
    /// A list of which only a nim-sum is followed.
    Bag,
    Position(Vec<Piece>, bool),
    Closure(Rc<FunctionCode>, Rc<Env>),
    /// An `if` whose two values cannot be merged into one.
    Choice(Cond, Rc<Sym>, Rc<Sym>),
}

/// A frame with a symbol behind each slot that the evaluator has no value for.
pub type Env = Slots<Sym>;

impl Standing for Sym {
    fn of_value(value: Value) -> Sym {
        Sym::Known(value)
    }

    fn of_items(items: Vec<Sym>) -> Sym {
        Sym::list(items)
    }

    fn value(&self) -> Option<&Value> {
        match self {
            Sym::Known(value) => Some(value),
            _ => None,
        }
    }
}

impl Piece {
    /// The position whose numbers are the first variables.
    pub fn generic(game: &Rc<Instance>, arity: usize) -> Piece {
        Piece {
            game: game.clone(),
            fields: (0..arity.narrow::<Var>()).map(Term::var).collect(),
        }
    }

    pub fn substitute(&self, replace: &dyn Fn(Var) -> Option<Term>) -> Piece {
        Piece {
            game: self.game.clone(),
            fields: self
                .fields
                .iter()
                .map(|field| field.substitute(replace))
                .collect(),
        }
    }

    /// The part for these values of the first variables, if it depends on no others.
    pub fn at(&self, vars: &[i128]) -> Option<Part> {
        let fields = self
            .fields
            .iter()
            .map(|field| field.at(vars)?.try_into().ok());
        Some(Part::of(&self.game, fields.collect::<Option<_>>()?))
    }

    pub fn is_natural(&self) -> Cond {
        Cond::all(self.fields.iter().cloned().map(Cond::at_least_zero))
    }

    /// The frame in which the game's rules run at this position.
    pub(super) fn env(&self) -> Env {
        Env::at_position(
            &self.game,
            self.fields.iter().cloned().map(Sym::from).collect(),
        )
    }

    fn key(&self) -> (u64, &[Term]) {
        (self.game.id, &self.fields)
    }
}

impl From<&Part> for Piece {
    fn from(part: &Part) -> Piece {
        Piece {
            game: part.game.clone(),
            fields: part.fields.iter().copied().map(Term::constant).collect(),
        }
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Piece) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Piece {}

impl Ord for Piece {
    fn cmp(&self, other: &Piece) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Piece {
    fn partial_cmp(&self, other: &Piece) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Piece {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl std::fmt::Debug for Piece {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{:?}", self.game, self.fields)
    }
}

impl From<Term> for Sym {
    fn from(term: Term) -> Sym {
        Real::from(term).into()
    }
}

impl From<Real> for Sym {
    fn from(number: Real) -> Sym {
        let constant = number
            .as_whole()
            .and_then(Term::as_constant)
            .and_then(|whole| whole.try_into().ok());
        constant.map_or(Sym::Number(number), |whole| Sym::Known(Value::Int(whole)))
    }
}

impl From<Cond> for Sym {
    fn from(cond: Cond) -> Sym {
        match cond {
            Cond::Const(truth) => Sym::Known(Value::Bool(truth)),
            _ => Sym::Bool(cond),
        }
    }
}

impl Sym {
    pub fn list(items: Vec<Sym>) -> Sym {
        Sym::all_known(&items).map_or(Sym::List(items), |values| Sym::Known(values.into()))
    }

    pub fn all_known(symbols: &[Sym]) -> Option<Vec<Value>> {
        symbols
            .iter()
            .map(|symbol| symbol.known().ok().cloned())
            .collect()
    }

    pub fn known(&self) -> Result<&Value> {
        self.value().ok_or_else(not_linear)
    }

    pub fn real(&self) -> Result<Real> {
        match self {
            Sym::Number(number) => Ok(number.clone()),
            // As a plain number it could be taken for a pile.
            Sym::Known(Value::Canonical(_)) => Err(not_linear()),
            other => (&other.known()?.exact()?).try_into(),
        }
    }

    pub fn cond(&self) -> Result<Cond> {
        match self {
            Sym::Bool(cond) => Ok(cond.clone()),
            other => Ok(Cond::Const(other.known()?.truth()?)),
        }
    }

    pub fn as_whole(&self) -> Option<Term> {
        self.real().ok()?.as_whole().cloned()
    }

    /// Whether it is a function with a body.
    pub fn is_function(&self) -> bool {
        matches!(self, Sym::Closure(..))
            || matches!(self, Sym::Known(Value::Function(function)) if matches!(**function, crate::ir::Function::Defined(..)))
    }

    pub fn is_number(&self) -> bool {
        self.real().is_ok()
    }

    pub fn as_list(&self) -> Option<Vec<Sym>> {
        match self {
            Sym::List(items) => Some(items.clone()),
            Sym::Known(Value::List(items)) => Some(items.iter().cloned().map(Sym::Known).collect()),
            _ => None,
        }
    }

    /// The parts, and whether they are played misère.
    pub fn as_position(&self) -> Option<(Vec<Piece>, bool)> {
        match self {
            Sym::Position(pieces, misere) => Some((pieces.clone(), *misere)),
            Sym::Known(Value::Position(position)) => Some((
                position.parts.iter().map(Piece::from).collect(),
                position.misere,
            )),
            _ => None,
        }
    }

    pub fn choose(cond: &Cond, then: Sym, otherwise: Sym) -> Result<Sym> {
        if let (Ok(a), Ok(b)) = (then.real(), otherwise.real()) {
            return Ok(a
                .combine(&b, |a, b| Term::choose(cond.clone(), a, b))?
                .into());
        }
        if let (Ok(a), Ok(b)) = (then.cond(), otherwise.cond()) {
            return Ok(
                Cond::any([Cond::all([cond.clone(), a]), Cond::all([!cond.clone(), b])]).into(),
            );
        }
        Ok(Sym::Choice(cond.clone(), Rc::new(then), Rc::new(otherwise)))
    }
}

impl Env {
    pub fn bind(&mut self, pattern: &Pattern, symbol: Sym) -> Result<()> {
        match pattern {
            Pattern::Slot(slot, _) => self.set(*slot, symbol),
            Pattern::List(parts, _) => {
                let items = symbol
                    .as_list()
                    .filter(|items| items.len() == parts.len())
                    .ok_or_else(not_linear)?;
                parts
                    .iter()
                    .zip(items)
                    .try_for_each(|(part, item)| self.bind(part, item))?;
            }
        }
        Ok(())
    }
}
