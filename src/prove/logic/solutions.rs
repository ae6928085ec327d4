//! The solutions of a condition: the least, the greatest, their count, and the first few.

use itertools::Itertools;

use super::automata::Automaton;
use super::translate::Translator;
use crate::error::Result;
use crate::linear::{Cond, Term, Var};
use crate::prove::beyond;

/// Where solutions are counted or listed, their numbers are below this.
pub const COUNTED_BELOW: i128 = 1 << 66;

pub fn too_large() -> crate::error::Error {
    beyond("the numbers involved are too large to write down")
}

impl Translator<'_> {
    pub fn closed(&mut self, automaton: &Automaton, vars: &[Var]) -> Result<Automaton> {
        automaton.clone().canonical(
            &vars.iter().map(|&var| self.track(var)).collect_vec(),
            self.digits,
            self.budget,
        )
    }

    /// The count of solutions, which must be finite, and the first `most` of them.
    pub fn solutions(
        &mut self,
        cond: &Cond,
        vars: &[Var],
        most: usize,
    ) -> Result<(u128, Vec<Vec<i128>>)> {
        let automaton = self.automaton(cond)?;
        let automaton = self.closed(&automaton, vars)?;
        let (tracks, length) = (
            vars.iter().map(|&var| self.track(var)).collect_vec(),
            self.digits.length_of(COUNTED_BELOW),
        );
        let words = automaton.words(&tracks, length, self.digits, self.budget)?;
        let mut listed = Vec::new();
        for rank in 0..words.count().min(most as u128) {
            self.budget.spend(64 * length as u64)?;
            self.budget
                .push(&mut listed, words.nth(rank, &tracks).ok_or_else(too_large)?)?;
        }
        listed.sort();
        Ok((words.count(), listed))
    }

    /// The solution whose largest number is least, and of those the first in dictionary order.
    pub fn least(&mut self, cond: &Cond, vars: &[Var]) -> Result<Option<Vec<i128>>> {
        let automaton = self.automaton(cond)?;
        let mut rest = self.closed(&automaton, vars)?;
        let Some(length) = rest.shortest() else {
            return Ok(None);
        };
        if let ([var], false) = (vars, self.digits.low_first) {
            let tracks = [self.track(*var)];
            return rest
                .words(&tracks, length, self.digits, self.budget)?
                .nth(0, &tracks)
                .ok_or_else(too_large)
                .map(Some);
        }
        let capacity = Some(self.digits.capacity(length))
            .filter(|&capacity| capacity < 1 << 99)
            .ok_or_else(too_large)?;
        let largest = self.narrow(&mut rest, vars, capacity - 1)?;
        vars.chunks(1)
            .map(|var| {
                if vars.len() == 1 {
                    Ok(largest)
                } else {
                    self.narrow(&mut rest, var, largest)
                }
            })
            .try_collect()
            .map(Some)
    }

    /// Finds the least bound on the variables that leaves a solution, and applies it.
    fn narrow(&mut self, solutions: &mut Automaton, vars: &[Var], mut high: i128) -> Result<i128> {
        let within = |translator: &mut Self, bound: i128| {
            let bounds = vars
                .iter()
                .map(|&var| Cond::at_most(Term::var(var), Term::constant(bound)));
            bounds
                .into_iter()
                .try_fold(solutions.clone(), |rest, bound| {
                    rest.and(&*translator.automaton(&bound)?, translator.budget)
                })
        };
        let mut low = 0;
        while low < high {
            let middle = low + (high - low) / 2;
            if within(self, middle)?.is_empty() {
                low = middle + 1
            } else {
                high = middle
            }
        }
        *solutions = within(self, high)?;
        Ok(high)
    }

    /// The least number from 0 up that the term never exceeds where the condition holds.
    pub fn bound(&mut self, cond: &Cond, vars: &[Var], term: &Term) -> Result<Option<i128>> {
        let bound = self.fresh(term);
        let exceeded = Cond::all([cond.clone(), Cond::less(Term::var(bound), term.clone())]);
        Ok(self
            .least(&!Cond::exists(vars.to_vec(), exceeded), &[bound])?
            .map(|found| found[0]))
    }
}
