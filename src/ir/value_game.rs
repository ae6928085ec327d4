//! A value as a part of a position. It is played as its canonical form, by rules like any others.

use std::rc::Rc;

use super::{
    Arguments, Builtin, Clause, ClauseStep, Declared, Expr, ExprKind, FIRST_FREE_SLOT, Family,
    Instance, Layout, Objects, Part, Pattern, Position, Rules, Step, Target, Value, Wording,
};
use crate::budget::Budget;
use crate::canonical::{Algebra, Canonical};
use crate::error::Result;
use crate::operators::FieldKind;
use crate::source::{Source, Span};
use crate::theory::Player;

thread_local! {
    /// One for the thread, so that equal values are equal parts.
    static GAME: Rc<Instance> = game();
}

fn game() -> Rc<Instance> {
    let (span, own, option) = (
        Span::new(&Source::new("a value", ""), 0..0),
        FIRST_FREE_SLOT,
        FIRST_FREE_SLOT + 1,
    );
    let expr = |kind| Expr {
        kind,
        span: span.clone(),
    };
    let clause = |player: Player| {
        let positional = vec![
            expr(ExprKind::Local(own)),
            expr(ExprKind::Constant(player.into())),
        ];
        let function = Builtin::named("a value's options").expect("this function is built in");
        let options = expr(ExprKind::Builtin(
            function,
            Arguments {
                positional,
                named: Vec::new(),
            },
        ));
        Clause {
            owner: Some(player),
            steps: vec![ClauseStep::Plain(Step::For(
                Pattern::Slot(option, span.clone()),
                Rc::new(options),
            ))],
            target: Target::Numbers(vec![expr(ExprKind::Local(option))]),
            wording: Wording::Variables(Vec::new()),
            called: None,
            span: span.clone(),
        }
    };
    let field = Declared {
        name: "value".to_string(),
        slot: own,
        kind: FieldKind::Value,
        takes_rest: false,
        default: None,
    };
    let (family, text) = (
        Family::new("value"),
        "## A value is played as its canonical form: each player moves to one of their options.",
    );
    family.define(Rules {
        layout: Layout::Objects(Objects::default(), false),
        clauses: Player::BOTH.map(clause).into(),
        ..Rules::new(Vec::new(), vec![field], text.to_string(), Vec::new())
    });
    family.instance(Vec::new()).expect("it has been defined")
}

impl Part {
    pub fn of_value(value: Canonical, budget: &Budget) -> Result<Part> {
        let (game, is_zero) = (GAME.with(Rc::clone), value.is_zero());
        let objects = game.rules.layout.objects().expect("a value is an object");
        let mut part = Part::new(&game, &[objects.number(&Value::Canonical(value), budget)?]);
        part.is_spent = is_zero;
        Ok(part)
    }

    /// With the players' parts exchanged.
    pub fn negated(&self, budget: &Budget) -> Result<Part> {
        match self.as_value() {
            Some(value) => Part::of_value(
                Algebra::with(budget, |algebra| algebra.negate(value))?,
                budget,
            ),
            None => {
                let mut part = self.clone();
                part.game = self.game.negative();
                Ok(part)
            }
        }
    }
}

impl Position {
    pub fn of_value(value: Canonical, budget: &Budget) -> Result<Position> {
        Part::of_value(value, budget).map(|part| Position::single(part, false))
    }

    /// If it is nothing but one value.
    pub fn as_value(&self) -> Option<&Canonical> {
        match &self.parts[..] {
            [only] => only.as_value(),
            _ => None,
        }
    }

    pub fn negated(&self, budget: &Budget) -> Result<Position> {
        let parts = self
            .parts
            .iter()
            .map(|part| part.negated(budget))
            .collect::<Result<_>>()?;
        Ok(Position { parts, ..*self })
    }

    /// Frees the values that nothing holds any more.
    pub fn release_values() {
        let _ = GAME.try_with(|game| game.rules.layout.objects().map(Objects::release_unused));
        crate::canonical::release_unused();
    }
}
