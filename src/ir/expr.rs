//! Compiled expressions. Names are gone: each is a constant or a slot of the frame.

use std::iter::once;
use std::rc::Rc;

use super::{Builtin, Family, Fold, Position, Question, Value};
use crate::operators::{Arithmetic, Connective, Property, Relation};
use crate::source::Span;

pub type Slot = usize;

#[derive(Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone)]
pub enum ExprKind {
    Constant(Value),
    Local(Slot),
    /// A game's `let`: worked out on first use, and kept in its slot.
    Lazy(Slot, Rc<Expr>),
    /// A game by name. Its rules may be defined later than the reference.
    Family(Rc<Family>),
    Closure(Rc<FunctionCode>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    Logic(Connective, Box<Expr>, Box<Expr>),
    /// With the game that bare numbers mean beside a position. That is no part of its `children`.
    Compare(Box<Expr>, Vec<(Relation, Expr)>, Option<Box<Expr>>),
    /// Never an outcome, which is a `Question`.
    Is(Box<Expr>, Property),
    Except(Box<Expr>, Box<Expr>),
    Range {
        low: Box<Expr>,
        high: Option<Box<Expr>>,
        step: Option<Box<Expr>>,
    },
    Infinite(Box<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    List(Vec<Element>),
    Set(Vec<Element>),
    ListOf(Rc<Comprehension>),
    SetOf(Rc<Comprehension>),
    /// A function of a comprehension, which then need not be listed.
    Fold(Fold, Rc<Comprehension>),
    /// The first value of a comprehension with one `for` and one `if`.
    Find(Rc<Comprehension>),
    Builtin(Builtin, Arguments),
    /// A question about a position, with the game that bare arguments mean.
    Ask(Question, Arguments, Option<Box<Expr>>),
    Call(Box<Expr>, Arguments),
    Index(Box<Expr>, Vec<Expr>),
    Field(Box<Expr>, String),
}

#[derive(Clone)]
pub struct Element {
    pub value: Expr,
    /// A range written directly in the brackets.
    pub spreads: bool,
}

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: Vec<Expr>,
    pub named: Vec<(String, Expr)>,
}

pub struct Comprehension {
    pub steps: Vec<Step>,
    pub value: Rc<Expr>,
}

#[derive(Clone)]
pub enum Step {
    For(Pattern, Rc<Expr>),
    /// Goes on only if the condition has this truth value.
    Guard(Rc<Expr>, bool),
}

#[derive(Clone)]
pub enum Pattern {
    Slot(Slot, Span),
    List(Vec<Pattern>, Span),
}

pub struct FunctionCode {
    pub name: String,
    /// Holds the function itself, so that it can recurse.
    pub own_slot: Slot,
    pub parameters: Vec<(String, Slot)>,
    pub body: Expr,
    /// Whether it asks about positions, which a rule may not.
    pub asks: bool,
}

/// A closed expression with unknowns that stand for all whole numbers.
pub struct Proposition {
    pub condition: Expr,
    pub unknowns: Vec<(String, Slot)>,
    /// The unknowns that stand for all irrational numbers instead.
    pub irrationals: Vec<Slot>,
    /// The user's numbers that it mentions.
    pub fixed: Vec<(String, Value)>,
}

impl Arguments {
    pub fn labels(&self) -> Vec<&str> {
        self.named.iter().map(|(label, _)| label.as_str()).collect()
    }

    pub fn values(&self) -> impl Iterator<Item = &Expr> {
        self.positional
            .iter()
            .chain(self.named.iter().map(|(_, value)| value))
    }
}

impl FunctionCode {
    /// The argument for each parameter, if the call has just those.
    pub fn in_order<'a>(&self, arguments: &'a Arguments) -> Option<Vec<&'a Expr>> {
        let by_name = self
            .parameters
            .get(arguments.positional.len()..)
            .filter(|rest| rest.len() == arguments.named.len())?;
        let named = by_name.iter().map(|(name, _)| {
            arguments
                .named
                .iter()
                .find(|(label, _)| label == name)
                .map(|(_, value)| value)
        });
        arguments.positional.iter().map(Some).chain(named).collect()
    }
}

impl Comprehension {
    /// What a `sum` of plain positions gives if it has none. As 0, it would be a pile of the current game.
    pub fn empty_sum(&self, fold: Fold) -> Option<Position> {
        (fold == Fold::Sum).then_some(())?;
        let mut term = &*self.value;
        while let ExprKind::Arithmetic(Arithmetic::Add, left, _) = &term.kind {
            term = left;
        }
        let ExprKind::Call(callee, _) = &term.kind else {
            return None;
        };
        let misere = match &callee.kind {
            ExprKind::Constant(Value::Game(game)) => game.misere,
            ExprKind::Index(family, _)
                if let ExprKind::Constant(Value::Family(_, misere)) = family.kind =>
            {
                misere
            }
            _ => return None,
        };
        Some(Position::of(&[], misere))
    }
}

impl Step {
    pub fn expr(&self) -> &Expr {
        match self {
            Step::For(_, expr) | Step::Guard(expr, _) => expr,
        }
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        match self {
            Step::For(pattern, _) => Some(pattern),
            Step::Guard(..) => None,
        }
    }
}

impl Pattern {
    /// An expression for the value that the pattern was bound to.
    pub fn rebuilt(&self) -> Expr {
        let element = |part: &Pattern| Element {
            value: part.rebuilt(),
            spreads: false,
        };
        let (kind, span) = match self {
            Pattern::Slot(slot, span) => (ExprKind::Local(*slot), span),
            Pattern::List(parts, span) => {
                (ExprKind::List(parts.iter().map(element).collect()), span)
            }
        };
        Expr {
            kind,
            span: span.clone(),
        }
    }

    /// Each variable, with the place of its name.
    pub fn variables(&self) -> Vec<(Slot, &Span)> {
        match self {
            Pattern::Slot(slot, name) => vec![(*slot, name)],
            Pattern::List(parts, _) => parts.iter().flat_map(Pattern::variables).collect(),
        }
    }
}

impl Expr {
    /// The piles of `5 ⊕ 10`, if this is nothing but literals joined by `⊕`.
    pub fn literal_piles(&self) -> Option<Vec<Value>> {
        match &self.kind {
            ExprKind::Constant(pile @ Value::Int(_))
                if self.span.text().starts_with(|c: char| c.is_ascii_digit()) =>
            {
                Some(vec![pile.clone()])
            }
            ExprKind::Arithmetic(Arithmetic::CircledPlus, left, right) => {
                Some([left.literal_piles()?, right.literal_piles()?].concat())
            }
            _ => None,
        }
    }

    /// The operands of `a xor b xor c`.
    pub fn nim_sum_operands(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Arithmetic(Arithmetic::Xor | Arithmetic::CircledPlus, left, right) => {
                [left.nim_sum_operands(), right.nim_sum_operands()].concat()
            }
            _ => vec![self],
        }
    }

    /// The function that this defines, or names by a game's `let`.
    pub fn closure(&self) -> Option<&Rc<FunctionCode>> {
        match &self.kind {
            ExprKind::Closure(code) => Some(code),
            ExprKind::Lazy(_, definition) => definition.closure(),
            _ => None,
        }
    }

    /// The expressions directly inside it, with the definitions that it refers to.
    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match &self.kind {
            Constant(_) | Local(_) | Family(_) => Vec::new(),
            Lazy(_, definition) => vec![definition],
            Closure(code) => vec![&code.body],
            Negate(a) | Not(a) | Is(a, _) | Infinite(a) | Field(a, _) => vec![a],
            Arithmetic(_, a, b) | Logic(_, a, b) | Except(a, b) => vec![a, b],
            If(a, b, c) => vec![a, b, c],
            Compare(first, rest, _) => once(&**first)
                .chain(rest.iter().map(|(_, side)| side))
                .collect(),
            Range { low, high, step } => once(low)
                .chain(high)
                .chain(step)
                .map(|bound| &**bound)
                .collect(),
            List(elements) | Set(elements) => {
                elements.iter().map(|element| &element.value).collect()
            }
            ListOf(code) | SetOf(code) | Fold(_, code) | Find(code) => code
                .steps
                .iter()
                .map(Step::expr)
                .chain([&*code.value])
                .collect(),
            Builtin(_, arguments) => arguments.values().collect(),
            Ask(_, arguments, current) => arguments.values().chain(current.as_deref()).collect(),
            Call(callee, arguments) => once(&**callee).chain(arguments.values()).collect(),
            Index(base, indices) => once(&**base).chain(indices).collect(),
        }
    }

    /// Whether this, or an expression inside it, passes the test. Definitions share their parts, so each is looked at once.
    pub fn contains(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![self], rustc_hash::FxHashSet::default());
        while let Some(expr) = pending.pop() {
            if test(expr) {
                return true;
            }
            pending.extend(
                expr.children()
                    .into_iter()
                    .filter(|&inner| seen.insert(std::ptr::from_ref(inner))),
            );
        }
        false
    }

    pub fn is_local(&self, slot: Slot) -> bool {
        matches!(self.kind, ExprKind::Local(own) if own == slot)
    }

    pub fn mentions(&self, slot: Slot) -> bool {
        self.contains(&|inner| inner.is_local(slot))
    }

    /// Whether this, or an item of this list, is joined by `⊕`.
    pub fn holds_circled_plus(&self) -> bool {
        self.is_circled_plus()
            || matches!(&self.kind, ExprKind::List(elements) if elements.iter().any(|element| element.value.holds_circled_plus()))
    }

    pub fn is_circled_plus(&self) -> bool {
        matches!(self.kind, ExprKind::Arithmetic(Arithmetic::CircledPlus, ..))
    }
}
