//! The working behind a canonical form, a sum, a comparison or a temperature, and behind who wins where there is no value.

use itertools::Itertools;

use super::analyst::Analyst;
use super::{Concern, Engine, evaluated, moves};
use crate::answer::{
    AdditionRule, Consequence, Corner, Figure, FormStep, Section, Shape, Thermograph, ValueWorking,
    WrittenSides,
};
use crate::canonical::{Algebra, Canonical, Dyadic, Sides, Simplification};
use crate::effort;
use crate::error::{Result, unless_faulty};
use crate::eval::{Evaluator, Frame};
use crate::ir::{Expr, ExprKind, Position, Primitive, Question, Value, ValueFunction};
use crate::operators::{Arithmetic, Relation};
use crate::theory::{Outcome, Player};

/// In the short working and in the full one: each player's moves, the positions of a ladder, and the bytes of a value.
const MOST_MOVES: [usize; 2] = [12, 10_000];
const MOST_RUNGS: [usize; 2] = [12, 2_000];
const LONGEST_VALUE: [usize; 2] = [120, crate::limits::PRINTED_VALUE];

/// An expression about values, whose working is to be shown.
pub struct ValueQuestion {
    text: String,
    value: Value,
    kind: Kind,
}

enum Kind {
    Form(Sides),
    Sum([Canonical; 2]),
    Comparison([Position; 2]),
    Thermograph(Canonical),
}

/// `None` unless one of the two is a value. For `value(p)`, it is `p` that gets played.
fn compared(
    evaluator: &mut Evaluator,
    sides: [&Expr; 2],
    frame: &mut Frame,
    is_about_values: bool,
) -> Result<Option<Kind>> {
    let values = [
        evaluator.eval(sides[0], frame)?,
        evaluator.eval(sides[1], frame)?,
    ];
    if !is_about_values
        && !values
            .iter()
            .any(|value| matches!(value, Value::Canonical(_)))
    {
        return Ok(None);
    }
    let mut position = |place: usize| match (&sides[place].kind, &values[place]) {
        (ExprKind::Ask(Question::Canonical, arguments, current), _) => {
            evaluator.asked_about(arguments, current.as_deref(), frame)
        }
        (_, Value::Position(position)) => Ok((**position).clone()),
        (_, value) => Position::of_value(value.canonical()?, evaluator.budget),
    };
    Ok(Some(Kind::Comparison([position(0)?, position(1)?])))
}

impl ValueQuestion {
    pub fn of(
        evaluator: &mut Evaluator,
        expr: &Expr,
        frame: &mut Frame,
    ) -> Result<Option<ValueQuestion>> {
        let kind = match &expr.kind {
            ExprKind::Builtin(builtin, arguments)
                if let Primitive::OfValues(function) = builtin.primitive() =>
            {
                let values: Vec<Value> = arguments
                    .values()
                    .map(|argument| evaluator.eval(argument, frame))
                    .try_collect()?;
                match (function, &arguments.positional[..]) {
                    (ValueFunction::Form, _) => Some(Kind::Form(evaluator.written_sides(&values)?)),
                    (ValueFunction::Thermal, _) => {
                        Some(Kind::Thermograph(evaluator.canonical(&values[0])?))
                    }
                    (ValueFunction::Confused, [left, right]) => {
                        compared(evaluator, [left, right], frame, true)?
                    }
                    _ => None,
                }
            }
            ExprKind::Compare(left, rest, _)
                if let [(relation, right)] = &rest[..]
                    && !matches!(relation, Relation::In | Relation::NotIn | Relation::Divides) =>
            {
                compared(evaluator, [left, right], frame, false)?
            }
            ExprKind::Arithmetic(
                operator @ (Arithmetic::Add | Arithmetic::Subtract),
                left,
                right,
            ) if matches!(evaluator.eval(expr, frame)?, Value::Canonical(_)) => {
                let (left, mut right) = (
                    evaluator.eval(left, frame)?.canonical()?,
                    evaluator.eval(right, frame)?.canonical()?,
                );
                if *operator == Arithmetic::Subtract {
                    right = Algebra::with(evaluator.budget, |algebra| algebra.negate(&right))?;
                }
                Some(Kind::Sum([left, right]))
            }
            _ => None,
        };
        kind.map(|kind| {
            Ok(ValueQuestion {
                text: expr.span.one_line(),
                value: evaluator.eval(expr, frame)?,
                kind,
            })
        })
        .transpose()
    }
}

pub struct ValueExplainer<'e> {
    engine: &'e mut Engine,
    /// 1 for the full working.
    length: usize,
    sections: Vec<Section>,
}

impl Concern for ValueExplainer<'_> {
    fn engine(&mut self) -> &mut Engine {
        self.engine
    }
}

impl ValueExplainer<'_> {
    pub fn new(engine: &mut Engine, is_full: bool) -> ValueExplainer<'_> {
        ValueExplainer {
            engine,
            length: usize::from(is_full),
            sections: Vec::new(),
        }
    }

    pub fn question(mut self, question: &ValueQuestion) -> Result<ValueWorking> {
        match &question.kind {
            Kind::Form(sides) => self.form(sides.clone())?,
            Kind::Sum(terms) => self.addition(terms)?,
            Kind::Comparison(sides) => self.comparison(sides)?,
            Kind::Thermograph(value) => self.thermograph(value)?,
        }
        Ok(ValueWorking {
            text: question.text.clone(),
            value: Some(evaluated(&question.value)),
            report: None,
            sections: self.sections,
        })
    }

    /// For a position that is not ordinary.
    pub fn position(mut self, position: &Position) -> Result<ValueWorking> {
        let report = Analyst::new(self.engine).report(position)?;
        self.optional(|explainer| explainer.ladder(position))?;
        match report
            .sides
            .as_ref()
            .is_some_and(|sides| sides.value.is_some())
        {
            true => {
                self.optional(|explainer| explainer.value(position))?;
                let value = self.engine.canonical(position)?;
                self.sections.push(Section::Sign {
                    value: self.written(&value),
                    outcome: report.outcome,
                });
            }
            false if report.ending.is_none() => self.starts(position, report.sides.is_some())?,
            false => {}
        }
        Ok(ValueWorking {
            text: report.position.clone(),
            value: None,
            report: Some(report),
            sections: self.sections,
        })
    }

    fn optional(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        unless_faulty(self.if_in_reach(effort::WORKING << (4 + 3 * self.length), work)).map(drop)
    }

    fn written(&self, value: &Canonical) -> String {
        value.shortened(LONGEST_VALUE[self.length])
    }

    fn all_written(&self, values: &[Canonical]) -> Vec<String> {
        values.iter().map(|value| self.written(value)).collect()
    }

    fn written_sides(&self, sides: &Sides) -> WrittenSides {
        sides.each_ref().map(|side| self.all_written(side))
    }

    fn ladder(&mut self, position: &Position) -> Result<()> {
        let most = MOST_RUNGS[self.length];
        if position.parts.len() == 1 && position.as_value().is_none() {
            let reached = moves::positions(position, most, &self.engine.budget)?;
            if (3..=most).contains(&reached.len()) {
                self.sections.push(Section::Ladder(super::reached_outcomes(
                    self.engine,
                    position.to_string(),
                    reached,
                )?));
            }
        }
        Ok(())
    }

    fn value(&mut self, position: &Position) -> Result<()> {
        let budget = self.engine.budget.clone();
        let pieces: Vec<_> = position
            .parts
            .iter()
            .map(|part| self.engine.pieces(part))
            .flatten_ok()
            .try_collect()?;
        let parts = pieces
            .into_iter()
            .filter(|part| !part.is_spent)
            .map(|part| Position::single(part, false))
            .collect_vec();
        if parts.len() < 2 {
            return self.value_from_options(position);
        }
        let needs_working =
            |part: &&Position| part.as_value().is_none() && part.nature().is_partizan;
        for part in parts
            .iter()
            .unique()
            .filter(needs_working)
            .take(MOST_MOVES[self.length] / 3)
        {
            budget.attempt(effort::WORKING << 3, || self.value_from_options(part))?;
        }
        let values: Vec<Canonical> = parts
            .iter()
            .map(|part| self.engine.canonical(part))
            .try_collect()?;
        let total = self.engine.canonical(position)?;
        let parts = parts
            .iter()
            .map(Position::to_string)
            .zip(self.all_written(&values))
            .collect();
        self.sections.push(Section::Parts {
            parts,
            total: self.written(&total),
        });
        Ok(())
    }

    fn value_from_options(&mut self, position: &Position) -> Result<()> {
        let (mut sides, mut shown, mut is_cut, most) =
            (Sides::default(), Vec::new(), false, MOST_MOVES[self.length]);
        for player in Player::BOTH {
            let from = position.with_mover(player);
            let (all, side, before) = (
                moves::moves(&from, usize::MAX, &self.engine.budget)?.0,
                &mut sides[player.index()],
                shown.len(),
            );
            for played in &all {
                let value = self.engine.canonical(&played.to)?;
                // Where not all fit, one move to each value says the most.
                if (all.len() <= most || !side.contains(&value)) && shown.len() - before < most {
                    shown.push((played.shown(&from), self.written(&value)));
                }
                side.push(value);
            }
            is_cut |= shown.len() - before < all.len();
        }
        self.sections
            .extend(position.as_value().is_none().then(|| Section::Options {
                position: position.to_string(),
                moves: shown,
                is_cut,
            }));
        self.form(sides)
    }

    fn form(&mut self, sides: Sides) -> Result<()> {
        let sides = sides.map(|side| side.into_iter().unique().collect_vec());
        let (steps, value) = Algebra::with(&self.engine.budget, |algebra| {
            Ok((
                algebra.simplifications(sides.clone())?,
                algebra.form(sides.clone())?,
            ))
        })?;
        let step = |step: &Simplification| match step {
            Simplification::Dominated(player, pairs) => FormStep::Dominated(
                *player,
                pairs
                    .iter()
                    .map(|pair| pair.each_ref().map(|value| self.written(value)))
                    .collect(),
            ),
            Simplification::Reversed {
                player,
                option,
                through,
                replacements,
            } => FormStep::Reversed {
                player: *player,
                option: self.written(option),
                through: self.written(through),
                replacements: self.all_written(replacements),
            },
            Simplification::Simplest => FormStep::Simplest,
        };
        let steps = steps
            .iter()
            .map(|(own, left)| (step(own), self.written_sides(left)))
            .collect();
        self.sections.push(Section::Form {
            sides: self.written_sides(&sides),
            steps,
            value: self.written(&value),
        });
        Ok(())
    }

    fn addition(&mut self, [one, other]: &[Canonical; 2]) -> Result<()> {
        let rule = match (
            one.simple().and(other.simple()),
            one.number().or(other.number()),
        ) {
            (Some(_), _) => AdditionRule::Termwise,
            (_, Some(_)) => AdditionRule::Translation,
            _ => AdditionRule::MoveInEither,
        };
        self.sections.push(Section::Addition {
            terms: [one, other].map(|term| self.written(term)),
            rule,
        });
        match rule {
            AdditionRule::Termwise => Ok(()),
            _ => self.form(Algebra::with(&self.engine.budget, |algebra| {
                algebra.options_of_sum(one, other)
            })?),
        }
    }

    fn comparison(&mut self, [left, right]: &[Position; 2]) -> Result<()> {
        let (mut difference, sides) = (left.clone(), [left, right].map(Position::to_string));
        difference.add(&right.negated(&self.engine.budget)?)?;
        if difference.parts.len() > 1 {
            difference
                .parts
                .retain(|part| part.as_value().is_none_or(|value| !value.is_zero()));
        }
        self.sections.push(Section::Difference {
            sides: sides.clone(),
            difference: difference.to_string(),
        });
        self.starts(&difference, true)?;
        self.sections.push(Section::Order {
            sides,
            outcome: self.engine.outcome(&difference)?,
        });
        Ok(())
    }

    fn starts(&mut self, position: &Position, has_sides: bool) -> Result<()> {
        for mover in Player::BOTH.into_iter().take(1 + usize::from(has_sides)) {
            self.optional(|explainer| {
                explainer.start(&position.with_mover(has_sides.then_some(mover)))
            })?;
        }
        Ok(())
    }

    fn start(&mut self, from: &Position) -> Result<()> {
        let mut analyst = Analyst::new(self.engine);
        let outcome = analyst.outcome(from)?;
        let (played, is_complete) = match outcome {
            Outcome::N => (Vec::from_iter(analyst.best_move(from)?), true),
            _ => moves::moves(from, MOST_MOVES[self.length], &analyst.engine.budget)?,
        };
        let mut moves = Vec::new();
        for played in played {
            let after = analyst.outcome(&played.to)?;
            let reply = (after == Outcome::N)
                .then(|| analyst.best_move(&played.to))
                .transpose()?
                .flatten();
            moves.push(Consequence {
                played: played.shown(from),
                outcome: after,
                reply: reply.map(|reply| reply.shown(&played.to)),
            });
        }
        self.sections.push(Section::Start {
            mover: from.mover,
            outcome,
            moves,
            is_cut: !is_complete,
        });
        Ok(())
    }

    fn thermograph(&mut self, value: &Canonical) -> Result<()> {
        let found = Algebra::with(&self.engine.budget, |algebra| algebra.thermograph(value))?;
        let both = |number: Dyadic| (number.approximately(), number.to_string());
        let walls = Player::BOTH.map(|player| {
            found
                .wall(player)
                .into_iter()
                .map(|(tax, stop)| Corner {
                    tax: both(tax),
                    stop: both(stop),
                })
                .collect()
        });
        let shape = Shape::Thermograph(Thermograph {
            walls,
            temperature: found.temperature.to_string(),
        });
        self.sections.push(Section::Thermograph {
            value: self.written(value),
            figure: Figure {
                label: String::new(),
                shape,
            },
        });
        Ok(())
    }
}
