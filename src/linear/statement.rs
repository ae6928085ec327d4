//! Claims, `prove` statements and comprehensions as conditions.

use std::rc::Rc;

use super::lower::Lowering;
use super::real::Real;
use super::symbol::{Env, Sym, not_linear};
use super::{Atom, Cond, Irrational, Opened, Piece, Term, Var};
use crate::casts::{Narrow, Truncate};
use crate::error::Result;
use crate::eval::{Evaluator, Frame};
use crate::ir::{Comprehension, Fold, Instance, POSITION_SLOT, Proposition};

pub struct Lowered<T> {
    pub content: T,
    /// Where evaluating it meets an illegal position.
    pub illegal: Cond,
    /// Where evaluating it may fail in any other way.
    pub fault: Cond,
    /// The positions that it asks about, and whether they are played misère.
    pub asked: Vec<(Vec<Piece>, bool)>,
    pub opened: Option<Opened>,
}

/// Some of a comprehension's values: one for each solution of `cond`.
pub struct Case {
    pub vars: Vec<Var>,
    pub cond: Cond,
    /// Present if the value is a whole number.
    pub value: Option<Term>,
}

/// Within these, rounding moves an estimate by far less than the 1 that is allowed for it.
const LEAST_SLOPE: f64 = 1e-3;
const LARGEST_ESTIMATE: f64 = 1e6;
const MOST_TRIES: f64 = 4096.0;

/// A term in one variable lies between two lines: their slope, and their heights at 0.
fn envelope(term: &Term) -> Option<(f64, f64, f64)> {
    let scaled = |(slope, low, high): (f64, f64, f64), by: f64| {
        (
            slope * by,
            (low * by).min(high * by),
            (low * by).max(high * by),
        )
    };
    let floor = |(slope, low, high): (f64, f64, f64)| (slope, low - 1.0, high);
    let constant = term.constant as f64;
    term.parts
        .iter()
        .try_fold((0.0, constant, constant), |sum, (atom, times)| {
            let own = match atom {
                Atom::Var(_) => (1.0, 0.0, 0.0),
                Atom::Div(inner, divisor) => floor(scaled(envelope(inner)?, 1.0 / *divisor as f64)),
                Atom::Root(inner, radicand) => {
                    floor(scaled(envelope(inner)?, (*radicand as f64).sqrt()))
                }
                Atom::Mod(_, modulus) => (0.0, 0.0, *modulus as f64),
                _ => return None,
            };
            let (slope, low, high) = scaled(own, *times as f64);
            Some((sum.0 + slope, sum.1 + low, sum.2 + high)).filter(|_| {
                [slope, low, high]
                    .iter()
                    .all(|size| size.abs() < LARGEST_ESTIMATE)
            })
        })
}

impl Case {
    /// Whether some value meets the condition, if only a few need trying. Past those, the slope of some comparison makes it false.
    pub fn is_met_early(&self) -> Option<bool> {
        let [var] = self.vars[..] else { return None };
        let cond = self.cond.with(var, &Term::var(0));
        let comparisons = cond
            .clone()
            .conjuncts()
            .into_iter()
            .flat_map(|cond| match cond {
                Cond::AtLeastZero(term) => vec![term],
                Cond::Zero(term) => vec![-term.clone(), term],
                _ => Vec::new(),
            });
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for (slope, _, most) in comparisons.filter_map(|term| envelope(&term)) {
            if slope > LEAST_SLOPE {
                low = low.max(-most / slope - 1.0);
            } else if slope < -LEAST_SLOPE {
                high = high.min(-most / slope + 1.0);
            }
        }
        let is_near = |end: f64| end.abs() < LARGEST_ESTIMATE;
        if !(is_near(low) && is_near(high) && high - low < MOST_TRIES) {
            return None;
        }
        let mut truths = (low.floor().truncated::<i64>()..=high.ceil().truncated::<i64>())
            .map(|value| cond.eval(&[value]));
        truths
            .find(|truth| *truth != Some(false))
            .unwrap_or(Some(false))
    }

    /// Turns `n mod 1009 == 7` into a count of steps, which spares an automaton the remainders.
    fn stepped(self) -> Case {
        let conjuncts = self.cond.clone().conjuncts();
        let equations = conjuncts.iter().filter_map(|cond| match cond {
            Cond::Zero(term) => Some(term),
            _ => None,
        });
        let mut steps = equations.flat_map(|term| {
            self.vars
                .iter()
                .filter_map(|&var| Some((var, term.congruent(var)?)))
        });
        let Some((var, value)) = steps.next() else {
            return self;
        };
        let replace = |other: Var| (other == var).then(|| value.clone());
        Case {
            cond: self.cond.substitute(&replace),
            value: self.value.as_ref().map(|term| term.substitute(&replace)),
            vars: self.vars.clone(),
        }
    }
}

impl Lowering<'_> {
    fn finish<T>(mut self, work: impl Fn(&mut Self) -> Result<T>) -> Result<Lowered<T>> {
        let content = self.with_unrolling(work)?;
        let hazards = |illegal: bool| {
            let chosen = self
                .hazards
                .iter()
                .filter(|hazard| hazard.illegal == illegal);
            Cond::any(chosen.map(|hazard| {
                Cond::exists(hazard.vars.clone(), Cond::all(hazard.conditions.clone()))
            }))
        };
        Ok(Lowered {
            content,
            illegal: hazards(true),
            fault: hazards(false),
            asked: self.asked,
            opened: self.opened,
        })
    }
}

fn unknowns(proposition: &Proposition) -> Env {
    let mut env = Env::new(Frame::new());
    for (var, (_, slot)) in proposition.unknowns.iter().enumerate() {
        let number = match proposition.irrationals.contains(slot) {
            true => Real::from(Irrational::plain(var.narrow::<Var>())),
            false => Term::var(var.narrow::<Var>()).into(),
        };
        env.set(*slot, number.into());
    }
    env
}

impl Lowered<(Vec<Piece>, bool)> {
    /// A position in which some names range, and whether it is played misère.
    pub fn position(evaluator: Evaluator, position: &Proposition) -> Result<Self> {
        Lowering::new(evaluator, position.unknowns.len().narrow::<Var>()).finish(|lowering| {
            let (pieces, misere) = lowering
                .lower(&position.condition, &mut unknowns(position))?
                .as_position()
                .ok_or_else(not_linear)?;
            // A `require` that is not linear is left to the table to apply.
            for piece in &pieces {
                let legal = lowering.legality(piece).unwrap_or(Cond::Const(true));
                lowering.hazard(!legal, true);
            }
            Ok((pieces, misere))
        })
    }
}

impl Lowered<Cond> {
    /// The unknowns become the first variables.
    pub fn proposition(evaluator: Evaluator, proposition: &Proposition) -> Result<Lowered<Cond>> {
        Lowering::new(evaluator, proposition.unknowns.len().narrow::<Var>()).finish(|lowering| {
            lowering.is_statement = true;
            lowering.condition(&proposition.condition, &mut unknowns(proposition))
        })
    }

    /// The position's numbers become the first variables.
    pub fn claim(
        evaluator: Evaluator,
        game: &Rc<Instance>,
        arity: usize,
        index: usize,
    ) -> Result<Lowered<Cond>> {
        let piece = Piece::generic(game, arity);
        Lowering::new(evaluator, arity.narrow::<Var>()).finish(|lowering| {
            lowering.is_statement = true;
            let mut env = piece.env();
            env.set(
                POSITION_SLOT,
                Sym::Position(vec![piece.clone()], game.rules.misere),
            );
            let legal = lowering.legality(&piece)?;
            lowering.hazard(!legal.clone(), true);
            let holds = lowering.assuming(legal, |lowering| {
                lowering.condition(&game.rules.claims[index], &mut env)
            })?;
            Ok(holds.unwrap_or(Cond::Const(true)))
        })
    }
}

impl Lowered<Vec<Case>> {
    /// The values that `count` counts, that decide `all` or `any`, or with no fold that `find` may give.
    pub fn scan(
        evaluator: Evaluator,
        fold: Option<Fold>,
        code: &Comprehension,
        frame: &Frame,
    ) -> Result<Lowered<Vec<Case>>> {
        Lowering::new(evaluator, 0).finish(|lowering| {
            let mut cases = Vec::new();
            lowering.each_once = matches!(fold, None | Some(Fold::Count));
            lowering.walk(
                &code.steps,
                fold != Some(Fold::Count),
                &mut Env::new(frame.clone()),
                &mut |lowering, env| {
                    let value = lowering.lower(&code.value, env)?;
                    let counts = match (fold, value.cond()) {
                        (Some(Fold::All), truth) => !truth?,
                        (Some(Fold::Any), truth) | (Some(_), truth @ Ok(_)) => truth?,
                        _ if matches!(value, Sym::Choice(..)) => return Err(not_linear()),
                        _ => Cond::Const(true),
                    };
                    let cond = Cond::all(lowering.path.iter().cloned().chain([counts]));
                    cases.push(
                        Case {
                            vars: lowering.vars.clone(),
                            cond,
                            value: value.as_whole(),
                        }
                        .stepped(),
                    );
                    Ok(())
                },
            )?;
            Ok(cases)
        })
    }
}
