//! A comprehension as cases: conditions whose solutions are the ways through its loops.

use itertools::Itertools;

use super::lower::Lowering;
use super::symbol::{Env, Sym, not_linear};
use super::{Atom, Cond, Lowered, Term, Var};
use crate::casts::Truncate;
use crate::error::Result;
use crate::eval::{Evaluator, Frame, Loop};
use crate::ir::{Expr, ExprKind, Fold, Pattern, Slot, Step};

/// Some of a comprehension's values: one for each solution of `cond`.
#[derive(Clone)]
pub struct Case {
    pub vars: Vec<Var>,
    /// How many of them belong to loops. Those fix the others.
    pub loops: usize,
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

/// The terms that the condition needs to be at least 0.
fn comparisons(cond: &Cond) -> Vec<Term> {
    let conjuncts = cond.clone().conjuncts().into_iter();
    conjuncts
        .flat_map(|cond| match cond {
            Cond::AtLeastZero(term) => vec![term],
            Cond::Zero(term) => vec![-term.clone(), term],
            _ => Vec::new(),
        })
        .collect()
}

impl Case {
    /// Whether some value meets the condition, if only a few need trying. Past those, the slope of some comparison makes it false.
    pub fn is_met_early(&self) -> Option<bool> {
        let [var] = self.vars[..] else { return None };
        let cond = self.cond.with(var, &Term::var(0));
        let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
        for (slope, _, most) in comparisons(&cond).iter().filter_map(envelope) {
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

    /// For each variable, a least and a greatest value, as far as the linear comparisons show them.
    pub fn bounds(&self) -> Option<Vec<(i64, i64)>> {
        let comparisons = comparisons(&self.cond);
        let mut ends: Vec<[Option<i128>; 2]> = vec![[None; 2]; self.vars.len()];
        for (_, term) in itertools::iproduct!(0..=self.vars.len(), &comparisons) {
            for (place, &var) in self.vars.iter().enumerate() {
                let Some((slope, rest)) = term.split(var).filter(|(slope, _)| *slope != 0) else {
                    continue;
                };
                let most = rest
                    .parts
                    .iter()
                    .try_fold(rest.constant, |most, (atom, times)| {
                        let other = self
                            .vars
                            .iter()
                            .position(|&other| *atom == Atom::Var(other))?;
                        most.checked_add(ends[other][usize::from(*times > 0)]?.checked_mul(*times)?)
                    });
                let [low, high] = &mut ends[place];
                match most.map(|most| most.div_euclid(slope.abs())) {
                    Some(room) if slope > 0 => *low = (*low).max(Some(-room)),
                    Some(room) => *high = Some(high.map_or(room, |high| high.min(room))),
                    None => {}
                }
            }
        }
        ends.into_iter()
            .map(|[low, high]| Some((low?.try_into().ok()?, high?.try_into().ok()?)))
            .collect()
    }

    /// The same with the variables 0, 1 and so on, as `eval` needs them. It must have no quantifier.
    pub fn renumbered(&self) -> Case {
        let place = |var: Var| {
            self.vars
                .iter()
                .zip(0..)
                .find(|(own, _)| **own == var)
                .map(|(_, place)| Term::var(place))
        };
        Case {
            vars: (0..).take(self.vars.len()).collect(),
            loops: self.loops,
            cond: self.cond.substitute(&place),
            value: self.value.as_ref().map(|value| value.substitute(&place)),
        }
    }

    /// Turns `n mod 1009 == 7` into a count of steps, which spares an automaton the remainders.
    pub fn stepped(self) -> Case {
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
            ..self.clone()
        }
    }
}

/// What a loop's name holds, by places among the variables of a case.
pub enum Binding {
    Number(usize),
    List(Vec<usize>),
}

impl Lowering<'_> {
    /// Adds the cases of a fold's value. A sum of sums or counts is one longer loop.
    pub(super) fn cases_of(
        &mut self,
        fold: Option<Fold>,
        expr: &Expr,
        env: &mut Env,
        cases: &mut Vec<Case>,
    ) -> Result<()> {
        match &expr.kind {
            ExprKind::Fold(inner @ (Fold::Sum | Fold::Count), code)
                if fold == Some(Fold::Sum) && self.bag.is_none() =>
            {
                return self.walk(&code.steps, false, env, &mut |lowering, env| {
                    lowering.cases_of(Some(*inner), &code.value, env, cases)
                });
            }
            ExprKind::Call(callee, arguments)
                if fold == Some(Fold::Sum)
                    && let callee = self.lower(callee, env)?
                    && callee.is_function() =>
            {
                return self.inline(&callee, arguments, env, |lowering, body, inner| {
                    lowering.cases_of(fold, body, inner, cases)
                });
            }
            _ => {}
        }
        let value = self.lower(expr, env)?;
        let (counts, number) = match (fold, value.cond()) {
            (Some(Fold::All), truth) => (!truth?, None),
            (Some(Fold::Any), truth) => (truth?, None),
            (Some(Fold::Count), Ok(truth)) => (truth, Some(Term::constant(1))),
            _ if matches!(value, Sym::Choice(..)) => return Err(not_linear()),
            (Some(Fold::Count), _) => (Cond::Const(true), Some(Term::constant(1))),
            (None, _) => (Cond::Const(true), value.as_whole()),
            _ => (
                Cond::Const(true),
                Some(value.as_whole().ok_or_else(not_linear)?),
            ),
        };
        let (defined, cond) = self.with_definitions(
            &self.vars,
            Cond::all(self.path.iter().cloned().chain([counts])),
            number.as_ref(),
        )?;
        let (shown, hidden) = defined.into_iter().partition::<Vec<_>, _>(|&var| {
            number.as_ref().is_some_and(|number| number.mentions(var))
        });
        let (loops, vars) = (self.vars.len(), [self.vars.clone(), shown].concat());
        cases.push(Case {
            vars,
            loops,
            cond: Cond::exists(hidden, cond),
            value: number,
        });
        Ok(())
    }
}

impl Lowered<Vec<Case>> {
    /// The values that a fold takes in; for `all` and `any`, those that decide it. Each that `count` counts is a 1.
    pub fn scan(
        evaluator: Evaluator,
        Loop {
            fold, code, frame, ..
        }: &Loop,
    ) -> Result<Self> {
        Lowering::new(evaluator, 0).finish(|lowering| {
            let (mut cases, is_quantifier) =
                (Vec::new(), matches!(fold, Some(Fold::All | Fold::Any)));
            lowering.each_once = !is_quantifier && !matches!(fold, Some(Fold::Min | Fold::Max));
            lowering.definitions = Some(Vec::new());
            lowering.walk(
                &code.steps,
                is_quantifier || fold.is_none(),
                &mut Env::new((*frame).clone()),
                &mut |lowering, env| lowering.cases_of(*fold, &code.value, env, &mut cases),
            )?;
            Ok(cases)
        })
    }
}

impl Lowered<(Case, Vec<(Slot, Binding)>)> {
    /// Some steps as a single case, with what their variables hold. The loops run in the order of its variables.
    pub fn steps(evaluator: Evaluator, steps: &[Step], frame: &Frame) -> Result<Self> {
        Lowering::new(evaluator, 0).finish(|lowering| {
            let mut found = Vec::new();
            lowering.each_once = true;
            lowering.walk(
                steps,
                false,
                &mut Env::new(frame.clone()),
                &mut |lowering, env| {
                    let place = |symbol: &Sym| {
                        lowering
                            .vars
                            .iter()
                            .position(|&var| symbol.as_whole() == Some(Term::var(var)))
                    };
                    let binding = |slot: Slot| {
                        let symbol = env.symbol(slot).ok()?;
                        let list = || {
                            symbol
                                .as_list()?
                                .iter()
                                .map(place)
                                .collect::<Option<_>>()
                                .map(Binding::List)
                        };
                        Some((slot, place(&symbol).map(Binding::Number).or_else(list)?))
                    };
                    let slots = steps
                        .iter()
                        .filter_map(Step::pattern)
                        .flat_map(Pattern::variables)
                        .map(|(slot, _)| slot);
                    let case = Case {
                        vars: lowering.vars.clone(),
                        loops: lowering.vars.len(),
                        cond: Cond::all(lowering.path.clone()),
                        value: None,
                    };
                    found.push((
                        case,
                        slots
                            .map(binding)
                            .collect::<Option<_>>()
                            .ok_or_else(not_linear)?,
                    ));
                    Ok(())
                },
            )?;
            found.into_iter().exactly_one().map_err(|_| not_linear())
        })
    }
}
