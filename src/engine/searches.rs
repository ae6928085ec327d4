//! The working behind `find`: an equation solved, a formula applied, or else the candidates in turn.

use std::rc::Rc;

use itertools::Itertools;

use super::{Concern, Engine, evaluated, explain, pairs};
use crate::answer::{Body, Calculation, Outcome, Steps};
use crate::effort;
use crate::error::{At, Result};
use crate::eval::{Evaluator, Frame, GO_ON, STOP, store};
use crate::ir::{
    Comprehension, Expr, ExprKind, Function, Pattern, Position, Question, Step, Value,
};
use crate::operators::Relation;
use crate::prove::Subject;
use crate::solve::Want;

/// How many candidates are shown, in the short working and in the full one.
const MOST_TRIES: [usize; 2] = [12, 10_000];

/// A `find`, which may be the body of the user's function.
pub struct Search {
    text: String,
    code: Rc<Comprehension>,
    frame: Frame,
    found: Value,
}

impl Search {
    pub fn of(evaluator: &mut Evaluator, expr: &Expr, frame: &mut Frame) -> Result<Option<Search>> {
        let (code, mut own) = match &expr.kind {
            ExprKind::Find(code) => (code.clone(), frame.clone()),
            ExprKind::Call(callee, arguments)
                if let ExprKind::Constant(Value::Function(function)) = &callee.kind
                    && let Function::Defined(code, captured) = &**function
                    && let ExprKind::Find(search) = &code.body.kind
                    && let Some(arguments) = code.in_order(arguments) =>
            {
                let mut own = captured.clone();
                store(&mut own, code.own_slot, Value::Function(function.clone()));
                for ((_, slot), argument) in code.parameters.iter().zip(arguments) {
                    store(&mut own, *slot, evaluator.eval(argument, frame)?);
                }
                (search.clone(), own)
            }
            _ => return Ok(None),
        };
        let found = evaluator.eval(expr, frame)?;
        let Some(pattern) = code.steps[0].pattern() else {
            return Ok(None);
        };
        evaluator.bind(pattern, found.clone(), &mut own)?;
        Ok(Some(Search {
            text: expr.span.one_line(),
            code,
            frame: own,
            found,
        }))
    }

    fn condition(&self) -> &Expr {
        self.code.steps[1].expr()
    }

    /// Goes through the first candidates.
    fn each(
        &self,
        evaluator: &mut Evaluator,
        mut visit: impl FnMut(&mut Evaluator, &mut Frame) -> Result<bool>,
    ) -> Result<()> {
        let Step::For(pattern, source) = &self.code.steps[0] else {
            unreachable!("a comprehension starts with `for`")
        };
        let mut frame = self.frame.clone();
        let candidates = evaluator.eval(source, &mut frame)?;
        evaluator
            .each(&candidates, &mut |evaluator, candidate| {
                evaluator.bind(pattern, candidate, &mut frame)?;
                if visit(evaluator, &mut frame)? {
                    GO_ON
                } else {
                    STOP
                }
            })
            .map(drop)
    }

    /// The unknown stands once, as an operand of a nim-sum.
    fn equation(&self, evaluator: &mut Evaluator) -> Result<Option<Steps>> {
        let (ExprKind::Compare(left, rest, _), Some(Pattern::Slot(slot, name))) =
            (&self.condition().kind, self.code.steps[0].pattern())
        else {
            return Ok(None);
        };
        let [(Relation::Equal, right)] = &rest[..] else {
            return Ok(None);
        };
        let is_unknown = |expr: &Expr| matches!(expr.kind, ExprKind::Local(own) if own == *slot);
        let mut sides = [left.nim_sum_operands(), right.nim_sum_operands()];
        sides.sort_by_key(|side| !side.iter().any(|operand| is_unknown(operand)));
        let Some(place) = sides[0]
            .iter()
            .position(|operand| is_unknown(operand))
            .filter(|_| sides[0].len() > 1)
        else {
            return Ok(None);
        };
        sides[0].remove(place);
        if sides
            .iter()
            .flatten()
            .any(|operand| holds(operand, &is_unknown))
        {
            return Ok(None);
        }
        let frame = &mut self.frame.clone();
        let [beside, opposite] = sides.map(|side| {
            side.into_iter()
                .map(|operand| evaluator.eval(operand, frame)?.int())
                .collect::<Result<Vec<_>>>()
                .ok()
        });
        Ok(beside
            .zip(opposite)
            .map(|(beside, opposite)| Steps::Equation {
                unknown: name.text().to_string(),
                beside,
                opposite,
            }))
    }

    /// The position that was found to be P, and the one that some other candidate gives.
    fn positions(&self, evaluator: &mut Evaluator) -> Result<Option<[Position; 2]>> {
        let ExprKind::Ask(Question::Is(Outcome::P), arguments, current) = &self.condition().kind
        else {
            return Ok(None);
        };
        let (found, mut other) = (
            evaluator.asked_about(arguments, current.as_deref(), &mut self.frame.clone())?,
            None,
        );
        self.each(evaluator, |evaluator, frame| {
            other = Some(evaluator.asked_about(arguments, current.as_deref(), frame)?)
                .filter(|position| *position != found);
            Ok(other.is_none())
        })?;
        Ok(other.map(|other| [found, other]))
    }

    fn tries(&self, evaluator: &mut Evaluator, most: usize) -> Result<Steps> {
        let sides = match &self.condition().kind {
            ExprKind::Compare(left, rest, _) => std::iter::once(&**left)
                .chain(rest.iter().map(|(_, side)| side))
                .collect(),
            ExprKind::Is(number, _) => vec![&**number],
            _ => Vec::new(),
        };
        let shown = sides.into_iter().filter(|side| {
            !matches!(
                side.kind,
                ExprKind::Constant(_) | ExprKind::Local(_) | ExprKind::Range { .. }
            )
        });
        let columns = std::iter::once(&*self.code.value)
            .chain(shown)
            .chain([self.condition()])
            .collect_vec();
        // A side that the condition never reaches may have no value.
        let row = |evaluator: &mut Evaluator, frame: &mut Frame| {
            let cell = |column: &&Expr| match evaluator.eval(column, frame) {
                Err(error) if error.is_fault() => Ok(String::new()),
                value => value.map(|value| value.brief().trim_matches('`').to_string()),
            };
            columns.iter().map(cell).collect::<Result<Vec<_>>>()
        };
        let (mut rows, mut is_cut) = (Vec::new(), false);
        self.each(evaluator, |evaluator, frame| {
            let is_found = evaluator.holds(self.condition(), frame)?;
            is_cut = !is_found && rows.len() == most;
            rows.extend(
                (!is_found && !is_cut)
                    .then(|| row(evaluator, frame))
                    .transpose()?,
            );
            Ok(!is_found && !is_cut)
        })?;
        rows.push(row(evaluator, &mut self.frame.clone())?);
        Ok(Steps::Tries {
            condition: self.condition().span.one_line(),
            heading: columns
                .iter()
                .map(|column| column.span.one_line())
                .collect(),
            rows,
            is_cut,
        })
    }
}

fn holds(expr: &Expr, is_wanted: &dyn Fn(&Expr) -> bool) -> bool {
    is_wanted(expr)
        || expr
            .children()
            .into_iter()
            .any(|inner| holds(inner, is_wanted))
}

impl Concern for Engine {
    fn engine(&mut self) -> &mut Engine {
        self
    }
}

/// The candidates lie on one line, whose pair the formula gives.
fn on_a_line(engine: &mut Engine, search: &Search) -> Result<Option<Steps>> {
    let Some([found, other]) = engine.evaluate(|evaluator| search.positions(evaluator))? else {
        return Ok(None);
    };
    let ([own], [other], Some(known)) = (&found.parts[..], &other.parts[..], engine.pairs(&found)?)
    else {
        return Ok(None);
    };
    let (&[x, y], &[other_x, other_y]) = (&own.fields[..], &other.fields[..]) else {
        return Ok(None);
    };
    let names = Subject::of_parts(&found.parts, false).names();
    let shown = match (x - other_x, y - other_y) {
        (0, _) => vec![pairs::keeping(&known, 0, &names[0], x)?],
        (_, 0) => vec![pairs::keeping(&known, 1, &names[1], y)?],
        (across, down) if across == down => {
            pairs::differing(&known, i128::from(y) - i128::from(x))?
        }
        _ => return Ok(None),
    };
    Ok(Some(Steps::Pair(pairs::pairing(&known, shown))))
}

pub fn explain_search(engine: &mut Engine, search: &Search, is_full: bool) -> Result<Body> {
    if let Value::Position(position) = &search.found {
        engine.check_legal(position)?;
        return Ok(Body::Explanation(Box::new(explain(
            engine,
            position,
            Want::Outcome,
            is_full,
        )?)));
    }
    let steps = match engine.evaluate(|evaluator| search.equation(evaluator))? {
        Some(steps) => steps,
        None => match engine
            .if_in_reach(effort::TAUGHT_METHOD << 3, |engine| {
                on_a_line(engine, search)
            })?
            .flatten()
        {
            Some(steps) => steps,
            None => engine
                .evaluate(|evaluator| search.tries(evaluator, MOST_TRIES[usize::from(is_full)]))
                .at(&search.condition().span)?,
        },
    };
    Ok(Body::Calculation(Box::new(Calculation {
        text: search.text.clone(),
        value: evaluated(&search.found),
        steps,
    })))
}
