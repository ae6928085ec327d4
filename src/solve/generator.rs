//! Generating a position's options quickly: linear moves as runs, the rest by the evaluator.

use std::cell::RefCell;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::budget::Budget;
use crate::error::Result;
use crate::ir::eval::{Evaluator, Flow, GO_ON, STOP};
use crate::ir::{Instance, Part, Sequence};
use crate::linear::{Cond, Form, Move, Nest, Piece, Term};

pub type Numbers = SmallVec<[i64; 16]>;

/// `count` options. The first has the numbers `first`, and each later one adds `step`.
pub struct Run<'r> {
    /// The game of each part of the option, and how many of the numbers are its own.
    pub parts: &'r [(Rc<Instance>, usize)],
    pub first: &'r [i64],
    pub step: &'r [i64],
    pub count: u64,
}

impl Run<'_> {
    pub fn contains(&self, numbers: &[i64]) -> bool {
        let gaps = || {
            numbers
                .iter()
                .zip(self.first)
                .map(|(&number, &first)| i128::from(number) - i128::from(first))
        };
        let steps = || {
            self.step
                .iter()
                .map(|&step| i128::from(step))
                .chain(std::iter::repeat(0))
        };
        let turn = gaps()
            .zip(steps())
            .find_map(|(gap, step)| gap.checked_div(step))
            .unwrap_or(0);
        numbers.len() == self.first.len()
            && (0..self.count.into()).contains(&turn)
            && gaps().zip(steps()).all(|(gap, step)| gap == turn * step)
    }

    /// Visits the numbers of each option.
    #[inline]
    pub fn each(&self, mut visit: impl FnMut(&[i64]) -> Result<Flow>) -> Result<Flow> {
        if self.count == 1 {
            return visit(self.first);
        }
        let mut numbers = Numbers::from_slice(self.first);
        for _ in 0..self.count {
            if visit(&numbers)?.is_break() {
                return STOP;
            }
            numbers
                .iter_mut()
                .zip(self.step)
                .for_each(|(number, step)| *number = number.wrapping_add(*step));
        }
        GO_ON
    }
}

pub trait Visit: FnMut(&Run) -> Result<Flow> {}
impl<F: FnMut(&Run) -> Result<Flow>> Visit for F {}

pub struct Generator {
    game: Rc<Instance>,
    moves: Vec<Compiled>,
    /// Clauses that the evaluator runs.
    opaque: Vec<usize>,
    var_count: usize,
}

struct Compiled {
    nest: Nest,
    is_fault: bool,
    parts: Vec<(Rc<Instance>, usize)>,
    numbers: Vec<Term>,
    /// What the innermost loop adds to each number, if that loop can be one run.
    step: Option<Vec<i64>>,
    /// For each loop over a sequence, its members so far.
    members: Vec<RefCell<Vec<i64>>>,
}

/// `None` means that the linear form overflowed or met a fault, so the evaluator must decide.
type Progress = Result<Option<Flow>>;

impl Compiled {
    fn new(linear_move: &Move) -> Compiled {
        let nest = Nest::of(linear_move).expect("the moves of a form have bounded loops");
        let numbers: Vec<Term> = linear_move.target_terms().cloned().collect();
        let innermost = nest
            .loops
            .last()
            .filter(|inner| inner.filters.is_empty() && inner.sequence.is_none());
        let slopes = |var| {
            numbers
                .iter()
                .map(|number| number.split(var)?.0.try_into().ok())
                .collect()
        };
        let shape = |piece: &Piece| (piece.game.clone(), piece.fields.len());
        Compiled {
            step: innermost.and_then(|inner| slopes(inner.var)),
            members: vec![RefCell::default(); nest.loops.len()],
            is_fault: linear_move.target.is_none(),
            parts: linear_move.pieces().iter().map(shape).collect(),
            nest,
            numbers,
        }
    }

    fn run(
        &self,
        depth: usize,
        vars: &mut [i64],
        budget: &Budget,
        visit: &mut impl Visit,
    ) -> Progress {
        let Some(inner) = self.nest.loops.get(depth) else {
            return self.emit(vars, 1, visit);
        };
        let low = inner
            .lows
            .iter()
            .try_fold(i64::MIN, |low, term| Some(low.max(term.eval(vars)?)));
        let high = inner
            .highs
            .iter()
            .try_fold(i64::MAX, |high, term| Some(high.min(term.eval(vars)?)));
        let (Some(low), Some(high)) = (low, high) else {
            return Ok(None);
        };
        let var = inner.var as usize;
        if low > high {
            return GO_ON.map(Some);
        }
        if self.step.is_some() && depth + 1 == self.nest.loops.len() {
            vars[var] = high;
            if self
                .numbers
                .iter()
                .any(|number| number.eval(vars).is_none())
            {
                return Ok(None);
            }
            vars[var] = low;
            return self.emit(vars, high.abs_diff(low).saturating_add(1), visit);
        }
        let mut body = |value: i64| {
            budget.spend(12)?;
            vars[var] = value;
            match Cond::eval_all(&inner.filters, vars) {
                Some(true) => self.run(depth + 1, vars, budget, visit),
                skipped => Ok(skipped.map(|_| Flow::Continue(()))),
            }
        };
        let is_over = |progress: &Progress| !matches!(progress, Ok(Some(Flow::Continue(()))));
        let over = match inner.sequence {
            None => (low..=high).map(&mut body).find(is_over),
            Some(sequence) => {
                let mut members = self.members[depth].borrow_mut();
                list_up_to(&mut members, sequence, high, budget)?;
                let from = members.partition_point(|&member| member < low);
                members[from..]
                    .iter()
                    .copied()
                    .take_while(|&member| member <= high)
                    .map(&mut body)
                    .find(is_over)
            }
        };
        over.unwrap_or(GO_ON.map(Some))
    }

    fn emit(&self, vars: &[i64], count: u64, visit: &mut impl Visit) -> Progress {
        let mut first = Numbers::new();
        for number in &self.numbers {
            let Some(number) = number.eval(vars) else {
                return Ok(None);
            };
            first.push(number);
        }
        if self.is_fault {
            return Ok(None);
        }
        let step = self.step.as_deref().unwrap_or_default();
        visit(&Run {
            parts: &self.parts,
            first: &first,
            step,
            count,
        })
        .map(Some)
    }
}

fn list_up_to(
    members: &mut Vec<i64>,
    sequence: Sequence,
    high: i64,
    budget: &Budget,
) -> Result<()> {
    while members.last().is_none_or(|&last| last < high)
        && let Some(next) = sequence.next_from(members.last().map_or(0, |last| last + 1))
    {
        budget.spend(64)?;
        budget.push(members, next)?;
    }
    Ok(())
}

/// Whether the move can be run without the evaluator.
pub fn is_computable(linear_move: &Move) -> bool {
    let target = linear_move
        .target_terms()
        .map(|term| Cond::AtLeastZero(term.clone()));
    linear_move
        .conditions()
        .cloned()
        .chain(target)
        .all(|cond| cond.is_computable())
}

impl Generator {
    /// A generator for the opaque clauses, and for these of the linear moves.
    pub fn new<'m>(
        form: &Form,
        opaque: &[usize],
        moves: impl Iterator<Item = &'m Move>,
    ) -> Generator {
        let moves: Vec<Compiled> = moves.map(Compiled::new).collect();
        let vars = moves
            .iter()
            .flat_map(|each| &each.nest.loops)
            .map(|inner| inner.var as usize + 1);
        Generator {
            game: form.game.clone(),
            var_count: vars.max().unwrap_or(0).max(form.arity),
            opaque: opaque.to_vec(),
            moves,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty() && !self.needs_evaluator()
    }

    pub fn needs_evaluator(&self) -> bool {
        !self.opaque.is_empty() || self.game.rules.graph.is_some()
    }

    /// Visits every option of a legal position, some perhaps twice.
    pub fn each_run(
        &self,
        fields: &[i64],
        budget: &Budget,
        visit: &mut impl Visit,
    ) -> Result<Flow> {
        let mut vars = Numbers::from_slice(fields);
        vars.resize(self.var_count, 0);
        budget.spend(2 * self.moves.len() as u64)?;
        for compiled in &self.moves {
            let progress = match Cond::eval_all(&compiled.nest.filters, &vars) {
                Some(true) => compiled.run(0, &mut vars, budget, visit)?,
                Some(false) => continue,
                None => None,
            };
            match progress {
                Some(Flow::Continue(())) => {}
                Some(Flow::Break(())) => return STOP,
                None => {
                    return self.evaluate(fields, 0..self.game.rules.clauses.len(), budget, visit);
                }
            }
        }
        match self.needs_evaluator() {
            true => self.evaluate(fields, self.opaque.iter().copied(), budget, visit),
            false => GO_ON,
        }
    }

    fn evaluate(
        &self,
        fields: &[i64],
        clauses: impl Iterator<Item = usize>,
        budget: &Budget,
        visit: &mut impl Visit,
    ) -> Result<Flow> {
        let (mut parts, mut first) = (SmallVec::<[_; 4]>::new(), Numbers::new());
        Evaluator::for_rules(budget).each_move_of(
            &Part::new(&self.game, fields),
            clauses,
            &mut |option| {
                parts.clear();
                first.clear();
                for part in option.result {
                    parts.push((part.game.clone(), part.fields.len()));
                    first.extend_from_slice(&part.fields);
                }
                visit(&Run {
                    parts: &parts,
                    first: &first,
                    step: &[],
                    count: 1,
                })
            },
        )
    }
}
