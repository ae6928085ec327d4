//! Moves as they were written, and the key that saved tables are found by.

use std::rc::Rc;

use crate::ir::{Arguments, Called, Expr, KeyPart, Rules, Step};
use crate::operators::{Direction, Sizes};
use crate::source::Span;

pub struct WrittenMove {
    pub owner: Option<crate::theory::Player>,
    pub steps: Vec<Step>,
    pub action: Action,
    pub timing: Timing,
    pub called: Option<Rc<Called>>,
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
    Change {
        field: usize,
        from: Expr,
        to: Vec<Expr>,
        direction: Direction,
    },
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

/// Every release must give the same parts for the same rules, however it goes on to desugar them.
pub fn key(rules: &Rules, ends: Vec<Expr>, moves: Vec<WrittenMove>) -> Vec<KeyPart> {
    let start = rules
        .start
        .iter()
        .flat_map(Arguments::values)
        .cloned()
        .collect();
    let mut key = vec![
        word(format!("last={} misere={}", rules.has_last(), rules.misere)),
        node("require", rules.requires.clone()),
        node("end", ends),
        node("start", start),
    ];
    for WrittenMove {
        steps,
        action,
        timing,
        ..
    } in moves
    {
        let timing = match timing {
            Timing::Always => "always",
            Timing::First => "first",
            Timing::Later => "later",
        };
        let exprs = steps.iter().map(Step::expr).cloned().collect();
        key.extend([word(timing), KeyPart::Patterns(steps), node("steps", exprs)]);
        match action {
            Action::MoveTo(targets) => key.push(node("move", targets)),
            Action::Split(split) => key.push(split_key(split)),
            Action::Change { .. } => unreachable!("games on boards are not saved"),
            Action::Take(legs, split) => key.extend(
                legs.into_iter()
                    .flat_map(leg_key)
                    .chain(split.map(split_key)),
            ),
        }
    }
    key
}

fn word(word: impl ToString) -> KeyPart {
    KeyPart::Word(word.to_string())
}

fn node(name: &str, children: Vec<Expr>) -> KeyPart {
    KeyPart::Node(name.to_string(), children)
}

fn leg_key(leg: Leg) -> Vec<KeyPart> {
    let pile = |pile| match pile {
        Pile::Field(field) => word(field),
        Pile::Item(index) => node("item", vec![index]),
        Pile::AnyItem => word("any"),
    };
    let mut key = vec![node("take", leg.amounts)];
    for piles in leg.sources {
        key.push(word("from"));
        key.extend(piles.into_iter().map(pile));
    }
    key.push(word("onto"));
    key.extend(leg.onto.map(pile));
    key
}

fn split_key(split: Split) -> KeyPart {
    let name = match split.sizes {
        Sizes::Any => "split Any",
        Sizes::Equal => "split Equal",
        Sizes::Unequal => "split Unequal",
    };
    node(name, split.counts)
}
