//! The syntax tree.

use crate::operators::{
    Arithmetic, Connective, Direction, Ending, FieldKind, Property, Relation, Sizes,
};
use crate::source::Span;
use crate::theory::Player;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    /// The `##` lines above it.
    pub notes: Vec<String>,
    /// Whether its text starts with a word that says its kind.
    pub has_keyword: bool,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Game(Game),
    Graph(Graph),
    Let(Definition),
    /// A clause with no header.
    Clause(Clause),
    Import(Name),
    Use(Expr),
    Check(Expr),
    Prove(Expr),
    Show(Option<Expr>),
    Table(Vec<Expr>),
    Period(Option<Expr>),
    /// With whether it stands after `explain`.
    Formula(Option<Expr>, bool),
    Plot(Vec<Expr>),
    /// With whether to leave nothing out.
    Explain(Option<Expr>, bool),
    Play(Option<Expr>, Seating),
    Solve(Expr),
    /// A numbered question: a value, a formula, a period or a proof.
    Ask(Box<Statement>),
    Figure(Expr),
    Games,
    Help(Option<Name>),
    Value(Expr),
}

/// How a match is to begin.
#[derive(Clone, Copy, Debug)]
pub struct Seating {
    pub solver_starts: bool,
    /// The person's, if they have said.
    pub side: Option<Player>,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub name: Name,
    pub parameters: Vec<Declared>,
    pub fields: Option<Vec<Declared>>,
    pub clauses: Vec<Clause>,
}

/// A parameter or a field.
#[derive(Clone, Debug)]
pub struct Declared {
    pub name: Name,
    pub kind: FieldKind,
    pub takes_rest: bool,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Graph {
    pub name: Name,
    /// Each line is groups of vertices, with arrows from one group to the next.
    pub lines: Vec<Vec<Vec<Expr>>>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    pub parameters: Option<Vec<Name>>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub kind: ClauseKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ClauseKind {
    Move {
        first: bool,
        action: Action,
        steps: Vec<Step>,
        /// Each stretch of its words, and the expression that follows it.
        called: Option<Vec<(String, Option<Expr>)>>,
    },
    Branch {
        condition: Expr,
        then: Vec<Clause>,
        otherwise: Vec<Clause>,
    },
    Let(Definition),
    Require(Expr),
    End(Expr),
    Ending(Ending, Expr),
    /// What one player alone may do.
    Owned {
        player: Player,
        clauses: Vec<Clause>,
        has_braces: bool,
    },
    Start(Vec<Item>),
    Misere,
    Claim(Expr),
    Forbid(Vec<Expr>, Direction),
    /// With the number of the first.
    Coins(i64),
    /// With the number of its first row and column.
    Picture(Expr, i64),
}

#[derive(Clone, Debug)]
pub enum Action {
    Take(Vec<Leg>, Option<Split>),
    Split(Split),
    MoveTo(Vec<Expr>),
    Change(Expr, Vec<Expr>, Direction),
}

/// `AMOUNTS from PILES onto PILE`.
#[derive(Clone, Debug)]
pub struct Leg {
    pub amounts: Vec<Expr>,
    /// Words such as `stones`, which say nothing.
    pub nouns: Vec<Name>,
    pub piles: Vec<Pile>,
    /// The piles are joined by `and` rather than `or`.
    pub from_each: bool,
    pub onto: Option<Pile>,
}

#[derive(Clone, Debug)]
pub struct Pile {
    pub name: Name,
    pub index: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Split {
    pub counts: Vec<Expr>,
    pub sizes: Sizes,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Step {
    For(Pattern, Expr),
    If(Expr),
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Name(Name),
    List(Vec<Pattern>, Span),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    Round,
    Square,
    Curly,
}

/// An argument, which may be named.
#[derive(Clone, Debug)]
pub struct Item {
    pub label: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(i64),
    /// A number that does not fit `Number`.
    BigNumber(num_bigint::BigInt),
    Code,
    /// Its text is its span.
    Board,
    /// Each trail is vertices, each with the owner of the edge that leads to it from the one before.
    Graph(Vec<Vec<(Option<Player>, i64)>>),
    /// `{a, b | c}`.
    Form([Vec<Expr>; 2]),
    /// `*`, or `*2`.
    Star(Option<Box<Expr>>),
    /// An arrow, as the count of its ups.
    Ups(i64),
    /// `±x`.
    Switch(Box<Expr>),
    Name,
    /// `inf{…}`.
    Infinite(Box<Expr>),
    Group(Box<Expr>),
    Collection(Bracket, Vec<Expr>),
    Comprehension(Bracket, Box<Expr>, Vec<Step>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    Logic(Connective, Box<Expr>, Box<Expr>),
    Compare(Box<Expr>, Vec<(Relation, Expr)>),
    Is(Box<Expr>, Property),
    Except(Box<Expr>, Box<Expr>),
    Range {
        low: Box<Expr>,
        high: Option<Box<Expr>>,
        step: Option<Box<Expr>>,
    },
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Find(Pattern, Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Item>),
    Index(Box<Expr>, Vec<Expr>),
    Field(Box<Expr>, Name),
}

impl StatementKind {
    /// Whether the students see it on a sheet, where `{{…}}` in its `##` lines stands for a value.
    pub fn is_handed_out(&self) -> bool {
        matches!(self, StatementKind::Ask(_) | StatementKind::Figure(_))
    }
}

impl Clause {
    /// The first move in it that is open to both players.
    pub fn shared_move(&self) -> Option<&Clause> {
        match &self.kind {
            ClauseKind::Move { .. } => Some(self),
            ClauseKind::Branch {
                then, otherwise, ..
            } => then.iter().chain(otherwise).find_map(Clause::shared_move),
            _ => None,
        }
    }
}

impl Expr {
    pub fn as_name(&self) -> Option<&str> {
        matches!(self.kind, ExprKind::Name).then(|| self.span.text())
    }

    pub fn ungrouped(&self) -> &Expr {
        match &self.kind {
            ExprKind::Group(inner) => inner.ungrouped(),
            _ => self,
        }
    }

    /// Whether this expression, or one inside it, passes the test.
    pub fn contains(&self, test: &impl Fn(&Expr) -> bool) -> bool {
        test(self)
            || self
                .kind
                .children()
                .iter()
                .any(|child| child.contains(test))
    }
}

impl ExprKind {
    pub fn children(&self) -> Vec<&Expr> {
        use ExprKind::*;
        match self {
            Number(_) | BigNumber(_) | Code | Board | Graph(_) | Name | Ups(_) | Star(None) => {
                vec![]
            }
            Form(sides) => sides.iter().flatten().collect(),
            Star(Some(a)) | Switch(a) => vec![a],
            Infinite(a) | Group(a) | Negate(a) | Not(a) | Is(a, _) | Field(a, _) => vec![a],
            Arithmetic(_, a, b) | Logic(_, a, b) | Except(a, b) | Find(_, a, b) => vec![a, b],
            If(a, b, c) => vec![a, b, c],
            Collection(_, items) => items.iter().collect(),
            Comprehension(_, head, steps) => led_by(head, steps.iter().map(Step::expr)),
            Compare(first, rest) => led_by(first, rest.iter().map(|(_, side)| side)),
            Range { low, high, step } => led_by(low, high.iter().chain(step).map(|e| &**e)),
            Call(callee, items) => led_by(callee, items.iter().map(|item| &item.value)),
            Index(base, items) => led_by(base, items.iter()),
        }
    }
}

fn led_by<'a>(first: &'a Expr, rest: impl Iterator<Item = &'a Expr>) -> Vec<&'a Expr> {
    std::iter::once(first).chain(rest).collect()
}

impl Step {
    pub fn expr(&self) -> &Expr {
        match self {
            Step::For(_, expr) | Step::If(expr) => expr,
        }
    }
}
