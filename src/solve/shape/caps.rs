//! Moves that take any amount up to a cap that rises with `last`.

use crate::linear::{Atom, Binary, Cond, Move, Nest, Term};
use crate::solve::Form;

/// The least of some terms is the most that a move takes.
#[derive(Clone)]
pub struct Caps {
    /// Absent if the first move has another shape.
    pub opening: Option<Vec<Term>>,
    pub by_pile: Vec<Term>,
    /// None of these falls as `last` rises.
    pub by_last: Vec<Term>,
}

impl Caps {
    pub fn of(form: &Form) -> Option<Caps> {
        let timings = [
            Cond::zero(Term::var(1)),
            Cond::at_least_zero(Term::var(1) - 1),
        ];
        let only_move = |excluded: &Cond| {
            let mut moves = form
                .moves
                .iter()
                .filter(|each| !each.guards.contains(excluded));
            caps_of(
                form,
                moves.next().filter(|_| moves.next().is_none())?,
                &timings,
            )
        };
        let (by_last, by_pile): (Vec<Term>, _) = only_move(&timings[0])?
            .into_iter()
            .partition(|cap| cap.mentions(1));
        by_last.iter().all(rises_with_last).then(|| Caps {
            opening: only_move(&timings[1]),
            by_pile,
            by_last,
        })
    }
}

/// The bounds on the amount, if the move takes from 1 up to them.
fn caps_of(form: &Form, linear_move: &Move, timings: &[Cond]) -> Option<Vec<Term>> {
    let nest = Nest::of(linear_move)
        .filter(|nest| nest.filters.iter().all(|filter| timings.contains(filter)))?;
    let ([amount], [piece]) = (&nest.loops[..], linear_move.pieces()) else {
        return None;
    };
    let taken = Term::var(amount.var);
    let is_range = amount.lows == [Term::constant(1)]
        && amount.sequence.is_none()
        && amount.filters.is_empty();
    (is_range && form.is_own(piece) && piece.fields == [Term::var(0) - taken.clone(), taken])
        .then(|| amount.highs.clone())
}

fn rises_with_last(term: &Term) -> bool {
    term.parts.iter().all(|(atom, times)| {
        *times > 0
            && match atom {
                Atom::Var(var) => *var == 1,
                Atom::Div(inner, _) | Atom::Root(inner, _) => rises_with_last(inner),
                Atom::Binary(Binary::Min | Binary::Max, a, b) => {
                    rises_with_last(a) && rises_with_last(b)
                }
                _ => false,
            }
    })
}
