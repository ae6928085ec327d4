//! What the moves of one pile come to, once the pile is past every number that they name.

use itertools::Itertools;

use crate::budget::Budget;
use crate::error::Result;
use crate::linear::{Atom, Cond, Form, Move, Nest, Term};

/// A range of more amounts than this is not taken one amount at a time.
const WIDEST_RANGE: i128 = 256;
const LARGEST_CONSTANT: i128 = 1 << 24;

#[derive(Default)]
pub struct Tail {
    /// The rest holds from this pile on.
    pub from: usize,
    /// Amounts that leave one pile, and perhaps an empty one beside it.
    pub singles: Vec<usize>,
    pub splits: Vec<Split>,
    pub leaves_empty_piles: bool,
    pub others: Vec<Move>,
}

/// Takes `amount`, which may be 0, and leaves exactly two non-empty piles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    pub amount: usize,
    /// Whether the two piles must differ in size.
    pub unequal: bool,
}

impl Tail {
    pub fn of(form: &Form, moves: &[Move], budget: &Budget) -> Result<Tail> {
        let mut tail = Tail::default();
        for linear_move in moves {
            let cases = by_amount(linear_move);
            budget.spend(256 * cases.len() as u64)?;
            // A case that is taken in twice, here and among the others, does no harm.
            let is_own = linear_move.pieces().iter().all(|piece| form.is_own(piece));
            if !is_own
                || cases
                    .iter()
                    .try_for_each(|case| tail.take_in(case))
                    .is_none()
            {
                tail.others.push(linear_move.clone());
            }
        }
        tail.singles = tail.singles.into_iter().sorted().dedup().collect();
        tail.splits = tail
            .splits
            .into_iter()
            .sorted_by_key(|split| (split.amount, split.unequal))
            .dedup_by(|a, b| a.amount == b.amount)
            .collect();
        Ok(tail)
    }

    fn note(&mut self, constant: i128) -> Option<()> {
        (constant.abs() <= LARGEST_CONSTANT)
            .then(|| self.from = self.from.max(4 * constant.unsigned_abs() as usize + 4))
    }

    /// Whether a guard on the pile alone holds in the end, if it settles at all.
    fn in_the_end(&mut self, guard: &Cond) -> Option<bool> {
        match guard {
            Cond::Const(truth) => Some(*truth),
            Cond::Not(inner) => self.in_the_end(inner).map(|truth| !truth),
            Cond::AtLeastZero(term) | Cond::Zero(term)
                if let [(Atom::Var(0), slope)] = term.parts[..] =>
            {
                self.note(term.constant)
                    .map(|()| slope > 0 && matches!(guard, Cond::AtLeastZero(_)))
            }
            _ => None,
        }
    }

    /// `None` if the move has no shape that a kernel knows.
    fn take_in(&mut self, case: &Move) -> Option<()> {
        let (on_sizes, on_pile): (Vec<&Cond>, Vec<&Cond>) = case
            .conditions()
            .partition(|guard| case.vars.iter().any(|&var| guard.mentions(var)));
        let settled = on_pile
            .iter()
            .map(|guard| self.in_the_end(guard))
            .collect_vec();
        if settled.contains(&Some(false)) {
            return Some(());
        }
        let piles = case.target_terms().collect_vec();
        let amount = piles
            .iter()
            .fold(Term::var(0), |rest, &pile| rest - pile.clone())
            .as_constant()
            .filter(|_| !settled.contains(&None))?;
        self.note(amount)?;
        let amount = usize::try_from(amount).ok()?;
        match (&piles[..], &case.vars[..]) {
            ([_], []) if amount > 0 => self.singles.push(amount),
            ([a, b], &[var]) => {
                let (a, b) = if a.parts == [(Atom::Var(var), 1)] {
                    (*a, *b)
                } else {
                    (*b, *a)
                };
                let (smallest, unequal) = self
                    .sizes(a, b, &on_sizes)
                    .filter(|_| a.parts == [(Atom::Var(var), 1)])?;
                if smallest == 0 {
                    self.singles
                        .push(Some(amount).filter(|&amount| amount > 0)?);
                    self.leaves_empty_piles = true;
                }
                self.splits.push(Split { amount, unequal });
            }
            _ => return None,
        }
        Some(())
    }

    /// If the guards allow every way to share between two piles: whether the smaller starts at 0 or
    /// at 1, and whether they must differ.
    fn sizes(&mut self, a: &Term, b: &Term, guards: &[&Cond]) -> Option<(i128, bool)> {
        let (mut least, mut lead) = ([i128::MIN; 2], [None; 2]);
        for guard in guards {
            let Cond::AtLeastZero(term) = guard else {
                return None;
            };
            let shapes = [
                a.clone(),
                b.clone(),
                b.clone() - a.clone(),
                a.clone() - b.clone(),
            ];
            let (place, bound) = shapes
                .into_iter()
                .enumerate()
                .find_map(|(place, shape)| Some((place, (shape - term.clone()).as_constant()?)))?;
            self.note(bound)?;
            match place {
                0 | 1 => least[place] = least[place].max(bound),
                _ => lead[place - 2] = lead[place - 2].max(Some(bound)),
            }
        }
        let (smallest, gap) = match lead {
            [None, None] => (least[0].min(least[1]), 0),
            [Some(gap), None] => (least[0], gap),
            [None, Some(gap)] => (least[1], gap),
            _ => return None,
        };
        (matches!(smallest, 0 | 1) && gap <= 1).then_some((smallest, gap == 1))
    }
}

/// One move for each amount, if the outer loop is a short range of them.
fn by_amount(linear_move: &Move) -> Vec<Move> {
    let each = || {
        let outer = Nest::of(linear_move)?.loops.into_iter().next()?;
        let (low, high) = outer
            .constant_bounds()
            .filter(|(low, high)| high - low < WIDEST_RANGE)?;
        let at = |value: i128| {
            let mut case =
                linear_move.substitute(&|var| (var == outer.var).then(|| Term::constant(value)));
            case.vars.retain(|&var| var != outer.var);
            case
        };
        Some((low..=high).map(at).collect())
    };
    each().unwrap_or_else(|| vec![linear_move.clone()])
}
