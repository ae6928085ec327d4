//! Linear moves as code. The innermost loop becomes one run wherever it can.

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::code::{Emission, ListOperation, Op, Operation, Register};
use crate::casts::Narrow;
use crate::error::Result;
use crate::linear::{Atom, Binary, Cond, Loop, Move, Nest, Term, Var};

type Vars = FxHashMap<Var, Register>;

const LONGEST_UNROLLED: i128 = 32;

/// A short range that holds all the values of a loop with no sequence.
fn few_values(outer: &Loop) -> Option<std::ops::RangeInclusive<i64>> {
    let (low, high) = outer
        .constant_bounds()
        .filter(|(low, high)| high - low < LONGEST_UNROLLED && outer.sequence.is_none())?;
    Some(low.try_into().ok()?..=high.try_into().ok()?)
}

impl Builder<'_> {
    pub(super) fn linear_move(&mut self, linear_move: &Move, arity: usize) -> Result<()> {
        self.budget.spend(256)?;
        let nest = Nest::of(linear_move).expect("the moves of a form have bounded loops");
        let vars = &mut (0..arity)
            .map(|field| (field.narrow::<Var>(), field))
            .collect();
        self.filtered(&nest.filters, &nest.loops, linear_move, vars)
    }

    fn filtered(
        &mut self,
        filters: &[Cond],
        loops: &[Loop],
        linear_move: &Move,
        vars: &mut Vars,
    ) -> Result<()> {
        // An option with a negative number is skipped anyway.
        let is_implied = |filter: &&Cond| {
            linear_move
                .target_terms()
                .any(|term| **filter == Cond::at_least_zero(term.clone()))
        };
        let filters: Vec<Cond> = filters
            .iter()
            .filter(|filter| !loops.is_empty() || !is_implied(filter))
            .cloned()
            .collect();
        let passes = self.junction(&filters, true, vars);
        self.when(passes, |builder| match loops.split_first() {
            Some((outer, inner)) => builder.linear_loop(outer, inner, linear_move, vars),
            None => {
                let count = builder.constant(1);
                builder.linear_target(linear_move, vars, Vec::new(), count, None);
                Ok(())
            }
        })
    }

    fn linear_loop(
        &mut self,
        outer: &Loop,
        inner: &[Loop],
        linear_move: &Move,
        vars: &mut Vars,
    ) -> Result<()> {
        let [low, high] = [
            (&outer.lows, Operation::Max),
            (&outer.highs, Operation::Min),
        ]
        .map(|(bounds, tightest)| {
            let bounds = bounds.iter().map(|bound| self.term(bound, vars)).collect();
            self.across(tightest, bounds).expect("a loop has bounds")
        });
        if let Some(values) = few_values(outer).filter(|_| inner.len() == 1) {
            // With the variable a constant, much of the inner loops folds away.
            return values.into_iter().try_for_each(|value| {
                self.budget.spend(256)?;
                let value = self.constant(value);
                vars.insert(outer.var, value);
                let is_within = self.is_within(value, low, high);
                self.when(is_within, |builder| {
                    builder.filtered(&outer.filters, inner, linear_move, vars)
                })
            });
        }
        let members = outer
            .sequence
            .map(|sequence| self.list(ListOperation::Members(sequence), &[high]));
        let slopes = linear_move
            .target_terms()
            .map(|term| term.split(outer.var)?.0.try_into().ok());
        let step: Option<Vec<i64>> = slopes.collect();
        if let Some(step) = step.filter(|_| {
            inner.is_empty() && outer.filters.is_empty() && linear_move.target.is_some()
        }) {
            // The far end is worked out only to see that it does not overflow.
            vars.insert(outer.var, high);
            for (term, _) in linear_move
                .target_terms()
                .zip(&step)
                .filter(|(_, slope)| **slope > 0)
            {
                self.term(term, vars);
            }
            vars.insert(outer.var, low);
            let count = self.range_size(low, high, 1);
            self.linear_target(
                linear_move,
                vars,
                step,
                count,
                members.map(|members| (members, low)),
            );
            return Ok(());
        }
        let mut body = |builder: &mut Self, value: Register| {
            vars.insert(outer.var, value);
            builder.filtered(&outer.filters, inner, linear_move, vars)
        };
        match members {
            None => self.count((low, high, 1), body),
            Some(members) => self.each_item(members, |builder, member| {
                let is_within = builder.is_within(member, low, high);
                builder.when(is_within, |builder| body(builder, member))
            }),
        }
    }

    /// Not above 0 for an empty range.
    pub(super) fn range_size(&mut self, low: Register, high: Register, step: i64) -> Register {
        if step == 1 {
            let before = self.with_constant(Operation::Subtract, low, 1);
            return self.apply(Operation::Subtract, high, before);
        }
        let span = self.apply(Operation::Subtract, high, low);
        let steps = self.with_constant(Operation::FloorDivide, span, step);
        self.with_constant(Operation::Add, steps, 1)
    }

    pub(super) fn is_within(
        &mut self,
        number: Register,
        low: Register,
        high: Register,
    ) -> Register {
        let raised = self.apply(Operation::Max, number, low);
        let lowered = self.apply(Operation::Min, number, high);
        self.apply(Operation::Equal, raised, lowered)
    }

    fn linear_target(
        &mut self,
        linear_move: &Move,
        vars: &Vars,
        step: Vec<i64>,
        count: Register,
        picks: Option<(Register, Register)>,
    ) {
        let Some(pieces) = &linear_move.target else {
            return self.push(Op::GiveUp);
        };
        let parts = pieces
            .iter()
            .map(|piece| (piece.game.clone(), piece.fields.len()))
            .collect();
        let first = linear_move
            .target_terms()
            .map(|term| self.term(term, vars))
            .collect();
        self.push(Op::Emit(Box::new(Emission {
            parts,
            first,
            step,
            count,
            picks,
        })));
    }

    fn wide_constant(&mut self, number: i128) -> Register {
        let fitting = i64::try_from(number).inspect_err(|_| self.push(Op::GiveUp));
        self.constant(fitting.unwrap_or(1))
    }

    fn term(&mut self, term: &Term, vars: &Vars) -> Register {
        let mut sum = self.wide_constant(term.constant);
        for (atom, coefficient) in &term.parts {
            let (value, size) = (self.atom(atom, vars), self.wide_constant(coefficient.abs()));
            let product = self.apply(Operation::Multiply, value, size);
            sum = self.apply(
                if *coefficient < 0 {
                    Operation::Subtract
                } else {
                    Operation::Add
                },
                sum,
                product,
            );
        }
        sum
    }

    fn atom(&mut self, atom: &Atom, vars: &Vars) -> Register {
        let (operation, a, b) = match atom {
            Atom::Var(var) => return vars[var],
            Atom::Div(inner, divisor) => {
                (Operation::FloorDivide, inner, self.wide_constant(*divisor))
            }
            Atom::Mod(inner, modulus) if modulus.count_ones() == 1 => {
                (Operation::BitAnd, inner, self.wide_constant(modulus - 1))
            }
            Atom::Mod(inner, modulus) => (Operation::Modulo, inner, self.wide_constant(*modulus)),
            Atom::Root(inner, radicand) => (Operation::TimesRoot, inner, self.constant(*radicand)),
            Atom::Binary(operator, a, b) => {
                let operation = match operator {
                    Binary::Xor => Operation::Xor,
                    Binary::BitAnd => Operation::BitAnd,
                    Binary::BitOr => Operation::BitOr,
                    Binary::Min => Operation::Min,
                    Binary::Max => Operation::Max,
                };
                (operation, a, self.term(b, vars))
            }
            Atom::If(cond, then, otherwise) => {
                let test = self.cond(cond, vars);
                if let Some(truth) = self.known(test) {
                    return self.term(if truth == 0 { otherwise } else { then }, vars);
                }
                let (then, otherwise) = (self.term(then, vars), self.term(otherwise, vars));
                let chosen = self.variable(otherwise);
                self.when_do(test, Op::Copy(chosen, then));
                return chosen;
            }
            Atom::Foreign(_) | Atom::Grundy(..) | Atom::Overflow => {
                return self.wide_constant(i128::MAX);
            }
        };
        let a = self.term(a, vars);
        self.apply(operation, a, b)
    }

    fn junction(&mut self, conds: &[Cond], needs_all: bool, vars: &Vars) -> Register {
        let mut truths = Vec::new();
        for cond in conds {
            let truth = self.cond(cond, vars);
            match self.known(truth) {
                None => truths.push(truth),
                Some(known) if (known != 0) != needs_all => return truth,
                Some(_) => {}
            }
        }
        let joined = self.across(
            if needs_all {
                Operation::And
            } else {
                Operation::BitOr
            },
            truths,
        );
        joined.unwrap_or_else(|| self.constant(needs_all.into()))
    }

    fn cond(&mut self, cond: &Cond, vars: &Vars) -> Register {
        match cond {
            Cond::Const(truth) => self.constant((*truth).into()),
            Cond::AtLeastZero(term) | Cond::Zero(term) => {
                let is_bound = matches!(cond, Cond::AtLeastZero(_));
                let bound = self.wide_constant(-term.constant - i128::from(is_bound));
                let rest = self.term(&(term.clone() - term.constant), vars);
                self.apply(
                    if is_bound {
                        Operation::Less
                    } else {
                        Operation::Equal
                    },
                    bound,
                    rest,
                )
            }
            Cond::In(term, sequence) => {
                let number = self.term(term, vars);
                self.apply(Operation::IsIn(*sequence), number, number)
            }
            Cond::Not(inner) => {
                let truth = self.cond(inner, vars);
                self.not(truth)
            }
            Cond::All(conds) => self.junction(conds, true, vars),
            Cond::Any(conds) => self.junction(conds, false, vars),
            Cond::Iff(a, b) => {
                let (a, b) = (self.cond(a, vars), self.cond(b, vars));
                self.apply(Operation::Equal, a, b)
            }
            Cond::IsP(..) | Cond::Exists(..) => self.wide_constant(i128::MAX),
        }
    }
}
