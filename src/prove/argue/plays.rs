//! Choosing values for a move's variables, and putting the move into words.

use super::notebook::Notebook;
use crate::answer::{GeneralMove, Positions, Taking};
use crate::ir::{Slot, Transfer, Wording};
use crate::linear::{Binary, Move, Nest, Term, Var};

/// How many times a term's fall a number may have to change by.
pub const FACTORS: [i128; 4] = [1, -1, 2, 3];

impl Move {
    /// With the variable that makes a term 0 filled in, if one can. It is rounded if it has a factor.
    pub(super) fn solving(&self, term: &Term) -> Option<Move> {
        self.vars.iter().rev().find_map(|&var| {
            let (slope, rest) = term.split(var).filter(|(slope, _)| *slope != 0)?;
            Some(self.with(var, &(-rest).div_floor(slope)))
        })
    }

    /// With each variable as small as its bounds allow.
    pub(super) fn least(&self) -> Option<Move> {
        let Some(first) = Nest::of(self)?.loops.into_iter().next() else {
            return Some(self.clone());
        };
        let low = first
            .lows
            .into_iter()
            .reduce(|a, b| Term::binary(Binary::Max, a, b))?;
        self.with(first.var, &low).least()
    }

    /// With its one variable at each of its bounds.
    pub(super) fn at_bounds(&self) -> Vec<Move> {
        let loops = Nest::of(self)
            .into_iter()
            .flat_map(|nest| nest.loops)
            .filter(|_| self.vars.len() == 1);
        loops
            .flat_map(|own| {
                own.lows
                    .into_iter()
                    .chain(own.highs)
                    .map(move |end| self.with(own.var, &end))
            })
            .collect()
    }

    /// The same move, with its variables as these.
    pub(super) fn renamed(&self, vars: &[Var]) -> Move {
        self.substitute(&|var| {
            Some(Term::var(
                vars[self.vars.iter().position(|&own| own == var)?],
            ))
        })
    }

    /// `pile` names a pile by its number, from 1.
    pub(super) fn worded(
        &self,
        wording: &Wording,
        pile: &dyn Fn(&Term) -> Option<String>,
        to: Positions,
        book: &Notebook,
    ) -> GeneralMove {
        let shown = |wanted: Slot| {
            self.shown
                .iter()
                .find(|(slot, _)| *slot == wanted)
                .map(|(_, term)| term)
        };
        let taking = |own: &Transfer<Slot, Slot>| {
            Some(Taking {
                amount: book.term(shown(own.amount)?),
                from: pile(shown(own.from)?),
                onto: own.onto.and_then(shown).and_then(pile),
            })
        };
        let takes = match wording {
            Wording::Take(transfers, _) => transfers
                .iter()
                .map(taking)
                .collect::<Option<_>>()
                .unwrap_or_default(),
            Wording::Split | Wording::Variables(_) => Vec::new(),
        };
        GeneralMove {
            takes,
            splits: matches!(wording, Wording::Split | Wording::Take(_, true))
                && to.parts.len() > 1,
            to,
        }
    }
}
