//! The core form of a rule: steps that choose, and a target. Every kind of clause is put into it.

use std::rc::Rc;

use super::{Expr, Slot, Step, Value};
use crate::operators::Sizes;
use crate::source::Span;
use crate::theory::Player;

#[derive(Clone)]
pub struct Clause {
    /// With none, it is open to both players.
    pub owner: Option<Player>,
    pub steps: Vec<ClauseStep>,
    pub target: Target,
    pub wording: Wording,
    pub called: Option<Rc<Called>>,
    pub span: Span,
}

#[derive(Clone)]
pub enum ClauseStep {
    /// A finite `for`, or an `if`.
    Plain(Step),
    Let(Slot, Expr),
    ForRising(Rising),
    /// Each number from 1 in some numbers, ranges, sets and lists, if it is above none of `most`.
    /// Those bounds must keep the target's numbers from going below 0.
    ForAmount {
        slot: Slot,
        listed: Vec<Expr>,
        most: Vec<Expr>,
    },
    ForSplit(Sharing),
}

/// A `for` that may be endless, since it can stop once the amounts that it leads to pass their limits.
#[derive(Clone)]
pub struct Rising {
    /// The `for` and `if` parts that the amounts can see, of which this is the one at `place`.
    pub steps: Rc<[Step]>,
    pub place: usize,
    /// What each `ForAmount` lists.
    pub amounts: Vec<Vec<Expr>>,
    pub limits: Vec<Expr>,
}

/// Each way to share `total` among some piles, none of them empty, as a rising list.
#[derive(Clone)]
pub struct Sharing {
    pub slot: Slot,
    pub total: Expr,
    /// How many piles there may be. Counts below `fewest` are skipped.
    pub counts: Vec<Expr>,
    pub fewest: i64,
    pub sizes: Sizes,
}

#[derive(Clone)]
pub enum Target {
    /// A choice of the user's expressions: numbers, sets of them, or positions of any game.
    Written(Vec<Expr>),
    /// The new numbers, where a list stands for its items. `Rules::part_size` cuts them into parts.
    Numbers(Vec<Expr>),
}

/// Where to find what a move's words need. It has no bearing on which moves there are.
#[derive(Clone)]
pub enum Wording {
    /// Its piles are counted from 1. With whether what is left is split.
    Take(Vec<Transfer<Slot, Slot>>, bool),
    Split,
    /// The clause's `for` variables.
    Variables(Vec<(String, Slot)>),
}

/// The user's own words for a move.
pub struct Called {
    /// Each stretch of text, and the expression that follows it.
    pub pieces: Vec<(String, Option<Expr>)>,
    /// The clause's `for` variables.
    pub variables: Vec<Slot>,
    /// It words a `change`, which may act anywhere on a board.
    pub lacks_place: bool,
}

/// An amount that leaves one pile, and perhaps joins another.
#[derive(Clone, Copy, PartialEq)]
pub struct Transfer<Amount = i64, Pile = usize> {
    pub from: Pile,
    pub amount: Amount,
    pub onto: Option<Pile>,
}

/// A wording with its values put in.
#[derive(Clone)]
pub enum Way {
    /// Its piles are counted from 0.
    Take(Vec<Transfer>, bool),
    Split,
    To(Vec<(String, Value)>),
    /// With the values of its variables, and the way that it would have with no words of its own.
    Called(Rc<Called>, Vec<(Slot, Value)>, Box<Way>),
}

impl Way {
    pub fn plain(&self) -> &Way {
        match self {
            Way::Called(_, _, plain) => plain,
            plain => plain,
        }
    }
}

impl ClauseStep {
    /// Those that it gives a value.
    pub fn slots(&self) -> Vec<Slot> {
        let of_step = |step: &Step| {
            step.pattern()
                .iter()
                .flat_map(|pattern| pattern.variables())
                .map(|(slot, _)| slot)
                .collect()
        };
        match self {
            ClauseStep::Plain(step) => of_step(step),
            ClauseStep::ForRising(rising) => of_step(rising.step()),
            ClauseStep::Let(slot, _)
            | ClauseStep::ForAmount { slot, .. }
            | ClauseStep::ForSplit(Sharing { slot, .. }) => vec![*slot],
        }
    }

    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            ClauseStep::Plain(step) => vec![step.expr()],
            ClauseStep::Let(_, value) => vec![value],
            ClauseStep::ForRising(rising) => vec![rising.step().expr()],
            ClauseStep::ForAmount { listed, most, .. } => listed.iter().chain(most).collect(),
            ClauseStep::ForSplit(sharing) => {
                sharing.counts.iter().chain([&sharing.total]).collect()
            }
        }
    }
}

impl Rising {
    pub fn step(&self) -> &Step {
        &self.steps[self.place]
    }

    pub fn inner(&self) -> &[Step] {
        &self.steps[self.place + 1..]
    }
}

impl Clause {
    /// With no mover, every clause is.
    pub fn is_open_to(&self, mover: Option<Player>) -> bool {
        self.owner
            .zip(mover)
            .is_none_or(|(owner, mover)| owner == mover)
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let (Target::Written(target) | Target::Numbers(target)) = &self.target;
        self.steps.iter().flat_map(ClauseStep::exprs).chain(target)
    }

    /// The slots that its words are made from.
    pub fn worded_slots(&self) -> Vec<Slot> {
        let called = self
            .called
            .iter()
            .flat_map(|called| &called.variables)
            .copied();
        itertools::Itertools::unique(self.wording.slots().into_iter().chain(called)).collect()
    }

    /// Whatever `value_in` does not know is left out.
    pub fn way(&self, value_in: impl Fn(Slot) -> Option<Value>) -> Way {
        let plain = self.wording.way(&value_in);
        let Some(called) = &self.called else {
            return plain;
        };
        let values = called
            .variables
            .iter()
            .filter_map(|&slot| Some((slot, value_in(slot)?)));
        Way::Called(called.clone(), values.collect(), Box::new(plain))
    }

    /// Whether its form shows that no move leaves a sum.
    pub fn leaves_one_part(&self) -> bool {
        matches!(self.target, Target::Numbers(_))
            && !self
                .steps
                .iter()
                .any(|step| matches!(step, ClauseStep::ForSplit(_)))
    }
}

impl Wording {
    fn slots(&self) -> Vec<Slot> {
        match self {
            Wording::Take(transfers, _) => transfers
                .iter()
                .flat_map(|own| [own.from, own.amount].into_iter().chain(own.onto))
                .collect(),
            Wording::Split => Vec::new(),
            Wording::Variables(variables) => variables.iter().map(|(_, slot)| *slot).collect(),
        }
    }

    fn way(&self, value_in: impl Fn(Slot) -> Option<Value>) -> Way {
        let number = |slot| value_in(slot)?.int().ok();
        let pile = |slot| usize::try_from(number(slot)? - 1).ok();
        let transfer = |own: &Transfer<Slot, Slot>| {
            Some(Transfer {
                from: pile(own.from)?,
                amount: number(own.amount)?,
                onto: own.onto.and_then(pile),
            })
        };
        let variable = |(name, slot): &(String, Slot)| Some((name.clone(), value_in(*slot)?));
        match self {
            Wording::Take(transfers, splits) => {
                Way::Take(transfers.iter().filter_map(transfer).collect(), *splits)
            }
            Wording::Split => Way::Split,
            Wording::Variables(variables) => {
                Way::To(variables.iter().filter_map(variable).collect())
            }
        }
    }
}
