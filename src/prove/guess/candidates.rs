//! Reading a description of a game out of a statement about it.

use itertools::Itertools;

use crate::casts::Narrow;
use crate::linear::{Atom, Cond, Piece, Term, Var};
use crate::prove::fact::Description;
use crate::prove::{Subject, mentioned};

pub struct Candidate {
    pub subject: Subject,
    pub description: Description,
    /// For each of the position's numbers, the statement's variable that it is.
    pub vars: Vec<Var>,
    /// The statement says this and nothing else.
    pub is_whole_statement: bool,
    /// Except where this holds, for there the description rounds a fraction of the statement's.
    pub rounds: Cond,
}

/// What a statement in `count` variables suggests, ignoring any conditions that it sets.
pub fn candidates(cond: &Cond, count: usize) -> Vec<Candidate> {
    let found = match cond {
        Cond::All(conds) | Cond::Any(conds) => {
            let inner = conds.iter().flat_map(|cond| candidates(cond, count));
            return inner
                .map(|candidate| Candidate {
                    is_whole_statement: false,
                    ..candidate
                })
                .collect();
        }
        Cond::Iff(a, b) => [(a, b), (b, a)]
            .iter()
            .filter_map(|(side, other)| outcome(side, (***other).clone(), count))
            .collect(),
        Cond::Zero(term) => term
            .parts
            .iter()
            .filter_map(|(atom, times)| value(atom, *times, term, count))
            .collect(),
        _ => Vec::new(),
    };
    found
        .into_iter()
        .chain(outcome(cond, Cond::Const(true), count))
        .collect()
}

fn outcome(side: &Cond, other: Cond, count: usize) -> Option<Candidate> {
    match side {
        Cond::Not(inner) => outcome(inner, !other, count),
        Cond::IsP(pieces, misere) => renamed(pieces, *misere, &other, count, |rename| {
            Description::Set(other.substitute(rename))
        }),
        Cond::Zero(term) => match term.as_atom()? {
            Atom::Grundy(pieces, misere) => {
                outcome(&Cond::IsP(pieces.clone(), *misere), other, count)
            }
            _ => None,
        },
        _ => None,
    }
}

fn value(atom: &Atom, times: i128, equation: &Term, count: usize) -> Option<Candidate> {
    let Atom::Grundy(pieces, misere) = atom else {
        return None;
    };
    let multiple = (equation.clone() - Term::from(atom.clone()) * times) * -times.signum();
    let formula = multiple.divided_in_each_case(times.abs());
    let candidate = renamed(
        pieces,
        *misere,
        &Cond::Zero(formula.clone()),
        count,
        |rename| Description::Value(formula.substitute(rename)),
    )?;
    Some(Candidate {
        rounds: !Cond::equal(formula * times.abs(), multiple),
        ..candidate
    })
}

/// The position's numbers must be different variables, and the formula must use no others.
fn renamed(
    pieces: &[Piece],
    misere: bool,
    formula: &Cond,
    count: usize,
    describe: impl Fn(&dyn Fn(Var) -> Option<Term>) -> Description,
) -> Option<Candidate> {
    let subject = Subject::of(pieces, misere);
    let vars: Vec<Var> = pieces
        .iter()
        .flat_map(|piece| &piece.fields)
        .map(Term::as_var)
        .collect::<Option<_>>()?;
    let is_free = |var: &Var| (*var as usize) < count;
    let uses_others =
        (0..count.narrow::<Var>()).any(|var| formula.mentions(var) && !vars.contains(&var));
    if !vars.iter().all_unique()
        || !vars.iter().all(is_free)
        || uses_others
        || mentioned(formula)
            .iter()
            .any(|(other, _)| *other == subject)
    {
        return None;
    }
    // Quantified variables move up, clear of the one that will stand for the value.
    let rename = |var: Var| {
        Some(Term::var(
            vars.iter()
                .position(|&own| own == var)
                .map_or(var + 1, |place| place.narrow::<Var>()),
        ))
    };
    Some(Candidate {
        description: describe(&rename),
        is_whole_statement: vars.len() == count,
        rounds: Cond::Const(false),
        subject,
        vars,
    })
}
