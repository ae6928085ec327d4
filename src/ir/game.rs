//! Compiled games: the rules as move generators, and the values that stand for them.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Arguments, Clause, Expr, Nature, Objects, Slot, StandIn, Step, Value};
use crate::error::{Error, Result};
use crate::operators::{Ending, FieldKind};
use crate::theory::Player;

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

/// The parameters, and the places in them of games' values: `{1 | 3}` equals 2, but is no pile.
type InstanceKey = (Vec<Value>, Vec<usize>);

fn instance_key(parameters: Vec<Value>) -> InstanceKey {
    let (mut places, mut waiting) = (Vec::new(), Vec::from_iter(&parameters));
    for place in 0.. {
        match waiting.pop() {
            None => break,
            Some(Value::Canonical(_)) => places.push(place),
            Some(other) => waiting.extend(other.held_items()),
        }
    }
    (parameters, places)
}

/// One `game` definition. It exists before its rules do, so that games can name each other.
pub struct Family {
    pub id: u64,
    pub name: String,
    rules: OnceCell<Rc<Rules>>,
    instances: RefCell<FxHashMap<InstanceKey, Weak<Instance>>>,
}

pub struct Rules {
    pub parameters: Vec<Declared>,
    pub fields: Vec<Declared>,
    pub layout: Layout,
    pub misere: bool,
    pub clauses: Vec<Clause>,
    pub requires: Vec<Expr>,
    /// The named ones, in the order in which they count.
    pub endings: Vec<(Ending, Expr)>,
    pub stands_for: Option<StandIn>,
    /// The number of the first coin, if a position is the heads in one row of coins.
    pub coins: Option<i64>,
    /// What gives a board that draws a position, and the number of its first row and column.
    pub picture: Option<(Expr, i64)>,
    pub start: Option<Arguments>,
    pub claims: Vec<Expr>,
    /// Whether they say how play starts.
    pub has_first: bool,
    /// What saved tables are found by. Rules with none are not saved.
    pub key: Option<Vec<KeyPart>>,
    pub text: String,
    pub notes: Vec<String>,
}

/// What a part's numbers mean.
pub enum Layout {
    /// One for each field, and for each item of a list field.
    Piles,
    /// The same, and then the previous amount.
    WithLast,
    /// Of a stand-in: the same, with whether there is a previous amount, and then whose turn it is.
    WithTurn(bool),
    /// One place in this list of vertices.
    Vertex(IndexSet<Value>),
    /// One for each field, of which some stand for boards, sets or graphs. With whether `last` follows.
    Objects(Objects, bool),
}

/// A piece of the rules as they were written, with no names.
pub enum KeyPart {
    Word(String),
    Patterns(Vec<Step>),
    Node(String, Vec<Expr>),
}

/// A parameter or a field.
#[derive(Clone)]
pub struct Declared {
    pub name: String,
    pub slot: Slot,
    pub kind: FieldKind,
    pub takes_rest: bool,
    pub default: Option<Expr>,
}

/// A family with its parameters chosen. Equal parameters give the same instance.
pub struct Instance {
    pub id: u64,
    pub family: Rc<Family>,
    pub rules: Rc<Rules>,
    pub parameters: Vec<Value>,
    /// The evaluator's note of which blank parts have no move, by their count of numbers and `last`.
    pub spent: RefCell<FxHashMap<(usize, i64), bool>>,
    /// The evaluator's notes on the `if`s of its clauses, by their addresses.
    pub filters: RefCell<FxHashMap<usize, Filter>>,
    /// The game of which this is the negative, whose rules it plays with the players exchanged.
    pub negates: Option<Rc<Instance>>,
    known_negative: RefCell<Weak<Instance>>,
    pub(super) known_nature: Cell<Option<Nature>>,
    /// For normal and for misère play.
    pub(super) stand_ins: RefCell<[Weak<Instance>; 2]>,
}

pub struct Filter {
    /// Absent unless it depends on just this loop variable.
    pub variable: Option<Slot>,
    /// For each number from 0.
    pub verdicts: Vec<Option<bool>>,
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
        let key = instance_key(parameters);
        if let Some(known) = self.instances.borrow().get(&key).and_then(Weak::upgrade) {
            return Ok(known);
        }
        let instance = Rc::new(Instance::new(self, self.rules()?, key.0.clone()));
        self.instances
            .borrow_mut()
            .insert(key, Rc::downgrade(&instance));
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

impl Declared {
    fn written(&self) -> String {
        let name = match self.kind {
            FieldKind::Number => self.name.clone(),
            kind => format!("{}: {}", self.name, kind.word()),
        };
        match &self.default {
            Some(default) => format!("{name} = {}", default.span.one_line()),
            None if self.takes_rest => format!("{name}..."),
            None => name,
        }
    }
}

impl Layout {
    /// How many numbers follow the declared ones.
    pub fn hidden(&self) -> usize {
        match self {
            Layout::Piles | Layout::Vertex(_) => 0,
            Layout::WithLast => 1,
            Layout::WithTurn(has_last) => 1 + usize::from(*has_last),
            Layout::Objects(_, has_last) => usize::from(*has_last),
        }
    }

    /// Whether the numbers are sizes, which tables can index and proofs can reason about.
    pub fn is_numeric(&self) -> bool {
        match self {
            Layout::Piles | Layout::WithLast | Layout::WithTurn(_) => true,
            Layout::Vertex(_) | Layout::Objects(..) => false,
        }
    }

    pub fn vertices(&self) -> Option<&IndexSet<Value>> {
        match self {
            Layout::Piles | Layout::WithLast | Layout::WithTurn(_) | Layout::Objects(..) => None,
            Layout::Vertex(vertices) => Some(vertices),
        }
    }

    pub fn objects(&self) -> Option<&Objects> {
        match self {
            Layout::Objects(objects, _) => Some(objects),
            _ => None,
        }
    }
}

impl Rules {
    /// With no moves so far.
    pub fn new(
        parameters: Vec<Declared>,
        fields: Vec<Declared>,
        text: String,
        notes: Vec<String>,
    ) -> Rules {
        Rules {
            parameters,
            fields,
            layout: Layout::Piles,
            misere: false,
            clauses: Vec::new(),
            requires: Vec::new(),
            endings: Vec::new(),
            stands_for: None,
            coins: None,
            picture: None,
            start: None,
            claims: Vec::new(),
            has_first: false,
            key: None,
            text,
            notes,
        }
    }

    pub fn has_last(&self) -> bool {
        self.layout.hidden() > usize::from(self.has_turn())
    }

    pub fn has_turn(&self) -> bool {
        matches!(self.layout, Layout::WithTurn(_))
    }

    /// Whether a position is the size of one pile, and nothing else.
    pub fn is_plain_pile(&self) -> bool {
        self.is_one_pile() && matches!(self.layout, Layout::Piles)
    }

    /// How many of a target's `count` numbers make one part.
    pub fn part_size(&self, count: usize) -> usize {
        if self.is_plain_pile() {
            1
        } else {
            count.max(1)
        }
    }

    /// The field to which a position's number at this place belongs.
    pub fn field_at(&self, place: usize) -> &Declared {
        &self.fields[place.min(self.fields.len() - 1)]
    }

    pub fn has_objects(&self) -> bool {
        self.layout.objects().is_some()
    }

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
        self.has_last()
            && name.eq_ignore_ascii_case("last")
            && self.fields.iter().all(|field| field.name != name)
    }

    /// A position's numbers without the hidden `last`.
    pub fn declared<'a, T>(&self, fields: &'a [T]) -> &'a [T] {
        &fields[..fields.len() - self.layout.hidden()]
    }

    /// The name of each of a position's `count` numbers.
    pub fn field_names(&self, count: usize) -> Vec<String> {
        let scalars = self.scalar_count();
        let name = |index: usize| match self.fields.get(index.min(scalars)) {
            _ if self.has_turn() && index + 1 == count => "turn".to_string(),
            _ if self.has_last() && index + self.layout.hidden() == count => "last".to_string(),
            Some(list) if list.takes_rest => format!("{}[{}]", list.name, index - scalars + 1),
            field => field.map(|field| field.name.clone()).unwrap_or_default(),
        };
        (0..count).map(name).collect()
    }
}

impl Instance {
    fn new(family: &Rc<Family>, rules: &Rc<Rules>, parameters: Vec<Value>) -> Instance {
        Instance {
            id: fresh_id(),
            family: family.clone(),
            rules: rules.clone(),
            parameters,
            spent: RefCell::default(),
            filters: RefCell::default(),
            negates: None,
            known_negative: RefCell::default(),
            known_nature: Cell::default(),
            stand_ins: RefCell::default(),
        }
    }

    /// Whether it was made for the solver's own use, so that a user would not know it.
    pub fn is_unwritten(&self) -> bool {
        self.rules.text.is_empty()
    }

    /// With the players exchanged. An impartial game is its own.
    pub fn negative(self: &Rc<Instance>) -> Rc<Instance> {
        let known = self
            .negates
            .clone()
            .or_else(|| self.known_negative.borrow().upgrade());
        known
            .or_else(|| (!self.nature().is_partizan).then(|| self.clone()))
            .unwrap_or_else(|| {
                let negative = Rc::new(Instance {
                    negates: Some(self.clone()),
                    ..Instance::new(&self.family, &self.rules, self.parameters.clone())
                });
                self.known_negative.replace(Rc::downgrade(&negative));
                negative
            })
    }

    /// The game as its rules are written, and who has this player's part in that.
    pub fn unnegated(self: &Rc<Instance>, player: Player) -> (&Rc<Instance>, Player) {
        self.negates
            .as_ref()
            .map_or((self, player), |written| (written, player.opponent()))
    }

    /// Their places. With no mover, that is all of them.
    pub fn clauses_open_to(
        self: &Rc<Instance>,
        mover: Option<Player>,
    ) -> impl Iterator<Item = usize> {
        let mover = mover.map(|mover| self.unnegated(mover).1);
        (0..self.rules.clauses.len())
            .filter(move |&place| self.rules.clauses[place].is_open_to(mover))
    }

    /// A frame with the game and its parameters, but no position.
    pub fn frame(self: &Rc<Instance>) -> Vec<Value> {
        let declared = self.rules.parameters.len() + self.rules.fields.len();
        let mut frame = Vec::with_capacity(FIRST_FREE_SLOT + declared + 4);
        frame.push(Game::of(self.negates.as_ref().unwrap_or(self).clone()).into());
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

    pub fn vertices(&self) -> Option<&IndexSet<Value>> {
        self.single()?.rules.layout.vertices()
    }

    pub fn has_objects(&self) -> bool {
        self.members.iter().any(|member| member.rules.has_objects())
    }

    /// Fails unless its positions can be counted through, as `statement` must.
    pub fn check_countable(&self, statement: &str) -> Result<()> {
        match self.has_objects() {
            true => Err(Error::input(format!("the positions of `{self}` are not numbers, so `{statement}` has nothing to range over"))
                .help(format!("`{self}(…)` asks about one position, and `table {self}(…)` about all that it can reach; for a family, write `[{}({self}(…)) for n in 1..9]`", if self.nature().is_ordinary() { "g" } else { "outcome" }))),
            false => Ok(()),
        }
    }

    pub(super) fn identity(&self) -> (bool, Vec<u64>) {
        (
            self.misere,
            self.members.iter().map(|member| member.id).collect(),
        )
    }
}
