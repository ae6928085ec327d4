//! Compiled games: the rules as move generators, and the values that stand for them.

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Arguments, Expr, Slot, Step, Value};
use crate::error::{Error, Result};
use crate::operators::Sizes;
use crate::source::Span;

/// In a game's frame: the game itself, then the position, `last`, the parameters and the fields.
pub const SELF_SLOT: Slot = 0;
/// Set only for a claim.
pub const POSITION_SLOT: Slot = 1;
pub const LAST_SLOT: Slot = 2;
pub const FIRST_FREE_SLOT: Slot = 3;

fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// One `game` definition. It exists before its rules do, so that games can name each other.
pub struct Family {
    pub id: u64,
    pub name: String,
    rules: OnceCell<Rc<Rules>>,
    instances: RefCell<FxHashMap<Vec<Value>, Weak<Instance>>>,
}

pub struct Rules {
    pub parameters: Vec<Declared>,
    pub fields: Vec<Declared>,
    /// Positions carry the previous amount after their declared fields.
    pub has_last: bool,
    pub misere: bool,
    pub clauses: Vec<Clause>,
    pub requires: Vec<Expr>,
    pub ends: Vec<Expr>,
    pub start: Option<Arguments>,
    pub claims: Vec<Expr>,
    pub graph: Option<Graph>,
    pub text: String,
    pub notes: Vec<String>,
}

/// A parameter or a field.
pub struct Declared {
    pub name: String,
    pub slot: Slot,
    pub takes_rest: bool,
    pub default: Option<Expr>,
}

/// A position's one field is the index of its vertex.
pub struct Graph {
    pub vertices: IndexSet<Value>,
    pub arrows: Vec<Vec<usize>>,
}

pub struct Clause {
    pub steps: Vec<Step>,
    pub action: Action,
    pub timing: Timing,
    pub span: Span,
}

/// When a clause gives moves, in a game with `first`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    Always,
    First,
    Later,
}

pub enum Action {
    Take(Vec<Leg>, Option<Split>),
    Split(Split),
    MoveTo(Vec<Expr>),
}

/// One amount, taken from each of some piles.
pub struct Leg {
    pub amounts: Vec<Expr>,
    /// For each pile that loses the amount, the piles that it may be.
    pub sources: Vec<Vec<Pile>>,
    pub onto: Option<Pile>,
}

pub enum Pile {
    Field(usize),
    /// An item of the list field, counted from 1.
    Item(Expr),
    AnyItem,
}

pub struct Split {
    pub counts: Vec<Expr>,
    pub sizes: Sizes,
}

/// A family with its parameters chosen. Equal parameters give the same instance.
pub struct Instance {
    pub id: u64,
    pub family: Rc<Family>,
    pub rules: Rc<Rules>,
    pub parameters: Vec<Value>,
    /// Whether the all-zero position with this many fields and this `last` has no move.
    pub spent: RefCell<FxHashMap<(usize, i64), bool>>,
}

/// A game as a value: one instance, or a sum of them.
#[derive(Clone)]
pub struct Game {
    pub members: SmallVec<[Rc<Instance>; 1]>,
    pub misere: bool,
}

impl Family {
    pub fn new(name: &str) -> Rc<Family> {
        Rc::new(Family {
            id: fresh_id(),
            name: name.to_string(),
            rules: OnceCell::new(),
            instances: RefCell::default(),
        })
    }

    pub fn define(&self, rules: Rules) {
        self.rules.get_or_init(|| Rc::new(rules));
    }

    pub fn is_defined(&self) -> bool {
        self.rules.get().is_some()
    }

    pub fn rules(&self) -> Result<&Rc<Rules>> {
        self.rules.get().ok_or_else(|| {
            Error::input(format!("`{}` is not defined yet", self.name))
                .help("move the question below that game's definition")
        })
    }

    /// What the game's name stands for.
    pub fn value(self: &Rc<Family>) -> Result<Value> {
        let rules = self.rules()?;
        if rules.parameters.is_empty() {
            return Ok(Game::of(self.instance(Vec::new())?).into());
        }
        Ok(Value::Family(self.clone(), rules.misere))
    }

    pub fn instance(self: &Rc<Family>, parameters: Vec<Value>) -> Result<Rc<Instance>> {
        if let Some(known) = self
            .instances
            .borrow()
            .get(&parameters)
            .and_then(Weak::upgrade)
        {
            return Ok(known);
        }
        let instance = Rc::new(Instance {
            id: fresh_id(),
            family: self.clone(),
            rules: self.rules()?.clone(),
            parameters: parameters.clone(),
            spent: RefCell::default(),
        });
        self.instances
            .borrow_mut()
            .insert(parameters, Rc::downgrade(&instance));
        Ok(instance)
    }

    /// `subtraction[amounts...](n)`.
    pub fn header(&self) -> String {
        let list =
            |declared: &[Declared]| super::joined(declared.iter().map(Declared::written), ", ");
        match self.rules.get() {
            None => self.name.clone(),
            Some(rules) if rules.parameters.is_empty() => {
                format!("{}({})", self.name, list(&rules.fields))
            }
            Some(rules) => format!(
                "{}[{}]({})",
                self.name,
                list(&rules.parameters),
                list(&rules.fields)
            ),
        }
    }

    pub fn needs_parameters(&self) -> Error {
        Error::input(format!(
            "`{}` needs its parameters, in square brackets",
            self.name
        ))
        .help(format!("it is written `{}`", self.header()))
    }
}

impl Clause {
    /// The variables of its `for` parts.
    pub fn variables(&self) -> impl Iterator<Item = (Slot, &Span)> {
        self.steps
            .iter()
            .filter_map(Step::pattern)
            .flat_map(super::Pattern::variables)
    }
}

impl Declared {
    fn written(&self) -> String {
        match &self.default {
            Some(default) => format!("{} = {}", self.name, default.span.one_line()),
            None if self.takes_rest => format!("{}...", self.name),
            None => self.name.clone(),
        }
    }
}

impl Rules {
    pub fn has_list(&self) -> bool {
        self.fields.last().is_some_and(|field| field.takes_rest)
    }

    /// How many fields are single numbers. They come before the list.
    pub fn scalar_count(&self) -> usize {
        self.fields.len() - usize::from(self.has_list())
    }

    /// Whether a position can have this many declared numbers.
    pub fn accepts(&self, count: usize) -> bool {
        count == self.scalar_count() || count > self.scalar_count() && self.has_list()
    }

    /// Whether several arguments mean a sum, as in Nim or a graph.
    pub fn is_one_pile(&self) -> bool {
        self.fields.len() == 1 && !self.has_list()
    }

    /// Whether a named argument or a field access means the hidden `last`.
    pub fn is_last_label(&self, name: &str) -> bool {
        self.has_last
            && name.eq_ignore_ascii_case("last")
            && self.fields.iter().all(|field| field.name != name)
    }

    /// A position's numbers without the hidden `last`.
    pub fn declared<'a, T>(&self, fields: &'a [T]) -> &'a [T] {
        &fields[..fields.len() - usize::from(self.has_last)]
    }

    /// The name of each of a position's `count` numbers.
    pub fn field_names(&self, count: usize) -> Vec<String> {
        let scalars = self.scalar_count();
        let name = |index: usize| match self.fields.get(index.min(scalars)) {
            _ if self.has_last && index + 1 == count => "last".to_string(),
            Some(list) if list.takes_rest => format!("{}[{}]", list.name, index - scalars + 1),
            field => field.map(|field| field.name.clone()).unwrap_or_default(),
        };
        (0..count).map(name).collect()
    }
}

impl Instance {
    /// A frame with the game and its parameters, but no position.
    pub fn frame(self: &Rc<Instance>) -> Vec<Value> {
        let declared = self.rules.parameters.len() + self.rules.fields.len();
        let mut frame = Vec::with_capacity(FIRST_FREE_SLOT + declared + 4);
        frame.push(Game::of(self.clone()).into());
        frame.resize(FIRST_FREE_SLOT + declared, Value::Unset);
        for (parameter, value) in self.rules.parameters.iter().zip(&self.parameters) {
            frame[parameter.slot] = value.clone();
        }
        frame
    }
}

impl Game {
    /// The game as its own rules declare it.
    pub fn of(instance: Rc<Instance>) -> Game {
        Game {
            misere: instance.rules.misere,
            members: SmallVec::from_buf([instance]),
        }
    }

    pub fn single(&self) -> Option<&Rc<Instance>> {
        match &self.members[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn is_code(&self) -> bool {
        self.single()
            .is_some_and(|only| only.family.name.contains('.'))
    }

    pub fn graph(&self) -> Option<&Graph> {
        self.single()?.rules.graph.as_ref()
    }

    pub(super) fn identity(&self) -> (bool, Vec<u64>) {
        (
            self.misere,
            self.members.iter().map(|member| member.id).collect(),
        )
    }
}
